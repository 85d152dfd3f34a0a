"""The GBA's registers and video memory as debuggers name them, for scenes and ROMs alike."""

import re

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.debug.io_names import REGISTERS
from gbasim.system import state as st

#: Each video memory, and the bytes of what it is counted in: colours, bytes or entries.
VIDEO_MEMORIES = {
    "PALETTE": (reg.PALETTE, reg.PALETTE_SIZE, 2),
    "VRAM": (reg.VRAM, reg.VRAM_SIZE, 1),
    "OAM": (reg.OAM, reg.OAM_SIZE, 8),
}
_VIDEO_NAMES = {start >> st.REGION_SHIFT: name for name, (start, _, _) in VIDEO_MEMORIES.items()}
_NUMBER = r"(0X[0-9A-F]{1,8}|[1-9][0-9]{0,9}|0)"
_VIDEO_PART = re.compile(rf"(PALETTE|VRAM|OAM)(?:[ \[]+{_NUMBER}(?: *- *{_NUMBER})?\]?)?")
_ADDRESS = re.compile(r"(?:0X|\$|&)([0-9A-F]{1,8})|(0[0-9A-F]{7})|([0-9]{1,10})")
HARDWARE_NAMES = (*REGISTERS, *VIDEO_MEMORIES)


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
    start, size, unit = VIDEO_MEMORIES[found[1]]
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
    start, _, unit = VIDEO_MEMORIES[name]
    numbers = dict.fromkeys((address - start) // unit for address in (first, last))
    return f"{name} " + "-".join(f"{n:#x}" if name == "VRAM" else str(n) for n in numbers)
