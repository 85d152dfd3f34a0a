"""The GBA's address space as a debugger names it: regions, registers, video memory and symbols."""

import re

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.debug.io_names import REGISTER_AT, REGISTERS
from gbasim.ppu.state import VRAM_FOLD, VRAM_REPEAT
from gbasim.system import state as st
from gbasim.system.bios import image
from scenarios.assets.elf.symbols import Symbol, Symbols
from scenarios.debugger.base import Region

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
# Each video memory, and the bytes of what it is counted in: colours, bytes or entries.
_VIDEO = {
    "PALETTE": (reg.PALETTE, reg.PALETTE_SIZE, 2),
    "VRAM": (reg.VRAM, reg.VRAM_SIZE, 1),
    "OAM": (reg.OAM, reg.OAM_SIZE, 8),
}
_VIDEO_NAMES = {start >> st.REGION_SHIFT: name for name, (start, _, _) in _VIDEO.items()}
_NUMBER = r"(0X[0-9A-F]{1,8}|[1-9][0-9]{0,9}|0)"
_VIDEO_PART = re.compile(rf"(PALETTE|VRAM|OAM)(?:[ \[]+{_NUMBER}(?: *- *{_NUMBER})?\]?)?")
_ADDRESS = re.compile(r"(?:0X|\$|&)([0-9A-F]{1,8})|(0[0-9A-F]{7})|([0-9]{1,10})")
HARDWARE_NAMES = (*REGISTERS, *_VIDEO)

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


def parse_address(text: str) -> int | None:
    """Such as 0x03000010, or 03000010 as listings have it."""
    if not (found := _ADDRESS.fullmatch(text.upper().replace("_", ""))):
        return None
    return int(found[3]) if found[3] else int(found[1] or found[2], 16)


def parse_hardware(text: str) -> tuple[str, range] | None:
    """A register, as Tonc's REG_ names too, or video memory as `video_name` gives it."""
    name = text.upper().removeprefix("REG_")
    if name in REGISTERS:
        address, width = REGISTERS[name]
        return name, range(address, address + width)
    if not (found := _VIDEO_PART.fullmatch("PALETTE 0" if name == "BACKDROP" else name)):
        return None
    start, size, unit = _VIDEO[found[1]]
    if not found[2]:
        return found[1], range(start, start + size)
    first, last = int(found[2], 0), int(found[3] or found[2], 0)
    if not first <= last < size // unit:
        raise InputError(f"there is no {text}", fix=f"Use 0 to {size // unit - 1}.")
    addresses = range(start + first * unit, start + (last + 1) * unit)
    return video_name(addresses[0], addresses[-1]), addresses


def video_name(first: int, last: int) -> str:
    """The part of a video memory between two bytes, such as "PALETTE 0" or "OAM 0-127"."""
    name = _VIDEO_NAMES[first >> st.REGION_SHIFT]
    start, _, unit = _VIDEO[name]
    numbers = dict.fromkeys((address - start) // unit for address in (first, last))
    return f"{name} " + "-".join(f"{n:#x}" if name == "VRAM" else str(n) for n in numbers)


def bios_routine(address: int) -> Symbol:
    start, name = max(item for item in image.routines().items() if item[0] <= address)
    return Symbol(f"BIOS {name}", start, 0)


def symbol_at(address: int, symbols: Symbols | None) -> Symbol | None:
    """The function, the variable or the BIOS's routine that holds an address."""
    if address < st.BIOS_SIZE:
        return bios_routine(address)
    return symbols and (symbols.function_at(address) or symbols.data_at(address))


def name_of(address: int, symbols: Symbols | None) -> str:
    """Such as "BG0HOFS", "OAM 3" or "main+0x1c". Empty if it has none."""
    if address in REGISTER_AT:
        return REGISTER_AT[address]
    if any(0 <= address - start < size for start, size, _ in _VIDEO.values()):
        return video_name(address, address)
    if not (symbol := symbol_at(address, symbols)):
        return ""
    offset = address - symbol.address
    return f"{symbol.name}+{offset:#x}" if offset else symbol.name
