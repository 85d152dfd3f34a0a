"""Runs a program on the CPC's processor, a frame at a time, at the speed of a 6128.

Each statement is compiled to a closure when it is first reached. The program's text is only ever
data: none of it becomes Python.
"""

import math
import string
from collections.abc import Callable, Generator, Iterable
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from cpcsim.basic import costs, functions, numbers, statements  # noqa: F401
from cpcsim.basic.errors import BasicError, Code, Fault, message
from cpcsim.basic.events import Events, Trap
from cpcsim.basic.library import Library
from cpcsim.basic.media import Media
from cpcsim.basic.parser import Parser, Step
from cpcsim.basic.program import Program
from cpcsim.basic.stack import Call, Stack
from cpcsim.basic.variables import REAL, Variables
from cpcsim.firmware import Firmware
from cpcsim.firmware.keyboard import ESCAPE
from cpcsim.work_clock import WorkClock

QUOTED_CHARACTERS = 80
_KEPT_TYPINGS = 8
_ZONE = 13

#: A statement that waits: it yields to let the rest of the frame pass.
Waiting = Generator[None, None, None]


class Interpreter:
    """A program that has just been given RUN on a CPC that has just been switched on."""

    def __init__(
        self, cpu: WorkClock, program: Program, media: Media | None = None, seed: int = 0
    ) -> None:
        self.cpu = cpu
        self.firmware = Firmware(cpu)
        self.variables = Variables(self.firmware)
        self.media = media or Media()
        self.library = Library(self.firmware, self.variables, self.media)
        self.random = numbers.Random(seed)
        #: If set, it is called after each statement with its line and the microseconds it took.
        self.observer: Callable[[int, int], None] | None = None
        #: Whether the last statement has begun, and the error if one stopped the program.
        self.ended = False
        self.error: BasicError | None = None
        self._frames = cpu.machine.frames
        self._limit = 0
        self._waiting: Waiting | None = None
        self.load(program)

    # For whoever runs the program

    @property
    def finished(self) -> bool:
        """Whether the program has ended and all that it drew has reached the screen."""
        return self.ended and self.cpu.time <= self.cpu.machine.cycle

    @property
    def text(self) -> str:
        return self.firmware.text.transcript

    @property
    def line(self) -> int:
        """The number of the line that is running."""
        return self.program.statements[min(self.index, len(self.program.statements) - 1)].line

    def step(self) -> None:
        """Run for one frame, stepping the machine."""
        machine = self.cpu.machine
        end = machine.cycle + machine.cycles_to_frame
        self.run(end)
        machine.step(end - machine.cycle)
        if self.error and self.finished:
            raise self.error

    def run(self, until: int) -> None:
        """Start the statements that begin before a cycle, which is at most the frame's end."""
        cpu = self.cpu
        if self._frames != cpu.machine.frames:
            self._frames = cpu.machine.frames
            self.firmware.flyback()
            self.events.flyback()
        if not self.ended:
            cpu.spend(0)  # if it was waiting, the machine has run on
        while cpu.time < until and not self.ended:
            start, line = cpu.time, self.line if self.observer else 0
            try:
                self._work(until)
            except Fault as fault:
                self._fail(fault)
            except RecursionError:
                self._fail(Fault(Code.MEMORY_FULL, "functions call each other too deeply"))
            except InputError as error:
                cause = str(InputError(error.cause, file=error.file, place=error.place))
                self._stop(cause, None, self.line, error.fix)
            if self.observer:
                self.observer(line, cpu.time - start)

    # For statements

    def load(self, program: Program, *, keep_variables: bool = False) -> None:
        self.program, self.zone = program, _ZONE
        if program.uses_library or isinstance(self.media.data, Path):
            self.library.preload()
        #: By the letters' types, then by a statement's index: its closure and its fixed time.
        self._compiled: dict[str, dict[int, tuple[Step, float]]] = {}
        if keep_variables:
            self._forget_places()
            self.define_types((), REAL)
        else:
            self.clear()
        self.restart()

    def restart(self) -> None:
        self.index = 0
        self.firmware.graphics.use_defaults()

    def clear(self) -> None:
        """Forget what a program has defined."""
        one_pass = self.program.scan_time(0, len(self.program.statements))
        self.cpu.spend(costs.CLEAR + costs.CLEAR_PASSES * one_pass)
        self.variables.clear(self.program.size)
        self._compiled.clear()  # so that statements ask for their variables again
        self.degrees = False
        self.types: dict[str, str] = {}
        self.define_types(string.ascii_uppercase, REAL)
        self._forget_places()

    def define_types(self, letters: Iterable[str], kind: str) -> None:
        self.types.update(dict.fromkeys(letters, kind))
        typing = "".join(self.types.values())
        if typing not in self._compiled:
            if len(self._compiled) == _KEPT_TYPINGS:
                del self._compiled[next(iter(self._compiled))]
            self._compiled[typing] = {}
        self._code = self._compiled[typing]
        self.look_up()

    def look_up(self) -> None:
        """Attend to events and other changes before the next statement."""
        self._limit = 0

    def wait(self, waiting: Waiting) -> int:
        """Make the present statement last until a generator ends. Returns its own index."""
        self._waiting = waiting
        self.look_up()
        return self.index

    def end(self) -> int:
        self.ended = True
        self.look_up()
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
        return math.copysign(numbers.LARGEST, sign)

    def _forget_places(self) -> None:
        self.stack = Stack()
        self.trap = Trap()
        self.firmware.sound.reset()
        self.events = Events(self.firmware.sound)
        self.functions: dict[str, Any] = {}
        #: The next item for READ, and the statement from which a CPC would search for more DATA.
        self.next_datum = self.data_search = 0

    def _work(self, until: int) -> None:
        """Run statements until `until` or `look_up`; with an observer, only one."""
        cpu = self.cpu
        if self._waiting:
            waiting, self._waiting = self._waiting, None
            for _ in waiting:
                self._waiting, cpu.time = waiting, max(cpu.time, until)
                return
            self.index += 1
            return
        self._attend()
        code, self._limit = self._code, cpu.time + 1 if self.observer else until
        while cpu.time < self._limit and not self.ended:
            index = self.index
            step, time = code.get(index) or self._compile(index)
            cpu.time += int(time * cpu.stretch)
            target = step()
            self.index = index + 1 if target is None else target

    def _attend(self) -> None:
        keys = self.firmware.keyboard.buffer
        if ESCAPE in keys and self.interrupt():
            keys.clear()
        if due := self.events.due():
            routine, interrupted = due
            self.cpu.spend(costs.EVENT)
            self.stack.push(Call(self.index, interrupted))
            self.index = routine

    def _compile(self, index: int) -> tuple[Step, float]:
        if index == len(self.program.statements):
            return self._run_off_the_end, 1
        parser = Parser(self, index)
        if index == self.program.start_of(self.line):
            parser.time += costs.LINE
        self._code[index] = compiled = parser.statement(), parser.time
        self.cpu.spend(parser.first_time)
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
            self.cpu.spend(costs.TRAPPED_ERROR)
            return
        cause = f"{message(fault.number)} (error {fault.number})"
        detail = fault.detail[: 2 * QUOTED_CHARACTERS]
        self._stop(f"{cause}: {detail}" if detail else cause, fault.number, line, fault.fix)

    def _stop(self, cause: str, number: int | None, line: int, fix: str) -> None:
        text = f"{line} {self.program.lines[line]}"
        cause = _printable(cause).rstrip(".")
        fix = _printable(fix or f"Check: {text[:QUOTED_CHARACTERS]}")
        self.error = BasicError(cause, file=self.program.file, line=line, number=number, fix=fix)
        self.end()


def _printable(text: str) -> str:
    """A program's control codes must not reach the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
