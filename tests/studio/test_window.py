import subprocess
import sys
import tomllib

import numpy as np

import scenarios
from tests.paths import ROOT
from tests.studio.helpers import WALK, save


def walk(name, display):
    command = [sys.executable, "-m", "tests.studio.walks", name]
    done = subprocess.run(
        command, env=display | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_walk_built_by_mouse_and_keys_runs_headless_as_previewed(folder, display):
    walk("newcomer", display)
    assert {path.name for path in folder.iterdir()} == {"hero.png", "new.toml", "shown.npz"}
    assert tomllib.loads((folder / "new.toml").read_text())["animations"]["walk"] == {
        "sheet": "hero",
        "images": [0, 1, 2, 3, 4, 5],
        "every": 8,
        "dx": [0, 0, 4, 0, 0, 0],
        "dy": [0, 0, -2, 0, 0, 0],
    }
    shown = np.load("shown.npz")
    for machine in "gba", "cpc":
        run, seen = scenarios.load("new.toml", machine=machine), set()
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


def test_every_tab_works_with_a_bare_basic_program(folder, display):
    save(folder / "game.bas", '10 PRINT "hi"\n20 n=n+1:GOTO 20\n')
    walk("bare_basic", display)


def test_the_window_rests_when_paused_and_announces_a_compile(folder, display):
    save(folder / "scene.toml", WALK)
    walk("waiting", display)
