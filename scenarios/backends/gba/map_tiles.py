"""A plane of a map as distinct 8x8 tiles, and a grid of references to them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import lcm, prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gbasim import registers as reg
from gbasim.tiles import TILE, cut

if TYPE_CHECKING:
    from scenarios.maps.animation import Clock, Phase
    from scenarios.maps.grid import Rect
    from scenarios.maps.planes import Plane
    from scenarios.maps.tilemap import TileMap

# A reference is a tile's number above the 16 bits of a screen entry, which hold its flips.
NUMBER_SHIFT = 16
FLIP_BITS = reg.MAP_HFLIP | reg.MAP_VFLIP
MAX_FRAMES = 256  # of a tile that animations of different timings meet in

_CHUNK = 16  # references are kept in squares of this side, and painted when first wanted
_MAX_CHUNKS = 2048
_MAX_SURVEY = 1 << 17  # places; the tiles of a larger plane are found as they come into view
_UNPAINTED = -1
_MIRRORS = ((0, 1, 1), (reg.MAP_HFLIP, 1, -1), (reg.MAP_VFLIP, -1, 1), (FLIP_BITS, -1, -1))


class Tile(NamedTuple):
    """(n, 8, 8) slots of the map's palette: a frame for each combination of its clocks' frames."""

    frames: np.ndarray
    clocks: tuple[Clock, ...] = ()

    def frame(self, phase: Phase) -> int:
        index = 0
        for clock in self.clocks:
            index = index * len(clock) + phase.get(clock, 0)
        return index


class PlaneTiles:
    """Areas here are in tiles of Tiled's picture of the map. Tile 0 is blank."""

    def __init__(self, tilemap: TileMap, plane: Plane) -> None:
        self.tilemap, self.plane = tilemap, plane
        self.tiles: list[Tile] = []
        self._known: dict[tuple[Clock, ...], dict[bytes, int]] = {}
        self._chunks: dict[tuple[int, int], np.ndarray] = {}
        self._version = tilemap.version
        self.is_complete = False  # whether `tiles` has all that the plane showed at first
        self._refer(np.zeros((1, 1, TILE, TILE), np.uint16), ())

    def period(self) -> tuple[int, int]:
        """After how many tiles the plane repeats outside `extent`; 0 if it is blank there."""
        across, down = (lcm(pixels, TILE) // TILE for pixels in self.plane.period(self.tilemap))
        return across, down

    def extent(self) -> Rect:
        """The area that shows anything, and one period more on each side."""
        left, top, columns, rows = _in_tiles(self.plane.box(self.tilemap))
        across, down = self.period()
        return left - across, top - down, columns + 2 * across, rows + 2 * down

    def survey(self) -> None:
        """Find all its tiles now, unless it is huge."""
        area = self.extent()
        if area[2] * area[3] <= _MAX_SURVEY:
            self.references(area)
            self.is_complete = True

    def least_bytes(self) -> int:
        """The VRAM that the tiles found so far take, if their colours can be put in banks."""
        is_deep = any(np.count_nonzero(np.unique(tile.frames)) >= 16 for tile in self.tiles)
        return len(self.tiles) * TILE * (8 if is_deep else 4)

    def texture_tiles(self) -> list[np.ndarray]:
        """The (n, 8, 8) tiles that each of the map's textures in use makes by itself."""
        found = []
        for stamp in self.tilemap.atlas.stamps.values():
            rows = stamp.top % TILE, -stamp.bottom % TILE
            pixels = np.pad(stamp.pixels, (rows, (stamp.left % TILE, -stamp.right % TILE)))
            found.append(cut(pixels).reshape(-1, TILE, TILE))
        return found

    def references(self, area: Rect) -> np.ndarray:
        """The (rows, columns) references of an area. New tiles join `tiles`."""
        self._forget_changes()
        result = np.full(area[:1:-1], _UNPAINTED, np.int64)
        for key, inside, place in _chunks_in(area):
            if key in self._chunks:
                result[place] = self._chunks[key][inside]
        if (result == _UNPAINTED).any():
            self._paint_missing(area, result)
        return result

    def _paint_missing(self, area: Rect, result: np.ndarray) -> None:
        for key, inside, place in _chunks_in(area):
            if key not in self._chunks:
                if len(self._chunks) == _MAX_CHUNKS:
                    del self._chunks[next(iter(self._chunks))]
                self._chunks[key] = np.full((_CHUNK, _CHUNK), _UNPAINTED)
            part = self._chunks[key][inside]
            if part.min() == _UNPAINTED:
                rows, columns = np.nonzero(part == _UNPAINTED)
                top, left = int(rows[0]), int(columns.min())
                stale = part[top : rows[-1] + 1, left : columns.max() + 1]
                corner = area[0] + place[1].start + left, area[1] + place[0].start + top
                stale[...] = self._paint((*corner, stale.shape[1], stale.shape[0]))
            result[place] = part

    def _forget_changes(self) -> None:
        damage = self.tilemap.damage_since(self._version)
        self._version = self.tilemap.version
        if damage is None:
            self._chunks.clear()
        for rect in damage or ():
            for key, inside, _ in _chunks_in(_in_tiles(rect)):
                if key in self._chunks:
                    self._chunks[key][inside] = _UNPAINTED

    def _paint(self, area: Rect) -> np.ndarray:
        left, top, columns, rows = area
        pixels = left * TILE, top * TILE, columns * TILE, rows * TILE
        paintings: dict[frozenset[tuple[Clock, int]], np.ndarray] = {}

        def painted(phase: Phase) -> np.ndarray:
            key = frozenset((clock, frame) for clock, frame in phase.items() if frame)
            if key not in paintings:
                paintings[key] = cut(self.plane.paint(self.tilemap, pixels, phase))
            return paintings[key]

        result = np.zeros((rows, columns), np.int64)
        for clocks, where in self._by_clocks(pixels):
            combinations = product(*(range(len(clock)) for clock in clocks))
            phases = (dict(zip(clocks, frames, strict=True)) for frames in combinations)
            tiles = np.stack([painted(phase)[where] for phase in phases], axis=1)
            moves = (tiles != tiles[:, :1]).any(axis=(1, 2, 3))
            found = np.empty(len(tiles), np.int64)
            found[~moves] = self._refer(tiles[~moves, :1], ())
            found[moves] = self._refer(tiles[moves], clocks)
            result[where] = found
        return result

    def _by_clocks(self, pixels: Rect) -> list[tuple[tuple[Clock, ...], np.ndarray]]:
        """Masks that split an area's tiles by the animations that reach into them."""
        shape = pixels[3] // TILE, pixels[2] // TILE
        reached: dict[Clock, np.ndarray] = {}
        for clock, (x, y, width, height) in self.plane.animated(self.tilemap, pixels):
            left, top, columns, rows = _in_tiles((x - pixels[0], y - pixels[1], width, height))
            mask = reached.setdefault(clock, np.zeros(shape, bool))
            mask[max(0, top) : max(0, top + rows), max(0, left) : max(0, left + columns)] = True
        groups: list[tuple[tuple[Clock, ...], np.ndarray]] = [((), np.ones(shape, bool))]
        for clock, mask in sorted(reached.items()):
            split = []
            for clocks, where in groups:
                if clocks and prod(map(len, clocks)) * len(clock) > MAX_FRAMES:
                    split.append((clocks, where))
                else:
                    split += [(clocks, where & ~mask), ((*clocks, clock), where & mask)]
            groups = [group for group in split if group[1].any()]
        return groups

    def _refer(self, tiles: np.ndarray, clocks: tuple[Clock, ...]) -> list[int]:
        """A reference for each of (n, frames, 8, 8) tiles."""
        known = self._known.setdefault(clocks, {})
        references = []
        for frames in tiles:
            key = frames.tobytes()
            if key not in known:
                for flips, down, across in _MIRRORS:
                    mirrored = frames[:, ::down, ::across].tobytes()
                    known.setdefault(mirrored, len(self.tiles) << NUMBER_SHIFT | flips)
                self.tiles.append(Tile(frames.copy(), clocks))
            references.append(known[key])
        return references


def _in_tiles(pixels: Rect) -> Rect:
    """The tiles that a rectangle of pixels touches."""
    x, y, width, height = pixels
    left, top = x // TILE, y // TILE
    return left, top, -(-(x + width) // TILE) - left, -(-(y + height) // TILE) - top


_Slices = tuple[slice, slice]


def _chunks_in(area: Rect) -> Iterator[tuple[tuple[int, int], _Slices, _Slices]]:
    """Each chunk that meets an area, and their common part within the chunk and the area."""
    for row, rows, down in _spans(area[1], area[3]):
        for column, columns, across in _spans(area[0], area[2]):
            yield (column, row), (rows, columns), (down, across)


def _spans(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    at, end = start, start + length
    while at < end:
        chunk, first = divmod(at, _CHUNK)
        count = min(_CHUNK - first, end - at)
        yield chunk, slice(first, first + count), slice(at - start, at - start + count)
        at += count
