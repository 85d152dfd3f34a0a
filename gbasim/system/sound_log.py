"""The log that `gbasim.audio` plays: each write to a sound register, and each FIFO's new sample.

It is off until `Console.start_sound`, and the processor never reads it.
"""

import numpy as np

from beamcore.jit import inlined
from beamcore.jit.raw import array_at
from gbasim.system.state import State

#: `index` is as in `ports`. With FIFO_A or FIFO_B, `value` is the sample that starts to play.
ROW = np.dtype(
    [("cycle", np.int64), ("index", np.uint16), ("value", np.uint16), ("mask", np.uint16)],
    align=True,
)
#: More than a frame can hold, at two halfwords a cycle, with the longest DMAs after it.
MAX_ROWS = 1 << 20


@inlined
def append(c: State, cycle: int, index: int, value: int, mask: int) -> None:
    if c.sound_log_address and c.sound_log_rows < MAX_ROWS:
        row = array_at(c.sound_log_address, (MAX_ROWS,), ROW)[c.sound_log_rows]
        row.cycle, row.index, row.value, row.mask = cycle, index, value, mask
        c.sound_log_rows += 1
