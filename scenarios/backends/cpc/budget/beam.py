"""The race between the CPC's drawing and its beam, found from queued writes and the Z80's own.

A write that does not change its byte cannot be seen, so it does not count. Frames are taken to have
the standard length.
"""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from cpcsim.bus import KIND, TARGET, TIME, VALUE
from cpcsim.hardware import (
    BLOCK_BYTES,
    FRAME_CYCLES,
    LINE_CYCLES,
    RAM,
    SCREEN,
    SCREEN_COLUMNS,
    SCREEN_LINES,
)
from cpcsim.video.crtc import START_HIGH, START_LOW
from cpcsim.work_clock import WorkClock
from scenarios.backends.budget import Budget, Finding
from scenarios.backends.cpc.masked import Stamp

if TYPE_CHECKING:
    from cpcsim.eightbp.reports import DrawnSprite

_WAIT = "Wait for the flyback, with 1 as PRINTSPALL's last argument, and print from the top."
_ROW_LINES = 8
_BYTES_PER_CYCLE = 2
_START_MASK = 0x3FF  # of the CRTC's start address, which counts words
_KEPT_BATCHES = 256  # of the Z80's changes: a command may take many runs
_NO_WRITES = np.zeros((2, 0), np.int64)
_LINE_STARTS = LINE_CYCLES * np.arange(SCREEN_LINES)


class BeamRace:
    def __init__(self, budget: Budget, clock: WorkClock) -> None:
        self._budget, self._clock, self._machine = budget, clock, clock.machine
        # Each batch is two rows: the cycles of its changes to the screen, and their addresses.
        self._batches: list[np.ndarray] = []
        self._last_batch = _NO_WRITES
        self._z80_batches: deque[np.ndarray] = deque(maxlen=_KEPT_BATCHES)
        self._frame_began = self._machine.cycle

    def add_writes(self, rows: np.ndarray, start: int) -> None:
        targets = rows[:, TARGET]
        stores = ((rows[:, KIND] == RAM) & (targets >= SCREEN)).nonzero()[0]
        self._last_batch = _NO_WRITES
        if len(stores):
            changes = stores[self._clock.read(targets[stores]) != rows[stores, VALUE]]
            self._last_batch = np.array([rows[changes, TIME] + start, targets[changes]])
            self._batches.append(self._last_batch)

    def add_z80_changes(self, rows: np.ndarray, start: int) -> None:
        changes = np.array([rows[:, TIME] + start, rows[:, TARGET]])
        self._batches.append(changes)
        self._z80_batches.append(changes)

    def end_frame(self) -> tuple[np.ndarray, np.ndarray]:
        """For each line, when its last change landed and when the beam got there."""
        began, now = self._frame_began, self._machine.cycle
        self._last_batch, self._frame_began = _NO_WRITES, now
        last_change = np.zeros(BLOCK_BYTES, np.int64)  # a block runs on below the picture
        if self._batches:
            changes = np.concatenate(self._batches, axis=1)
            landed = changes[0] < now
            self._batches = [] if landed.all() else [changes.compress(~landed, axis=1)]
            times, addresses = changes.compress(landed, axis=1)
            np.maximum.at(last_change, self._screen_positions(addresses)[0], times - began)
        top = (self._picture_start() - began - 1) % FRAME_CYCLES + 1
        return last_change[:SCREEN_LINES], top + _LINE_STARTS

    def check_sprites(self, sprites: list[tuple[str, DrawnSprite]], basic_line: int | None) -> None:
        """Report tearing in the sprites that the last 8BP command printed."""
        (times, lines, _), frames = self._pop_last_batch()
        if _all_equal(frames):
            return
        for name, drawn in sprites:
            inside = (times >= drawn.start) & (times <= drawn.end)
            inside &= (lines >= drawn.y) & (lines < drawn.y + drawn.lines)
            self._check_tearing(name, lines[inside], frames[inside], _WAIT, drawn.end, basic_line)

    def check_real_sprites(
        self, sprites: list[tuple[str, DrawnSprite]], basic_line: int | None
    ) -> None:
        """The same for 8BP's own code, where only the whole command's times are known."""
        changes = np.hstack([_NO_WRITES, *self._z80_batches])
        self._z80_batches.clear()
        seen = self._screen_positions(changes[1])[0] < SCREEN_LINES  # 8BP's variables are not
        self._last_batch = changes[:, seen & (changes[0] >= sprites[0][1].start)]
        (_, lines, columns), frames = self._pop_last_batch()
        if _all_equal(frames):
            return
        for name, drawn in sprites:
            own = _own_changes(drawn, lines, columns)
            self._check_tearing(name, lines[own], frames[own], _WAIT, drawn.end, basic_line)

    def check_stamps(self, stamps: list[Stamp]) -> None:
        """Report tearing in the masked sprites that the scene has just drawn."""
        (times, lines, columns), frames = self._pop_last_batch()
        if _all_equal(frames):
            return
        fix = "Move fewer or smaller actors at once, so that the drawing stays ahead of the beam."
        for stamp in stamps:
            down, across = stamp.clipped()[0]
            inside = (lines >= down.start) & (lines < down.stop)
            inside &= (columns >= across.start) & (columns < across.stop)
            if inside.any():
                end = int(times[inside].max())
                self._check_tearing(
                    stamp.drawable.name, lines[inside], frames[inside], fix, end, None
                )

    def _check_tearing(
        self,
        name: str,
        lines: np.ndarray,
        frames: np.ndarray,
        fix: str,
        due: int,
        basic_line: int | None,
    ) -> None:
        if _all_equal(frames):
            return
        late = len(np.unique(lines[frames != frames.min()]))
        line = int(lines[(frames != frames[0]).argmax()])
        cause = f'the beam crosses "{name}" while it is drawn, so part of it shows a frame late'
        finding = Finding("under-beam", name, late, 0, cause, fix, line, basic_line)
        self._budget.report_if_over(finding, due)

    def _pop_last_batch(self) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        """The last batch's times, lines and columns, and the first frame to show each change."""
        times, addresses = self._last_batch if self._clock.pace else _NO_WRITES
        self._last_batch = _NO_WRITES
        lines, columns = self._screen_positions(addresses)
        shown = self._picture_start() + lines * LINE_CYCLES + columns // _BYTES_PER_CYCLE
        return (times, lines, columns), -((shown - times) // FRAME_CYCLES)

    def _picture_start(self) -> int:
        """The cycle at which the beam last began line 0."""
        machine = self._machine
        return machine.cycle - machine.cycle % LINE_CYCLES - machine.line * LINE_CYCLES

    def _screen_positions(self, addresses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        crtc = self._machine.crtc
        start = _BYTES_PER_CYCLE * ((crtc[START_HIGH] << 8 | crtc[START_LOW]) & _START_MASK)
        rows, columns = np.divmod((addresses - start) % BLOCK_BYTES, SCREEN_COLUMNS)
        return rows * _ROW_LINES + addresses // BLOCK_BYTES % _ROW_LINES, columns


def _own_changes(drawn: DrawnSprite, lines: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Which changes printed a sprite: the longest unbroken run down its box, as others overlap."""
    inside = (lines >= drawn.y) & (lines < drawn.y + drawn.lines)
    inside &= (columns >= drawn.x) & (columns < drawn.x + drawn.width)
    found = np.flatnonzero(inside)
    breaks = (np.diff(found) > 1) | (np.diff(lines[found]) < 0)
    return max(np.split(found, np.flatnonzero(breaks) + 1), key=len)


def _all_equal(frames: np.ndarray) -> bool:
    return not len(frames) or frames.min() == frames.max()
