"""Variables and arrays, and the room that they take between the program and HIMEM."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.memory import INTEGER, MAX_STRING, REAL, STRING, VALUE_BYTES, Memory, Variable
from cpcsim.basic.program import Program
from cpcsim.basic.tokeniser import PROGRAM_START
from cpcsim.firmware import Firmware
from cpcsim.firmware.text import CHARACTERS, DEFAULT_TABLE, GLYPH_BYTES

__all__ = ["INTEGER", "MAX_STRING", "PROGRAM_START", "REAL", "STRING", "Variable", "Variables"]

TOP_OF_MEMORY = DEFAULT_TABLE - 1
_HIGHEST_HIMEM = 0xA6FB  # AMSDOS's own memory follows
_INITIAL_VALUE = {INTEGER: 0, REAL: 0.0, STRING: ""}
_NAME_BYTES = 2  # a link to the next variable, besides its name and type
_STRING_HEADER_BYTES = 2
_DEFAULT_BOUND = 10


class Variables:
    """All of a program's variables."""

    def __init__(self, firmware: Firmware) -> None:
        self._firmware = firmware
        self._ram = firmware.clock.machine.ram.data
        # 8BP keeps references, so a name maps to the same Variable even after `clear`.
        self._by_name: dict[str, Variable] = {}
        self._scalars: dict[str, Variable] = {}
        self._arrays: dict[str, Variable] = {}
        self._start = PROGRAM_START
        self._literals: frozenset[str] = frozenset()
        self.himem = TOP_OF_MEMORY
        # At least this many bytes are free. Strings are added up only when it runs out.
        self._string_room = 0
        self.clear()

    def load(self, program: Program) -> None:
        """Put a program in RAM. The variables keep their values, and move to follow it."""
        start = PROGRAM_START + program.size
        if start > self.himem:
            room = max(self.himem - PROGRAM_START, 0)
            detail = f"the program takes {program.size:,} bytes, and {room:,} are below HIMEM"
            raise Fault(Code.MEMORY_FULL, detail, fix="Shorten it, or split it and use CHAIN.")
        self._ram[PROGRAM_START:start] = program.tokenised
        self._start, self._literals = start, program.literals
        self._forget_addresses()

    def clear(self) -> None:
        """Forget every variable. Code that was compiled before must not run again."""
        self._forget_addresses()
        for array in self._arrays.values():
            array.values.clear()
            array.shape = ()
        self._scalars, self._arrays = {}, {}
        self._strings: list[list[str]] = []  # the values of each string variable or array
        self._scalar_bytes = self._array_bytes = 0

    def set_himem(self, himem: int) -> None:
        """MEMORY."""
        text = self._firmware.text
        if himem > _HIGHEST_HIMEM:
            raise Fault(Code.MEMORY_FULL, f"HIMEM cannot be above {_HIGHEST_HIMEM}")
        if text.first_symbol < CHARACTERS and self.himem < text.table <= himem:
            detail = f"HIMEM cannot be {himem}, as the user's characters start at {text.table}"
            raise Fault(Code.MEMORY_FULL, detail, fix="Free them first, with SYMBOL AFTER 256.")
        self._move_himem(himem)

    def reserve_symbols(self, first: int) -> None:
        """SYMBOL AFTER. The characters lie just above HIMEM, and cannot change once that moves."""
        text, himem = self._firmware.text, self.himem
        if text.first_symbol < CHARACTERS:
            if text.table != himem + 1:
                fix = "Put SYMBOL AFTER before MEMORY, or SYMBOL AFTER 256 before MEMORY."
                detail = "SYMBOL AFTER cannot be used once HIMEM has moved"
                raise Fault(Code.IMPROPER_ARGUMENT, detail, fix=fix)
            himem = min(himem + (CHARACTERS - text.first_symbol) * GLYPH_BYTES, _HIGHEST_HIMEM)
        self._move_himem(himem - (CHARACTERS - first) * GLYPH_BYTES)
        text.set_table(CHARACTERS, 0)  # so that the new table starts as the font
        text.set_table(first, self.himem + 1)

    def snapshot(self) -> dict[str, Any]:
        """Every value by name, such as `X%`; an array, such as `A$()`, as a flat list."""
        arrays = {f"{name}()": list(a.values) for name, a in self._arrays.items() if a.shape}
        return {name: variable.values[0] for name, variable in self._scalars.items()} | arrays

    def find(self, name: str, *, array: bool = False) -> Variable | None:
        """A variable by its name and type mark, if the program has met it. This makes none."""
        return (self._arrays if array else self._scalars).get(name)

    def scalar(self, name: str) -> Variable:
        if name not in self._scalars:
            size = VALUE_BYTES[name[-1]] + len(name) + _NAME_BYTES
            if self._scalar_bytes + size > TOP_OF_MEMORY:
                raise Fault(Code.MEMORY_FULL, f"there are {len(self._scalars):,} variables")
            self._scalar_bytes += size
            self._string_room -= size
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
        size = _array_bytes(array.name, shape)
        if size > (available := self._room()):
            detail = f"{array.name} needs more than the {max(available, 0):,} bytes that are free"
            raise Fault(Code.MEMORY_FULL if size <= 0xFFFF else Code.SUBSCRIPT_OUT_OF_RANGE, detail)
        self._array_bytes += size
        self._string_room -= size
        array.shape = shape
        array.values[:] = [_INITIAL_VALUE[array.name[-1]]] * math.prod(shape)

    def erase(self, array: Variable) -> None:
        if not array.shape:
            raise Fault(Code.IMPROPER_ARGUMENT, f"there is no array {array.name}")
        self._array_bytes -= _array_bytes(array.name, array.shape)
        if array.address:
            self._memory.remove(array)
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
        return max(self._room(), 0)

    def used(self) -> int:
        """The bytes that the program, its variables and its strings take."""
        # A string that is written in the program stays there, and takes no more room.
        texts = itertools.chain.from_iterable(self._strings)
        sizes = list(map(len, itertools.filterfalse(self._literals.__contains__, texts)))
        strings = sum(sizes) + _STRING_HEADER_BYTES * len(sizes)
        return self._start - PROGRAM_START + self._array_bytes + self._scalar_bytes + strings

    def make_room(self, text: str) -> str:
        """Count a string that is about to be assigned. As on a CPC, the old value is still held."""
        size = len(text) + _STRING_HEADER_BYTES
        if size > self._string_room:
            if text in self._literals:
                return text
            self._string_room = self._room()
            if size > self._string_room:
                detail = f"{self.free():,} bytes are free below HIMEM, and the string needs {size}"
                raise Fault(Code.STRING_SPACE_FULL, detail)
        self._string_room -= size
        return text

    def address(self, variable: Variable, index: int) -> int:
        if not variable.address:
            self._memory.add(variable)
        return variable.address + index * VALUE_BYTES[variable.name[-1]]

    @property
    def any_addressed(self) -> bool:
        return bool(self._memory)

    def at(self, address: int) -> tuple[Variable, int] | None:
        """The variable and the element that start at an address."""
        return self._memory.at(address)

    def descriptor(self, text: str) -> int:
        """The address of a string argument's descriptor. It lasts until `from_ram`."""
        return self._memory.descriptor(text)

    def to_ram(self) -> None:
        """Call this before machine code runs."""
        self._memory.to_ram()

    def from_ram(self) -> None:
        """Call this after machine code has run."""
        self._memory.from_ram()

    def peek(self, address: int) -> int:
        if self._memory.covers(address):
            self._memory.to_ram()
        return self._firmware.peek(address)

    def poke(self, address: int, value: int) -> None:
        if self._memory.covers(address):
            self._memory.to_ram()
            self._firmware.poke(address, value)
            self._memory.from_ram()
        else:
            self._firmware.poke(address, value)

    def _room(self) -> int:
        return self.himem - PROGRAM_START - self.used()

    def _move_himem(self, himem: int) -> None:
        if himem < self.himem and himem < (end := PROGRAM_START + self.used()):
            detail = f"HIMEM cannot be {himem}, as the program and its variables reach {end}"
            raise Fault(Code.MEMORY_FULL, detail)
        self.himem, self._string_room = himem, 0
        self._memory.move_strings(himem + 1)

    def _forget_addresses(self) -> None:
        for variable in (*self._scalars.values(), *self._arrays.values()):
            variable.address = 0
        self._memory = Memory(self._ram, self._start, self.himem + 1)
        self._string_room = 0

    def _initialise(self, key: str, name: str, values: list[Any]) -> Variable:
        variable = self._by_name.setdefault(key, Variable(name, []))
        variable.values[:], variable.address = values, 0
        if name[-1] == STRING:
            self._strings.append(variable.values)
        return variable


def _array_bytes(name: str, shape: tuple[int, ...]) -> int:
    """An array's header holds its name, its size, and the number and lengths of its dimensions."""
    header = _NAME_BYTES + len(name) + 3 + 2 * len(shape)
    return header + math.prod(shape) * VALUE_BYTES[name[-1]]
