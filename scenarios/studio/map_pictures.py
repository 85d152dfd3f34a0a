"""RGBA pictures of any part of a map: its art, and what stops actors or sets off events."""

import functools
import itertools
import time
from collections.abc import Callable, Iterator

import numpy as np

from scenarios.backends.inspection import rgba
from scenarios.maps.areas import Area
from scenarios.maps.collision import NONE, Profile
from scenarios.maps.grid import Cell, Grid, Point, Rect
from scenarios.maps.tilemap import TileMap
from scenarios.runtime.runner import Runner
from scenarios.world.geometry import Box

OPEN, EVENT, SOLID, ONE_WAY = range(4)
KINDS = {SOLID: "Solid", ONE_WAY: "One-way", EVENT: "Event"}
COLOURS = np.array([(0, 0, 0), (255, 214, 64), (255, 56, 56), (64, 224, 255)], np.uint8)
INSIDE_ALPHA, EDGE_ALPHA = 100, 240
PLATFORM_ROWS = 3  # only the first stops a fall, but one row is hard to see
CHUNK = 256  # pixels
SLICE_SECONDS = 0.03  # the time spent making chunks in one redraw


def art(run: Runner, area: Rect) -> np.ndarray:
    """The map in the artist's colours. `area` is in the pixels of Tiled's picture of it."""
    tilemap = run.world.view.require()
    slots = tilemap.paint(*area, phase={})
    for sprite in tilemap.sprites_in(area, {}):
        _paste(slots, sprite.pixels, sprite.rect[0] - area[0], sprite.rect[1] - area[1])
    return rgba(tilemap.palette[slots], slots > 0)


def collisions(run: Runner, area: Rect) -> np.ndarray:
    """Each pixel's kind, as the scene's own collision has it."""
    view, scenario = run.world.view, run.source.scenario
    tilemap = view.require()
    by_pixel = view.side_view and tilemap.grid.orientation == "orthogonal"
    entered = {event.enters for event in scenario.events}
    named = [Area(name, list(view.maps.values())) for name in entered if isinstance(name, str)]
    kinds = np.zeros((area[3], area[2]), np.uint8)
    for cell, x, y in cells_in(tilemap, area):
        at = x - area[0], y - area[1]
        if cell in entered or any(each.contains(tilemap, cell) for each in named):
            _paste(kinds, _cell_shape(tilemap.grid, cell) * np.uint8(EVENT), *at)
        if by_pixel:
            if profile := view.collisions().profile(cell):
                _paste(kinds, _profile_kinds(profile, tilemap.grid.height), *at)
        elif not tilemap.enterable(cell):
            _paste(kinds, _cell_shape(tilemap.grid, cell) * np.uint8(SOLID), *at)
    return kinds


def collision_overlay(run: Runner, area: Rect) -> np.ndarray:
    """`collisions` as tints that the art shows through, with firm edges."""
    left, top, width, height = area
    around = collisions(run, (left - 1, top - 1, width + 2, height + 2))
    kinds = around[1:-1, 1:-1]
    neighbours = around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]
    edge = np.any([kinds != other for other in neighbours], axis=0)
    alpha = np.where(kinds == OPEN, 0, np.where(edge, EDGE_ALPHA, INSIDE_ALPHA))
    return np.dstack([COLOURS[kinds], alpha.astype(np.uint8)])


def cells_in(tilemap: TileMap, area: Rect) -> Iterator[tuple[Cell, int, int]]:
    """The map's cells whose boxes touch an area, each with its box's top left."""
    (dx, dy), (width, height) = tilemap.origin, tilemap.tile_size
    left, top = area[0] - dx, area[1] - dy
    edges = left - width, top - height, left + area[2], top + area[3]
    for x, y, across, down in tilemap.grid.corners_in(*edges):
        if tilemap.contains((x, y)):
            yield (x, y), across + dx, down + dy


def _cell_shape(grid: Grid, cell: Cell) -> np.ndarray:
    # With an odd tile size, every other diamond is rounded differently.
    return _shape(grid, grid.from_axes((sum(grid.to_axes(cell)) % 2, 0)))


@functools.lru_cache(8)
def _shape(grid: Grid, cell: Cell) -> np.ndarray:
    """The pixels of a cell's box that belong to it."""
    if grid.orientation == "orthogonal":
        return np.ones((grid.height, grid.width), bool)
    left, top = grid.corner(cell)
    xs, ys = range(left, left + grid.width + 1), range(top, top + grid.height + 1)
    return np.array([[grid.cell_at(x, y) == cell for x in xs] for y in ys])


@functools.lru_cache(256)
def _profile_kinds(profile: Profile, height: int) -> np.ndarray:
    top, bottom, platform = np.array(profile).T
    rows = np.arange(height)[:, None]
    one_way = (platform != NONE) & (platform <= rows) & (rows < platform + PLATFORM_ROWS)
    return np.select([(top <= rows) & (rows < bottom), one_way], [SOLID, ONE_WAY]).astype(np.uint8)


def _paste(target: np.ndarray, pixels: np.ndarray, x: int, y: int) -> None:
    """Copy the pixels that are not 0, as far as they fit."""
    part, window = pixels[max(-y, 0) :, max(-x, 0) :], target[max(y, 0) :, max(x, 0) :]
    rows, columns = min(len(part), len(window)), min(part.shape[1], window.shape[1])
    part = part[:rows, :columns]
    np.copyto(window[:rows, :columns], part, where=part != 0)


class Chunks:
    """A picture of the map in squares. Only those in view are made and kept."""

    def __init__(self, draw: Callable[[Runner, Rect], np.ndarray]) -> None:
        self._draw = draw
        self._made: dict[Point, tuple[object, np.ndarray]] = {}

    def within(
        self, run: Runner, area: Box, seconds: float = SLICE_SECONDS
    ) -> dict[Point, np.ndarray]:
        """The squares that touch an area, by top left. After `seconds`, the rest have to wait."""
        tilemap = run.world.view.require()
        version, deadline = (tilemap, tilemap.version, tilemap.edits), time.perf_counter() + seconds
        # Tall tiles rise above the map's edge, so it has a square more on each side.
        xs, ys = (
            range(
                max(-CHUNK, int(start // CHUNK) * CHUNK),
                int(min(start + length, side + CHUNK)),
                CHUNK,
            )
            for start, length, side in zip(area[:2], area[2:], tilemap.pixel_size, strict=True)
        )
        corners = list(itertools.product(xs, ys))
        self._made = {at: self._made[at] for at in corners if at in self._made}
        for at in corners:
            if at not in self._made or self._made[at][0] != version:
                self._made[at] = version, self._draw(run, (*at, CHUNK, CHUNK))
                if time.perf_counter() > deadline:
                    break
        return {at: pixels for at, (_, pixels) in self._made.items()}
