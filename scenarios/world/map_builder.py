"""Making a map from its table: read from Tiled, or held by the scenario itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scenarios.format.scene import MapTable
from scenarios.maps.tilemap import TileMap
from scenarios.world.catalogue import look_up

if TYPE_CHECKING:
    from scenarios.world.world import World


def build_map(name: str, table: MapTable, place: tuple[str, ...], world: World) -> TileMap:
    source = world.source
    if (table.file is None) == (not table.layers):
        fix = 'Give either file = "level.tmx", or a sheet and layers.'
        cause = "it has both a file and layers" if table.file else "it has no cells"
        raise source.error(place, cause, fix)
    if table.file is None:
        tilemap = _held(name, table, place, world)
    else:
        from scenarios.maps.tiled import read_tiled

        with source.at(*place, "file"):
            tilemap = read_tiled(source.file(table.file))
    with source.at(*place, "standing"):
        for layer in table.standing:
            tilemap.change_layer(layer, standing=True)
    with source.at(*place, "blocked"):
        for cell in table.blocked:
            tilemap.set_enterable(cell, False)
    if table.follow is not None:
        with source.at(*place, "follow"):
            world.expect_actor(table.follow)
    for notice in tilemap.notices:
        world.notices.add(notice)
    return tilemap


def _held(name: str, table: MapTable, place: tuple[str, ...], world: World) -> TileMap:
    from scenarios.assets.pictures import Picture
    from scenarios.maps.textures import Texture

    source = world.source
    if table.sheet is None:
        raise source.error(place, "its cells have no textures", 'Add sheet = "name".')
    rows = next(iter(table.layers.values()))
    with source.at(*place, "sheet"):
        sheet = look_up("sheet", table.sheet, world.catalogue.sheets)
    textures = [
        Texture(Picture(pixels, sheet.palette), properties={"solid": number in table.solid})
        for number, pixels in enumerate(sheet.images)
    ]
    with source.at(*place):
        tilemap = TileMap(
            name,
            (len(rows[0]) if rows else 0, len(rows)),
            table.tile,
            textures=textures,
            layers=table.layers,
            orientation=table.orientation,
        )
        tilemap.reserve(range(len(textures)))
    for layer, cells in table.layers.items():
        with source.at(*place, "layers", layer):
            tilemap.fill(cells, layer)
    return tilemap
