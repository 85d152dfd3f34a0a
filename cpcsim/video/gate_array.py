"""The Gate Array: pens, modes and the 300 Hz interrupt. `pixels` has its drawing.

A colour changes on a whole microsecond, where a physical chip may differ by some pixels. An
interrupt is requested until the Z80 acknowledges it. Source: the rules of the reference vectors in
tests/data/cpc.
"""

from beamcore.jit import inlined
from cpcsim.hardware import BORDER
from cpcsim.video.state import State

PORT_MASK, PORT = 0xC000, 0x4000  # the chip answers when address bit 15 is low and bit 14 is high
SELECT_PEN, SET_COLOUR, CONFIGURE = 0, 1, 2  # a value's top two bits
LOWER_ROM_OFF, UPPER_ROM_OFF, RESET_INTERRUPT = 0x04, 0x08, 0x10
_OTHER_CHIPS = 0x2800  # address bits that are high when the ROM latch and the PPI do not answer
# Values of `interrupt_request`. The second is still to be taken, but leaves the counter alone.
REQUESTED, ACKNOWLEDGED = 1, 2

MODE_DELAY = 7  # from the start of the horizontal sync
INTERRUPT_LINES = 52
INTERRUPT_DELAY = 2  # lines from the start of the vertical sync
MIN_INTERRUPT_LINES = 32  # the vertical sync raises no interrupt sooner after the last


@inlined
def out(s: State, port: int, value: int) -> None:
    if port & PORT_MASK != PORT:
        return
    function = value >> 6
    if function == SELECT_PEN:
        s.selected_pen = BORDER if value & BORDER else value & 15
    elif function == SET_COLOUR:
        s.pens[s.selected_pen] = value & 31
    elif function == CONFIGURE:
        s.next_mode = value & 3
        s.lower_rom_enabled = not value & LOWER_ROM_OFF
        s.upper_rom_enabled = not value & UPPER_ROM_OFF
        if value & RESET_INTERRUPT:
            s.interrupt_lines = s.interrupt_request = 0


@inlined
def acknowledge(s: State) -> None:
    """Clearing the counter's top bit keeps the next interrupt at least 20 lines away."""
    if s.interrupt_request == REQUESTED:
        s.interrupt_lines &= MIN_INTERRUPT_LINES - 1
    s.interrupt_request = 0


@inlined
def is_palette_write(port: int, value: int) -> bool:
    """Whether an OUT does no more than choose a pen or set its colour."""
    return port & (PORT_MASK | _OTHER_CHIPS) == PORT | _OTHER_CHIPS and value >> 6 <= SET_COLOUR


@inlined
def start_h_sync(s: State) -> None:
    s.mode_delay = MODE_DELAY + 1


@inlined
def start_v_sync(s: State) -> None:
    s.interrupt_delay = INTERRUPT_DELAY


@inlined
def span_to_event(s: State, span: int) -> int:
    """Adopt the requested mode if that is due now; else end `span` when it is due."""
    if s.mode_delay == 1 and s.mode != s.next_mode:
        s.mode = s.next_mode
    if s.mode_delay > 1 and s.mode != s.next_mode:
        span = min(span, s.mode_delay - 1)
    return span


@inlined
def advance(s: State, span: int) -> None:
    s.mode_delay = max(s.mode_delay - span, 0)


@inlined
def end_h_sync(s: State) -> None:
    """Count a line towards the next interrupt."""
    s.interrupt_lines += 1
    resynchronise = s.interrupt_delay == 1
    s.interrupt_delay = max(s.interrupt_delay - 1, 0)
    if s.interrupt_lines == INTERRUPT_LINES or resynchronise:
        if s.interrupt_lines >= MIN_INTERRUPT_LINES:
            s.interrupts += 1
            s.interrupt_request = REQUESTED
        s.interrupt_lines = 0
