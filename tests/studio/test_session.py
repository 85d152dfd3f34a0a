import numpy as np
import pytest

import scenarios
from scenarios.inputs import Event
from scenarios.studio.scene_edits import Drag, actor_at
from tests.studio.helpers import (
    WALK,
    changed_lines,
    figure,
    open_studio,
    save,
    settle,
    sheet,
)

PYTHON = """\
def play(stage):
    while True:
        stage.actors["hero"].y += stage.random.randint(-2, 3)
        yield
"""
BASIC = "10 PLOT RND*640,RND*400:PRINT INKEY$;:n=n+1:GOTO 10\n"
KEY = '[[keys]]\nkey = "down"\nwhen = "held"\nactor = "hero"\nmove = [0, 1]\n'
SCRIPTED = {
    "TOML": (WALK + KEY, {}),
    "TOML on the CPC": (f'machine = "cpc"\n{WALK}{KEY}', {}),
    "Python": (f'script = "logic.py"\n{WALK}{KEY}', {"logic_py": PYTHON}),
    "BASIC": ('script = "logic.bas"', {"logic_bas": BASIC}),
}


def show(state, frame):
    state.scene.seek(frame)
    assert settle(state).scene.frame == frame
    return state.scene.monitor


@pytest.mark.parametrize("kind", SCRIPTED)
def test_scrubbing_back_gives_the_picture_first_seen(studio, kind):
    state, seen = studio(SCRIPTED[kind][0], **SCRIPTED[kind][1]), []
    given = {5: Event("press", "down"), 9: Event("type", "x"), 14: Event("release", "down")}
    for frame in range(30):
        seen.append(show(state, frame))
        if frame in given:
            state.scene.send_input(given[frame])
    assert len({seen[frame].tobytes() for frame in (0, 8, 17, 29)}) == 4
    for frame in 17, 8, 29, 0:
        assert np.array_equal(show(state, frame), seen[frame])
    state.scene.forget_input()
    assert not np.array_equal(show(state, 29), seen[29])


def test_input_in_the_past_replaces_the_future_and_leaves_no_key_stuck(studio):
    state = studio(WALK + KEY)
    state.scene.send_input(Event("press", "down"))
    show(state, 20)
    state.scene.send_input(Event("release", "down"))
    show(state, 5)
    state.scene.send_input(Event("press", "a"))
    show(state, 40)
    assert state.scene.playback.run.world.actors["hero"].y == 12 + 5


def test_steps_of_a_line_and_a_cycle_cross_frames_both_ways(studio, machine):
    scene = (state := studio(f'machine = "{machine}"\n{WALK}')).scene
    end, beam = scene.playback.run.machine.cycle, scene.playback.run.backend.timing
    for step, frame, cycles in (
        (lambda: scene.step_cycles(1), 1, 1),
        (lambda: scene.step_lines(1), 1, 1 + beam.line_cycles),
        (lambda: scene.step_lines(-2), 0, 1 - beam.line_cycles),
        (scene.finish_frame, 0, 0),
    ):
        step()
        below = settle(state).scene.inspector.backend.machine
        assert (scene.frame, below.cycle - end) == (frame, cycles)
        assert scene.beam == (below.line, below.cycle % beam.line_cycles)


def test_playing_loops_at_the_end(studio):
    state = studio(WALK.replace("120", "3"))
    state.scene.play()
    settle(state, lambda: state.scene.frame > 0)
    settle(state, lambda: state.scene.frame == 0)
    assert state.scene.length == 3 and state.scene.playing


@pytest.mark.parametrize(
    "name, broken, mended",
    [
        ("hero.png", b"\x89PNG\r\n", sheet([figure(9)] * 6)),
        ("scene.toml", "[actors", f'script = "logic.py"\n{WALK.replace("40", "90")}'),
        ("logic.py", PYTHON + "        1 / (stage.frame - 7)\n", PYTHON.replace("3", "9")),
    ],
    ids=["sheet", "scenario", "script"],
)
def test_a_broken_save_keeps_the_scene_and_a_good_one_returns_to_the_frame(
    studio, folder, name, broken, mended
):
    state = studio(f'script = "logic.py"\n{WALK}', logic_py=PYTHON)
    before = show(state, 20)
    save(folder / name, broken)
    assert name in settle(state).scene.problem
    assert np.array_equal(state.scene.monitor, before) and state.scene.frame == 20
    save(folder / name, mended)
    (run := scenarios.load("scene.toml")).step(21)
    assert np.array_equal(settle(state).scene.monitor, run.picture())
    assert not state.scene.problem and not np.array_equal(run.picture(), before)


def test_saving_an_asm_file_or_a_tiled_map_reloads(folder):
    for example, pattern in ("pearls", "make*.asm"), ("island", "island.tmx"):
        (state := open_studio(example)).save()
        show(state, 3)
        path = next((folder / example).rglob(pattern))
        before = state.scene.playback
        save(path, path.read_bytes() + b"\n")
        assert settle(state).scene.playback is not before and state.scene.frame == 3


def test_a_script_that_fails_stops_there_until_it_is_mended(studio, folder):
    state = studio('script = "logic.bas"', logic_bas="10 FOR i=1 TO 99:NEXT\n20 GOTO 99\n")
    state.scene.seek(50)
    failed = settle(state).scene.frame
    assert "20" in state.scene.problem and 0 < failed < 50
    save(folder / "logic.bas", "10 FOR i=1 TO 99:NEXT\n20 GOTO 98\n")
    assert "98" in settle(state).scene.problem
    save(folder / "logic.bas", "10 GOTO 10\n")
    assert not settle(state).scene.problem and state.scene.frame == failed + 1


def test_a_scenario_that_is_broken_at_first_shows_once_mended(studio, folder):
    state = studio(WALK.replace("hero.png", "later.png"))
    assert "later.png" in state.scene.problem and state.scene.playback is None
    save(folder / "later.png", (folder / "hero.png").read_bytes())
    assert settle(state).scene.monitor.any() and state.animator.name == "walk"


def test_a_drag_in_any_frame_moves_where_the_actor_starts(studio):
    state = studio()
    show(state, 39)
    run = state.scene.playback.run
    assert actor_at(run, (49, 20)) is None
    Drag(state.document, run, actor_at(run, (50, 20))).by(5, -2)
    assert changed_lines(WALK, state.document.text) == ["- at = [40, 12]", "+ at = [45, 10]"]
    assert settle(state).scene.playback.run.world.actors["hero"].at == (55, 10)
