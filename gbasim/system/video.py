"""The console's side of video memory, and its link to the picture unit.

The console reads its own copy of the palette, VRAM and OAM. Its writes also go into the picture
unit's queue, each with its cycle, and the picture unit draws later, in long spans. That kernel is
called by its address, so it is compiled once for scenes and ROMs.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at, call_at
from beamcore.jit.simd import load_as, store_as
from gbasim import registers as reg
from gbasim.clock import HEIGHT
from gbasim.ppu import state as ppu
from gbasim.ppu.state import as_int64
from gbasim.system import state as st
from gbasim.system.state import QUEUE_ROWS, State
from gbasim.writes import ADDRESS, CYCLE, VALUE, WIDTH

FLUSH_ROWS = 2048  # a queue this short stays in the host's cache


@inlined
def _picture_unit(c: State) -> ppu.State:
    return array_at(c.ppu_address, (1,), ppu.STATE)[0]


@kernel
def flush(c: State, cycle: int) -> None:
    """Let the picture unit draw up to `cycle`."""
    state = array_at(c.ppu_address, (1,), ppu.STATE)
    queue = array_at(c.queue_address, (QUEUE_ROWS, 4), np.int64)
    cycles, zero = max(0, cycle - state[0].cycle), as_int64(0)
    call_at(c.ppu_kernel, (state, queue, cycles, zero, zero, zero))


@inlined
def enqueue(c: State, address: int, value: int, width: int) -> None:
    """Send a write of this cycle to the picture unit."""
    s = _picture_unit(c)
    # An instruction may run past the end of a step, where the picture must wait if it can.
    if s.tail >= FLUSH_ROWS and (c.cycle <= c.step_end or s.tail == QUEUE_ROWS):
        flush(c, c.cycle)
    row = array_at(c.queue_address, (QUEUE_ROWS, 4), np.int64)[s.tail]
    row[CYCLE], row[ADDRESS], row[VALUE], row[WIDTH] = c.cycle, address, value, width
    s.tail += 1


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
def _store(memory: np.ndarray, offset: int, value: int, width: int) -> None:
    if width == 4:
        store_as(memory, offset & ~3, np.uint32, value)
    else:  # a byte is on both halves of the bus
        store_as(memory, offset & ~1, np.uint16, value if width == 2 else (value & 0xFF) * 0x0101)


@inlined
def write(c: State, address: int, value: int, width: int) -> None:
    """Write to the palette, VRAM or OAM. The sprites' memories ignore single bytes."""
    region = address >> st.REGION_SHIFT
    if region == st.VRAM_REGION:
        offset = vram_offset(c, address)
        if offset != ppu.NOWHERE and (width > 1 or offset < background_vram_size(c)):
            _store(c.vram, offset, value, width)
    elif region == st.PALETTE_REGION:
        _store(c.palette, address & (reg.PALETTE_SIZE - 1), value, width)
    elif width > 1:
        _store(c.oam, address & (reg.OAM_SIZE - 1), value, width)
    enqueue(c, address, value, width)


@kernel
def send_block(c: State, address: int, size: int) -> None:
    """Give the picture unit a changed part of the console's copy at once. Only for V-blank."""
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
