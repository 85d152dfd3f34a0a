"""The kinds of value in a scenario file, and their limits."""

from typing import Annotated, Any, TypeVar

from PIL import ImageColor
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
)

MAX_FRAMES = 100_000_000
MAX_COORDINATE = 1_000_000
MAX_STEPS = 255
MAX_ACTORS = 4096
MAX_TEXT = 2000
MAX_SCALE = 64

Item = TypeVar("Item")


class Table(BaseModel):
    """A TOML table that has no keys but its fields."""

    # Building validators is deferred, as most scenarios use few of the tables.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _paired(value: Any) -> Any:
    if isinstance(value, str) and not value.strip().isdecimal():
        raise ValueError("write one number, or two as in [32, 16]")
    return value if isinstance(value, list | tuple) else (value, value)


def _by_axis(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def folded(value: Any) -> Any:
    """Strip and lower-case a keyword value, such as a machine's name."""
    return value.strip().lower() if isinstance(value, str) else value


def _whole(value: float) -> float:
    return int(value) if value.is_integer() else value


def parse_colour(value: Any) -> tuple[int, int, int]:
    """`"#rrggbb"`, a CSS name or `[red, green, blue]` as three bytes."""
    if isinstance(value, str):
        try:
            value = ImageColor.getrgb(value.strip())[:3]
        except ValueError:
            value = None
    if _is_triple(value):
        return value[0], value[1], value[2]
    raise ValueError('write a colour as "#rrggbb", a name such as "navy", or [red, green, blue]')


def _is_triple(value: Any) -> bool:
    return (
        isinstance(value, list | tuple)
        and len(value) == 3
        and all(type(channel) is int and 0 <= channel <= 255 for channel in value)
    )


def _gradient(value: Any) -> Any:
    return [value] if _is_triple(value) else _listed(value)


def _transparency(value: Any) -> Any:
    if folded(value) in ("auto", "alpha", "none"):
        return folded(value)
    if value is False:
        return "none"
    return value if type(value) is int and 0 <= value <= 255 else parse_colour(value)


def _cell_or_name(value: Any) -> Any:
    pair = isinstance(value, list | tuple) and [type(part) for part in value] == [int, int]
    if isinstance(value, str) or (pair and max(map(abs, value)) <= MAX_COORDINATE):
        return value
    raise ValueError("write a cell as [x, y], or give a name")


def _variable(value: Any) -> Any:
    if isinstance(value, bool | int | float | str):
        return value
    raise ValueError("a variable is a number, a string, true or false")


_ANY_JSON = WithJsonSchema({})

Word = BeforeValidator(folded)
OneOrMore = Annotated[list[Item], BeforeValidator(_listed), _ANY_JSON]
ByAxis = Annotated[tuple[Item, Item], BeforeValidator(_by_axis), _ANY_JSON]
Whole = Annotated[int, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Count = Annotated[int, Field(ge=1, le=MAX_COORDINATE)]
Index = Annotated[int, Field(ge=0, le=MAX_COORDINATE)]
Frame = Annotated[int, Field(ge=0, le=MAX_FRAMES)]
Number = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE), AfterValidator(_whole)]
Length = Annotated[float, Field(ge=0, le=MAX_COORDINATE), AfterValidator(_whole)]
Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Number, Number]
Cell = tuple[Whole, Whole]
CellOrName = Annotated[Cell | str, BeforeValidator(_cell_or_name)]
Size = Annotated[tuple[Count, Count], BeforeValidator(_paired), _ANY_JSON]
Factor = Annotated[float, Field(ge=1 / MAX_SCALE, le=MAX_SCALE)]
Scale = Annotated[tuple[Factor, Factor], BeforeValidator(_paired), _ANY_JSON]
Priority = Annotated[int, Field(ge=0, le=3)]
Block = Annotated[int, Field(ge=1, le=16)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
Colour = Annotated[tuple[int, int, int], BeforeValidator(parse_colour), _ANY_JSON]
Gradient = Annotated[list[Colour], BeforeValidator(_gradient), Field(min_length=1), _ANY_JSON]
Transparency = Annotated[Any, BeforeValidator(_transparency)]
KeyName = Annotated[str, Word]
Variable = Annotated[bool | int | float | str, BeforeValidator(_variable)]
