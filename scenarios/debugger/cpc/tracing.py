"""Traces one frame of a BASIC program or a disc. Its hooks are in the run only for that frame."""

import contextlib
from collections.abc import Collection, Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from beamcore.errors import InputError
from cpcsim import bus
from cpcsim.basic.interpreter import Interpreter
from cpcsim.cpu import trace
from cpcsim.hardware import PSG, RAM
from cpcsim.machine import LOGGED_RUN, SILENT_OUT
from cpcsim.memory import MEMORY_BYTES
from cpcsim.z80_state import word_index
from scenarios.debugger.base import Author, Breakpoint, FrameTrace, Hit, Write
from scenarios.debugger.cpc import timeline, variables
from scenarios.debugger.cpc.places import IN_RAM, basic_line
from scenarios.debugger.cpc.symbols import Symbols
from scenarios.debugger.cpc.timeline import Timeline
from scenarios.debugger.cpc.z80_follower import FIRMWARE, Z80Follower, ink_authors
from scenarios.debugger.cpc_ports import Chips, Output, is_write_to
from scenarios.runtime.runner import Runner
from scenarios.scripts.base import NEVER

#: A write breakpoint's target starts with one of these, unless it is a register.
ADDRESS, VARIABLE = "&", "variable "
SOUND_QUEUE, SCENARIO = Author("firmware's sound queue"), Author("the scenario")
FLYBACK = Author("firmware's interrupt")

_TRACE, _ROWS, _COUNT, _BANKS = map(
    word_index, ("trace", "trace_rows", "trace_count", "traced_banks")
)
_TRACE_ROWS = 2 * LOGGED_RUN  # a run of the Z80 ends with the picture
_ALL_BANKS = 0xFF
_PRINTING = "PRINT", "WRITE"  # these stop at the frame's end as a wait does, but they are at work


class FrameTracer:
    def __init__(
        self, run: Runner, basic: Interpreter, symbols: Symbols, breakpoints: Collection[Breakpoint]
    ) -> None:
        self._run, self._basic, self._symbols = run, basic, symbols
        self._machine = machine = basic.clock.machine
        self._began, self._chips = machine.cycle, Chips(machine)
        self._words = machine.z80_state.view(np.int64).data
        self._rows = np.empty((_TRACE_ROWS, trace.COLUMNS), np.int64)
        self._timeline = Timeline(self._began)
        self._outputs: list[Output] = []
        self._z80: Z80Follower | None = None
        self._steps: list[int] = []
        self._hits: list[Hit] = []

        self._places = {int(each.target): each for each in breakpoints if each.kind == "place"}
        writes = {str(each.target): each for each in breakpoints if each.kind == "write"}
        self._registers = writes
        self._addresses = {
            int(name[1:], 16): each for name, each in writes.items() if name.startswith(ADDRESS)
        }
        self._references = {
            reference: each
            for name, each in writes.items()
            if name.startswith(VARIABLE) and (reference := variables.parse(name[len(VARIABLE) :]))
        }
        self._variables = variables.BasicVariables(basic)
        self._values = {reference: self._value(reference) for reference in self._references}
        self._bytes = {address: machine.peek(address) for address in self._addresses}
        self._queued_bytes: set[tuple[int, int]] = set()
        self._stores: list[tuple[int, int, int, Author]] = []  # cycle, address, value, author

        # The statement that an earlier frame began.
        statements = basic.program.statements
        index = basic.index if basic.waiting else basic.last_index
        statement = statements[min(index, len(statements) - 1)]
        self._author = FIRMWARE if basic.runs_binary else basic_line(statement.line)
        self._keyword, self._since = statement.keyword, self._began
        self._last_wait = range(0)
        self._sound_follows = False  # whether the next write to the sound chip is an OUT's
        self._note_flyback_wait()
        self._last_command = basic.library.last_command
        self._claim_command()
        self._in_basic = True
        self._add_rows(machine.pending_writes(), 0)
        self._in_basic = False

    def run(self) -> FrameTrace:
        basic, bytes_before = self._basic, dict(self._bytes)
        with self._hooked():
            self._run.advance(self._began)  # the scenario's own writes come first
            self._in_basic = True
            self._run.advance(NEVER)
        ended = self._machine.cycle
        self._end_statement(min(basic.clock.time, ended) if basic.ended else ended)
        is_waiting = basic.waiting and basic.firmware.called is None and not basic.ended
        if is_waiting and self._keyword not in _PRINTING:
            self._timeline.wait(self._since, ended, self._keyword)
        self._steps = [cycle for cycle in self._steps if cycle <= ended]
        if self._z80:
            self._z80.finish(ended)
            self._stores += self._z80.stores
            self._hits += [Hit(cycle, self._places[place]) for cycle, place in self._z80.visits]
        times = self._timeline.times(ended)
        if self._z80:
            self._z80.share_out(times)
        writes = sorted(
            [*self._register_writes(ended), *self._memory_writes(bytes_before, ended)],
            key=itemgetter(0),
        )
        # A run that is advanced to the frame's first cycle has done nothing yet.
        hits = [Hit(max(cycle, self._began + 1), each) for cycle, each in self._write_hits(writes)]
        hits += [Hit(min(cycle, ended), each) for cycle, each in self._hits]
        spans, profile = self._timeline.spans(ended), timeline.profile(times)
        return FrameTrace(
            self._began, ended, writes, spans, profile, sorted(hits, key=itemgetter(0))
        )

    @property
    def steps(self) -> list[int]:
        return sorted({*self._steps, *(self._z80.steps if self._z80 else ())})

    # What the machine and the interpreter call

    def _z80_ran(self) -> None:
        if self._z80 is None:
            self._z80 = Z80Follower(self._basic, self._symbols, self._timeline, self._outputs)
            self._z80.places, self._z80.addresses = self._places, self._addresses
        stored = len(self._z80.stores)
        self._z80.follow(self._rows[: self._words[_COUNT]])
        self._words[_COUNT] = 0
        for _, address, value, _ in self._z80.stores[stored:]:
            self._bytes[address] = value

    def queued(self, rows: np.ndarray) -> None:
        self._add_rows(rows, self._machine.cycle)

    def loaded(self, address: int, data: bytes) -> None:
        for each in self._addresses:
            if 0 <= each - address < len(data):
                value = self._bytes[each] = data[each - address]
                self._stores.append((self._host_time(), each, value, self._host_author()))

    def _add_rows(self, rows: np.ndarray, start: int) -> None:
        author, kinds = self._host_author(), rows[:, bus.KIND]
        wanted = kinds != RAM
        if self._addresses:
            wanted |= np.isin(rows[:, bus.TARGET], list(self._addresses))
        for time, target, value, kind in rows[wanted].tolist():
            if kind == RAM:
                self._stores.append((start + time, target, value, author))
                self._queued_bytes.add((target, value))
            else:
                by_queue = kind == PSG and self._in_basic and not self._sound_follows
                self._sound_follows = False
                self._outputs.append(
                    Output(start + time, target, value, kind, SOUND_QUEUE if by_queue else author)
                )

    def sent(self, rows: np.ndarray) -> None:
        basic, now = self._basic, self._machine.cycle
        ((_, port, value, kind),) = rows.tolist()
        self._sound_follows = kind == SILENT_OUT
        if self._in_basic and now == self._began and not self._steps and not self._z80:
            inks = ink_authors(basic, self._symbols)
            self._outputs.append(Output(now, port, value, kind, FLYBACK, inks))
        else:
            self._outputs.append(Output(self._host_time(), port, value, kind, self._host_author()))

    def _statement(self, start: int) -> None:
        basic = self._basic
        self._end_statement(start)
        program, index, self._since = basic.program, basic.index, start
        if index < len(program.statements) and not program.is_command:
            statement = program.statements[index]
            self._author, self._keyword = basic_line(statement.line), statement.keyword
            self._steps.append(start)
            if statement.line in self._places and index == program.start_of(statement.line):
                self._hits.append(Hit(start, self._places[statement.line]))

    def _end_statement(self, end: int) -> None:
        self._timeline.claim(Timeline.LINES, self._since - 1, end, self._author)
        self._note_flyback_wait()
        self._note_command()
        for reference, each in self._references.items():
            if (value := self._value(reference)) != self._values[reference]:
                self._values[reference] = value
                self._hits.append(Hit(end, each))
        for address, before in self._bytes.items():
            value = self._bytes[address] = self._machine.peek(address)
            if value != before and (address, value) not in self._queued_bytes:
                self._stores.append((end, address, value, self._author))

    # The rest

    @contextlib.contextmanager
    def _hooked(self) -> Iterator[None]:
        machine, words, profile = self._machine, self._words, self._machine.profile
        machine.observer, machine.trace_reader = self, self._z80_ran
        self._basic.tracer = self._statement
        if profile is None:
            machine.profile = np.zeros(MEMORY_BYTES, np.int64)
        words[_TRACE], words[_ROWS] = self._rows.ctypes.data, len(self._rows)
        words[_BANKS] = _ALL_BANKS if self._addresses else 0
        try:
            yield
        finally:
            machine.observer = machine.trace_reader = self._basic.tracer = None
            machine.profile = profile
            words[_TRACE] = words[_ROWS] = words[_COUNT] = words[_BANKS] = 0

    def _host_time(self) -> int:
        """BASIC is ahead of the machine, and writes when its statement has had its time."""
        basic, now = self._basic, self._machine.cycle
        if not self._in_basic or basic.firmware.called is not None:
            return now
        return min(basic.clock.now(), max(basic.firmware.limit, now))

    def _host_author(self) -> Author:
        """Who is behind a write that is made in Python."""
        if not self._in_basic:
            return SCENARIO
        if self._z80 and self._z80.call and self._basic.firmware.called is not None:
            return self._z80.call
        return self._author

    def _note_flyback_wait(self) -> None:
        if (waited := self._basic.firmware.screen.last_wait) != self._last_wait:
            self._last_wait = waited
            self._timeline.wait(waited.start, waited.stop, "flyback")

    def _note_command(self) -> None:
        """Beamstep's own 8BP has no instructions, so it stops at the statement that calls it."""
        if (command := self._basic.library.last_command) != self._last_command:
            self._last_command = command
            self._claim_command()
            for address, name in self._symbols.commands().items():
                if name == command[0] and (each := self._places.get(IN_RAM + address)):
                    self._hits.append(Hit(self._since, each))

    def _claim_command(self) -> None:
        name, start, end = self._last_command
        self._timeline.claim(Timeline.COMMANDS, start, end, Author(f"|{name}", self._author.place))

    def _value(self, reference: variables.Reference) -> Any:
        try:
            value = self._variables.value(reference)
        except InputError:
            return None
        # DIM makes an array's items, and changes none.
        return (value if any(value) else []) if isinstance(value, list) else value or None

    def _register_writes(self, ended: int) -> Iterator[Write]:
        return self._chips.play(output for output in self._outputs if output.cycle <= ended)

    def _memory_writes(self, values: dict[int, int], ended: int) -> Iterator[Write]:
        for cycle, address, value, author in sorted(self._stores, key=itemgetter(0)):
            if cycle <= ended:
                yield Write(cycle, f"&{address:04X}", value, values[address], "memory", *author)
                values[address] = value

    def _write_hits(self, writes: list[Write]) -> Iterator[Hit]:
        for name, each in self._registers.items():
            yield from (Hit(write.cycle, each) for write in writes if is_write_to(write, name))
