"""A scenario in progress. Once it is loaded, only the runner steps the machine."""

from collections.abc import Callable, Mapping
from functools import cached_property
from operator import index
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from beamcore.errors import InputError
from scenarios.backends import open_budget, open_inspector
from scenarios.backends.budget import Budget
from scenarios.backends.inspection import Inspector
from scenarios.context import RunContext
from scenarios.format.reader import Source
from scenarios.format.values import MAX_FRAMES
from scenarios.inputs import Event, InputLog
from scenarios.runtime.drivers import open_driver
from scenarios.runtime.recordings import Recording
from scenarios.runtime.timeline.schedule import Schedule
from scenarios.scripts.base import NEVER
from scenarios.world.actors import Actor
from scenarios.world.world import World

if TYPE_CHECKING:
    from cpcsim.disc import Disc
    from scenarios.runtime.sound import SharedSound

DEFAULT_FRAMES = 600
DEFAULT_PROGRAM_FRAMES = 15_000  # five minutes of a BASIC program that does not end


class Runner:
    """Beamstep's own view of a run; users get a `Run`. It starts in the V-blank before frame 0."""

    def __init__(
        self, source: Source, log: InputLog | None = None, save: bytes | None = None
    ) -> None:
        self.source = source
        self.log = log or InputLog()
        self.from_recording = log is not None
        # A recording that was edited by hand can have events past its stated length.
        last_event = max(self.log.frames, default=-1)
        self.replay_length = max(self.log.length, last_event + 1) if self.log.length else 0
        self.context = RunContext(source, save)
        self.notices = self.context.notices
        self._schedule = Schedule(self.context.plan)
        self.driver = driver = open_driver(self.context)
        self.backend, self.scene, self.scripts = driver.backend, driver.scene, driver.scripts
        #: The `gbasim.Machine` or `cpcsim.Machine` below.
        self.machine = self.backend.machine
        self.in_frame = False
        self._take_sound: Callable[[], np.ndarray] | None = None

    @property
    def frame(self) -> int:
        """How many frames have been drawn, which is the number of the next."""
        return self.context.frame

    @property
    def world(self) -> World:
        """The scene's world. A run that has no `scene` has none."""
        assert self.scene
        return self.scene.world

    @property
    def rom_path(self) -> Path | None:
        return getattr(self.backend, "rom_path", None)

    @property
    def disc(self) -> "Disc | None":
        """The disc of a CPC program, with what the program has written to it."""
        return next((script.basic.media.disc for script in self.scripts if script.basic), None)

    @property
    def actors(self) -> Mapping[str, Actor]:
        return self.world.actors if self.scene else {}

    def open_budget(self) -> Budget:
        """Start counting what each frame costs."""
        basic = next((script.basic for script in self.scripts if script.basic), None)
        return open_budget(self.backend, self.scene, basic)

    def inspector(self) -> Inspector:
        return open_inspector(self.backend, self.scene)

    @property
    def finished(self) -> bool:
        """Whether the file's `frames` have passed, or its BASIC program has ended."""
        frames = self.source.scenario.frames
        passed = frames is not None and self.context.frame >= frames
        return passed or any(script.finished for script in self.scripts)

    @property
    def text(self) -> str:
        """What a BASIC script has printed, or a ROM has written to its debug log."""
        return self.driver.text

    def step(self, frames: int = 1) -> None:
        """Draw so many frames."""
        if not 0 <= index(frames) <= MAX_FRAMES:
            raise InputError(f"cannot step {frames:,} frames", fix=f"Use 0 to {MAX_FRAMES:,}.")
        for _ in range(frames):
            self.advance(NEVER)

    def listen(self) -> Callable[[], np.ndarray]:
        """Mix sound from now on. Returns a `take_sound` that takes nothing from other listeners."""
        return self._sound.listen()

    @cached_property
    def _sound(self) -> "SharedSound":
        from scenarios.runtime.sound import SharedSound

        return SharedSound(self.machine, self.backend.timing.hertz)

    def start_sound(self) -> None:
        """Keep sound from now on, until it is taken. A second call changes nothing."""
        self._take_sound = self._take_sound or self.listen()

    def take_sound(self) -> np.ndarray:
        """The samples since the last call, or since `start_sound`, as int16 (n, 2)."""
        if self._take_sound is None:
            fix = "Call start_sound() before the frames that you want to hear."
            raise InputError("this run keeps no sound", fix=fix)
        return self._take_sound()

    @property
    def replaying(self) -> bool:
        """Whether recorded input is still playing, which a window must not disturb."""
        return self.frame < self.log.length

    def recording(self) -> Recording:
        """The input so far."""
        scenario = self.source.scenario
        log = InputLog(self.log.frames, self.frame + self.in_frame)
        save = (self.context.save or b"") if scenario.runs_rom else None
        return Recording(scenario.machine, scenario.seed, log, save)

    def send_input(self, event: Event) -> None:
        """Queue input for the next frame that begins."""
        self.log.add(self.context.frame + self.in_frame, event)

    def length(self) -> int:
        """The most frames of a headless run. Without `frames`, all input and entries are played."""
        scenario = self.source.scenario
        if scenario.frames:
            return scenario.frames
        program = any(script.runs_to_end for script in self.scripts)
        usual = DEFAULT_PROGRAM_FRAMES if program else DEFAULT_FRAMES
        return max(self.replay_length or usual, self.context.plan.timeline_frames)

    def advance(self, until: int) -> None:
        """Run to the end of this frame, or to the machine cycle `until` if that comes first."""
        backend, machine = self.backend, self.machine
        if not self.in_frame:
            self._begin_frame()
        while (now := machine.cycle) < (frame_end := backend.frame_end()):
            if now >= until:
                return
            end = due = frame_end if frame_end < until else until
            first = None
            for script in self.scripts:
                if script.due < due and script.enabled:
                    first, due = script, script.due
            if due > now:
                machine.step(due - now)
            if first:
                first.resume(end)
        self.driver.end_frame()
        self.in_frame = False
        self.context.frame += 1

    def _begin_frame(self) -> None:
        self.in_frame = True
        self.backend.begin_frame()
        frame = self.context.frame
        due, events = self._schedule.advance(frame, self.log.at(frame))
        self.context.keys.begin(events)
        self.driver.begin_frame(due)
