"""BASIC's interface to 8BP: loading it from a project or disc, and calls by name or address.

Where 8BP's own code is loaded, calls are left to the Z80. Otherwise our own version takes them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.media import Media
from cpcsim.basic.memory import number_from_bytes, number_to_bytes
from cpcsim.basic.project import option_in, stands_in_for
from cpcsim.basic.streams import BUFFER_BYTES
from cpcsim.basic.variables import INTEGER, STRING, Variable, Variables
from cpcsim.disc import DiscFile
from cpcsim.firmware import Firmware, amsdos
from cpcsim.hardware import RAM_BYTES, SCREEN, signed

if TYPE_CHECKING:  # a program that does not use the library never imports it
    from cpcsim.assembler import Assembly
    from cpcsim.eightbp.library import EightBP
    from cpcsim.eightbp.real import RealLibrary

# Where 8BP0.BIN to 8BP3.BIN start.
_BINARY_STARTS = {0: 23500, 1: 25000, 2: 24800, 3: 24000}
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
        values, kind = self._variable.values, self._variable.name[-1]
        if self._index >= len(values) or kind == STRING:
            return
        if kind == INTEGER:
            values[self._index] = signed(value)
        else:
            rest = number_to_bytes(values[self._index])[2:]
            values[self._index] = number_from_bytes((value & 0xFFFF).to_bytes(2, "little") + rest)


class Library:
    """The project's data is in memory from the start. The commands exist after CALL &6B78."""

    def __init__(self, firmware: Firmware, variables: Variables, media: Media) -> None:
        self._firmware, self._variables, self._media = firmware, variables, media
        self._machine = firmware.clock.machine
        #: The library itself, once it is in memory.
        self.eightbp: EightBP | None = None
        self.commands: Collection[str] = ()
        #: The name, start and end of the latest command that our own version ran.
        self.last_command = "", 0, 0
        self._routines: Mapping[int, str] = {}
        self._assemblies: dict[int | None, Assembly] = {}
        self._installed = self._loaded_from_disc = False
        self._real: RealLibrary | None = None
        self._option = media.option
        # A chosen version, and drawing that takes no time, are things that only ours can give.
        needs_ours = media.version is not None or not firmware.clock.pace
        self._wants_real = media.library == "real" or (media.library == "auto" and not needs_ours)

    def preload(self) -> None:
        """Put the project in memory, if there is one and it is not there yet."""
        if self.eightbp is None and (project := self._media.project()):
            self._install_project(project)

    def load(self, name: str, address: int | None) -> DiscFile | None:
        """LOAD a binary. Any other kind of file is returned."""
        if (option := option_in(name)) is not None:
            self._option = option
        disc, project = self._media.disc, self._media.project()
        found = disc.find(name.removeprefix("!"), self._media.drive.user)
        if project and not found and stands_in_for(name, placed=address is not None):
            if option is not None:
                self._check_above_himem(name, _BINARY_STARTS.get(option, layout.INSTALL))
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
        if project and (has_library or not self._installed):
            self._install_project(project)
        elif has_library and self._wants_real:
            self._adopt_binary()  # now, since a game in C never calls &6B78
        self._loaded_from_disc |= has_library
        return None

    def call(self, address: int, arguments: list[Any]) -> bool:
        """Run our own routine for an address. False if the code there is for the Z80."""
        if address == layout.INSTALL:
            return self._install()
        if address not in self._routines:
            return False
        self._start(self._routines[address], arguments)
        return True

    def command(self, name: str, arguments: list[Any]) -> bool:
        """Run our own command. False if there is none of that name."""
        if name not in self.commands:
            return False
        self._start(name, arguments)
        return True

    def watch(self, address: int, words: Sequence[int], call: Iterator[Any]) -> Iterator[Any]:
        """A call of machine code, which is reported if it is one of 8BP's commands."""
        return self._real.watch(address, words, call) if self._real else call

    def _start(self, name: str, arguments: list[Any]) -> None:
        assert self.eightbp is not None
        if arguments and self._variables.any_addressed and name not in _ACCEPT_NUMBER_OR_VARIABLE:
            arguments = list(map(self._referenced, arguments))
        clock = self.eightbp.clock
        start = clock.time
        self.eightbp.start(name, *arguments)
        self.last_command = name, start, clock.time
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

    def _install(self) -> bool:
        """CALL &6B78. False if there is code there to run."""
        self.preload()
        is_new = self._loaded_from_disc or self.eightbp is None
        if is_new and not self._media.project():
            if self._loaded_from_disc or self._machine.ram[layout.INSTALL]:
                self._adopt_binary()
            else:
                self._install_without_data()
        self._installed, self._loaded_from_disc = True, False
        if self.eightbp is None or layout.INSTALL not in self._routines:
            return False
        self.commands = dict.fromkeys(self.eightbp.commands)  # in order, and quick to search
        self.eightbp.start(self._routines[layout.INSTALL])
        return True

    def _install_without_data(self) -> None:
        if self._media.library == "real":
            raise _no_code()
        self._create(None, self._option, self._media.version)
        self._media.notice(
            "No 8BP data was found or loaded, so there are no images. Name the project as data,"
            " or the disc's loader as loader, in a scenario's [cpc] table."
        )

    def _install_project(self, data: Path) -> None:
        from cpcsim.assembler import assemble
        from cpcsim.basic import project

        option = project.option_of(data) if self._option is None else self._option
        if option not in self._assemblies:
            whole = self._assemble_all(data, option) if self._wants_real else None
            self._assemblies[option] = whole or assemble(data, option=option)
        assembly = self._assemblies[option]
        version = self._media.version or project.version_of(data)
        if self._wants_real and project.has_code(assembly):
            # 8BP declares variables in the screen's spare bytes, which no binary holds.
            for start, block in assembly.segments:
                self._machine.load(start, block[: max(SCREEN - start, 0)])
            self._watch_real(assembly, version)
        else:
            self._create(assembly, option, version)

    def _assemble_all(self, data: Path, option: int | None) -> "Assembly | None":
        from cpcsim.basic import project

        try:
            whole = project.assemble_all(data, option)
        except InputError as error:
            if self._media.library == "real":
                raise
            self._media.notice(f"The built-in 8BP runs, as the game does not assemble: {error}")
            return None
        if whole is None and self._media.library == "real":
            raise _no_code()
        return whole

    def _adopt_binary(self) -> None:
        from cpcsim.eightbp import builds

        build = builds.recognise(self._machine.ram.tobytes())
        if build is None:
            self._real, self.commands, self._routines = None, (), {}
        elif self._wants_real:
            self._watch_real(build.data, self._media.version or build.version)
        else:
            self._create(build.data, self._option, self._media.version or build.version)
            self._routines = {**self._routines, **build.routines}

    def _watch_real(self, data: "Assembly", version: int | None) -> None:
        from cpcsim.eightbp.real import RealLibrary

        firmware = self._firmware
        self.eightbp = self._real = RealLibrary(
            firmware.clock, data, version, firmware.screen.set_ink
        )
        self.commands, self._routines = (), {}

    def _create(self, data: "Assembly | None", option: int | None, version: int | None) -> None:
        from cpcsim.eightbp.library import EightBP

        if self.eightbp and not self._real and version in (None, self.eightbp.version):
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
        self._real, self._routines = None, self.eightbp.routines


def _no_code() -> InputError:
    return InputError(
        'library is "real", but 8BP\'s code is not in the project, and no binary of it was loaded',
        fix="Put a make_all that reads the library beside the data, or remove the key.",
    )
