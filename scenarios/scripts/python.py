"""A Python script: a generator `play(stage)` that yields what it waits for. It is trusted code."""

import contextlib
import inspect
import sys
import traceback
import types
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from beamcore.files import MAX_TEXT_BYTES, read_bytes, track
from scenarios.backends.base import Backend, MachineScene
from scenarios.scripts.base import NEVER, Outline, Script
from scenarios.scripts.python_outline import outline_of
from scenarios.scripts.stage import BaseStage, Stage, Wait
from scenarios.world.triggers import Trigger

MAX_IDLE_WAITS = 100_000  # in a row, with no time passing


class ScriptError(InputError):
    """An exception in a user's script, which is its `__cause__`."""


class PythonScript(Script):
    copyable = False  # it is a generator, and may keep anything anywhere

    def __init__(self, path: Path, backend: Backend, scene: MachineScene | None) -> None:
        self._path, self._backend = path, backend
        self._triggers: list[Trigger] = []
        self._stage = Stage(scene, self._triggers) if scene else _rom_stage(backend)
        self._wake_frame = 0
        self._busy_until = 0  # the cycle at which the drawing that it asked for is done
        self._idle_waits = 0
        self._generator: Generator[Any, None, None] | None = None
        self._source = source = read_bytes(path, MAX_TEXT_BYTES)
        module = types.ModuleType(f"beamstep_script_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        try:
            with _importing_from(path.parent):
                exec(compile(source, str(path), "exec", dont_inherit=True), module.__dict__)
        except (Exception, SystemExit) as error:
            raise self._script_error(error) from error
        self._globals = vars(module)
        self._play = getattr(module, "play", None)
        if inspect.iscoroutinefunction(self._play) or inspect.isasyncgenfunction(self._play):
            raise InputError("its play is async", file=path, fix="Use a plain def, and yield.")
        if not callable(self._play):
            raise InputError("it has no function play", file=path, fix="Add: def play(stage):")

    @property
    def paused_at(self) -> tuple[Path, int | None]:
        frame = getattr(self._generator, "gi_frame", None)
        return self._path, frame and frame.f_lineno

    def outline(self) -> Outline:
        return outline_of(self._path, self._source)

    def waiting_line(self) -> int | None:
        frames = self._waiting_frames()
        return frames[-1].f_lineno if frames else None

    def visible_names(self) -> Mapping[str, object]:
        names = dict(self._globals)
        for frame in self._waiting_frames():
            names |= frame.f_locals
        return names

    def _waiting_frames(self) -> list[types.FrameType]:
        """The script's generators that wait, through `yield from`, the innermost last."""
        frames, generator = [], self._generator
        while frame := getattr(generator, "gi_frame", None):
            if frame.f_code.co_filename == str(self._path):
                frames.append(frame)
            generator = getattr(generator, "gi_yieldfrom", None)
        return frames

    def begin_frame(self) -> None:
        self._idle_waits = 0
        if self._backend.context.frame >= self._wake_frame:
            if self._backend.machine.cycle >= self._busy_until:
                self._run()
        elif self.due < self._backend.machine.cycle:  # it was switched off meanwhile
            cycle, timing = self._backend.machine.cycle, self._backend.timing
            self.due = cycle + (self.due - cycle) % (timing.lines * timing.line_cycles)
        if self._triggers:
            try:
                for trigger in self._triggers:
                    trigger.poll()
            except (Exception, SystemExit) as error:
                raise self._script_error(error) from error

    def resume(self, end: int) -> None:
        self._run()

    def _run(self) -> None:
        backend = self._backend
        self.due = self._wake_frame = NEVER  # a script that ends or fails is never resumed
        before = backend.busy_until
        try:
            if self._generator is None:
                result = self._play(self._stage) if self._play else None
                if not isinstance(result, Generator):
                    return
                self._generator = result
            wait = next(self._generator)
            if backend.busy_until != before:
                self._busy_until = backend.busy_until
            if wait is None:
                self._wake_frame = backend.context.frame + 1
            else:
                self._wait_for(wait, self._generator)
        except StopIteration:
            pass
        except (Exception, SystemExit) as error:
            raise self._script_error(error) from error

    def _wait_for(self, wait: object, generator: Generator[Any, None, None]) -> None:
        # Errors are thrown into the script, so that they carry the line of its yield.
        if not isinstance(wait, Wait):
            fix = "Yield nothing, or stage.frames(n), stage.line(n) or stage.cycles(n)."
            generator.throw(InputError(f"cannot wait for {wait!r}", fix=fix))
        elif wait.cycle is None:
            self._wake_frame = self._backend.context.frame + wait.frames
        else:
            self.due = wait.cycle if wait.cycle > self._busy_until else self._busy_until
            if self.due > (now := self._backend.machine.cycle):
                self._idle_waits = 0
                return
            self.due = now
            self._idle_waits += 1
            if self._idle_waits > MAX_IDLE_WAITS:
                self.due = NEVER
                fix = "Wait for at least one cycle."
                generator.throw(InputError("it keeps waiting for no time at all", fix=fix))

    def _script_error(self, error: BaseException) -> ScriptError:
        """The error, at the last line of the script that it passed through."""
        lines = [
            (entry.lineno, entry.line)
            for entry in traceback.extract_tb(error.__traceback__)
            if entry.filename == str(self._path)
        ]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == str(self._path):
            lines, cause = [(error.lineno, error.text)], f"SyntaxError: {error.msg}"
        number, text = lines[-1] if lines else (None, None)
        frame = f"frame {self._backend.context.frame}"
        place = f"line {number}, {frame}" if number else frame
        quoted = f"\n    {text.strip()}" if text else ""
        return ScriptError(cause + quoted, file=self._path, place=place)


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a script import its neighbours, afresh on each load, so that no state carries over."""
    known, home = set(sys.modules), folder.resolve()
    sys.path.insert(0, str(home))
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(str(home))
        for name in set(sys.modules) - known:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            top = name.partition(".")[0]
            if file == home / f"{name}.py" or file.is_relative_to(home / top):
                track(file)
                del sys.modules[name]


def _rom_stage(backend: Any) -> BaseStage:
    from scenarios.scripts.rom_stage import RomStage

    return RomStage(backend)


def load(path: Path, backend: Backend, scene: MachineScene | None) -> Script:
    return PythonScript(path, backend, scene)
