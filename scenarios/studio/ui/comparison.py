"""A picture beside what each machine will show. All three zoom and move together."""

import math

import numpy as np
from imgui_bundle import imgui

from scenarios.assets.cutting import Cut
from scenarios.backends.inspection import Box
from scenarios.studio.art import CPC_PIXEL_WIDTHS
from scenarios.studio.picture_import import Import, Rendition, hex_colour
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View

GRID = theme.colour("0b4f9e", 0.7)
LEFT_OUT = theme.colour("0b4f9e", 0.45)
FITTED_ZOOM, MAX_ZOOM = 8, 32
CARD_MARGINS = 70  # a card's height, less its picture's
SMALLEST_CELL, NUMBERED_CELL, MAX_NUMBERED_CELLS = 4, 96, 1024
_TITLES = {"gba": "Game Boy Advance", "cpc": "Amstrad CPC"}


class Comparison:
    def __init__(self) -> None:
        self._importer: Import | None = None
        self._extra_zoom = 0  # whole scales above the one that fits
        self._centre = 0.5, 0.5  # the point in view, as shares of the picture

    def draw(self, importer: Import, picking: bool) -> None:
        if importer is not self._importer:
            self._importer, self._extra_zoom, self._centre = importer, 0, (0.5, 0.5)
        if importer.problem:
            widgets.problem(importer.problem)
        space = imgui.get_content_region_avail()
        width, height = canvas.size_of(importer.original.pixels)
        stacked = space.x, (space.y - 12) // 3
        beside = (space.x - 2 * theme.GAP) // 3, space.y

        def scale(card: tuple[float, float]) -> float:
            return min(card[0] / width, (card[1] - CARD_MARGINS) / height)

        card = max(stacked, beside, key=scale)
        footer = 22 if card == stacked else 56
        with widgets.panel("original", *card):
            self._original(importer, picking, footer)
        for machine, title in _TITLES.items():
            if card == beside:
                imgui.same_line()
            stretched = machine == "cpc" and importer.settings.kind != "layers"
            pixel_width = CPC_PIXEL_WIDTHS[importer.settings.cpc_mode] if stretched else 1
            with widgets.panel(machine, *card):
                self._machine(title, importer.renditions.get(machine, ""), pixel_width, footer)

    def _original(self, importer: Import, picking: bool, footer: float) -> None:
        settings = importer.settings
        count = f"{_counted(importer.count, 'image')}, " if settings.kind == "sheets" else ""
        widgets.heading("Your picture", count + _counted(importer.original.colours, "colour"))
        view, viewport = self._show("original", importer.original.pixels, 1, footer)
        if importer.cut and importer.cut.size != importer.extent:
            with canvas.clipped(viewport):
                _draw_grid(view, importer.extent, importer.cut)
        x, y = view.pointer()
        if picking and imgui.is_item_hovered() and canvas.inside((0, 0, *importer.extent), (x, y)):
            colour = hex_colour(importer.whole.palette[importer.whole.images[0, int(y), int(x)]])
            widgets.tooltip(f"Click to leave out {colour}")
            if imgui.is_item_deactivated() and not any(imgui.get_mouse_drag_delta()):
                importer.change(transparent=colour)
        widgets.hint("The wheel zooms, and dragging moves all three.")

    def _machine(
        self, title: str, rendition: Rendition | str, pixel_width: float, footer: float
    ) -> None:
        if isinstance(rendition, str):
            widgets.heading(title)
            widgets.hint(rendition, theme.BAD)
            return
        widgets.heading(title, f"{rendition.size:,} bytes, {_counted(rendition.colours, 'colour')}")
        self._show(title, rendition.pixels, pixel_width, footer)
        widgets.hint(rendition.note)

    def _show(
        self, name: str, pixels: np.ndarray, pixel_width: float, footer: float
    ) -> tuple[View, Box]:
        space, size = imgui.get_content_region_avail(), canvas.size_of(pixels)
        viewport = widgets.surface(f"look {name}", space.x, space.y - footer)
        view = View.fitting(canvas.grown(viewport, -2), size, FITTED_ZOOM, pixel_width)
        if self._extra_zoom:
            scale = int(view.down) + self._extra_zoom
            left = viewport[0] + viewport[2] / 2 - self._centre[0] * size[0] * pixel_width * scale
            top = viewport[1] + viewport[3] / 2 - self._centre[1] * size[1] * scale
            view = View(round(left), round(top), pixel_width * scale, scale)
        whole = widgets.places[f"picture {name}"] = view.box((0, 0, *size))
        self._zoom_and_pan(whole)
        canvas.fill(viewport, theme.INSET, 4)
        with canvas.clipped(viewport):
            canvas.checkerboard(whole)
            view.draw(pixels)
        return view, viewport

    def _zoom_and_pan(self, whole: Box) -> None:
        io = imgui.get_io()
        if imgui.is_item_hovered() and io.mouse_wheel:
            zoom = self._extra_zoom + int(np.sign(io.mouse_wheel))
            self._extra_zoom = max(0, min(MAX_ZOOM, zoom))
        if imgui.is_item_active() and self._extra_zoom:
            x = self._centre[0] - io.mouse_delta.x / whole[2]
            y = self._centre[1] - io.mouse_delta.y / whole[3]
            self._centre = max(0, min(1, x)), max(0, min(1, y))


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _draw_grid(view: View, extent: tuple[int, int], cut: Cut) -> None:
    """Outline the images, and shade the pixels that are in none."""
    width, height = cut.size
    if min(cut.size) * view.down < SMALLEST_CELL:
        return
    xs, ys = (
        range(cut.margin, end, side + cut.spacing)
        for end, side in zip(cut.end, cut.size, strict=True)
    )
    for start, end in zip([0, *(x + width for x in xs)], [*xs, extent[0]], strict=True):
        _draw_gap(view.box((start, 0, end - start, extent[1])))
    for start, end in zip([0, *(y + height for y in ys)], [*ys, extent[1]], strict=True):
        _draw_gap(view.box((0, start, extent[0], end - start)))
    at_x, at_y = map(math.floor, view.pointer())
    column, row = (at_x - cut.margin) // xs.step, (at_y - cut.margin) // ys.step
    if imgui.is_window_hovered() and 0 <= column < len(xs) and 0 <= row < len(ys):
        widgets.show_tip(f"Image {row * len(xs) + column}")
    # In a smaller cell, the number would cover the art.
    if min(cut.size) * view.down >= NUMBERED_CELL and len(xs) * len(ys) <= MAX_NUMBERED_CELLS:
        for number, corner in enumerate((x, y) for y in ys for x in xs):
            left, top = view.point(*corner)
            canvas.tag((left + 2, top + 2), str(number))


def _draw_gap(box: Box) -> None:
    left, top, width, height = box
    canvas.fill((left, top, max(1, width), max(1, height)), LEFT_OUT if width and height else GRID)
