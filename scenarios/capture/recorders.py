"""What is kept of a run as it plays: its pictures, and its input."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from scenarios.capture.pictures import capturing, is_still
from scenarios.notices import log
from scenarios.runtime.recordings import write_recording
from scenarios.runtime.runner import Runner


@contextlib.contextmanager
def capturing_frames(
    scene: Runner, path: Path | None, scale: int, border: bool
) -> Iterator[Callable[[], None]]:
    """Yields what to call after each frame that is to be kept."""
    if path is None:
        yield lambda: None
        return
    stage = scene.backend

    def keep() -> None:
        picture = stage.monitor() if border else stage.picture()
        tall = picture.shape[1] // stage.monitor_size[0] if border else 1
        sink(scene.frame - 1, picture.repeat(tall, axis=0) if tall > 1 else picture)

    with capturing(path, stage.timing.frame_seconds, scale) as sink:
        if is_still(path):
            yield lambda: None
            keep()
        else:
            yield keep


@contextlib.contextmanager
def recording(scene: Runner, path: Path | None) -> Iterator[None]:
    """The input is saved however the run ends: one that led to an error is the most wanted."""
    if path is None:
        yield
        return
    try:
        yield
    finally:
        recorded = scene.recording()
        if recorded.rows() or not (path.exists() and path.stat().st_size):
            write_recording(path, recorded)
            log.warning(f"Recorded {recorded.log.length:,} frames of input in {path}.")
        else:
            log.warning(f"The run took no input, so the recording in {path} is kept.")
