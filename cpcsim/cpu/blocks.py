"""The block instructions: LDI, CPI, INI and OUTI, downwards too, and their repeating forms.

One that repeats does one byte, and moves PC back onto itself, so interrupts come in between.
"""

from beamcore.jit import inlined
from cpcsim.cpu.alu import sum_flags
from cpcsim.cpu.cycles import read, read_port, write, write_port
from cpcsim.cpu.registers import (
    CARRY,
    HALF,
    PARITY,
    SIGN,
    SUBTRACT,
    XY,
    ZERO,
    X,
    Y,
    pair,
    result_flags,
    set_flags,
    set_pair,
)
from cpcsim.z80_state import A, B, C, Cpu, D, F, H, L

LOAD, COMPARE, INPUT, OUTPUT = range(4)
DOWNWARDS, REPEATS = 0x08, 0x10


@inlined
def _count_down(z: Cpu, xy_source: int) -> int:
    """Decrement BC, and give the flags for that, with X and Y."""
    set_pair(z, B, pair(z, B) - 1)
    return (PARITY if pair(z, B) else 0) | xy_source & X | xy_source << 4 & Y


@inlined
def _load(z: Cpu, address: int, step: int) -> bool:
    value, target = read(z, address), pair(z, D)
    write(z, target, value)
    z.clock += 2
    set_pair(z, D, target + step)
    flags = _count_down(z, value + z.registers[A])
    set_flags(z, z.registers[F] & (SIGN | ZERO | CARRY) | flags)
    return flags & PARITY != 0


@inlined
def _compare(z: Cpu, address: int, step: int) -> bool:
    a, value = z.registers[A], read(z, address)
    z.clock += 5
    z.memptr = (z.memptr + step) & 0xFFFF
    flags = sum_flags(a, value, a - value) & (SIGN | ZERO | HALF)
    flags |= _count_down(z, a - value - (1 if flags & HALF else 0))
    set_flags(z, flags | SUBTRACT | z.registers[F] & CARRY)
    return flags & (PARITY | ZERO) == PARITY


@inlined
def _transfer(z: Cpu, address: int, step: int, inwards: bool) -> bool:
    z.clock += 1
    port = pair(z, B)
    b = z.registers[B] = (z.registers[B] - 1) & 0xFF
    if inwards:
        value = read_port(z, port)
        write(z, address, value)
        total = value + ((z.registers[C] + step) & 0xFF)
    else:
        port = pair(z, B)
        value = read(z, address)
        write_port(z, port, value)
        total = value + z.registers[L]
    z.memptr = (port + step) & 0xFFFF
    flags = result_flags(b) & ~PARITY | result_flags(total & 7 ^ b) & PARITY | value >> 6 & SUBTRACT
    set_flags(z, flags | HALF | CARRY if total > 0xFF else flags)
    return b != 0


@inlined
def _repeated_transfer_flags(flags: int, b: int) -> int:
    """While INIR or OTIR goes back, B passes through the adder again, which shows in H and P."""
    if flags & CARRY:
        adjusted = b - 1 if flags & SUBTRACT else b + 1
        flags = flags & ~HALF | (adjusted ^ b) & HALF
        b = adjusted
    return flags ^ ~result_flags(b & 7) & PARITY


@inlined
def execute(z: Cpu, opcode: int) -> None:
    operation, address = opcode & 3, pair(z, H)
    step = -1 if opcode & DOWNWARDS else 1
    set_pair(z, H, address + step)
    if operation == LOAD:
        unfinished = _load(z, address, step)
    elif operation == COMPARE:
        unfinished = _compare(z, address, step)
    else:
        unfinished = _transfer(z, address, step, operation == INPUT)
    if unfinished and opcode & REPEATS:
        z.clock += 5
        z.pc = (z.pc - 2) & 0xFFFF
        z.memptr = (z.pc + 1) & 0xFFFF
        flags = z.registers[F] & ~XY | z.pc >> 8 & XY
        if operation >= INPUT:
            flags = _repeated_transfer_flags(flags, z.registers[B])
        set_flags(z, flags)
