"""A frame's trace, laid out line by cycle for the event view.

The grid is in order of time: a row is a scanline, and row 0 is the one on which the frame begins.
Writes and spans are painted into one picture, so a redraw costs the same however many there are.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from scenarios.backends.inspection import Box
from scenarios.debugger.base import FrameTrace, Span, Write
from scenarios.runtime.runner import Runner

WRITE_COLOURS = {
    "video": (98, 184, 255),
    "palette": (255, 214, 74),
    "memory": (111, 224, 140),
    "sound": (214, 140, 255),
    "system": (232, 233, 237),
}
#: RGBA. Later kinds cover earlier ones, as a DMA may come during a handler or a wait.
SPAN_COLOURS = {
    "waiting": (70, 92, 150, 70),
    "interrupt": (255, 128, 64, 96),
    "dma": (40, 210, 200, 150),
}
DOT_EDGE = 14, 15, 18, 255


class Grid(NamedTuple):
    """A frame's lines and cycles, and the box of them in which the beam draws the picture."""

    lines: int
    line_cycles: int
    first_line: int
    picture: Box
    #: The width of one of the picture's pixels, in cycles.
    pixel_cycles: float

    @classmethod
    def of(cls, run: Runner) -> "Grid":
        timing, inspector = run.backend.timing, run.inspector()
        line, cycle = inspector.beam_at(0, 0)  # the cycle after the first pixel's
        half = timing.line_cycles // 2
        start, middle = (inspector.beam_point(0, at)[0] for at in (0, half))
        pixel_cycles = half / (middle - start)
        row, left = (line - inspector.first_line) % timing.lines, cycle - 1
        if left > half:  # the CPC's left border is drawn at the end of the line before
            row, left = (row + 1) % timing.lines, left - timing.line_cycles
        width, height = run.backend.monitor_size
        picture = left, row, width * pixel_cycles, height
        return cls(timing.lines, timing.line_cycles, inspector.first_line, picture, pixel_cycles)

    def line(self, row: int) -> int:
        return (self.first_line + row) % self.lines


class FrameEvents:
    """The writes and spans of a trace that pass the filters. Time counts from `began`."""

    def __init__(
        self, trace: FrameTrace, grid: Grid, began: int, hidden: Collection[str], search: str
    ) -> None:
        self.grid, self.began = grid, began
        search = search.strip().casefold()
        self.writes = [
            write
            for write in trace.writes
            if write.kind not in hidden
            and (not search or search in f"{write.register} {write.author}".casefold())
        ]
        self.spans = [span for span in trace.spans if span.kind not in hidden]
        self.times = np.array([write.cycle for write in self.writes], np.int64)
        self._rows, self._cycles = np.divmod(self._offsets(self.times), grid.line_cycles)
        kinds = {kind: number for number, kind in enumerate(WRITE_COLOURS)}
        self._kinds = np.array([kinds[write.kind] for write in self.writes], np.intp)
        # For each cycle of the frame, the number of the span that shows there, or -1.
        self._span_at = np.full(grid.lines * grid.line_cycles, -1, np.int32)
        for kind in SPAN_COLOURS:
            for number, span in enumerate(self.spans):
                if span.kind == kind:
                    self._span_at[max(0, span.start - began) : max(0, span.end - began)] = number

    def _offsets(self, times: np.ndarray) -> np.ndarray:
        return np.clip(times - self.began, 0, self.grid.lines * self.grid.line_cycles - 1)

    def point(self, time: int) -> tuple[float, float]:
        """The middle of a machine cycle's cell."""
        row, cycle = divmod(int(self._offsets(np.array(time))), self.grid.line_cycles)
        return cycle + 0.5, row + 0.5

    def nearest(self, point: tuple[float, float], reach: tuple[float, float]) -> Write | None:
        """The write nearest to a point, if it is within an ellipse of these radii."""
        across = (self._cycles + 0.5 - point[0]) / reach[0]
        down = (self._rows + 0.5 - point[1]) / reach[1]
        distances = across * across + down * down
        if not len(distances) or distances.min() > 1:
            return None
        return self.writes[int(distances.argmin())]

    def span_at(self, row: int, cycle: int) -> Span | None:
        number = self._span_at[row * self.grid.line_cycles + cycle]
        return self.spans[number] if number >= 0 else None

    def paint(self, part: Box, size: tuple[int, int], radius: int) -> np.ndarray:
        """An RGBA picture, `size` pixels large, of the spans and dots in a part of the grid."""
        (left, top, across, down), (width, height), grid = part, size, self.grid
        cycles = (left + (np.arange(width) + 0.5) * across / width).astype(np.intp)
        rows = np.floor(top + (np.arange(height) + 0.5) * down / height).astype(np.intp)
        spans = self._span_at.reshape(grid.lines, grid.line_cycles)
        spans = spans.take(rows, axis=0, mode="clip").take(cycles, axis=1, mode="clip")
        spans[(rows < 0) | (rows >= grid.lines)] = -1
        # Number -1 takes the last colour, which is clear.
        pixels = _packed([*(SPAN_COLOURS[span.kind] for span in self.spans), (0, 0, 0, 0)])[spans]

        x = np.floor((self._cycles + 0.5 - left) * width / across).astype(np.intp)
        y = np.floor((self._rows + 0.5 - top) * height / down).astype(np.intp)
        seen = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        x, y = x[seen], y[seen]
        colours = _packed([(*colour, 255) for colour in WRITE_COLOURS.values()])[self._kinds[seen]]
        _stamp(pixels, x, y, radius + 1, _packed([DOT_EDGE]))
        _stamp(pixels, x, y, radius, colours)
        pixels[y, x] = colours  # a neighbour's dot never hides a write altogether
        return pixels.view(np.uint8).reshape(height, width, 4)


def _packed(colours: list[tuple[int, int, int, int]]) -> np.ndarray:
    return np.array(colours, np.uint8).view(np.uint32).ravel()


def _stamp(
    pixels: np.ndarray, x: np.ndarray, y: np.ndarray, radius: int, colours: np.ndarray
) -> None:
    """Draw a square around each point."""
    height, width = pixels.shape
    offsets = range(-radius, radius + 1)
    columns = [np.clip(x + offset, 0, width - 1) for offset in offsets]
    for offset in offsets:
        starts = np.clip(y + offset, 0, height - 1) * width
        for column in columns:
            pixels.ravel()[starts + column] = colours
