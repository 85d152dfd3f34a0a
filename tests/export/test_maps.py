"""Maps in the exported player."""

import pytest

from tests.export.building import assert_player_shows, needs_cc
from tests.maps.making import IMAGE, TILESET, layer, properties, tmx
from tests.maps.test_backgrounds import BLINKING, FAULTS, random_level

pytestmark = needs_cc

TOUR = """
map = { file = "level.tmx", camera = [-100, -70] }
timeline = [
    { frame = 1, camera = [130, 90], over = 30 },
    { frame = 35, camera = [900, -40] },
    { frame = 36, camera = [300, 200] },
    { frame = 37, camera = [-700, 11] },
    { frame = 38, camera = [-60, -30], over = 15 },
]
"""


def tour(folder):
    (folder / "scene.toml").write_text(TOUR)
    return folder / "scene.toml"


@pytest.mark.parametrize(("tiles", "orientation"), [(24, "orthogonal"), (600, "isometric")])
def test_the_map_streams_as_the_camera_glides_and_jumps(tmp_path, tiles, orientation):
    random_level(tmp_path, tiles, (40, 30), orientation, holes=True)
    assert_player_shows(tour(tmp_path), tmp_path / "out", 60)


def test_parallax_repeats_and_animations(tmp_path):
    sky = (
        f'<imagelayer repeatx="1" repeaty="1" parallaxx="0.3" parallaxy="0.7">{IMAGE}</imagelayer>'
    )
    front = layer(more='offsetx="3" parallaxx="1.25"', inside=properties(overhead=True))
    trees = layer(more='offsety="20"', inside=properties(standing=True))
    tileset = TILESET.format(IMAGE + BLINKING.format(0, 30) + BLINKING.format(1, 70))
    tmx(tmp_path, sky + layer() + trees + front, tileset)
    assert_player_shows(tour(tmp_path), tmp_path / "out", 60)


def test_a_roof_hides_the_hero(tmp_path):
    assert_player_shows(FAULTS / "roof-layer/scene.toml", tmp_path, 3)


@pytest.mark.parametrize("window", ["", 'windows.lens = { inside = ["map"], outside = ["sky"] }'])
def test_changing_maps(tmp_path, window):
    random_level(tmp_path, 24, (20, 12)).rename(tmp_path / "field.tmx")
    standing = layer(inside=properties(standing=True), more='offsety="4"')
    body = layer() + standing + layer(more='offsetx="9"', inside=properties(overhead=True))
    tmx(tmp_path, body, backgroundcolor="#204060")
    (tmp_path / "scene.toml").write_text(
        """
    sheets.hero = { file = "tiles.png", size = [8, 8] }
    layers.sky = { file = "tiles.png", order = -1, repeat = false }
    maps.field = { file = "field.tmx", follow = "hero" }
    maps.room = { file = "level.tmx" }
    actors.hero = { sheet = "hero", at = [100, 76], velocity = [1, 0], solid = true }
    timeline = [{ frame = 5, map = "room" }, { frame = 50, map = "field" }]
    events = [{ who = "hero", enters = [1, 1], image = 2 }]
    """
        + window
    )
    assert not assert_player_shows(tmp_path / "scene.toml", tmp_path / "out", 70).notices
