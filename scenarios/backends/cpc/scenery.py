"""The layers and the map as stencils on the screen. They scroll by whole bytes and lines."""

from __future__ import annotations

from math import floor, gcd
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES
from scenarios.backends.cpc.pens import Pens, Stencil
from scenarios.world.art import Image
from scenarios.world.scenery import Layer
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.animation import Clock
    from scenarios.maps.grid import Rect
    from scenarios.maps.planes import Plane
    from scenarios.maps.tilemap import TileMap

#: A stencil, its column and line, and whether it repeats from there across and down.
Patch = tuple[Stencil, int, int, bool, bool]

BLOCK_COLUMNS, BLOCK_LINES = 32, 64
MAX_STENCILS = 512  # that a plane keeps, of 4 KB each
_RANK = itemgetter(0)


class _Block(NamedTuple):
    """A rectangle of a plane, with a stencil for each set of frames that its tiles have shown."""

    area: Rect
    clocks: tuple[Clock, ...]
    stencils: dict[tuple[int | None, ...], Stencil]


class MapCanvas:
    """A plane in blocks. Each is painted when it first shows, and again only if it changes."""

    def __init__(self, world: World, pens: Pens, plane: Plane) -> None:
        self._world, self._pens, self._plane = world, pens, plane
        self._blocks: dict[tuple[int, int], _Block] = {}
        self._map: TileMap | None = None
        self._version = self._painted = 0

    def at(self, column: int, line: int) -> list[Patch]:
        """The blocks of the screen whose top left is at this byte and line of the plane."""
        tilemap = self._world.view.require()
        self._drop_changed(tilemap)
        return [
            (self._stencil(tilemap, column + left, line + top), left, top, False, False)
            for top in range(-(line % BLOCK_LINES), SCREEN_LINES, BLOCK_LINES)
            for left in range(-(column % BLOCK_COLUMNS), SCREEN_COLUMNS, BLOCK_COLUMNS)
        ]

    def _drop_changed(self, tilemap: TileMap) -> None:
        damage = tilemap.damage_since(self._version) if tilemap is self._map else None
        self._map, self._version = tilemap, tilemap.version
        if damage is None or self._painted > MAX_STENCILS:
            self._blocks, self._painted = {}, 0
            return
        for x, y, width, height in damage:
            for corner, block in list(self._blocks.items()):
                left, top, across, down = block.area
                if x - across < left < x + width and y - down < top < y + height:
                    self._painted -= len(self._blocks.pop(corner).stencils)

    def _stencil(self, tilemap: TileMap, column: int, line: int) -> Stencil:
        if (block := self._blocks.get((column, line))) is None:
            per_byte = self._pens.per_byte
            area = column * per_byte, line, BLOCK_COLUMNS * per_byte, BLOCK_LINES
            clocks = {clock for clock, _ in self._plane.animated(tilemap, area)}
            block = self._blocks[column, line] = _Block(area, tuple(clocks), {})
        frames = tuple(map(tilemap.phase.get, block.clocks)) if block.clocks else ()
        if (stencil := block.stencils.get(frames)) is None:
            pixels = self._plane.paint(tilemap, block.area, tilemap.phase)
            stencil = block.stencils[frames] = self._pens.pack(pixels, self._world.view.palette())
            self._painted += 1
        return stencil


class Scenery:
    def __init__(self, world: World, pens: Pens) -> None:
        self._world, self._pens = world, pens
        self._planes: tuple[Plane, ...] = ()
        self._canvases: dict[Plane, MapCanvas] = {}
        self._widened: dict[Layer, Image] = {}
        self._shown: list[tuple] = []

    def repaint(self) -> list[Patch] | None:
        """The screen without its drawables, from back to front, if that has changed."""
        wanted = self._back_to_front()
        if wanted == self._shown:
            return None
        self._shown = wanted
        patches = []
        for source, column, line, _ in wanted:
            if isinstance(source, Layer):
                patches.append(self._layer(source, column, line))
            else:
                patches += source.at(column, line)
        return patches

    def _back_to_front(self) -> list[tuple]:
        """Each visible layer or canvas, with its scroll in bytes and lines, and its version."""
        world, map_view, per_byte = self._world, self._world.view, self._pens.per_byte
        ranked: list[tuple[tuple, tuple]] = []
        for layer in world.layers.values():
            if layer.visible and layer.opacity > 0:
                x, y = layer.offset(map_view.scroll)
                rank = -layer.priority, layer.order
                ranked.append((rank, (layer, floor(x) // per_byte, floor(y), 0)))
        if tilemap := map_view.map:
            if (planes := map_view.planes()) is not self._planes:
                self._set_planes(planes)
            version = tilemap, tilemap.version, tilemap.phase
            rank, camera = (-map_view.settings.priority, 0), map_view.camera
            for plane, canvas in self._canvases.items():
                x, y = plane.camera(tilemap, camera, world.size)
                ranked.append((rank, (canvas, x // per_byte, y, version)))
        ranked.sort(key=_RANK)
        return [view for _, view in ranked]

    def _set_planes(self, planes: tuple[Plane, ...]) -> None:
        self._planes = planes
        self._canvases = {
            plane: self._canvases.get(plane) or MapCanvas(self._world, self._pens, plane)
            for plane in planes
            if not plane.overhead
        }

    def _layer(self, layer: Layer, column: int, line: int) -> Patch:
        across, down = layer.repeats
        stencil = self._pens.stencil(self._in_whole_bytes(layer) if across else layer.picture)
        left = _start(column, stencil.columns, SCREEN_COLUMNS, across)
        top = _start(line, stencil.lines, SCREEN_LINES, down)
        return stencil, left, top, bool(across), bool(down)

    def _in_whole_bytes(self, layer: Layer) -> Image:
        """A repeating picture, with enough copies across to end on a byte's edge."""
        picture, per_byte = layer.picture, self._pens.per_byte
        if picture.width % per_byte == 0:
            return picture
        if layer not in self._widened:
            copies = per_byte // gcd(picture.width, per_byte)
            self._widened[layer] = Image(np.tile(picture.pixels, copies), picture.palette)
        return self._widened[layer]


def _start(scroll: int, size: int, screen: int, repeats: bool) -> int:
    """Where a picture's first copy starts along one axis. One that is far off is brought near."""
    return -(scroll % size) if repeats else max(-size, min(screen, -scroll))
