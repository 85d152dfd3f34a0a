"""Makes a `TileMap` of a parsed Tiled map."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.documents import expecting
from scenarios.maps.grid import Rect
from scenarios.maps.layers import CHUNK, Backdrop, Cells, Layer
from scenarios.maps.objects import MapObject, Standing, check_object_count
from scenarios.maps.textures import (
    Texture,
    check_tile_size,
    number_of,
    stated_enterable,
    stated_flag,
)
from scenarios.maps.tiled import model
from scenarios.maps.tiled.nodes import Notices
from scenarios.maps.tiled.objects import ObjectPlacer, nearest_pixel
from scenarios.maps.tiled.parser import A_MAP, Parser
from scenarios.maps.tiled.stacking import stacked
from scenarios.maps.tiled.tilesets import Tilesets, summary
from scenarios.maps.tilemap import TileMap

MAX_LAYER_OFFSET = 1 << 20
MAX_PARALLAX = 1000

_FAR_BEHIND = -(1 << 30)
_NO_TINT = (None, (255, 255, 255, 255))


@dataclass(frozen=True)
class _Source:
    """A layer of the file, with what its groups pass down to it."""

    own: model.Layer
    layer: Layer
    offset: tuple[float, float]  # not rounded

    @property
    def place(self) -> str:
        return f'layer "{self.layer.name}"'


def read_tiled(path: Path, *, any_tile_size: bool = False, side_view: bool = False) -> TileMap:
    """A map, named after its file. Tiles in use that are past the limit are refused last.

    An orthogonal side view has no depth, so its tile objects lie flat unless their layer stands.
    """
    notices = Notices()
    parsed = Parser(notices).read_map(path)
    with expecting(A_MAP, path):
        sources = list(_flatten(parsed.layers, Layer(""), (0, 0), path, notices))
        tilemap = _empty_map(parsed, sources)
        tilesets = Tilesets(tilemap.atlas, parsed.tilesets, notices)
        object_layers = []
        for source in sources:
            tilemap.reframe(source.offset)
            with expecting(A_MAP, path, source.place):
                if source.own.kind == "layer":
                    _add_cells(tilemap, tilesets, source)
                elif source.own.kind == "imagelayer":
                    _add_image(tilemap, tilesets, source, parsed.size[1], notices)
                else:
                    object_layers.append((source, len(tilemap.layers)))
        flat = side_view and parsed.orientation == "orthogonal"
        _add_objects(tilemap, tilesets, object_layers, path, notices, flat)
        if not any_tile_size:
            _check_tiles(tilemap)
    tilemap.notices = notices.lines
    return tilemap


def _flatten(
    layers: list[model.Layer],
    group: Layer,
    offset: tuple[float, float],
    path: Path,
    notices: Notices,
) -> Iterator[_Source]:
    """The layers from the bottom up, without their groups."""
    for own in layers:
        if own.kind == "imagelayer" and own.image is None:
            continue
        place = f'layer "{own.name}"'
        x, y = offset[0] + own.offset[0], offset[1] + own.offset[1]
        with expecting(A_MAP, path, place):
            layer = _within(group, own, x, y)
        effects = {
            "opacity": own.opacity < 1,
            "tint": own.tint not in _NO_TINT,
            f'blend mode "{own.blend_mode:.60}"': own.blend_mode != "normal",
        }
        for effect, asked in effects.items():
            if asked and layer.visible:
                notices.add(f"the {effect} of {place} is ignored")
        if own.kind == "group":
            yield from _flatten(own.layers, layer, (x, y), path, notices)
        else:
            yield _Source(own, layer, (x, y))


def _within(group: Layer, own: model.Layer, x: float, y: float) -> Layer:
    """A layer's settings combined with its group's. (x, y) is the sum of their offsets."""
    if max(abs(x), abs(y)) > MAX_LAYER_OFFSET:
        cause = f"its offset is ({x:g}, {y:g}), and the limit is {MAX_LAYER_OFFSET:,}"
        raise InputError(cause, fix="Move it closer.")
    standing, enterable = stated_flag(own.properties, "standing"), stated_enterable(own.properties)
    overhead = stated_flag(own.properties, "overhead")
    parallax = group.parallax[0] * own.parallax[0], group.parallax[1] * own.parallax[1]
    if max(map(abs, parallax)) > MAX_PARALLAX:
        cause = f"its parallax is {max(parallax, key=abs):g}, and the limit is {MAX_PARALLAX:,}"
        raise InputError(cause, fix="A factor of 1 moves with the camera.")
    return Layer(
        own.name,
        (nearest_pixel(x), nearest_pixel(y)),
        group.visible and own.visible and own.opacity > 0,
        group.standing if standing is None else standing,
        group.enterable if enterable is None else enterable,
        {**group.properties, **own.properties},
        parallax,
        group.overhead if overhead is None else overhead,
    )


def _empty_map(parsed: model.Map, sources: list[_Source]) -> TileMap:
    bounds = _used_chunks(sources) if parsed.infinite else (0, 0, *parsed.size)
    tilemap = TileMap(
        parsed.path.stem,
        bounds[2:],
        parsed.tile_size,
        layers=(),
        orientation=parsed.orientation,
        stagger_axis=parsed.stagger_axis,
        stagger_index=parsed.stagger_index,
        render_order=parsed.render_order,
        first_cell=bounds[:2],
    )
    tilemap.properties, tilemap.parallax_origin = parsed.properties, parsed.parallax_origin
    if (colour := parsed.background) and colour.alpha:
        red, green, blue = (round(part * colour.alpha / 255) for part in colour[:3])  # over black
        tilemap.background = red, green, blue
    return tilemap


def _used_chunks(sources: list[_Source]) -> Rect:
    """Tiled's picture of an infinite map is the box around its chunks that hold a tile."""
    xs, ys = [], []
    for source in sources:
        left, top = source.own.position  # a layer's chunks move with it
        for x, y, codes in source.own.blocks:
            rows, columns = codes.nonzero()
            if len(rows):
                across, down = (columns.min(), columns.max()), (rows[0], rows[-1])
                xs += [left + (x - left + int(cell)) // CHUNK * CHUNK for cell in across]
                ys += [top + (y - top + int(cell)) // CHUNK * CHUNK for cell in down]
    if not xs:
        return 0, 0, 1, 1
    x, y = min(xs), min(ys)
    return x, y, max(xs) - x + CHUNK, max(ys) - y + CHUNK


def _add_cells(tilemap: TileMap, tilesets: Tilesets, source: _Source) -> None:
    cells = Cells(tilemap.grid, tilemap.atlas)
    left, top, columns, rows = tilemap.bounds
    for x, y, codes in source.own.blocks:
        for code in np.unique(codes[codes != 0]).tolist():
            tilesets.texture(code)
        if tilemap.grid.orientation == "orthogonal":  # Tiled's picture ends with the map's cells
            codes = codes[max(top - y, 0) : max(top + rows - y, 0)]
            codes = codes[:, max(left - x, 0) : max(left + columns - x, 0)]
            x, y = max(x, left), max(y, top)
        cells.put_block(x, y, codes)
    tilemap.append_layer(source.layer, cells)


def _add_image(
    tilemap: TileMap, tilesets: Tilesets, source: _Source, rows: int, notices: Notices
) -> None:
    """An image layer starts at the corner of the map as its file sizes it, even if infinite."""
    assert source.own.image
    picture = tilesets.picture(source.own.image)
    if isinstance(picture, InputError):
        if source.layer.visible:
            raise picture
        notices.add(f"the hidden {source.place} is left out: {summary(picture)}")
        return
    height, width = picture.pixels.shape
    left = tilemap.grid.extent((0, 0, 1, rows))[0]
    stamp = tilemap.atlas.prepare(Texture(picture, (left, height)))
    across, down = source.own.repeat
    backdrop = Backdrop(stamp, (width if across else 0, height if down else 0))
    tilemap.append_layer(replace(source.layer, standing=False), backdrop)


def _add_objects(
    tilemap: TileMap,
    tilesets: Tilesets,
    object_layers: list[tuple[_Source, int]],
    path: Path,
    notices: Notices,
    flat: bool,
) -> None:
    """Each object layer comes with the number of the first tile or image layer above it."""
    check_object_count(sum(len(source.own.objects) for source, _ in object_layers))
    placer = ObjectPlacer(tilemap.grid, tilemap.atlas, tilesets)
    map_objects: list[MapObject] = []
    drawn: list[Standing] = []  # in Tiled's order
    for source, above in object_layers:
        sprites = []
        for item in source.own.objects:
            place = f"{source.place}, object {item.id or ''}"
            with expecting(A_MAP, path, place), np.errstate(invalid="raise", over="raise"):
                map_object, sprite = placer.place(item, source.layer)
            map_objects.append(map_object)
            if sprite:
                under = range(above, len(tilemap.layers))
                layer = source.layer
                sprite = sprite._replace(
                    under=under, parallax=layer.parallax, overhead=layer.overhead
                )
                if flat and not layer.standing:
                    # Only a sprite can be translucent.
                    sprite = sprite._replace(flat=sprite.opacity == 1, depth=_FAR_BEHIND)
                if sprite.is_scenery and not sprite.overhead:
                    sprite = sprite._replace(depth=_FAR_BEHIND)
                sprites.append((item.shape.y, sprite))
            if item.shape.kind == "text" and item.visible and source.layer.visible:
                notices.add(f"the text objects of {source.place} are not drawn")
        if source.own.sorted_by_y:
            sprites.sort(key=lambda pair: pair[0])
        drawn += [sprite for _, sprite in sprites]
    by_object = {sprite.source: sprite for sprite in stacked(drawn)}
    for map_object in map_objects:
        tilemap.place_object(map_object, by_object.get(map_object))


def _check_tiles(tilemap: TileMap) -> None:
    x, y, columns, rows = tilemap.bounds
    context = f"the map was read ({columns}x{rows} cells from ({x}, {y})), but "
    for code in tilemap.atlas.stamps:
        height, width = tilemap.textures[number_of(code)].picture.pixels.shape
        check_tile_size(width, height, context)
    check_tile_size(*tilemap.tile_size, context)
