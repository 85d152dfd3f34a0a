"""The exported C, built for the host, against Beamstep's own memory on every frame."""

import json
import random

import pytest

from tests.export.building import assert_player_agrees, assert_player_shows, needs_cc
from tests.scenario.art import SAMPLE, gba_colours, noise

pytestmark = needs_cc

AFFINE = [f"BG2{part}" for part in ("CNT", "PA", "PB", "PC", "PD", "X", "Y")]
BUTTONS = ["a", "b", "up", "down", "left", "right", "start"]
SHEETS = {"hero": 6, "odd": 4, "deep": 3, "giant": 2}
ART = """
[sheets.hero]
file = "hero.png"
size = [32, 32]
[sheets.odd]
file = "odd.png"
size = [13, 21]
[sheets.deep]
file = "deep.png"
size = [16, 8]
[sheets.giant]
file = "giant.png"
size = [90, 70]
"""


def pictures():
    deep = noise(48, 8, gba_colours(40))
    return {"odd": noise(52, 21, seed=1), "deep": deep, "giant": noise(180, 70, seed=2)}


def test_walk(tmp_path):
    run = assert_player_agrees("walk", tmp_path, registers=AFFINE)
    assert run.actors["hero"].at == (40, 19)


def test_a_punch_declines_a_walk_and_then_lets_it_through(write, tmp_path):
    path = write(
        SAMPLE
        + """
[animations.punch]
sheet = "hero"
images = [5, 3]
dx = [7, -2]
every = [3, 9]
priority = 2
[[timeline]]
frame = 10
actor = "hero"
play = "punch"
[[timeline]]
frame = 11
repeat = 1
actor = "hero"
play = "down"
"""
    )
    assert assert_player_agrees(path, tmp_path / "out").actors["hero"].x == 45


def test_a_demonstration_ends_when_a_button_is_pressed(write, tmp_path):
    text = SAMPLE + '[[timeline]]\nframe = 5\ndemo = true\npress = "right"\n'
    text += '[[keys]]\nkey = ["right", "joy_right"]\nwhen = "held"\nactor = "hero"\nmove = [1, 0]\n'
    run = assert_player_agrees(write(text), tmp_path / "out", 60, lambda frame: "a" * (frame == 25))
    assert (run.actors["hero"].x, run.notices) == (60, [])


def toml(table):
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())


def random_scene(chance):
    def some(**choices):
        return {key: chance.choice(it) for key, it in choices.items() if chance.random() < 0.3}

    def point():
        return [chance.randint(-40, 240), chance.randint(-40, 160)]

    animations, actors = [f"a{n}" for n in range(7)], [f"p{n}" for n in range(9)]
    text = f'[gba]\nmapping = "{chance.choice(["1d", "2d"])}"\n{ART}'
    for name in animations:
        sheets = chance.choices(list(SHEETS), [4, 4, 4, 1], k=chance.choice([1, 1, 2]))
        count = chance.choice([1, 2, 3, 8, 13])
        steps = [chance.choice(sheets) for _ in range(count)]
        table = {
            "images": [f"{sheet}:{chance.randrange(SHEETS[sheet])}" for sheet in steps],
            "dx": [chance.randint(-5, 5) for _ in steps],
            "dy": [chance.randint(-3, 3) for _ in steps],
            **chance.choice([
                {"every": [chance.randint(1, 9) for _ in steps]},
                {"ms": [chance.choice([3, 16.7, 40, 100, 33.333]) for _ in steps]},
            ]),
            **some(priority=[1, 2], flip=["x", "y", "xy"]),
            **chance.choice([{}, {"end": chance.choice(["loop", "hold", "remove", *animations])}]),
        }  # fmt: skip
        text += f"[animations.{name}]\n{toml(table)}"
    for number, name in enumerate(actors):
        table = {"at": point(), "play": chance.choice(animations)} | some(
            anchor=["center", "feet"],
            flip=["x", "xy"],
            order=[-1, 0.5],
            type=["gang"],
            velocity=[[0.1, -0.3], [-1, 0]],
            priority=[1, 3],
            oam=[3 * number + 1],
            depth=[256],
            angle=[30, 360],
            scale=[0.5, [2, 1]],
            opacity=[0.5, 0],
            visible=[False, True],
            life=[150],
        )
        text += f"[actors.{name}]\n{toml(table | ({'type': 'gang'} if number == 0 else {}))}"
        if chance.random() < 0.3:
            ways = chance.sample(["idle", "left", "right", "up", "down"], 3)
            text += f"[actors.{name}.gaits]\n" + toml({w: chance.choice(animations) for w in ways})

    def action():
        table = {"actor": chance.choice([*actors, "gang"])}
        table |= {"play": chance.choice(animations)} if chance.random() < 0.7 else {}
        table |= some(at=[point()], move=[[2, 0], [0, -1]], flip=["none", "y"], visible=[True])
        rare = some(stop=[True], image=["odd:2"], velocity=[[0, 0]], remove=[actors[-1]])
        return toml(table | (rare if chance.random() < 0.3 else {}))

    for _ in range(25):
        cue = {"frame": chance.randrange(300)} | some(repeat=[2, 17, 50], demo=[True])
        cue |= some(press=BUTTONS[4:], release=BUTTONS[4:], tap=BUTTONS[4:])
        text += f"[[timeline]]\n{toml(cue)}{action()}"
    for _ in range(8):
        cue = {"key": chance.sample(BUTTONS, chance.randint(1, 2))}
        cue["when"] = chance.choice(["pressed", "held", "held", "released"])
        text += f"[[keys]]\n{toml(cue)}{action()}"
    return text


@pytest.mark.parametrize("seed", range(6))
def test_random_scenes(write, tmp_path, seed):
    def buttons(frame):
        return random.Random(frame // 23).sample(BUTTONS[:4], frame // 23 % 3)

    path = write(random_scene(random.Random(seed)), **pictures())
    assert_player_agrees(path, tmp_path / "out", buttons=buttons)


def test_actors_share_tiles_when_vram_is_short(write, tmp_path):
    text = '[sheets.big]\nfile = "big.png"\nsize = [64, 64]\n'
    text += '[animations.spin]\nsheet = "big"\nevery = 3\n'
    text += "".join(f'[actors.a{n}]\nat = [{9 * n}, {4 * n}]\nplay = "spin"\n' for n in range(12))
    path = write(text, big=noise(64 * 11, 64, gba_colours(30)))
    assert_player_agrees(path, tmp_path / "out", frames=100)


def test_swapped_palettes_and_texts(write, tmp_path):
    text = SAMPLE + '[images.red]\nfile = "red.png"\n'
    text += '[actors.twin]\nat = [50, 20]\nplay = "down"\npalette = "red"\n'
    text += '[texts.title]\nsay = "A line that takes several sprites"\n[inventory]\nat = [9, 99]\n'
    text += '[[timeline]]\nframe = 30\ntext = "title"\nat = [-20, 50]\n'
    path = write(text, red=noise(8, 8, gba_colours(3)))
    assert_player_agrees(path, tmp_path / "out", frames=130)


def test_text_layers_of_any_size(write, tmp_path):
    text = """
    [layers.wide]
    file = "wide.png"
    speed = [3.3, -0.7]
    [layers.once]
    file = "once.png"
    repeat = false
    speed = [-1, 2]
    scroll = [100, -300]
    [layers.even]
    file = "even.png"
    speed = [1, 1]
    [[timeline]]
    frame = 200
    layer = "wide"
    scroll = [-1000, 333]
    speed = [-9, 20]
    [[timeline]]
    frame = 300
    layer = "even"
    visible = false
    """
    art = {"wide": noise(600, 24), "once": noise(20, 512, seed=3), "even": noise(512, 16, seed=4)}
    registers = [f"BG{n}{part}" for n in range(3) for part in ("CNT", "HOFS", "VOFS")]
    assert_player_agrees(write(text, **art), tmp_path / "out", registers=registers)


@pytest.mark.parametrize("mode", [1, 3, 4, 5])
def test_turning_layers(write, tmp_path, mode):
    text = f'{SAMPLE}[gba]\nmode = {mode}\n[layers.floor]\nfile = "floor.png"\nspin = -0.7\n'
    text += f'kind = "{"affine" if mode == 1 else "bitmap"}"\n'
    text += "angle = 10\nscale = [1.5, 0.8]\npivot = [30.5, 40]\nspeed = [0.3, -0.1]\n"
    assert_player_agrees(write(text, floor=noise(64, 64)), tmp_path / "out", registers=AFFINE)


def test_a_map_with_standing_things(write, tmp_path):
    text = f"""{SAMPLE.replace("every = 61", "every = 2").replace("[40, 12]", "[100, 0]")}
[sheets.ground]
file = "ground.png"
size = [64, 32]
[map]
sheet = "ground"
standing = "trees"
layers.floor = [[0, 0, 0], [0, 0, 0], [0, 0, 0]]
layers.trees = [[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
"""
    assert_player_shows(write(text, ground=noise(128, 32, seed=5)), tmp_path / "out")
