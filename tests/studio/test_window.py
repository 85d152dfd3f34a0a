import json
import subprocess
import sys
import tomllib
from itertools import groupby

import numpy as np

import scenarios
from tests.export.building import steps
from tests.paths import ROOT
from tests.studio.helpers import WALK, figure, save, sheet


def walk(name, display, module="walks"):
    command = [sys.executable, "-m", f"tests.studio.{module}", name]
    done = subprocess.run(
        command, env=display | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_scene_made_and_played_by_mouse_and_keys_does_the_same_headless(folder, display):
    images = np.split(sheet([figure(seed) for seed in range(8)]), 8, axis=1)
    spaced = np.hstack([np.pad(image, ((0, 0), (0, 2), (0, 0))) for image in images])
    save(folder / "hero.png", np.pad(spaced, ((3, 3), (3, 1), (0, 0))))
    walk("newcomer", display)
    tables = tomllib.loads((folder / "new.toml").read_text())
    assert tables["sheets"]["hero"] == {
        "file": "hero.png",
        "size": [32, 32],
        "margin": 3,
        "spacing": 2,
    }
    assert "bs_keys.pressed & BS_A" in (folder / "new-gba/scene.c").read_text()
    assert_plays_as_in_the_studio(json.loads((folder / "played.json").read_text()))
    assert tables["animations"]["walk"] == {
        "sheet": "hero",
        "images": [0, 1, 2, 3, 4, 5],
        "every": 8,
        "dx": [0, 0, 4, 0, 0, 0],
        "dy": [0, 0, -2, 0, 0, 0],
    }
    assert_shows_as_previewed(np.load("shown.npz"))


def assert_plays_as_in_the_studio(played):
    run = scenarios.load("new.toml")
    hero = run.actors["hero"]
    for frame, _ in steps(run, len(played), lambda frame: played[frame][0]):
        assert [hero.playing, hero.image, hero.x] == played[frame][1:], frame
    names = [name for name, _ in groupby(seen[1] for seen in played) if name]
    assert names[-4:] == ["walk", "punch", "walk", "stand"]
    start = next(frame for frame, seen in enumerate(played) if seen[1] == "punch")
    held, _, images, xs = zip(*played[start : start + 16], strict=True)
    assert all("right" in keys for keys in held)
    assert list(images) == [6] * 8 + [7] * 8 and len(set(xs)) == 1
    assert played[start + 16][1:] == ["walk", 0, xs[0] + 2]


def assert_shows_as_previewed(shown):
    for machine in "gba", "cpc":
        run, seen = scenarios.load("walk.toml", machine=machine), set()
        for name in (name for name in shown if name.startswith(machine) and name[-1].isdigit()):
            run.step(int(name.split()[1]) + 1 - run.frame)
            monitor, (left, top) = run._runner.backend.monitor(), shown[f"{name} corner"]
            square = monitor[:, :: monitor.shape[1] // run._runner.backend.monitor_size[0]]
            assert np.array_equal(shown[name], square[top:, left:][:64, :96]), name
            seen.add(shown[name].tobytes())
        assert len(seen) == 7


def test_an_edit_outlives_a_fault_a_clash_and_closing(folder, display):
    save(folder / "scene.toml", WALK)
    walk("careless", display)
    expected = WALK.replace("[40, 12]", "[50, 17]")
    assert (folder / "scene.toml").read_text() == expected


def test_renaming_removing_and_saving_a_copy_by_dialog(folder, display):
    save(folder / "scene.toml", WALK)
    walk("tidy", display)
    assert (folder / "scene-copy.toml").read_text() == WALK.replace("actors.hero", "actors.hero2")
    assert not scenarios.load("scene.toml").actors


def test_copying_choosing_an_ink_saving_elsewhere_and_starting_anew(folder, display):
    save(folder / "scene.toml", WALK)
    walk("copyist", display)
    tables = tomllib.loads((folder / "sub/b.toml").read_text())
    assert list(tables["actors"]) == ["hero", "twin"]
    assert tables["animations"]["walk_mirrored"]["dx"] == -1
    assert tables["sheets"]["hero"] == {"file": "../hero.png", "size": [32, 32], "flip": "x"}
    assert tables["cpc"]["inks"][1] == 7
    assert (folder / "scene.toml").read_text() == WALK
    assert (folder / "scene-2.toml").read_text() == 'machine = "cpc"\n'


def test_every_tab_works_with_a_bare_basic_program(folder, display):
    save(folder / "game.bas", '10 PRINT "hi"\n20 n=n+1:GOTO 20\n')
    walk("bare_basic", display)


def test_the_window_rests_when_paused_and_announces_a_compile(folder, display):
    save(folder / "scene.toml", WALK)
    walk("waiting", display)
