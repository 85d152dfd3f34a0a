"""A BASIC program for the inspectors: the line that it is on, and its variables."""

from collections.abc import Mapping
from typing import Any

from beamcore.files import read_text
from scenarios.backends.inspection import Page, Row, Section, Table
from scenarios.runtime.runner import Runner

LINES_AROUND = 3  # of the listing, each side of the running line
SHOWN_ITEMS = 32  # of an array


def pages(run: Runner) -> dict[str, Page]:
    """Scripts are told by their class's name, so that no BASIC is imported for a scene without."""
    readers = {"LocomotiveScript": _locomotive, "AnimaScript": _anima}
    found = [(read, it) for it in run.scripts if (read := readers.get(type(it).__name__))]

    def sections() -> list[Section]:
        return [section for read, script in found for section in read(script)]

    return {"BASIC": Page("The running line, and the variables", sections)} if found else {}


def _locomotive(script: Any) -> list[Section]:
    basic = script.basic
    return _tables(basic.program.lines, basic.line, basic.ended, basic.variables.snapshot())


def _anima(script: Any) -> list[Section]:
    state, lines = script._state, read_text(script._path).split("\n")
    values = {name.upper(): value for name, value in state.variables.items()}
    for name, items in (state.sprites.arrays | state.arrays).items():
        if any(items):
            last = max(index for index, item in enumerate(items) if item)
            values[f"{name.upper()}()"] = items[: last + 1]
    line = script._program.steps[max(0, script._next - 1)].line  # the one that it waits in
    return _tables(dict(enumerate(lines, 1)), line, state.ended, values)


def _tables(
    lines: Mapping[int, str], now: int, ended: bool, values: Mapping[str, object]
) -> list[Section]:
    first = max(0, sum(number < now for number in lines) - LINES_AROUND)
    listing = [
        Row((str(number), lines[number].rstrip()), tone="current" if number == now else "")
        for number in list(lines)[first : first + 2 * LINES_AROUND + 1]
    ]
    variables = [Row((name, _value(values[name]))) for name in sorted(values)]
    return [
        Table("The program has ended" if ended else f"Running line {now}", ("", ""), listing),
        Table("Variables", ("Name", "Value"), variables),
    ]


def _value(value: object) -> str:
    if isinstance(value, list):
        more = f", ... ({len(value):,} in all)" if len(value) > SHOWN_ITEMS else ""
        return ", ".join(map(_value, value[:SHOWN_ITEMS])) + more
    return f"{value:.9g}" if isinstance(value, float) else ascii(value)
