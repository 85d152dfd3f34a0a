"""Painting and blocking a map's cells with the mouse."""

from imgui_bundle import imgui

from scenarios.maps.tilemap import TileMap
from scenarios.studio.art import pixels_of
from scenarios.studio.brush import PICK, Brush, Stroke
from scenarios.studio.map_edits import InlineMap
from scenarios.studio.state import StudioState
from scenarios.studio.ui import canvas, theme, widgets
from scenarios.studio.ui.canvas import View
from scenarios.studio.ui.map_layers import cell_corners
from scenarios.studio.ui.map_panel import MapPanel
from scenarios.world.art import Image

BLOCKING, ERASING = theme.colour("ff3838", 0.5), theme.colour("0e0f12", 0.7)
GHOST = theme.colour("ffffff", 0.7)
MAX_PREVIEWED = 2000  # cells of a stroke; the latest are drawn


class MapBrush:
    def __init__(self, state: StudioState) -> None:
        self._state, self.brush = state, Brush()
        self.panel = MapPanel(state, self.brush).draw
        self._button = 0
        self._finished: Stroke | None = None  # drawn until the scene has caught up with it

    def use(self, tool: str, inline: InlineMap, tilemap: TileMap, view: View, over: bool) -> None:
        """Act on the mouse. `view` is the map's, and `over` whether the pointer is on it."""
        brush, session, point = self.brush, self._state.scene, view.pointer()
        cell, blocks = tilemap.cell_at(*point), tool == "Block"
        picks = not blocks and (imgui.get_io().key_alt or brush.shape == PICK)
        pressed = [button for button in (0, 1) if over and imgui.is_mouse_clicked(button)]
        if not session.busy:
            self._finished = None
        if widgets.pressed(imgui.Key.escape):
            brush.stroke = None
        if brush.stroke and imgui.is_mouse_down(self._button):
            brush.drag(inline, tilemap, point)
        elif brush.stroke:
            self._finished = brush.stroke
            with self._state.guarded():
                brush.release(inline)
        elif pressed and picks:
            brush.pick(inline, cell)
        elif pressed:
            self._button = pressed[0]
            session.seek(session.frame)
            brush.press(inline, tilemap, point, blocks=blocks, erases=self._button == 1)
        images = self._state.art.images.get(inline.table.sheet or "", [])
        image = images[brush.image] if brush.image < len(images) else None
        for stroke in filter(None, (self._finished, brush.stroke)):
            _draw_stroke(stroke, image, tilemap, view)
        if over and tilemap.contains(cell):
            if image and not (blocks or picks or brush.stroke):
                _draw_tile(image, tilemap, view, cell, GHOST)
            canvas.polygon(cell_corners(tilemap, view, cell), theme.ACCENT, theme.ACCENT_SOFT)
            shut = "" if tilemap.enterable(cell) else " is empty, or its tile is solid"
            shut = " is blocked" if cell in inline.table.blocked else shut
            widgets.show_tip("Cell {}, {}".format(*cell) + shut)


def _draw_stroke(stroke: Stroke, image: Image | None, tilemap: TileMap, view: View) -> None:
    for cell in sorted(
        list(stroke.cells)[-MAX_PREVIEWED:], key=lambda at: tilemap.cell_corner(at)[1]
    ):
        if stroke.erases or stroke.blocks:
            colour = ERASING if stroke.erases else BLOCKING
            canvas.polygon(cell_corners(tilemap, view, cell), theme.CLEAR, colour)
        elif image:
            _draw_tile(image, tilemap, view, cell)


def _draw_tile(
    image: Image, tilemap: TileMap, view: View, cell: tuple[int, int], tint: int = theme.WHITE
) -> None:
    """A tile stands on the bottom left of its cell's box."""
    left, top = tilemap.cell_corner(cell)
    view.draw(pixels_of(image), (left, top + tilemap.grid.height - image.height), tint)
