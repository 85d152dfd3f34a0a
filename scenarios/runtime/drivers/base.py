"""What the runner asks of a driver."""

from collections.abc import Sequence

from scenarios.backends.base import Backend, MachineScene
from scenarios.scripts.base import Script


class Driver:
    """The runner calls `begin_frame` in the vertical blank, and resumes each script when due."""

    backend: Backend
    scripts: list[Script]
    scene: MachineScene | None = None

    def begin_frame(self, due: Sequence[int]) -> None:
        """Do a frame's logic. `due` has the indices of this frame's timeline entries."""
        for script in self.scripts:
            if script.enabled:
                script.begin_frame()

    def report_unmatched(self) -> None:
        """At the end of a run, give a notice for each name in the scenario that never matched."""
