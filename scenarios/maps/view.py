"""A map as a backend reads it: its picture, its depth-sorted sprites, and what has changed."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import numpy as np

from beamcore.errors import InputError, did_you_mean
from scenarios.maps.animation import Clock, Phase, frame_at
from scenarios.maps.grid import Cell, Grid, Point, Rect, around
from scenarios.maps.layers import Backdrop, Cells, Layer
from scenarios.maps.objects import ObjectIndex, Standing
from scenarios.maps.textures import Atlas

_LOGGED_CHANGES = 256
_MARGIN = 64  # sprites are cached this far around the view, for reuse while it scrolls


class MapPicture:
    """The read-only base of `TileMap`. Pixels are those of Tiled's own picture of the map."""

    def __init__(self, grid: Grid, bounds: Rect) -> None:
        self.grid = grid
        self._bounds = bounds
        self.atlas = Atlas()
        self._layers: list[Layer] = []
        self._contents: list[Cells | Backdrop] = []
        self._objects = ObjectIndex()
        self._margins = (0, 0, 0, 0)  # what layer offsets add: left, top, right, bottom
        self._damage: deque[Rect] = deque(maxlen=_LOGGED_CHANGES)
        self._gathered: tuple[Rect, list[tuple[int, int, int, int, Standing]]] | None = None
        self._cut_outs: dict[tuple[int, bytes], np.ndarray] = {}
        self._gathered_without: Collection[int] = ()
        self.parallax_origin: tuple[float, float] = (0, 0)
        self.phase: Phase = {}  # of the animated tiles
        self.version = 0
        self.layout_version = 0  # counts the changes to more than a few cells
        self.reframe()

    @property
    def bounds(self) -> Rect:
        """The first cell's x and y, and the numbers of columns and rows."""
        return self._bounds

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self._bounds[2:]

    @property
    def tile_size(self) -> tuple[int, int]:
        """A cell's width and height in pixels."""
        return self.grid.width, self.grid.height

    @property
    def layers(self) -> tuple[Layer, ...]:
        """The layers, from the bottom up."""
        return tuple(self._layers)

    @property
    def palette(self) -> np.ndarray:
        """The colours of the textures used so far. It only grows, and slot 0 is transparent."""
        return self.atlas.palette

    def slot(self, colour: tuple[int, int, int]) -> int:
        """Where a colour of the tiles is in `palette`."""
        found = np.flatnonzero((self.palette[1:] == colour).all(axis=1))
        if not len(found):
            fix = "Give the red, green and blue of a pixel of its tiles, from 0 to 255."
            raise InputError(f"the map has no colour {colour}", fix=fix)
        return int(found[0]) + 1

    def aligned_camera(self, width: int, height: int) -> Point:
        """The top left of a screen of this size from which parallax moves no layer."""
        is_diamond = self.grid.orientation == "isometric"
        left = self.grid.extent((0, 0, 1, self.size[1]))[0] if is_diamond else 0
        x, y = map(round, self.parallax_origin)
        return self.origin[0] + left + x - width // 2, self.origin[1] + y - height // 2

    def animate(self, milliseconds: int) -> None:
        """Put the animated tiles on the frames that show at this time."""
        if not self.atlas.clocks:
            return
        phase = {clock: frame_at(clock, milliseconds) for clock in self.atlas.clocks}
        if phase != self.phase:
            self.phase, self._gathered = phase, None

    def content(self, layer: int) -> Cells | Backdrop:
        """A layer's cells or picture, in grid pixels."""
        return self._contents[layer]

    def layer_box(self, layer: int) -> Rect | None:
        """A rectangle around what a layer draws, if anything."""
        box, (x, y) = self._contents[layer].box(), self._layer_origin(layer)
        return (box[0] + x, box[1] + y, *box[2:]) if box else None

    def animated_in(self, area: Rect, layer: int) -> Iterator[tuple[Clock, Rect]]:
        """The animated tiles of a layer that may show in an area."""
        cells, (dx, dy) = self._contents[layer], self._layer_origin(layer)
        if isinstance(cells, Cells):
            for _, stamp, x, y in cells.touching((area[0] - dx, area[1] - dy, *area[2:])):
                if clock := self.atlas.clock(stamp.pixels):
                    height, width = stamp.pixels.shape
                    yield clock, (x + dx + stamp.left, y + dy + stamp.top, width, height)

    def object_sprites(self) -> list[Standing]:
        """The sprites of all the objects that show."""
        return [sprite.moved(self.origin) for sprite in self._objects.sprites.values() if sprite]

    def _layer_origin(self, layer: int) -> Point:
        x, y = self._layers[layer].offset
        return x + self.origin[0], y + self.origin[1]

    def contains(self, cell: Cell) -> bool:
        """Whether a cell is within the map."""
        x, y, columns, rows = self._bounds
        return x <= cell[0] < x + columns and y <= cell[1] < y + rows

    def cell_corner(self, cell: Cell) -> Point:
        """The top left of the box around a cell."""
        x, y = self.grid.corner(cell)
        return x + self.origin[0], y + self.origin[1]

    def cell_centre(self, cell: Cell) -> Point:
        """Where the feet of an actor on this cell are."""
        x, y = self.grid.centre(cell)
        return x + self.origin[0], y + self.origin[1]

    def cell_at(self, x: float, y: float) -> Cell:
        """The cell under a pixel, which may be outside the map."""
        return self.grid.cell_at(x - self.origin[0], y - self.origin[1])

    def centred_camera(self, width: int, height: int) -> Point:
        """The top left of a screen of this size that has the cells in its middle."""
        left, top, across, down = self.cells_box
        return left + across // 2 - width // 2, top + down // 2 - height // 2

    def paint(
        self,
        left: int,
        top: int,
        width: int,
        height: int,
        layers: Iterable[int | str] | None = None,
        phase: Phase | None = None,
    ) -> np.ndarray:
        """Any rectangle as uint16 slots: of `layers`, or of those that show and do not stand."""
        if layers is None:
            numbers = self._flat_layers()
        else:
            numbers = [self._number(layer) for layer in layers]
        canvas = np.zeros((height, width), np.uint16)
        for number in numbers:
            self.draw(canvas, int(left), int(top), number, self.phase if phase is None else phase)
        return canvas

    def draw(self, canvas: np.ndarray, left: int, top: int, layer: int, phase: Phase) -> None:
        """Draw a layer over a canvas whose top left is at this pixel."""
        x, y = self._layer_origin(layer)
        self._contents[layer].draw(canvas, left - x, top - y, phase)

    def standing(
        self, left: int, top: int, width: int, height: int, without: Collection[int] = ()
    ) -> list[Standing]:
        """The sprites in a rectangle, from back to front, but not the cells of some layers."""
        x, y = int(left) // _MARGIN * _MARGIN, int(top) // _MARGIN * _MARGIN
        window = x, y, width + _MARGIN, height + _MARGIN
        if (
            self._gathered is None
            or self._gathered[0] != window
            or self._gathered_without != without
        ):
            sprites = self.sprites_in(window, self.phase, without)
            self._gathered = window, [(*sprite.rect, sprite) for sprite in sprites]
            self._gathered_without = without
        right, bottom = left + width, top + height
        return [
            sprite
            for x, y, w, h, sprite in self._gathered[1]
            if left - w < x < right and top - h < y < bottom
        ]

    def damage_since(self, version: int) -> list[Rect] | None:
        """The rectangles that have changed since `version`, or None if all may have."""
        count = self.version - version
        if not 0 <= count <= len(self._damage):
            return None
        return list(islice(reversed(self._damage), count))

    def sprites_in(
        self, window: Rect, phase: Phase, without: Collection[int] = ()
    ) -> list[Standing]:
        """As `standing`, but at any phase, and with some that are just outside."""
        left, top = window[0] - self.origin[0], window[1] - self.origin[1]
        rise = self.grid.height - self.grid.height // 2
        sprites = []
        for number, (layer, cells) in enumerate(zip(self._layers, self._contents, strict=True)):
            if (
                layer.standing
                and layer.visible
                and isinstance(cells, Cells)
                and number not in without
            ):
                dx, dy = layer.offset
                for cell, stamp, x, y in cells.touching((left - dx, top - dy, *window[2:])):
                    place = x + dx + stamp.left, y + dy + stamp.top
                    sprites.append(Standing(stamp.pixels, *place, y - rise, (number, cell)))
        sprites += self._objects.near((left, top, *window[2:]))
        if self.atlas.animations:
            sprites = [self._animated(sprite, phase) for sprite in sprites]
        sprites = self._uncovered([sprite.moved(self.origin) for sprite in sprites])
        return sorted(sprites, key=lambda sprite: sprite.depth)

    def objects_in(self, area: Rect, phase: Phase) -> list[Standing]:
        """The whole sprites of the objects that may show in an area, in Tiled's drawing order."""
        near = self._objects.near((area[0] - self.origin[0], area[1] - self.origin[1], *area[2:]))
        return [self._animated(sprite, phase).moved(self.origin) for sprite in near]

    def all_sprites(self, phase: Phase, without: Collection[int] = ()) -> list[Standing]:
        """As `sprites_in`, for the whole map."""
        standing = [
            n for n, layer in enumerate(self._layers) if layer.standing and n not in without
        ]
        boxes = [*map(self.layer_box, standing), *(each.rect for each in self.object_sprites())]
        return self.sprites_in(around(boxes), phase, without)

    def _animated(self, sprite: Standing, phase: Phase) -> Standing:
        if frame := self.atlas.frame(sprite.pixels, phase):
            return sprite._replace(pixels=frame.pixels, clock=self.atlas.clock(sprite.pixels))
        return sprite

    def _flat_layers(self) -> list[int]:
        return [n for n, layer in enumerate(self._layers) if layer.visible and not layer.standing]

    def _covering_layers(self) -> list[int]:
        """The flat layers that are behind the sprites, and move with them."""
        layers = self._layers
        return [
            n
            for n in self._flat_layers()
            if layers[n].parallax == (1, 1) and not layers[n].overhead
        ]

    def _uncovered(self, sprites: list[Standing]) -> list[Standing]:
        """Sprites show over all flat layers, so cut out of each what the layers above it draw."""
        covered = [sprite.rect for sprite in sprites if sprite.under]
        if not covered:
            return sprites
        left, top = (min(rect[axis] for rect in covered) for axis in (0, 1))
        right, bottom = (max(rect[axis] + rect[axis + 2] for rect in covered) for axis in (0, 1))
        covers: dict[range, np.ndarray] = {}
        shown = []
        for sprite in sprites:
            if not sprite.under:
                shown.append(sprite)
                continue
            if sprite.under not in covers:
                above = [number for number in self._covering_layers() if number in sprite.under]
                area = left, top, right - left, bottom - top
                covers[sprite.under] = self.paint(*area, above, {}) != 0
            x, y, width, height = sprite.rect
            cover = covers[sprite.under][y - top :, x - left :][:height, :width]
            if (pixels := self._cut_out(sprite.pixels, cover)).any():
                shown.append(sprite._replace(pixels=pixels))
        return shown

    def _cut_out(self, pixels: np.ndarray, cover: np.ndarray) -> np.ndarray:
        """Clear the covered pixels. Equal results share one array, as `Standing` requires."""
        hidden = cover & (pixels != 0)
        if not hidden.any():
            return pixels
        key = id(pixels), np.packbits(hidden).tobytes()
        if key not in self._cut_outs:
            self._cut_outs[key] = np.where(hidden, 0, pixels)
            self._cut_outs[key].flags.writeable = False  # so a copy of the run keeps its id
        return self._cut_outs[key]

    def _number(self, layer: int | str) -> int:
        names = [each.name for each in self._layers]
        if layer in names:
            return names.index(str(layer))
        if isinstance(layer, str):
            raise InputError(f'the map has no layer "{layer}"', fix=did_you_mean(layer, names))
        if not 0 <= layer < len(names):
            fix = f"They run from 0 to {len(names) - 1}." if names else "Add one first."
            raise InputError(f"the map has no layer {layer}", fix=fix)
        return layer

    def _changed(self, rect: Rect | None) -> None:
        """Log a rectangle of grid pixels, or None for everything."""
        self.version += 1
        self._gathered = None
        if rect is None:
            self._damage.clear()
            self.layout_version += 1
        else:
            self._damage.append((rect[0] + self.origin[0], rect[1] + self.origin[1], *rect[2:]))

    def reframe(self, offset: tuple[float, float] = (0, 0)) -> None:
        """Fit the picture around the cells and one more layer offset."""
        x, y = offset
        needed = np.ceil([-x, -y, x, y]).astype(int).tolist()
        before, above, after, below = map(max, self._margins, needed)
        self._margins = before, above, after, below
        left, top, width, height = self.grid.extent(self._bounds)
        self.origin: Point = before - left, above - top  # all pixels move as this does
        #: The pixels of the cells, without what layer offsets add.
        self.cells_box: Rect = before, above, width, height
        self.pixel_size = before + width + after, above + height + below
        self._changed(None)
