"""Editing the scene: its actors' positions, and the cells of a map written in the scenario."""

import itertools
from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

import numpy as np

from scenarios.format.scene import MapTable
from scenarios.maps.grid import Cell
from scenarios.runtime.runner import Runner
from scenarios.studio.document import Document
from scenarios.studio.toml_text import Key
from scenarios.world.actors import Actor
from scenarios.world.art import Image
from scenarios.world.geometry import Box, Point, manhattan

COMMON_SCREEN = 160, 160  # the area that both machines show, in any mode
WIDE_SCREEN = 240, 160
NEW_MAP_SIDE = 6
EMPTY = -1
FINEST_GRID = 4  # pixels
_SQUARE, _DIAMOND = ((0, 0), (1, 0), (1, 1), (0, 1)), ((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5))


def unique_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}{number}" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


def new_actor(document: Document, image: Image, **appearance: Any) -> tuple[str, dict[Key, Any]]:
    """The name and the keys of an actor near the screen's middle."""
    scenario = document.source.scenario
    name = unique_name(image.sheet, scenario.actors)
    across, down = COMMON_SCREEN if scenario.cpc.mode == 0 else WIDE_SCREEN
    stagger = 8 * (len(scenario.actors) % 5)  # so that new actors do not hide each other
    at = [max(0, across - image.width) // 16 * 8 + stagger, max(0, down - image.height) // 2]
    return name, {("actors", name, key): value for key, value in {"at": at, **appearance}.items()}


def add_actor(document: Document, image: Image, play: str | None = None) -> str:
    appearance = {"play": play} if play else {"sheet": image.sheet, "image": image.number}
    name, changes = new_actor(document, image, **appearance)
    document.edit("Add actor", changes)
    return name


def screen_box(run: Runner, actor: Actor) -> Box:
    left, top, width, height = actor.rectangle()
    x, y = (0, 0) if actor.fixed else run.world.view.scroll
    return left - x, top - y, width, height


def actor_at(run: Runner, point: Point) -> Actor | None:
    """The frontmost of the scenario's declared actors at a point of the screen."""
    for drawable in reversed(run.world.drawables() if run.scene else []):
        if isinstance(drawable, Actor) and drawable in run.world.actors.declared:
            left, top, width, height = screen_box(run, drawable)
            if 0 <= point[0] - left < width and 0 <= point[1] - top < height:
                return drawable
    return None


class Drag:
    """An actor being dragged. In any frame, its start position moves as far as the pointer."""

    def __init__(self, document: Document, run: Runner, actor: Actor) -> None:
        self._document, self._view = document, run.world.view
        self.name, self.box = actor.name, screen_box(run, actor)
        self._table = document.source.scenario.actors[actor.name]

    def by(self, dx: int, dy: int) -> None:
        if self._table.cell is None:
            x, y = self._table.at or (0, 0)
            key, value = "at", [x + dx, y + dy]
        else:
            x, y = self._view.middle(self._table.cell)
            cell = self._view.cell_at((x + dx, y + dy))
            if not self._view.require().contains(cell):
                return
            key, value = "cell", list(cell)
        self._document.edit(f"Move {self.name}", {("actors", self.name, key): value}, self)


class InlineMap(NamedTuple):
    """The current map, if its cells are written in the scenario file."""

    document: Document
    key: Key

    @classmethod
    def of(cls, document: Document, run: Runner) -> "InlineMap | None":
        if not run.scene:
            return None
        view = run.world.view
        name = next((name for name, tilemap in view.maps.items() if tilemap is view.map), "")
        key = ("map",) if name == "map" and document.get("map") else ("maps", name)
        return cls(document, key) if document.get(*key, "layers") else None

    @property
    def table(self) -> MapTable:
        scenario = self.document.source.scenario
        return scenario.maps[self.key[1]] if self.key[1:] or not scenario.map else scenario.map

    def paint(self, layer: str, cells: list[Cell], image: int, gesture: Hashable = None) -> None:
        """Give cells one of the sheet's images, or `EMPTY`."""
        rows = [list(row) for row in self.table.layers[layer]]
        for x, y in filter(self._contains, cells):
            rows[y][x] = image
        self.document.edit("Paint cells", {(*self.key, "layers", layer): rows}, gesture)

    def block(self, cells: list[Cell], blocked: bool, gesture: Hashable = None) -> None:
        before, cells = self.table.blocked, list(filter(self._contains, cells))
        added = [cell for cell in cells if cell not in before]
        after = before + added if blocked else [cell for cell in before if cell not in cells]
        if after != before:
            changes = {(*self.key, "blocked"): [list(cell) for cell in after]}
            self.document.edit("Block cells" if blocked else "Open cells", changes, gesture)

    def _contains(self, cell: Cell) -> bool:
        rows = next(iter(self.table.layers.values()))
        return 0 <= cell[1] < len(rows) and 0 <= cell[0] < len(rows[cell[1]])

    def set_solid(self, image: int, solid: bool) -> None:
        """Set whether cells that show this image are blocked."""
        images = [number for number in self.table.solid if number != image]
        if solid:
            images.append(image)
        self.document.edit("Set solid", {(*self.key, "solid"): images})


def add_map(document: Document, image: Image) -> None:
    """Add an isometric map filled with this image."""
    table = {"sheet": image.sheet, "tile": [image.width, image.width // 2]}
    changes: dict[Key, Any] = {("map", key): value for key, value in table.items()}
    changes["map", "layers", "ground"] = [[image.number] * NEW_MAP_SIDE] * NEW_MAP_SIDE
    document.edit("Add map", changes)


def cell_outline(run: Runner, cell: Cell) -> list[Point]:
    """A cell's corners on the screen, clockwise."""
    view = run.world.view
    tilemap, (x, y) = view.require(), view.camera
    (left, top), (width, height) = tilemap.cell_corner(cell), tilemap.tile_size
    corners = _SQUARE if view.settings.orientation == "orthogonal" else _DIAMOND
    return [(left - x + across * width, top - y + down * height) for across, down in corners]


def cells_along(run: Runner, start: Point, end: Point) -> list[Cell]:
    """The cells under a line on the screen, so that a fast stroke leaves no gaps."""
    view = run.world.view
    points = np.linspace(start, end, int(manhattan(start, end)) + 1).tolist()
    return list(dict.fromkeys(view.cell_at(view.to_world((x, y))) for x, y in points))


def cells_in_view(run: Runner) -> list[Cell]:
    view, size = run.world.view, run.backend.size
    tilemap = view.require()
    steps = [max(FINEST_GRID, side // 2) for side in tilemap.tile_size]
    xs, ys = (range(-step, side + 2 * step, step) for side, step in zip(size, steps, strict=True))
    # Cells touch at their corners, so looking between the steps too misses none.
    points = [(x + shift, y) for x in xs for y in ys for shift in (0, steps[0] // 2)]
    cells = {view.cell_at(view.to_world(point)) for point in points}
    return sorted(filter(tilemap.contains, cells))
