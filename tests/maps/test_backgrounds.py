"""Maps as tile backgrounds: what they show, and what they cost."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import scenarios
from gbasim.tiles import to_colours
from scenarios.maps.tiled import read_tiled
from scenarios.runtime.run import runner_of
from tests.maps.making import COLOURS, IMAGE, TILESET, layer, properties, shown, tmx

FAULTS = Path(__file__).parents[1] / "data" / "faults" / "levels"
RED, GREEN, BLUE, YELLOW = map(tuple, COLOURS.tolist())
BLINKING = """<tile id="{}"><animation>
<frame tileid="0" duration="{}"/><frame tileid="2" duration="100"/></animation></tile>"""


def started(path, **more):
    run = scenarios.load(path, **more)
    run.step(2)
    return run


def scene(folder, text="", script=None, **more):
    if script:
        (folder / "s.py").write_text(script)
        text = f'script = "s.py"\n{text}'
    text += '\nmap.file = "level.tmx"\nmap.camera = [0, 0]\n'
    (folder / "scene.toml").write_text(text)
    return started(folder / "scene.toml", **more)


def pixel(run, x, y):
    return tuple(run.picture()[y, x, :3].tolist())


def cells(numbers, **more):
    return layer(",".join(map(str, np.ravel(numbers))), size=np.shape(numbers)[::-1], **more)


def assert_shows_the_map(run):
    view = runner_of(run).world.view
    expected = to_colours(view.map.palette)[shown(view.map, *view.camera, 240, 160)]
    assert np.array_equal(run.machine.frame, expected)


def random_level(folder, count, size, orientation="orthogonal", holes=False):
    """Two layers of 16x16 tiles, each tile in one of three groups of 12 colours."""
    random = np.random.default_rng(1)
    colours = np.column_stack([random.integers(1, 32, (36, 3)) * 8, np.full(36, 255)])
    art = colours[
        random.integers(0, 12, (count, 16, 16)) + np.arange(count)[:, None, None] % 3 * 12
    ]
    if holes:
        art[count // 2 :, 3:11, 3:11] = 0
    Image.fromarray(art.reshape(-1, 16, 4).astype(np.uint8)).save(folder / "art.png")
    tileset = TILESET.replace('"8"', '"16"').format('<image source="art.png"/>')
    back, front = random.integers(1, count + 1, (2, *size[::-1]))
    body = cells(back) + cells(front * (random.random(front.shape) < 0.3))
    shape = {"width": size[0], "height": size[1], "tilewidth": 16, "tileheight": 16}
    return tmx(folder, body, tileset, orientation=orientation, **shape)


def test_a_small_map_takes_little_vram():
    run = started(FAULTS / "map-vram/scene.toml")
    assert runner_of(run).scene.backgrounds.vram.used == 2048 + 3 * 32
    assert_shows_the_map(run)


def test_a_small_map_fits_beside_a_large_sky():
    assert set(runner_of(started(FAULTS / "map-refused/scene.toml")).scene.backgrounds.shown) == {
        "map",
        "sky",
    }


def test_a_roof_is_a_background_in_front_of_the_actors():
    run = started(FAULTS / "roof-layer/scene.toml")
    assert [owner.name for owner in runner_of(run).scene.sprites.owners] == ["hero"]
    assert_shows_the_map(run)  # with the hero hidden


def test_a_floor_of_objects_is_a_background():
    run = started(FAULTS / "floor-of-objects/scene.toml")
    assert runner_of(run).scene.sprites.owners == []
    assert_shows_the_map(run)


def test_the_camera_stops_at_the_edge_of_the_cells():
    assert runner_of(started(FAULTS / "camera-edge/scene.toml")).world.view.camera == (80, 80)


@pytest.mark.parametrize("machine", ["gba", "cpc"])
def test_a_map_is_recoloured(machine):
    run = started(FAULTS / "map-recolour/scene.toml", machine=machine)
    view = runner_of(run).world.view
    slots = view.map.paint(*view.camera, *runner_of(run).world.size)
    x, y = np.argwhere(slots == 1)[0][::-1]
    assert pixel(run, x * run.picture().shape[1] // len(slots[0]), y) == RED


@pytest.mark.parametrize("holes", [False, True])
def test_a_scrolling_level_is_cheap(tmp_path, holes):
    random_level(tmp_path, 24, (90, 30), holes=holes)
    run = scene(tmp_path)
    assert runner_of(run).scene.backgrounds.vram.used <= 16 * 1024
    copied = []
    run.machine.observer = SimpleNamespace(
        loaded=lambda _, data: copied.append(len(data)), queued=lambda _: None
    )
    for frame in range(1, 40):
        runner_of(run).world.view.camera = 29 * frame, 7 * frame
        copied.clear()
        run.step()
        assert 0 < sum(copied) <= 2048
        assert_shows_the_map(run)


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_tiles_are_streamed_when_they_outgrow_vram(tmp_path, orientation):
    random_level(tmp_path, 600, (40, 30), orientation)
    run = scene(tmp_path)
    background = runner_of(run).scene.backgrounds.shown["map"]
    assert len(background.tiles.tiles) > 1024 > background.capacity
    for camera in (9, 3), (100, 50), (93, 58), (380, 300), (-50, -20), (200, 100):
        runner_of(run).world.view.camera = camera
        run.step()
        assert_shows_the_map(run)


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_a_map_that_a_script_changes_keeps_every_colour(tmp_path, orientation):
    random_level(tmp_path, 24, (1, 1), orientation, holes=True)
    run = scene(tmp_path, script="def play(stage):\n    yield\n")
    tilemap, random = runner_of(run).world.view.map, np.random.default_rng(2)
    tilemap.resize(12, 10)
    for _ in range(12):
        for x, y, texture, number in random.integers(0, (12, 10, 24, 2), (20, 4)).tolist():
            tilemap.set((x, y), texture, number)
        run.step()
        assert_shows_the_map(run)


def test_a_huge_map_is_painted_only_where_it_is_seen(tmp_path):
    tmx(tmp_path)
    run = scene(tmp_path)
    runner_of(run).world.view.map.resize(1 << 20, 1 << 20)
    runner_of(run).world.view.map.set((900_000, 900_000), 3)
    runner_of(run).world.view.camera = 7_200_000, 7_200_000
    run.step()
    assert pixel(run, 0, 0) == YELLOW
    assert runner_of(run).scene.backgrounds.vram.used < 8192


@pytest.mark.parametrize("machine", ["gba", "cpc"])
@pytest.mark.parametrize("standing", [False, True])
def test_tiles_are_animated(tmp_path, machine, standing):
    body = layer(inside=properties(standing=standing))
    tmx(tmp_path, body, TILESET.format(IMAGE + BLINKING.format(0, 100)))
    run, seen = scene(tmp_path, machine=machine), []
    for _ in range(3):
        seen.append(pixel(run, 1, 1))
        run.step(6)
    assert seen == [RED, BLUE, RED]


def test_animations_of_different_timings_meet_in_one_tile(tmp_path):
    tileset = TILESET.format(IMAGE + BLINKING.format(0, 30) + BLINKING.format(1, 70))
    tmx(tmp_path, layer(more='offsetx="3"'), tileset)
    run = scene(tmp_path)
    for _ in range(20):
        run.step()
        assert_shows_the_map(run)


@pytest.mark.parametrize("machine", ["gba", "cpc"])
@pytest.mark.parametrize("overhead", [False, True])
def test_parallax_is_measured_from_the_middle_of_the_screen(tmp_path, machine, overhead):
    far = cells([[0]] * 10 + [[3]], more='parallaxy="0.5"', inside=properties(overhead=overhead))
    tmx(tmp_path, cells([[1]] * 11) + far, width=1, height=11, parallaxoriginy=40)
    run = scene(tmp_path, machine=machine)
    for camera in 0, 20:
        runner_of(run).world.view.camera = 0, camera
        run.step(30)
        top = 80 - camera + (camera + runner_of(run).world.size[1] // 2 - 40) // 2
        assert [pixel(run, 0, y) == BLUE for y in (top - 1, top)] == [False, True]


@pytest.mark.parametrize("machine", ["gba", "cpc"])
def test_an_overhead_layer_hides_actors_but_not_texts(tmp_path, machine):
    tmx(tmp_path, cells([[3] * 3] * 2, inside=properties(overhead=True)))
    text = """sheets.hero = { file = "tiles.png", size = [8, 8] }
    actors.hero = { sheet = "hero", at = [0, 12] }
    texts.score = { say = " ", at = [0, 0], paper = "#ffff00" }"""
    run = scene(tmp_path, text, machine=machine)
    assert [pixel(run, 1, y) for y in (1, 14, 18)] == [YELLOW, BLUE, RED]


def test_layers_past_the_four_backgrounds_move_as_one(tmp_path):
    factors = 0.1, 0.15, 0.5, 0.7, 1
    path = tmx(tmp_path, "".join(layer(more=f'parallaxx="{each}"') for each in factors))
    assert read_tiled(path).notices == []
    planes = runner_of(scene(tmp_path)).world.view.planes()
    assert [plane.layers for plane in planes] == [(0, 1), (2,), (3,), (4,)]


@pytest.mark.parametrize("machine", ["gba", "cpc"])
def test_objects_with_parallax_are_a_background(tmp_path, machine):
    far = '<objectgroup parallaxx="0" parallaxy="0"><object gid="3" x="0" y="8"/></objectgroup>'
    tmx(tmp_path, far + cells([[1]]), width=1, height=1)
    run = scene(tmp_path, machine=machine)
    world = runner_of(run).world
    x, y = run.picture().shape[1] // 2, world.size[1] // 2
    assert (world.view.props(), pixel(run, x, y)) == ([], BLUE)
    world.view.camera = -world.size[0] // 2, -y
    run.step(30)
    assert pixel(run, x, y) == RED


def test_a_hidden_layer_keeps_its_background(tmp_path):
    tmx(tmp_path, "".join(layer(more=f'parallaxx="0.{each}"') for each in range(1, 5)))
    text = """layers.banner = { file = "tiles.png", priority = 0, visible = false }
    timeline = [{ frame = 1, layer = "banner", visible = true }]"""
    assert pixel(scene(tmp_path, text), 9, 0) == GREEN
