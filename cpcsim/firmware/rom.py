"""Our own ROMs, and the kernel's part of RAM, built from our Z80 source and the font."""

import functools
from collections.abc import Mapping
from importlib import resources
from typing import NamedTuple

import numpy as np

from beamcore.font import GLYPHS
from cpcsim.firmware import addresses, entries

ROM_BYTES = 0x4000
_SOURCES = ("kernel.asm", "events.asm", "routines.asm")
_JP = 0xC3
_BASIC_HEADER = (0x80, 1, 2, 0)  # the built-in foreground ROM, version 1.2.0 as in a 6128


class Roms(NamedTuple):
    lower: np.ndarray
    upper: np.ndarray
    #: Whether each byte of the lower ROM is Z80 code. Executing any other stops the Z80.
    is_code: np.ndarray
    #: The address and bytes of each piece of the high kernel.
    kernel: list[tuple[int, bytes]]
    labels: Mapping[str, int]


@functools.cache
def build() -> Roms:
    from cpcsim.assembler import assemble_text  # only machine code needs the assembler

    names = "".join(f"{name} equ {at}\n" for name, at in vars(addresses).items() if type(at) is int)
    source = "".join(
        resources.files("cpcsim.firmware").joinpath(name).read_text("ascii") for name in _SOURCES
    )
    assembly = assemble_text(names + source)
    lower, upper = np.zeros((2, ROM_BYTES), np.uint8)
    is_code = np.zeros(ROM_BYTES, bool)
    pieces = [(address, data) for address, data in assembly.segments if address < ROM_BYTES]
    for entry in entries.NAMES:
        if target := assembly.labels.get(f"CALL_{entry:04X}"):
            pieces.append((entries.rom_address(entry), bytes([_JP, target & 0xFF, target >> 8])))
    for address, data in pieces:
        lower[address : address + len(data)] = list(data)
        is_code[address : address + len(data)] = True
    lower[addresses.FONT :] = GLYPHS.ravel()
    upper[: len(_BASIC_HEADER)] = _BASIC_HEADER
    kernel = [(address, data) for address, data in assembly.segments if address >= ROM_BYTES]
    return Roms(lower, upper, is_code, kernel, assembly.labels)
