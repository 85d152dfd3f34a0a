"""The tables that name art: images, sheets and animations."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from scenarios.format.values import (
    MAX_STEPS,
    Count,
    Index,
    OneOrMore,
    Size,
    Table,
    Transparency,
    folded,
)

Offset = Annotated[int, Field(ge=-128, le=127)]
GlyphWidth = Annotated[int, Field(ge=1, le=64)]
Milliseconds = Annotated[float, Field(ge=1, le=3_600_000)]


def flip_name(value: Any) -> Any:
    """One of the four names of a flip, for any of the ways to write it."""
    names = {True: "x", False: "none", "horizontal": "x", "vertical": "y", "both": "xy"}
    return names.get(folded(value), folded(value)) if isinstance(value, bool | str) else value


def _image(value: Any) -> Any:
    if type(value) in (int, str):
        return value
    raise ValueError('write an image as its number, its name, or "sheet:number"')


def _widths(value: Any) -> Any:
    if folded(value) in ("fixed", "proportional"):
        return folded(value)
    if isinstance(value, list) and all(type(width) is int and 1 <= width <= 64 for width in value):
        return value
    raise ValueError('write "fixed", "proportional", or a list of widths from 1 to 64')


Flip = Annotated[
    Literal["none", "x", "y", "xy"], BeforeValidator(flip_name, json_schema_input_type=bool | str)
]
ImageName = Annotated[int | str, BeforeValidator(_image)]


class ImageTable(Table):
    file: str
    transparent: Transparency = "auto"
    colours: Annotated[int, Field(ge=1, le=255)] | None = None
    dither: bool = False
    flip: Flip = "none"


class SheetTable(ImageTable):
    size: Size | None = None
    grid: Size | None = None
    margin: Index | None = None
    spacing: Index | None = None


class FontTable(SheetTable):
    characters: Annotated[str, Field(min_length=1)] | None = None
    widths: Annotated[
        Literal["fixed", "proportional"] | list[GlyphWidth], BeforeValidator(_widths)
    ] = "fixed"
    gap: Annotated[int, Field(ge=-64, le=64)] | None = None
    space: GlyphWidth | None = None
    line_height: Annotated[int, Field(ge=1, le=128)] | None = None


class AnimationTable(Table):
    sheet: str | None = None
    tag: str | None = None
    images: Annotated[list[ImageName], Field(min_length=1, max_length=MAX_STEPS)] | None = None
    dx: OneOrMore[Offset] = Field(default=[0])
    dy: OneOrMore[Offset] = Field(default=[0])
    every: OneOrMore[Count] | None = None
    ms: OneOrMore[Milliseconds] | None = None
    end: str | None = None
    priority: Annotated[int, Field(ge=0, le=255)] = 0
    flip: Flip = "none"
