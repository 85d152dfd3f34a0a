"""A ROM's budgets, read from the console's event log and the picture unit's meter."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

import numpy as np

from gbasim import clock
from gbasim import registers as reg
from gbasim.debug.activity import CONTEXT, ActivityTracker
from gbasim.oam import ENTRIES
from gbasim.system.state import OAM_REGION, REGION_SHIFT
from scenarios.backends.budget import Budget, Finding, Profile
from scenarios.backends.cpu_profile import CpuProfile
from scenarios.backends.gba.budget import line_loads
from scenarios.backends.gba.rom_budget.frame import TracedFrame, find_video_writes
from scenarios.backends.gba.rom_budget.mistakes import Mistakes
from scenarios.backends.gba.rom_budget.names import CodeNames
from scenarios.backends.gba.rom_budget.profiler import Profiler
from scenarios.backends.gba.rom_budget.stack import StackWatch
from scenarios.backends.gba.rom_budget.tearing import Tearing
from scenarios.backends.gba.rom_budget.timeline import draw_timeline
from scenarios.backends.gba.rom_budget.updates import Update, Updates

MICROSECONDS_PER_CYCLE = 1e6 / clock.CLOCK_HZ
# A change of scene is late or torn once. A fault in the game loop comes back.
RECURRING = 4
FRAMES_PER_SECOND = 60
PAUSE_CYCLES = 4 * clock.CYCLES_PER_FRAME


class RomBudget(Budget):
    title, unit = "Sprite time", "cycles"

    def __init__(self, backend: Any) -> None:
        super().__init__(backend, None)
        console, symbols = backend.machine, backend.symbols
        console.start_meter()
        console.start_trace()
        self._start, self._shown = console.cycle, False
        self._names = names = CodeNames(symbols)
        self._tracker = ActivityTracker(console.cycle, console.registers["pc"], names.starts)
        self._profiler = Profiler(console, names)
        self._updates = Updates(self._profiler)
        self._mistakes, self._stack = Mistakes(console, names), StackWatch(symbols, names)
        self._tearing = Tearing(console, names)
        self._tears: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
        self._oam_writers = np.zeros(ENTRIES, CONTEXT)

    def finish(self) -> list[Finding]:
        if self._updates.overdue:
            self._updates.close(waited=False)
        found = self._late_updates()
        for (name, _), tears in self._tears.items():
            if name in self._limits or _come_often(tears):
                found += tears
        reported = []
        for finding in found:
            self._frame = finding.frame
            self.report_if_over(finding)
            reported += [finding for _, finding in self._pending]
            self._pending = []
        return reported

    def profiles(self) -> dict[str, Profile]:
        shares = self._profiler.shares()
        activities: defaultdict[str, float] = defaultdict(float)
        for share in shares:
            activities[share.activity] += share.mean * MICROSECONDS_PER_CYCLE
        working = [share for share in shares if not share.waiting]
        return {
            "activity": sorted(activities.items(), key=lambda item: -item[1]),
            "function": [(share.name, share.mean * MICROSECONDS_PER_CYCLE) for share in working],
        }

    def cpu_profile(self) -> CpuProfile:
        timeline = draw_timeline(self._updates, self._profiler)
        shares, busy = self._profiler.shares(), self._profiler.busy
        return CpuProfile(clock.CYCLES_PER_FRAME, busy, shares, timeline)

    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        frame = self._trace()
        blank = frame.picture.min() == frame.picture.max()
        if not (self._shown or blank):
            self._shown = True  # so all until now was the start-up
            self._profiler.restart()
            self._updates.restart()
        spans = self._profiler.add(frame)
        # After a crash, all else would follow from it.
        if not (self._mistakes.crashed or self._stack.overflowed):
            self._updates.add(frame, spans)
            self._find_faults(frame)
        self._note_oam_writers(frame)
        meter = self._machine.meter
        load, limit = line_loads(meter)
        if not blank:  # a blank screen has nothing to lose
            self._check_line_time(load, limit, meter.first_cut_sprite)
        return load, limit

    def _find_faults(self, frame: TracedFrame) -> None:
        for finding in self._stack.measure(frame):
            self.report_if_over(finding)
        if self._stack.overflowed:
            return
        for finding in self._mistakes.find(frame):
            self.report_if_over(finding)
        for finding in self._tearing.find(frame):
            self._tears[finding.name, finding.subject].append(finding._replace(frame=frame.number))

    def _trace(self) -> TracedFrame:
        console, start = self._machine, self._start
        log, self._start = console.take_events(), console.cycle
        contexts, spans = self._tracker.follow(log, start)
        writes = find_video_writes(log)
        return TracedFrame(
            self._frame, start, console.cycle, log, contexts, spans, writes, console.frame
        )

    def _note_oam_writers(self, frame: TracedFrame) -> None:
        address = frame.log["address"][frame.video_writes]
        in_oam = address >> REGION_SHIFT == OAM_REGION
        entries = address[in_oam] % reg.OAM_SIZE // (reg.OAM_SIZE // ENTRIES)
        self._oam_writers[entries] = frame.contexts.take(frame.video_writes[in_oam])

    def _check_line_time(self, load: np.ndarray, limit: np.ndarray, first_cut: np.ndarray) -> None:
        cut = np.flatnonzero(first_cut >= 0)
        line = int(cut[0] if len(cut) else load.argmax())
        over = self.exceeds("sprite-time", int(load.max()), int(limit[load.argmax()]))
        if len(cut):
            entry = int(first_cut[line])
            subject, origin = "OAM", "the game never wrote"
            if self._oam_writers[entry]["pc"]:
                subject, words = self._names.culprit(self._oam_writers[entry])
                origin = f"{words} wrote"
            cause = f"OAM entry {entry}, which {origin}, is the first sprite to be cut off"
        elif over and "sprite-time" in self._limits:
            subject, cause = "OAM", "the sprites take too long"
        else:
            return
        fix = "Spread the sprites over more lines, make them narrower, or hide the unused ones."
        values = int(load[line]), int(limit[line])
        self.report(Finding("sprite-time", subject, *values, cause, fix, line, fails=len(cut) > 0))

    def _late_updates(self) -> list[Finding]:
        """They are told as one, under the function that took most of them."""
        updates = [update for update in self._updates.all if not update.load]
        for update in updates:
            self._frame = update.frame
            self.exceeds("cpu-time", update.cycles, clock.CYCLES_PER_FRAME)
        if "cpu-time" in self._limits:
            return _as_findings([it for it in updates if it.cycles > self._limits["cpu-time"]])
        late = [it for before, it in pairwise(self._updates.all) if _stutters(before, it)]
        return _as_findings(late if len(late) >= RECURRING else [])


def _stutters(before: Update, update: Update) -> bool:
    """Whether an update is late. A long pause in a game that was on time is taken as loading."""
    pause = before.cycles <= clock.CYCLES_PER_FRAME and update.cycles > PAUSE_CYCLES
    return update.cycles > clock.CYCLES_PER_FRAME and not (update.load or pause)


def _as_findings(late: list[Update]) -> list[Finding]:
    if not late:
        return []
    shares = sum((update.shares for update in late), Counter[str]()).most_common(3)
    whole = sum(update.cycles for update in late)
    parts = ", ".join(f'{cycles / whole:.0%} in "{name}"' for name, cycles in shares)
    what, fix = "updates take too long", "Do less there, or move it to ARM code in IWRAM."
    if min(update.cycles for update in late) > clock.CYCLES_PER_FRAME:
        what = "frames are late, as an update outlasts a frame"
        fix += f" A game meant for 30 fps can set a limit of {2 * clock.CYCLES_PER_FRAME}."
    subject, limit = shares[0][0], clock.CYCLES_PER_FRAME
    cause = f"{what}, with {parts}"
    return [
        Finding("cpu-time", subject, it.cycles, limit, cause, fix, frame=it.frame) for it in late
    ]


def _come_often(findings: list[Finding]) -> bool:
    pairs = zip(findings, findings[RECURRING - 1 :], strict=False)
    return any(last.frame - first.frame < FRAMES_PER_SECOND for first, last in pairs)
