"""Direct Sound A and B: each holds the signed byte that its FIFO last gave, from GBATEK.

The FIFOs themselves drive DMA, so they are the console's: see `gbasim.system.sound`.
"""

from beamcore.jit import inlined
from gbasim.system.ports import FIFO_A, SOUNDCNT_H
from gbasim.system.sound import FIFO_STRIDE
from gbasim.system.state import State

FULL_VOLUME, ON_LEFT = 0x0004, 0x0200  # SOUNDCNT_H, for A; the right's bit is the next one down


@inlined
def play(a: State, index: int, byte: int) -> None:
    a.fifo_sample[(index - FIFO_A) // 2] = (byte ^ 0x80) - 0x80


@inlined
def level(a: State, side: int) -> int:
    """Both together, on the left (0) or right (1). At full volume each spans the whole output."""
    control, total = a.io[SOUNDCNT_H], 0
    for fifo in range(2):
        if control & ON_LEFT >> side << FIFO_STRIDE * fifo:
            total += a.fifo_sample[fifo] * (4 if control & FULL_VOLUME << fifo else 2)
    return total
