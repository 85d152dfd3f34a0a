"""What lies behind and over the actors: layers, windows and the effects on the whole screen."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from scenarios.assets.pictures import MAGENTA, IndexZero
from scenarios.context import RunContext
from scenarios.format.scene import DEPTH_BITS, LayerTable, WindowTable
from scenarios.format.values import parse_colour
from scenarios.world.art import Colour, Image, Palette
from scenarios.world.catalogue import read_art
from scenarios.world.drawable import Scalable
from scenarios.world.geometry import snap_to_pixel

_AFFINE_KEYS = frozenset({"angle", "spin", "scale", "pivot"})

Value = TypeVar("Value")


class Layer(Scalable):
    """A background picture. Its pixel `scroll` is at the screen's top left, before it turns."""

    __slots__ = (
        *("bg", "kind", "name", "order", "parallax", "picture", "pivot"),
        *("backdrop", "depth", "marked_4_bit"),
        *("priority", "repeat", "scroll", "speed", "spin", "visible"),
    )

    def __init__(self, name: str, table: LayerTable, context: RunContext) -> None:
        source, notices = context.source, context.notices
        # On hardware index 0 shows what is behind. With nothing there, that is its own colour.
        covers = _has_anything_behind(name, context)
        index_zero = IndexZero.UNLESS_MAGENTA if covers else IndexZero.NEVER
        sheet = read_art(source, table, ("layers", name), notices, index_zero)
        pixels, colours, butano = sheet.images[0], sheet.palette, sheet.background
        #: The colour that its transparent pixels stand for, if nothing is behind it.
        self.backdrop: Colour | None = None
        keyed = table.transparent != "auto" or tuple(colours[0]) == MAGENTA
        if butano.clear_zero and not (covers or keyed):
            if source.scenario.machine == "gba":
                self.backdrop = parse_colour(colours[0].tolist())
            else:
                pixels = np.where(pixels, pixels, np.uint32(len(colours)))
                colours = np.vstack([colours, colours[0]])
        self.name = name
        self.picture = Image(pixels, Palette.of(name, pixels, colours, dither=table.dither))
        turns = bool(_AFFINE_KEYS & table.model_fields_set)
        turns = turns or any(context.plan.values_set("layer", name, key) for key in _AFFINE_KEYS)
        self.kind = table.kind or ("affine" if turns else butano.kind)
        self.marked_4_bit = butano.depth == 4 and table.depth is None
        self.depth = DEPTH_BITS.get(table.depth, 8 if butano.depth == 8 else None)
        self.priority, self.order = table.priority, table.order
        self.visible, self.repeat = table.visible, _one_if_equal(table.repeat)
        self.scroll, self.speed = table.scroll, table.speed
        self.parallax = _one_if_equal(table.parallax)
        self.angle, self.spin, self.pivot = table.angle, table.spin, table.pivot
        self.scale = table.scale
        self.opacity, self.mosaic = table.opacity, table.mosaic
        self.bg: int | None = None  # the GBA's background that it was given

    @property
    def repeats(self) -> tuple[bool, bool]:
        """`repeat`, across and down."""
        return _both(self.repeat)

    @property
    def shares(self) -> tuple[float, float]:
        """`parallax`, across and down."""
        return _both(self.parallax)

    def drift(self) -> None:
        """Add one frame's speed and spin."""
        (x, y), (dx, dy) = self.scroll, self.speed
        if dx or dy:
            self.scroll = snap_to_pixel(x + dx), snap_to_pixel(y + dy)
        self.angle += self.spin

    def offset(self, camera_scroll: tuple[int, int]) -> tuple[float, float]:
        """The layer's own scroll, with its share of the camera's."""
        x, y = self.scroll
        if self.parallax != 0:
            across, down = self.shares
            x, y = x + camera_scroll[0] * across, y + camera_scroll[1] * down
        return snap_to_pixel(x), snap_to_pixel(y)


def _one_if_equal(pair: tuple[Value, Value]) -> Value | tuple[Value, Value]:
    return pair[0] if pair[0] == pair[1] else pair


def _both(value: Value | tuple[Value, Value]) -> tuple[Value, Value]:
    return (value[0], value[1]) if isinstance(value, tuple | list) else (value, value)


def _has_anything_behind(name: str, context: RunContext) -> bool:
    """Whether a backdrop is set, or a map or a visible layer is further back than this layer."""
    scenario = context.source.scenario
    if scenario.backdrop or context.plan.values_set("screen", "", "backdrop"):
        return True
    layers = scenario.layers
    depths = [
        (key, -layer.priority, layer.order)
        for key, layer in layers.items()
        if layer.visible or key == name
    ]
    depths += [
        ("", -table.priority, 0) for table in (scenario.map, *scenario.maps.values()) if table
    ]
    return min(depths, key=lambda depth: depth[1:])[0] != name


class Window:
    """A shape, centred on `at`, with different layers showing inside and outside it."""

    __slots__ = ("at", "follow", "inside", "name", "outside", "shape", "size", "visible")

    def __init__(self, name: str, table: WindowTable, middle: tuple[int, int]) -> None:
        self.name, self.shape, self.visible = name, table.shape, table.visible
        self.at, self.follow = table.at or ((0, 0) if table.follow else middle), table.follow
        self.size: tuple[float, float] = table.size
        self.inside, self.outside = table.inside, table.outside


class Screen:
    """The effects on the whole picture."""

    __slots__ = ("fade", "fade_to", "gradient", "mosaic")

    def __init__(self) -> None:
        self.fade: float = 0
        self.fade_to = "black"
        self.mosaic: float = 1
        self.gradient: tuple[Colour, ...] | None = None  # until the backdrop is set

    @property
    def backdrop(self) -> tuple[Colour, ...]:
        """The backdrop's colours from top to bottom. It takes one colour, or several."""
        return self.gradient or ((0, 0, 0),)

    @backdrop.setter
    def backdrop(self, value: str | Colour | Sequence[str | Colour]) -> None:
        single = isinstance(value, str) or isinstance(value[0], int)
        self.gradient = tuple(map(parse_colour, [value] if single else value))
