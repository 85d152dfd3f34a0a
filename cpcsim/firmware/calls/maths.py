"""The floating-point calls, at a 6128's addresses.

HL points at a real, which the result replaces, and DE at any second one. Carry means success.
Omitted: RND's four entries, and the two that BASIC reads and prints digits with.
"""

import math
import operator
from collections.abc import Callable

from cpcsim import reals
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers

_REAL_BYTES, _LONG_BYTES = 5, 4
_SIGN = 0x80


def _read(firmware: Packs, address: int) -> float:
    return reals.real_from_bytes(firmware.read(address, _REAL_BYTES))


def _give(firmware: Packs, r: Registers, value: float) -> None:
    """An overflow gives the largest real of its sign, and no carry."""
    r.carry, r.zero = abs(value) <= reals.LARGEST, False
    value = reals.real(value) if r.carry else math.copysign(reals.LARGEST, value)
    firmware.write(r.hl, reals.real_to_bytes(value))


def _calculate(firmware: Packs, r: Registers, function: Callable[[float], float]) -> None:
    """A division by zero sets the zero flag. An improper argument loses only its sign."""
    x = _read(firmware, r.hl)
    try:
        _give(firmware, r, function(x))
    except (OverflowError, ZeroDivisionError) as error:
        _give(firmware, r, math.copysign(math.inf, x))
        r.zero = isinstance(error, ZeroDivisionError)
    except ValueError:
        _give(firmware, r, abs(x))
        r.carry = False


def _function(address: int, time: int, function: Callable[[float], float]) -> None:
    routine(address, time=time)(lambda firmware, r: _calculate(firmware, r, function))


def _operator(address: int, time: int, function: Callable[[float, float], float]) -> None:
    @routine(address, time=time)
    def operate(firmware: Packs, r: Registers) -> None:
        _calculate(firmware, r, lambda x: function(x, _read(firmware, r.de)))


def _power(x: float, y: float) -> float:
    if x == 0 and y < 0:
        raise ZeroDivisionError
    return math.pow(x, y)


_operator(0xBD61, 50, lambda _, y: y)
_operator(0xBD7C, 250, operator.add)
_operator(0xBD82, 250, lambda x, y: y - x)
_operator(0xBD85, 350, operator.mul)
_operator(0xBD88, 1150, operator.truediv)
_operator(0xBDA0, 23400, _power)
_function(0xBD91, 30, operator.neg)
_function(0xBD9A, 50, lambda _: math.pi)
_function(0xBD9D, 11700, math.sqrt)
_function(0xBDA3, 11100, math.log)
_function(0xBDA6, 11000, math.log10)
_function(0xBDA9, 11000, math.exp)


@routine(0xBD64, time=100)
def from_word(firmware: Packs, r: Registers) -> None:
    """HL is the size and A the sign. The real goes to DE, which HL then points at."""
    size, r.hl = r.hl, r.de
    firmware.write(r.hl, reals.real_to_bytes(-size if r.a & _SIGN else size))


@routine(0xBD67, time=150)
def from_long(firmware: Packs, r: Registers) -> None:
    size = int.from_bytes(firmware.read(r.hl, _LONG_BYTES), "little")
    _give(firmware, r, -size if r.a & _SIGN else size)


@routine(0xBD6A, time=200)
def to_word(firmware: Packs, r: Registers) -> None:
    """Gives the rounded size in HL, and the sign in bit 7 of A."""
    size = abs(reals.nearest(_read(firmware, r.hl)))
    r.carry = size <= 0xFFFF
    if r.carry:
        r.a, r.hl = firmware.peek(r.hl + _LONG_BYTES - 1), size


def _to_long(address: int, rounding: Callable[[float], int]) -> None:
    @routine(address, time=300)
    def to_long(firmware: Packs, r: Registers) -> None:
        """The size replaces the mantissa. B is the sign, and C the bytes that the size needs."""
        x = _read(firmware, r.hl)
        size = abs(rounding(x))
        r.carry = size < 1 << 8 * _LONG_BYTES
        if r.carry:
            firmware.write(r.hl, size.to_bytes(_LONG_BYTES, "little"))
            r.b, r.c = _SIGN if x < 0 else 0, (size.bit_length() + 7) // 8


_to_long(0xBD6D, reals.nearest)
_to_long(0xBD70, math.trunc)
_to_long(0xBD73, math.floor)


@routine(0xBD79, time=550)
def times_power_of_ten(firmware: Packs, r: Registers) -> None:
    power = (r.a ^ _SIGN) - _SIGN
    _calculate(firmware, r, lambda x: reals.scaled(x, power))


def _give_sign(r: Registers, value: float) -> None:
    r.a = (value > 0) - (value < 0)
    r.f = _SIGN if value < 0 else 0
    r.carry, r.zero = value < 0, value == 0


@routine(0xBD8E, time=50)
def compare(firmware: Packs, r: Registers) -> None:
    _give_sign(r, _read(firmware, r.hl) - _read(firmware, r.de))


@routine(0xBD94)
def sign(firmware: Packs, r: Registers) -> None:
    _give_sign(r, _read(firmware, r.hl))


@routine(0xBD97)
def set_degrees(firmware: Packs, r: Registers) -> None:
    firmware.degrees = r.a != 0


@routine(0xBDAC, time=12200)
def sine(firmware: Packs, r: Registers) -> None:
    _calculate(firmware, r, lambda x: reals.sine(x, firmware.degrees))


@routine(0xBDAF, time=12800)
def cosine(firmware: Packs, r: Registers) -> None:
    _calculate(firmware, r, lambda x: reals.sine(x, firmware.degrees, 1))


@routine(0xBDB2, time=26500)
def tangent(firmware: Packs, r: Registers) -> None:
    degrees = firmware.degrees
    _calculate(firmware, r, lambda x: reals.sine(x, degrees) / reals.sine(x, degrees, 1))


@routine(0xBDB5, time=10600)
def arc_tangent(firmware: Packs, r: Registers) -> None:
    _calculate(firmware, r, lambda x: reals.arc_tangent(x, firmware.degrees))
