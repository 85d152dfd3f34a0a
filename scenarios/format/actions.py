"""The scenario's action tables: the timeline, keys and events."""

from typing import Annotated, Literal

from pydantic import Field

from scenarios.format.art import Flip, ImageName
from scenarios.format.values import (
    Block,
    Cell,
    CellOrName,
    Colour,
    Count,
    Frame,
    Gradient,
    KeyName,
    Length,
    Number,
    OneOrMore,
    Point,
    Scale,
    Share,
    Size,
    Table,
    Text,
    Variable,
    Word,
)


class ActionTable(Table):
    """An action on an `actor`, `layer`, `window`, `text` or `script`, or else on the screen."""

    actor: str | None = None
    layer: str | None = None
    window: str | None = None
    text: str | None = None
    script: str | None = None
    needs: str | None = None
    # Properties to set, at once or `over` some frames
    over: Count | None = None
    at: Point | None = None
    visible: bool | None = None
    enabled: bool | None = None
    flip: Flip | None = None
    angle: Number | None = None
    scale: Scale | None = None
    opacity: Share | None = None
    velocity: Point | None = None
    scroll: Point | None = None
    speed: Point | None = None
    spin: Number | None = None
    size: Size | None = None
    say: Text | None = None
    fade: Share | None = None
    fade_to: Annotated[Literal["black", "white"], Word] | None = None
    mosaic: Block | None = None
    backdrop: Gradient | None = None
    camera: Point | None = None
    colour: Colour | None = None
    # Actions on an actor
    play: str | None = None
    image: ImageName | None = None
    stop: bool = False
    move: Point | None = None
    jump: Length | None = None
    cut_jump: Length | None = None
    place: CellOrName | None = None
    walk: CellOrName | None = None
    set: dict[str, Variable] = Field(default={})
    add: dict[str, Number] = Field(default={})
    prompt: str | None = None
    # Actions on the scene
    spawn: str | None = None
    name: str | None = None
    aim: str | None = None
    remove: OneOrMore[str] = Field(default=[])
    collect: str | None = None
    map: str | None = None
    write: dict[str, Annotated[int, Field(ge=-(1 << 31), lt=1 << 32)]] = Field(default={})
    line: Annotated[int, Field(ge=0, le=511)] | None = None
    cycle: Annotated[int, Field(ge=0, le=1231)] = 0


class TimelineTable(ActionTable):
    frame: Frame
    repeat: Count | None = None
    demo: bool = False
    # Input, as if a player gave it
    press: OneOrMore[KeyName] = Field(default=[])
    release: OneOrMore[KeyName] = Field(default=[])
    tap: OneOrMore[KeyName] = Field(default=[])
    click: Cell | None = None
    type: Text = ""


class KeyTable(ActionTable):
    key: OneOrMore[KeyName]
    when: Annotated[Literal["pressed", "held", "released"], Word] = "pressed"


class EventTable(ActionTable):
    who: str
    enters: CellOrName | None = None
    touches: str | None = None
    once: bool = False
