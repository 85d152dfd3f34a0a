"""The user's own GBA game, on the console's processor. It gets input, and timed writes."""

from collections import deque
from collections.abc import Callable, Sequence

from beamcore.errors import InputError, did_you_mean
from gbasim.system.debug_log import FATAL
from scenarios.backends.gba.rom import RomBackend
from scenarios.context import RunContext
from scenarios.inputs import check_button
from scenarios.plan import operations as ops
from scenarios.runtime.drivers.base import Driver
from scenarios.scripts import load_scripts
from scenarios.variables import Variables

MAX_TEXT = 1 << 20  # characters of the debug log that are kept


class RomDriver(Driver):
    backend: RomBackend

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self.backend = RomBackend(context)
        self._named = load_scripts(self.backend, None)
        self.scripts = list(self._named.values())
        self._lines: deque[str] = deque()
        self._characters = 0
        self._listener: Callable[[str], None] | None = None
        for action in context.plan.timeline:
            for operation in (*action.trigger.inputs, *action.operations):
                with context.source.at(*operation.place):
                    self._check(operation)

    @property
    def variables(self) -> Variables:
        return self.backend.variables

    @property
    def text(self) -> str:
        return "".join(self._lines)

    def stream_text(self, listener: Callable[[str], None]) -> bool:
        self._listener = listener
        return True

    def begin_frame(self, due: Sequence[int]) -> None:
        self.backend.update_keypad()
        for index in due:
            for operation in self._context.plan.timeline[index].operations:
                with self._context.source.at(*operation.place):
                    self._apply(operation)
        super().begin_frame(due)

    def end_frame(self) -> None:
        for level, text in self.backend.machine.take_log():
            self._lines.append(f"{text}\n")
            self._characters += len(text) + 1
            while self._characters > MAX_TEXT:
                self._characters -= len(self._lines.popleft())
            if self._listener:
                self._listener(text)
            if level == FATAL:
                notice = f"The game logged a fatal error in frame {self._context.frame}: {text}"
                self._context.notices.add(notice, "fatal")

    def _check(self, operation: ops.Operation) -> None:
        backend = self.backend
        match operation:
            case ops.Press() | ops.Release():
                for key in operation.keys:
                    check_button(key)
            case ops.Select(name=name) if name not in self._named:
                fix = did_you_mean(name, self._named)
                raise InputError(f'there is no script "{name}"', fix=fix)
            case ops.WriteRegister(_, name, value, line, cycle) if backend.names_variable(name):
                backend.variables.as_stored(name, value)
                if line is not None or cycle:
                    fix = "Leave out line and cycle, or use a Python script."
                    raise InputError("a variable is set as its frame begins", fix=fix)
            case ops.WriteRegister(_, name, value, line, cycle):
                backend.next_time(line or 0, cycle)
                backend.check_value(name, value)

    def _apply(self, operation: ops.Operation) -> None:
        match operation:
            case ops.WriteRegister(_, name, value) if self.backend.names_variable(name):
                self.backend.variables[name] = value
            case ops.WriteRegister(_, name, value, line, cycle):
                self.backend.write(name, value, line, cycle)
            case ops.Select(name=name):
                for step in operation.operations:
                    assert isinstance(step, ops.SetProperty)
                    self._named[name].enabled = step.value
            case _:
                raise NotImplementedError(operation)
