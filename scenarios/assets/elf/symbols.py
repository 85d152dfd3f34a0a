"""An ELF's symbol table: where each function and variable is."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.constants import SH_FLAGS

from beamcore.errors import InputError, did_you_mean
from scenarios.assets.elf.lines import SourceLines
from scenarios.assets.elf.names import source_name
from scenarios.assets.elf.reading import built_from, open_elf, parsing

THUMB_BIT = 1


class Symbol(NamedTuple):
    """A named range of addresses. A function's address has no Thumb bit."""

    name: str
    address: int
    size: int

    @property
    def end(self) -> int:
        return self.address + self.size


class _Entry(NamedTuple):
    symbol: Symbol
    linked: str  # its name before demangling
    kind: str  # STT_FUNC, STT_OBJECT or STT_NOTYPE
    file: str  # the source file of a static symbol
    section: int | str


class Symbols:
    """The symbols of an ELF. They are parsed when first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.elf = open_elf(path)
        self.lines = SourceLines(path, self.elf)

    def matches(self, rom: bytes) -> bool:
        """Whether this ROM was built from the ELF."""
        with parsing(self.path):
            return built_from(rom, self.elf)

    @cached_property
    def sections(self) -> list[Symbol]:
        """Each section that takes memory as the game runs, such as `.bss`, by address."""
        found = self._sections(SH_FLAGS.SHF_ALLOC).values()
        return sorted(found, key=lambda section: section.address)

    @cached_property
    def data(self) -> list[Symbol]:
        """The variables and constants, by address."""
        found = {entry.symbol for entry in self._entries if entry.kind == "STT_OBJECT"}
        return sorted(found, key=lambda symbol: (symbol.address, symbol.name))

    @cached_property
    def functions(self) -> list[Symbol]:
        """By address, with no overlap. A label of assembly, which has no size, ends at the next."""
        code = self._sections(SH_FLAGS.SHF_EXECINSTR)
        entries = [entry for entry in self._entries if entry.section in code]
        starts = sorted({entry.symbol.address for entry in entries})
        functions: list[Symbol] = []
        taken = 0
        for symbol, _, kind, _, section in sorted(entries, key=_by_preference):
            assert isinstance(section, int)
            if not taken <= symbol.address < code[section].end:
                continue
            if not symbol.size:
                following = bisect.bisect(starts, symbol.address)
                end = min([code[section].end, *starts[following : following + 1]])
                symbol = symbol._replace(size=end - symbol.address)
            taken = symbol.end
            if kind != "STT_OBJECT":
                functions.append(symbol)
        return functions

    @cached_property
    def mapping(self) -> list[tuple[int, str]]:
        """Where ARM code ("a"), Thumb code ("t") and data ("d") begin, by address."""
        loaded = self._sections(SH_FLAGS.SHF_ALLOC)
        with parsing(self.path):
            tables: Iterator[Any] = self.elf.iter_sections("SHT_SYMTAB")
            marks = {
                raw["st_value"]: raw.name[1]
                for table in tables
                for raw in table.iter_symbols()
                if raw.name.partition(".")[0] in ("$a", "$t", "$d") and raw["st_shndx"] in loaded
            }
        return sorted(marks.items())

    def function_at(self, address: int) -> Symbol | None:
        return _holding(self.functions, address)

    def data_at(self, address: int) -> Symbol | None:
        return _holding(self.data, address)

    def get(self, name: str) -> Symbol | None:
        """The symbol of exactly this name, such as a linker script's `__iwram_top`."""
        return next((entry.symbol for entry in self._named.get(name, ())), None)

    def find(self, name: str) -> Symbol:
        """A symbol, whose namespaces may be left out. A static one can be `file.c:name`."""
        entries = self._named.get(name) or [
            entry for entry in self._entries if entry.symbol.name.endswith(f"::{name}")
        ]
        if not entries:
            fix = did_you_mean(name, (symbol.name for symbol in self.data))
            if not fix.startswith("Did"):
                fix = "It must be global or static. Make it volatile if the compiler removes it."
            if not self._entries:
                fix = "It has no symbols at all: link it without -s, and do not strip it."
            raise InputError(f'{self.path.name} has no symbol "{name}"', fix=fix)
        if len({entry.symbol.address for entry in entries}) > 1:
            names = _distinct_names(entries)
            fix = f"Write one of: {', '.join(names)}." if names else "Rename one."
            raise InputError(f'{self.path.name} has several symbols "{name}"', fix=fix)
        return entries[0].symbol

    @cached_property
    def _named(self) -> dict[str, list[_Entry]]:
        named = defaultdict(list)
        for entry in self._entries:
            for name in {entry.symbol.name, entry.linked, _with_file(entry)}:
                named[name].append(entry)
        # A global is meant before the statics that share its name.
        return {name: [e for e in found if not e.file] or found for name, found in named.items()}

    @cached_property
    def _entries(self) -> list[_Entry]:
        with parsing(self.path):
            tables = self.elf.iter_sections("SHT_SYMTAB")
            return [entry for table in tables for entry in _read_table(table)]

    def _sections(self, flag: int) -> dict[int, Symbol]:
        with parsing(self.path):
            return {
                index: Symbol(section.name, section["sh_addr"], section["sh_size"])
                for index, section in enumerate(self.elf.iter_sections())
                if section["sh_flags"] & flag and section["sh_size"]
            }


def _read_table(table: Any) -> Iterator[_Entry]:
    file = ""
    for raw in table.iter_symbols():
        kind, address, section = raw["st_info"]["type"], raw["st_value"], raw["st_shndx"]
        if kind == "STT_FILE":
            file = raw.name
        # $a, $t and $d only mark where ARM code, Thumb code and data begin.
        elif raw.name and raw.name[0] != "$" and kind != "STT_SECTION" and section != "SHN_UNDEF":
            if kind == "STT_FUNC":
                address &= ~THUMB_BIT
            symbol = Symbol(source_name(raw.name), address, raw["st_size"])
            static = raw["st_info"]["bind"] == "STB_LOCAL"
            yield _Entry(symbol, raw.name, kind, file if static else "", section)


def _by_preference(entry: _Entry) -> tuple[int, bool, bool, bool]:
    """By address. Of several names for one, a linker script's marker comes last."""
    symbol = entry.symbol
    return symbol.address, not symbol.size, entry.kind != "STT_FUNC", symbol.name.startswith("__")


def _with_file(entry: _Entry) -> str:
    return f"{entry.file}:{entry.symbol.name}" if entry.file else entry.symbol.name


def _distinct_names(entries: list[_Entry]) -> list[str]:
    """The most readable names that tell these symbols apart, if any do."""
    for names in (
        [entry.symbol.name for entry in entries],
        [_with_file(entry) for entry in entries],
        [entry.linked for entry in entries],
    ):
        if len(set(names)) == len(names):
            return names
    return []


def _holding(symbols: list[Symbol], address: int) -> Symbol | None:
    index = bisect.bisect(symbols, address, key=lambda symbol: symbol.address)
    return symbols[index - 1] if index and address < symbols[index - 1].end else None
