"""Tiled's less usual attributes: a stored case of each, and another of the same kind."""

import base64
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import scenarios
from scenarios.maps.shapes import Shape
from scenarios.maps.tiled import read_tiled
from scenarios.maps.tiled.vocabulary import KNOWN
from tests.assets.making import mangled, survives
from tests.maps.making import (
    COLOURS,
    IMAGE,
    TILESET,
    assert_is_the_usual_map,
    assert_refused,
    layer,
    properties,
    shown,
    tmj,
    tmx,
)
from tests.maps.test_samples import assert_shows

CASES = Path(__file__).parents[1] / "data" / "faults" / "tiled"
LETTERS = {(0, 0, 0): ".", **dict(zip(map(tuple, COLOURS.tolist()), "RGBY", strict=True))}


def case(name):
    return read_tiled(CASES / name / "m.tmx")


def things(*items, more=""):
    return f"<objectgroup {more}>{''.join(f'<object {it}/>' for it in items)}</objectgroup>"


def letters(tilemap):
    """The colour in the middle of each 8x8 square, row by row."""
    colours = tilemap.palette[shown(tilemap, 0, 0, *tilemap.pixel_size)[4::8, 4::8]]
    return " ".join("".join(LETTERS[tuple(it)] for it in row) for row in colours.tolist())


def embedded(folder, kind):
    tmx(folder)
    Image.open(folder / "tiles.png").save(data := io.BytesIO(), kind)
    text = base64.encodebytes(data.getvalue()).decode()
    return f'<image format="{kind}"><data encoding="base64">\n{text}</data></image>'


def screen(folder, text, machine="gba"):
    (folder / "s.toml").write_text(text)
    run = scenarios.load(folder / "s.toml", machine=machine)
    run.step(1)
    return run


@pytest.mark.parametrize("path", sorted(CASES.glob("*/m.tiled.png")), ids=lambda it: it.parent.name)
def test_the_picture_is_tileds(path):
    tilemap, expected = case(path.parent.name), np.asarray(Image.open(path).convert("RGBA"))
    assert (tilemap.pixel_size, tilemap.notices) == (expected.shape[1::-1], [])
    if path.parent.name == "object-layer-offset":  # Tiled outlines the wall
        expected = expected[:, :22]
    assert_shows(tilemap, expected)


def test_objects_block_where_their_layer_puts_them(tmp_path):
    tilemap = case("object-layer-offset")
    blocked = [(x, y) for x in range(4) for y in range(4) if not tilemap.enterable((x, y))]
    assert blocked == [(2, 2), (3, 2)]
    inner = things('gid="1" x="8" y="8"', 'x="0" y="0"', more='offsety="4"')
    body = f'<group offsetx="8">{inner}</group>'
    tilemap = read_tiled(tmx(tmp_path, body, orientation="isometric", tilewidth=16))
    assert [thing.cell for thing in tilemap.objects] == [(1, 0), (1, 0)]
    (look,) = tilemap.standing(0, 0, 99, 99)
    assert look.depth == tilemap.cell_centre((1, 0))[1]


def test_a_layer_covers_the_objects_below_it_while_it_shows(tmp_path):
    rug = things('gid="4" x="0" y="8" width="24" height="8"')
    tilemap = read_tiled(tmx(tmp_path, rug + layer("0,2,0,0,0,0")))
    assert letters(tilemap) == "YGY ..."
    tilemap.set((2, 0), 0)
    assert letters(tilemap) == "YGR ..."
    tilemap.change_layer("ground", visible=False)
    assert letters(tilemap) == "YYY ..."


TABLE, CUP, FAR = 'gid="1" y="16" width="8" height="16"', 'gid="2" y="8"', 'gid="3" x="16" y="8"'


@pytest.mark.parametrize(
    ("body", "expected", "depths"),
    [
        (things(TABLE, CUP, FAR), "R.B R..", [4, 4, 12]),
        (things(TABLE, CUP, FAR, more='draworder="index"'), "G.B R..", [4, 12, 12]),
        (things(TABLE) + things(CUP, FAR), "G.B R..", [4, 12, 12]),
    ],
)
def test_objects_overlap_in_tileds_order(body, expected, depths, tmp_path):
    tilemap = read_tiled(tmx(tmp_path, body))
    assert letters(tilemap) == expected
    assert [look.depth for look in tilemap.standing(0, 0, 24, 16)] == depths
    assert [thing.texture for thing in tilemap.objects] == [0, 1, 2]


def test_a_layers_own_position(tmp_path):
    moved = read_tiled(tmj(tmp_path, {"data": [1, 2, 3, 4, 1, 2], "x": -1, "y": 1}))
    assert (letters(moved), moved.get((0, 1)), moved.get((-1, 1))) == ("... GB.", 1, None)
    for more, expected in ('x="8"', ".RGB ...."), ('x="16" offsetx="8"', ".RGB ...."):
        assert letters(read_tiled(tmx(tmp_path, f"<imagelayer {more}>{IMAGE}</imagelayer>"))) == (
            expected
        )


def test_embedded_pictures(tmp_path):
    tilemap = case("embedded-image")
    first = np.asarray(Image.open(CASES / "embedded-image" / "t.png").convert("RGB"))[:, :8]
    assert np.array_equal(tilemap.palette[tilemap.paint(8, 8, 8, 8)], first)
    image = embedded(tmp_path, "bmp")
    assert_is_the_usual_map(tmx(tmp_path, tileset=TILESET.format(image)))
    tile = TILESET.format(f'<tile id="0" x="16" width="8" height="8">{image}</tile>')
    body = f"<imagelayer>{image}</imagelayer>{layer('0,0,0,1,0,0')}"
    assert letters(read_tiled(tmx(tmp_path, body, tile))) == "RGB B.."


def test_jpeg_pictures(tmp_path):
    tilemap = case("jpeg")
    first = np.asarray(Image.open(CASES / "jpeg" / "t.jpg").convert("RGB"))[:, :8]
    assert np.array_equal(tilemap.palette[tilemap.paint(0, 0, 8, 8)], first)
    sky = read_tiled(tmx(tmp_path, f"<imagelayer>{embedded(tmp_path, 'jpeg')}</imagelayer>"))
    assert sky.paint(0, 0, 32, 8).all()


def test_the_background_colour_is_the_backdrop_unless_one_is_set(tmp_path):
    stored = f"maps.day.file = {json.dumps(str(CASES / 'background-colour' / 'm.tmx'))}\n"
    tmx(tmp_path, backgroundcolor="#ff00ff00")
    (tmp_path / "s.py").write_text("def play(stage):\n yield\n stage.map = stage.maps['night']\n")
    run = screen(tmp_path, f'script = "s.py"\n{stored}maps.night.file = "level.tmx"')
    assert np.abs(np.asarray(run.picture())[0, 0, :3] - np.array([0x30, 0x70, 0xF0])).max() < 8
    run.step(3)
    assert tuple(np.asarray(run.picture())[0, 0, :3]) == (0, 255, 0)
    run = screen(tmp_path, f'backdrop = "#ff0000"\n{stored}')
    assert tuple(np.asarray(run.picture())[0, 0, :3]) == (255, 0, 0)


def test_an_objects_opacity(tmp_path):
    assert case("object-opacity").standing(0, 0, 32, 32) == []
    tmx(tmp_path, layer("1,1,1,1,1,1") + things('gid="3" y="8" opacity="0.5"'))
    run = screen(tmp_path, 'map = { file = "level.tmx", camera = [0, 0] }')
    assert np.abs(np.asarray(run.picture())[4, 4, :3] - np.array([128, 0, 128])).max() < 8


def test_a_tile_object_can_keep_its_aspect(tmp_path):
    assert [look.rect for look in case("fillmode").standing(0, 0, 32, 32)] == [(12, 0, 8, 8)]
    tileset = TILESET.format(IMAGE).replace("name=", 'fillmode="preserve-aspect-fit" name=')
    tall = read_tiled(tmx(tmp_path, things('gid="1" y="32" width="16" height="32"'), tileset))
    assert [look.rect for look in tall.standing(0, 0, 32, 32)] == [(0, 8, 16, 16)]


def test_a_capsule_has_round_ends(tmp_path):
    tilemap = case("capsule")
    open_cells = [(x, y) for x in range(4) for y in range(4) if tilemap.enterable((x, y))]
    assert open_cells == [(0, 0), (0, 3), (3, 0), (3, 3)]
    pill = {"type": "objectgroup", "objects": [{"capsule": True, "width": 96, "height": 32}]}
    cells = read_tiled(tmj(tmp_path, pill)).objects[0].cells
    assert [x for x, y in cells if y == 0] == list(range(1, 11))
    assert len(cells) == 44


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"body": f'<group name="g" mode="add">{layer()}</group>'}, 'mode "add" of layer "g"'),
        ({"body": layer(more='tintcolor="#ff0000"')}, "tint"),
        ({"body": layer(more='blur="2"') * 2}, '"blur" in <layer>'),
        ({"body": "<lightlayer/>"}, '"lightlayer" in <map>'),
        ({"body": "<objectgroup><object><star/></object></objectgroup>"}, '"star" in <object>'),
        ({"body": "<objectgroup><object><text>a</text></object></objectgroup>"}, "text objects"),
        ({"body": things(more='draworder="random"')}, 'draworder="random"'),
        ({"body": '<imagelayer visible="0"><image source="a.png"/></imagelayer>'}, "a.png"),
        ({"tileset": TILESET.format(IMAGE).replace("name=", 'columns="2" name=')}, "2 columns"),
    ],
)
def test_what_is_not_honoured_gives_one_notice(change, words, tmp_path):
    (notice,) = read_tiled(tmx(tmp_path, **change)).notices
    assert words in notice


def test_notices_of_blend_modes_and_of_json(tmp_path):
    assert case("blend-mode").notices == ['the blend mode "multiply" of layer "shade" is ignored']
    notices = read_tiled(tmj(tmp_path, {"type": "light"}, fog=1)).notices
    assert [re.findall(r'"(\w+)"', it) for it in notices] == [["fog"], ["light"]]
    assert len(read_tiled(tmx(tmp_path, "".join(f"<a{n}/>" for n in range(999)))).notices) < 99


def test_the_docs_list_every_known_name():
    page = (Path(__file__).parents[2] / "docs" / "tiled.md").read_text("utf-8")
    assert set().union(*KNOWN.values()) <= set(re.findall(r"`(\w+)`", page))


def test_class_and_list_properties_are_the_same_from_xml_and_json(tmp_path):
    both = {"spawn": {"count": 3}, "target": 7}
    assert case("class-property").properties == both | {"waves": [1, 2], "note": "two\nlines"}
    as_json = read_tiled(CASES / "class-property" / "m.tmj")
    assert as_json.properties == both | {"item": {"name": "gem", "value": 5}}

    body = """<properties><property name="a" type="list"><item type="color" value="#80010203"/>
    <item type="class"><properties><property name="ink" type="color" value="#ff000000"/>
    <property name="on" type="list"><item type="bool" value="true"/></property></properties></item>
    </property><property name="b" type="class"/></properties>"""
    member = {"ink": "#ff000000", "on": [{"type": "bool", "value": True}]}
    items = [{"type": "color", "value": "#80010203"}, {"type": "class", "value": member}]
    listed = [{"name": "a", "type": "list", "value": items}, {"name": "b", "type": "class"}]
    expected = {"a": [(1, 2, 3, 128), {"ink": "#ff000000", "on": [True]}], "b": {}}
    assert read_tiled(tmx(tmp_path, body)).properties == expected
    assert read_tiled(tmj(tmp_path, properties=listed)).properties == expected


def test_json_from_before_tiled_1_2(tmp_path):
    tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}
    tileset |= {"tiles": {"0": {"type": "sand"}}, "tileproperties": {"1": {"solid": True}}}
    tilemap = read_tiled(tmj(tmp_path, tilesets=[tileset], properties={"lives": 3}))
    assert (tilemap.properties, tilemap.textures[0].type) == ({"lives": 3}, "sand")
    assert [tilemap.enterable((x, 0)) for x in range(2)] == [True, False]


@pytest.mark.parametrize(
    "broken",
    [
        '<tileset firstgid="5" source="gone.tsx"/>',
        TILESET.format('<image source="gone.png"/>').replace('"1"', '"5"'),
        TILESET.format('<tile id="0"><image source="gone.png"/></tile>').replace('"1"', '"5"'),
    ],
)
def test_a_broken_tileset_matters_only_if_it_is_used(broken, tmp_path):
    assert "automap-tiles.tsx" in case("unused-broken-tileset").notices[0]
    tilesets = TILESET.format(IMAGE) + broken
    assert "gone." in assert_is_the_usual_map(tmx(tmp_path, tileset=tilesets)).notices[0]
    assert_refused(tmx(tmp_path, layer("1,2,3,4,5,1"), tilesets), "gone")
    assert_refused(tmx(tmp_path, things('gid="5"'), tilesets), "gone")


def rich_map(folder):
    tile = f"""<tile id="0">{properties(solid="true")}
    <animation><frame tileid="2" duration="90"/><frame tileid="0" duration="30"/></animation>
    <objectgroup><object x="1" y="2"><polygon points="0,0 4,0 0,4"/></object></objectgroup>
    </tile>"""
    spot = things('id="7" x="1.5" y="2" width="3" height="4" rotation="30"', TABLE, CUP)
    ground = layer(more='parallaxx="0.5" x="1"')
    body = f'<group offsetx="8" parallaxx="0.5" parallaxy="2">{spot}{ground}</group>'
    tileset = TILESET.format(embedded(folder, "png") + tile)
    return tmx(folder, body, tileset, parallaxoriginx=5, backgroundcolor="#102030")


def test_animations_parallax_and_shapes_are_kept(tmp_path):
    tilemap = read_tiled(rich_map(tmp_path))
    texture, spot = tilemap.textures[0], tilemap.objects[0]
    frames = [(it.palette[it.pixels[0, 0]].tolist(), ms) for it, ms in texture.frames]
    assert frames == [([0, 0, 255], 90), ([255, 0, 0], 30)]
    assert texture.shapes == (Shape("polygon", 1, 2, points=((0, 0), (4, 0), (0, 4))),)
    assert (tilemap.layers[0].parallax, tilemap.parallax_origin) == ((0.25, 2), (5, 0))
    assert (spot.id, spot.position) == (7, (9.5, 2))
    assert spot.shape == Shape("rectangle", 1.5, 2, 3, 4, 30)


@pytest.mark.parametrize("name", ["rich", "m.tmx", "m.tmj"])
def test_mangled_maps_give_a_map_or_a_message(name, tmp_path):
    path = rich_map(tmp_path)
    if name != "rich":
        text = (CASES / "class-property" / name).read_text("utf-8")
        path.write_text(text.replace("t.png", "tiles.png"), "utf-8")

    def use():
        shown(read_tiled(path), 0, 0, 32, 32)

    assert {survives(use) for _ in mangled(path)} == {True, False}
