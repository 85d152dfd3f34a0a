"""A scene that can be played, stepped and scrubbed. Going back runs on from a checkpoint.

The playback is always at the end of the frame shown. To inspect a point inside that frame, a second
run (the probe) stops at the beam's position, so the whole picture and its budget stay in view.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from beamcore.errors import InputError
from beamcore.files import tracking
from scenarios.backends.inspection import Inspector, Page
from scenarios.inputs import Event, InputLog
from scenarios.runtime.history import History
from scenarios.runtime.reload import FileWatcher
from scenarios.runtime.runner import Runner
from scenarios.studio import program_page
from scenarios.studio.playback import Playback
from scenarios.window.pacing import Pacer

SLICE_SECONDS = 0.04  # the time spent catching up between redraws
FOLLOW_SECONDS = 0.004  # and on the checkpoints of frames that were played
METERED_FRAMES = 4  # only the last frames of a catch-up have their budget measured
FAR_FRAMES = 30  # a longer way forward is quicker from a checkpoint, with no budget open


class Session:
    """A seekable run. `wanted` is the frame to show, and each `update` runs some way to it."""

    def __init__(self, start: Callable[[], Runner], *, metered: bool = False) -> None:
        self._start, self._metered = start, metered
        self._watched = FileWatcher()
        self._input = InputLog()
        self._history = History(start, self._input)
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
        """A spare run with `frame` as its next. The next call may use the same run again."""
        with self._tracking():
            return self._history.run_before(frame)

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
        self._history, self._stale = History(self._start, self._input), True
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
            del self._input.frames[frame]
        releases = [Event("release", key) for key in sorted(run.context.keys.held) if later]
        for added in (*releases, event):
            self._input.add(run.frame, added)
        for history in {self._history, self.playback.history}:
            history.input_changed(run.frame)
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
        self._input.frames.clear()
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
            self._make_checkpoints()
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
        """Do one small step towards `wanted`: a load, a return to a checkpoint, or a frame."""
        ahead = self._next or self.playback
        try:
            if self._stale or ahead is None or not self._is_on_the_way(ahead):
                self._stale, self._next = False, None
                self._next = Playback(self._history, self._history.run_towards(self._first_shown))
            elif ahead.frame < self.wanted:
                self._step(ahead)
            elif self._next:
                self._show(self._next)
                self.problem = ""
            else:
                self._inspect(ahead)
        except Exception as error:
            self._fail(error)
            if not isinstance(error, InputError):
                raise

    @property
    def _first_shown(self) -> int:
        return max(0, self.wanted + 1 - METERED_FRAMES)

    def _is_on_the_way(self, playback: Playback) -> bool:
        """Whether to run it on to `wanted`, rather than to start from a checkpoint."""
        history, first = self._history, self._first_shown
        if playback.shown_from is None and not playback.error:
            return (history.checkpoints.latest(first) or 0) <= playback.run.frame <= first
        can_jump = history.copyable and playback.history is history and not playback.error
        far = can_jump and first - playback.frame > FAR_FRAMES
        return playback.frame <= self.wanted and not far

    def _show(self, playback: Playback) -> None:
        self.playback, self._next, self._probe = playback, None, None
        self.monitor = self.inspector = None

    def _step(self, playback: Playback) -> None:
        if playback.error:
            raise playback.error
        if playback is self.playback:
            self.monitor = self.inspector = None
        passing = playback.shown_from is None and playback.run.frame < self._first_shown
        try:
            playback.pass_frame() if passing else playback.show_frame(self._metered)
        except Exception as error:
            if passing and self._has_same_files(playback):
                # Come again, so that the last good frame shows with its budget.
                self.wanted, self._next = playback.run.frame, None
                return
            playback.error = error
            raise
        self._furthest = max(self._furthest, playback.frame)

    def _has_same_files(self, playback: Playback) -> bool:
        return self.playback is not None and self.playback.history is playback.history

    def _make_checkpoints(self) -> None:
        """The playback has a budget open, so a second run follows it to make them."""
        playback = self.playback
        if playback and playback.history is self._history and not self.busy:
            deadline = time.perf_counter() + FOLLOW_SECONDS
            # It fails only on a file that has just changed, which the next update reloads.
            with contextlib.suppress(InputError):
                while self._history.follow(playback.frame) and time.perf_counter() < deadline:
                    pass

    def _inspect(self, playback: Playback) -> None:
        if self._wanted_cycle is not None:
            inside = self._wanted_cycle < playback.ended
            self.offset = max(0, self._wanted_cycle - playback.began) if inside else None
            self._wanted_cycle = None
        if self.offset is None:
            self.inspector = playback.run.inspector()
            return
        cycle = self.cycle
        usable = self._probe if self._probe and self._probe.machine.cycle <= cycle else None
        self._probe = probe = self._history.run_towards(playback.frame, usable)
        if probe.frame < playback.frame:
            probe.step()
        else:
            probe.advance(cycle)
            self.inspector = probe.inspector()

    def _fail(self, error: Exception) -> None:
        """Keep the last good scene. With none, a run that failed part way is worth seeing."""
        failed = self._next
        if failed and failed.error and (self.playback is None or self._has_same_files(failed)):
            self._show(failed)
        self.problem, self._next, self._probe = str(error), None, None
        if self.playback:
            self.playing &= self.playback.error is None and self.wanted >= self.frame
            self.wanted, self.offset, self._wanted_cycle = self.frame, None, None
            self.inspector = self.playback.run.inspector()
