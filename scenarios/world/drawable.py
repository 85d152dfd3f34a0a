"""A drawable is anything that a backend draws as a sprite: an actor, a line of text, a tree."""

from collections.abc import Iterable
from math import floor
from operator import attrgetter

from beamcore.errors import InputError, did_you_mean
from scenarios.world.actor_state import ActorState
from scenarios.world.art import Image

# How far into its picture a drawable's x and y lie, in halves of the width and height.
ANCHORS = {"top-left": (0, 0), "center": (1, 1), "feet": (1, 2)}
UNSCALED = (1, 1)
#: All that decides how a drawable shows, apart from the camera.
LOOK = attrgetter(
    *("picture", "x", "y", "halves", "mirror", "fixed", "priority", "opacity", "mosaic"),
    *("angle", "zoom", "oam", "tile", "depth"),
)


class Scalable:
    """What the GBA can do to a sprite and a layer alike. `scale` takes a factor or a pair."""

    __slots__ = ("angle", "mosaic", "opacity", "zoom")
    angle: float
    mosaic: bool
    opacity: float
    zoom: tuple[float, float]

    @property
    def scale(self) -> tuple[float, float]:
        return self.zoom

    @scale.setter
    def scale(self, value: float | tuple[float, float]) -> None:
        x, y = value if isinstance(value, tuple | list) else (value, value)
        if not (x > 0 and y > 0):
            raise InputError(f"a scale of {value} shows nothing", fix="Use a factor above 0.")
        self.zoom = x, y


class Drawable(Scalable):
    """A picture at a place. `fixed` drawables stay on the screen when the camera moves."""

    __slots__ = (
        *("depth", "fixed", "halves", "mirror", "name", "oam"),
        *("order", "picture", "priority", "serial", "state", "tile", "visible", "x", "y"),
    )

    def __init__(
        self,
        name: str,
        picture: Image | None = None,
        at: tuple[float, float] = (0, 0),
        state: ActorState | None = None,
    ) -> None:
        self.name, self.state = name, state
        self.picture = picture
        self.x, self.y = at
        self.halves = ANCHORS["top-left"]
        self.visible = True
        self.fixed = False
        self.mirror = 0
        self.order: float = 0
        self.serial = 0  # creation order: when sprites run out, the newest are dropped
        # Only the GBA uses these.
        self.angle = 0
        self.zoom = UNSCALED
        self.priority = 0
        self.opacity = 1
        self.mosaic = False
        self.oam: int | None = None
        self.tile: int | None = None
        self.depth: int | None = None

    @property
    def at(self) -> tuple[float, float]:
        return self.x, self.y

    @at.setter
    def at(self, point: tuple[float, float]) -> None:
        self.x, self.y = point

    @property
    def anchor(self) -> str:
        """The point of the picture that x and y give: "top-left", "center" or "feet"."""
        return next(name for name, halves in ANCHORS.items() if halves == self.halves)

    @anchor.setter
    def anchor(self, name: str) -> None:
        name = "center" if name == "centre" else name
        if name not in ANCHORS:
            raise InputError(f'there is no anchor "{name}"', fix=did_you_mean(name, ANCHORS))
        self.halves = ANCHORS[name]

    def rectangle(self) -> tuple[int, int, int, int]:
        """The picture's left, top, width and height, in whole pixels."""
        picture = self.picture
        width, height = (picture.width, picture.height) if picture else (0, 0)
        across, down = self.halves
        left, top = floor(self.x) - (width * across >> 1), floor(self.y) - (height * down >> 1)
        return left, top, width, height

    def baseline(self) -> float:
        """Where the drawable stands: on a map, a greater baseline is drawn in front."""
        _, top, _, height = self.rectangle()
        return top + height


def looks(drawables: Iterable[Drawable]) -> list[object]:
    """It differs once any of these has changed. A state is quicker to read than `LOOK`."""
    return [
        (each, each.state.ints.tobytes(), each.state.floats.tobytes())
        if each.state
        else (each, LOOK(each))
        for each in drawables
    ]
