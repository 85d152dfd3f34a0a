"""Debug: the frame's events, the program and its data, over the scene's own timeline."""

from imgui_bundle import imgui

from scenarios.studio import program_page
from scenarios.studio.debug_view import DebugView
from scenarios.studio.state import StudioState
from scenarios.studio.ui import splitter, transport, widgets
from scenarios.studio.ui.animate_tab import Guard
from scenarios.studio.ui.debug import breakpoints, profile, values
from scenarios.studio.ui.debug.event_view import EventView
from scenarios.studio.ui.debug.listing import ListingPanel
from scenarios.studio.ui.debug.memory import MemoryPanel
from scenarios.studio.ui.debug.writes import WriteList
from scenarios.studio.ui.sections import PageView

PROGRAM_WIDTH, VALUES_WIDTH = 372, 316
LISTS_HEIGHT, BREAKPOINTS_HEIGHT, WATCHES_HEIGHT, PROCESSOR_HEIGHT = 188, 130, 200, 160
_LISTS = {
    "Writes": "The frame's writes, in order of time",
    "Profile": "Where the frame's time went",
    "Memory": "The machine's memory at the beam",
}


class DebugTab:
    def __init__(self, state: StudioState, guarded: Guard) -> None:
        self._state, self._guarded = state, guarded
        self.view = view = DebugView(state)
        self.event_view, self.memory = EventView(view), MemoryPanel(view)
        self._listing, self._writes = ListingPanel(view), WriteList(view)
        self.page_view = PageView(state)
        self._list, self._page = "Writes", ""

    def draw(self) -> None:
        state, guarded = self._state, self._guarded
        with guarded():
            self.view.update()
        if state.problem:
            widgets.problem(state.problem)
        if state.scene.playback is None:
            return
        with widgets.area("main", splitter.right("values", VALUES_WIDTH, 260, 780)):
            with widgets.area("upper", 0, -transport.HEIGHT - 6):
                with widgets.area("frame", splitter.right("program", PROGRAM_WIDTH, 300, 460)):
                    self._frame()
                imgui.same_line()
                with widgets.area("program"):
                    self._program()
            with widgets.panel("transport"), guarded():
                transport.draw(state.scene)
        imgui.same_line()
        with widgets.area("side"):
            height = WATCHES_HEIGHT + (PROCESSOR_HEIGHT if self.view.registers else 0)
            with widgets.panel("values", 0, splitter.top("values page", height, 80, 80)):
                with guarded():
                    values.processor(self.view)
                with guarded():
                    values.watches(self.view)
            with widgets.panel("machine"), guarded():
                self._machine()

    def _frame(self) -> None:
        height = splitter.bottom("lists", LISTS_HEIGHT, 90, 200)
        with widgets.panel("events", 0, height), self._guarded():
            self.event_view.draw()
        with widgets.panel("lists"), self._guarded():
            self.view.pointed = None
            self._list = widgets.choose("list", self._list, _LISTS, width=200)
            if self._list == "Writes":
                self._writes.draw()
            elif self._list == "Profile":
                profile.draw(self.view)
            else:
                self.memory.draw()

    def _program(self) -> None:
        height = splitter.bottom("breakpoints", BREAKPOINTS_HEIGHT, 70, 160)
        with widgets.panel("listing", 0, height), self._guarded():
            self._listing.draw()
        with widgets.panel("breakpoints"), self._guarded():
            breakpoints.draw(self.view)

    def _machine(self) -> None:
        pages = self._state.scene.pages()
        if "BASIC" in pages:
            pages["BASIC"] = program_page.without_lines(pages["BASIC"])
        if self._page not in pages:
            if (debugger := self.view.debugger) is None:
                return
            runs_basic = "BASIC" in pages and debugger.step_unit != "instruction"
            self._page = "BASIC" if runs_basic else next(iter(pages))
        widgets.heading("Machine")
        widgets.to_right(150)
        imgui.set_next_item_width(150)
        names = {name: name for name in pages}
        self._page = widgets.drop_down("machine page", self._page, names, pages[self._page].tip)
        with widgets.area(self._page):
            self.page_view.draw(self._page, pages[self._page])
