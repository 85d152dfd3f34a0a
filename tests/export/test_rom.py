"""The exported project, built by its own Makefile and run in libmgba."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import scenarios
from scenarios.examples import bundled
from tests.export.building import BUTTONS, WARNINGS, build, needs_arm
from tests.scenario.art import SAMPLE, noise

pytestmark = needs_arm

START_UP_FRAMES = 8


@pytest.fixture(scope="module")
def mgba(tmp_path_factory):
    program = tmp_path_factory.mktemp("mgba") / "play"
    command = ["cc", Path(__file__).with_name("mgba_rom.c"), "-o", program, "-lmgba"]
    if not shutil.which("cc") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs libmgba and its headers")
    return program


def assert_rom_agrees(mgba, path, folder, frames, held=()):
    run = scenarios.load(path)
    scenarios.export(run, folder)
    build("make", f"CFLAGS=-O2 {' '.join(WARNINGS)}", cwd=folder)
    mask = sum(1 << BUTTONS.index(button) for button in held)
    command = [mgba, folder / "scene.gba", str(frames + START_UP_FRAMES), str(mask)]
    pixels = subprocess.run(command, capture_output=True, check=True).stdout
    shown = np.frombuffer(pixels, np.uint8).reshape(-1, 160, 240, 4)[..., :3]
    first = next(n for n, picture in enumerate(shown) if (picture >> 3 != 31).any())
    assert first <= START_UP_FRAMES  # the screen is white until then
    for button in held:
        run.press(button)
    for frame in range(frames):
        run.step()
        wrong = (shown[first + frame] >> 3 != run.picture() >> 3).any(axis=-1).sum()
        assert not wrong, f"{wrong} pixels of frame {frame} differ"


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
    assert_rom_agrees(mgba, write(text, hills=noise(600, 24)), tmp_path / "out", 60, ["right"])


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
    if run._runner.backend.name != "GBA" or not (
        run._runner.world.catalogue.sheets or run._runner.world.layers
    ):
        pytest.skip("it has no art for the GBA")
    scenarios.export(run, tmp_path)
    build("arm-none-eabi-gcc", *WARNINGS, "-fsyntax-only", "art.c", "scene.c", cwd=tmp_path)
