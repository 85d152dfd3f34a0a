"""The stage's own writes to the registers."""

from numpy.typing import ArrayLike

from gbasim import Machine


class RegisterCache:
    """Writes a register only when the stage's value for it changes, so that raw writes last."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._last: dict[int, int | None] = {}

    def set(self, address: int, value: int, width: int = 2) -> None:
        """Until it is set, the stage's value is 0."""
        if self._last.get(address, 0) != value:
            self._last[address] = value
            self.machine.write(address, value & (1 << 8 * width) - 1, width)

    def force(self, address: int, value: int, width: int = 2) -> None:
        """Set a register whose value is not known to be 0 before the first time."""
        self._last.setdefault(address, None)
        self.set(address, value, width)

    def set_lines(self, address: int, values: ArrayLike) -> None:
        self._last[address] = None
        self.machine.schedule_lines(address, values)
