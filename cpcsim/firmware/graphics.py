"""The firmware's graphics: points, lines, fills and characters at the graphics cursor.

Users' coordinates are 640 by 400 in every mode, with y upwards. Pixels also count from the bottom.
"""

import numpy as np

from cpcsim.firmware.screen import PIXEL_MASKS, PIXELS_PER_BYTE, Screen
from cpcsim.hardware import PENS, SCREEN_COLUMNS, SCREEN_LINES, signed
from cpcsim.work_clock import WorkClock

PLOT_TIME = 380
# A line is drawn as straight runs of pixels.
LINE_TIME, RUN_TIME, VERTICAL_PIXEL_TIME = 1000, 510, 63
HORIZONTAL_PIXEL_TIME = (43, 30, 23)  # by mode
CHARACTER_TIME = 4500
FILL_PIXEL_TIME = 95

FORCE, XOR, AND, OR = range(4)  # ink modes: how a pen is combined with the screen
WIDTH, HEIGHT = 640, 400
_UNITS_PER_BYTE, _UNITS_PER_LINE = 8, 2
_TOP = SCREEN_LINES - 1


class Graphics:
    """The graphics cursor, pens and window."""

    def __init__(self, clock: WorkClock, screen: Screen) -> None:
        self._clock, self._screen = clock, screen
        self.reset()

    def reset(self) -> None:
        self.pen, self.paper = 1, 0
        self.use_defaults()
        self.mode_changed()

    def use_defaults(self) -> None:
        self.ink_mode = FORCE
        self.transparent = False
        #: Whether a line's first pixel is drawn.
        self.first_point = True
        self.set_dashes(0xFF)

    def set_dashes(self, dashes: int) -> None:
        """Choose which of each eight pixels of a line take the pen, from the top bit down."""
        self._dashes, self._dash_phase = dashes, 0

    def mode_changed(self) -> None:
        self.pen %= PENS[self._screen.mode]
        self.paper %= PENS[self._screen.mode]
        self.set_origin(0, 0)
        self.set_window(0, WIDTH - 1, HEIGHT - 1, 0)

    def set_origin(self, x: int, y: int) -> None:
        self.origin = x, y
        self.x = self.y = 0

    def set_window(self, left: int, right: int, top: int, bottom: int) -> None:
        """The edges are inclusive, and widen to whole bytes."""
        left, right = sorted(min(max(x, 0), WIDTH - 1) // _UNITS_PER_BYTE for x in (left, right))
        low, high = sorted(min(max(y, 0), HEIGHT - 1) // _UNITS_PER_LINE for y in (top, bottom))
        per_byte = PIXELS_PER_BYTE[self._screen.mode]
        self._columns, self._lines = range(left, right + 1), range(_TOP - high, _TOP - low + 1)
        self._xs, self._ys = range(left * per_byte, (right + 1) * per_byte), range(low, high + 1)

    @property
    def window(self) -> tuple[int, int, int, int]:
        """The left, right, top and bottom edges."""
        left, right = self._columns.start * _UNITS_PER_BYTE, self._columns.stop * _UNITS_PER_BYTE
        return (
            left,
            right - 1,
            self._ys.stop * _UNITS_PER_LINE - 1,
            self._ys.start * _UNITS_PER_LINE,
        )

    def clear(self) -> None:
        """Fill the window with the paper, and move to the origin."""
        self._screen.fill(self._columns, self._lines, self.paper)
        self.move(0, 0)

    def move(self, x: int, y: int) -> None:
        self.x, self.y = signed(x), signed(y)

    def plot(self, x: int, y: int) -> None:
        self.move(x, y)
        x, y = self._pixel()
        self._paint(np.array([x]), np.array([y]), np.array([True]), PLOT_TIME)

    def test(self, x: int, y: int) -> int:
        """The pen of a point; outside the window, the paper."""
        self.move(x, y)
        x, y = self._pixel()
        if x not in self._xs or y not in self._ys:
            return self.paper
        column, pixel = divmod(x, PIXELS_PER_BYTE[self._screen.mode])
        pens = self._screen.pens_in(range(column, column + 1), range(_TOP - y, _TOP - y + 1))
        return int(pens[0, pixel])

    def draw(self, x: int, y: int) -> None:
        """A line from the cursor. Its pixels are the same from either end."""
        start = self._pixel()
        self.move(x, y)
        end = self._pixel()
        major = int(abs(end[1] - start[1]) > abs(end[0] - start[0]))
        low, high = sorted((start, end), key=lambda point: point[major])
        length, rise = high[major] - low[major], high[1 - major] - low[1 - major]
        steps = np.arange(length + 1)
        if not self.first_point:
            steps = steps[1:] if low == start else steps[:-1]
        along = low[major] + steps
        across = low[1 - major] + (steps * abs(rise) + length // 2) // (length or 1) * np.sign(rise)
        xs, ys = (across, along) if major else (along, across)
        inside = self._inside(xs, ys)
        xs, ys = xs[inside], ys[inside]
        inked = (self._dashes << (self._dash_phase + np.arange(len(xs))) % 8) & 0x80 > 0
        self._dash_phase = (self._dash_phase + len(xs)) % 8
        shown = len(xs) / (length + 1)
        pixel_time = VERTICAL_PIXEL_TIME if major else HORIZONTAL_PIXEL_TIME[self._screen.mode]
        duration = LINE_TIME + shown * (pixel_time * length + RUN_TIME * abs(rise))
        self._paint(xs, ys, inked, duration)

    def write(self, glyph: np.ndarray) -> None:
        """Draw a character with its top left at the cursor, and move past it."""
        x, y = self._pixel()
        down, across = np.divmod(np.arange(64), 8)
        self._paint(x + across, y - down, np.unpackbits(glyph) > 0, CHARACTER_TIME)
        self.move(self.x + 8 * self._units_per_pixel(), self.y)

    def fill(self, pen: int) -> None:
        """Flood from the cursor, up to pixels of this pen or of the graphics pen."""
        x, y = self._pixel()
        if x not in self._xs or y not in self._ys:
            return
        mode = self._screen.mode
        pens = self._screen.pens_in(range(SCREEN_COLUMNS), range(SCREEN_LINES))[::-1]
        free = (pens != pen % PENS[mode]) & (pens != self.pen % PENS[mode])
        if x >= free.shape[1]:  # a POKE has changed the mode under the window
            return
        free &= self._inside(*np.indices(free.shape)[::-1])
        ys, xs = np.nonzero(_flood(free, x, y))
        inks = np.full(len(xs), self._screen.solid(pen), np.uint8)
        self.merge(xs, ys, inks, FORCE, FILL_PIXEL_TIME * len(xs))

    def _units_per_pixel(self) -> int:
        return _UNITS_PER_BYTE // PIXELS_PER_BYTE[self._screen.mode]

    def _pixel(self) -> tuple[int, int]:
        return self.to_pixel(self.x, self.y)

    def to_pixel(self, x: int, y: int) -> tuple[int, int]:
        """A point is rounded towards the origin, and the origin down."""
        across, up = self._units_per_pixel(), _UNITS_PER_LINE
        origin_x, origin_y = self.origin
        return int(x / across) + origin_x // across, int(y / up) + origin_y // up

    def _inside(self, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
        across, up = self._xs, self._ys
        return (xs >= across.start) & (xs < across.stop) & (ys >= up.start) & (ys < up.stop)

    def _paint(self, xs: np.ndarray, ys: np.ndarray, inked: np.ndarray, duration: float) -> None:
        """Give pixels the pen where `inked`, and else the paper."""
        kept = self._inside(xs, ys) & (inked | (not self.transparent))
        pen, paper = self._screen.solid(self.pen), self._screen.solid(self.paper)
        inks = np.where(inked[kept], pen, paper).astype(np.uint8)
        self.merge(xs[kept], ys[kept], inks, self.ink_mode, duration)

    def merge(
        self, xs: np.ndarray, ys: np.ndarray, inks: np.ndarray, ink_mode: int, duration: float
    ) -> None:
        mode = self._screen.mode
        columns, pixels = np.divmod(xs, PIXELS_PER_BYTE[mode])
        addresses, masks = self._screen.address(columns, _TOP - ys), PIXEL_MASKS[mode][pixels]

        def job(ram: np.ndarray) -> float:
            if ink_mode == XOR:
                np.bitwise_xor.at(ram, addresses, inks & masks)
            if ink_mode in (FORCE, AND):
                np.bitwise_and.at(ram, addresses, inks | ~masks)
            if ink_mode in (FORCE, OR):
                np.bitwise_or.at(ram, addresses, inks & masks)
            return duration

        self._clock.draw(job)


def _flood(free: np.ndarray, x: int, y: int) -> np.ndarray:
    """The free pixels that can be reached from (x, y), found a horizontal run at a time."""
    starts = np.diff(free, axis=1, prepend=False) & free
    runs = starts.cumsum().reshape(free.shape) * free  # each run's number, from 1
    touching = free[:-1] & free[1:] & (starts[:-1] | starts[1:])
    neighbours: dict[int, list[int]] = {}
    for below, above in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
        neighbours.setdefault(below, []).append(above)
        neighbours.setdefault(above, []).append(below)
    reached = np.zeros(runs.max() + 1, bool)
    waiting = [int(runs[y, x])]
    while waiting:
        if not reached[run := waiting.pop()]:
            reached[run] = True
            waiting += neighbours.get(run, [])
    return reached[runs] & free
