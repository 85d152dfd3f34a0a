"""The 6845 CRTC, type 1 (UM6845R): the counters that make addresses, the border and the syncs.

Counters are compared for equality, so one that has passed its register runs on until it wraps.
As on type 1, the start address is read on every line of row 0, a horizontal sync width of 0 gives
no sync, and the vertical sync always lasts 16 lines.

Omitted: interlace and skew (R8), the cursor, the light pen, and the vertical sync that writing R7
can start in mid-row. Sources: the 6845's register set, and the rules of the
reference vectors in tests/data/cpc.
"""

from beamcore.jit import inlined
from cpcsim.video.state import State

H_TOTAL, H_DISPLAYED, H_SYNC_POSITION, SYNC_WIDTHS = 0, 1, 2, 3
V_TOTAL, V_ADJUST, V_DISPLAYED, V_SYNC_POSITION = 4, 5, 6, 7
MAX_SCANLINE, START_HIGH, START_LOW = 9, 12, 13
REGISTER_MASKS = (255, 255, 255, 255, 127, 31, 127, 127, 3, 31, 127, 31, 63, 255, 63, 255)

CHARACTER_MASK, SCANLINE_MASK, ROW_MASK, ADDRESS_MASK = 0xFF, 0x1F, 0x7F, 0x3FFF
V_SYNC_LINES = 16

# The chip answers when address bit 14 is low; bits 9 and 8 choose the function.
DESELECT, FUNCTION = 0x4000, 0x0300
SELECT_REGISTER, WRITE_REGISTER, READ_STATUS, READ_REGISTER = 0x0000, 0x0100, 0x0200, 0x0300
CURSOR_HIGH, CURSOR_LOW, DUMMY_REGISTER = 14, 15, 31
VERTICAL_BLANKING = 0x20  # in the status


@inlined
def out(s: State, port: int, value: int) -> None:
    function = port & (DESELECT | FUNCTION)
    if function == SELECT_REGISTER:
        s.selected_register = value & 31
    elif function == WRITE_REGISTER and s.selected_register < len(REGISTER_MASKS):
        s.crtc[s.selected_register] = value & REGISTER_MASKS[s.selected_register]
        s.frame_due = 0


@inlined
def read(s: State, port: int) -> int:
    """Type 1 has a status, and lets only the cursor's address be read back."""
    function = port & (DESELECT | FUNCTION)
    if function == READ_STATUS:
        return 0 if s.v_display else VERTICAL_BLANKING
    if function != READ_REGISTER or s.selected_register == DUMMY_REGISTER:
        return 0xFF
    return s.crtc[s.selected_register] if CURSOR_HIGH <= s.selected_register <= CURSOR_LOW else 0


@inlined
def start_address(s: State) -> int:
    return (s.crtc[START_HIGH] << 8 | s.crtc[START_LOW]) & ADDRESS_MASK


@inlined
def compare(s: State) -> bool:
    """Act on the counters as a character begins. True if a horizontal sync starts."""
    if s.character == 0:
        s.h_display = 1
        if s.row == 0:
            s.row_address = start_address(s)
        s.address = s.row_address
    if s.character == s.crtc[H_DISPLAYED]:
        s.h_display = 0
        if s.scanline == s.crtc[MAX_SCANLINE]:
            s.row_address = s.address
    if s.row == s.crtc[V_DISPLAYED]:
        s.v_display = 0
    if s.character == s.crtc[H_SYNC_POSITION] and s.h_sync_left == 0:
        s.h_sync_left = s.crtc[SYNC_WIDTHS] & 15
        return s.h_sync_left > 0
    return False


@inlined
def _characters_until(s: State, character: int) -> int:
    return ((character - s.character - 1) & CHARACTER_MASK) + 1


@inlined
def span_to_event(s: State) -> int:
    """How many characters pass, from this one, before any output changes."""
    span = min(
        _characters_until(s, s.crtc[H_TOTAL] + 1),
        _characters_until(s, s.crtc[H_DISPLAYED]),
        _characters_until(s, s.crtc[H_SYNC_POSITION]),
        CHARACTER_MASK + 1 - s.character,
    )
    return min(span, s.h_sync_left) if s.h_sync_left else span


@inlined
def advance(s: State, span: int) -> bool:
    """Count the characters of a span with no event in it. True if the span ends the line."""
    ends_line = s.character + span - 1 == s.crtc[H_TOTAL]
    s.character = 0 if ends_line else (s.character + span) & CHARACTER_MASK
    s.address = (s.address + span) & ADDRESS_MASK
    if s.h_sync_left:
        s.h_sync_left -= span
    return ends_line


@inlined
def next_line(s: State) -> bool:
    """Count a line. True if a vertical sync starts."""
    if s.v_sync_left:
        s.v_sync_left -= 1
    ends_row = s.scanline == s.crtc[MAX_SCANLINE]
    ends_frame = False
    if s.adjust_line or (ends_row and s.row == s.crtc[V_TOTAL]):
        ends_frame = s.adjust_line >= s.crtc[V_ADJUST]
        s.adjust_line += 1
    s.line += 1
    if ends_frame:
        s.line = s.row = s.scanline = s.adjust_line = 0
        s.v_display = 1
    elif ends_row:
        s.row = (s.row + 1) & ROW_MASK
        s.scanline = 0
    else:
        s.scanline = (s.scanline + 1) & SCANLINE_MASK
        return False
    if s.row != s.crtc[V_SYNC_POSITION] or s.v_sync_left:
        return False
    s.v_sync_left = V_SYNC_LINES
    return True
