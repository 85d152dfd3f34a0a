"""The event view: the frame line by cycle, with its picture, its writes and spans, and the beam."""

import math

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.debugger.base import Write
from scenarios.studio.debug_view import DebugView
from scenarios.studio.frame_events import SPAN_COLOURS, WRITE_COLOURS, FrameEvents, Grid
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View

LINE_RULER, CYCLE_RULER, READOUT_HEIGHT = 26, 15, 38
LINE_SPACING, CYCLE_SPACING = 28, 56  # the least distance between a ruler's numbers
MARGIN = 6  # above and below the grid: most games write in the first lines of the frame
REACH = 7  # how near to a dot the pointer must be
ZOOM_STEP, MAX_ZOOM = 1.5, 40
CROWD = 400  # with more writes than this, dots start small
PICTURE_TINT = theme.colour("999999")
KIND_COLOURS = {
    kind: theme.colour(bytes(colour[:3]).hex())
    for kind, colour in {**WRITE_COLOURS, **SPAN_COLOURS}.items()
}
_KINDS = {
    "video": ("Video", "writes to the video registers"),
    "palette": ("Palette", "writes to the palette"),
    "memory": ("Memory", "writes to video memory and sprites"),
    "sound": ("Sound", "writes to the sound registers"),
    "system": ("System", "writes to the other registers"),
    "interrupt": ("IRQ", "interrupt handlers"),
    "dma": ("DMA", "transfers"),
    "waiting": ("Wait", "waits"),
}
_TIP = (
    "Click to take the beam there. Right-click a write to break on its register. "
    "The wheel zooms, and a drag pans."
)


class EventView:
    def __init__(self, view: DebugView) -> None:
        self._view = view
        self._zoom, self._corner = 1.0, (0.0, 0.0)
        self._painted: tuple[object, np.ndarray] | None = None
        #: Where the grid is in the window, and the words under it.
        self.placed = View(0, 0, 1, 1)
        self.readout = "", ""

    def draw(self) -> None:
        self._filters()
        if (events := self._view.events) is None:
            return
        left, top = imgui.get_cursor_screen_pos()
        space = imgui.get_content_region_avail()
        imgui.set_cursor_screen_pos((left + LINE_RULER, top + CYCLE_RULER))
        size = space.x - LINE_RULER, space.y - CYCLE_RULER - READOUT_HEIGHT
        box = widgets.surface("events", int(size[0]), int(size[1]), _TIP)
        part = self._zoom_and_pan(events.grid, box)
        across, down = box[2] / part[2], box[3] / part[3]
        self.placed = View(box[0] - part[0] * across, box[1] - part[1] * down, across, down)
        _rulers(events.grid, self.placed, box, part)
        with canvas.clipped(box):
            canvas.fill(box, theme.INSET)
            self._picture(events.grid)
            canvas.picture(self._overlay(events, part, box), box)
            self._marks(events, box)
            self.readout = self._use_mouse(events)
        canvas.outline(box, theme.LINE)
        for number, colour in enumerate((theme.TEXT, theme.MUTED)):
            at = box[0], box[1] + box[3] + 6 + 16 * number
            canvas.write(at, widgets.encodable(self.readout[number]), colour)

    def _filters(self) -> None:
        view = self._view
        width = imgui.get_content_region_avail().x // len(_KINDS)
        for number, (kind, (name, what)) in enumerate(_KINDS.items()):
            if number:
                imgui.same_line(0, 0)
            tip = f"Show or hide {what}: {view.counts[kind]:,} in this frame"
            left, top, _, _ = box = widgets.surface(f"show {kind}", width, 20, tip)
            if imgui.is_item_clicked():
                view.hidden ^= {kind}
            if imgui.is_item_hovered():
                canvas.fill(box, theme.CONTROL, 3)
            height = 4 if kind in SPAN_COLOURS else 8
            swatch = left + 4, top + 10 - height // 2, 8, height
            if kind in view.hidden:
                canvas.outline(canvas.grown(swatch, -1), theme.FAINT)
            else:
                canvas.fill(swatch, KIND_COLOURS[kind])
            shown = view.counts[kind] and kind not in view.hidden
            canvas.write((left + 16, top + 3), name, theme.TEXT if shown else theme.FAINT)

    def _zoom_and_pan(self, grid: Grid, box: Box) -> Box:
        """Returns the part of the grid that shows."""
        io, (left, top) = imgui.get_io(), self._corner
        if imgui.is_item_hovered() and io.mouse_wheel:
            zoom = max(1, min(MAX_ZOOM, self._zoom * ZOOM_STEP**io.mouse_wheel))
            x, y = self.placed.pointer()
            left, top = x - (x - left) * self._zoom / zoom, y - (y - top) * self._zoom / zoom
            self._zoom = zoom
        margin = MARGIN * grid.lines / box[3] / self._zoom
        width, height = grid.line_cycles / self._zoom, grid.lines / self._zoom + 2 * margin
        if imgui.is_item_active() and imgui.is_mouse_dragging(0):
            left -= io.mouse_delta.x * width / box[2]
            top -= io.mouse_delta.y * height / box[3]
        left, top = min(left, grid.line_cycles - width), min(top, grid.lines + margin - height)
        self._corner = max(0, left), max(-margin, top)
        return *self._corner, width, height

    def _picture(self, grid: Grid) -> None:
        if (monitor := self._view.session.monitor) is None:
            return
        left, top, width, height = grid.picture
        canvas.picture(monitor, self.placed.box(grid.picture), PICTURE_TINT)
        if left < 0:  # the part that is drawn at the end of the line before
            wrapped = left + grid.line_cycles, top - 1, width, height
            canvas.picture(monitor, self.placed.box(wrapped), PICTURE_TINT)

    def _overlay(self, events: FrameEvents, part: Box, box: Box) -> np.ndarray:
        wanted = events, part, box[2:]
        if self._painted is None or self._painted[0] != wanted:
            radius = 1 if len(events.writes) > CROWD and self.placed.down < 6 else 2
            self._painted = wanted, events.paint(part, (int(box[2]), int(box[3])), radius)
        return self._painted[1]

    def _marks(self, events: FrameEvents, box: Box) -> None:
        view = self._view
        if view.session.offset is not None:
            x, y = map(int, self.placed.point(*events.point(view.session.cycle)))
            canvas.fill((box[0], y, x - box[0], 1), theme.BEAM)
            canvas.fill((x, box[1], 1, box[3]), theme.colour("ff4d6d", 0.35))
            if view.chosen is None:
                canvas.dot((x + 0.5, y + 0.5), 3, theme.BEAM)
        for write, colour in (view.chosen, theme.ACCENT), (view.pointed, theme.WHITE):
            if write:
                self._ring(events, write, colour)

    def _ring(self, events: FrameEvents, write: Write, colour: int) -> None:
        x, y = map(int, self.placed.point(*events.point(write.cycle)))
        canvas.fill((x - 6, y - 6, 13, 13), theme.INSET)
        canvas.fill((x - 2, y - 2, 5, 5), KIND_COLOURS[write.kind])
        canvas.outline((x - 3, y - 3, 7, 7), colour, 2)

    def _use_mouse(self, events: FrameEvents) -> tuple[str, str]:
        """Act on a click, and return the words for what is under the pointer, or is chosen."""
        view, grid = self._view, events.grid
        x, y = self.placed.pointer()
        if not imgui.is_item_hovered() or not canvas.inside(
            (0, 0, grid.line_cycles, grid.lines), (x, y)
        ):
            write = view.pointed or view.chosen
            return self._describe(write) if write else self._summary(events)
        moved = imgui.get_mouse_drag_delta()
        clicked = imgui.is_item_deactivated() and not (moved.x or moved.y)
        if write := events.nearest((x, y), (REACH / self.placed.across, REACH / self.placed.down)):
            self._ring(events, write, theme.WHITE)
            if clicked:
                view.choose(write)
            elif imgui.is_item_clicked(1):
                view.toggle_write_breakpoint(write)
            return self._describe(write)
        if clicked:
            view.session.seek_beam(grid.line(int(y)), int(x))
        where = f"Line {grid.line(int(y))}, cycle {int(x)}"
        if span := events.span_at(int(y), int(x)):
            length = f"{span.end - span.start:,} cycles, from {view.when(span.start)}"
            return where, f"{span.name}: {length}"
        return where, ""

    def _describe(self, write: Write) -> tuple[str, str]:
        view = self._view
        was = "" if write.before is None else f", was {view.hex(write.before)} ({write.before})"
        what = f"{write.register} = {view.hex(write.value)} ({write.value}){was}"
        return what, f"At {view.when(write.cycle)}, by {write.author}"

    def _summary(self, events: FrameEvents) -> tuple[str, str]:
        total, shown = sum(self._view.counts[kind] for kind in WRITE_COLOURS), len(events.writes)
        hidden = f", of which {total - shown:,} hidden" if shown < total else ""
        count = f"{total:,} write{'' if total == 1 else 's'} in this frame{hidden}"
        return count, "Scanlines run down, from the frame's start in the blank. Cycles run across."


def _step(scale: float, spacing: float) -> int:
    """The least round number of units that are `spacing` apart in the window."""
    return next(step for step in (2**power for power in range(32)) if step * scale >= spacing)


def _rulers(grid: Grid, placed: View, box: Box, part: Box) -> None:
    left, top, width, height = part
    step = _step(placed.across, CYCLE_SPACING)
    for cycle in range(-int(-left // step) * step, int(left + width), step):
        x = int(placed.point(cycle, 0)[0])
        canvas.fill((x, box[1] - 5, 1, 5), theme.FAINT)
        canvas.write((x + 3, box[1] - CYCLE_RULER), str(cycle), theme.FAINT)
    step, above = _step(placed.down, LINE_SPACING), None
    for row in reversed(range(max(0, math.ceil(top)), min(grid.lines, int(top + height)))):
        y = int(placed.point(0, row + 0.5)[1])
        # The last line of the blank can be close to line 0.
        if grid.line(row) % step == 0 and y >= box[1] and (above is None or above - y > 12):
            above = y
            canvas.fill((box[0] - 4, y, 4, 1), theme.FAINT)
            canvas.write((box[0] - 6, y - 6), str(grid.line(row)), theme.FAINT, 1)
