"""Allocating tiles in OBJ VRAM.

A declared actor has tiles of its own, and each new picture is copied over them, as in the schema
engine. Any other picture is loaded once for all that show it, and stays until space runs out.
"""

from typing import NamedTuple

import numpy as np

from gbasim import Machine
from gbasim.schemas import TILES_PER_2D_ROW, copy_tiles
from scenarios.backends.gba.pieces import Piece

TILES = 1024
ALL_TILES = (1 << TILES) - 1


class TileAllocation(NamedTuple):
    """An actor's own tiles."""

    tile: int
    mask: int
    pinned: bool


class ObjVram:
    """Sets of tiles are the bits of an integer. `reserved` ones are never handed out."""

    def __init__(self, machine: Machine, one_d: bool, reserved: int) -> None:
        self._machine, self.one_d, self.reserved = machine, one_d, reserved
        self._taken = reserved
        self._loaded: list[Piece] = []
        #: The number of the piece that an allocation holds, by its first tile.
        self.held = np.zeros(TILES, np.int64)

    @property
    def taken(self) -> int:
        """How many tiles are not free, counting loaded pictures that no sprite shows."""
        return self._taken.bit_count()

    def clear(self) -> None:
        for piece in self._loaded:
            piece.tile = -1
        self._loaded.clear()
        self._taken = self.reserved

    def footprint(self, columns: int, rows: int) -> int:
        """The tiles of a sprite that starts at tile 0."""
        if self.one_d:
            return (1 << columns * rows) - 1
        return sum(((1 << columns) - 1) << row * TILES_PER_2D_ROW for row in range(rows))

    def pin(self, tile: int, footprint: int) -> TileAllocation | None:
        """An allocation at exactly this tile, if it is free."""
        if (
            footprint << tile & (self._taken | ~ALL_TILES)
            or not self._starts(footprint) >> tile & 1
        ):
            return None
        self._taken |= footprint << tile
        return TileAllocation(tile, footprint, pinned=True)

    def find(self, footprint: int, even: bool) -> TileAllocation | None:
        """An allocation at the lowest tile that has room."""
        starts, free = self._starts(footprint), ALL_TILES & ~self._taken
        if even:
            starts &= ALL_TILES // 3  # bits 0, 2, 4, ...
        rest = footprint
        while rest and starts:
            lowest = rest & -rest
            starts &= free >> lowest.bit_length() - 1
            rest ^= lowest
        if not starts:
            return None
        tile = (starts & -starts).bit_length() - 1
        self._taken |= footprint << tile
        return TileAllocation(tile, footprint, pinned=False)

    def _starts(self, footprint: int) -> int:
        """The tiles from which a sprite's rows do not wrap."""
        if self.one_d:
            return ALL_TILES
        columns = (footprint & ((1 << TILES_PER_2D_ROW) - 1)).bit_length()
        return self.footprint(TILES_PER_2D_ROW - columns + 1, TILES // TILES_PER_2D_ROW)

    def load(self, piece: Piece) -> bool:
        """Make a piece resident for all to share. False if there is no room."""
        allocation = self.find(self.footprint(piece.columns, piece.rows), piece.deep)
        if allocation is not None:
            piece.tile = allocation.tile
            self._loaded.append(piece)
            copy_tiles(self._machine, allocation.tile, piece.data, piece.columns, one_d=self.one_d)
        return allocation is not None

    def upload(self, allocation: TileAllocation, piece: Piece) -> bool:
        """Have an allocation's tiles hold a piece. False if it is too large for them."""
        if self.held[allocation.tile] == piece.number:
            return True
        odd = piece.deep and allocation.tile & 1 and not self.one_d
        if odd or self.footprint(piece.columns, piece.rows) & ~allocation.mask:
            return False
        self.held[allocation.tile] = piece.number
        copy_tiles(self._machine, allocation.tile, piece.data, piece.columns, one_d=self.one_d)
        return True
