"""Variables passed by reference, as BASIC does with `@`."""

from dataclasses import dataclass
from typing import Protocol

from cpcsim.hardware import signed


@dataclass(slots=True, eq=False)
class Ref:
    """An integer variable that a command reads or sets, now or in a later call."""

    value: int = 0


class Variable(Protocol):
    """A `Ref`, or anything else with a signed 16-bit `value`."""

    value: int


def signed_byte(byte: int) -> int:
    return ((byte + 0x80) & 0xFF) - 0x80


def set_low_byte(variable: Variable, byte: int) -> None:
    """The collision commands leave a variable's high byte as it was."""
    variable.value = signed(int(variable.value) & 0xFF00 | byte)
