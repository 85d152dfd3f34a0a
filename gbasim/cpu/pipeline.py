"""The three-stage pipeline (data sheet, chapter 10).

An instruction's first cycle fetches the one after next, so while it runs the PC is two instructions
ahead. `c.pipeline` has the two opcodes that follow it; a store cannot change them any more.
"""

from beamcore.jit import inlined, kernel
from gbasim.cpu.modes import PC
from gbasim.system.fetch import fetch, fetch_first
from gbasim.system.memory import idle
from gbasim.system.state import WORD, State
from gbasim.system.trace import note_branch


@inlined
def instruction_size(c: State) -> int:
    return 2 if c.thumb else 4


@inlined
def instruction_address(c: State) -> int:
    """Of the instruction that is running."""
    return c.r[PC] - 2 * instruction_size(c) & WORD


@inlined
def next_address(c: State) -> int:
    """Of the instruction that runs next."""
    return c.r[PC] - instruction_size(c) & WORD


@inlined
def advance(c: State, size: int) -> int:
    """Start the next instruction, and return its opcode. No event may be due."""
    opcode, address = c.pipeline[0], c.r[PC] + size & WORD
    c.pipeline[0], c.r[PC] = c.pipeline[1], address
    c.pipeline[1] = fetch_first(c, address, size, c.sequential)
    c.sequential = 1
    return opcode


@inlined
def refill(c: State, target: int, size: int) -> None:
    """Go on from `target`, which takes 1N + 1S."""
    c.r[PC] = first = target & WORD & -size
    c.pipeline[0] = fetch(c, first, size, 0)
    c.r[PC] = second = first + size & WORD
    c.pipeline[1] = fetch(c, second, size, 1)
    c.sequential = 1


@kernel
def resume_at(c: State, target: int) -> None:
    """A jump that the event log already has."""
    if c.thumb:
        refill(c, target, 2)
    else:
        refill(c, target, 4)


@inlined
def jump(c: State, target: int) -> None:
    note_branch(c, target)
    resume_at(c, target)


@inlined
def exchange(c: State, target: int) -> None:
    """BX: an odd target is Thumb code."""
    note_branch(c, target)
    c.thumb = target & 1
    resume_at(c, target)


@inlined
def after_data(c: State) -> None:
    c.sequential = 0


@inlined
def internal(c: State, cycles: int) -> None:
    """Cycles with no memory access. The GBA takes the fetch that follows as non-sequential."""
    idle(c, cycles)
    c.sequential = 0
