"""The CPC's numbers: 16-bit integers, and reals with a 32-bit mantissa.

A Python `int` here is always within 16 bits, and a `float` is always one that a CPC could hold.
"""

import decimal
import functools
import math
import random
import re

from cpcsim.basic.errors import Code, Fault
from cpcsim.reals import LARGEST, nearest, real, real_to_bytes, scaled

Number = int | float

LOWEST, HIGHEST = -0x8000, 0x7FFF
DIGITS, SHORT_DIGITS = 9, 6


#: A number without a sign. As on a CPC, spaces are ignored, except among hex or binary digits.
LITERAL = (
    r"& *X *[01]+|& *(?:H *)?[0-9A-F]+"
    r"|(?:\d(?: *\d)*(?: *\.(?: *\d)*)?|\.(?: *\d)+)(?: *E(?: *[-+])?(?: *\d)+)?"
)
_SIGNED = re.compile(rf"[ \t]*([-+]?) *({LITERAL})?", re.IGNORECASE | re.ASCII)


def narrowed(value: int) -> Number:
    """An integer if it fits, and else a real."""
    return value if LOWEST <= value <= HIGHEST else real(value)


def integer(value: Number) -> int:
    if type(value) is int:
        return value
    if LOWEST <= (whole := nearest(value)) <= HIGHEST:
        return whole
    raise Fault(Code.OVERFLOW, f"{format_number(value)} is not from {LOWEST} to {HIGHEST}")


def word(value: Number) -> int:
    """An address, from 0 to 65535. Negative numbers count down from the top."""
    if LOWEST <= (whole := nearest(value)) <= 0xFFFF:
        return whole & 0xFFFF
    raise Fault(Code.OVERFLOW, f"{format_number(value)} is not from {LOWEST} to 65535")


def signed(value: int) -> int:
    return value - 0x10000 if value > HIGHEST else value


@functools.lru_cache(maxsize=1024)
def literal(text: str) -> Number:
    """The value of text that matches LITERAL."""
    text = text.upper().replace(" ", "")
    if text[0] == "&":
        value = int(text[2:], 2) if text[1] == "X" else int(text.lstrip("&H"), 16)
        if value <= 0xFFFF:
            return signed(value)
    elif (size := float(text)) <= LARGEST:
        return narrowed(int(size)) if text.isdigit() else real(size)
    raise Fault(Code.SYNTAX_ERROR, f"{text} is too large")


def leading_number(text: str) -> tuple[Number, str]:
    """The number at the start of some text, or 0, and what follows it."""
    found = _SIGNED.match(text)
    assert found is not None
    sign, digits = found[1], found[2] or ""
    begun = sign or text.startswith((".", "&"), found.end())
    if (begun and not digits) or (sign and digits[0] == "&"):
        raise Fault(Code.TYPE_MISMATCH, f'"{text}" starts like a number, but is not one')
    try:
        value = literal(digits) if digits else 0
    except Fault as fault:
        raise Fault(Code.TYPE_MISMATCH, fault.detail) from None
    return negated(value) if sign == "-" else value, text[found.end() :]


def negated(value: Number) -> Number:
    return float(-value) if value == LOWEST else -value


def significant(value: Number | decimal.Decimal, digits: int) -> decimal.Decimal:
    """A number rounded to at most `digits` significant digits."""
    return decimal.Context(digits, decimal.ROUND_HALF_UP).plus(decimal.Decimal(value))


def to_decimal(value: Number) -> decimal.Decimal:
    """The nine digits that a CPC prints, less trailing zeros.

    It scales the number to nine whole digits in its own arithmetic. Each step of that rounds, so
    about one number in twenty does not end in the nearest digit.
    """
    if not value:
        return decimal.Decimal(0)
    power = DIGITS - math.floor(math.frexp(value)[1] * math.log10(2))
    value = scaled(value, power)
    if abs(nearest(value)) >= 10**DIGITS:
        value, power = scaled(value, -1), power - 1
    return decimal.Decimal(nearest(value)).scaleb(-power).normalize()


def format_number(value: Number) -> str:
    """A number as PRINT formats it, without the surrounding spaces."""
    if type(value) is int or not value:
        return str(int(value))
    number = to_decimal(value)
    plain = f"{number:f}"
    if number.adjusted() < DIGITS and len(plain.partition(".")[2]) <= DIGITS:
        return plain
    mantissa, _, exponent = f"{significant(number, SHORT_DIGITS):E}".partition("E")
    return f"{mantissa}E{int(exponent):+03}"


def spaced(value: Number) -> str:
    """A number as STR$ formats it."""
    return format_number(value) if value < 0 else " " + format_number(value)


class Random:
    """RND: the CPC's own sequence. A scenario's seed other than 0 starts it elsewhere."""

    _HIGH, _LOW = 0x8965, 0x6C07

    def __init__(self, scenario_seed: int = 0) -> None:
        self._scenario_bits = random.Random(scenario_seed).getrandbits(32) if scenario_seed else 0
        self.seed(0.0, mix_seed=True)

    def seed(self, value: float, *, mix_seed: bool = False) -> None:
        """`mix_seed` mixes in the scenario's seed, for a value that the program did not choose."""
        mantissa = int.from_bytes(real_to_bytes(value)[:4], "little")
        mantissa ^= self._scenario_bits if mix_seed else 0
        self._high, self._low = self._HIGH ^ mantissa >> 16, self._LOW ^ mantissa & 0xFFFF

    def step(self) -> float:
        carry, self._low = divmod((self._low + 1) * self._HIGH, 0x10000)
        self._high = (self._high * (self._HIGH + self._LOW) + self._LOW + carry) & 0xFFFF
        return self.last()

    def last(self) -> float:
        return (self._high << 16 | self._low) / 2**32
