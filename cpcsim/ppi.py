"""The 8255 PPI. Port A is the sound chip's data bus, B reads the vertical sync and the board's
links, and C chooses the sound chip's function and a row of the keyboard.

Omitted: the handshake modes 1 and 2, the cassette and the printer. Source: the data sheet.
"""

from beamcore.jit import inlined
from cpcsim.audio import psg
from cpcsim.video.state import State

DESELECT = 0x0800  # the chip answers when this address bit is low; bits 9 and 8 choose the port
PORT_A, PORT_B, PORT_C, CONTROL = range(4)
SET_MODE, A_IS_INPUT, C_HIGH_IS_INPUT, B_IS_INPUT, C_LOW_IS_INPUT = 0x80, 0x10, 0x08, 0x02, 0x01
PSG_READ, PSG_WRITE, PSG_SELECT = 1, 2, 3  # port C's top two bits
LINKS = 0x7E  # port B outside the vertical sync: an Amstrad at 50 Hz, with no printer


@inlined
def out(s: State, port: int, value: int) -> None:
    if port & DESELECT:
        return
    target = port >> 8 & 3
    if target != CONTROL:
        s.ppi_ports[target] = value
    elif value & SET_MODE:
        s.ppi_control = value
        s.ppi_ports[PORT_A] = s.ppi_ports[PORT_B] = s.ppi_ports[PORT_C] = 0
    else:
        bit = value >> 1 & 7
        s.ppi_ports[PORT_C] = s.ppi_ports[PORT_C] & ~(1 << bit) | (value & 1) << bit
    if target != PORT_B:
        _drive_psg(s)


@inlined
def writes_psg(s: State, port: int) -> bool:
    """Whether the OUT just made to this port wrote to a sound register."""
    drives = not port & DESELECT and port >> 8 & 3 != PORT_B
    return drives and s.ppi_ports[PORT_C] >> 6 == PSG_WRITE and s.psg_selected < len(s.psg)


@inlined
def _drive_psg(s: State) -> None:
    data = 0xFF if s.ppi_control & A_IS_INPUT else s.ppi_ports[PORT_A]
    function = s.ppi_ports[PORT_C] >> 6
    if function == PSG_SELECT:
        s.psg_selected = data
    elif function == PSG_WRITE:
        psg.write(s, s.psg_selected, data)


@inlined
def read(s: State, port: int) -> int:
    """A port that is set to output reads back what was written to it."""
    target = port >> 8 & 3
    if port & DESELECT or target == CONTROL:
        return 0xFF
    value = s.ppi_ports[target]
    if target == PORT_A and s.ppi_control & A_IS_INPUT:
        lines = s.ppi_ports[PORT_C]
        value = psg.read(s, s.psg_selected, lines & 15) if lines >> 6 == PSG_READ else 0xFF
    elif target == PORT_B and s.ppi_control & B_IS_INPUT:
        value = LINKS | (s.v_sync_left > 0)
    elif target == PORT_C:
        value |= 0xF0 if s.ppi_control & C_HIGH_IS_INPUT else 0
        value |= 0x0F if s.ppi_control & C_LOW_IS_INPUT else 0
    return value
