"""Side-view levels as other games mark them up: by classes and properties, with tile objects."""

import numpy as np
import pytest

import scenarios
from tests.export.building import assert_player_shows, needs_cc
from tests.scenario.levels import ART, KEYS, write_level

AIR, GROUND = "." * 60, "#" * 60
HERO = 'actors.hero = { play = "stand", solid = true, gravity = 0.25, vars = { hits = 0 }, %s }\n'
HURT = 'events = [{ who = "hero", enters = "%s", add = { hits = 1 } }]\n'
SHOW = 'texts.hits = { say = "{hero.hits}" }\n'
SCENERY = """<tile id="4" type="spike"><properties>
<property name="hazard" type="bool" value="true"/>
<property name="ladder" type="bool" value="false"/>
</properties></tile></tileset>"""


@pytest.fixture
def level(tmp_path):
    def level(rows, text, objects="", keys='solid = ["block"]'):
        write_level(tmp_path, rows, objects)
        tmx, path = tmp_path / "level.tmx", tmp_path / "scene.toml"
        tmx.write_text(tmx.read_text("utf-8").replace("</tileset>", SCENERY), "utf-8")
        table = f'map = {{ file = "level.tmx", follow = "hero", {keys} }}\n'
        path.write_text(table + ART + KEYS + text, "utf-8")
        return path

    return level


def stepped(path, frames):
    run = scenarios.load(path)
    run.step(frames)
    return run


def test_places_are_tileds_when_the_camera_follows(level):
    run = stepped(level([AIR] * 29 + [GROUND], HERO % "at = [17, 222]"), 5)
    assert (run.actors["hero"].cell, run.actors["hero"].on_ground) == ((2, 28), True)


@pytest.mark.parametrize("key", ["solid", "platforms"])
def test_a_true_property_names_what_is_solid(level, key):
    path = level([AIR, AIR, AIR, "~" * 60], HERO % "cell = [2, 1]", keys=f'{key} = ["hazard"]')
    assert stepped(path, 30).actors["hero"].feet[1] == 24


@pytest.mark.parametrize("label", ["spike", "hazard"])
@pytest.mark.parametrize("row, hits", [(0, 0), (1, 2), (2, 2)])
def test_any_part_of_the_box_enters_labelled_tiles(level, label, row, hits):
    rows = [AIR, AIR, AIR, GROUND]
    rows[row] = "....~...~~".ljust(60, ".")
    run = scenarios.load(level(rows, HERO % "cell = [1, 2]" + HURT % label))
    run.press("right")
    run.step(70)
    assert run.actors["hero"].vars["hits"] == hits


@needs_cc
def test_the_player_enters_the_same_tiles(level, tmp_path):
    rows = [AIR, "....~...~~".ljust(60, "."), "~".rjust(14, ".").ljust(60, "."), GROUND]
    path = level(rows, HERO % "cell = [1, 2]" + HURT % "hazard" + SHOW)
    run = assert_player_shows(path, tmp_path / "out", 80, lambda frame: ["right"])
    assert run.actors["hero"].vars["hits"] == 3


def test_tiles_of_a_class_become_actors_and_still_mark_their_place(level):
    back = 'timeline = [{ frame = 9, actor = "hero", place = "spike" }]\n'
    hero = HERO % "cell = [9, 1]"
    coins = 'templates.coin = { play = "run", place = "spike" }\n'
    run = stepped(level([AIR, "..~.~".ljust(60, "."), GROUND], hero + coins + back), 10)
    assert [actor.feet for actor in run.actors.values()] == [(20, 16), (20, 16), (36, 16)]


def test_a_tile_object_does_not_hide_a_hero_who_is_above_its_foot(level):
    house = '<object gid="5" x="0" y="64" width="64" height="64"/>'
    rows = [AIR] * 4 + [GROUND] + [AIR] * 3
    before, after = (
        stepped(level(rows, HERO % f"cell = [2, 3], visible = {shown}", house), 2).picture()
        for shown in ("false", "true")
    )
    assert np.any(before != after)


@needs_cc
@pytest.mark.parametrize("goal, feet", [("cave", [(60, 16), (90, 16)]), ("map", [(30, 16)])])
def test_a_change_of_map_brings_its_own_actors(level, tmp_path, goal, feet):
    def thing(name, x, worth=1):
        value = f'<properties><property name="worth" type="int" value="{worth}"/></properties>'
        return f'<object name="{name}" gid="5" x="{x - 4}" y="16">{value}</object>'

    rows = [AIR, AIR, GROUND]
    level(rows, "", thing("start", 120) + thing("coin", 60, 7) + thing("coin", 90))
    (tmp_path / "level.tmx").rename(tmp_path / "cave.tmx")
    text = HERO % 'place = "start"' + (
        'maps.cave = { file = "cave.tmx", follow = "hero", solid = ["block"] }\n'
        'templates.coin = { play = "run", place = "coin", vars = { worth = 0 } }\n'
        'texts.worth = { say = "{coin.worth}" }\n'
        f'timeline = [{{ frame = 3, map = "{goal}", actor = "hero", place = "start" }}]\n'
    )
    path = level(rows, text, thing("start", 10) + thing("coin", 30, 7))
    run = assert_player_shows(path, tmp_path / "out", 8)
    coins = [actor for actor in run.actors.values() if actor.alive and actor.type == "coin"]
    assert ([coin.feet for coin in coins], coins[0].vars["worth"]) == (feet, 7)


@needs_cc
def test_changing_to_the_only_map_starts_it_again(level, tmp_path):
    text = HERO % "cell = [1, 1]" + (
        'templates.coin = { play = "run", place = "spike" }\n'
        'timeline = [{ frame = 1, remove = "coin" }, { frame = 3, map = "map" }]\n'
    )
    path = level([AIR, "....~.~".ljust(60, "."), GROUND], text)
    run = assert_player_shows(path, tmp_path / "out", 6)
    assert sum(actor.alive for actor in run.actors.values()) == 3
