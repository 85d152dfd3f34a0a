"""The memory map, as the processor and DMA both see it: mirrors, open bus and BIOS protection.

The rules are GBATEK's. `charge` spends an access's time, and then `load` or `store` makes it.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.simd import load_as, store_as
from gbasim import registers as reg
from gbasim.system import contention, debug_log, io, timing, video, waits
from gbasim.system import state as st
from gbasim.system.cartridge.eeprom import read_eeprom, write_eeprom
from gbasim.system.cartridge.saves import read_save, write_save
from gbasim.system.state import State

BOTH_HALVES = 0x0001_0001
EVERY_BYTE = 0x0101_0101


@inlined
def get(memory: np.ndarray, offset: int, width: int) -> int:
    """The `width` bytes at an offset."""
    if width == 4:
        return load_as(memory, offset, np.uint32)
    return load_as(memory, offset, np.uint16) if width == 2 else load_as(memory, offset, np.uint8)


@inlined
def put(memory: np.ndarray, offset: int, value: int, width: int) -> None:
    if width == 4:
        store_as(memory, offset, np.uint32, value)
    elif width == 2:
        store_as(memory, offset, np.uint16, value)
    else:
        store_as(memory, offset, np.uint8, value)


@inlined
def get_rom(c: State, offset: int, width: int) -> int:
    return get(array_at(c.rom_address, (c.rom_size,), np.uint8), offset, width)


@inlined
def is_eeprom(c: State, address: int) -> bool:
    return address >> st.REGION_SHIFT == st.EEPROM_REGION and 0 < c.eeprom_start <= address


@inlined
def _part(word: int, address: int, width: int) -> int:
    """The bytes of a word that an access takes."""
    return word >> 8 * (address & 3 & -width) & ((1 << 8 * width) - 1)


@kernel
def memory_word(c: State, address: int) -> int:
    """The word around an address of the BIOS, a RAM or the ROM; elsewhere 0."""
    region = address >> st.REGION_SHIFT
    if st.ROM_REGION <= region < st.SAVE_REGION:
        offset = address & (st.ROM_SIZE - 4)
        if offset < c.rom_size:
            return get_rom(c, offset, 4)
        return (offset >> 1 & 0xFFFF) * BOTH_HALVES + 0x1_0000  # the address is still on the bus
    if region == st.IWRAM_REGION:
        return get(c.iwram, address & (st.IWRAM_SIZE - 4), 4)
    if region == st.EWRAM_REGION:
        return get(c.ewram, address & (st.EWRAM_SIZE - 4), 4)
    if st.PALETTE_REGION <= region <= st.OAM_REGION:
        return video.read_word(c, address)
    return get(c.bios, address & (st.BIOS_SIZE - 4), 4) if address < st.BIOS_SIZE else 0


@kernel
def _open_bus(c: State) -> int:
    """The last word that was on the bus, which is what an unmapped address reads as."""
    if c.dma_running or c.cycle == c.dma_end + 1:
        return c.dma_bus
    if not c.thumb:
        return c.pipeline[1]
    before, last = c.pipeline[0] & 0xFFFF, c.pipeline[1] & 0xFFFF
    region = c.r[15] >> st.REGION_SHIFT
    if region in (st.BIOS_REGION, st.OAM_REGION):
        return memory_word(c, c.r[15])
    if region == st.IWRAM_REGION:  # a fetch drives only its own half of the bus
        return last << 16 | before if c.r[15] & 2 else before << 16 | last
    return last * BOTH_HALVES


@kernel
def _read_register(c: State, address: int) -> int:
    if debug_log.answers(c, address & ~1):
        return debug_log.SWITCHED_ON
    value = io.read(c, (address - reg.IO) >> 1)
    return _part(_open_bus(c), address, 2) if value == io.OPEN_BUS else value


@inlined
def _read_io(c: State, address: int, width: int) -> int:
    timing.catch_up(c)
    if width == 4:
        return _read_register(c, address & ~3) | _read_register(c, address | 2) << 16
    return _part(_read_register(c, address), address & 1, width)


@kernel
def _write_io(c: State, address: int, value: int, width: int) -> None:
    timing.catch_up(c)
    address &= -width
    index = (address - reg.IO) >> 1
    if debug_log.is_log(address):
        debug_log.write_log(c, address, value, width)
    elif address < reg.IO + reg.IO_SIZE:
        video.write_register(c, address, value, width)
    if width == 1:
        io.write(c, index, (value & 0xFF) * 0x0101, 0xFF << 8 * (address & 1))
    else:
        io.write(c, index, value & 0xFFFF, 0xFFFF)
        if width == 4:
            io.write(c, index + 1, value >> 16 & 0xFFFF, 0xFFFF)
    timing.reschedule(c)


@kernel
def charge(c: State, address: int, width: int, sequential: bool) -> None:
    """Spend the time of a data access."""
    region = address >> st.REGION_SHIFT
    if region >= st.REGIONS:
        c.cycle += 1
    elif region >= st.ROM_REGION:
        waits.charge_game_pak(c, address, width, sequential)
    elif st.PALETTE_REGION <= region <= st.VRAM_REGION:
        contention.wait_for_halfword(c, address)
        if width == 4:
            contention.wait_for_halfword(c, address)
    else:
        c.cycle += waits.cycles(c, region, width, sequential)


@kernel
def load(c: State, address: int, width: int) -> int:
    region = address >> st.REGION_SHIFT
    if region == st.IO_REGION:
        return _read_io(c, address, width)
    if address < st.BIOS_SIZE:  # only its own code may read it
        word = memory_word(c, address) if c.r[15] < st.BIOS_SIZE else c.bios_latch
    elif not st.EWRAM_REGION <= region < st.REGIONS:
        word = _open_bus(c)
    elif region >= st.SAVE_REGION:  # its bus is one byte wide
        word = (read_save(c, address) & 0xFF) * EVERY_BYTE
    elif is_eeprom(c, address):
        c.stable_until = 0
        word = (read_eeprom(c) & 1) * BOTH_HALVES
    else:
        word = memory_word(c, address)
    return _part(word, address, width)


@inlined
def inspect(c: State, address: int, width: int) -> int:
    """What `load` would give, but with no effect. So the EEPROM only says that it is ready."""
    return 1 if is_eeprom(c, address) else load(c, address, width)


@kernel
def store(c: State, address: int, value: int, width: int) -> None:
    c.stable_until = 0
    region = address >> st.REGION_SHIFT
    if region == st.IO_REGION:
        _write_io(c, address, value, width)
    elif st.PALETTE_REGION <= region <= st.OAM_REGION:
        video.write(c, address, value, width)
    elif region == st.IWRAM_REGION:
        put(c.iwram, address & (st.IWRAM_SIZE - width), value, width)
    elif region == st.EWRAM_REGION:
        put(c.ewram, address & (st.EWRAM_SIZE - width), value, width)
    elif st.SAVE_REGION <= region < st.REGIONS:
        write_save(c, address, value >> 8 * (address & (width - 1)) & 0xFF)
    elif is_eeprom(c, address):
        write_eeprom(c, value & 0xFFFF)
