"""WIN0, WIN1 and the OBJ window.

A window has a flag for each axis, which a counter sets at the start edge and then clears at the end
edge. Nothing else resets it, so inverted and moving edges behave as in NanoBoyAdvance.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import load, splat, store, where
from gbasim import registers as reg
from gbasim.clock import HBLANK_START, HEIGHT
from gbasim.ppu.display import dots_before, enabled_layers, fill
from gbasim.ppu.state import DISPCNT, IN_WINDOW, LANES, MARGIN, WIN0H, WIN0V, WININ, WINOUT, State

COLUMNS = 256  # the counter runs on past the screen


@inlined
def begin_window_line(s: State) -> None:
    """Cycle 0 of any line: update the vertical flags."""
    for window in range(2):
        edges = s.io[WIN0V + window]
        if s.line == edges & 0xFF:
            s.window_y[window] = 0
        elif s.line == edges >> 8:
            s.window_y[window] = 1


@inlined
def run_windows(s: State, cycle: int) -> None:
    """Update the horizontal flags until `cycle`, noting the pixels that each window covers."""
    if s.windows_done >= cycle:
        return
    if s.windows_done or cycle < 4 * COLUMNS or s.io[DISPCNT] & (reg.WIN0_ON | reg.WIN1_ON):
        _sweep(s, cycle)
        return
    s.windows_done = cycle
    for window in range(2):  # the counter passes both edges, and the later one decides
        s.window_x[window] = s.io[WIN0H + window] >> 8 > s.io[WIN0H + window] & 0xFF


@kernel
def _sweep(s: State, cycle: int) -> None:
    start, stop = dots_before(s.windows_done, 0, COLUMNS), dots_before(cycle, 0, COLUMNS)
    s.windows_done = cycle
    for window in range(2):
        left, right = s.io[WIN0H + window] >> 8, s.io[WIN0H + window] & 0xFF
        # Before H-blank, a window that is off may yet be turned on over these pixels.
        seen = s.line < HEIGHT and (cycle < HBLANK_START or s.io[DISPCNT] & reg.WIN0_ON << window)
        row, flag = s.window_rows[window], s.window_x[window]
        if seen:
            fill(row, MARGIN + start, MARGIN + stop, flag & s.window_y[window])
        for edge in (min(left, right), max(left, right)):
            if start <= edge < stop:
                flag = 0 if edge == right else 1
                if seen:
                    fill(row, MARGIN + edge, MARGIN + stop, flag & s.window_y[window])
        s.window_x[window] = flag


@inlined
def active_windows(s: State) -> int:
    """DISPCNT's bits for the windows that act."""
    possible = (
        reg.WIN0_ON | reg.WIN1_ON | (reg.OBJ_WIN_ON if enabled_layers(s) & reg.LAYER_OBJ else 0)
    )
    return s.io[DISPCNT] & possible


@kernel
def compute_window_controls(s: State, start: int, stop: int) -> None:
    """Give `s.controls` the byte of WININ or WINOUT that governs each pixel of a span."""
    active, inner, outer = active_windows(s), s.io[WININ], s.io[WINOUT]
    for at in range(MARGIN + start, MARGIN + stop, LANES):
        control = splat(outer, np.uint16, LANES)
        if active & reg.OBJ_WIN_ON:
            covered = load(s.sprite_rows[s.line & 1], at, LANES) & IN_WINDOW != 0
            control = where(covered, outer >> 8, control)
        if active & reg.WIN1_ON:
            control = where(load(s.window_rows[1], at, LANES) != 0, inner >> 8, control)
        if active & reg.WIN0_ON:
            control = where(load(s.window_rows[0], at, LANES) != 0, inner, control)
        store(s.controls, at, control)
