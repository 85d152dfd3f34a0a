"""Sorting a map's layers into planes: flat pictures that each scroll as one."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from math import lcm
from typing import NamedTuple

import numpy as np

from scenarios.maps.animation import Clock, Phase
from scenarios.maps.grid import Point, Rect, around
from scenarios.maps.layers import Cells, Layer
from scenarios.maps.objects import MapObject, Standing, buckets
from scenarios.maps.view import MapPicture

LAG_BITS = 16  # parallax is worked out in fixed point, so that a console gets the same pixels
NO_PARALLAX = (1, 1)


@dataclass(frozen=True)
class Plane:
    """Layers that move together, with no actor between them, and the `objects` among them."""

    layers: tuple[int, ...]
    parallax: tuple[float, float] = NO_PARALLAX
    overhead: bool = False
    objects: frozenset[MapObject] = frozenset()

    @property
    def lag(self) -> Point:
        """How much of the camera's movement it does not follow, in fixed point."""
        x, y = (round((1 - factor) * (1 << LAG_BITS)) for factor in self.parallax)
        return x, y

    def camera(self, tilemap: MapPicture, camera: Point, screen: Point) -> Point:
        """The pixel of this plane that is at the top left of the screen."""
        if self.parallax == NO_PARALLAX:
            return camera
        axes = zip(camera, tilemap.aligned_camera(*screen), self.lag, strict=True)
        x, y = (at - (lag * (at - aligned) >> LAG_BITS) for at, aligned, lag in axes)
        return x, y

    def paint(self, tilemap: MapPicture, area: Rect, phase: Phase) -> np.ndarray:
        canvas, layers = np.zeros((area[3], area[2]), np.uint16), list(self.layers)
        for sprite in self._sprites(tilemap, area, phase):
            while layers and layers[0] not in sprite.under:
                tilemap.draw(canvas, *area[:2], layers.pop(0), phase)
            sprite.draw(canvas, *area[:2])
        for layer in layers:
            tilemap.draw(canvas, *area[:2], layer, phase)
        return canvas

    def _sprites(self, tilemap: MapPicture, area: Rect, phase: Phase) -> list[Standing]:
        near = tilemap.objects_in(area, phase) if self.objects else ()
        return [sprite for sprite in near if sprite.source in self.objects]

    def animated(self, tilemap: MapPicture, area: Rect) -> list[tuple[Clock, Rect]]:
        """The animated tiles that may show in an area."""
        if not tilemap.atlas.animations:
            return []
        found = [each for layer in self.layers for each in tilemap.animated_in(area, layer)]
        return found + [(it.clock, it.rect) for it in self._sprites(tilemap, area, {}) if it.clock]

    def box(self, tilemap: MapPicture) -> Rect:
        """A rectangle around all that it shows, with one copy of what repeats."""
        boxes = [box for layer in self.layers if (box := tilemap.layer_box(layer))]
        boxes += [each.rect for each in tilemap.object_sprites() if each.source in self.objects]
        return around(boxes)

    def period(self, tilemap: MapPicture) -> Point:
        """After how many pixels it repeats outside its box, along each axis; 0 if it does not."""
        periods = [tilemap.content(layer).period for layer in self.layers]
        across, down = ([each[axis] for each in periods if each[axis]] for axis in (0, 1))
        return lcm(*across) if across else 0, lcm(*down) if down else 0


class Arrangement(NamedTuple):
    """A map's planes from back to front. What stands and is in none of them is sprites."""

    planes: tuple[Plane, ...]
    notices: tuple[str, ...] = ()


def arrange(
    tilemap: MapPicture, screen: Point, max_planes: int | None, max_sprites: int | None
) -> Arrangement:
    """Planes for a machine that has these limits."""
    notices = []
    behind: list[Plane] = []
    overhead: list[Plane] = []
    scenery = _scenery(tilemap)
    for number, layer in enumerate([*tilemap.layers, Layer("", visible=False)]):
        for plane in scenery[number]:
            _stack(overhead if plane.overhead else behind, plane)
        if not layer.visible:
            continue
        if not layer.standing or layer.overhead:
            plane = Plane((number,), layer.parallax, layer.overhead)
            _stack(overhead if layer.overhead else behind, plane)
        elif max_sprites and max_planes != 1 and _is_roof(tilemap, number, screen, max_sprites):
            _stack(overhead, Plane((number,), overhead=True))
            notices.append(
                f'The layer "{layer.name}" has too many tiles to be sprites, '
                "so it is a background in front of the actors."
            )
        elif layer.parallax != NO_PARALLAX:
            notices.append(f'The layer "{layer.name}" stands, so its parallax is ignored.')
    if max_sprites and (floor := _floor_objects(tilemap, screen, max_sprites)):
        _stack(behind, Plane((), objects=floor))
    planes = (behind or [Plane(())]) + overhead
    if max_planes and len(planes) > max_planes:
        notices.append(
            f"The map's layers need {len(planes)} backgrounds and {max_planes} are free, "
            "so the most alike move as one."
        )
        while len(planes) > max_planes:
            at = min(range(len(planes) - 1), key=lambda n: _difference(*planes[n : n + 2]))
            planes[at : at + 2] = [_merged(*planes[at : at + 2])]
    return Arrangement(tuple(planes), tuple(notices))


def _scenery(tilemap: MapPicture) -> dict[int, list[Plane]]:
    """The objects that are apart from the actors, by the number of the layer above them."""
    found: dict[int, list[Plane]] = defaultdict(list)
    sprites = sorted(
        (it for it in tilemap.object_sprites() if it.is_scenery), key=lambda it: it.rank
    )
    runs = groupby(sprites, lambda it: (it.under.start, it.parallax, it.overhead))
    for (above, parallax, overhead), run in runs:
        objects = frozenset(it.source for it in run if isinstance(it.source, MapObject))
        found[above].append(Plane((), parallax, overhead, objects))
    return found


def _stack(planes: list[Plane], plane: Plane) -> None:
    if planes and planes[-1].parallax == plane.parallax:
        planes[-1] = _merged(planes[-1], plane)
    else:
        planes.append(plane)


def _difference(back: Plane, front: Plane) -> tuple[bool, float]:
    apart = sum(abs(a - b) for a, b in zip(back.parallax, front.parallax, strict=True))
    return back.overhead != front.overhead, apart


def _merged(back: Plane, front: Plane) -> Plane:
    """The two as one. It moves like the one that keeps closer to the actors."""
    parallax = min(back, front, key=lambda plane: sum(map(abs, plane.lag))).parallax
    layers, objects = back.layers + front.layers, back.objects | front.objects
    return replace(back, layers=layers, parallax=parallax, objects=objects)


def _is_roof(tilemap: MapPicture, layer: int, screen: Point, max_sprites: int) -> bool:
    """Whether a standing layer's tiles are no taller than cells, and too many for one screen."""
    cells = tilemap.content(layer)
    return isinstance(cells, Cells) and cells.is_low and cells.most_in_view(screen) > max_sprites


def _floor_objects(tilemap: MapPicture, screen: Point, max_sprites: int) -> frozenset[MapObject]:
    """If objects are too many for one screen, those that are too low to go behind."""
    sprites = [sprite for sprite in tilemap.object_sprites() if not sprite.is_scenery]
    sprites.sort(key=lambda sprite: (sprite.depth, sprite.rank))
    if len(sprites) <= max_sprites or _most_in_view(sprites, screen) <= max_sprites:
        return frozenset()
    floor = set()
    upright: dict[Point, list[Rect]] = defaultdict(list)
    for sprite in sprites:
        rect = sprite.rect
        is_low = rect[3] <= tilemap.grid.height and sprite.opacity == 1
        near = (other for bucket in buckets(rect) for other in upright[bucket])
        # One that is drawn over a sprite, like a cup on a table, must be a sprite too.
        if is_low and not any(_meet(rect, other) for other in near):
            assert isinstance(sprite.source, MapObject)
            floor.add(sprite.source)
        else:
            for bucket in buckets(rect):
                upright[bucket].append(rect)
    return frozenset(floor)


def _most_in_view(sprites: list[Standing], screen: Point) -> int:
    """The most on one screen, of screens that are a quarter of their size apart."""
    steps = 4
    counts = Counter(
        (sprite.left * steps // screen[0] - across, sprite.top * steps // screen[1] - down)
        for sprite in sprites
        for across in range(steps)
        for down in range(steps)
    )
    return max(counts.values())


def _meet(a: Rect, b: Rect) -> bool:
    return a[0] < b[0] + b[2] and b[0] < a[0] + a[2] and a[1] < b[1] + b[3] and b[1] < a[1] + a[3]
