"""From chosen layers to the picture: the palette, colour effects and green swap.

The top colour is read at cycle 46 + 4x, and all else at 48 + 4x. The arithmetic rounds, and green
has a sixth bit in bit 15, as in NanoBoyAdvance.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import any_lane, load, minimum, ramp, splat, store, where
from gbasim import registers as reg
from gbasim.clock import WIDTH
from gbasim.ppu.display import dots_before, in_forced_blank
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
from gbasim.ppu.palette import LANES, colors_at, put_backdrop, put_colors
from gbasim.ppu.state import (
    BLDALPHA,
    BLDCNT,
    BLDY,
    COLOR_MASK,
    GREENSWAP,
    MARGIN,
    MOSAIC,
    SEMI_TRANSPARENT,
    SEMI_TRANSPARENT_SHIFT,
    Lanes,
    State,
)
from gbasim.ppu.windows import active_windows, compute_window_controls

GREEN = 0x03E0
MOSAIC_WIDTHS = 0x0F0F
UNITY = 16  # the coefficient that stands for 1


@inlined
def _is_target(keys: Lanes, layers: int) -> Lanes:
    """1 for each key that is of the layers in a byte of BLDCNT, and 0 for the rest."""
    by_rank = (layers & 15) << BG0_RANK | (layers >> 4) & 1 | layers & reg.LAYER_BACKDROP
    return (by_rank >> (keys >> RANK_SHIFT & 7)) & 1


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
    for at in range(MARGIN + start, MARGIN + stop, VECTOR_PIXELS):
        store(s.indices, at, load(s.second, at, VECTOR_PIXELS) & COLOR_MASK)
    blends = effect == reg.BLEND_ALPHA
    zero, origin = splat(0, np.uint16, LANES), s.line * WIDTH
    for x in range(start, stop, LANES):
        top, second = load(s.top, MARGIN + x, LANES), load(s.second, MARGIN + x, LANES)
        chosen = _is_target(top, control if effect else 0)
        if windowed:
            chosen = where(load(s.controls, MARGIN + x, LANES) & reg.WIN_EFFECTS != 0, chosen, 0)
        alpha = (top >> SEMI_TRANSPARENT_SHIFT) | (chosen & blends)
        alpha &= _is_target(second, control >> reg.BLEND_SECOND_SHIFT)
        changed = where(ramp(np.int16, LANES) < stop - x, alpha | (chosen & (not blends)), 0)
        if any_lane(changed != 0):
            below = zero + goal
            if any_lane(alpha != 0):
                below = where(alpha != 0, colors_at(s, s.indices, x), goal)
            weight = where(alpha != 0, eva, zero + (UNITY - evy))
            weight_below = where(alpha != 0, evb, zero + evy)
            mixed = _mix(load(s.top_color, MARGIN + x, LANES), weight, below, weight_below)
            store(out, origin + x, where(changed != 0, mixed, load(out, origin + x, LANES)))


@inlined
def _has_effects(s: State) -> bool:
    return (s.io[BLDCNT] & reg.BLEND_MASK) | (s.sprite_flags[s.line & 1] & SEMI_TRANSPARENT) != 0


@inlined
def is_plain(s: State) -> bool:
    """Whether a pixel is simply the colour of its top layer."""
    special = _has_effects(s) | (s.io[GREENSWAP] & 1) | in_forced_blank(s) | active_windows(s)
    if not special and s.io[MOSAIC] & MOSAIC_WIDTHS:
        special = mosaic_layers(s) & visible_layers(s)
    return not special


@kernel
def output_plain_line(s: State) -> None:
    """The fast path of `choose_layers` and `output_colors`, over a whole line that `is_plain`."""
    layers = visible_layers(s)
    if not layers:
        put_backdrop(s)
        return
    numbers = s.layers[2]  # alone, as in the bitmap modes, it needs no merge
    if layers != reg.LAYER_BG2:
        numbers = s.indices[:]
        for at in range(MARGIN, MARGIN + WIDTH, VECTOR_PIXELS):
            store(numbers, at, top_two(s, at, layers, 0, 0)[0] & COLOR_MASK)
    put_colors(s, numbers, 0, WIDTH)


@kernel
def output_colors(s: State, cycle: int) -> None:
    """Put pixels into the picture until `cycle`. Their layers must have been chosen."""
    done, origin = s.colors_done, s.line * WIDTH
    s.colors_done = cycle
    out = s.pictures[s.frames & 1]
    start, stop = dots_before(done, MERGE_CYCLE, WIDTH), dots_before(cycle, MERGE_CYCLE, WIDTH)
    put_colors(s, s.top_numbers, start, stop)

    start, stop = dots_before(done, EFFECT_CYCLE, WIDTH), dots_before(cycle, EFFECT_CYCLE, WIDTH)
    if _has_effects(s):
        _apply_effects(s, start, stop)
    if s.io[GREENSWAP] & 1:
        for odd in range(origin + (start | 1), origin + stop, 2):
            difference = (out[odd] ^ out[odd - 1]) & GREEN
            out[odd] ^= difference
            out[odd - 1] ^= difference
