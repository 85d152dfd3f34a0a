"""Turning colour numbers into colours, and putting them in the picture."""

import numpy as np

from beamcore.jit import inlined
from beamcore.jit.shuffles import (
    CAN_SHUFFLE_HALFWORDS,
    REGISTER_HALFWORDS,
    TABLE_SIZE,
    shuffle_halfwords,
)
from beamcore.jit.simd import any_lane, load, look_up, ramp, splat, store, where
from gbasim.clock import WIDTH
from gbasim.ppu.state import COLOR_MASK, MARGIN, Lanes, State

RGB = 0x7FFF
LANES = REGISTER_HALFWORDS
ALIGNED_PIXELS = 16  # the widest vector that divides a line
PAGE = 4 * TABLE_SIZE  # colours: the backgrounds' palette, the sprites', or a line of a bitmap


@inlined
def _from_page(s: State, first: int, numbers: Lanes) -> Lanes:
    """The colours that the numbers' low bytes name, in the page that starts at `first`."""
    a = shuffle_halfwords(load(s.colors, first, TABLE_SIZE), numbers)
    b = shuffle_halfwords(load(s.colors, first + TABLE_SIZE, TABLE_SIZE), numbers)
    c = shuffle_halfwords(load(s.colors, first + 2 * TABLE_SIZE, TABLE_SIZE), numbers)
    d = shuffle_halfwords(load(s.colors, first + 3 * TABLE_SIZE, TABLE_SIZE), numbers)
    even = numbers & TABLE_SIZE == 0
    return where(numbers & 2 * TABLE_SIZE == 0, where(even, a, b), where(even, c, d))


@inlined
def colors_at(s: State, row: np.ndarray, x: int) -> Lanes:
    """The colours that a line buffer names, from pixel x on."""
    numbers = load(row, MARGIN + x, LANES)
    if not any_lane(numbers != 0):
        return splat(s.colors[0], np.uint16, LANES)
    if not CAN_SHUFFLE_HALFWORDS:
        return look_up(s.colors, 0, row, MARGIN + x, np.uint16, LANES)
    colors = _from_page(s, 0, numbers)
    for first in range(PAGE, COLOR_MASK, PAGE):
        if not any_lane(numbers >= first):
            break
        colors = where(numbers >= first, _from_page(s, first, numbers), colors)
    return colors


@inlined
def put_colors(s: State, row: np.ndarray, start: int, stop: int) -> None:
    """Put the colours of a line buffer's span in the picture, and whole in `s.top_color`."""
    out, origin, x = s.pictures[s.frames & 1], s.line * WIDTH, start
    while x < stop:
        colors = colors_at(s, row, x)
        store(s.top_color, MARGIN + x, colors)
        if x > WIDTH - LANES:  # the next line must keep its pixels: a still picture is reused
            colors = where(ramp(np.int16, LANES) < WIDTH - x, colors, load(out, origin + x, LANES))
        store(out, origin + x, colors & RGB)
        x += LANES


@inlined
def put_backdrop(s: State) -> None:
    """Fill this line of the picture with the backdrop's colour."""
    out, colors = s.pictures[s.frames & 1], splat(s.colors[0] & RGB, np.uint16, ALIGNED_PIXELS)
    for x in range(0, WIDTH, ALIGNED_PIXELS):
        store(out, s.line * WIDTH + x, colors)
