"""A run's sound as a WAV file of 16-bit PCM. It is streamed, and appears only once it is whole."""

import contextlib
import wave
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from beamcore.audio import SAMPLE_RATE
from beamcore.folders import creating
from scenarios.notices import log

MAX_HOURS = 6  # the format's sizes have 32 bits, which last 6 hours and 12 minutes


@contextlib.contextmanager
def writing_wav(path: Path) -> Iterator[Callable[[np.ndarray], None]]:
    """Yields a function that takes int16 (n, 2) samples."""
    most = MAX_HOURS * 3600 * SAMPLE_RATE
    with creating(path) as scratch, scratch.open("wb") as stream, wave.open(stream, "wb") as file:
        file.setnchannels(2)
        file.setsampwidth(2)
        file.setframerate(SAMPLE_RATE)

        def add(samples: np.ndarray) -> None:
            room = most - file.tell()
            file.writeframesraw(samples[:room].tobytes())
            if 0 < room <= len(samples):
                log.warning(f"{path} ends here: a WAV file holds {MAX_HOURS} hours at most.")

        yield add
