"""Writes under the beam that show.

Correct games write video memory at any time: to a hidden page, to unused tiles, behind a fade. So
the frame is drawn twice more, with those writes made before the beam came and after it had gone.
Only a picture that matches neither is torn.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT, LINES
from gbasim.writes import ADDRESS, CYCLE, VALUE, WIDTH
from scenarios.backends.budget import Finding
from scenarios.backends.gba.budget import target_name
from scenarios.backends.gba.rom_budget.frame import TracedFrame
from scenarios.backends.gba.rom_budget.names import CodeNames

# Times count from the start of V-blank. Line 0's sprites are drawn on the line before it.
_PICTURE_START = (LINES - HEIGHT) * CYCLES_PER_LINE
_LAST_BLANK_LINE = _PICTURE_START - CYCLES_PER_LINE
_RASTER_CYCLES = 2 * CYCLES_PER_LINE  # a write this soon after a wait was meant for that line
_COPY_GAP = 4 * CYCLES_PER_LINE  # writes closer than this are one copy
_SUSPECTS = 4
_MEMORIES = (reg.PALETTE, reg.PALETTE_SIZE), (reg.VRAM, reg.VRAM_SIZE), (reg.OAM, reg.OAM_SIZE)
_WORDS = {
    "vblank-overrun": (
        "is still writing {} when V-blank ends, which tears the picture",
        "Copy less in one V-blank, or copy first and compute afterwards.",
    ),
    "hblank-overrun": (
        "writes {} too late for H-blank, which splits a line",
        "Use H-blank DMA, or an H-blank handler in IWRAM that writes first.",
    ),
    "drawing-writes": (
        "writes {} while the beam draws, which tears the picture",
        "Write to a copy or a hidden page, and show that in V-blank.",
    ),
}


class Tearing:
    def __init__(self, console: Any, names: CodeNames) -> None:
        self._console, self._names = console, names
        self._scratch = Machine()
        self._scratch.step(HEIGHT * CYCLES_PER_LINE)
        self._blamed: dict[tuple[int, ...], int] = {}
        self._keep_video()

    def find(self, frame: TracedFrame) -> list[Finding]:
        whole = frame.end - frame.start == CYCLES_PER_FRAME
        rows = frame.video_writes
        drawing = len(rows) and frame.log["cycle"][rows[-1]] - frame.start >= _PICTURE_START
        found = list(self._tears(frame)) if whole and drawing else []
        self._keep_video()
        return found

    def _keep_video(self) -> None:
        self._memories = [(base, self._console.peek(base, size)) for base, size in _MEMORIES]
        self._registers = self._console.peek(reg.IO, reg.IO_SIZE)

    def _tears(self, frame: TracedFrame) -> Iterator[Finding]:
        log, contexts = frame.log.take(frame.video_writes), frame.contexts.take(frame.video_writes)
        time, began = log["cycle"] - frame.start, contexts["began"] - frame.start
        writes = np.stack([time, log["address"], log["value"], log["size"]], axis=1)
        drawing = (time >= _PICTURE_START) & (time < CYCLES_PER_FRAME)
        raster = (began >= _LAST_BLANK_LINE) & (time - began < _RASTER_CYCLES)

        dot = time % CYCLES_PER_LINE
        hblank = time - dot + HBLANK_START
        chosen = drawing & raster & (dot < HBLANK_START)
        if pixels := self._torn(frame, writes, chosen, hblank - CYCLES_PER_LINE, hblank):
            row = self._blame(writes, contexts, chosen, hblank)
            yield self._finding("hblank-overrun", pixels, writes[row], contexts[row])

        chosen = drawing & ~raster
        early, late = np.full_like(time, _LAST_BLANK_LINE), np.full_like(time, CYCLES_PER_FRAME)
        if pixels := self._torn(frame, writes, chosen, early, late):
            row = self._blame(writes, contexts, chosen, late)
            since_vblank = time[max(int(drawing.argmax()) - 1, 0) : row + 1]
            if since_vblank[0] < _PICTURE_START and np.diff(since_vblank).max() < _COPY_GAP:
                yield self._finding("vblank-overrun", pixels, writes[row], contexts[row])
            else:
                yield self._finding("drawing-writes", int(chosen.sum()), writes[row], contexts[row])

    def _torn(self, frame: TracedFrame, writes: np.ndarray, chosen: np.ndarray, *times: Any) -> int:
        """How many pixels the picture is from the nearest with the chosen writes at other times."""
        if not chosen.any():
            return 0
        pictures = []
        for time in times:
            pictures.append(self._draw(_moved(writes, chosen, time)))
            if np.array_equal(pictures[-1], frame.picture):
                return 0
        # A script's writes are in the frame's own picture, but not in the log.
        drawn = self._draw(writes)
        return min(int(np.count_nonzero(picture != drawn)) for picture in pictures)

    def _draw(self, writes: np.ndarray) -> np.ndarray:
        for base, data in self._memories:
            self._scratch.load(base, data)
        registers = np.zeros((reg.IO_SIZE // 2, 4), np.int64)
        registers[:, ADDRESS] = np.arange(reg.IO, reg.IO + reg.IO_SIZE, 2)
        registers[:, VALUE], registers[:, WIDTH] = np.frombuffer(self._registers, "<u2"), 2
        self._scratch.schedule(np.vstack([registers, writes[writes[:, CYCLE] < CYCLES_PER_FRAME]]))
        self._scratch.step(CYCLES_PER_FRAME)
        return self._scratch.frame

    def _blame(
        self,
        writes: np.ndarray,
        contexts: np.ndarray,
        chosen: np.ndarray,
        late: np.ndarray,
    ) -> int:
        """The first chosen write of the function whose writes show most."""
        functions = self._names.functions(contexts)
        writers, counts = np.unique(functions[chosen], return_counts=True)
        suspects = tuple(sorted(writers[np.argsort(-counts, kind="stable")[:_SUSPECTS]].tolist()))
        if suspects not in self._blamed:
            drawn = self._draw(writes)
            without = (
                self._draw(_moved(writes, chosen & (functions == it), late)) for it in suspects
            )
            changes = [np.count_nonzero(picture != drawn) for picture in without]
            self._blamed[suspects] = suspects[int(np.argmax(changes))]
        return int((chosen & (functions == self._blamed[suspects])).argmax())

    def _finding(self, name: str, value: int, write: np.ndarray, context: Any) -> Finding:
        subject, words = self._names.culprit(context)
        what, fix = _WORDS[name]
        cause = f"{words} {what.format(target_name(int(write[ADDRESS])))}"
        line = (int(write[CYCLE]) - _PICTURE_START) // CYCLES_PER_LINE
        return Finding(name, subject, value, 0, cause, fix, line)


def _moved(writes: np.ndarray, chosen: np.ndarray, time: np.ndarray) -> np.ndarray:
    moved = writes.copy()
    moved[chosen, CYCLE] = time[chosen]
    return moved
