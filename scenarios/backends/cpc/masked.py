"""Drawing drawables masked, with what was under them restored. 8BP itself has neither."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cpcsim.hardware import BLOCK_BYTES, SCREEN, SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.work_clock import WorkClock
from scenarios.backends.cpc.pens import Stencil
from scenarios.backends.cpc.scenery import SHAPE
from scenarios.world.drawable import Drawable

# Microseconds, within 10% of what the exported routine takes: see exporters/masked.asm.
SPRITE_COST, LINE_COST, COPY_COST, MASK_COST = 150, 10, 5, 13
_ROW_LINES = 8


class Stamp(NamedTuple):
    """A drawable's bytes, at a column and a line of the screen."""

    drawable: Drawable
    stencil: Stencil
    column: int
    line: int

    @property
    def key(self) -> tuple[int, int, int]:
        return id(self.stencil), self.column, self.line

    def clipped(self) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """The visible part, as slices of the screen and of the stencil."""
        lines, columns = self.stencil.data.shape
        top, bottom = max(0, self.line), min(SCREEN_LINES, self.line + lines)
        left, right = max(0, self.column), min(SCREEN_COLUMNS, self.column + columns)
        down = slice(top - self.line, bottom - self.line)
        across = slice(left - self.column, right - self.column)
        return (slice(top, bottom), slice(left, right)), (down, across)


def screen_of(ram: np.ndarray) -> np.ndarray:
    """A view of the standard screen, as (rows, lines of a row, columns)."""
    shown = SCREEN_LINES // _ROW_LINES * SCREEN_COLUMNS
    blocks = ram[SCREEN:].reshape(_ROW_LINES, BLOCK_BYTES)[:, :shown]
    return blocks.reshape(_ROW_LINES, -1, SCREEN_COLUMNS).swapaxes(0, 1)


class MaskedPainter:
    """`under` is the screen without the drawables. What anyone else draws becomes part of it."""

    def __init__(self, clock: WorkClock) -> None:
        self._clock = clock
        self.under = np.zeros(SHAPE, np.uint8)
        self._drawn = np.zeros(SHAPE, np.uint8)
        self.stamps: list[Stamp] = []
        self._keys: list[tuple[int, int, int]] = []
        self.stale = False  # set it after changing `under`
        #: The drawables that the last drawing touched.
        self.redrawn: list[Stamp] = []
        #: Called with `redrawn` and the microseconds taken, once each drawing is queued.
        self.observer: Callable[[list[Stamp], int], object] | None = None

    def draw(self, stamps: list[Stamp], scenery: np.ndarray | None) -> bool:
        """Queue the change to these stamps, back to front, over new scenery. False if none."""
        keys = [stamp.key for stamp in stamps]
        if scenery is None and keys == self._keys and not self.stale:
            return False
        start = self._clock.now()
        self._clock.draw(lambda ram: self._compose(screen_of(ram), stamps, scenery))
        self.stamps, self._keys, self.stale = stamps, keys, False
        if self.observer:
            self.observer(self.redrawn, self._clock.time - start)
        return True

    def _compose(self, view: np.ndarray, stamps: list[Stamp], scenery: np.ndarray | None) -> float:
        now = view.reshape(SHAPE)
        np.copyto(self.under, now, where=now != self._drawn)
        dirty = np.zeros(SHAPE, bool) if scenery is None else scenery != self.under
        cost = COPY_COST * np.count_nonzero(dirty) + self._cost_of_drawables(stamps, dirty)
        if scenery is not None:
            self.under = scenery
        self._drawn = screen = self.under.copy()
        for stamp in stamps:
            there, part = stamp.clipped()
            screen[there] = screen[there] & stamp.stencil.keep[part] | stamp.stencil.data[part]
        view[:] = screen.reshape(view.shape)
        return cost

    def _cost_of_drawables(self, stamps: list[Stamp], dirty: np.ndarray) -> float:
        """The time to restore, save and draw the stamps that changed or that lie on a change."""
        kept = set(self._keys).intersection(stamp.key for stamp in stamps)
        for stamp in (*self.stamps, *stamps):
            if stamp.key not in kept:
                dirty[stamp.clipped()[0]] = True

        def touched(among: list[Stamp]) -> list[Stamp]:
            return [
                stamp for stamp in among if stamp.key not in kept or dirty[stamp.clipped()[0]].any()
            ]

        def cost(stamp: Stamp, passes: int, per_byte: int) -> int:
            lines, columns = dirty[stamp.clipped()[0]].shape
            return passes * (SPRITE_COST + lines * LINE_COST) + lines * columns * per_byte

        self.redrawn = touched(stamps)
        restoring = sum(cost(stamp, 1, COPY_COST) for stamp in touched(self.stamps))
        return restoring + sum(cost(stamp, 2, COPY_COST + MASK_COST) for stamp in self.redrawn)
