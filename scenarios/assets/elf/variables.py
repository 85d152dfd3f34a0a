"""From a name such as `enemies[2].hp` to where its value is in memory, and how it is stored."""

import re
import struct
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.assets.elf.dwarf import MAX_DEPTH, DebugInfo, Type
from scenarios.assets.elf.reading import parsing
from scenarios.assets.elf.symbols import Symbols

Value = bool | int | float | str

_NAME = re.compile(r"((?:[^:\[]+:+)*[^.\[]+)((?:\.\w+|\[\d{1,9}\])*)")
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")
_FLOATS = {4: "<f", 8: "<d"}
_NUMBER_SIZES = (1, 2, 4, 8)
_BUILD_WITH_G = "Compile with -g."


class Variable(NamedTuple):
    """Each of `pointers` is the offset of a pointer to follow; `bit_offset` is from the last."""

    name: str
    type: Type
    bit_offset: int
    bits: int = 0  # of a bit-field
    pointers: tuple[int, ...] = ()
    typed: bool = True  # without debugging information, the sign is unknown

    @property
    def size(self) -> int:
        """How many bytes hold it."""
        return (self.bit_offset % 8 + self._width + 7) // 8

    @property
    def _width(self) -> int:
        return self.bits or 8 * self.type.size

    def decode(self, data: bytes) -> Value:
        if self.type.kind == "array":
            return data.partition(b"\0")[0].decode(errors="replace")
        if self.type.kind == "float":
            return struct.unpack(_FLOATS[self.size], data)[0]
        number = int.from_bytes(data, "little") >> self.bit_offset % 8 & (1 << self._width) - 1
        if self.type.kind == "signed":
            return self._signed(number)
        return bool(number) if self.type.kind == "bool" else number

    def encode(self, value: Value, old: bytes) -> bytes:
        """Its bytes with a new value. `old` has the bits that a bit-field shares them with."""
        value = self.stored(value)
        if isinstance(value, str):
            return value.encode().ljust(self.size, b"\0")
        if self.type.kind == "float":
            return struct.pack(_FLOATS[self.size], value)
        shift, mask = self.bit_offset % 8, (1 << self._width) - 1
        number = int.from_bytes(old, "little") & ~(mask << shift) | (int(value) & mask) << shift
        return number.to_bytes(self.size, "little")

    def stored(self, value: Value) -> Value:
        """A user's value as `decode` would give it. One that it cannot hold is refused."""
        kind = self.type.kind
        if kind == "array":
            if isinstance(value, str) and len(value.encode()) <= self.size:
                return value
            fix = f'Give a text of up to {self.size} bytes, or name one byte: "{self.name}[0]".'
        elif isinstance(value, str):
            if value in (names := self.type.enumerators):
                return self.decode(self.encode(names[value], bytes(self.size)))
            fix = did_you_mean(value, names) if names else "Give a number."
        elif kind == "float":
            try:
                return self.decode(struct.pack(_FLOATS[self.size], value))
            except OverflowError:
                fix = "Give a smaller number."
        else:
            low, high = self._range()
            if low <= value <= high and value == int(value):
                return value if self.typed else int(value) % (1 << self._width)
            fix = f"Give a whole number from {low:,} to {high:,}."
        raise InputError(f"{self.name} cannot hold {value!r}", fix=fix)

    def _range(self) -> tuple[int, int]:
        half = 1 << self._width - 1
        if self.type.kind == "bool":
            return 0, 1
        if self.type.kind == "signed":
            return -half, half - 1
        return 0 if self.typed else -half, 2 * half - 1

    def _signed(self, number: int) -> int:
        return number - (number >> self._width - 1 << self._width)


def at_address(name: str, address: int) -> Variable:
    """The halfword at an address, as in a timeline's `write`."""
    return Variable(name, Type("unsigned", 2), 8 * address, typed=False)


class VariableFinder:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        with parsing(symbols.path):
            self._debug = DebugInfo(symbols.elf)

    def locate(self, name: str) -> Variable:
        """Any symbol, or a part of one."""
        if not (parts := _NAME.fullmatch(name.replace("->", ".").strip())):
            raise InputError(f'"{name}" is no variable', fix='Write one like "enemies[2].hp".')
        symbol = self._symbols.find(parts[1])
        with parsing(self._symbols.path):
            if not (known := self._debug.type_at(symbol.address)):
                if parts[2]:
                    raise InputError(f"the type of {parts[1]} is not known", fix=_BUILD_WITH_G)
                size = symbol.size or 4  # a label of assembly has no size
                return Variable(name, Type("unsigned", size), 8 * symbol.address, typed=False)
            variable = Variable(parts[1], known, 8 * symbol.address)
            for member, index in _STEP.findall(parts[2]):
                variable = _member(variable, member) if member else _element(variable, int(index))
            return variable

    def find(self, name: str) -> Variable:
        """A variable with one value: a number, or a text in an array of bytes."""
        with parsing(self._symbols.path):
            variable = _unwrapped(self.locate(name))
            held = variable.type
            if held.kind == "struct":
                fix = f'Name a member, such as "{name}.{next(iter(held.members), "x")}".'
            elif held.kind == "array":
                if held.target and held.target.size == 1 and held.target.kind != "struct":
                    return variable._replace(name=name)
                fix = f'Name an element, such as "{name}[0]".'
            elif held.size in (_FLOATS if held.kind == "float" else _NUMBER_SIZES):
                return variable._replace(name=name)
            else:
                fix = "Compile with -g, and name a part of it."
        raise InputError(f"{name} has {held.size:,} bytes, and is not one value", fix=fix)


def _unwrapped(variable: Variable) -> Variable:
    """A struct of one member, such as Rust's `Cell` or `std::array`, stands for that member."""
    for _ in range(MAX_DEPTH):
        if len(variable.type.members) != 1:
            break
        variable = _member(variable, *variable.type.members)._replace(name=variable.name)
    return variable


def _followed(pointer: Variable) -> Variable:
    if not (target := pointer.type.target):
        raise InputError(f"{pointer.name} points to no known type", fix="Give it a type.")
    return Variable(pointer.name, target, 0, 0, (*pointer.pointers, pointer.bit_offset // 8))


def _member(variable: Variable, name: str) -> Variable:
    for _ in range(MAX_DEPTH):
        members = variable.type.members
        if member := members.get(name):
            offset = variable.bit_offset + member.bit_offset
            inner = f"{variable.name}.{name}"
            return Variable(inner, member.type, offset, member.bits, variable.pointers)
        if variable.type.kind == "pointer":
            variable = _followed(variable)
        elif len(members) == 1:
            variable = _member(variable, *members)._replace(name=variable.name)
        else:
            break
    fix = did_you_mean(name, members) if members else "It is not a struct."
    raise InputError(f'{variable.name} has no member "{name}"', fix=fix)


def _element(variable: Variable, index: int) -> Variable:
    variable = _unwrapped(variable)
    held, name = variable.type, f"{variable.name}[{index}]"
    if held.kind == "pointer":
        variable = _followed(variable)
        element = variable.type
    elif held.kind != "array" or not held.target:
        raise InputError(f"{variable.name} is not an array", fix=f"Leave out [{index}].")
    elif index >= held.counts[0] > 0:
        raise InputError(f"there is no {name}", fix=f"Use 0 to {held.counts[0] - 1}.")
    else:
        element = held.target
    offset = variable.bit_offset + 8 * index * element.size
    return Variable(name, element, offset, 0, variable.pointers)
