"""The program's listing or disassembly, with the steps and the reason for the stop."""

from imgui_bundle import imgui

from scenarios.debugger.base import Listing, ListingLine
from scenarios.studio.debug_view import DebugView
from scenarios.studio.listing_rows import Row, lay_out
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.debug import rows
from scenarios.studio.ui.theme import Icon

STATUS_HEIGHT = 40
MARKED = theme.colour("62b8ff", 0.22)
STATEMENT = theme.colour("ffb347", 0.35)


class ListingPanel:
    def __init__(self, view: DebugView) -> None:
        self._view = view
        self._listing: Listing | None = None
        self._rows: list[Row] = []
        self._space = 0.0  # the panel's width, in letters
        self._margin_letters = 0
        self._top: ListingLine | None = None  # the line to keep at the top, after listing more

    def draw(self) -> None:
        view = self._view
        self._status()
        self._buttons()
        if view.listing is None:
            widgets.hint(
                "This scene has no program to list. Its writes are in the event view, "
                "and a breakpoint can stop on any of them."
            )
            return
        widgets.hint(view.listing.title)
        with rows.scrolling("lines", flags=imgui.WindowFlags_.always_vertical_scrollbar):
            self._lay_out(view.listing)
            self._scroll()
            stops = {stop.target for stop in view.debugging.breakpoints if stop.kind == "place"}
            for number in rows.visible(len(self._rows)):
                row = self._rows[number]
                place = row.line.place
                if row.kind == "label":
                    rows.write(rows.row(f"label {place}"), rows.MARGIN, row.text, theme.BLUE)
                else:
                    self._row(number, row, place in stops, view.listing)
            self._list_more()

    def _status(self) -> None:
        view, session = self._view, self._view.session
        width = imgui.get_content_region_avail().x
        left, top, _, _ = box = widgets.surface("status", width, STATUS_HEIGHT, view.status)
        canvas.fill(box, theme.BAD_SOFT if view.debugging.stopped_by else theme.INSET, 4)
        where = "its end" if session.offset is None else view.when(session.cycle)
        with canvas.clipped(canvas.grown(box, -3)):
            with widgets.font("bold"):
                rows.write((left, top + 3, 0, 0), 10, view.status)
            frame = f"Frame {session.frame}" + ("" if session.playing else f", at {where}")
            canvas.write((left + 10, top + 22), frame, theme.MUTED)

    def _buttons(self) -> None:
        view = self._view
        unit = view.debugger.step_unit if view.debugger else ""
        for count, name, icon, words, tip in (
            (-1, "Step back", Icon.STEP_BACK, "Back", f"One {unit or 'step'} back (Shift+F8)"),
            (1, "Step", Icon.STEP, "Step", f"One {unit or 'step'} on (F8)"),
        ):
            if widgets.button(name, tip, icon=icon, words=words, width=66, active=unit):
                view.debugging.step(count)
            imgui.same_line(0, 2)
        tip = "Show the place that runs next"
        if widgets.button("current", tip, icon=Icon.TARGET, words="", active=view.listing):
            view.show_place(None)
        imgui.same_line()
        with widgets.enabled(view.listing):
            typed = widgets.prompt("go to", "Go to", "Type a line, a function or an address")
        if typed:
            view.go_to(typed)
        place = view.listing and (view.listing.current if view.marked is None else view.marked)
        if place is not None and widgets.pressed(imgui.Key.f9):
            view.debugging.toggle_place(place)

    def _lay_out(self, listing: Listing) -> None:
        space = (imgui.get_content_region_avail().x - rows.MARGIN) / rows.letter_width()
        if listing is self._listing and space == self._space:
            return
        if listing is self._listing and self._view.scroll_to is None:  # the panel is being resized
            self._top = self._top_line()
        self._listing, self._space = listing, space
        self._margin_letters = max((len(line.margin) for line in listing.lines), default=0)
        self._rows = lay_out(listing, int(space) - self._margin_letters - 2)

    def _top_line(self) -> ListingLine | None:
        number = min(len(self._rows) - 1, int(imgui.get_scroll_y() // rows.HEIGHT))
        return self._rows[number].line if self._rows else None

    def _row_of(self, place: int) -> int:
        """The first row at or after a place."""
        later = (
            number
            for number, row in enumerate(self._rows)
            if row.line.place >= place and row.kind == "first"
        )
        return next(later, len(self._rows) - 1)

    def _scroll(self) -> None:
        view = self._view
        if self._top:
            imgui.set_scroll_y(self._row_of(self._top.place) * rows.HEIGHT)
        elif view.scroll_to is not None:
            rows.scroll_into_view(self._row_of(view.scroll_to))
        self._top = view.scroll_to = None

    def _list_more(self) -> None:
        """A disassembly is listed a part at a time, so the wheel goes on past a part's end."""
        view, wheel, scroll = self._view, imgui.get_io().mouse_wheel, imgui.get_scroll_y()
        at_end = scroll <= 0 if wheel > 0 else scroll >= imgui.get_scroll_max_y()
        if wheel and at_end and view.debugger and imgui.is_window_hovered():
            self._top = self._top_line()
            if self._top:
                view.listing = view.debugger.listing(self._top.place)

    def _row(self, number: int, row: Row, has_breakpoint: bool, listing: Listing) -> None:
        view, letter, line = self._view, rows.letter_width(), row.line
        is_first, current = row.kind == "first", line.place == listing.current
        name = f"{line.place}" if is_first else f"{line.place}, row {number}"
        tip = "Set or clear a breakpoint (F9)"
        if rows.margin(f"margin {name}", has_breakpoint and is_first, tip):
            view.debugging.toggle_place(line.place)
        marked = line.place == view.marked
        fill = theme.ACCENT_SOFT if current else MARKED if marked else theme.CLEAR
        box = rows.row(f"place {name}", "Click to choose this line, for F9", fill)
        if imgui.is_item_clicked():
            view.marked = line.place
        if is_first:
            colour = theme.ACCENT if current else theme.BLUE if marked else theme.FAINT
            rows.write(box, (self._margin_letters + 0.5) * letter, line.margin, colour, 1)
        left = (self._margin_letters + 1.5) * letter
        if current and (columns := row.columns(listing.statement)):
            x = box[0] + left + columns.start * letter
            canvas.fill((x - 1, box[1], len(columns) * letter + 2, rows.HEIGHT), STATEMENT, 2)
        rows.write(box, left, row.text)
