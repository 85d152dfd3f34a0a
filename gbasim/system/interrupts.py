"""The interrupt controller: IE, IF and IME, and the delay between them and the processor.

A request or a write shows in the registers a cycle later, ends a halt after two, and reaches the
processor after three. So an interrupt that is disabled at the last moment is still taken.
The registers are GBATEK's, and the delays are those that nba-emu/hw-test measures.
"""

from beamcore.jit import inlined
from gbasim.system.ports import IE, IF, IME
from gbasim.system.state import NEVER, STOPPED, State

VBLANK, HBLANK, VCOUNT, TIMER0, SERIAL, DMA0, KEYPAD, GAME_PAK = (
    1 << bit for bit in (0, 1, 2, 3, 7, 8, 12, 13)
)
ALL = 0x3FFF
ENDS_STOP = SERIAL | KEYPAD | GAME_PAK


@inlined
def _changed(c: State, cycle: int) -> None:
    c.irq_due = min(c.irq_due, cycle + 1)


@inlined
def request(c: State, sources: int, cycle: int) -> None:
    """Raise some of IF's bits in `cycle`."""
    if sources & ~c.io[IF]:
        c.io[IF] |= sources
        _changed(c, cycle)


@inlined
def write(c: State, index: int, value: int, mask: int) -> None:
    if index == IF:
        c.io[IF] &= ~(value & mask)
    else:
        c.io[index] = (c.io[index] & ~mask | value & mask) & (ALL if index == IE else 1)
    _changed(c, c.cycle)


@inlined
def tick(c: State, cycle: int) -> None:
    """Pass each signal one stage on, and ask for another tick unless they have all arrived."""
    c.irq_line = c.irq_next_line
    c.irq_raised = c.irq_enabled & c.irq_flags
    c.irq_next_line = c.irq_master if c.irq_raised else 0
    c.irq_enabled, c.irq_flags, c.irq_master = c.io[IE], c.io[IF], c.io[IME] & 1
    raised = c.irq_enabled & c.irq_flags
    line = c.irq_master if raised else 0
    settled = raised == c.irq_raised and line == c.irq_next_line and line == c.irq_line
    c.irq_due = NEVER if settled else cycle + 1


@inlined
def ends_halt(c: State) -> bool:
    """Whether an enabled interrupt wakes the processor. IME has no say in that."""
    return c.irq_raised & (ENDS_STOP if c.halted == STOPPED else ALL) != 0
