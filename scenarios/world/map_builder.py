"""Making a map from its table: read from Tiled, or written in the scenario itself."""

from scenarios.assets.pictures import Picture
from scenarios.format.reader import Source
from scenarios.format.scenario import has_gravity
from scenarios.format.scene import MapTable
from scenarios.maps.textures import Texture
from scenarios.maps.tilemap import TileMap
from scenarios.world.catalogue import Catalogue, look_up


def build_map(
    name: str, table: MapTable, place: tuple[str, ...], source: Source, catalogue: Catalogue
) -> TileMap:
    if (table.file is None) == (not table.layers):
        fix = 'Give either file = "level.tmx", or a sheet and layers.'
        cause = "it has both a file and layers" if table.file else "it has no cells"
        raise source.error(place, cause, fix)
    if table.file is None:
        tilemap = _inline_map(name, table, place, source, catalogue)
    else:
        from scenarios.maps.tiled import read_tiled

        with source.at(*place, "file"):
            tilemap = read_tiled(source.file(table.file), side_view=has_gravity(source.scenario))
    with source.at(*place, "standing"):
        for layer in table.standing:
            tilemap.change_layer(layer, standing=True)
    for key, one_way in ("solid", False), ("platforms", True):
        with source.at(*place, key):
            for what in getattr(table, key):
                # A map that the scenario holds has always let `solid` name spare numbers.
                if table.file or isinstance(what, str) or what in tilemap.textures:
                    tilemap.make_solid(what, one_way=one_way)
    tilemap.shapes_block = not table.solid
    side_view = has_gravity(source.scenario) or bool(table.file and table.solid)
    open_by_default = side_view and tilemap.grid.orientation == "orthogonal"
    tilemap.empty_enterable = table.empty == "open" if table.empty else open_by_default
    with source.at(*place, "overhead"):
        for layer in table.overhead:
            tilemap.change_layer(layer, overhead=True)
    with source.at(*place, "blocked"):
        for cell in table.blocked:
            tilemap.set_enterable(cell, False)
    return tilemap


def _inline_map(
    name: str, table: MapTable, place: tuple[str, ...], source: Source, catalogue: Catalogue
) -> TileMap:
    if table.sheet is None:
        raise source.error(place, "its cells have no textures", 'Add sheet = "name".')
    rows = next(iter(table.layers.values()))
    with source.at(*place, "sheet"):
        sheet = look_up("sheet", table.sheet, catalogue.sheets)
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
