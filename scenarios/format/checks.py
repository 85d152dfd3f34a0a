"""The tables that `beamstep check` tests: expectations, and the hardware's budgets."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from scenarios.format.values import (
    Cell,
    Colour,
    Frame,
    Index,
    Length,
    OneOrMore,
    Point,
    Table,
    Variable,
)

#: Every finding's name and unit. A file may run on either machine, so it may name any of them.
FINDINGS = {
    "actors": "actors",
    "sprite-time": "cycles",
    "sprite-margin": "cycles",
    "sprite-wrap": "pixels",
    "sprite-box": "pixels",
    "blending": "effects",
    "oam-entries": "entries",
    "matrices": "matrices",
    "sprite-tiles": "tiles",
    "background-vram": "bytes",
    "sprite-colours": "colours",
    "background-colours": "colours",
    "vblank-bytes": "bytes",
    "hblank-bytes": "bytes",
    "drawing-writes": "writes",
    "cpu-time": "cycles",
    "vblank-overrun": "pixels",
    "hblank-overrun": "pixels",
    "byte-write": "writes",
    "null-pointer": "accesses",
    "unmapped-address": "accesses",
    "misaligned-access": "accesses",
    "undefined-instruction": "instructions",
    "stack": "bytes",
    "frame-rate": "fps",
    "frame-sync": "lines",
    "line-sync": "µs",
    "data-area": "bytes",
    "sequences": "sequences",
    "sprite-table": "sprites",
    "basic-memory": "bytes",
    "himem": "bytes",
    "under-beam": "lines",
    "trail": "bytes",
    "death-image": "bytes",
    "cut-short": "frames",
}


def _dotted(table: Any) -> Any:
    """TOML reads `player.x = 3` as a table within a table. It names a member of a struct."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for name, value in table.items():
        if isinstance(value, dict) and value:
            flat |= {f"{name}.{inner}": part for inner, part in _dotted(value).items()}
        else:
            flat[name] = value
    return flat


class ExpectTable(Table):
    """What must be true after `frame` is drawn or, without `frame`, at the end of the run."""

    frame: Frame | None = None
    actor: str | None = None
    at: Point | None = None
    cell: Cell | None = None
    image: Index | None = None
    visible: bool | None = None
    playing: str | None = None
    vars: Annotated[dict[str, Variable], BeforeValidator(_dotted)] = Field(default={})
    pixel: tuple[Index, Index] | None = None
    colour: Colour | None = None
    golden: str | None = None
    text: str | None = None


class BudgetTable(Table):
    """Findings to allow, as "name" or "name:actor", and the scenario's own limits by name."""

    allow: OneOrMore[str] = Field(default=[])
    limits: dict[str, Length] = Field(default={})
