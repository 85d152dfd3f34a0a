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
from cpcsim.firmware.packs import NO_PAUSE
from cpcsim.work_clock import WorkClock

QUOTED_CHARACTERS = 80
#: A place is a line's number, or an address of machine code plus this.
MACHINE_CODE = 0x10000
_CALLER_ON_STACK = 4  # past what the jump block's restart has pushed


class _PausedError(Exception):
    """The next statement starts at or after the pause."""


class Interpreter(State):
    """A program's state, with the loop that compiles and runs its statements."""

    def __init__(self, clock: WorkClock, program: Program, media: Media, seed: int) -> None:
        self._frames = clock.machine.frames
        super().__init__(clock, program, media, seed)
        #: If set, it is called after each statement with its line and the microseconds it took.
        self.observer: Callable[[int, int], None] | None = None
        #: The error that stopped the program, if any.
        self.error: BasicError | None = None
        #: If set, it is called before each statement with the cycle at which a pause finds it next.
        self.tracer: Callable[[int], None] | None = None
        #: The index of the statement that ran last, whose time may not have passed yet.
        self.last_index = 0
        self._last_start = self._next_start = 0
        self._after_pause: Callable[[], None] | None = None
        self.firmware.screen.caller = self._caller

    @property
    def finished(self) -> bool:
        """Whether the program has ended and all that it drew has reached the screen."""
        return self.ended and self.clock.time <= self.clock.machine.cycle

    @property
    def runs_binary(self) -> bool:
        """Whether a binary is being booted or has taken over, so that no line is at work."""
        return self.program.is_command or self.firmware.has_left_basic

    @property
    def is_between_statements(self) -> bool:
        """Whether a pause has stopped it at the very cycle at which a statement starts."""
        return (
            self._after_pause == self._run_statements and self._next_start == self.firmware.pause_at
        )

    @property
    def text(self) -> str:
        return self.firmware.text.transcript

    def run(self, until: int, pause_at: int = NO_PAUSE) -> None:
        """Start the statements that begin before a cycle, which is at most the frame's end.

        With `pause_at`, stop there and set `firmware.paused`. The next call then goes on exactly as
        this one would have, if the machine is as it was left.
        """
        clock, firmware = self.clock, self.firmware
        if not firmware.paused:
            self._begin_run(until)
        firmware.pause_at, firmware.paused = pause_at, False
        while self._after_pause or (firmware.has_time() and not self.ended):
            start, line = clock.time, self.line if self.observer else 0
            work, self._after_pause = self._after_pause or self._poll_and_run, None
            try:
                work()
            except _PausedError:
                firmware.paused, self._after_pause = True, self._run_statements
            except Fault as fault:
                self._fail(fault)
            except RecursionError:
                self._fail(Fault(Code.MEMORY_FULL, "functions call each other too deeply"))
            except InputError as error:
                cause = str(InputError(error.cause, file=error.file, place=error.place))
                self._stop(cause, None, self.line, error.fix)
            if self.observer:
                self.observer(line, clock.time - start)
            if firmware.paused:
                break
        firmware.sound.advance(pause_at if firmware.paused else firmware.limit)

    def _begin_run(self, until: int) -> None:
        clock, firmware = self.clock, self.firmware
        firmware.limit, self._last_start = until, 0
        if self._frames != clock.machine.frames:
            self._frames = clock.machine.frames
            firmware.flyback(ended=self.ended)
            self.events.flyback()
        if not self.ended:
            clock.spend(0)  # if it was waiting, the machine has run on

    def _poll_and_run(self) -> None:
        """Run statements up to a cycle or a `request_poll`. With an observer, run only one."""
        clock, firmware = self.clock, self.firmware
        # An event's machine code may have kept the address of a variable.
        shared = firmware.runs_events and self.variables.any_addressed
        if shared:
            self.variables.to_ram()
        next_poll = firmware.keep_up()
        if shared:
            self.variables.from_ram()
        if firmware.was_reset:
            self.end()
        if firmware.paused:
            self._after_pause = self._poll_and_run
        elif clock.time >= firmware.limit or self.ended:
            return
        elif self.waiting:
            self._resume_waiting()
        else:
            self._poll_events()
            self.next_poll = clock.time + 1 if self.observer else next_poll
            self._run_statements()

    def _resume_waiting(self) -> None:
        waiting, self.waiting = self.waiting, None
        assert waiting is not None
        for _ in waiting:
            self.suspend(waiting)
            if self.firmware.paused:
                self._after_pause = self._resume_waiting
            return
        self.index += 1

    def _run_statements(self) -> None:
        clock, firmware, index = self.clock, self.firmware, self.last_index
        # With no code at hand, every statement goes by way of `_fetch`.
        code = {} if self.tracer or firmware.pause_at != NO_PAUSE else self.compiled
        while clock.time < self.next_poll and not self.ended:
            index = self.index
            step, time = code.get(index) or self._fetch(index)
            clock.time += int(time * clock.slowdown)
            target = step()
            self.index = index + 1 if target is None else target
        self.last_index = index
        if firmware.paused:
            self._after_pause = self._resume_waiting

    def _fetch(self, index: int) -> tuple[Step, float]:
        # Each statement gets a cycle of its own, and one that the machine has yet to reach.
        start = max(self.clock.time, self.clock.machine.cycle + 1, self._last_start + 1)
        if start >= self.firmware.pause_at:
            self._next_start = start
            raise _PausedError
        self._last_start = start
        if self.tracer:
            self.tracer(start)
        return self.compiled.get(index) or self._compile(index)

    def _caller(self) -> int:
        """The place that is calling the firmware."""
        cpu = self.firmware.cpu
        if cpu is None or not cpu.in_rom(cpu.pc) or not cpu.lower_rom_traps[cpu.pc & 0x3FFF]:
            return self.line
        after_call = self.firmware.read_word(cpu.sp + _CALLER_ON_STACK)
        if self.firmware.peek(after_call - 3) & 0xC7 in (0xC4, 0xC5):  # CALL, with any condition
            return MACHINE_CODE + (after_call - 3 & 0xFFFF)
        return MACHINE_CODE + after_call if self.runs_binary else self.line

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
