"""A drawable whose place and picture are in an `ActorState`, where kernels can change them."""

import reprlib
from collections.abc import Callable
from math import floor
from typing import TYPE_CHECKING, Any

from beamcore.errors import InputError
from scenarios.world.actor_state import (
    EDITS,
    FLAGS,
    PICTURE,
    PLAIN_ANIMATION,
    PLAIN_MOTION,
    PLAIN_SPRITE,
    ActorState,
    X,
    Y,
)
from scenarios.world.art import Image
from scenarios.world.drawable import Drawable

_DRAW_LIST = 1 << 8  # not a flag: it stands for which actors show, how, and in what order
_DEPENDENCIES = {
    PLAIN_MOTION: "velocity gravity solid within waypoints chasing gaits",
    PLAIN_ANIMATION: "gravity solid within sheet mirror palette",
    PLAIN_SPRITE: "halves mirror fixed priority angle zoom opacity mosaic oam tile depth",
    _DRAW_LIST: "visible order opacity",
}
#: What an assignment to each attribute puts in doubt.
_CLEARS = {
    name: sum(flag for flag, others in _DEPENDENCIES.items() if name in others.split())
    for names in _DEPENDENCIES.values()
    for name in names.split()
}
_PLACE = {"x": X, "y": Y}
_assign = object.__setattr__


class Stateful(Drawable):
    """`images` are the catalogue's. `redraw` is called when the list of actors to draw changes."""

    __slots__ = ("_floats", "_images", "_ints", "_redraw")
    state: ActorState

    def __init__(self, name: str, images: list[Image | None], redraw: Callable[[], None]) -> None:
        state = ActorState()
        self._ints, self._floats = state.ints, state.floats
        self._images, self._redraw = images, redraw
        super().__init__(name, state=state)

    if not TYPE_CHECKING:  # or mypy would allow any attribute

        def __setattr__(self, name: str, value: Any) -> None:
            if name in _PLACE:  # as the property would, in one call fewer
                self._set_number(_PLACE[name], name, value)
                return
            _assign(self, name, value)
            if clears := _CLEARS.get(name):
                self._ints[FLAGS] &= ~clears
                self._ints[EDITS] += 1
                if clears & _DRAW_LIST:
                    self._redraw()

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        for name in state[1].keys() - {"x", "y", "picture"}:
            _assign(self, name, state[1][name])

    @property
    def x(self) -> float:
        x = self._floats[X]
        return int(x) if x.is_integer() else x

    @x.setter
    def x(self, value: float) -> None:
        self._set_number(X, "x", value)

    @property
    def y(self) -> float:
        y = self._floats[Y]
        return int(y) if y.is_integer() else y

    @y.setter
    def y(self, value: float) -> None:
        self._set_number(Y, "y", value)

    def _set_number(self, field: int, name: str, value: float) -> None:
        try:
            self._floats[field] = value
        except (TypeError, OverflowError):
            cause = f'actor "{self.name}" was given {name} = {reprlib.repr(value)}'
            raise InputError(cause, fix="It should be an ordinary number.") from None

    @property
    def picture(self) -> Image | None:
        return self._images[self._ints[PICTURE]]

    @picture.setter
    def picture(self, image: Image | None) -> None:
        if not (image and self._ints[PICTURE]):
            self._redraw()
        self._ints[PICTURE] = image.index if image else 0

    def baseline(self) -> float:
        picture = self._images[self._ints[PICTURE]]
        height = picture.height if picture else 0
        return floor(self._floats[Y]) + height - (height * self.halves[1] >> 1)

    def rectangle(self) -> tuple[int, int, int, int]:
        picture, floats = self._images[self._ints[PICTURE]], self._floats
        width, height = (picture.width, picture.height) if picture else (0, 0)
        across, down = self.halves
        left, top = floor(floats[X]), floor(floats[Y])
        return left - (width * across >> 1), top - (height * down >> 1), width, height
