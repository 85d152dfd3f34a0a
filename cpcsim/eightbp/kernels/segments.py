"""Road segments: images of one row, repeated down a slanting line between two projected points.

A segment is its width, its height, how far its bottom is to the right of its top, and the row.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.memory import byte, signed_byte, sprite_at
from cpcsim.eightbp.kernels.perspective import project
from cpcsim.eightbp.kernels.screen import BYTE_TIMES, Box, add_stroke, clip_lines, limits_of, report
from cpcsim.eightbp.kernels.state import State
from cpcsim.eightbp.kernels.strokes import DEEP, OVERWRITE

MAX_LINES = 0xFF  # each is a stroke
_HEADER_BYTES = 3
_ONE_BYTE = 32  # a slope counts 32nds of a byte per line
_MAX_X = 127  # a segment whose top is further than this from the screen's left is not drawn


@inlined
def _draw_rows(
    s: State, strokes: np.ndarray, source: int, box: Box, slope: int, rule: int
) -> tuple[int, int]:
    """Draw the row on each line, slanting from the box's top. Returns the columns that it spans."""
    x, y, width, lines = box
    left_limit, right_limit, _, _ = limits_of(s)
    byte_time, sign = float(BYTE_TIMES[rule, 0]), 1 if slope > 0 else -1
    shown, fraction = width, 0
    left, right = right_limit, left_limit
    for line in range(y, y + lines):
        if x < left_limit:  # what the left edge cuts off stays cut off
            lost = left_limit - x
            source, shown, x = source + lost, max(shown - lost, 0), left_limit
        elif x + width > right_limit:
            x = min(x, right_limit)
            shown = right_limit - x
        if shown:
            add_stroke(
                s, strokes, (source, 0, x, line, shown, 1, rule), (s.elapsed, 0.0, byte_time)
            )
            left, right = min(left, x), max(right, x + shown)
        shift, fraction = divmod((fraction + abs(slope)) & 0xFF, _ONE_BYTE)
        x += sign * shift
        s.elapsed += costs.SEGMENT_LINE + costs.SEGMENT_SHIFT * shift + byte_time * shown
    return left, right


@kernel
def draw_segment(
    s: State, ram: np.ndarray, strokes: np.ndarray, entry: int, image: int, y: int, x: int,
    rule: int,
) -> None:  # fmt: skip
    width, height, lean = byte(ram, image), byte(ram, image + 1), signed_byte(ram, image + 2)
    limits = limits_of(s)
    cut, lines = clip_lines(s, limits, y, height)
    if not lines:
        return
    # A top that is cut off slides along the lean, one byte a line.
    slide = min(cut, abs(lean))
    x -= cut < -lean  # the library borrows once here, and once more for a bottom to the left
    top = y + cut, x + (slide if lean > 0 else -slide)
    bottom = y + cut + lines, x + lean - (lean < 0)
    if entry <= s.last_projected:
        top = project(s, top[0], top[1])
    if not -_MAX_X <= top[1] <= _MAX_X:
        return
    if s.zooming:
        bottom = project(s, bottom[0], bottom[1])
    lines = (bottom[0] - top[0]) & MAX_LINES
    if not lines:
        return
    run = height if lean and y + height >= limits[3] else lines
    slope = min((_ONE_BYTE * abs(bottom[1] - top[1]) + 1) // (run + 1), 0xFF)
    s.elapsed += costs.SEGMENT + costs.SEGMENT_SLOPE_STEP * slope
    start, before = s.elapsed, s.strokes
    rule &= OVERWRITE | DEEP
    box, slope = (top[1], top[0], width, lines), slope if bottom[1] > top[1] else -slope
    left, right = _draw_rows(s, strokes, image + _HEADER_BYTES, box, slope, rule)
    if s.strokes > before:
        report(s, sprite_at(entry), image, (left, top[0], right - left, lines), rule, start)
