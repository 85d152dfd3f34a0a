"""What is drawn of the map, around and over the machine's picture: its art, grid and walls."""

from math import ceil, floor

from scenarios.maps.grid import Cell
from scenarios.maps.tilemap import TileMap
from scenarios.runtime.runner import Runner
from scenarios.studio import map_pictures
from scenarios.studio.art import pixels_of
from scenarios.studio.map_pictures import Chunks
from scenarios.studio.ui import canvas, theme
from scenarios.studio.ui.canvas import View
from scenarios.world.actors import Actor
from scenarios.world.geometry import Box, Point

GRID, GROUND = theme.colour("ffffff", 0.18), theme.colour("24262d")
FINEST_GRID = 7  # the least side of a cell in the window, in pixels
_SQUARE, _DIAMOND = ((0, 0), (1, 0), (1, 1), (0, 1)), ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5))


def map_view(run: Runner, monitor: View) -> View:
    """The place in the window of the map's picture, given the monitor's."""
    (x, y), inspector = run.world.view.camera, run.inspector()
    corner = monitor.point(*inspector.on_monitor((-x, -y, 0, 0))[:2])
    return View(*corner, monitor.across * inspector.pixel_width, monitor.down)


def cell_corners(tilemap: TileMap, view: View, cell: Cell) -> list[Point]:
    """A cell's corners in the window, clockwise from the top, or the top left."""
    (left, top), (width, height) = tilemap.cell_corner(cell), tilemap.tile_size
    corners = _SQUARE if tilemap.grid.orientation == "orthogonal" else _DIAMOND
    return [view.point(left + across * width, top + down * height) for across, down in corners]


class MapLayers:
    """Each method takes the map's `view`, and the box of the window that shows."""

    def __init__(self) -> None:
        self._art = Chunks(map_pictures.art)
        self._collisions = Chunks(map_pictures.collision_overlay)

    def draw_art(self, run: Runner, view: View, shown: Box) -> None:
        """The map and its actors, as the artist drew them."""
        canvas.fill(view.box(run.world.view.require().cells_box), GROUND)
        for at, pixels in self._art.within(run, view.area(shown)).items():
            view.draw(pixels, at)
        dx, dy = run.world.view.offset
        for actor in run.world.drawables():
            if isinstance(actor, Actor) and actor.picture and not actor.fixed:
                left, top, _, _ = actor.rectangle()
                view.draw(pixels_of(actor.picture, actor.mirror), (left + dx, top + dy))

    def draw_collisions(self, run: Runner, view: View, shown: Box) -> None:
        for at, pixels in self._collisions.within(run, view.area(shown)).items():
            view.draw(pixels, at)


def draw_grid(tilemap: TileMap, view: View, shown: Box) -> None:
    width, height = tilemap.tile_size
    if min(width * view.across, height * view.down) < FINEST_GRID:
        return
    if tilemap.grid.orientation == "staggered":
        left, top, across, down = view.area(shown)
        area = floor(left), floor(top), ceil(across), ceil(down)
        for cell, _, _ in map_pictures.cells_in(tilemap, area):
            canvas.polygon(cell_corners(tilemap, view, cell), GRID)
        return
    x, y, columns, rows = tilemap.bounds
    ends = [((x + n, y), (x + n, y + rows)) for n in range(columns + 1)]
    ends += [((x, y + n), (x + columns, y + n)) for n in range(rows + 1)]
    for first, last in ends:
        start, end = (cell_corners(tilemap, view, cell)[0] for cell in (first, last))
        canvas.line(start, end, GRID)
