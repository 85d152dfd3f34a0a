"""The run that the studio shows."""

from scenarios.backends.budget import Budget, Reading
from scenarios.runtime.history import History
from scenarios.runtime.runner import Runner


class Playback:
    """One run, and what its last finished frame looked like and cost."""

    def __init__(self, history: History, run: Runner) -> None:
        self.history, self.run = history, run
        self.budget: Budget | None = None
        self.reading: Reading | None = None
        missed = run.backend.missed_cycles if run.frame == 0 else 0
        self.began = self.ended = run.machine.cycle - missed
        self.frame = run.frame - 1
        self.error: Exception | None = None
        #: The first frame that was run for showing. Those before it were only passed through.
        self.shown_from: int | None = None

    def pass_frame(self) -> None:
        """Run a frame on the way to those that are shown."""
        self.history.step(self.run)
        self._frame_ended()

    def show_frame(self, metered: bool) -> None:
        if self.shown_from is None:
            self.shown_from = self.run.frame
            self.budget = self.run.open_budget() if metered else None
        self.run.step()
        self._frame_ended()
        self.reading = self.budget.measure() if self.budget else None

    def _frame_ended(self) -> None:
        self.began, self.ended, self.frame = self.ended, self.run.machine.cycle, self.run.frame - 1
