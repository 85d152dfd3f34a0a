"""The structure of an .ase or .aseprite file, from Aseprite's `docs/ase-file-specs.md`.

Pixels stay compressed until they are drawn. Colour profiles, slices and user data are skipped.
"""

import struct
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.aseprite.blending import MODES
from scenarios.assets.pictures import MAX_PIXELS, UNTIMED_MS
from scenarios.assets.tags import DIRECTIONS, Span

MAX_CHUNKS = 1 << 18
MAX_GROUP_DEPTH = 32
PALETTE_SIZE = 256  # the most that a pixel can index

INDEXED, GREY, RGBA = 1, 2, 4  # bytes in a pixel

_FILE_MAGIC, _FRAME_MAGIC = b"\xe0\xa5", 0xF1FA
_HEADER_BYTES, _FRAME_HEADER_BYTES, _CHUNK_HEADER_BYTES = 128, 16, 6
_OLD_PALETTE, _SIX_BIT_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _TILESET = 0x2004, 0x2005, 0x2018, 0x2023

_HAS_LAYER_OPACITY, _COMPOSES_GROUPS = 1, 2  # the header's flags
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64  # a layer's flags
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
_EXTERNAL_TILES, _EMBEDDED_TILES = 1, 2  # a tileset's flags
_NAMED_COLOUR = 1


def damaged(why: str) -> InputError:
    return InputError(f"the Aseprite file is damaged: {why}", fix="Save or copy it again.")


def unsupported(what: str) -> InputError:
    fix = "In Aseprite, use File > Export Sprite Sheet with JSON data, and name the .json file."
    return InputError(f"{what}, which Beamstep cannot draw", fix=fix)


def too_many(what: str, limit: int) -> InputError:
    fix = "Merge or delete some layers, or export it as a sprite sheet."
    return InputError(f"it passes the limit of {limit:,} {what}", fix=fix)


@dataclass(frozen=True)
class Bitmap:
    """Rows of pixels, or of a tilemap's cells, as they are stored."""

    width: int
    height: int
    depth: int  # bytes per pixel or cell
    data: memoryview
    compressed: bool = True

    def decode(self) -> np.ndarray:
        """(height, width, depth) bytes."""
        if self.width * self.height > MAX_PIXELS:
            raise too_many("pixels in a cel or a tileset", MAX_PIXELS)
        size = self.width * self.height * self.depth
        data: bytes | memoryview = self.data[:size]
        if self.compressed:
            try:
                data = zlib.decompressobj().decompress(self.data, size + 1)
            except zlib.error:
                raise damaged("its pixels do not decompress") from None
        if len(data) != size:
            raise damaged(f"an image does not have its {self.width}x{self.height} pixels")
        return np.frombuffer(data, np.uint8).reshape(self.height, self.width, self.depth)


@dataclass(frozen=True)
class Tileset:
    tile_height: int
    tiles: Bitmap | None  # one above another; None if another file holds them


@dataclass(frozen=True)
class Layer:
    name: str
    parent: int | None
    shown: bool  # neither hidden, in a hidden group, nor a reference layer
    background: bool
    group: bool
    blend_mode: str
    opacity: int
    tileset: int | None


@dataclass(frozen=True)
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    bitmap: Bitmap
    tile_masks: tuple[int, ...] = ()  # a tilemap's: tile number, x flip, y flip, diagonal flip


@dataclass
class Frame:
    ms: int
    palette: np.ndarray  # (n, 4)
    cels: dict[int, Cel] = field(default_factory=dict)  # by layer


@dataclass
class Sprite:
    width: int
    height: int
    depth: int
    transparent_index: int
    composes_groups: bool
    layers: list[Layer] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Span] = field(default_factory=list)


class _Reader:
    """Little-endian fields, one after another."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise damaged("it is cut off")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def fields(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def string(self) -> str:
        return str(self.take(*self.fields("H")), "utf-8", "replace")


def parse(data: bytes) -> Sprite:
    """The sprite in a file's bytes."""
    if data.startswith(b"ASEF"):
        raise InputError("this is an Adobe swatch file, not a sprite", fix="Name a picture.")
    if data[4:6] != _FILE_MAGIC:
        fix = "Give it the extension of its own format, or save it from Aseprite."
        raise InputError("this is not an Aseprite file", fix=fix)
    return _Parser(_Reader(memoryview(data))).sprite


class _Parser:
    def __init__(self, file: _Reader) -> None:
        header = _Reader(file.take(_HEADER_BYTES))
        count, width, height, bits, flags, speed, transparent = header.fields("6x4HIH8xB")
        if bits not in (8, 16, 32) or not (count and width and height):
            raise damaged(f"it has {count} frames of {width}x{height} pixels of {bits} bits")
        self.sprite = Sprite(width, height, bits // 8, transparent, bool(flags & _COMPOSES_GROUPS))
        self._has_opacity = bool(flags & _HAS_LAYER_OPACITY)
        self._default_ms = speed or UNTIMED_MS
        self._has_new_palette = False
        self._open_groups: list[int] = []
        self._chunks = 0
        for _ in range(count):
            self._frame(file)

    def _frame(self, file: _Reader) -> None:
        size, magic, old_count, ms, count = file.fields("I3H2xI")
        if magic != _FRAME_MAGIC:
            raise damaged(f"frame {len(self.sprite.frames)} has no header")
        body = _Reader(file.take(size - _FRAME_HEADER_BYTES))
        frames = self.sprite.frames
        palette = frames[-1].palette if frames else np.zeros((0, 4), np.uint8)
        frames.append(frame := Frame(ms or self._default_ms, palette))
        self._count(count or old_count)
        for _ in range(count or old_count):
            size, kind = body.fields("IH")
            chunk = _Reader(body.take(size - _CHUNK_HEADER_BYTES))
            if kind == _LAYER:
                self._layer(chunk)
            elif kind == _CEL:
                self._cel(chunk, frame)
            elif kind == _TILESET:
                self._tileset(chunk)
            elif kind == _TAGS:
                self._tags(chunk)
            elif kind == _PALETTE:
                self._palette(chunk, frame)
            elif kind in (_OLD_PALETTE, _SIX_BIT_PALETTE) and not self._has_new_palette:
                self._old_palette(chunk, frame, six_bit=kind == _SIX_BIT_PALETTE)

    def _count(self, parts: int) -> None:
        self._chunks += parts
        if self._chunks > MAX_CHUNKS:
            raise too_many("cels, layers, tags and palette entries", MAX_CHUNKS)

    def _layer(self, chunk: _Reader) -> None:
        flags, kind, level, mode, opacity = chunk.fields("3H4xHB3x")
        name, layers = chunk.string(), self.sprite.layers
        if level > MAX_GROUP_DEPTH:
            raise too_many("groups within groups", MAX_GROUP_DEPTH)
        del self._open_groups[level:]
        parent = self._open_groups[-1] if self._open_groups else None
        shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE
        shown = shown and (parent is None or layers[parent].shown)
        if shown and (kind > _TILEMAP_LAYER or mode >= len(MODES)):
            raise unsupported(f'layer "{name}" has the type {kind} and the blend mode {mode}')
        if kind == _GROUP_LAYER:
            self._open_groups.append(len(layers))
        background = bool(flags & _BACKGROUND)
        layer = Layer(
            name,
            parent,
            shown,
            background,
            group=kind == _GROUP_LAYER,
            blend_mode=MODES[mode] if shown and not background else "normal",
            opacity=opacity if self._has_opacity and not background else 255,
            tileset=chunk.fields("I")[0] if kind == _TILEMAP_LAYER else None,
        )
        layers.append(layer)

    def _cel(self, chunk: _Reader, frame: Frame) -> None:
        index, x, y, opacity, kind, z_index = chunk.fields("H2hBHh5x")
        layers, frames = self.sprite.layers, self.sprite.frames
        if index >= len(layers) or layers[index].group:
            raise damaged(f"a cel is on layer {index}, which holds no images")
        if not layers[index].shown:
            return
        if kind == _LINKED_CEL:
            (source,) = chunk.fields("H")
            if source >= len(frames) or index not in frames[source].cels:
                raise damaged(f"a cel is linked to frame {source}, which has none")
            cel = replace(frames[source].cels[index], x=x, y=y, opacity=opacity, z_index=z_index)
        elif kind in (_RAW_CEL, _COMPRESSED_CEL):
            width, height = chunk.fields("2H")
            bitmap = Bitmap(width, height, self.sprite.depth, chunk.rest, kind == _COMPRESSED_CEL)
            cel = Cel(x, y, opacity, z_index, bitmap)
        elif kind == _TILEMAP_CEL:
            width, height, bits, *masks = chunk.fields("3H4I10x")
            if bits not in (8, 16, 32):
                raise damaged(f"a tilemap has cells of {bits} bits")
            bitmap = Bitmap(width, height, bits // 8, chunk.rest)
            cel = Cel(x, y, opacity, z_index, bitmap, tuple(masks))
        else:
            raise unsupported(f'layer "{layers[index].name}" has a cel of type {kind}')
        frame.cels[index] = cel

    def _tileset(self, chunk: _Reader) -> None:
        number, flags, count, width, height = chunk.fields("3I2H16x")
        if not (width and height):
            raise damaged(f"a tileset has tiles of {width}x{height} pixels")
        chunk.string()
        if flags & _EXTERNAL_TILES:
            chunk.fields("2I")
        tiles = None
        if flags & _EMBEDDED_TILES:
            data = chunk.take(*chunk.fields("I"))
            tiles = Bitmap(width, height * count, self.sprite.depth, data)
        self.sprite.tilesets[number] = Tileset(height, tiles)

    def _tags(self, chunk: _Reader) -> None:
        (count,) = chunk.fields("H8x")
        self._count(count)
        for _ in range(count):
            first, last, direction, repeat = chunk.fields("2HBH10x")
            if direction >= len(DIRECTIONS):
                raise damaged(f"a tag has the direction {direction}")
            self.sprite.tags.append(
                Span(chunk.string(), first, last, DIRECTIONS[direction], repeat)
            )

    def _palette(self, chunk: _Reader, frame: Frame) -> None:
        self._has_new_palette = True
        size, first, last = chunk.fields("3I8x")
        frame.palette = _resized(frame.palette, size)
        changed = range(first, min(last + 1, len(frame.palette)))
        self._count(len(changed))
        for index in changed:
            flags, *frame.palette[index] = chunk.fields("H4B")
            if flags & _NAMED_COLOUR:
                chunk.string()

    def _old_palette(self, chunk: _Reader, frame: Frame, *, six_bit: bool) -> None:
        (packets,) = chunk.fields("H")
        self._count(packets)
        end = 0
        for _ in range(packets):
            skip, count = chunk.fields("2B")
            start = end + skip
            end = start + (count or PALETTE_SIZE)
            if end > PALETTE_SIZE:
                raise damaged(f"its palette has {end} colours")
            colours = np.frombuffer(chunk.take(3 * (end - start)), np.uint8).reshape(-1, 3)
            frame.palette = _resized(frame.palette, max(end, len(frame.palette)))
            frame.palette[start:end, :3] = colours << 2 | colours >> 4 if six_bit else colours


def _resized(palette: np.ndarray, size: int) -> np.ndarray:
    """A copy, since earlier frames share the palette. New entries are black."""
    resized = np.full((min(size, PALETTE_SIZE), 4), (0, 0, 0, 255), np.uint8)
    resized[: len(palette)] = palette[:size]
    return resized
