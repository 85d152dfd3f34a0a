"""The map that the actors stand on, and the camera that looks at it.

The world's coordinates are the screen's as the map first shows. `scroll` is how far the camera has
moved since, so an actor is on the screen at its place less the scroll.
"""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, floor
from typing import TYPE_CHECKING

import numpy as np

from beamcore.errors import InputError
from scenarios.context import RunContext
from scenarios.format.scene import MapTable
from scenarios.world.art import Colour, Image, Palette
from scenarios.world.catalogue import Catalogue, look_up
from scenarios.world.drawable import Drawable
from scenarios.world.geometry import Point, centre, snap_to_pixel
from scenarios.world.scenery import Screen

if TYPE_CHECKING:
    from scenarios.maps.collision import CollisionGrid
    from scenarios.maps.grid import Cell
    from scenarios.maps.objects import Standing
    from scenarios.maps.tilemap import TileMap

MAX_PROBES = 4096  # points tested for a blocked cell along one move
UNSEEN_SHARE = 4  # colours in view count this many times as much as the rest of a map's


class Prop(Drawable):
    """A part of the map that can hide an actor, such as a tree."""

    __slots__ = ("stands_at",)
    stands_at: int

    def baseline(self) -> float:
        return self.stands_at


class MapView:
    """A scenario's maps, of which one shows at a time."""

    def __init__(
        self,
        run: RunContext,
        size: tuple[int, int],
        screen: Screen,
        catalogue: Catalogue,
        expect_actor: Callable[[str], None],
    ) -> None:
        self._size, self._screen = size, screen
        self.map: TileMap | None = None
        self.settings = MapTable.model_construct()
        self.scroll = (0, 0)
        self.follow: str | None = None
        self._shift = (0, 0)  # from the world to the map's grid, which stays put if it is resized
        self._backdrop: tuple[Colour, ...] | None = None  # what the last map set
        self._collisions: dict[TileMap, CollisionGrid] = {}
        self._palettes: dict[TileMap, Palette] = {}
        self._images: dict[int, Image] = {}
        self._props: tuple[list[Standing], list[Drawable]] = [], []
        scenario = run.source.scenario
        self._prop_serial = len(scenario.actors)  # so props are dropped before declared actors
        self._tables = ({"map": scenario.map} if scenario.map else {}) | scenario.maps
        self.maps: dict[str, TileMap] = {}
        for name, table in self._tables.items():
            from scenarios.world.map_builder import build_map  # here, as most scenes have no map

            place = ("map",) if table is scenario.map else ("maps", name)
            self.maps[name] = build_map(name, table, place, run.source, catalogue)
            if table.follow is not None:
                with run.source.at(*place, "follow"):
                    expect_actor(table.follow)
            for notice in self.maps[name].notices:
                run.notices.add(notice)
        if self.maps:
            self.show(next(iter(self.maps)))

    def show(self, which: str | TileMap) -> None:
        """Change to another map, by name or made by a script, with its own camera."""
        self.map = look_up("map", which, self.maps) if isinstance(which, str) else which
        name = next((name for name, known in self.maps.items() if known is self.map), "")
        self.settings = self._tables.get(name) or MapTable()
        x, y = self.settings.camera or self.map.centred_camera(*self._size)
        self._shift = x - self.map.origin[0], y - self.map.origin[1]
        self.scroll, self.follow = (0, 0), self.settings.follow
        self._images.clear()
        self._props = [], []
        self._show_background(self.map.background)

    def _show_background(self, colour: Colour | None) -> None:
        """A map's background colour is the backdrop, unless the scenario has set its own."""
        screen = self._screen
        if screen.gradient is self._backdrop and (colour or self._backdrop):
            screen.gradient = self._backdrop = (colour or (0, 0, 0),)

    def require(self) -> TileMap:
        if self.map is None:
            raise InputError("there is no map, and so no cells", fix="Add a [map] table.")
        return self.map

    def palette(self, tilemap: TileMap | None = None) -> Palette:
        """A map's colours. It returns a new palette once a texture has added a colour."""
        tilemap = tilemap or self.require()
        known = self._palettes.get(tilemap)
        if known is None or len(known.colours) != len(tilemap.palette):
            size = self._size
            camera = self.camera if tilemap is self.map else tilemap.centred_camera(*size)
            view = tilemap.paint(*camera, *size)
            known = Palette.of(tilemap.name, view, tilemap.palette, dither=self.settings.dither)
            known.uses[1:] += 1 + known.uses.sum() // (len(known.uses) * UNSEEN_SHARE)
            self._palettes[tilemap] = known
        return known

    @property
    def offset(self) -> tuple[int, int]:
        """From the world to Tiled's picture of the map."""
        x, y = self.map.origin if self.map else (0, 0)
        return x + self._shift[0], y + self._shift[1]

    @property
    def camera(self) -> tuple[int, int]:
        """The screen's top left in Tiled's picture of the map. Setting it ends following."""
        x, y = self.offset
        return x + self.scroll[0], y + self.scroll[1]

    @camera.setter
    def camera(self, point: Point) -> None:
        x, y = self.offset
        self.scroll, self.follow = (floor(point[0]) - x, floor(point[1]) - y), None

    def centre_on(self, drawable: Drawable) -> None:
        """Put a drawable in the middle of the screen, as far as the map reaches."""
        scroll = []
        for axis, middle in enumerate(centre(drawable.rectangle())):
            screen, start = self._size[axis], self.offset[axis]
            camera = floor(middle) - screen // 2 + start
            if self.map:
                slack = self.map.pixel_size[axis] - screen
                camera = max(0, min(slack, camera)) if slack >= 0 else slack // 2
            scroll.append(camera - start)
        self.scroll = scroll[0], scroll[1]

    def to_world(self, point: Point) -> Point:
        """Where a point of the screen is in the world."""
        return point[0] + self.scroll[0], point[1] + self.scroll[1]

    def cell_at(self, point: Point) -> Cell:
        x, y = self.offset
        return self.require().cell_at(point[0] + x, point[1] + y)

    def middle(self, cell: Cell) -> Point:
        (x, y), (left, top) = self.require().cell_centre(cell), self.offset
        return x - left, y - top

    def is_outside(self, cell: Cell, side_view: bool) -> bool:
        """Whether a cell is off the map. In a side view, the sky above it does not count."""
        tilemap = self.require()
        return not tilemap.contains(
            (cell[0], max(cell[1], tilemap.bounds[1])) if side_view else cell
        )

    @property
    def grid_offset(self) -> tuple[int, int]:
        """From the world to the pixels of the map's grid."""
        return self._shift

    def collisions(self) -> CollisionGrid:
        """What is solid in a side view of the map that shows."""
        if (tilemap := self.require()) not in self._collisions:
            from scenarios.maps.collision import CollisionGrid

            self._collisions[tilemap] = CollisionGrid(tilemap)
        return self._collisions[tilemap]

    def enterable(self, cell: Cell) -> bool:
        return self.require().enterable(cell)

    def clear(self, start: Point, end: Point) -> bool:
        """Whether a straight way enters no blocked cell. Leaving one is allowed."""
        x, y = start
        dx, dy = end[0] - x, end[1] - y
        probes = min(MAX_PROBES, max(1, ceil(snap_to_pixel(max(abs(dx), abs(dy))))))
        cells = {
            self.cell_at((snap_to_pixel(x + dx * n / probes), snap_to_pixel(y + dy * n / probes)))
            for n in range(1, probes + 1)
        }
        return all(map(self.enterable, cells - {self.cell_at(start)}))

    def slide(self, start: Point, move: Point) -> Point:
        """A move, or else what is left of it along one axis, that enters no blocked cell."""
        if self.map is None:
            return move
        for dx, dy in move, (move[0], 0), (0, move[1]):
            if (dx or dy) and self.clear(start, (start[0] + dx, start[1] + dy)):
                return dx, dy
        return 0, 0

    def props(self) -> list[Drawable]:
        """The standing things in view, from back to front."""
        if self.map is None:
            return []
        things = self.map.standing(*self.camera, *self._size)
        known = self._props[0]
        if len(things) != len(known) or any(a is not b for a, b in zip(things, known, strict=True)):
            self._props = things, [self._prop(thing, self.map) for thing in things]
        return self._props[1]

    def _prop(self, thing: Standing, tilemap: TileMap) -> Drawable:
        if id(thing.pixels) not in self._images:
            # Its own few colours, so that it can be a 16-colour sprite.
            used = np.union1d(0, thing.pixels)
            pixels = used.searchsorted(thing.pixels)
            colours = tilemap.palette[used]
            palette = Palette.of(tilemap.name, pixels, colours, dither=self.settings.dither)
            self._images[id(thing.pixels)] = Image(pixels, palette, tilemap.name)
        left, top = self.offset
        cell = thing.source[1] if isinstance(thing.source, tuple) else thing.source.cell
        picture = self._images[id(thing.pixels)]
        prop = Prop(f"the scenery on cell {cell}", picture, (thing.left - left, thing.top - top))
        prop.stands_at, prop.serial = thing.depth - top, self._prop_serial
        prop.opacity = thing.opacity
        return prop
