"""Reading a line of pixels through an affine background's map and tiles.

Unless the picture is much shrunk, several pixels in a row come from one tile. Such a run takes one
read of the map and one shuffle of the tile, where each pixel would take two reads.
"""

from typing import TypeAlias

import numpy as np

from beamcore.jit import inlined
from beamcore.jit.scalar import trailing_zeros
from beamcore.jit.shuffles import BYTE_INDICES, CAN_SHUFFLE_BYTES, REGISTER_HALFWORDS, shuffle_bytes
from beamcore.jit.simd import convert, lane_bits, load, load_as, look_up, ramp, splat, store, where
from gbasim import registers as reg
from gbasim.ppu.state import MARGIN, NOWHERE, TILE_VRAM_SIZE, Lanes, State, as_int64

SMALLEST_MAP = 128  # pixels a side
TILE_SHIFT = 6
TILE_SIZE = 1 << TILE_SHIFT
NO_CELL = 0xFFFF
DROPPED_BITS = 2  # so that a position in the largest map fits 16 bits
VECTOR_PIXELS = REGISTER_HALFWORDS
LOOK_UP_PIXELS = 16
MASK_PIXELS = 64
LINE_VECTOR = 256  # pixels, for a whole line
# Steps are in 256ths of a texel.
MAX_RUN_STEP = 0x400  # across and down together; beyond it, runs are too short to pay
MIN_UNCUT_STEP = (8 << 8) // BYTE_INDICES  # below it, a run may be longer than a shuffle
RUN_CUTS = 0x0001_0001_0001_0001  # a bit for every BYTE_INDICES pixels

Cursor: TypeAlias = tuple[int, int, int, int]  # x and y, then their steps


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
def _find_runs(s: State, count: int, cuts: int) -> None:
    """Give `s.run_starts` a bit for each pixel that is in a new cell, or is one of `cuts`."""
    s.addresses[MARGIN - 1] = NO_CELL
    for word in range(len(s.run_starts)):
        at = MARGIN + word * MASK_PIXELS
        changes = load(s.addresses, at, MASK_PIXELS) != load(s.addresses, at - 1, MASK_PIXELS)
        s.run_starts[word] = lane_bits(changes) | cuts
    s.run_starts[(count // MASK_PIXELS) & 3] &= (1 << count % MASK_PIXELS) - 1


@inlined
def _read_runs(s: State, entries: int, tiles: int, begin: int, count: int) -> None:
    """Fill `s.texels` a run at a time. Each is stored too long, and the next covers the excess."""
    for at in range(0, count, MASK_PIXELS):
        starts = s.run_starts[(at // MASK_PIXELS) & 3]
        while starts:
            x = trailing_zeros(starts)
            starts &= starts - 1
            cell = load_as(s.addresses, MARGIN + at + x, np.uint16)
            number = load_as(s.vram, entries + cell, np.uint8)
            tile = load(s.vram, tiles + (number << TILE_SHIFT), TILE_SIZE)
            offsets = load(s.offsets, at + x, BYTE_INDICES)
            store(s.texels, begin + at + x, shuffle_bytes(tile, offsets))


@inlined
def _read_pixels(s: State, entries: int, tiles: int, begin: int, count: int) -> None:
    """Fill `s.texels` a pixel at a time, in two passes so that no look-up waits for another."""
    cells_in_vram = min(TILE_VRAM_SIZE - entries, NO_CELL)
    for at in range(0, count, LOOK_UP_PIXELS):
        cells = load(s.addresses, MARGIN + at, LOOK_UP_PIXELS)
        numbers = look_up(s.vram, entries, s.addresses, MARGIN + at, np.uint8, LOOK_UP_PIXELS)
        numbers = where(cells < cells_in_vram, convert(numbers, np.uint16), 0)
        offsets = convert(load(s.offsets, at, LOOK_UP_PIXELS), np.uint16)
        store(s.indices, at, numbers << TILE_SHIFT | offsets)
    for at in range(0, count, LOOK_UP_PIXELS):
        texels = look_up(s.vram, tiles, s.indices, at, np.uint8, LOOK_UP_PIXELS)
        store(s.texels, begin + at, texels)


@inlined
def read_texels(s: State, control: int, cursor: Cursor, count: int) -> None:
    """Put the next `count` pixels in `s.texels`. Those inside the map are one stretch."""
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
        _find_runs(s, end - begin, cuts)
        _read_runs(s, entries, tiles, begin, end - begin)
    else:
        _read_pixels(s, entries, tiles, begin, end - begin)
    store(s.texels, end, splat(0, np.uint8, LOOK_UP_PIXELS))  # over the last store's excess


@inlined
def texel_address(s: State, control: int, x: int, y: int) -> int:
    """Where VRAM has the pixel at one position, or NOWHERE."""
    entries, tiles, last = _layout(control)
    u, v = x >> 8, y >> 8
    if not control & reg.BG_WRAP and (u | v) & ~last:
        return NOWHERE
    address = entries + _map_index(u, v, last)
    number = as_int64(s.vram[address]) if address < TILE_VRAM_SIZE else 0
    return tiles + (number << TILE_SHIFT) + _offset_in_tile(u, v)
