"""The sprite drawer: draws the sprite that the OAM fetcher submitted into a line buffer.

A slot draws two pixels of a regular sprite, or one of an affine sprite. Timing and the overlap
rule are NanoBoyAdvance's, layouts are GBATEK's. The prohibited shape 3 is taken as 8x8.
"""

from typing import Any, TypeAlias

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import unlikely
from beamcore.jit.simd import (
    any_lane,
    convert,
    join,
    load,
    look_up,
    ramp,
    reverse,
    splat,
    store,
    where,
)
from gbasim import registers as reg
from gbasim.clock import WIDTH
from gbasim.ppu.display import coordinates, in_bitmap_mode, signed
from gbasim.ppu.state import (
    BITMAP_VRAM_SIZE,
    COLOR_MASK,
    DISPCNT,
    IN_MOSAIC,
    IN_WINDOW,
    MARGIN,
    OBJ_COLORS,
    PRIORITY_MASK,
    PRIORITY_SHIFT,
    SEMI_TRANSPARENT,
    SPRITES,
    TILE_VRAM_SIZE,
    Lanes,
    State,
)
from gbasim.ppu.text_background import nibbles

# A hex digit for each shape and size, from the right: the side in tiles.
WIDTHS = 0x1111_4211_8442_8421
HEIGHTS = 0x1111_8442_4211_8421
OBJ_VRAM_MASK = 0x7FFF
SHEET_ROW_MASK = 0x3FF  # without OBJ_1D, a sprite wraps within a row of 32 tiles
DOUBLED = reg.ATTR0_AFFINE | reg.ATTR0_DOUBLE
VECTOR_PIXELS = 16

OUTSIDE = 2  # in `s.indices`, where 0 and 1 pick the nibble of a 4-bit texel

Sprite: TypeAlias = Any  # a record of DECODED_SPRITE
Matrix: TypeAlias = tuple[int, int, int, int]


@inlined
def texture_size(attr0: int, attr1: int) -> tuple[int, int]:
    """The width and height of a sprite's picture."""
    digit = 4 * ((attr0 >> reg.ATTR0_SHAPE_SHIFT) * 4 + (attr1 >> reg.ATTR1_SIZE_SHIFT))
    return ((WIDTHS >> digit) & 15) * 8, ((HEIGHTS >> digit) & 15) * 8


@inlined
def box(attr0: int, attr1: int) -> tuple[int, int, int, int]:
    """The left, top, width and height of a sprite's box on the screen."""
    width, height = texture_size(attr0, attr1)
    if attr0 & DOUBLED == DOUBLED:
        width, height = 2 * width, 2 * height
    x, y = attr1 & reg.ATTR1_X_MASK, attr0 & reg.ATTR0_Y_MASK
    return x - 512 if x >= WIDTH else x, y - 256 if y + height > 255 else y, width, height


@inlined
def _flags(attr0: int, attr2: int) -> int:
    flags = OBJ_COLORS | ((attr2 >> reg.ATTR2_PRIORITY_SHIFT) & 3) << PRIORITY_SHIFT
    if attr0 & reg.ATTR0_WINDOW:
        return flags | IN_WINDOW
    flags |= 0 if attr0 & reg.ATTR0_256_COLORS else (attr2 >> reg.ATTR2_PALETTE_SHIFT) << 4
    flags |= SEMI_TRANSPARENT if attr0 & reg.ATTR0_BLEND else 0
    return flags | (IN_MOSAIC if attr0 & reg.ATTR0_MOSAIC else 0)


@kernel
def decode(sprite: Sprite, attr0: int, attr1: int, attr2: int) -> None:
    """Decode the properties of a sprite that are the same on each of its lines."""
    left, top, box_width, box_height = box(attr0, attr1)
    width, height = texture_size(attr0, attr1)
    affine = attr0 & reg.ATTR0_AFFINE != 0
    sprite.valid, sprite.affine, sprite.width, sprite.height = True, affine, width, height
    sprite.top, sprite.middle = top, box_height >> 1
    # Drawing takes time for each pixel from `start` to `end`.
    sprite.start, sprite.end = max(left, 0 if affine else -(left & 1)), left + box_width
    pixels = max(0, sprite.end - sprite.start)
    sprite.slots = pixels + 1 if affine else pixels >> 1
    sprite.tile, sprite.is_8bpp = attr2 & reg.ATTR2_TILE_MASK, attr0 & reg.ATTR0_256_COLORS != 0
    sprite.flags = _flags(attr0, attr2)  # what each opaque pixel leaves in the buffer
    sprite.flipped = attr1 & reg.ATTR1_HFLIP != 0
    sprite.row_flip = height - 1 if attr1 & reg.ATTR1_VFLIP else 0
    sprite.matrix = (attr1 >> reg.ATTR1_MATRIX_SHIFT) & 31
    if affine:
        sprite.origin = left + (box_width >> 1)  # its centre
    else:
        sprite.origin = (
            left + width - VECTOR_PIXELS if sprite.flipped else left
        )  # its first two tiles


@inlined
def _row_address(s: State, sprite: Sprite, y: Lanes) -> tuple[Lanes, Lanes, int]:
    """Where row `y` of a sprite starts in OBJ VRAM. Integers work too.

    The byte at an offset from there is at `fixed | (start + offset) & wrap`.
    """
    is_8bpp = sprite.is_8bpp & 1
    in_tile, tile = (y & 7) << (2 + is_8bpp), sprite.tile << 5
    if s.io[DISPCNT] & reg.OBJ_1D:
        return y & 0, (y & -8) * (sprite.width >> (1 - is_8bpp)) + tile + in_tile, OBJ_VRAM_MASK
    fixed = (((y & -8) << 7) + tile) & (OBJ_VRAM_MASK & ~SHEET_ROW_MASK)
    return fixed, in_tile + (tile & ~(is_8bpp << 5)), SHEET_ROW_MASK


@inlined
def _store_pixels(out: np.ndarray, x: int, pixels: Lanes, inside: Lanes, flags: int) -> None:
    """Draw pixels over the buffer's. Even transparent ones leave their priority and mosaic flag."""
    old = load(out, MARGIN + x, VECTOR_PIXELS)
    acts = inside & ((old & COLOR_MASK == 0) | ((flags | ~PRIORITY_MASK) < old))
    marked = (old & ~(PRIORITY_MASK | IN_MOSAIC)) | (flags & (PRIORITY_MASK | IN_MOSAIC))
    if unlikely(flags & IN_WINDOW != 0):
        new = where(pixels == 0, where(acts, marked, old), where(inside, old | IN_WINDOW, old))
    else:
        new = where(acts, where(pixels == 0, marked, (old & IN_WINDOW) | pixels | flags), old)
    store(out, MARGIN + x, new)


@inlined
def _lowest_address(s: State) -> int:
    """Below this, OBJ VRAM belongs to the bitmap and reads as transparent."""
    return BITMAP_VRAM_SIZE - TILE_VRAM_SIZE if in_bitmap_mode(s) else 0


@inlined
def _two_tiles(s: State, is_8bpp: int, first: int, second: int) -> Lanes:
    """The pixels of two rows of tiles, a byte each."""
    if is_8bpp:
        a, b = load(s.vram, TILE_VRAM_SIZE + first, 8), load(s.vram, TILE_VRAM_SIZE + second, 8)
        return join(a, b)
    c, d = load(s.vram, TILE_VRAM_SIZE + first, 4), load(s.vram, TILE_VRAM_SIZE + second, 4)
    return nibbles(join(c, d))


@inlined
def _draw_regular(s: State, sprite: Sprite, out: np.ndarray, y: int, start: int, stop: int) -> None:
    fixed, row, wrap = _row_address(s, sprite, y ^ sprite.row_flip)
    x, flags = start - ((start - sprite.origin) & (VECTOR_PIXELS - 1)), sprite.flags
    is_8bpp, flipped, lowest = sprite.is_8bpp & 1, sprite.flipped, _lowest_address(s)
    tile_size = 32 << is_8bpp
    row += (abs(x - sprite.origin) >> 3) * tile_size
    counts = ramp(np.int16, VECTOR_PIXELS)
    while x < stop:
        first, second = fixed | row & wrap, fixed | (row + tile_size) & wrap
        texels = _two_tiles(s, is_8bpp, first, second)
        if unlikely(lowest != 0):
            hidden = where(counts < 8, splat(first, np.uint16, VECTOR_PIXELS), second) < lowest
            texels = where(hidden, 0, texels)
        if flipped:
            texels = reverse(texels, VECTOR_PIXELS)
        inside = ramp(np.uint16, VECTOR_PIXELS) + (x - start) < stop - start
        _store_pixels(out, x, convert(texels, np.uint16), inside, flags)
        x += VECTOR_PIXELS
        row += -2 * tile_size if flipped else 2 * tile_size


@inlined
def _draw_affine(
    s: State, sprite: Sprite, matrix: Matrix, out: np.ndarray, y: int, start: int, stop: int
) -> None:
    pa, pb, pc, pd = matrix
    width, height, flags, lowest = sprite.width, sprite.height, sprite.flags, _lowest_address(s)
    dx, dy = start - sprite.origin, y - sprite.middle
    first_u, first_v = pa * dx + pb * dy + (width << 7), pc * dx + pd * dy + (height << 7)
    begin, end = stop, start
    for x in range(start, stop, VECTOR_PIXELS):
        counts = ramp(np.uint16, VECTOR_PIXELS) + (x - start)
        u, v = coordinates(first_u, pa, counts), coordinates(first_v, pc, counts)
        inside = ((u & -width) | (v & -height) == 0) & (ramp(np.int16, VECTOR_PIXELS) < stop - x)
        fixed, row, wrap = _row_address(s, sprite, v)
        offsets = (u & -8) * (4 << sprite.is_8bpp) + ((u & 7) >> (1 - sprite.is_8bpp))
        store(s.addresses, x, fixed | (row + offsets) & wrap)
        store(s.indices, x, where(inside, u & 1, OUTSIDE))
        if any_lane(inside):
            begin, end = min(begin, x), x + VECTOR_PIXELS
    for x in range(begin, end, VECTOR_PIXELS):
        texels = look_up(s.vram, TILE_VRAM_SIZE, s.addresses, x, np.uint16, VECTOR_PIXELS)
        indices = load(s.indices, x, VECTOR_PIXELS)
        texels = texels & 0xFF if sprite.is_8bpp else where(indices == 0, texels, texels >> 4) & 15
        texels = where(load(s.addresses, x, VECTOR_PIXELS) >= lowest, texels, 0)
        _store_pixels(out, x, texels, indices != OUTSIDE, flags)


@inlined
def draw_span(
    s: State, sprite: Sprite, words: np.ndarray, stride: int, line: int, start: int, stop: int
) -> None:
    """Draw a sprite on `line` from x = `start` to `stop`. `words[::stride]` is its matrix."""
    start, stop = max(start, 0), min(stop, WIDTH)
    if start >= stop:
        return
    y, out = line - sprite.top, s.sprite_rows[line & 1]
    if sprite.flags & IN_MOSAIC:
        y = max(0, y - s.obj_mosaic_y)
    s.sprite_flags[line & 1] |= sprite.flags
    if sprite.affine:
        pa, pb = signed(words[0]), signed(words[stride])
        pc, pd = signed(words[2 * stride]), signed(words[3 * stride])
        _draw_affine(s, sprite, (pa, pb, pc, pd), out, y, start, stop)
    else:
        _draw_regular(s, sprite, out, y, start, stop)


@kernel
def draw_sprite(s: State, line: int, slots: int) -> None:
    """Continue drawing the submitted sprite, for at most `slots` slots and at least one."""
    sprite, start = s.decoded[SPRITES], s.sprite_x
    decode(sprite, s.sprite[0], s.sprite[1], s.sprite[2])
    pixels_due = slots - s.sprite_delay if sprite.affine else 2 * slots
    s.sprite_x, s.sprite_delay = min(s.sprite_end, start + pixels_due), 0
    draw_span(s, sprite, s.sprite[3:], 1, line, start, s.sprite_x)
