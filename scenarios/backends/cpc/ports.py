"""The CPC's settings by name (INK0, BORDER, MODE, R12), as rows for `Machine.schedule`."""

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError
from cpcsim import hardware as hw
from cpcsim.colours import hardware_colour

_HARDWARE_COLOURS = np.array([hardware_colour(ink) for ink in range(32)])
_HIGHEST = {"INK": 31, "BORDER": 31, "MODE": 3}


def rows(which: str | int, times: ArrayLike, values: ArrayLike) -> np.ndarray:
    """Writes that give a named setting, or an address, each value at each time."""
    values = np.asarray(values)
    kind = which.rstrip("0123456789") if isinstance(which, str) else ""
    highest = _HIGHEST.get(kind, 0xFF)
    if values.dtype.kind not in "iu" or values.min() < 0 or values.max() > highest:
        raise InputError(f"{which} cannot take that value", fix=f"Use 0 to {highest}.")
    number = int(str(which)[len(kind) :] or hw.BORDER)
    outs: list[tuple[int, ArrayLike]]
    if kind == "MODE":
        outs = [(hw.GATE_ARRAY, hw.SET_MODE + values)]
    elif kind == "R":
        outs = [(hw.CRTC_SELECT, number), (hw.CRTC_WRITE, values)]
    elif kind:
        outs = [(hw.GATE_ARRAY, number), (hw.GATE_ARRAY, hw.SET_COLOUR + _HARDWARE_COLOURS[values])]
    else:
        outs = [(number, values)]
    table = np.empty((values.size, len(outs), 4), np.int64)
    for column, (target, value) in enumerate(outs):
        table[:, column, 0], table[:, column, 1], table[:, column, 2] = times, target, value
    table[..., 3] = hw.OUT if kind else hw.RAM
    return table.reshape(-1, 4)
