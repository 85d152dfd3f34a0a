"""Allocating background VRAM: tiles from the bottom up, maps from the top down."""

from collections.abc import Container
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
    banks: range | None = None  # from its first bank to its last; None for 256 colours

    def load(self, machine: Machine) -> None:
        machine.load(self.allocation.tiles_address, self.tiles)
        machine.load(self.allocation.map_address, self.map)


class _Extent(NamedTuple):
    start: int
    end: int
    owner: str
    is_map: bool


class BgVram:
    """Each allocation has an owner, which is the name of a background."""

    def __init__(self) -> None:
        self._extents: list[_Extent] = []

    @property
    def used(self) -> int:
        return sum(extent.end - extent.start for extent in self._extents)

    def by_owner(self) -> dict[str, tuple[int, int]]:
        """Each owner's bytes of tiles (or of a bitmap), and of maps."""
        sizes = {extent.owner: [0, 0] for extent in self._extents}
        for start, end, owner, is_map in self._extents:
            sizes[owner][is_map] += end - start
        return {owner: (tiles, maps) for owner, (tiles, maps) in sizes.items()}

    def extents(self, apart_from: Container[str]) -> list[tuple[int, int]]:
        """The start and end of each allocation but those of these owners."""
        return [(it.start, it.end) for it in self._extents if it.owner not in apart_from]

    def release(self, owner: str) -> None:
        self._extents = [extent for extent in self._extents if extent.owner != owner]

    def allocate(
        self,
        owner: str,
        tiles: int,
        tile_bytes: int,
        map_bytes: int,
        max_tiles: int,
        added: int = 0,
    ) -> BgAllocation:
        """Space for tiles, whose numbers must stay below `max_tiles`, and for their map.

        `added` is how many of the tiles are blank ones that the user did not draw.
        """
        counted = f"{tiles - added:,} different tiles"
        if added:
            counted += f", plus {added:,} blank for where it has no picture"
        if tiles > max_tiles:
            other = 'use kind = "text", or ' if max_tiles == AFFINE_TILES else ""
            raise InputError(
                f"it has {counted}, and the limit is {max_tiles:,}",
                fix=f'Repeat more of its 8x8 tiles, or {other}kind = "bitmap" up to 240x160.',
            )
        size = tiles * tile_bytes
        for low, high in self._gaps():
            start = _round_up(low, tile_bytes)
            if start % reg.CHAR_BLOCK_SIZE // tile_bytes + tiles > max_tiles:
                start = _round_up(start, reg.CHAR_BLOCK_SIZE)
            if start + size <= high:
                extent = _Extent(start, start + size, owner, False)
                if (map_start := self._map_start(map_bytes, extent)) is not None:
                    self._extents.append(extent)
                    first = start % reg.CHAR_BLOCK_SIZE // tile_bytes
                    place = BgAllocation(0, first, reg.VRAM + start, 0)
                    return self._add_map(owner, map_start, map_bytes, place)
        raise self._full(f"its {counted}", size + map_bytes)

    def allocate_bitmap(self, owner: str, size: int) -> BgAllocation:
        if self._extents:
            raise self._full("its pixels", size)
        self._extents.append(_Extent(0, size, owner, False))
        return BgAllocation(0, 0, reg.VRAM, reg.VRAM)

    def _gaps(self, *also: _Extent) -> list[tuple[int, int]]:
        extents = sorted([*self._extents, *also])
        lows = [0, *(extent.end for extent in extents)]
        highs = [*(extent.start for extent in extents), BG_VRAM_BYTES]
        return list(zip(lows, highs, strict=True))

    def _map_start(self, size: int, *also: _Extent) -> int | None:
        for low, high in reversed(self._gaps(*also)):
            start = (high - size) // reg.SCREEN_BLOCK_SIZE * reg.SCREEN_BLOCK_SIZE
            if start >= low:
                return start
        return None

    def _add_map(self, owner: str, start: int, size: int, tiles: BgAllocation) -> BgAllocation:
        self._extents.append(_Extent(start, start + size, owner, True))
        block = (tiles.tiles_address - reg.VRAM) // reg.CHAR_BLOCK_SIZE
        control = block << reg.BG_CHAR_BASE_SHIFT
        control |= start // reg.SCREEN_BLOCK_SIZE << reg.BG_SCREEN_BASE_SHIFT
        return tiles._replace(control=control, map_address=reg.VRAM + start)

    def _full(self, what: str, size: int) -> InputError:
        needed = self.used + size
        cause = f"with {what} the backgrounds take {needed:,} bytes of VRAM, "
        cause += f"and the limit is {BG_VRAM_BYTES:,}"
        if needed <= BG_VRAM_BYTES:
            cause += ", less what is lost in starting tiles and maps at their blocks"
        if others := [f'"{name}" {sum(sizes):,}' for name, sizes in self.by_owner().items()]:
            cause += f" (it takes {size:,}, {', '.join(others)})"
        fix = "Repeat more tiles, or halve their size by keeping each to 15 colours."
        return InputError(cause, fix=fix)


def _round_up(value: int, unit: int) -> int:
    return -(-value // unit) * unit
