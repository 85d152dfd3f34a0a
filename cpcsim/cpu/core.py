"""The processor's main loop: instructions, interrupts, HALT, traps, the profile and the trace.

Omitted: the non-maskable interrupt, which nothing in a bare CPC raises.
"""

import numpy as np

from beamcore.jit import entry, inlined, kernel
from cpcsim.cpu import cycles, instructions, sync, trace
from cpcsim.cpu.cycles import FRAME_FINISHED, RUNNING, TIME_UP, TRAPPED, whole_microsecond
from cpcsim.cpu.registers import PARITY
from cpcsim.video import gate_array
from cpcsim.z80_state import COPIED_IFF2, DEFERS_INTERRUPT, ORDINARY, Cpu, F

_IDLE_BUS = 0xFF  # what an acknowledge reads: RST &38 in mode 0, and the vector's low byte in 2
_RESTART = 0x38


@kernel
def _take_interrupt(z: Cpu) -> None:
    if z.previous == COPIED_IFF2:  # an NMOS chip clears IFF2 before LD A,I has copied it
        z.registers[F] &= ~PARITY
    z.iff1 = z.iff2 = z.halted = z.q = 0
    z.previous = ORDINARY
    z.refreshes += 1
    sync.catch_up(z, whole_microsecond(z.clock) >> 2)
    gate_array.acknowledge(sync.chips(z))
    sync.look_ahead(z)
    # The acknowledge samples WAIT two T-states later than a fetch, and lasts seven.
    z.clock = whole_microsecond(z.clock + 2) + 5
    cycles.push(z, z.pc)
    z.pc = z.memptr = cycles.read_word(z, z.i << 8 | _IDLE_BUS) if z.im == 2 else _RESTART


@inlined
def _idle(z: Cpu, start: int) -> None:
    """A halted processor runs NOPs, and nothing can wake it before `due`."""
    z.clock = max(z.due, start + 4)
    nops = (z.clock - start) >> 2
    z.refreshes += nops
    z.halted_cycles += nops
    z.previous = ORDINARY


@inlined
def _account(z: Cpu, profile: np.ndarray, kind: int, place: np.uint64, start: int) -> int:
    """Add the time since `start` to the profile, and return when the next instruction starts."""
    end = whole_microsecond(z.clock)
    if len(profile):
        profile[place] += (end - start) >> 2
        if z.trace_rows:
            trace.add(z, kind, start >> 2, np.int64(place), end >> 2)  # type: ignore[arg-type]
    return end


@kernel
def _run_instructions(z: Cpu, traps: np.ndarray, profile: np.ndarray, start: int) -> int:
    """Run one instruction, then more until a trap or `limit`, and return when the next starts."""
    z.limit = 0 if z.interrupt and z.iff1 else z.due
    place = cycles.read_index(z, z.pc)
    while True:
        z.previous, z.last_pc = ORDINARY, z.pc
        instructions.execute(z)
        start = _account(z, profile, trace.INSTRUCTION, place, start)
        place = cycles.read_index(z, z.pc)
        if start >= z.limit or traps[place]:
            return start


@inlined
def _begin(z: Cpu) -> None:
    """Join the machine at its cycle."""
    s = sync.chips(z)
    if whole_microsecond(z.clock) != 4 * s.cycle:
        z.clock = 4 * s.cycle
        if s.interrupt_request and z.iff1:  # a running processor would have answered on time
            s.interrupt_request = gate_array.ACKNOWLEDGED
    z.stop = RUNNING
    sync.catch_up(z, s.cycle)


@entry
def run(
    state: np.ndarray, traps: np.ndarray, profile: np.ndarray, skip_trap: bool, to_frame: bool
) -> int:
    """Run to the cycle `until`, and say why the run ended. An empty profile is left alone."""
    z = state[0]
    s = sync.chips(z)
    frames = s.frames
    _begin(z)
    start = whole_microsecond(z.clock)
    trap_free = start if skip_trap else -1
    while z.stop == RUNNING:
        if start >= z.due:
            sync.catch_up(z, start >> 2)
            if start >= 4 * z.until:
                z.stop = TIME_UP
                break
        if to_frame and s.frames != frames:
            break
        if z.interrupt and z.iff1 and z.previous != DEFERS_INTERRUPT:
            _take_interrupt(z)
            start = _account(z, profile, trace.INTERRUPT, cycles.read_index(z, z.pc), start)
        elif z.halted:
            _idle(z, start)
            place = cycles.read_index(z, (z.pc - 1) & 0xFFFF)
            start = _account(z, profile, trace.HALTED, place, start)
        elif traps[cycles.read_index(z, z.pc)] and start != trap_free:
            z.stop = TRAPPED
        else:
            start = _run_instructions(z, traps, profile, start)
    sync.catch_up(z, start >> 2)
    if to_frame and s.frames != frames and z.stop != cycles.DISC_TOUCHED:
        return FRAME_FINISHED
    return z.stop
