"""Gravity, floors, slopes, platforms, and actors placed from a map."""

import pytest

import scenarios
from beamcore.errors import InputError
from tests.paths import ROOT
from tests.scenario.levels import ART, KEYS, MAP, write_level

AIR, GROUND = "." * 12, "#" * 12
HERO = """
[actors.hero]
solid = true
gravity = 0.25
gaits = { idle = "stand", right = "run", jump = "leap", fall = "drop" }
"""


@pytest.fixture
def level(tmp_path, scene):
    def level(rows, hero, objects="", top=MAP):
        write_level(tmp_path, rows, objects)
        run = scene(top + ART + KEYS + HERO + hero)
        return run, run.actors["hero"]

    return level


def trace(run, frames, read):
    """What `read` gives after each of the next frames."""
    values = []
    for _ in range(frames):
        run.step()
        values.append(read())
    return values


def heights(run, hero, frames):
    return trace(run, frames, lambda: hero.feet[1])


@pytest.mark.parametrize("case", ["solid-ignored", "solid-fall"])
def test_solid_counts_beside_a_file_and_leaves_the_air_open(case):
    run = scenarios.load(ROOT / "tests/data/faults/levels" / case / "scene.toml")
    run.step(60)
    assert run.actors["hero"].cell == (5, 9)


@pytest.mark.parametrize("floor, top", [("#", 48), ("=", 48), ("_", 53)])
@pytest.mark.parametrize("speed", [0, 0.3, 500])
def test_a_fall_ends_flush_on_the_floor_at_any_speed(level, floor, top, speed):
    keys = f"cell = [2, 0]\nvelocity = [0, {speed}]\nmax_fall = 900"
    run, hero = level([AIR] * 6 + [floor * 12, AIR], keys)
    run.step(30)
    assert (hero.feet[1], hero.on_ground, hero.velocity, hero.blocked) == (top, True, (0, 0), False)


def test_a_fall_has_a_top_speed_and_a_pit_sends_the_hero_back(level):
    event = '[[events]]\nwho = "hero"\nenters = "outside"\nplace = [1, 0]'
    run, hero = level([AIR] * 8, f"cell = [5, 0]\nmax_fall = 2\n{event}")
    run.step(20)
    assert hero.moved == (0, 2)
    run.step(14)
    assert hero.cell in ((1, 0), (1, 1))


def test_only_the_ground_gives_a_jump_and_a_tap_is_lower(level):
    run, hero = level([AIR] * 6 + [GROUND], "cell = [2, 5]")
    run.press("a")
    height = sum(3.6 - n / 4 for n in range(1, 15))
    assert min(heights(run, hero, 40)) == pytest.approx(48 - height, abs=0.001)
    run.release("a")
    run.step()
    run.press("a")
    run.step(2)
    run.release("a")
    run.step()
    run.press("a")  # in the air
    assert min(heights(run, hero, 30)) > 39


@pytest.mark.parametrize("roof, highest, rest", [("#", 42, 48), ("=", 23, 24)])
def test_a_ceiling_stops_a_jump_and_a_platform_does_not(level, roof, highest, rest):
    run, hero = level([AIR] * 3 + [roof * 12, AIR, AIR, GROUND], "cell = [2, 5]")
    run.press("a")
    assert (int(min(heights(run, hero, 50))), hero.feet[1]) == (highest, rest)


def test_walls_and_the_maps_sides_stop_the_box(level):
    run, hero = level([AIR, "......#.....", AIR, GROUND], "cell = [2, 2]\nbox = [1, 0, 4, 10]")
    for key, left in ("right", 44), ("left", 0):
        run.press(key)
        run.step(40)
        assert trace(run, 2, lambda: (hero.hitbox()[0], hero.blocked)) == [(left, True)] * 2
        run.release(key)


def test_slopes_are_walked_up_and_down_without_leaving_the_ground(level):
    run, hero = level([AIR, AIR, "..../#\\.....", ".../###\\....", GROUND], "cell = [1, 3]")
    run.press("right")
    trail = trace(run, 45, lambda: (hero.feet[1], hero.on_ground, hero.blocked))
    assert {step[1:] for step in trail} == {(True, False)}
    assert (min(trail)[0], trail[-1][0]) == (16, 32)


def test_gaits_keep_the_facing(level):
    run, hero = level([AIR] * 6 + [GROUND], "cell = [8, 5]")
    run.press("left")
    run.step(2)
    assert (hero.playing, hero.flip) == ("run", "x")
    run.release("left")
    run.press("a")
    seen = trace(run, 40, lambda: (hero.playing, hero.flip))
    assert list(dict.fromkeys(seen)) == [("leap", "x"), ("drop", "x"), ("stand", "x")]


def test_a_patrol_turns_at_walls_and_ledges(level):
    keys = "cell = [3, 1]\npatrol = true\nvelocity = [0.5, 0]"
    run, hero = level([AIR, ".#..........", ".#####......", AIR], keys)
    lefts = trace(run, 250, lambda: hero.hitbox()[0])
    assert (min(lefts), max(lefts), hero.feet[1]) == (16, 42, 16)


def test_an_actor_put_inside_a_floor_comes_out(level):
    _, hero = level([AIR, AIR, GROUND, GROUND], "at = [20, 11]")
    assert hero.feet[1] == 16


@pytest.mark.parametrize(
    "shape",
    [
        '<object x="0" y="21" width="90" height="7"/>',
        '<object x="0" y="21"><polyline points="0,0 90,0"/></object>',
        '<object x="90" y="21" width="7" height="90" rotation="90"/>',
    ],
)
def test_objects_block_by_their_exact_shape(level, shape):
    top = 'map = { file = "level.tmx", solid = "things", camera = [0, 0] }\n'
    run, hero = level([AIR] * 5, "cell = [2, 0]", shape, top)
    run.step(30)
    assert hero.feet[1] == 21


def test_actors_take_the_places_of_objects(level):
    objects = """<object name="start" x="13" y="24"><point/></object>
        <object type="coin" gid="5" x="40" y="20" width="8" height="8"/>
        <object type="coin" x="60.5" y="2" width="3" height="6"><properties>
        <property name="worth" type="int" value="5"/></properties></object>"""
    coins = '[templates.gem]\nplace = "coin"\nsheet = "man"\nvars = { worth = 1 }'
    run, hero = level([AIR] * 3 + [GROUND], f'place = "start"\n{coins}', objects)
    gems = [(gem.feet, gem.vars["worth"]) for gem in run.actors.tagged("gem")]
    assert (hero.feet, gems) == ((13, 24), [((44, 20), 1), ((62, 8), 5)])


def test_a_script_finds_an_objects_exact_place(tmp_path, scene):
    write_level(tmp_path, [AIR], '<object name="a" x="6.5" y="2" width="3" height="4"/>')
    script = """
        def play(stage):
            (thing,) = stage.map.find_objects("a")
            stage.actors["hero"].vars.update(box=stage.map.object_box(thing), at=stage.map_offset)
            yield
    """
    run = scene(MAP + "actors.hero = {}", script)
    assert run.actors["hero"].vars == {"box": (6.5, 2, 3, 4), "at": (0, 0)}


@pytest.mark.parametrize(
    "top, hero, message",
    [
        (MAP.replace("block", "grund"), "", 'no layer, class or object "grund"'),
        (MAP.replace("3]", "9]"), "", "no texture 9"),
        (MAP, 'place = "start"', 'no object "start"'),
    ],
)
def test_names_that_the_map_lacks_are_refused(level, top, hero, message):
    with pytest.raises(InputError, match=message):
        level([AIR], hero, top=top)
