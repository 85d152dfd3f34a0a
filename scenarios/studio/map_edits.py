"""Editing a map whose cells are written in the scenario. Each edit is one step of undo."""

import itertools
import tomllib
from collections.abc import Iterable
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.format.scene import MapTable
from scenarios.maps.grid import Cell, Grid
from scenarios.runtime.runner import Runner
from scenarios.studio import toml_text
from scenarios.studio.document import Document
from scenarios.studio.map_text import Rows, put_cells, swap_layers
from scenarios.studio.references import Tables, roots
from scenarios.studio.scene_edits import unique_name
from scenarios.studio.toml_text import Key, look_up, put
from scenarios.world.art import Image

EMPTY = -1
MAX_SIDE = 256  # cells; a larger map belongs in Tiled
NEW_ISOMETRIC_SIDE = 6
#: The keys of a map that can name its layers.
LAYER_LISTS = "standing", "overhead", "solid", "platforms"
_EDGES = (1, 0), (-1, 0), (0, 1), (0, -1)


def add_map(document: Document, image: Image, orientation: str, screen: tuple[int, int]) -> None:
    """Start a map filled with this image. An orthogonal one covers the screen."""
    if orientation == "orthogonal":
        tile = [image.width, image.height]
        columns, rows = (min(MAX_SIDE, -(-a // b)) for a, b in zip(screen, tile, strict=True))
    else:
        tile, columns, rows = [image.width, image.width // 2], *[NEW_ISOMETRIC_SIDE] * 2
    text = document.toml
    for key, value in {"sheet": image.sheet, "orientation": orientation, "tile": tile}.items():
        text = put(text, ("map", key), value)
    text = put(text, ("map", "layers", "ground"), [[image.number] * columns] * rows)
    commit(document, "Add map", text)


def rectangle(first: Cell, last: Cell) -> list[Cell]:
    """The cells between two opposite corners."""
    xs, ys = (range(min(ends), max(ends) + 1) for ends in zip(first, last, strict=True))
    return list(itertools.product(xs, ys))


def written(document: Document) -> Tables:
    """The tables as the file has them, with no machine's laid over them."""
    return tomllib.loads(document.plain)


def commit(document: Document, name: str, text: str) -> None:
    if text != document.toml:
        document.rewrite(name, text, document.machines)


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

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return _size(next(iter(self.table.layers.values())))

    @property
    def grid(self) -> Grid:
        return Grid(self.table.orientation, *self.table.tile)

    def parts(self) -> dict[Key, Tables]:
        """The map's shared table and each machine's own, by key, where they are written."""
        tables = written(self.document)
        found = {(*root, *self.key): look_up(own, self.key) for root, own in roots(tables).items()}
        return {key: part for key, part in found.items() if isinstance(part, dict)}

    def inside(self, cells: Iterable[Cell]) -> list[Cell]:
        columns, rows = self.size
        return [(x, y) for x, y in cells if 0 <= x < columns and 0 <= y < rows]

    # Cells

    def paint(self, layer: str, cells: Iterable[Cell], image: int) -> None:
        """Give cells one of the sheet's images, or `EMPTY`."""
        old = self.table.layers[layer]
        new = [list(row) for row in old]
        for x, y in self.inside(cells):
            new[y][x] = image
        key = self.document.key_to_edit((*self.key, "layers", layer))
        name = "Erase cells" if image == EMPTY else "Paint cells"
        commit(self.document, name, put_cells(self.document.toml, key, old, new))

    def region(self, layer: str, start: Cell) -> list[Cell]:
        """The cells that a flood fill reaches: those like `start`, joined to it by edges."""
        rows, grid, (columns, height) = self.table.layers[layer], self.grid, self.size
        found = self.inside([start])
        seen = set(found)
        for cell in found:
            a, b = grid.to_axes(cell)
            for step in _EDGES:
                x, y = near = grid.from_axes((a + step[0], b + step[1]))
                if near not in seen and 0 <= x < columns and 0 <= y < height:
                    seen.add(near)
                    if rows[y][x] == rows[start[1]][start[0]]:
                        found.append(near)
        return found

    def pick(self, layer: str, cell: Cell) -> tuple[str, int] | None:
        """The layer and the image on a cell: this layer's, or else the top one that has any."""
        layers = self.table.layers
        for x, y in self.inside([cell]):
            for name in layer, *reversed(layers):
                if layers[name][y][x] != EMPTY:
                    return name, layers[name][y][x]
        return None

    def block(self, cells: Iterable[Cell], blocked: bool) -> None:
        before, chosen = self.table.blocked, dict.fromkeys(self.inside(cells))
        kept = [cell for cell in before if cell not in chosen]
        after = list(dict.fromkeys([*before, *chosen])) if blocked else kept
        if after != before:
            name = "Block cells" if blocked else "Open cells"
            self.set(name, "blocked", [list(cell) for cell in after])

    def set_listed(self, field: str, what: int | str, listed: bool) -> None:
        """Put an image or a layer in one of `LAYER_LISTS`, or take it out."""
        before = getattr(self.table, field)
        if listed != (what in before):
            after = [*before, what] if listed else [each for each in before if each != what]
            self.set(f"Set {field}", field, after)

    def set(self, name: str, field: str, value: Any) -> None:
        key = self.document.key_to_edit((*self.key, field))
        commit(self.document, name, put(self.document.toml, key, value))

    # Layers

    def add_layer(self) -> str:
        """Add an empty layer, and return its name."""
        layers = self._written_layers()
        name = unique_name("layer", [name for own in layers.values() for name in own])
        text, shared = self.document.toml, layers.get((*self.key, "layers"))
        for key, own in layers.items():
            columns, rows = size = _size(next(iter(own.values())))
            if not shared or own is shared or size != _size(next(iter(shared.values()))):
                text = put(text, (*key, name), [[EMPTY] * columns] * rows)
        commit(self.document, "Add layer", text)
        return name

    def remove_layer(self, layer: str) -> None:
        if len(self.table.layers) == 1:
            raise InputError("a map needs a layer", fix="Add another first.")
        text = self._relisted(self.document.toml, layer, None)
        for key, own in self._written_layers().items():
            if layer in own:
                text = put(text, (*key, layer), None)
        commit(self.document, "Remove layer", text)

    def rename_layer(self, layer: str, name: str) -> None:
        if name == layer:
            return
        layers = self._written_layers()
        if not name.strip() or any(name in own for own in layers.values()):
            raise InputError(f'the layer cannot be called "{name}"', fix="Use a new name.")
        text = self._relisted(self.document.toml, layer, name)
        for key, own in layers.items():
            before, text = text, toml_text.rename(text, (*key, layer), name)
            if layer in own and text == before:
                raise InputError(f'"{layer}" is in an inline table', fix="Rename it in the file.")
        commit(self.document, "Rename layer", text)

    def move_layer(self, layer: str, by: int) -> None:
        """Exchange a layer with the one above it (1) or below it (-1), if there is one."""
        names = list(self.table.layers)
        if not 0 <= (place := names.index(layer) + by) < len(names):
            return
        layers = self._written_layers()
        # The table that first names a layer decides its place.
        homes = {
            next(key for key in self._in_use(layers) if name in layers[key])
            for name in (layer, names[place])
        }
        if len(homes) > 1:
            cause = "a layer that only one machine has stays above the shared ones"
            raise InputError(cause, fix="Move it into the shared table first.")
        key = homes.pop()
        text = swap_layers(self.document.toml, key, layers[key], layer, names[place])
        commit(self.document, "Move layer", text)

    def _in_use(self, layers: dict[Key, Any]) -> list[Key]:
        machine = self.document.source.scenario.machine
        return [key for key in layers if key[0] != "on" or key[1] == machine]

    def _written_layers(self) -> dict[Key, dict[str, Rows]]:
        parts = self.parts().items()
        return {(*key, "layers"): part["layers"] for key, part in parts if part.get("layers")}

    def _relisted(self, text: str, layer: str, name: str | None) -> str:
        """The text with a layer renamed in the map's lists, or with None, taken out."""
        for (key, part), field in itertools.product(self.parts().items(), LAYER_LISTS):
            listed = part.get(field, [])
            listed = listed if isinstance(listed, list) else [listed]
            if layer in listed:
                renamed = [name if each == layer else each for each in listed]
                text = put(text, (*key, field), [each for each in renamed if each is not None])
        return text


def _size(rows: Rows) -> tuple[int, int]:
    return len(rows[0]), len(rows)
