"""Tiled's objects: where they stand, which cells they cover, and how tile objects look."""

import math
from typing import Any

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.pictures import Picture
from scenarios.maps.grid import Cell, Grid
from scenarios.maps.layers import Layer
from scenarios.maps.objects import MapObject, Standing
from scenarios.maps.shapes import Shape
from scenarios.maps.textures import (
    Atlas,
    Stamp,
    Texture,
    flipped,
    number_of,
    stated_enterable,
    stated_one_way,
)
from scenarios.maps.tiled.model import Object
from scenarios.maps.tiled.tilesets import Tilesets

MAX_AREA_CELLS = 1 << 20  # in the boxes around all of a map's areas
MAX_OBJECT_SIDE = 1024  # of a scaled tile object
MAX_POLYGON_POINTS = 1024


def nearest_pixel(value: float) -> int:
    """Halves round up, as in Tiled."""
    return math.floor(value + 0.5)


def _pairs(points: np.ndarray) -> tuple[tuple[float, float], ...]:
    return tuple(zip(points.real.tolist(), points.imag.tolist(), strict=True))


class ObjectPlacer:
    """Turns objects into grid pixels. Points are complex numbers, so rotation is a product."""

    def __init__(self, grid: Grid, atlas: Atlas, tilesets: Tilesets) -> None:
        self._grid = grid
        self._atlas = atlas
        self._tilesets = tilesets
        self._stamps: dict[tuple[int, complex, complex, float], Stamp] = {}
        self._area = 0

    def place(self, item: Object, layer: Layer) -> tuple[MapObject, Standing | None]:
        """An object, and its sprite if it is visible."""
        shape, gid = item.shape, self._tilesets.gid_of(item)
        at = self._project(complex(shape.x, shape.y)) + complex(*layer.offset)
        rotation = complex(np.round(np.exp(1j * math.radians(shape.rotation)), 12))
        texture = self._tilesets.texture(gid) if gid else None
        properties = {**(texture.properties if texture else {}), **item.properties}
        if stated_enterable(properties) is None and layer.enterable is not None:
            properties["enterable"] = layer.enterable
        if stated_one_way(layer.properties) and stated_one_way(properties) is None:
            properties["one_way"] = True
        exact = item.id, shape, (at.real, at.imag)
        if texture is None:
            cell, cells = self._area_cells(shape, at, rotation)
            corners = at + (self._project(shape.corners()) - self._project(0j)) * rotation
            drawn = _pairs(corners if len(corners) else np.array([at])), layer.name
            area = MapObject(item.name, item.type, cell, cells, None, properties, *exact, *drawn)
            return area, None

        height, width = texture.picture.pixels.shape
        size = complex(shape.width or width, shape.height or height)
        corner = -self._anchor(gid, size)
        # The object's foot is the middle of the cell that it would fill as a tile.
        rise = min(self._grid.height, size.imag) / 2
        foot = at + (corner + size.real / 2 + (size.imag - rise) * 1j) * rotation
        cell = self._grid.cell_at(foot.real, foot.imag)
        kind = item.type or texture.type
        corners = at + (corner + np.array([0, size.real, size, size.imag * 1j])) * rotation
        drawn = _pairs(corners), layer.name
        map_object = MapObject(
            item.name, kind, cell, (cell,), number_of(gid), properties, *exact, *drawn
        )
        if not (item.visible and item.opacity > 0 and layer.visible):
            return map_object, None
        if size == complex(width, height) and rotation == 1:
            stamp, at = self._atlas.stamp(gid), at + corner + height * 1j
        else:
            key = gid, corner, size, shape.rotation
            if key not in self._stamps:
                self._stamps[key] = self._transformed(gid, corner, size, rotation)
            stamp = self._stamps[key]
        left, top = nearest_pixel(at.real) + stamp.left, nearest_pixel(at.imag) + stamp.top
        depth = nearest_pixel(foot.imag)
        opacity = min(item.opacity, 1)
        return map_object, Standing(stamp.pixels, left, top, depth, map_object, opacity)

    def _area_cells(
        self, shape: Shape, at: complex, rotation: complex
    ) -> tuple[Cell, tuple[Cell, ...]]:
        """The cell that a shape stands on, and those that it covers."""
        if len(shape.points) > MAX_POLYGON_POINTS:
            cause = f"it has {len(shape.points):,} points, and the limit is {MAX_POLYGON_POINTS:,}"
            raise InputError(cause, fix="Simplify the polygon, or split it.")
        outline = at + (self._project(shape.outline()) - self._project(0j)) * rotation
        middle = outline.mean() if len(outline) else at
        cell = self._grid.cell_at(middle.real, middle.imag)
        cells = self._covered(outline) or (cell,)
        return cell if cell in cells else cells[len(cells) // 2], cells

    def _project(self, point: Any) -> Any:
        """On an isometric map Tiled measures along the diamond's axes, in tile heights."""
        if self._grid.orientation != "isometric":
            return point
        across = (point.real - point.imag) / self._grid.height + 1
        return across * self._grid.width / 2 + (point.real + point.imag) * 0.5j

    def _anchor(self, gid: int, size: complex) -> complex:
        name = self._tilesets.tileset(gid).alignment
        if name == "unspecified":
            name = "bottom" if self._grid.orientation == "isometric" else "bottomleft"
        across = 0 if name.endswith("left") else 1 if name.endswith("right") else 0.5
        down = 0 if name.startswith("top") else 1 if name.startswith("bottom") else 0.5
        return complex(across * size.real, down * size.imag)

    def _transformed(self, gid: int, corner: complex, size: complex, rotation: complex) -> Stamp:
        """A tile scaled to `size` at `corner`, then turned about (0, 0), without smoothing."""
        if not 0 < min(size.real, size.imag) <= max(size.real, size.imag) <= MAX_OBJECT_SIDE:
            cause = f"it is scaled to {size.real:g}x{size.imag:g} pixels"
            raise InputError(cause, fix=f"Each must be from 1 to {MAX_OBJECT_SIDE:,}.")
        texture = self._tilesets.texture(gid)
        pixels = flipped(texture.picture.pixels, gid)
        height, width = pixels.shape
        scale_x, scale_y = size.real / width, size.imag / height
        if self._tilesets.tileset(gid).keeps_aspect:  # as large as fits, in the middle
            scale_x = scale_y = min(scale_x, scale_y)
            fitted = complex(width, height) * scale_x
            corner, size = corner + (size - fitted) / 2, fitted
        corner += complex(texture.offset[0] * scale_x, texture.offset[1] * scale_y)
        box = (corner + np.array([0, size.real, size.imag * 1j, size])) * rotation
        xs = np.arange(math.floor(box.real.min()), math.ceil(box.real.max()))
        ys = np.arange(math.floor(box.imag.min()), math.ceil(box.imag.max()))
        self._tilesets.count_pixels(len(xs) * len(ys))
        source = (xs + 0.5 + (ys[:, None] + 0.5) * 1j) / rotation - corner
        columns = np.floor(source.real / scale_x).clip(-1, width).astype(int)
        rows = np.floor(source.imag / scale_y).clip(-1, height).astype(int)
        picture = Picture(np.pad(pixels, (0, 1))[rows, columns], texture.picture.palette)
        return self._atlas.prepare(Texture(picture, (int(xs[0]), int(ys[-1]) + 1)))

    def _covered(self, outline: np.ndarray) -> tuple[Cell, ...]:
        """The cells whose middle is inside an outline."""
        if len(outline) < 3:
            return ()
        grid = self._grid
        left, top = math.floor(outline.real.min()), math.floor(outline.imag.min())
        right, bottom = math.ceil(outline.real.max()), math.ceil(outline.imag.max())
        self._area += ((right - left) // grid.width + 1) * ((bottom - top) // grid.height + 1)
        if self._area > MAX_AREA_CELLS:
            cause = f"the map's areas span more cells than the limit of {MAX_AREA_CELLS:,}"
            raise InputError(cause, fix="Make them smaller, or use a tile layer.")
        corners = grid.corners_in(left - grid.width, top - grid.height, right, bottom)
        found: np.ndarray = np.fromiter(corners, np.dtype((np.int64, 4)))
        x, y = found[:, 2] + grid.width / 2, found[:, 3] + grid.height / 2
        inside = np.zeros(len(found), bool)
        for start, end in zip(outline, np.roll(outline, 1), strict=True):
            if start.imag != end.imag:
                slope = (end.real - start.real) / (end.imag - start.imag)
                crosses = (start.imag > y) != (end.imag > y)
                inside ^= crosses & (x < start.real + (y - start.imag) * slope)
        return tuple((x, y) for x, y in found[inside, :2].tolist())
