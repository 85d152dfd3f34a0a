"""The state of a running program, on which its statements and functions act."""

import math
import string
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from cpcsim import reals
from cpcsim.basic import costs, numbers
from cpcsim.basic.errors import Code, Fault, message
from cpcsim.basic.events import Events, Trap
from cpcsim.basic.library import Library
from cpcsim.basic.media import Media
from cpcsim.basic.program import Program
from cpcsim.basic.stack import Stack
from cpcsim.basic.streams import Streams
from cpcsim.basic.variables import REAL, Variables
from cpcsim.firmware import Firmware
from cpcsim.waits import Waiting
from cpcsim.work_clock import WorkClock

_MAX_CACHED_TYPINGS = 8
_DEFAULT_ZONE = 13

#: A compiled statement. It returns the index of the next one to run, or None for the one after it.
Step = Callable[[], int | None]


class State:
    """A program that has just been given RUN on a CPC that has just been switched on."""

    def __init__(self, clock: WorkClock, program: Program, media: Media, seed: int) -> None:
        self.clock = clock
        self.firmware = Firmware(clock)
        self.firmware.drive = media.drive
        self.variables = Variables(self.firmware)
        self.streams = Streams(self.firmware, self.variables)
        self.media = media
        self.library = Library(self.firmware, self.variables, media)
        self.random = numbers.Random(seed)
        #: Whether the last statement has begun.
        self.ended = False
        #: The cycle up to which statements run without a check for events.
        self.next_poll = 0
        self.waiting: Waiting | None = None
        try:
            self.load(program)
        except Fault as fault:
            cause = f"{message(fault.number)}: {fault.detail}"
            raise InputError(cause, file=program.file, fix=fault.fix) from None

    @property
    def line(self) -> int:
        """The number of the line that is running."""
        return self.program.statements[min(self.index, len(self.program.statements) - 1)].line

    def load(self, program: Program, *, keep_variables: bool = False) -> None:
        self.variables.load(program)
        self.program, self.zone = program, _DEFAULT_ZONE
        if program.uses_library or isinstance(self.media.data, Path):
            self.library.preload()
        #: Each statement's closure and fixed time, by the typing (the types that DEFINT and the
        #: like give to the 26 letters), then by its index. `compiled` is the current typing's.
        self._by_typing: dict[str, dict[int, tuple[Step, float]]] = {}
        if keep_variables:
            self._reset_control_state()
            self.define_types((), REAL)
        else:
            self.clear()
        self.restart()

    def restart(self) -> None:
        self.index = 0
        self.firmware.graphics.use_defaults()

    def clear(self) -> None:
        """CLEAR: forget variables, functions, types, open loops and events."""
        one_pass = self.program.scan_time(0, len(self.program.statements))
        self.variables.clear()
        self._by_typing.clear()  # so that statements ask for their variables again
        self.firmware.degrees = False
        self.types: dict[str, str] = {}
        self.define_types(string.ascii_uppercase, REAL)
        self._reset_control_state()
        self.clock.spend(costs.CLEAR + costs.CLEAR_PASSES * one_pass)

    def define_types(self, letters: Iterable[str], kind: str) -> None:
        self.types.update(dict.fromkeys(letters, kind))
        typing = "".join(self.types.values())
        if typing not in self._by_typing:
            if len(self._by_typing) == _MAX_CACHED_TYPINGS:
                del self._by_typing[next(iter(self._by_typing))]
            self._by_typing[typing] = {}
        self.compiled = self._by_typing[typing]
        self.request_poll()

    def request_poll(self) -> None:
        """Make the interpreter check for events and other changes before the next statement."""
        self.next_poll = 0

    def wait(self, waiting: Waiting) -> int:
        """Make the current statement last until a wait is over. Returns its index."""
        self.waiting = waiting
        self.request_poll()
        return self.index

    def begin(self, waiting: Waiting) -> int | None:
        """Like `wait`, but it starts at once, which is quicker if it ends within the frame."""
        self.request_poll()
        for _ in waiting:
            return self.suspend(waiting)
        return None

    def suspend(self, waiting: Waiting) -> int:
        """Keep a wait that is not over. It has the rest of the frame, unless it paused."""
        if not self.firmware.paused:
            self.clock.time = max(self.clock.time, self.firmware.limit)
        return self.wait(waiting)

    def end(self) -> int:
        self.ended = True
        self.request_poll()
        return self.index

    def interrupt(self) -> bool:
        """Escape: call the ON BREAK routine, or end. False if the program ignores it."""
        if self.events.escape_ignored:
            return False
        if self.events.escape.routine is None:
            self.end()
        self.events.escape.pending = 1
        return True

    def warn(self, code: Code, sign: numbers.Number) -> float:
        """Overflow and division by zero only print a message, unless ON ERROR is set."""
        if self.trap.routine is not None:
            raise Fault(code)
        self.firmware.text.write(0, message(code) + "\r\n")
        return math.copysign(reals.LARGEST, sign)

    def _reset_control_state(self) -> None:
        self.streams.abandon()
        self.stack = Stack()
        self.trap = Trap()
        self.firmware.sound.reset()
        self.events = Events(self.firmware.sound)
        self.functions: dict[str, Any] = {}
        #: The next item for READ, and the statement from which a CPC would search for more DATA.
        self.next_datum = self.data_search = 0
