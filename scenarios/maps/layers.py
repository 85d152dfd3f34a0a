"""Layers of cells and of one picture, and how each is drawn into a window of grid pixels."""

import heapq
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scenarios.maps.animation import Phase
from scenarios.maps.grid import Cell, Grid, Point, Rect
from scenarios.maps.textures import Atlas, Stamp, ticked

CHUNK = 16  # cells are kept in squares of this side, so empty areas cost nothing
_CROWDED_CHUNKS = 8  # how many of the fullest are looked at for the most cells in view


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer's settings. The tiles of a `standing` layer are sorted by depth with actors."""

    name: str
    offset: Point = (0, 0)
    visible: bool = True
    standing: bool = False
    enterable: bool | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    parallax: tuple[float, float] = (1, 1)
    overhead: bool = False  # it is drawn in front of the actors

    @property
    def labels(self) -> list[str]:
        return [self.name, *ticked(self.properties)]


class Cells:
    """The codes of one layer's cells; 0 is an empty cell."""

    period: Point = (0, 0)

    def __init__(self, grid: Grid, atlas: Atlas) -> None:
        self._grid = grid
        self._atlas = atlas
        self._chunks: dict[Cell, list[int]] = {}
        self._reach: tuple[int, int, int, int] | None = None  # edges around all its stamps

    def get(self, x: int, y: int) -> int:
        """A cell's code."""
        chunk = self._chunks.get((x // CHUNK, y // CHUNK))
        return chunk[y % CHUNK * CHUNK + x % CHUNK] if chunk else 0

    def filled(self) -> Iterator[tuple[Cell, int]]:
        """Each cell that is not empty, with its code."""
        for (x, y), chunk in self._chunks.items():
            for index, code in enumerate(chunk):
                if code:
                    yield (x * CHUNK + index % CHUNK, y * CHUNK + index // CHUNK), code

    def put(self, x: int, y: int, code: int) -> None:
        """Change one cell."""
        if code:
            self._include(code)
        self._chunk(x // CHUNK, y // CHUNK)[y % CHUNK * CHUNK + x % CHUNK] = code

    def put_block(self, x: int, y: int, codes: np.ndarray) -> None:
        """Change a rectangle of cells, but leave those for which `codes` has 0."""
        for code in np.unique(codes[codes != 0]).tolist():
            self._include(code)
        rows, columns = codes.shape
        for top in range(-(y % CHUNK), rows, CHUNK):
            for left in range(-(x % CHUNK), columns, CHUNK):
                part = codes[max(top, 0) : top + CHUNK, max(left, 0) : left + CHUNK]
                if part.any():
                    chunk = self._chunk((x + left) // CHUNK, (y + top) // CHUNK)
                    whole = np.array(chunk).reshape(CHUNK, CHUNK)
                    target = whole[max(-top, 0) :, max(-left, 0) :][: len(part), : part.shape[1]]
                    np.copyto(target, part, where=part != 0)
                    chunk[:] = whole.ravel().tolist()

    def crop(self, right: int, bottom: int) -> None:
        """Empty the cells from this column on, and from this row on."""
        for (x, y), chunk in list(self._chunks.items()):
            columns, rows = right - x * CHUNK, bottom - y * CHUNK
            if min(columns, rows) <= 0:
                del self._chunks[x, y]
            elif min(columns, rows) < CHUNK:
                for index in range(len(chunk)):
                    if index % CHUNK >= columns or index // CHUNK >= rows:
                        chunk[index] = 0

    def touching(self, window: Rect) -> Iterator[tuple[Cell, Stamp, int, int]]:
        """Each cell that may show in the window, with its stamp and its bottom left, in order."""
        if self._reach is None:
            return
        left, top, width, height = window
        near_x, near_y, far_x, far_y = self._reach
        foot = self._grid.height
        right, bottom = left + width - near_x - 1, top + height - near_y - foot - 1
        chunks, stamps = self._chunks, self._atlas.stamps
        corners = self._grid.corners_in(left - far_x + 1, top - far_y - foot + 1, right, bottom)
        for x, y, corner_x, corner_y in corners:
            chunk = chunks.get((x // CHUNK, y // CHUNK))
            if chunk and (code := chunk[y % CHUNK * CHUNK + x % CHUNK]):
                yield (x, y), stamps[code], corner_x, corner_y + foot

    def draw(self, canvas: np.ndarray, left: int, top: int, phase: Phase) -> None:
        """Draw over a canvas whose top left is at this pixel."""
        for _, stamp, x, y in self.touching((left, top, canvas.shape[1], canvas.shape[0])):
            frame = self._atlas.frame(stamp.pixels, phase) if phase else None
            blit(canvas, frame or stamp, x - left, y - top)

    def box(self) -> Rect | None:
        """A rectangle around all that it draws."""
        if self._reach is None or not self._chunks:
            return None
        xs, ys = zip(*self._chunks, strict=True)
        x, y = min(xs) * CHUNK, min(ys) * CHUNK
        cells = x, y, (max(xs) + 1) * CHUNK - x, (max(ys) + 1) * CHUNK - y
        left, top, width, height = self._grid.extent(cells)
        near_x, near_y, far_x, far_y = self._reach
        size = width + far_x - near_x, height + far_y - near_y
        return left + near_x, top + self._grid.height + near_y, *size

    @property
    def is_low(self) -> bool:
        """Whether no tile rises above its cell."""
        return self._reach is None or self._reach[1] >= -self._grid.height

    def most_in_view(self, screen: Point) -> int:
        """About how many cells one screen can hold: it looks around the fullest chunks."""
        most = 0
        chunks = self._chunks
        for x, y in heapq.nsmallest(_CROWDED_CHUNKS, chunks, key=lambda at: chunks[at].count(0)):
            across, down = self._grid.centre((x * CHUNK + CHUNK // 2, y * CHUNK + CHUNK // 2))
            window = across - screen[0] // 2, down - screen[1] // 2, *screen
            most = max(most, sum(1 for _ in self.touching(window)))
        return most

    def _chunk(self, x: int, y: int) -> list[int]:
        if (x, y) not in self._chunks:
            self._chunks[x, y] = [0] * CHUNK**2
        return self._chunks[x, y]

    def _include(self, code: int) -> None:
        _, _, left, top, right, bottom = self._atlas.stamp(code)
        old = self._reach or (left, top, right, bottom)
        self._reach = min(old[0], left), min(old[1], top), max(old[2], right), max(old[3], bottom)


@dataclass(frozen=True)
class Backdrop:
    """Tiled's image layer. Along an axis with a `period`, the picture repeats."""

    stamp: Stamp
    period: Point = (0, 0)

    def box(self) -> Rect:
        """The rectangle of one copy."""
        _, _, left, top, right, bottom = self.stamp
        return left, top, right - left, bottom - top

    def draw(self, canvas: np.ndarray, left: int, top: int, phase: Phase) -> None:
        """Draw over a canvas whose top left is at this pixel."""
        rows, columns = (
            np.arange(start, start + length) % period if period else np.arange(length) + start
            for start, length, period in zip(
                (top - self.stamp.top, left - self.stamp.left),
                canvas.shape,
                self.period[::-1],
                strict=True,
            )
        )
        height, width = self.stamp.pixels.shape
        inside = ((rows >= 0) & (rows < height))[:, None] & (columns >= 0) & (columns < width)
        part = self.stamp.pixels[np.ix_(rows % height, columns % width)]
        np.copyto(canvas, part, where=inside & (part != 0))


def blit(canvas: np.ndarray, stamp: Stamp, x: int, y: int) -> None:
    """Draw a stamp whose cell has its bottom left at this pixel of the canvas."""
    pixels, mask, left, top, right, bottom = stamp
    left, top, right, bottom = left + x, top + y, right + x, bottom + y
    height, width = canvas.shape
    if right <= 0 or bottom <= 0 or left >= width or top >= height:
        return
    target = canvas[top if top > 0 else 0 : bottom, left if left > 0 else 0 : right]
    part = (
        slice(-top if top < 0 else 0, height - top),
        slice(-left if left < 0 else 0, width - left),
    )
    if mask is None:
        target[...] = pixels[part]
    else:
        np.copyto(target, pixels[part], where=mask[part])
