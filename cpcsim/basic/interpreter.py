"""Runs a program a frame at a time, at the speed of a CPC 6128.

Each statement is compiled to a closure when it is first reached. The program's text is only ever
data: none of it becomes Python.
"""

from collections.abc import Callable

from beamcore.errors import InputError
from cpcsim.basic import costs, functions, statements  # noqa: F401 - they register their keywords
from cpcsim.basic.errors import BasicError, Code, Fault, message
from cpcsim.basic.media import Media
from cpcsim.basic.parser import Parser
from cpcsim.basic.program import Program
from cpcsim.basic.stack import Call
from cpcsim.basic.state import State, Step
from cpcsim.firmware.keyboard import ESCAPE
from cpcsim.work_clock import WorkClock

QUOTED_CHARACTERS = 80


class Interpreter(State):
    """A program's state, with the loop that compiles and runs its statements."""

    def __init__(self, clock: WorkClock, program: Program, media: Media, seed: int) -> None:
        self._frames = clock.machine.frames
        super().__init__(clock, program, media, seed)
        #: If set, it is called after each statement with its line and the microseconds it took.
        self.observer: Callable[[int, int], None] | None = None
        #: The error that stopped the program, if any.
        self.error: BasicError | None = None

    @property
    def finished(self) -> bool:
        """Whether the program has ended and all that it drew has reached the screen."""
        return self.ended and self.clock.time <= self.clock.machine.cycle

    @property
    def runs_binary(self) -> bool:
        """Whether a binary is being booted or has taken over, so that no line is at work."""
        return self.program.is_command or self.firmware.has_left_basic

    @property
    def text(self) -> str:
        return self.firmware.text.transcript

    def run(self, until: int) -> None:
        """Start the statements that begin before a cycle, which is at most the frame's end."""
        clock, firmware = self.clock, self.firmware
        firmware.limit = until
        if self._frames != clock.machine.frames:
            self._frames = clock.machine.frames
            firmware.flyback(ended=self.ended)
            self.events.flyback()
        if not self.ended:
            clock.spend(0)  # if it was waiting, the machine has run on
        while firmware.has_time() and not self.ended:
            start, line = clock.time, self.line if self.observer else 0
            try:
                self._run_statements()
            except Fault as fault:
                self._fail(fault)
            except RecursionError:
                self._fail(Fault(Code.MEMORY_FULL, "functions call each other too deeply"))
            except InputError as error:
                cause = str(InputError(error.cause, file=error.file, place=error.place))
                self._stop(cause, None, self.line, error.fix)
            if self.observer:
                self.observer(line, clock.time - start)
        firmware.sound.advance(firmware.limit)

    def _run_statements(self) -> None:
        """Run statements up to a cycle or a `request_poll`. With an observer, run only one."""
        clock, firmware = self.clock, self.firmware
        # An event's machine code may have kept the address of a variable.
        shared = self.variables.any_addressed and firmware.runs_events
        if shared:
            self.variables.to_ram()
        next_poll = firmware.keep_up()
        if shared:
            self.variables.from_ram()
        if firmware.was_reset:
            self.end()
        if clock.time >= firmware.limit or self.ended:
            return
        if self.waiting:
            waiting, self.waiting = self.waiting, None
            for _ in waiting:
                self.waiting, clock.time = waiting, max(clock.time, firmware.limit)
                return
            self.index += 1
            return
        self._poll_events()
        code, self.next_poll = self.compiled, clock.time + 1 if self.observer else next_poll
        while clock.time < self.next_poll and not self.ended:
            index = self.index
            step, time = code.get(index) or self._compile(index)
            clock.time += int(time * clock.slowdown)
            target = step()
            self.index = index + 1 if target is None else target

    def _poll_events(self) -> None:
        keys = self.firmware.keyboard.buffer
        if ESCAPE in keys and self.interrupt():
            keys.clear()
        if due := self.events.due():
            routine, interrupted = due
            self.clock.spend(costs.EVENT)
            self.stack.push(Call(self.index, interrupted))
            self.index = routine

    def _compile(self, index: int) -> tuple[Step, float]:
        if index == len(self.program.statements):
            return self._run_off_the_end, 1
        parser = Parser(self, index)
        if index == self.program.start_of(self.line):
            parser.time += costs.LINE
        self.compiled[index] = compiled = parser.statement(), parser.time
        self.clock.spend(parser.first_run_time)
        return compiled

    def _run_off_the_end(self) -> int:
        if self.trap.failed is not None:
            raise Fault(Code.RESUME_MISSING)
        return self.end()

    def _fail(self, fault: Fault) -> None:
        trap, line = self.trap, fault.line or self.line
        if trap.routine is not None and trap.failed is None:
            trap.number, trap.line, trap.detail = fault.number, line, fault.detail
            trap.failed = min(self.index, len(self.program.statements) - 1)
            self.index = trap.routine
            self.clock.spend(costs.TRAPPED_ERROR)
            return
        cause = f"{message(fault.number)} (error {fault.number})"
        detail = fault.detail[: 2 * QUOTED_CHARACTERS]
        self._stop(f"{cause}: {detail}" if detail else cause, fault.number, line, fault.fix)

    def _stop(self, cause: str, number: int | None, line: int, fix: str) -> None:
        text = f"{line} {self.program.lines[line]}"
        cause = _printable(cause).rstrip(".")
        fix = _printable(fix or f"Check: {text[:QUOTED_CHARACTERS]}")
        self.error = BasicError(cause, file=self.program.file, line=line, number=number, fix=fix)
        if self.program.is_command:
            self.error.place = ""
        self.end()


def _printable(text: str) -> str:
    """A program's control codes must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
