"""The steps that an action is made of. Each has the `place` of its key in the scenario file.

A `tag` is an actor's name or type. In an event it can also be SELF or OTHER.
"""

from dataclasses import dataclass
from typing import Any, Literal

from scenarios.format.scanner import Key

SELF, OTHER, POINTER = "self", "other", "pointer"

Kind = Literal["actor", "layer", "window", "text", "script", "screen", "view"]
Point = tuple[float, float]


@dataclass
class Operation:
    place: Key


# Operations on the subject of a block


@dataclass
class SetProperty(Operation):
    """Set a property at once, or evenly `over` some frames."""

    name: str
    value: Any
    over: int | None


@dataclass
class Play(Operation):
    """If the actor declines the animation, the rest of the block skips that actor."""

    animation: str


@dataclass
class Stop(Operation):
    pass


@dataclass
class Move(Operation):
    by: Point


@dataclass
class Jump(Operation):
    """If the actor is not on the ground, the rest of the block skips that actor."""

    speed: float


@dataclass
class CutJump(Operation):
    speed: float  # the most that the actor may still rise by in a frame


@dataclass
class Place(Operation):
    where: tuple[int, int] | str  # a cell, or a map object's name, class or layer


@dataclass
class Walk(Operation):
    goal: tuple[int, int] | str  # a cell, or POINTER


@dataclass
class Aim(Operation):
    target: str  # a tag, or POINTER


@dataclass
class SetVariable(Operation):
    variable: str
    value: Any


@dataclass
class AddToVariable(Operation):
    variable: str
    amount: float


# Blocks


@dataclass
class Block(Operation):
    """Applies its operations, in order, to each of its subjects."""

    operations: list[Operation]


@dataclass
class Select(Block):
    """The subjects are the actors of a tag, or else the one object of this kind and name."""

    kind: Kind
    name: str


@dataclass
class Spawn(Block):
    """The subjects are new actors: one `at` a point, on each `origin` actor, or at the click."""

    template: str
    name: str | None
    at: Point | None
    origin: str | None


# Operations on the scene


@dataclass
class Condition(Operation):
    """An operation that can end its action early."""


@dataclass
class RequireVariable(Condition):
    """Ends the action unless the variable is true in some actor of the tag."""

    tag: str
    variable: str


@dataclass
class RequireItem(Condition):
    """Ends the action unless the inventory has an item of the tag."""

    tag: str


@dataclass
class Collect(Condition):
    """Moves actors into the inventory, and ends the action if none went in."""

    tag: str


@dataclass
class ShowMap(Operation):
    name: str


@dataclass
class OpenPrompt(Operation):
    """Lets the player type after a text, into an actor's variable."""

    text: str
    tag: str
    variable: str


@dataclass
class WriteRegister(Operation):
    register: str
    value: int
    line: int | None
    cycle: int


@dataclass
class Remove(Operation):
    tag: str


# Simulated player input


@dataclass
class Release(Operation):
    keys: list[str]


@dataclass
class Press(Operation):
    """The keys stay down, unless `frames` says for how long."""

    keys: list[str]
    frames: int | None


@dataclass
class Click(Operation):
    at: tuple[int, int]


@dataclass
class TypeText(Operation):
    text: str
