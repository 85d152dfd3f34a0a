"""The GBA's address space as a debugger names it: regions, mirrors and symbols."""

import numpy as np

from gbasim import registers as reg
from gbasim.debug.io_names import REGISTER_AT
from gbasim.ppu.state import VRAM_FOLD, VRAM_REPEAT
from gbasim.system import state as st
from gbasim.system.bios import image
from scenarios.assets.elf.symbols import Symbol, Symbols
from scenarios.debugger.base import Region
from scenarios.debugger.gba_names import VIDEO_MEMORIES, video_name

ROM_START, SAVE_START = st.ROM_REGION << st.REGION_SHIFT, st.SAVE_REGION << st.REGION_SHIFT
WORK_RAM = range(st.EWRAM_REGION << st.REGION_SHIFT, reg.IO)
#: The memories that every game has.
MEMORIES = (
    Region("IWRAM", st.IWRAM_REGION << st.REGION_SHIFT, st.IWRAM_SIZE),
    Region("EWRAM", st.EWRAM_REGION << st.REGION_SHIFT, st.EWRAM_SIZE),
    Region("I/O", reg.IO, st.IO_SIZE),
    Region("PALETTE", reg.PALETTE, reg.PALETTE_SIZE),
    Region("VRAM", reg.VRAM, reg.VRAM_SIZE),
    Region("OAM", reg.OAM, reg.OAM_SIZE),
    Region("BIOS", 0, st.BIOS_SIZE),
)

_MIRROR_SIZES = {
    st.EWRAM_REGION: st.EWRAM_SIZE,
    st.IWRAM_REGION: st.IWRAM_SIZE,
    st.PALETTE_REGION: reg.PALETTE_SIZE,
    st.VRAM_REGION: VRAM_REPEAT,
    st.OAM_REGION: reg.OAM_SIZE,
}
_MIRROR_MASKS = np.full(256, st.WORD, np.int64)
for _region, _size in _MIRROR_SIZES.items():
    _MIRROR_MASKS[_region] = _region << st.REGION_SHIFT | _size - 1


def unmirrored(addresses: np.ndarray) -> np.ndarray:
    """Each address in the first copy of its memory."""
    addresses = addresses & _MIRROR_MASKS[addresses >> st.REGION_SHIFT]
    folded = (addresses >= reg.VRAM + reg.VRAM_SIZE) & (addresses < reg.OAM)
    return np.where(folded, addresses - VRAM_FOLD, addresses)


def bios_routine(address: int) -> Symbol:
    start, name = max(item for item in image.routines().items() if item[0] <= address)
    return Symbol(f"BIOS {name}", start, 0)


def symbol_at(address: int, symbols: Symbols | None) -> Symbol | None:
    """The function, the variable or the BIOS's routine that holds an address."""
    if address < st.BIOS_SIZE:
        return bios_routine(address)
    return (symbols.function_at(address) or symbols.data_at(address)) if symbols else None


def name_of(address: int, symbols: Symbols | None) -> str:
    """Such as "BG0HOFS", "OAM 3" or "main+0x1c". Empty if it has none."""
    if address in REGISTER_AT:
        return REGISTER_AT[address]
    if any(0 <= address - start < size for start, size, _ in VIDEO_MEMORIES.values()):
        return video_name(address, address)
    if not (symbol := symbol_at(address, symbols)):
        return ""
    offset = address - symbol.address
    return f"{symbol.name}+{offset:#x}" if offset else symbol.name
