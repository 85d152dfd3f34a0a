"""An Anima program as a scenario's script."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_bytes
from cpcsim.basic.source import MAX_SOURCE_BYTES, source_lines
from scenarios.backends.base import Origin, ScriptLine
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.scene import CpcScene
from scenarios.scripts.anima.background import MODE
from scenarios.scripts.anima.compiler import Compiler, Step
from scenarios.scripts.anima.errors import AnimaError
from scenarios.scripts.anima.state import State
from scenarios.scripts.base import NEVER, Outline, ProgramState, Script, describe_progress

MAX_STATEMENTS = 20_000  # in one frame
TICKS_PER_FRAME = Fraction("18.2") * CpcBackend.timing.frame_seconds
_TICKS, _FRAMES = TICKS_PER_FRAME.as_integer_ratio()  # since a Fraction is slow
# They have no ASCII code, so they get the CPC's.
ARROWS = {"up": 240, "down": 241, "left": 242, "right": 243}


def load(path: Path, backend: CpcBackend, scene: CpcScene) -> Script:
    source = scene.world.source
    if source.scenario.cpc.mode != MODE:
        raise source.error(("cpc", "mode"), f"Anima runs in mode {MODE}", "Leave mode out.")
    lines = source_lines(read_bytes(path, MAX_SOURCE_BYTES), path)
    if not "".join(lines).strip():
        scene.world.notices.add(f"{path.name} is empty.")
    scene.present()  # the scenario's layers, for the program to draw over
    return AnimaScript(path, lines, scene)


class AnimaScript(Script):
    """A frame gives the program its keys, moves the sprites on a tick, and runs until it waits."""

    runs_to_end = True

    def __init__(self, path: Path, lines: list[str], scene: CpcScene) -> None:
        self._path, self._lines, self._scene = path, lines, scene
        self._state = State(scene)
        self._program = Compiler(lines, self._state)
        # Python unpacks plain tuples much faster than named ones.
        self._steps = [(step.run, step.cost, step.otherwise) for step in self._program.steps]
        self._next = self._frames = self._ticks = 0
        self._error: AnimaError | None = None
        self._missing_before: list[AnimaError] = []

    @property
    def text(self) -> str:
        return self._state.background.text

    def progress(self) -> str:
        line = self._program.steps[self._next].line
        return describe_progress(line, self._state.frames_since_key_read)

    def program_state(self) -> ProgramState:
        state = self._state
        values: dict[str, object] = {name.upper(): value for name, value in state.variables.items()}
        for name, items in (state.sprites.arrays | state.arrays).items():
            if used := [index for index, item in enumerate(items) if item]:
                values[f"{name.upper()}()"] = items[: used[-1] + 1]
        line = self._program.steps[max(0, self._next - 1)].line  # the statement that is waiting
        arrays = tuple(f"{name.upper()}()" for name in state.sprites.arrays | state.arrays)
        return ProgramState(dict(enumerate(self._lines, 1)), line, state.ended, values, arrays)

    def outline(self) -> Outline:
        stops = sorted({step.line for step in self._program.steps[:-1]})  # the last is added
        return Outline(self._path, self._lines, stops, self._program.label_lines)

    def waiting_line(self) -> int | None:
        running = self._frames and not self.finished
        return self._program.steps[max(0, self._next - 1)].line if running else None

    def begin_frame(self) -> None:
        if self.finished:
            return
        state = self._state
        self._take_keys()
        if self._frames * _TICKS // _FRAMES > self._ticks:
            self._ticks += 1
            state.waiting = max(0, state.waiting - 1)
            state.sprites.tick()
        self._frames += 1
        state.frames_since_key_read += 1
        fault = None if state.waiting else self._run()
        if tracer := self._scene.backend.tracer:
            tracer(None)
        state.sprites.place()
        self._error = self._program.error or fault or self._missing_image()
        self.finished = state.ended or self._error is not None
        if self._error:
            self.due = self._scene.machine.cycle

    def resume(self, end: int) -> None:
        """Raise the pending error, which was held back until the frame had been drawn."""
        assert self._error
        self.due, (line, error) = NEVER, self._error
        raise InputError(error.cause, file=self._path, place=f"line {line}", fix=error.fix)

    def _take_keys(self) -> None:
        for kind, value in self._scene.world.keys.events:
            if kind == "type":
                self._state.keys += str(value).replace("\n", "\r").encode("ascii", "ignore")
            elif kind == "press" and value in ARROWS:
                self._state.keys.append(ARROWS[str(value)])

    def _run(self) -> AnimaError | None:
        state, steps, at = self._state, self._steps, self._next
        if tracer := self._scene.backend.tracer:
            steps = [
                (partial(self._traced, tracer, s), s.cost, s.otherwise) for s in self._program.steps
            ]
        state.budget = MAX_STATEMENTS
        try:
            while state.budget > 0:
                run, cost, otherwise = steps[at]
                state.budget -= cost
                if otherwise is None:
                    at = at + 1 if (jump := run()) is None else jump
                else:
                    at = at + 1 if run() else otherwise.at
        except InputError as error:
            return AnimaError(self._program.steps[at].line, error)
        self._next = at
        return None

    def _traced(self, tracer: Callable[[Origin], object], step: Step) -> int | None:
        tracer(ScriptLine(self._path, step.line))
        return step.run()

    def _missing_image(self) -> AnimaError | None:
        """The error for an image that is still missing when the program waits, or a frame on."""
        state, before = self._state, self._missing_before
        self._missing_before = list(state.sprites.missing.values())
        if not self._missing_before:
            return None
        resting = state.waiting or state.ended
        return next((error for error in self._missing_before if resting or error in before), None)
