"""DMA transfers. The lowest channel that is active has the bus, and the processor waits.

The rules are GBATEK's, with the idle cycles and the latch that nba-emu/hw-test measures. A run of
units that nothing could observe one by one is copied as a block, in the same time.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import address_of, array_at
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT, LINES
from gbasim.ppu.state import VRAM_REPEAT
from gbasim.system import bus, events, steps, timing, trace, video, waits
from gbasim.system import dma_channels as channels
from gbasim.system import state as st
from gbasim.system.state import State

# The picture unit reads no memory between these cycles of a frame. Line 227 draws line 0's sprites.
QUIET_START, QUIET_END = HEIGHT * CYCLES_PER_LINE, (LINES - 1) * CYCLES_PER_LINE
SHORTEST_BLOCK = 8  # units
NO_BURST = 0  # as `c.dma_burst`
DIRECTIONS = np.array([1, -1, 0, 1])  # by a channel's address control


@inlined
def _in_rom(address: int) -> bool:
    return st.ROM_REGION <= address >> st.REGION_SHIFT < st.SAVE_REGION


@inlined
def _steps(c: State, channel: int, width: int) -> tuple[int, int]:
    """How far the source and the destination move after each unit."""
    control = channels.control(c, channel)
    source = DIRECTIONS[control >> channels.SOURCE_SHIFT & 3]
    destination = DIRECTIONS[control >> channels.DESTINATION_SHIFT & 3]
    return width * source, 0 if channels.feeds_sound(c, channel) else width * destination


@inlined
def _continue_burst(c: State, address: int, reached: int, size: int) -> None:
    c.dma_burst = reached + size if (address + size) % waits.ROM_PAGE_SIZE else NO_BURST


@kernel
def _charge(c: State, address: int, width: int) -> int:
    """Spend an access's time, and return the address that it reaches.

    The Game Pak takes an address only at the start of a burst, and then counts up by itself,
    whichever way the channel counts. A burst ends with a page of the ROM.
    """
    follows = _in_rom(address) and c.dma_burst != NO_BURST
    reached = address & -waits.ROM_PAGE_SIZE | c.dma_burst % waits.ROM_PAGE_SIZE & -width
    if not follows:
        reached = address
    bus.charge(c, reached, width, follows)
    if _in_rom(address):
        _continue_burst(c, address, reached, width)
    return reached


@inlined
def _latch(c: State, channel: int, value: int, width: int) -> None:
    c.dma_bus = c.dma_latch[channel] = value if width == 4 else value * bus.BOTH_HALVES


@inlined
def _move_unit(c: State, channel: int, source: int, destination: int, width: int) -> None:
    trace.note_access(c, events.READ, source, 0, width)
    if source >> st.REGION_SHIFT >= st.EWRAM_REGION:
        _latch(c, channel, bus.load(c, _charge(c, source, width), width), width)
    else:  # DMA cannot read the BIOS, and writes what this channel read last
        c.cycle += 1
    _charge(c, destination, width)
    value = c.dma_latch[channel]
    if width == 2:
        value = value >> 8 * (destination & 2) & 0xFFFF
    trace.note_access(c, events.WRITE, destination, value, width)
    steps.note_store(c, steps.DMA_STORE, destination, value, width)
    bus.store(c, destination, value, width)


@kernel
def _plain_memory(c: State, address: int) -> tuple[int, int]:
    """The host's address of a byte of RAM or ROM, and how many bytes follow it evenly, if any."""
    region = address >> st.REGION_SHIFT
    if _in_rom(address) and not bus.is_eeprom(c, address):
        offset, in_page = address & (st.ROM_SIZE - 1), -address & (waits.ROM_PAGE_SIZE - 1)
        return c.rom_address + offset, min(c.rom_size - offset, in_page)
    if region == st.EWRAM_REGION:
        start, offset, size = address_of(c.ewram), address % st.EWRAM_SIZE, st.EWRAM_SIZE
    elif region == st.IWRAM_REGION:
        start, offset, size = address_of(c.iwram), address % st.IWRAM_SIZE, st.IWRAM_SIZE
    elif region == st.PALETTE_REGION:
        start, offset, size = address_of(c.palette), address % reg.PALETTE_SIZE, reg.PALETTE_SIZE
    elif region == st.VRAM_REGION:
        start, offset, size = address_of(c.vram), address % VRAM_REPEAT, reg.VRAM_SIZE
    elif region == st.OAM_REGION:
        start, offset, size = address_of(c.oam), address % reg.OAM_SIZE, reg.OAM_SIZE
    else:
        return 0, 0
    return start + offset, size - offset


@inlined
def _is_video(address: int) -> bool:
    return st.PALETTE_REGION <= address >> st.REGION_SHIFT <= st.OAM_REGION


@kernel
def _move_block(c: State, channel: int, source: int, destination: int, width: int) -> int:
    """Move all the units that fit before anything else can happen. Returns how many."""
    source_step, destination_step = _steps(c, channel, width)
    if source_step < 0 or destination_step <= 0 or _in_rom(destination):
        return 0
    if _in_rom(source) and (source != c.dma_burst or source_step == 0):
        return 0
    if c.stepping or (c.tracing and _is_video(destination)):
        return 0
    time = min(c.next_due, c.step_end) - c.cycle
    if _is_video(source) or _is_video(destination):
        position = c.cycle % CYCLES_PER_FRAME
        time = min(time, QUIET_END - position) if position >= QUIET_START else 0
    if time <= 0:
        return 0
    region = destination >> st.REGION_SHIFT
    unit = waits.cycles(c, source >> st.REGION_SHIFT, width, True)
    unit += waits.cycles(c, region, width, True)
    read_at, readable = _plain_memory(c, source)
    write_at, writable = _plain_memory(c, destination)
    count = min(c.dma_left[channel], time // unit, min(readable, writable) // width)
    if count <= 0:
        return 0
    old, new = array_at(read_at, (readable,), np.uint8), array_at(write_at, (writable,), np.uint8)
    value = changed_bits = 0
    for n in range(count):  # in order, since the two may overlap
        value = bus.get(old, n * source_step, width)
        changed_bits |= value ^ bus.get(new, n * width, width)
        bus.put(new, n * width, value, width)
    _latch(c, channel, value, width)
    if _in_rom(source):
        _continue_burst(c, source, source, count * width)
    if _is_video(destination):
        video.send_block(c, destination, count * width, changed_bits != 0)
    c.cycle += count * unit
    return count


@inlined
def _advance(c: State, channel: int) -> None:
    """Move a channel on by one unit or more."""
    width = channels.unit_size(c, channel)
    source_step, destination_step = _steps(c, channel, width)
    source, destination = c.dma_source[channel] & -width, c.dma_destination[channel] & -width
    count = 0
    if c.dma_left[channel] >= SHORTEST_BLOCK:
        count = _move_block(c, channel, source, destination, width)
    if count == 0:
        _move_unit(c, channel, source, destination, width)
        count = 1
    c.dma_source[channel] = (source + count * source_step) & channels.ALL_ADDRESSES
    c.dma_destination[channel] = (destination + count * destination_step) & channels.ALL_ADDRESSES
    c.dma_left[channel] = max(0, c.dma_left[channel] - count)


@kernel
def run(c: State, limit: int) -> None:
    """Give the bus to the active channels until they are done, or until cycle `limit`."""
    logged = -1
    if not c.dma_running:
        c.dma_running, c.dma_burst = 1, NO_BURST
        c.cycle += 1
        timing.catch_up(c)
    while c.dma_active:
        if c.cycle >= limit:
            return
        channel = 0
        while not c.dma_active >> channel & 1:
            channel += 1
        if channel != c.dma_channel:
            c.dma_channel, c.dma_burst = channel, NO_BURST
        if channel != logged:
            trace.note(c, events.DMA_START, c.dma_destination[channel], channel, 0)
            logged = channel
        _advance(c, channel)
        timing.catch_up(c)
        if c.dma_left[channel] == 0:
            channels.finish(c, channel)
            timing.reschedule(c)
    c.cycle += 1
    c.dma_running, c.dma_end, c.code_size = 0, c.cycle, 0
    trace.note(c, events.DMA_END, 0, 0, 0)
    timing.catch_up(c)
