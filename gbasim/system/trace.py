"""The hooks that write the event log. While it is off, each costs one test of `c.tracing`."""

from typing import Any

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.scalar import unlikely
from gbasim.registers import IO
from gbasim.system import events
from gbasim.system.state import (
    EEPROM_REGION,
    EWRAM_REGION,
    IO_SIZE,
    IWRAM_REGION,
    REGION_SHIFT,
    ROM_REGION,
    WORD,
    State,
)

_HASH_FACTOR = 0x0100_0193  # FNV's
_LOG_SHAPE = (events.MAX_EVENTS,)


@kernel
def _append(c: State, kind: int, address: int, value: int, size: int) -> None:
    if c.event_count >= events.MAX_EVENTS:
        return
    row = array_at(c.events_address, _LOG_SHAPE, events.EVENT)[c.event_count]
    c.event_count += 1
    row.cycle, row.kind, row.address, row.value, row.size = c.cycle, kind, address, value, size
    row.pc, row.sp, row.lr = c.r[15] - (4 if c.thumb else 8), c.r[13], c.r[14]


@kernel
def _append_branch(c: State, target: int) -> None:
    digest = target
    for n in range(15):
        digest = (digest * _HASH_FACTOR + c.r[n]) & WORD
    _append(c, events.BRANCH, target & ~1, digest, 0)


@inlined
def _is_harmless(row: Any) -> bool:
    """Whether no check counts such events: a branch, or a read of a register."""
    is_register = IO <= row.address < IO + IO_SIZE
    return row.kind == events.BRANCH or (row.kind == events.READ and is_register)


@kernel
def ends_with_wait(c: State, start: int) -> bool:
    """Whether the log's last pass, which began at cycle `start`, is one that may be left out."""
    log, last = array_at(c.events_address, _LOG_SHAPE, events.EVENT), c.event_count - 1
    if not 0 <= last < events.MAX_EVENTS - 1:
        return False
    end = log[last]
    for n in range(last - 1, max(last - events.LOOP_EVENTS, 0) - 1, -1):
        row = log[n]
        if row.cycle < start:  # the branch into the pass
            brief = max(end.cycle - row.cycle, c.cycle - start) <= events.LOOP_CYCLES
            return brief and row.pc == end.pc and end.address <= end.pc
        if not _is_harmless(row):
            break
    return False


@inlined
def repeat_branch(c: State, later: int) -> None:
    """Log the last branch again, so many cycles later. `ends_with_wait` has found room for it."""
    log = array_at(c.events_address, _LOG_SHAPE, events.EVENT)
    old, new = log[c.event_count - 1], log[c.event_count]
    c.event_count += 1
    new.cycle, new.kind, new.size = old.cycle + later, old.kind, old.size
    new.pc, new.address, new.value, new.sp, new.lr = old.pc, old.address, old.value, old.sp, old.lr


@inlined
def note(c: State, kind: int, address: int, value: int, size: int) -> None:
    if unlikely(c.tracing != 0):
        _append(c, kind, address, value, size)


@inlined
def note_access(c: State, kind: int, address: int, value: int, size: int) -> None:
    """A READ or a WRITE, unless it is of RAM or a read of the ROM."""
    if unlikely(c.tracing != 0):
        region = address >> REGION_SHIFT
        reads_rom = kind == events.READ and ROM_REGION <= region < EEPROM_REGION
        if not (reads_rom or EWRAM_REGION <= region <= IWRAM_REGION):
            _append(c, kind, address, value, size)


@inlined
def note_branch(c: State, target: int) -> None:
    """Call at every refill of the pipeline: after r14 is set, and before r15 or the state is."""
    if unlikely(c.tracing != 0):
        _append_branch(c, target)


@inlined
def note_alignment(c: State, kind: int, address: int, size: int) -> None:
    """Call before the address of a halfword or a word is aligned."""
    if unlikely(address & (size - 1) != 0) and c.tracing:
        _append(c, kind, address, 0, size)
