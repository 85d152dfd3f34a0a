"""The star field: STARS."""

import functools
from collections.abc import Callable

import numpy as np

from cpcsim.eightbp.context import Context, compiled_painter
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.stars import move_stars
from cpcsim.eightbp.references import signed_byte
from cpcsim.eightbp.screen import Screen
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES, pack_pixels
from cpcsim.layout import STAR_BANK, STARS

#: Evenly scattered positions (not 8BP's own), for projects that define no stars.
DEFAULT_BANK = bytes(
    byte for n in range(STARS) for byte in (n * 123 % SCREEN_LINES, n * n * 7 % SCREEN_COLUMNS)
)
_STAR_BYTES = pack_pixels(np.array([(0, pen) for pen in range(16)]), 0)[:, 0].tolist()


@functools.cache
def _move_stars() -> Callable[..., int]:
    return compiled_painter(move_stars, 0, 0, 0, (0, 0, 0), (0, 0, 0))


class Stars:
    def __init__(self, ctx: Context, screen: Screen) -> None:
        self._ctx, self._screen = ctx, screen
        self._settings = 0, 0, 0, 0, 0

    def stars(self, first: int, count: int, pen: int, dy: int, dx: int) -> None:
        address = STAR_BANK + 2 * (first & 0xFF)
        byte = _STAR_BYTES[pen & 15]
        self._settings = address, count & 0xFF, byte, signed_byte(dy), signed_byte(dx)
        self.repeat_stars()

    def repeat_stars(self) -> None:
        address, count, byte, dy, dx = self._settings
        left, right, top, bottom = self._screen.limits
        axes = (dy, top, bottom), (dx, left, right)
        self._ctx.paint(_move_stars(), 2 * count, address, count, byte, *axes)
        self._ctx.elapsed += costs.STARS + costs.STAR * count
