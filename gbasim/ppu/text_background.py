"""Text backgrounds: scrolling maps of 8x8 tiles.

BGn acts in slot k, at cycle 4k - 1 + n. It emits the next pixel of its tile as x = k - 9, and at a
tile boundary then reads the next map entry. Timing is NanoBoyAdvance's, layouts are GBATEK's.
Not modelled: a read past the backgrounds' VRAM gives 0 here, and stale data on the console.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import (
    convert,
    load,
    load_as,
    look_up,
    ramp,
    recast,
    repeat,
    reverse,
    store,
    where,
)
from gbasim import registers as reg
from gbasim.ppu.display import dots_before
from gbasim.ppu.state import BG0CNT, BG0HOFS, BG0VOFS, MARGIN, TILE_VRAM_SIZE, Lanes, State

FIRST_PIXEL_SLOT = 9
SLOTS = 257  # enough to finish the tile that holds the last pixel
SLOT_TO_ROW = MARGIN - FIRST_PIXEL_SLOT
COLUMNS = 32  # in a screen block
BLOCK_ROW_SIZE = 2 * COLUMNS
NO_TILE = 1  # in `s.entries`, for a tile beyond the backgrounds' VRAM
TILES = 8  # per vector
VECTOR_PIXELS = 8 * TILES
VFLIP_SHIFT = 11
WIDE, TALL = 1 << reg.BG_SIZE_SHIFT, 2 << reg.BG_SIZE_SHIFT


@inlined
def nibbles(words: Lanes) -> Lanes:
    """The 4-bit pixels in a vector, a byte each."""
    pairs = convert(recast(words, np.uint8), np.uint16)
    return recast((pairs | pairs << 4) & 0x0F0F, np.uint8)


@inlined
def _entry_address(control: int, column: int, y: int) -> int:
    """The address of the map's entry in a column, on line `y` of the background."""
    block = (control >> reg.BG_SCREEN_BASE_SHIFT) & 31
    if control & TALL and y & 256:
        block += 2 if control & WIDE else 1
    if control & WIDE and column & COLUMNS:
        block += 1
    return block * reg.SCREEN_BLOCK_SIZE + 2 * (((y >> 3) & 31) * COLUMNS + column % COLUMNS)


@inlined
def _tile_base(control: int) -> int:
    return ((control >> reg.BG_CHAR_BASE_SHIFT) & 3) * reg.CHAR_BLOCK_SIZE


@inlined
def _row_offset(control: int, entry: Lanes, y: int) -> Lanes:
    """The offset from the tile base of an entry's pixel row on line `y`. Integers work too."""
    row = (entry & reg.MAP_TILE_MASK) * 8 + (((entry >> VFLIP_SHIFT) & 1) * 7 ^ (y & 7))
    return row << (3 if control & reg.BG_256_COLORS else 2)


@inlined
def _read_entries(s: State, control: int, column: int, count: int, y: int) -> None:
    """Put `count` entries' flags into `s.entries`, and their rows' offsets into `s.addresses`."""
    done = 0
    while done < (count + TILES - 1) & -TILES:  # a screen block at a time
        address = _entry_address(control, column + done, y)
        entries = recast(load(s.vram, address, BLOCK_ROW_SIZE), np.uint16)
        entries &= 0xFFFF if address < TILE_VRAM_SIZE else 0
        offsets = _row_offset(control, entries, y)
        beyond = TILE_VRAM_SIZE - 1 - _tile_base(control) < offsets
        store(s.entries, done, where(beyond, NO_TILE, entries & ~reg.MAP_TILE_MASK))
        store(s.addresses, done, where(beyond, 0, offsets))
        done += COLUMNS - (column + done) % COLUMNS


@inlined
def _store_pixels(out: np.ndarray, at: int, count: int, pixels: Lanes) -> None:
    """Store at most `count` tiles. Pixels beyond may yet show, if the layer misses their fetch."""
    numbers = convert(pixels, np.uint16)
    if count < TILES:
        numbers = where(
            ramp(np.int16, VECTOR_PIXELS) < 8 * count, numbers, load(out, at, VECTOR_PIXELS)
        )
    store(out, at, numbers)


@inlined
def _draw_tiles(s: State, out: np.ndarray, at: int, control: int, count: int) -> None:
    """Put the tiles that were read into a line buffer."""
    base = _tile_base(control)
    if control & reg.BG_256_COLORS:
        for n in range(0, count, TILES):
            rows = look_up(s.vram, base, s.addresses, n, np.uint64, TILES)
            rows = where(load(s.entries, n, TILES) == NO_TILE, 0, rows)
            mirrored = recast(reverse(recast(rows, np.uint8), 8), np.uint64)
            rows = where(load(s.entries, n, TILES) & reg.MAP_HFLIP != 0, mirrored, rows)
            _store_pixels(out, at + 8 * n, count - n, recast(rows, np.uint8))
        return
    for n in range(0, count, TILES):
        entries = load(s.entries, n, TILES)
        words = where(
            entries == NO_TILE, 0, look_up(s.vram, base, s.addresses, n, np.uint32, TILES)
        )
        mirrored = recast(reverse(recast(words, np.uint8), 4), np.uint32)
        mirrored = (mirrored >> 4) & 0x0F0F_0F0F | (mirrored & 0x0F0F_0F0F) << 4
        pixels = nibbles(where(entries & reg.MAP_HFLIP != 0, mirrored, words))
        banks = repeat(convert((entries >> reg.MAP_PALETTE_SHIFT) << 4, np.uint8), 8)
        _store_pixels(out, at + 8 * n, count - n, where(pixels != 0, pixels | banks, 0))


@inlined
def _next_pixel(s: State, bg: int) -> int:
    if s.tile_left[bg] == 0:
        return 0
    entry, done = s.tile_entry[bg], 8 - s.tile_left[bg]
    s.tile_left[bg] -= 1
    bits = 8 if s.tile_8bpp[bg] else 4
    position = (done ^ 7 if entry & reg.MAP_HFLIP else done) * bits
    if (done * bits) & 15 == 0:
        address = s.tile_address[bg] + (position >> 4) * 2
        s.tile_data[bg] = load_as(s.vram, address, np.uint16) if address < TILE_VRAM_SIZE else 0
    pixel = (s.tile_data[bg] >> (position & 15)) & ((1 << bits) - 1)
    return pixel | (entry >> reg.MAP_PALETTE_SHIFT) << 4 if pixel and bits == 4 else pixel


@kernel
def draw_text(s: State, bg: int, start: int, stop: int) -> None:
    """Run a text background through the cycles from `start` to `stop`."""
    bg &= 3  # so that no index below is tested for being negative
    slot, end = max(1, dots_before(start, bg - 1, SLOTS)), dots_before(stop, bg - 1, SLOTS)
    control, scroll = s.io[BG0CNT + bg], s.io[BG0HOFS + 2 * bg]
    y = s.line + s.io[BG0VOFS + 2 * bg] - (s.bg_mosaic_y if control & reg.BG_MOSAIC else 0)
    out = s.layers[bg]
    if slot == 1:  # nothing happens until the first map read
        slot = 8 - (scroll & 7)
    while slot < end:
        out[SLOT_TO_ROW + slot] = _next_pixel(s, bg)
        if (slot + scroll) & 7 == 0:
            column, whole = ((slot + scroll) >> 3) - 1, (end - 1 - slot) >> 3
            if whole:  # no write interrupts these tiles
                _read_entries(s, control, column, whole, y)
                _draw_tiles(s, out, SLOT_TO_ROW + slot + 1, control, whole)
            if end == SLOTS:  # the rest is off the screen
                return
            slot += 8 * whole
            address = _entry_address(control, column + whole, y)
            entry = load_as(s.vram, address, np.uint16) if address < TILE_VRAM_SIZE else 0
            s.tile_entry[bg] = entry
            s.tile_address[bg] = _tile_base(control) + _row_offset(control, entry, y)
            s.tile_8bpp[bg], s.tile_left[bg] = control & reg.BG_256_COLORS != 0, 8
        slot += 1
