"""Where a map's objects and tiles put the actors that are placed on them."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.world.geometry import Point
from scenarios.world.map_view import MapView


class Spot(NamedTuple):
    feet: Point  # in the world
    properties: Mapping[str, Any]
    clear_picture: Callable[[], None]


def find_spots(view: MapView, name: str) -> list[Spot]:
    """The objects of a name, class or layer, or else the tiles of a layer. There is at least one.

    Feet go on the bottom edge on an orthogonal map, and on others in the cell's middle.
    """
    tilemap, (left, top) = view.require(), view.offset
    upright = tilemap.grid.orientation == "orthogonal"
    spots = []
    for thing in tilemap.find_objects(name):
        x, y, width, height = tilemap.object_box(thing)
        feet: Point = round(x + width / 2) - left, round(y + height) - top
        if not upright and (width or height):
            feet = view.middle(thing.cell)
        spots.append(Spot(feet, thing.properties, partial(tilemap.hide_object, thing)))
    layers = [layer.name for layer in tilemap.layers]
    if not spots and name in layers:
        x, y, columns, rows = tilemap.bounds
        for row, column in product(range(y, y + rows), range(x, x + columns)):
            if (texture := tilemap.get((column, row), name)) is not None:
                feet = foot_of(view, (column, row)) if upright else view.middle((column, row))
                clear = partial(tilemap.remove, (column, row), name)
                spots.append(Spot(feet, tilemap.textures[texture].properties, clear))
    if not spots:
        fix = did_you_mean(name, tilemap.object_names() + layers)
        raise InputError(f'the map has no object "{name}", nor tiles on such a layer', fix=fix)
    return spots


def foot_of(view: MapView, cell: tuple[int, int]) -> Point:
    """The middle of a cell's bottom edge."""
    (x, y), height = view.middle(cell), view.require().grid.height
    return x, y + height - height // 2
