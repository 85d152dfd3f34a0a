"""Breakpoints, steps and watches over a session, whatever drives its run.

The session's own run is never traced. A spare run traces each frame that is asked about, and the
session's beam is then moved to a time that the trace gave.
"""

import contextlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from beamcore.errors import InputError
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Hit, Search
from scenarios.debugger.choice import open_debugger
from scenarios.runtime.runner import Runner
from scenarios.scripts.base import NEVER
from scenarios.studio.session import Session

STEP_REACH = 64  # how many frames are searched for the next step, or for the one before

Result = TypeVar("Result")


class Beam(NamedTuple):
    frame: int
    cycle: int = NEVER
    at_end: bool = True


class Watched(NamedTuple):
    text: str
    value: str
    #: Whether it differs from what was shown before the beam last moved.
    changed: bool


class Debugging:
    """Call `update` in place of the session's."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.breakpoints: list[Breakpoint] = []
        self.watches: list[str] = []
        #: What stopped Play, until the beam moves on.
        self.stopped_by: Breakpoint | None = None
        self._typed: dict[Breakpoint, str] = {}  # looked up again after a reload
        self._beam = Beam(-1)  # where the beam is or is going; Play has been searched up to here
        self._run: Runner | None = None
        self._version = session.version
        self._broken = False  # the files do not load, so there is no spare run
        self._debugger: Debugger | None = None
        self._traced: tuple[int, list[Breakpoint], FrameTrace | None] | None = None
        self._searched: tuple[int, list[Breakpoint], Search | None] | None = None
        self._steps: tuple[int, Sequence[int]] | None = None
        self._first_line: tuple[int, int] | None = None  # a frame, and the line it starts on
        self._watched_at: object = None
        self._values: dict[str, str] = {}
        self._values_before: dict[str, str] = {}

    @property
    def trace(self) -> FrameTrace | None:
        """The trace of the frame that shows. None while the session is on its way to another."""
        session = self.session
        self._drop_outdated()
        if session.frame < 0:
            return None
        if session.busy and not session.playing:
            return self._traced[2] if self._traced and self._traced[0] == session.frame else None
        return self._trace_of(session.frame)

    @property
    def debugger(self) -> Debugger | None:
        """A debugger of the run at the beam. Do not advance it."""
        run = self.session.inspected_run
        if run is None:
            return None
        if self._debugger is None or self._debugger.run is not run:
            self._debugger = open_debugger(run)
        return self._debugger

    def position(self, cycle: int) -> tuple[int, int]:
        """A machine cycle of the frame that shows, as a line and a cycle in that line."""
        playback = self.session.playback
        if playback is None:
            return 0, 0
        self._drop_outdated()
        if self._first_line is None or self._first_line[0] != playback.frame:
            self._first_line = playback.frame, playback.run.inspector().first_line
        timing = playback.run.backend.timing
        lines, dot = divmod(cycle - playback.began, timing.line_cycles)
        return (self._first_line[1] + lines) % timing.lines, dot

    def update(self) -> None:
        """Run the session, and stop its Play at the first breakpoint that it has met."""
        self._follow()  # a later hit in this frame stops Play before the session leaves it
        self.session.update()
        self._follow()

    # Breakpoints

    def add_breakpoint(self, text: str) -> Breakpoint:
        """Raises `InputError` if the program has nothing by that name."""
        added = self._any_debugger().breakpoint(text.strip())
        if existing := self._find(added):
            return existing
        self.breakpoints.append(added)
        self._typed[added] = text.strip()
        return added

    def toggle_place(self, place: int) -> None:
        """Set or clear the breakpoint at a place of the listing."""
        wanted = self._find(Breakpoint("place", place, ""))
        wanted = wanted or self._any_debugger().breakpoint_at(place)
        if existing := self._find(wanted):
            self.remove_breakpoint(existing)
        else:
            self.breakpoints.append(wanted)

    def remove_breakpoint(self, removed: Breakpoint) -> None:
        self.breakpoints = [each for each in self.breakpoints if each != removed]
        self._typed.pop(removed, None)

    def _find(self, like: Breakpoint) -> Breakpoint | None:
        same = (it for it in self.breakpoints if (it.kind, it.target) == (like.kind, like.target))
        return next(same, None)

    def _any_debugger(self) -> Debugger:
        """One that knows the program's names, even while the session is catching up."""
        if self.session.playback is None:
            raise InputError("nothing is running", fix="Mend the scenario first.")
        return self.debugger or open_debugger(self.session.playback.run)

    def _look_up_again(self) -> None:
        """A function may have moved. One that has gone keeps its place."""
        debugger, typed = self._any_debugger(), self._typed
        for number, old in enumerate(self.breakpoints):
            if old in typed:
                with contextlib.suppress(InputError):
                    new = self.breakpoints[number] = debugger.breakpoint(typed[old])
                    typed[new] = typed.pop(old)

    def _follow(self) -> None:
        session = self.session
        self._drop_outdated()
        if session.playing:
            self.stopped_by = None
            self._search_played()
        else:
            self._note_beam()

    def _note_beam(self) -> None:
        session, before = self.session, self._beam
        if not session.busy:
            self._beam = Beam(session.frame, session.cycle, session.offset is None)
        elif session.wanted != before.frame:
            self._beam = Beam(session.wanted)
        if (self._beam.frame, self._beam.cycle) != (before.frame, before.cycle):
            self.stopped_by = None

    def _search_played(self) -> None:
        session, beam = self.session, self._beam
        if session.wanted < beam.frame:  # Play has gone back to the start
            beam = Beam(-1)
        last = min(session.frame, session.wanted)
        if self.breakpoints:
            for frame in range(beam.frame + beam.at_end, last + 1):
                for hit in self._hits_of(frame):
                    if frame > beam.frame or hit.cycle > beam.cycle:
                        self._go_to(frame, hit.cycle)
                        self.stopped_by = hit.breakpoint
                        return
        self._beam = Beam(last) if last >= beam.frame else beam

    def _go_to(self, frame: int, cycle: int) -> None:
        self.session.seek_cycle(frame, cycle)
        self._beam, self.stopped_by = Beam(frame, cycle, at_end=False), None

    # Steps

    def step(self, count: int) -> None:
        """Go one step on (1) or back (-1). With no step within reach, go one frame."""
        session = self.session
        if session.playback is None:
            return
        self._drop_outdated()
        session.seek(session.wanted)
        self._note_beam()
        if found := self._next_step() if count > 0 else self._previous_step():
            self._go_to(*found)
        else:
            session.step_frames(count)

    def _next_step(self) -> tuple[int, int] | None:
        beam = self._beam
        for frame in range(beam.frame + beam.at_end, beam.frame + STEP_REACH):
            steps = self._steps_of(frame)
            if steps is None:
                break
            number = bisect_right(steps, beam.cycle) if frame == beam.frame else 0
            if number < len(steps):
                return frame, int(steps[number])
        return None

    def _previous_step(self) -> tuple[int, int] | None:
        beam = self._beam
        steps = self._steps_of(beam.frame)
        if steps is not None and (number := bisect_left(steps, beam.cycle)):
            return beam.frame, int(steps[number - 1])
        for reach in 1, STEP_REACH:
            found = None
            # In order of time, as going back may mean running again from the start.
            for frame in range(max(0, beam.frame - reach), beam.frame):
                if (steps := self._steps_of(frame)) is not None and len(steps):
                    found = frame, int(steps[-1])
            if found:
                return found
        return None

    # Watches

    def watched(self) -> list[Watched]:
        """Each watch at the beam. One that cannot be read has the cause as its value."""
        if self.watches and (debugger := self.debugger):
            here = debugger.run.source.text, self.session.frame, self.session.cycle
            if here != self._watched_at:
                self._watched_at, self._values_before = here, self._values
            self._values = {text: _value(debugger, text) for text in self.watches}
        values = ((text, self._values.get(text, "")) for text in self.watches)
        before = self._values_before
        return [Watched(text, value, before.get(text, value) != value) for text, value in values]

    # The spare run

    def _trace_of(self, frame: int) -> FrameTrace | None:
        breakpoints = list(self.breakpoints)
        if self._traced is None or self._traced[:2] != (frame, breakpoints):
            search = self._search_of(frame)
            self._traced = frame, breakpoints, search.trace() if search else None
        return self._traced[2]

    def _hits_of(self, frame: int) -> list[Hit]:
        is_traced = self._traced and self._traced[:2] == (frame, self.breakpoints)
        found = self._trace_of(frame) if is_traced else self._search_of(frame)
        return found.hits if found else []

    def _search_of(self, frame: int) -> Search | None:
        breakpoints = list(self.breakpoints)
        if self._searched is None or self._searched[:2] != (frame, breakpoints):
            search = self._in_frame(frame, lambda debugger: debugger.search_frame(breakpoints))
            self._searched = frame, breakpoints, search
        return self._searched[2]

    def _steps_of(self, frame: int) -> Sequence[int] | None:
        if self._steps is None or self._steps[0] != frame:
            steps = self._in_frame(frame, lambda debugger: debugger.trace_steps())
            if steps is None:
                return None
            self._steps = frame, steps
        return self._steps[1]

    def _in_frame(self, frame: int, trace: Callable[[Debugger], Result]) -> Result | None:
        """None if the frame cannot be run. The session says why, when it gets there."""
        self._searched = None  # its run moves on
        if self._broken or frame < 0:
            return None
        try:
            run = self.session.run_before(frame)
        except InputError:
            self._broken = frame <= self.session.frame
            return None
        try:
            return trace(open_debugger(run))
        except InputError:
            return None

    def _drop_outdated(self) -> None:
        session = self.session
        run = session.playback.run if session.playback else None
        if run is not self._run:
            self._run, self._traced, self._steps, self._first_line = run, None, None, None
            self._searched, self._broken = None, False
            if self._typed and run:
                self._look_up_again()
        if session.version != self._version:
            # New input leaves the frames so far as they were, and new files bring a new run.
            self._version, self._steps, self._broken = session.version, None, False
            if self._traced and self._traced[0] > session.frame:
                self._traced = None
            if self._searched and self._searched[0] > session.frame:
                self._searched = None


def _value(debugger: Debugger, text: str) -> str:
    try:
        return debugger.watch(text)
    except InputError as error:
        return f"{error.cause}. {error.fix}".strip()
