"""The ALU, the multiplier's timing, and the condition flags (data sheet 4.2, 4.5, 4.7).

Values are 32-bit words in int64s. A flag is kept in the form that is cheapest to set: N is bit 31
of `c.negative`, Z is set when `c.nonzero` is 0, C is `c.carry`, and V is bit 31 of `c.overflow`.

Left out: a multiply that sets the flags leaves C alone. The manual calls its value meaningless.
"""

import numpy as np

from beamcore.jit import inlined
from gbasim.system.state import WORD, State

ALWAYS = 14


def _conditions(n: int, z: int, c: int, v: int) -> list[bool]:
    """Whether each condition holds. An odd one is the opposite of the one before it."""
    # EQ, CS, MI, VS, HI, GE, GT, AL
    even = [z == 1, c == 1, n == 1, v == 1, c > z, n == v, n == v and not z, True]
    return [holds != opposite for holds in even for opposite in (False, True)]


# By NZCV * 16 + the condition
_PASSES = np.array([_conditions(f >> 3, f >> 2 & 1, f >> 1 & 1, f & 1) for f in range(16)]).ravel()


@inlined
def signed(value: int, bits: int) -> int:
    """The low `bits` of a value, as a two's complement number."""
    return value << (64 - bits) >> (64 - bits)


@inlined
def read_flags(c: State) -> int:
    """NZCV as four bits."""
    zero = 4 if c.nonzero == 0 else 0
    return c.negative >> 28 & 8 | zero | (c.carry & 1) << 1 | c.overflow >> 31 & 1


@inlined
def write_flags(c: State, nzcv: int) -> None:
    c.negative = (nzcv & 8) << 28
    c.nonzero = ~nzcv & 4
    c.carry = nzcv >> 1 & 1
    c.overflow = (nzcv & 1) << 31


@inlined
def passes(c: State, condition: int) -> bool:
    return _PASSES[read_flags(c) << 4 | condition & 15]


@inlined
def set_nz(c: State, result: int) -> int:
    c.negative = c.nonzero = result
    return result


@inlined
def add(c: State, a: int, b: int, carry: int) -> int:
    """a + b + carry, setting all four flags."""
    total = a + b + carry
    result = total & WORD
    c.carry = total >> 32
    c.overflow = (a ^ result) & (b ^ result)
    return set_nz(c, result)


@inlined
def subtract(c: State, a: int, b: int, carry: int) -> int:
    """a - b - (1 - carry), setting all four flags. C is set when nothing was borrowed."""
    return add(c, a, b ^ WORD, carry)


@inlined
def multiply_cycles(multiplier: int, is_signed: bool) -> int:
    """The multiplier takes 8 bits a cycle, and stops when only zeros or sign bits are left."""
    if is_signed and multiplier >> 31:
        multiplier ^= WORD
    return 1 + (multiplier > 0xFF) + (multiplier > 0xFFFF) + (multiplier > 0xFF_FFFF)
