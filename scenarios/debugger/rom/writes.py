"""A frame's stores to the hardware, as the event view lists them."""

from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import Any, Literal

import numpy as np

from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_LINE
from gbasim.debug.io_names import FIFOS, REGISTER_AT, REGISTERS, SOUND
from gbasim.system import state as st
from gbasim.system import steps
from scenarios.backends.gba.rom_budget.names import CodeNames
from scenarios.debugger.base import Write
from scenarios.debugger.gba_names import video_name
from scenarios.debugger.rom.addresses import bios_routine
from scenarios.debugger.rom.recording import Recording

# A write to one of these asks for something, and replaces no value.
_COMMANDS = ("IF", "HALTCNT", "FIFO_A", "FIFO_B")


def find_writes(recording: Recording, names: CodeNames) -> list[Write]:
    stores, finder = recording.stores, _Finder(recording, names)
    address = stores["address"]
    is_io = (address >= reg.IO) & (address < reg.IO + st.IO_SIZE)
    is_fifo = (address >= FIFOS.start) & (address < FIFOS.stop)
    # Of the samples that a transfer feeds to a FIFO, the first stands for all.
    fed = stores[is_fifo]
    fed = fed[np.diff(recording.causes(fed), prepend=-1) != 0]
    writes = [*finder.to_registers(stores[is_io & ~is_fifo]), *finder.to_registers(fed)]
    for region in st.PALETTE_REGION, st.VRAM_REGION, st.OAM_REGION:
        writes += finder.runs(stores[address >> st.REGION_SHIFT == region], region)
    return sorted(writes, key=attrgetter("cycle"))


class _Finder:
    def __init__(self, recording: Recording, names: CodeNames) -> None:
        self._recording, self._names = recording, names
        self._author = cache(self._describe)

    def to_registers(self, stores: np.ndarray) -> Iterator[Write]:
        """A word that covers two registers is two writes, and a part of one shows the whole."""
        rows = stores[["cycle", "address", "size", "value", "before"]].tolist()
        for (cycle, address, size, value, old), author in zip(
            rows, self._authors(stores), strict=True
        ):
            shift, mask = 8 * (address & 3), _mask(size)
            new = old & ~(mask << shift) | (value & mask) << shift
            for name in dict.fromkeys(REGISTER_AT.get(address + n) for n in range(size)):
                if name:
                    start, width = REGISTERS[name]
                    before = None if name in _COMMANDS else _part(old, start, width)
                    yield Write(
                        cycle, name, _part(new, start, width), before, _kind(start), *author
                    )

    def runs(self, stores: np.ndarray, region: int) -> Iterator[Write]:
        """One function's or channel's stores in one line are a run, with its first one's value."""
        if not len(stores):
            return
        recording, address = self._recording, stores["address"].astype(np.int64)
        ends, contexts = address + stores["size"], recording.contexts(stores)
        shared = stores["cycle"] // CYCLES_PER_LINE, stores["kind"], recording.channels(stores)
        breaks = np.diff([*shared, self._names.functions(contexts)]).any(axis=0)
        kind: Literal["palette", "memory"] = "memory"
        if region == st.PALETTE_REGION:  # a colour that changes twice in a line is two events
            kind, breaks = "palette", breaks | (address[1:] != ends[:-1])
        starts = np.flatnonzero(np.append(True, breaks))
        rows = stores[starts][["cycle", "address", "size", "value", "before"]].tolist()
        lows = np.minimum.reduceat(address, starts).tolist()
        highs = np.maximum.reduceat(ends, starts).tolist()
        for (cycle, first, size, value, old), low, high, author in zip(
            rows, lows, highs, self._authors(stores[starts]), strict=True
        ):
            before = _part(old, first, size) if high - low == size else None
            yield Write(
                cycle, video_name(low, high - 1), value & _mask(size), before, kind, *author
            )

    def _authors(self, stores: np.ndarray) -> Iterator[tuple[str, int | None]]:
        contexts, channels = self._recording.contexts(stores), self._recording.channels(stores)
        columns = stores["kind"], stores["pc"], channels, contexts["pc"], contexts["caller"]
        return map(self._author, *(column.tolist() for column in columns))

    def _describe(
        self, kind: int, pc: int, channel: int, game_pc: int, caller: int
    ) -> tuple[str, int | None]:
        """`game_pc` is where the game made the store, called the BIOS or started the DMA."""
        if kind == steps.HOST_STORE:
            return "the scenario", None
        if kind == steps.DMA_STORE:
            agent = f"DMA {channel}"
        elif pc < st.BIOS_SIZE:
            agent = bios_routine(pc).name
        else:
            function, user = self._function(pc, 0), self._function(pc, caller)
            return function if user == function else f"{function} for {user}", pc
        if game_pc < st.BIOS_SIZE:
            return agent, None if kind == steps.DMA_STORE else pc
        return f"{agent} for {self._function(game_pc, caller)}", game_pc

    def _function(self, pc: int, caller: int) -> str:
        """For such as `memcpy`, its caller. Without symbols, the instruction's address."""
        context: Any = {"pc": pc, "function": pc, "caller": caller}
        return self._names.culprit(context).subject


def _mask(size: int) -> int:
    return (1 << 8 * size) - 1


def _part(word: int, address: int, size: int) -> int:
    return word >> 8 * (address & 3) & _mask(size)


def _kind(address: int) -> Literal["video", "sound", "system"]:
    if address < reg.IO + reg.IO_SIZE:
        return "video"
    return "sound" if address in SOUND else "system"
