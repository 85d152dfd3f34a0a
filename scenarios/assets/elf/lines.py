"""Which line of source each instruction came from, by the tables that a compiler's -g adds."""

import bisect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from scenarios.assets.elf.reading import MULTIBOOT_START, parsing


class SourceLine(NamedTuple):
    """The code from `address` on. `line` is 0 where a stretch of code ends."""

    address: int
    file: str
    line: int
    is_statement: bool


class SourceLines:
    """Parsing all of a large game's tables is slow, so each unit's is read when it is needed."""

    def __init__(self, path: Path, elf: Any) -> None:
        self._path, self._elf = path, elf
        self._tables: dict[int, list[SourceLine]] = {}

    def at(self, address: int) -> str:
        """Such as "main.c:12". Empty if it is not known."""
        with parsing(self._path):
            unit = next((unit for span, unit in self._units if address in span), None)
            table = [] if unit is None else self._table(unit)
        index = bisect.bisect(table, address, key=lambda row: row.address)
        row = table[index - 1] if index else None
        return f"{row.file}:{row.line}" if row and row.line else ""

    def find(self, file: str, line: int) -> SourceLine | None:
        """The first statement on that line, or else on the next line that has one."""
        name = _base_name(file)
        with parsing(self._path):
            units = {unit for _, unit in self._units}
            rows = [
                row
                for unit in units
                if name in self._files(unit).values()
                for row in self._table(unit)
                if row.file == name and row.line >= line and row.is_statement
            ]
        return min(rows, key=lambda row: (row.line, row.address), default=None)

    @cached_property
    def _dwarf(self) -> Any:
        return self._elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)

    @cached_property
    def _units(self) -> list[tuple[range, int]]:
        """Each stretch of code, and the offset of its unit. Code that was left out is at 0."""
        ranges = self._elf.has_dwarf_info(strict=True) and self._dwarf.get_aranges()
        return [
            (range(entry.begin_addr, entry.begin_addr + entry.length), entry.info_offset)
            for entry in (ranges.entries if ranges else ())
            if entry.begin_addr >= MULTIBOOT_START
        ]

    def _program(self, unit: int) -> Any:
        return self._dwarf.line_program_for_CU(self._dwarf.get_CU_at(unit))

    def _files(self, unit: int) -> dict[int, str]:
        if (program := self._program(unit)) is None:
            return {}
        first = 0 if program["version"] >= 5 else 1
        return {
            number: _base_name(entry.name.decode(errors="replace"))
            for number, entry in enumerate(program["file_entry"], first)
        }

    def _table(self, unit: int) -> list[SourceLine]:
        if unit not in self._tables:
            # Where one stretch ends and the next begins, the end comes first.
            rows = sorted(self._rows(unit), key=lambda row: (row.address, row.line != 0))
            self._tables[unit] = rows
        return self._tables[unit]

    def _rows(self, unit: int) -> Iterator[SourceLine]:
        files = self._files(unit)
        for entry in self._program(unit).get_entries() if files else ():
            if (state := entry.state) and state.address >= MULTIBOOT_START:
                line = 0 if state.end_sequence else state.line
                yield SourceLine(state.address, files.get(state.file, ""), line, state.is_stmt)


def _base_name(path: str) -> str:
    return PureWindowsPath(path).name  # which knows both kinds of slash
