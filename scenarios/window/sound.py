"""A window's sound: which run is heard, and what happens when there is no device."""

import contextlib
import logging
import time
from collections.abc import Iterator

from scenarios.runtime.runner import Runner
from scenarios.window.pacing import Pacer
from scenarios.window.sound_device import NoSoundError, SoundDevice
from scenarios.window.speaker import Speaker

log = logging.getLogger("beamstep")


class WindowSound:
    """Opens the device for the first run that can make sound. With no device, it mixes nothing."""

    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer
        self._device: SoundDevice | None = None
        self._speaker: Speaker | None = None
        self._failed = False
        self._run: Runner | None = None  # the run that is being mixed

    def follow(self, run: Runner) -> None:
        """Hear `run` from its next frame on."""
        if run is self._run:
            return
        self._run = None
        if not hasattr(run.machine, "start_sound"):
            return
        if not self._speaker and not self._failed:
            with self._playing_on():
                self._device = SoundDevice()
                self._speaker = Speaker(self._device, self._pacer)
        if self._speaker:
            run.start_sound()
            self._run = run

    def play(self, audible: bool) -> None:
        """Play the frames since the last call, or silence in their place."""
        if not self._run:
            return
        samples = self._run.take_sound()  # even if unheard, or they would pile up
        if self._speaker:
            with self._playing_on():
                self._speaker.play(samples if audible else samples[:0], time.perf_counter())

    def fade_out(self) -> None:
        """Call this before something slow, which would cut the sound off with a click."""
        if self._speaker:
            with self._playing_on():
                self._speaker.fade_out(time.perf_counter())

    def close(self) -> None:
        """Let the last frames be heard, and give the device back."""
        self.fade_out()
        if self._speaker:
            time.sleep(max(0, self._speaker.ends_at - time.perf_counter()))
        if self._device:
            self._device.close()

    @contextlib.contextmanager
    def _playing_on(self) -> Iterator[None]:
        try:
            yield
        except NoSoundError as error:
            log.warning(f"{error}, so this plays in silence.")
            self._speaker, self._failed = None, True
