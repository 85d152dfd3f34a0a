"""A picture beside what each machine will show. All three zoom and move together."""

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.art import CPC_PIXEL_WIDTHS
from scenarios.studio.picture_import import Import, Look, hex_colour
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View

GRID = theme.colour("62b8ff", 0.55)
FITTED_ZOOM, MOST_ZOOM = 8, 32
CARD_MARGINS = 70  # a card's height, less its picture's
SMALLEST_CELL, NUMBERED_CELL, MOST_NUMBERED = 4, 32, 1024
_TITLES = {"gba": "Game Boy Advance", "cpc": "Amstrad CPC"}


class Looks:
    def __init__(self) -> None:
        self._job: Import | None = None
        self._closer = 0  # whole scales above the one that fits
        self._middle = 0.5, 0.5  # the point in view, as shares of the picture

    def draw(self, job: Import, picking: bool) -> None:
        if job is not self._job:
            self._job, self._closer, self._middle = job, 0, (0.5, 0.5)
        if job.problem:
            widgets.problem(job.problem)
        space, (width, height) = (
            imgui.get_content_region_avail(),
            canvas.size_of(job.original.pixels),
        )
        stacked = space.x, (space.y - 12) // 3
        beside = (space.x - 2 * theme.GAP) // 3, space.y
        card = max(
            stacked, beside, key=lambda it: min(it[0] / width, (it[1] - CARD_MARGINS) / height)
        )
        foot = 22 if card == stacked else 56
        with widgets.panel("original", *card):
            self._original(job, picking, foot)
        for machine, title in _TITLES.items():
            if card == beside:
                imgui.same_line()
            stretched = machine == "cpc" and job.settings.kind != "layers"
            wide = CPC_PIXEL_WIDTHS[job.settings.cpc_mode] if stretched else 1
            with widgets.panel(machine, *card):
                self._machine(title, job.looks.get(machine, ""), wide, foot)

    def _original(self, job: Import, picking: bool, foot: float) -> None:
        count = f"{_counted(job.count, 'image')}, " * (job.settings.kind == "sheets")
        widgets.heading("Your picture", count + _counted(job.original.colours, "colour"))
        view, well = self._show("original", job.original.pixels, 1, foot)
        if job.cuttable and job.settings.size and job.count > 1 and not job.problem:
            with canvas.clipped(well):
                _draw_grid(view, job.extent, job.settings.size)
        x, y = view.pointer()
        if picking and imgui.is_item_hovered() and canvas.inside((0, 0, *job.extent), (x, y)):
            colour = hex_colour(job.whole.palette[job.whole.images[0, int(y), int(x)]])
            widgets.tooltip(f"Click to leave out {colour}")
            if imgui.is_item_deactivated() and not any(imgui.get_mouse_drag_delta()):
                job.change(transparent=colour)
        widgets.hint("The wheel zooms, and dragging moves all three.")

    def _machine(self, title: str, look: Look | str, wide: float, foot: float) -> None:
        if isinstance(look, str):
            widgets.heading(title)
            widgets.hint(look, theme.BAD)
            return
        widgets.heading(title, f"{look.size:,} bytes, {_counted(look.colours, 'colour')}")
        self._show(title, look.pixels, wide, foot)
        widgets.hint(look.note)

    def _show(self, name: str, pixels: np.ndarray, wide: float, foot: float) -> tuple[View, Box]:
        space, size = imgui.get_content_region_avail(), canvas.size_of(pixels)
        well = widgets.surface(f"look {name}", space.x, space.y - foot)
        view = View.fitting(canvas.grown(well, -2), size, FITTED_ZOOM, wide)
        if self._closer:
            scale = int(view.down) + self._closer
            left = well[0] + well[2] / 2 - self._middle[0] * size[0] * wide * scale
            top = well[1] + well[3] / 2 - self._middle[1] * size[1] * scale
            view = View(round(left), round(top), wide * scale, scale)
        whole = widgets.places[f"picture {name}"] = view.box((0, 0, *size))
        self._steer(whole)
        canvas.fill(well, theme.WELL, 4)
        with canvas.clipped(well):
            canvas.checks(whole)
            view.draw(pixels)
        return view, well

    def _steer(self, whole: Box) -> None:
        io = imgui.get_io()
        if imgui.is_item_hovered() and io.mouse_wheel:
            self._closer = max(0, min(MOST_ZOOM, self._closer + int(np.sign(io.mouse_wheel))))
        if imgui.is_item_active() and self._closer:
            x, y = (
                self._middle[0] - io.mouse_delta.x / whole[2],
                self._middle[1] - io.mouse_delta.y / whole[3],
            )
            self._middle = max(0, min(1, x)), max(0, min(1, y))


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _draw_grid(view: View, size: tuple[int, int], cell: tuple[int, int]) -> None:
    if min(cell) * view.down < SMALLEST_CELL:
        return
    xs, ys = (range(0, whole + 1, side) for whole, side in zip(size, cell, strict=True))
    for x in xs:
        canvas.fill((*view.point(x, 0), 1, size[1] * view.down), GRID)
    for y in ys:
        canvas.fill((*view.point(0, y), size[0] * view.across, 1), GRID)
    if min(cell) * view.down >= NUMBERED_CELL and len(xs) * len(ys) <= MOST_NUMBERED:
        for number, corner in enumerate((x, y) for y in ys[:-1] for x in xs[:-1]):
            left, top = view.point(*corner)
            canvas.tag((left + 2, top + 2), str(number))
