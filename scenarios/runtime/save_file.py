"""The `.sav` beside a ROM, which keeps a player's progress from one window to the next."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from beamcore.errors import InputError
from beamcore.files import replacing, tracking
from scenarios.notices import log, unlogged
from scenarios.runtime.runner import Runner

POLL_FRAMES = 30  # a game takes several frames to save, so this waits until it has stopped

T = TypeVar("T")


def save_path(run: Runner) -> Path | None:
    """None if the run is no ROM's, or starts from a save that is not the player's own."""
    scenario = run.source.scenario
    if run.rom_path is None or scenario.gba.save is not None or run.from_recording:
        return None
    return run.rom_path.with_suffix(".sav")


class SaveFile:
    """`start` is what the file held. Call `follow` with each new run, and `poll` in each frame."""

    def __init__(self, path: Path) -> None:
        from scenarios.backends.gba.rom import SMALLEST_SAVE, read_save

        self.path = path
        with tracking(set()):  # it is an output: writing it must not cause a reload
            self.start = read_save(path) if os.path.lexists(path) else b""
        self._clock = self.start[len(self.start) // SMALLEST_SAVE * SMALLEST_SAVE :]  # mGBA's
        self._run: Runner | None = None
        self._written = self._polled = b""
        self._failed = False

    def load(self, start: Callable[..., T]) -> T:
        """Call `start(save=...)` for a run that has loaded once already, with blank memory."""
        try:
            with unlogged():  # the user has had its notices
                return start(save=self.start)
        except InputError as error:
            raise InputError(str(error), file=self.path) from None

    def follow(self, run: Runner) -> None:
        """What a reloaded run saved while it caught up is not written, as nobody saw it played."""
        if run is not self._run:
            self.flush()
            self._run = run
            self._written = self._polled = run.machine.save if save_path(run) else b""

    def poll(self) -> None:
        if self._run and self._run.frame % POLL_FRAMES == 0 and save_path(self._run):
            before, self._polled = self._polled, self._run.machine.save
            if before == self._polled:
                self.flush()

    def flush(self) -> None:
        """Write the file if the game has saved. A failure is told, and the game goes on."""
        if not self._run or save_path(self._run) != self.path:
            return
        if (data := self._run.machine.save) == self._written:
            return
        try:
            with replacing(self.path) as scratch:
                scratch.write_bytes(data + self._clock)
            self._written, self._failed = data, False
        except InputError as error:
            if not self._failed:
                log.warning(f"The game's save is not kept. {error}")
            self._failed = True
