"""Each line's load in each frame, and the worst frame, in constant memory however long the run."""

from collections.abc import Callable

import numpy as np

from scenarios.backends.budget import Reading

COLUMNS = 400


class HeatMap:
    """A column holds each line's peak load, as a fraction of its limit, over `span` frames."""

    def __init__(self, title: str, unit: str) -> None:
        self.title, self.unit = title, unit
        self.span = 1
        self.frames = 0
        self.worst: Reading | None = None
        self.picture = np.zeros((0, 0, 3), np.uint8)
        self._loads = np.zeros((0, 0), np.float32)
        self._worst_severity: tuple[bool, bool, int, float] | None = None

    @property
    def loads(self) -> np.ndarray:
        """By line, then by column."""
        return self._loads[: -(-self.frames // self.span)].T

    def add(self, reading: Reading, picture: Callable[[], np.ndarray]) -> None:
        loads = reading.load / reading.limit
        if not self.frames:
            self._loads = np.zeros((COLUMNS, len(loads)), np.float32)
        elif self.frames == COLUMNS * self.span:
            halved = self._loads.reshape(COLUMNS // 2, 2, -1).max(axis=1)
            self._loads, self.span = np.vstack([halved, np.zeros_like(halved)]), 2 * self.span
        column = self._loads[self.frames // self.span]
        np.maximum(column, loads, out=column)
        self.frames += 1
        fails = any(finding.fails for finding in reading.findings)
        on_a_line = any(finding.line is not None for finding in reading.findings)
        severity = fails, on_a_line, int((loads > 1).sum()), float(loads.max())
        if self._worst_severity is None or severity > self._worst_severity:
            self._worst_severity, self.worst, self.picture = severity, reading, picture()
