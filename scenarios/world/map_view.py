"""The map that the actors stand on, and the camera that looks at it.

The world's coordinates are the screen's as the map first shows. `scroll` is how far the camera has
moved since, so an actor is on the screen at its place less the scroll.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from itertools import product
from math import ceil, floor
from operator import is_
from typing import TYPE_CHECKING

from beamcore.errors import InputError
from scenarios.context import RunContext
from scenarios.format.scenario import has_gravity
from scenarios.format.scene import MapTable
from scenarios.world.art import Colour, Palette
from scenarios.world.catalogue import Catalogue, look_up
from scenarios.world.drawable import Drawable
from scenarios.world.geometry import Box, Point, centre, snap_to_pixel
from scenarios.world.props import Prop, PropMaker
from scenarios.world.scenery import Screen

if TYPE_CHECKING:
    from scenarios.maps.areas import Tile
    from scenarios.maps.collision import CollisionGrid
    from scenarios.maps.grid import Cell
    from scenarios.maps.objects import Standing
    from scenarios.maps.planes import Plane
    from scenarios.maps.tilemap import TileMap

MAX_PROBES = 4096  # points tested for a blocked cell along one move
MAX_BOX_SIDE = 512  # pixels of a box that are tested for entering an area
UNSEEN_SHARE = 4  # colours in view count this many times as much as the rest of a map's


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
        self._size, self._screen, self._catalogue = size, screen, catalogue
        self.map: TileMap | None = None
        self.settings = MapTable.model_construct()
        self.scroll = (0, 0)
        self.follow: str | None = None
        self._shift = (0, 0)  # from the world to the map's grid, which stays put if it is resized
        self._backdrop: tuple[Colour, ...] | None = None  # what the last map set
        self._collisions: dict[TileMap, CollisionGrid] = {}
        #: Tiles found by a label. They still mark their places once actors have replaced them.
        self.tile_markers: dict[tuple[TileMap, str], list[Tile]] = {}
        self._palettes: dict[TileMap, Palette] = {}
        self._notices = run.notices
        self._limits: tuple[int, int] | None = None
        self._planes: dict[TileMap, tuple[int, tuple[Plane, ...]]] = {}  # with its layout version
        self._prop_makers: dict[TileMap, PropMaker] = {}
        self._props: tuple[list[Standing], list[Drawable]] = [], []
        self._props_key: object = None  # the view and the state of the map that they are of
        scenario = run.source.scenario
        self.side_view = has_gravity(scenario)
        self._prop_serial = len(scenario.actors)  # so props are dropped before declared actors
        self.tables = ({"map": scenario.map} if scenario.map else {}) | scenario.maps
        self.maps: dict[str, TileMap] = {}
        for name, table in self.tables.items():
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
        self.settings = self.tables.get(name) or MapTable()
        # The camera of a side view leaves at once for its actor, so places may as well be Tiled's.
        from_corner = self.side_view and self.settings.follow is not None
        default = (0, 0) if from_corner else self.map.centred_camera(*self._size)
        x, y = self.settings.camera or default
        self._shift = x - self.map.origin[0], y - self.map.origin[1]
        self.scroll, self.follow = (0, 0), self.settings.follow
        self._props, self._props_key = ([], []), None
        self._show_background(self.map.background)

    def preview(self, name: str, screen: Screen) -> MapView:
        """A copy that shows another map on another screen."""
        other = copy.copy(self)
        other._screen = screen
        other.show(name)
        return other

    def each_map(self) -> list[MapView]:
        """A view of each of the scenario's maps, as it is when it comes to show."""
        return [self.preview(name, copy.copy(self._screen)) for name in self.maps]

    def _show_background(self, colour: Colour | None) -> None:
        """A map's background colour is the backdrop, unless the scenario has set its own."""
        screen = self._screen
        if screen.gradient is self._backdrop and (colour or self._backdrop):
            screen.gradient = self._backdrop = (colour or (0, 0, 0),)

    def require(self) -> TileMap:
        if self.map is None:
            raise InputError("there is no map, and so no cells", fix="Add a [map] table.")
        return self.map

    def labels(self) -> list[str]:
        """The names, classes and true properties in all the maps."""
        self.require()
        return [label for tilemap in self.maps.values() for label in tilemap.labels()]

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

    def limits(self) -> tuple[int, int, int, int]:
        """The least x and y of `scroll` that show only the map's cells, and the greatest."""
        (left, top, width, height), (x, y) = self.require().cells_box, self.offset
        least_x, most_x = _reach(left - x, width - self._size[0])
        least_y, most_y = _reach(top - y, height - self._size[1])
        return least_x, least_y, most_x, most_y

    def centre_on(self, drawable: Drawable) -> None:
        """Put a drawable in the middle of the screen, as far as the map reaches."""
        across, down = centre(drawable.rectangle())
        x, y = floor(across) - self._size[0] // 2, floor(down) - self._size[1] // 2
        if self.map:
            left, top, right, bottom = self.limits()
            x, y = max(left, min(right, x)), max(top, min(bottom, y))
        self.scroll = x, y

    def to_world(self, point: Point) -> Point:
        """Where a point of the screen is in the world."""
        return point[0] + self.scroll[0], point[1] + self.scroll[1]

    def cell_at(self, point: Point) -> Cell:
        grid = (self.map or self.require()).grid
        return grid.cell_at(point[0] + self._shift[0], point[1] + self._shift[1])

    def cells_under(self, box: Box) -> Iterator[Cell]:
        """The cells of an orthogonal map that a box overlaps."""
        left, top, width, height = map(int, box)
        width, height = (max(1, min(MAX_BOX_SIDE, side)) for side in (width, height))
        west, north = self.cell_at((left, top))
        east, south = self.cell_at((left + width - 1, top + height - 1))
        return product(range(west, east + 1), range(north, south + 1))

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
        own = last = self.cell_at(start)
        for n in range(1, probes + 1):
            cell = self.cell_at(
                (snap_to_pixel(x + dx * n / probes), snap_to_pixel(y + dy * n / probes))
            )
            if cell != last and cell != own and not self.enterable(cell):
                return False
            last = cell
        return True

    def slide(self, start: Point, move: Point) -> Point:
        """A move, or else what is left of it along one axis, that enters no blocked cell."""
        if self.map is None:
            return move
        for dx, dy in move, (move[0], 0), (0, move[1]):
            if (dx or dy) and self.clear(start, (start[0] + dx, start[1] + dy)):
                return dx, dy
        return 0, 0

    def set_limits(self, max_planes: int, max_sprites: int) -> None:
        """For a machine with backgrounds. Without any, what is overhead is drawn as props."""
        self._limits = max_planes, max_sprites
        self._planes.clear()
        self._props_key = None

    def planes(self, tilemap: TileMap | None = None) -> tuple[Plane, ...]:
        """A map's flat pictures, from back to front."""
        tilemap = tilemap or self.require()
        if tilemap not in self._planes or self._planes[tilemap][0] != tilemap.layout_version:
            from scenarios.maps.planes import arrange

            planes, notices = arrange(tilemap, self._size, *self._limits or (None, None))
            self._planes[tilemap] = tilemap.layout_version, planes
            for notice in notices:
                self._notices.add(notice)
        return self._planes[tilemap][1]

    @property
    def has_overhead(self) -> bool:
        """Whether the map that shows has a plane in front of the actors."""
        return self.map is not None and self.planes()[-1].overhead

    def props(self) -> list[Drawable]:
        """The parts of the map in view that are drawn among the actors, from back to front."""
        if self.map is None:
            return []
        view = *self.camera, *self._size
        if (key := (view, self.map.version, self.map.phase)) != self._props_key:
            self._props_key, known = key, self._props[0]
            things = self._unflattened(self.map.standing(*view, self._layers_in_planes()))
            if len(things) != len(known) or not all(map(is_, things, known)):
                self._props = things, self._props_of(things)
        props = self._props[1]
        for plane in () if self._limits else self.planes():
            if plane.overhead:
                props = [
                    *props,
                    *self.prop_maker().overhead(plane, view, self.offset, self.palette()),
                ]
        return props

    def _props_of(self, things: list[Standing]) -> list[Drawable]:
        """Those that stay in view are kept, with what a backend has learnt of them."""
        maker, offset = self.prop_maker(), self.offset
        kept = dict(zip(map(id, self._props[0]), self._props[1], strict=True))
        return [kept.get(id(thing)) or maker.standing(thing, offset) for thing in things]

    def all_props(self) -> list[Prop]:
        """The props of the whole map, from back to front, with the frames of animated ones."""
        if self.map is None:
            return []
        props: dict[object, Prop] = {}
        clocks = self.map.atlas.clocks
        for frame in range(max(map(len, clocks), default=1)):
            phase = {clock: frame for clock in clocks if frame < len(clock)}
            for thing in self._unflattened(self.map.all_sprites(phase, self._layers_in_planes())):
                prop = self.prop_maker().standing(thing, self.offset)
                first = props.setdefault(thing.source, prop)
                if frame < len(thing.clock):
                    first.frames[frame] = prop.picture
        return sorted(props.values(), key=Prop.baseline)

    def prop_maker(self) -> PropMaker:
        if (tilemap := self.require()) not in self._prop_makers:
            maker = PropMaker(tilemap, self._catalogue, self._prop_serial, self.settings.dither)
            self._prop_makers[tilemap] = maker
        return self._prop_makers[tilemap]

    def _layers_in_planes(self) -> list[int]:
        return [layer for plane in self.planes() for layer in plane.layers]

    def _unflattened(self, things: list[Standing]) -> list[Standing]:
        """Those that are not drawn into a plane."""
        for plane in self.planes():
            if plane.objects:
                things = [thing for thing in things if thing.source not in plane.objects]
        return things


def _reach(start: int, slack: int) -> tuple[int, int]:
    """The least and the greatest scroll along an axis. A map smaller than the screen is centred."""
    return (start, start + slack) if slack >= 0 else (start + slack // 2, start + slack // 2)
