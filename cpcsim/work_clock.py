"""A stand-in for the Z80: counts the time that routines take, and spreads their writes over it."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpcsim import bus
from cpcsim.hardware import BLOCK_BYTES, OUT, RAM, SCREEN, SCREEN_COLUMNS
from cpcsim.machine import Machine

#: The firmware's interrupts make everything on a running CPC take this much longer.
FIRMWARE_SLOWDOWN = 1.096


class WorkClock:
    """The CPU time that 8BP, the firmware, BASIC and a scenario's backend share.

    There is one RAM, `machine.ram`, and it holds what the beam sees at `machine.cycle`. A routine
    is computed at once but takes effect over time: its writes are queued across its duration, and
    `time` moves to its end. So `time` may be ahead of `machine.cycle`, even by several frames. If
    the machine has run past `time`, the CPU was idle, and the next routine starts at that cycle.

    **Catch up before reading.** Queued writes are not in RAM yet. Call `catch_up` before reading
    or directly changing what may be queued: a PEEK or POKE of the screen, a TEST, the pens or the
    mode. (`draw` and 8BP's commands see the screen's queued writes by themselves, but are faster
    with none.) Memory that the beam does not show can be used directly at any time.

    **The caller ends each frame**, in mid-command if `time` is past the frame's end::

        end = machine.cycle + machine.cycles_to_frame
        while clock.time < end:     # so inside the loop, catch_up(end) always reaches `time`
            run_one_statement()     # spend, store, out, draw, lib.start, catch_up(end)
        clock.catch_up(end)

    Durations are microseconds without interrupts, and are multiplied by `slowdown`, which may be
    changed at any time (music slows everything, say). Add a duration that already includes the
    interrupts straight to `time`; that is also the cheapest way.

    While `instant` is true, `store`, `out`, `draw` and 8BP's commands take no time and land at
    once (after any writes still queued up to `time`, which land with them). `spend` still counts.
    """

    __slots__ = ("instant", "machine", "observer", "slowdown", "time")

    def __init__(
        self, machine: Machine, *, interrupts: bool = False, instant: bool = False
    ) -> None:
        self.machine = machine
        #: The machine cycle, an int, at which the last routine ends.
        self.time = machine.cycle
        self.slowdown = FIRMWARE_SLOWDOWN if interrupts else 1.0
        self.instant = instant
        #: Called with each batch of writes before it is queued, and the cycle its times count from.
        self.observer: Callable[[np.ndarray, int], object] | None = None

    @property
    def pace(self) -> float:
        """The cycles that a microsecond of drawing takes."""
        return 0.0 if self.instant else float(self.slowdown)

    def spend(self, duration: float) -> None:
        """Count the time of a routine that writes nothing."""
        time, cycle = self.time, self.machine.cycle
        self.time = (time if time > cycle else cycle) + int(duration * self.slowdown + 0.5)

    def catch_up(self, limit: int | None = None) -> bool:
        """Step the machine to `time`, but not past the cycle `limit`. True if it reached `time`."""
        cycle = self.machine.cycle
        end = self.time if limit is None or self.time < limit else limit
        if end >= cycle:
            self.machine.step(end - cycle)
            cycle = end
        return cycle >= self.time

    def read(self, address: int | np.ndarray) -> np.ndarray:
        """The bytes at an address or an array of them, as they will be at `time`."""
        with self.preview():
            return self.machine.ram[address]

    def store(self, address: ArrayLike, value: Any, duration: float = 0) -> None:
        """Write bytes to RAM, in order and evenly across `duration`.

        Give one address and one byte; a first address and bytes or an array, for a run; or an array
        of addresses with one byte or an array of the same shape. Addresses wrap at 64 KB.
        """
        values = np.frombuffer(value, np.uint8) if isinstance(value, bytes) else np.asarray(value)
        addresses = np.asarray(address, np.int64)
        if addresses.ndim == 0:
            addresses = addresses + np.arange(values.size)
        self._spread(addresses.ravel() & 0xFFFF, values.ravel(), RAM, duration)

    def out(self, port: ArrayLike, value: ArrayLike, duration: float = 0) -> None:
        """Write one byte or a sequence to one port or a sequence, evenly across `duration`."""
        self._spread(np.ravel(port), np.ravel(value), OUT, duration)

    def draw(self, routine: Callable[[np.ndarray], float]) -> None:
        """Run `routine(ram)`, which changes RAM as it likes and returns how long that takes.

        Its changes to the screen (&C000-&FFFF) are taken back and queued across that time, from the
        top line down. Any others stay. Where the addresses are known, `store` is cheaper.
        """
        ram = self.machine.ram
        screen = ram[SCREEN:]
        with self.preview():
            before = screen.copy()
            try:
                duration = routine(ram)
                changed = np.flatnonzero(screen != before)
                rows = changed % BLOCK_BYTES // SCREEN_COLUMNS
                changed = changed[rows.argsort(kind="stable")]
                values = screen[changed]
            finally:
                screen[:] = before
        self._spread(SCREEN + changed, values, RAM, duration)

    @contextlib.contextmanager
    def preview(self) -> Iterator[None]:
        """Show RAM as it will be at `time`."""
        count = self.begin_preview()
        try:
            yield
        finally:
            self.end_preview(count)

    def begin_preview(self) -> int:
        """Apply the queued writes up to `time`. Returns how many `end_preview` must undo."""
        pending = self.machine.pending_writes()
        if not len(pending) or pending[0, bus.TIME] > self.now():
            return 0
        count = int(pending[:, bus.TIME].searchsorted(self.now(), "right"))
        bus.exchange(self.machine.ram, pending, 0, count, 1)
        return count

    def end_preview(self, count: int) -> None:
        if count:
            bus.exchange(self.machine.ram, self.machine.pending_writes(), count - 1, -1, -1)

    def now(self) -> int:
        """The cycle at which the next routine starts."""
        return max(self.time, self.machine.cycle)

    def _spread(self, targets: np.ndarray, values: np.ndarray, kind: int, duration: float) -> None:
        count = len(targets) if len(values) == 1 else len(values)
        rows = np.empty((count, 4), np.int64)
        length = int(duration * self.pace + 0.5)
        rows[:, bus.TIME] = np.arange(1, count + 1) * length // max(count, 1)
        rows[:, bus.TARGET], rows[:, bus.VALUE], rows[:, bus.KIND] = targets, values, kind
        self.queue(rows, length)

    def queue(self, rows: np.ndarray, length: int) -> None:
        """Queue writes that are timed from the start of a routine lasting `length` cycles."""
        machine, start = self.machine, self.now()
        if len(rows):
            if self.observer:
                self.observer(rows, start)
            machine.enqueue(rows, start)
            if self.instant:
                stamps = machine.pending_writes()[:, bus.TIME]
                stamps[: stamps.searchsorted(start, "right")] = machine.cycle
            if self.instant or start == machine.cycle:
                machine.step(0)
        self.time = start + length
