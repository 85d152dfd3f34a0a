"""Art on the screen, however it was saved and laid out."""

import shutil

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

import scenarios
from beamcore.errors import InputError
from scenarios.assets.sheets import read_sheet
from tests.assets.making import rgba
from tests.paths import DATA
from tests.scenario.art import PRIMARIES, assert_same, gba_colours, noise, save

CASES = DATA / "faults" / "art"
MAGENTA = (255, 0, 255)
ROLES = {
    "sheet": 'sheets.a = { file = "%s", size = 8 }\nactors.a = { sheet = "a", image = 1 }',
    "image": 'backdrop = "navy"\nimages.a.file = "%s"\nactors.a.sheet = "a"',
    "layer": 'layers.a.file = "%s"',
}


def indexed(indices, palette):
    image = Image.fromarray(np.uint8(indices))
    image.putpalette(np.uint8(palette).tobytes())
    return image


@pytest.mark.parametrize(
    "case",
    [
        "big-xmp",
        "bmp1555-alpha",
        "bmp32-alpha",
        "bmp4444",
        "grey4-trns",
        "indexed-layer",
        "magenta-indexed-bmp",
    ],
)
def test_ordinary_pictures_pass_their_checks(case, beamstep, tmp_path):
    shutil.copytree(CASES / case, tmp_path / case)
    status, said = beamstep("check", case)
    assert status == 0, said


def test_the_default_image_and_the_gaps_are_not_images():
    assert len(read_sheet(CASES / "apng-default" / "andef.png").images) == 6
    strip = np.asarray(Image.open(CASES / "sheet-spacing" / "strip.png"))
    run = scenarios.load(CASES / "sheet-spacing" / "scene.toml")
    run.step()
    expected = np.delete(strip, [16, 33, 50], axis=1)[..., :3]
    assert_same(run.picture()[:16, :64] >> 3, expected >> 3)


@pytest.mark.parametrize("role", ROLES)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 1000),
    count=st.sampled_from([3, 5, 16, 40, 256]),
    key=st.none() | st.integers(0, 2),
    suffix=st.sampled_from(["png", "bmp", "gif"]),
)
def test_indexed_or_rgb_gives_one_frame(role, machine, scene, tmp_path, seed, count, key, suffix):
    random = np.random.default_rng(seed)
    palette = gba_colours(count, seed)
    palette[-(count // 3) :] = palette[1]  # as palettes with equal slots have
    if key is not None:
        palette[key] = MAGENTA
    indices = random.integers(0, count, (24, 32))
    indices[0] = 1  # where index 0 surrounds a drawing, it is the key
    image = indexed(indices, palette)
    image.save(tmp_path / f"indexed.{suffix}")
    image.convert("RGB").save(tmp_path / "rgb.png")
    one, other = (
        scene(ROLES[role] % name, machine=machine).picture()
        for name in (f"indexed.{suffix}", "rgb.png")
    )
    assert_same(one, other)


def test_index_zero_around_a_drawing_is_its_key(tmp_path):
    indices = np.pad([[1, 0, 2]], 1)
    indexed(indices, [(0, 200, 0), MAGENTA, (9, 9, 9)]).save(tmp_path / "a.bmp")
    assert np.array_equal(read_sheet(tmp_path / "a.bmp").images, [indices])


def test_an_opaque_index_zero_leaves_the_other_slots_alone(tmp_path):
    indexed([[0, 1, 2]], PRIMARIES).save(tmp_path / "a.png")
    assert read_sheet(tmp_path / "a.png").images.tolist() == [[[3, 1, 2]]]


@pytest.mark.parametrize(
    ("others", "colour"),
    [
        ("", (0, 255, 0)),
        ('layers.b = { file = "red.png", order = 1, visible = false }', (0, 255, 0)),
        ('layers.b = { file = "red.png", order = -1 }', (255, 0, 0)),
        ('backdrop = "red"', (255, 0, 0)),
    ],
)
def test_a_layers_index_zero_shows_what_is_behind_it(others, colour, scene, machine, tmp_path):
    indexed([[0] * 8, [1] * 8], [(0, 255, 0), (255, 255, 255)]).save(tmp_path / "sky.gif")
    Image.new("RGB", (8, 8), "red").save(tmp_path / "red.png")
    run = scene(f'layers.a.file = "sky.gif"\n{others}', machine=machine)
    assert tuple(run.picture()[0, 0]) == colour


def spaced(spare=0):
    """3x2 images of 8x6, with a margin of 2 and a spacing of 3."""
    images = [noise(8, 6, seed=seed, holes=False) for seed in range(6)]
    picture = np.full((2 + 15 + 2, 2 + 30 + 2 + spare, 4), 200, np.uint8)
    for number, image in enumerate(images):
        picture[2 + number // 3 * 9 :, 2 + number % 3 * 11 :][:6, :8] = image
    return picture, images


@pytest.mark.parametrize("cut", [{"size": (8, 6)}, {"grid": (3, 2)}])
def test_margin_and_spacing(cut, tmp_path):
    picture, images = spaced()
    save(tmp_path / "a.png", picture)
    sheet = read_sheet(tmp_path / "a.png", margin=2, spacing=3, **cut)
    assert np.array_equal(rgba(sheet.images, sheet.palette), images)
    assert not sheet.notices


@pytest.mark.parametrize(
    ("picture", "keys", "words"),
    [
        (spaced(4)[0], "size = [8, 6], margin = 2, spacing = 3", "left out: 6 at the right."),
        (np.pad(noise(16, 8), ((0, 1), (0, 0), (0, 0))), "size = 8", "left out: 1 at the bottom."),
        (noise(19, 8), "size = 8, margin = 0", "left out: 3 at the right."),
        (noise(8, 8), 'transparent = "#00f800"', '"#00f800". Did you mean "#00ff00"?'),
        (noise(8, 8, holes=False), 'transparent = "#fe0101"', 'Did you mean "#ff0000"?'),
    ],
)
def test_notices_of_a_sheet(picture, keys, words, scene):
    (notice,) = scene(f'sheets.a = {{ file = "a.png", {keys} }}', a=picture).notices
    assert notice.startswith('"a" has') and notice.endswith(words)


def test_a_transparent_colour_that_is_there_gets_no_notice(scene):
    assert not scene('layers.a = { file = "a.png", transparent = "red" }', a=noise(8, 8)).notices


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("spacing = 1", "spacing but no size"),
        ("size = 8, margin = 30", "does not fit.*margin of 30"),
        ("grid = [3, 2], spacing = 3", "does not divide.*spacing of 3"),
    ],
)
def test_gaps_that_do_not_fit(keys, words, scene):
    with pytest.raises(InputError, match=words):
        scene(f'sheets.a = {{ file = "a.png", {keys} }}', a=spaced()[0])


@pytest.mark.parametrize(
    ("options", "count"), [("a1.png --size 8x6 --margin 2 --spacing 3", 6), ("a%d.png", 2)]
)
def test_a_new_scene_from_such_art(options, count, beamstep, tmp_path):
    for name in "a1.png", "a2.png":
        save(tmp_path / name, spaced()[0])
    assert beamstep("new", "game", "--art", *options.split())[0] == 0
    assert f"images = {list(range(count))}" in (tmp_path / "game" / "scene.toml").read_text("utf-8")
    assert beamstep("check", "game")[0] == 0
