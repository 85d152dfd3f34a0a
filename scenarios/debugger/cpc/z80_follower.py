"""Reads the Z80's trace: whose code each instruction is, and its interrupts, waits and writes."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from cpcsim.basic.interpreter import Interpreter
from cpcsim.cpu import trace
from cpcsim.firmware import rom
from cpcsim.hardware import OUT
from cpcsim.memory import LOWER_ROM
from scenarios.debugger.base import Author
from scenarios.debugger.cpc.places import IN_RAM, IN_ROM, address_of
from scenarios.debugger.cpc.symbols import FIRMWARE_CALLS, Symbols
from scenarios.debugger.cpc.timeline import Timeline
from scenarios.debugger.cpc_ports import Output

FIRMWARE, FIRMWARE_INTERRUPT = Author("firmware"), Author("firmware's interrupt")
_WAIT_FLYBACK, _SCAN_KEYS = 0xBD19, 0xBDF4
_WAITING_CALLS = ("KM WAIT CHAR", "KM WAIT KEY", FIRMWARE_CALLS[_WAIT_FLYBACK])
_GAP = 16  # unlabelled instructions this close together count as one routine


class _Interrupt(NamedTuple):
    start: int
    #: Where its return address is on the stack.
    sp: int
    #: The firmware call that it interrupted.
    call: Author | None


class Z80Follower:
    def __init__(
        self, basic: Interpreter, symbols: Symbols, timeline: Timeline, outputs: list[Output]
    ) -> None:
        self._basic, self._symbols = basic, symbols
        self._timeline, self._outputs = timeline, outputs
        #: The places to stop at, and the addresses whose writes are wanted.
        self.places: Collection[int] = ()
        self.addresses: Collection[int] = ()
        #: (cycle, place), (cycle, address, value, author), and the cycle of each step.
        self.visits: list[tuple[int, int]] = []
        self.stores: list[tuple[int, int, int, Author]] = []
        self.steps: list[int] = []
        self._is_firmware = symbols.firmware_map()
        self._commands = symbols.commands()
        labels = rom.build().labels
        self._idle, self._ink_sender = labels["IDLE"], labels["SEND_INK"]
        self._flyback_loop = range(
            LOWER_ROM + labels["WAIT_FLYBACK"], LOWER_ROM + labels["CALL_BD34"]
        )
        self._interrupts: list[_Interrupt] = []
        self.call: Author | None = None  # the firmware call that is running
        self._writes: list[list[int]] = []  # of the instruction whose row comes next
        self._own_times = Counter[int]()  # by address
        self._own = Author("")  # stands for all of those in the timeline

    def follow(self, rows: np.ndarray) -> None:
        """Take the rows of one run of the Z80, all of which belong to one call, or to none."""
        called = self._basic.firmware.called
        command = self._commands.get(-1 if called is None or self._basic.runs_binary else called)
        library = Author(f"|{command}", IN_RAM + (called or 0)) if command else None
        is_firmware, interrupts, timeline = self._is_firmware, self._interrupts, self._timeline
        owner, since, end = None, 0, 0
        for row in rows.tolist():
            kind, cycle, target, value, address, sp = row
            if kind >= trace.OUT:
                self._writes.append(row)
                continue
            place = address + (IN_RAM if target < LOWER_ROM else IN_ROM)
            author: Author | None = None
            if kind == trace.HALTED:
                if target != self._idle or not is_firmware[target]:
                    timeline.wait(cycle, value, "HALT", Timeline.Z80)
            elif kind == trace.INTERRUPT:
                self._enter_interrupt(cycle, sp)
                author = FIRMWARE_INTERRUPT if is_firmware[target] else Author("interrupt's entry")
            elif is_firmware[target]:
                author = self._in_firmware(target, busy=called is not None)
            elif library and not interrupts:
                author = library
            else:
                author, self.call = self._own, None
                self._own_times[address] += value - cycle
                if called is not None and not library:
                    self.steps.append(cycle)
            if kind == trace.INSTRUCTION:
                # The restarts are the same code in RAM and in the ROM.
                if place in self.places or (address < 0x40 and IN_RAM + address in self.places):
                    self.visits.append((cycle, place if place in self.places else IN_RAM + address))
                if interrupts and sp == (interrupts[-1].sp + 2) & 0xFFFF:
                    self._leave_interrupt(value)
            if self._writes:
                self._take_writes(place, author if is_firmware[target] else None)
            if author is not owner:
                self._claim(owner, since, cycle)
                owner, since = author, cycle
            end = value
        self._claim(owner, since, end)

    def finish(self, ended: int) -> None:
        while self._interrupts:
            self._leave_interrupt(ended)

    def share_out(self, times: Counter[Author]) -> None:
        """Divide the time of the program's own code among its routines."""
        excess = self._own_times.total() - times.pop(self._own, 0)  # past the frame's end
        runs: list[list[int]] = []
        for address in sorted(self._own_times):
            if routine := self._symbols.routine(address):
                times[Author(routine.name, IN_RAM + routine.start)] += self._own_times[address]
            elif runs and address - runs[-1][-1] <= _GAP:
                runs[-1].append(address)
            else:
                runs.append([address])
        for run in runs:
            name = f"&{run[0]:04X}" + (f"-&{run[-1]:04X}" if len(run) > 1 else "")
            times[Author(name, IN_RAM + run[0])] = sum(self._own_times[each] for each in run)
        if excess:
            times[max(times, key=times.__getitem__)] -= excess

    def _claim(self, author: Author | None, start: int, end: int) -> None:
        if author and author.name.startswith(_WAITING_CALLS):
            self._timeline.wait(start, end, author.name, Timeline.Z80)
        elif author:
            self._timeline.claim(Timeline.Z80, start, end, author)

    def _in_firmware(self, target: int, *, busy: bool) -> Author | None:
        """None for the loop in which the Z80 waits for BASIC."""
        if target in self._flyback_loop and self.call is None:  # called in an earlier frame
            target = _WAIT_FLYBACK
        is_routine_work = target == _SCAN_KEYS and self._interrupts
        if target in FIRMWARE_CALLS and self.call is None and not is_routine_work:
            self.call = Author(FIRMWARE_CALLS[target], IN_RAM + target)
        if self._interrupts:
            return self.call or FIRMWARE_INTERRUPT
        if target == self._idle:
            self.call = None
        return self.call or (FIRMWARE if busy else None)

    def _enter_interrupt(self, cycle: int, sp: int) -> None:
        # A handler that has dropped its return address is over by the next interrupt.
        while self._interrupts and self._interrupts[-1].sp <= sp:
            self._leave_interrupt(cycle)
        self._interrupts.append(_Interrupt(cycle, sp, self.call))
        self.call = None

    def _leave_interrupt(self, cycle: int) -> None:
        start, _, self.call = self._interrupts.pop()
        self._timeline.interrupt(start, cycle)

    def _take_writes(self, place: int, firmware: Author | None) -> None:
        for kind, cycle, target, value, *_ in self._writes:
            if kind == trace.WRITE and target not in self.addresses:
                continue
            author = Author(firmware.name, place) if firmware else self._symbols.author(place)
            if kind == trace.WRITE:
                self.stores.append((cycle, target, value, author))
            elif firmware is FIRMWARE_INTERRUPT and self._sends_ink(place):
                inks = ink_authors(self._basic, self._symbols)
                self._outputs.append(Output(cycle, target, value, OUT, author, inks))
            else:
                self._outputs.append(Output(cycle, target, value, OUT, author))
        self._writes.clear()

    def _sends_ink(self, place: int) -> bool:
        return place >= IN_ROM and 0 < address_of(place) - self._ink_sender < _GAP


def ink_authors(basic: Interpreter, symbols: Symbols) -> tuple[Author | None, ...]:
    """Who asked the firmware for each pen's ink."""
    places = basic.firmware.screen.ink_callers
    authors = {place: symbols.author(place) for place in set(places) if place is not None}
    sent = {at: Author(f"{name}, sent by the firmware", at) for at, (name, _) in authors.items()}
    return tuple(None if place is None else sent[place] for place in places)
