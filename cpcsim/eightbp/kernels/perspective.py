"""Pseudo-3D: its projection, and images that zoom."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.memory import byte, word
from cpcsim.eightbp.kernels.state import MIDDLE_LIMIT, NEAR_LIMIT, State, label
from cpcsim.hardware import SCREEN_COLUMNS

_WORLD_CENTRE, _SCREEN_CENTRE = 160, SCREEN_COLUMNS // 2
# Lines from NEAR down keep their scale; lines from MIDDLE are halved, and the rest quartered.
_NEAR, _MIDDLE = 149, 89
_MIDDLE_TOP, _FAR_TOP, _VANISHING_LINE = 122, 100, 70
_FAR_IMAGE, _MIDDLE_IMAGE, _NEAR_IMAGE = 2, 4, 6  # offsets in a zoom entry


@kernel
def project(s: State, y: int, x: int) -> tuple[int, int]:
    s.elapsed += costs.PROJECTION
    if y < _NEAR:
        y = _MIDDLE_TOP + (y - _MIDDLE) // 2 if y >= _MIDDLE else _FAR_TOP + y // 4
    scale = (y - _VANISHING_LINE) // 2  # in 64ths
    if x > _WORLD_CENTRE:
        x = _SCREEN_CENTRE + (((x - _WORLD_CENTRE - 1) & 0xFF) * scale >> 6)
    elif x >= 0 or s.projects_negative_x:
        x = _SCREEN_CENTRE - (((_WORLD_CENTRE - x) & 0xFF) * scale >> 6)
    else:
        x = _SCREEN_CENTRE + 0xFF  # the library gives up, and puts the sprite off screen
    return y - s.lift, x


@inlined
def zoomed(s: State, ram: np.ndarray, image: int, y: int) -> int:
    """The image that a zoom entry shows on a line of the flat world."""
    line = y & 0xFF if y >= 0 else 0
    if line > byte(ram, label(s, NEAR_LIMIT)):
        return word(ram, image + _NEAR_IMAGE)
    if line > byte(ram, label(s, MIDDLE_LIMIT)):
        return word(ram, image + _MIDDLE_IMAGE)
    return word(ram, image + _FAR_IMAGE)
