"""Wait states, and the Game Pak's prefetch buffer, from GBATEK.

While the processor leaves the Game Pak's bus free, the buffer reads up to eight halfwords of code
ahead. It is kept as the address that it expects next, and the cycle in which that opcode arrives.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.system import state as st
from gbasim.system.ports import WAITCNT
from gbasim.system.state import State

PREFETCH_ON = 0x4000  # WAITCNT
PREFETCH_BYTES = 16
NO_PREFETCH = 0  # as `c.prefetch_address`
ROM_PAGE_SIZE = 0x2_0000  # the Game Pak's own address counter does not carry beyond this

FIRST_WAITS = np.array([4, 3, 2, 8])
SLOW_SECOND_WAITS = np.array([2, 4, 8])  # by wait state; the fast setting is 1 in all three
INTERNAL_CYCLES16 = np.array([1, 1, 3, 1, 1, 1, 1, 1])
INTERNAL_CYCLES32 = np.array([1, 1, 6, 1, 1, 2, 2, 1])


@kernel
def configure(c: State) -> None:
    """Work out every region's access times from WAITCNT."""
    control = c.io[WAITCNT]
    c.code_size = 0
    for sequential in range(2):
        for region in range(st.REGIONS):
            if region < st.ROM_REGION:
                narrow, wide = INTERNAL_CYCLES16[region], INTERNAL_CYCLES32[region]
            elif region < st.SAVE_REGION:
                wait_state = (region - st.ROM_REGION) >> 1
                bits = control >> 2 + 3 * wait_state
                second = 1 + (1 if bits & 4 else SLOW_SECOND_WAITS[wait_state])
                narrow = second if sequential else 1 + FIRST_WAITS[bits & 3]
                wide = narrow + second
            else:
                narrow = wide = 1 + FIRST_WAITS[control & 3]
            c.waits16[sequential, region], c.waits32[sequential, region] = narrow, wide


@inlined
def cycles(c: State, region: int, width: int, sequential: bool) -> int:
    """What an access takes if nothing is in its way."""
    row, column = 1 if sequential else 0, region & (st.REGIONS - 1)
    return c.waits32[row, column] if width == 4 else c.waits16[row, column]


@inlined
def stop_prefetch(c: State) -> None:
    """Take the Game Pak's bus from the buffer, which finishes a halfword that is all but read."""
    if c.prefetch_address != NO_PREFETCH:
        halfword = cycles(c, c.prefetch_address >> st.REGION_SHIFT, 2, True)
        in_rom = c.r[15] >> st.REGION_SHIFT >= st.ROM_REGION
        until_full = c.prefetch_ready + halfword * (7 if c.thumb else 6) - c.cycle
        if in_rom and until_full > 0 and np.uint32(until_full) % np.uint32(halfword) == 1:
            c.cycle += 1
        c.prefetch_address = NO_PREFETCH


@inlined
def charge_game_pak(c: State, address: int, width: int, sequential: bool) -> None:
    """Spend the time of an access that goes to the Game Pak itself."""
    stop_prefetch(c)
    follows = sequential and address & (ROM_PAGE_SIZE - 1) != 0 and c.cycle != c.dma_end
    c.cycle += cycles(c, address >> st.REGION_SHIFT, width, follows)


@inlined
def take_prefetched(c: State, address: int, width: int, opcode_cycles: int) -> None:
    """Spend the time of the fetch that the buffer expects: a cycle, once the opcode is there."""
    c.cycle = max(c.cycle + 1, c.prefetch_ready)
    after_full_buffer = c.cycle - (PREFETCH_BYTES // width - 2) * opcode_cycles
    c.prefetch_ready = max(c.prefetch_ready + opcode_cycles, after_full_buffer)
    c.prefetch_address = address + width


@inlined
def start_prefetch(c: State, address: int, width: int, opcode_cycles: int) -> None:
    """Read ahead of the opcode that has just been fetched."""
    c.prefetch_address = address + width
    c.prefetch_ready = c.cycle + opcode_cycles


@inlined
def charge_rom_fetch(c: State, address: int, width: int, sequential: bool) -> None:
    """Spend the time of an opcode fetch from the ROM, at an aligned address."""
    opcode_cycles = cycles(c, address >> st.REGION_SHIFT, width, True)
    if address == c.prefetch_address:
        take_prefetched(c, address, width, opcode_cycles)
    else:
        charge_game_pak(c, address, width, sequential)
        if c.io[WAITCNT] & PREFETCH_ON:
            start_prefetch(c, address, width, opcode_cycles)
