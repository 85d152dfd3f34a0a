"""The Thumb instruction set. The formats are numbered as in chapter 5 of the data sheet.

A function that serves several instructions is inlined with a constant for each, so that one jump
on the opcode's top bits leads straight to code for that instruction alone.
"""

from beamcore.jit import inlined
from gbasim.cpu import transfers
from gbasim.cpu.alu import ALWAYS, add, multiply_cycles, passes, set_nz, signed, subtract
from gbasim.cpu.exceptions import software_interrupt, undefined_instruction
from gbasim.cpu.modes import LR, PC, SP
from gbasim.cpu.pipeline import exchange, internal, jump, resume_at
from gbasim.cpu.polling import branch
from gbasim.cpu.shifter import ASR, LSL, LSR, ROR, shift_by_immediate, shift_by_register
from gbasim.system.state import WORD, State

AND, EOR, SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, ADC, SBC, SHIFT_ROR = range(8)
TST, NEG, CMP, CMN, ORR, MUL, BIC, MVN = range(8, 16)
HIGH_ADD, HIGH_CMP, HIGH_MOV, BX = range(4)
STR, STRH, STRB, LDSB, LDR, LDRH, LDRB, LDSH = range(8)


@inlined
def _move_shifted(c: State, op: int, kind: int) -> None:
    """Format 1."""
    result, c.carry = shift_by_immediate(kind, c.r[op >> 3 & 7], op >> 6 & 31, c.carry)
    c.r[op & 7] = set_nz(c, result)


@inlined
def _add_subtract(c: State, op: int) -> None:
    """Format 2."""
    a, field = c.r[op >> 3 & 7], op >> 6 & 7
    b = field if op & 0x400 else c.r[field]
    c.r[op & 7] = subtract(c, a, b, 1) if op & 0x200 else add(c, a, b, 0)


@inlined
def _shift_register(c: State, kind: int, value: int, amount: int) -> int:
    internal(c, 1)
    result, c.carry = shift_by_register(kind, value, amount, c.carry)
    return set_nz(c, result)


@inlined
def _alu(c: State, op: int) -> None:
    """Format 4."""
    operation, rd = op >> 6 & 15, op & 7
    a, b = c.r[rd], c.r[op >> 3 & 7]
    if operation == AND:
        c.r[rd] = set_nz(c, a & b)
    elif operation == EOR:
        c.r[rd] = set_nz(c, a ^ b)
    elif operation == SHIFT_LSL:
        c.r[rd] = _shift_register(c, LSL, a, b)
    elif operation == SHIFT_LSR:
        c.r[rd] = _shift_register(c, LSR, a, b)
    elif operation == SHIFT_ASR:
        c.r[rd] = _shift_register(c, ASR, a, b)
    elif operation == ADC:
        c.r[rd] = add(c, a, b, c.carry)
    elif operation == SBC:
        c.r[rd] = subtract(c, a, b, c.carry)
    elif operation == SHIFT_ROR:
        c.r[rd] = _shift_register(c, ROR, a, b)
    elif operation == TST:
        set_nz(c, a & b)
    elif operation == NEG:
        c.r[rd] = subtract(c, 0, b, 1)
    elif operation == CMP:
        subtract(c, a, b, 1)
    elif operation == CMN:
        add(c, a, b, 0)
    elif operation == ORR:
        c.r[rd] = set_nz(c, a | b)
    elif operation == MUL:
        internal(c, multiply_cycles(a, True))
        c.r[rd] = set_nz(c, a * b & WORD)
    elif operation == BIC:
        c.r[rd] = set_nz(c, a & ~b)
    else:
        c.r[rd] = set_nz(c, b ^ WORD)


@inlined
def _high_registers(c: State, op: int) -> None:
    """Format 5."""
    operation, rd, value = op >> 8 & 3, op >> 4 & 8 | op & 7, c.r[op >> 3 & 15]
    if operation == HIGH_CMP:
        subtract(c, c.r[rd], value, 1)
    elif operation == BX:
        exchange(c, value)
    else:
        if operation == HIGH_ADD:
            value = c.r[rd] + value & WORD
        if rd == PC:
            jump(c, value)
        else:
            c.r[rd] = value


@inlined
def _register_offset(c: State, op: int) -> None:
    """Formats 7 and 8."""
    operation, rd, address = op >> 9 & 7, op & 7, c.r[op >> 3 & 7] + c.r[op >> 6 & 7]
    if operation == STR:
        transfers.store_word(c, address, c.r[rd])
    elif operation == STRH:
        transfers.store_halfword(c, address, c.r[rd])
    elif operation == STRB:
        transfers.store_byte(c, address, c.r[rd])
    elif operation == LDSB:
        c.r[rd] = transfers.load_signed_byte(c, address)
    elif operation == LDR:
        c.r[rd] = transfers.load_word(c, address)
    elif operation == LDRH:
        c.r[rd] = transfers.load_halfword(c, address)
    elif operation == LDRB:
        c.r[rd] = transfers.load_byte(c, address)
    else:
        c.r[rd] = transfers.load_signed_halfword(c, address)


@inlined
def _immediate_offset(c: State, op: int, size: int) -> int:
    """The address of formats 9 and 10."""
    return c.r[op >> 3 & 7] + size * (op >> 6 & 31)


@inlined
def _word_offset(base: int, op: int) -> int:
    """The address of formats 6, 11 and 12."""
    return base + 4 * (op & 0xFF) & WORD


@inlined
def _load_multiple(c: State, base: int, registers: int) -> None:
    """POP and LDMIA. A base that is in the list keeps what was loaded."""
    address = c.r[base]
    c.r[base] = address + transfers.block_size(registers) & WORD
    if transfers.load_multiple(c, address, registers):
        resume_at(c, c.r[PC])


@inlined
def _store_multiple(c: State, base: int, registers: int) -> None:
    end = c.r[base] + transfers.block_size(registers)
    transfers.store_multiple(c, c.r[base], registers, base, end)


@inlined
def _stack(c: State, op: int) -> None:
    """Formats 13 and 14."""
    if op & 0xF00 == 0:
        offset = 4 * (op & 0x7F)
        c.r[SP] = c.r[SP] + (-offset if op & 0x80 else offset) & WORD
    elif op & 0xE00 == 0x400:
        registers = op & 0xFF | (op >> 8 & 1) << LR
        address = c.r[SP] - transfers.block_size(registers)
        transfers.store_multiple(c, address, registers, SP, address)
    elif op & 0xE00 == 0xC00:
        _load_multiple(c, SP, op & 0xFF | (op >> 8 & 1) << PC)
    else:
        undefined_instruction(c)


@inlined
def _conditional_branch(c: State, op: int) -> None:
    """Formats 16 and 17."""
    condition = op >> 8 & 15
    if condition < ALWAYS:
        if passes(c, condition):
            branch(c, 2 * signed(op, 8), 2)
    elif condition == ALWAYS:
        undefined_instruction(c)
    else:
        software_interrupt(c)


@inlined
def execute_thumb(c: State, op: int) -> None:
    match op >> 11 & 31:
        case 0b00000:
            _move_shifted(c, op, LSL)
        case 0b00001:
            _move_shifted(c, op, LSR)
        case 0b00010:
            _move_shifted(c, op, ASR)
        case 0b00011:
            _add_subtract(c, op)
        case 0b00100:  # format 3: MOV, CMP, ADD and SUB with a constant
            c.r[op >> 8 & 7] = set_nz(c, op & 0xFF)
        case 0b00101:
            subtract(c, c.r[op >> 8 & 7], op & 0xFF, 1)
        case 0b00110:
            c.r[op >> 8 & 7] = add(c, c.r[op >> 8 & 7], op & 0xFF, 0)
        case 0b00111:
            c.r[op >> 8 & 7] = subtract(c, c.r[op >> 8 & 7], op & 0xFF, 1)
        case 0b01000:
            if op & 0x400:
                _high_registers(c, op)
            else:
                _alu(c, op)
        case 0b01001:  # format 6: PC-relative load
            c.r[op >> 8 & 7] = transfers.load_word(c, _word_offset(c.r[PC] & ~3, op))
        case 0b01010 | 0b01011:
            _register_offset(c, op)
        case 0b01100:  # formats 9 and 10: loads and stores with a constant offset
            transfers.store_word(c, _immediate_offset(c, op, 4), c.r[op & 7])
        case 0b01101:
            c.r[op & 7] = transfers.load_word(c, _immediate_offset(c, op, 4))
        case 0b01110:
            transfers.store_byte(c, _immediate_offset(c, op, 1), c.r[op & 7])
        case 0b01111:
            c.r[op & 7] = transfers.load_byte(c, _immediate_offset(c, op, 1))
        case 0b10000:
            transfers.store_halfword(c, _immediate_offset(c, op, 2), c.r[op & 7])
        case 0b10001:
            c.r[op & 7] = transfers.load_halfword(c, _immediate_offset(c, op, 2))
        case 0b10010:  # format 11: SP-relative store and load
            transfers.store_word(c, _word_offset(c.r[SP], op), c.r[op >> 8 & 7])
        case 0b10011:
            c.r[op >> 8 & 7] = transfers.load_word(c, _word_offset(c.r[SP], op))
        case 0b10100:  # format 12: load address
            c.r[op >> 8 & 7] = _word_offset(c.r[PC] & ~3, op)
        case 0b10101:
            c.r[op >> 8 & 7] = _word_offset(c.r[SP], op)
        case 0b10110 | 0b10111:
            _stack(c, op)
        case 0b11000:  # format 15: STMIA and LDMIA
            _store_multiple(c, op >> 8 & 7, op & 0xFF)
        case 0b11001:
            _load_multiple(c, op >> 8 & 7, op & 0xFF)
        case 0b11010 | 0b11011:
            _conditional_branch(c, op)
        case 0b11100:  # format 18: B
            branch(c, 2 * signed(op, 11), 2)
        case 0b11110:  # format 19: the two halves of BL
            c.r[LR] = c.r[PC] + (signed(op, 11) << 12) & WORD
        case 0b11111:
            target = c.r[LR] + 2 * (op & 0x7FF)
            c.r[LR] = c.r[PC] - 2 & WORD | 1
            jump(c, target)
        case _:
            undefined_instruction(c)
