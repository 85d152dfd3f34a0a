"""A run's sound, shared between its listeners: the window, captures and Python."""

from collections.abc import Callable
from typing import Any

import numpy as np

from beamcore.audio import sample_at, silence


class SharedSound:
    """Starts a machine's sound. A machine with no sound chip, as in a GBA scene, gives silence."""

    def __init__(self, machine: Any, hertz: int) -> None:
        self._source = machine if hasattr(machine, "start_sound") else _Silence(machine, hertz)
        self._source.start_sound()
        self._queues: list[list[np.ndarray]] = []

    def listen(self) -> Callable[[], np.ndarray]:
        """A function that returns the samples since its own last call, or since now."""
        self._collect()
        queue: list[np.ndarray] = []
        self._queues.append(queue)

        def take() -> np.ndarray:
            if len(self._queues) == 1:  # nothing is queued until there is a second listener
                return self._source.take_sound()
            self._collect()
            samples = np.concatenate(queue)
            queue.clear()
            return samples

        return take

    def _collect(self) -> None:
        samples = self._source.take_sound()
        for queue in self._queues:
            queue.append(samples)


class _Silence:
    def __init__(self, machine: Any, hertz: int) -> None:
        self._machine, self._hertz = machine, hertz
        self._taken = 0

    def start_sound(self) -> None:
        self._taken = sample_at(self._machine.cycle, self._hertz)

    def take_sound(self) -> np.ndarray:
        before, self._taken = self._taken, sample_at(self._machine.cycle, self._hertz)
        return silence(max(self._taken - before, 0))
