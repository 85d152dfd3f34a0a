"""Where the Z80's time goes: by label where a source or a symbol file has one, else by address."""

from __future__ import annotations

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from beamcore.errors import InputError
from cpcsim.hardware import FRAME_CYCLES, RAM_BYTES
from cpcsim.memory import LOWER_ROM, MEMORY_BYTES, PAGE_BYTES
from scenarios.backends.budget import Profile
from scenarios.backends.cpc.backend import CpcBackend

if TYPE_CHECKING:
    from cpcsim.assembler import Assembly

TITLE, FIRMWARE = "machine code", "firmware"
LONGEST_ROUTINE = 0x1000  # a symbol file gives no sizes, so its last label must end somewhere
_BESIDE = ("{}.noi", "obj/{}.noi", "{}.sym", "{}.asm")  # CPCtelera links into obj
_LONGEST_INSTRUCTION = 4
_LEAVES_ROUTINE = (0xC9, 0xC3, 0xE9, 0x18)  # RET, JP nn, JP (HL) and JR
_FIRMWARE_CODE = ((0, 0x40), (0xB900, 0xBE00))  # in RAM: the restarts; the kernel and jump block
_BANK_WINDOW = 0x4000  # where programs usually page the extra banks in
_LEAST_MATCH = 0.75  # of a routine's bytes, since code often patches itself


class MachineCodeTimes:
    def __init__(self, backend: CpcBackend) -> None:
        self._machine, self._source = backend.machine, backend.context.source
        self._times = self._machine.profile = np.zeros(MEMORY_BYTES, np.int64)
        self._began, self._in_game = self._machine.cycle, False
        self._named: Assembly | None = None
        if (written := self._source.scenario.cpc.symbols) is not None:
            with self._source.at("cpc", "symbols"):
                self._named = _read(self._source.file(written))

    def end_frame(self, in_game: bool) -> None:
        """What ran before the first game cycle was the program's set-up, and is forgotten."""
        if in_game and not self._in_game:
            self._times[:], self._began = 0, self._machine.cycle
        self._in_game = in_game

    def profile(self, game_cycle: float | None, project: Assembly | None) -> Profile:
        """Mean microseconds in a game cycle or, if there are none, in a frame."""
        if not self._times.any():
            return []
        times, totals = self._times.copy(), Counter[str]()
        totals[FIRMWARE] = self._take_firmware(times)
        for assembly in [self._named] if self._named else self._files_beside():
            totals.update(self._take_labels(times, assembly))
        if project and project.segments:
            totals.update(self._take_labels(times, project))
        totals.update(self._by_address(times))
        scale = (game_cycle or FRAME_CYCLES) / max(self._machine.cycle - self._began, 1)
        return [(label, time * scale) for label, time in totals.most_common() if time]

    def _files_beside(self) -> Iterator[Assembly]:
        scenario = self._source.scenario
        for written in filter(None, [scenario.cpc.disc, *scenario.script_files]):
            program = self._source.file(written)
            for pattern in _BESIDE:
                path = program.parent / pattern.format(program.stem)
                with contextlib.suppress(InputError):  # missing, or not meant for us
                    yield _read(path)

    def _take_firmware(self, times: np.ndarray) -> int:
        """Remove the firmware's time from `times`, and return it."""
        from cpcsim.firmware import rom

        roms = rom.build()
        total = _take(times, LOWER_ROM, MEMORY_BYTES)
        if all(self._is_in_ram(address, code) for address, code in roms.kernel):
            idle = roms.labels["IDLE"]
            times[idle : idle + 2] = 0  # the Z80 waits here while BASIC runs
            total += sum(_take(times, start, end) for start, end in _FIRMWARE_CODE)
        return total

    def _take_labels(self, times: np.ndarray, assembly: Assembly) -> Counter[str]:
        """Remove the time of an assembly's labels from `times`. A source must match what ran."""
        totals = Counter[str]()
        if not assembly.segments:
            for name, start, end in _extents(assembly.labels, 0, RAM_BYTES):
                totals[name] += _take(times, start, min(end, start + LONGEST_ROUTINE))
        for origin, data in assembly.segments:
            for name, start, end in _extents(assembly.labels, origin, origin + len(data)):
                if self._is_in_ram(start, data[start - origin : end - origin]):
                    totals[name] += _take(times, start, end)
        return totals

    def _is_in_ram(self, address: int, code: bytes) -> bool:
        same = self._machine.ram[address : address + len(code)] == np.frombuffer(code, np.uint8)
        return bool(same.mean() >= _LEAST_MATCH)

    def _by_address(self, times: np.ndarray) -> Counter[str]:
        """Times by routine, which is taken to be instructions in a row, up to a RET, JP or JR."""
        ran = np.flatnonzero(times)
        leaves = np.isin(self._machine.memory[ran[:-1]], _LEAVES_ROUTINE)
        ends = np.flatnonzero(leaves | (np.diff(ran) > _LONGEST_INSTRUCTION))
        routines = [each for each in np.split(ran, ends + 1) if len(each)]
        return Counter({_span(each[0], each[-1]): int(times[each].sum()) for each in routines})


def _read(path: Path) -> Assembly:
    from cpcsim.assembler import Assembly, assemble
    from cpcsim.assembler.symbol_files import read_symbols

    if path.suffix.lower() == ".asm":
        return assemble(path, anywhere=True)
    return Assembly(labels=read_symbols(path))


def _extents(labels: Mapping[str, int], start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """Each label in a range of addresses, with where it starts and where the next does."""
    names = {address: name for name, address in labels.items() if start <= address < end}
    for first, following in itertools.pairwise([*sorted(names), end]):
        yield names[first], first, following


def _take(times: np.ndarray, start: int, end: int) -> int:
    total = int(times[start:end].sum())
    times[start:end] = 0
    return total


def _span(first: int, last: int) -> str:
    bank, moved = "", 0
    if first >= RAM_BYTES:
        bank, moved = f"bank {first // PAGE_BYTES} ", first - first % PAGE_BYTES - _BANK_WINDOW
    return f"{bank}&{first - moved:04X}" + (f"-&{last - moved:04X}" if last > first else "")
