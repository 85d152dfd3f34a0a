"""Finding room in background VRAM: tiles from the bottom up, maps from the top down."""

from typing import NamedTuple

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg

BG_VRAM_BYTES = 0x10000
TEXT_TILES, AFFINE_TILES = 1024, 256


class Room(NamedTuple):
    """A background's share: its bits of BGxCNT, its first tile's number, and two addresses."""

    control: int
    first: int
    tiles: int
    map: int


class BgVram:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._bottom, self._top = 0, BG_VRAM_BYTES
        self.used = 0

    def take(self, tiles: int, tile_bytes: int, map_bytes: int, most: int) -> Room:
        """Room for tiles, whose numbers must stay below `most`, and for their map."""
        if tiles > most:
            other = 'use kind = "text", or ' if most == AFFINE_TILES else ""
            raise InputError(
                f"it has {tiles:,} different tiles, and the limit is {most:,}",
                fix=f'Repeat more of its 8x8 tiles, or {other}kind = "bitmap" up to 240x160.',
            )
        start = _round_up(self._bottom, tile_bytes)
        if start % reg.CHAR_BLOCK_SIZE // tile_bytes + tiles > most:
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
        return Room(control, within // tile_bytes, reg.VRAM + start, reg.VRAM + self._top)


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
