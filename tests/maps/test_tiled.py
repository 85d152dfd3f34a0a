"""Tiled's files: encodings, ways of saving, objects, properties and faults."""

import base64
import json
import unicodedata
from pathlib import Path

import pytest

from scenarios.maps.tiled import read_tiled
from tests.assets.making import TEXT_FORMS, mangled, survives
from tests.maps.making import (
    CELLS,
    IMAGE,
    PACKERS,
    TILESET,
    assert_is_the_usual_map,
    assert_refused,
    layer,
    packed,
    properties,
    save_tiles,
    tmj,
    tmx,
)

TSX = '<tileset name="t" tilewidth="8" tileheight="8">\n{}\n</tileset>\n'
LINK = '<tileset firstgid="1" source="{}"/>'
OBJECTS = f"""<objectgroup name="things">
<object id="1" name="start" type="spawn" x="12" y="4"><point/></object>
<object id="2" name="pond" x="0" y="8" width="16" height="8">{properties(solid="true")}</object>
<object id="3" name="tree" gid="2" x="16" y="16" width="8" height="8"/>
<object id="4" name="wedge" x="0" y="0"><polygon points="0,0 20,0 0,20"/></object>
<object id="5" name="ring" x="0" y="0" width="24" height="8"><ellipse/></object>
</objectgroup>
"""


@pytest.mark.parametrize("compression", PACKERS)
def test_base64_with_each_compression(compression, tmp_path):
    data = packed(CELLS, compression)
    form = {"encoding": "base64", "compression": compression}
    attributes = " ".join(f'{name}="{value}"' for name, value in form.items())
    assert_is_the_usual_map(tmx(tmp_path, layer(data, attributes)))
    assert_is_the_usual_map(tmj(tmp_path, {"data": data} | form))


def test_a_zstd_frame_that_states_no_size(tmp_path):
    raw = CELLS.astype("<u4").tobytes()
    frame = b"\x28\xb5\x2f\xfd\x00\x00" + (len(raw) << 3 | 1).to_bytes(3, "little") + raw
    form = 'encoding="base64" compression="zstd"'
    assert_is_the_usual_map(tmx(tmp_path, layer(base64.b64encode(frame).decode(), form)))


def test_cells_as_xml_elements(tmp_path):
    tiles = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in CELLS.ravel())
    assert_is_the_usual_map(tmx(tmp_path, layer(tiles, "")))


@pytest.mark.parametrize("compression", PACKERS)
def test_an_infinite_map_keeps_its_negative_cells(compression, tmp_path):
    data, form = packed(CELLS, compression), {"encoding": "base64", "compression": compression}
    chunk = f'<chunk x="-16" y="-32" width="3" height="2">{data}</chunk>'
    for path in (
        tmx(tmp_path, layer(chunk, f'encoding="base64" compression="{compression}"'), infinite=1),
        tmj(
            tmp_path,
            {"chunks": [{"x": -16, "y": -32, "width": 3, "height": 2, "data": data}]} | form,
            infinite=True,
        ),
    ):
        tilemap = assert_is_the_usual_map(path)
        assert (tilemap.bounds, tilemap.get((-15, -31))) == ((-16, -32, 16, 16), 3)


@pytest.mark.parametrize("form", TEXT_FORMS)
@pytest.mark.parametrize("suffix", ["tsx", "tsj"])
def test_files_as_editors_save_them(form, suffix, tmp_path):
    tileset = tmp_path / f"t.{suffix}"
    as_json = json.dumps({"tilewidth": 8, "tileheight": 8, "image": "tiles.png"}, indent=1)
    tileset.write_bytes(TEXT_FORMS[form](TSX.format(IMAGE) if suffix == "tsx" else as_json))
    for path in (
        tmx(tmp_path, tileset=LINK.format(tileset.name)),
        tmj(tmp_path, tilesets=[{"firstgid": 1, "source": tileset.name}]),
    ):
        path.write_bytes(TEXT_FORMS[form](path.read_text()))
        assert_is_the_usual_map(path)


def test_names_as_other_systems_write_them(tmp_path, monkeypatch):
    art, maps = tmp_path / "Mi arte", tmp_path / "maps"
    save_tiles(art / "img" / unicodedata.normalize("NFD", "CAMIÓN.PNG"))
    (art / "Set.TSX").write_text(TSX.format(r'<image source="IMG\camión.png"/>'), "utf-8")
    link = LINK.format(r"..\mi arte\set.tsx")
    tmx(maps, layer(form='encoding="CSV"'), link, orientation="Orthogonal").rename(maps / "Ñ 1.TMX")
    monkeypatch.chdir(art)
    assert assert_is_the_usual_map(Path("../maps/Ñ 1.TMX")).name == "Ñ 1"


def test_a_picture_that_came_from_another_computer_is_found_beside_the_map(tmp_path):
    tileset = TILESET.format('<image source="C:/Users/me/art/tiles.png"/>')
    assert_is_the_usual_map(tmx(tmp_path, tileset=tileset))
    assert "C:/Users/me/art/tiles.png" in read_tiled(tmp_path / "level.tmx").notices[0]


def test_a_collection_of_images_and_a_second_tileset(tmp_path):
    tiles = "".join(
        f'<tile id="{n}" x="{8 * n}" y="0" width="8" height="8">{IMAGE}</tile>' for n in (0, 1)
    )
    second = TILESET.format(IMAGE).replace('firstgid="1"', 'firstgid="9"')
    assert_is_the_usual_map(tmx(tmp_path, layer("1,2,0,11,12,9"), TILESET.format(tiles) + second))


def test_objects_and_their_cells(tmp_path):
    tilemap = read_tiled(tmx(tmp_path, layer() + OBJECTS))
    assert {thing.name: thing.cells for thing in tilemap.objects} == {
        "start": ((1, 0),),
        "pond": ((0, 1), (1, 1)),
        "tree": ((2, 1),),
        "wedge": ((0, 0), (1, 0), (0, 1)),
        "ring": ((0, 0), (1, 0), (2, 0)),
    }
    assert tilemap.objects[0].type == "spawn"
    assert [tilemap.enterable((x, 1)) for x in range(3)] == [False, False, True]
    (tree,) = tilemap.standing(0, 0, 24, 16)
    assert (tree.rect, tree.depth) == ((16, 8, 8, 8), 12)


def test_isometric_objects_are_measured_along_the_axes(tmp_path):
    body = '<objectgroup><object x="16" y="0" width="8" height="16"/></objectgroup>'
    tilemap = read_tiled(tmx(tmp_path, body, orientation="isometric", tilewidth=16))
    assert tilemap.objects[0].cells == ((2, 0), (2, 1))


def test_json_objects(tmp_path):
    life = [{"name": "life", "type": "int", "value": 3}]
    things = [
        {"name": "orc", "type": "foe", "gid": 2, "x": 8, "y": 8, "properties": life},
        {"name": "spot", "point": True, "x": 20, "y": 12},
    ]
    orc, spot = read_tiled(tmj(tmp_path, {"type": "objectgroup", "objects": things})).objects
    assert (orc.type, orc.cell, orc.texture, orc.properties) == ("foe", (1, 0), 1, {"life": 3})
    assert spot.cell == (2, 1)


def test_a_template_gives_what_the_object_leaves_out(tmp_path):
    (tmp_path / "t.tsx").write_text(TSX.format(IMAGE))
    (tmp_path / "orc.tx").write_text(
        f'<template>{LINK.format("t.tsx")}<object name="orc" type="foe" gid="3" width="8" '
        f'height="8">{properties(life=3, speed=1)}</object></template>'
    )
    own = f'<object template="orc.tx" x="8" y="16">{properties(life=9)}</object>'
    tilemap = read_tiled(tmx(tmp_path, f"<objectgroup>{own}</objectgroup>"))
    (orc,) = tilemap.objects
    assert (orc.name, orc.type, orc.cell) == ("orc", "foe", (1, 1))
    assert orc.properties == {"life": "9", "speed": "1"}
    assert tilemap.palette[tilemap.standing(0, 0, 24, 16)[0].pixels[0, 0]].tolist() == [0, 0, 255]


def test_properties_of_the_map_tiles_and_groups(tmp_path):
    tileset = TILESET.format(f'{IMAGE}<tile id="1">{properties(Walkable="No")}</tile>')
    body = f"{properties(music='sea')}<group>{properties(standing='true')}{layer()}</group>"
    tilemap = read_tiled(tmx(tmp_path, body, tileset))
    assert tilemap.properties == {"music": "sea"}
    assert tilemap.layers[0].standing
    assert [tilemap.enterable((x, 0)) for x in range(3)] == [True, False, False]


def test_what_cannot_be_shown_gives_a_notice(tmp_path):
    tilemap = read_tiled(tmx(tmp_path, layer(more='opacity="0.5" parallaxx="2" parallaxy="2"')))
    assert [notice.split()[1] for notice in tilemap.notices] == ["opacity"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"body": layer("1,2,3")}, 'layer "ground": 3x2 cells need 6 tiles, but it has 3'),
        ({"body": layer("1,2,3,4,5,1")}, "tile 5"),
        ({"body": layer("1,2,3,4,x,1")}, "'x'"),
        ({"body": layer("AAAA", 'encoding="base64" compression="lzma"')}, "lzma"),
        ({"body": layer("AAAA", 'encoding="base64" compression="zlib"')}, "damaged"),
        ({"body": layer(inside=properties(solid="maybe"))}, '"solid" is "maybe"'),
        ({"body": "<layer>"}, "line 4: the XML is broken"),
        ({"tileset": LINK.format("gone.tsx")}, "gone.tsx"),
        ({"tileset": TILESET.format('<image source="tile.png"/>')}, 'mean "tiles.png"'),
        ({"tileset": TILESET.format('<image source="art/gone.png"/>')}, "art/gone.png"),
        ({"orientation": "hexagonal"}, "hexagonal"),
        ({"width": 0}, "0x2"),
        ({"tilewidth": 0}, "0x8"),
    ],
)
def test_faults_are_named(change, words, tmp_path):
    assert_refused(tmx(tmp_path, **change), words)


def test_a_tileset_is_not_a_map(tmp_path):
    (tmp_path / "t.tsx").write_text(TSX.format(IMAGE))
    assert_refused(tmp_path / "t.tsx", "a tileset, not a Tiled map")


@pytest.mark.parametrize("kind", ["objects", "json", "zlib", "zstd"])
def test_mangled_maps_give_a_map_or_a_message(kind, tmp_path):
    if kind == "objects":
        backdrop = f'<imagelayer name="sky" offsetx="2" repeatx="1">{IMAGE}</imagelayer>'
        path = tmx(tmp_path, backdrop + layer(more='offsety="-4"') + OBJECTS)
    elif kind == "json":
        things = [{"gid": 2, "x": 8, "y": 8, "width": 16, "height": 8, "rotation": 90}]
        path = tmj(tmp_path, {"data": [1] * 6}, {"type": "objectgroup", "objects": things})
    else:
        chunk = f'<chunk x="-16" y="0" width="3" height="2">{packed(CELLS, kind)}</chunk>'
        path = tmx(tmp_path, layer(chunk, f'encoding="base64" compression="{kind}"'), infinite=1)

    def use():
        tilemap = read_tiled(path)
        view = *tilemap.centred_camera(32, 32), 32, 32
        tilemap.paint(*view), tilemap.standing(*view), tilemap.path((0, 0), (1, 1))

    assert {survives(use) for _ in mangled(path)} == {True, False}
