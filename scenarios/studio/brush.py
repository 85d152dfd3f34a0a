"""The map editor's brush: its shape, tile and layer, and the stroke that is being made."""

from dataclasses import dataclass, field

import numpy as np

from scenarios.maps.grid import Cell
from scenarios.maps.tilemap import TileMap
from scenarios.studio.map_edits import EMPTY, InlineMap, rectangle
from scenarios.world.geometry import Point, manhattan

PENCIL, RECTANGLE, FILL, PICK = "Pencil", "Rectangle", "Fill", "Pick"


@dataclass
class Stroke:
    """The cells that will change. With `blocks`, they are blocked, or opened if it `erases`."""

    shape: str
    blocks: bool
    erases: bool
    first: Cell
    last: Point
    cells: dict[Cell, None] = field(default_factory=dict)


class Brush:
    """Points are in the map's picture. The document changes once, when a stroke ends."""

    def __init__(self) -> None:
        self.shape, self.image, self.layer = PENCIL, 0, ""
        self.stroke: Stroke | None = None

    def layer_of(self, inline: InlineMap) -> str:
        """The chosen layer, or the first if that has gone."""
        layers = inline.table.layers
        return self.layer if self.layer in layers else next(iter(layers))

    def pick(self, inline: InlineMap, cell: Cell) -> None:
        """Take the tile and the layer of a cell, to paint with."""
        if picked := inline.pick(self.layer_of(inline), cell):
            self.layer, self.image = picked
            self.shape = PENCIL if self.shape == PICK else self.shape

    def press(
        self, inline: InlineMap, tilemap: TileMap, point: Point, *, blocks: bool, erases: bool
    ) -> None:
        cell = tilemap.cell_at(*point)
        if self.shape == PICK and not blocks:
            self.pick(inline, cell)
            return
        erases = erases or (blocks and cell in inline.table.blocked)
        self.stroke = Stroke(self.shape, blocks, erases, cell, point)
        if self.shape == FILL:
            self.stroke.cells = dict.fromkeys(inline.region(self.layer_of(inline), cell))
        self.drag(inline, tilemap, point)

    def drag(self, inline: InlineMap, tilemap: TileMap, point: Point) -> None:
        if (stroke := self.stroke) is None or stroke.shape == FILL:
            return
        if stroke.shape == RECTANGLE:
            # Only as far as the map, however far off the pointer is.
            columns, rows = inline.size
            first, last = (
                (max(-1, min(x, columns)), max(-1, min(y, rows)))
                for x, y in (stroke.first, tilemap.cell_at(*point))
            )
            stroke.cells = dict.fromkeys(inline.inside(rectangle(first, last)))
        else:  # every pixel on the way, so that a fast stroke leaves no gaps
            points = np.linspace(stroke.last, point, int(manhattan(stroke.last, point)) + 2)
            cells = inline.inside(tilemap.cell_at(x, y) for x, y in points.tolist())
            stroke.cells |= dict.fromkeys(cells)
        stroke.last = point

    def release(self, inline: InlineMap) -> None:
        stroke, self.stroke = self.stroke, None
        if stroke and stroke.blocks:
            inline.block(stroke.cells, not stroke.erases)
        elif stroke:
            inline.paint(
                self.layer_of(inline), stroke.cells, EMPTY if stroke.erases else self.image
            )
