"""Saves a run's pictures, its sound and its input as it plays."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from beamcore import kinds
from beamcore.audio import silence
from beamcore.errors import InputError, did_you_mean
from beamcore.files import writing
from beamcore.output_guard import OutputGuard, identities
from scenarios.capture.pictures import VIDEOS, capturing, in_series, is_series, is_still
from scenarios.capture.wav import writing_wav
from scenarios.notices import log
from scenarios.runtime.recordings import write_recording
from scenarios.runtime.runner import Runner

_KINDS = {
    ".png": kinds.PNG,
    ".gif": kinds.GIF,
    ".apng": kinds.APNG,
    ".mp4": kinds.MP4,
    ".webm": kinds.WEBM,
    ".wav": kinds.WAV,
}
_WITH_SOUND = (".wav", *VIDEOS)


def claim_captures(guard: OutputGuard, paths: Sequence[Path], frames: range) -> None:
    """Claim each file, or each file of a series of these frames."""
    series_folders: set[object] = set()
    for path in paths:
        suffix = path.suffix.lower()
        if suffix not in _KINDS:
            fix = did_you_mean(suffix, _KINDS)
            raise InputError(f'a capture cannot be of the kind "{suffix}"', file=path, fix=fix)
        if not is_series(path):
            guard.claim(path, "--capture", _KINDS[suffix])
            continue
        if series_folders & identities(path.parent):  # their names could meet
            cause = "another --capture writes a series to this folder"
            raise InputError(cause, file=path, fix="Give each series a folder of its own.")
        series_folders |= identities(path.parent)
        guard.claim_series(path, in_series(path, frames), "--capture", kinds.PNG)


@contextlib.contextmanager
def capturing_frames(
    runner: Runner, paths: Sequence[Path], first: int, scale: int, border: bool
) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each frame. Those from `first` on are captured."""
    # Mixing starts now, not at `first`, so a range has the same samples as in the whole run.
    take_sound = runner.listen() if any(p.suffix.lower() in _WITH_SOUND for p in paths) else None
    no_sound = silence(0)
    with contextlib.ExitStack() as files:
        sinks = {path: files.enter_context(_sink(runner, path, scale, border)) for path in paths}
        stills = list(filter(is_still, paths))
        streams = [path for path in paths if path not in stills]

        def capture(chosen: list[Path], sound: np.ndarray) -> None:
            for path in chosen:
                with writing(path):  # or a full disk would be blamed on the last file opened
                    sinks[path](sound)

        def capture_frame() -> None:
            sound = take_sound() if take_sound else no_sound
            if runner.frame > first:
                capture(streams, sound)

        yield capture_frame
        capture(stills, no_sound)


@contextlib.contextmanager
def _sink(
    runner: Runner, path: Path, scale: int, border: bool
) -> Iterator[Callable[[np.ndarray], None]]:
    """Yields a function that is given the last frame's sound, and adds that frame to one file."""
    if path.suffix.lower() == ".wav":
        with writing_wav(path) as add:
            yield add
        return
    backend = runner.backend

    def capture_frame(sound: np.ndarray) -> None:
        picture = backend.monitor() if border else backend.picture()
        stretch = picture.shape[1] // backend.monitor_size[0] if border else 1
        sink(runner.frame - 1, picture.repeat(stretch, axis=0) if stretch > 1 else picture, sound)

    with capturing(path, backend.timing.frame_seconds, scale) as sink:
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
