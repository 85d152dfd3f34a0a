"""Pictures as palette slots, where slot 0 is always transparent."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.decoding import (
    HALF_ALPHA,
    MAX_IMAGES,
    MAX_PICTURE_BYTES,
    MAX_PIXELS,
    UNTIMED_MS,
    Decoded,
    check_size,
    decode,
)

__all__ = [
    "HALF_ALPHA",
    "MAX_COLOURS",
    "MAX_IMAGES",
    "MAX_PICTURE_BYTES",
    "MAX_PIXELS",
    "UNTIMED_MS",
    "IndexZero",
    "Picture",
    "Transparent",
    "check_size",
    "from_indices",
    "from_rgba",
    "pack",
    "read_frames",
    "read_picture",
    "read_series",
    "slot_type",
    "unpack",
]

MAX_COLOURS = 1 << 20
MAGENTA = (255, 0, 255)

Transparent = str | int | tuple[int, int, int]


class IndexZero(Enum):
    """When "auto" takes index 0, not magenta, as the key of an indexed picture with no alpha."""

    NEVER = auto()
    IF_SURROUNDING = auto()
    UNLESS_MAGENTA = auto()
    ALWAYS = auto()


@dataclass(frozen=True, eq=False)
class Picture:
    """`pixels` (h, w) are slots of `palette`, uint8 (n, 3). Slot 0 is transparent."""

    pixels: np.ndarray
    palette: np.ndarray


def read_picture(
    path: Path, transparent: Transparent = "auto", *, data: bytes | None = None
) -> Picture:
    """A PNG, BMP, GIF or JPEG file; of an animation, its first frame.

    `transparent` is "auto", "alpha", "none", a palette index or an (r, g, b). An indexed picture
    keeps its slots, unless its slot 0 is drawn opaque: see `from_indices`. `data` is a picture
    that is embedded in the file.
    """
    decoded = decode(path, first_only=True, data=data)
    pixels, palette = _slots(decoded, transparent, IndexZero.IF_SURROUNDING, path)
    return Picture(pixels[0], palette)


def read_frames(
    path: Path, transparent: Transparent, index_zero: IndexZero = IndexZero.IF_SURROUNDING
) -> tuple[np.ndarray, np.ndarray, tuple[int, ...]]:
    """A file's frames as (n, h, w) slots, their palette, and each one's milliseconds."""
    decoded = decode(path)
    return *_slots(decoded, transparent, index_zero, path), decoded.ms


def read_series(
    paths: Sequence[Path], transparent: Transparent, index_zero: IndexZero
) -> tuple[np.ndarray, np.ndarray]:
    """A frame from each file, as (n, h, w) slots of one palette."""
    parts = [decode(paths[0], first_only=True)]
    first, (height, width) = parts[0], parts[0].frames.shape[1:3]
    check_size(paths[0], len(paths), width, height)
    for path in paths[1:]:
        parts.append(decode(path, first_only=True))
        h, w = parts[-1].frames.shape[1:3]
        if (w, h) != (width, height):
            cause = f"it is {w}x{h}, but {paths[0].name} is {width}x{height}"
            raise InputError(cause, file=path, fix="Give them all one size, or rename the odd one.")
    if all(_same_palette(part, first) for part in parts):
        joined = first._replace(frames=np.concatenate([part.frames for part in parts]))
        return _slots(joined, transparent, index_zero, paths[0])
    frames = []
    for part, path in zip(parts, paths, strict=True):
        pixels, palette = _slots(part, transparent, index_zero, path)
        alpha = np.where(pixels, 255, 0).astype(np.uint8)
        frames.append(np.concatenate([palette[pixels], alpha[..., None]], axis=-1))
    return from_rgba(np.concatenate(frames), "alpha", paths[0])


def _same_palette(one: Decoded, other: Decoded) -> bool:
    if one.table is None or other.table is None:
        return False
    return one.has_alpha == other.has_alpha and np.array_equal(one.table, other.table)


def _slots(
    decoded: Decoded, transparent: Transparent, index_zero: IndexZero, path: Path
) -> tuple[np.ndarray, np.ndarray]:
    frames, _, table, has_alpha = decoded
    if table is None:
        return from_rgba(frames, transparent, path)
    return from_indices(frames, table, has_alpha, transparent, path, index_zero)


def _zero_is_key(indices: np.ndarray, table: np.ndarray, rule: IndexZero) -> bool:
    if rule is IndexZero.IF_SURROUNDING:
        return _surrounds(indices == 0)
    if rule is IndexZero.UNLESS_MAGENTA:
        magenta = np.flatnonzero((table[:, :3] == MAGENTA).all(axis=1))
        return not np.isin(indices, magenta).any()
    return rule is IndexZero.ALWAYS


def _surrounds(mask: np.ndarray) -> bool:
    """Whether an (n, h, w) mask holds most of the corners or of the edge, but not everything."""
    rows, columns = mask[:, [0, -1]], mask[:, :, [0, -1]]
    corners, edge = rows[:, :, [0, -1]], np.append(rows, columns)
    return bool(max(corners.mean(), edge.mean()) > 0.5 and not mask.all())


def from_indices(
    indices: np.ndarray,
    table: np.ndarray,
    has_alpha: bool,
    transparent: Transparent,
    path: Path,
    index_zero: IndexZero = IndexZero.IF_SURROUNDING,
) -> tuple[np.ndarray, np.ndarray]:
    """Slots and palette from indices into an RGBA `table`.

    If index 0 is drawn opaque, it changes places with the first transparent index. If there is
    none, every index moves up by one.
    """
    _check_choice(transparent, path)
    if (missing := int(indices.max()) + 1 - len(table)) > 0:
        table = np.vstack([table, np.full((missing, 4), (0, 0, 0, 255), np.uint8)])
    if transparent == "auto" and not has_alpha:
        transparent = 0 if _zero_is_key(indices, table, index_zero) else MAGENTA
        if transparent == MAGENTA and not (table[:, :3] == MAGENTA).all(axis=1).any():
            # Append a key colour to swap with index 0, so that the other indices do not move.
            table = np.vstack([table, np.array([*MAGENTA, 255], np.uint8)])
    clear = (table[:, 3] < HALF_ALPHA) & (transparent != "none")
    if isinstance(transparent, int):
        if not 0 <= transparent < len(table):
            cause = f"the transparent index is {transparent}, but it has {len(table)} colours"
            raise InputError(cause, file=path, fix=f"Choose from 0 to {len(table) - 1}.")
        clear[transparent] = True
    elif not isinstance(transparent, str):
        clear |= (table[:, :3] == transparent).all(axis=1)

    palette = table[:, :3].copy()
    slots = np.arange(len(table))
    if not clear[0] and not indices.all():
        if clear.any():
            slots[0] = spare = int(clear.argmax())
            palette[[0, spare]] = palette[[spare, 0]]
        else:
            slots += 1
            palette = np.vstack([np.zeros((1, 3), np.uint8), palette])
    slots[clear] = 0
    return slots.astype(slot_type(len(palette)))[indices], palette


def from_rgba(
    rgba: np.ndarray, transparent: Transparent, path: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Slots and palette, sorted by colour, from (..., 4) bytes."""
    _check_choice(transparent, path)
    if isinstance(transparent, int):
        cause = f"the transparent index is {transparent}, but the picture has no palette"
        raise InputError(cause, file=path, fix="Name the transparent colour instead.")
    alpha = rgba[..., 3]
    if transparent == "auto" and alpha.min() == 255:  # paint programs often save unused alpha
        transparent = MAGENTA
    keys = np.ascontiguousarray(rgba).view(">u4")[..., 0] >> 8
    opaque = (alpha >= HALF_ALPHA) | (transparent == "none")
    if not isinstance(transparent, str):
        opaque &= keys != pack(np.array(transparent))
    shown = keys[opaque]
    ordered = np.sort(shown)
    colours = ordered[np.diff(ordered, prepend=-1) != 0]
    if len(colours) > MAX_COLOURS:
        cause = f"it has {len(colours):,} colours, and the limit is {MAX_COLOURS:,}"
        raise InputError(cause, file=path, fix="Scale it down, or save it as an indexed picture.")
    slots = np.zeros(int(colours.max(initial=0)) + 1, slot_type(len(colours) + 1))
    slots[colours] = np.arange(1, len(colours) + 1)
    pixels = np.zeros(keys.shape, slots.dtype)
    pixels[opaque] = slots[shown]
    return pixels, unpack(np.append(0, colours))


def _check_choice(transparent: Transparent, path: Path) -> None:
    if isinstance(transparent, str):
        known = transparent in ("auto", "alpha", "none")
    else:
        known = isinstance(transparent, int) or (
            len(transparent) == 3 and all(0 <= channel <= 255 for channel in transparent)
        )
    if not known:
        fix = 'Use "auto", "alpha", "none", a palette index, or red, green and blue up to 255.'
        raise InputError(f"transparent cannot be {transparent!r}", file=path, fix=fix)


def slot_type(slots: int) -> np.dtype:
    """The narrowest type for pixels of a palette with this many slots."""
    return np.min_scalar_type(slots - 1)


def pack(colours: np.ndarray) -> np.ndarray:
    """(..., 3) colours as 0xRRGGBB."""
    return np.asarray(colours, np.int64) @ (1 << 16, 1 << 8, 1)


def unpack(keys: np.ndarray) -> np.ndarray:
    """0xRRGGBB as (..., 3) colours."""
    return (np.asarray(keys, np.int64)[..., None] >> (16, 8, 0) & 255).astype(np.uint8)
