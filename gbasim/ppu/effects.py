"""From chosen layers to the picture: the palette, colour effects and green swap.

The top colour is read at cycle 46 + 4x, and all else at 48 + 4x. The arithmetic rounds, and green
has a sixth bit in bit 15, as in NanoBoyAdvance.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.shuffles import (
    CAN_SHUFFLE_HALFWORDS,
    REGISTER_HALFWORDS,
    TABLE_SIZE,
    shuffle_halfwords,
)
from beamcore.jit.simd import any_lane, load, look_up, minimum, ramp, splat, store, where
from gbasim import registers as reg
from gbasim.clock import WIDTH
from gbasim.ppu.display import dots_before, fill, in_forced_blank
from gbasim.ppu.merge import (
    BG0_RANK,
    EFFECT_CYCLE,
    MERGE_CYCLE,
    RANK_SHIFT,
    VECTOR_PIXELS,
    mosaic_layers,
    top_two,
    visible_layers,
)
from gbasim.ppu.state import (
    BLDALPHA,
    BLDCNT,
    BLDY,
    COLOR_MASK,
    DIRECT_COLORS,
    GREENSWAP,
    MARGIN,
    OBJ_COLORS,
    SEMI_TRANSPARENT,
    Lanes,
    State,
)
from gbasim.ppu.windows import active_windows, compute_window_controls

RGB = 0x7FFF
GREEN = 0x03E0
LANES = REGISTER_HALFWORDS
UNITY = 16  # the coefficient that stands for 1


@inlined
def _from_palette(s: State, first: int, numbers: Lanes) -> Lanes:
    """The colours that the numbers' low bytes name, among the 256 from `first` on."""
    a = shuffle_halfwords(load(s.colors, first, TABLE_SIZE), numbers)
    if not any_lane(numbers & 3 * TABLE_SIZE != 0):
        return a
    b = shuffle_halfwords(load(s.colors, first + TABLE_SIZE, TABLE_SIZE), numbers)
    c = shuffle_halfwords(load(s.colors, first + 2 * TABLE_SIZE, TABLE_SIZE), numbers)
    d = shuffle_halfwords(load(s.colors, first + 3 * TABLE_SIZE, TABLE_SIZE), numbers)
    even = numbers & TABLE_SIZE == 0
    return where(numbers & 2 * TABLE_SIZE == 0, where(even, a, b), where(even, c, d))


@inlined
def _colors(s: State, row: np.ndarray, x: int) -> Lanes:
    """The colours that a line buffer names, from pixel x on."""
    numbers = load(row, MARGIN + x, LANES)
    if CAN_SHUFFLE_HALFWORDS and not any_lane(numbers >= DIRECT_COLORS):
        colors, of_sprites = _from_palette(s, 0, numbers), numbers >= OBJ_COLORS
        if any_lane(of_sprites):
            colors = where(of_sprites, _from_palette(s, OBJ_COLORS, numbers), colors)
        return colors
    if not any_lane(numbers != 0):
        return splat(s.colors[0], np.uint16, LANES)
    return look_up(s.colors, 0, row, MARGIN + x, np.uint16, LANES)


@inlined
def _extract_color_indices(s: State, keys: np.ndarray, start: int, stop: int) -> None:
    """Give `s.indices` the colour numbers in a span of keys."""
    for at in range(MARGIN + start, MARGIN + stop, VECTOR_PIXELS):
        store(s.indices, at, load(keys, at, VECTOR_PIXELS) & COLOR_MASK)


@inlined
def _is_target(keys: Lanes, layers: int) -> Lanes:
    """Which keys are of the layers in a byte of BLDCNT."""
    by_rank = (layers & 15) << BG0_RANK | (layers >> 4) & 1 | layers & reg.LAYER_BACKDROP
    return (by_rank >> (keys >> RANK_SHIFT & 7)) & 1 != 0


@inlined
def _mix(a: Lanes, weight_a: Lanes, b: Lanes, weight_b: Lanes) -> Lanes:
    """Weighted sums of colours. Brightening is a mix with white, and darkening one with black."""
    red = ((a & 31) * weight_a + (b & 31) * weight_b + 8) >> 4
    blue = (((a >> 10) & 31) * weight_a + ((b >> 10) & 31) * weight_b + 8) >> 4
    green_a, green_b = ((a >> 4) & 62) | (a >> 15), ((b >> 4) & 62) | (b >> 15)
    green = (green_a * weight_a + green_b * weight_b + 8) >> 5
    return minimum(red, 31) | minimum(green, 31) << 5 | minimum(blue, 31) << 10


@kernel
def _apply_effects(s: State, start: int, stop: int) -> None:
    control, out = s.io[BLDCNT], s.pictures[s.frames & 1]
    effect = control & reg.BLEND_MASK
    eva, evb = min(s.io[BLDALPHA] & 31, UNITY), min((s.io[BLDALPHA] >> 8) & 31, UNITY)
    evy = min(s.io[BLDY] & 31, UNITY)
    goal = 0xFFFF if effect == reg.BLEND_BRIGHTEN else 0
    windowed = active_windows(s) != 0
    if windowed:
        compute_window_controls(s, start, stop)
    _extract_color_indices(s, s.second, start, stop)
    for x in range(start, stop, LANES):
        top, second = load(s.top, MARGIN + x, LANES), load(s.second, MARGIN + x, LANES)
        chosen = _is_target(top, control if effect else 0)
        if windowed:
            chosen &= load(s.controls, MARGIN + x, LANES) & reg.WIN_EFFECTS != 0
        wants_alpha = (top & SEMI_TRANSPARENT != 0) | (chosen & (effect == reg.BLEND_ALPHA))
        alpha = wants_alpha & _is_target(second, control >> reg.BLEND_SECOND_SHIFT)
        changed = alpha | (chosen & (effect != reg.BLEND_ALPHA))
        changed &= ramp(np.int16, LANES) < stop - x
        if any_lane(changed):
            zero = top * 0
            below = where(alpha, _colors(s, s.indices, x), goal) if any_lane(alpha) else zero + goal
            weights = where(alpha, eva, zero + (UNITY - evy)), where(alpha, evb, zero + evy)
            mixed = _mix(load(s.top_color, MARGIN + x, LANES), weights[0], below, weights[1])
            at = s.line * WIDTH + x
            store(out, at, where(changed, mixed, load(out, at, LANES)))


@inlined
def _has_effects(s: State) -> bool:
    return (s.io[BLDCNT] & reg.BLEND_MASK) | (s.sprite_flags[s.line & 1] & SEMI_TRANSPARENT) != 0


@inlined
def is_plain(s: State) -> bool:
    """Whether a pixel is simply the colour of its top layer."""
    special = _has_effects(s) | (s.io[GREENSWAP] & 1) | in_forced_blank(s) | active_windows(s)
    return not special and not mosaic_layers(s) & visible_layers(s)


@kernel
def output_plain_line(s: State) -> None:
    """The fast path of `choose_layers` and `output_colors`, over a whole line that `is_plain`."""
    layers, out, origin = visible_layers(s), s.pictures[s.frames & 1], s.line * WIDTH
    if not layers:
        fill(out, origin, origin + WIDTH, s.colors[0] & RGB)
        return
    numbers = s.layers[2]  # alone, as in the bitmap modes, it needs no merge
    if layers != reg.LAYER_BG2:
        numbers = s.indices[:]
        for at in range(MARGIN, MARGIN + WIDTH, VECTOR_PIXELS):
            store(numbers, at, top_two(s, at, layers, 0, 0)[0] & COLOR_MASK)
    for x in range(0, WIDTH, LANES):
        store(out, origin + x, _colors(s, numbers, x) & RGB)


@kernel
def output_colors(s: State, cycle: int) -> None:
    """Put pixels into the picture until `cycle`. Their layers must have been chosen."""
    done, origin = s.colors_done, s.line * WIDTH
    s.colors_done = cycle
    out = s.pictures[s.frames & 1]
    start, stop = dots_before(done, MERGE_CYCLE, WIDTH), dots_before(cycle, MERGE_CYCLE, WIDTH)
    _extract_color_indices(s, s.top, start, stop)
    for x in range(start, stop, LANES):
        colors = _colors(s, s.indices, x)
        store(s.top_color, MARGIN + x, colors)
        store(out, origin + x, colors & RGB)

    start, stop = dots_before(done, EFFECT_CYCLE, WIDTH), dots_before(cycle, EFFECT_CYCLE, WIDTH)
    if _has_effects(s):
        _apply_effects(s, start, stop)
    if s.io[GREENSWAP] & 1:
        for odd in range(origin + (start | 1), origin + stop, 2):
            difference = (out[odd] ^ out[odd - 1]) & GREEN
            out[odd] ^= difference
            out[odd - 1] ^= difference
