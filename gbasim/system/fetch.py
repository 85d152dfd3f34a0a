"""Opcode fetches, which are most of the processor's accesses.

The stretch of memory that code last came from is remembered as the code window: the BIOS, one
mirror of a work RAM, or one page of the ROM. A fetch inside it need not consult the memory map.
Whatever changes how such a fetch is timed closes the window, by clearing `c.code_size`.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.scalar import likely
from gbasim.ppu.state import as_int64
from gbasim.system import bus, memory, waits
from gbasim.system import state as st
from gbasim.system.ports import WAITCNT
from gbasim.system.state import State

# `c.code_kind`: wait states alone, the ROM with its prefetch buffer on, or the BIOS
PLAIN, PREFETCHED, LATCHED = range(3)


@inlined
def _set_window(c: State, address: int, host: int, size: int, kind: int) -> None:
    """To the aligned `size` bytes around `address`, which the host keeps from `host` on."""
    c.code_start, c.code_size, c.code_host, c.code_kind = address & -size, size, host, kind
    region = address >> st.REGION_SHIFT
    for sequential in range(2):
        c.code_cycles[0, sequential] = waits.cycles(c, region, 2, sequential == 1)
        c.code_cycles[1, sequential] = waits.cycles(c, region, 4, sequential == 1)


@inlined
def _open_window(c: State, address: int) -> None:
    region, offset = address >> st.REGION_SHIFT, address & (st.ROM_SIZE - 1)
    if st.ROM_REGION <= region < st.EEPROM_REGION and offset < c.rom_size:
        page = offset & -waits.ROM_PAGE_SIZE
        kind = PREFETCHED if c.io[WAITCNT] & waits.PREFETCH_ON else PLAIN
        _set_window(c, address, c.rom_address + page, waits.ROM_PAGE_SIZE, kind)
        c.code_size = min(c.code_size, c.rom_size - page)
    elif region == st.IWRAM_REGION:
        _set_window(c, address, as_int64(c.iwram.ctypes.data), st.IWRAM_SIZE, PLAIN)
    elif region == st.EWRAM_REGION:
        _set_window(c, address, as_int64(c.ewram.ctypes.data), st.EWRAM_SIZE, PLAIN)
    elif address < st.BIOS_SIZE:
        _set_window(c, address, as_int64(c.bios.ctypes.data), st.BIOS_SIZE, LATCHED)
    else:
        c.code_size = 0


@inlined
def _in_window(c: State, address: int) -> bool:
    return bool(np.uint64(address - c.code_start) < np.uint64(c.code_size))


@inlined
def _opcode(c: State, address: int, width: int) -> int:
    window = array_at(c.code_host, (c.code_size,), np.uint8)
    return bus.get(window, (address - c.code_start) & -width, width)


@inlined
def _fetch_in_window(c: State, address: int, width: int, sequential: int) -> int:
    opcode, row = _opcode(c, address, width), width // 4
    if c.code_kind == PLAIN:
        c.cycle += c.code_cycles[row, sequential & 1]
    elif likely(address == c.prefetch_address) and likely(c.code_kind == PREFETCHED):
        waits.take_prefetched(c, address, width, c.code_cycles[row, 1])
    elif c.code_kind == PREFETCHED:
        waits.stop_prefetch(c)
        c.cycle += c.code_cycles[row, sequential & 1]
        waits.start_prefetch(c, address, width, c.code_cycles[row, 1])
    else:
        c.cycle += 1
        c.bios_latch = _opcode(c, address, 4)
    return opcode


@kernel
def _fetch_anywhere(c: State, address: int, width: int, sequential: int) -> int:
    memory.sync(c)
    _open_window(c, address)
    if st.ROM_REGION <= address >> st.REGION_SHIFT < st.SAVE_REGION:
        waits.charge_rom_fetch(c, address & -width, width, sequential != 0)
    elif c.code_size:
        return _fetch_in_window(c, address, width, sequential)
    else:
        bus.charge(c, address, width, sequential != 0)
    return _opcode(c, address, width) if c.code_size else bus.load(c, address, width)


@inlined
def fetch_first(c: State, address: int, width: int, sequential: int) -> int:
    """An instruction's first access, at which the caller has seen that no event is due."""
    if likely(_in_window(c, address)):
        return _fetch_in_window(c, address, width, sequential)
    return _fetch_anywhere(c, address, width, sequential)


@inlined
def fetch(c: State, address: int, width: int, sequential: int) -> int:
    if likely(_in_window(c, address) and c.cycle < c.next_sync):
        return _fetch_in_window(c, address, width, sequential)
    return _fetch_anywhere(c, address, width, sequential)
