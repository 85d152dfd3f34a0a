"""Backgrounds and the effects on them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gbasim import registers as reg
from scenarios import InputError
from tests.scenario.art import assert_same, composed, gba_colours, noise, size_of, solid

RED, GREEN, WHITE = (255, 0, 0), (0, 255, 0), (255, 255, 255)


def tiled(width, height, colours=(RED, GREEN, WHITE)):
    """A picture of few different tiles, in no order."""
    tiles = noise(8, 8 * 40, colours).reshape(40, 8, 8, 4)
    chosen = np.random.default_rng(1).integers(0, 40, (height // 8, width // 8))
    return tiles[chosen].swapaxes(1, 2).reshape(height, width, 4)


def repeated(pixels, x, y, size):
    rows, columns = y + np.arange(size[1]), x + np.arange(size[0])
    return pixels.take(rows, 0, mode="wrap").take(columns, 1, mode="wrap")


@settings(max_examples=30)
@given(
    width=st.sampled_from([8, 72, 240, 256, 512, 1040]),
    height=st.sampled_from([16, 160, 256, 512, 600]),
    speed=st.tuples(st.integers(-40, 40).map(lambda x: 4 * x), st.integers(-90, 90)),
    repeat=st.booleans(),
)
def test_a_picture_of_any_size_scrolls(scene, machine, width, height, speed, repeat):
    it = tiled(width, height)
    text = f"""
        backdrop = "black"
        cpc.timing = "instant"
        layers.a = {{ file = "it.png", speed = {list(speed)}, repeat = {str(repeat).lower()} }}
    """
    run = scene(text, machine=machine, it=it, frames=0)
    for frame in range(4):
        run.step()
        x, y, size = speed[0] * frame, speed[1] * frame, size_of(run)
        placed = (repeated(it, x, y, size), 0, 0) if repeat else (it, -x, -y)
        assert_same(run.picture(), composed(placed, size=size))


def test_an_affine_layer_scrolls_turns_and_zooms(scene):
    it = tiled(128, 128, gba_colours(200))
    text = """
        layers.a = { file = "it.png", scroll = [5, -9], pivot = [0, 0] }
        timeline = [
            { frame = 1, layer = "a", scale = 2 },
            { frame = 2, layer = "a", scale = 1, angle = 90, scroll = [0, 0] },
        ]
    """
    run = scene(text, it=it)
    assert run.machine.read(reg.DISPCNT) & reg.MODE_MASK == 2
    flat = repeated(it, 5, -9, (240, 160))
    assert_same(run.picture(), composed((flat, 0, 0)))
    run.step()
    assert_same(run.picture(), composed((flat.repeat(2, 0).repeat(2, 1), 0, 0)))
    run.step()
    assert_same(run.picture(), composed((repeated(np.rot90(it, -1), -1, 0, (240, 160)), 0, 0)))


@pytest.mark.parametrize(("colours", "holes", "mode"), [(5000, False, 3), (200, True, 4)])
def test_a_bitmap_takes_the_mode_that_shows_it(scene, hero, colours, holes, mode):
    it = noise(240, 160, gba_colours(colours), holes=holes)
    text = """
        layers.a = { file = "it.png", kind = "bitmap" }
        sheets.hero = { file = "hero.png", size = 32 }
        actors.hero.sheet = "hero"
    """
    run = scene(text, it=it)
    assert run.machine.read(reg.DISPCNT) & reg.MODE_MASK == mode
    assert_same(run.picture(), composed((it, 0, 0), (hero[0], 0, 0)))


@pytest.mark.parametrize("kinds", ["ttt", "tta", "att", "tat", "aa"])
def test_later_layers_are_in_front_whatever_their_kind(scene, kinds):
    pictures = {f"p{n}": noise(16, 16, gba_colours(3, n), n) for n in range(len(kinds))}
    names = {"t": "text", "a": "affine"}
    text = "".join(
        f'layers.p{n} = {{ file = "p{n}.png", kind = "{names[kind]}" }}\n'
        for n, kind in enumerate(kinds)
    )
    expected = composed(*((repeated(it, 0, 0, (240, 160)), 0, 0) for it in pictures.values()))
    assert_same(scene(text, **pictures).picture(), expected)


@pytest.mark.parametrize(
    ("key", "value"), [("priority", 1), ("order", -1), ("visible", False), ("opacity", 0)]
)
def test_a_script_rearranges_layers_in_any_frame(scene, key, value):
    text = """
        layers.back = { file = "back.png", priority = 0 }
        layers.front = { file = "front.png", priority = 0 }
    """
    script = f"""
        def play(stage):
            front = stage.layers["front"]
            yield stage.frames(2)
            before, front.{key} = front.{key}, {value}
            yield
            front.{key} = before
    """
    run = scene(text, script, back=solid(8, 8, RED), front=solid(8, 8, GREEN))
    for colour in GREEN, RED, GREEN:
        run.step()
        assert (run.picture() == colour).all()


def test_flipped_tiles_are_shared_and_too_many_are_refused(scene):
    half = noise(256, 256)
    scene('layers.a.file = "it.png"', it=np.hstack([half, half[:, ::-1]]))
    with pytest.raises(InputError, match=r"layers.a.*1,056 different tiles.*limit is 1,024"):
        scene('layers.a.file = "it.png"', it=noise(264, 256))
    scene('layers.a = { file = "it.png", angle = 1 }', it=noise(128, 128))
    with pytest.raises(InputError, match=r"272 different tiles, plus 1 blank.*limit is 256"):
        scene('layers.a = { file = "it.png", angle = 1 }', it=noise(136, 128))


def test_more_layers_than_a_mode_has_are_refused(scene):
    text = "".join(f'layers.p{n} = {{ file = "it.png", spin = 1 }}\n' for n in range(3))
    with pytest.raises(InputError, match="no mode has 3 affine layers"):
        scene(text, it=noise(8, 8))


def test_a_fade_arrives_on_its_last_frame(scene, machine):
    text = 'backdrop = "white"\ntimeline = [{ frame = 1, fade = 1, over = 4 }]'
    run, levels = scene(text, machine=machine, frames=0), []
    for _ in range(6):
        run.step()
        levels.append(int(run.picture()[80, 80, 0]))
    assert levels == {"gba": [255, 189, 132, 66, 0, 0], "cpc": [255, 128, 128, 0, 0, 0]}[machine]


def test_layers_and_actors_can_be_translucent(scene):
    text = """
        backdrop = "blue"
        layers.a = { file = "red.png", repeat = false, opacity = 0.5 }
        images.red.file = "red.png"
        actors.a = { sheet = "red", at = [100, 0], opacity = 0.5 }
    """
    picture = scene(text, red=solid(8, 8, RED)).picture()
    assert picture[0, [0, 50, 100]].tolist() == [[132, 0, 132], [0, 0, 255], [132, 0, 132]]


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
@pytest.mark.parametrize("at", [(120, 80), (5, 150), (238, 0)])
def test_a_window_shows_its_shape(scene, shape, at):
    text = f'layers.a.file = "it.png"\nwindows.w = {{ {shape=}, at = {list(at)}, size = [60, 40] }}'
    y, x = np.mgrid[:160, :240] + 0.5
    across, down = abs(x - at[0]) / 30, abs(y - at[1]) / 20
    inside = (np.hypot if shape == "ellipse" else np.maximum)(across, down) < 1
    picture = scene(text, it=solid(8, 8, RED), frames=2).picture()
    assert_same(picture, (inside[..., None] * RED).astype(np.uint8))


def test_an_actor_can_be_a_window(scene, hero):
    text = """
        layers.a.file = "it.png"
        sheets.hero = { file = "hero.png", size = 32 }
        actors.hero.sheet = "hero"
        windows.w = { shape = "actor", follow = "hero" }
    """
    picture = scene(text, it=solid(8, 8, RED)).picture()
    assert_same(picture, composed((np.where(hero[0][..., 3:], solid(32, 32, RED), 0), 0, 0)))


def test_mosaic_makes_blocks(scene):
    it = tiled(256, 256)
    picture = scene(
        'layers.a.file = "it.png"\ntimeline = [{frame = 0, mosaic = 4}]', it=it
    ).picture()
    assert_same(picture, composed((it[::4, ::4].repeat(4, 0).repeat(4, 1), 0, 0)))


def test_a_gradient_runs_down_the_backdrop(scene, machine):
    picture = scene('backdrop = ["blue", "red"]', machine=machine, frames=2).picture()
    assert (picture == picture[:, :1]).all()
    assert picture[[0, -1], 0].tolist() == [[0, 0, 255], [255, 0, 0]]
    assert (np.diff(picture[:, 0, 0].astype(int)) >= 0).all()


def test_raw_writes_land_in_mid_line_and_last(scene):
    text = "timeline = [{ frame = 0, write = { backdrop = 0x1F }, line = 80, cycle = 446 }]"
    run = scene(text)
    red = run.picture()[..., 0].ravel() > 0
    assert red.tolist() == [False] * (80 * 240 + 100) + [True] * (80 * 240 - 100)
    run.step()
    assert (run.picture() == RED).all()


def test_a_table_gives_a_register_a_value_on_each_line(scene):
    it = tiled(256, 256)
    picture = scene(f'layers.a.file = "it.png"\ngba.lines.BG0HOFS = {list(range(160))}', it=it)
    expected = np.array([np.roll(it[y], -y, axis=0) for y in range(160)])
    assert_same(picture.picture(), composed((expected, 0, 0)))


def test_the_other_machines_features_are_ignored_with_a_notice(scene):
    text = """
        layers.a = { file = "it.png", angle = 30 }
        timeline = [{ frame = 0, write = { BLDY = 3, BORDER = 6 } }]
    """
    it = noise(8, 8)
    assert scene(text, it=it).notices == ["The GBA ignores writes to the CPC's BORDER."]
    assert scene(text, machine="cpc").notices == [
        "The CPC ignores writes to the GBA's BLDY.",
        "The CPC ignores angle and scale.",
    ]


def test_a_layer_of_any_size_repeats_without_a_gap(scene, machine):
    it = noise(10, 7, holes=False)
    picture = scene('layers.a.file = "it.png"', it=it, machine=machine).picture()
    height, width, _ = picture.shape
    assert_same(picture, np.tile(it[..., :3], (30, 32, 1))[:height, :width])
