"""The CPC's settings by name (INK0, BORDER, MODE, R12), as rows for `Machine.enqueue`."""

from functools import lru_cache

import numpy as np

from beamcore.errors import InputError
from cpcsim import hardware as hw
from cpcsim.bus import TIME, VALUE
from cpcsim.colours import hardware_colour

# The byte that is sent for each value. Each table's length is a power of two.
_INKS = hw.SET_COLOUR + np.array([hardware_colour(ink) for ink in range(32)])
_MODES = hw.SET_MODE + np.arange(4)
_BYTES = np.arange(256)


def line_writes(which: str | int, values: np.ndarray) -> np.ndarray:
    """Writes that give a named setting, or an address, each value in turn, a line apart."""
    blank, bytes_sent = _blank_writes(which, len(values))
    if values.dtype.kind not in "iu" or not 0 <= np.bitwise_or.reduce(values) < len(bytes_sent):
        raise InputError(f"{which} cannot take that value", fix=f"Use 0 to {len(bytes_sent) - 1}.")
    rows = blank.copy()
    rows[:, -1, VALUE] = bytes_sent[values]
    return rows.reshape(-1, 4)


@lru_cache(1024, typed=True)
def writes(which: str | int, value: int) -> np.ndarray:
    """The writes that give one value at once."""
    rows = line_writes(which, np.array([value]))
    rows.flags.writeable = False
    return rows


@lru_cache(128)
def _blank_writes(which: str | int, lines: int) -> tuple[np.ndarray, np.ndarray]:
    """Each line's writes, of which the last lacks its byte, and the byte for each value."""
    kind = which.rstrip("0123456789") if isinstance(which, str) else ""
    number = int(str(which)[len(kind) :] or hw.BORDER)
    if kind == "MODE":
        outs, bytes_sent = [(hw.GATE_ARRAY, 0)], _MODES
    elif kind == "R":
        outs, bytes_sent = [(hw.CRTC_SELECT, number), (hw.CRTC_WRITE, 0)], _BYTES
    elif kind:
        outs, bytes_sent = [(hw.GATE_ARRAY, number), (hw.GATE_ARRAY, 0)], _INKS
    else:
        outs, bytes_sent = [(number, 0)], _BYTES
    line = np.array([(0, *out, hw.OUT if kind else hw.RAM) for out in outs], np.int64)
    rows = np.tile(line, (lines, 1, 1))
    rows[..., TIME] = hw.LINE_CYCLES * np.arange(lines)[:, None]
    return rows, bytes_sent
