"""The bus: mirrors, byte writes, and which units must catch up before a write lands.

Units run only when something that they read is about to change, so a write that changes nothing,
or that a unit does not read, does not split its span. The address rules are GBATEK's and
NanoBoyAdvance's. Not modelled: wait states, and stalls while the picture unit uses a memory.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import load_as
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_LINE, HBLANK_START, HEIGHT
from gbasim.ppu import state as st
from gbasim.ppu.backgrounds import run_backgrounds
from gbasim.ppu.display import in_bitmap_mode
from gbasim.ppu.effects import is_plain, output_colors, output_plain_line
from gbasim.ppu.merge import MERGE_CYCLE, choose_layers
from gbasim.ppu.sprites import START_CYCLE, index_entry, run_sprites
from gbasim.ppu.state import State
from gbasim.ppu.windows import run_windows

REGION_SHIFT = 24

BACKGROUNDS, SPRITES, WINDOWS, MERGE = 1, 2, 4, 8
EVERYTHING = BACKGROUNDS | SPRITES | WINDOWS | MERGE


def _readers() -> np.ndarray:
    """The units that read each register in mid-line."""
    readers = np.zeros(st.REGISTERS, np.int64)
    readers[st.DISPCNT] = EVERYTHING
    readers[st.BG0CNT : st.BG0HOFS] = BACKGROUNDS | MERGE
    readers[st.BG0HOFS : st.BG2PA] = BACKGROUNDS
    for stride in (0, st.AFFINE_STRIDE):
        readers[[st.BG2PA + stride, st.BG2PC + stride]] = BACKGROUNDS
    readers[[st.WIN0H, st.WIN1H]] = WINDOWS
    readers[st.WININ :] = readers[st.GREENSWAP] = MERGE
    return readers


def _point_bits() -> np.ndarray:
    """The bit of `s.point_written` that each half of BG2X, BG2Y, BG3X and BG3Y sets."""
    points = np.zeros(st.REGISTERS, np.int64)
    for n in range(4):
        points[st.BG2X + st.AFFINE_STRIDE * (n >> 1) + 2 * (n & 1) :][:2] = 1 << n
    return points


READERS, POINT_BITS = _readers(), _point_bits()


@inlined
def _output(s: State, cycle: int, stable_until: int) -> None:
    if s.layers_done <= MERGE_CYCLE and cycle >= HBLANK_START and is_plain(s):
        output_plain_line(s)
        s.layers_done = s.colors_done = cycle
    else:
        if s.layers_done < cycle:
            choose_layers(s, stable_until)
        output_colors(s, cycle)


@inlined
def finish_line(s: State) -> None:
    """The fast path of `catch_up`, for every unit at the end of a line."""
    run_backgrounds(s, CYCLES_PER_LINE)
    run_windows(s, CYCLES_PER_LINE)
    run_sprites(s, CYCLES_PER_LINE)
    if s.line < HEIGHT and s.colors_done < HBLANK_START:
        _output(s, CYCLES_PER_LINE, CYCLES_PER_LINE)


@kernel
def catch_up(s: State, units: int, stable_until: int) -> None:
    """Bring some units to the present cycle.

    Nothing but the palette changes before cycle `stable_until`, so layers may be chosen that far.
    """
    cycle = s.dot
    if units & MERGE and s.line < HEIGHT and s.colors_done < min(cycle, HBLANK_START):
        if s.layers_done < cycle:
            run_backgrounds(s, stable_until)
            run_windows(s, stable_until)
            run_sprites(s, min(stable_until, START_CYCLE))
        _output(s, cycle, stable_until)
    if units & BACKGROUNDS:
        run_backgrounds(s, cycle)
    if units & WINDOWS:
        run_windows(s, cycle)
    if units & SPRITES:
        run_sprites(s, cycle)


@inlined
def latch_line_start(s: State) -> None:
    """Latch the values that are read during cycle 0, and so see a write in that cycle."""
    s.obj_mosaic_height = (s.io[st.MOSAIC] >> 12) + 1


@inlined
def write_register(s: State, index: int, value: int) -> None:
    """Give a register a 16-bit value in the present cycle."""
    readers = READERS[index]
    is_read = readers != 0 and (readers != BACKGROUNDS or s.backgrounds_done < s.dot)
    if is_read and value != s.io[index]:
        catch_up(s, readers, s.dot)
    s.io[index] = value
    s.point_written |= POINT_BITS[index]
    if s.dot == 0:
        latch_line_start(s)
        if index == st.DISPSTAT:
            s.early_match = value >> 8 == s.line


@kernel
def _write_vram(s: State, offset: int, value: int, is_byte: bool) -> None:
    boundary = st.BITMAP_VRAM_SIZE if in_bitmap_mode(s) else st.TILE_VRAM_SIZE
    if offset >= reg.VRAM_SIZE:
        offset -= st.VRAM_FOLD
        if offset < boundary:
            return
    if (is_byte and offset >= boundary) or load_as(s.vram, offset, np.uint16) == value:
        return
    catch_up(s, BACKGROUNDS if offset < boundary else SPRITES, s.dot)
    s.vram[offset], s.vram[offset + 1] = value & 0xFF, value >> 8


@inlined
def _write_halfword(s: State, address: int, value: int, mask: int, stable_until: int) -> None:
    region = address >> REGION_SHIFT << REGION_SHIFT
    if region == reg.IO:
        if address - reg.IO < reg.IO_SIZE:
            index = (address - reg.IO) >> 1
            write_register(s, index, (s.io[index] & ~mask) | (value & mask))
    elif region == reg.PALETTE:
        index = (address & (reg.PALETTE_SIZE - 1)) >> 1
        if s.colors[index] != value:
            catch_up(s, MERGE, stable_until)
            s.colors[index] = value
    elif region == reg.VRAM:
        _write_vram(s, address & (st.VRAM_REPEAT - 1), value, mask != 0xFFFF)
    elif region == reg.OAM and mask == 0xFFFF:
        index = (address & (reg.OAM_SIZE - 1)) >> 1
        if s.oam[index] != value:
            if s.sprites_done < s.dot:
                catch_up(s, SPRITES, s.dot)
            s.oam[index] = value
            if index & 3 < 3:
                index_entry(s, index >> 2)


@kernel
def measure(s: State, address: int, width: int) -> None:
    """Count a write of the present cycle in the meter."""
    meter, row = s.meters[s.frames & 1], min(s.line, HEIGHT)
    if row == HEIGHT or s.dot >= HBLANK_START:
        meter[st.BLANK_BYTES, row] += width
        return
    if meter[st.DRAW_WRITES, row] == 0:
        meter[st.FIRST_ADDRESS, row] = address
    meter[st.DRAW_WRITES, row] += 1


@kernel
def write(s: State, address: int, value: int, width: int, stable_until: int) -> None:
    """Land a write in the present cycle. One to an address with no video hardware does nothing."""
    mask = 0xFFFF
    if width == 1:  # a byte is on both halves of the bus
        value, mask = (value & 0xFF) * 0x0101, 0xFF << 8 * (address & 1)
    address &= ~3 if width == 4 else ~1
    _write_halfword(s, address, value & 0xFFFF, mask, stable_until)
    if width == 4:
        _write_halfword(s, address + 2, (value >> 16) & 0xFFFF, mask, stable_until)
