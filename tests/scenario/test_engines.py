"""Scenes really run on the schema engine and on 8BP's ANIMA."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import scenarios
from cpcsim.eightbp.animation import Animation
from gbasim.schemas import SchemaPlayer
from tests.paths import ROOT
from tests.scenario.art import noise

SECOND_STEP = 61


def walk_pictures(path, machine):
    """The last picture of walk's first step, and one of its second."""
    run = scenarios.load(path, machine=machine)
    run.step(SECOND_STEP)
    first = run.picture().copy()
    run.step(2)
    return first, run.picture().copy()


def test_breaking_the_schema_step_breaks_walk_on_the_gba(monkeypatch):
    sound = walk_pictures("walk", "gba")
    monkeypatch.setattr(SchemaPlayer, "take_step", lambda *_: 0)
    broken = walk_pictures("walk", "gba")
    assert np.array_equal(sound[0], broken[0]) and not np.array_equal(sound[1], broken[1])


def test_breaking_anima_breaks_walk_on_the_cpc(monkeypatch, tmp_path):
    path = shutil.copytree(ROOT / "scenarios/examples/walk", tmp_path / "walk") / "walk.toml"
    path.write_text(path.read_text().replace("mode = 1\n", 'mode = 1\nprinting = "8bp"\n'))
    sound = walk_pictures(path, "cpc")
    monkeypatch.setattr(Animation, "advance", lambda *_: None)
    broken = walk_pictures(path, "cpc")
    assert np.array_equal(sound[0], broken[0]) and not np.array_equal(sound[1], broken[1])


@pytest.mark.parametrize("pace", ["every = 1", "every = 2", "ms = 7"])
@pytest.mark.parametrize("count", [1, 8, 14])
@pytest.mark.parametrize("end", ["loop", "hold", "remove", "other"])
def test_anima_prints_what_masked_drawing_shows(scene, pace, count, end):
    """The images are opaque and stay in place, so the two ways of drawing must agree."""
    text = f"""
        sheets.it = {{ file = "it.png", size = 8 }}
        animations.a = {{ sheet = "it", images = {list(range(count))}, {end=}, {pace} }}
        animations.other = {{ sheet = "it", images = [14, 15, 16], flip = true, end = "a" }}
        actors.early = {{ play = "a", at = [16, 0], life = 40 }}
        actors.a.play = "a"
        timeline = [
            {{ frame = 3, actor = "early", play = "other" }},
            {{ frame = 9, actor = "a", flip = "x" }},
            {{ frame = 12, actor = "a", flip = "none" }},
        ]
        cpc.timing = "instant"
    """
    art = noise(8 * 17, 8, holes=False)
    masked, printed = (
        scene(f"{text}cpc.printing = {printing!r}", machine="cpc", it=art, frames=0)
        for printing in ("masked", "8bp")
    )
    for frame in range(36):
        masked.step()
        printed.step()
        assert np.array_equal(masked.picture(), printed.picture()), frame


def test_anima_takes_time_and_ends_a_death_sequence(scene):
    text = """
        cpc.printing = "8bp"
        sheets.it = { file = "it.png", size = 8 }
        animations.hit = { sheet = "it", images = [0, 1], end = "die" }
        animations.die = { sheet = "it", images = [2, 3], end = "remove" }
        actors.a.play = "hit"
    """
    run, reports = scene(text, machine="cpc", it=noise(32, 8)), []
    library = run._runner.scene.library
    library.observer = reports.append
    run.step(4)
    steps = [report for report in reports if report.command == "ANIMA"]
    assert len(steps) == 5  # three images, the blank, and the death
    assert all(report.end > report.start for report in steps)
    assert library.sprites()[0].status == 0


def test_a_cpc_scene_imports_none_of_the_gbas_kernels():
    code = (
        "import sys, scenarios; scenarios.load('walk', machine='cpc').step(); print(*sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert "gbasim.schemas" in loaded.split()
    assert "gbasim.ppu" not in loaded and "gbasim.machine" not in loaded
