"""Finding a map's tiles and cells by a label: a name, a class or a property that is true."""

from typing import NamedTuple

from scenarios.maps.grid import Cell
from scenarios.maps.layers import Cells
from scenarios.maps.objects import MapObject
from scenarios.maps.textures import Texture, number_of
from scenarios.maps.tilemap import TileMap


class Tile(NamedTuple):
    cell: Cell
    layer: int
    texture: Texture


def find_tiles(tilemap: TileMap, label: str) -> list[Tile]:
    """The tiles that have a label, or whose layer has it, row by row."""
    textures = {n for n, texture in tilemap.textures.items() if label in texture.labels}
    found = []
    for number, layer in enumerate(tilemap.layers):
        cells, whole = tilemap.content(number), label in layer.labels
        if isinstance(cells, Cells) and (whole or textures):
            for cell, code in cells.filled():
                if (whole or number_of(code) in textures) and tilemap.contains(cell):
                    found.append(Tile(cell, number, tilemap.textures[number_of(code)]))
    return sorted(found, key=lambda tile: tile.cell[::-1])


class Area:
    """The cells of the objects that have a name or class; failing those, of all with that label."""

    def __init__(self, label: str, maps: list[TileMap]) -> None:
        self._label = label
        self._by_name = any(self._is_named(thing) for each in maps for thing in each.objects)

    def contains(self, tilemap: TileMap, cell: Cell) -> bool:
        if any(map(self._includes, tilemap.objects_at(cell))):
            return True
        return not self._by_name and any(
            self._label in (*layer.labels, *tilemap.textures[number_of(code)].labels)
            for layer, code in tilemap.tiles_at(cell)
            if tilemap.contains(cell)
        )

    def cells(self, tilemap: TileMap) -> list[Cell]:
        tiles = [] if self._by_name else find_tiles(tilemap, self._label)
        covered = [
            cell for thing in filter(self._includes, tilemap.objects) for cell in thing.cells
        ]
        return covered + [tile.cell for tile in tiles]

    def _is_named(self, thing: MapObject) -> bool:
        return self._label in (thing.name, thing.type)

    def _includes(self, thing: MapObject) -> bool:
        return self._is_named(thing) if self._by_name else self._label in thing.labels
