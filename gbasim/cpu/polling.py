"""Relative branches, and skipping the loops in which a game only waits.

Suppose that a pass through a loop leaves the processor and memory exactly as it found them. Then so
will every later pass, in the same time, until an event comes or a register that the loop reads
changes. Those passes are skipped by moving the clock, so a run is the same with or without this.

The bus keeps `c.stable_until`, the first cycle in which a pass could go differently,
and `c.changed_bits`, which is 0 unless a store has changed a work RAM.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import unlikely
from beamcore.jit.simd import any_lane, load, store
from gbasim.cpu.modes import PC
from gbasim.cpu.pipeline import refill
from gbasim.system.events import LOOP_CYCLES
from gbasim.system.state import NEVER, State
from gbasim.system.trace import ends_with_wait, note_branch, repeat_branch

# Watching takes time: after WATCHED backward branches with nothing to skip, RESTING go unwatched.
WATCHED, RESTING = 8, 120
REGISTERS = 16


@inlined
def forget_loop(c: State) -> None:
    """Call when anything but the processor may have changed the console."""
    c.stable_until = 0


@inlined
def _other_state(c: State) -> tuple[int, ...]:
    """What a pass can change beside the registers, without clearing `c.stable_until`."""
    return c.negative, c.nonzero, c.carry, c.overflow, c.thumb, c.bios_latch, c.prefetch_address


@inlined
def _start_pass(c: State) -> None:
    store(c.loop_registers, 0, load(c.r, 0, REGISTERS))
    for n, value in enumerate(_other_state(c)):
        c.loop_other_state[n] = value
    c.loop_start, c.loop_prefetch_ready = c.cycle, c.prefetch_ready
    c.stable_until, c.changed_bits = NEVER, 0


@inlined
def _is_unchanged(c: State) -> bool:
    if any_lane(load(c.r, 0, REGISTERS) != load(c.loop_registers, 0, REGISTERS)):
        return False
    difference = 0
    for n, value in enumerate(_other_state(c)):
        difference |= value ^ c.loop_other_state[n]
    # The prefetch buffer is either out of use, or as far ahead as it was.
    moved = c.prefetch_ready - c.loop_prefetch_ready
    return difference == 0 and (moved == 0 or moved == c.cycle - c.loop_start)


@inlined
def _whole_passes(c: State) -> int:
    """The cycles of the passes to come that must go as the last one did."""
    period, left = c.cycle - c.loop_start, min(c.next_event, c.stable_until) - c.cycle
    return left - np.int64(np.uint64(left) % np.uint64(period)) if left >= period > 0 else 0


@inlined
def _skip(c: State, cycles: int) -> None:
    c.cycle += cycles
    c.skipped_cycles += cycles
    if c.prefetch_ready != c.loop_prefetch_ready:
        c.prefetch_ready += cycles


@inlined
def _skip_passes(c: State) -> None:
    cycles = _whole_passes(c)
    if not cycles or (c.tracing and not ends_with_wait(c, c.loop_start)):
        return
    c.loop_countdown = 0
    if c.tracing:
        # The log needs the last pass, and a gap too long for its reader to look back across.
        cycles -= c.cycle - c.loop_start
        if cycles <= LOOP_CYCLES:
            return
        repeat_branch(c, cycles)
    _skip(c, cycles)


@kernel
def _watch(c: State) -> None:
    if c.loop_countdown < -WATCHED or c.stepping:  # the step log is to have every pass
        c.loop_countdown = RESTING
        forget_loop(c)
        return
    if c.stable_until > c.cycle and not c.changed_bits:
        if c.r[PC] != c.loop_registers[PC]:
            return  # perhaps another branch of the same loop
        if _is_unchanged(c):
            _skip_passes(c)
    _start_pass(c)


@inlined
def branch(c: State, offset: int, size: int) -> None:
    """B, by `offset` bytes from the PC."""
    target = c.r[PC] + offset
    note_branch(c, target)
    refill(c, target, size)
    if offset < 0:
        c.loop_countdown -= 1
        if unlikely(c.loop_countdown < 0):
            _watch(c)
