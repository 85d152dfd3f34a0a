"""Register pairs and flags, as the kernels use them.

`hl` is everywhere the index of the high half of the pair that stands for HL: H, IXH or IYH.
"""

import numpy as np

from beamcore.jit import inlined
from cpcsim.z80_state import A, Cpu, F, H, L

# X and Y are undocumented. They mostly copy bits 3 and 5 of a result.
CARRY, SUBTRACT, PARITY, X, HALF, Y, ZERO, SIGN = (1 << bit for bit in range(8))
OVERFLOW = PARITY
XY = X | Y
SZP = SIGN | ZERO | PARITY

AT_HL = 6  # the operand that is memory, where others are registers
LAST_PAIR = 3  # SP, or AF for PUSH and POP

#: The flags that follow from a byte alone: sign, zero, X, Y and even parity.
RESULT_FLAGS = np.array(
    [
        n & (SIGN | XY) | (0 if n else ZERO) | (0 if n.bit_count() & 1 else PARITY)
        for n in range(256)
    ]
)
_CONDITION_FLAGS = np.array([ZERO, CARRY, PARITY, SIGN])


@inlined
def result_flags(value: int) -> int:
    return RESULT_FLAGS[np.uint64(value)]


@inlined
def set_flags(z: Cpu, flags: int) -> None:
    z.registers[F] = z.q = flags


@inlined
def holds(z: Cpu, condition: int) -> bool:
    """Conditions 0-7 are NZ, Z, NC, C, PO, PE, P and M."""
    return (z.registers[F] & _CONDITION_FLAGS[np.uint64(condition >> 1)] != 0) == condition & 1


@inlined
def operand(number: int, hl: int) -> np.uint64:
    """The index of an opcode's register. A prefix turns H and L into halves of IX or IY."""
    return np.uint64(number + hl - H if H <= number <= L else number)


@inlined
def pair(z: Cpu, high: int) -> int:
    return z.registers[np.uint64(high)] << 8 | z.registers[np.uint64(high + 1)]


@inlined
def set_pair(z: Cpu, high: int, value: int) -> None:
    z.registers[np.uint64(high)] = value >> 8 & 0xFF
    z.registers[np.uint64(high + 1)] = value & 0xFF


@inlined
def numbered_pair(z: Cpu, number: int, hl: int) -> int:
    """Pairs 0-3 are BC, DE, HL and SP."""
    return z.sp if number == LAST_PAIR else pair(z, hl if 2 * number == H else 2 * number)


@inlined
def set_numbered_pair(z: Cpu, number: int, hl: int, value: int) -> None:
    if number == LAST_PAIR:
        z.sp = value & 0xFFFF
    else:
        set_pair(z, hl if 2 * number == H else 2 * number, value)


@inlined
def af(z: Cpu) -> int:
    return z.registers[A] << 8 | z.registers[F]


@inlined
def swap(z: Cpu, first: int, second: int, count: int) -> None:
    for n in range(count):
        one, other = np.uint64(first + n), np.uint64(second + n)
        z.registers[one], z.registers[other] = z.registers[other], z.registers[one]
