"""The exported project, built by its own Makefile and run in libmgba and in Beamstep."""

import random
import re
import shutil
import subprocess
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

import scenarios
from gbasim import registers as reg
from scenarios.examples import bundled
from tests.export.building import WARNINGS, build, mask_of, needs_arm, player_objects, steps
from tests.export.test_maps import tour
from tests.export.test_swapping import turns
from tests.maps.test_backgrounds import random_level
from tests.scenario.art import SAMPLE, noise
from tests.scenario.test_banks import in_groups, slides

pytestmark = needs_arm

START_UP_FRAMES = 20
FAULTS = Path(__file__).parents[1] / "data/faults/export"


@pytest.fixture(scope="module")
def mgba(tmp_path_factory):
    program = tmp_path_factory.mktemp("mgba") / "play"
    command = ["cc", Path(__file__).with_name("mgba_rom.c"), "-o", program, "-lmgba"]
    if not shutil.which("cc") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs libmgba and its headers")
    return program


def make(run, folder):
    """By the export's Makefile, but with the player's objects in place of its sources."""
    scenarios.export(run, folder)
    arch = re.search("ARCH = (.*)", (folder / "Makefile").read_text())[1].split()
    flags = ["-O2", *WARNINGS, "-ffreestanding", "-fdata-sections"]
    objects = player_objects(folder, "arm-none-eabi-gcc", *arch, *flags)
    for source in folder.glob("beamstep_*.c"):
        source.unlink()
    build("make", f"CFLAGS={' '.join(map(str, flags + objects))}", cwd=folder)


def pictures(mgba, folder, frames, buttons=lambda frame: ()):
    """The ROM's pictures, in 5 bits a channel, from the scene's first frame on."""

    def play(masks):
        command = [mgba, folder / "scene.gba", *map(str, masks)]
        pixels = subprocess.run(command, capture_output=True, check=True).stdout
        return np.frombuffer(pixels, np.uint8).reshape(-1, 160, 240, 4)[..., :3]

    # The screen is white until the scene starts. A frame reads the buttons in the one before.
    first = next(n for n, it in enumerate(play([0] * START_UP_FRAMES)) if (it >> 3 != 31).any())
    masks = [mask_of(buttons(max(0, n + 1 - first))) for n in range(first + frames)]
    return (picture >> 3 for picture in play(masks)[first:])


def own_frames(folder, frames, buttons):
    """The ROM's frames in Beamstep, from the scene's first on. None of them may be late."""
    idle, rom = (scenarios.load(folder / "scene.gba") for _ in range(2))
    start_up = steps(idle, START_UP_FRAMES, lambda frame: ())
    first = next(frame for frame, _ in start_up if idle.vars["bs_frame"])
    for frame, _ in steps(rom, first + frames, lambda n: buttons(max(0, n + 1 - first))):
        if frame >= first:
            assert rom.vars["bs_frame"] == frame - first + 1, f"frame {frame - first} is late"
            yield rom.machine.frame


def assert_rom_agrees(mgba, path, folder, frames, buttons=lambda frame: ()):
    run = scenarios.load(path)
    make(run, folder)
    shown, own = pictures(mgba, folder, frames, buttons), own_frames(folder, frames, buttons)
    for frame, _ in steps(run, frames, buttons):
        wrong = (next(own) != run.machine.frame).sum()
        assert not wrong, f"{wrong} pixels of frame {frame} differ in Beamstep"
        # mGBA blends with 8 bits a channel, and the console with 5.
        slack = 1 if run.machine.read(reg.BLDCNT) else 0
        apart = np.abs(next(shown).astype(np.int8) - (run.picture() >> 3))
        # mGBA misdraws a line's first tile if a window's edge cuts it, even one with no effect.
        first = 8 if run.machine.read(reg.DISPCNT) & reg.WIN0_ON else 0
        wrong = (apart[:, first:] > slack).any(axis=-1).sum()
        assert not wrong, f"{wrong} pixels of frame {frame} differ"
    return run


def mashing(frame):
    """Watch the demonstration, and then take over."""
    if frame < 330:
        return []
    chance = random.Random(frame // 17)
    return [chance.choice(["right", "right", "left"]), *chance.sample(["a", "b", "up"], 1)]


@pytest.mark.parametrize("name", ["platformer", "island", "parallax", "brawler"])
def test_the_examples_under_the_same_buttons(mgba, tmp_path, name):
    assert_rom_agrees(mgba, name, tmp_path, 600, mashing)
    symbols = subprocess.check_output(["arm-none-eabi-nm", tmp_path / "scene.elf"], text=True)
    assert "bs_update" in symbols
    assert not re.findall(r"__aeabi_(?:[df]\w+|u?[il]2[df])|__\w+[sd]f\d", symbols)


@pytest.mark.parametrize("name", ["dungeon", "explosions", "floor", "raster"])
def test_the_other_examples_less_what_export_leaves_out(mgba, tmp_path, name):
    """That is their scripts, and the dungeon's name prompt."""
    path = shutil.copytree(bundled()[name].parent, tmp_path / "in") / f"{name}.toml"
    text = re.sub(r"(?m)^(script|prompt) = .*", "", path.read_text("utf-8"))
    text = text.replace('frame = 0\ntext = "ask"', 'frame = 0\ntext = "ask"\nvisible = true')
    if name == "explosions":  # only its script spawns meteors
        text += '[[timeline]]\nframe = 0\nspawn = "meteor"\nat = [120, 20]\n'
    path.write_text(text.replace('tap = "enter"', 'tap = "start"'), "utf-8")
    assert_rom_agrees(mgba, path, tmp_path / "out", 600 if name == "dungeon" else 120)


@pytest.mark.parametrize(
    "case",
    [
        "export-follow/scene",
        "export-over/scene",
        "rom-slow/scene",
        "late-frame/n48",
        "gba-scroll-jump/jump",
    ],
)
def test_scenes_that_once_differed(mgba, tmp_path, case):
    assert not assert_rom_agrees(mgba, FAULTS / f"{case}.toml", tmp_path, 90).notices


def crowd(count):
    text = 'backdrop = ["navy", "orange"]\nsheets.dot = { file = "dot.png", size = 8 }\n'
    text += 'animations.blink = { sheet = "dot", every = 5 }\n'
    for n in range(count):
        at, velocity = [n * 37 % 200 + 10, n * 13 % 130 + 10], [(n % 7 - 3) / 70, (n % 5 - 2) / 90]
        text += f'actors.a{n} = {{ play = "blink", at = {at}, velocity = {velocity} }}\n'
    return text


def test_128_actors_at_fractional_speeds_over_a_gradient(mgba, write, tmp_path):
    assert_rom_agrees(mgba, write(crowd(128), dot=noise(24, 8)), tmp_path / "out", 600)


def test_a_long_level_of_pick_ups_keeps_up(mgba, write, tmp_path):
    text = 'sheets.dot = { file = "dot.png", size = 8 }\n'
    text += 'animations.blink = { sheet = "dot", every = 5 }\n'
    text += 'actors.hero = { sheet = "dot", at = [0, 50], velocity = [2.5, 0], vars.score = 0 }\n'
    for n in range(150):
        text += (
            f'actors.g{n} = {{ play = "blink", type = "gem", at = [{12 * n}, {45 + n % 20}] }}\n'
        )
    text += 'texts.score.say = "Score {hero.score}"\n'
    text += '[[events]]\nwho = "hero"\ntouches = "gem"\nadd.score = 10\n'
    text += '[[events]]\nwho = "gem"\ntouches = "hero"\nremove = "self"\n'
    run = assert_rom_agrees(mgba, write(text, dot=noise(24, 8)), tmp_path / "out", 90)
    assert run.actors["hero"].vars["score"] > 50


def test_a_late_frame_repeats_the_last_picture(mgba, write, tmp_path):
    text = crowd(8) + '[windows.lamp]\nshape = "ellipse"\nsize = [200, 120]\nfollow = "a6"\n'
    run, folder = scenarios.load(write(text, dot=noise(24, 8))), tmp_path / "out"
    scenarios.export(run, folder)
    main = folder / "main.c"
    busy = "bs_update(); for (volatile int n = 0; bs_frame && n < 15000; n++) {}"
    main.write_text(main.read_text().replace("bs_update();", busy))
    make(run, folder)
    shown = [picture.tobytes() for picture in pictures(mgba, folder, 60)]
    expected = [(run.picture() >> 3).tobytes() for _ in steps(run, 40, lambda frame: ())]
    distinct, wanted = ([it for it, _ in groupby(each)] for each in (shown, expected))
    assert 3 < len(distinct) < len(wanted) and distinct == wanted[: len(distinct)]


def test_walk(mgba, tmp_path):
    assert_rom_agrees(mgba, "walk", tmp_path, 400)
    header = (tmp_path / "scene.gba").read_bytes()[:0xC0]
    assert not any(header[4:0xA0])  # no logo
    assert (sum(header[0xA0:0xBE]) + 0x19) % 256 == 0


def test_buttons_a_crowd_a_large_layer_and_effects_on_each_line(mgba, write, tmp_path):
    text = f'backdrop = ["navy", "orange"]\n{SAMPLE}'
    text += '[animations.quick]\nsheet = "hero"\nms = 40\ndx = 1\n'
    text += "".join(
        f'[actors.a{n}]\nat = [{n * 37 % 200}, {3 * n}]\nplay = "quick"\n' for n in range(40)
    )
    text += '[layers.hills]\nfile = "hills.png"\nspeed = [2.5, 1]\n'
    text += '[windows.lamp]\nshape = "ellipse"\nsize = [200, 120]\noutside = "actors"\n'
    text += '[[keys]]\nkey = "right"\nwhen = "held"\nactor = "hero"\nmove = [2, 0]\n'
    assert_rom_agrees(
        mgba, write(text, hills=noise(600, 24)), tmp_path / "out", 60, lambda _: ["right"]
    )


def test_the_headers_suit_cpp_and_the_usual_libraries(tmp_path):
    scenarios.export("walk", tmp_path)
    game = "#include <stdint.h>\ntypedef uint8_t u8;\ntypedef int8_t s8;\ntypedef uint16_t u16;\n"
    game += 'typedef int16_t s16;\n#include "scene.h"\n'
    game += "bool go(void) { return bs_play(heroActor, &downAnimation) && heroTilesLen; }\n"
    (tmp_path / "game.c").write_text(game)
    for language in "c", "c++":
        flags = ["-ffreestanding", "-fsyntax-only", "-x", language]
        build("arm-none-eabi-gcc", *WARNINGS, *flags, tmp_path / "game.c")


@pytest.mark.parametrize("name", sorted(bundled()))
def test_every_example_compiles_without_warnings(name, tmp_path):
    run = scenarios.load(name)
    world = run._runner.scene and run._runner.world
    if run._runner.backend.name != "GBA" or not (
        world and (world.catalogue.sheets or world.layers)
    ):
        pytest.skip("it has no art for the GBA")
    scenarios.export(run, tmp_path)
    build("arm-none-eabi-gcc", *WARNINGS, "-fsyntax-only", "art.c", "scene.c", cwd=tmp_path)


@pytest.mark.parametrize(("tiles", "orientation"), [(24, "orthogonal"), (600, "isometric")])
def test_a_camera_that_glides_and_jumps_over_a_map(mgba, tmp_path, tiles, orientation):
    random_level(tmp_path, tiles, (40, 30), orientation, holes=True)
    assert_rom_agrees(mgba, tour(tmp_path), tmp_path / "out", 60)


def test_small_layers_that_take_turns(mgba, write, tmp_path):
    text, _ = slides(6)
    art = {f"s{n}": in_groups([range(15), range(15, 30)], (64, 64), seed=n) for n in range(6)}
    text += turns({0}, {5}, {1, 4}, {2, 3})
    assert_rom_agrees(mgba, write(text, **art), tmp_path / "out", 14)
