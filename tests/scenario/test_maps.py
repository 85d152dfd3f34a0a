"""Maps on the screen, and actors on maps."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from scenarios.backends.gba.sprites import Sprites
from tests.maps.making import unblended
from tests.paths import SHARED, needs_shared
from tests.scenario.art import assert_same, composed, noise, size_of, solid

RED, GREEN, WHITE = (255, 0, 0), (0, 255, 0), (255, 255, 255)


def diamonds():
    """Three 32x32 textures: two grounds, and a post that stands on its cell."""
    y, x = np.mgrid[:32, :32] + 0.5
    outside = abs(x - 16) / 16 + abs(y - 24) / 8 > 1
    grounds = [noise(32, 32, [RED, GREEN], seed, holes=False) for seed in (1, 2)]
    for ground in grounds:
        ground[outside] = 0
    post = solid(32, 32, WHITE)
    post[:, :9] = post[:, 23:] = post[26:] = 0
    return [*grounds, post]


TEXTURES = diamonds()


def held(side=6, posts=(), extra=""):
    ground = [[(x * y + x) % 2 for x in range(side)] for y in range(side)]
    things = [[2 if (x, y) in posts else -1 for x in range(side)] for y in range(side)]
    return f"""
        backdrop = "black"
        cpc.timing = "instant"
        sheets.tiles = {{ file = "tiles.png", size = 32 }}
        images.dot.file = "dot.png"
        {extra}
        [map]
        sheet = "tiles"
        tile = [32, 16]
        layers = {{ ground = {ground}, things = {things} }}
        standing = "things"
        solid = [2]
    """


@pytest.fixture
def on_map(scene):
    art = {"tiles": np.hstack(TEXTURES), "dot": solid(16, 24, RED)}
    return lambda *texts, **settings: scene(*texts, **settings, **art)


def by_the_formula(cells, side, size, scroll=(0, 0)):
    placed = []
    for (x, y), texture in cells.items():
        left = size[0] // 2 - 16 + (x - y) * 16 - scroll[0]
        top = size[1] // 2 - side * 8 + (x + y) * 8 - scroll[1]
        placed.append((TEXTURES[texture], left, top - 16))
    return composed(*placed, size=size)


@settings(max_examples=15)
@given(
    moves=st.lists(
        st.tuples(
            st.integers(-70, 70) | st.integers(-3, 3),
            st.integers(-200, 200) | st.integers(-9, 9),
            st.tuples(st.integers(0, 19), st.integers(0, 19)),
            st.sampled_from([0, 1, None]),
        ),
        max_size=8,
    )
)
def test_a_map_scrolls_and_changes_while_it_runs(on_map, machine, moves):
    run = on_map(held(20), machine=machine)
    ground = run._runner.world.view
    cells = {(x, y): (x * y + x) % 2 for x in range(20) for y in range(20)}
    start = ground.camera
    for dx, dy, cell, texture in [(0, 0, (0, 0), 0), *moves]:
        dx *= 4 if machine == "cpc" else 1
        ground.camera = start[0] + dx, start[1] + dy
        ground.map.set(cell, texture)
        cells[cell] = texture
        run.step()
        present = {cell: texture for cell, texture in cells.items() if texture is not None}
        assert_same(run.picture(), by_the_formula(present, 20, size_of(run), (dx, dy)))


def test_scenery_that_stays_in_view_scrolls_without_python(on_map, monkeypatch):
    run = on_map(held(posts=[(2, 2), (3, 1)]))
    view, before = run._runner.world.view, run.picture()
    monkeypatch.setattr(Sprites, "_add", lambda *_: pytest.fail("Python was needed"))
    view.camera = view.camera[0] + 3, view.camera[1] + 1
    run.step()
    assert_same(run.picture()[:-1, :-3], before[1:, 3:])


@pytest.mark.parametrize("kept", [0, 512])
def test_a_cpc_maps_dither_does_not_depend_on_how_it_scrolled(on_map, monkeypatch, kept):
    monkeypatch.setattr("scenarios.backends.cpc.scenery.MAX_STENCILS", kept)
    text = held(20, extra="cpc.inks = [0, 26, 24, 3]") + "dither = true"
    pictures = []
    for steps in [21], range(22):
        run = on_map(text, machine="cpc")
        run.step()
        view = run._runner.world.view
        x, y = view.camera
        for step in steps:
            view.camera = x + 2 * step, y + step
            run.step()
        pictures.append(run.picture())
    assert_same(*pictures)


@pytest.mark.parametrize(("cell", "colour"), [([1, 1], WHITE), ([3, 3], RED)])
def test_what_stands_in_front_hides_an_actor(on_map, machine, cell, colour):
    run = on_map(
        held(posts=[(2, 2)], extra=f'actors.a = {{ sheet = "dot", {cell=} }}'), machine=machine
    )
    width, height = size_of(run)
    post_foot = height // 2 - 8
    row = post_foot - 20 if colour == WHITE else post_foot - 4
    assert tuple(run.picture()[row, width // 2]) == colour


def test_a_click_sends_the_hero_round_obstacles_and_a_cell_fires(on_map, machine):
    wall = [(2, y) for y in range(5)]
    extra = """
        actors.hero = { sheet = "dot", cell = [0, 0], speed = 1.5 }
        keys = [{ key = "click", actor = "hero", walk = "pointer" }]
        events = [{ who = "hero", enters = [2, 5], add = { gates = 1 } }]
    """
    run = on_map(held(posts=wall, extra=extra), machine=machine)
    hero, (width, height) = run.actors["hero"], size_of(run)
    goal = width // 2 + 5 * 16, height // 2
    run.click(*goal)
    for _ in range(200):
        run.step()
        assert hero.cell not in wall
    assert (hero.cell, hero.at, hero.walking, hero.vars) == ((5, 0), goal, False, {"gates": 1})


def test_a_solid_actor_is_stopped_by_walls_however_fast(on_map):
    extra = """
        actors.a = { sheet = "dot", cell = [0, 2], solid = true, velocity = [64, 32] }
        events = [{ who = "a", touches = "walls", set = { bumped = true } }]
    """
    run = on_map(held(posts=[(2, y) for y in range(6)], extra=extra), frames=3)
    assert run.actors["a"].cell[0] < 2
    assert run.actors["a"].vars == {"bumped": True}


def test_the_camera_follows_an_actor_up_to_the_maps_edge(on_map):
    extra = 'actors.a = { sheet = "dot", cell = [10, 10], velocity = [2, 0] }'
    run = on_map(held(20, extra=extra) + 'follow = "a"', frames=20)
    assert (run.picture()[68:92, 112:128] == RED).all()
    run.step(200)
    assert run._runner.world.view.camera[0] == 640 - 240


def test_a_script_makes_a_map_and_resizes_it(on_map, machine):
    script = """
        def play(stage):
            island = stage.new_map("island", (3, 3), "tiles", (32, 16))
            island.fill(0)
            stage.map = island
            yield
            island.resize(3, 5)
            island.set((1, 4), 1)
    """
    text = 'cpc.timing = "instant"\nsheets.tiles = { file = "tiles.png", size = 32 }'
    run = on_map(text, script, machine=machine, frames=2)
    cells = {(x, y): 0 for x in range(3) for y in range(3)} | {(1, 4): 1}
    assert_same(run.picture(), by_the_formula(cells, 3, size_of(run)))


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        "blocks/iso_map.tmx",
        "flips/8_tiles-flips.tmx",
        "walls/perspective_walls.tmx",
        "staggered/iso_staggered_overlap_x_even.tmx",
        "staggered/iso_staggered_overlap_y_odd.tmx",
    ],
)
def test_maps_equal_tileds_own_pictures(scene, tmp_path, name):
    level = SHARED / "samples" / "tiled" / name
    reference = Image.open(level.with_suffix(".reference.png")).convert("RGBA")
    if name.startswith("staggered"):  # Tiled blends soft edges, which the hardware cannot
        reference.putalpha(Image.fromarray(unblended(level, tmp_path) * np.uint8(255)))
    width, height = reference.size
    compared = 0
    for x, y in (0, 0), (width // 2 - 117, height // 2 - 83), (width - 201, height - 139), (-9, 50):
        run = scene(f"map = {{ file = '{level}', camera = [{x}, {y}] }}")
        expected = np.asarray(reference.crop((x, y, x + 240, y + 160)))
        opaque = expected[..., 3] == 255
        compared += opaque.sum()
        assert np.array_equal(run.picture()[opaque] >> 3, expected[opaque][:, :3] >> 3)
    assert compared > 5_000
