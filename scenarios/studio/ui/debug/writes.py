"""The frame's writes as a list."""

from imgui_bundle import imgui

from scenarios.debugger.base import Write
from scenarios.studio.debug_view import DebugView
from scenarios.studio.frame_events import FrameEvents
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.debug import rows
from scenarios.studio.ui.debug.event_view import KIND_COLOURS

# Each column's edge, in letters, and whether its text ends (1) or starts (0) there.
_COLUMNS = {
    "Line": (4, 1),
    "Cycle": (10, 1),
    "Register": (12, 0),
    "Value": (35, 1),
    "Was": (46, 1),
    "By": (48, 0),
}
REGISTER_LETTERS = 24


class WriteList:
    def __init__(self, view: DebugView) -> None:
        self._view = view
        self._followed: object = None

    def draw(self) -> None:
        view = self._view
        imgui.same_line()
        example, tip = "Only this register or author", "Filter the list and the event view"
        _, view.search = widgets.field("search writes", view.search, example, tip)
        if (events := view.events) is None:
            return
        with rows.scrolling("write columns", rows.HEIGHT - 3):
            left, top = imgui.get_cursor_screen_pos()
            for name, (edge, align) in _COLUMNS.items():
                x = rows.MARGIN + edge * rows.letter_width()
                rows.write((left, top - 2, 0, 0), x, name, theme.MUTED, align)
        with rows.scrolling("writes"):
            self._follow_beam(events)
            for number in rows.visible(len(events.writes)):
                self._row(number, events.writes[number])

    def _follow_beam(self, events: FrameEvents) -> None:
        session = self._view.session
        if not session.busy and self._followed != (here := (events, session.offset)):
            self._followed = here
            if session.offset is not None:
                rows.scroll_into_view(int(events.times.searchsorted(session.cycle)))

    def _row(self, number: int, write: Write) -> None:
        view = self._view
        tip = f"Break on writes to {write.register}"
        if rows.margin(f"break write {number}", view.breaks_on(write), tip):
            view.toggle_write_breakpoint(write)
        fill = theme.ACCENT_SOFT if write == view.chosen else theme.CLEAR
        box = rows.row(f"write {number}", "Click to take the beam to this write", fill)
        if imgui.is_item_clicked():
            view.choose(write)
        if imgui.is_item_hovered():
            view.pointed = write
        line, cycle = view.debugging.position(write.cycle)
        value = view.hex(write.value)
        before = "" if write.before is None else view.hex(write.before)
        if len(write.register) + len(value) + 2 > REGISTER_LETTERS and not before:
            value = ""  # a run's addresses say more than its first value
        register = rows.shortened(write.register, REGISTER_LETTERS - 2 - len(value))
        author = rows.shortened(write.author, box[2] / rows.letter_width() - _COLUMNS["By"][0])
        cells = str(line), str(cycle), register, value, before, author
        dim, bright = theme.MUTED, theme.TEXT
        colours = dim, dim, KIND_COLOURS[write.kind], bright, dim, bright
        for cell, colour, (edge, align) in zip(cells, colours, _COLUMNS.values(), strict=True):
            rows.write(box, edge * rows.letter_width(), cell, colour, align)
        if view.time_after(write) > view.session.cycle:  # not yet made, at the beam
            canvas.fill(box, theme.colour("1f2127", 0.45))
