"""The debugger of Locomotive BASIC programs and discs.

A step is a BASIC statement, or an instruction of the machine code that BASIC has called or a disc
has started. Steps pass over the firmware, 8BP's commands, and events that interrupt BASIC, but a
breakpoint stops in any of them.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from beamcore.errors import InputError, did_you_mean
from cpcsim.basic.interpreter import Interpreter
from cpcsim.hardware import RAM_BYTES
from cpcsim.memory import EXTRA_RAM, PAGE_BYTES
from scenarios.debugger.base import Breakpoint, Debugger, FrameTrace, Listing, Region
from scenarios.debugger.cpc import listings, variables
from scenarios.debugger.cpc.places import IN_RAM, IN_ROM, address_of
from scenarios.debugger.cpc.symbols import FIRMWARE_CALLS, Symbols
from scenarios.debugger.cpc.tracing import ADDRESS, VARIABLE, FrameTracer
from scenarios.debugger.cpc_ports import REGISTERS, Chips, register_named
from scenarios.runtime.runner import Runner

_LINE = re.compile(r"(?:(?:basic\s+)?line\s*)?([0-9]{1,9})", re.IGNORECASE)
_WRITE = re.compile(r"(?:write|poke)\s+(?:to\s+)?(.+)", re.IGNORECASE)
_HEX = re.compile(r"(?:&H?|#|\$|0x)([0-9a-f]+)", re.IGNORECASE)
_OFFSET = re.compile(r"(.+?)\s*\+\s*([0-9]{1,5})")
_PAIRS = {name.upper(): name for name in ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc")} | {
    f"{name.upper()}'": f"{name}2" for name in ("af", "bc", "de", "hl")
}
_FLAGS = {"S": 0x80, "Z": 0x40, "H": 0x10, "P": 0x04, "N": 0x02, "C": 0x01}


class CpcDebugger(Debugger):
    def __init__(self, run: Runner, basic: Interpreter) -> None:
        super().__init__(run)
        self._basic, self._machine = basic, basic.clock.machine
        self._symbols = Symbols(run.source, basic)
        self._variables = variables.BasicVariables(basic)

    @property
    def step_unit(self) -> str:  # type: ignore[override]
        return "instruction" if self._in_own_call() else "statement"

    def trace_frame(self, breakpoints: Collection[Breakpoint] = ()) -> FrameTrace:
        return FrameTracer(self.run, self._basic, self._symbols, breakpoints).run()

    def trace_steps(self) -> Sequence[int]:
        tracer = FrameTracer(self.run, self._basic, self._symbols, ())
        tracer.run()
        return tracer.steps

    def breakpoint(self, text: str) -> Breakpoint:
        """A line, an address or a label is a place. After "write", the last two are memory."""
        text = text.strip()
        if line := _LINE.fullmatch(text):
            return self._at_line(int(line[1]))
        written = _WRITE.fullmatch(text)
        name = written[1] if written else text
        if reference := self._variables.named(name):
            return Breakpoint("write", f"{VARIABLE}{reference}", f"change of {reference}")
        if register := register_named(name):
            return Breakpoint("write", register, f"write to {register}")
        address = self._address(name)
        if not written:
            return self.breakpoint_at(IN_RAM + address)
        target = f"{ADDRESS}{address:04X}"
        return Breakpoint("write", target, f"write to {self._symbols.label(address) or target}")

    def breakpoint_at(self, place: int) -> Breakpoint:
        if place < IN_RAM:
            return Breakpoint("place", place, f"line {place}")
        address = address_of(place)
        if place >= IN_ROM:
            return Breakpoint("place", place, f"&{address:04X} in ROM")
        name = self._symbols.label(address) or self._symbols.author(place).name
        return Breakpoint("place", place, name)

    def listing(self, around: int | None = None) -> Listing:
        basic, pc = self._basic, self._running_code()
        around = pc if around is None else around
        if around is None or around < IN_RAM:
            line = None if basic.ended or basic.runs_binary else basic.line
            title = Path(basic.program.file).name
            return Listing(title, listings.basic_lines(basic), line, listings.next_statement(basic))
        title = "Firmware" if around >= IN_ROM else "Machine code"
        if basic.firmware.called is not None and not basic.runs_binary:
            title += f", called from line {basic.line}"
        return Listing(title, listings.code_lines(self._machine, self._symbols, around, pc), pc)

    def registers(self) -> dict[str, str]:
        """There are none until the program has run machine code."""
        if (cpu := self._basic.firmware.cpu) is None:
            return {}
        return {name: f"{getattr(cpu, field):04X}" for name, field in _PAIRS.items()} | {
            "I": f"{cpu.i:02X}",
            "R": f"{cpu.r:02X}",
            "IM": str(cpu.im),
            "IFF": str(cpu.iff1),
            "Flags": "".join(name if cpu.f & bit else "-" for name, bit in _FLAGS.items()),
        }

    def regions(self) -> list[Region]:
        """The 64 KB as they are mapped, and then each of the eight banks wherever it is."""
        banks = range(2 * EXTRA_RAM // PAGE_BYTES)
        return [
            Region("RAM", 0, RAM_BYTES),
            *(Region(f"Bank {n}", RAM_BYTES + n * PAGE_BYTES, PAGE_BYTES) for n in banks),
        ]

    def address_of(self, name: str) -> int | None:
        try:
            return self._address(name.strip())
        except InputError:
            return None

    def read(self, address: int, size: int) -> bytes:
        if address < RAM_BYTES:
            return listings.mapped_ram(self._machine)[address : address + size]
        return self._machine.memory[address - RAM_BYTES :][:size].tobytes()

    def watch(self, text: str) -> str:
        text = text.strip()
        if reference := self._variables.named(text):
            return variables.shown(self._variables.value(reference))
        if register := register_named(text):
            return _byte(Chips(self._machine).watch(register))
        if cpu := self._basic.firmware.cpu:
            if text.upper() in _PAIRS:
                return _word(getattr(cpu, _PAIRS[text.upper()]))
            if len(text) == 1 and text.lower() in "afbcdehlir":
                return _byte(getattr(cpu, text.lower()))
        address = self._address(text)
        low, high = self._machine.peek(address), self._machine.peek((address + 1) % RAM_BYTES)
        return f"{_byte(low)}, as a word {_word(high << 8 | low)}"

    def _at_line(self, line: int) -> Breakpoint:
        basic = self._basic
        if line in basic.program.lines and not basic.runs_binary:
            return self.breakpoint_at(line)
        fix = "Write an address in hex, as in &4000."
        if not basic.runs_binary:
            nearest = min(basic.program.lines, key=lambda number: abs(number - line))
            fix = f"The nearest is {nearest}. {fix}"
        raise InputError(f"the program has no line {line}", fix=fix)

    def _address(self, text: str) -> int:
        """A number or a label, with or without an offset."""
        moved = _OFFSET.fullmatch(text)
        name, offset = (moved[1], int(moved[2])) if moved else (text, 0)
        if number := _HEX.fullmatch(name):
            address: int | None = int(number[1], 16)
        else:
            address = int(name) if re.fullmatch("[0-9]{1,9}", name) else self._symbols.address(name)
        if address is None:
            known = [*sorted(self._variables.names()), *REGISTERS, *self._symbols.names()]
            cause = f'there is no variable, register or label "{name}"'
            raise InputError(cause, fix=did_you_mean(name, known))
        if address + offset >= RAM_BYTES:
            raise InputError(f"{text} is past the end of memory", fix="Use &0000 to &FFFF.")
        return address + offset

    def _in_own_call(self) -> bool:
        called = self._basic.firmware.called
        return self._basic.runs_binary or not (called is None or called in self._symbols.commands())

    def _running_code(self) -> int | None:
        """The place of the Z80's next instruction, unless BASIC has the user's attention."""
        basic, cpu = self._basic, self._basic.firmware.cpu
        if cpu is None or basic.is_between_statements:
            return None
        if cpu.in_rom(cpu.pc):
            return IN_ROM + cpu.pc if basic.firmware.called is not None else None
        is_firmware = self._symbols.firmware_map()[self._machine.ram_offset(cpu.pc)]
        # An event's call of the firmware is shown at its entry, where a breakpoint can be named.
        is_hidden = is_firmware and basic.firmware.called is None and cpu.pc not in FIRMWARE_CALLS
        return None if is_hidden else IN_RAM + cpu.pc


def _byte(value: int) -> str:
    return f"{value} (&{value:02X})"


def _word(value: int) -> str:
    return f"{value} (&{value:04X})"
