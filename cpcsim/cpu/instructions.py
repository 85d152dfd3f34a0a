"""The unprefixed instructions, and their forms with IX and IY.

Sources: Zilog's manual for the T-states, and the published accounts of MEMPTR, Q and the flags.
"""

import numpy as np

from beamcore.jit import inlined
from cpcsim.cpu import alu, bits, cycles, extended
from cpcsim.cpu import decoding as op
from cpcsim.cpu.cycles import fetch_byte, fetch_word, pop, push, read, write
from cpcsim.cpu.registers import (
    AT_HL,
    LAST_PAIR,
    af,
    holds,
    numbered_pair,
    operand,
    pair,
    set_numbered_pair,
    set_pair,
    swap,
)
from cpcsim.z80_state import ALTERNATE, DEFERS_INTERRUPT, IXH, IYH, A, B, Cpu, D, F, H

_IX_PREFIX = 0xDD
_IMMEDIATE = 0x40  # in an arithmetic opcode


@inlined
def _memory_operand(z: Cpu, hl: int, t_states: int) -> int:
    """The address of (HL), or of (IX+d) or (IY+d), whose sum takes `t_states`."""
    if hl == H:
        return pair(z, H)
    z.memptr = (pair(z, hl) + cycles.fetch_displacement(z)) & 0xFFFF
    z.clock += t_states
    return z.memptr


@inlined
def _jump_relative(z: Cpu, taken: bool) -> None:
    displacement = cycles.fetch_displacement(z)
    if taken:
        z.clock += 5
        z.pc = z.memptr = (z.pc + displacement) & 0xFFFF


@inlined
def _call(z: Cpu, address: int) -> None:
    z.clock += 1
    push(z, z.pc)
    z.pc = z.memptr = address


@inlined
def _accumulator_address(z: Cpu, number: int) -> int:
    """The address in (BC), (DE) or (nn)."""
    return fetch_word(z) if number == LAST_PAIR else pair(z, 2 * number)


@inlined
def _arithmetic_operand(z: Cpu, opcode: int, hl: int) -> int:
    if opcode & 7 != AT_HL:
        return z.registers[operand(opcode & 7, hl)]
    return fetch_byte(z) if opcode & _IMMEDIATE else read(z, _memory_operand(z, hl, 5))


@inlined
def _exchange_stack(z: Cpu, hl: int) -> None:
    z.memptr = pop(z)
    z.clock += 1
    push(z, pair(z, hl))
    z.clock += 2
    set_pair(z, hl, z.memptr)


@inlined
def execute(z: Cpu) -> None:
    """Fetch and run one instruction."""
    last_q, z.q = z.q, 0
    opcode, hl = cycles.fetch_opcode(z), H
    if op.KINDS[np.uint64(opcode)] == op.INDEX:
        following = op.KINDS[np.uint64(cycles.peek(z, z.pc))]
        if following == op.INDEX or following == op.EXTENDED:
            z.previous = DEFERS_INTERRUPT  # a prefix with no effect; a run of them may never end
            return
        hl = IXH if opcode == _IX_PREFIX else IYH
        opcode = cycles.fetch_opcode(z)
    _dispatch(z, opcode, hl, last_q)


@inlined
def _dispatch(z: Cpu, opcode: int, hl: int, last_q: int) -> None:
    """LLVM turns this chain into one jump table."""
    kind = op.KINDS[np.uint64(opcode)]
    target, source, pair_number = opcode >> 3 & 7, opcode & 7, opcode >> 4 & 3
    registers = z.registers
    # Loads
    if kind == op.LD:
        registers[operand(target, hl)] = registers[operand(source, hl)]
    elif kind == op.LD_BYTE:
        registers[operand(target, hl)] = fetch_byte(z)
    elif kind == op.LD_FROM_MEMORY:
        registers[target] = read(z, _memory_operand(z, hl, 5))
    elif kind == op.LD_TO_MEMORY:
        write(z, _memory_operand(z, hl, 5), registers[source])
    elif kind == op.LD_MEMORY_BYTE:
        address, value = _memory_operand(z, hl, 0), fetch_byte(z)
        z.clock += 0 if hl == H else 2
        write(z, address, value)
    elif kind == op.LOAD_A:
        address = _accumulator_address(z, pair_number)
        registers[A] = read(z, address)
        z.memptr = (address + 1) & 0xFFFF
    elif kind == op.STORE_A:
        address = _accumulator_address(z, pair_number)
        write(z, address, registers[A])
        z.memptr = registers[A] << 8 | (address + 1) & 0xFF
    elif kind == op.LD_PAIR:
        set_numbered_pair(z, pair_number, hl, fetch_word(z))
    elif kind == op.MOVE_HL:
        extended.load_pair(z, pair_number, hl, target & 1 == 1)
    elif kind == op.LD_SP:
        z.clock += 2
        z.sp = pair(z, hl)
    # The stack, and exchanges
    elif kind == op.PUSH:
        z.clock += 1
        push(z, af(z) if pair_number == LAST_PAIR else numbered_pair(z, pair_number, hl))
    elif kind == op.POP:
        value = pop(z)
        if pair_number == LAST_PAIR:
            registers[A], registers[F] = value >> 8, value & 0xFF
        else:
            set_numbered_pair(z, pair_number, hl, value)
    elif kind == op.EX_STACK:
        _exchange_stack(z, hl)
    elif kind == op.EX_DE:
        swap(z, D, H, 2)
    elif kind == op.EX_AF:
        swap(z, F, ALTERNATE + F, 2)
    elif kind == op.EXX:
        swap(z, B, ALTERNATE + B, 6)
    # Arithmetic
    elif kind == op.ALU:
        alu.accumulate(z, target, _arithmetic_operand(z, opcode, hl))
    elif kind == op.COUNT:
        index = operand(target, hl)
        registers[index] = alu.count(z, registers[index], opcode & 1)
    elif kind == op.COUNT_MEMORY:
        address = _memory_operand(z, hl, 5)
        value = alu.count(z, read(z, address), opcode & 1)
        z.clock += 1
        write(z, address, value)
    elif kind == op.COUNT_PAIR:
        z.clock += 2
        value = numbered_pair(z, pair_number, hl) + (-1 if target & 1 else 1)
        set_numbered_pair(z, pair_number, hl, value)
    elif kind == op.ADD_HL:
        z.clock += 7
        set_pair(z, hl, alu.add_words(z, pair(z, hl), numbered_pair(z, pair_number, hl)))
    elif kind == op.ADJUST_A:
        alu.adjust_accumulator(z, target, last_q)
    # Jumps
    elif kind == op.JR:
        _jump_relative(z, True)
    elif kind == op.JR_IF:
        _jump_relative(z, holds(z, target & 3))
    elif kind == op.DJNZ:
        z.clock += 1
        registers[B] = (registers[B] - 1) & 0xFF
        _jump_relative(z, registers[B] != 0)
    elif kind == op.JP:
        z.pc = z.memptr = fetch_word(z)
    elif kind == op.JP_IF:
        z.memptr = fetch_word(z)
        if holds(z, target):
            z.pc = z.memptr
    elif kind == op.JP_HL:
        z.pc = pair(z, hl)
    elif kind == op.CALL:
        _call(z, fetch_word(z))
    elif kind == op.CALL_IF:
        z.memptr = fetch_word(z)
        if holds(z, target):
            _call(z, z.memptr)
    elif kind == op.RST:
        _call(z, 8 * target)
    elif kind == op.RET:
        z.pc = z.memptr = pop(z)
    elif kind == op.RET_IF:
        z.clock += 1
        if holds(z, target):
            z.pc = z.memptr = pop(z)
    # Ports, interrupts and prefixes
    elif kind == op.OUT:
        port = registers[A] << 8 | fetch_byte(z)
        cycles.write_port(z, port, registers[A])
        z.memptr = port & 0xFF00 | (port + 1) & 0xFF
    elif kind == op.IN:
        port = registers[A] << 8 | fetch_byte(z)
        registers[A] = cycles.read_port(z, port)
        z.memptr = (port + 1) & 0xFFFF
    elif kind == op.DI_EI:
        z.iff1 = z.iff2 = target & 1
        if z.iff1:
            z.previous, z.limit = DEFERS_INTERRUPT, 0
    elif kind == op.HALT:
        z.halted, z.limit = 1, 0
    elif kind == op.BITS:
        bits.execute(z, hl)
    elif kind == op.EXTENDED:
        extended.execute(z)
