"""A running game's variables, by the names in its ELF."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beamcore.errors import InputError
from scenarios.variables import Variables

if TYPE_CHECKING:  # pyelftools is imported only for a game that has an ELF
    from scenarios.assets.elf.symbols import Symbols
    from scenarios.assets.elf.variables import Variable, VariableFinder

_FIRST_ADDRESS, _LAST_ADDRESS = 0x0200_0000, 0x0FFF_FFFF
_ROM_ADDRESSES = range(0x0800_0000, 0x0E00_0000)


class RomVariables(Variables):
    def __init__(self, console: Any, symbols: Symbols | None, rom: Path) -> None:
        self._console, self._symbols, self._rom = console, symbols, rom
        self._found: dict[str, Variable] = {}

    def __getitem__(self, name: str) -> Any:
        """Its value, or None if it is behind a pointer to nothing."""
        variable = self._find(name)
        address = self._address_of(variable)
        return None if address is None else variable.decode(self._bytes(address, variable.size))

    def __setitem__(self, name: str, value: Any) -> None:
        variable = self._find(name)
        if (address := self._address_of(variable)) is None:
            raise InputError(f"{name} is behind a pointer to nothing", fix="Set it later.")
        if address in _ROM_ADDRESSES:
            raise InputError(f"{name} is in the ROM", fix="Only variables in RAM can be set.")
        self._console.load(address, variable.encode(value, self._bytes(address, variable.size)))

    def address(self, name: str) -> int | None:
        """Where a variable, a part of one or a function is."""
        return self.locate(name)[1]

    def locate(self, name: str) -> tuple[Variable, int | None]:
        """Any symbol or a part of one, a whole struct or array too, and where it is now."""
        variable = self._finder.locate(name)
        return variable, self._address_of(variable)

    def as_stored(self, name: str, value: Any) -> Any:
        return self._find(name).stored(value)

    def _find(self, name: str) -> Variable:
        if name not in self._found:
            self._found[name] = self._at_address(name) or self._finder.find(name)
        return self._found[name]

    def _at_address(self, name: str) -> Variable | None:
        from scenarios.assets.elf.variables import at_address

        try:
            address = int(name, 0)
        except ValueError:
            return None
        if not _FIRST_ADDRESS <= address < _LAST_ADDRESS:
            fix = "Work RAM is at 0x02000000 and 0x03000000."
            raise InputError(f"there is no memory at {name}", fix=fix)
        return at_address(name, address)

    @cached_property
    def _finder(self) -> VariableFinder:
        from scenarios.assets.elf.variables import VariableFinder

        if self._symbols is None:
            fix = f"Put {self._rom.stem}.elf beside it, or name its ELF as elf in [gba]."
            raise InputError(f"{self._rom.name} has no symbols to find a name in", fix=fix)
        return VariableFinder(self._symbols)

    def _address_of(self, variable: Variable) -> int | None:
        base = 0
        for offset in variable.pointers:
            base = int.from_bytes(self._bytes(base + offset, 4), "little")
            if not _FIRST_ADDRESS <= base <= _LAST_ADDRESS:
                return None
        return base + variable.bit_offset // 8

    def _bytes(self, address: int, size: int) -> bytes:
        return self._console.peek(address, size)
