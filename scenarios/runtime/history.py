"""Gives a run at any frame of one scenario and its input, from the nearest checkpoint."""

import contextlib
from collections.abc import Callable

from beamcore.copying import CannotCopyError
from scenarios.inputs import Event, InputLog
from scenarios.runtime.checkpoints import Checkpoints
from scenarios.runtime.runner import Runner

# Frames between checkpoints. A ROM is a few arrays, and quick to copy. Other runs are many objects.
ROM_INTERVAL = 15
INTERVAL = 120
RETRY_FRAMES = 11  # between tries at a run that could not be copied, as in the middle of a PRINT


class History:
    """It holds for one state of the files. All of its runs read one input log.

    Budgets and debuggers hook themselves into a run, and a copy would carry the hooks along. So
    checkpoints are made only of runs that have had neither: see `step` and `follow`.
    """

    def __init__(self, start: Callable[[], Runner], player: InputLog) -> None:
        self._start, self._player = start, player
        self._log: InputLog | None = None
        self._recorded: dict[int, list[Event]] = {}
        self._interval = INTERVAL
        self._follower: Runner | None = None
        self._spare: Runner | None = None
        self.checkpoints = Checkpoints()
        #: Whether its runs can be copied. If not, going back is a replay from frame 0.
        self.copyable = False

    def run_towards(self, frame: int, own: Runner | None = None) -> Runner:
        """The run nearest before `frame` that needs no stepping: `own`, a copy, or a new one."""
        checkpoint = self.checkpoints.latest(frame)
        if own and (checkpoint or 0) <= own.frame <= frame:
            return own
        return self._new_run() if checkpoint is None else self.checkpoints.restore(checkpoint)

    def run_before(self, frame: int) -> Runner:
        """A spare run with `frame` as its next. The next call may use the same run again."""
        spare, self._spare = self._spare, None
        run = self.run_towards(frame, spare if spare and not spare.in_frame else None)
        run.step(frame - run.frame)
        self._spare = run
        return run

    def step(self, run: Runner) -> None:
        """Run a frame of a run that has no hooks, and make a checkpoint if one is due."""
        run.step()
        overdue = run.frame - (self.checkpoints.latest(run.frame) or 0) - self._interval
        if overdue >= 0 and overdue % RETRY_FRAMES == 0:
            self._keep(run)

    def follow(self, frame: int) -> bool:
        """Do a step towards making the checkpoints up to `frame`. False if there is none to do."""
        if not self.copyable:
            return False
        checkpoint = self.checkpoints.latest(frame) or 0
        follower, self._follower = self._follower, None
        if follower is None or not checkpoint <= follower.frame <= frame:
            if frame - checkpoint < self._interval:
                return False
            follower = self.run_towards(frame)
        if follower.frame < frame:
            self.step(follower)
        self._follower = follower
        return follower.frame < frame

    def input_changed(self, frame: int) -> None:
        """The player's input differs from this frame on. Callers drop their own runs past it."""
        if self._log:
            self._log.frames = self._recorded | self._player.frames
        self.checkpoints.drop_after(frame)
        if self._follower and self._follower.frame > frame:
            self._follower = None
        if self._spare and self._spare.frame + self._spare.in_frame > frame:
            self._spare = None

    def _new_run(self) -> Runner:
        run = self._start()
        if self._log is None:
            self._log, self._recorded = run.log, run.log.frames
            self._log.frames = self._recorded | self._player.frames
            self.copyable = all(script.copyable for script in run.scripts)
            self._interval = ROM_INTERVAL if run.rom_path else INTERVAL
        else:  # the first load is often the only one, as while an actor is dragged
            run.log = self._log
            self._keep(run)
        return run

    def _keep(self, run: Runner) -> None:
        if self.copyable:
            with contextlib.suppress(CannotCopyError):  # as while BASIC waits in an INPUT
                self.checkpoints.add(run)
