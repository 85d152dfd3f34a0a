"""Affine and bitmap backgrounds: a reference point steps across a map or a picture.

BG3 reads pixel x's map entry at cycle 31 + 4x and BG2 at 33 + 4x; the pixel itself is read a cycle
later, as a bitmap's is. Timing is NanoBoyAdvance's, layouts are GBATEK's. Not modelled: a map read
past the backgrounds' VRAM gives 0 here, and stale data on the console.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import any_lane, gather, load, look_up, ramp, splat, store, where
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.ppu.display import coordinates, dots_before, signed
from gbasim.ppu.state import (
    AFFINE_STRIDE,
    BG0CNT,
    BG2PA,
    BG2PC,
    DIRECT_COLORS,
    DISPCNT,
    MARGIN,
    NOWHERE,
    TILE_VRAM_SIZE,
    Lanes,
    State,
    as_int64,
)

BG2_MAP_CYCLE = 33
BITMAP_CYCLE = 34
SMALLEST_MAP = 128  # pixels a side
MAX_MAP_CELLS = 128 * 128
TILE_SHIFT = 6
OUTSIDE = 0x4000  # marks a texel outside the map; the marked address is still within VRAM
PAGE_SIZE = 0xA000
PALETTED_MODE, SMALL_MODE = 4, 5
SMALL_WIDTH, SMALL_HEIGHT = 160, 128
VECTOR_PIXELS = 16
# No line reaches a picture from this far away, nor goes so far that 16 bits wrap round to it.
MAX_POSITION = 32_000 << 8


@inlined
def _advance_cursor(s: State, unit: int, pixels: int) -> tuple[int, int, int, int]:
    """Advance the cursor by `pixels`. Returns its old position, and its step."""
    dx = signed(s.io[BG2PA + AFFINE_STRIDE * unit])
    dy = signed(s.io[BG2PC + AFFINE_STRIDE * unit])
    x, y = s.cursors[2 * unit], s.cursors[2 * unit + 1]
    s.cursors[2 * unit], s.cursors[2 * unit + 1] = x + dx * pixels, y + dy * pixels
    return x, y, dx, dy


@inlined
def _clamp_position(position: int) -> int:
    return max(-MAX_POSITION, min(position, MAX_POSITION))


@inlined
def _store_pixels(row: np.ndarray, at: int, count: int, pixels: Lanes) -> None:
    """Store at most `count` pixels. Later pixels may still show, if their fetch is missed."""
    if count < VECTOR_PIXELS:
        pixels = where(ramp(np.int16, VECTOR_PIXELS) < count, pixels, load(row, at, VECTOR_PIXELS))
    store(row, at, pixels)


@inlined
def _map_index(u: Lanes, v: Lanes, last: int) -> Lanes:
    """Which entry holds a point, in a map whose last pixel is `last`. Integers work too."""
    return ((v & last) >> 3) * ((last + 1) >> 3) + ((u & last) >> 3)


@inlined
def _offset_in_tile(u: Lanes, v: Lanes) -> Lanes:
    """Which byte of its tile holds a point."""
    return (v & 7) << 3 | (u & 7)


@kernel
def draw_affine(s: State, bg: int, start: int, stop: int) -> None:
    """Run an affine background through the cycles from `start` to `stop`."""
    unit, vram, out, control = bg - 2, s.vram, s.layers[bg], s.io[BG0CNT + bg]
    cycle = BG2_MAP_CYCLE - 2 * unit
    first, mapped = dots_before(start, cycle, WIDTH), dots_before(stop, cycle, WIDTH)
    drawn = dots_before(stop, cycle + 1, WIDTH)
    if dots_before(start, cycle + 1, WIDTH) < first:
        address = s.texel_address[unit]
        out[MARGIN + first - 1] = 0 if address == NOWHERE else vram[address]
    s.texel_address[unit] = NOWHERE

    last = (SMALLEST_MAP << ((control >> reg.BG_SIZE_SHIFT) & 3)) - 1
    outside = 0 if control & reg.BG_WRAP else ~last
    tiles = ((control >> reg.BG_CHAR_BASE_SHIFT) & 3) * reg.CHAR_BLOCK_SIZE
    entries = ((control >> reg.BG_SCREEN_BASE_SHIFT) & 31) * reg.SCREEN_BLOCK_SIZE
    x, y, dx, dy = _advance_cursor(s, unit, mapped - first)
    if outside:
        x, y = _clamp_position(x), _clamp_position(y)
    cells_in_vram = min(TILE_VRAM_SIZE - entries, 0xFFFF)

    # Three passes, so that no look-up waits for another. The part inside the map is one stretch.
    begin, end = drawn, first
    for at in range(first, drawn, VECTOR_PIXELS):
        counts = ramp(np.uint16, VECTOR_PIXELS) + (at - first)
        u, v = coordinates(x, dx, counts), coordinates(y, dy, counts)
        indices = _offset_in_tile(u, v)
        if outside:
            indices = where((u | v) & outside == 0, indices, OUTSIDE)
        store(s.addresses, at, _map_index(u, v, last))
        store(s.indices, at, indices)
        if outside and not any_lane(indices != OUTSIDE):
            _store_pixels(out, MARGIN + at, drawn - at, splat(0, np.uint16, VECTOR_PIXELS))
        else:
            begin, end = min(begin, at), at + VECTOR_PIXELS
    for at in range(begin, end, VECTOR_PIXELS):
        numbers = look_up(vram, entries, s.addresses, at, np.uint16, VECTOR_PIXELS) & 0xFF
        if cells_in_vram < MAX_MAP_CELLS:
            numbers = where(load(s.addresses, at, VECTOR_PIXELS) < cells_in_vram, numbers, 0)
        store(s.addresses, at, numbers << TILE_SHIFT | load(s.indices, at, VECTOR_PIXELS))
    for at in range(begin, end, VECTOR_PIXELS):
        pixels = look_up(vram, tiles, s.addresses, at, np.uint16, VECTOR_PIXELS) & 0xFF
        inside = load(s.indices, at, VECTOR_PIXELS) != OUTSIDE
        _store_pixels(out, MARGIN + at, drawn - at, where(inside, pixels, 0))

    if drawn < mapped and first < mapped:  # the span ends between a pixel's two reads
        column, row = (x + dx * (drawn - first)) >> 8, (y + dy * (drawn - first)) >> 8
        cell = _map_index(column, row, last)
        number = as_int64(vram[entries + cell]) if cell < cells_in_vram else 0
        if (column | row) & outside == 0:
            s.texel_address[unit] = tiles + (number << TILE_SHIFT) + _offset_in_tile(column, row)


@kernel
def draw_bitmap(s: State, start: int, stop: int) -> None:
    """Run the bitmap of mode 3, 4 or 5 through the cycles from `start` to `stop`."""
    first, end = dots_before(start, BITMAP_CYCLE, WIDTH), dots_before(stop, BITMAP_CYCLE, WIDTH)
    mode = s.io[DISPCNT] & reg.MODE_MASK
    width, height = (SMALL_WIDTH, SMALL_HEIGHT) if mode == SMALL_MODE else (WIDTH, HEIGHT)
    page = PAGE_SIZE if mode >= PALETTED_MODE and s.io[DISPCNT] & reg.PAGE_1 else 0
    x, y, dx, dy = _advance_cursor(s, as_int64(0), end - first)
    for at in range(first, end, VECTOR_PIXELS):
        counts = ramp(np.uint16, VECTOR_PIXELS) + (at - first)
        u, v = (
            coordinates(_clamp_position(x), dx, counts),
            coordinates(_clamp_position(y), dy, counts),
        )
        inside = (u < width) & (v < height)
        indices = where(inside, v * width + u, 0)
        if mode == PALETTED_MODE:
            pixels = gather(s.vram, page, indices) & 0xFF
        else:
            colors = gather(s.vram.view(np.uint16), page >> 1, indices)
            _store_pixels(s.colors, DIRECT_COLORS + at, end - at, colors)
            pixels = ramp(np.uint16, VECTOR_PIXELS) + (DIRECT_COLORS + at)
        _store_pixels(s.layers[2], MARGIN + at, end - at, where(inside, pixels, 0))
