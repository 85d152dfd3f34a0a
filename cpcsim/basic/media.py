"""The files that a program can read: its scenario's disc and 8BP project."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from beamcore.errors import InputError
from cpcsim.basic.program import Program
from cpcsim.firmware import Disc, DiscFile


@dataclass
class Media:
    disc: Disc | None = None
    #: The entry file of the project's data, or a function that looks for it when it is needed.
    data: Path | Callable[[], Path | None] | None = None
    #: The library's ASSEMBLING_OPTION and version. If they are None, they are recognised.
    option: int | None = None
    version: int | None = None
    #: What to run in place of the first program that RUN or CHAIN asks the disc for.
    replacement: Program | None = None
    #: Called with warnings for the user, which do not stop the program.
    notice: Callable[[str], object] = lambda _: None

    def project(self) -> Path | None:
        if callable(self.data):
            self.data = self.data()
        return self.data

    def read(self, name: str) -> DiscFile:
        if self.disc is None:
            fix = "Name a .dsk image as disc in a scenario's [cpc] table."
            raise InputError(f'there is no disc from which to read "{name}"', fix=fix)
        return self.disc.read(name.removeprefix("!"))

    def program(self, name: str) -> Program:
        if self.replacement:
            program, self.replacement = self.replacement, None
            return program
        return self.as_program(self.read(name))

    def as_program(self, saved: DiscFile) -> Program:
        assert self.disc is not None
        return Program.from_file(saved, f"{self.disc.path}:{saved.name}")
