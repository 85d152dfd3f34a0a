"""A scene's writes to the CPC, and the time that its drawing takes."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from operator import attrgetter, itemgetter
from typing import Literal

import numpy as np

from beamcore.errors import InputError
from cpcsim import EightBP, Machine, bus
from cpcsim import hardware as hw
from cpcsim.colours import HARDWARE_TO_FIRMWARE
from cpcsim.eightbp.reports import Report
from cpcsim.video import crtc, gate_array
from scenarios.backends.cpc.budget import MASKED_DRAWING
from scenarios.backends.cpc.scene import CpcScene
from scenarios.debugger.base import Cost, Region, Span, Write
from scenarios.debugger.scene.hardware import SHOWN_BYTES, Decoded, Hardware, hex_bytes
from scenarios.debugger.scene.recording import Batch, Load, Recording, hooked
from scenarios.debugger.scene.sources import Author

_INKS = (*(f"INK {pen}" for pen in range(hw.BORDER)), "BORDER")
_CRTC = tuple(f"CRTC R{n}" for n in range(len(crtc.REGISTER_MASKS)))
_PSG = tuple(f"PSG R{n}" for n in range(16))
_NAMES = (*_INKS, "MODE", *_CRTC, *_PSG, "SCREEN", "RAM")
_TYPED = {name.replace(" ", "").removeprefix("CRTC"): name for name in _NAMES}
_ADDRESS = re.compile(r"(?:0X|&H?|\$|(?:SCREEN|RAM)&)([0-9A-F]{1,4})(?:-&([0-9A-F]{1,4}))?")
_MEMORIES = {"SCREEN": range(hw.SCREEN, hw.RAM_BYTES), "RAM": range(hw.SCREEN)}
_PORT = re.compile(r"PORT&([0-9A-F]{4})")


class CpcHardware(Hardware):
    regions = (Region("RAM", 0, hw.SCREEN), Region("SCREEN", hw.SCREEN, hw.RAM_BYTES - hw.SCREEN))
    names = _NAMES

    def __init__(self, scene: CpcScene) -> None:
        self._scene, self._machine = scene, scene.machine

    def trace(self, recording: Recording, python_lines: bool) -> Decoded:
        ports = _Ports(self._machine)
        with _Work(self._scene, recording) as work:
            recording.run_frame(python_lines)
        writes = [*_memory_runs(recording), *ports.decode(recording)]
        return Decoded(sorted(writes, key=attrgetter("cycle")), *work.summary())

    def target(self, text: str) -> str | None:
        typed = text.upper().replace(" ", "").replace("_", "")
        if found := _PORT.fullmatch(typed):
            return f"PORT &{found[1]}"
        if not (found := _ADDRESS.fullmatch(typed)):
            return _TYPED.get(typed.removeprefix("CRTC"))
        first, last = int(found[1], 16), int(found[2] or found[1], 16)
        if last < first:
            raise InputError(f"{text} ends before it starts", fix="Put the lower address first.")
        return _memory_name(first, last)

    def times_written(self, target: str, recording: Recording, writes: list[Write]) -> list[int]:
        if not (wanted := _addresses(target)):
            return [write.cycle for write in writes if write.register == target]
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
        if target.startswith("PORT"):
            raise InputError("a port keeps no value", fix="Watch a register or an address.")
        if not (wanted := _addresses(target)):
            return str(_settings(self._machine)[target])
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


def _settings(machine: Machine) -> dict[str, int]:
    """Inks are in the firmware's numbers, as a scenario gives them."""
    inks = [HARDWARE_TO_FIRMWARE[colour] for colour in machine.pens]
    values = (*inks, machine.mode, *machine.crtc, *machine.psg)
    return dict(zip((*_INKS, "MODE", *_CRTC, *_PSG), values, strict=True))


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


class _Ports:
    """Follows the chips' selected pen and register from the frame's start."""

    def __init__(self, machine: Machine) -> None:
        state = machine.chip_state()
        self._pen, self._register = int(state["selected_pen"]), int(state["selected_register"])
        self._values = _settings(machine)

    def decode(self, recording: Recording) -> Iterator[Write]:
        outs = [
            (*row, change.author)
            for change in recording.changes
            if isinstance(change, Batch)
            for row in change.rows[change.rows[:, bus.KIND] != hw.RAM].tolist()
        ]
        for cycle, target, byte, kind, author in sorted(outs, key=itemgetter(bus.TIME)):
            if setting := self._setting(target, byte, kind):
                name, value, colour = setting
                before, self._values[name] = self._values.get(name), value
                own = Author("backdrop" if name == _INKS[0] else "inks")
                yield Write(cycle, name, value, before, colour, *(author or own))

    def _setting(
        self, target: int, byte: int, kind: int
    ) -> tuple[str, int, Literal["video", "palette", "sound", "system"]] | None:
        """What a write sets. None if it only selects a pen or a register."""
        if kind == hw.PSG:
            return _PSG[target % len(_PSG)], byte, "sound"
        to_gate_array = target & gate_array.PORT_MASK == gate_array.PORT
        crtc_function = target & (crtc.DESELECT | crtc.FUNCTION)
        if to_gate_array and byte >> 6 == gate_array.SELECT_PEN:
            self._pen = hw.BORDER if byte & hw.BORDER else byte & 15
        elif to_gate_array and byte >> 6 == gate_array.SET_COLOUR:
            return _INKS[self._pen], HARDWARE_TO_FIRMWARE[byte & 31], "palette"
        elif bus.sets_mode(target, byte):
            return "MODE", byte & 3, "video"
        elif crtc_function == crtc.SELECT_REGISTER:
            self._register = byte & 31
        elif crtc_function == crtc.WRITE_REGISTER and self._register < len(_CRTC):
            return _CRTC[self._register], byte & crtc.REGISTER_MASKS[self._register], "video"
        else:
            return f"PORT &{target:04X}", byte, "system"
        return None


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
