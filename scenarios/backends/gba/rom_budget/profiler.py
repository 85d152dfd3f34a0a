"""Adds up the processor's time. A task is an activity and, for work, the function behind it."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from gbasim.debug.activity import ACTIVITY_NAMES, BIOS, CODE, DMA, HALTED
from gbasim.debug.bios_calls import CALL_NAMES
from scenarios.backends.cpu_profile import Share
from scenarios.backends.gba.rom_budget.frame import TracedFrame
from scenarios.backends.gba.rom_budget.names import CodeNames

_ACTIVITY_SHIFT = 32
_THUMB_SWI = 0xDF


class Spans(NamedTuple):
    """Stretches of time, end to end, and the task of each."""

    starts: np.ndarray
    cycles: np.ndarray
    tasks: np.ndarray

    def cut(self, first: int, end: int) -> "Spans":
        return Spans(*(column[first:end] for column in self))

    def totals(self) -> dict[int, int]:
        tasks, index = np.unique(self.tasks, return_inverse=True)
        cycles = np.bincount(index, self.cycles).astype(np.int64)
        return dict(zip(tasks.tolist(), cycles.tolist(), strict=True))


def is_waiting(task: Any) -> Any:
    return task >> _ACTIVITY_SHIFT >= HALTED


def activity_name(task: int) -> str:
    return ACTIVITY_NAMES[task >> _ACTIVITY_SHIFT]


class Profiler:
    def __init__(self, console: Any, names: CodeNames) -> None:
        self._console, self._names = console, names
        #: The cycles of each frame that were not spent waiting.
        self.busy: list[int] = []
        self._frames = 0
        self._totals: Counter[str] = Counter()
        self._worst: dict[str, tuple[int, int]] = {}
        self._labels: dict[int, str] = {}
        self._activities: dict[str, str] = {}

    def restart(self) -> None:
        """Leave the frames so far out of the shares."""
        self._totals.clear()
        self._worst.clear()
        self._frames = 0

    def add(self, frame: TracedFrame) -> Spans:
        activity = frame.spans["activity"]
        address = np.where(activity == BIOS, frame.spans["pc"], self._names.functions(frame.spans))
        tasks = activity << _ACTIVITY_SHIFT | np.where(activity >= HALTED, 0, address)
        starts = frame.spans["cycle"].clip(frame.start, frame.end)
        spans = Spans(starts, np.diff(starts, append=frame.end), tasks)
        for label, cycles in self.by_label(spans).items():
            self._totals[label] += cycles
            if cycles > self._worst.get(label, (-1, 0))[0]:
                self._worst[label] = cycles, frame.number
        self.busy.append(int(spans.cycles[~is_waiting(tasks)].sum()))
        self._frames += 1
        return spans

    def by_label(self, spans: Spans) -> Counter[str]:
        totals: Counter[str] = Counter()
        for task, cycles in spans.totals().items():
            totals[self.label(task)] += cycles
        return totals

    def shares(self) -> list[Share]:
        """The largest first."""
        return [
            Share(label, self._activities[label], total / self._frames, *self._worst[label])
            for label, total in self._totals.most_common()
            if total
        ]

    def label(self, task: int) -> str:
        if task not in self._labels:
            self._labels[task] = label = self._describe(*divmod(task, 1 << _ACTIVITY_SHIFT))
            self._activities[label] = activity_name(task)
        return self._labels[task]

    def _describe(self, activity: int, address: int) -> str:
        if activity == CODE:
            return self._names.name(address)
        if activity == DMA:
            return f"DMA for {self._names.name(address)}"
        if activity == BIOS:
            return f"BIOS {self._call_at(address)}" if address else "BIOS interrupt dispatch"
        return f"({ACTIVITY_NAMES[activity]})"

    def _call_at(self, address: int) -> str:
        """A call's number is the low byte of Thumb's SWI, and the third byte of ARM's."""
        number, opcode = divmod(self._console.read(address), 0x100)[::-1]
        if opcode != _THUMB_SWI:
            number = self._console.read(address + 2, 1)
        return CALL_NAMES[number] if number < len(CALL_NAMES) else f"call {number:#04x}"
