"""Where a map's objects and tiles put the actors that are placed on them."""

from collections.abc import Callable, Container, Mapping
from functools import partial
from typing import Any, NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.world.geometry import Point
from scenarios.world.map_view import MapView


class Spot(NamedTuple):
    feet: Point  # in the world
    properties: Mapping[str, Any]
    clear_picture: Callable[[], None]

    def values(self, variables: Container[str]) -> dict[str, int | float | str]:
        """What its properties give to these variables."""
        return {
            name: value
            for name, value in self.properties.items()
            if name in variables and isinstance(value, int | float | str)
        }


def find_spots(view: MapView, name: str) -> list[Spot]:
    """As `spots_of`, but there is at least one."""
    if not (spots := spots_of(view, name)):
        fix = did_you_mean(name, [label for label in view.require().labels() if label != name])
        raise InputError(f'the map has no object "{name}", nor such tiles', fix=fix)
    return spots


def spots_of(view: MapView, name: str) -> list[Spot]:
    """The objects that have a label, or else the tiles.

    Feet go on the bottom edge on an orthogonal map, and on others in the cell's middle.
    """
    from scenarios.maps.areas import find_tiles  # here, as most scenes have no map

    tilemap, (left, top) = view.require(), view.offset
    upright = tilemap.grid.orientation == "orthogonal"
    spots = []
    for thing in tilemap.find_objects(name):
        x, y, width, height = tilemap.object_box(thing)
        feet: Point = round(x + width / 2) - left, round(y + height) - top
        if not upright and (width or height):
            feet = view.middle(thing.cell)
        spots.append(Spot(feet, thing.properties, partial(tilemap.hide_object, thing)))
    if not spots and (tiles := find_tiles(tilemap, name)):
        view.tile_markers[tilemap, name] = tiles
    for tile in () if spots else view.tile_markers.get((tilemap, name), ()):
        feet = foot_of(view, tile.cell) if upright else view.middle(tile.cell)
        clear = partial(tilemap.remove, tile.cell, tile.layer)
        spots.append(Spot(feet, tile.texture.properties, clear))
    return spots


def foot_of(view: MapView, cell: tuple[int, int]) -> Point:
    """The middle of a cell's bottom edge."""
    (x, y), height = view.middle(cell), view.require().grid.height
    return x, y + height - height // 2
