"""The background unit: which layers fetch, and what they latch between lines.

A layer that is not showing does nothing: its reference point and its line buffer stay as they
are. The rules are NanoBoyAdvance's. Modes 6 and 7 have no backgrounds.
"""

from beamcore.jit import inlined, kernel
from gbasim.clock import CYCLES_PER_LINE, HBLANK_START, HEIGHT
from gbasim.ppu.affine_background import draw_affine, draw_bitmap
from gbasim.ppu.display import enabled_layers, in_bitmap_mode, signed, text_layers
from gbasim.ppu.state import AFFINE_STRIDE, BG0CNT, BG2PB, BG2X, MOSAIC, NOWHERE, State
from gbasim.ppu.text_background import draw_text
from gbasim.registers import BG_MOSAIC

POINT_SIGN = 1 << 27  # reference points are signed 28-bit numbers
ALL_POINTS = 0b1111  # a bit each for BG2X, BG2Y, BG3X and BG3Y


@inlined
def run_backgrounds(s: State, cycle: int) -> None:
    """Run the background fetches up to `cycle` of this line."""
    start = s.backgrounds_done
    stop = CYCLES_PER_LINE if cycle >= HBLANK_START else cycle  # H-blank's fetches never show
    if start >= stop or s.line >= HEIGHT:
        return
    s.backgrounds_done = stop
    if enabled_layers(s) & 15:
        _fetch(s, start, stop)
    else:
        s.texel_address[0] = s.texel_address[1] = NOWHERE


@kernel
def _fetch(s: State, start: int, stop: int) -> None:
    layers, text = enabled_layers(s), text_layers(s)
    for bg in range(4):
        if (layers & text) >> bg & 1:
            draw_text(s, bg, start, stop)
    for unit in range(2):
        if not (layers & ~text) >> (2 + unit) & 1:
            s.texel_address[unit] = NOWHERE
        elif in_bitmap_mode(s):
            draw_bitmap(s, start, stop)
            s.texel_address[unit] = NOWHERE
        else:
            draw_affine(s, unit, start, stop)


@inlined
def end_background_line(s: State) -> None:
    """The last cycle of a visible line: step the mosaic counter and the reference points."""
    height = ((s.io[MOSAIC] >> 4) & 15) + 1
    count = s.bg_mosaic_y + 1
    s.bg_mosaic_y = 0 if count == height or s.line == HEIGHT - 1 else count & 15
    affine_layers = enabled_layers(s) & ~text_layers(s)
    for unit in range(2):
        if affine_layers >> (2 + unit) & 1:
            steps = 1
            if s.io[BG0CNT + 2 + unit] & BG_MOSAIC:
                steps = height if s.bg_mosaic_y == 0 else 0
            for axis in range(2):
                step = signed(s.io[BG2PB + AFFINE_STRIDE * unit + 2 * axis])
                s.points[2 * unit + axis] += steps * step


@inlined
def begin_background_line(s: State) -> None:
    """Cycle 0 of a visible line: latch the reference points."""
    due = ALL_POINTS if s.line == 0 else s.point_written
    s.point_written = 0
    for n in range(4):
        point = s.points[n]
        if due >> n & 1:
            low = BG2X + AFFINE_STRIDE * (n >> 1) + 2 * (n & 1)
            value = (s.io[low] | s.io[low + 1] << 16) & (2 * POINT_SIGN - 1)
            s.points[n] = point = (value ^ POINT_SIGN) - POINT_SIGN
        s.cursors[n], s.tile_left[n] = point, 0
