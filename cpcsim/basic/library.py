"""BASIC's interface to 8BP: loading it from a project or disc, and calls by name or address."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.media import Media
from cpcsim.basic.memory import number_from_bytes, number_to_bytes
from cpcsim.basic.streams import BUFFER_BYTES
from cpcsim.basic.variables import INTEGER, STRING, Variable, Variables
from cpcsim.disc import DiscFile
from cpcsim.firmware import Firmware, amsdos
from cpcsim.hardware import RAM_BYTES

if TYPE_CHECKING:  # a program that does not use the library never imports it
    from cpcsim.assembler import Assembly
    from cpcsim.eightbp.library import EightBP

# Where 8BP0.BIN to 8BP3.BIN start.
_BINARY_STARTS = {0: 23500, 1: 25000, 2: 24800, 3: 24000}
_BINARY = re.compile(r"!?(?:8bp([0-9])|[^./\\]+)(?:\.(?:bin|lib))?", re.IGNORECASE)
_ACCEPT_NUMBER_OR_VARIABLE = ("POKE", "MOVER")


class Reference:
    """An `@variable` argument to a command: the first two bytes of a number, or a whole string."""

    __slots__ = ("_index", "_variable", "_variables")

    def __init__(self, variables: Variables, variable: Variable, index: int) -> None:
        self._variables, self._variable, self._index = variables, variable, index

    def __index__(self) -> int:
        return self._variables.address(self._variable, self._index)

    def __repr__(self) -> str:
        return f"@{self._variable.name}"

    @property
    def value(self) -> Any:
        if self._index >= len(self._variable.values):  # its array has been erased
            return 0
        if self._variable.name[-1] in (INTEGER, STRING):
            return self._variable.values[self._index]
        data = number_to_bytes(self._variable.values[self._index])
        return int.from_bytes(data[:2], "little", signed=True)

    @value.setter
    def value(self, value: int) -> None:
        if self._index < len(self._variable.values) and self._variable.name[-1] != STRING:
            rest = number_to_bytes(self._variable.values[self._index])[2:]
            data = (value & 0xFFFF).to_bytes(2, "little") + rest
            self._variable.values[self._index] = number_from_bytes(data)


class Library:
    """The project's data is in memory from the start. The commands exist after CALL &6B78."""

    def __init__(self, firmware: Firmware, variables: Variables, media: Media) -> None:
        self._firmware, self._variables, self._media = firmware, variables, media
        self._machine = firmware.clock.machine
        #: The library itself, once it is in memory.
        self.eightbp: EightBP | None = None
        self.commands: Sequence[str] = ()
        self._routines: Mapping[int, str] = {}
        self._assemblies: dict[int | None, Assembly] = {}
        self._loaded_from_disc = False
        self._option = media.option

    def preload(self) -> None:
        """Put the project in memory, if there is one and it is not there yet."""
        if self.eightbp is None and (project := self._media.project()):
            self._install_project(project)

    def load(self, name: str, address: int | None) -> DiscFile | None:
        """LOAD a binary. Any other kind of file is returned."""
        binary = _BINARY.fullmatch(name.strip())
        if binary and binary[1]:
            self._option = int(binary[1])
        disc, project = self._media.disc, self._media.project()
        if project and binary and not disc.find(name.removeprefix("!"), self._media.drive.user):
            if address is not None and not name.lower().lstrip("!").startswith("8bp"):
                return self._media.read(name)
            if binary[1]:
                self._check_above_himem(name, _BINARY_STARTS.get(int(binary[1]), layout.INSTALL))
            self._install_project(project)
            return None
        saved = self._media.read(name, at_address=address is not None)
        if saved.kind != "binary":
            return saved
        start = saved.address if address is None else address
        self._check_above_himem(saved.name, start, leeway=BUFFER_BYTES)
        if start + len(saved.data) > RAM_BYTES:
            detail = f"{saved.name}'s {len(saved.data):,} bytes from {start} pass the end of memory"
            raise Fault(Code.MEMORY_FULL, detail)
        amsdos.load(self._firmware, start, saved.data)
        has_library = start <= layout.INSTALL < start + len(saved.data)
        if project and (has_library or not self.commands):
            self._install_project(project)
        self._loaded_from_disc |= has_library
        return None

    def call(self, address: int, arguments: list[Any]) -> bool:
        """Run the library's routine at an address. False if it has none there."""
        if address == layout.INSTALL:
            self._install()
        elif address in self._routines:
            self._start(self._routines[address], arguments)
        else:
            return False
        return True

    def command(self, name: str, arguments: list[Any]) -> bool:
        """Run one of the library's commands. False if it has none of that name."""
        if name not in self.commands:
            return False
        self._start(name, arguments)
        return True

    def _start(self, name: str, arguments: list[Any]) -> None:
        assert self.eightbp is not None
        if self._variables.any_addressed and name not in _ACCEPT_NUMBER_OR_VARIABLE:
            arguments = list(map(self._referenced, arguments))
        self.eightbp.start(name, *arguments)
        if name.startswith("MUSIC"):
            self._firmware.play_music(max(int(arguments[-1]) & 0xFF, 1) if arguments else 0)

    def _referenced(self, argument: Any) -> Any:
        """Turn an address that `@` returned earlier into a reference to its variable."""
        found = self._variables.at(argument) if type(argument) is int else None
        return Reference(self._variables, *found) if found else argument

    def _check_above_himem(self, name: str, start: int, leeway: int = 0) -> None:
        """A file may reach down into BASIC's file buffer, and HIMEM then goes below it."""
        if start <= self._variables.himem - leeway:
            detail = f"{name} starts at {start}, and HIMEM is {self._variables.himem}"
            raise Fault(Code.MEMORY_FULL, detail, fix=f"Put MEMORY {max(start - 1, 0)} before it.")
        if start <= self._variables.himem:
            self._variables.set_himem(start - 1)

    def _install(self) -> None:
        """CALL &6B78."""
        self.preload()
        if self._loaded_from_disc and not self._media.project():
            self._adopt_binary()
        elif self.eightbp is None:
            self._create(None, self._option, self._media.version)
            self._media.notice(
                "No 8BP data was found or loaded, so there are no images. Name the project as data,"
                " or the disc's loader as loader, in a scenario's [cpc] table."
            )
        self._loaded_from_disc = False
        assert self.eightbp is not None
        self.commands = self.eightbp.commands
        self.eightbp.start(self._routines[layout.INSTALL])

    def _install_project(self, data: Path) -> None:
        from cpcsim.assembler import assemble
        from cpcsim.basic import project

        option = project.option_of(data) if self._option is None else self._option
        if option not in self._assemblies:
            self._assemblies[option] = assemble(data, option=option)
        version = self._media.version or project.version_of(data)
        self._create(self._assemblies[option], option, version)

    def _adopt_binary(self) -> None:
        from cpcsim.eightbp import builds

        build = builds.recognise(self._machine.ram.tobytes())
        if build is None:
            raise InputError("the machine code at &6B78 is not 8BP, and there is no Z80")
        self._create(build.data, self._option, self._media.version or build.version)
        self._routines = {**self._routines, **build.routines}

    def _create(self, data: "Assembly | None", option: int | None, version: int | None) -> None:
        from cpcsim.eightbp.library import EightBP

        if self.eightbp is not None and version in (None, self.eightbp.version):
            self.eightbp.install(data, option=option)
        else:
            self.eightbp = EightBP(
                self._machine,
                data,
                option=option,
                version=version,
                clock=self._firmware.clock,
                set_ink=self._firmware.screen.set_ink,
            )
        self._routines = self.eightbp.routines
