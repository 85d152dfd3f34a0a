"""A ROM's breakpoints: what the typed text means, and when a frame meets each."""

import re
from collections.abc import Collection
from operator import attrgetter

import numpy as np

from beamcore.errors import InputError, did_you_mean
from gbasim.system import state as st
from scenarios.backends.gba.rom import RomBackend
from scenarios.debugger import gba_names
from scenarios.debugger.base import Breakpoint, Hit
from scenarios.debugger.rom import addresses
from scenarios.debugger.rom.recording import Recording

_FORCED = re.compile(r"(at|write)\s+(.+)", re.I)
_SOURCE_LINE = re.compile(r"(.+\.\w+):([0-9]{1,9})")
_OFFSET = re.compile(r"(.+?)\s*\+\s*(0x[0-9a-f]{1,8}|[1-9][0-9]{0,8}|0)", re.I)
_END_OF_MEMORY = st.REGIONS << st.REGION_SHIFT
_EXAMPLES = 'Give a function, a variable, a register or an address, such as "BG0HOFS".'


class Breakpoints:
    def __init__(self, backend: RomBackend) -> None:
        self._backend, self._symbols = backend, backend.symbols

    def parse(self, text: str) -> Breakpoint:
        """An address in RAM is code if a function is there. "at" or "write" before it decides."""
        text, forced = text.strip(), ""
        if found := _FORCED.fullmatch(text):
            forced, text = found[1].lower(), found[2]
        if not text:
            raise InputError("the breakpoint is empty", fix=_EXAMPLES)
        if (address := gba_names.parse_address(text)) is not None:
            return self._at_address(address, forced)
        if found := _SOURCE_LINE.fullmatch(text):
            return self._at_line(found[1], int(found[2]))
        if hardware := self.hardware(text):
            return _on_write(hardware[0])
        name, offset = text, 0
        if found := _OFFSET.fullmatch(text):
            name, offset = found[1], int(found[2], 0)
        address = self.locate(name).start
        if offset or forced == "at" or (forced != "write" and self._is_function(address)):
            return self._at_address(address + offset, forced)
        if addresses.ROM_START <= address < addresses.SAVE_START:
            raise InputError(f"{text} is in the ROM, and is never written", fix=_EXAMPLES)
        return _on_write(text)

    def hardware(self, text: str) -> tuple[str, range] | None:
        """A game's own `palette` is meant before the hardware's, and PALETTE is the hardware's."""
        symbol = re.split(r"[.\[]", text)[0]
        if not text.isupper() and self._symbols and self._symbols.get(symbol):
            return None
        return gba_names.parse_hardware(text)

    def locate(self, name: str) -> range:
        """The bytes of a symbol or of a part of one. Empty if it is behind a null pointer."""
        try:
            variable, address = self._backend.variables.locate(name)
        except InputError as error:
            functions = self._symbols.functions if self._symbols else []
            names = [*gba_names.HARDWARE_NAMES, *(function.name for function in functions)]
            near = did_you_mean(name, names)
            if near.startswith("Did") and not error.fix.startswith(("Did", "Write one")):
                raise InputError(error.cause, fix=near) from None
            raise
        return range(0) if address is None else range(address, address + variable.size)

    def _is_function(self, address: int) -> bool:
        return bool(self._symbols and self._symbols.function_at(address))

    def _at_address(self, address: int, forced: str) -> Breakpoint:
        in_bios = address < st.BIOS_SIZE
        if not (in_bios or addresses.WORK_RAM.start <= address < _END_OF_MEMORY):
            fix = "Work RAM is at 0x02000000 and 0x03000000, and the ROM at 0x08000000."
            raise InputError(f"there is no memory at {address:#010x}", fix=fix)
        is_code = in_bios or addresses.ROM_START <= address < addresses.SAVE_START
        if forced == "at" or (not forced and (is_code or self._is_function(address))):
            place = address & ~1  # a pointer to Thumb code is odd
            label = addresses.name_of(place, self._symbols) or f"{place:#010x}"
            return Breakpoint("place", place, label)
        return _on_write(f"{address:#010x}")

    def _at_line(self, file: str, line: int) -> Breakpoint:
        if not (found := self._symbols and self._symbols.lines.find(file, line)):
            fix = "Check the file's name, and compile with -g."
            raise InputError(f"no code is known at or after {file}:{line}", fix=fix)
        return Breakpoint("place", found.address, f"{found.file}:{found.line}")

    def watched(self, breakpoints: Collection[Breakpoint]) -> dict[Breakpoint, range]:
        """The bytes that each one on a write covers now."""
        return {it: self.bytes_of(str(it.target)) for it in breakpoints if it.kind == "write"}

    def bytes_of(self, name: str) -> range:
        """An address's, a register's or a symbol's. Empty for any other name."""
        if (address := gba_names.parse_address(name)) is not None:
            return range(address, address + 1)
        try:
            return hardware[1] if (hardware := self.hardware(name)) else self.locate(name)
        except InputError:
            return range(0)


def _on_write(name: str) -> Breakpoint:
    return Breakpoint("write", name, f"write to {name}")


def find_hits(
    recording: Recording, breakpoints: Collection[Breakpoint], watched: dict[Breakpoint, range]
) -> list[Hit]:
    hits = []
    for breakpoint in breakpoints:
        if breakpoint.kind == "place":
            rows = recording.instructions
            cycles = rows["cycle"][rows["pc"] == breakpoint.target]
        else:
            cycles = _write_times(recording, watched[breakpoint])
        hits += [Hit(cycle, breakpoint) for cycle in cycles.tolist()]
    return sorted(hits, key=attrgetter("cycle"))


def _write_times(recording: Recording, watched: range) -> np.ndarray:
    """One instruction or one transfer is one hit, at its last store to these bytes."""
    stores = recording.stores
    first = int(addresses.unmirrored(np.array(watched.start)))
    starts = stores["address"].astype(np.int64)
    overlap = np.maximum(starts, first) < np.minimum(starts + stores["size"], first + len(watched))
    stores = stores[overlap]
    cycles = stores["cycle"][np.diff(recording.causes(stores), append=-1) != 0]
    # The frame's last instruction may store after its end, and is whole once it has begun.
    return np.unique(cycles.clip(max=recording.ended))
