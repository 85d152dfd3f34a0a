"""The inspectors' BASIC page: the line that a program is on, and its variables."""

from scenarios.backends.inspection import Page, Row, Section, Table
from scenarios.runtime.runner import Runner
from scenarios.scripts.base import ProgramState

LINES_AROUND = 3  # lines listed on each side of the current line
SHOWN_ITEMS = 32  # items shown of an array


def pages(run: Runner) -> dict[str, Page]:
    """The BASIC page, or no page if the run has no BASIC program."""

    def sections() -> list[Section]:
        programs = filter(None, (script.program_state() for script in run.scripts))
        return [table for program in programs for table in _tables(program)]

    # `pages` is called on every redraw, so variables are copied only when the page is read.
    has_basic = any(script.runs_to_end for script in run.scripts)
    return {"BASIC": Page("The running line, and the variables", sections)} if has_basic else {}


def _tables(program: ProgramState) -> list[Section]:
    lines, current, ended, values, _ = program
    first = max(0, sum(number < current for number in lines) - LINES_AROUND)
    listing = [
        Row((str(number), lines[number].rstrip()), tone="current" if number == current else "")
        for number in list(lines)[first : first + 2 * LINES_AROUND + 1]
    ]
    variables = [Row((name, _value(values[name]))) for name in sorted(values)]
    return [
        Table("The program has ended" if ended else f"Running line {current}", ("", ""), listing),
        Table("Variables", ("Name", "Value"), variables),
    ]


def _value(value: object) -> str:
    if isinstance(value, list):
        more = f", ... ({len(value):,} in all)" if len(value) > SHOWN_ITEMS else ""
        return ", ".join(map(_value, value[:SHOWN_ITEMS])) + more
    return f"{value:.9g}" if isinstance(value, float) else ascii(value)
