"""The instructions after the prefix &CB: shifts, BIT, RES and SET."""

from beamcore.jit import inlined, kernel
from cpcsim.cpu import alu
from cpcsim.cpu.cycles import fetch_byte, fetch_displacement, fetch_opcode, read, write
from cpcsim.cpu.registers import AT_HL, pair
from cpcsim.z80_state import Cpu, H

SHIFT, BIT, RES, SET = range(4)


@inlined
def _operate(z: Cpu, opcode: int, value: int, xy_source: int) -> int:
    group, number = opcode >> 6, opcode >> 3 & 7
    if group == SHIFT:
        return alu.shift(z, number, value)
    if group == BIT:
        alu.test_bit(z, number, value, xy_source)
        return value
    return value & ~(1 << number) if group == RES else value | 1 << number


@kernel
def execute(z: Cpu, hl: int) -> None:
    if hl == H:
        opcode = fetch_opcode(z)
        if opcode & 7 != AT_HL:
            value = z.registers[opcode & 7]
            z.registers[opcode & 7] = _operate(z, opcode, value, value)
            return
        address = pair(z, H)
    else:
        address = z.memptr = (pair(z, hl) + fetch_displacement(z)) & 0xFFFF
        opcode = fetch_byte(z)
        z.clock += 2
    result = _operate(z, opcode, read(z, address), z.memptr >> 8)
    z.clock += 1
    if opcode >> 6 != BIT:
        write(z, address, result)
        if opcode & 7 != AT_HL:  # an indexed instruction also copies its result to a register
            z.registers[opcode & 7] = result
