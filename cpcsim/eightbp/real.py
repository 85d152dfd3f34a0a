"""8BP's own code, which the Z80 runs, seen as `EightBP` is by budgets and inspectors."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.assembler import Assembly
from cpcsim.eightbp import builds, routines
from cpcsim.eightbp.inks import SetInk
from cpcsim.eightbp.library import EightBP
from cpcsim.eightbp.reports import DrawnSprite, Report
from cpcsim.hardware import SCREEN
from cpcsim.machine import Machine
from cpcsim.work_clock import WorkClock

Step = TypeVar("Step")

#: The commands that print sprites, or decide where they land.
_PLACING = frozenset(("PRINTSP", "PRINTSPALL", "SETLIMITS", "3D"))


class RealLibrary(EightBP):
    """The library that is already in memory. `data` gives its labels.

    A Python script's calls still go to Beamstep's own commands, on the same tables.
    """

    def __init__(
        self, clock: WorkClock, data: Assembly, version: int | None, set_ink: SetInk
    ) -> None:
        self._shadow: EightBP | None = None
        super().__init__(clock.machine, data, version=version, clock=clock, set_ink=set_ink)
        found = builds.commands_of(clock.machine.ram.tobytes())
        self.routines = {layout.INSTALL: routines.INSTALL, **found}

    def reset_memory(self) -> None:
        """The code keeps its own tables."""

    def watch(self, address: int, words: Sequence[int], call: Iterator[Step]) -> Iterator[Step]:
        """Pass on the steps of a call of machine code, and report it if it is a command."""
        if self.observer is None or address not in self.routines:
            return call
        return self._watched(self.routines[address], tuple(words), call)

    def _watched(
        self, command: str, words: tuple[int, ...], call: Iterator[Step]
    ) -> Iterator[Step]:
        drawn = self._placed(command, words) if command in _PLACING else ()
        start = self.clock.now()
        yield from call
        end = self.clock.now()
        if self.observer is not None:
            drawn = tuple(sprite._replace(start=start, end=end) for sprite in drawn)
            cost = (end - start) / self.clock.slowdown
            self.observer(Report(command, words, start, end, cost, drawn, is_real=True))

    def _placed(self, command: str, words: tuple[int, ...]) -> tuple[DrawnSprite, ...]:
        """Where a command will print. Our own version of it finds out, on a copy of memory."""
        if self._shadow is None:
            machine = Machine()
            clock = WorkClock(machine, instant=True)
            self._shadow = EightBP(machine, self.data, version=self.version, clock=clock)
        reports: list[Report] = []
        self._shadow.observer = reports.append
        self._shadow.machine.ram[:SCREEN] = self.machine.ram[:SCREEN]
        with contextlib.suppress(InputError):  # the real code takes calls that ours refuses
            self._shadow.call(command, *words)
        return reports[0].drawn if reports else ()
