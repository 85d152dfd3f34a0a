"""The processor's side of the bus. Each access aligns its address and adds its own time.

The work RAMs are inlined. All else is called, and so is any access at which an event is
due, because DMA takes the bus between any two accesses.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import likely
from gbasim.ppu.state import as_int64
from gbasim.system import bus, dma, events, steps, timing, trace, waits
from gbasim.system import state as st
from gbasim.system.state import State

ROM_START = st.ROM_REGION << st.REGION_SHIFT
EWRAM_CYCLES16, EWRAM_CYCLES32 = 3, 6
# How long DMA may hold up one instruction. Channels that repeat can keep the bus for ever.
LONGEST_DMA = 1 << 20


@kernel
def _yield_to_dma(c: State) -> None:
    timing.catch_up(c)
    if c.dma_active and not c.dma_running:
        dma.run(c, c.cycle + LONGEST_DMA)


@inlined
def sync(c: State) -> None:
    """Run the events that are due before an access, and any DMA that they start."""
    if c.cycle >= c.next_sync:
        _yield_to_dma(c)


@inlined
def _ewram_cycles(width: int) -> int:
    return EWRAM_CYCLES32 if width == 4 else EWRAM_CYCLES16


@kernel
def read(c: State, address: int, width: int, sequential: bool) -> int:
    """Any read, as a call."""
    sync(c)
    if 0 <= address - ROM_START < c.rom_size:
        waits.charge_game_pak(c, address, width, sequential)
        return bus.get_rom(c, (address - ROM_START) & -width, width)
    bus.charge(c, address, width, sequential)
    trace.note_access(c, events.READ, address, 0, width)
    return bus.load(c, address, width)


@kernel
def write(c: State, address: int, value: int, width: int, sequential: bool) -> None:
    """Any write, as a call."""
    sync(c)
    bus.charge(c, address, width, sequential)
    trace.note_access(c, events.WRITE, address, value, width)
    steps.note_store(c, steps.CPU_STORE, address, value, width)
    bus.store(c, address, value & ((1 << 8 * width) - 1), width)


@inlined
def _read(c: State, address: int, width: int, sequential: bool) -> int:
    if likely(c.cycle < c.next_sync):
        if address >> st.REGION_SHIFT == st.IWRAM_REGION:
            c.cycle += 1
            return bus.get(c.iwram, address & (st.IWRAM_SIZE - width), width)
        if address >> st.REGION_SHIFT == st.EWRAM_REGION:
            c.cycle += _ewram_cycles(width)
            return bus.get(c.ewram, address & (st.EWRAM_SIZE - width), width)
    return read(c, address, width, sequential)


@inlined
def _put(c: State, ram: np.ndarray, offset: int, value: int, width: int) -> None:
    c.changed_bits |= bus.get(ram, offset, width) ^ value
    bus.put(ram, offset, value, width)


@inlined
def _write(c: State, address: int, value: int, width: int, sequential: bool) -> None:
    is_free = likely(c.cycle < c.next_sync)
    if is_free and address >> st.REGION_SHIFT == st.IWRAM_REGION:
        c.cycle += 1
        _put(c, c.iwram, address & (st.IWRAM_SIZE - width), value, width)
    elif is_free and address >> st.REGION_SHIFT == st.EWRAM_REGION:
        c.cycle += _ewram_cycles(width)
        _put(c, c.ewram, address & (st.EWRAM_SIZE - width), value, width)
    else:
        write(c, address, as_int64(value), width, sequential)


@kernel
def _idle_beside_dma(c: State, cycles: int) -> None:
    """The processor's internal cycles need no bus, so they go on during a transfer."""
    end = c.cycle + cycles
    while c.cycle < end:
        sync(c)
        if c.cycle < end:
            c.cycle = min(end, max(c.cycle + 1, c.next_sync))


@inlined
def idle(c: State, cycles: int) -> None:
    if likely(c.cycle + cycles <= c.next_sync):
        c.cycle += cycles
    else:
        _idle_beside_dma(c, cycles)


@inlined
def read8(c: State, address: int, sequential: bool) -> int:
    return _read(c, address, 1, sequential)


@inlined
def write8(c: State, address: int, value: int, sequential: bool) -> None:
    _write(c, address, value, 1, sequential)


@inlined
def read16(c: State, address: int, sequential: bool) -> int:
    return _read(c, address, 2, sequential)


@inlined
def write16(c: State, address: int, value: int, sequential: bool) -> None:
    _write(c, address, value, 2, sequential)


@inlined
def read32(c: State, address: int, sequential: bool) -> int:
    return _read(c, address, 4, sequential)


@inlined
def write32(c: State, address: int, value: int, sequential: bool) -> None:
    _write(c, address, value, 4, sequential)
