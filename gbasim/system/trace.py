"""The hooks that write the event log. While it is off, each costs one test of `c.tracing`."""

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.scalar import unlikely
from gbasim.system import events
from gbasim.system.state import (
    EEPROM_REGION,
    EWRAM_REGION,
    IWRAM_REGION,
    REGION_SHIFT,
    ROM_REGION,
    WORD,
    State,
)

_HASH_FACTOR = 0x0100_0193  # FNV's


@kernel
def _append(c: State, kind: int, address: int, value: int, size: int) -> None:
    if c.event_count >= events.MAX_EVENTS:
        return
    row = array_at(c.events_address, (events.MAX_EVENTS,), events.EVENT)[c.event_count]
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
