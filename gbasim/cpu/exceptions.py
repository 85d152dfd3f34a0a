"""Entering an exception (data sheet 3.9). A GBA raises no aborts and no FIQ."""

from beamcore.jit import kernel
from gbasim.cpu.modes import IRQ, LR, SUPERVISOR, UNDEFINED, bank_of, read_cpsr, switch_mode
from gbasim.cpu.pipeline import advance, internal, next_address, resume_at
from gbasim.system.state import WORD, State
from gbasim.system.trace import note_branch

UNDEFINED_VECTOR, SWI_VECTOR, IRQ_VECTOR = 0x04, 0x08, 0x18


@kernel
def _enter(c: State, mode: int, vector: int, link: int) -> None:
    c.spsr[bank_of(mode)] = read_cpsr(c)
    switch_mode(c, mode)
    c.r[LR] = link & WORD
    note_branch(c, vector)
    c.thumb, c.irq_disabled = 0, 1
    resume_at(c, vector)


@kernel
def software_interrupt(c: State) -> None:
    _enter(c, SUPERVISOR, SWI_VECTOR, next_address(c))


@kernel
def undefined_instruction(c: State) -> None:
    """Also what a coprocessor's instruction comes to, as none answers."""
    internal(c, 1)
    _enter(c, UNDEFINED, UNDEFINED_VECTOR, next_address(c))


@kernel
def take_interrupt(c: State) -> None:
    """Enter IRQ mode in place of the next instruction, unless the CPSR forbids it."""
    if not c.irq_disabled:
        link = next_address(c) + 4
        advance(c, 2 if c.thumb else 4)
        _enter(c, IRQ, IRQ_VECTOR, link)
