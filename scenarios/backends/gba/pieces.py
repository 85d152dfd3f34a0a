"""An image of any size as hardware sprites: padded to one of the twelve shapes, or split."""

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.oam import SIZE_BITS, TILE_BYTES
from gbasim.tiles import cut, pack
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.world.art import Image

LARGEST = 64
_BY_AREA = sorted(SIZE_BITS, key=lambda size: size[0] * size[1])


class Piece:
    """One hardware sprite's part of an image. `tile` is where OBJ VRAM holds it, or -1.

    `number` tells it from a scene's other pieces, from 1 on.
    """

    __slots__ = (
        *("attr0", "attr1", "attr2", "columns", "data", "deep", "height", "left", "rows"),
        *("number", "tile", "top", "width"),
    )

    def __init__(self, indices: np.ndarray, left: int, top: int, bank: int | None) -> None:
        self.left, self.top, self.deep = left, top, bank is None  # deep means 256 colours
        self.width, self.height = size = shape_for(*indices.shape[::-1])
        padded = np.zeros(size[::-1], np.uint8)
        padded[: len(indices), : indices.shape[1]] = indices if self.deep else indices & 15
        self.data = pack(cut(padded), 256 if self.deep else 16)
        self.rows = self.height // 8
        self.columns = len(self.data) // TILE_BYTES // self.rows  # in tile numbers
        self.attr0 = SIZE_BITS[size][0] | (reg.ATTR0_256_COLORS if self.deep else 0)
        self.attr1 = SIZE_BITS[size][1]
        self.attr2 = (bank or 0) << reg.ATTR2_PALETTE_SHIFT
        self.tile, self.number = -1, 0


def shape_for(width: int, height: int) -> tuple[int, int]:
    """The smallest sprite that holds an image of this size."""
    return next(size for size in _BY_AREA if size[0] >= width and size[1] >= height)


def convert(image: Image, depth: int | None, palettes: PaletteRam) -> list[Piece]:
    """An image's hardware sprites, at 16 or 256 colours or whichever suits it."""
    bank = palettes.fit(image.palette).bank
    if depth == 16 and bank is None:
        colours = int((image.palette.uses > 0).sum())
        raise InputError(
            f'"{image.palette.name}" has {colours} colours, and gets no palette bank of 15',
            fix="Give its sheet colours = 15, or leave out depth.",
        )
    return split(palettes.indices(image.pixels, image.palette), None if depth == 256 else bank)


def split(indices: np.ndarray, bank: int | None) -> list[Piece]:
    """The sprites for palette indices: of 16 colours in `bank`, or else of 256."""
    height, width = indices.shape
    if max(width, height) <= LARGEST:
        return [Piece(indices, 0, 0, bank)]
    # The 64-pixel shapes are at least 32 the other way, which a line of text would waste.
    across, down = (32, 16) if height <= 16 else (16, 32) if width <= 16 else (LARGEST, LARGEST)
    return [
        Piece(part, left, top, bank)
        for top in range(0, height, down)
        for left in range(0, width, across)
        if (part := indices[top : top + down, left : left + across]).any()
    ]
