"""Variables and arrays, and the memory that they would take in a CPC.

Values are kept as Python objects. A variable gets an address only when `@` asks for it; from then
on PEEK and POKE there see the bytes that a CPC would hold.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from cpcsim.basic import numbers
from cpcsim.basic.errors import Code, Fault
from cpcsim.firmware import Firmware

INTEGER, REAL, STRING = "%", "!", "$"
PROGRAM_START, TOP_OF_MEMORY = 0x170, 42619
MAX_STRING = 255

_INITIAL_VALUE = {INTEGER: 0, REAL: 0.0, STRING: ""}
_BYTES = {INTEGER: 2, REAL: 5, STRING: 3}
_NAME_BYTES = 3
_DEFAULT_BOUND = 10


@dataclass(slots=True, eq=False)
class Variable:
    """A scalar has one value. An array has none until it is dimensioned."""

    name: str  # ends in its type
    values: list[Any]
    shape: tuple[int, ...] = ()
    address: int = 0


class Variables:
    """All of a program's variables."""

    def __init__(self, firmware: Firmware) -> None:
        self._firmware = firmware
        # 8BP keeps references, so a name maps to the same Variable even after `clear`.
        self._by_name: dict[str, Variable] = {}
        self._scalars: dict[str, Variable] = {}
        self._arrays: dict[str, Variable] = {}
        self.himem = TOP_OF_MEMORY
        self.clear(0)

    def clear(self, program_size: int) -> None:
        """Forget every variable. Code that was compiled before must not run again."""
        for array in self._arrays.values():
            array.values.clear()
            array.shape, array.address = (), 0
        self._scalars, self._arrays = {}, {}
        self._strings: list[list[str]] = []  # the values of each string variable or array
        self._start = self._end = PROGRAM_START + program_size
        self._scalar_bytes = self._array_bytes = 0
        self._addressed: list[Variable] = []  # variables with an address, in address order
        self._texts: dict[int, int] = {}  # where each addressed string's characters are

    def snapshot(self) -> dict[str, Any]:
        """Every value by name, such as `X%`; an array, such as `A$()`, as a flat list."""
        arrays = {f"{name}()": list(a.values) for name, a in self._arrays.items() if a.shape}
        return {name: variable.values[0] for name, variable in self._scalars.items()} | arrays

    def scalar(self, name: str) -> Variable:
        if name not in self._scalars:
            size = _BYTES[name[-1]] + len(name) + _NAME_BYTES
            if self._scalar_bytes + size > TOP_OF_MEMORY:
                raise Fault(Code.MEMORY_FULL, f"there are {len(self._scalars):,} variables")
            self._scalar_bytes += size
            self._scalars[name] = self._initialise(name, name, [_INITIAL_VALUE[name[-1]]])
        return self._scalars[name]

    def array(self, name: str) -> Variable:
        if name not in self._arrays:
            self._arrays[name] = self._initialise(f"{name}()", name, [])
        return self._arrays[name]

    def dimension(self, array: Variable, bounds: Sequence[int]) -> None:
        if array.shape:
            raise Fault(Code.ARRAY_ALREADY_DIMENSIONED, array.name)
        if min(bounds) < 0:
            raise Fault(Code.IMPROPER_ARGUMENT, f"{array.name} cannot end at {min(bounds)}")
        shape = tuple(bound + 1 for bound in bounds)
        size = math.prod(shape) * _BYTES[array.name[-1]]
        if size > (available := self.himem - self._start - self._array_bytes):
            detail = f"{array.name} needs more than the {max(available, 0):,} bytes that are free"
            raise Fault(Code.MEMORY_FULL if size <= 0xFFFF else Code.SUBSCRIPT_OUT_OF_RANGE, detail)
        self._array_bytes += size
        array.shape = shape
        array.values[:] = [_INITIAL_VALUE[array.name[-1]]] * math.prod(shape)

    def erase(self, array: Variable) -> None:
        if not array.shape:
            raise Fault(Code.IMPROPER_ARGUMENT, f"there is no array {array.name}")
        self._array_bytes -= _size(array)
        if array.address:
            self._addressed.remove(array)
        array.values.clear()
        array.shape, array.address = (), 0

    def indexer(self, array: Variable, subscripts: list[Callable[[], int]]) -> Callable[[], int]:
        """A function that gives the offset in `array.values` of one element."""

        def index() -> int:
            wanted = [subscript() for subscript in subscripts]
            if not array.shape:
                self.dimension(array, [_DEFAULT_BOUND] * len(wanted))
            offset, fits = 0, len(wanted) == len(array.shape)
            for at, size in zip(reversed(wanted), reversed(array.shape), strict=False):
                offset, fits = offset * size + at, fits and 0 <= at < size
            if not fits:
                last = [size - 1 for size in array.shape]
                code = Code.IMPROPER_ARGUMENT if min(wanted) < 0 else Code.SUBSCRIPT_OUT_OF_RANGE
                raise Fault(code, f"{array.name}{wanted} is outside {array.name}{last}")
            return offset

        return index

    def free(self) -> int:
        """The free bytes, as FRE reports them."""
        texts = sum(map(len, itertools.chain.from_iterable(self._strings)))
        return max(self.himem - self._start - self._array_bytes - self._scalar_bytes - texts, 0)

    def address(self, variable: Variable, index: int) -> int:
        if not variable.address:
            variable.address = self._reserve(_size(variable))
            self._addressed.append(variable)
        address = variable.address + index * _BYTES[variable.name[-1]]
        if variable.name[-1] == STRING and address not in self._texts:
            self._texts[address] = start = self._reserve(MAX_STRING)
            self._addressed.append(_Characters(variable.name, variable.values, (index,), start))
        return address

    @property
    def any_addressed(self) -> bool:
        return bool(self._addressed)

    def at(self, address: int) -> tuple[Variable, int] | None:
        """The variable and the element that start at an address."""
        if (found := self._find(address)) and not found[2] and type(found[0]) is Variable:
            return found[:2]
        return None

    def peek(self, address: int) -> int:
        if found := self._find(address):
            variable, index, byte = found
            return self.to_bytes(variable, index)[byte]
        return self._firmware.peek(address)

    def poke(self, address: int, value: int) -> None:
        if found := self._find(address):
            variable, index, byte = found
            data = bytearray(self.to_bytes(variable, index))
            data[byte] = value
            self.from_bytes(variable, index, bytes(data))
        else:
            self._firmware.poke(address, value)

    def to_bytes(self, variable: Variable, index: int) -> bytes:
        value = variable.values[index]
        if isinstance(variable, _Characters):
            return value.encode("latin-1").ljust(MAX_STRING, b"\0")
        if isinstance(value, str):
            where = self._texts.get(variable.address + index * _BYTES[STRING], 0)
            return bytes([len(value)]) + where.to_bytes(2, "little")
        if isinstance(value, float):
            return numbers.real_to_bytes(value)
        return value.to_bytes(2, "little", signed=True)

    def from_bytes(self, variable: Variable, index: int, data: bytes) -> None:
        """A string's characters and length can be changed, but not where it is."""
        value = variable.values[index]
        if isinstance(variable, _Characters):
            value = data[: len(value)].decode("latin-1")
        elif isinstance(value, str):
            value = value[: data[0]].ljust(data[0], "\0")
        elif isinstance(value, float):
            value = numbers.real_from_bytes(data)
        else:
            value = int.from_bytes(data, "little", signed=True)
        variable.values[index] = value

    def _initialise(self, key: str, name: str, values: list[Any]) -> Variable:
        variable = self._by_name.setdefault(key, Variable(name, []))
        variable.values[:], variable.address = values, 0
        if name[-1] == STRING:
            self._strings.append(variable.values)
        return variable

    def _reserve(self, size: int) -> int:
        if self._end + size > self.himem:
            raise Fault(Code.MEMORY_FULL, "there is no room below HIMEM for what @ points to")
        self._end += size
        return self._end - size

    def _find(self, address: int) -> tuple[Variable, int, int] | None:
        """The variable that holds an address, its element, and the byte in that."""
        if not self._start <= address < self._end:
            return None
        after = bisect.bisect(self._addressed, address, key=lambda variable: variable.address)
        if not after:
            return None
        variable = self._addressed[after - 1]
        offset = address - variable.address
        if isinstance(variable, _Characters):
            index, byte, size = variable.shape[0], offset, MAX_STRING
        else:
            index, byte, size = *divmod(offset, _BYTES[variable.name[-1]]), _size(variable)
        return (variable, index, byte) if offset < size and index < len(variable.values) else None


class _Characters(Variable):
    """The characters of one string. `shape` holds only its offset in `values`."""


def _size(variable: Variable) -> int:
    return len(variable.values) * _BYTES[variable.name[-1]]
