"""Gathers the files that a program reads, and those that they read in turn."""

import contextlib
import itertools
from collections.abc import Callable
from pathlib import Path

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.assembler import Assembly, Segment
from cpcsim.basic import project
from cpcsim.basic.media import Media
from cpcsim.basic.program import Program
from cpcsim.disc import BASIC, BINARY, TEXT, DiscError, DiscFile
from cpcsim.disc.names import STEM_LENGTH, Name
from scenarios.exporters.disc import memory
from scenarios.exporters.disc.uses import Read, Uses
from scenarios.exporters.folder import Notice


def saved(name: str, program: Program) -> DiscFile:
    return DiscFile(name, BASIC, program.tokenised)


class Contents:
    """`assemble` gives the project for an ASSEMBLING_OPTION, or None if there is no project.

    The project stands in for files just as it does in a run: see `cpcsim.basic.library`.
    """

    def __init__(
        self, media: Media, assemble: Callable[[int | None], Assembly | None], notice: Notice
    ) -> None:
        self._source, self._replacement = media.disc, media.replacement
        self._assemble, self._notice = assemble, notice
        self.files: dict[Name, DiscFile] = {}
        self._unscanned: list[Program] = []
        self._uses_library = isinstance(media.data, Path)
        self._installs = self._has_library = False
        # Whether the program loads the library itself before it looks at memory.
        self._loads_library = self._touched = False

    @property
    def lacks_library(self) -> bool:
        return self._installs and not self._has_library

    def gather(self, first: Program) -> None:
        self._unscanned.append(first)
        while self._unscanned:
            program = self._unscanned.pop(0)
            uses = Uses(program)
            self._uses_library |= program.uses_library
            self._installs |= uses.installs
            for read in uses.reads:
                if read.whole:
                    self._take(program, read, uses)
                else:
                    self._guess(program, read, uses)
            self._touched = True  # a later program's LOAD may come too late

    def preloaded(self) -> list[DiscFile]:
        """What the loader must load: in a run, the project is in memory from the start."""
        wanted = self._uses_library and not self._loads_library
        assembly = self._assemble(None) if wanted else None
        if assembly is None:
            return []
        self._has_library = True
        return [memory.binary("8BP.BIN", memory.below_screen(assembly))]

    def add(self, file: DiscFile) -> DiscFile:
        """Add a file of our own, under a name that no other has."""
        name = wanted = Name.parse(file.name)
        numbers = map(str, itertools.count(2))
        while name in self.files and self.files[name].data != file.data:
            number = next(numbers)
            name = wanted._replace(stem=wanted.stem[: STEM_LENGTH - len(number)] + number)
        self.files[name] = file._replace(name=str(name))
        return self.files[name]

    def _take(self, program: Program, read: Read, uses: Uses) -> None:
        try:
            name = self._source.find(read.name) or _with_extension(read)
        except DiscError:
            self._missing(program, read)
            return
        if self._replacement and read.keyword in ("RUN", "CHAIN"):
            self._keep(name, self._replacement)
            self._replacement = None
        elif name not in self.files:
            self._copy(name, read)
        if name not in self.files:
            if read.name.upper() not in uses.written:
                self._missing(program, read)
        elif read.keyword == "LOAD" and self.files[name].kind == BINARY:
            memory.check_load(program, read, self.files[name])

    def _guess(self, program: Program, read: Read, uses: Uses) -> None:
        """Take every file that the name could be: by its start, or else by the program's texts."""
        names = {
            name
            for name in self._source.catalogue()
            if read.name and str(name).startswith(read.name.upper())
        }
        for text in () if read.name else uses.texts:
            with contextlib.suppress(DiscError):
                names.update(filter(None, [self._source.find(text.removeprefix("!"))]))
        for name in sorted(names - self.files.keys()):
            if self._suits(name, read):
                self._copy(name, read._replace(name=f"{name.user}:{name}"))
        listed = ", ".join(map(str, sorted(names & self.files.keys()))) or "none"
        self._notice(
            f"{_place(program, read)} works out a file's name as it runs. "
            f"The disc has those that it seems to mean: {listed}."
        )

    def _suits(self, name: Name, read: Read) -> bool:
        """Whether the statement could read the file: map1.tmx may lie beside map1.bin."""
        file = self._source.read(str(name), name.user)
        if file.kind != TEXT or read.placed or read.keyword == "OPENIN":
            return True
        try:
            Program.from_file(file, str(name))
        except InputError:
            return False
        return True

    def _copy(self, name: Name, read: Read) -> None:
        if not self._source.find(read.name):
            if read.keyword == "LOAD" and project.stands_in_for(read.name, placed=read.placed):
                self._store(name, read, None)
            return
        file = (self._source.read_binary if read.placed else self._source.read)(read.name)
        if file.kind == BINARY:
            self._store(name, read, file)
        elif read.keyword == "OPENIN":
            self.files[name] = file
        else:
            program = Program.from_file(file, self._source.describe(str(name)))
            self._keep(name, program)
            if file.kind != TEXT or read.keyword == "MERGE":  # a 464 merges only text reliably
                self.files[name] = file

    def _keep(self, name: Name, program: Program) -> None:
        memory.check_program(program, [], self._notice)
        self.files[name] = saved(str(name), program)
        self._unscanned.append(program)

    def _store(self, name: Name, read: Read, file: DiscFile | None) -> None:
        """A binary. The project's bytes replace an older build's, or are the whole file."""
        if file and read.address is not None:
            file = file._replace(address=read.address)
        is_library = file is None or memory.holds(file, layout.INSTALL)
        rebuilt = read.keyword == "LOAD" and (is_library or not read.installed)
        assembly = self._assemble(project.option_in(read.name)) if rebuilt else None
        if assembly and (is_library or self._uses_library):
            file = _overlaid(str(name), file, memory.below_screen(assembly), grow=is_library)
        if file is not None:
            self.files[name] = file
            self._has_library |= is_library
            self._loads_library |= is_library and not (read.touched or self._touched)

    def _missing(self, program: Program, read: Read) -> None:
        self._notice(
            f'{_place(program, read)} reads "{read.name}", which was not found, '
            "so it is not on the disc."
        )


def _overlaid(name: str, file: DiscFile | None, new: list[Segment], *, grow: bool) -> DiscFile:
    if file is None:
        return memory.binary(name, new)
    whole = memory.binary(name, [Segment(file.address, file.data), *new])
    if grow:
        return whole
    return file._replace(data=whole.data[file.address - whole.address :][: len(file.data)])


def _with_extension(read: Read) -> Name:
    name = Name.parse(read.name)
    usual = "BIN" if read.keyword == "LOAD" else "BAS"
    return name if "." in read.name else name._replace(extension=usual)


def _place(program: Program, read: Read) -> str:
    return f"Line {read.line} of {Path(program.file).name}"
