"""The inspectors' BASIC page: the line that a program is on, and its variables."""

from scenarios.backends.inspection import Page, Row, Section, Table
from scenarios.runtime.runner import Runner
from scenarios.scripts.base import ProgramState

LINES_AROUND = 3  # lines listed on each side of the current line
SHOWN_ITEMS = 32  # items shown of an array
SHOWN_LETTERS = 64  # fewer are shown if they are long, or one array would fill the page
_VARIABLES = "Variables"


def pages(run: Runner) -> dict[str, Page]:
    """The BASIC page, or no page if the run has no BASIC program."""

    def sections() -> list[Section]:
        programs = filter(None, (script.program_state() for script in run.scripts))
        return [table for program in programs for table in _tables(program)]

    # `pages` is called on every redraw, so variables are copied only when the page is read.
    has_basic = any(script.runs_to_end for script in run.scripts)
    return {"BASIC": Page("The running line, and the variables", sections)} if has_basic else {}


def without_lines(page: Page) -> Page:
    """For a tab that lists the whole program itself. Only the heading of the lines is kept."""

    def sections() -> list[Section]:
        return [
            it.title if isinstance(it, Table) and it.title != _VARIABLES else it
            for it in page.sections()
        ]

    return page._replace(sections=sections)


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
        Table(_VARIABLES, ("Name", "Value"), variables),
    ]


def _value(value: object) -> str:
    if isinstance(value, list):
        items = [_value(item) for item in value[:SHOWN_ITEMS]]
        while len(items) > 1 and sum(map(len, items)) > SHOWN_LETTERS:
            items.pop()
        more = f", ... ({len(value):,} in all)" if len(value) > len(items) else ""
        return ", ".join(items) + more
    return f"{value:.9g}" if isinstance(value, float) else ascii(value)
