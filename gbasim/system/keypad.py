"""The buttons and their interrupt, from GBATEK."""

from beamcore.jit import inlined
from gbasim.system import interrupts
from gbasim.system.ports import KEYCNT, KEYINPUT
from gbasim.system.state import State

ALL_BUTTONS = 0x03FF
IRQ_ON, NEEDS_ALL = 0x4000, 0x8000  # KEYCNT


@inlined
def check_interrupt(c: State) -> None:
    """Call when the buttons or KEYCNT change."""
    control = c.io[KEYCNT]
    chosen = control & ALL_BUTTONS
    down = c.buttons & chosen
    if control & IRQ_ON and (down == chosen if control & NEEDS_ALL else down != 0):
        interrupts.request(c, interrupts.KEYPAD, c.cycle)


@inlined
def scan(c: State) -> None:
    """Bring KEYINPUT, in which 0 is down, up to date with `c.buttons`."""
    if c.io[KEYINPUT] != c.buttons ^ ALL_BUTTONS:
        c.io[KEYINPUT] = c.buttons ^ ALL_BUTTONS
        check_interrupt(c)
