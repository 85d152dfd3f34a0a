"""The pictures that show how a golden differs.

Their names are generated, so could clash with the user's files. Each carries a checksum of its
pixels, and is replaced or removed only if that shows it to be a check's unedited output.
"""

import os
import warnings
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from scenarios.capture.pictures import save_png

KINDS = ("expected", "actual", "difference")
CHANGED, RING = (255, 0, 255), (255, 255, 0)
RING_RADIUS = 5
_CHECKSUM_KEY = "Beamstep check"  # the key of a PNG text chunk


def save(path: Path, picture: np.ndarray) -> None:
    save_png(path, picture, {_CHECKSUM_KEY: _checksum(picture.tobytes())})


def is_generated(path: Path) -> bool:
    if os.path.islink(path) or not os.path.isfile(path):  # noqa: PTH113, PTH114 - never raise
        return False
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["PNG"]) as image:
            stored = image.info.get(_CHECKSUM_KEY)
            return stored is not None and stored == _checksum(image.tobytes())
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False


def _checksum(pixels: bytes) -> str:
    return f"{zlib.crc32(pixels):08x}"


def difference(expected: np.ndarray, actual: np.ndarray) -> tuple[np.ndarray, str]:
    """The actual picture, dimmed, with the changed pixels bright and ringed, and a description."""
    height, width = np.minimum(expected.shape, actual.shape)[:2]
    changed = np.ones(actual.shape[:2], bool)
    changed[:height, :width] = (expected[:height, :width] != actual[:height, :width]).any(axis=2)
    mask = Image.fromarray(changed.astype(np.uint8))
    outer, inner = (mask.filter(ImageFilter.MaxFilter(2 * RING_RADIUS + n)) for n in (1, -1))
    picture = (actual.mean(axis=2, keepdims=True) // 3).astype(np.uint8).repeat(3, axis=2)
    picture[np.asarray(outer) != np.asarray(inner)] = RING
    picture[changed] = CHANGED
    if expected.shape != actual.shape:
        return picture, f"is {size_of(expected)}, and the picture is {size_of(actual)}"
    count, (y, x) = int(changed.sum()), np.argwhere(changed)[0]
    where = f"[{x}, {y}], which is #{bytes(actual[y, x]).hex()}, not #{bytes(expected[y, x]).hex()}"
    pixels = f"{count:,} pixels, first" if count > 1 else "1 pixel,"
    return picture, f"differs in {pixels} at {where}"


def size_of(picture: np.ndarray) -> str:
    return f"{picture.shape[1]}x{picture.shape[0]}"
