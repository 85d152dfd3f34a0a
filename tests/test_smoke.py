"""A short use of each command and each library. .ci/run repeats it on their lowest versions."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from scenarios.cli import COMMANDS, main
from scenarios.examples import bundled
from tests.paths import ROOT

# Draws each tab of the real window, then returns through the command's own ending.
STUDIO = """
from scenarios.cli import main
from scenarios.studio.ui.app import App
from scenarios.studio.state import ANIMATE, IMPORT, SCENE

turn, tabs = App.turn, [SCENE, ANIMATE, IMPORT]

def visit_a_tab(app):
    app.state.tab = tabs.pop()
    for _ in range(3):
        turn(app)
        app.redraw()
    assert not app.state.internal_errors, app.state.internal_errors
    print(app.state.tab)
    app.closed = not tabs

App.turn = visit_a_tab
main(["studio", "walk"])
"""


@pytest.fixture
def beamstep(capsys, tmp_path, monkeypatch):
    """Runs a command that must succeed, and gives its output."""
    monkeypatch.chdir(tmp_path)

    def beamstep(command):
        with pytest.raises(SystemExit) as ending:
            main(command.split())
        output = capsys.readouterr()
        assert ending.value.code == 0, output
        return output.out

    return beamstep


@pytest.mark.parametrize("command", COMMANDS)
def test_help(beamstep, command):
    assert f"Usage: beamstep {command}" in beamstep(f"{command} --help")


def test_list(beamstep):
    listing = beamstep("list")
    assert [name for name in bundled() if name not in listing] == []


def test_new(beamstep):
    beamstep("new game")
    assert "PASS" in beamstep("check game/scene.toml")


@pytest.mark.parametrize("name", ["a.png", "a.gif", "a.apng"])
def test_run(beamstep, name):
    beamstep(f"run walk --headless --frames 5 --capture {name}")
    with Image.open(name) as picture:
        assert picture.size == (240, 160)


def test_check(beamstep):
    """Between them, the examples use both machines, Tiled maps and both BASICs."""
    assert beamstep(f"check {' '.join(bundled())}").count("PASS") >= len(bundled())


def test_a_mistake_in_a_scenario_is_explained(tmp_path, capsys):
    (tmp_path / "scene.toml").write_text("frmes = 3\n")
    with pytest.raises(SystemExit, match="2"):
        main(["check", str(tmp_path / "scene.toml")])
    assert 'mean "frames"' in "".join(capsys.readouterr())


@pytest.mark.parametrize(("machine", "sources"), [("gba", "*.c"), ("cpc", "*.asm")])
def test_export(beamstep, machine, sources):
    beamstep(f"export walk --machine {machine} --out out")
    assert list(Path("out").rglob(sources))


def test_bench(beamstep):
    assert beamstep("bench walk --frames 2").splitlines()[1].split()[:2] == ["walk", "GBA"]


def test_studio(display, tmp_path):
    pytest.importorskip("imgui_bundle")
    environment = display | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", STUDIO]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["Import", "Animate", "Scene"]
