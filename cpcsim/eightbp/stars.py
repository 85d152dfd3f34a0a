"""The star field: STARS."""

import numpy as np

from beamcore.jit import entry, inlined
from cpcsim.eightbp import costs, painting
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.references import signed_byte
from cpcsim.eightbp.screen import Screen
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES, pack_pixels
from cpcsim.layout import STAR_BANK, STARS

#: An even scatter of our own, for projects that bring no stars.
DEFAULT_BANK = bytes(
    byte for n in range(STARS) for byte in (n * 123 % SCREEN_LINES, n * n * 7 % SCREEN_COLUMNS)
)
_STAR_BYTES = pack_pixels(np.array([(0, pen) for pen in range(16)]), 0)[:, 0].tolist()
_EMPTY = 0

Axis = tuple[int, int, int]  # the speed, and the limits


class Stars:
    def __init__(self, ctx: Context, screen: Screen) -> None:
        self._ctx, self._screen = ctx, screen
        self._settings = 0, 0, 0, 0, 0

    def stars(self, first: int, count: int, pen: int, dy: int, dx: int) -> None:
        address = STAR_BANK + 2 * (first & 0xFF)
        byte = _STAR_BYTES[pen & 15]
        self._settings = address, count & 0xFF, byte, signed_byte(dy), signed_byte(dx)
        self.stars_again()

    def stars_again(self) -> None:
        address, count, byte, dy, dx = self._settings
        left, right, top, bottom = self._screen.limits
        axes = (dy, top, bottom), (dx, left, right)
        self._ctx.paint(_move_stars, 2 * count, address, count, byte, *axes)
        self._ctx.elapsed += costs.STARS + costs.STAR * count


@inlined
def _moved(place: int, axis: Axis) -> int:
    speed, low, high = axis
    place += speed
    if speed >= 0:
        return (place + low - high if place >= high else place) & 0xFF
    if place < 0:
        return (place + high - low - 1) & 0xFF
    return (high - 1 if place < low else place) & 0xFF


@entry
def _move_stars(
    ram: np.ndarray, rows: np.ndarray, pace: float, first: int, count: int, byte: int,
    down: Axis, across: Axis,
) -> int:  # fmt: skip
    """A painting kernel. A star neither erases nor covers anything else."""
    written = 0
    for star in range(count):
        at = first + 2 * star
        time = (costs.STARS + costs.STAR * star) * pace
        y, x = int(ram[at]), int(ram[at + 1])
        address = painting.screen_address(y, x)
        if ram[address] == byte:
            painting.write(ram, rows[written], time, address, _EMPTY)
            written += 1
        y, x = _moved(y, down), _moved(x, across)
        ram[at], ram[at + 1] = y, x
        address = painting.screen_address(y, x)
        if ram[address] == _EMPTY:
            painting.write(ram, rows[written], time + costs.STAR / 2 * pace, address, byte)
            written += 1
    return written
