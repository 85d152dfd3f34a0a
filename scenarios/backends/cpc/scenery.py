"""The layers and the map as one screen of bytes. They scroll by whole bytes and lines."""

from __future__ import annotations

from math import floor, gcd
from typing import TYPE_CHECKING

import numpy as np

from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES
from scenarios.backends.cpc.pens import Pens, Stencil
from scenarios.world.art import Image
from scenarios.world.scenery import Layer
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.animation import Phase
    from scenarios.maps.planes import Plane
    from scenarios.maps.tilemap import TileMap

SHAPE = SCREEN_LINES, SCREEN_COLUMNS


class MapCanvas:
    """The part of a plane that is in view. Only what scrolls in or changes is painted again."""

    def __init__(self, world: World, pens: Pens, plane: Plane) -> None:
        self._world, self._pens, self._plane = world, pens, plane
        self._phase: Phase = {}
        self._planes = np.zeros((2, *SHAPE), np.uint8)
        self._map: TileMap | None = None
        self._version, self._corner = 0, (0, 0)

    def at(self, column: int, line: int) -> Stencil:
        tilemap, per_byte = self._world.view.require(), self._pens.per_byte
        damage = tilemap.damage_since(self._version) if tilemap is self._map else None
        dx, dy = column - self._corner[0], line - self._corner[1]
        self._map, self._version, self._corner = tilemap, tilemap.version, (column, line)
        self._planes = np.roll(self._planes, (-dy, -dx), axis=(1, 2))
        lines, columns = SHAPE
        stale = [(0, 0, -dx, lines), (columns - dx, 0, columns, lines)]
        stale += [(0, 0, columns, -dy), (0, lines - dy, columns, lines)]
        if damage is not None and tilemap.phase != self._phase:
            view = column * per_byte, line, columns * per_byte, lines
            for clock, rect in self._plane.animated(tilemap, view):
                if tilemap.phase.get(clock) != self._phase.get(clock):
                    damage.append(rect)
        self._phase = tilemap.phase
        for x, y, width, height in damage or ():
            right = -(-(x + width) // per_byte)
            stale.append((x // per_byte - column, y - line, right - column, y + height - line))
        for left, top, right, bottom in [(0, 0, columns, lines)] if damage is None else stale:
            self._paint(max(0, left), max(0, top), min(columns, right), min(lines, bottom))
        return Stencil(*self._planes)

    def _paint(self, left: int, top: int, right: int, bottom: int) -> None:
        if left < right and top < bottom:
            map_view, per_byte, (column, line) = self._world.view, self._pens.per_byte, self._corner
            corner = (column + left) * per_byte, line + top
            area = *corner, (right - left) * per_byte, bottom - top
            pixels = self._plane.paint(map_view.require(), area, self._phase)
            self._planes[:, top:bottom, left:right] = self._pens.pack(pixels, map_view.palette())


class Scenery:
    def __init__(self, world: World, pens: Pens) -> None:
        self._world, self._pens = world, pens
        self._canvases: dict[Plane, MapCanvas] = {}
        self._widened: dict[Layer, Image] = {}
        self._shown: list[tuple] = []

    def repaint(self) -> np.ndarray | None:
        """The screen without its drawables, if that has changed."""
        wanted = self._back_to_front()
        if wanted == self._shown:
            return None
        self._shown = wanted
        screen = np.zeros(SHAPE, np.uint8)
        for plane, column, line, _ in wanted:
            if isinstance(plane, Layer):
                data, keep = self._layer(plane, column, line)
            else:
                data, keep = self._canvases[plane].at(column, line)
            screen = screen & keep | data
        return screen

    def _back_to_front(self) -> list[tuple]:
        """Each visible layer or map, with its scroll in bytes and lines, and its version."""
        map_view, per_byte = self._world.view, self._pens.per_byte
        ranked: list[tuple[tuple, tuple]] = []
        for layer in self._world.layers.values():
            if layer.visible and layer.opacity > 0:
                x, y = map(floor, layer.offset(map_view.scroll))
                ranked.append(((-layer.priority, layer.order), (layer, x // per_byte, y, 0)))
        if tilemap := map_view.map:
            planes = [plane for plane in map_view.planes() if not plane.overhead]
            self._canvases = {
                plane: self._canvases.get(plane) or MapCanvas(self._world, self._pens, plane)
                for plane in planes
            }
            version = tilemap, tilemap.version, tilemap.phase
            for plane in planes:
                x, y = plane.camera(tilemap, map_view.camera, self._world.size)
                ranked.append(
                    ((-map_view.settings.priority, 0), (plane, x // per_byte, y, version))
                )
        return [view for _, view in sorted(ranked, key=lambda entry: entry[0])]

    def _layer(self, layer: Layer, column: int, line: int) -> Stencil:
        data, keep = self._pens.stencil(self._in_whole_bytes(layer))
        rows, columns = line + np.arange(SCREEN_LINES), column + np.arange(SCREEN_COLUMNS)
        across, down = layer.repeats
        outside_rows = (rows // len(data) != 0) & (not down)
        outside = outside_rows[:, None] | (columns // data.shape[1] != 0) & (not across)
        rows, columns = rows % len(data), columns % data.shape[1]
        data, keep = (plane.take(rows, 0).take(columns, 1) for plane in (data, keep))
        data[outside], keep[outside] = 0, 0xFF
        return Stencil(data, keep)

    def _in_whole_bytes(self, layer: Layer) -> Image:
        """A repeating picture, with enough copies across to end on a byte's edge."""
        picture, per_byte = layer.picture, self._pens.per_byte
        if not (layer.repeats[0] and picture.width % per_byte):
            return picture
        if layer not in self._widened:
            copies = per_byte // gcd(picture.width, per_byte)
            self._widened[layer] = Image(np.tile(picture.pixels, copies), picture.palette)
        return self._widened[layer]
