"""Converts pictures to and from the GBA's colours, tiles and maps, laid out as in GBATEK."""

import numpy as np
from numpy.typing import ArrayLike

from gbasim import registers as reg

TILE = 8  # pixels each way
BLOCK = 32  # a text map is stored in blocks of this many entries each way

_SHIFTS = np.array([0, 5, 10], np.uint16)
_CHANNELS = np.arange(1 << 15, dtype=np.uint16)[:, None] >> _SHIFTS & 31
_RGB = (_CHANNELS << 3 | _CHANNELS >> 2).astype(np.uint8)


def to_colours(rgb: ArrayLike) -> np.ndarray:
    """8-bit RGB, shaped (..., 3), as the hardware's 15-bit colours."""
    channels = np.asarray(rgb, np.uint16) >> 3
    return (channels << _SHIFTS).sum(axis=-1, dtype=np.uint16)


def to_rgb(colours: ArrayLike) -> np.ndarray:
    """15-bit colours, such as `Machine.frame`, as 8-bit RGB."""
    return _RGB.take(np.asarray(colours, np.uint16), axis=0, mode="wrap")


def cut(pixels: np.ndarray) -> np.ndarray:
    """A picture as (rows, columns, 8, 8) tiles."""
    height, width = pixels.shape
    if height % TILE or width % TILE:
        raise ValueError(f"{width}x{height} pixels are not whole tiles of {TILE}x{TILE}")
    return pixels.reshape(height // TILE, TILE, width // TILE, TILE).swapaxes(1, 2)


def pack(tiles: np.ndarray, colours: int) -> bytes:
    """Tiles of palette indices as VRAM holds them, at 16 or 256 colours."""
    pixels = np.ravel(tiles).astype(np.uint8, copy=False)
    return (pixels if colours == 256 else pixels[::2] | pixels[1::2] << 4).tobytes()


def to_tiles(pixels: ArrayLike, colours: int = 16) -> bytes:
    """A picture of palette indices as tiles of 16 or 256 colours, left to right, then down."""
    indices = np.asarray(pixels)
    if colours not in (16, 256):
        raise ValueError(f"tiles have 16 or 256 colours, not {colours}")
    if indices.min() < 0 or indices.max() >= colours:
        raise ValueError(f"the picture has an index outside a palette of {colours} colours")
    return pack(cut(indices), colours)


def deduplicate(pixels: np.ndarray, *, flips: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A picture's distinct tiles, and for each of its places a tile number and flip bits."""
    grid = np.ascontiguousarray(cut(pixels))
    numbers, flipped = np.zeros((2, *grid.shape[:2]), np.uint16)
    distinct: list[np.ndarray] = []
    known: dict[bytes, tuple[int, int]] = {}
    for place in np.ndindex(grid.shape[:2]):
        tile = grid[place]
        if tile.tobytes() not in known:
            for bits, view in _mirrors(tile) if flips else [(0, tile)]:
                known.setdefault(view.tobytes(), (len(distinct), bits))
            distinct.append(tile)
        numbers[place], flipped[place] = known[tile.tobytes()]
    return np.array(distinct), numbers, flipped


def _mirrors(tile: np.ndarray) -> list[tuple[int, np.ndarray]]:
    return [
        (0, tile),
        (reg.MAP_HFLIP, tile[:, ::-1]),
        (reg.MAP_VFLIP, tile[::-1]),
        (reg.MAP_HFLIP | reg.MAP_VFLIP, tile[::-1, ::-1]),
    ]


def screen_blocks(entries: np.ndarray) -> bytes:
    """A text background's map, of 32 or 64 entries each way, as VRAM holds it."""
    rows, columns = entries.shape
    blocks = entries.reshape(rows // BLOCK, BLOCK, columns // BLOCK, BLOCK).swapaxes(1, 2)
    return blocks.astype("<u2").tobytes()
