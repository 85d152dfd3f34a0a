"""GIF and APNG, one frame at a time. Pillow encodes each; its own writers would keep them all."""

import io
import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

SHORTEST_GIF_DELAY, LONGEST_GIF_DELAY = 2, 0xFFFF  # in 1/100 s; viewers slow a shorter one down
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
APNG_TICKS = 10_000  # per second; Pillow and browsers keep a delay exactly


def _changed(picture: np.ndarray, before: np.ndarray | None) -> tuple[np.ndarray, tuple[int, int]]:
    """The rectangle that differs from the picture before, at least a pixel, and its corner."""
    if before is None:
        return picture, (0, 0)
    differs = (picture != before).reshape(len(picture), -1)
    rows = np.flatnonzero(differs.any(axis=1)).tolist() or [0]
    columns = (np.flatnonzero(differs.any(axis=0)) // 3).tolist() or [0]
    return picture[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], (columns[0], rows[0])


def _paletted(picture: np.ndarray) -> Image.Image:
    """Exact with up to 256 colours, which Pillow's quantizers do not promise."""
    image = Image.fromarray(picture)
    counted = image.getcolors(256)
    if counted is None:
        return image.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    keys = np.sort(np.array([colour for _, colour in counted], np.uint32) @ (65536, 256, 1))
    pixels = np.asarray(image.convert("RGBX")).view(">u4")[..., 0] >> 8
    paletted = Image.fromarray(keys.searchsorted(pixels).astype(np.uint8))
    paletted.putpalette((keys[:, None] >> (16, 8, 0)).astype(np.uint8).tobytes())
    return paletted


class GifWriter:
    """Buffers each picture until its delay is known, and drops any whose delay is too short."""

    def __init__(self, stream: BinaryIO, frame_seconds: Fraction) -> None:
        self._stream, self._frame_ticks = stream, frame_seconds * 100
        self._frames = 0
        self._written: np.ndarray | None = None
        self._held: np.ndarray | None = None
        self._held_since = 0
        self._delay_at = self._delay = 0  # the last delay written, and where in the file

    def add(self, picture: np.ndarray) -> None:
        now = round(self._frames * self._frame_ticks)
        self._frames += 1
        shown = now - self._held_since
        if self._held is not None and shown >= SHORTEST_GIF_DELAY:
            if shown < LONGEST_GIF_DELAY // 2 and np.array_equal(picture, self._held):
                return
            self._write(self._held, shown)
            self._held_since = now
        self._held = picture

    def finish(self) -> None:
        shown = round(self._frames * self._frame_ticks) - self._held_since
        if self._held is not None:
            # The last picture is never dropped. If it is short, the one before gives up its time.
            shortfall = max(0, SHORTEST_GIF_DELAY - shown)
            if shortfall and self._delay - shortfall >= SHORTEST_GIF_DELAY:
                self._stream.seek(self._delay_at)
                self._stream.write(struct.pack("<H", self._delay - shortfall))
                self._stream.seek(0, io.SEEK_END)
            self._write(self._held, shown + shortfall)
        self._stream.write(b";")

    def _write(self, picture: np.ndarray, delay: int) -> None:
        part, corner = _changed(picture, self._written)
        image = _paletted(part)
        if self._written is None:
            self._stream.writelines(GifImagePlugin.getheader(image, info={"loop": 0})[0])
        self._delay_at, self._delay = self._stream.tell() + 4, delay
        settings = {"duration": delay * 10, "disposal": 1, "include_color_table": True}
        blocks = GifImagePlugin.getdata(image, corner, **settings)
        self._stream.writelines(blocks)
        blocks.clear()  # Pillow keeps the list on a class, which only the cycle collector frees
        self._written = picture


class ApngWriter:
    """Keeps every frame. The count in the header is filled in at the end."""

    def __init__(self, stream: BinaryIO, frame_seconds: Fraction) -> None:
        self._stream, self._frame_ticks = stream, frame_seconds * APNG_TICKS
        self._frames = self._sequence = self._count_at = 0
        self._written: np.ndarray | None = None

    def add(self, picture: np.ndarray) -> None:
        part, corner = _changed(picture, self._written)
        chunks = list(_png_chunks(part))
        if self._written is None:
            self._stream.write(PNG_SIGNATURE)
            self._chunk(*chunks[0])
            self._count_at = self._stream.tell()
            self._chunk(b"acTL", bytes(8))
        start, end = (round(n * self._frame_ticks) for n in (self._frames, self._frames + 1))
        control = struct.pack(">4I2H2B", *part.shape[1::-1], *corner, end - start, APNG_TICKS, 0, 0)
        self._chunk(b"fcTL", self._numbered(control))
        data = b"".join(data for kind, data in chunks if kind == b"IDAT")
        self._chunk(*((b"fdAT", self._numbered(data)) if self._frames else (b"IDAT", data)))
        self._frames += 1
        self._written = picture

    def finish(self) -> None:
        self._chunk(b"IEND", b"")
        self._stream.seek(self._count_at)
        self._chunk(b"acTL", struct.pack(">2I", self._frames, 0))

    def _numbered(self, data: bytes) -> bytes:
        self._sequence += 1
        return struct.pack(">I", self._sequence - 1) + data

    def _chunk(self, kind: bytes, data: bytes) -> None:
        checksum = struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
        self._stream.writelines([struct.pack(">I", len(data)), kind, data, checksum])


def _png_chunks(picture: np.ndarray) -> Iterator[tuple[bytes, bytes]]:
    stream = io.BytesIO()
    Image.fromarray(picture).save(stream, "PNG", compress_level=3)
    stream.seek(len(PNG_SIGNATURE))
    while header := stream.read(8):
        length, kind = struct.unpack(">I4s", header)
        yield kind, stream.read(length + 4)[:-4]
