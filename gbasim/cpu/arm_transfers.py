"""ARM's loads and stores: their addressing modes and write-back (data sheet 4.9 to 4.12).

The manual forbids writing back to the PC. Here that write is dropped.
"""

from beamcore.jit import inlined, kernel
from gbasim.cpu import transfers
from gbasim.cpu.arm_data import write_register
from gbasim.cpu.modes import PC, USER, restore_cpsr, switch_mode
from gbasim.cpu.pipeline import resume_at
from gbasim.system.state import WORD, State

LOAD, WRITE_BACK, UP, PRE_INDEX = 1 << 20, 1 << 21, 1 << 23, 1 << 24
BYTE = IMMEDIATE_OFFSET = USER_REGISTERS = 1 << 22  # by the kind of instruction
SIGNED, HALFWORD = 1 << 6, 1 << 5


@inlined
def _index(c: State, op: int, offset: int) -> int:
    """Return the address, and write the base back. So a load to the base keeps what it loads."""
    rn = op >> 16 & 15
    base = c.r[rn]
    moved = base + (offset if op & UP else -offset) & WORD
    if op & (PRE_INDEX | WRITE_BACK) != PRE_INDEX and rn != PC:
        c.r[rn] = moved
    return moved if op & PRE_INDEX else base


@inlined
def single_transfer(c: State, op: int, offset: int) -> None:
    """LDR, STR, LDRB and STRB."""
    rd = op >> 12 & 15
    if op & LOAD:
        address = _index(c, op, offset)
        value = transfers.load_byte(c, address) if op & BYTE else transfers.load_word(c, address)
        write_register(c, rd, value)
    else:
        value = transfers.stored_value(c, rd)
        address = _index(c, op, offset)
        if op & BYTE:
            transfers.store_byte(c, address, value)
        else:
            transfers.store_word(c, address, value)


@inlined
def halfword_transfer(c: State, op: int) -> None:
    """LDRH, STRH, LDRSB and LDRSH."""
    rd = op >> 12 & 15
    value = transfers.stored_value(c, rd)
    address = _index(c, op, op >> 4 & 0xF0 | op & 15 if op & IMMEDIATE_OFFSET else c.r[op & 15])
    if not op & LOAD:
        transfers.store_halfword(c, address, value)
        return
    if not op & SIGNED:
        value = transfers.load_halfword(c, address)
    elif op & HALFWORD:
        value = transfers.load_signed_halfword(c, address)
    else:
        value = transfers.load_signed_byte(c, address)
    write_register(c, rd, value)


@kernel
def swap(c: State, op: int) -> None:
    address, value = c.r[op >> 16 & 15], transfers.stored_value(c, op & 15)
    if op & BYTE:
        old = transfers.load_byte(c, address)
        transfers.store_byte(c, address, value)
    else:
        old = transfers.load_word(c, address)
        transfers.store_word(c, address, value)
    write_register(c, op >> 12 & 15, old)


@inlined
def block_transfer(c: State, op: int) -> None:
    """LDM and STM. Whichever way the base moves, the lowest register has the lowest address."""
    rn, registers, mode = op >> 16 & 15, op & 0xFFFF, c.mode
    base, size = c.r[rn], transfers.block_size(registers)
    if op & UP:
        moved, address = base + size, base + 4 if op & PRE_INDEX else base
    else:
        moved = base - size
        address = moved if op & PRE_INDEX else moved + 4
    loads_pc = op & LOAD != 0 and (registers == 0 or registers >> PC != 0)
    as_user = op & USER_REGISTERS != 0 and not loads_pc
    if as_user:
        switch_mode(c, USER)
    new_base = moved & WORD if op & WRITE_BACK and rn != PC else c.r[rn]
    if op & LOAD:
        c.r[rn] = new_base
        transfers.load_multiple(c, address, registers)
    else:
        transfers.store_multiple(c, address, registers, rn, new_base)
    if as_user:
        switch_mode(c, mode)
    if loads_pc:
        if op & USER_REGISTERS:
            restore_cpsr(c)
        resume_at(c, c.r[PC])
