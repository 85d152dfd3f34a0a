"""Shares out the playing of scenarios among processes, and hands them back in order."""

import contextlib
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from beamcore.errors import InputError
from beamcore.jit.cache import announce
from beamcore.jit.turns import taking_turns
from scenarios.checks.checking import Check, Settings, play_apart
from scenarios.checks.goldens import CheckOutputs
from scenarios.runtime.named_files import NamedFiles

if TYPE_CHECKING:
    from scenarios.checks.worker import Job, Worker

#: Workers start once the scenarios that are left look like taking this many seconds, which is
#: about what starting them costs.
WORTH_SHARING = 1.5
POLL_SECONDS = 0.05
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    """How many this process may use, by its affinity and by a container's quota."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with contextlib.suppress(OSError, ValueError):  # no such file, or "max" for no quota
        quota, period = map(int, _CPU_QUOTA.read_text("ascii").split())
        return min(count, math.ceil(quota / period))
    return count


class Schedule(contextlib.ExitStack):
    """Call `take` once for each scenario. Leaving the block ends every worker.

    Unless `jobs` is given, this process plays the scenarios itself until a worker is ready, so a
    short batch never waits for one. `on_progress` is told how many have been played.
    """

    def __init__(
        self,
        scenarios: Sequence[NamedFiles],
        outputs: CheckOutputs,
        settings: Settings,
        jobs: int | None,
        on_progress: Callable[[int], None],
    ) -> None:
        super().__init__()
        self._scenarios, self._outputs, self._settings = scenarios, outputs, settings
        self._on_progress = on_progress
        self._jobs = min(jobs or cores(), len(scenarios))
        self._delegating = jobs is not None
        self._may_spawn = self._jobs > 1
        self._begun = self._taken = 0  # both go through the scenarios in order
        self._next_poll = self._first_frame = 0.0
        self._workers: list[Worker] = []
        #: Finished jobs by number, each with how its worker ended, if it died.
        self._finished: dict[int, tuple[Job, str | None]] = {}

    def take(self) -> Check:
        """The next scenario, played but not saved. What it prints is printed now."""
        number, named = self._taken, self._scenarios[self._taken]
        if self._delegating:
            self._wait_for(number)
        self._begun = max(self._begun, number + 1)
        finished = self._finished.pop(number, None)
        check = self._from_worker(named, *finished) if finished else None
        if not check:
            check = Check(named, self._outputs, self._settings)
            check.play(self._between_frames)
        self._taken += 1
        self._on_progress(self._taken + len(self._finished))
        return check

    def _from_worker(self, named: NamedFiles, job: "Job", ending: str | None) -> Check | None:
        """None if it has to be played here after all."""
        check = Check(named, self._outputs, self._settings)
        if ending:
            fix = "Look in its script for os._exit or a crash, or else for a lack of memory."
            cause = f"the process that was checking it ended {ending}"
            check.fail(InputError(cause, file=named.name, fix=fix))
        elif not ((played := job.result()) and check.adopt(played)):
            return None
        job.print_output()
        return check

    def _wait_for(self, number: int) -> None:
        self._serve()
        while self._workers and number not in self._finished:
            pending = [each.future for each in self._workers if each.job or not each.future.done()]
            futures.wait(pending, POLL_SECONDS, futures.FIRST_COMPLETED)
            self._serve()

    def _between_frames(self) -> None:
        if (now := time.monotonic()) < self._next_poll:
            return
        self._next_poll = now + POLL_SECONDS
        self._first_frame = self._first_frame or now
        each = (now - self._first_frame) / self._begun  # at least, as the last is not finished
        if self._workers or each * (len(self._scenarios) - self._begun) > WORTH_SHARING:
            self._serve()

    def _serve(self) -> None:
        """Gather what the workers have finished, give them more, and start more if need be."""
        for worker in [worker for worker in self._workers if worker.future.done()]:
            self._attend(worker)
        left = len(self._scenarios) - self._begun + sum(bool(each.job) for each in self._workers)
        while self._may_spawn and len(self._workers) < min(self._jobs, left):
            self._spawn()
        if self._workers:
            from scenarios.checks.worker import COMPILING

            if (self._scratch / COMPILING).exists():
                announce()

    def _attend(self, worker: "Worker") -> None:
        from scenarios.checks.worker import Job

        job, worker.job, died = worker.job, None, bool(worker.future.exception())
        if not died and self._begun < len(self._scenarios):
            play = partial(play_apart, self._scenarios[self._begun], self._settings)
            try:
                worker.start(Job.new(self._scratch, self._begun), play)
                self._begun, self._delegating = self._begun + 1, True
            except futures.BrokenExecutor:
                self._dismiss(worker)
        if died:
            self._dismiss(worker)
            self._may_spawn &= job is not None  # if one cannot start, nor could another
        if job:
            self._finished[job.number] = job, worker.ending if died else None
            self._on_progress(self._taken + len(self._finished))

    def _spawn(self) -> None:
        from scenarios.checks.worker import Worker

        try:
            self._workers.append(Worker(self._scratch, play_apart.__module__))
        except (OSError, NotImplementedError):  # this system has no more processes, or no pools
            self._may_spawn = False

    def _dismiss(self, worker: "Worker") -> None:
        worker.stop()
        self._workers.remove(worker)

    @cached_property
    def _scratch(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="beamstep-", ignore_cleanup_errors=True)
        scratch = Path(self.enter_context(folder))
        self.enter_context(taking_turns(scratch))
        self.callback(self._stop_workers)
        return scratch

    def _stop_workers(self) -> None:
        with futures.ThreadPoolExecutor(self._jobs) as threads:  # each takes a moment to end
            for worker in self._workers:
                threads.submit(worker.stop)
