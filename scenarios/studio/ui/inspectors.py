"""The Scene tab's pages that look inside the machine, and the buttons that choose one."""

from imgui_bundle import imgui

from scenarios.backends.inspection import Page
from scenarios.studio.state import StudioState
from scenarios.studio.ui import actors, budget, widgets
from scenarios.studio.ui.monitor import Monitor
from scenarios.studio.ui.sections import PageView

PAGES_ACROSS = 4


class Inspectors:
    def __init__(self, state: StudioState, monitor: Monitor) -> None:
        self._state, self._monitor = state, monitor
        self._actors = actors.ActorsPage(state)
        self.page = "Actors"
        self.view = PageView(state)

    def draw(self) -> None:
        session = self._state.scene
        if (playback := session.playback) is None:
            return
        pages = {
            "Actors": Page("Who is on the scene", list),
            "Budget": Page(
                "What this frame costs", lambda: budget.sections(playback, session.beam[0])
            ),
            **session.pages(),
        }
        if playback.run.rom_path:
            del pages["Actors"]
        self._tabs({name: page.tip for name, page in pages.items()})
        with widgets.area(self.page):
            if self.page == "Actors":
                self._monitor.actor = self._actors.draw(playback.run, self._monitor.actor)
                return
            self.view.draw(self.page, pages[self.page])
            self._monitor.highlight = self.view.highlight

    def _tabs(self, tips: dict[str, str]) -> None:
        names, space = list(tips), imgui.get_content_region_avail().x
        self.page = self.page if self.page in tips else names[0]
        for first in range(0, len(names), PAGES_ACROSS):
            row = {name: tips[name] for name in names[first : first + PAGES_ACROSS]}
            width = (space + 2) * len(row) / PAGES_ACROSS - 2
            self.page = widgets.choose("page", self.page, row, width=width)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 4)
        imgui.dummy((0, 2))
