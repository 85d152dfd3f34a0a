"""A scene that can be played, stepped and scrubbed. Going back is running it again.

The playback is always at the end of the frame shown. To inspect a point inside that frame, a second
run (the probe) stops at the beam's position, so the whole picture and its budget stay in view.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from beamcore.errors import InputError
from beamcore.files import tracking
from scenarios.backends.inspection import Inspector, Page
from scenarios.inputs import Event, InputLog
from scenarios.runtime.reload import FileWatcher
from scenarios.runtime.runner import Runner
from scenarios.studio import program_page
from scenarios.window.pacing import Pacer

if TYPE_CHECKING:
    from scenarios.backends.budget import Budget, Reading

SLICE_SECONDS = 0.04  # the time spent catching up between redraws
METERED_FRAMES = 4  # only the last frames of a catch-up have their budget measured


class Playback:
    """One run from the start, and what its last finished frame looked like and cost."""

    def __init__(self, run: Runner) -> None:
        self.run = run
        self.budget: Budget | None = None
        self.reading: Reading | None = None
        self.began = self.ended = run.machine.cycle - run.backend.missed_cycles
        self.frame = -1
        self.error: Exception | None = None

    def step(self, metered: bool) -> None:
        run = self.run
        if metered and self.budget is None:
            self.budget = run.open_budget()
        run.step()
        self.began, self.ended, self.frame = self.ended, run.machine.cycle, run.frame - 1
        self.reading = self.budget.measure() if self.budget else None


class Session:
    """A seekable run. `wanted` is the frame to show, and each `update` runs some way to it."""

    def __init__(self, start: Callable[[], Runner], *, metered: bool = False) -> None:
        self._start, self._metered = start, metered
        self._watched = FileWatcher()
        self._input = InputLog()
        self._next: Playback | None = None  # catching up, to replace `playback`
        self._probe: Runner | None = None
        self._pacer: Pacer | None = None
        self._stale = True
        self._furthest = 0
        self._wanted_cycle: int | None = None  # becomes `offset` once the frame's start is known
        #: The last run that loaded, its picture, and the error in the current files, if any.
        self.playback: Playback | None = None
        self.monitor: np.ndarray | None = None
        self.problem = ""
        #: The machine at the beam's position. None while a run is still catching up.
        self.inspector: Inspector | None = None
        self.wanted = 0
        #: The beam's position in cycles from the frame's start, or None for the frame's end.
        self.offset: int | None = None
        self.playing = False
        self.looping = True
        #: Changes whenever the files or the input change what a frame would be.
        self.version = 0

    @property
    def frame(self) -> int:
        """The frame that shows."""
        return self.playback.frame if self.playback else -1

    @property
    def length(self) -> int:
        return max(self.playback.run.length() if self.playback else 1, self._furthest + 1)

    @property
    def busy(self) -> bool:
        behind = self.playback is not None and (self.frame != self.wanted or self.inspector is None)
        return self._stale or self._next is not None or behind

    @property
    def reached(self) -> int:
        """How far catching up has come."""
        return self._next.frame if self._next else self.frame

    @property
    def beam(self) -> tuple[int, int]:
        """The beam's line and cycle."""
        if self.playback is None:
            return 0, 0
        beam, first = self.playback.run.backend.timing, self.playback.run.inspector().first_line
        lines, cycle = divmod(self.offset or 0, beam.line_cycles)
        return (first + lines) % beam.lines, cycle

    @property
    def cycle(self) -> int:
        """The machine's cycle at the beam."""
        if self.playback is None:
            return 0
        if self.offset is None:
            return self.playback.ended
        return max(0, min(self.playback.began + self.offset, self.playback.ended - 1))

    @property
    def inspected_run(self) -> Runner | None:
        """The run that stands at the beam. None while it is still catching up."""
        if self.playback is None or self.busy:
            return None
        return self.playback.run if self.offset is None else self._probe

    def run_before(self, frame: int) -> Runner:
        """A spare run with `frame` as its next. It is outdated once `version` changes."""
        run = self._new_run()
        run.step(frame)
        return run

    def pages(self) -> dict[str, Page]:
        """The inspectors' pages. They show the beam's position once `inspector` is set."""
        if self.playback is None:
            return {}
        inside = self._probe if self.inspector and self.offset is not None else None
        inspector = self.inspector or self.playback.run.inspector()
        return inspector.pages() | program_page.pages(inside or self.playback.run)

    def colour_at(self, x: float, y: float) -> np.ndarray:
        """The colour at a point of `monitor_size`. The picture may have finer pixels across."""
        assert self.playback is not None and self.monitor is not None
        fine = self.monitor.shape[1] / self.playback.run.backend.monitor_size[0]
        return self.monitor[int(y), int(x * fine)]

    # Moving in time

    def reload(self) -> None:
        """Run the changed scenario again, up to the same position."""
        self._stale = True
        self.version += 1
        if self.playback and self.playback.error and self.wanted == self.frame:
            self.wanted += 1  # the frame that failed

    def seek(self, frame: int) -> None:
        """Go to a frame. The beam keeps its place, so one line can be followed through time."""
        self.wanted, self.playing = max(0, frame), False

    def seek_cycle(self, frame: int, cycle: int) -> None:
        """Put the beam at a machine cycle of a frame. At the frame's end, `offset` is None."""
        self.seek(frame)
        self._wanted_cycle, self.inspector = cycle, None

    def seek_beam(self, line: int, cycle: int = 0) -> None:
        if self.playback:
            beam, first = self.playback.run.backend.timing, self.playback.run.inspector().first_line
            self._set_offset((line - first) % beam.lines * beam.line_cycles + cycle)

    def step_cycles(self, cycles: int) -> None:
        """Move the beam on or back, into the next or the previous frame if need be."""
        if self.playback:
            whole = self.playback.ended - self.playback.began
            now = whole if self.offset is None else self.offset
            frames, offset = divmod(now + cycles - 1, whole)
            if self.wanted + frames >= 0:
                self.wanted += frames
                self._set_offset(offset + 1)

    def rewind(self) -> None:
        """Go to frame 0, and play on if it was playing."""
        self.wanted = 0

    def step_frames(self, frames: int) -> None:
        self.seek(self.wanted + frames)

    def step_lines(self, lines: int) -> None:
        if self.playback:
            self.step_cycles(lines * self.playback.run.backend.timing.line_cycles)

    def finish_frame(self) -> None:
        self._set_offset(0)

    def play(self) -> None:
        self._set_offset(0)
        self.playing, self._pacer = True, None

    def toggle(self) -> None:
        self.seek(self.wanted) if self.playing else self.play()

    def _set_offset(self, offset: int) -> None:
        inside = self.playback and 0 < offset < self.playback.ended - self.playback.began
        self.offset, self.playing, self.inspector = offset if inside else None, False, None
        self._wanted_cycle = None

    def send_input(self, event: Event) -> None:
        """Add input for the next frame. After seeking back, this discards all later input."""
        if self.playback is None or self.playback.run.replaying:
            return
        run = self.playback.run
        later = [frame for frame in self._input.frames if frame > run.frame]
        for frame in later:
            del self._input.frames[frame], run.log.frames[frame]
        releases = [Event("release", key) for key in sorted(run.context.keys.held) if later]
        for added in (*releases, event):
            self._input.add(run.frame, added)
        run.log.frames |= self._input.frames
        self.version += 1
        if self.offset is not None:
            self.inspector = None
        self._probe, self._stale = None, self._stale or self._next is not None

    @property
    def has_input(self) -> bool:
        return bool(self._input.frames)

    @property
    def has_later_input(self) -> bool:
        """Whether input was given after the frame that shows."""
        return any(frame > self.frame + 1 for frame in self._input.frames)

    def forget_input(self) -> None:
        self._input = InputLog()
        self.reload()

    # Running

    def update(self, seconds: float = SLICE_SECONDS) -> None:
        """Reload changed files, and run towards `wanted` for about `seconds` at most."""
        if self._watched.changed():
            self.reload()
        if self.playing and self.playback and not self.busy:
            self._follow_clock(self.playback)
        deadline = time.perf_counter() + seconds
        with self._tracking():
            while self.busy:
                self._catch_up()
                if time.perf_counter() > deadline:
                    break
        if self.playback and self.monitor is None:
            self.monitor = self.playback.run.backend.monitor()

    def load(self) -> None:
        """Load a changed scenario and run none of it, so that `problem` is up to date."""
        if self._watched.changed():
            self.reload()
        if self._stale:
            self.problem = ""
            with self._tracking():
                self._catch_up()

    def _follow_clock(self, playback: Playback) -> None:
        now = time.perf_counter()
        self._pacer = self._pacer or Pacer(float(playback.run.backend.timing.frame_seconds), now)
        self.wanted += self._pacer.due(now)
        # Whoever is playing a game is not sent back to its start.
        if self.looping and not self.has_input and self.wanted >= playback.run.length():
            self.wanted = 0

    @contextlib.contextmanager
    def _tracking(self) -> Iterator[None]:
        opened: set[Path] = set()
        try:
            with tracking(opened):
                yield
        finally:
            self._watched.add(opened)

    def _catch_up(self) -> None:
        """Do one small step towards `wanted`: a load, or a frame."""
        ahead = self._next or self.playback
        try:
            if self._stale or ahead is None or ahead.frame > self.wanted:
                self._stale, self._next = False, None
                self._next = Playback(self._new_run())
            elif ahead.frame < self.wanted:
                self._step(ahead)
            elif self._next:
                self.playback, self._next, self._probe, self.problem = self._next, None, None, ""
                self.monitor = self.inspector = None
            else:
                self._inspect(ahead)
        except Exception as error:
            self._fail(error)
            if not isinstance(error, InputError):
                raise

    def _new_run(self) -> Runner:
        run = self._start()
        run.log.frames |= self._input.frames
        return run

    def _step(self, playback: Playback) -> None:
        if playback.error:
            raise playback.error
        if playback is self.playback:
            self.monitor = self.inspector = None
        try:
            playback.step(self._metered and self.wanted - playback.frame <= METERED_FRAMES)
        except Exception as error:
            playback.error = error
            raise
        self._furthest = max(self._furthest, playback.frame)

    def _inspect(self, playback: Playback) -> None:
        if self._wanted_cycle is not None:
            inside = self._wanted_cycle < playback.ended
            self.offset = max(0, self._wanted_cycle - playback.began) if inside else None
            self._wanted_cycle = None
        if self.offset is None:
            self.inspector = playback.run.inspector()
            return
        cycle = self.cycle
        if self._probe is None or self._probe.machine.cycle > cycle:
            self._probe = self._new_run()
        elif self._probe.frame < playback.frame:
            self._probe.step()
        else:
            self._probe.advance(cycle)
            self.inspector = self._probe.inspector()

    def _fail(self, error: Exception) -> None:
        """Keep the last good scene. With none, a run that failed part way is worth seeing."""
        if self.playback is None and self._next and self._next.error:
            self.playback = self._next
        self.problem, self._next, self._probe = str(error), None, None
        if self.playback:
            self.playing &= self.playback.error is None and self.wanted >= self.frame
            self.wanted, self.offset, self._wanted_cycle = self.frame, None, None
            self.inspector = self.playback.run.inspector()
