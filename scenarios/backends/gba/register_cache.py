"""A scene's own writes to the registers."""

import numpy as np

from gbasim import Machine
from gbasim import registers as reg

_MATRICES = (*range(reg.BG2PA, reg.BG2X, 2), *range(reg.BG3PA, reg.BG3X, 2))


class RegisterCache:
    """Writes a register only when the scene's value changes, so that a user's own writes last."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        # None is an unknown value. The registers that are not listed start at 0.
        self._last: dict[int, int | None] = dict.fromkeys((reg.DISPCNT, reg.PALETTE, *_MATRICES))

    def set(self, address: int, value: int, width: int = 2) -> None:
        if self._last.get(address, 0) != value:
            self._last[address] = value
            self.machine.write(address, value & (1 << 8 * width) - 1, width)

    def set_lines(self, address: int, values: np.ndarray) -> None:
        """Give a register a value for each line of the coming picture."""
        self._last[address] = None
        self.machine.schedule_lines(address, values)
