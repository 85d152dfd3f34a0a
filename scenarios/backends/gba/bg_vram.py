"""Allocating background VRAM: tiles from the bottom up, maps from the top down."""

from typing import NamedTuple

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg

BG_VRAM_BYTES = 0x10000
TEXT_TILES, AFFINE_TILES = 1024, 256


class BgAllocation(NamedTuple):
    control: int  # the character and screen base, as bits of BGxCNT
    first_tile: int
    tiles_address: int
    map_address: int


class BackgroundData(NamedTuple):
    """What a background starts with in VRAM. Playback loads it, and export writes it."""

    allocation: BgAllocation
    tiles: bytes  # or a bitmap's pixels
    map: bytes
    map_shape: tuple[int, int]  # in rows and columns
    bank: int | None = None  # None for 256 colours

    def load(self, machine: Machine) -> None:
        machine.load(self.allocation.tiles_address, self.tiles)
        machine.load(self.allocation.map_address, self.map)


class BgVram:
    def __init__(self) -> None:
        self._bottom, self._top = 0, BG_VRAM_BYTES
        self.used = 0

    def allocate(self, tiles: int, tile_bytes: int, map_bytes: int, max_tiles: int) -> BgAllocation:
        """Space for tiles, whose numbers must stay below `max_tiles`, and for their map."""
        if tiles > max_tiles:
            other = 'use kind = "text", or ' if max_tiles == AFFINE_TILES else ""
            raise InputError(
                f"it has {tiles:,} different tiles, and the limit is {max_tiles:,}",
                fix=f'Repeat more of its 8x8 tiles, or {other}kind = "bitmap" up to 240x160.',
            )
        start = _round_up(self._bottom, tile_bytes)
        if start % reg.CHAR_BLOCK_SIZE // tile_bytes + tiles > max_tiles:
            start = _round_up(start, reg.CHAR_BLOCK_SIZE)
        self._bottom = start + tiles * tile_bytes
        self._top -= _round_up(map_bytes, reg.SCREEN_BLOCK_SIZE)
        if self._bottom > self._top:
            needed = self._bottom + BG_VRAM_BYTES - self._top
            raise InputError(
                f"with its {tiles:,} tiles the backgrounds take {needed:,} bytes of VRAM, "
                f"and the limit is {BG_VRAM_BYTES:,}",
                fix="Repeat more tiles, or halve their size with colours = 15.",
            )
        self.used += tiles * tile_bytes + map_bytes
        block, within = divmod(start, reg.CHAR_BLOCK_SIZE)
        control = block << reg.BG_CHAR_BASE_SHIFT
        control |= self._top // reg.SCREEN_BLOCK_SIZE << reg.BG_SCREEN_BASE_SHIFT
        return BgAllocation(control, within // tile_bytes, reg.VRAM + start, reg.VRAM + self._top)


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
