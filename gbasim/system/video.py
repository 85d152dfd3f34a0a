"""The console's side of video memory, and its link to the picture unit.

The console reads its own copy of the palette, VRAM and OAM. Its writes also go into the picture
unit's queue, each with its cycle, and the picture unit draws later, in long spans. That kernel is
called by its address, so it is compiled once for scenes and ROMs.

A write that changes nothing is not sent. Some frames after the last change, the picture unit's
whole state repeats every frame, so whole frames of a still picture need not be drawn.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at, call_at
from beamcore.jit.simd import load_as, store_as
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, HBLANK_START, HEIGHT
from gbasim.ppu import state as ppu
from gbasim.ppu.merge import MERGE_CYCLE
from gbasim.ppu.state import as_int64
from gbasim.system import state as st
from gbasim.system.state import QUEUE_ROWS, State
from gbasim.writes import ADDRESS, CYCLE, VALUE, WIDTH

FLUSH_ROWS = 2048  # a queue this short stays in the host's cache
# A frame for the picture unit's latches and counters to settle, and one for each of its pictures
SETTLING_CYCLES = 3 * CYCLES_PER_FRAME
POINT_BYTES = 8  # of an affine background's reference point


@inlined
def _picture_unit(c: State) -> ppu.State:
    return array_at(c.ppu_address, (1,), ppu.STATE)[0]


@kernel
def flush(c: State, cycle: int) -> None:
    """Let the picture unit draw up to `cycle`."""
    state = array_at(c.ppu_address, (1,), ppu.STATE)
    queue = array_at(c.queue_address, (QUEUE_ROWS, 4), np.int64)
    s = state[0]
    in_mid_line = s.line < HEIGHT and MERGE_CYCLE < s.dot < HBLANK_START  # with pixels half made
    if s.cycle >= c.video_changed + SETTLING_CYCLES and not (s.metering or in_mid_line):
        frames = max(0, cycle - s.cycle) // CYCLES_PER_FRAME
        s.cycle += frames * CYCLES_PER_FRAME
        s.frames += frames
    cycles, zero = max(0, cycle - s.cycle), as_int64(0)
    call_at(c.ppu_kernel, (state, queue, cycles, zero, zero, zero))


@inlined
def _is_wanted(c: State, changes: bool) -> bool:
    """Whether the picture unit must hear of a write. Its meter counts them all."""
    if changes:
        c.video_changed = c.cycle
    return changes or _picture_unit(c).metering != 0


@kernel
def _enqueue(c: State, address: int, value: int, width: int) -> None:
    """Send a write of this cycle to the picture unit."""
    s = _picture_unit(c)
    # An instruction may run past the end of a step, where the picture must wait if it can.
    if s.tail >= FLUSH_ROWS and (c.cycle <= c.step_end or s.tail == QUEUE_ROWS):
        flush(c, c.cycle)
    row = array_at(c.queue_address, (QUEUE_ROWS, 4), np.int64)[s.tail]
    row[CYCLE], row[ADDRESS], row[VALUE], row[WIDTH] = c.cycle, address, value, width
    s.tail += 1


@inlined
def write_register(c: State, address: int, value: int, width: int) -> None:
    """Send an aligned write that `c.io` does not have yet."""
    index = (address - reg.IO) >> 1 & (st.IO_SIZE // 2 - 1)
    old = (c.io[index & ~1] | c.io[index | 1] << 16) >> 8 * (address & 3)
    # Even its old value restarts a reference point.
    restarts = address & -POINT_BYTES in (reg.BG2X, reg.BG3X)
    if _is_wanted(c, restarts or (old ^ value) & ((1 << 8 * width) - 1) != 0):
        _enqueue(c, address, value, width)


@inlined
def background_vram_size(c: State) -> int:
    is_bitmap = c.io[ppu.DISPCNT] & reg.MODE_MASK >= ppu.FIRST_BITMAP_MODE
    return ppu.BITMAP_VRAM_SIZE if is_bitmap else ppu.TILE_VRAM_SIZE


@inlined
def vram_offset(c: State, address: int) -> int:
    """Where an address is in VRAM. The mirror of the sprites' part leaves out a bitmap's share."""
    offset = address & (ppu.VRAM_REPEAT - 1)
    if offset < reg.VRAM_SIZE:
        return offset
    offset -= ppu.VRAM_FOLD
    return offset if offset >= background_vram_size(c) else ppu.NOWHERE


@inlined
def read_word(c: State, address: int) -> int:
    """The word at an aligned address."""
    region = address >> st.REGION_SHIFT
    if region == st.PALETTE_REGION:
        return load_as(c.palette, address & (reg.PALETTE_SIZE - 4), np.uint32)
    if region == st.OAM_REGION:
        return load_as(c.oam, address & (reg.OAM_SIZE - 4), np.uint32)
    offset = vram_offset(c, address & ~3)
    return 0 if offset == ppu.NOWHERE else load_as(c.vram, offset, np.uint32)


@inlined
def _store(memory: np.ndarray, offset: int, value: int, width: int) -> bool:
    """Returns whether that changed the memory."""
    if width == 4:
        old, new = load_as(memory, offset & ~3, np.uint32), value & st.WORD
        store_as(memory, offset & ~3, np.uint32, new)
    else:  # a byte is on both halves of the bus
        old = load_as(memory, offset & ~1, np.uint16)
        new = value & 0xFFFF if width == 2 else (value & 0xFF) * 0x0101
        store_as(memory, offset & ~1, np.uint16, new)
    return new != old


@inlined
def write(c: State, address: int, value: int, width: int) -> None:
    """Write to the palette, VRAM or OAM. The sprites' memories ignore single bytes."""
    region, changes = address >> st.REGION_SHIFT, False
    if region == st.VRAM_REGION:
        offset = vram_offset(c, address)
        if offset != ppu.NOWHERE and (width > 1 or offset < background_vram_size(c)):
            changes = _store(c.vram, offset, value, width)
    elif region == st.PALETTE_REGION:
        changes = _store(c.palette, address & (reg.PALETTE_SIZE - 1), value, width)
    elif width > 1:
        changes = _store(c.oam, address & (reg.OAM_SIZE - 1), value, width)
    if _is_wanted(c, changes):
        _enqueue(c, address, value, width)


@kernel
def send_block(c: State, address: int, size: int, changes: bool) -> None:
    """Give the picture unit a written part of the console's copy at once. Only for V-blank."""
    if not _is_wanted(c, changes):
        return
    flush(c, c.cycle)
    s, region = _picture_unit(c), address >> st.REGION_SHIFT
    offset = address % (ppu.VRAM_REPEAT if region == st.VRAM_REGION else reg.OAM_SIZE)
    if region == st.VRAM_REGION:
        for at in range(np.uint64(offset), np.uint64(offset + size)):
            s.vram[at] = c.vram[at]
    elif region == st.PALETTE_REGION:
        for at in range(offset, offset + size, 2):
            s.colors[at >> 1] = load_as(c.palette, at, np.uint16)
    else:
        for at in range(offset, offset + size, 2):
            s.oam[at >> 1] = load_as(c.oam, at, np.uint16)
        s.oam_loaded = 1
    if s.metering:
        s.meters[s.frames & 1, ppu.BLANK_BYTES, HEIGHT] += size
