"""Where the Z80's time goes: by label where a source or a symbol file has one, else by address."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from cpcsim.hardware import FRAME_CYCLES, RAM_BYTES
from cpcsim.memory import LOWER_ROM, MEMORY_BYTES, PAGE_BYTES
from scenarios.backends.budget import Profile
from scenarios.backends.cpc import labels
from scenarios.backends.cpc.backend import CpcBackend

if TYPE_CHECKING:
    from cpcsim.assembler import Assembly

TITLE, FIRMWARE = "machine code", "firmware"
_LONGEST_INSTRUCTION = 4
_LEAVES_ROUTINE = (0xC9, 0xC3, 0xE9, 0x18)  # RET, JP nn, JP (HL) and JR
_FIRMWARE_CODE = ((0, 0x40), (0xB900, 0xBE00))  # in RAM: the restarts; the kernel and jump block
_BANK_WINDOW = 0x4000  # where programs usually page the extra banks in


class MachineCodeTimes:
    def __init__(self, backend: CpcBackend) -> None:
        self._machine, self._source = backend.machine, backend.context.source
        self._times = self._machine.profile = np.zeros(MEMORY_BYTES, np.int64)
        self._began, self._in_game = self._machine.cycle, False
        self._named = labels.read_named(self._source)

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
        for assembly in [self._named] if self._named else labels.read_beside(self._source):
            totals.update(self._take_labels(times, assembly))
        if project and project.segments:
            totals.update(self._take_labels(times, project))
        totals.update(self._by_address(times))
        scale = (game_cycle or FRAME_CYCLES) / max(self._machine.cycle - self._began, 1)
        return [(label, time * scale) for label, time in totals.most_common() if time]

    def _take_firmware(self, times: np.ndarray) -> int:
        """Remove the firmware's time from `times`, and return it."""
        from cpcsim.firmware import rom

        roms = rom.build()
        total = _take(times, LOWER_ROM, MEMORY_BYTES)
        if all(labels.is_in_ram(self._machine, address, code) for address, code in roms.kernel):
            idle = roms.labels["IDLE"]
            times[idle : idle + 2] = 0  # the Z80 waits here while BASIC runs
            total += sum(_take(times, start, end) for start, end in _FIRMWARE_CODE)
        return total

    def _take_labels(self, times: np.ndarray, assembly: Assembly) -> Counter[str]:
        """Remove the time of an assembly's labels from `times`. A source must match what ran."""
        totals = Counter[str]()
        for routine in labels.routines(assembly):
            if labels.is_in_ram(self._machine, routine.start, routine.code):
                totals[routine.name] += _take(times, routine.start, routine.end)
        return totals

    def _by_address(self, times: np.ndarray) -> Counter[str]:
        """Times by routine, which is taken to be instructions in a row, up to a RET, JP or JR."""
        ran = np.flatnonzero(times)
        leaves = np.isin(self._machine.memory[ran[:-1]], _LEAVES_ROUTINE)
        ends = np.flatnonzero(leaves | (np.diff(ran) > _LONGEST_INSTRUCTION))
        routines = [each for each in np.split(ran, ends + 1) if len(each)]
        return Counter({_span(each[0], each[-1]): int(times[each].sum()) for each in routines})


def _take(times: np.ndarray, start: int, end: int) -> int:
    total = int(times[start:end].sum())
    times[start:end] = 0
    return total


def _span(first: int, last: int) -> str:
    bank, moved = "", 0
    if first >= RAM_BYTES:
        bank, moved = f"bank {first // PAGE_BYTES} ", first - first % PAGE_BYTES - _BANK_WINDOW
    return f"{bank}&{first - moved:04X}" + (f"-&{last - moved:04X}" if last > first else "")
