"""The CPC's game cycles: how long each takes, and where that time goes.

In BASIC, each PRINTSPALL ends a cycle; in a program with none, printing a sprite again from the
same line does. The stage and a Python script start work in a vertical blank, so their cycle is the
whole frames that the work takes.
"""

from __future__ import annotations

import statistics
from collections import Counter, deque
from typing import TYPE_CHECKING

from cpcsim.hardware import FRAME_CYCLES
from cpcsim.work_clock import WorkClock
from scenarios.backends.budget import Budget, Finding, Profile

if TYPE_CHECKING:
    from cpcsim.eightbp.reports import Report

SECOND = 1_000_000
LEAST_RATE = 25  # a new picture in every second frame
# The rate is the median of so many cycles, so that drawing a new level is not a slow game.
STEADY_CYCLES = 5
LONGEST_CYCLE = 2 * SECOND  # a longer one is a pause, and stays out of the profiles


class _Spent:
    """Microseconds by command and by BASIC line, over so many cycles of a total `length`."""

    def __init__(self) -> None:
        self.commands: Counter[str] = Counter()
        self.lines: Counter[int] = Counter()
        self.cycles = self.length = 0


class GameCycles:
    def __init__(self, budget: Budget, processor: WorkClock) -> None:
        self._budget, self._processor = budget, processor
        self._now, self._total = _Spent(), _Spent()
        self._recent: deque[tuple[int, _Spent]] = deque(maxlen=STEADY_CYCLES)
        self._began: int | None = None
        self._frames = 0
        self._frame_began = processor.machine.cycle
        self._work_ends = 0
        self._prints_all = False
        self._printed: set[tuple[int, int | None]] = set()

    @property
    def mean(self) -> float | None:
        return self._total.length / self._total.cycles if self._total.cycles else None

    def profiles(self) -> dict[str, Profile]:
        """Per game cycle; without any, per frame."""
        spent = self._total if self._total.cycles else self._now
        count = spent.cycles or self._frames or 1
        tables: dict[str, Counter] = {"8BP command": spent.commands, "BASIC line": spent.lines}
        return {
            title: [(str(label), time / count) for label, time in table.most_common() if time]
            for title, table in tables.items()
            if table.total()
        }

    def statement(self, line: int, microseconds: int) -> None:
        self._now.lines[line] += microseconds

    def work(self, what: str, microseconds: int) -> None:
        self._now.commands[what] += microseconds

    def command(self, report: Report, line: int | None) -> None:
        self.work(f"|{report.command}", report.end - report.start)
        if line is None:
            return
        if report.command == "PRINTSPALL" and len(report.arguments) != 1:
            if not self._prints_all:  # what came before only set the scene
                self._prints_all, self._total, self._began = True, _Spent(), None
                self._recent.clear()
            self._lap(report.end)
        elif report.command == "PRINTSP" and report.drawn and not self._prints_all:
            place = line, report.drawn[0].sprite
            if place in self._printed:
                self._printed.clear()
                self._lap(report.end)
            self._printed.add(place)

    def end_frame(self, paced: bool) -> None:
        """`paced` work starts in a vertical blank."""
        self._frames += 1
        now = self._processor.machine.cycle
        if paced and self._now.commands.total():
            if self._began is None:
                self._began, self._work_ends = self._frame_began, self._processor.time
            if now >= self._work_ends:
                self._lap(now)
                self._began = None
        self._frame_began = now

    def _lap(self, time: int) -> None:
        spent, began = self._now, self._began
        self._now, self._began = _Spent(), time
        if began is None or time <= began:
            return
        self._recent.append((time - began, spent))
        if time - began <= LONGEST_CYCLE:
            self._total.commands.update(spent.commands)
            self._total.lines.update(spent.lines)
            self._total.cycles += 1
            self._total.length += time - began
        if len(self._recent) == STEADY_CYCLES:
            self._check_rate(time)

    def _check_rate(self, time: int) -> None:
        length = statistics.median_low(length for length, _ in self._recent)
        rate = round(SECOND / length, 1)
        if not self._budget.exceeds("frame-rate", rate, LEAST_RATE):
            return
        spent = next(spent for each, spent in self._recent if each == length)
        what, cost = (spent.commands.most_common(1) or [("BASIC", 0)])[0]
        cause = f"a game cycle takes {length:,} µs, or {length / FRAME_CYCLES:.1f} frames"
        cause += f", of which {what} takes {cost:,}"
        fix, line = "Move fewer or smaller actors, and scroll less.", None
        if spent.lines:
            line, cost = spent.lines.most_common(1)[0]
            cause += f" and line {line} takes {cost:,}"
            fix = "Print fewer or smaller sprites, or run the dearest lines only in some cycles."
        finding = Finding("frame-rate", what, rate, LEAST_RATE, cause, fix, basic_line=line)
        self._budget.report(finding, due=time)
