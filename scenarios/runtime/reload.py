"""Hot reload: when a file that a run has read is saved, the scene comes back to the same frame."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from beamcore.files import tracking
from scenarios.inputs import InputLog
from scenarios.runtime.loading import start
from scenarios.runtime.runner import Runner

POLL_SECONDS = 0.1

FileVersion = tuple[int, int, int] | None


def _version_of(path: Path) -> FileVersion:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class FileWatcher:
    """Polls files for changes to their time, size or inode."""

    def __init__(self) -> None:
        self._versions: dict[Path, FileVersion] = {}
        self._polled_at = 0.0

    def add(self, paths: set[Path]) -> None:
        self._versions |= {path: _version_of(path) for path in paths - self._versions.keys()}

    def changed(self) -> set[Path]:
        """The files saved since the last call. The disk is polled at most ten times a second."""
        if time.monotonic() < self._polled_at + POLL_SECONDS:
            return set()
        self._polled_at = time.monotonic()
        before = self._versions
        self._versions = {path: _version_of(path) for path in before}
        return {path for path in before if before[path] != self._versions[path]}


class Reloader:
    """`run` is the last run that loaded. `problem` is any error of a later load or frame."""

    def __init__(self, path: Path, **settings: Any) -> None:
        self._path, self._settings = path, settings
        self._watcher = FileWatcher()
        self._halted = False
        self.problem = ""
        self.run = self._load(InputLog(), 0)

    def _load(self, log: InputLog, frames: int) -> Runner:
        opened = {self._path}
        try:
            with tracking(opened):
                run = start(self._path, **self._settings)
                run.log.frames |= log.frames
                run.step(frames)
        finally:
            self._watcher.add(opened)
        return run

    def step(self) -> None:
        """Draw a frame. An error stops the scene until the next good save."""
        opened: set[Path] = set()  # a listing opens the files beside it as it runs
        try:
            if not self._halted:
                with tracking(opened):
                    self.run.step()
        except InputError as error:
            self.problem, self._halted = str(error), True
        self._watcher.add(opened)

    def poll(self, before_reload: Callable[[], None] = lambda: None) -> bool:
        """Reload if a file was saved. True if that gave a new scene."""
        if not self._watcher.changed():
            return False
        before_reload()
        try:
            self.run = self._load(self.run.log, self.run.frame)
        except InputError as error:
            self.problem = str(error)
            return False
        self.problem, self._halted = "", False
        return True
