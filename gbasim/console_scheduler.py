"""The console's scheduler: gives the time until the next event to DMA, the processor or nobody.

An instruction is never split, so `c.cycle` may end a step a little past `c.step_end`. The picture
unit stops exactly there, and later writes wait in its queue.
"""

import numpy as np

from beamcore.jit import entry, inlined
from gbasim.cpu.core import execute, reset, take_interrupt
from gbasim.cpu.modes import read_cpsr
from gbasim.system import bus, dma, events, interrupts, keypad, steps, timing, trace, video, waits
from gbasim.system.state import READ, READ_CPSR, RESET, RUNNING, STEP, WRITE, State


@inlined
def _run_to_step_end(c: State) -> None:
    keypad.scan(c)
    timing.reschedule(c)
    timing.catch_up(c)
    while c.cycle < c.step_end:
        c.next_event = min(c.next_due, c.step_end)
        if c.dma_active or c.dma_running:
            dma.run(c, c.step_end)
        elif c.halted == RUNNING:
            if c.irq_line:
                take_interrupt(c)
            if c.stepping and c.cycle < c.next_event:
                steps.note_instruction(c)
                c.next_event = c.cycle + 1
            execute(c)
        elif interrupts.ends_halt(c):
            c.halted = RUNNING
            trace.note(c, events.WAKE, 0, 0, 0)
            c.cycle += 1
        else:
            c.cycle = c.next_event
        timing.catch_up(c)
    video.flush(c, c.step_end)


@entry
def serve(state: np.ndarray, request: int, address: int, value: int, width: int) -> int:
    """Do one of Python's requests. There is one entry for all, so that all compiles once."""
    c = state[0]
    if request == READ:
        return bus.inspect(c, address, width)
    if request == READ_CPSR:
        return read_cpsr(c)
    if request == STEP:
        c.step_end += value
    elif request == WRITE:
        steps.note_store(c, steps.HOST_STORE, address, value, width)
        bus.store(c, address, value, width)
    else:  # RESET or RESUME
        waits.configure(c)
        timing.reschedule(c)
        if request == RESET:
            reset(c, address)
    _run_to_step_end(c)
    return 0
