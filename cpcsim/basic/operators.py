"""The binary operators: how tightly each binds, what it does, and how long it takes."""

from __future__ import annotations  # or each closure would evaluate and keep its own

import math
import operator
from collections.abc import Callable

from cpcsim.basic import costs
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.numbers import HIGHEST, LOWEST, Number, integer, narrowed
from cpcsim.basic.values import Getter, Value, checked_string, conversion_time, require
from cpcsim.basic.variables import INTEGER, REAL, STRING
from cpcsim.reals import real

#: Reports an overflow or a division by zero, and gives the largest real with this sign.
Warn = Callable[[Code, Number], float]

_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_LOGIC = {"AND": operator.and_, "OR": operator.or_, "XOR": operator.xor}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}

NOT_PRECEDENCE, SIGN_PRECEDENCE = 4, 10
PRECEDENCE = {
    "XOR": 1,
    "OR": 2,
    "AND": 3,
    **dict.fromkeys(_COMPARISONS, 5),
    "+": 6,
    "-": 6,
    "MOD": 7,
    "\\": 8,
    "*": 9,
    "/": 9,
    "^": 11,
}


def combine(symbol: str, left: Value, right: Value, warn: Warn) -> tuple[Value, float]:
    """The result, and the time that the operator takes."""
    strings = left.kind == STRING and (symbol == "+" or symbol in _COMPARISONS)
    a, b = require(left, string=strings), require(right, string=strings)
    both_integers = left.kind == right.kind == INTEGER
    if symbol in _LOGIC or symbol in ("MOD", "\\"):
        time = conversion_time(left, INTEGER) + conversion_time(right, INTEGER)
        if symbol in _LOGIC:
            return Value(_logic(_LOGIC[symbol], a, b), INTEGER), time + costs.LOGIC
        return Value(_integer_division(symbol == "MOD", a, b), INTEGER), time + costs.REMAINDER
    time = 0 if left.kind == right.kind else costs.TO_REAL
    if symbol in _COMPARISONS:
        compare = _COMPARISONS[symbol]
        result = Value(lambda: -1 if compare(a(), b()) else 0, INTEGER)
        return result, time + costs.COMPARISON[not both_integers]
    if strings:
        return Value(lambda: checked_string(a() + b()), STRING), costs.JOIN
    if symbol in _ARITHMETIC:
        result = Value(
            _arithmetic(_ARITHMETIC[symbol], a, b, warn), INTEGER if both_integers else REAL
        )
        return result, time + (costs.PRODUCT if symbol == "*" else costs.SUM)[not both_integers]
    time = conversion_time(left, REAL) + conversion_time(right, REAL)
    if symbol == "/":
        return Value(_division(a, b, warn), REAL), time + costs.QUOTIENT
    return Value(_power(a, b, warn), REAL), time + costs.POWER[right.kind == REAL]


def rounded(value: float, warn: Warn) -> float:
    try:
        return real(value)
    except OverflowError:
        return warn(Code.OVERFLOW, value)


def _logic(function: Callable[[int, int], int], a: Getter, b: Getter) -> Getter:
    return lambda: function(integer(a()), integer(b()))


def _arithmetic(
    function: Callable[[Number, Number], Number], a: Getter, b: Getter, warn: Warn
) -> Getter:
    def get() -> Number:
        result = function(a(), b())
        if type(result) is int and LOWEST <= result <= HIGHEST:
            return result
        return rounded(result, warn)

    return get


def _integer_division(remainder: bool, a: Getter, b: Getter) -> Getter:
    def get() -> Number:
        x, y = integer(a()), integer(b())
        if not y:
            raise Fault(Code.DIVISION_BY_ZERO)
        quotient = int(x / y)
        return x - quotient * y if remainder else narrowed(quotient)

    return get


def _division(a: Getter, b: Getter, warn: Warn) -> Getter:
    def get() -> float:
        x, y = a(), b()
        return rounded(x / y, warn) if y else warn(Code.DIVISION_BY_ZERO, x)

    return get


def _integer_power(base: Number, exponent: int) -> float:
    """Raise to a power by repeated squaring, rounding each product."""
    if exponent < 0:
        try:
            divisor = _integer_power(base, -exponent)
        except OverflowError:
            return 0.0
        return real(1 / divisor if divisor else math.inf)
    result = 1.0
    while exponent:
        if exponent & 1:
            result = real(result * base)
        if exponent := exponent >> 1:
            base = real(base * base)
    return result


def _power(a: Getter, b: Getter, warn: Warn) -> Getter:
    def get() -> float:
        x, y = a(), b()
        if not x and y < 0:
            return warn(Code.DIVISION_BY_ZERO, 1)
        try:
            return _integer_power(x, int(y)) if y % 1 == 0 else real(math.pow(x, y))
        except OverflowError:
            return warn(Code.OVERFLOW, x if y % 2 else 1)
        except ValueError:
            raise Fault(Code.IMPROPER_ARGUMENT, "a negative number has no such power") from None

    return get
