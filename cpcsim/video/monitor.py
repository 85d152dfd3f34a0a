"""The monitor: a beam that follows the syncs, and flies back by itself when none comes.

The picture is a window of 48 characters by 272 lines at a fixed distance from the syncs, as in the
reference vectors. The beam locks within a few lines or one frame; a real monitor's slow pull, which
bends and rolls the picture, is omitted.
"""

import numpy as np

from beamcore.jit import inlined
from cpcsim.hardware import BORDER, FRAME_HEIGHT, FRAME_WIDTH
from cpcsim.video import pixels
from cpcsim.video.state import MAX_BEAM_X, MAX_BEAM_Y, MIN_BEAM_X, MIN_BEAM_Y, State

LEFT, TOP = 14, 35
CHARACTER_PIXELS = 16
COLUMNS = FRAME_WIDTH // CHARACTER_PIXELS
BLACK = 20


@inlined
def _canvas_index(s: State, x: int, y: int) -> int:
    """Where a beam position is on the canvas, which holds two pictures."""
    return 2 * (((s.frames & 1) * FRAME_HEIGHT + y - TOP) * COLUMNS + x - LEFT)


@inlined
def _finish_picture(s: State) -> None:
    s.frames += 1
    s.beam_y = 0
    s.modes_shown[s.frames & 1] = 0


@inlined
def follow_h_sync(s: State, sync_starts: bool) -> bool:
    """Start a new line at the sync, or when one is overdue. True if that ends the picture."""
    if s.beam_x >= (MIN_BEAM_X if sync_starts else MAX_BEAM_X):
        s.beam_x = 0
        s.beam_y += 1
        if s.beam_y == MAX_BEAM_Y:
            _finish_picture(s)
            return True
    return False


@inlined
def follow_v_sync(s: State, canvas: np.ndarray) -> None:
    if s.beam_y < MIN_BEAM_Y:
        return
    if s.beam_y < TOP + FRAME_HEIGHT and len(canvas):  # what the beam never reached is dark
        x = min(max(s.beam_x, LEFT), LEFT + COLUMNS)
        unlit = (TOP + FRAME_HEIGHT - s.beam_y) * COLUMNS - (x - LEFT)
        pixels.fill(canvas, _canvas_index(s, x, s.beam_y), unlit, BLACK)
    _finish_picture(s)


@inlined
def show(s: State, ram: np.ndarray, canvas: np.ndarray, span: int) -> None:
    """Draw the visible part of a span in which no signal changes."""
    displaying = s.h_display & s.v_display
    if displaying:
        picture = s.frames & 1
        if s.modes_shown[picture] == 0:
            s.display_x[picture], s.display_y[picture] = s.beam_x, s.beam_y
        s.modes_shown[picture] |= 1 << s.mode
    first = max(s.beam_x, LEFT)
    count = min(s.beam_x + span, LEFT + COLUMNS) - first
    if count <= 0 or not TOP <= s.beam_y < TOP + FRAME_HEIGHT:
        return
    at = _canvas_index(s, first, s.beam_y)
    blanked = s.h_sync_left | s.v_sync_left
    if displaying and not blanked:
        pixels.draw(s, ram, canvas, at, s.address + first - s.beam_x, count)
    else:
        pixels.fill(canvas, at, count, BLACK if blanked else s.pens[BORDER])


@inlined
def show_border(s: State, canvas: np.ndarray, y: int, first: int, stop: int) -> None:
    """Draw the border on part of a line, outside the horizontal sync."""
    first, stop = max(first, LEFT), min(stop, LEFT + COLUMNS)
    if TOP <= y < TOP + FRAME_HEIGHT:
        colour = BLACK if s.v_sync_left else s.pens[BORDER]
        pixels.fill(canvas, _canvas_index(s, first, y), stop - first, colour)
