"""The Z80's machine cycles: fetches, reads, writes, port accesses, and the time that each takes.

The Gate Array holds WAIT for three T-states in four, so a memory cycle in effect starts on a whole
microsecond, and a port cycle one T-state before. Every CPC instruction time follows from that and
from the Z80's own T-states, which callers add to `clock` for the work between accesses.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.scalar import likely
from cpcsim import bus
from cpcsim.cpu import sync, trace
from cpcsim.hardware import BLOCK_BYTES, RAM
from cpcsim.memory import MEMORY_BYTES, PAGE_BITS
from cpcsim.video import crtc
from cpcsim.z80_state import Cpu

# Why a run ends.
RUNNING, TIME_UP, TRAPPED, DISC_TOUCHED, FRAME_FINISHED = range(5)

_DISC_MASK, _DISC_PORT = 0x0580, 0x0100  # the controller, usually written &FB7E and &FB7F


@inlined
def whole_microsecond(clock: int) -> int:
    return (clock + 3) & ~3


@inlined
def read_index(z: Cpu, address: int) -> np.uint64:
    return np.uint64(address + z.read_offsets[np.uint64(address >> PAGE_BITS)])


@inlined
def peek(z: Cpu, address: int) -> int:
    memory = array_at(z.memory, (MEMORY_BYTES,), np.uint8)
    return np.int64(memory[read_index(z, address)])  # type: ignore[return-value]


@inlined
def read(z: Cpu, address: int) -> int:
    z.clock = whole_microsecond(z.clock) + 3
    return peek(z, address)


@kernel
def _log_write(z: Cpu, cycle: int, address: int, index: int, value: int) -> None:
    trace.add(z, trace.WRITE, cycle, address, value)
    changes = array_at(z.memory, (MEMORY_BYTES,), np.uint8)[index] != value
    if changes and index >> PAGE_BITS == z.screen_bank and z.log_count < z.log_rows:
        log, row = array_at(z.log, (z.log_rows, 4), np.int64), z.log_count
        log[row, bus.TIME], log[row, bus.TARGET] = cycle, index
        log[row, bus.VALUE], log[row, bus.KIND] = value, RAM
        z.log_count += 1


@inlined
def write(z: Cpu, address: int, value: int) -> None:
    start = whole_microsecond(z.clock)
    z.clock = start + 3
    index = address + z.write_offsets[np.uint64(address >> PAGE_BITS)]
    in_row = (address - z.watched_start) & BLOCK_BYTES - 1 < z.watched_bytes
    watched = in_row & (z.watched_banks >> (index >> PAGE_BITS) & 1)
    if not likely(start < z.due and not watched):
        sync.catch_up(z, start >> 2)
    if not likely(not z.logged_banks >> (index >> PAGE_BITS) & 1):
        _log_write(z, start >> 2, address, index, value)
    array_at(z.memory, (MEMORY_BYTES,), np.uint8)[np.uint64(index)] = value


@inlined
def fetch_byte(z: Cpu) -> int:
    address = z.pc
    z.pc = (address + 1) & 0xFFFF
    return read(z, address)


@inlined
def fetch_opcode(z: Cpu) -> int:
    opcode = fetch_byte(z)
    z.clock += 1
    z.refreshes += 1
    return opcode


@inlined
def fetch_word(z: Cpu) -> int:
    low = fetch_byte(z)
    return fetch_byte(z) << 8 | low


@inlined
def fetch_displacement(z: Cpu) -> int:
    return (fetch_byte(z) ^ 0x80) - 0x80


@inlined
def read_word(z: Cpu, address: int) -> int:
    low = read(z, address)
    return read(z, (address + 1) & 0xFFFF) << 8 | low


@kernel
def write_word(z: Cpu, address: int, value: int) -> None:
    write(z, address, value & 0xFF)
    write(z, (address + 1) & 0xFFFF, value >> 8)


@kernel
def push(z: Cpu, value: int) -> None:
    write(z, (z.sp - 1) & 0xFFFF, value >> 8)
    z.sp = (z.sp - 2) & 0xFFFF
    write(z, z.sp, value & 0xFF)


@inlined
def pop(z: Cpu) -> int:
    value = read_word(z, z.sp)
    z.sp = (z.sp + 2) & 0xFFFF
    return value


@inlined
def _port_cycle(z: Cpu) -> None:
    z.clock = whole_microsecond(z.clock + 1) + 3


@kernel
def write_port(z: Cpu, port: int, value: int) -> None:
    """The chips take the value as the request starts: in the third microsecond of OUT (C),r."""
    cycle = (z.clock + 1) >> 2
    _port_cycle(z)
    if port & _DISC_MASK == _DISC_PORT:
        z.stop, z.limit, z.disc_written = DISC_TOUCHED, 0, value
    trace.add(z, trace.OUT, cycle, port, value)
    sync.catch_up(z, cycle)
    bus.write_port(sync.chips(z), port, value)
    sync.look_ahead(z)


@kernel
def read_port(z: Cpu, port: int) -> int:
    """The value is taken as the request ends: in the fourth microsecond of IN r,(C)."""
    _port_cycle(z)
    if port & _DISC_MASK == _DISC_PORT:
        if port & 1 or not z.disc_status:  # polling the status changes nothing
            z.stop, z.limit, z.disc_written = DISC_TOUCHED, 0, -1
        return z.disc_data if port & 1 else z.disc_status
    if z.clock >= z.due or not port & crtc.DESELECT:
        sync.catch_up(z, z.clock >> 2)
    return bus.read_port(sync.chips(z), port)
