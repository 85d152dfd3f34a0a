"""A scenario in progress. Time belongs to it: once it is set up, nothing else moves the beam."""

from operator import attrgetter, index
from typing import Any

from beamcore.errors import InputError
from scenarios.backends import open_stage
from scenarios.format.reader import Source
from scenarios.format.values import MAX_FRAMES
from scenarios.inputs import Event, InputLog
from scenarios.runtime.recordings import Recording
from scenarios.runtime.timeline.timeline import Timeline
from scenarios.scripts import load_scripts
from scenarios.scripts.base import NEVER
from scenarios.world.audit import find_bad_value

DEFAULT_FRAMES = 600
DEFAULT_PROGRAM_FRAMES = 15_000  # five minutes of a BASIC program that does not end
_DUE = attrgetter("due")


class Runner:
    """What Beamstep's own tools use; users get a `Run`. It starts in the blank before frame 0."""

    def __init__(self, source: Source, log: InputLog | None = None) -> None:
        self.source = source
        self.log = log or InputLog()
        # A recording that was edited by hand can have events past its stated length.
        last_event = max(self.log.frames, default=-1)
        self.replay_length = max(self.log.length, last_event + 1) if self.log.length else 0
        self.stage = open_stage(source)
        self.world = self.stage.world
        for notice in source.notices:
            self.world.notices.add(notice)
        named = load_scripts(self.stage)
        self.scripts = list(named.values())
        self._director = Timeline(self.stage, named)
        self.in_frame = False

    @property
    def machine(self) -> Any:
        """The `gbasim.Machine` or `cpcsim.Machine` below."""
        return self.stage.machine

    @property
    def frame(self) -> int:
        """How many frames have been drawn, which is the number of the next."""
        return self.world.frame

    @property
    def finished(self) -> bool:
        """Whether the file's `frames` have passed, or its BASIC program has ended."""
        frames = self.source.scenario.frames
        passed = frames is not None and self.world.frame >= frames
        return passed or any(script.finished for script in self.scripts)

    @property
    def text(self) -> str:
        """All that a BASIC script has printed."""
        return "".join(script.text for script in self.scripts)

    def step(self, frames: int = 1) -> None:
        """Draw so many frames."""
        if not 0 <= index(frames) <= MAX_FRAMES:
            raise InputError(f"cannot step {frames:,} frames", fix=f"Use 0 to {MAX_FRAMES:,}.")
        for _ in range(frames):
            self.advance(NEVER)

    @property
    def replaying(self) -> bool:
        """Whether recorded input is still playing, which a window must not disturb."""
        return self.frame < self.log.length

    def recording(self) -> Recording:
        """The input so far."""
        scenario = self.source.scenario
        log = InputLog(self.log.frames, self.frame + self.in_frame)
        return Recording(scenario.machine, scenario.seed, log)

    def give(self, event: Event) -> None:
        """Input for the next frame that begins."""
        self.log.add(self.world.frame + self.in_frame, event)

    def length(self) -> int:
        """The most frames of a headless run. Without `frames`, all input and entries are played."""
        scenario = self.source.scenario
        if scenario.frames:
            return scenario.frames
        program = any(script.runs_to_end for script in self.scripts)
        usual = DEFAULT_PROGRAM_FRAMES if program else DEFAULT_FRAMES
        ends = (entry.frame + (entry.over or 1) for entry in scenario.timeline)
        return max([self.replay_length or usual, *ends])

    def advance(self, until: int) -> None:
        """Run to the end of this frame, or to the machine cycle `until` if that comes first."""
        stage, machine = self.stage, self.stage.machine
        if not self.in_frame:
            self._begin_frame()
        while (end := min(stage.frame_end(), until)) > machine.cycle:
            script = min((s for s in self.scripts if s.enabled), key=_DUE, default=None)
            if script is None or script.due >= end:
                machine.step(end - machine.cycle)
                continue
            if script.due > machine.cycle:
                machine.step(script.due - machine.cycle)
            script.resume(end)
        if machine.cycle >= stage.frame_end():
            self.in_frame = False
            self.world.frame += 1

    def _begin_frame(self) -> None:
        """The logic, in the one order that it has."""
        world, director = self.world, self._director
        self.in_frame = True
        self.stage.begin_frame()
        world.drops.clear()
        world.keys.begin(director.input(self.log.at(world.frame)))
        director.direct()
        for script in self.scripts:
            if script.enabled:
                script.begin_frame()
        try:
            world.advance()
            director.react()
            world.ground.track()
            self.stage.present()
            for label in world.texts.values():
                if label.visible:
                    label.report(world.size, world.notices)
        except InputError as error:
            if error.file is None:
                error.file, error.place = self.source.path, f"frame {self.frame}"
            raise
        except Exception as error:
            if fault := find_bad_value(world):
                raise self._blame(fault) from error
            raise

    def _blame(self, fault: InputError) -> InputError:
        """Say where a bad value came from, as nearly as is known."""
        places = [place for script in self.scripts if (place := script.paused_at)]
        file, line = places[0] if len(places) == 1 else (self.source.path, None)
        fault.file = file
        fault.place = f"before line {line}, " * bool(line) + f"frame {self.frame}"
        return fault
