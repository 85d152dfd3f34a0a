"""One frame of a ROM's event log, as the checks of this package read it."""

from typing import NamedTuple

import numpy as np

from gbasim import registers as reg
from gbasim.system import events
from gbasim.system.state import IO_REGION, OAM_REGION, PALETTE_REGION, REGION_SHIFT


class TracedFrame(NamedTuple):
    """From cycle `start` to `end`. `contexts` has a row for each of `log`'s."""

    number: int
    start: int
    end: int
    log: np.ndarray
    contexts: np.ndarray
    spans: np.ndarray
    #: The rows of `log` that write to video memory, or to a register that changes the picture.
    video_writes: np.ndarray
    picture: np.ndarray


def find_video_writes(log: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(log["kind"] == events.WRITE)
    address = log["address"][rows]
    region = address >> REGION_SHIFT
    register = (region == IO_REGION) & (address < reg.IO + reg.IO_SIZE)
    register &= address >> 2 != reg.DISPSTAT >> 2
    return rows[register | ((region >= PALETTE_REGION) & (region <= OAM_REGION))]
