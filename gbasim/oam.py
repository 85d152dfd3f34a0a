"""The shadow OAM: the copy of the sprite table that a game edits, and sends in V-blank.

The attribute layout and the twelve sprite shapes are GBATEK's.
"""

import math
from array import array

from gbasim import registers as reg

ENTRIES = 128
MATRICES = 32
WORDS_PER_ENTRY = 4
WORDS_PER_MATRIX = 16
TILE_BYTES = 32  # tile numbers count these at either colour depth
ONE = 256  # in the matrices' 8.8 fixed point

# Width and height by shape, then size.
SIZES = (
    ((8, 8), (16, 16), (32, 32), (64, 64)),
    ((16, 8), (32, 8), (32, 16), (64, 32)),
    ((8, 16), (8, 32), (16, 32), (32, 64)),
)
# The bits of attributes 0 and 1 that give a sprite each width and height.
SIZE_BITS = {
    dimensions: (shape << reg.ATTR0_SHAPE_SHIFT, size << reg.ATTR1_SIZE_SHIFT)
    for shape, row in enumerate(SIZES)
    for size, dimensions in enumerate(row)
}

Matrix = tuple[int, int, int, int]
_LEAST, _MOST = -0x8000, 0x7FFF  # of a matrix's entries


def affine_matrix(angle: float, scale_x: float, scale_y: float) -> Matrix:
    """PA, PB, PC and PD that show a texture scaled, then turned clockwise by `angle` degrees."""
    turn = math.radians(angle)
    cos, sin = math.cos(turn) * ONE, math.sin(turn) * ONE
    pa, pb = round(cos / scale_x), round(sin / scale_x)
    pc, pd = round(-sin / scale_y), round(cos / scale_y)
    if abs(pa) | abs(pb) | abs(pc) | abs(pd) > _MOST:
        pa, pb, pc, pd = (max(_LEAST, min(_MOST, each)) for each in (pa, pb, pc, pd))
    return pa, pb, pc, pd


class ShadowOam:
    """128 sprite entries, all hidden at first. `words` holds them as the hardware does."""

    def __init__(self) -> None:
        self.words = array("H", [reg.ATTR0_HIDE, 0, 0, 0] * ENTRIES)

    def define(
        self,
        entry: int,
        size: tuple[int, int],
        tile: int,
        *,
        at: tuple[int, int] = (0, 0),
        colours: int = 16,
        palette: int = 0,
        priority: int = 0,
    ) -> None:
        """Show a regular sprite of 16 or 256 colours, whose tiles start at number `tile`."""
        if size not in SIZE_BITS:
            raise ValueError(f"a sprite cannot be {size}; the sizes are {sorted(SIZE_BITS)}")
        if colours not in (16, 256):
            raise ValueError(f"a sprite has 16 or 256 colours, not {colours}")
        _check("tile", tile, reg.ATTR2_TILE_MASK + 1)
        _check("palette", palette, 16)
        _check("priority", priority, 4)
        shape, size_bits = SIZE_BITS[size]
        first = _first_word(entry)
        depth = reg.ATTR0_256_COLORS if colours == 256 else 0
        self.words[first] = shape | depth | at[1] & reg.ATTR0_Y_MASK
        self.words[first + 1] = size_bits | at[0] & reg.ATTR1_X_MASK
        self.words[first + 2] = (
            tile | priority << reg.ATTR2_PRIORITY_SHIFT | palette << reg.ATTR2_PALETTE_SHIFT
        )

    def attributes(self, entry: int) -> tuple[int, int, int]:
        """An entry's three attribute words."""
        first = _first_word(entry)
        return self.words[first], self.words[first + 1], self.words[first + 2]

    def position(self, entry: int) -> tuple[int, int]:
        """An entry's x (0-511) and y (0-255)."""
        attr0, attr1, _ = self.attributes(entry)
        return attr1 & reg.ATTR1_X_MASK, attr0 & reg.ATTR0_Y_MASK

    def move(self, entry: int, dx: int, dy: int, *, carry: bool = False) -> None:
        """Add to x and y. With `carry`, overflow runs into the flags, as with `attr0 += dy`."""
        first = _first_word(entry)
        for word, offset, field in (first, dy, reg.ATTR0_Y_MASK), (first + 1, dx, reg.ATTR1_X_MASK):
            mask = 0xFFFF if carry else field
            self.words[word] = self.words[word] & ~mask | (self.words[word] + offset) & mask

    def set_matrix(self, number: int, matrix: Matrix) -> None:
        """Store PA, PB, PC and PD, which lie between the entries' attributes."""
        _check("matrix", number, MATRICES)
        words, word = self.words, number * WORDS_PER_MATRIX + 3
        for value in matrix:
            words[word] = value & 0xFFFF
            word += WORDS_PER_ENTRY


def _first_word(entry: int) -> int:
    _check("OAM entry", entry, ENTRIES)
    return entry * WORDS_PER_ENTRY


def _check(what: str, value: int, count: int) -> None:
    if not 0 <= value < count:
        raise ValueError(f"{what} {value} is not between 0 and {count - 1}")
