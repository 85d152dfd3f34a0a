"""What stands in for the Z80: a clock for work in progress, and writes spread across it."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpcsim import bus
from cpcsim.hardware import OUT, RAM, SCREEN, SCREEN_COLUMNS
from cpcsim.machine import Machine

#: The firmware's interrupts make everything on a running CPC take this much longer.
FIRMWARE_STRETCH = 1.096
_BLOCK_BYTES = 0x800


class WorkClock:
    """The one worker that 8BP, the firmware, BASIC and a stage share.

    There is one RAM, `machine.ram`, and it holds what the beam sees at `machine.cycle`. Work is
    computed at once but takes effect over time: its writes are queued across its duration, and
    `time` moves to its end. So `time` may be ahead of `machine.cycle`, even by several frames. If
    the machine has run past `time`, the processor was idle, and new work starts at `machine.cycle`.

    **Catch up before reading.** Queued writes are not in RAM yet. Call `catch_up` before work that
    reads or directly changes what may be queued: a PEEK or POKE of the screen, a TEST, the pens or
    the mode. (`draw` and 8BP's commands see the screen's queued writes by themselves, but are
    faster with none.) Memory that the beam does not show can be used directly at any time.

    **The runner owns the frame**, and ends it in mid-command if `time` is past its end::

        end = machine.cycle + machine.cycles_to_frame
        while cpu.time < end:       # so inside the loop, catch_up(end) always reaches `time`
            run_one_statement()     # spend, store, out, draw, lib.start, catch_up(end)
        cpu.catch_up(end)           # or cpu.idle(end), if the work ran out before `end`

    Durations are microseconds without interrupts, and are multiplied by `stretch`, which may be
    changed at any time (music slows everything, say). For a figure that already includes the
    interrupts, add it to `time` yourself; that is also the cheapest way.

    While `instant` is true, `store`, `out`, `draw` and 8BP's commands take no time and land at
    once (after any writes still queued up to `time`, which land with them). `spend` still counts.
    """

    __slots__ = ("instant", "machine", "observer", "stretch", "time")

    def __init__(
        self, machine: Machine, *, interrupts: bool = False, instant: bool = False
    ) -> None:
        self.machine = machine
        #: The machine cycle, an int, at which the work begun so far ends.
        self.time = machine.cycle
        self.stretch = FIRMWARE_STRETCH if interrupts else 1.0
        self.instant = instant
        #: Given each batch of writes before it is queued, and the cycle that its times count from.
        self.observer: Callable[[np.ndarray, int], object] | None = None

    @property
    def pace(self) -> float:
        """The cycles that a microsecond of drawing takes."""
        return 0.0 if self.instant else float(self.stretch)

    def spend(self, duration: float) -> None:
        """Work that writes nothing."""
        time, cycle = self.time, self.machine._cycle
        self.time = (time if time > cycle else cycle) + int(duration * self.stretch + 0.5)

    def catch_up(self, limit: int | None = None) -> bool:
        """Step the machine to `time`, but not past the cycle `limit`. True if it reached `time`."""
        machine = self.machine
        end = self.time if limit is None or self.time < limit else limit
        if end >= machine._cycle:
            machine.step(end - machine._cycle)
        return machine._cycle >= self.time

    def idle(self, until: int) -> None:
        """Step the machine to the cycle `until`, doing nothing once the work runs out."""
        self.time = max(self.time, until)
        self.catch_up(until)

    def read(self, address: int | np.ndarray) -> np.ndarray:
        """The bytes at an address or an array of them, as they will be at `time`."""
        with self._ahead():
            return self.machine.ram[address]

    def store(self, address: ArrayLike, value: Any, duration: float = 0) -> None:
        """Write bytes to RAM, in order and evenly across `duration`.

        Give one address and one byte; a first address and bytes or an array, for a run; or an array
        of addresses with one byte or an array of the same shape. Addresses wrap at 64 KB.
        """
        values = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.ravel(value)
        addresses = np.ravel(address)
        if np.ndim(address) == 0:
            addresses = addresses + np.arange(len(values))
        self._spread(addresses.astype(np.int64) & 0xFFFF, values, RAM, duration)

    def out(self, port: ArrayLike, value: ArrayLike, duration: float = 0) -> None:
        """Write one byte or a sequence to one port or a sequence, evenly across `duration`."""
        self._spread(np.ravel(port), np.ravel(value), OUT, duration)

    def draw(self, job: Callable[[np.ndarray], float]) -> None:
        """Run `job(ram)`, which changes RAM as it likes and returns how long that takes.

        Its changes to the screen (&C000-&FFFF) are taken back and queued across that time, from the
        top line down. Any others stay. Where the addresses are known, `store` is cheaper.
        """
        ram = self.machine.ram
        screen = ram[SCREEN:]
        with self._ahead():
            before = screen.copy()
            try:
                duration = job(ram)
                changed = np.flatnonzero(screen != before)
                rows = changed % _BLOCK_BYTES // SCREEN_COLUMNS
                changed = changed[rows.argsort(kind="stable")]
                values = screen[changed]
            finally:
                screen[:] = before
        self._spread(SCREEN + changed, values, RAM, duration)

    @contextlib.contextmanager
    def _ahead(self) -> Iterator[None]:
        """Show RAM as it will be at `time`."""
        count = self._look_ahead()
        try:
            yield
        finally:
            self._look_back(count)

    def _look_ahead(self) -> int:
        """Do the queued writes up to `time`, and say how many `_look_back` must undo."""
        pending = self.machine._pending()
        if not len(pending):
            return 0
        count = int(pending[:, bus.TIME].searchsorted(self._start(), "right"))
        bus.exchange(self.machine.ram, pending, 0, count, 1)
        return count

    def _look_back(self, count: int) -> None:
        if count:
            bus.exchange(self.machine.ram, self.machine._pending(), count - 1, -1, -1)

    def _start(self) -> int:
        return max(self.time, self.machine._cycle)

    def _spread(self, targets: np.ndarray, values: np.ndarray, kind: int, duration: float) -> None:
        count = len(targets) if len(values) == 1 else len(values)
        rows = np.empty((count, 4), np.int64)
        length = int(duration * self.pace + 0.5)
        rows[:, bus.TIME] = np.arange(1, count + 1) * length // max(count, 1)
        rows[:, bus.TARGET], rows[:, bus.VALUE], rows[:, bus.KIND] = targets, values, kind
        self._queue(rows, length)

    def _queue(self, rows: np.ndarray, length: int) -> None:
        """Queue writes that are timed from the start of work lasting `length` cycles."""
        machine, start = self.machine, self._start()
        if len(rows):
            if self.observer:
                self.observer(rows, start)
            machine._enqueue(rows, start)
            if self.instant:
                stamps = machine._pending()[:, bus.TIME]
                stamps[: stamps.searchsorted(start, "right")] = machine._cycle
            if self.instant or start == machine._cycle:
                machine.step(0)
        self.time = start + length
