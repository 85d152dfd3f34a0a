"""The merge: choosing each pixel's top two layers, at cycle 46 + 4x, with horizontal mosaic.

Every candidate becomes a 16-bit key: priority, then the layer's rank, then the colour's number. The
least key wins, so the choice is a minimum and a maximum per layer. The rules are NanoBoyAdvance's.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import load, maximum, minimum, splat, store, where
from gbasim import registers as reg
from gbasim.clock import WIDTH
from gbasim.ppu.display import dots_before, enabled_layers, fill, in_forced_blank
from gbasim.ppu.state import (
    BG0CNT,
    COLOR_MASK,
    IN_MOSAIC,
    MARGIN,
    MOSAIC,
    PRIORITY_MASK,
    PRIORITY_SHIFT,
    SEMI_TRANSPARENT,
    WHITE,
    Lanes,
    State,
    as_int64,
)
from gbasim.ppu.windows import active_windows, compute_window_controls

MERGE_CYCLE = 46
EFFECT_CYCLE = 48  # the mosaic counters step then too

RANK_SHIFT = 11
BG0_RANK, BACKDROP_RANK, BLANK_RANK = 1, 5, 6  # sprites have rank 0
BACKDROP = PRIORITY_MASK | BACKDROP_RANK << RANK_SHIFT
BLANK = PRIORITY_MASK | BLANK_RANK << RANK_SHIFT | WHITE
BG, OBJ = 0, 1  # the two mosaics
OBJ_ROW = 4
HIDDEN = 0xFFFF  # a key that loses to any
VECTOR_PIXELS = 64


@inlined
def _mosaic_width(s: State, which: int) -> int:
    return ((s.io[MOSAIC] >> 8 * which) & 15) + 1


@inlined
def _mosaic_counter(s: State, which: int, steps: int) -> int:
    """A mosaic counter's value `steps` pixels later. A counter past the size never resets."""
    count, width = s.mosaic_x[which], _mosaic_width(s, which)
    if count >= width:
        return min(count + steps, WIDTH)
    return (count + steps) % width if width > 1 else 0


@inlined
def _mosaic_is_flat(s: State, which: int) -> bool:
    """Whether each block is one pixel wide. Games often leave mosaic on at that size."""
    return _mosaic_width(s, which) == 1 and s.mosaic_x[which] == 0


@kernel
def _mosaic_background(s: State, bg: int, start: int, stop: int, count: int) -> None:
    width = _mosaic_width(s, BG)
    for x in range(start, stop):
        s.mosaic_rows[bg, MARGIN + x] = s.layers[bg, MARGIN + max(0, x - count)]
        count = 0 if count + 1 == width else count + 1


@kernel
def _mosaic_sprites(s: State, start: int, stop: int, count: int) -> None:
    width, held = _mosaic_width(s, OBJ), s.held_sprite
    for x in range(start, stop):
        pixel = as_int64(s.sprite_rows[s.line & 1, MARGIN + x])
        in_front = pixel & PRIORITY_MASK < held & PRIORITY_MASK
        if count == 0 or not pixel & held & IN_MOSAIC or in_front:
            held = pixel
        s.mosaic_rows[OBJ_ROW, MARGIN + x] = held
        count = 0 if count + 1 == width else count + 1
    s.held_sprite = held


@inlined
def visible_layers(s: State) -> int:
    """The LAYER_ bits of the layers that may have a pixel on this line."""
    return enabled_layers(s) & (0xFF if s.sprite_flags[s.line & 1] else ~reg.LAYER_OBJ)


@inlined
def mosaic_layers(s: State) -> int:
    """The LAYER_ bits of the layers that ask for mosaic on this line."""
    layers = reg.LAYER_OBJ if s.sprite_flags[s.line & 1] & IN_MOSAIC else 0
    for bg in range(4):
        layers |= 1 << bg if s.io[BG0CNT + bg] & reg.BG_MOSAIC else 0
    return layers


@inlined
def _insert(
    s: State, at: int, top: Lanes, second: Lanes, keys: Lanes, window_bit: int
) -> tuple[Lanes, Lanes]:
    """Merge a layer into the top two. Windows that lack a non-zero `window_bit` hide it."""
    if window_bit:
        keys = where(load(s.controls, at, VECTOR_PIXELS) & window_bit == 0, HIDDEN, keys)
    return minimum(top, keys), minimum(second, maximum(top, keys))


@inlined
def top_two(s: State, at: int, layers: int, mosaic: int, windowed: int) -> tuple[Lanes, Lanes]:
    """The best two keys of a vector of pixels. The last three arguments are LAYER_ bits."""
    # 1 is subtracted from each key, so that a transparent pixel's wraps round to HIDDEN.
    top = second = splat(BACKDROP - 1, np.uint16, VECTOR_PIXELS)
    for bg in range(4):
        if layers >> bg & 1:
            priority = s.io[BG0CNT + bg] & reg.BG_PRIORITY_MASK
            key = priority << PRIORITY_SHIFT | (BG0_RANK + bg) << RANK_SHIFT
            pixels = load(
                s.mosaic_rows[bg] if mosaic >> bg & 1 else s.layers[bg], at, VECTOR_PIXELS
            )
            keys = (pixels - 1) | key
            top, second = _insert(s, at, top, second, keys, windowed & 1 << bg)
    if layers & reg.LAYER_OBJ:
        row = s.mosaic_rows[OBJ_ROW] if mosaic & reg.LAYER_OBJ else s.sprite_rows[s.line & 1]
        pixels = load(row, at, VECTOR_PIXELS)
        keys = ((pixels & COLOR_MASK) - 1) | (pixels & (PRIORITY_MASK | SEMI_TRANSPARENT))
        top, second = _insert(s, at, top, second, keys, windowed & reg.LAYER_OBJ)
    return top + 1, second + 1


@inlined
def _choose(s: State, start: int, stop: int, uncounted: int) -> None:
    if in_forced_blank(s):
        fill(s.top, MARGIN + start, MARGIN + stop, BLANK)
        fill(s.top_numbers, MARGIN + start, MARGIN + stop, WHITE)
        fill(s.second, MARGIN + start, MARGIN + stop, BLANK)
        return
    layers = visible_layers(s)
    mosaic, windowed = layers & mosaic_layers(s), layers if active_windows(s) else 0
    if windowed:
        compute_window_controls(s, start, stop)
    if _mosaic_is_flat(s, BG):
        mosaic &= reg.LAYER_OBJ
    for bg in range(4):
        if mosaic >> bg & 1:
            _mosaic_background(s, bg, start, stop, _mosaic_counter(s, BG, uncounted))
    if mosaic & reg.LAYER_OBJ and _mosaic_is_flat(s, OBJ):
        mosaic &= ~reg.LAYER_OBJ
        s.held_sprite = s.sprite_rows[s.line & 1, MARGIN + stop - 1]
    elif mosaic & reg.LAYER_OBJ:
        _mosaic_sprites(s, start, stop, _mosaic_counter(s, OBJ, uncounted))
    else:
        s.held_sprite = 0
    for at in range(MARGIN + start, MARGIN + stop, VECTOR_PIXELS):
        top, second = top_two(s, at, layers, mosaic, windowed)
        store(s.top, at, top)
        store(s.top_numbers, at, top & COLOR_MASK)
        store(s.second, at, second)


@kernel
def choose_layers(s: State, cycle: int) -> None:
    """Fill `s.top` and `s.second` until `cycle`. The other units must have run that far."""
    done = s.layers_done
    s.layers_done = cycle
    start, stop = dots_before(done, MERGE_CYCLE, WIDTH), dots_before(cycle, MERGE_CYCLE, WIDTH)
    counted = dots_before(done, EFFECT_CYCLE, WIDTH)
    if start < stop:
        _choose(s, start, stop, start - counted)
    if stop < WIDTH:
        for which in range(2):
            steps = dots_before(cycle, EFFECT_CYCLE, WIDTH) - counted
            s.mosaic_x[which] = _mosaic_counter(s, which, steps)
