"""The BIOS's arithmetic, which `bios.s` asks for with one undefined opcode.

Each kernel works on r0-r3 and adds about the cycles that a console's routine takes. One departure:
a division by zero returns, where a console would usually hang.
"""

import math

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.system.state import WORD, State

CALL_OPCODE = 0xE7F0_00F0
DIVIDE, SQUARE_ROOT, ARC_TANGENT, ARC_TANGENT_2, KEY_TO_FREQUENCY = range(5)  # in r12

FRACTION_BITS = 14
QUARTER_TURN, HALF_TURN, FULL_TURN = 0x4000, 0x8000, 0x1_0000
# The series that a console uses for atan(x) / x, in powers of -x * x, highest first.
ARC_TANGENT_TERMS = np.array([0xA9, 0x390, 0x91C, 0xFB6, 0x16AA, 0x2081, 0x3651, 0xA2F9])

HIGHEST_KEY = 178
UNISON_KEY = 180  # the key at which a sample plays at its stated frequency
# Each key's share of that frequency, where 1.0 is 1 << 32.
KEY_RATIOS = np.array(
    [round(2 ** (31 + key % 12 / 12)) >> (UNISON_KEY // 12 - 1 - key // 12) for key in range(180)]
)

DIVIDE_CYCLES, DIVIDE_CYCLES_PER_BIT = 6, 13
SQUARE_ROOT_CYCLES = 36
ARC_TANGENT_CYCLES = 44
OCTANT_CYCLES = 30
KEY_CYCLES = 90


@inlined
def _signed(word: int) -> int:
    return ((word & WORD) ^ 0x8000_0000) - 0x8000_0000


@kernel
def _bit_length(value: int) -> int:
    length = 0
    while value >> length:
        length += 1
    return length


@kernel
def _quotient(c: State, number: int, divisor: int) -> int:
    """Rounded towards zero. A console finds it a bit at a time."""
    if divisor == 0:
        return -1 if number < 0 else 1
    size = abs(number) // abs(divisor)
    c.cycle += DIVIDE_CYCLES + DIVIDE_CYCLES_PER_BIT * max(1, _bit_length(size))
    return -size if (number < 0) != (divisor < 0) else size


@inlined
def _divide(c: State) -> None:
    number, divisor = _signed(c.r[0]), _signed(c.r[1])
    quotient = _quotient(c, number, divisor)
    c.r[0] = quotient & WORD
    c.r[1] = (number - quotient * divisor) & WORD
    c.r[3] = abs(quotient) & WORD


@inlined
def _square_root(c: State) -> None:
    bits = _bit_length(c.r[0] & WORD)
    c.cycle += SQUARE_ROOT_CYCLES + bits * (bits + 7)  # Newton's method: a division per step
    c.r[0] = int(math.sqrt(c.r[0] & WORD))


@kernel
def _arc_tangent(c: State, tangent: int) -> int:
    square = -(_signed(tangent * tangent) >> FRACTION_BITS)
    series = 0
    for n in range(len(ARC_TANGENT_TERMS)):
        series = (_signed(series * square) >> FRACTION_BITS) + ARC_TANGENT_TERMS[n]
    c.r[1], c.r[3] = square & WORD, series & WORD
    c.cycle += ARC_TANGENT_CYCLES
    return _signed(tangent * series) >> 16


@inlined
def _angle(c: State, x: int, y: int) -> int:
    """The series holds only up to 45 degrees, so measure from the nearest axis."""
    c.cycle += OCTANT_CYCLES
    if y == 0:
        return HALF_TURN if x < 0 else 0
    if abs(x) >= abs(y):
        axis = HALF_TURN if x < 0 else FULL_TURN
        return axis + _arc_tangent(c, _quotient(c, _signed(y << FRACTION_BITS), x))
    axis = QUARTER_TURN if y > 0 else HALF_TURN + QUARTER_TURN
    return axis - _arc_tangent(c, _quotient(c, _signed(x << FRACTION_BITS), y))


@inlined
def _key_to_frequency(c: State) -> None:
    key, fine = c.r[1] & 0xFF, c.r[2] & 0xFF
    if key > HIGHEST_KEY:
        key, fine = HIGHEST_KEY, 0xFF
    ratio = KEY_RATIOS[key] + ((KEY_RATIOS[key + 1] - KEY_RATIOS[key]) * fine >> 8)
    c.r[0] = (c.r[0] * ratio >> 32) & WORD  # the product may wrap, which leaves these bits right
    c.cycle += KEY_CYCLES


@kernel
def run_call(c: State) -> None:
    """Run the routine that r12 names."""
    routine = c.r[12]
    if routine == DIVIDE:
        _divide(c)
    elif routine == SQUARE_ROOT:
        _square_root(c)
    elif routine == ARC_TANGENT:
        c.r[0] = _arc_tangent(c, _signed(c.r[0])) & WORD
    elif routine == ARC_TANGENT_2:
        c.r[0] = _angle(c, _signed(c.r[0]), _signed(c.r[1])) & (FULL_TURN - 1)
    elif routine == KEY_TO_FREQUENCY:
        _key_to_frequency(c)
