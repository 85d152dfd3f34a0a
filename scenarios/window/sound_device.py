"""The computer's sound output, through pyglet's audio drivers.

pyglet's own `Player` reads most of a second ahead, and cuts or pads the sound to fit the wall
clock. So this uses the driver's stream below it, and hands over each frame's samples when made.
"""

import contextlib
from typing import Any

import numpy as np

from beamcore.audio import SAMPLE_RATE

SAMPLE_BYTES = 4  # 16 bits, left and right
# Not DirectSound, which repeats old sound when its buffer runs out.
DRIVERS = ("xaudio2", "pulse", "openal")


class NoSoundError(Exception):
    """There is no sound device, or it has gone."""


class SoundDevice:
    """A stream of int16 (n, 2) samples. To pyglet's driver, it is both source and player."""

    last_seek_time = 0.0

    def __init__(self) -> None:
        import pyglet

        pyglet.options.audio = DRIVERS
        from pyglet import media
        from pyglet.media.drivers.base import AbstractAudioPlayer
        from pyglet.media.drivers.silent.adaptation import SilentDriver

        self._driver = media.get_audio_driver()
        if isinstance(self._driver, SilentDriver):
            raise NoSoundError("There is no sound device")
        # As short as pyglet allows: PulseAudio plays nothing until a third of it (57 ms) is full.
        AbstractAudioPlayer.audio_buffer_length = 0
        self.audio_format = media.codecs.AudioFormat(2, 16, SAMPLE_RATE)
        self._waiting = bytearray()
        self._sent = 0  # bytes that the stream has taken
        self._stream: Any = None

    def write(self, samples: np.ndarray) -> int:
        """Queue samples, perhaps none. Returns how many are still to be played."""
        self._waiting += samples.tobytes()
        try:
            if self._stream is None:
                self._start()
            self._stream.work()
            played = self._stream.get_play_cursor()
        except Exception as error:  # each driver raises its own
            raise NoSoundError(f"The sound device failed ({error})") from error
        return (self._sent + len(self._waiting) - played) // SAMPLE_BYTES

    def _start(self) -> None:
        self._sent = 0
        self._stream = self._driver.create_audio_player(self, self)
        self._stream.play()
        # pyglet's thread would ask for samples between frames, when there are none.
        self._driver.worker.remove(self._stream)

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            with contextlib.suppress(Exception):  # a device that has gone cannot be told
                stream.delete()

    # What the driver asks of a source and of a player

    def is_precise(self) -> bool:
        """Keeps the driver from reading ahead to make up a short answer."""
        return True

    def get_audio_data(self, size: int) -> Any:
        from pyglet.media.codecs import AudioData

        data = bytes(self._waiting[:size]) or bytes(SAMPLE_BYTES)  # nothing would end the stream
        del self._waiting[:size]
        self._sent += len(data)
        return AudioData(data, len(data))

    @property
    def time(self) -> float:
        """The device's own clock, so that the driver never finds a difference to correct."""
        return self._stream.get_time()

    def dispatch_event(self, event: str) -> None:
        if event == "on_driver_reset":  # Windows has changed device: the next write starts anew
            self.close()
