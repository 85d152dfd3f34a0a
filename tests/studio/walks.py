"""Walks through the window, each in a process of its own: `python -m tests.studio.walks NAME`."""

import json
import shutil
import sys
import time
from pathlib import Path

import numba
import numpy as np

from scenarios.studio.ui import compiling, widgets
from tests.studio.helpers import WALK, save
from tests.studio.robot import Robot

PREVIEWED_FRAMES = (0, 8, 16, 24, 32, 40, 48)


def newcomer():
    """From a sheet with gaps to a playable, exported scene. What was seen is kept in files."""
    robot = Robot("new.toml")
    state = robot.app.state
    robot.click("Choose a picture...")
    robot.click("file hero.png")
    for field, pixels in ("Margin", 3), ("Spacing", 2), ("Width", 32), ("Height", 32):
        robot.enter(field, pixels)
    robot.click("Add to the scenario")
    for number in range(6):
        robot.click(f"image {number}")
    robot.click("Play")
    robot.click("phase 2")
    scale = robot.place("selected phase")[2] / 32
    robot.drag("selected phase", 4 * scale, -2 * scale)
    assert state.animator.phases[2][1:3] == (4, -2)
    robot.key("ctrl+z")
    assert [phase[1:3] for phase in state.animator.phases] == [(0, 0)] * 6
    robot.key("ctrl+y", "ctrl+s", "F5")
    shutil.copy("new.toml", "walk.toml")
    shown = {}
    for machine in "gba", "cpc":
        robot.click(f"preview {machine}")
        robot.rest()
        for frame in PREVIEWED_FRAMES:
            state.preview.seek(frame)
            left, top, width, height = map(int, robot.place("preview"))
            x, y, across, _ = map(int, robot.place("preview monitor"))
            zoom = across // state.preview.playback.run.backend.monitor_size[0]
            assert zoom == 5
            shown[f"{machine} {frame}"] = robot.screenshot()[top:, left:][:height:zoom, :width:zoom]
            shown[f"{machine} {frame} corner"] = (left - x) // zoom, (top - y) // zoom
    np.savez("shown.npz", **shown)
    bind_a_walk_and_a_punch(robot)
    Path("played.json").write_text(json.dumps(play(robot)))
    robot.key("ctrl+s", "ctrl+e", "Escape", "ctrl+q")
    assert robot.app.closed and not state.internal_errors


def bind_a_walk_and_a_punch(robot):
    robot.click("Put it on a key...")
    robot.key("Right")
    robot.enter("moves x", 2)
    robot.click("Bind and try it")
    robot.key("ctrl+2")
    robot.click("New")
    robot.click("animation name")
    robot.key("ctrl+a", *"punch", "Return")
    for name in "image 6", "image 0", "click Swap", "image 7", "Cannot be interrupted":
        robot.click(name)
    robot.click("Put it on a key...")
    robot.click("key a")
    robot.click("Bind and try it")


def play(robot):
    """Walk, punch with the arrow still down, and let go. Returns each frame's keys and actor."""
    scene = robot.app.state.scene

    def hold(key, name, down, frames):
        robot.hold(key, down)
        robot.wait(lambda: (name in scene.playback.run.context.keys.held) == down, key)
        end = scene.frame + frames
        robot.wait(lambda: scene.frame >= end)

    robot.wait(lambda: not scene.busy)
    hold("Right", "right", True, 4)
    hold("x", "a", True, 0)
    hold("x", "a", False, 20)
    hold("Right", "right", False, 2)
    robot.key("F2")
    frames = []
    for frame in range(scene.frame + 1):
        scene.seek(frame)
        while scene.busy:
            scene.update()
        run = scene.playback.run
        hero = run.actors["hero"]
        frames.append([sorted(run.context.keys.held), hero.playing, hero.image, hero.x])
    return frames


def careless():
    """A panel fails, the file changes on disk, and the window is closed: the edit outlives all."""
    robot = Robot("scene.toml")
    app, state = robot.app, robot.app.state
    robot.wait(lambda: state.scene.playback)
    robot.key("F2", "F5")
    robot.drag(robot.on_picture(55, 25), 30, 15)
    assert state.document.get("actors", "hero", "at") == [50, 17]
    assert len(state.document.undoable) == 1

    robot.click(robot.on_picture(65, 30))
    assert app.scene_tab.monitor.origin[:2] == ((65, 30), "hero")
    for machine in "gba", "cpc":
        robot.click(f"machine {machine}")
        for app.scene_tab.inspectors.page in "Budget", *state.scene.inspector.pages():
            robot.settle()
            assert app.scene_tab.inspectors.view.sections
    assert not state.internal_errors

    app.scene_tab.inspectors.view.sections = [None]
    robot.settle()
    assert "Your edits are safe" in state.message.text and "Play" in widgets.places

    save(Path("scene.toml"), WALK.replace("40", "99"))
    robot.wait(lambda: state.document.conflict)
    robot.click("Keep mine")
    robot.key("ctrl+q", "Escape")
    assert not app.closed
    app.window.dispatch_event("on_close")
    robot.click("Save it")
    assert app.closed


def tidy():
    """An actor is renamed, a copy is saved, and the actor is removed, all through dialogs."""
    robot = Robot("scene.toml")
    state = robot.app.state
    robot.key("ctrl+r")
    robot.click("named actors hero")
    robot.click("name")
    robot.key("End", "2", "Return")
    robot.key("ctrl+shift+s")
    robot.click("Save the copy")
    robot.key("ctrl+r")
    robot.click("named actors hero2")
    robot.click("Remove")
    robot.key("ctrl+s")
    state.document.text += '[actors.ghost]\nplay = "nothing"\n'
    for tab in "123":
        robot.key(f"ctrl+{tab}")
        assert "problem" in widgets.places, tab
    assert not state.internal_errors


def copyist():
    """Each tab's menu of copies and names, the inks, Save as, Help and New."""
    robot = Robot("scene.toml")
    state = robot.app.state
    state.scene.seek(0)
    state.preview.seek(0)
    robot.click("Edit actor hero")
    robot.click("Duplicate")
    robot.click("Edit actor hero2")
    robot.key(*"twin", "Return", "ctrl+2")
    robot.click("Edit animation walk")
    robot.click("Mirrored copy")
    robot.key("ctrl+1")
    for name in "art hero", "Edit sheet hero", "Mirror", "pen 1", "ink 7":
        robot.click(name)
    robot.key("F12", *"sub", "slash", "b", "Return", "F1")
    robot.click("Close")
    robot.click("Lock inks")
    assert state.document.get("cpc", "inks") is None
    robot.key("ctrl+n")
    for name in "new for cpc", "Create", "Discard my edits", "Save":
        robot.click(name)
    assert not state.internal_errors and not robot.app.state.internal_errors


def bare_basic():
    """Every tab, tool, page and command with a program that has no scene, then with a sheet."""
    robot = Robot("game.bas")
    app, state = robot.app, robot.app.state
    robot.wait(lambda: state.scene.frame > 2)
    robot.key("F2")
    assert state.scene.playback.run.scene is None
    robot.click(robot.on_picture(100, 100))
    assert app.scene_tab.monitor.origin.headline == "the screen"
    pages = state.scene.pages()
    assert "BASIC" in pages
    for app.scene_tab.inspectors.page in "Budget", *pages, "Actors":
        robot.settle()
        assert app.scene_tab.inspectors.view.sections or app.scene_tab.inspectors.page == "Actors"
    for tool in "Paint", "Block", "Control":
        robot.click(f"tool {tool}")
        robot.click(robot.on_picture(100, 100))
    assert state.scene.has_input
    robot.click("tool Select")
    robot.key("ctrl+2", "ctrl+1")
    assert "Choose a picture..." in widgets.places
    assert not state.internal_errors and not state.scene.problem, (
        state.internal_errors,
        state.scene.problem,
    )

    robot.key("ctrl+e", "Escape")
    assert not state.internal_errors, state.internal_errors
    app.open(Path("hero.png").absolute())
    robot.click("Add to the scenario")
    robot.click("image 0")
    robot.wait(lambda: state.preview.playback or state.preview.problem)
    robot.key("ctrl+3")
    assert list(state.scene.playback.run.actors) == ["hero"], state.scene.problem
    assert not state.internal_errors and not state.preview.problem, (
        state.internal_errors,
        state.preview.problem,
    )


def waiting():
    """A paused scene is not painted until its file changes, and a compile is announced."""
    robot = Robot("scene.toml")
    app, painted, written = robot.app, [], []
    app.state.scene.seek(0)
    app.present = lambda: painted.append(True)

    def paints_within(seconds):
        painted.clear()
        end = time.monotonic() + seconds
        robot.wait(lambda: time.monotonic() > end)
        return bool(painted)

    robot.wait(lambda: not paints_within(1.1), "the window to rest")
    save(Path("scene.toml"), WALK.replace("[40, 12]", "[60, 12]"))
    robot.wait(lambda: painted, "the changed scene")

    write = compiling.CompilingScreen._write
    compiling.CompilingScreen._write = lambda *given: (written.append(given[1]), write(*given))
    app.state.update = lambda: numba.njit(lambda: 1)()
    app.turn()
    assert compiling.TITLE in written and not app.state.internal_errors


if __name__ == "__main__":
    globals()[sys.argv[1]]()
