"""The instructions after the prefix &ED. Those that Zilog left out mirror others, or do nothing."""

from beamcore.jit import inlined, kernel
from cpcsim.cpu import alu, blocks, cycles
from cpcsim.cpu.registers import (
    AT_HL,
    CARRY,
    PARITY,
    SUBTRACT,
    numbered_pair,
    pair,
    result_flags,
    set_flags,
    set_numbered_pair,
    set_pair,
)
from cpcsim.z80_state import COPIED_IFF2, A, B, Cpu, F, H

# Opcodes &40-&7F, by their low three bits.
IN, OUT, ADD_WITH_CARRY, LOAD_PAIR, NEG, RETN, IM, SPECIAL = range(8)
LD_I_A, LD_R_A, LD_A_I, LD_A_R, RRD, RLD = range(6)  # SPECIAL, by the next three bits
_BLOCK_MASK, _BLOCK = 0xE4, 0xA0


@inlined
def _port(z: Cpu, register: int, inwards: bool) -> None:
    port = pair(z, B)
    z.memptr = (port + 1) & 0xFFFF
    if inwards:
        value = cycles.read_port(z, port)
        set_flags(z, result_flags(value) | z.registers[F] & CARRY)
        if register != AT_HL:
            z.registers[register] = value
    else:
        cycles.write_port(z, port, 0 if register == AT_HL else z.registers[register])


@kernel
def load_pair(z: Cpu, number: int, hl: int, from_memory: bool) -> None:
    """LD rr,(nn) or LD (nn),rr."""
    address = cycles.fetch_word(z)
    z.memptr = (address + 1) & 0xFFFF
    if from_memory:
        set_numbered_pair(z, number, hl, cycles.read_word(z, address))
    else:
        cycles.write_word(z, address, numbered_pair(z, number, hl))


@inlined
def _rotate_digits(z: Cpu, leftwards: bool) -> None:
    address, a = pair(z, H), z.registers[A]
    value = cycles.read(z, address)
    z.clock += 4
    cycles.write(z, address, (value << 4 | a & 15 if leftwards else a << 4 | value >> 4) & 0xFF)
    z.registers[A] = a & 0xF0 | (value >> 4 if leftwards else value & 15)
    z.memptr = (address + 1) & 0xFFFF
    set_flags(z, result_flags(z.registers[A]) | z.registers[F] & CARRY)


@inlined
def _move_special(z: Cpu, operation: int) -> None:
    z.clock += 1
    if operation == LD_I_A:
        z.i = z.registers[A]
    elif operation == LD_R_A:
        z.refreshes, z.r_bit_7 = z.registers[A], z.registers[A] & 0x80
    else:
        a = z.registers[A] = z.i if operation == LD_A_I else z.refreshes & 0x7F | z.r_bit_7
        set_flags(z, result_flags(a) & ~PARITY | (PARITY if z.iff2 else 0) | z.registers[F] & CARRY)
        z.previous = COPIED_IFF2


@kernel
def execute(z: Cpu) -> None:
    opcode = cycles.fetch_opcode(z)
    if opcode & _BLOCK_MASK == _BLOCK:
        blocks.execute(z, opcode)
    if opcode >> 6 != 1:
        return
    kind, number = opcode & 7, opcode >> 3 & 7
    if kind <= OUT:
        _port(z, number, kind == IN)
    elif kind == ADD_WITH_CARRY:
        z.clock += 7
        other = numbered_pair(z, number >> 1, H)
        set_pair(z, H, alu.add_words_with_carry(z, pair(z, H), other, not number & 1))
    elif kind == LOAD_PAIR:
        load_pair(z, number >> 1, H, number & 1 == 1)
    elif kind == NEG:
        a = z.registers[A]
        z.registers[A] = -a & 0xFF
        set_flags(z, alu.sum_flags(0, a, -a) | SUBTRACT)
    elif kind == RETN:
        z.iff1, z.limit = z.iff2, 0
        z.pc = z.memptr = cycles.pop(z)
    elif kind == IM:
        z.im = max((number & 3) - 1, 0)
    elif number <= LD_A_R:
        _move_special(z, number)
    elif number <= RLD:
        _rotate_digits(z, number == RLD)
