"""Native Aseprite files, written here chunk by chunk."""

import struct
import zlib

import numpy as np
import pytest

from beamcore.errors import InputError
from scenarios.assets.aseprite.blending import MODES
from scenarios.assets.sheets import read_sheet
from scenarios.assets.tags import Tag
from scenarios.maps.tiled import read_tiled
from tests.assets.making import mangled, rgba, survives

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]
HIDDEN, VISIBLE, BACKGROUND, REFERENCE = 0, 1, 9, 65
X_FLIP, Y_FLIP, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def chunk(kind, layout, *fields, tail=b""):
    body = struct.pack(f"<{layout}", *fields) + tail
    return struct.pack("<IH", len(body) + 6, kind) + body


def string(text):
    return struct.pack("<H", len(text.encode())) + text.encode()


def layer(flags=VISIBLE, *, kind=0, level=0, mode="normal", opacity=255):
    tail = string("capa") + bytes(4)
    return chunk(0x2004, "3H4xHB3x", flags, kind, level, MODES.index(mode), opacity, tail=tail)


def cel(index, rows, *, x=0, y=0, opacity=255, z=0, raw=False, size=None):
    pixels = np.array(rows, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    fields = index, x, y, opacity, 0 if raw else 2, z, *(size or pixels.shape[1::-1])
    return chunk(0x2005, "H2hBHh5x2H", *fields, tail=data)


def link(index, frame):
    return chunk(0x2005, "H2hBHh5xH", index, 0, 0, 255, 1, 0, frame)


def tilemap(index, cells):
    fields = index, 0, 0, 255, 3, 0, len(cells), 1, 32, DIAGONAL - 1, X_FLIP, Y_FLIP, DIAGONAL
    data = zlib.compress(np.array(cells, "<u4").tobytes())
    return chunk(0x2005, "H2hBHh5x3H4I10x", *fields, tail=data)


def tileset(tiles):
    count, height, width = np.shape(tiles)[:3]
    data = zlib.compress(np.array(tiles, np.uint8).tobytes())
    tail = string("") + struct.pack("<I", len(data)) + data
    return chunk(0x2023, "3I2H16x", 0, 6, count, width, height, tail=tail)


def palette(*colours):
    tail = b"".join(b"\1\0" + bytes(colour) + string("named") for colour in colours)
    return chunk(0x2019, "3I8x", len(colours), 0, len(colours) - 1, tail=tail)


def old_palette(*colours, kind=0x0004):
    return chunk(kind, "H2B", 1, 0, len(colours), tail=b"".join(bytes(c[:3]) for c in colours))


def tag(name, first, last, direction=0, repeat=0):
    return chunk(0x2018, "H8x2HBH10x", 1, first, last, direction, repeat, tail=string(name))


@pytest.fixture
def save(tmp_path):
    def write(*frames, size=(2, 1), bits=32, flags=1, key=0):
        body = b""
        for number, chunks in enumerate(frames, 1):
            data = b"".join(chunks)
            body += struct.pack("<I3H6x", len(data) + 16, 0xF1FA, len(chunks), 10 * number) + data
        fields = len(body) + 128, 0xA5E0, len(frames), *size, bits, flags, 100, key
        (tmp_path / "hero.ase").write_bytes(struct.pack("<I5HIH8xB99x", *fields) + body)
        return tmp_path / "hero.ase"

    return write


def shown(path):
    """The first row of each frame."""
    sheet = read_sheet(path)
    return rgba(sheet.images, sheet.palette)[:, 0].tolist()


def test_only_visible_layers_are_drawn(save):
    layers = [layer(), layer(HIDDEN), layer(REFERENCE), layer(HIDDEN, kind=1), layer(level=1)]
    layers += [layer(kind=1), layer(level=1)]
    cels = [cel(0, [[RED, RED]], raw=True), *(cel(n, [[BLUE]]) for n in (1, 2, 4))]
    assert shown(save([*layers, *cels, cel(6, [[CLEAR, GREEN]])])) == [[RED, GREEN]]


@pytest.mark.parametrize(
    ("x", "y", "row"),
    [(-1, 0, [GREEN, CLEAR]), (1, -1, [CLEAR, BLUE]), (-3, 0, [CLEAR] * 2), (0, 5, [CLEAR] * 2)],
)
def test_a_cel_is_clipped(x, y, row, save):
    assert shown(save([layer(), cel(0, [[RED, GREEN], [BLUE, RED]], x=x, y=y)])) == [row]


def test_linked_cels_and_z_index(save):
    first = [layer(), layer(), cel(0, [[RED]]), cel(1, [[BLUE]])]
    path = save(first, [cel(0, [[GREEN]], z=1), link(1, 0)], [link(0, 0)], [])
    assert [row[0] for row in shown(path)] == [BLUE, GREEN, RED, CLEAR]


@pytest.mark.parametrize(("flags", "blue"), [(1, 64), (0, 128)])
def test_cel_and_layer_opacity(flags, blue, save):
    chunks = [layer(), layer(opacity=128), cel(0, [[RED]]), cel(1, [[BLUE, BLUE]], opacity=128)]
    assert shown(save(chunks, flags=flags))[0][0] == [255 - blue, 0, blue, 255]


@pytest.mark.parametrize(("flags", "colour"), [(3, [204, 0, 51, 255]), (1, BLUE)])
def test_a_groups_opacity_counts_if_the_header_says_so(flags, colour, save):
    layers = [layer(), layer(kind=1, opacity=51), layer(level=1), layer(level=1)]
    cels = [cel(0, [[RED]]), cel(2, [[GREEN]]), cel(3, [[BLUE]])]
    assert shown(save(layers + cels, flags=flags)) == [[colour, CLEAR]]


@pytest.mark.parametrize(
    ("mode", "colour"),
    [
        ("multiply", [41, 61, 0]),
        ("screen", [214, 194, 255]),
        ("overlay", [173, 122, 0]),
        ("darken", [51, 102, 0]),
        ("difference", [153, 51, 255]),
        ("addition", [255, 255, 255]),
        ("subtract", [153, 0, 0]),
        ("divide", [255, 170, 0]),
        ("luminosity", [216, 114, 12]),
    ],
)
def test_blend_modes(mode, colour, save):
    top = [51, 153, 255, 255]
    chunks = [layer(), layer(mode=mode), cel(0, [[[204, 102, 0, 255]]]), cel(1, [[top, top]])]
    assert shown(save(chunks)) == [[[*colour, 255], top]]


def test_grey(save):
    path = save([layer(), cel(0, [[[90, 255], [90, 0]]])], bits=16)
    assert shown(path) == [[[90, 90, 90, 255], CLEAR]]


@pytest.mark.parametrize(
    "chunks",
    [
        [palette(RED, GREEN, BLUE), old_palette(BLUE, BLUE, BLUE)],
        [old_palette(RED, GREEN, BLUE)],
        [old_palette([63, 0, 0], [0, 63, 0], [0, 0, 63], kind=0x0011)],
    ],
)
@pytest.mark.parametrize(("flags", "keyed"), [(VISIBLE, CLEAR), (BACKGROUND, BLUE)])
def test_palettes_and_the_transparent_index(chunks, flags, keyed, save):
    assert shown(save([*chunks, layer(flags), cel(0, [[0, 2]])], bits=8, key=2)) == [[RED, keyed]]


def test_equal_colours_keep_their_slots(save):
    path = save([palette(BLUE, RED, RED), layer(), cel(0, [[2, 1]])], bits=8)
    assert read_sheet(path).images.tolist() == [[[2, 1]]]


def test_a_palette_for_each_frame(save):
    first = [palette(BLUE, RED), layer(), cel(0, [[1]])]
    path = save(first, [palette(BLUE, GREEN), link(0, 0)], bits=8)
    assert shown(path) == [[RED, CLEAR], [GREEN, CLEAR]]


def tiled(save):
    chunks = [palette(CLEAR, RED, GREEN, BLUE, RED), tileset([[[0, 0]] * 2, [[1, 2], [3, 4]]])]
    cells = [1, 0, 1 | X_FLIP, 1 | Y_FLIP, 1 | DIAGONAL, 1 | DIAGONAL | X_FLIP, 99]
    chunks += [layer(kind=2), tilemap(0, cells), tag("a", 0, 1)]
    return save(chunks, [link(0, 0)], size=(14, 2), bits=8)


def test_tilemaps_with_flips(save):
    assert read_sheet(tiled(save)).images[1].tolist() == [
        [1, 2, 0, 0, 2, 1, 3, 4, 1, 3, 3, 1, 0, 0],
        [3, 4, 0, 0, 4, 3, 1, 2, 2, 4, 4, 2, 0, 0],
    ]


def test_tags(save):
    path = save([layer(), tag("añil", 0, 2, direction=3, repeat=2), tag("long", 1, 7)], [], [])
    assert read_sheet(path).tags == {
        "añil": Tag((2, 1, 0, 1, 2), (30, 20, 10, 20, 30), False),
        "long": Tag((1, 2), (20, 30), True),
    }


@pytest.mark.parametrize(
    ("frames", "size", "words"),
    [
        ([[]], (5000, 5000), "5000x5000"),
        ([[layer(), cel(0, [[RED]], size=(65535, 65535))]], (1, 1), "pixels in a cel"),
        ([[layer(), cel(0, [[RED]], size=(4096, 4096))], *[[link(0, 0)]] * 8], (1, 1), "visible"),
        ([[layer(), cel(0, np.zeros((999, 999, 4)), size=(1, 1))]], (1, 1), "its 1x1 pixels"),
        ([[layer(kind=1, level=n) for n in range(34)]], (1, 1), "groups within groups"),
        ([[layer(), link(0, 0)]], (1, 1), "linked to frame 0"),
        ([[layer(kind=2), tilemap(0, [1])]], (1, 1), "no tileset"),
        ([[layer(kind=7)]], (1, 1), "Export Sprite Sheet"),
    ],
)
def test_limits_and_faults(frames, size, words, save):
    with pytest.raises(InputError, match=f"hero.ase: .*{words}"):
        read_sheet(save(*frames, size=size))


@pytest.mark.parametrize(("data", "words"), [(b"", "not an Aseprite"), (b"ASEF\0\1", "swatch")])
def test_another_kind_of_file(data, words, tmp_path):
    (tmp_path / "a.ASE").write_bytes(data)
    with pytest.raises(InputError, match=words):
        read_sheet(tmp_path / "a.ASE")


@pytest.mark.parametrize("kind", ["tiled", "layered"])
def test_mangled_files_give_a_sheet_or_a_named_fault(kind, save):
    layers = [old_palette(RED), layer(), layer(kind=1, opacity=99), layer(level=1, mode="hue")]
    cels = [cel(0, [[RED, BLUE]], raw=True), cel(2, [[GREEN]]), tag("a", 0, 1)]
    path = tiled(save) if kind == "tiled" else save(layers + cels, [link(2, 0)], flags=3)

    def read():
        try:
            read_sheet(path)
        except InputError as error:
            assert "a value is wrong" not in error.cause  # which would hide a slip in the parser
            raise

    assert {survives(read) for _ in mangled(path)} == {True, False}


def test_a_tileset_can_be_an_aseprite_file(save):
    path = save([layer(), cel(0, [[RED, BLUE]])], [cel(0, [[GREEN, GREEN]])])
    path.with_name("level.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">'
        f'<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="{path.name}"/>'
        '</tileset><layer width="2" height="1"><data encoding="csv">2,1</data></layer></map>',
        "utf-8",
    )
    tilemap = read_tiled(path.with_name("level.tmx"))
    assert tilemap.palette[tilemap.paint(0, 0, 2, 1)].tolist() == [[BLUE[:3], RED[:3]]]
