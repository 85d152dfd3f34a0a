"""Runs one frame of a scene, and keeps what was written to the machine, and what ran when."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from scenarios.backends.base import Origin, ScriptLine
from scenarios.debugger.base import Author
from scenarios.debugger.scene.sources import Sources
from scenarios.runtime.runner import Runner

EARLIER = Author("queued in an earlier frame")


class Batch(NamedTuple):
    """Rows as the machine's queue has them, with cycles since power-on.

    The scene's own writes have no author here, as their addresses say which part made them.
    """

    author: Author | None
    rows: np.ndarray


class Load(NamedTuple):
    author: Author | None
    cycle: int
    address: int
    data: bytes


class Recording:
    """The machine's observer and the backend's tracer, for the length of `run_frame`."""

    def __init__(self, run: Runner, sources: Sources) -> None:
        self._run, self._sources, self._machine = run, sources, run.machine
        self._python_files = {str(path): path for path in sources.script_paths}
        self._origin: Origin = None
        self.began = self.ended = run.machine.cycle
        #: In the order in which they were made. What lands after the frame's end is left out.
        self.changes: list[Batch | Load] = [Batch(EARLIER, run.machine.pending_writes().copy())]
        #: Each entry and script line that ran, with its cycle, in order and once for a cycle.
        self.visits: dict[tuple[int, Origin], None] = {}

    def run_frame(self, python_lines: bool) -> None:
        """Following a Python script's lines slows the frame, so it is done only on request."""
        backend = self._run.backend
        with contextlib.ExitStack() as hooks:
            hooks.enter_context(hooked(self._machine, "observer", self))
            hooks.enter_context(hooked(backend, "tracer", self._enter))
            if python_lines:
                hooks.callback(sys.settrace, sys.gettrace())
                sys.settrace(self._trace_call)
            self._run.step()
        self.ended = self._machine.cycle
        for number, change in enumerate(self.changes):
            if isinstance(change, Batch):
                landed = change.rows[change.rows[:, 0] <= self.ended]
                self.changes[number] = change._replace(rows=landed)

    def author(self) -> Author | None:
        """Who is running now: the innermost line of a Python script, or what the tracer said."""
        frame = inspect.currentframe()
        while frame and (frame := frame.f_back):
            if path := self._python_files.get(frame.f_code.co_filename):
                name, place = self._sources.author(ScriptLine(path, frame.f_lineno))
                return Author(f"{frame.f_code.co_name}, {name}", place)
        return None if self._origin is None else self._sources.author(self._origin)

    def queued(self, rows: np.ndarray) -> None:
        self.changes.append(Batch(self.author(), rows + np.array([self._machine.cycle, 0, 0, 0])))

    def sent(self, rows: np.ndarray) -> None:
        self.queued(rows)

    def loaded(self, address: int, data: bytes) -> None:
        if data:
            self.changes.append(Load(self.author(), self._machine.cycle, int(address), data))

    def _enter(self, origin: Origin) -> None:
        self._origin = origin
        self.visits[self._machine.cycle, origin] = None

    def _trace_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._trace_line if frame.f_code.co_filename in self._python_files else None

    def _trace_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            line = ScriptLine(self._python_files[frame.f_code.co_filename], frame.f_lineno)
            self.visits[self._machine.cycle, line] = None
        elif event == "return":  # also at a yield: a waiting generator must not keep the recording
            frame.f_trace = None
            return None
        return self._trace_line


@contextlib.contextmanager
def hooked(owner: Any, hook: str, value: object) -> Iterator[None]:
    """Set one of an object's declared hooks for a while."""
    before = getattr(owner, hook)
    setattr(owner, hook, value)
    try:
        yield
    finally:
        setattr(owner, hook, before)
