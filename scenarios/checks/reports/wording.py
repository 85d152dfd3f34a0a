"""A check's results in words, which the terminal and the HTML page share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from beamcore.errors import plural
from scenarios.backends.budget import AssetUsage
from scenarios.checks.finding_log import Entry
from scenarios.checks.results import ERROR, FAILED, PASSED, Failure, Result

MICROSECONDS = 1_000_000

ASSET_TITLES = ("asset", "kind", "bits", "tile bytes", "map bytes", "slots", "banks")


class Row(NamedTuple):
    """A failed expectation or a finding."""

    fails: bool
    name: str
    where: str
    message: str
    fix: str


def failure_row(failure: Failure) -> Row:
    message = f"{failure.cause} ({failure.place})."
    return Row(True, "expect", f"frame {failure.frame}", message, failure.fix)


def finding_row(entry: Entry) -> Row:
    first = entry.first
    message = f"{first.cause}: {first.amount}."
    if entry.frames > 1:
        worst = f"; at worst {entry.worst:,.12g}" if entry.worst != first.value else ""
        message += f" In {entry.frames:,} frames, to frame {entry.last_frame}{worst}."
    return Row(first.fails, first.name, first.where, message, first.fix)


def run_summary(result: Result) -> str:
    """What was run and tested."""
    if result.machine is None:
        return ""
    parts = [result.machine.upper(), plural(result.frames, "frame")]
    counts = {"expectation": result.tested, "warning": result.warnings}
    return ", ".join(parts + [plural(count, noun) for noun, count in counts.items() if count])


def profile_heading(result: Result) -> str:
    if result.game_cycle is None:
        return "Microseconds in a frame, on average"
    rate = MICROSECONDS / result.game_cycle
    return f"A game cycle takes {result.game_cycle:,.0f} µs on average: {rate:.1f} fps"


def summary(results: Sequence[Result]) -> str:
    statuses = Counter(result.status for result in results)
    words = {PASSED: "passed", FAILED: "failed", ERROR: "with bad input"}
    parts = [f"{statuses[status]:,} {word}" for status, word in words.items() if statuses[status]]
    if warnings := sum(result.warnings for result in results):
        parts.append(plural(warnings, "warning"))
    if updated := sum(len(result.updated) for result in results):
        parts.append(f"{plural(updated, 'golden')} written")
    return ", ".join(parts)


def asset_cells(asset: AssetUsage) -> list[str]:
    """A row under `ASSET_TITLES`."""
    numbers = asset.depth, asset.tile_bytes, asset.map_bytes, asset.slots
    figures = (f"{number:,}" if number else "" for number in numbers)
    return [asset.name, asset.kind, *figures, _ranges(asset.banks)]


def _ranges(numbers: Sequence[int]) -> str:
    """Ascending numbers, as in "0-3, 7"."""
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    pairs = zip(firsts, lasts, strict=True)
    return ", ".join(f"{first}-{last}" if last > first else str(first) for first, last in pairs)
