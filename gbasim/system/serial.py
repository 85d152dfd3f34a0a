"""The serial port with no cable in it, from GBATEK.

Its inputs float high. A transfer on the console's own clock ends on time with all ones received,
and one that waits for another console never ends.
"""

from beamcore.jit import inlined
from gbasim.system import interrupts
from gbasim.system.ports import RCNT, SIOCNT, SIODATA8, SIODATA32
from gbasim.system.state import NEVER, State

# SIOCNT
OWN_CLOCK, FAST_CLOCK, INPUT_HIGH, START = 0x0001, 0x0002, 0x0004, 0x0080
WHOLE_WORD, NOT_NORMAL_MODE, IRQ_ON = 0x1000, 0x2000, 0x4000
PORT_OFF = 0x8000  # RCNT: the pins are general-purpose, or the JOY Bus's
SLOW_BIT_CYCLES, FAST_BIT_CYCLES = 64, 8


@inlined
def write_control(c: State, control: int) -> None:
    c.io[SIOCNT] = control | INPUT_HIGH
    sends = control & (START | OWN_CLOCK | NOT_NORMAL_MODE) == START | OWN_CLOCK
    if not sends or c.io[RCNT] & PORT_OFF:
        c.serial_due = NEVER
    elif c.serial_due == NEVER:
        bit_cycles = FAST_BIT_CYCLES if control & FAST_CLOCK else SLOW_BIT_CYCLES
        c.serial_due = c.cycle + bit_cycles * (32 if control & WHOLE_WORD else 8)


@inlined
def finish_transfer(c: State, cycle: int) -> None:
    c.serial_due = NEVER
    c.io[SIOCNT] &= ~START
    if c.io[SIOCNT] & WHOLE_WORD:
        c.io[SIODATA32] = c.io[SIODATA32 + 1] = 0xFFFF
    else:
        c.io[SIODATA8] |= 0xFF
    if c.io[SIOCNT] & IRQ_ON:
        interrupts.request(c, interrupts.SERIAL, cycle)
