"""The pixels of a PNG, BMP, GIF or JPEG file. Pillow reads them, with workarounds for its bugs."""

import contextlib
import io
import struct
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import (
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    ImageOps,
    ImageSequence,
    JpegImagePlugin,
    PngImagePlugin,
)

from beamcore import files
from beamcore.errors import InputError

MAX_PIXELS = 4096 * 4096  # of a picture, or of all the images of a sheet
MAX_IMAGES = 16_384
MAX_PICTURE_BYTES = 80 << 20

HALF_ALPHA = 128
UNTIMED_MS = 100  # what browsers give a frame without a delay

# Naming the plugins loads these four, and spares Pillow's search through all the others.
_FORMATS = (
    PngImagePlugin.PngImageFile.format,
    BmpImagePlugin.BmpImageFile.format,
    GifImagePlugin.GifImageFile.format,
    JpegImagePlugin.JpegImageFile.format,
)
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error)

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_DEPTH = 24  # where the header gives the bits of a sample
_PNG_METADATA = (b"tEXt", b"zTXt", b"iTXt", b"iCCP")
_PNG_CHUNK_OVERHEAD = 12  # length, type and checksum

_BMP_FILE_HEADER = 14
# Where the pixels start, the header's size, width, height, bits a pixel and compression
_BMP_HEADER = struct.Struct("<10xIIii2xHI20x")
_BMP_INFO_SIZE, _BMP_ALPHA_INFO_SIZE = 40, 56
_BI_RGB, _BI_BITFIELDS, _BI_ALPHABITFIELDS = 0, 3, 6
_BMP_USUAL_MASKS = {16: (0x7C00, 0x3E0, 0x1F, 0x8000), 32: (0xFF0000, 0xFF00, 0xFF, 0xFF000000)}


class Decoded(NamedTuple):
    """`frames` are (n, h, w) indices into the RGBA `table` or, with no table, (n, h, w, 4) RGBA."""

    frames: np.ndarray
    ms: tuple[int, ...]
    table: np.ndarray | None = None
    has_alpha: bool = False  # whether the file says which indices are transparent


def decode(path: Path, *, first_only: bool = False, data: bytes | None = None) -> Decoded:
    """A file's frames, with no transparency but what the file itself states."""
    data = data or files.read_bytes(path, MAX_PICTURE_BYTES)
    with _decoding(path):
        if (rgba := _masked_bmp(data, path)) is not None:
            return Decoded(rgba[None], (UNTIMED_MS,))
        with _open(data) as image:
            check_size(path, 1, *image.size)
            frames: list[Image.Image] = []
            for frame in _frames(image, first_only):
                check_size(path, len(frames) + 1, *frame.size)
                frames.append(frame.copy())
            ms = tuple(round(frame.info.get("duration", 0)) or UNTIMED_MS for frame in frames)
            if (table := _shared_table(frames, image.format)) is not None:
                indices = np.stack([np.asarray(frame, np.uint8) for frame in frames])
                return Decoded(indices, ms, table, frames[0].has_transparency_data)
            depth = data[_PNG_DEPTH] if image.format == "PNG" else 8
            return Decoded(np.stack([_rgba(frame, depth) for frame in frames]), ms)


def check_size(path: Path, count: int, width: int, height: int) -> None:
    """Refuse `count` images of this size before any memory is spent on them."""
    if count > MAX_IMAGES:
        cause = f"it has {count:,} images or more, and the limit is {MAX_IMAGES:,}"
    elif count * width * height > MAX_PIXELS:
        several = f"{count:,} images of " if count > 1 else ""
        cause = f"it has {several}{width}x{height} pixels, and the limit is {MAX_PIXELS:,} in all"
    else:
        return
    raise InputError(cause, file=path, fix="Crop it, or split it into several files.")


@contextlib.contextmanager
def _decoding(path: Path) -> Iterator[None]:
    """Keep an animated GIF indexed, and turn what Pillow raises into an InputError."""
    usual = GifImagePlugin.LOADING_STRATEGY
    GifImagePlugin.LOADING_STRATEGY = (
        GifImagePlugin.LoadingStrategy.RGB_AFTER_DIFFERENT_PALETTE_ONLY
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # about size and damaged EXIF data
            yield
    except InputError:
        raise
    except Image.DecompressionBombError:
        cause = f"it has far more pixels than the limit of {MAX_PIXELS:,}"
        raise InputError(cause, file=path, fix="Crop it.") from None
    except Image.UnidentifiedImageError:
        cause = "this is not a PNG, BMP, GIF or JPEG picture, or it is cut off"
        raise InputError(cause, file=path, fix="Save it again as PNG.") from None
    except _DAMAGE as error:
        if str(error).startswith("Unsupported"):
            cause = f"this form of picture cannot be read ({error})"
            raise InputError(cause, file=path, fix="Save it again as PNG.") from None
        cause = f"the picture is cut off or damaged ({error})"
        raise InputError(cause, file=path, fix="Save or copy it again.") from None
    finally:
        GifImagePlugin.LOADING_STRATEGY = usual


def _open(data: bytes) -> Image.Image:
    if data.startswith(_PNG_SIGNATURE):
        data = _without_metadata(data)
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.format == "BMP" and image.mode in ("1", "L"):
        # Pillow drops a grey palette, and then unpacks the pixels at the wrong depth. So black,
        # the first colour, is given a tint until they are read.
        first = _BMP_FILE_HEADER + int.from_bytes(data[_BMP_FILE_HEADER:][:4], "little")
        image = Image.open(io.BytesIO(data[:first] + b"\1" + data[first + 1 :]))
        if image.width * image.height <= MAX_PIXELS:
            image.putpalette([0, 0, 0, *(image.getpalette() or [])[3:]])
    return image


def _without_metadata(png: bytes) -> bytes:
    """Pillow refuses a picture with over a megabyte of metadata, which Photoshop can write."""
    at, kept = len(_PNG_SIGNATURE), bytearray(_PNG_SIGNATURE)
    while (kind := png[at + 4 : at + 8]).isalpha():
        end = at + _PNG_CHUNK_OVERHEAD + int.from_bytes(png[at : at + 4])
        if kind not in _PNG_METADATA:
            kept += png[at:end]
        at = end
    return bytes(kept) + png[at:]


def _frames(image: Image.Image, first_only: bool) -> Iterator[Image.Image]:
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # any further frames are previews
        yield ImageOps.exif_transpose(image) or image
    elif first_only:
        yield image
    elif image.info.get("default_image"):
        # An animated PNG's still for viewers that cannot animate. Pillow would draw over it.
        clear = image.info.get("transparency", 0)
        image.paste(
            max(0, clear.find(0)) if isinstance(clear, bytes) else clear, (0, 0, *image.size)
        )
        frames = ImageSequence.Iterator(image)
        next(frames)
        yield from frames
    else:
        yield from ImageSequence.Iterator(image)


def _masked_bmp(data: bytes, path: Path) -> np.ndarray | None:
    """RGBA, if this is a BMP of 16 or 32 bits. Pillow drops the alpha of most, and refuses some."""
    if not data.startswith(b"BM") or len(data) < _BMP_HEADER.size:
        return None
    start, header, width, height, bits, compression = _BMP_HEADER.unpack_from(data)
    if header < _BMP_INFO_SIZE or bits not in _BMP_USUAL_MASKS or width < 1 or height == 0:
        return None
    masks: tuple[int, ...]
    if compression == _BI_RGB:
        masks = _BMP_USUAL_MASKS[bits]
    elif compression == _BI_BITFIELDS and header < _BMP_ALPHA_INFO_SIZE:
        masks = (*struct.unpack_from("<3I", data, _BMP_HEADER.size), 0)
    elif compression in (_BI_BITFIELDS, _BI_ALPHABITFIELDS):
        masks = struct.unpack_from("<4I", data, _BMP_HEADER.size)
    else:
        return None
    check_size(path, 1, width, abs(height))
    stride = width + width % 2 if bits == 16 else width  # rows are padded to four bytes
    words = np.frombuffer(data, f"<u{bits // 8}", stride * abs(height), start)
    words = words.reshape(-1, stride)[:: -1 if height > 0 else 1, :width].astype(np.uint32)
    rgba = np.dstack([_channel(words, mask) for mask in masks])
    if rgba[..., 3].max() < HALF_ALPHA:  # the spare bits are only padding
        rgba[..., 3] = 255
    return rgba


def _channel(words: np.ndarray, mask: int) -> np.ndarray:
    """The bits under a mask, scaled to a byte."""
    if not mask:
        return np.zeros(words.shape, np.uint8)
    shift = max((mask & -mask).bit_length() - 1, mask.bit_length() - 8)
    return (((words & mask) >> shift) * 255 // (mask >> shift)).astype(np.uint8)


def _shared_table(frames: list[Image.Image], kind: str | None) -> np.ndarray | None:
    """The RGBA palette of indexed frames that all have the same one."""
    first = frames[0]
    if any(
        frame.mode != first.mode or frame.getpalette() != first.getpalette() for frame in frames
    ):
        return None
    if first.mode == "P":
        colours = np.array(first.getpalette() or [0, 0, 0], np.uint8).reshape(-1, 3)
    elif first.mode == "L" and kind == "GIF":  # Pillow drops a palette that is a grey ramp
        colours = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1)
    else:
        return None
    alpha = np.full(256, 255, np.uint8)
    stated = first.info.get("transparency", b"")
    if isinstance(stated, int):
        alpha[stated] = 0
        colours = np.pad(colours, ((0, max(stated + 1 - len(colours), 0)), (0, 0)))
    else:
        alpha[: len(stated)] = list(stated)
    return np.column_stack([colours, alpha[: len(colours)]])


def _rgba(frame: Image.Image, depth: int) -> np.ndarray:
    """`depth` is the file's bits a sample. Pillow scales the pixels to 8, but not a PNG's key."""
    key = frame.info.get("transparency")
    if frame.mode.startswith("I"):
        deep = np.asarray(frame)  # Pillow's own conversion clips 16-bit grey instead of scaling it
        alpha = np.where(deep == key, 0, 255)
        return np.dstack([deep >> 8] * 3 + [alpha]).astype(np.uint8)
    if key is not None and frame.mode == "L" and key < 1 << depth:
        frame.info["transparency"] = key * 255 // ((1 << depth) - 1)
    elif key is not None and depth == 16:
        frame.info["transparency"] = tuple(sample >> 8 for sample in key)
    return np.asarray(frame.convert("RGBA"))
