"""What some emulators forgive and a console does not. The address rules are GBATEK's."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gbasim import registers as reg
from gbasim.debug.activity import BIOS, DMA, UNDEFINED_VECTOR
from gbasim.ppu.state import BITMAP_VRAM_SIZE, FIRST_BITMAP_MODE, TILE_VRAM_SIZE, VRAM_REPEAT
from gbasim.system import events
from gbasim.system import state as st
from scenarios.backends.budget import Finding
from scenarios.backends.gba.rom_budget.frame import TracedFrame
from scenarios.backends.gba.rom_budget.names import CodeNames

MAX_FUNCTIONS = 16  # for each kind of mistake in a frame
_EWRAM, _END_OF_BUS = st.EWRAM_REGION << st.REGION_SHIFT, st.REGIONS << st.REGION_SHIFT
_NULL_REACH = 0x10_0000  # an index from a null pointer may go far past the BIOS
_MEMORY_CONTROL = 0x800  # repeats every 64 KB of the registers' region
_DEBUG_PORTS = 0x04FF_F000  # emulators' logs, which libraries probe for
_WIDTHS = {1: "a byte", 2: "a halfword", 4: "a word"}
_FIXES = {
    "byte-write": "Write 16 or 32 bits at a time. memcpy and memset may write bytes.",
    "null-pointer": "Set the pointer first, or test it.",
    "unmapped-address": "Look for a stale pointer, or an index out of range.",
    "misaligned-access": "Align the data, or copy it as bytes.",
    "undefined-instruction": "Look for a jump into data, code built for a later ARM, or a trap.",
}


def _is_unmapped(address: np.ndarray) -> np.ndarray:
    past_registers = (address >= reg.IO + st.IO_SIZE) & (address < _DEBUG_PORTS)
    past_registers &= address & 0xFFFC != _MEMORY_CONTROL
    below_ram = (address >= st.BIOS_SIZE) & (address < _EWRAM)
    return below_ram | past_registers | (address >= _END_OF_BUS)


class Mistakes:
    def __init__(self, console: Any, names: CodeNames) -> None:
        self._console, self._names = console, names
        self.crashed = False

    def find(self, frame: TracedFrame) -> Iterator[Finding]:
        """The frame's mistakes, as far as a crash."""
        log, count = frame.log, len(frame.log)
        address, kind = log["address"].copy(), log["kind"].copy()  # packed, they compare quicker
        unmapped = _is_unmapped(address)
        # An interrupt's handler returns into the BIOS, so only the lowest addresses count there.
        nowhere = (address <= UNDEFINED_VECTOR) | unmapped
        if len(crashes := np.flatnonzero(nowhere & (kind == events.BRANCH))):
            self.crashed, count = True, int(crashes[0])
            yield self._crash(frame, count)
        suspect = unmapped | (address < _NULL_REACH) | (kind >= events.MISALIGNED_READ)
        if len(rows := np.flatnonzero((suspect & (kind >= events.READ))[:count])):
            yield from self._bad_accesses(frame, rows)
        yield from self._lost_bytes(frame, frame.video_writes[frame.video_writes < count])

    def _crash(self, frame: TracedFrame, row: int) -> Finding:
        event, context = frame.log[row], frame.contexts[max(row - 1, 0)].copy()
        context["pc"], target = event["pc"], int(event["address"])
        if event["pc"] < st.BIOS_SIZE and not context["function"]:
            name = "null-pointer" if target < st.BIOS_SIZE else "unmapped-address"
            cause = f"an interrupt comes while the handler's address is {target:#010x}"
            fix = "Install the handler before setting IME."
            return Finding(name, "interrupt handler", 1, 0, cause, fix, fails=True)
        if target == UNDEFINED_VECTOR:
            name, what = "undefined-instruction", "runs an undefined instruction"
        elif target < st.BIOS_SIZE:
            name, what = "null-pointer", f"jumps to {target:#010x}, through a null pointer"
        else:
            name, what = "unmapped-address", f"jumps to {target:#010x}, where there is no memory"
        subject, words = self._names.culprit(context)
        return Finding(name, subject, 1, 0, f"{words} {what}", _FIXES[name], fails=True)

    def _bad_accesses(self, frame: TracedFrame, rows: np.ndarray) -> Iterator[Finding]:
        address, activity = frame.log["address"][rows], frame.contexts["activity"][rows]
        misaligned = frame.log["kind"][rows] >= events.MISALIGNED_READ
        by_bios = (frame.log["pc"][rows] < st.BIOS_SIZE) & (activity != DMA)
        own_table = by_bios & (frame.log["kind"][rows] == events.READ) & (address < st.BIOS_SIZE)
        low = address < _NULL_REACH
        null, unmapped = low & ~own_table, _is_unmapped(address) & ~low
        # The save memory has a bus of one byte, so alignment means nothing there.
        in_memory = (address >= _EWRAM) & (address >> st.REGION_SHIFT < st.SAVE_REGION)
        for name, chosen, why in (
            ("null-pointer", null & ~misaligned, "through a null pointer"),
            ("unmapped-address", unmapped & ~misaligned, "where there is no memory"),
            ("misaligned-access", misaligned & in_memory & (activity != BIOS), "off its boundary"),
        ):
            yield from self._by_function(frame, rows[chosen], name, why)

    def _lost_bytes(self, frame: TracedFrame, rows: np.ndarray) -> Iterator[Finding]:
        """Byte writes that the hardware ignores, unless the memory holds that value anyway."""
        rows = rows[frame.log["size"][rows] == 1]
        if not len(rows):
            return
        address, value = frame.log["address"][rows], frame.log["value"][rows] & 0xFF
        bitmap = self._console.read(reg.DISPCNT) & reg.MODE_MASK >= FIRST_BITMAP_MODE
        first_tile = BITMAP_VRAM_SIZE if bitmap else TILE_VRAM_SIZE
        for what, base, size, repeat, first in (
            ("OAM", reg.OAM, reg.OAM_SIZE, reg.OAM_SIZE, 0),
            ("sprite tiles", reg.VRAM, reg.VRAM_SIZE, VRAM_REPEAT, first_tile),
        ):
            memory, offset = (
                np.frombuffer(self._console.peek(base, size), np.uint8),
                address % repeat,
            )
            inside = address >> st.REGION_SHIFT == base >> st.REGION_SHIFT
            lost = inside & (offset >= first) & (memory.take(offset, mode="clip") != value)
            why = f"in {what}, where byte writes are ignored"
            yield from self._by_function(frame, rows[lost], "byte-write", why)

    def _by_function(
        self, frame: TracedFrame, rows: np.ndarray, name: str, why: str
    ) -> Iterator[Finding]:
        if not len(rows):
            return
        functions = self._names.functions(frame.contexts[rows])
        _, firsts, counts = np.unique(functions, return_index=True, return_counts=True)
        for first, count in sorted(zip(firsts, counts, strict=True))[:MAX_FUNCTIONS]:
            event, context = frame.log[rows[first]], frame.contexts[rows[first]]
            subject, words = self._names.culprit(context)
            verb = "reads" if event["kind"] in (events.READ, events.MISALIGNED_READ) else "writes"
            if context["activity"] == DMA:
                verb = f"starts a DMA that {verb}"
            access = f"{verb} {_WIDTHS[event['size']]} at {event['address']:#010x}"
            yield Finding(name, subject, int(count), 0, f"{words} {access}, {why}", _FIXES[name])
