"""A scene's writes to the CPC, and the time that its drawing takes."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from beamcore.errors import InputError
from cpcsim import EightBP, bus
from cpcsim import hardware as hw
from cpcsim.eightbp.reports import Report
from scenarios.backends.cpc.budget import MASKED_DRAWING
from scenarios.backends.cpc.scene import CpcScene
from scenarios.debugger.base import Author, Cost, Region, Span, Write
from scenarios.debugger.cpc_ports import (
    REGISTERS,
    SELECTORS,
    Chips,
    Output,
    is_write_to,
    register_named,
)
from scenarios.debugger.scene.hardware import SHOWN_BYTES, Decoded, Hardware, hex_bytes
from scenarios.debugger.scene.recording import Batch, Load, Recording, hooked

_ADDRESS = re.compile(r"(?:0X|&H?|\$|(?:SCREEN|RAM)&)([0-9A-F]{1,4})(?:-&([0-9A-F]{1,4}))?")
_OWN_INKS = Author("inks")
_MEMORIES = {"SCREEN": range(hw.SCREEN, hw.RAM_BYTES), "RAM": range(hw.SCREEN)}


class CpcHardware(Hardware):
    regions = (Region("RAM", 0, hw.SCREEN), Region("SCREEN", hw.SCREEN, hw.RAM_BYTES - hw.SCREEN))
    names = (*REGISTERS, *_MEMORIES)

    def __init__(self, scene: CpcScene) -> None:
        self._scene, self._machine = scene, scene.machine

    def trace(self, recording: Recording, python_lines: bool) -> Decoded:
        chips = Chips(self._machine)
        with _Work(self._scene, recording) as work:
            recording.run_frame(python_lines)
        writes = [*_memory_runs(recording), *_register_writes(chips, recording)]
        return Decoded(sorted(writes, key=attrgetter("cycle")), *work.summary())

    def target(self, text: str) -> str | None:
        typed = text.upper().replace(" ", "").replace("_", "")
        if not (found := _ADDRESS.fullmatch(typed)):
            return typed if typed in _MEMORIES else register_named(typed)
        first, last = int(found[1], 16), int(found[2] or found[1], 16)
        if last < first:
            raise InputError(f"{text} ends before it starts", fix="Put the lower address first.")
        return _memory_name(first, last)

    def times_written(self, target: str, recording: Recording, writes: list[Write]) -> list[int]:
        if not (wanted := _addresses(target)):
            return [write.cycle for write in writes if is_write_to(write, target)]
        times = []
        for change in recording.changes:
            if isinstance(change, Batch):
                rows = change.rows[change.rows[:, bus.KIND] == hw.RAM]
                inside = (rows[:, bus.TARGET] >= wanted.start) & (rows[:, bus.TARGET] < wanted.stop)
                times += rows[inside][:1, bus.TIME].tolist()  # one stop for a whole drawing
            elif change.address < wanted.stop and wanted.start < change.address + len(change.data):
                times.append(change.cycle)
        return times

    def address(self, target: str) -> int | None:
        addresses = _addresses(target)
        return addresses.start if addresses else None

    def read(self, address: int, size: int) -> bytes:
        return self._machine.ram[address : address + size].tobytes()

    def value(self, target: str) -> str:
        if not (wanted := _addresses(target)):
            return str(Chips(self._machine).watch(target))
        data = self.read(wanted.start, min(len(wanted), SHOWN_BYTES))
        if len(data) == 1:
            return f"{data[0]} (&{data[0]:02X})"
        return hex_bytes(data, len(wanted))


def _memory_name(first: int, last: int) -> str:
    memory = "SCREEN" if first >= hw.SCREEN else "RAM"
    return f"{memory} &{first:04X}" + (f"-&{last:04X}" if last > first else "")


def _addresses(target: str) -> range | None:
    if found := _ADDRESS.fullmatch(target.replace(" ", "")):
        return range(int(found[1], 16), int(found[2] or found[1], 16) + 1)
    return _MEMORIES.get(target)


def _memory_runs(recording: Recording) -> Iterator[Write]:
    """One author's bytes in one line of the beam are a run, with its first byte's value."""
    for change in recording.changes:
        if isinstance(change, Load):
            last = change.address + len(change.data) - 1
            runs = [[change.cycle, change.address, last, change.data[0]]]
        elif len(rows := change.rows[change.rows[:, bus.KIND] == hw.RAM]):
            lines = (rows[:, bus.TIME] - recording.began) // hw.LINE_CYCLES
            starts = np.flatnonzero(np.diff(lines, prepend=-1))
            firsts = np.minimum.reduceat(rows[:, bus.TARGET], starts)
            lasts = np.maximum.reduceat(rows[:, bus.TARGET], starts)
            columns = rows[starts, bus.TIME], firsts, lasts, rows[starts, bus.VALUE]
            runs = np.column_stack(columns).tolist()
        else:
            continue
        for cycle, first, last, value in runs:
            own = Author("sprites and scenery" if first >= hw.SCREEN else "sprite table")
            author = change.author or own
            yield Write(cycle, _memory_name(first, last), value, None, "memory", *author)


def _register_writes(chips: Chips, recording: Recording) -> Iterator[Write]:
    outputs = (
        Output(cycle, target, value, kind, change.author or _OWN_INKS)
        for change in recording.changes
        if isinstance(change, Batch)
        for cycle, target, value, kind in change.rows[change.rows[:, bus.KIND] != hw.RAM].tolist()
    )
    for write in chips.play(outputs):
        if write.register == "INK 0" and write.author == _OWN_INKS.name:
            yield write._replace(author="backdrop")
        elif write.register not in SELECTORS:
            yield write


class _Work(contextlib.ExitStack):
    """While it is entered, notes the time of each drawing and of each 8BP command."""

    def __init__(self, scene: CpcScene, recording: Recording) -> None:
        super().__init__()
        self._recording, self._clock = recording, scene.backend.clock
        self._done = [(recording.began, self._clock.time, Author("work from an earlier frame"))]
        self.enter_context(hooked(scene.painter, "observer", self._on_paint))
        self.enter_context(hooked(scene.backend, "on_install", self._observe))
        if scene.backend.library:
            self._observe(scene.backend.library)

    def _observe(self, library: EightBP) -> None:
        self.enter_context(hooked(library, "observer", self._on_command))

    def _on_paint(self, stamps: object, microseconds: int) -> None:
        end = self._clock.time
        self._done.append((end - microseconds, end, Author(MASKED_DRAWING)))

    def _on_command(self, report: Report) -> None:
        caller = self._recording.author()
        name = f"|{report.command} in {caller.name}" if caller else f"|{report.command}"
        self._done.append((report.start, report.end, Author(name, caller and caller.place)))

    def summary(self) -> tuple[list[Span], list[Cost]]:
        spans = []
        spent: Counter[Author] = Counter()
        for start, end, author in self._done:
            start, end = max(start, self._recording.began), min(end, self._recording.ended)
            if start < end:
                spans.append(Span(start, end, author.name, "dma"))
                spent[author] += end - start
        return spans, [Cost(it.name, cycles, it.place) for it, cycles in spent.most_common()]
