"""`Run`, the public Python interface to a running scenario."""

from collections.abc import Mapping
from operator import index
from typing import Any

import numpy as np

from scenarios.inputs import Event, key_name, keystroke
from scenarios.runtime.runner import Runner
from scenarios.variables import Variables
from scenarios.world.actors import Actor


class Run:
    """Made by `scenarios.load`. It starts in the vertical blank before frame 0."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    @property
    def machine(self) -> Any:
        """The `gbasim.Machine`, `gbasim.Console` or `cpcsim.Machine` that runs the scenario."""
        return self._runner.machine

    @property
    def actors(self) -> Mapping[str, Actor]:
        """The actors, by name."""
        return self._runner.actors

    @property
    def frame(self) -> int:
        """How many frames have been drawn, which is the number of the next."""
        return self._runner.frame

    @property
    def finished(self) -> bool:
        """Whether the file's `frames` have passed, or its BASIC program has ended."""
        return self._runner.finished

    @property
    def text(self) -> str:
        """What a BASIC script has printed, or a ROM has written to its debug log."""
        return self._runner.text

    @property
    def vars(self) -> Variables:
        """The variables of the ROM or the BASIC program, by name."""
        return self._runner.driver.variables

    @property
    def notices(self) -> list[str]:
        """Messages for the user: colours reduced, features ignored, spawns dropped."""
        return list(self._runner.notices)

    def picture(self) -> np.ndarray:
        """The last frame as uint8 RGB: 240x160, or the CPC's display area."""
        return self._runner.backend.picture()

    def start_sound(self) -> None:
        """Keep the sound from now on, for `take_sound`. Until then none is mixed."""
        self._runner.start_sound()

    def take_sound(self) -> np.ndarray:
        """The sound since the last call, or since `start_sound`: int16 (n, 2), at 48 kHz."""
        return self._runner.take_sound()

    def step(self, frames: int = 1) -> None:
        """Run this many frames."""
        self._runner.step(frames)

    def press(self, key: str) -> None:
        """Hold a key or button down, from the next frame on."""
        for event in keystroke(key):
            self._runner.send_input(event)

    def release(self, key: str) -> None:
        """Release a key or button."""
        self._runner.send_input(Event("release", key_name(key)))

    def type(self, text: str) -> None:
        """Type characters in the next frame; "\\n" is enter and "\\b" is backspace."""
        self._runner.send_input(Event("type", str(text)))

    def click(self, x: int, y: int) -> None:
        """Click a point of the screen in the next frame."""
        self._runner.send_input(Event("click", (index(x), index(y))))


def runner_of(run: Run) -> Runner:
    """For Beamstep's own tools. It is not part of the public interface."""
    return run._runner
