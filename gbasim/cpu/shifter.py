"""The barrel shifter (data sheet 4.5.2). Each shift returns its result and its carry out."""

from beamcore.jit import inlined
from gbasim.cpu.alu import signed
from gbasim.system.state import WORD

LSL, LSR, ASR, ROR = range(4)


@inlined
def rotate_right(value: int, amount: int) -> int:
    amount &= 31
    return (value >> amount | value << (32 - amount)) & WORD


@inlined
def _shift(kind: int, value: int, amount: int) -> tuple[int, int]:
    """Shift by 1 to 63 bits."""
    if kind == LSL:
        wide = value << amount
        return wide & WORD, wide >> 32 & 1
    if kind == LSR:
        return value >> amount, value >> (amount - 1) & 1
    if kind == ASR:
        wide = signed(value, 32)
        return wide >> amount & WORD, wide >> (amount - 1) & 1
    result = rotate_right(value, amount)
    return result, result >> 31


@inlined
def shift_by_immediate(kind: int, value: int, amount: int, carry: int) -> tuple[int, int]:
    """An amount of 0 stands for no shift with LSL, for 32 with LSR and ASR, and for RRX."""
    if amount:
        return _shift(kind, value, amount)
    if kind == LSL:
        return value, carry
    if kind == ROR:
        return carry << 31 | value >> 1, value & 1
    return _shift(kind, value, 32)


@inlined
def shift_by_register(kind: int, value: int, amount: int, carry: int) -> tuple[int, int]:
    """The register's low byte is the amount. Past 33, only a rotation's result still changes."""
    amount &= 0xFF
    if amount == 0:
        return value, carry
    return _shift(kind, value, amount & 31 if kind == ROR else min(amount, 33))


@inlined
def rotated_immediate(opcode: int, carry: int) -> tuple[int, int]:
    """An ARM instruction's 8-bit constant, rotated by twice its 4-bit field."""
    amount = opcode >> 7 & 30
    value = rotate_right(opcode & 0xFF, amount)
    return value, value >> 31 if amount else carry
