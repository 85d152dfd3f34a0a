"""The processor's side of the bus. Each access aligns its address and adds its own time."""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.simd import load_as, store_as
from gbasim.system import state as st
from gbasim.system.state import State


@kernel
def _read(c: State, address: int, width: int, sequential: bool) -> int:
    c.cycle += 1
    region, aligned = address >> st.REGION_SHIFT, address & ~3
    word = 0
    if region == st.IWRAM_REGION:
        word = load_as(c.iwram, aligned & (st.IWRAM_SIZE - 1), np.uint32)
    elif region == st.EWRAM_REGION:
        word = load_as(c.ewram, aligned & (st.EWRAM_SIZE - 1), np.uint32)
    elif address < st.BIOS_SIZE:
        word = load_as(c.bios, aligned & (st.BIOS_SIZE - 1), np.uint32)
    elif region >= st.ROM_REGION and aligned & (st.ROM_SIZE - 1) < c.rom_size:
        rom = array_at(c.rom_address, (c.rom_size,), np.uint8)
        word = load_as(rom, aligned & (st.ROM_SIZE - 1), np.uint32)
    return (word >> 8 * (address & 3 & -width)) & ((1 << 8 * width) - 1)


@kernel
def _write(c: State, address: int, value: int, width: int, sequential: bool) -> None:
    c.cycle += 1
    for n in range(width):
        at = (address & -width) + n
        if address >> st.REGION_SHIFT == st.IWRAM_REGION:
            store_as(c.iwram, at & (st.IWRAM_SIZE - 1), np.uint8, value >> 8 * n)
        elif address >> st.REGION_SHIFT == st.EWRAM_REGION:
            store_as(c.ewram, at & (st.EWRAM_SIZE - 1), np.uint8, value >> 8 * n)


@inlined
def idle(c: State, cycles: int) -> None:
    c.cycle += cycles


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


@inlined
def fetch16(c: State, address: int, sequential: bool) -> int:
    return _read(c, address, 2, sequential)


@inlined
def fetch32(c: State, address: int, sequential: bool) -> int:
    return _read(c, address, 4, sequential)
