"""Saves a run's pictures and its input as it plays."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from scenarios.capture.pictures import capturing, is_still
from scenarios.notices import log
from scenarios.runtime.recordings import write_recording
from scenarios.runtime.runner import Runner


@contextlib.contextmanager
def capturing_frames(
    runner: Runner, path: Path | None, scale: int, border: bool
) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each frame that is to be captured."""
    if path is None:
        yield lambda: None
        return
    backend = runner.backend

    def capture_frame() -> None:
        picture = backend.monitor() if border else backend.picture()
        stretch = picture.shape[1] // backend.monitor_size[0] if border else 1
        sink(runner.frame - 1, picture.repeat(stretch, axis=0) if stretch > 1 else picture)

    with capturing(path, backend.timing.frame_seconds, scale) as sink:
        if is_still(path):
            yield lambda: None
            capture_frame()
        else:
            yield capture_frame


@contextlib.contextmanager
def recording(runner: Runner, path: Path | None) -> Iterator[None]:
    """The input is saved however the run ends: input that led to an error is the most useful."""
    if path is None:
        yield
        return
    try:
        yield
    finally:
        recorded = runner.recording()
        if recorded.rows() or not (path.exists() and path.stat().st_size):
            write_recording(path, recorded)
            log.warning(f"Recorded {recorded.log.length:,} frames of input in {path}.")
        else:
            log.warning(f"The run took no input, so the recording in {path} is kept.")
