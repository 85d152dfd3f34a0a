"""Whole runs, frozen between frames, within a fixed amount of memory."""

import bisect

from beamcore.copying import Frozen
from gbasim.system.cartridge.loading import Cartridge
from scenarios.assets.elf.symbols import Symbols
from scenarios.backends.cpc.pens import Stencil
from scenarios.format.reader import Source
from scenarios.inputs import InputLog
from scenarios.plan.plan import Plan
from scenarios.runtime.runner import Runner

MAX_BYTES = 128 << 20
MAX_CHECKPOINTS = 1000
# Frames change none of these, so a run's copies share them.
SHARED = (Source, Plan, InputLog, Cartridge, Symbols, Stencil)


class Checkpoints:
    """Each is known by its run's next frame. When full, they thin out away from the newest."""

    def __init__(self) -> None:
        self.frames: list[int] = []  # in order
        self.size = 0  # in bytes
        self._frozen: dict[int, Frozen[Runner]] = {}

    def latest(self, frame: int) -> int | None:
        """The last checkpoint at or before a frame."""
        index = bisect.bisect(self.frames, frame)
        return self.frames[index - 1] if index else None

    def restore(self, frame: int) -> Runner:
        return self._frozen[frame].copy()

    def add(self, run: Runner) -> None:
        """Raises `CannotCopyError` if the run cannot be copied as it stands."""
        if run.frame in self._frozen:
            return
        self._frozen[run.frame] = frozen = Frozen(run, SHARED)
        bisect.insort(self.frames, run.frame)
        self.size += frozen.size
        while len(self.frames) > 1 and (
            self.size > MAX_BYTES or len(self.frames) > MAX_CHECKPOINTS
        ):
            self._drop(self._least_useful(run.frame))

    def drop_after(self, frame: int) -> None:
        while self.frames and self.frames[-1] > frame:
            self._drop(self.frames[-1])

    def _drop(self, frame: int) -> None:
        self.frames.remove(frame)
        self.size -= self._frozen.pop(frame).size

    def _least_useful(self, now: int) -> int:
        """The one that leaves the smallest gap, for its distance from the frame in use."""
        frames = self.frames
        neighbours = zip([0, *frames], frames, [*frames[1:], frames[-1]], strict=False)
        return min(
            ((after - before) / abs(frame - now), frame)
            for before, frame, after in neighbours
            if frame != now
        )[1]
