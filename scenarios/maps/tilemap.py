"""A map of cells in layers, which can be changed while a scene runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, cast

import numpy as np

from beamcore.errors import InputError, did_you_mean
from scenarios.assets.pictures import Picture
from scenarios.assets.sheets import Sheet
from scenarios.maps.grid import Cell, Grid, Point
from scenarios.maps.layers import Backdrop, Cells, Layer
from scenarios.maps.objects import MapObject, Standing
from scenarios.maps.paths import find_path
from scenarios.maps.textures import Texture, check_tile_size, number_of, stated_enterable
from scenarios.maps.view import MapPicture

MAX_LAYERS = 256
MAX_CELLS = 1 << 22  # read from one file, or filled at once
MAX_MAP_SIDE = 1 << 20  # cells; also how far the first cell may be from (0, 0)


class TileMap(MapPicture):
    """A named map. A layer is given by its name or its number, and a texture by its number."""

    def __init__(
        self,
        name: str,
        size: tuple[int, int],
        tile_size: tuple[int, int] = (64, 32),
        *,
        textures: Sheet | Iterable[Picture | Texture] = (),
        layers: Iterable[str] = ("ground",),
        orientation: str = "isometric",
        stagger_axis: str = "y",
        stagger_index: str = "odd",
        render_order: str = "right-down",
        first_cell: Cell = (0, 0),
    ) -> None:
        _check_size(size, first_cell)
        grid = Grid(orientation, *tile_size, stagger_axis, stagger_index, render_order)
        super().__init__(grid, (*first_cell, *size))
        self.name = name
        self.properties: dict[str, Any] = {}
        self.background: tuple[int, int, int] | None = None  # the backdrop, unless one is set
        self.notices: list[str] = []  # features of its file that neither machine shows
        self._overrides: dict[Cell, bool] = {}
        self._empty_enterable = False
        self.edits = 0  # goes up whenever what blocks actors may have changed
        self.platforms: list[str | int] = []  # the names and texture numbers that are one-way
        self.shapes_block = True  # whether collision shapes are enough to make a tile solid
        if isinstance(textures, Sheet):
            textures = [Picture(image, textures.palette) for image in textures.images]
        for texture in textures:
            self.add_texture(texture)
        for layer in layers:
            self.add_layer(layer)

    @property
    def textures(self) -> Mapping[int, Texture]:
        """The textures, by number."""
        return MappingProxyType(self.atlas.textures)

    def add_texture(self, texture: Picture | Texture) -> int:
        """Add a texture, and return its number."""
        if isinstance(texture, Picture):
            texture = Texture(texture)
        check_tile_size(*texture.picture.pixels.shape[::-1])
        return self.atlas.add(texture)

    def reserve(self, textures: Iterable[int]) -> None:
        """Put the colours of textures that will be used later into the palette now."""
        for texture in textures:
            self.atlas.stamp(self.atlas.code(texture))

    def add_layer(
        self,
        name: str,
        *,
        offset: Point = (0, 0),
        standing: bool = False,
        enterable: bool | None = None,
        visible: bool = True,
    ) -> int:
        """Add an empty layer on top, and return its number."""
        layer = Layer(name, (offset[0], offset[1]), visible, standing, enterable)
        self.append_layer(layer, Cells(self.grid, self.atlas))
        self.reframe(offset)
        return len(self._layers) - 1

    def change_layer(
        self,
        layer: int | str,
        *,
        visible: bool | None = None,
        standing: bool | None = None,
        overhead: bool | None = None,
    ) -> None:
        """Show or hide a layer, make its cells stand or lie flat, or put it over the actors."""
        number = self._number(layer)
        old = self._layers[number]
        if standing:
            self._cells(layer)
        self._layers[number] = replace(
            old,
            visible=old.visible if visible is None else visible,
            standing=old.standing if standing is None else standing,
            overhead=old.overhead if overhead is None else overhead,
        )
        self._changed(None)

    def resize(self, columns: int, rows: int) -> None:
        """Resize from the first cell. New cells are empty, and anything left outside is lost."""
        x, y = self._bounds[:2]
        _check_size((columns, rows), (x, y))
        inside = [map_object for map_object in self.objects if self.contains(map_object.cell)]
        self._bounds = x, y, columns, rows
        for cells in self._contents:
            if isinstance(cells, Cells):
                cells.crop(x + columns, y + rows)
        self._overrides = {at: flag for at, flag in self._overrides.items() if self.contains(at)}
        for map_object in inside:
            if not self.contains(map_object.cell):
                self._objects.remove(map_object)
        self.edits += 1
        self.reframe()

    def get(self, cell: Cell, layer: int | str = 0) -> int | None:
        """A cell's texture, if it has one."""
        code = self._cells(layer).get(*cell)
        return number_of(code) if code else None

    def set(self, cell: Cell, texture: int | None, layer: int | str = 0, *, flip: str = "") -> None:
        """Give a cell a texture. `flip` has any of the letters x, y and d (the diagonal)."""
        x, y = self._inside(cell)
        cells = self._cells(layer)
        old, new = cells.get(x, y), 0 if texture is None else self.atlas.code(texture, flip)
        if old == new:
            return
        cells.put(x, y, new)
        self.edits += 1
        stamps = [self.atlas.stamps[code] for code in (old, new) if code]
        left, top = min(stamp.left for stamp in stamps), min(stamp.top for stamp in stamps)
        right, bottom = max(stamp.right for stamp in stamps), max(stamp.bottom for stamp in stamps)
        dx, dy = self._layers[self._number(layer)].offset
        x, y = self.grid.corner((x, y))
        self._changed((x + dx + left, y + dy + self.grid.height + top, right - left, bottom - top))

    def remove(self, cell: Cell, layer: int | str = 0) -> None:
        """Empty a cell."""
        self.set(cell, None, layer)

    def fill(self, textures: int | Sequence[Sequence[int]], layer: int | str = 0) -> None:
        """Give all cells one texture, or each its own from rows of numbers; -1 is an empty cell."""
        x, y, columns, rows = self._bounds
        if columns * rows > MAX_CELLS:
            cause = f"{columns}x{rows} cells are more than the limit of {MAX_CELLS:,}"
            raise InputError(cause, fix="Make the map smaller.")
        if not isinstance(textures, int | np.integer) and (
            len(textures) != rows or any(len(row) != columns for row in textures)
        ):
            cause = f"the cells are not {rows} rows of {columns}, as the map's size says"
            raise InputError(cause, fix="Write -1 for an empty cell.")
        numbers = np.broadcast_to(textures, (rows, columns))
        self.reserve(number for number in np.unique(numbers).tolist() if number != -1)
        self._cells(layer)
        self._contents[self._number(layer)] = cells = Cells(self.grid, self.atlas)
        cells.put_block(x, y, numbers.astype(np.int64) + 1)
        self.edits += 1
        self._changed(None)

    def enterable(self, cell: Cell) -> bool:
        """Whether an actor may walk onto a cell.

        The first to say so decides: `set_enterable`, the objects on it, then from the top layer
        down, its texture and that layer. If none does, any cell that has a texture is enterable.
        """
        x, y = cell
        if not self.contains(cell):
            return False
        if (x, y) in self._overrides:
            return self._overrides[x, y]
        for map_object in reversed(self._objects.by_cell.get((x, y), ())):
            if (stated := stated_enterable(map_object.properties)) is not None:
                return stated
        ground = False
        for layer, cells in zip(reversed(self._layers), reversed(self._contents), strict=True):
            if isinstance(cells, Cells) and (code := cells.get(x, y)):
                for stated in (self.atlas.enterable[number_of(code)], layer.enterable):
                    if stated is not None:
                        return stated
                ground = True
        return ground or self._empty_enterable

    @property
    def empty_enterable(self) -> bool:
        """Whether cells with no texture are open, as the air of a side view is."""
        return self._empty_enterable

    @empty_enterable.setter
    def empty_enterable(self, enterable: bool) -> None:
        self._empty_enterable = enterable
        self.edits += 1

    def tiles_at(self, cell: Cell) -> list[tuple[Layer, int]]:
        """The layers that have a tile on a cell, from the bottom up, each with the tile's code."""
        return [
            (layer, code)
            for layer, cells in zip(self._layers, self._contents, strict=True)
            if isinstance(cells, Cells) and (code := cells.get(*cell))
        ]

    def make_solid(self, what: str | int, *, one_way: bool = False) -> None:
        """Block a texture, or every layer, tile and object of this name, class or property."""
        textures = [n for n, it in self.textures.items() if what in (n, *it.labels)]
        layers = [n for n, layer in enumerate(self._layers) if what in layer.labels]
        objects = self.find_objects(what) if isinstance(what, str) else ()
        if isinstance(what, int):
            self.atlas.code(what)  # refuses a texture that is not there
        elif not (what and (textures or layers or objects)):
            cause = f'the map has no layer, class or object "{what}"'
            raise InputError(cause, fix=did_you_mean(what, self.labels()))
        self.edits += 1
        if one_way:
            self.platforms.append(what)
            return
        self.atlas.enterable.update(dict.fromkeys(textures, False))
        for number in layers:
            self._layers[number] = replace(self._layers[number], enterable=False)
        for thing in objects:
            cast(dict[str, Any], thing.properties)["enterable"] = False

    def override(self, cell: Cell) -> bool | None:
        """What `set_enterable` has said about a cell."""
        return self._overrides.get(cell)

    def set_enterable(self, cell: Cell, enterable: bool | None) -> None:
        """Open or block a cell, whatever is on it; None undoes that."""
        self.edits += 1
        if enterable is None:
            self._overrides.pop(self._inside(cell), None)
        else:
            self._overrides[self._inside(cell)] = enterable

    def path(
        self, start: Cell, goal: Cell, *, diagonal: bool = True, nearest: bool = False
    ) -> list[Cell] | None:
        """The shortest walk, without `start`, that cuts no corner; None if there is none.

        With `nearest`, a goal out of reach gives the walk that ends closest to it.
        """
        ends = (start[0], start[1]), (goal[0], goal[1])
        return find_path(self.grid, self.enterable, *ends, diagonal, nearest)

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The objects, in the order they were added."""
        return tuple(self._objects.sprites)

    def find_objects(self, name: str) -> tuple[MapObject, ...]:
        """The objects of this name, class or layer, or for which this property is true."""
        return tuple(each for each in self.objects if name in each.labels)

    def labels(self) -> list[str]:
        """The words by which a scenario can point at its objects, textures and layers."""
        parts: list[MapObject | Texture | Layer]
        parts = [*self.objects, *self.textures.values(), *self._layers]
        return list(dict.fromkeys(label for part in parts for label in part.labels if label))

    def grid_outline(self, thing: MapObject) -> tuple[tuple[float, float], ...]:
        """An object's corners in grid pixels. One that is not from Tiled fills its cell's box."""
        (x, y), (width, height) = self.grid.corner(thing.cell), self.tile_size
        return thing.outline or ((x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def object_outline(self, thing: MapObject) -> list[tuple[float, float]]:
        """The corners of an object, or the points of its line, in pixels."""
        return [(x + self.origin[0], y + self.origin[1]) for x, y in self.grid_outline(thing)]

    def object_box(self, thing: MapObject) -> tuple[float, float, float, float]:
        """The left, top, width and height of the box around an object."""
        xs, ys = zip(*self.object_outline(thing), strict=True)
        return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)

    def objects_at(self, cell: Cell) -> tuple[MapObject, ...]:
        """The objects that stand on a cell or cover it."""
        return tuple(self._objects.by_cell.get((cell[0], cell[1]), ()))

    def add_object(
        self,
        name: str,
        cell: Cell,
        *,
        type: str = "",
        texture: int | None = None,
        flip: str = "",
        properties: Mapping[str, Any] | None = None,
    ) -> MapObject:
        """Put an object on a cell. It takes the type and properties that its texture has."""
        cell = self._inside(cell)
        if texture is None:
            return self.place_object(
                MapObject(name, type, cell, (cell,), None, dict(properties or {}))
            )
        stamp = self.atlas.stamp(self.atlas.code(texture, flip))
        kind = self.atlas.textures[texture]
        merged = {**kind.properties, **(properties or {})}
        map_object = MapObject(name, type or kind.type, cell, (cell,), texture, merged)
        x, y = self.grid.corner(cell)
        place = x + stamp.left, y + self.grid.height + stamp.top
        return self.place_object(
            map_object, Standing(stamp.pixels, *place, self.grid.centre(cell)[1], map_object)
        )

    def remove_object(self, thing: MapObject) -> None:
        """Take an object off the map."""
        self.edits += 1
        if sprite := self._objects.remove(thing):
            self._changed(sprite.rect)

    def hide_object(self, thing: MapObject) -> None:
        """Stop drawing a tile object, which stays on the map as a marker."""
        if sprite := self._objects.hide(thing):
            self._changed(sprite.rect)

    def place_object(self, map_object: MapObject, sprite: Standing | None = None) -> MapObject:
        """Add a finished object, whose sprite is in grid pixels."""
        stated_enterable(map_object.properties)  # a bad value is refused now, not in mid-walk
        self._objects.add(map_object, sprite)
        self.edits += 1
        if sprite:
            self._changed(sprite.rect)
        return map_object

    def append_layer(self, layer: Layer, content: Cells | Backdrop) -> None:
        """Add a finished layer on top."""
        if len(self._layers) >= MAX_LAYERS:
            cause = f"the map has more layers than the limit of {MAX_LAYERS}"
            raise InputError(cause, fix="Merge some of them.")
        self._layers.append(layer)
        self._contents.append(content)
        self.edits += 1

    def _cells(self, layer: int | str) -> Cells:
        content = self._contents[self._number(layer)]
        if not isinstance(content, Cells):
            cause = f'layer "{layer}" is an image layer, which has no cells'
            raise InputError(cause, fix="Name a tile layer.")
        return content

    def _inside(self, cell: Cell) -> Cell:
        if not self.contains(cell):
            x, y, columns, rows = self._bounds
            span = f"({x}, {y}) to ({x + columns - 1}, {y + rows - 1})"
            cause = f'cell {tuple(cell)} is outside the map "{self.name}", which runs from {span}'
            raise InputError(cause, fix="Choose another cell, or resize the map first.")
        return int(cell[0]), int(cell[1])


def _check_size(size: tuple[int, int], first_cell: Cell) -> None:
    if min(size) < 1 or max(size) > MAX_MAP_SIDE:
        cause = f"the map's size is {size[0]}x{size[1]} cells"
        raise InputError(cause, fix=f"Each must be from 1 to {MAX_MAP_SIDE:,}.")
    if max(map(abs, first_cell)) > MAX_MAP_SIDE:
        cause = f"the map starts at cell {first_cell}, and the limit is {MAX_MAP_SIDE:,} each way"
        raise InputError(cause, fix="Move it closer to (0, 0).")
