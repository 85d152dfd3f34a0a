"""The GBA as a run uses it. A frame runs from the start of one V-blank to the start of the next."""

from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

import gbasim
from beamcore.errors import InputError
from gbasim import clock
from gbasim import registers as reg
from gbasim.tiles import to_rgb
from scenarios.backends.base import Backend, Timing, parse_register
from scenarios.backends.gba.palettes import snap
from scenarios.context import RunContext
from scenarios.inputs import GBA_KEY_MAP
from scenarios.world.art import Colour

_REGISTERS = reg.NAMED | {"BACKDROP": (reg.PALETTE, 2)}


class GbaBackend(Backend):
    name = "GBA"
    timing = Timing(clock.LINES, clock.CYCLES_PER_LINE, clock.HBLANK_START, clock.CLOCK_HZ)
    size = monitor_size = clock.WIDTH, clock.HEIGHT
    key_map = MappingProxyType(GBA_KEY_MAP)
    key_help = MappingProxyType(
        {"X, Z": "A, B", "A, S": "L, R", "Enter": "start", "Backspace": "select"}
    )

    def __init__(self, context: RunContext) -> None:
        self.context, source = context, context.source
        if (state := source.scenario.gba.state) is None:
            self.machine = gbasim.Machine()
        else:
            with source.at("gba", "state"):
                self.machine = gbasim.load_state(source.file(state))
        self.machine.step(clock.HEIGHT * clock.CYCLES_PER_LINE)
        self._end = self.machine.cycle

    def begin_frame(self) -> None:
        self._end = self.machine.cycle + clock.CYCLES_PER_FRAME

    def frame_end(self) -> int:
        return self._end

    def picture(self) -> np.ndarray:
        return to_rgb(self.machine.frame)

    def to_machine(self, colour: Colour) -> Colour:
        red, green, blue = snap(np.array(colour)).tolist()
        return red, green, blue

    @property
    def matched_line(self) -> int:
        return self.machine.read(reg.DISPSTAT) >> 8

    def register(self, name: str) -> tuple[int, int] | None:
        """Its address and width."""
        owner, which = parse_register(name)
        if owner != self.name:
            self.ignore(f"writes to the {owner}'s {name}")
            return None
        return _REGISTERS[which] if isinstance(which, str) else (which, 2)

    def check_value(self, name: str, value: int) -> None:
        if register := self.register(name):
            bits = 8 * register[1]
            if not -(1 << bits - 1) <= value < 1 << bits:
                fix = f"Use at most {(1 << bits) - 1:#x}."
                raise InputError(f"{value:#x} does not fit the {bits} bits of {name}", fix=fix)

    def write(self, name: str, value: int, line: int | None = None, cycle: int = 0) -> None:
        if register := self.register(name):
            address, width = register
            value &= (1 << 8 * width) - 1
            if line is None:
                self.machine.write(address, value, width)
            else:
                delay = self.next_time(line, cycle) - self.machine.cycle
                self.machine.schedule([(delay % clock.CYCLES_PER_FRAME, address, value, width)])

    def write_lines(self, name: str, values: ArrayLike) -> None:
        if register := self.register(name):
            self.machine.schedule_lines(register[0], values, register[1])
