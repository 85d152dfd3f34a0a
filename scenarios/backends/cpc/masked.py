"""Drawing drawables masked, with what was under them restored. 8BP itself has neither."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from beamcore.jit import machine_code
from cpcsim.hardware import BLOCK_BYTES, SCREEN, SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.work_clock import WorkClock
from scenarios.backends.cpc.masked_kernel import REDRAWN, ROW_LINES, SCREEN_BYTES, UNDER, compose
from scenarios.backends.cpc.pens import Stencil
from scenarios.backends.cpc.scenery import Patch
from scenarios.world.drawable import Drawable

_NO_ROWS = np.zeros((0, 1), np.int64)


class Stamp(NamedTuple):
    """A drawable's bytes, at a column and a line of the screen."""

    drawable: Drawable
    stencil: Stencil
    column: int
    line: int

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
    shown = SCREEN_LINES // ROW_LINES * SCREEN_COLUMNS
    blocks = ram[SCREEN:].reshape(ROW_LINES, BLOCK_BYTES)[:, :shown]
    return blocks.reshape(ROW_LINES, -1, SCREEN_COLUMNS).swapaxes(0, 1)


class MaskedPainter:
    """`under` is the screen without the drawables. What anyone else draws becomes part of it."""

    def __init__(self, clock: WorkClock) -> None:
        self._clock = clock
        self._screens = np.zeros((3, SCREEN_BYTES), np.uint8)
        self.under = self._screens[UNDER].reshape(SCREEN_LINES, SCREEN_COLUMNS)
        self.stamps: list[Stamp] = []
        self._rows: list[int] = []  # the stamps for the kernel, end to end
        self._table = _NO_ROWS
        self.stale = False  # set it after changing `under`
        #: Called once each drawing is queued, with the stamps it touched and its microseconds.
        self.observer: Callable[[list[Stamp], int], object] | None = None
        self.relink()

    def attributes_to_copy(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_writes"}

    def relink(self) -> None:
        self._writes = np.empty((SCREEN_BYTES + 1, 4), np.int64)

    def draw(self, stamps: list[Stamp], scenery: list[Patch] | None) -> bool:
        """Queue the change to these stamps, back to front, over new scenery. False if none."""
        same_scenery = scenery is None and not self.stale
        if same_scenery and stamps == self.stamps:
            return False
        rows: list[int] = []
        for _, stencil, column, line in stamps:
            rows += stencil.address, stencil.lines, stencil.columns, column, line, 0
        if same_scenery and rows == self._rows:  # other drawables, but the same bytes
            return False
        clock, table = self._clock, _table(rows, len(stamps))
        start = clock.now()
        count, length = self._compose(table, scenery)
        clock.queue(self._writes[:count], length)
        self.stamps, self._rows, self._table, self.stale = stamps, rows, table, False
        if self.observer:
            redrawn = [stamp for stamp, row in zip(stamps, table, strict=True) if row[REDRAWN]]
            self.observer(redrawn, clock.time - start)
        return True

    def _compose(self, stamps: np.ndarray, scenery: list[Patch] | None) -> tuple[int, int]:
        rows: list[int] = []
        for stencil, column, line, across, down in scenery or ():
            rows += stencil.address, stencil.lines, stencil.columns, column, line, across, down
        clock, compose = self._clock, _kernel()
        tables = scenery is not None, _table(rows, len(scenery or ())), self._table, stamps
        ahead = clock.begin_preview()
        try:
            return compose(clock.machine.ram, self._screens, *tables, clock.pace, self._writes)
        finally:
            clock.end_preview(ahead)


def _table(rows: list[int], count: int) -> np.ndarray:
    return np.array(rows, np.int64).reshape(count, -1) if count else _NO_ROWS


@functools.cache
def _kernel() -> Callable[..., tuple[int, int]]:
    ram, screens, rows = np.zeros(0, np.uint8), np.zeros((0, 0), np.uint8), _NO_ROWS
    return machine_code(compose, ram, screens, False, rows, rows, rows, 0.0, rows)
