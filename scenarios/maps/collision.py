"""What is solid in a side view, to the pixel: tiles, their collision shapes, and objects.

Each cell has a profile, which gives every column of its pixels one solid span and one one-way
surface. Pixels here are the grid's own. Boxes include their left and top edges only.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from scenarios.maps.grid import Cell
from scenarios.maps.objects import MapObject
from scenarios.maps.shapes import Shape, rasterise
from scenarios.maps.textures import (
    Texture,
    flipped,
    number_of,
    stated_enterable,
    stated_one_way,
    ticked,
)
from scenarios.maps.tilemap import TileMap

NONE = -1


class Column(NamedTuple):
    """Rows of a cell, from its top. Each is NONE where there is no such thing."""

    top: int
    bottom: int  # the first row below the solid span
    platform: int


Profile = tuple[Column, ...]  # empty for an open cell


class CollisionGrid:
    """The profiles of an orthogonal map's cells, each worked out when it is first needed."""

    def __init__(self, tilemap: TileMap) -> None:
        self._map = tilemap
        self._width, self._height = tilemap.tile_size
        self.full: Profile = (Column(0, self._height, NONE),) * self._width
        self._version = -1
        self._profiles: dict[Cell, Profile] = {}
        self._masks: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._objects: list[MapObject] = []
        self._object_edges = np.zeros((0, 4))
        self._neighbours: list[Cell] = []

    def sides(self) -> tuple[int, int]:
        """The map's left and right edges."""
        left, _, columns, _ = self._map.bounds
        return left * self._width, (left + columns) * self._width

    def overlaps(self, left: int, top: int, right: int, bottom: int) -> bool:
        """Whether a box holds a solid pixel."""
        return any(
            column.top != NONE and y + column.top < bottom and y + column.bottom > top
            for y, column in self._columns(left, top, right, bottom)
        )

    def floor(self, left: int, right: int, first: int, last: int) -> int | None:
        """The highest row from `first` to `last` at which a solid span or a platform begins."""
        rows = (
            y + row
            for y, column in self._columns(left, first, right, last + 1)
            for row in (column.top, column.platform)
            if row != NONE and first <= y + row <= last
        )
        return min(rows, default=None)

    def ceiling(self, left: int, right: int, first: int, last: int) -> int | None:
        """The lowest row from `first` to `last` that is just below a solid span."""
        rows = (
            y + column.bottom
            for y, column in self._columns(left, first - 1, right, last)
            if column.top != NONE and first <= y + column.bottom <= last
        )
        return max(rows, default=None)

    def _columns(
        self, left: int, top: int, right: int, bottom: int
    ) -> Iterator[tuple[int, Column]]:
        """The columns of the cells that a box touches, each with its cell's top."""
        width, height = self._width, self._height
        first_x, first_y, columns, rows = self._map.bounds
        across = range(max(first_x, left // width), min(first_x + columns, -(-right // width)))
        for y in range(max(first_y, top // height), min(first_y + rows, -(-bottom // height))):
            for x in across:
                part = self.profile((x, y))[max(0, left - x * width) : right - x * width]
                for column in set(part):
                    yield y * height, column

    def profile(self, cell: Cell) -> Profile:
        if self._version != self._map.edits:
            self._refresh()
        if cell not in self._profiles:
            self._profiles[cell] = self._measure(cell)
        return self._profiles[cell]

    def _refresh(self) -> None:
        self._version = self._map.edits
        self._profiles.clear()
        self._objects = [
            thing
            for thing in self._map.objects
            if stated_enterable(thing.properties) is not None or self._is_platform(thing)
        ]
        outlines = [np.array(self._map.grid_outline(thing)) for thing in self._objects]
        edges = [(*points.min(0), *points.max(0)) for points in outlines]
        self._object_edges = np.array(edges).reshape(-1, 4)
        # A tile that is larger than a cell, or offset, has shapes that reach into other cells.
        steps = {(0, 0)}
        shaped = (texture for texture in self._map.textures.values() if texture.shapes)
        for (dx, dy), side in {(t.offset, max(t.picture.pixels.shape)) for t in shaped}:
            across = range(dx // self._width, -(-(dx + side) // self._width))
            down = range((dy - side) // self._height + 1, -(-dy // self._height) + 1)
            steps.update((x, y) for x in across for y in down)
        self._neighbours = sorted(steps)

    def _one_way(self, properties: Mapping[str, Any], *names: str | int) -> bool:
        named = any(name in self._map.platforms for name in (*names, *ticked(properties)))
        return named or bool(stated_one_way(properties))

    def _is_platform(self, thing: MapObject) -> bool:
        return self._one_way(thing.properties, thing.name, thing.type, thing.layer)

    def _measure(self, cell: Cell) -> Profile:
        if (override := self._map.override(cell)) is not None:
            return () if override else self.full
        solid, platform = np.zeros((2, self._height, self._width), bool)
        for step in self._neighbours:
            self._add_tiles((cell[0] - step[0], cell[1] - step[1]), step, solid, platform)
        self._add_objects(cell, solid, platform)
        if not (solid.any() or platform.any()):
            return ()
        tops = np.where(solid.any(0), solid.argmax(0), NONE)
        bottoms = np.where(solid.any(0), self._height - solid[::-1].argmax(0), NONE)
        surfaces = np.where(platform.any(0), platform.argmax(0), NONE)
        return tuple(map(Column, tops.tolist(), bottoms.tolist(), surfaces.tolist()))

    def _add_tiles(self, cell: Cell, step: Cell, solid: np.ndarray, platform: np.ndarray) -> None:
        """Add what the tiles of `cell` put into the cell that is `step` away from it."""
        tiles = self._map.tiles_at(cell)
        if not tiles and step == (0, 0) and not self._map.empty_enterable:
            solid[:] = True
        for layer, code in tiles:
            number = number_of(code)
            texture = self._map.atlas.textures[number]
            properties = {**layer.properties, **texture.properties}
            one_way = self._one_way(properties, number, texture.type, layer.name)
            stated = self._map.atlas.enterable[number]
            stated = layer.enterable if stated is None else stated
            if stated and not one_way:
                if step == (0, 0):  # as a door in a wall, it opens the layers below
                    solid[:] = False
            elif one_way or stated is False or (texture.shapes and self._map.shapes_block):
                target = platform if one_way else solid
                if texture.shapes:
                    areas, lines = self._tile_masks(code, texture)
                    left = step[0] * self._width - texture.offset[0]
                    top = (step[1] - 1) * self._height + len(areas) - texture.offset[1]
                    _paste(target, areas, left, top)
                    _paste(platform, lines, left, top)
                elif step == (0, 0):
                    target[:] = True

    def _tile_masks(self, code: int, texture: Texture) -> tuple[np.ndarray, np.ndarray]:
        """The pixels of a tile's areas, and of its polylines, flipped as the tile is."""
        if code not in self._masks:
            height, width = texture.picture.pixels.shape
            areas, lines = np.zeros((2, height, width), bool)
            for shape in texture.shapes:
                target = lines if _is_line(shape) else areas
                target |= rasterise(shape.placed(), (0, 0, width, height), _is_line(shape))
            self._masks[code] = flipped(areas, code), flipped(lines, code)
        return self._masks[code]

    def _add_objects(self, cell: Cell, solid: np.ndarray, platform: np.ndarray) -> None:
        x, y, width, height = *self._map.grid.corner(cell), self._width, self._height
        left, top, right, bottom = self._object_edges.T
        near = (left < x + width) & (right > x) & (top < y + height) & (bottom > y - 1)
        for index in np.flatnonzero(near):
            thing = self._objects[index]
            points = np.array([complex(*point) for point in self._map.grid_outline(thing)])
            line = _is_line(thing.shape)
            # One row more, to tell a platform's top from its inside where it spans several cells.
            mask = rasterise(points, (x, y - 1, width, height + 1), line)
            if self._is_platform(thing) or (line and not stated_enterable(thing.properties)):
                platform |= mask[1:] & ~mask[:-1]
            else:
                solid[mask[1:]] = not stated_enterable(thing.properties)


def _is_line(shape: Shape | None) -> bool:
    """A polyline that ends where it began is an area."""
    if shape is None or shape.kind != "polyline":
        return False
    return len(shape.points) < 4 or shape.points[0] != shape.points[-1]


def _paste(target: np.ndarray, mask: np.ndarray, left: int, top: int) -> None:
    """Add a mask to a target whose top left is at this pixel of the mask."""
    part = mask[max(top, 0) :, max(left, 0) :]
    window = target[max(-top, 0) :, max(-left, 0) :]
    rows, columns = np.minimum(part.shape, window.shape)
    window[:rows, :columns] |= part[:rows, :columns]
