"""Whether a machine keeps its sound. Until it does, nothing that makes sound is imported."""

from typing import TYPE_CHECKING

import numpy as np

from cpcsim.audio.log import WriteLog

if TYPE_CHECKING:
    from cpcsim.audio.sound import Sound


class Output:
    def __init__(self, state: np.ndarray, log: WriteLog) -> None:
        self._state, self._log = state, log
        self._started = False
        self._sound: Sound | None = None
        #: The cycle to which the machine will be rolled back. No sound is taken past it.
        self.held_at: int | None = None
        # Before the start, a snapshot's sound holds only until the machine moves on.
        self._restored_at: tuple[int, tuple[int, ...]] | None = None

    def start(self) -> None:
        if not self._started:
            self._log.add_reader(lambda writes: self._playing().play(writes))
            self._sound = self._current() or _new_sound(self._state)
            self._started = True

    def take(self) -> np.ndarray:
        if not self._started:
            return np.zeros((0, 2), np.int16)
        self._log.flush()
        return self._playing().take(self.held_at or _cycle(self._state))

    def save(self) -> dict[str, np.ndarray]:
        """The arrays for a snapshot. There are none where no sound is kept."""
        self._log.flush()
        sound = self._current()
        return sound.save(_cycle(self._state)) if sound else {}

    def restore(self, state: np.ndarray, arrays: dict[str, np.ndarray]) -> None:
        """Go on from a snapshot, whose chips are `state`. A damaged one changes nothing."""
        sound = _new_sound(state) if self._started or "sound" in arrays else None
        if sound and "sound" in arrays:
            sound.load(arrays)
        self._log.flush()
        self._sound, self._restored_at = sound, _moment(state)

    def _current(self) -> "Sound | None":
        return self._sound if self._started or self._restored_at == _moment(self._state) else None

    def _playing(self) -> "Sound":
        assert self._sound is not None
        return self._sound


def _cycle(state: np.ndarray) -> int:
    return int(state["cycle"][0])


def _moment(state: np.ndarray) -> tuple[int, tuple[int, ...]]:
    return _cycle(state), tuple(state["psg"][0].tolist())


def _new_sound(state: np.ndarray) -> "Sound":
    from cpcsim.audio.sound import Sound

    return Sound(*_moment(state))
