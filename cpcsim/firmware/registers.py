"""The registers that a firmware routine takes and gives back."""

from dataclasses import dataclass


class _Bits:
    """Some bits of a register pair."""

    def __init__(self, pair: str, shift: int, mask: int = 0xFF) -> None:
        self._pair, self._shift, self._mask = pair, shift, mask

    def __get__(self, registers: "Registers", owner: type) -> int:
        return int(getattr(registers, self._pair)) >> self._shift & self._mask

    def __set__(self, registers: "Registers", value: int) -> None:
        others = getattr(registers, self._pair) & ~(self._mask << self._shift)
        setattr(registers, self._pair, others | (int(value) & self._mask) << self._shift)


@dataclass(slots=True)
class Registers:
    """A pair may be given a negative number: only its low 16 bits reach the Z80."""

    af: int = 0
    bc: int = 0
    de: int = 0
    hl: int = 0
    ix: int = 0

    a, f = _Bits("af", 8), _Bits("af", 0)
    b, c = _Bits("bc", 8), _Bits("bc", 0)
    d, e = _Bits("de", 8), _Bits("de", 0)
    h, l = _Bits("hl", 8), _Bits("hl", 0)  # noqa: E741 - the Z80's name
    carry, zero = _Bits("af", 0, 1), _Bits("af", 6, 1)
