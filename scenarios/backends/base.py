"""What a run asks of a machine, and of a scene in that machine's memory."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError, did_you_mean
from scenarios.context import RunContext
from scenarios.format.scanner import Key
from scenarios.world.art import Colour, Palette
from scenarios.world.world import World

CPC_REGISTERS = ("MODE", "BORDER", *(f"{kind}{n}" for kind in ("INK", "R") for n in range(16)))
CPC_MEMORY = 0x10000
_ADDRESS = re.compile(r"(?:0X|&H?|\$)([0-9A-F]{1,8})|([0-9]{1,10})")


class Timing(NamedTuple):
    """A machine's standard timing."""

    lines: int
    line_cycles: int
    hblank: int  # the cycle of a line at which H-blank begins
    hertz: int

    @property
    def frame_seconds(self) -> Fraction:
        return Fraction(self.lines * self.line_cycles, self.hertz)


class ScriptLine(NamedTuple):
    path: Path
    line: int


#: What is running: an entry of the scenario, a line of a script, or None for the scene itself.
Origin = Key | ScriptLine | None


class Backend(ABC):
    """A machine's frames, picture and registers. A frame runs from `begin_frame` to `frame_end`."""

    name: ClassVar[str]
    timing: ClassVar[Timing]
    #: The size of `monitor()` in square pixels.
    monitor_size: ClassVar[tuple[int, int]]
    #: Host keys that stand for another of the machine's keys, or for none.
    key_map: ClassVar[Mapping[str, str | None]]
    #: Rows for the window's help: host keys, and the machine's keys that they stand for.
    key_help: ClassVar[Mapping[str, str]]
    has_joystick: ClassVar[bool] = False
    #: How much shorter frame 0 is than the others, if the machine starts part way through it.
    missed_cycles: ClassVar[int] = 0

    context: RunContext
    machine: Any
    #: The screen's width and height, in the pixels that a scenario counts in.
    size: tuple[int, int]
    #: Set while a debugger traces a frame, and told what runs from now on. The writes that reach
    #: the machine until it is next told are put down to that.
    tracer: Callable[[Origin], object] | None = None

    @abstractmethod
    def begin_frame(self) -> None:
        """Note where this frame begins."""

    @abstractmethod
    def frame_end(self) -> int:
        """The cycle at which this frame's picture is finished."""

    @abstractmethod
    def picture(self) -> np.ndarray:
        """The last finished picture's display area, as uint8 RGB."""

    @abstractmethod
    def register(self, name: str) -> Any:
        """Decode a register's name or an address. None if it belongs to the other machine."""

    @abstractmethod
    def check_value(self, name: str, value: int) -> None:
        """Refuse a value that one of this machine's registers cannot hold."""

    @abstractmethod
    def write(self, name: str, value: int, line: int | None = None, cycle: int = 0) -> None:
        """Write to a register: now, or when the beam next reaches a line and a cycle."""

    @abstractmethod
    def write_lines(self, name: str, values: ArrayLike) -> None:
        """Queue a register's value for each line of the coming picture."""

    def monitor(self) -> np.ndarray:
        """What the window shows, as uint8 RGB."""
        return self.picture()

    def from_monitor(self, x: float, y: float) -> tuple[int, int]:
        """A point in `monitor_size` as a point of the screen."""
        return int(x), int(y)

    @abstractmethod
    def to_machine(self, colour: Colour) -> Colour:
        """A colour as this machine would show it."""

    @property
    def matched_line(self) -> int:
        raise InputError(f"the {self.name} has no V-count match", fix="Use stage.line(n).")

    @property
    def busy_until(self) -> int:
        """The cycle at which the drawing queued so far is done."""
        return 0

    @property
    def dot(self) -> int:
        """The beam's cycle within its line."""
        return self.machine.cycle % self.timing.line_cycles

    def next_time(self, line: int, cycle: int) -> int:
        """The machine cycle, after this one, at which the beam next reaches a place."""
        lines, line_cycles, _, _ = self.timing
        if not 0 <= line < lines:
            raise InputError(f"the {self.name} has no line {line}", fix=f"Use 0 to {lines - 1}.")
        if not 0 <= cycle < line_cycles:
            fix = f"Use 0 to {line_cycles - 1}."
            raise InputError(f"the {self.name} has no cycle {cycle}", fix=fix)
        now = self.machine.cycle
        ahead = (line - self.machine.line) * line_cycles + cycle - now % line_cycles
        return now + (ahead - 1) % (lines * line_cycles) + 1

    def ignore(self, feature: str) -> None:
        """Tell the user once that this machine lacks something that the scenario asks for."""
        self.context.notices.add(f"The {self.name} ignores {feature}.")


class SceneRules(NamedTuple):
    """How a scene shares the CPC with the scenario's program."""

    #: The program has the memory and the inks to itself, as Locomotive BASIC does.
    program_owns_memory: bool = False
    #: Actors are 8BP's sprites: their art is in its data area, and x is drawn at whole bytes.
    uses_8bp: bool = True
    #: Drawing takes no time.
    instant: bool = False


class MachineScene(ABC):
    """A world as one machine's video memory holds it."""

    backend: Backend
    world: World

    @abstractmethod
    def present(self) -> None:
        """Put the world into video memory, or queue the writes that will."""

    @abstractmethod
    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        """Change the machine's colour that a slot of some art was given."""

    def script_library(self) -> Any:
        """8BP, as a Python script's `stage.lib`."""
        cause = f"the {self.backend.name} has no 8BP library"
        raise InputError(cause, fix='Set machine = "cpc".')


@lru_cache(1024, typed=True)
def parse_register(name: str | int) -> tuple[str, str | int]:
    """Whose register or address this is, "GBA" or "CPC", and its name in capitals or its number."""
    from gbasim.registers import NAMED

    word = str(name).strip().upper().replace("_", "")
    if found := _ADDRESS.fullmatch(word):
        address = int(found[1], 16) if found[1] else int(found[2])
        return "CPC" if address < CPC_MEMORY else "GBA", address
    known = [*NAMED, "BACKDROP", *CPC_REGISTERS]
    if word in known:
        return "CPC" if word in CPC_REGISTERS else "GBA", word
    fix = did_you_mean(word, known)
    raise InputError(f'there is no register "{name}"', fix=fix)


def gradient(colours: tuple[Colour, ...], lines: int) -> np.ndarray:
    """A colour for each line, going evenly through `colours` from the top down."""
    stops = np.linspace(0, lines - 1, len(colours))
    channels = [
        np.interp(np.arange(lines), stops, channel) for channel in zip(*colours, strict=True)
    ]
    return np.rint(channels).T.astype(np.uint8)
