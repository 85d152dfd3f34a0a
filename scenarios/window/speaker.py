"""Keeping a sound device fed, a little ahead of the frames.

No two clocks run at quite the same rate. The device's wins: frames are drawn slightly earlier or
later to suit it, so the samples are played as they were made, with none added or dropped.
"""

import math
from typing import Protocol

import numpy as np

from beamcore.audio import SAMPLE_RATE, silence
from scenarios.window.pacing import Pacer

LEAD_SECONDS = 0.06  # from when a frame is due to when its sound starts; a later frame leaves a gap
MAX_EXCESS_SECONDS = 0.04  # with this much more queued, the device has stalled, and sound is cut
CORRECTION = 0.02  # the share of the error in the lead that each frame takes away
MAX_SHIFT_SECONDS = 0.0003  # of one frame: under 2% of its length
FADE_SAMPLES = SAMPLE_RATE // 200


class Device(Protocol):
    def write(self, samples: np.ndarray) -> int:
        """Queue samples. Returns how many are still to be played."""


class Speaker:
    """Plays each frame's samples, and steers `pacer`. Times are by the pacer's clock."""

    def __init__(self, device: Device, pacer: Pacer) -> None:
        self._device, self._pacer = device, pacer
        self.ends_at = -math.inf  # when the device will have played all that it has
        self._last = np.zeros(2)
        self._joined = False  # whether the next samples follow on from the last
        self._cutting = False

    def play(self, samples: np.ndarray, now: float) -> None:
        """Queue the sound of the frames that were just drawn. With no samples, play silence."""
        wanted_end = self._pacer.next_at + LEAD_SECONDS
        room = max(0, round((wanted_end - max(now, self.ends_at)) * SAMPLE_RATE))
        if now > self.ends_at:  # the device ran out, so fill it again
            self._last, self._joined = np.zeros(2), False
            if len(samples) and room > len(samples):
                self._write(silence(room - len(samples)), now)
        excess = max(now, self.ends_at) + len(samples) / SAMPLE_RATE - wanted_end
        self._cutting = excess > (0 if self._cutting else MAX_EXCESS_SECONDS)
        if self._cutting or not len(samples):
            self.fade_out(now, 0 if self._cutting else room)
            return
        self._write(samples if self._joined else self._faded_in(samples), now)
        self._joined = True
        shift = (self.ends_at - wanted_end) * CORRECTION
        self._pacer.next_at += min(max(shift, -MAX_SHIFT_SECONDS), MAX_SHIFT_SECONDS)

    def fade_out(self, now: float, length: int = 0) -> None:
        """End the sound with no click, and then queue silence, up to `length` samples in all."""
        if self._last.any():
            length = max(length, FADE_SAMPLES)
        self._write(self._faded_in(silence(length)), now)
        self._joined = False

    def _faded_in(self, samples: np.ndarray) -> np.ndarray:
        """`samples`, blended in from the level at which the last ones ended."""
        share = np.minimum(np.arange(1, len(samples) + 1) / FADE_SAMPLES, 1)[:, None]
        return (samples * share + self._last * (1 - share)).astype(np.int16)

    def _write(self, samples: np.ndarray, now: float) -> None:
        self.ends_at = now + self._device.write(samples) / SAMPLE_RATE
        if len(samples):
            self._last = samples[-1]
