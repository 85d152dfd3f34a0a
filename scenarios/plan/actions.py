"""An action is one entry of the timeline, the keys or the events: a trigger and its operations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from scenarios.format.scanner import Key
from scenarios.plan.operations import OTHER, SELF, Block, Operation, Play, Press, Select

CLICK = "click"  # stands among a trigger's keys


@dataclass
class AtFrame:
    """`inputs` are given before any action of the frame. A `demo` ends when the player acts."""

    frame: int
    repeat: int | None
    demo: bool
    inputs: list[Operation]

    def pressed_keys(self) -> list[str]:
        return [key for press in self.inputs if isinstance(press, Press) for key in press.keys]


@dataclass
class OnKey:
    keys: list[str]
    when: Literal["pressed", "held", "released"]


@dataclass
class OnEvent:
    who: str
    once: bool


@dataclass
class OnEnter(OnEvent):
    where: tuple[int, int] | str  # a cell, or a map object's name or type


@dataclass
class OnTouch(OnEvent):
    other: str


TriggerT = TypeVar("TriggerT", bound=AtFrame | OnKey | OnEvent)


@dataclass
class Action(Generic[TriggerT]):
    place: Key
    trigger: TriggerT
    operations: list[Operation]

    @property
    def pronouns(self) -> tuple[str, ...]:
        return (SELF, OTHER) if isinstance(self.trigger, OnEvent) else ()

    def resolve_pronoun(self, tag: str) -> str:
        """The name or type that a tag stands for. Only an `OnTouch` has an "other"."""
        if not isinstance(self.trigger, OnEvent) or tag not in self.pronouns:
            return tag
        if tag == SELF:
            return self.trigger.who
        return self.trigger.other if isinstance(self.trigger, OnTouch) else ""

    def walk(self) -> Iterator[tuple[Block | None, Operation]]:
        """Every operation, with the block that it is in."""
        for operation in self.operations:
            yield None, operation
            if isinstance(operation, Block):
                yield from ((operation, inner) for inner in operation.operations)

    def plays(self) -> Iterator[tuple[str, str]]:
        """The tag and the animation of each `Play` on existing actors."""
        for block, operation in self.walk():
            if isinstance(block, Select) and isinstance(operation, Play):
                yield block.name, operation.animation
