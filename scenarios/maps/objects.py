"""A map's objects, found by their cell or by the pixels that they cover."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from beamcore.errors import InputError
from scenarios.maps.animation import Clock
from scenarios.maps.grid import Cell, Point, Rect
from scenarios.maps.layers import blit
from scenarios.maps.shapes import Shape
from scenarios.maps.textures import Stamp, ticked

MAX_OBJECTS = 20_000

_BUCKET = 256  # pixels


@dataclass(frozen=True, eq=False)
class MapObject:
    """A marker, an area or a tile object. It stands on `cell` and covers `cells`."""

    name: str
    type: str
    cell: Cell
    cells: tuple[Cell, ...]
    texture: int | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    # Only an object from Tiled has these.
    id: int = 0
    shape: Shape | None = None
    position: tuple[float, float] | None = None  # the shape's (x, y), in grid pixels
    outline: tuple[tuple[float, float], ...] = ()  # its corners, in grid pixels
    layer: str = ""

    @property
    def labels(self) -> list[str]:
        return [self.name, self.type, self.layer, *ticked(self.properties)]


class Standing(NamedTuple):
    """A tile or an object's sprite, which hides the actors whose feet are above `depth`.

    Equal sprites share one `pixels` array, which lives as long as the map, so its `id` is a key.
    """

    pixels: np.ndarray
    left: int
    top: int
    depth: int
    source: MapObject | tuple[int, Cell]  # the object, or a layer's number and a cell
    opacity: float = 1
    under: range = range(0)  # the numbers of the layers that are drawn over it
    rank: int = MAX_OBJECTS  # of objects at one depth, the highest is in front
    clock: Clock = ()  # of its animation
    parallax: tuple[float, float] = (1, 1)  # of its layer
    overhead: bool = False
    flat: bool = False  # drawn with the layers, as in a side view

    @property
    def is_scenery(self) -> bool:
        """Whether its layer keeps it apart from the actors, so that it is never among them."""
        return self.flat or self.overhead or self.parallax != (1, 1)

    def draw(self, canvas: np.ndarray, left: int, top: int) -> None:
        """Draw over a canvas whose top left is at this pixel."""
        stamp = Stamp(self.pixels, self.pixels != 0, 0, 0, *self.rect[2:])
        blit(canvas, stamp, self.left - left, self.top - top)

    def moved(self, by: Point) -> "Standing":
        """A copy, placed relative to another origin."""
        x, y = by
        return self._replace(left=self.left + x, top=self.top + y, depth=self.depth + y)

    @property
    def rect(self) -> Rect:
        """Left, top, width and height."""
        return self.left, self.top, self.pixels.shape[1], self.pixels.shape[0]


class ObjectIndex:
    """Objects in the order they were added. Their sprites are in grid pixels."""

    def __init__(self) -> None:
        self.sprites: dict[MapObject, Standing | None] = {}
        self.by_cell: dict[Cell, list[MapObject]] = {}
        self._by_bucket: dict[Point, dict[MapObject, tuple[int, Standing]]] = {}
        self._added = 0

    def add(self, map_object: MapObject, sprite: Standing | None) -> None:
        """Add an object, with its sprite if it is visible."""
        check_object_count(len(self.sprites) + 1)
        self.sprites[map_object] = sprite
        self._added += 1
        for cell in map_object.cells:
            self.by_cell.setdefault(cell, []).append(map_object)
        if sprite:
            for bucket in buckets(sprite.rect):
                self._by_bucket.setdefault(bucket, {})[map_object] = self._added, sprite

    def remove(self, map_object: MapObject) -> Standing | None:
        """Remove an object, and return its sprite."""
        if map_object not in self.sprites:
            cause = f'the object "{map_object.name}" is not on the map'
            raise InputError(cause, fix="Remove it only once.")
        for cell in map_object.cells:
            self.by_cell[cell].remove(map_object)
            if not self.by_cell[cell]:
                del self.by_cell[cell]
        sprite = self.hide(map_object)
        del self.sprites[map_object]
        return sprite

    def hide(self, map_object: MapObject) -> Standing | None:
        """Take an object's sprite away, and return it."""
        if sprite := self.sprites[map_object]:
            self.sprites[map_object] = None
            for bucket in buckets(sprite.rect):
                del self._by_bucket[bucket][map_object]
        return sprite

    def near(self, window: Rect) -> list[Standing]:
        """The sprites that may show in the window, by rank and then oldest first."""
        found: dict[int, Standing] = {}
        for bucket in buckets(window):
            found.update(self._by_bucket.get(bucket, {}).values())
        return [found[age] for age in sorted(found, key=lambda age: (found[age].rank, age))]


def check_object_count(count: int) -> None:
    """Refuse a map with too many objects."""
    if count > MAX_OBJECTS:
        cause = f"the map has more objects than the limit of {MAX_OBJECTS:,}"
        raise InputError(cause, fix="Put scenery on a standing tile layer.")


def buckets(rect: Rect) -> Iterator[Point]:
    """The squares of a coarse grid that a rectangle touches."""
    left, top, width, height = rect
    return product(
        range(left // _BUCKET, (left + width) // _BUCKET + 1),
        range(top // _BUCKET, (top + height) // _BUCKET + 1),
    )
