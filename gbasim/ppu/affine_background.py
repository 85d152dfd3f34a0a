"""Affine and bitmap backgrounds: a reference point steps across a map or a picture.

BG3 reads pixel x's map entry at cycle 31 + 4x and BG2 at 33 + 4x; the pixel itself is read a cycle
later, as a bitmap's is. Timing is NanoBoyAdvance's, layouts are GBATEK's. Not modelled: a map read
past the backgrounds' VRAM gives 0 here, and stale data on the console.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.shuffles import REGISTER_HALFWORDS
from beamcore.jit.simd import convert, gather, load, ramp, store, where
from gbasim import registers as reg
from gbasim.clock import HBLANK_START, HEIGHT, WIDTH
from gbasim.ppu.affine_tiles import Cursor, read_texels, texel_address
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
    Lanes,
    State,
    as_int64,
)

BG2_MAP_CYCLE = 33
BITMAP_CYCLE = 34
PAGE_SIZE = 0xA000
PALETTED_MODE, SMALL_MODE = 4, 5
SMALL_WIDTH, SMALL_HEIGHT = 160, 128
VECTOR_PIXELS = REGISTER_HALFWORDS
# No line reaches a picture from this far away, nor goes so far that 16 bits wrap round to it.
MAX_POSITION = 32_000 << 8


@inlined
def _advance_cursor(s: State, unit: int, pixels: int) -> Cursor:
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


@kernel
def draw_affine(s: State, unit: int, start: int, stop: int) -> None:
    """Run affine background `2 + unit` through the cycles from `start` to `stop`."""
    unit &= 1  # so that no index below is tested for being negative
    out, control = s.layers[2 + unit], s.io[BG0CNT + 2 + unit]
    first, mapped, drawn = 0, WIDTH, WIDTH
    if start > 0 or stop < HBLANK_START:
        cycle = BG2_MAP_CYCLE - 2 * unit
        first, mapped = dots_before(start, cycle, WIDTH), dots_before(stop, cycle, WIDTH)
        drawn = dots_before(stop, cycle + 1, WIDTH)
        if dots_before(start, cycle + 1, WIDTH) < first:
            address = s.texel_address[unit]
            out[MARGIN + first - 1] = 0 if address == NOWHERE else s.vram[address]
    s.texel_address[unit] = NOWHERE

    x, y, dx, dy = cursor = _advance_cursor(s, unit, mapped - first)
    count = drawn - first
    read_texels(s, control, cursor, count)
    whole = count & -VECTOR_PIXELS
    for at in range(0, whole, VECTOR_PIXELS):
        store(out, MARGIN + first + at, convert(load(s.texels, at, VECTOR_PIXELS), np.uint16))
    rest = convert(load(s.texels, whole, VECTOR_PIXELS), np.uint16)
    _store_pixels(out, MARGIN + first + whole, count - whole, rest)

    if drawn < mapped and first < mapped:  # the span ends between a pixel's two reads
        s.texel_address[unit] = texel_address(s, control, x + dx * count, y + dy * count)


@kernel
def draw_bitmap(s: State, start: int, stop: int) -> None:
    """Run the bitmap of mode 3, 4 or 5 through the cycles from `start` to `stop`."""
    first, end = dots_before(start, BITMAP_CYCLE, WIDTH), dots_before(stop, BITMAP_CYCLE, WIDTH)
    mode = s.io[DISPCNT] & reg.MODE_MASK
    width, height = (SMALL_WIDTH, SMALL_HEIGHT) if mode == SMALL_MODE else (WIDTH, HEIGHT)
    page = PAGE_SIZE if mode >= PALETTED_MODE and s.io[DISPCNT] & reg.PAGE_1 else 0
    x, y, dx, dy = _advance_cursor(s, as_int64(0), end - first)
    x, y, halfwords = _clamp_position(x), _clamp_position(y), s.vram.view(np.uint16)
    # Most bitmaps are neither turned nor scaled, so a line is a stretch of one row.
    is_straight = dx == 0x100 and dy == 0 and 0 <= x >> 8 < width and 0 <= y >> 8 < height
    for at in range(first, end, VECTOR_PIXELS):
        counts = ramp(np.uint16, VECTOR_PIXELS) + (at - first)
        u, v = coordinates(x, dx, counts), coordinates(y, dy, counts)
        inside = (u < width) & (v < height)
        indices, index = where(inside, v * width + u, 0), (y >> 8) * width + (x >> 8) + at - first
        if mode == PALETTED_MODE and is_straight:
            pixels = convert(load(s.vram, page + index, VECTOR_PIXELS), np.uint16)
        elif mode == PALETTED_MODE:
            pixels = gather(s.vram, page, indices) & 0xFF
        else:
            if is_straight:
                colors = load(halfwords, (page >> 1) + index, VECTOR_PIXELS)
            else:
                colors = gather(halfwords, page >> 1, indices)
            _store_pixels(s.colors, DIRECT_COLORS + at, end - at, colors)
            pixels = ramp(np.uint16, VECTOR_PIXELS) + (DIRECT_COLORS + at)
        _store_pixels(s.layers[2], MARGIN + at, end - at, where(inside, pixels, 0))
