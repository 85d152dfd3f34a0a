"""The CPC's five-byte reals, with a 32-bit mantissa, which BASIC and the firmware share."""

import math

LARGEST = math.ldexp(1 - 2**-32, 127)
_SMALLEST = math.ldexp(0.5, -127)
_MANTISSA, _SIGN, _BIAS = 1 << 32, 1 << 31, 128
_EXACT_POWER = 13  # the highest power of ten that a real holds exactly


def real(value: float) -> float:
    """The nearest real. Past the largest, it raises OverflowError."""
    size = abs(value)
    if size > LARGEST:
        raise OverflowError
    if size < _SMALLEST:
        return 0.0
    fraction, exponent = math.frexp(size)
    return math.copysign(math.ldexp(int(fraction * _MANTISSA + 0.5), exponent - 32), value)


def nearest(value: float) -> int:
    """Round to the nearest integer, with halves away from zero."""
    return int(value + 0.5) if value >= 0 else int(value - 0.5)


def scaled(value: float, power: int) -> float:
    """A number times a power of ten, rounded as a CPC does it. It may raise OverflowError."""
    while abs(power) > _EXACT_POWER:
        step = _EXACT_POWER if power > 0 else -_EXACT_POWER
        value, power = scaled(value, step), power - step
    return real(value * 10**power if power > 0 else value / 10**-power)


def real_to_bytes(value: float) -> bytes:
    if not value:
        return bytes(5)
    fraction, exponent = math.frexp(abs(value))
    mantissa = int(fraction * _MANTISSA) - (_SIGN if value > 0 else 0)
    return mantissa.to_bytes(4, "little") + bytes([exponent + _BIAS])


def real_from_bytes(data: bytes) -> float:
    mantissa = int.from_bytes(data[:4], "little")
    size = math.ldexp(mantissa | _SIGN, data[4] - _BIAS - 32)
    return 0.0 if not data[4] else -size if mantissa & _SIGN else size


def sine(angle: float, degrees: bool, quarter_turns: int = 0) -> float:
    """Exact at every right angle, as a CPC's is."""
    turn = 360 if degrees else 2 * real(math.pi)
    quarters = (angle % turn / turn * 4 + quarter_turns) % 4
    return 0.0 if quarters % 2 == 0 else math.sin(quarters * math.pi / 2)


def arc_tangent(x: float, degrees: bool) -> float:
    return real(math.degrees(math.atan(x)) if degrees else math.atan(x))
