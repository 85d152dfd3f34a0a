"""ARM instructions that work on registers alone (data sheet 4.5 to 4.8)."""

from beamcore.jit import inlined, kernel
from beamcore.jit.scalar import likely, unlikely
from gbasim.cpu import modes
from gbasim.cpu.alu import add, multiply_cycles, set_nz, signed, subtract
from gbasim.cpu.modes import CONTROL_BITS, FLAG_BITS, PC, THUMB_BIT
from gbasim.cpu.pipeline import internal, jump
from gbasim.cpu.shifter import rotated_immediate, shift_by_immediate, shift_by_register
from gbasim.system.state import WORD, State

AND, EOR, SUB, RSB, ADD, ADC, SBC, RSC, TST, TEQ, CMP, CMN, ORR, MOV, BIC, MVN = range(16)
SET_FLAGS, ACCUMULATE, SIGNED, USE_SPSR, IMMEDIATE = 1 << 20, 1 << 21, 1 << 22, 1 << 22, 1 << 25
CONTROL_FIELD, FLAGS_FIELD = 1 << 16, 1 << 19


@inlined
def write_register(c: State, n: int, value: int) -> None:
    if likely(n != PC):
        c.r[n] = value
    else:
        jump(c, value)


@inlined
def _compute(operation: int, a: int, b: int, carry: int) -> int:
    """An operation's result, with no flags."""
    if operation == AND:
        return a & b
    if operation == TST:
        return a & b
    if operation == EOR:
        return a ^ b
    if operation == TEQ:
        return a ^ b
    if operation == SUB:
        return a - b & WORD
    if operation == RSB:
        return b - a & WORD
    if operation == ADD:
        return a + b & WORD
    if operation == ADC:
        return a + b + carry & WORD
    if operation == SBC:
        return a - b + carry - 1 & WORD
    if operation == RSC:
        return b - a + carry - 1 & WORD
    if operation == ORR:
        return a | b
    if operation == MOV:
        return b
    if operation == BIC:
        return a & ~b
    return b ^ WORD


@inlined
def _compute_with_flags(c: State, operation: int, a: int, b: int, shifter_carry: int) -> int:
    if operation == SUB:
        return subtract(c, a, b, 1)
    if operation == CMP:
        return subtract(c, a, b, 1)
    if operation == RSB:
        return subtract(c, b, a, 1)
    if operation == ADD:
        return add(c, a, b, 0)
    if operation == CMN:
        return add(c, a, b, 0)
    if operation == ADC:
        return add(c, a, b, c.carry)
    if operation == SBC:
        return subtract(c, a, b, c.carry)
    if operation == RSC:
        return subtract(c, b, a, c.carry)
    c.carry = shifter_carry
    return set_nz(c, _compute(operation, a, b, 0))


@inlined
def _data_processing(c: State, op: int, a: int, b: int, shifter_carry: int) -> None:
    operation, rd = op >> 21 & 15, op >> 12 & 15
    if op & SET_FLAGS:
        result = _compute_with_flags(c, operation, a, b, shifter_carry)
        if unlikely(rd == PC):
            modes.restore_cpsr(c)
        if TST <= operation <= CMN:
            return
    else:
        result = _compute(operation, a, b, c.carry)
    write_register(c, rd, result)


@inlined
def data_immediate(c: State, op: int) -> None:
    b, carry = rotated_immediate(op, c.carry)
    _data_processing(c, op, c.r[op >> 16 & 15], b, carry)


@inlined
def data_shifted(c: State, op: int, shift: int) -> None:
    b, carry = shift_by_immediate(shift, c.r[op & 15], op >> 7 & 31, c.carry)
    _data_processing(c, op, c.r[op >> 16 & 15], b, carry)


@inlined
def _late_operand(c: State, n: int) -> int:
    return c.r[PC] + 4 & WORD if n == PC else c.r[n]


@inlined
def data_shifted_by_register(c: State, op: int) -> None:
    """Reading the amount takes a cycle, so the operands see the PC one instruction further on."""
    internal(c, 1)
    b, carry = shift_by_register(op >> 5 & 3, _late_operand(c, op & 15), c.r[op >> 8 & 15], c.carry)
    _data_processing(c, op, _late_operand(c, op >> 16 & 15), b, carry)


@inlined
def multiply(c: State, op: int) -> None:
    multiplier = c.r[op >> 8 & 15]
    result, cycles = c.r[op & 15] * multiplier, multiply_cycles(multiplier, True)
    if op & ACCUMULATE:
        result, cycles = result + c.r[op >> 12 & 15], cycles + 1
    internal(c, cycles)
    if op & SET_FLAGS:
        set_nz(c, result & WORD)
    write_register(c, op >> 16 & 15, result & WORD)


@inlined
def multiply_long(c: State, op: int) -> None:
    a, b, rd_low, rd_high = c.r[op & 15], c.r[op >> 8 & 15], op >> 12 & 15, op >> 16 & 15
    cycles = multiply_cycles(b, op & SIGNED != 0) + 1
    result = signed(a, 32) * signed(b, 32) if op & SIGNED else a * b
    if op & ACCUMULATE:
        result, cycles = result + (c.r[rd_high] << 32 | c.r[rd_low]), cycles + 1
    internal(c, cycles)
    low, high = result & WORD, result >> 32 & WORD
    if op & SET_FLAGS:
        c.negative, c.nonzero = high, high | low
    write_register(c, rd_low, low)
    write_register(c, rd_high, high)


@kernel
def move_from_status(c: State, op: int) -> None:
    """MRS."""
    write_register(c, op >> 12 & 15, modes.read_spsr(c) if op & USE_SPSR else modes.read_cpsr(c))


@kernel
def move_to_status(c: State, op: int) -> None:
    """MSR. User mode may change only the flags, and no mode can enter Thumb state this way."""
    value = rotated_immediate(op, 0)[0] if op & IMMEDIATE else c.r[op & 15]
    mask = (FLAG_BITS if op & FLAGS_FIELD else 0) | (CONTROL_BITS if op & CONTROL_FIELD else 0)
    if op & USE_SPSR:
        bank = modes.bank_of(c.mode)
        if bank != modes.USER_BANK:
            c.spsr[bank], c.stable_until = c.spsr[bank] & ~mask | value & mask, 0
    else:
        mask &= FLAG_BITS if c.mode == modes.USER else ~(1 << THUMB_BIT)
        modes.write_cpsr(c, modes.read_cpsr(c) & ~mask | value & mask)
