"""Each limit of maps, just under and just over."""

import numpy as np
import pytest
from PIL import Image

from beamcore.errors import InputError
from scenarios.assets.pictures import Picture, unpack
from scenarios.maps import objects, paths, textures
from scenarios.maps.tiled import builder, nodes, parser, read_tiled, tilesets
from scenarios.maps.tiled import objects as tiled_objects
from scenarios.maps.tilemap import MAX_CELLS, MAX_LAYERS, MAX_MAP_SIDE, TileMap
from tests.maps.making import IMAGE, TILESET, assert_refused, layer, packed, tmx


def things(*items):
    return f"<objectgroup>{''.join(items)}</objectgroup>"


def one_tileset(folder, size, tile):
    Image.new("P", size).save(folder / "big.png")
    head = f'<tileset firstgid="1" tilewidth="{tile[0]}" tileheight="{tile[1]}">'
    return f'{head}<image source="big.png"/></tileset>'


def file_bytes(folder, count):
    path = tmx(folder)
    path.write_bytes(path.read_bytes().ljust(count))
    return path


def cells(folder, count):
    size = 2048, -(-count // 2048)
    data = layer(packed(np.zeros(size), "zlib"), 'encoding="base64" compression="zlib"', size)
    return tmx(folder, data, width=size[0], height=size[1])


def art_pixels(folder, count):
    Image.new("P", (4096, 4096)).save(folder / "big.png")
    sources = [f'"big.png" trans="00000{n}"' for n in range(count >> 24)]
    sets = [TILESET.format(f"<image source={it}/>") for it in sources]
    sets += [TILESET.format(IMAGE)] * (count & 1)
    return tmx(folder, "", "".join(sets).replace('"8"', '"256"'))


def polygon(folder, count):
    points = " ".join(f"{n % 24},{n % 16}" for n in range(count))
    return tmx(folder, things(f'<object><polygon points="{points}"/></object>'))


LIMITS = {
    "file bytes": (nodes.MAX_MAP_BYTES, file_bytes),
    "cells": (MAX_CELLS, cells),
    "art pixels": (tilesets.MAX_MAP_ART_PIXELS, art_pixels),
    "polygon points": (tiled_objects.MAX_POLYGON_POINTS, polygon),
    "elements": (nodes.MAX_ELEMENTS, lambda at, n: tmx(at, "<a/>" * (n - 6))),
    "tilesets": (parser.MAX_TILESETS, lambda at, n: tmx(at, tileset=TILESET.format(IMAGE) * n)),
    "side": (MAX_MAP_SIDE, lambda at, n: tmx(at, width=n)),
    "layers": (MAX_LAYERS, lambda at, n: tmx(at, layer() * n)),
    "nested groups": (MAX_LAYERS, lambda at, n: tmx(at, "<group>" * n + "</group>" * n)),
    "layer offset": (builder.MAX_LAYER_OFFSET, lambda at, n: tmx(at, layer(more=f'offsetx="{n}"'))),
    "grid size": (textures.MAX_TILE_SIDE, lambda at, n: tmx(at, tileheight=n)),
    "tile size": (
        textures.MAX_TILE_SIDE,
        lambda at, n: tmx(at, tileset=one_tileset(at, (32, n), (8, n))),
    ),
    "tile offset": (
        textures.MAX_TILE_OFFSET,
        lambda at, n: tmx(at, tileset=TILESET.format(f'<tileoffset x="{n}" y="0"/>{IMAGE}')),
    ),
    "tiles": (
        tilesets.MAX_TEXTURES,
        lambda at, n: tmx(at, tileset=one_tileset(at, (n, 1), (1, 1))),
    ),
    "objects": (objects.MAX_OBJECTS, lambda at, n: tmx(at, things("<object/>" * n))),
    "object side": (
        tiled_objects.MAX_OBJECT_SIDE,
        lambda at, n: tmx(at, things(f'<object gid="1" width="{n}" height="8"/>')),
    ),
    "area cells": (
        tiled_objects.MAX_AREA_CELLS,
        lambda at, n: tmx(at, things(f'<object width="{8 * n - 1}" height="1"/>')),
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_file_at_the_limit_is_read_and_one_past_it_refused(name, tmp_path):
    limit, make = LIMITS[name]
    assert read_tiled(make(tmp_path, limit)).name == "level"
    assert_refused(make(tmp_path, limit + 1), f"{limit:,}")


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_bomb_is_not_unpacked(compression, tmp_path):
    data = packed(np.zeros(1 << 22, "<u4"), compression)
    assert_refused(
        tmx(tmp_path, layer(data, f'encoding="base64" compression="{compression}"')), "more"
    )


def test_an_xml_entity_bomb(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    path = tmp_path / "level.tmx"
    path.write_text(f'<!DOCTYPE map [<!ENTITY e0 "0123456789">{entities}]><map>&e10;</map>')
    assert_refused(path, "XML is broken")


def test_json_nested_without_end(tmp_path):
    (tmp_path / "level.tmj").write_text('{"layers":' + "[" * 200_000)
    assert_refused(tmp_path / "level.tmj", "JSON")


def test_colours():
    limit = textures.MAX_MAP_COLOURS
    palette = unpack(np.arange(limit + 2))
    most = Picture(np.arange(limit + 1).reshape(256, 256), palette)
    tilemap = TileMap("m", (1, 1), textures=[most, Picture(np.array([[limit + 1]]), palette)])
    tilemap.set((0, 0), 0)
    with pytest.raises(InputError, match=f"{limit:,}"):
        tilemap.set((0, 0), 1)
    assert tilemap.get((0, 0)) == 0


def test_filling():
    dot = Picture(np.ones((1, 1), int), np.eye(3))
    tilemap = TileMap("m", (2048, MAX_CELLS // 2048), textures=[dot])
    tilemap.fill(0)
    assert tilemap.get((2047, 2047)) == 0
    tilemap.resize(2049, 2048)
    with pytest.raises(InputError, match=f"{MAX_CELLS:,}"):
        tilemap.fill(0)


def test_a_search_gives_up_at_its_limit():
    limit = paths.MAX_PATH_CELLS
    tilemap = TileMap("m", (limit + 1, 1), textures=[Picture(np.ones((1, 1), int), np.eye(3))])
    tilemap.fill(0)
    assert len(tilemap.path((0, 0), (limit - 1, 0))) == limit - 1
    assert tilemap.path((0, 0), (limit, 0)) is None
