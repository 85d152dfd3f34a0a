"""The fast path for a standard line: display, border, sync and border, with no visible write.

It leaves the state as the scheduler's spans would, without searching for each next event.
"""

import numpy as np

from beamcore.jit import inlined
from cpcsim.hardware import BLOCK_BYTES
from cpcsim.video import crtc, gate_array, monitor, pixels
from cpcsim.video.state import MAX_BEAM_X, MAX_BEAM_Y, MIN_BEAM_X, State


@inlined
def standard_lines(s: State, limit: int) -> int:
    """How many standard lines fit in `limit` cycles, before the monitor's own flyback."""
    if s.character or s.h_sync_left or s.mode_delay or s.mode != s.next_mode:
        return 0
    length, sync = s.crtc[crtc.H_TOTAL] + 1, s.crtc[crtc.H_SYNC_POSITION]
    width = s.crtc[crtc.SYNC_WIDTHS] & 15
    locked = MIN_BEAM_X <= length <= MAX_BEAM_X and s.beam_x == length - sync
    in_order = 0 < s.crtc[crtc.H_DISPLAYED] <= sync < length - max(width, gate_array.MODE_DELAY + 1)
    if limit < length or not (locked and in_order and 0 < width <= monitor.LEFT):
        return 0
    return min(limit // length, MAX_BEAM_Y - 1 - s.beam_y)


@inlined
def in_flyback(s: State, cycle: int) -> bool:
    """Whether a cycle of this line comes after its last pixel and before the next line's first."""
    offset = cycle - s.cycle
    last = max(monitor.LEFT + monitor.COLUMNS - s.beam_x, s.crtc[crtc.H_DISPLAYED])
    return last <= offset <= s.crtc[crtc.H_SYNC_POSITION] + monitor.LEFT


@inlined
def bytes_read(s: State) -> tuple[int, int, int]:
    """Where in RAM a standard line's first and last characters are, and its length in bytes."""
    address = crtc.start_address(s) if s.row == 0 else s.row_address
    shown = s.crtc[crtc.H_DISPLAYED]
    return pixels.ram_address(s, address), pixels.ram_address(s, address + shown - 1), 2 * shown


@inlined
def is_among(read: tuple[int, int, int], address: int) -> bool:
    """Whether `bytes_read` may hold an address. A line can wrap, into its own block or another."""
    first, last, length = read
    in_block = (address ^ first) < BLOCK_BYTES or (address ^ last) < BLOCK_BYTES
    return in_block and (address - first) & BLOCK_BYTES - 1 < length


@inlined
def run_to_flyback(s: State, ram: np.ndarray, canvas: np.ndarray) -> None:
    """Draw a standard line's display and right border. Its sync falls outside the picture."""
    length, shown = s.crtc[crtc.H_TOTAL] + 1, s.crtc[crtc.H_DISPLAYED]
    crtc.compare(s)
    monitor.show(s, ram, canvas, shown)
    monitor.show_border(s, canvas, s.beam_y, s.beam_x + shown, length)


@inlined
def run_from_flyback(s: State, canvas: np.ndarray) -> None:
    """Draw the next line's left border, and count the line up to its last character's end."""
    length, shown = s.crtc[crtc.H_TOTAL] + 1, s.crtc[crtc.H_DISPLAYED]
    monitor.show_border(s, canvas, s.beam_y + 1, monitor.LEFT, s.beam_x)
    s.h_display = 0
    if s.scanline == s.crtc[crtc.MAX_SCANLINE]:
        s.row_address = (s.address + shown) & crtc.ADDRESS_MASK
    s.address = (s.address + length) & crtc.ADDRESS_MASK
    pass_time(s)
    gate_array.end_h_sync(s)


@inlined
def pass_time(s: State) -> None:
    """Move the clock and the beam on by a standard line."""
    s.beam_y += 1
    s.cycle += s.crtc[crtc.H_TOTAL] + 1
