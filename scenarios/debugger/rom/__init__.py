"""Debugging a GBA ROM, with its ELF's symbols or without."""

from collections.abc import Collection, Sequence
from functools import cached_property

from beamcore.errors import InputError
from gbasim.console import Console
from gbasim.cpu import modes
from gbasim.system.state import BIOS_SIZE
from scenarios.backends.gba.rom import RomBackend
from scenarios.backends.gba.rom_budget.names import CodeNames
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Listing, Region, Search
from scenarios.debugger.rom import addresses
from scenarios.debugger.rom.breakpoints import Breakpoints, find_hits
from scenarios.debugger.rom.disassembly import Disassembler
from scenarios.debugger.rom.recording import Recording, bios_call
from scenarios.debugger.rom.watches import Watches
from scenarios.debugger.rom.writes import find_writes
from scenarios.runtime.runner import Runner

_MODES = {
    modes.USER: "user",
    modes.FIQ: "FIQ",
    modes.IRQ: "IRQ",
    modes.SUPERVISOR: "supervisor",
    modes.ABORT: "abort",
    modes.UNDEFINED: "undefined",
    modes.SYSTEM: "system",
}
_FLAGS = {"N": 31, "Z": 30, "C": 29, "V": 28, "I": modes.IRQ_DISABLE_BIT}


class RomDebugger(Debugger):
    step_unit = "instruction"

    def __init__(self, run: Runner) -> None:
        super().__init__(run)
        assert isinstance(run.backend, RomBackend)
        self._console: Console = run.machine
        self._symbols = symbols = run.backend.symbols
        self._breakpoints = Breakpoints(run.backend)
        self._disassembler = Disassembler(self._console, symbols)
        self._watches = Watches(run.backend, self._breakpoints)

    @cached_property
    def _names(self) -> CodeNames:
        return CodeNames(self._symbols)

    def trace_frame(self, breakpoints: Collection[Breakpoint] = ()) -> FrameTrace:
        return self.search_frame(breakpoints).trace()

    def search_frame(self, breakpoints: Collection[Breakpoint]) -> Search:
        watched = self._breakpoints.watched(breakpoints)
        frame = Recording(self.run, self._names)
        hits = find_hits(frame, breakpoints, watched)

        def trace() -> FrameTrace:
            writes, spans = find_writes(frame, self._names), frame.spans()
            return FrameTrace(frame.began, frame.ended, writes, spans, frame.profile(), hits)

        return Search(hits, trace)

    def trace_steps(self) -> Sequence[int]:
        return Recording(self.run, self._names).step_times().tolist()

    def breakpoint(self, text: str) -> Breakpoint:
        return self._breakpoints.parse(text)

    def breakpoint_at(self, place: int) -> Breakpoint:
        return self._breakpoints.parse(f"at {place:#x}")

    def listing(self, around: int | None = None) -> Listing | None:
        pc = self._console.registers["pc"]
        place = pc if around is None else around
        if not (region := self._region_at(place)):
            return Listing(f"There is no code at {place:#010x}", [], pc)
        listing = self._disassembler.listing(place, region)
        in_call = place == pc < BIOS_SIZE and self._console.record["mode"] != modes.IRQ
        if in_call and (call := bios_call(self._console)):  # as at the end of most frames
            caller = addresses.name_of(call[0], self._symbols) or f"{call[0]:#010x}"
            return listing._replace(title=f"{listing.title}, called from {caller}")
        return listing

    def registers(self) -> dict[str, str]:
        values = self._console.registers
        cpsr = values["cpsr"]
        state = "Thumb" if cpsr >> modes.THUMB_BIT & 1 else "ARM"
        return {name: f"{value:08X}" for name, value in values.items()} | {
            "flags": "".join(name if cpsr >> bit & 1 else "-" for name, bit in _FLAGS.items()),
            "mode": _MODES.get(cpsr & modes.MODE_BITS, "invalid"),
            "state": "halted" if self._console.record["halted"] else state,
        }

    def regions(self) -> list[Region]:
        rom = Region("ROM", addresses.ROM_START, len(self._console.cartridge.rom) + 3 & ~3)
        save = Region("Save", addresses.SAVE_START, len(self._console.save))
        return [region for region in (*addresses.MEMORIES, rom, save) if region.size]

    def _region_at(self, address: int) -> Region | None:
        return next((it for it in self.regions() if 0 <= address - it.start < it.size), None)

    def address_of(self, name: str) -> int | None:
        return self._breakpoints.bytes_of(name.strip()).start or None

    def read(self, address: int, size: int) -> bytes:
        return self._console.peek(address, size)

    def watch(self, text: str) -> str:
        if not text.strip():
            raise InputError("the watch is empty", fix="Give a variable, a register or an address.")
        return self._watches.value(text.strip())
