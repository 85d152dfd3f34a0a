"""Backgrounds in palette banks, and BGs and VRAM for the layers that show."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import scenarios
from gbasim import registers as reg
from gbasim.tiles import to_colours, to_rgb
from scenarios import InputError
from scenarios.backends.gba.banks import pack_banks
from scenarios.scripts.stage import Stage
from tests.scenario.art import assert_same, composed, noise, solid

FAULTS = Path(__file__).parents[1] / "data" / "faults" / "levels"
COLOURS = to_rgb(np.random.default_rng(0).permutation(np.arange(1, 0x7000))[:600])


def in_groups(groups, size=(256, 160), each=6, seed=0):
    """A picture each of whose tiles has a few colours of one group."""
    chance, (width, height) = np.random.default_rng(seed), size
    pixels = np.full((height, width, 4), 255, np.uint8)
    for y, x in np.ndindex(height // 8, width // 8):
        few = chance.choice(groups[chance.integers(len(groups))], each, replace=False)
        pixels[8 * y : 8 * y + 8, 8 * x : 8 * x + 8, :3] = COLOURS[chance.choice(few, (8, 8))]
    return pixels


def stage(run):
    return Stage(run._runner.scene, None)


def depths(run, *names):
    controls = (run.machine.read(reg.BG0CNT + 2 * stage(run).layers[name].bg) for name in names)
    return [8 if control & reg.BG_256_COLORS else 4 for control in controls]


@settings(max_examples=20)
@given(banks=st.integers(1, 14), colours=st.integers(40, 200), seed=st.integers(0, 99))
def test_a_packing_that_is_known_to_exist_is_found(banks, colours, seed):
    chance, needs = np.random.default_rng(seed), np.zeros((300, colours), bool)
    hidden = [chance.choice(colours, 15, replace=False) for _ in range(banks)]
    for row in needs:
        row[chance.choice(hidden[chance.integers(banks)], chance.integers(1, 11), False)] = True
    found = pack_banks(needs, 16)
    assert len(found) <= 16 and found.sum(axis=1).max() <= 15
    assert (needs[:, None] <= found).all(axis=2).any(axis=1).all()


def test_layers_share_the_banks_and_lose_no_colour(scene):
    groups = np.arange(12 * 15).reshape(12, 15)
    back, front = in_groups(groups), in_groups(groups, (256, 64), seed=1)
    text = 'layers.a.file = "a.png"\nlayers.b = { file = "b.png", repeat = false }'
    run = scene(text, a=back, b=front)
    assert depths(run, "a", "b") == [4, 4]
    assert_same(run.picture(), composed((back, 0, 0), (front, 0, 0)))


def test_a_layer_that_cannot_be_packed_takes_8_bits_beside_one_that_can(scene):
    back, front = in_groups(np.arange(45).reshape(3, 15)), in_groups([range(100)], (32, 32), 40)
    text = 'layers.a.file = "a.png"\nlayers.b = { file = "b.png", repeat = false }'
    run = scene(text, a=back, b=front)
    assert depths(run, "a", "b") == [4, 8]
    assert_same(run.picture(), composed((back, 0, 0), (front, 0, 0)))
    with pytest.raises(InputError, match=r"layers.b.depth.*tiles has \d\d colours.*allows 15"):
        scene('layers.b = { file = "b.png", depth = 4 }')


def test_depth_pins_it(scene):
    few = in_groups([range(9)], (32, 32))
    assert depths(scene('layers.a = { file = "a.png", depth = 8 }', a=few), "a") == [8]
    with pytest.raises(InputError, match=r"layers.a.depth.*do not fit in 16 banks"):
        scene('layers.a = { file = "a.png", depth = 4 }', a=in_groups([range(200)], each=12))
    with pytest.raises(InputError, match=r"layers.a.depth.*affine"):
        scene('layers.a = { file = "a.png", depth = 4, spin = 1 }', a=few)


def test_recolour_reaches_every_copy_and_no_other_layer(scene):
    groups = [[0, *range(1 + 12 * n, 13 + 12 * n)] for n in range(4)]
    back, front = in_groups(groups), in_groups(groups, (64, 64), seed=1)
    text = 'layers.a.file = "a.png"\nlayers.b = { file = "b.png", repeat = false }'
    run = scene(text, a=back, b=front)
    slot = (stage(run).layers["a"].picture.palette.colours == COLOURS[0]).all(axis=1).argmax()
    for colour in (255, 255, 255), (255, 0, 0):
        stage(run).recolour("a", int(slot), colour)
        run.step(2)
        expected = back.copy()
        expected[(back[..., :3] == COLOURS[0]).all(axis=2), :3] = colour
        assert_same(run.picture(), composed((expected, 0, 0), (front, 0, 0)))
    assert depths(run, "a", "b") == [4, 4]


@pytest.mark.parametrize("case", ["butano-json/scene.toml", "butano-bank-zero/s.toml"])
def test_butanos_4_bit_backgrounds_keep_their_banks(case):
    run = scenarios.load(FAULTS / case)
    run.step()
    with Image.open((FAULTS / case).with_name("bg.bmp")) as image:
        indices, palette = np.asarray(image), np.reshape(image.getpalette(), (-1, 3))
    shown = np.where(indices % 16, indices, 0)
    shown = shown.take(range(160), 0, mode="wrap").take(range(240), 1, mode="wrap")
    if tuple(palette[0]) == (255, 0, 255):
        palette[0] = 0
    assert depths(run, "bg") == [4]
    assert_same(run.picture(), to_rgb(to_colours(palette))[shown])
    ram, used = np.frombuffer(run.machine.peek(reg.PALETTE, 512), "<u2"), np.unique(shown)
    if len(used) > 16:
        assert (ram[used] == to_colours(palette[used])).all()


def test_butanos_affine_background_is_affine():
    run = scenarios.load(FAULTS / "butano-affine" / "scene.toml")
    run.step()
    assert run.machine.read(reg.DISPCNT) & reg.MODE_MASK == 2


@pytest.mark.parametrize("across", [True, False])
def test_repeat_by_axis(scene, machine, across):
    it, repeat = solid(16, 16, (255, 255, 255)), str([across, not across]).lower()
    text = f'layers.a = {{ file = "it.png", repeat = {repeat}, scroll = [-8, -8] }}'
    lit = scene(text, machine=machine, it=it, frames=2).picture().any(axis=2)
    strip = np.zeros_like(lit)
    (strip if across else strip.T)[8:24] = True
    assert (lit == strip).all()


def test_parallax_by_axis(scene):
    run = scene('layers.a = { file = "it.png", parallax = [0.5, 0] }', it=noise(16, 16))
    assert stage(run).layers["a"].offset((40, 40)) == (20, 0)
    stage(run).layers["a"].parallax = 2
    assert stage(run).layers["a"].offset((40, 40)) == (80, 80)


def slides(count, extra=""):
    text = "".join(
        f'layers.s{n} = {{ file = "s{n}.png", visible = {str(n == 0).lower()}{extra} }}\n'
        for n in range(count)
    )
    return text, {f"s{n}": in_groups([range(9)], (240, 160), seed=n) for n in range(count)}


@pytest.mark.parametrize("extra", ["", ', kind = "bitmap"'])
def test_more_layers_are_declared_than_bgs_or_vram_hold(scene, extra):
    text, pictures = slides(7, extra)
    run = scene(text, **pictures)
    for shown in 5, 6, 0, 3, 2, 1, 4:
        for name, layer in stage(run).layers.items():
            layer.visible = name == f"s{shown}"
        run.step(2)
        assert_same(run.picture(), composed((pictures[f"s{shown}"], 0, 0)))


def test_showing_too_many_names_them(scene):
    text, pictures = slides(5)
    run = scene(text, **pictures)
    for layer in stage(run).layers.values():
        layer.visible = True
    with pytest.raises(InputError, match=r'5 text layers.*Hide some of "s0", .*"s4"'):
        run.step(2)


def test_the_reports_break_memory_down_by_asset(write, beamstep, tmp_path):
    text = """
        frames = 2
        layers.sky.file = "sky.png"
        sheets.hero = { file = "hero.png", size = 32 }
        actors.a = { sheet = "hero", at = [8, 8] }
    """
    path = write(text, sky=in_groups(np.arange(45).reshape(3, 15), (64, 64), each=15))
    sky, hero = scenarios.check(path)["assets"]
    assert list(sky.values()) == ["sky", "layer", 4, 64 * 32, 2048, 45, [0, 1, 2]]
    assert (hero["name"], hero["kind"], hero["tile_bytes"]) == ("hero", "sprite", 512)
    said = beamstep("check", path, "--html", "out.html")[1]
    assert "sky layer 4 2,048 2,048 45 0-2" in " ".join(said.split())
    assert ">0-2<" in (tmp_path / "out.html").read_text()


MAP = """
sheets.ground = { file = "ground.png", size = 16 }
[map]
sheet = "ground"
tile = 16
orientation = "orthogonal"
layers.floor = [[0, 1], [1, 0]]
"""


def test_depth_pins_a_map(write):
    few, many = in_groups([range(9)], (32, 16)), in_groups([range(40)], (32, 16), 30)
    for line, bits in ("", 4), ("depth = 256", 8):
        path = write(f"frames = 1\n{MAP}{line}", ground=few)
        assert scenarios.check(path)["assets"][0]["depth"] == bits
    with pytest.raises(InputError, match=r"map.depth.*allows 15"):
        scenarios.load(write(f"{MAP}depth = 4", ground=many))
