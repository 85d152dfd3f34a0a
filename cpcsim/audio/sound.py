"""A machine's sound: the chip catches up with the logged writes when its samples are wanted."""

import numpy as np

from beamcore import snapshots
from beamcore.audio import StepBuffer
from cpcsim.audio import generators, psg
from cpcsim.hardware import CYCLES_PER_SECOND

_NO_WRITES = np.zeros((0, 3), np.int64)


class Sound:
    """The sound from `cycle` on, of a chip that has these registers then."""

    def __init__(self, cycle: int, registers: tuple[int, ...]) -> None:
        self._chip = generators.settled(cycle, registers)
        self._buffer = StepBuffer(CYCLES_PER_SECOND, cycle)
        self._cycle = cycle

    def play(self, writes: np.ndarray) -> None:
        """Take rows of the log."""
        if writes[0, psg.CYCLE] < self._cycle:  # the machine was rolled back past a snapshot
            writes[:, psg.CYCLE] = writes[:, psg.CYCLE].clip(self._cycle)
        self._catch_up(int(writes[-1, psg.CYCLE]), writes)

    def take(self, cycle: int) -> np.ndarray:
        self._catch_up(cycle)
        return self._buffer.take(self._cycle)

    def save(self, cycle: int) -> dict[str, np.ndarray]:
        """The arrays for a snapshot."""
        self._catch_up(cycle)
        arrays = {f"sound_{name}": self._chip[name][0] for name in generators.SAVED}
        return arrays | {"sound": self._buffer.state(cycle)}

    def load(self, arrays: dict[str, np.ndarray]) -> None:
        """Go on from what `save` gave at this cycle."""
        for name, (_, highest) in generators.SAVED.items():
            shape = self._chip[name][0].shape
            self._chip[name] = snapshots.checked_array(arrays, f"sound_{name}", shape, highest)
        if self._chip["cycle"][0] != self._cycle:
            raise snapshots.damaged("sound_cycle")
        self._buffer.restore(self._cycle, arrays["sound"])

    def _catch_up(self, cycle: int, writes: np.ndarray = _NO_WRITES) -> None:
        # A second at a time keeps the buffer small, and lets Ctrl-C through.
        while cycle - self._cycle > CYCLES_PER_SECOND:
            stop = self._cycle + CYCLES_PER_SECOND
            count = writes[:, psg.CYCLE].searchsorted(stop)
            self._run(stop, writes[:count])
            writes = writes[count:]
        if cycle > self._cycle or len(writes):
            self._run(cycle, writes)

    def _run(self, cycle: int, writes: np.ndarray) -> None:
        generators.play(self._chip, self._buffer.reserve(cycle), writes, cycle)
        self._buffer.finish(cycle)
        self._cycle = cycle
