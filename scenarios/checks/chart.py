"""Each line's load in each frame, and the worst frame, in the same memory however long the run."""

from collections.abc import Callable

import numpy as np

from scenarios.backends.budget import Reading

COLUMNS = 400


class Chart:
    """A column holds the greatest share of its limit that a line took in `span` frames."""

    def __init__(self, title: str, unit: str) -> None:
        self.title, self.unit = title, unit
        self.span = 1
        self.frames = 0
        self.worst: Reading | None = None
        self.picture = np.zeros((0, 0, 3), np.uint8)
        self._shares = np.zeros((0, 0), np.float32)
        self._badness: tuple[bool, bool, int, float] | None = None

    @property
    def shares(self) -> np.ndarray:
        """By line, then by column."""
        return self._shares[: -(-self.frames // self.span)].T

    def add(self, reading: Reading, picture: Callable[[], np.ndarray]) -> None:
        shares = reading.load / reading.limit
        if not self.frames:
            self._shares = np.zeros((COLUMNS, len(shares)), np.float32)
        elif self.frames == COLUMNS * self.span:
            halved = self._shares.reshape(COLUMNS // 2, 2, -1).max(axis=1)
            self._shares, self.span = np.vstack([halved, np.zeros_like(halved)]), 2 * self.span
        column = self._shares[self.frames // self.span]
        np.maximum(column, shares, out=column)
        self.frames += 1
        findings = reading.findings
        on_a_line = any(it.line is not None for it in findings)
        lines_over = int((shares > 1).sum())
        badness = any(it.fails for it in findings), on_a_line, lines_over, float(shares.max())
        if self._badness is None or badness > self._badness:
            self._badness, self.worst, self.picture = badness, reading, picture()
