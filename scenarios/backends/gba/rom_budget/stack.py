"""How deep the stack in IWRAM grows, against the data below it."""

from collections.abc import Iterator

import numpy as np

from gbasim.system import events
from gbasim.system.state import BIOS_SIZE, IWRAM_SIZE
from scenarios.assets.elf.symbols import Symbols
from scenarios.backends.budget import Finding
from scenarios.backends.gba.rom_budget.frame import TracedFrame
from scenarios.backends.gba.rom_budget.names import CodeNames

IWRAM, STACK_TOP = 0x0300_0000, 0x0300_7F00  # where the BIOS starts the stack
_SMALL_STEP = 1024  # bytes: a longer step down may be a switch to another stack
_FRESH_STACK = 64  # bytes from the end of an array that has just become a stack


class StackWatch:
    """Without symbols, all that is known to be below the stack is the end of IWRAM."""

    def __init__(self, symbols: Symbols | None, names: CodeNames) -> None:
        self._symbols, self._names = symbols, names
        ends = [
            section.end
            for section in (symbols.sections if symbols else ())
            if IWRAM <= section.address < section.end < STACK_TOP
            and "stack" not in section.name
            and "heap" not in section.name
        ]
        self._floor = max(ends, default=IWRAM)
        self._sp = STACK_TOP
        self.overflowed = False

    def measure(self, frame: TracedFrame) -> Iterator[Finding]:
        """The frame's deepest use, whether or not it is too deep."""
        log = frame.log
        if not len(log):
            return
        sp = log["sp"].astype(np.int64)
        before, self._sp = np.append(self._sp, sp[:-1]), int(sp[-1])
        if not self.overflowed:
            below = (sp < self._floor) & (sp > IWRAM - 2 * IWRAM_SIZE)
            crossings = np.flatnonzero(below & (before >= self._floor))
            self.overflowed = any(self._grew(log[row], before[row]) for row in crossings[:16])
        lowest = IWRAM - 2 * IWRAM_SIZE if self.overflowed else self._floor
        row = int(np.where(sp >= lowest, sp, STACK_TOP).argmin())
        if not lowest <= sp[row] < STACK_TOP:
            return
        # The stack pointer moved before this event, so in the code that led up to it.
        subject, words = self._names.culprit(frame.contexts[max(row - 1, 0)])
        cause = f"{words} takes the stack down to {sp[row]:#010x}"
        if fails := bool(sp[row] < self._floor):
            cause += f", {self._victim(int(sp[row]))}"
        fix = "Move large arrays, local or global, to EWRAM, and recurse less deeply."
        used, room = STACK_TOP - int(sp[row]), STACK_TOP - self._floor
        yield Finding("stack", subject, used, room, cause, fix, fails=fails)

    def _grew(self, event: np.void, before: int) -> bool:
        """False for a switch to a stack that lives among the data, as a coroutine's does."""
        sp = int(event["sp"])
        if before - sp < _SMALL_STEP:
            return True
        returns = event["kind"] == events.BRANCH and event["address"] == event["lr"] >> 1 << 1
        array = self._symbols and self._symbols.data_at(sp - 1)
        fresh = array and array.size > _FRESH_STACK >= array.end - sp
        return not (returns or fresh or event["pc"] < BIOS_SIZE)

    def _victim(self, sp: int) -> str:
        if self._symbols:
            for symbol in reversed(self._symbols.data):
                if max(sp, IWRAM) < symbol.end <= self._floor:
                    return f'over "{symbol.name}"'
        return "past the start of IWRAM" if sp < IWRAM else "over the code or data in IWRAM"
