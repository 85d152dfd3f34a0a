"""The sprite drawer: draws the sprite that the OAM fetcher submitted into a line buffer.

A slot draws two pixels of a regular sprite, or one of an affine sprite. Timing and the overlap
rule are NanoBoyAdvance's, layouts are GBATEK's. The prohibited shape 3 is taken as 8x8.
"""

from typing import Any, TypeAlias

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import (
    any_lane,
    convert,
    load,
    load_as,
    look_up,
    ramp,
    recast,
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
def _row_address(s: State, sprite: Sprite, column: Lanes, y: Lanes) -> Lanes:
    """Where in OBJ VRAM a column of tiles has row `y` of the sprite. Integers work too."""
    tile, is_8bpp = sprite.tile, sprite.is_8bpp & 1
    if s.io[DISPCNT] & reg.OBJ_1D:
        number = (((y >> 3) * (sprite.width >> 3) + column) << is_8bpp) + tile
    else:
        number = ((((y >> 3) << 5) + tile) & 0x3E0) | (
            ((column << is_8bpp) + (tile & ~is_8bpp)) & 31
        )
    return ((number << 5) + ((y & 7) << (2 + is_8bpp))) & OBJ_VRAM_MASK


@inlined
def _store_pixels(out: np.ndarray, x: int, pixels: Lanes, inside: Lanes, flags: int) -> None:
    """Draw pixels over the buffer's. Even transparent ones leave their priority and mosaic flag."""
    old = load(out, MARGIN + x, VECTOR_PIXELS)
    acts = (old & COLOR_MASK == 0) | ((flags & PRIORITY_MASK) < (old & PRIORITY_MASK))
    marked = (old & ~(PRIORITY_MASK | IN_MOSAIC)) | (flags & (PRIORITY_MASK | IN_MOSAIC))
    painted = where(acts, (old & IN_WINDOW) | pixels | flags, old)
    painted = where(
        splat(flags, np.uint16, VECTOR_PIXELS) & IN_WINDOW == 0, painted, old | IN_WINDOW
    )
    new = where(pixels == 0, where(acts, marked, old), painted)
    store(out, MARGIN + x, where(inside, new, old))


@inlined
def _lowest_address(s: State) -> int:
    """Below this, OBJ VRAM belongs to the bitmap and reads as transparent."""
    return BITMAP_VRAM_SIZE - TILE_VRAM_SIZE if in_bitmap_mode(s) else 0


@inlined
def _two_tiles(s: State, is_8bpp: int, first: int, second: int) -> Lanes:
    """The pixels of two rows of tiles, a byte each."""
    kept = -(first >= _lowest_address(s)), -(second >= _lowest_address(s))
    a = load_as(s.vram, TILE_VRAM_SIZE + first, np.int64) & kept[0]
    b = load_as(s.vram, TILE_VRAM_SIZE + second, np.int64) & kept[1]
    if is_8bpp:
        return recast(where(ramp(np.int64, 2) == 0, a, splat(b, np.int64, 2)), np.uint8)
    return nibbles(where(ramp(np.int32, 2) == 0, a, splat(b, np.int32, 2)))


@inlined
def _draw_regular(s: State, sprite: Sprite, out: np.ndarray, y: int, start: int, stop: int) -> None:
    y ^= sprite.row_flip
    x, flags = start - ((start - sprite.origin) & (VECTOR_PIXELS - 1)), sprite.flags
    flipped = splat(sprite.flipped, np.uint8, VECTOR_PIXELS) != 0
    while x < stop:
        column = abs(x - sprite.origin) >> 3
        first, second = _row_address(s, sprite, column, y), _row_address(s, sprite, column + 1, y)
        texels = _two_tiles(s, sprite.is_8bpp, first, second)
        texels = convert(where(flipped, reverse(texels, VECTOR_PIXELS), texels), np.uint16)
        _store_pixels(
            out, x, texels, ramp(np.uint16, VECTOR_PIXELS) + (x - start) < stop - start, flags
        )
        x += VECTOR_PIXELS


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
        store(
            s.addresses, x, _row_address(s, sprite, u >> 3, v) + ((u & 7) >> (1 - sprite.is_8bpp))
        )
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
