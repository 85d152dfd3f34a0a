"""The CPC's game cycles: how long each takes, and where that time goes.

In BASIC, each PRINTSPALL ends a cycle; in a program with none, printing a sprite again from the
same line does. A scene or a Python script starts drawing in a vertical blank, so its cycle is the
whole frames that the drawing takes.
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
MIN_RATE = 25  # a new picture in every second frame
# The rate is the median of this many cycles, so that drawing a new level is not reported as slow.
MEDIAN_CYCLES = 5
LONGEST_CYCLE = 2 * SECOND  # a longer one is a pause, and stays out of the profiles


class _TimeSpent:
    """Microseconds by command and by BASIC line, over `cycles` that last `length` in all."""

    def __init__(self) -> None:
        self.commands: Counter[str] = Counter()
        self.lines: Counter[int] = Counter()
        self.cycles = self.length = 0


class GameCycles:
    def __init__(self, budget: Budget, clock: WorkClock) -> None:
        self._budget, self._clock = budget, clock
        self._current, self._total = _TimeSpent(), _TimeSpent()
        self._recent: deque[tuple[int, _TimeSpent]] = deque(maxlen=MEDIAN_CYCLES)
        self._began: int | None = None
        self._frames = 0
        self._frame_began = clock.machine.cycle
        self._busy_until = 0
        self._uses_printspall = False
        self._printed: set[tuple[int, int | None]] = set()

    @property
    def mean(self) -> float | None:
        return self._total.length / self._total.cycles if self._total.cycles else None

    def profiles(self) -> dict[str, Profile]:
        """The mean times per game cycle or, if no cycle has ended, per frame."""
        spent = self._total if self._total.cycles else self._current
        count = spent.cycles or self._frames or 1
        tables: dict[str, Counter] = {"8BP command": spent.commands, "BASIC line": spent.lines}
        return {
            title: [(str(label), time / count) for label, time in table.most_common() if time]
            for title, table in tables.items()
            if table.total()
        }

    def add_statement(self, line: int, microseconds: int) -> None:
        self._current.lines[line] += microseconds

    def add_time(self, label: str, microseconds: int) -> None:
        self._current.commands[label] += microseconds

    def add_command(self, report: Report, line: int | None) -> None:
        self.add_time(f"|{report.command}", report.end - report.start)
        if line is None:
            return
        if report.command == "PRINTSPALL" and len(report.arguments) != 1:
            if not self._uses_printspall:  # earlier cycles were the program's set-up
                self._uses_printspall, self._total, self._began = True, _TimeSpent(), None
                self._recent.clear()
            self._end_cycle(report.end)
        elif report.command == "PRINTSP" and report.drawn and not self._uses_printspall:
            place = line, report.drawn[0].sprite
            if place in self._printed:
                self._printed.clear()
                self._end_cycle(report.end)
            self._printed.add(place)

    def end_frame(self, paced: bool) -> None:
        """`paced` is true if drawing starts in a vertical blank, as it does outside BASIC."""
        self._frames += 1
        now = self._clock.machine.cycle
        if paced and self._current.commands.total():
            if self._began is None:
                self._began, self._busy_until = self._frame_began, self._clock.time
            if now >= self._busy_until:
                self._end_cycle(now)
                self._began = None
        self._frame_began = now

    def _end_cycle(self, time: int) -> None:
        spent, began = self._current, self._began
        self._current, self._began = _TimeSpent(), time
        if began is None or time <= began:
            return
        self._recent.append((time - began, spent))
        if time - began <= LONGEST_CYCLE:
            self._total.commands.update(spent.commands)
            self._total.lines.update(spent.lines)
            self._total.cycles += 1
            self._total.length += time - began
        if len(self._recent) == MEDIAN_CYCLES:
            self._check_rate(time)

    def _check_rate(self, time: int) -> None:
        length = statistics.median_low(length for length, _ in self._recent)
        rate = round(SECOND / length, 1)
        if not self._budget.exceeds("frame-rate", rate, MIN_RATE):
            return
        spent = next(spent for each, spent in self._recent if each == length)
        label, cost = (spent.commands.most_common(1) or [("BASIC", 0)])[0]
        cause = f"a game cycle takes {length:,} µs, or {length / FRAME_CYCLES:.1f} frames"
        cause += f", of which {label} takes {cost:,}"
        fix, line = "Move fewer or smaller actors, and scroll less.", None
        if spent.lines:
            line, cost = spent.lines.most_common(1)[0]
            cause += f" and line {line} takes {cost:,}"
            fix = "Print fewer or smaller sprites, or run the slowest lines only in some cycles."
        finding = Finding("frame-rate", label, rate, MIN_RATE, cause, fix, basic_line=line)
        self._budget.report(finding, due=time)
