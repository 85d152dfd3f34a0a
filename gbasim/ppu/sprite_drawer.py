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
    as_int64,
)
from gbasim.ppu.text_background import nibbles

# A hex digit for each shape and size, from the right: the side in tiles.
WIDTHS = 0x1111_4211_8442_8421
HEIGHTS = 0x1111_8442_4211_8421
TILE_SIZE = 32  # at 4 bits a pixel
OBJ_VRAM_MASK = 0x7FFF
SHEET_ROW_SIZE = 0x400  # without OBJ_1D, a sprite wraps within a row of 32 tiles
DOUBLED = reg.ATTR0_AFFINE | reg.ATTR0_DOUBLE
VECTOR_PIXELS = 16

OUTSIDE = 2  # in `s.indices`, where 0 and 1 pick the nibble of a 4-bit texel

Sprite: TypeAlias = Any  # a record of DECODED_SPRITE
Matrix: TypeAlias = tuple[int, int, int, int]
Sheet: TypeAlias = tuple[int, int, int]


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


@inlined
def _clip(sprite: Sprite, start: int, stop: int) -> None:
    """Have `draw_span` draw from x = `start` to `stop`. A regular sprite goes by pairs of tiles."""
    sprite.left, sprite.right = max(start, 0), min(stop, WIDTH)
    sprite.first_x = sprite.left - ((sprite.left - sprite.origin) & (VECTOR_PIXELS - 1))
    sprite.first_offset = (abs(sprite.first_x - sprite.origin) >> 3) * TILE_SIZE << sprite.is_8bpp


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
    sprite.address = (attr2 & reg.ATTR2_TILE_MASK) * TILE_SIZE
    sprite.is_8bpp = attr0 & reg.ATTR0_256_COLORS != 0
    sprite.pitch = (width >> 1) << sprite.is_8bpp  # bytes for each row of pixels
    sprite.flags = _flags(attr0, attr2)  # what each opaque pixel leaves in the buffer
    sprite.flipped = attr1 & reg.ATTR1_HFLIP != 0
    sprite.row_flip = height - 1 if attr1 & reg.ATTR1_VFLIP else 0
    sprite.matrix = (attr1 >> reg.ATTR1_MATRIX_SHIFT) & 31
    sprite.stride = (-2 if sprite.flipped else 2) * (TILE_SIZE << sprite.is_8bpp)
    if affine:
        sprite.origin = left + (box_width >> 1)  # its centre
    else:  # its first two tiles
        sprite.origin = left + width - VECTOR_PIXELS if sprite.flipped else left
    _clip(sprite, left, left + box_width)


@inlined
def _sheet(s: State, sprite: Sprite) -> Sheet:
    """Where a sprite's tiles start, the bytes for each row of pixels, and what a row wraps in."""
    if s.io[DISPCNT] & reg.OBJ_1D:
        return as_int64(sprite.address), as_int64(sprite.pitch), OBJ_VRAM_MASK
    return sprite.address & ~(sprite.is_8bpp * TILE_SIZE), SHEET_ROW_SIZE // 8, SHEET_ROW_SIZE - 1


@inlined
def _row_address(sheet: Sheet, is_8bpp: int, y: Lanes) -> tuple[Lanes, Lanes]:
    """Row `y` has the byte at an offset in `fixed | (start + offset) & wrap`. Integers work too."""
    address, pitch, wrap = sheet
    start = (y & -8) * pitch + (y & 7) * (4 << is_8bpp) + address
    return start & (OBJ_VRAM_MASK & ~wrap), start


@inlined
def _paint(old: Lanes, pixels: Lanes, outside: Lanes, flags: int) -> Lanes:
    """Pixels over the buffer's. Even transparent ones leave their priority and mosaic flag."""
    behind = (old & COLOR_MASK != 0) & ((flags | ~PRIORITY_MASK) >= old)
    none, new = old & 0, pixels | flags
    kept = where(pixels == 0, ~(PRIORITY_MASK | IN_MOSAIC), none) | IN_WINDOW
    kept |= where(outside | behind, 0xFFFF, none)
    return new ^ ((new ^ old) & kept)


@inlined
def _store_pixels(out: np.ndarray, x: int, pixels: Lanes, outside: Lanes, flags: int) -> None:
    old = load(out, MARGIN + x, VECTOR_PIXELS)
    if unlikely(flags & IN_WINDOW != 0):
        marked = where(pixels == 0, _paint(old, pixels, outside, flags), old | IN_WINDOW)
        store(out, MARGIN + x, where(outside, old, marked))
    else:
        store(out, MARGIN + x, _paint(old, pixels, outside, flags))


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
def _draw_regular(s: State, sprite: Sprite, out: np.ndarray, y: int) -> None:
    x, left, right, flags = as_int64(sprite.first_x), sprite.left, sprite.right, sprite.flags
    is_8bpp, flipped, stride = sprite.is_8bpp & 1, sprite.flipped, sprite.stride
    sheet, lowest = _sheet(s, sprite), _lowest_address(s)
    fixed, row = _row_address(sheet, is_8bpp, y ^ sprite.row_flip)
    row, wrap = row + sprite.first_offset, sheet[2]
    counts = ramp(np.uint16, VECTOR_PIXELS) + (x - left)
    while x < right:
        first, second = fixed | row & wrap, fixed | (row + (TILE_SIZE << is_8bpp)) & wrap
        texels = _two_tiles(s, is_8bpp, first, second)
        if unlikely(min(first, second) < lowest):
            pair = join(splat(first, np.uint16, 8), splat(second, np.uint16, 8))
            texels = where(pair < lowest, 0, texels)
        if flipped:
            texels = reverse(texels, VECTOR_PIXELS)
        _store_pixels(out, x, convert(texels, np.uint16), counts >= right - left, flags)
        x, row, counts = x + VECTOR_PIXELS, row + stride, counts + VECTOR_PIXELS


@inlined
def _draw_affine(s: State, sprite: Sprite, matrix: Matrix, out: np.ndarray, y: int) -> None:
    pa, pb, pc, pd = matrix
    start, stop, width, height = as_int64(sprite.left), sprite.right, sprite.width, sprite.height
    flags, is_8bpp = sprite.flags, sprite.is_8bpp & 1
    sheet, lowest = _sheet(s, sprite), _lowest_address(s)
    dx, dy = start - sprite.origin, y - sprite.middle
    first_u, first_v = pa * dx + pb * dy + (width << 7), pc * dx + pd * dy + (height << 7)
    x, begin, end, counts = start, as_int64(stop), start, ramp(np.uint16, VECTOR_PIXELS)
    while x < stop:
        u, v = coordinates(first_u, pa, counts), coordinates(first_v, pc, counts)
        inside = ((u & -width) | (v & -height) == 0) & (counts < stop - start)
        fixed, row = _row_address(sheet, is_8bpp, v)
        offsets = (u & -8) * (4 << is_8bpp) + ((u & 7) >> (1 - is_8bpp))
        store(s.addresses, x, fixed | (row + offsets) & sheet[2])
        store(s.indices, x, where(inside, u & 1, OUTSIDE))
        if any_lane(inside):
            begin, end = min(begin, x), x + VECTOR_PIXELS
        x, counts = x + VECTOR_PIXELS, counts + VECTOR_PIXELS
    for x in range(begin, end, VECTOR_PIXELS):
        texels = look_up(s.vram, TILE_VRAM_SIZE, s.addresses, x, np.uint16, VECTOR_PIXELS)
        indices = load(s.indices, x, VECTOR_PIXELS)
        texels = texels & 0xFF if is_8bpp else where(indices == 0, texels, texels >> 4) & 15
        if unlikely(lowest != 0):
            texels = where(load(s.addresses, x, VECTOR_PIXELS) >= lowest, texels, 0)
        _store_pixels(out, x, texels, indices == OUTSIDE, flags)


@inlined
def draw_span(s: State, sprite: Sprite, words: np.ndarray, at: int, stride: int, line: int) -> None:
    """Draw a sprite on `line`. `words[at::stride]` is its matrix."""
    if sprite.left >= sprite.right:
        return
    y, out = line - sprite.top, s.sprite_rows[line & 1]
    if unlikely(sprite.flags & IN_MOSAIC != 0):
        y = max(0, y - s.obj_mosaic_y)
    s.sprite_flags[line & 1] |= sprite.flags
    if sprite.affine:
        pa, pb = signed(words[at]), signed(words[at + stride])
        pc, pd = signed(words[at + 2 * stride]), signed(words[at + 3 * stride])
        _draw_affine(s, sprite, (pa, pb, pc, pd), out, y)
    else:
        _draw_regular(s, sprite, out, y)


@kernel
def draw_sprite(s: State, line: int, slots: int) -> None:
    """Continue drawing the submitted sprite, for at most `slots` slots and at least one."""
    sprite, start = s.decoded[SPRITES], s.sprite_x
    decode(sprite, s.sprite[0], s.sprite[1], s.sprite[2])
    pixels_due = slots - s.sprite_delay if sprite.affine else 2 * slots
    s.sprite_x, s.sprite_delay = min(s.sprite_end, start + pixels_due), 0
    _clip(sprite, start, s.sprite_x)
    draw_span(s, sprite, s.sprite, 3, 1, line)
