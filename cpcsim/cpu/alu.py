"""The Z80's arithmetic and logic, with every flag as a Zilog NMOS chip leaves it."""

from beamcore.jit import inlined
from cpcsim.cpu.registers import (
    CARRY,
    HALF,
    OVERFLOW,
    PARITY,
    SIGN,
    SUBTRACT,
    SZP,
    XY,
    ZERO,
    result_flags,
    set_flags,
)
from cpcsim.z80_state import A, Cpu, F

ADD, ADC, SUB, SBC, AND, XOR, OR, CP = range(8)
RLC, RRC, RL, RR, SLA, SRA, SLL, SRL = range(8)
DAA, CPL, SCF, CCF = range(4, 8)  # after the four rotations of A


@inlined
def sum_flags(a: int, b: int, total: int) -> int:
    """The flags of a sum or difference of bytes, whose `total` has not been cut to a byte."""
    carries = a ^ b ^ total
    overflow = (carries >> 5 ^ carries >> 6) & OVERFLOW  # the carries into and out of bit 7 differ
    return result_flags(total & 0xFF) & ~PARITY | carries & HALF | overflow | total >> 8 & CARRY


@inlined
def accumulate(z: Cpu, operation: int, value: int) -> None:
    a = z.registers[A]
    if operation <= ADC:
        result = a + value + (z.registers[F] & CARRY if operation == ADC else 0)
        flags = sum_flags(a, value, result)
    elif operation <= SBC:
        result = a - value - (z.registers[F] & CARRY if operation == SBC else 0)
        flags = sum_flags(a, value, result) | SUBTRACT
    elif operation == CP:
        result = a
        flags = sum_flags(a, value, a - value) & ~XY | value & XY | SUBTRACT
    elif operation == AND:
        result = a & value
        flags = result_flags(result) | HALF
    else:
        result = a ^ value if operation == XOR else a | value
        flags = result_flags(result)
    z.registers[A] = result & 0xFF
    set_flags(z, flags)


@inlined
def count(z: Cpu, value: int, down: int) -> int:
    """INC, or DEC if `down` is 1."""
    result = value + 1 - 2 * down
    set_flags(z, sum_flags(value, 1, result) & ~CARRY | z.registers[F] & CARRY | down << 1)
    return result & 0xFF


@inlined
def add_words(z: Cpu, a: int, b: int) -> int:
    total = a + b
    z.memptr = (a + 1) & 0xFFFF
    set_flags(z, z.registers[F] & SZP | sum_flags(a >> 8, b >> 8, total >> 8) & ~SZP)
    return total


@inlined
def add_words_with_carry(z: Cpu, a: int, b: int, subtract: bool) -> int:
    carry = z.registers[F] & CARRY
    total = a - b - carry if subtract else a + b + carry
    z.memptr = (a + 1) & 0xFFFF
    flags = sum_flags(a >> 8, b >> 8, total >> 8) | (SUBTRACT if subtract else 0)
    set_flags(z, flags & ~ZERO if total & 0xFF else flags)
    return total


@inlined
def shift(z: Cpu, operation: int, value: int) -> int:
    rightwards = operation & 1
    carry = value & 1 if rightwards else value >> 7
    if operation <= RRC:
        entering = carry
    elif operation <= RR:
        entering = z.registers[F] & CARRY
    elif operation == SRA:
        entering = value >> 7
    else:
        entering = 1 if operation == SLL else 0
    result = value >> 1 | entering << 7 if rightwards else value << 1 & 0xFF | entering
    set_flags(z, result_flags(result) | carry)
    return result


@inlined
def test_bit(z: Cpu, bit: int, value: int, xy_source: int) -> None:
    flags = result_flags(value & 1 << bit) & (SIGN | ZERO | PARITY)
    set_flags(z, flags | HALF | xy_source & XY | z.registers[F] & CARRY)


@inlined
def _decimal_adjust(z: Cpu) -> None:
    a, flags = z.registers[A], z.registers[F]
    carry = CARRY if a > 0x99 else flags & CARRY
    correction = (0x60 if carry else 0) | (6 if flags & HALF or a & 15 > 9 else 0)
    result = (a - correction if flags & SUBTRACT else a + correction) & 0xFF
    z.registers[A] = result
    set_flags(z, result_flags(result) | (a ^ result) & HALF | flags & SUBTRACT | carry)


@inlined
def adjust_accumulator(z: Cpu, operation: int, last_q: int) -> None:
    """RLCA, RRCA, RLA, RRA, DAA, CPL, SCF or CCF."""
    a, flags = z.registers[A], z.registers[F]
    if operation <= RR:
        z.registers[A] = shift(z, operation, a)
        set_flags(z, flags & SZP | z.registers[F] & ~SZP)
    elif operation == DAA:
        _decimal_adjust(z)
    elif operation == CPL:
        z.registers[A] = a ^ 0xFF
        set_flags(z, flags & (SZP | CARRY) | ~a & XY | HALF | SUBTRACT)
    else:
        carry = HALF if operation == CCF and flags & CARRY else CARRY
        set_flags(z, flags & SZP | (last_q ^ flags | a) & XY | carry)
