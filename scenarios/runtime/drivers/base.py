"""What the runner asks of a driver."""

from collections.abc import Callable, Sequence

from scenarios.backends.base import Backend, MachineScene
from scenarios.scripts.base import Script
from scenarios.scripts.basic_variables import BasicVariables
from scenarios.variables import Variables


class Driver:
    """The runner calls `begin_frame` in the vertical blank, and resumes each script when due."""

    backend: Backend
    scripts: list[Script]
    scene: MachineScene | None = None

    @property
    def variables(self) -> Variables:
        """Those of the run's program."""
        programs = [script for script in self.scripts if script.runs_to_end]
        return BasicVariables(programs) if programs else Variables()

    @property
    def text(self) -> str:
        """What the program has printed."""
        return "".join(script.text for script in self.scripts)

    def stream_text(self, listener: Callable[[str], None]) -> bool:
        """Pass on each line from now on. False if the text is only to be had as a whole."""
        return False

    def begin_frame(self, due: Sequence[int]) -> None:
        """Do a frame's logic. `due` has the indices of this frame's timeline entries."""
        for script in self.scripts:
            if script.enabled:
                script.begin_frame()

    def end_frame(self) -> None:
        """The frame's picture is finished."""

    def report_unmatched(self) -> None:
        """At the end of a run, give a notice for each name in the scenario that never matched."""
