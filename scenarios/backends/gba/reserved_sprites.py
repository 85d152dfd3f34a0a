"""The sprite resources that a scene cannot have: a save state's sprites, and a bitmap's tiles."""

from array import array

import numpy as np

from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ENTRIES, MATRICES, SIZES, TILE_BYTES, WORDS_PER_ENTRY
from gbasim.schemas import OBJ_VRAM_BYTES, TILES_PER_2D_ROW

FIRST_BITMAP_MODE = 3
BITMAP_TILES = (1 << 512) - 1  # in the bitmap modes, the picture overlaps these


class ReservedSprites:
    """The `tiles` and palette `slots` that are taken, and the free `entries` and `matrices`."""

    def __init__(self, dispcnt: int, game: Machine | None = None) -> None:
        self.one_d = bool(dispcnt & reg.OBJ_1D)
        self.tiles = BITMAP_TILES if dispcnt & reg.MODE_MASK >= FIRST_BITMAP_MODE else 0
        self.slots: set[int] = set()
        self.entries = ENTRIES
        self.matrices = list(range(MATRICES))
        self._table: np.ndarray | None = None
        self._shown = np.zeros(ENTRIES, bool)
        if game is not None:
            self._table = np.frombuffer(game.peek(reg.OAM, reg.OAM_SIZE), "<u2").reshape(
                ENTRIES, -1
            )
            vram = np.frombuffer(game.peek(reg.OBJ_VRAM, OBJ_VRAM_BYTES), np.uint8)
            for entry, (attr0, attr1, attr2, _) in enumerate(self._table.tolist()):
                if dispcnt & reg.OBJ_ON and (size := size_on_screen(attr0, attr1)):
                    self._shown[entry] = True
                    self._reserve(attr0, attr1, attr2, size, vram.reshape(-1, TILE_BYTES))
            if not dispcnt & reg.OBJ_ON:
                self._table = None

    def _reserve(
        self, attr0: int, attr1: int, attr2: int, size: tuple[int, int], vram: np.ndarray
    ) -> None:
        self.entries -= 1
        matrix = attr1 >> reg.ATTR1_MATRIX_SHIFT & MATRICES - 1
        if attr0 & reg.ATTR0_AFFINE and matrix in self.matrices:
            self.matrices.remove(matrix)
        deep = bool(attr0 & reg.ATTR0_256_COLORS)
        first, columns = attr2 & reg.ATTR2_TILE_MASK, size[0] // (4 if deep else 8)
        row, column = np.ogrid[: size[1] // 8, :columns]
        if self.one_d:
            tiles = first + row * columns + column
        else:
            in_row = ((first & ~int(deep)) + column) % TILES_PER_2D_ROW
            tiles = (first // TILES_PER_2D_ROW + row) * TILES_PER_2D_ROW + in_row
        tiles = np.unique(tiles % len(vram))
        self.tiles |= sum(1 << tile for tile in tiles.tolist())
        bank = (attr2 >> reg.ATTR2_PALETTE_SHIFT) * 16
        self.slots.update(np.unique(vram[tiles]).tolist() if deep else range(bank, bank + 16))

    def merge(self, words: array) -> array:
        """Put the scene's OAM entries before the save state's, dropping hidden ones to fit 128."""
        if self._table is None:
            return words
        ours = np.array(words, np.uint16).reshape(-1, WORDS_PER_ENTRY)
        hidden = np.flatnonzero(~self._shown)[::-1][: len(ours)]
        table = np.vstack([ours, np.delete(self._table, hidden, axis=0)])[:ENTRIES]
        table[:, -1] = self._table[:, -1]  # the matrices stay where they are
        return array("H", table.ravel().tolist())


def size_on_screen(attr0: int, attr1: int) -> tuple[int, int] | None:
    shape = attr0 >> reg.ATTR0_SHAPE_SHIFT
    if shape >= len(SIZES) or attr0 & (reg.ATTR0_AFFINE | reg.ATTR0_HIDE) == reg.ATTR0_HIDE:
        return None
    size = SIZES[shape][attr1 >> reg.ATTR1_SIZE_SHIFT]
    across, down = (side * (2 if attr0 & reg.ATTR0_DOUBLE else 1) for side in size)
    x, y = attr1 & reg.ATTR1_X_MASK, attr0 & reg.ATTR0_Y_MASK
    shows = (x < WIDTH or x + across > reg.ATTR1_X_MASK) and (y < HEIGHT or y + down > 0xFF)
    return size if shows else None
