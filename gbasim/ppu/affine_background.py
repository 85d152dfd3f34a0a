"""Affine and bitmap backgrounds: a reference point steps across a map or a picture.

BG3 reads pixel x's map entry at cycle 31 + 4x and BG2 at 33 + 4x; the pixel itself is read a cycle
later, as a bitmap's is. Timing is NanoBoyAdvance's, layouts are GBATEK's. Not modelled: a map read
past the backgrounds' VRAM gives 0 here, and stale data on the console.
"""

from typing import TypeAlias

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import trailing_zeros
from beamcore.jit.shuffles import BYTE_INDICES, CAN_SHUFFLE_BYTES, REGISTER_HALFWORDS, shuffle_bytes
from beamcore.jit.simd import (
    convert,
    gather,
    lane_bits,
    load,
    load_as,
    look_up,
    ramp,
    splat,
    store,
    where,
)
from gbasim import registers as reg
from gbasim.clock import HBLANK_START, HEIGHT, WIDTH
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
TILE_SHIFT = 6
TILE_SIZE = 1 << TILE_SHIFT
NO_CELL = 0xFFFF
DROPPED_BITS = 2  # so that a position in the largest map fits 16 bits
PAGE_SIZE = 0xA000
PALETTED_MODE, SMALL_MODE = 4, 5
SMALL_WIDTH, SMALL_HEIGHT = 160, 128
VECTOR_PIXELS = REGISTER_HALFWORDS
LOOK_UP_PIXELS = 16
MASK_PIXELS = 64
LINE_VECTOR = 256
# A run is the pixels in a row that come from one tile. Steps are in 256ths of a texel.
MAX_RUN_STEP = 0x400  # across and down together; beyond it, runs are too short to pay
MIN_UNCUT_STEP = (8 << 8) // BYTE_INDICES  # below it, a run may be longer than a shuffle
RUN_CUTS = 0x0001_0001_0001_0001  # a bit for every BYTE_INDICES pixels
# No line reaches a picture from this far away, nor goes so far that 16 bits wrap round to it.
MAX_POSITION = 32_000 << 8

Cursor: TypeAlias = tuple[int, int, int, int]  # x and y, then their steps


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


@inlined
def _layout(control: int) -> tuple[int, int, int]:
    """The addresses of a background's map and its tiles, and the last pixel of a side."""
    entries = ((control >> reg.BG_SCREEN_BASE_SHIFT) & 31) * reg.SCREEN_BLOCK_SIZE
    tiles = ((control >> reg.BG_CHAR_BASE_SHIFT) & 3) * reg.CHAR_BLOCK_SIZE
    return entries, tiles, (SMALLEST_MAP << ((control >> reg.BG_SIZE_SHIFT) & 3)) - 1


@inlined
def _map_index(u: Lanes, v: Lanes, last: int) -> Lanes:
    """Which entry holds a point, in a map whose last pixel is `last`. Integers work too."""
    return (v & (last - 7)) * ((last + 1) >> 6) + ((u & last) >> 3)


@inlined
def _offset_in_tile(u: Lanes, v: Lanes) -> Lanes:
    """Which byte of its tile holds a point."""
    return (v & 7) << 3 | (u & 7)


@inlined
def _clip(position: int, step: int, size: int, count: int) -> tuple[int, int]:
    """The first of `count` steps that is in `range(size)`, and the first one after those."""
    if step < 0:
        position, step = size - 1 - position, -step
    final = position + step * (count - 1)
    if final < 0 or position >= size:
        return 0, 0
    begin = 0 if position >= 0 else (step - 1 - position) // step
    return begin, count if final < size else (step - 1 + size - position) // step


@inlined
def _first_positions(start: int, step: int) -> Lanes:
    """A vector of pixels' positions on one axis, without their lowest DROPPED_BITS."""
    counts, low = ramp(np.uint16, VECTOR_PIXELS), (1 << DROPPED_BITS) - 1
    carries = (counts * (step & low) + (start & low)) >> DROPPED_BITS
    return counts * (step >> DROPPED_BITS) + (start >> DROPPED_BITS) + carries


@inlined
def _locate(s: State, x: int, y: int, dx: int, dy: int, count: int, last: int) -> None:
    """Put each pixel's cell of the map in `s.addresses`, and its byte of a tile in `s.offsets`."""
    xs, ys = _first_positions(x, dx), _first_positions(y, dy)
    for at in range(0, count, VECTOR_PIXELS):
        u, v = xs >> (8 - DROPPED_BITS), ys >> (8 - DROPPED_BITS)
        store(s.addresses, MARGIN + at, _map_index(u, v, last))
        store(s.offsets, at, convert(_offset_in_tile(u, v), np.uint8))
        xs += dx * (VECTOR_PIXELS >> DROPPED_BITS)
        ys += dy * (VECTOR_PIXELS >> DROPPED_BITS)


@inlined
def _read_runs(s: State, entries: int, tiles: int, begin: int, count: int, cuts: int) -> None:
    """Fill `s.texels` a run at a time. Each is stored too long, and the next covers the excess."""
    s.addresses[MARGIN - 1] = NO_CELL
    for at in range(0, count, MASK_PIXELS):
        cells = load(s.addresses, MARGIN + at, MASK_PIXELS)
        starts = lane_bits(cells != load(s.addresses, MARGIN + at - 1, MASK_PIXELS)) | cuts
        if count - at < MASK_PIXELS:
            starts &= (1 << (count - at)) - 1
        while starts:
            x = at + trailing_zeros(starts)
            starts &= starts - 1
            number = load_as(s.vram, entries + s.addresses[np.uint64(MARGIN + x)], np.uint8)
            tile = load(s.vram, tiles + (number << TILE_SHIFT), TILE_SIZE)
            store(s.texels, begin + x, shuffle_bytes(tile, load(s.offsets, x, BYTE_INDICES)))


@inlined
def _read_pixels(s: State, entries: int, tiles: int, begin: int, count: int) -> None:
    """Fill `s.texels` a pixel at a time, in two passes so that no look-up waits for another."""
    cells_in_vram = min(TILE_VRAM_SIZE - entries, NO_CELL)
    for at in range(0, count, LOOK_UP_PIXELS):
        cells = load(s.addresses, MARGIN + at, LOOK_UP_PIXELS)
        numbers = look_up(s.vram, entries, s.addresses, MARGIN + at, np.uint16, LOOK_UP_PIXELS)
        numbers = where(cells < cells_in_vram, numbers & 0xFF, 0)
        offsets = convert(load(s.offsets, at, LOOK_UP_PIXELS), np.uint16)
        store(s.indices, at, numbers << TILE_SHIFT | offsets)
    for at in range(0, count, LOOK_UP_PIXELS):
        texels = look_up(s.vram, tiles, s.indices, at, np.uint16, LOOK_UP_PIXELS)
        store(s.texels, begin + at, convert(texels, np.uint8))


@inlined
def _read_texels(s: State, control: int, cursor: Cursor, count: int) -> None:
    """Put the next `count` pixels in `s.texels`."""
    x, y, dx, dy = cursor
    entries, tiles, last = _layout(control)
    begin, end = 0, count
    if not control & reg.BG_WRAP:
        across, down = _clip(x, dx, (last + 1) << 8, count), _clip(y, dy, (last + 1) << 8, count)
        begin, end = max(across[0], down[0]), min(across[1], down[1])
        store(s.texels, 0, splat(0, np.uint8, LINE_VECTOR))
    if begin >= end:
        return
    _locate(s, x + dx * begin, y + dy * begin, dx, dy, end - begin, last)
    is_in_vram = entries + _map_index(last, last, last) < TILE_VRAM_SIZE
    if CAN_SHUFFLE_BYTES and is_in_vram and abs(dx) + abs(dy) <= MAX_RUN_STEP:
        cuts = RUN_CUTS if max(abs(dx), abs(dy)) < MIN_UNCUT_STEP else 0
        _read_runs(s, entries, tiles, begin, end - begin, cuts)
    else:
        _read_pixels(s, entries, tiles, begin, end - begin)
    store(s.texels, end, splat(0, np.uint8, LOOK_UP_PIXELS))


@kernel
def draw_affine(s: State, bg: int, start: int, stop: int) -> None:
    """Run an affine background through the cycles from `start` to `stop`."""
    unit = bg & 1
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
    _read_texels(s, control, cursor, count)
    whole = count & -VECTOR_PIXELS
    for at in range(0, whole, VECTOR_PIXELS):
        store(out, MARGIN + first + at, convert(load(s.texels, at, VECTOR_PIXELS), np.uint16))
    rest = convert(load(s.texels, whole, VECTOR_PIXELS), np.uint16)
    _store_pixels(out, MARGIN + first + whole, count - whole, rest)

    if drawn < mapped and first < mapped:  # the span ends between a pixel's two reads
        entries, tiles, last = _layout(control)
        column, row = (x + dx * count) >> 8, (y + dy * count) >> 8
        address = entries + _map_index(column, row, last)
        number = as_int64(s.vram[address]) if address < TILE_VRAM_SIZE else 0
        if control & reg.BG_WRAP or (column | row) & ~last == 0:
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
