"""Clipping images to the limits, and turning them into strokes."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.state import State
from cpcsim.eightbp.kernels.strokes import (
    BACKGROUND,
    LINES,
    MIRRORED,
    MIXED,
    MODE_1,
    OLDER,
    RULES,
    WIDTH,
)
from cpcsim.hardware import RAM_BYTES

Limits = tuple[int, int, int, int]  # as WHOLE_SCREEN is
Box = tuple[int, int, int, int]  # x, y, width, lines


def _byte_time(rule: int, byte: int) -> int:
    if not rule & MIXED:
        times = costs.COPIED_BYTE[bool(rule & MODE_1)]
    elif rule & MODE_1:
        by_pixel = byte & (0xF0 if rule & OLDER else 0x0F)
        times = costs.MODE_1_BYTE_BY_PIXEL if by_pixel else costs.MODE_1_WHOLE_BYTE
    else:
        times = costs.OVERWRITTEN_BYTE[0 if rule & BACKGROUND else byte >> 6]
    return times[bool(rule & MIRRORED)]


#: By rule, then by the image's byte.
BYTE_TIMES = np.array([[_byte_time(r, byte) for byte in range(256)] for r in range(RULES)], np.int8)


@inlined
def _line_time(rule: int) -> int:
    if rule & MIRRORED:
        return costs.MIRRORED_LINE
    return costs.MIXED_LINE if rule & MIXED else costs.LINE


@inlined
def _mean_byte_time(
    ram: np.ndarray, first: int, stride: int, width: int, lines: int, rule: int
) -> float:
    """Mixing takes longer for some bytes than for others. `first` is the lowest one shown."""
    times, total = BYTE_TIMES[rule], 0
    for line in range(lines):
        start = first + line * stride
        for address in range(start, min(start + width, RAM_BYTES)):
            total += times[ram[np.uint64(address)]]
    return total / (width * lines)


@inlined
def limits_of(s: State) -> Limits:
    return s.limits[0], s.limits[1], s.limits[2], s.limits[3]


@kernel
def clip_lines(s: State, limits: Limits, y: int, height: int) -> tuple[int, int]:
    """How many of an image's lines are above the limits, and how many are inside."""
    _, _, top, bottom = limits
    cut, lines, time = 0, height, costs.CLIP
    if y + height > bottom:
        lines, time = bottom - y, time + costs.CUT_BOTTOM
    if y < top:
        cut = top - y
        lines, time = lines - cut, time + costs.CUT_TOP + costs.CUT_TOP_LINE * cut
    if lines <= 0:
        s.elapsed += costs.BELOW if y >= bottom else 0
        return 0, 0
    s.elapsed += time
    return cut, lines


@inlined
def _fill(row: np.ndarray, whole: tuple[int, ...], times: tuple[float, ...]) -> None:
    for field in range(len(whole)):
        row[field] = whole[field]
    for field in range(len(times)):
        row[len(whole) + field] = times[field]


@inlined
def add_stroke(
    s: State, strokes: np.ndarray, shape: tuple[int, ...], times: tuple[float, float, float]
) -> None:
    """`shape` is a stroke's fields up to its rule, and `times` are the rest."""
    _fill(strokes[s.strokes], shape, times)
    s.strokes += 1
    s.area += shape[WIDTH] * shape[LINES]


@inlined
def report(s: State, sprite: int, image: int, box: Box, rule: int, start: float) -> None:
    """Record for an observer what has just been drawn."""
    x, y, width, lines = box
    _fill(s.drawn[s.drawn_count], (sprite, image, x, y, width, lines, rule), (start, s.elapsed))
    s.drawn_count += 1


@kernel
def draw(
    s: State, ram: np.ndarray, strokes: np.ndarray, limits: Limits, sprite: int, image: int,
    source: int, box: Box, rule: int,
) -> None:  # fmt: skip
    """Draw rows of bytes from `source`, in a box that is already clipped in y."""
    left, right, _, _ = limits
    x, y, stride, lines = box
    cut, width = 0, stride
    if x + stride >= right:  # the library then forgets the left limit
        width = right - x
    elif x < left:
        cut = left - x
        width -= cut
        s.elapsed += costs.CUT_LEFT
    if width <= 0:
        return
    source += stride - 1 - cut if rule & MIRRORED else cut
    line_time, byte_time = float(_line_time(rule)), float(BYTE_TIMES[rule, 0])
    if rule & MIXED:
        first = source - (width - 1) if rule & MIRRORED else source
        byte_time = _mean_byte_time(ram, first, stride, width, lines, rule)
    start = s.elapsed + costs.DRAW
    shape = source, stride, x + cut, y, width, lines, rule
    add_stroke(s, strokes, shape, (start, line_time, byte_time))
    s.elapsed = start + lines * (line_time + width * byte_time)
    report(s, sprite, image, (x + cut, y, width, lines), rule, start)
