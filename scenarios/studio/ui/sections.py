"""Drawing an inspector's page: any machine's tables, colours and charts."""

import time
from collections import Counter
from collections.abc import Container, Hashable, Iterator

from imgui_bundle import imgui

from scenarios.backends.inspection import Box, Chart, Page, Row, Section, Swatches, Table
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View

PLAYING_SECONDS = 0.15  # the time between refreshes while the scene plays
THUMBNAIL = 48
CHART_ZOOM = 2
TILE, LENS_ZOOM = 8, 6
LENS = 3 * TILE * LENS_ZOOM
_TONES = {"idle": theme.FAINT, "current": theme.ACCENT, "": theme.TEXT}


class PageView:
    """One page at a time, with the values that changed since the previous stop marked."""

    def __init__(self, state: StudioState) -> None:
        self._state = state
        self.sections: list[Section] = []
        #: The earlier text of each changed cell or colour.
        self.changed: dict[Hashable, str] = {}
        #: The box on the monitor of the row under the pointer.
        self.highlight: Box | None = None
        self._read: object = None
        self._read_at = 0.0

    def draw(self, name: str, page: Page) -> None:
        session = self._state.scene
        due = not session.playing or time.monotonic() > self._read_at + PLAYING_SECONDS
        wanted = session.inspector, session.playing, name
        if session.inspector and due and self._read != wanted:
            self._read, self._read_at = wanted, time.monotonic()
            self.sections = page.sections()
            self.changed = self._state.stops.changed(f"page {name}", _values(self.sections))
        self.highlight = None
        with widgets.font(size=theme.SMALL_SIZE + 1):
            for number, section in enumerate(self.sections):
                imgui.push_id(number)
                self._section(section)
                imgui.pop_id()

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
            _swatches(section, self.changed)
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
        for number, (key, row) in enumerate(_keyed_rows(table)):
            imgui.table_next_row()
            self._row(key, row, elastic, number == hovered)
        imgui.end_table()

    def _row(self, key: Hashable, row: Row, elastic: int, hovered: bool) -> None:
        earlier = []
        for number, cell in enumerate(row.cells):
            imgui.table_next_column()
            colour = _TONES[row.tone]
            if (key, number) in self.changed:
                colour = theme.CHANGED
                earlier.append(self.changed[key, number])
            widgets.text(cell, colour, wrap=number == elastic)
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
            self.highlight = row.box
            if earlier:
                widgets.show_tip(f"At the previous stop: {'; '.join(earlier)}")
            if row.details and widgets.begin_details():
                widgets.facts("details", row.details)
                imgui.end_tooltip()


def _keyed_rows(table: Table) -> Iterator[tuple[Hashable, Row]]:
    """A row is known by its first cell, since rows come and go, and titles can hold values."""
    seen: Counter[tuple[str, ...]] = Counter()
    for row in table.rows:
        name = row.cells[:1]
        seen[name] += 1
        yield (table.columns, name, seen[name]), row


def _values(sections: list[Section]) -> dict[Hashable, str]:
    values: dict[Hashable, str] = {}
    for section in sections:
        if isinstance(section, Table):
            for key, row in _keyed_rows(section):
                values |= {(key, number): cell for number, cell in enumerate(row.cells)}
        elif isinstance(section, Swatches):
            values |= {(section.title, n): words for n, (_, words) in enumerate(section.colours)}
    return values


def _wordiest(table: Table) -> int:
    """The column with the longest cell."""
    return max((len(cell), at) for row in table.rows for at, cell in enumerate(row.cells))[1]


def _swatches(swatches: Swatches, changed: Container[Hashable]) -> None:
    width = imgui.get_content_region_avail().x // swatches.across
    rows = -(-len(swatches.colours) // swatches.across)
    height = width if rows == 1 else 11
    left, top, _, _ = widgets.surface(swatches.title, width * swatches.across, height * rows)
    mouse, hovered = imgui.get_mouse_pos(), imgui.is_item_hovered()
    for number, (colour, words) in enumerate(swatches.colours):
        row, column = divmod(number, swatches.across)
        box = left + column * width, top + row * height, width - 1, height - 1
        canvas.fill(box, theme.colour(bytes(colour).hex()))
        if (swatches.title, number) in changed:
            canvas.dot((box[0] + box[2] / 2, box[1] + box[3] / 2), 2, theme.CHANGED)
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
