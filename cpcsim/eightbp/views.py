"""The sprite table and the sequences, decoded for people and tools. Reading changes nothing."""

import functools
import struct
from typing import NamedTuple

from cpcsim import layout
from cpcsim.eightbp.context import ENTRIES, Context
from cpcsim.eightbp.kernels import jobs, strokes

_ENTRY = struct.Struct("<BhhbbBBH4xB")
_FLAGS = ("print", "hittable", "animate", "auto", "mover", "collider", "overwrite", "route")
_FLAGS_SET = [
    tuple(f for bit, f in enumerate(_FLAGS) if status >> bit & 1) for status in range(256)
]
_TABLE = struct.Struct(f"{layout.SPRITE_BYTES}s" * layout.SPRITES)


class Image(NamedTuple):
    name: str  # its label, or empty
    address: int  # of its width byte, past any flip or background entry
    width: int  # in bytes
    height: int
    mirrored: bool
    background: bool
    data: bytes  # its rows, as stored


class Sprite(NamedTuple):
    number: int
    status: int
    flags: tuple[str, ...]  # the status bits that are set
    y: int
    x: int  # in bytes
    vy: int
    vx: int
    sequence: int
    frame: int
    image: int  # an address, or a number in IMAGE_LIST
    route: int


class Sequence(NamedTuple):
    number: int
    images: tuple[int, ...]  # addresses
    end: str  # "loop", "death", "halt" or "chain"
    chain: int | None  # the sequence that follows


def sprites(ctx: Context) -> list[Sprite]:
    return list(map(_sprite, range(layout.SPRITES), _TABLE.unpack_from(ctx.ram, ENTRIES[0])))


@functools.lru_cache(maxsize=4 * layout.SPRITES)  # most entries are as they were the last time
def _sprite(number: int, entry: bytes) -> Sprite:
    fields = _ENTRY.unpack(entry)
    return Sprite._make((number, fields[0], _FLAGS_SET[fields[0]], *fields[1:]))


def sequences(ctx: Context) -> list[Sequence]:
    """The sequences up to the next label, where a project with fewer than 31 has other data."""
    first = ctx.labels["_SEQUENCES_LIST"]
    tables = ("_MACRO_SEQUENCES", "ROUTE_LIST", "IMAGE_LIST", "_BEGIN_IMAGES")
    ends = [ctx.labels[name] for name in tables if ctx.labels.get(name, -1) >= first]
    count = min([layout.SEQUENCES, *((end - first) // layout.SEQUENCE_BYTES for end in ends)])
    return [_sequence(ctx, n + 1, first + n * layout.SEQUENCE_BYTES) for n in range(count)]


def _sequence(ctx: Context, number: int, address: int) -> Sequence:
    words = [ctx.word(address + 2 * frame) for frame in range(layout.SEQUENCE_FRAMES)]
    words.append(layout.WRAP)
    length = next(frame for frame, word in enumerate(words) if word < layout.LOWEST_IMAGE)
    end = {layout.WRAP: "loop", layout.DEATH: "death", layout.HALT: "halt"}.get(words[length])
    return Sequence(number, tuple(words[:length]), end or "chain", None if end else words[length])


def image(ctx: Context, value: int) -> Image:
    value &= 0xFFFF
    entry = ctx.listed_image(value) if value < 256 else value
    address, rule = ctx.run(jobs.PICTURE, entry)
    # Markers such as _BEGIN_IMAGES share an address with the first image after them.
    names = [name for name, at in ctx.labels.items() if at == entry and not name.startswith("_")]
    width, height = ctx.ram[address], ctx.ram[(address + 1) & 0xFFFF]
    data = bytes(ctx.ram[address + 2 : address + 2 + width * height]).ljust(width * height, b"\0")
    flags = bool(rule & strokes.MIRRORED), bool(rule & strokes.BACKGROUND)
    return Image(names[-1] if names else "", address, width, height, *flags, data)
