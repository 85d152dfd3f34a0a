"""The parts of a map that are drawn among the actors."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from scenarios.world.actor_state import PICTURE, ActorState, X, Y
from scenarios.world.art import Colour, Image, Palette
from scenarios.world.catalogue import Catalogue
from scenarios.world.drawable import Drawable

if TYPE_CHECKING:
    from scenarios.maps.grid import Point, Rect
    from scenarios.maps.objects import Standing
    from scenarios.maps.planes import Plane
    from scenarios.maps.tilemap import TileMap

_BLOCK = 32  # an overhead plane is cut into squares of this side
_MAX_BLOCKS = 1024
_IN_FRONT = 1 << 40


class Prop(Drawable):
    """A part of the map that can hide an actor, such as a tree. It never changes."""

    __slots__ = ("clock", "frames", "stands_at")
    stands_at: int
    clock: tuple[int, ...]  # the durations of its animation's frames, if it has any
    frames: list[Image | None]  # only `MapView.all_props` fills these in

    def baseline(self) -> float:
        return self.stands_at


class PropMaker:
    """Makes one map's props. `offset` is from the world to Tiled's picture of the map."""

    def __init__(self, tilemap: TileMap, catalogue: Catalogue, serial: int, dither: bool) -> None:
        self._catalogue = catalogue
        self._map, self._serial, self._dither = tilemap, serial, dither
        self._images: dict[int, tuple[Image, np.ndarray]] = {}  # with its slots of the map's
        self._recoloured: dict[int, Colour] = {}
        self._blocks: dict[tuple, Image | None] = {}
        self._block_images: dict[bytes, Image] = {}

    def standing(self, thing: Standing, offset: Point) -> Prop:
        cell = thing.source[1] if isinstance(thing.source, tuple) else thing.source.cell
        at = thing.left - offset[0], thing.top - offset[1]
        image, state = self._image(thing.pixels), ActorState()  # so that a kernel can lay it out
        state.ints[PICTURE], (state.floats[X], state.floats[Y]) = image.index, at
        prop = Prop(f"the scenery on cell {cell}", image, at, state)
        prop.stands_at, prop.serial = thing.depth - offset[1], self._serial
        prop.opacity, prop.clock = thing.opacity, thing.clock
        prop.frames = [None for _ in thing.clock]
        return prop

    def overhead(self, plane: Plane, view: Rect, offset: Point, palette: Palette) -> Iterator[Prop]:
        """A plane as props in front of all others, for a machine that has no backgrounds."""
        x, y = plane.camera(self._map, view[:2], view[2:])
        columns = range(x // _BLOCK * _BLOCK, x + view[2], _BLOCK)
        for left, top in product(columns, range(y // _BLOCK * _BLOCK, y + view[3], _BLOCK)):
            if image := self._block(plane, (left, top, _BLOCK, _BLOCK), palette):
                at = left - x + view[0] - offset[0], top - y + view[1] - offset[1]
                prop = Prop("the overhead scenery", image, at)
                prop.stands_at, prop.serial = _IN_FRONT, self._serial
                yield prop

    def recolour(self, slot: int, colour: Colour) -> list[tuple[Palette, int]]:
        """Give later props a changed colour. Returns where those made so far have it."""
        self._recoloured[slot] = colour
        having = [(image, used) for image, used in self._images.values() if slot in used]
        return [(image.palette, int(used.searchsorted(slot))) for image, used in having]

    def _image(self, pixels: np.ndarray) -> Image:
        if id(pixels) not in self._images:
            # Its own few colours, so that it can be a 16-colour sprite.
            used = np.union1d(0, pixels)
            own, colours = used.searchsorted(pixels), self._map.palette[used]
            for slot, colour in self._recoloured.items():
                colours[used == slot] = colour
            palette = Palette.of(self._map.name, own, colours, dither=self._dither)
            image = self._catalogue.add_to_index(Image(own, palette, self._map.name))
            self._images[id(pixels)] = image, used
        return self._images[id(pixels)][0]

    def _block(self, plane: Plane, area: Rect, palette: Palette) -> Image | None:
        tilemap = self._map
        key = plane, area, tilemap.version, *tilemap.phase.values()
        if key not in self._blocks:
            if len(self._blocks) == _MAX_BLOCKS:
                self._blocks.clear()
                self._block_images.clear()
            pixels = plane.paint(tilemap, area, tilemap.phase)
            image = Image(pixels, palette, tilemap.name)
            image = self._block_images.setdefault(pixels.tobytes(), image)
            self._blocks[key] = image if pixels.any() else None
        return self._blocks[key]
