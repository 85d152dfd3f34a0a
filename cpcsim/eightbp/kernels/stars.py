"""The kernel that moves and paints the stars. Its cache depends on what this file imports."""

import numpy as np

from beamcore.jit import entry, inlined
from cpcsim.eightbp.kernels import costs, painting

_EMPTY = 0

Axis = tuple[int, int, int]  # speed, low limit, high limit


@inlined
def _wrapped_move(position: int, axis: Axis) -> int:
    speed, low, high = axis
    position += speed
    if speed >= 0:
        return (position + low - high if position >= high else position) & 0xFF
    if position < 0:
        return (position + high - low - 1) & 0xFF
    return (high - 1 if position < low else position) & 0xFF


@entry
def move_stars(
    ram: np.ndarray, queued: np.ndarray, now: int, rows: np.ndarray, pace: float,
    first: int, count: int, byte: int, down: Axis, across: Axis,
) -> int:  # fmt: skip
    """Move the stars, and return how many writes went in `rows`. Stars cover no other pixels."""
    applied, written = painting.apply(ram, queued, now), 0
    for star in range(count):
        at = first + 2 * star
        time = (costs.STARS + costs.STAR * star) * pace
        y, x = int(ram[at]), int(ram[at + 1])
        address = painting.screen_address(y, x)
        if ram[address] == byte:
            painting.write(ram, rows[written], time, address, _EMPTY)
            written += 1
        y, x = _wrapped_move(y, down), _wrapped_move(x, across)
        ram[at], ram[at + 1] = y, x
        address = painting.screen_address(y, x)
        if ram[address] == _EMPTY:
            painting.write(ram, rows[written], time + costs.STAR / 2 * pace, address, byte)
            written += 1
    painting.undo(ram, rows, written)
    painting.undo(ram, queued, applied)
    return written
