"""Channel 1's sweep, which slides its pitch, from GBATEK.

Not modelled: the sweep's own copy of the rate, so a rate written in mid-sweep is swept on from.
"""

from beamcore.jit import inlined
from gbasim.audio.state import RATE_MASK, SQUARE_1
from gbasim.system.ports import SOUND1CNT_L
from gbasim.system.sound import START_REGISTERS
from gbasim.system.state import State

SHIFT_MASK, DOWNWARDS, TIME_SHIFT = 0x07, 0x08, 4  # SOUND1CNT_L
RATE_REGISTER = int(START_REGISTERS[SQUARE_1])


@inlined
def _next_rate(a: State) -> int:
    rate = a.io[RATE_REGISTER] & RATE_MASK
    change = rate >> (a.io[SOUND1CNT_L] & SHIFT_MASK)
    return rate - change if a.io[SOUND1CNT_L] & DOWNWARDS else rate + change


@inlined
def _stop_on_overflow(a: State) -> None:
    if _next_rate(a) > RATE_MASK:
        a.playing[SQUARE_1] = 0


@inlined
def restart(a: State) -> None:
    a.sweep_ticks = 0
    if a.io[SOUND1CNT_L] & SHIFT_MASK:
        _stop_on_overflow(a)


@inlined
def tick(a: State) -> None:
    """Call at 128 Hz."""
    period = a.io[SOUND1CNT_L] >> TIME_SHIFT & 7
    if not (period and a.playing[SQUARE_1]):
        return
    a.sweep_ticks += 1
    if a.sweep_ticks >= period:
        a.sweep_ticks = 0
        _stop_on_overflow(a)
        if a.playing[SQUARE_1] and a.io[SOUND1CNT_L] & SHIFT_MASK:
            a.io[RATE_REGISTER] = a.io[RATE_REGISTER] & ~RATE_MASK | _next_rate(a)
            _stop_on_overflow(a)  # the circuit looks one step ahead
