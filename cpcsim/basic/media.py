"""The files that a program can read: its scenario's disc and 8BP project."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.program import Program
from cpcsim.disc import BINARY, Disc, DiscFile
from cpcsim.disc.drive import Drive


@dataclass
class Media:
    disc: Disc = field(default_factory=Disc.blank)
    #: The entry file of the project's data, or a function that looks for it when it is needed.
    data: Path | Callable[[], Path | None] | None = None
    #: The library's ASSEMBLING_OPTION and version. If they are None, they are recognised.
    option: int | None = None
    version: int | None = None
    #: Which 8BP runs: its "real" code, our "builtin" one, or with "auto" the code if it is there.
    library: str = "auto"
    #: What to run in place of the first program that RUN or CHAIN asks the disc for.
    replacement: Program | None = None
    #: Called with warnings for the user, which do not stop the program.
    notice: Callable[[str], object] = lambda _: None

    @functools.cached_property
    def drive(self) -> Drive:
        return Drive(self.disc)

    def project(self) -> Path | None:
        if callable(self.data):
            self.data = self.data()
        return self.data

    def read(self, name: str, *, at_address: bool = False) -> DiscFile:
        read = self.disc.read_binary if at_address else self.disc.read
        return read(name.removeprefix("!"), self.drive.user)

    def loader(self, name: str) -> Program:
        """What a user starts by typing RUN"name."""
        saved = self.read(name)
        if saved.kind != BINARY:
            return self.as_program(saved)
        program = Program([f'1 RUN"{name}"'], self.disc.describe(saved.name))
        program.is_command = True
        return program

    def runnable(self, name: str) -> Program | DiscFile:
        """What RUN starts: a program, or else a binary."""
        found = self.disc.find(name, self.drive.user)
        if found and (saved := self.read(name)).kind == BINARY:
            return saved
        return self.program(name)

    def program(self, name: str) -> Program:
        if self.replacement:
            program, self.replacement = self.replacement, None
            return program
        return self.as_program(self.read(name))

    def as_program(self, saved: DiscFile) -> Program:
        if saved.kind == BINARY:
            raise Fault(Code.FILE_TYPE_ERROR, f"{saved.name} is a binary, not a BASIC program")
        return Program.from_file(saved, self.disc.describe(saved.name))
