"""Painting a map's cells, and marking those that cannot be entered."""

from imgui_bundle import imgui

from scenarios.maps.grid import Cell
from scenarios.runtime.runner import Runner
from scenarios.studio.scene_edits import (
    EMPTY,
    InlineMap,
    add_map,
    cell_outline,
    cells_along,
    cells_in_view,
)
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, sheet_picker, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.world.geometry import Point

GRID, BLOCKED = theme.colour("ffffff", 0.2), theme.colour("a01010", 0.5)


class MapBrush:
    def __init__(self, state: StudioState) -> None:
        self._state = state
        self._layer, self._image, self._sheet = "", 0, ""
        self._point: Point | None = None
        self._blocking = True  # whether the current stroke blocks cells or opens them

    def use(
        self, tool: str, inline_map: InlineMap, run: Runner, view: View, point: Point | None
    ) -> None:
        """Draw the grid over the picture, and act on the cell at a point of the screen."""
        map_view, inspector = run.world.view, run.inspector()

        def corners(cell: Cell) -> list[Point]:
            on_monitor = (inspector.on_monitor((*point, 0, 0)) for point in cell_outline(run, cell))
            return [view.point(*corner[:2]) for corner in on_monitor]

        for visible in cells_in_view(run):
            blocked = tool == "Block" and not map_view.enterable(visible)
            _draw_blocked(corners(visible)) if blocked else canvas.polygon(corners(visible), GRID)
        last, self._point = self._point, point
        cell = map_view.cell_at(map_view.to_world(point)) if point else None
        if point is None or cell is None or not map_view.require().contains(cell):
            return
        canvas.polygon(corners(cell), theme.ACCENT, theme.ACCENT_SOFT)
        marked = cell in inline_map.table.blocked
        if tool == "Block" and not map_view.enterable(cell) and not marked:
            widgets.tooltip("This cell is empty, or its tile is solid")
        if imgui.is_mouse_clicked(0) or imgui.is_mouse_clicked(1):
            last, self._blocking = point, not marked
            self._state.scene.seek(self._state.scene.frame)
        if tool == "Paint" and (imgui.is_item_active() or imgui.is_mouse_down(1)):
            image = self._image if imgui.is_item_active() else EMPTY
            stroke = cells_along(run, last or point, point)
            inline_map.paint(self._chosen_layer(inline_map), stroke, image, "paint")
        elif imgui.is_item_active():
            inline_map.block(cells_along(run, last or point, point), self._blocking, "block")

    def _chosen_layer(self, inline_map: InlineMap) -> str:
        layers = inline_map.table.layers
        return self._layer if self._layer in layers else next(iter(layers))

    def panel(self, tool: str, inline_map: InlineMap | None) -> None:
        if inline_map is None:
            self._without_map()
            return
        table = inline_map.table
        images = self._state.art.images.get(table.sheet or "", [])
        if tool == "Block":
            widgets.heading("Cells that cannot be entered")
            widgets.hint("They have a cross. Click or drag to block cells, and again to open them.")
            widgets.heading("Solid tiles")
            widgets.hint("Or click a tile here, to block every cell that shows it.")
            solid = [image for image in images if image.number in table.solid]
            if image := sheet_picker.pick("tile", images, solid, self._state.art.pixel_width):
                inline_map.set_solid(image.number, image not in solid)
            return
        widgets.heading("Paint cells")
        widgets.hint("Choose a tile, and click or drag on the map. The right button erases.")
        widgets.label("Layer")
        layers = {name: name for name in table.layers}
        layer = self._chosen_layer(inline_map)
        self._layer = widgets.drop_down("layer", layer, layers, "To paint on")
        selected = images[self._image :][:1]
        if image := sheet_picker.pick("tile", images, selected, self._state.art.pixel_width):
            self._image = image.number

    def _without_map(self) -> None:
        state, playback = self._state, self._state.scene.playback
        if playback and playback.run.scene and playback.run.world.view.map:
            widgets.heading("This map is not in the scenario")
            widgets.hint("Edit it in Tiled, or in its script. Each save shows here at once.")
            return
        widgets.heading("There is no map yet")
        if not (sheets := state.art.images):
            widgets.hint("Import a sheet of isometric tiles, and a map can be started from it.")
            return
        widgets.hint("Click a floor tile, to start an isometric map of it.")
        widgets.label("Sheet")
        chosen = self._sheet if self._sheet in sheets else list(sheets)[-1]
        names = {name: name for name in sheets}
        self._sheet = widgets.drop_down("tiles", chosen, names, "Its tiles")
        if image := sheet_picker.pick("tile", sheets[self._sheet]):
            add_map(state.document, image)


def _draw_blocked(corners: list[Point]) -> None:
    canvas.polygon(corners, GRID, BLOCKED)
    x, y = ((a + b) / 2 for a, b in zip(corners[0], corners[2], strict=True))
    for slope in -1, 1:
        canvas.line((x - 4, y - 4 * slope), (x + 4, y + 4 * slope), theme.WHITE, 2)
