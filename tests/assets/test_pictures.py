"""Pictures, however they were saved."""

import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image

from beamcore.errors import InputError
from scenarios.assets import pictures
from scenarios.assets.colours import reduce_colours
from scenarios.assets.sheets import read_sheet
from tests.assets.making import mangled, rgba, survives

PALETTE = np.array([(255, 0, 255), (9, 99, 9), (0, 0, 0), (200, 30, 1), (9, 99, 9)], np.uint8)
PIXELS = np.random.default_rng(1).integers(0, 5, (6, 10), np.uint8)
SHOWN = rgba(PIXELS, PALETTE)


def indexed(pixels=PIXELS, palette=PALETTE):
    image = Image.fromarray(pixels)
    image.putpalette(palette.tobytes())
    return image


def soft():
    return Image.fromarray(np.dstack([PALETTE[PIXELS], np.uint8(127) + (PIXELS != 0)]))


WAYS = {
    "indexed.png": indexed().save,
    "four bits.png": lambda path: indexed().save(path, bits=4),
    "keyed.png": lambda path: indexed(4 - PIXELS, PALETTE[::-1]).save(path, transparency=4),
    "rgb.png": indexed().convert("RGB").save,
    "rgb keyed.png": lambda path: indexed().convert("RGB").save(path, transparency=(255, 0, 255)),
    "rgba.png": Image.fromarray(SHOWN.astype(np.uint8)).save,
    "unused alpha.png": indexed().convert("RGBA").save,
    "half alpha.png": soft().save,
    "indexed.bmp": indexed().save,
    "rgb.bmp": indexed().convert("RGB").save,
    "indexed.gif": indexed().save,
    "keyed.gif": lambda path: indexed(4 - PIXELS, PALETTE[::-1]).save(path, transparency=4),
    "Mi HÉROE ñ.PNG": indexed().save,
    "misnamed.png": lambda path: indexed().save(path, "BMP"),
}


@pytest.fixture
def hero(tmp_path):
    indexed().save(tmp_path / "hero.png")
    return tmp_path / "hero.png"


@pytest.mark.parametrize("name", WAYS)
def test_each_way_of_saving_shows_the_same(name, tmp_path):
    WAYS[name](tmp_path / name)
    sheet = read_sheet(tmp_path / name)
    assert np.array_equal(rgba(sheet.images, sheet.palette), [SHOWN])
    for count in (2, 3):
        reduced = rgba(*reduce_colours(sheet.images[0], sheet.palette, count))
        assert np.array_equal(reduced, rgba(*reduce_colours(PIXELS, PALETTE, count)))


@pytest.mark.parametrize("name", ["indexed.png", "indexed.bmp", "indexed.gif"])
def test_an_indexed_picture_keeps_its_slots_even_equal_ones(name, tmp_path):
    WAYS[name](tmp_path / name)
    sheet = read_sheet(tmp_path / name)
    assert np.array_equal(sheet.images[0], PIXELS)
    assert np.array_equal(sheet.palette[:5], PALETTE)


@pytest.mark.parametrize(
    ("choice", "clear"), [("none", []), ("alpha", []), (3, [3]), ((9, 99, 9), [1, 4])]
)
def test_choosing_what_is_transparent(choice, clear, hero):
    sheet, opaque = read_sheet(hero, transparent=choice), ~np.isin(PIXELS, clear)
    assert np.array_equal(sheet.images[0] != 0, opaque)
    assert np.array_equal(sheet.palette[sheet.images[0]][opaque], PALETTE[PIXELS][opaque])


def test_magenta_shows_in_a_picture_that_uses_alpha(tmp_path):
    Image.fromarray(np.uint8([[(255, 0, 255, 255), (1, 2, 3, 0)]])).save(tmp_path / "a.png")
    assert read_sheet(tmp_path / "a.png").images.tolist() == [[[1, 0]]]


def test_sixteen_bit_grey_is_scaled(tmp_path):
    Image.fromarray(np.uint16([[0x1234, 0xFFFF]])).save(tmp_path / "a.png")
    sheet = read_sheet(tmp_path / "a.png")
    assert sheet.palette[sheet.images[0, 0], 0].tolist() == [0x12, 0xFF]


@pytest.mark.parametrize("name", ["walk.gif", "walk.png"])
def test_an_animated_picture_gives_its_frames_and_times(name, tmp_path):
    frames = np.stack([PIXELS, PIXELS[::-1], PIXELS[:, ::-1]])
    first, *others = map(indexed, frames)
    gif = {"disposal": 2, "optimize": False} if name.endswith("gif") else {}
    times = [40, 70, 200]
    first.save(
        tmp_path / name, append_images=others, save_all=True, duration=times, transparency=0, **gif
    )
    sheet = read_sheet(tmp_path / name)
    assert np.array_equal(rgba(sheet.images, sheet.palette), rgba(frames, PALETTE))
    assert sheet.ms == (40, 70, 200)


@pytest.mark.parametrize("cut", [{"size": (2, 3)}, {"grid": (5, 2)}])
def test_images_count_left_to_right_then_down(cut, hero):
    expected = [PIXELS[y : y + 3, x : x + 2] for y in (0, 3) for x in range(0, 10, 2)]
    assert np.array_equal(read_sheet(hero, **cut).images, expected)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": (0, 3)}, "size.*zero"),
        ({"size": (4, 3)}, "does not divide.*10x6"),
        ({"size": (2, 3), "grid": (2, 2)}, "only one"),
        ({"transparent": 5}, "index is 5"),
        ({"transparent": "pink"}, "pink"),
    ],
)
def test_wrong_options_are_named(options, words, hero):
    with pytest.raises(InputError, match=f"hero.png: .*{words}"):
        read_sheet(hero, **options)


@pytest.mark.parametrize("name", ["rgba.png", "rgb.bmp", "indexed.gif"])
@pytest.mark.parametrize("part", [0, 0.1, 0.7])
def test_a_cut_off_picture(name, part, tmp_path):
    WAYS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * part)])
    with pytest.raises(InputError, match=f"{name}: .*cut off"):
        read_sheet(path)


@pytest.mark.parametrize("name", ["keyed.png", "rgba.png", "indexed.bmp", "rgb.bmp", "keyed.gif"])
def test_mangled_pictures_give_a_sheet_or_a_message(name, tmp_path):
    WAYS[name](path := tmp_path / name)
    assert {survives(lambda: read_sheet(path)) for _ in mangled(path)} == {True, False}


def test_the_limit_on_pixels(tmp_path):
    Image.new("P", (4096, 4096)).save(tmp_path / "under.png")
    assert read_sheet(tmp_path / "under.png").images.size == pictures.MAX_PIXELS
    Image.new("P", (4097, 4096)).save(tmp_path / "over.png")
    with pytest.raises(InputError, match=r"4097x4096.*16,777,216"):
        read_sheet(tmp_path / "over.png")


@pytest.mark.parametrize("side", [10_000, 2_000_000_000])
def test_a_bomb_is_refused_by_its_header(side, hero):
    data = hero.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    hero.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(InputError, match="16,777,216"):
        read_sheet(hero)


def test_the_limit_on_images(tmp_path):
    path, limit = tmp_path / "strip.png", pictures.MAX_IMAGES
    Image.new("P", (limit, 1)).save(path)
    assert len(read_sheet(path, size=(1, 1)).images) == limit
    Image.new("P", (limit + 1, 1)).save(path)
    with pytest.raises(InputError, match=f"{limit:,}"):
        read_sheet(path, size=(1, 1))


def test_the_limit_on_colours(tmp_path):
    path, limit = tmp_path / "all.bmp", pictures.MAX_COLOURS
    Image.fromarray(pictures.unpack(np.arange(limit))[None]).save(path)
    assert len(read_sheet(path).palette) == limit + 1
    Image.fromarray(pictures.unpack(np.arange(limit + 1))[None]).save(path)
    with pytest.raises(InputError, match=f"{limit:,}"):
        read_sheet(path)


def test_the_limit_on_bytes(hero):
    with hero.open("ab") as file:
        file.truncate(pictures.MAX_PICTURE_BYTES)
        assert read_sheet(hero).images.shape == (1, 6, 10)
        file.truncate(pictures.MAX_PICTURE_BYTES + 1)
    with pytest.raises(InputError, match=f"{pictures.MAX_PICTURE_BYTES:,}"):
        read_sheet(hero)


def test_reading_a_png_imports_nothing_heavy(hero):
    program = (
        "import sys, pathlib; from scenarios.assets.sheets import read_sheet;"
        "read_sheet(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program, hero], text=True).split()
    heavy = {"aseprite", "lark", "numba", "pyglet", "rich", "PIL.TiffImagePlugin"}
    assert not heavy.intersection(loaded)


@pytest.mark.parametrize("greys", [[0, 255], [0, 1, 2]])
def test_a_bmp_whose_palette_is_grey_keeps_its_indices(tmp_path, greys):
    indices = np.random.default_rng(0).integers(0, len(greys), (5, 9), np.uint8)
    image = Image.fromarray(indices)
    image.putpalette(np.repeat(greys, 3).tolist())
    image.save(tmp_path / "a.bmp")
    picture = pictures.read_picture(tmp_path / "a.bmp", 0)
    assert np.array_equal(picture.pixels, indices)
    assert picture.palette[1:, 0].tolist() == greys[1:]
