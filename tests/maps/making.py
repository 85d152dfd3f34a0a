"""Small Tiled files for tests, and a map's picture with its standing things."""

import base64
import gzip
import json
import shutil
import zlib

import numpy as np
import pytest
from PIL import Image

from beamcore.errors import InputError
from scenarios.maps.tiled import read_tiled
from scenarios.maps.tiled.cells import zstd

COLOURS = np.array([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)], np.uint8)
CELLS = np.array([[1, 2, 0], [3, 4, 1]])
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
TILESET = '<tileset firstgid="1" name="t" tilewidth="8" tileheight="8">{}</tileset>'
IMAGE = '<image source="tiles.png"/>'


def save_tiles(path):
    """Four plain tiles of 8x8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(COLOURS[None].repeat(8, 0).repeat(8, 1)).save(path, "PNG")


def packed(cells, compression):
    return base64.b64encode(PACKERS[compression](np.asarray(cells, "<u4").tobytes())).decode()


def layer(data="1,2,0,\n3,4,1", form='encoding="csv"', size=(3, 2), more="", inside=""):
    head = f'<layer name="ground" width="{size[0]}" height="{size[1]}" {more}>'
    return f"{head}{inside}\n<data {form}>\n{data}\n</data>\n</layer>\n"


def properties(**values):
    items = "".join(f'<property name="{name}" value="{it}"/>' for name, it in values.items())
    return f"<properties>{items}</properties>"


def tmx(folder, body=None, tileset=None, **attributes):
    save_tiles(folder / "tiles.png")
    usual = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    head = " ".join(f'{name}="{value}"' for name, value in (usual | attributes).items())
    inside = f"{tileset or TILESET.format(IMAGE)}\n{layer() if body is None else body}"
    path = folder / "level.tmx"
    path.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>\n{inside}</map>\n', "utf-8"
    )
    return path


def tmj(folder, *layers, **keys):
    save_tiles(folder / "tiles.png")
    tileset = {"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}
    usual = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8}
    ground = {"type": "tilelayer", "name": "ground", "width": 3, "height": 2}
    layers = [ground | it for it in layers or [{"data": CELLS.ravel().tolist()}]]
    path = folder / "level.tmj"
    path.write_text(json.dumps(usual | {"tilesets": [tileset], "layers": layers} | keys, indent=1))
    return path


def shown(tilemap, left, top, width, height):
    """The slots of `paint`, with `standing` over them."""
    slots = tilemap.paint(left, top, width, height)
    for thing in tilemap.standing(left, top, width, height):
        ys, xs = thing.pixels.nonzero()
        x, y = xs + thing.left - left, ys + thing.top - top
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        slots[y[inside], x[inside]] = thing.pixels[ys, xs][inside]
    return slots


def assert_is_the_usual_map(path):
    tilemap = read_tiled(path)
    expected = np.vstack([(0, 0, 0), COLOURS])[CELLS].repeat(8, 0).repeat(8, 1)
    assert np.array_equal(tilemap.palette[tilemap.paint(0, 0, 24, 16)], expected)
    return tilemap


def assert_refused(path, words):
    with pytest.raises(InputError, match=words) as caught:
        read_tiled(path)
    assert caught.value.file
    assert caught.value.fix


def unblended(path, scratch):
    """Where Tiled's picture of a `staggered` sample has no soft edge."""
    # The same map, with solid pixels white and soft ones black, shows it.
    with Image.open(path.with_name("dirt_atlas.png")) as atlas:
        alpha = np.asarray(atlas.convert("RGBA"))[..., 3]
    marks = np.uint8(255) * np.dstack([alpha == 255, alpha > 0])
    Image.fromarray(marks).save(scratch / "dirt_atlas.png")
    marked = read_tiled(scratch / shutil.copy(path, scratch))
    return marked.palette[marked.paint(0, 0, *marked.pixel_size), 0] == 255
