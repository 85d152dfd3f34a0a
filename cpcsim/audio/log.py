"""The log of writes to the sound chip, from which its sound is made later."""

import contextlib
from collections.abc import Callable, Iterator

import numpy as np

from cpcsim.video.state import word_index

_ADDRESS, _ROWS, _COUNT = map(word_index, ("psg_log", "psg_log_rows", "psg_log_count"))
_FIRST_ROWS = 1 << 16


class WriteLog:
    """Rows of (cycle, register, value), which kernels append while anything reads them."""

    def __init__(self, state: np.ndarray) -> None:
        self._words = state.view(np.int64).data
        self._rows = np.zeros((0, 3), np.int64)
        #: Each is given the new rows at a flush, and copies those that it keeps.
        self.readers: list[Callable[[np.ndarray], object]] = []

    def relink(self) -> None:
        """Mend the address in a copy made by `beamcore.copying`."""
        self._words[_ADDRESS] = self._rows.ctypes.data

    def add_reader(self, reader: Callable[[np.ndarray], object]) -> None:
        self.flush()
        self.readers.append(reader)

    def make_room(self, writes: int) -> None:
        """Call before a kernel that may write so many times. Kernels drop what does not fit."""
        words = self._words
        if self.readers and words[_COUNT] + writes > words[_ROWS]:
            self.flush()
            if writes > len(self._rows):
                self._rows = np.empty((max(2 * writes, _FIRST_ROWS), 3), np.int64)
            words[_ADDRESS], words[_ROWS] = self._rows.ctypes.data, len(self._rows)

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """Keep the writes of a while from the readers."""
        self.flush()
        readers, self.readers = self.readers, []
        try:
            yield
        finally:
            self.readers, self._words[_COUNT] = readers, 0

    def flush(self) -> None:
        if count := self._words[_COUNT]:
            self._words[_COUNT] = 0
            for reader in self.readers:
                reader(self._rows[:count])
