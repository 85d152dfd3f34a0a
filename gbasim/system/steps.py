"""The step log: every instruction and every store, RAM's too, for a debugger.

While `c.stepping` is set, the scheduler runs one instruction at a time, and every access takes the
bus's slow path. So the processor's own loop has no test for it, and results stay the same.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.scalar import unlikely
from gbasim.system import bus
from gbasim.system.state import IO_REGION, IO_SIZE, REGION_SHIFT, State

#: A row of the log. An instruction's `value` is its opcode, and its `size` 2 in Thumb state.
STEP = np.dtype(
    [
        ("cycle", np.int64),
        ("pc", np.uint32),
        ("address", np.uint32),
        ("value", np.uint32),
        ("before", np.uint32),  # the whole word around a store's address
        ("events", np.uint32),  # how many rows the event log had
        ("interrupts", np.uint16),  # IE & IF
        ("kind", np.uint8),
        ("size", np.uint8),
    ]
)
#: More than a frame can hold, with the longest DMA that its last instruction can wait for.
MAX_STEPS = 1 << 20

INSTRUCTION, CPU_STORE, DMA_STORE, HOST_STORE = range(4)  # the host's is `Console.write`


@kernel
def _append(c: State, kind: int, pc: int, address: int, value: int, size: int, before: int) -> None:
    if c.step_count >= MAX_STEPS:
        return
    row = array_at(c.steps_address, (MAX_STEPS,), STEP)[c.step_count]
    c.step_count += 1
    row.cycle, row.kind, row.pc, row.address, row.size = c.cycle, kind, pc, address, size
    row.value, row.before, row.events, row.interrupts = value, before, c.event_count, c.irq_raised


@kernel
def _append_store(c: State, kind: int, address: int, value: int, size: int) -> None:
    if address >> REGION_SHIFT == IO_REGION:
        index = (address & (IO_SIZE - 4)) >> 1
        before = c.io[index] | c.io[index + 1] << 16
    else:
        before = bus.memory_word(c, address)
    _append(c, kind, c.r[15] - (4 if c.thumb else 8), address, value, size, before)


@kernel
def note_instruction(c: State) -> None:
    """Call when an instruction is certain to run next."""
    size = 2 if c.thumb else 4
    _append(c, INSTRUCTION, c.r[15] - size, 0, c.pipeline[0], size, 0)


@inlined
def note_store(c: State, kind: int, address: int, value: int, size: int) -> None:
    """Call just before `bus.store`."""
    if unlikely(c.stepping != 0):
        _append_store(c, kind, address, value, size)
