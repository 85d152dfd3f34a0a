"""The scenario's scene tables: actors, layers, windows, text and maps."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from scenarios.format.art import Flip, ImageName, ImageTable
from scenarios.format.values import (
    ByAxis,
    Cell,
    Colour,
    Count,
    Length,
    Number,
    OneOrMore,
    Point,
    Priority,
    Scale,
    Share,
    Size,
    Table,
    Text,
    Variable,
    Whole,
    Word,
    folded,
)


def _anchor(value: Any) -> Any:
    return "center" if folded(value) == "centre" else folded(value)


Anchor = Annotated[Literal["top-left", "center", "feet"], BeforeValidator(_anchor)]


def _map_part(value: Any) -> Any:
    if isinstance(value, str) or (type(value) is int and value >= 0):
        return value
    raise ValueError("write a tile's number, from 0, or the name of a layer, class or object")


MapPart = Annotated[int | str, BeforeValidator(_map_part)]
Gait = Literal[
    "idle", "left", "right", "up", "down", "jump", "fall", "idle_left", "jump_left", "fall_left"
]


class ChaseTable(Table):
    target: str
    radius: Length | None = None
    wander: bool = False


class ActorTable(Table):
    at: Point | None = None
    cell: Cell | None = None
    place: str | None = None
    anchor: Anchor | None = None
    play: str | None = None
    sheet: str | None = None
    image: ImageName | None = None
    palette: str | None = None
    visible: bool = True
    flip: Flip = "none"
    order: Number = 0
    fixed: bool = False
    # Behaviour
    type: str = ""
    vars: dict[str, Variable] = Field(default={})
    velocity: Point = (0, 0)
    speed: Length = 1
    solid: bool = False
    gravity: Length | None = None
    max_fall: Length = 4
    patrol: bool = False
    box: tuple[Whole, Whole, Count, Count] | None = None
    within: tuple[Whole, Whole, Count, Count] | None = None
    life: Count | None = None
    chase: ChaseTable | None = None
    gaits: dict[Gait, str] = Field(default={})
    # GBA
    angle: Number = 0
    scale: Scale = (1, 1)
    priority: Priority = 0
    opacity: Share = 1
    mosaic: bool = False
    oam: Annotated[int, Field(ge=0, le=127)] | None = None
    tile: Annotated[int, Field(ge=0, le=1023)] | None = None
    depth: Literal[4, 8, 16, 256] | None = None


#: A `depth`, which counts bits or colours, as bits a pixel.
DEPTH_BITS: dict[int | None, int] = {4: 4, 16: 4, 8: 8, 256: 8}


class LayerTable(ImageTable):
    kind: Annotated[Literal["text", "affine", "bitmap"], Word] | None = None
    priority: Priority = 3
    order: Number = 0
    visible: bool = True
    depth: Literal[4, 8, 16, 256] | None = None
    repeat: ByAxis[bool] = (True, True)
    scroll: Point = (0, 0)
    speed: Point = (0, 0)
    parallax: ByAxis[Number] = (0, 0)
    angle: Number = 0
    spin: Number = 0
    scale: Scale = (1, 1)
    pivot: Point | None = None
    opacity: Share = 1
    mosaic: bool = False


class WindowTable(Table):
    shape: Annotated[Literal["rectangle", "ellipse", "actor"], Word] = "rectangle"
    at: Point | None = None
    size: Size = (64, 64)
    follow: str | None = None
    inside: OneOrMore[str] | None = None
    outside: OneOrMore[str] = Field(default=[])
    visible: bool = True


class TextTable(Table):
    say: Text = ""
    at: Point = (0, 0)
    anchor: Anchor = "top-left"
    font: str | None = None
    wrap: Count | None = None
    colour: Colour | None = None
    paper: Colour | None = None
    shadow: Colour | None = None
    visible: bool = True


class InventoryTable(Table):
    at: Point = (0, 0)
    slots: Annotated[int, Field(ge=1, le=16)] = 4
    size: Annotated[int, Field(ge=4, le=64)] = 16
    colour: Colour = (255, 255, 255)
    paper: Colour = (0, 0, 128)
    visible: bool = True


class MapTable(Table):
    file: str | None = None
    camera: Cell | None = None
    follow: str | None = None
    standing: OneOrMore[str] = Field(default=[])
    overhead: OneOrMore[str] = Field(default=[])
    priority: Priority = 3
    dither: bool = False
    depth: Literal[4, 8, 16, 256] | None = None
    # A map that the scenario itself holds
    sheet: str | None = None
    tile: Size = (64, 32)
    orientation: Annotated[Literal["isometric", "orthogonal", "staggered"], Word] = "isometric"
    layers: dict[str, list[list[Annotated[int, Field(ge=-1)]]]] = Field(default={})
    # What stops actors: textures by number, and layers, classes and objects by name
    solid: OneOrMore[MapPart] = Field(default=[])
    platforms: OneOrMore[MapPart] = Field(default=[])
    empty: Annotated[Literal["open", "blocked"], Word] | None = None
    blocked: list[Cell] = Field(default=[])
