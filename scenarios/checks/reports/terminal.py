"""A check's results in a terminal. Users' text is always a `Text`, so none of it is markup."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from beamcore.errors import printable
from scenarios.checks.reports import wording
from scenarios.checks.reports.wording import Row
from scenarios.checks.results import ERROR, FAILED, PASSED, STATUSES, Result, exit_status

MAX_ROWS_PER_FINDING = 3
PROFILE_ROWS = 5
LOG_WIDTH = 1000  # in a log nothing is wrapped, so that it can be searched
_STATUS_LABELS = {PASSED: ("PASS ", "green"), FAILED: ("FAIL ", "red"), ERROR: ("ERROR", "red")}


class Terminal:
    """Prints each result as it comes."""

    def __init__(self) -> None:
        self._console = Console(width=None if sys.stdout.isatty() else LOG_WIDTH)

    def add(self, result: Result) -> None:
        self._print(*_parts(result))

    def finish(self, results: Sequence[Result]) -> None:
        """Print the summary and, if only one scenario was checked, its peaks and profiles."""
        if len(results) == 1 and results[0].frames:
            self._print(*map(_indented, _usage(results[0])))
        colour = _STATUS_LABELS[STATUSES[exit_status(results)]][1]
        self._print(Text(), Text(wording.summary(results), f"bold {colour}"))

    def _print(self, *parts: RenderableType) -> None:
        print(_rendered(self._console, parts), end="", flush=True)


def as_text(result: Result) -> str:
    return _rendered(Console(width=LOG_WIDTH, color_system=None), list(_parts(result)))


def _rendered(console: Console, parts: Sequence[RenderableType]) -> str:
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)


def _parts(result: Result) -> Iterator[RenderableType]:
    label, colour = _STATUS_LABELS[result.status]
    name, summary = _plain(result.file, "bold"), _plain(wording.run_summary(result), "dim")
    yield Text.assemble((label, f"bold {colour}"), " ", name, "  ", summary)
    table = Table.grid(padding=(0, 2))
    for wraps in False, False, True:
        table.add_column(no_wrap=not wraps, overflow="fold")
    for row in _rows(result):
        level = Text("fail", "red") if row.fails else Text("warning", "yellow")
        where = row.where.replace(", BASIC", "\nBASIC")
        message = Text.assemble(_plain(row.message), _plain(f"\n{row.fix}".rstrip(), "cyan"))
        table.add_row(level, Text.assemble((row.name, "bold"), f"\n{where}".rstrip()), message)
    if table.rows:
        yield _indented(table)
    for path in result.updated:
        yield _indented(_plain(f"wrote {path}"))
    for notice in result.notices:
        yield _indented(_plain(notice, "dim"))


def _rows(result: Result) -> Iterator[Row]:
    for failure in result.failures:
        row = wording.failure_row(failure)
        images = (f"{kind}: {path}" for kind, path in failure.images)
        yield row._replace(fix="\n".join([row.fix, *images]))
    totals = Counter(entry.first.name for entry in result.findings)
    shown: Counter[str] = Counter()
    for entry in result.findings:
        name = entry.first.name
        shown[name] += 1
        if shown[name] <= MAX_ROWS_PER_FINDING:
            yield wording.finding_row(entry)
        elif shown[name] == totals[name]:
            more = totals[name] - MAX_ROWS_PER_FINDING
            yield Row(entry.first.fails, name, "", f"and {more} more: see --html or --json.", "")


def _assets(result: Result) -> Table:
    table = Table(*wording.ASSET_TITLES, box=None, pad_edge=False, header_style="dim")
    for column in table.columns[2:-1]:
        column.justify = "right"
    for asset in result.assets:
        table.add_row(*map(_plain, wording.asset_cells(asset)))
    return table


def _usage(result: Result) -> Iterator[RenderableType]:
    peaks = Table(box=None, pad_edge=False, header_style="dim")
    for title, side in ("", "left"), ("worst", "right"), ("limit", "right"), ("", "left"):
        peaks.add_column(title, justify=side)  # type: ignore[arg-type]
    for name, peak in result.peaks.items():
        if peak.value:
            peaks.add_row(name, f"{peak.value:,.12g}", f"{peak.limit:,.12g}", peak.unit)
    if peaks.rows:
        yield from (Text(), peaks)
    if result.assets:
        yield from (Text(), _assets(result))
    if result.profiles:
        yield from (Text(), Text(wording.profile_heading(result)))
    for title, profile in result.profiles.items():
        times = ", ".join(f"{label}: {time:,.0f}" for label, time in profile[:PROFILE_ROWS])
        yield Text.assemble((f"by {title}  ", "dim"), _plain(times))
