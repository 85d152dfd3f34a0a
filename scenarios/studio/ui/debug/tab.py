"""Debug: the frame's events, the program and its data, over the scene's own timeline."""

from scenarios.studio.state import StudioState
from scenarios.studio.ui import transport, widgets
from scenarios.studio.ui.animate_tab import Guard


class DebugTab:
    def __init__(self, state: StudioState, guarded: Guard) -> None:
        self._state, self._guarded = state, guarded

    def draw(self) -> None:
        with widgets.panel("transport"), self._guarded():
            transport.draw(self._state.scene)
