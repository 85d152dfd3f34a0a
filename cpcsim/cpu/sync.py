"""Keeps the video behind the processor for as long as neither could tell.

After each catch-up, `due` is set to the first moment at which the chips could change something that
the processor sees: an interrupt, the vertical sync, or a queued write. It is never past the end of
the character row, so the bytes that the beam reads until then are one short range, and only a write
into that range makes the video catch up sooner.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at, call_at, record_array_at
from cpcsim import memory
from cpcsim.bus import TIME
from cpcsim.hardware import BLOCK_BYTES, FRAME_HEIGHT, FRAME_WIDTH, RAM_BYTES
from cpcsim.video import crtc, gate_array
from cpcsim.video.state import STATE, State
from cpcsim.z80_state import Cpu

_CANVAS_ITEMS = 2 * FRAME_HEIGHT * FRAME_WIDTH // 8
_BASE_BANKS = 0b1111


@inlined
def chips(z: Cpu) -> State:
    return record_array_at(z.chips, STATE)[0]


@kernel
def catch_up(z: Cpu, cycle: int) -> None:
    """Run the video to a cycle, landing queued writes on the way."""
    ram = array_at(z.memory, (RAM_BYTES,), np.uint8)
    canvas = array_at(z.canvas, (_CANVAS_ITEMS,), np.uint64)
    queue = array_at(z.queue, (z.queue_rows, 4), np.int64)
    call_at(z.run_video, (record_array_at(z.chips, STATE), ram, canvas, queue, cycle))
    look_ahead(z)


@kernel
def look_ahead(z: Cpu) -> None:
    """Take in the state of the chips, which have caught up, and plan the next catch-up."""
    s = chips(z)
    map_memory(z, s)
    z.screen_bank = crtc.start_address(s) >> 12
    z.logged_banks = z.traced_banks | (1 << z.screen_bank if z.log_rows else 0)
    z.interrupt = s.interrupt_request
    due = s.cycle + min(_watch_row(z, s), _cycles_without_interrupt(s))
    if s.queue_head < s.queue_tail:
        due = min(due, array_at(z.queue, (z.queue_rows, 4), np.int64)[s.queue_head, TIME])
    z.due, z.limit = 4 * min(due, z.until), 0


@inlined
def map_memory(z: Cpu, s: State) -> None:
    for page in range(4):
        offset = (memory.BANKS[s.ram_configuration, page] - page) * memory.PAGE_BYTES
        z.read_offsets[page] = z.write_offsets[page] = offset
    if s.lower_rom_enabled:
        z.read_offsets[0] = memory.LOWER_ROM
    if s.upper_rom_enabled:
        z.read_offsets[3] = memory.UPPER_ROM - 3 * memory.PAGE_BYTES


@inlined
def _rest_of_line(s: State) -> int:
    return ((s.crtc[crtc.H_TOTAL] - s.character) & crtc.CHARACTER_MASK) + 1


@inlined
def _watch_row(z: Cpu, s: State) -> int:
    """Note the bytes that the beam may read next. Returns for how many cycles that holds."""
    length = s.crtc[crtc.H_TOTAL] + 1
    if s.character >= length:  # the counter has missed its total, and will wrap
        z.watched_start, z.watched_bytes, z.watched_banks = 0, BLOCK_BYTES, _BASE_BANKS
        return _rest_of_line(s)
    next_start = crtc.start_address(s) if s.row == 0 else s.row_address
    start = (s.address - s.character) & crtc.ADDRESS_MASK if s.character else next_start
    end = (start + length) & crtc.ADDRESS_MASK
    z.watched_start, z.watched_bytes = 2 * start, 2 * length
    z.watched_banks = 1 << (start >> 12) | 1 << (end >> 12) if s.v_display else 0
    lines = (s.crtc[crtc.MAX_SCANLINE] - s.scanline) & crtc.SCANLINE_MASK
    if s.adjust_line or start != next_start:
        lines = 0
    if s.v_sync_left:
        lines = min(lines, s.v_sync_left - 1)
    return _rest_of_line(s) + lines * length


@inlined
def _cycles_without_interrupt(s: State) -> int:
    """The soonest that an interrupt can come in this row. They come as a horizontal sync ends."""
    if s.h_sync_left:
        return s.h_sync_left
    syncs = gate_array.INTERRUPT_LINES - s.interrupt_lines
    if s.interrupt_delay:
        syncs = min(syncs, s.interrupt_delay)
    position = s.crtc[crtc.H_SYNC_POSITION]
    to_sync = min((position - s.character) & crtc.CHARACTER_MASK, _rest_of_line(s) + position)
    width = max(s.crtc[crtc.SYNC_WIDTHS] & 15, 1)
    return to_sync + width + (syncs - 1) * (s.crtc[crtc.H_TOTAL] + 1)
