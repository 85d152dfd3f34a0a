"""The CPC as a run uses it. A frame runs from one vertical sync to the next."""

from __future__ import annotations

from collections.abc import Callable
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

import cpcsim
from beamcore.errors import InputError
from cpcsim import hardware as hw
from cpcsim.bus import TIME
from cpcsim.colours import HARDWARE_RGB
from cpcsim.work_clock import WorkClock
from scenarios.backends.base import Backend, Timing, parse_register
from scenarios.backends.cpc import ports
from scenarios.backends.cpc.pens import snap
from scenarios.context import RunContext
from scenarios.world.art import Colour

if TYPE_CHECKING:
    from cpcsim import EightBP

DISPLAY_WIDTH = 640  # in the machine's picture, whose pixels are mode 2's
HBLANK = 48  # the right border has left the picture by this microsecond of a line


class CpcBackend(Backend):
    name = "CPC"
    timing = Timing(hw.FRAME_CYCLES // hw.LINE_CYCLES, hw.LINE_CYCLES, HBLANK, 1_000_000)
    monitor_size = hw.FRAME_WIDTH // 2, hw.FRAME_HEIGHT
    key_map = MappingProxyType({})
    key_help = MappingProxyType({"Keypad": "f0-f9", "Alt": "copy", "F9": "arrows: joystick"})
    has_joystick = True

    def __init__(self, context: RunContext, instant: bool) -> None:
        self.context, table = context, context.source.scenario.cpc
        self.size = hw.SCREEN_COLUMNS * len(hw.PIXEL_BITS[table.mode]), hw.SCREEN_LINES
        self.machine = machine = cpcsim.Machine()
        self.write("MODE", table.mode)
        machine.step(machine.cycles_to_frame)
        self.clock = WorkClock(machine, instant=instant or table.timing == "instant")
        #: The 8BP library that is installed in the machine's memory.
        self.library: EightBP | None = None
        self.on_install: Callable[[EightBP], object] | None = None
        self._frames = machine.frames
        if context.source.scenario.gba.state is not None:
            self.ignore("save states")

    def set_library(self, library: EightBP) -> None:
        """Note that a scene or a program has installed 8BP."""
        if library is not self.library:
            self.library = library
            if self.on_install:
                self.on_install(library)

    @property
    def busy_until(self) -> int:
        return self.clock.time

    def begin_frame(self) -> None:
        self._frames = self.machine.frames

    def frame_end(self) -> int:
        machine = self.machine
        return machine.cycle + (machine.cycles_to_frame if machine.frames == self._frames else 0)

    def picture(self) -> np.ndarray:
        left, top = self.display_corner()
        step = 1 if 2 in self.machine.frame_modes else 2
        area = self.machine.frame[top : top + hw.SCREEN_LINES, left : left + DISPLAY_WIDTH : step]
        return HARDWARE_RGB.take(area, axis=0)

    def display_corner(self) -> tuple[int, int]:
        """Where the display area starts in the machine's picture, kept within it."""
        left, top = self.machine.frame_origin
        right, bottom = hw.FRAME_WIDTH - DISPLAY_WIDTH, hw.FRAME_HEIGHT - hw.SCREEN_LINES
        return max(0, min(right, left)), max(0, min(bottom, top))

    def monitor(self) -> np.ndarray:
        return HARDWARE_RGB.take(self.machine.frame, axis=0)

    def from_monitor(self, x: float, y: float) -> tuple[int, int]:
        left, top = self.display_corner()
        return int((2 * x - left) * self.size[0] // DISPLAY_WIDTH), int(y) - top

    def to_machine(self, colour: Colour) -> Colour:
        red, green, blue = snap(np.array(colour)).tolist()
        return red, green, blue

    def register(self, name: str) -> str | int | None:
        owner, which = parse_register(name)
        if owner != self.name:
            self.ignore(f"writes to the {owner}'s {name}")
            return None
        return which

    def check_value(self, name: str, value: int) -> None:
        if (which := self.register(name)) is not None:
            ports.writes(which, value)

    def write(self, name: str, value: int, line: int | None = None, cycle: int = 0) -> None:
        if (which := self.register(name)) is not None:
            machine, now = self.machine, self.machine.cycle
            delay = 0 if line is None else self.next_time(line, cycle) - now
            machine.enqueue(ports.writes(which, value), now + delay % hw.FRAME_CYCLES)
            machine.step(0)

    def write_lines(self, name: str, values: ArrayLike) -> None:
        if (which := self.register(name)) is None:
            return
        values = np.asarray(values)
        if values.ndim != 1 or not 1 <= len(values) <= self.timing.lines:
            fix = "Give one for each line, from the display area's first."
            raise InputError(f"the values have the shape {values.shape}", fix=fix)
        self.queue_lines(ports.line_writes(which, values))

    def queue_lines(self, rows: np.ndarray) -> None:
        """Queue `ports.line_writes`, each in the H-blank before its line of the coming picture."""
        machine, start = self.machine, self.next_time(0, 0) - hw.LINE_CYCLES + HBLANK
        if start < machine.cycle:  # the first one's H-blank has begun
            rows = rows.copy()
            rows[:, TIME] = np.maximum(0, rows[:, TIME] + start - machine.cycle)
            start = machine.cycle
        machine.enqueue(rows, start)
