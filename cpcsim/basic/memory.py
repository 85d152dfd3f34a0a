"""The part of BASIC's memory that PEEK, POKE and machine code can see.

Values are kept as Python objects, which is much faster. A variable gets a place in RAM only when
`@` asks for it. `to_ram` and `from_ram` then copy what has changed, in a CPC's own formats.
As on a CPC, variables follow the program, and the characters of strings go down from HIMEM.
"""

import bisect
import struct
from dataclasses import dataclass
from typing import Any

from cpcsim import reals
from cpcsim.basic import numbers
from cpcsim.basic.errors import Code, Fault

INTEGER, REAL, STRING = "%", "!", "$"
VALUE_BYTES = {INTEGER: 2, REAL: 5, STRING: 3}
MAX_STRING = 255

_DESCRIPTOR = struct.Struct("<BH")  # a string's length and address
_ARGUMENT_ROOM = 32 * (MAX_STRING + _DESCRIPTOR.size)  # the most that one CALL's strings take


@dataclass(slots=True, eq=False)
class Variable:
    """A scalar has one value. An array has none until it is dimensioned."""

    name: str  # ends in its type
    values: list[Any]
    shape: tuple[int, ...] = ()
    address: int = 0

    def get(self) -> Any:
        """A scalar's value."""
        return self.values[0]

    @property
    def size(self) -> int:
        return len(self.values) * VALUE_BYTES[self.name[-1]]


@dataclass(slots=True)
class _Copy:
    """A variable's values and its bytes in RAM, when the two last agreed."""

    variable: Variable
    values: list[Any]
    data: bytearray


class Memory:
    """The variables that have an address, from `start` up, and their strings, from `top` down."""

    def __init__(self, ram: memoryview, start: int, top: int) -> None:
        self._ram, self._start, self._top = ram, start, top
        self._copies: list[_Copy] = []  # in address order
        self._end = start
        self._heap = top  # the lowest byte that strings use
        self._heap_data = b""
        self._variable_data = b""  # from `start` to `end`, as `from_ram` last saw it
        self._passing_strings = False

    def __bool__(self) -> bool:
        return bool(self._copies)

    def covers(self, address: int) -> bool:
        """Whether an address may be in a variable or a string."""
        return self._start <= address < self._end or self._heap <= address < self._top

    def add(self, variable: Variable) -> None:
        address = self._find_room(variable.size)
        variable.address, self._end = address, max(self._end, address + variable.size)
        copy = _Copy(variable, [None] * len(variable.values), bytearray(variable.size))
        bisect.insort(self._copies, copy, key=_address)
        self._store(copy)

    def remove(self, variable: Variable) -> None:
        self._copies = [copy for copy in self._copies if copy.variable is not variable]
        ends = (_address(copy) + len(copy.data) for copy in self._copies)
        self._end = max(ends, default=self._start)

    def at(self, address: int) -> tuple[Variable, int] | None:
        """The variable and the element that start at an address."""
        if not self._start <= address < self._end:
            return None
        variable = self._copies[bisect.bisect(self._copies, address, key=_address) - 1].variable
        index, byte = divmod(address - variable.address, VALUE_BYTES[variable.name[-1]])
        return (variable, index) if not byte and 0 <= index < len(variable.values) else None

    def move_strings(self, top: int) -> None:
        self._top = top
        self._collect_garbage()

    def descriptor(self, text: str) -> int:
        """Store a string for one call of machine code, and give its descriptor's address."""
        if not self._passing_strings and self._heap - self._end < _ARGUMENT_ROOM:
            self._collect_garbage()  # now, since it would drop the call's earlier strings
        self._passing_strings = True
        size = _DESCRIPTOR.size + len(text)
        if self._heap - size < self._end:
            raise _string_space_full()
        self._heap -= size
        descriptor = _DESCRIPTOR.pack(len(text), self._heap + _DESCRIPTOR.size)
        self._ram[self._heap : self._heap + size] = descriptor + text.encode("latin-1")
        return self._heap

    def to_ram(self) -> None:
        for copy in self._copies:
            if copy.values != copy.variable.values:
                self._store(copy)

    def from_ram(self) -> None:
        ram, self._passing_strings = self._ram, False
        heap = ram[self._heap : self._top].tobytes()
        strings_changed, self._heap_data = heap != self._heap_data, heap
        variables = ram[self._start : self._end].tobytes()
        if variables == self._variable_data and not strings_changed:
            return
        self._variable_data = variables
        for copy in self._copies:
            variable = copy.variable
            data = ram[variable.address : variable.address + len(copy.data)].tobytes()
            if data != copy.data or (strings_changed and variable.name[-1] == STRING):
                self._fetch(copy, data)

    def _find_room(self, size: int) -> int:
        """The first gap that is large enough. ERASE leaves gaps."""
        address = self._start
        for copy in self._copies:
            if address + size <= _address(copy):
                return address
            address = _address(copy) + len(copy.data)
        if address + size > self._heap:
            self._collect_garbage()
        if address + size > self._heap:
            raise Fault(Code.MEMORY_FULL, "there is no room below HIMEM for what @ points to")
        return address

    def _store(self, copy: _Copy) -> None:
        if not self._store_changes(copy):
            self._collect_garbage()

    def _store_changes(self, copy: _Copy) -> bool:
        """False if a string did not fit."""
        variable = copy.variable
        size = VALUE_BYTES[variable.name[-1]]
        for index, value in enumerate(variable.values):
            if value == copy.values[index]:
                continue
            offset = index * size
            if isinstance(value, str):
                data = self._store_string(value, *_DESCRIPTOR.unpack_from(copy.data, offset))
            else:
                data = number_to_bytes(value)
            if not data:
                return False
            address = variable.address + offset
            self._ram[address : address + size] = copy.data[offset : offset + size] = data
            copy.values[index] = value
            self._variable_data = b""  # machine code may put the old value back
        return True

    def _store_string(self, text: str, old_length: int, address: int) -> bytes:
        """Gives its descriptor, or nothing if there is no room. MID$= must not move a string."""
        if len(text) != old_length or not self._heap <= address <= self._top - old_length:
            if self._heap - len(text) < self._end and text:
                return b""
            address = self._heap = self._heap - len(text)
        self._ram[address : address + len(text)] = text.encode("latin-1")
        self._heap_data = b""  # so that `from_ram` cannot take an old state for this one
        return _DESCRIPTOR.pack(len(text), address)

    def _collect_garbage(self) -> None:
        self._heap = self._top
        strings = [copy for copy in self._copies if copy.variable.name[-1] == STRING]
        for copy in strings:
            copy.values, copy.data = [None] * len(copy.values), bytearray(len(copy.data))
        if not all(map(self._store_changes, strings)):
            raise _string_space_full()

    def _fetch(self, copy: _Copy, data: bytes) -> None:
        variable = copy.variable
        kind, size = variable.name[-1], VALUE_BYTES[variable.name[-1]]
        for index, offset in enumerate(range(0, len(data), size)):
            element = data[offset : offset + size]
            if kind == STRING:
                length, address = _DESCRIPTOR.unpack(element)
                characters = self._ram[address : address + length].tobytes()
                characters += self._ram[: length - len(characters)]  # addresses wrap
                value: Any = characters.decode("latin-1")
            elif element != copy.data[offset : offset + size]:
                value = number_from_bytes(element)
            else:
                continue
            if value != copy.values[index]:
                variable.values[index] = copy.values[index] = value
        copy.data[:] = data


def number_to_bytes(value: numbers.Number) -> bytes:
    if isinstance(value, float):
        return reals.real_to_bytes(value)
    return value.to_bytes(2, "little", signed=True)


def number_from_bytes(data: bytes) -> numbers.Number:
    if len(data) == VALUE_BYTES[REAL]:
        return reals.real_from_bytes(data)
    return int.from_bytes(data, "little", signed=True)


def _address(copy: _Copy) -> int:
    return copy.variable.address


def _string_space_full() -> Fault:
    return Fault(Code.STRING_SPACE_FULL, "there is no room below HIMEM for what @ points to")
