"""Each machine's own table. The other machine ignores it."""

from typing import Annotated, Literal

from pydantic import Field

from scenarios.format.values import Table, Word

Ink = Annotated[int, Field(ge=0, le=26)]


class GbaTable(Table):
    rom: str | None = None
    elf: str | None = None
    save: str | None = None
    state: str | None = None
    mode: Annotated[int, Field(ge=0, le=5)] | None = None
    mapping: Annotated[Literal["1d", "2d"], Word] = "1d"
    hblank_free: bool = False
    lines: dict[str, list[Annotated[int, Field(ge=-(1 << 31), lt=1 << 32)]]] = Field(default={})


class CpcTable(Table):
    mode: Annotated[int, Field(ge=0, le=2)] = 1
    timing: Annotated[Literal["real", "instant"], Word] = "real"
    printing: Annotated[Literal["masked", "8bp"], Word] = "masked"
    inks: Annotated[list[Ink], Field(min_length=1, max_length=16)] | None = None
    border: Ink | None = None
    data: str | None = None
    option: Annotated[int, Field(ge=0, le=255)] | None = None
    version: Annotated[int, Field(ge=20, le=42)] | None = None
    library: Annotated[Literal["auto", "real", "builtin"], Word] = "auto"
    disc: str | None = None
    loader: str | None = None
    symbols: str | None = None
