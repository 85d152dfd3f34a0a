"""The pages that look inside the machine. They draw any machine's tables, colours and charts."""

import time

from imgui_bundle import imgui

from scenarios.backends.inspection import Chart, Inspector, Page, Row, Section, Swatches, Table
from scenarios.studio.state import StudioState
from scenarios.studio.ui import actors, budget, canvas, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.monitor import Monitor

PAGES_ACROSS = 4
PLAYING_SECONDS = 0.15  # the time between refreshes while the scene plays
THUMBNAIL = 48
CHART_ZOOM = 2
TILE, LENS_ZOOM = 8, 6
LENS = 3 * TILE * LENS_ZOOM
_TONES = {"idle": theme.FAINT, "current": theme.ACCENT, "": theme.TEXT}


class Inspectors:
    def __init__(self, state: StudioState, monitor: Monitor) -> None:
        self._state, self._monitor = state, monitor
        self._actors = actors.ActorsPage(state)
        self.page = "Actors"
        self.sections: list[Section] = []
        self._read: tuple[Inspector, str] | None = None
        self._read_at = 0.0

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
        due = not session.playing or time.monotonic() > self._read_at + PLAYING_SECONDS
        if session.inspector and due and self._read != (session.inspector, self.page):
            self._read, self._read_at = (session.inspector, self.page), time.monotonic()
            self.sections = pages[self.page].sections()
        with widgets.area(self.page):
            if self.page == "Actors":
                self._monitor.actor = self._actors.draw(playback.run, self._monitor.actor)
                return
            with widgets.font(size=theme.SMALL_SIZE + 1):
                for number, section in enumerate(self.sections):
                    imgui.push_id(number)
                    self._section(section)
                    imgui.pop_id()

    def _tabs(self, tips: dict[str, str]) -> None:
        names, space = list(tips), imgui.get_content_region_avail().x
        self.page = self.page if self.page in tips else names[0]
        for first in range(0, len(names), PAGES_ACROSS):
            row = {name: tips[name] for name in names[first : first + PAGES_ACROSS]}
            width = (space + 2) * len(row) / PAGES_ACROSS - 2
            self.page = widgets.choose("page", self.page, row, width=width)
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 4)
        imgui.dummy((0, 2))

    def _section(self, section: Section) -> None:
        if isinstance(section, str):
            widgets.hint(section, theme.ACCENT if section[0] == theme.Icon.WARNING else theme.MUTED)
            return
        if section.title:
            with widgets.font("bold", theme.SMALL_SIZE + 1):
                widgets.text(section.title, wrap=True)
        if isinstance(section, Table):
            self._table(section)
        elif isinstance(section, Swatches):
            _swatches(section)
        else:
            _chart(section)
        imgui.dummy((0, 2))

    def _table(self, table: Table) -> None:
        pictured = max((len(row.pictures) for row in table.rows), default=0)
        columns = (*table.columns, "") if pictured else table.columns
        flags = imgui.TableFlags_.sizing_fixed_fit | imgui.TableFlags_.borders_inner_h
        if not table.rows or not imgui.begin_table(f"{columns}", len(columns), flags):
            return
        # One column takes the space that is left. Beside a thumbnail, it is the wordiest one.
        elastic = _wordiest(table) if pictured == 1 else len(columns) - 1
        for number, name in enumerate(columns):
            stretches = imgui.TableColumnFlags_.width_stretch if number == elastic else 0
            imgui.table_setup_column(f"{name}##{number}", stretches)
        if has_header := any(columns):
            for name in columns:
                imgui.table_next_column()
                widgets.text(name, theme.MUTED)
        hovered = imgui.internal.table_get_hovered_row() - has_header
        for number, row in enumerate(table.rows):
            imgui.table_next_row()
            self._row(row, elastic, number == hovered)
        imgui.end_table()

    def _row(self, row: Row, elastic: int, hovered: bool) -> None:
        for number, cell in enumerate(row.cells):
            imgui.table_next_column()
            widgets.text(cell, _TONES[row.tone], wrap=number == elastic)
        if row.pictures:
            imgui.table_next_column()
            stretched = elastic == len(row.cells)
            space = imgui.get_content_region_avail().x if stretched else THUMBNAIL
            across = max(1, int(space // (THUMBNAIL + 2)))
            left, top = imgui.get_cursor_screen_pos()
            imgui.dummy((space, -(-len(row.pictures) // across) * (THUMBNAIL + 2) - 2))
            for number, pixels in enumerate(row.pictures):
                down, along = (n * (THUMBNAIL + 2) for n in divmod(number, across))
                canvas.thumbnail(pixels, (left + along, top + down, THUMBNAIL, THUMBNAIL))
        if hovered:
            imgui.table_set_bg_color(imgui.TableBgTarget_.row_bg0, theme.CONTROL)
            self._monitor.highlight = row.box
            if row.details and widgets.begin_details():
                widgets.facts("details", row.details)
                imgui.end_tooltip()


def _wordiest(table: Table) -> int:
    """The column with the longest cell."""
    return max((len(cell), at) for row in table.rows for at, cell in enumerate(row.cells))[1]


def _swatches(swatches: Swatches) -> None:
    width = imgui.get_content_region_avail().x // swatches.across
    rows = -(-len(swatches.colours) // swatches.across)
    height = width if rows == 1 else 11
    left, top, _, _ = widgets.surface(swatches.title, width * swatches.across, height * rows)
    mouse, hovered = imgui.get_mouse_pos(), imgui.is_item_hovered()
    for number, (colour, words) in enumerate(swatches.colours):
        row, column = divmod(number, swatches.across)
        box = left + column * width, top + row * height, width - 1, height - 1
        canvas.fill(box, theme.colour(bytes(colour).hex()))
        if hovered and canvas.inside((*box[:2], width, height), (mouse.x, mouse.y)):
            canvas.outline(box, theme.WHITE)
            if widgets.begin_details():
                widgets.text(words)
                imgui.end_tooltip()


def _chart(chart: Chart) -> None:
    size = canvas.size_of(chart.pixels)
    scale = canvas.fit((imgui.get_content_region_avail().x, size[1] * CHART_ZOOM), size)
    box = widgets.surface(chart.title, size[0] * scale, size[1] * scale)
    view = View(box[0], box[1], scale, scale)
    canvas.checkerboard(box)
    view.draw(chart.pixels)
    with canvas.clipped(box):
        for frame in chart.frames:
            canvas.outline(canvas.grown(view.box(frame), -1), theme.ACCENT)
    x, y = map(int, view.pointer())
    if imgui.is_item_hovered() and canvas.inside((0, 0, *size), (x, y)) and widgets.begin_details():
        lens = widgets.surface("lens", LENS, LENS)
        with canvas.clipped(lens):
            canvas.checkerboard(lens)
            zoomed = View(lens[0], lens[1], LENS_ZOOM, LENS_ZOOM)
            zoomed.draw(chart.pixels, (TILE - x // TILE * TILE, TILE - y // TILE * TILE))
            canvas.outline(zoomed.box((TILE, TILE, TILE, TILE)), theme.ACCENT)
        widgets.text(chart.describe(x, y))
        imgui.end_tooltip()
