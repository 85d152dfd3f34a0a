"""The operating modes, their banked registers, and the status registers (data sheet 3.6 to 3.8).

`c.r` holds the current mode's registers, and `c.banked` has r8 to r14 of the others. A mode number
that does not exist gets the user's registers.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.cpu.alu import read_flags, write_flags
from gbasim.system.state import State

SP, LR, PC = 13, 14, 15
USER, FIQ, IRQ, SUPERVISOR, ABORT, UNDEFINED, SYSTEM = 0x10, 0x11, 0x12, 0x13, 0x17, 0x1B, 0x1F
USER_BANK, FIQ_BANK, IRQ_BANK, SUPERVISOR_BANK, ABORT_BANK, UNDEFINED_BANK = range(6)
FIRST_BANKED = 8

THUMB_BIT, FIQ_DISABLE_BIT, IRQ_DISABLE_BIT, FLAGS_SHIFT = 5, 6, 7, 28
FLAG_BITS, CONTROL_BITS, MODE_BITS = 0xF000_0000, 0xFF, 0x1F

_BANKS = np.zeros(MODE_BITS + 1, np.int64)
_BANKS[[FIQ, IRQ, SUPERVISOR, ABORT, UNDEFINED]] = range(FIQ_BANK, UNDEFINED_BANK + 1)


@inlined
def bank_of(mode: int) -> int:
    return _BANKS[mode & MODE_BITS]


@kernel
def switch_mode(c: State, mode: int) -> None:
    old, new = bank_of(c.mode), bank_of(mode)
    c.mode, c.stable_until = mode, 0
    if old == new:
        return
    for n in range(SP, PC):
        c.banked[old, n - FIRST_BANKED] = c.r[n]
        c.r[n] = c.banked[new, n - FIRST_BANKED]
    if old == FIQ_BANK or new == FIQ_BANK:  # all other modes share the user's r8 to r12
        old, new = (FIQ_BANK, USER_BANK) if old == FIQ_BANK else (USER_BANK, FIQ_BANK)
        for n in range(FIRST_BANKED, SP):
            c.banked[old, n - FIRST_BANKED] = c.r[n]
            c.r[n] = c.banked[new, n - FIRST_BANKED]


@inlined
def read_cpsr(c: State) -> int:
    masks = c.irq_disabled << IRQ_DISABLE_BIT | c.fiq_disabled << FIQ_DISABLE_BIT
    return read_flags(c) << FLAGS_SHIFT | masks | c.thumb << THUMB_BIT | c.mode


@kernel
def write_cpsr(c: State, value: int) -> None:
    write_flags(c, value >> FLAGS_SHIFT)
    switch_mode(c, value & MODE_BITS | USER)  # bit 4 is wired high: there are no 26-bit modes
    c.irq_disabled = value >> IRQ_DISABLE_BIT & 1
    if c.irq_line and not c.irq_disabled:
        c.next_event = 0
    c.fiq_disabled = value >> FIQ_DISABLE_BIT & 1
    c.thumb = value >> THUMB_BIT & 1


@inlined
def read_spsr(c: State) -> int:
    """User and system mode have no SPSR, and get the CPSR."""
    bank = bank_of(c.mode)
    return read_cpsr(c) if bank == USER_BANK else c.spsr[bank]


@kernel
def restore_cpsr(c: State) -> None:
    write_cpsr(c, read_spsr(c))
