"""Helpers that every unit shares: decoding DISPCNT, counting dots, and small arithmetic.

A layer shows only if it is on both now and in DISPCNT as latched two lines earlier. Forced blank
holds if it is on in either. The rule is NanoBoyAdvance's.
"""

import numpy as np

from beamcore.jit import inlined
from beamcore.jit.simd import splat, store
from gbasim.ppu.state import DISPCNT, FIRST_BITMAP_MODE, LANES, Lanes, State
from gbasim.registers import FORCED_BLANK, MODE_MASK

ENABLE_DELAY = 2  # lines
LAYERS_SHIFT = 8
# A hex digit per mode, from the right: its backgrounds, and which of them are text backgrounds.
MODE_LAYERS = 0x00444C7F
MODE_TEXT_LAYERS = 0x0000003F


@inlined
def enabled_layers(s: State) -> int:
    """The LAYER_ bits of the backgrounds and sprites that show."""
    control = s.io[DISPCNT]
    exist = (MODE_LAYERS >> 4 * (control & MODE_MASK)) & 15 | 16
    return ((control & s.dispcnt_latch[(s.line - ENABLE_DELAY) & 3]) >> LAYERS_SHIFT) & exist


@inlined
def text_layers(s: State) -> int:
    """The LAYER_ bits of this mode's text backgrounds."""
    return (MODE_TEXT_LAYERS >> 4 * (s.io[DISPCNT] & MODE_MASK)) & 15


@inlined
def in_forced_blank(s: State) -> bool:
    return (s.io[DISPCNT] | s.dispcnt_latch[(s.line - ENABLE_DELAY) & 3]) & FORCED_BLANK != 0


@inlined
def in_bitmap_mode(s: State) -> bool:
    """Whether the backgrounds have the larger share of VRAM."""
    return s.io[DISPCNT] & MODE_MASK >= FIRST_BITMAP_MODE


@inlined
def dots_before(cycle: int, first: int, most: int) -> int:
    """How many of `most` events, one every four cycles from `first`, come before `cycle`."""
    return max(0, min(most, (cycle - first + 3) >> 2))


@inlined
def signed(halfword: int) -> int:
    """A 16-bit value as two's complement."""
    return (halfword ^ 0x8000) - 0x8000


@inlined
def coordinates(start: int, step: int, counts: Lanes) -> Lanes:
    """The low 16 bits of `(start + step * counts) >> 8`, for counts below 256.

    The whole and the fractional parts are summed apart, so that 16-bit lanes are enough.
    """
    fractions = counts * (step & 0xFF) + (start & 0xFF)
    return counts * (step >> 8) + (start >> 8) + (fractions >> 8)


@inlined
def fill(row: np.ndarray, start: int, stop: int, value: int) -> None:
    """Set `row[start:stop]`, and up to a vector beyond."""
    for at in range(start, stop, LANES):
        store(row, at, splat(value, np.uint16, LANES))
