"""The 6128's memory map: 128 KB of RAM in eight banks, and the two ROMs that can cover it.

All of it is one array: the base 64 KB, which alone the video reads, the extra 64 KB, then the ROMs.
Omitted: memory expansions, and separate upper ROMs (every number selects the same image).
"""

import numpy as np

from beamcore.jit import inlined
from cpcsim.hardware import RAM_BYTES
from cpcsim.video.state import State

PAGE_BITS = 14
PAGE_BYTES = 1 << PAGE_BITS
EXTRA_RAM = RAM_BYTES
LOWER_ROM = EXTRA_RAM + RAM_BYTES
UPPER_ROM = LOWER_ROM + PAGE_BYTES
MEMORY_BYTES = UPPER_ROM + PAGE_BYTES

#: For each RAM configuration, the bank in each quarter of the address space.
BANKS = np.array(
    [
        (0, 1, 2, 3),
        (0, 1, 2, 7),
        (4, 5, 6, 7),
        (0, 3, 2, 7),
        (0, 4, 2, 3),
        (0, 5, 2, 3),
        (0, 6, 2, 3),
        (0, 7, 2, 3),
    ]
)

# Each latch answers when its address bit is low.
RAM_DESELECT, ROM_DESELECT = 0x8000, 0x2000
SELECT_RAM = 3  # a value's top two bits


@inlined
def out(s: State, port: int, value: int) -> None:
    if not port & RAM_DESELECT and value >> 6 == SELECT_RAM:
        s.ram_configuration = value & 7
    if not port & ROM_DESELECT:
        s.upper_rom_number = value
