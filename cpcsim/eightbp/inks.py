"""Ink animation: RINK."""

from collections.abc import Callable

from cpcsim.colours import hardware_colour
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.kernels import costs
from cpcsim.hardware import GATE_ARRAY, OUT, SET_COLOUR

SetInk = Callable[[int, int], object]


class Inks:
    def __init__(self, ctx: Context, set_ink: SetInk | None) -> None:
        self._ctx, self._set_ink = ctx, set_ink
        self._first_pen = self._phase = 0
        self._pattern: tuple[int, ...] = ()

    def rink_pattern(self, pen: int, *colours: int) -> None:
        self._ctx.elapsed += costs.RINK_PATTERN + costs.RINK_COLOUR * len(colours)
        self._first_pen, self._pattern, self._phase = pen, colours, 0

    def rink(self, step: int) -> None:
        ctx, length = self._ctx, len(self._pattern)
        ctx.elapsed += costs.RINK
        if not length:
            return
        laps, self._phase = divmod((self._phase + step) & 0xFF, length)
        ctx.elapsed += costs.RINK_LAP * laps  # so a step backwards is slow
        writes = []
        for offset in range(length):
            ctx.elapsed += costs.RINK_PEN
            pen = (self._first_pen + offset) & 15
            ink = self._pattern[(self._phase + offset + 1) % length] & 31
            if self._set_ink:
                self._set_ink(pen, ink)
            else:
                values = pen, SET_COLOUR + hardware_colour(ink)
                writes += [(ctx.elapsed, GATE_ARRAY, value, OUT) for value in values]
        ctx.send(writes)
