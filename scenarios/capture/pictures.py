"""Saving a run's pictures. Frames are streamed, and a file appears only once it is whole."""

import contextlib
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

from beamcore.files import folded
from beamcore.folders import creating, staging
from scenarios.capture.animated import ApngWriter, GifWriter

VIDEOS = (".mp4", ".webm")
_NUMBER = re.compile(r"%0?([1-9]?)d|\{(?:frame)?(?::0?([1-9]?)d?)?\}|(#{2,9})")

#: Takes a frame's number, its RGB picture, and its samples if the capture is one of `VIDEOS`.
Sink = Callable[[int, np.ndarray, np.ndarray], None]


def save_png(path: Path, picture: np.ndarray, texts: Mapping[str, str] = {}) -> None:
    info = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        info.add_text(key, text)
    with creating(path) as scratch:
        Image.fromarray(picture).save(scratch, "PNG", pnginfo=info)


def is_still(path: Path) -> bool:
    """Whether a capture keeps only its last frame."""
    return path.suffix.lower() == ".png" and not _NUMBER.search(path.name)


def is_series(path: Path) -> bool:
    """Whether a capture is a file for each frame."""
    return path.suffix.lower() == ".png" and not is_still(path)


@contextlib.contextmanager
def capturing(path: Path, frame_seconds: Fraction, scale: int) -> Iterator[Sink]:
    """A sink for the kind of capture that the name asks for. `out/%04d.png` is a series."""
    suffix = path.suffix.lower()
    kind = _still if is_still(path) else _series if suffix == ".png" else _animation
    with kind(path, frame_seconds) as sink:
        size: list[int] = []

        def scaled(number: int, picture: np.ndarray, sound: np.ndarray) -> None:
            # A CPC's picture changes its width with its mode, which an animation's cannot.
            if not size or suffix == ".png":
                size[:] = picture.shape[1] * scale, picture.shape[0] * scale
            if picture.shape[1::-1] != tuple(size):
                image = Image.fromarray(picture).resize(
                    (size[0], size[1]), Image.Resampling.NEAREST
                )
                picture = np.asarray(image)
            sink(number, picture, sound)

        yield scaled


def in_series(path: Path, frames: range) -> Callable[[str], bool]:
    """A test of whether a name is that of one of these frames."""
    prefix = folded(_NUMBER.split(path.name)[0])

    def includes(name: str) -> bool:
        name = folded(name)
        # Digits of the name's own may follow the number, so each length is tried.
        found = re.match(r"[0-9]{1,12}", name.removeprefix(prefix))
        digits = found[0] if found else ""
        numbers = {int(digits[:length]) for length in range(1, len(digits) + 1)}
        return any(n in frames and folded(_numbered(path, n)) == name for n in numbers)

    return includes


def _numbered(path: Path, number: int) -> str:
    """The name of one frame of a series."""

    def digits(found: re.Match[str]) -> str:
        return str(number).zfill(int(found[1] or found[2] or len(found[3] or "")))

    return _NUMBER.sub(digits, path.name)


@contextlib.contextmanager
def _still(path: Path, frame_seconds: Fraction) -> Iterator[Sink]:
    """A sink for a single PNG, to be given only the last frame."""
    yield lambda _, picture, _sound: save_png(path, picture)


@contextlib.contextmanager
def _series(path: Path, frame_seconds: Fraction) -> Iterator[Sink]:
    """The files are written aside, and moved into place together."""
    with staging(path.parent) as folder:

        def save(number: int, picture: np.ndarray, _sound: np.ndarray) -> None:
            Image.fromarray(picture).save(folder / _numbered(path, number), "PNG")

        yield save


@contextlib.contextmanager
def _animation(path: Path, frame_seconds: Fraction) -> Iterator[Sink]:
    suffix = path.suffix.lower()
    with creating(path) as scratch, scratch.open("wb") as stream:
        if suffix in VIDEOS:
            from scenarios.capture.video import encoding_video

            with encoding_video(stream, suffix, frame_seconds) as add:
                yield lambda _, picture, sound: add(picture, sound)
        else:
            writer = (GifWriter if suffix == ".gif" else ApngWriter)(stream, frame_seconds)
            yield lambda _, picture, _sound: writer.add(picture)
            writer.finish()
