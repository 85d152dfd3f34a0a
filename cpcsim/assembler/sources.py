"""A project's files, each found and parsed once however many passes read it."""

from collections.abc import Mapping
from pathlib import Path

from beamcore import files
from beamcore.errors import InputError
from cpcsim.assembler.statements import Statement, parse
from cpcsim.hardware import RAM_BYTES

MAX_SOURCE_BYTES = 1 << 20  # of a project; a file counts each time that it is read
MAX_READS = 1000  # `read` and `incbin` together
MAX_READ_DEPTH = 32


class Sources:
    def __init__(self, replaced: Mapping[str, str] | None = None) -> None:
        self._replaced = replaced or {}
        self._texts: dict[Path, tuple[int, list[Statement]]] = {}
        self._binaries: dict[Path, bytes] = {}
        self._bytes = self._reads = 0

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self._texts, *self._binaries)

    def add(self, name: Path, text: str) -> None:
        """Give the text of a source that is not a file."""
        self._texts[name] = len(text), list(parse(text))

    def start_pass(self) -> None:
        self._bytes = self._reads = 0

    def find(self, reader: Path, name: str) -> Path:
        """The file that a `read` or `incbin` in the file `reader` names."""
        self._reads += 1
        if self._reads > MAX_READS:
            raise InputError(f"files are read more than {MAX_READS:,} times", fix="Join some.")
        if name.lower() in self._replaced:
            path = reader.parent / name.lower()
            if path not in self._texts:
                self.add(path, self._replaced[path.name])
            return path
        return files.locate(reader.parent, name)

    def statements(self, path: Path, include_stack: list[Path]) -> list[Statement]:
        """A source file's statements. `include_stack` has the files whose `read` led to it."""
        if len(include_stack) > MAX_READ_DEPTH:
            raise InputError(
                f"reads nest more than {MAX_READ_DEPTH} deep", fix="Read the files from one place."
            )
        if path not in self._texts:
            text = files.read_text(path, MAX_SOURCE_BYTES)
            self._count(len(text))
            self._texts[path] = len(text), list(parse(text))
        else:
            self._count(self._texts[path][0])
        for depth, reader in enumerate(include_stack):
            if reader.resolve() == path.resolve():
                cycle = " reads ".join(file.name for file in (*include_stack[depth:], path))
                raise InputError(f"the reads form a cycle: {cycle}", fix="Remove one of them.")
        return self._texts[path][1]

    def binary(self, path: Path) -> bytes:
        if path not in self._binaries:
            self._binaries[path] = files.read_bytes(path, RAM_BYTES)
        return self._binaries[path]

    def _count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_SOURCE_BYTES:
            raise InputError(
                f"the project's source comes to more than {MAX_SOURCE_BYTES:,} bytes",
                fix="Read fewer or smaller files.",
            )
