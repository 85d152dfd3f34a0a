import numpy as np
import pytest

import scenarios
from scenarios.inputs import Event
from scenarios.studio.arranging import EMPTY, Drag, HeldMap, actor_at, add_map, cells_along
from tests.studio.making import SHEET, WALK, changed_lines, figure, save, settle, sheet, workshop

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


def show(shop, frame):
    shop.scene.seek(frame)
    assert settle(shop).scene.frame == frame
    return shop.scene.monitor


@pytest.mark.parametrize("kind", SCRIPTED)
def test_scrubbing_back_gives_the_picture_first_seen(studio, kind):
    shop, seen = studio(SCRIPTED[kind][0], **SCRIPTED[kind][1]), []
    given = {5: Event("press", "down"), 9: Event("type", "x"), 14: Event("release", "down")}
    for frame in range(30):
        seen.append(show(shop, frame))
        if frame in given:
            shop.scene.give(given[frame])
    assert len({seen[frame].tobytes() for frame in (0, 8, 17, 29)}) == 4
    for frame in 17, 8, 29, 0:
        assert np.array_equal(show(shop, frame), seen[frame])
    shop.scene.forget_input()
    assert not np.array_equal(show(shop, 29), seen[29])


def test_input_in_the_past_replaces_the_future_and_leaves_no_key_stuck(studio):
    shop = studio(WALK + KEY)
    shop.scene.give(Event("press", "down"))
    show(shop, 20)
    shop.scene.give(Event("release", "down"))
    show(shop, 5)
    shop.scene.give(Event("press", "a"))
    show(shop, 40)
    assert shop.scene.take.run.world.actors["hero"].y == 12 + 5


def test_steps_of_a_line_and_a_cycle_cross_frames_both_ways(studio, machine):
    scene = (shop := studio(f'machine = "{machine}"\n{WALK}')).scene
    end, beam = scene.take.run.machine.cycle, scene.take.run.backend.timing
    for step, frame, cycles in (
        (lambda: scene.step_cycles(1), 1, 1),
        (lambda: scene.step_lines(1), 1, 1 + beam.line_cycles),
        (lambda: scene.step_lines(-2), 0, 1 - beam.line_cycles),
        (scene.finish_frame, 0, 0),
    ):
        step()
        below = settle(shop).scene.inspector.backend.machine
        assert (scene.frame, below.cycle - end) == (frame, cycles)
        assert scene.beam == (below.line, below.cycle % beam.line_cycles)


def test_playing_loops_at_the_end(studio):
    shop = studio(WALK.replace("120", "3"))
    shop.scene.play()
    settle(shop, lambda: shop.scene.frame > 0)
    settle(shop, lambda: shop.scene.frame == 0)
    assert shop.scene.length == 3 and shop.scene.playing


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
    shop = studio(f'script = "logic.py"\n{WALK}', logic_py=PYTHON)
    before = show(shop, 20)
    save(folder / name, broken)
    assert name in settle(shop).scene.problem
    assert np.array_equal(shop.scene.monitor, before) and shop.scene.frame == 20
    save(folder / name, mended)
    (run := scenarios.load("scene.toml")).step(21)
    assert np.array_equal(settle(shop).scene.monitor, run.picture())
    assert not shop.scene.problem and not np.array_equal(run.picture(), before)


def test_saving_an_asm_file_or_a_tiled_map_reloads(folder):
    for example, pattern in ("pearls", "make*.asm"), ("island", "island.tmx"):
        (shop := workshop(example)).save()
        show(shop, 3)
        path = next((folder / example).rglob(pattern))
        before = shop.scene.take
        save(path, path.read_bytes() + b"\n")
        assert settle(shop).scene.take is not before and shop.scene.frame == 3


def test_a_script_that_fails_stops_there_until_it_is_mended(studio, folder):
    shop = studio('script = "logic.bas"', logic_bas="10 FOR i=1 TO 99:NEXT\n20 GOTO 99\n")
    shop.scene.seek(50)
    failed = settle(shop).scene.frame
    assert "20" in shop.scene.problem and 0 < failed < 50
    save(folder / "logic.bas", "10 FOR i=1 TO 99:NEXT\n20 GOTO 98\n")
    assert "98" in settle(shop).scene.problem
    save(folder / "logic.bas", "10 GOTO 10\n")
    assert not settle(shop).scene.problem and shop.scene.frame == failed + 1


def test_a_scenario_that_is_broken_at_first_shows_once_mended(studio, folder):
    shop = studio(WALK.replace("hero.png", "later.png"))
    assert "later.png" in shop.scene.problem and shop.scene.take is None
    save(folder / "later.png", (folder / "hero.png").read_bytes())
    assert settle(shop).scene.monitor.any() and shop.animator.name == "walk"


def test_a_drag_in_any_frame_moves_where_the_actor_starts(studio):
    shop = studio()
    show(shop, 39)
    run = shop.scene.take.run
    assert actor_at(run, (49, 20)) is None
    Drag(shop.document, run, actor_at(run, (50, 20))).by(5, -2)
    assert changed_lines(WALK, shop.document.text) == ["- at = [40, 12]", "+ at = [45, 10]"]
    assert settle(shop).scene.take.run.world.actors["hero"].at == (55, 10)


def test_a_map_is_started_painted_and_blocked(studio, machine):
    shop = studio(f'machine = "{machine}"\n{SHEET}[actors.a]\nsheet = "hero"\n')
    assert HeldMap.of(shop.document, shop.scene.take.run) is None
    add_map(shop.document, shop.art.images["hero"][0])
    shop.document.edit("Place", {("actors", "a", "cell"): [0, 0]})
    run = settle(shop).scene.take.run
    held, ground, before = HeldMap.of(shop.document, run), run.world.view, shop.document.text
    stroke = cells_along(run, ground.middle((1, 2)), ground.middle((4, 2)))
    held.paint("ground", [*stroke, (6, 0), (-1, 0)], 3)
    lines = zip(before.splitlines(), shop.document.text.splitlines(), strict=True)
    assert [new for old, new in lines if new != old] == ["    [0, 3, 3, 3, 3, 0],"]
    held.paint("ground", [(5, 5)], EMPTY)
    held.block([(0, 1), (0, 2), (9, 9)], True)
    held.block([(0, 1)], False)
    held.set_solid(3, True)
    Drag(shop.document, run, run.world.actors["a"]).by(16, 8)
    run = settle(shop).scene.take.run
    shut = [(x, y) for y in range(6) for x in range(6) if not run.world.view.enterable((x, y))]
    assert shut == [(0, 2), (1, 2), (2, 2), (3, 2), (4, 2), (5, 5)]
    assert run.world.actors["a"].cell == (1, 0)
