"""The value of a ROM's variable, register or address, as a watch shows it."""

from itertools import islice

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.elf.variables import Variable
from scenarios.backends.gba.rom import RomBackend
from scenarios.debugger import gba_names
from scenarios.debugger.rom import addresses
from scenarios.debugger.rom.breakpoints import Breakpoints

SHOWN = 8  # members, elements or halfwords
_DEEPEST = 2  # structs and arrays within each other
_ALIASES = {"r13": "sp", "r14": "lr", "r15": "pc"}


class Watches:
    def __init__(self, backend: RomBackend, names: Breakpoints) -> None:
        self._console, self._symbols = backend.machine, backend.symbols
        self._variables, self._names = backend.variables, names

    def value(self, text: str) -> str:
        registers, name = self._console.registers, _ALIASES.get(text.lower(), text.lower())
        if name in registers and not (self._symbols and self._symbols.get(text)):
            return self._pointer(registers[name])
        if (address := gba_names.parse_address(text)) is not None:
            address = int(addresses.unmirrored(np.array(min(address, 0xFFFF_FFFF))))
            return self._raw(address, 1 if address % 2 else 2)
        if hardware := self._names.hardware(text):
            return self._raw(hardware[1].start, len(hardware[1]))
        self._names.locate(text)  # for its advice on a name that is wrong
        return self._variable(text, 0)

    def _variable(self, name: str, depth: int) -> str:
        variable, address = self._variables.locate(name)
        if address is None:
            return "behind a null pointer"
        if not variable.typed and variable.size not in (1, 2, 4):
            return self._raw(address, variable.size)
        if variable.type.kind in ("struct", "array"):
            return self._parts(name, variable, address, depth)
        value = self._variables[name]
        if variable.type.kind == "pointer":
            return self._pointer(value)
        if variable.type.kind in ("bool", "float"):
            return str(value).lower() if isinstance(value, bool) else f"{value:g}"
        names = [name for name, number in variable.type.enumerators.items() if number == value]
        if names:
            return f"{names[0]} ({value})"
        return f"{value} ({value:#x})" if value > 9 and not depth else str(value)

    def _parts(self, name: str, variable: Variable, address: int, depth: int) -> str:
        held = variable.type
        if held.kind == "array" and held.target and held.target.size == 1:
            text = self._console.peek(address, variable.size).partition(b"\0")[0]
            if len(text) > 1 and text.isascii() and text.decode().isprintable():
                return f'"{text.decode()}"'
        if len(held.members) == 1:  # a wrapper, such as std::array
            return self._member(f"{name}.{next(iter(held.members))}", depth)
        if depth >= _DEEPEST:
            return "..."
        if held.kind == "array":
            count, brackets = held.counts[0], "[]"
            parts = (self._member(f"{name}[{n}]", depth + 1) for n in range(count))
        else:
            count, brackets = len(held.members), "{}"
            parts = (f"{it}: {self._member(f'{name}.{it}', depth + 1)}" for it in held.members)
        more = ", ..." if count > SHOWN else ""
        return f"{brackets[0]}{', '.join(islice(parts, SHOWN))}{more}{brackets[1]}"

    def _member(self, name: str, depth: int) -> str:
        try:
            return self._variable(name, depth)
        except InputError:  # such as a C++ class's table of methods, which has no usable name
            return "?"

    def _pointer(self, value: int) -> str:
        function = self._symbols and self._symbols.function_at(value)
        name = addresses.name_of(value & ~1 if function else value, self._symbols)
        is_address = value >= addresses.WORK_RAM.start
        return f"{value:#010x} ({name})" if name and is_address else f"{value:#010x}"

    def _raw(self, address: int, size: int) -> str:
        data = self._console.peek(address, min(size, 2 * SHOWN))
        if size in (1, 2, 4):
            return f"0x{int.from_bytes(data, 'little'):0{2 * size}X}"
        return data.hex(" ").upper() + (" ..." if size > len(data) else "")
