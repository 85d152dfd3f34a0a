"""A check's results in words, which the terminal and the HTML page share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scenarios.checks.finding_log import Entry
from scenarios.checks.results import ERROR, FAILED, PASSED, Failure, Result

MICROSECONDS = 1_000_000


class Row(NamedTuple):
    """A failed expectation or a finding."""

    fails: bool
    name: str
    where: str
    what: str
    fix: str


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def failure_row(failure: Failure) -> Row:
    return Row(
        True, "expect", f"frame {failure.frame}", f"{failure.cause} ({failure.place}).", failure.fix
    )


def finding_row(entry: Entry) -> Row:
    first = entry.first
    what = f"{first.cause}: {first.amount}."
    if entry.frames > 1:
        worst = f"; at worst {entry.worst:,.12g}" * (entry.worst != first.value)
        what += f" In {entry.frames:,} frames, to frame {entry.last_frame}{worst}."
    return Row(first.fails, first.name, first.where, what, first.fix)


def facts(result: Result) -> str:
    """What was run and tested."""
    if result.machine is None:
        return ""
    parts = [result.machine.upper(), count(result.frames, "frame")]
    parts += [count(result.tested, "expectation")] * bool(result.tested)
    return ", ".join(parts + [count(result.warnings, "warning")] * bool(result.warnings))


def pace(result: Result) -> str:
    """What the profiles are shares of."""
    if result.game_cycle is None:
        return "Microseconds in a frame, on average"
    rate = MICROSECONDS / result.game_cycle
    return f"A game cycle takes {result.game_cycle:,.0f} µs on average: {rate:.1f} fps"


def summary(results: Sequence[Result]) -> str:
    statuses = Counter(result.status for result in results)
    words = {PASSED: "passed", FAILED: "failed", ERROR: "with bad input"}
    parts = [f"{statuses[status]:,} {word}" for status, word in words.items() if statuses[status]]
    warnings = sum(result.warnings for result in results)
    updated = sum(len(result.updated) for result in results)
    parts += [count(warnings, "warning")] * bool(warnings)
    return ", ".join(parts + [f"{count(updated, 'golden')} written"] * bool(updated))
