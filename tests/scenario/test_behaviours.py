"""Keys, events, chasing, shots, text and the inventory."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from scenarios.format.values import MAX_ACTORS
from scenarios.world import glyphs
from scenarios.world.geometry import swept_overlap
from tests.scenario.art import assert_same, composed, size_of, solid

ART = """
    cpc.timing = "instant"
    sheets.hero = { file = "hero.png", size = 32 }
    images.dot.file = "dot.png"
"""
DOT = solid(4, 4, (255, 0, 0))


def test_a_walk_is_interrupted_and_a_punch_plays_out(scene):
    text = """
        animations.stand = { sheet = "hero", images = [0] }
        animations.walk = { sheet = "hero", images = [1, 2], dx = 1 }
        animations.punch = { sheet = "hero", images = [3, 4, 5], priority = 1 }
        actors.hero.gaits.idle = "stand"
        keys = [
            { key = "right", when = "held", actor = "hero", play = "walk" },
            { key = "A", actor = "hero", play = "punch" },
        ]
        timeline = [
            { frame = 1, press = "right" },
            { frame = 4, tap = "a" },
            { frame = 9, release = "right" },
        ]
    """
    run, seen = scene(ART + text, dot=DOT, frames=0), []
    for _ in range(11):
        run.step()
        seen.append(run.actors["hero"].image)
    assert seen == [0, 1, 2, 1, 3, 4, 5, 1, 2, 0, 0]
    assert run.actors["hero"].x == 5


def test_two_held_keys_do_not_restart_each_others_walk(scene):
    text = """
        animations.right = { sheet = "hero", dx = 1, every = 4 }
        animations.down = { sheet = "hero", dy = 1, every = 4 }
        actors.hero.sheet = "hero"
        keys = [
            { key = "right", when = "held", actor = "hero", play = "right" },
            { key = "down", when = "held", actor = "hero", play = "down" },
        ]
        timeline = [{ frame = 0, press = ["right", "down"] }]
    """
    assert scene(ART + text, dot=DOT, frames=8).actors["hero"].at == (2, 0)


def test_a_click_spawns_a_centred_clip(scene, hero, machine):
    text = """
        animations.blast = { sheet = "hero", images = [2], every = 2, end = "remove" }
        keys = [{ key = "click", spawn = "blast" }]
    """
    run = scene(ART + text, machine=machine, dot=DOT)
    run.click(60, 50)
    run.click(160, 90)
    run.step(2)
    assert_same(run.picture(), composed((hero[2], 44, 34), (hero[2], 144, 74), size=size_of(run)))
    run.step()
    assert (len(run.actors), run.picture().any()) == (0, False)


def test_chasers_come_only_within_their_radius(scene):
    text = """
        actors.hero = { sheet = "dot", at = [100, 100] }
        actors.near = { sheet = "dot", at = [80, 90], chase = { target = "hero", radius = 30 } }
        actors.far = { sheet = "dot", at = [79, 90], chase = { target = "hero", radius = 30 } }
    """
    run = scene(ART + text, dot=DOT, frames=12)
    assert (run.actors["near"].at, run.actors["far"].at) == ((92, 100), (79, 90))
    assert run.actors["near"].distance(run.actors["hero"]) == 8


def test_wandering_drops_an_axis_by_the_seed(scene):
    text = """
        actors.hero = { sheet = "dot", at = [100, 100] }
        actors.bat = { sheet = "dot", chase = { target = "hero", wander = true } }
    """
    ends = [
        scene(f"{seed=}" + ART + text, dot=DOT, frames=60).actors["bat"].at for seed in (1, 1, 2)
    ]
    assert ends[0] == ends[1] != ends[2]
    assert [sum(end) for end in ends] == [60] * 3


@settings(max_examples=40)
@given(
    target=st.tuples(st.integers(-500, 500), st.integers(-500, 500)),
    speed=st.integers(8, 900),
)
def test_an_aimed_shot_hits_however_fast(scene, target, speed):
    text = f"""
        actors.gun.sheet = "dot"
        actors.fly = {{ sheet = "dot", at = {list(target)}, type = "pest", box = [1, 1, 1, 1] }}
        templates.shot = {{ sheet = "dot", speed = {speed}, box = [1, 1, 1, 1], anchor = "center" }}
        timeline = [{{ frame = 0, spawn = "shot", actor = "gun", aim = "pest" }}]
        events = [{{ who = "shot", touches = "pest", remove = "other" }}]
    """
    frames = sum(map(abs, target)) // speed + 2
    assume(target != (0, 0))
    assert not scene(ART + text, dot=DOT, frames=frames).actors["fly"].visible


@given(
    box=st.tuples(st.integers(-20, 20), st.integers(-20, 20), st.integers(1, 6), st.integers(1, 6)),
    move=st.tuples(st.integers(-30, 30), st.integers(-30, 30)),
)
def test_a_sweep_agrees_with_small_steps(box, move):
    back = np.linspace(0, 1, 3601)[:, None] * move
    corner = np.array(box[:2]) - back
    inside = (corner < 3 - 1e-9) & (corner + box[2:] > 1e-9)
    assert swept_overlap(box, (0, 0, 3, 3), move) == inside.all(axis=1).any()


def test_things_are_collected_until_the_inventory_is_full(scene, machine):
    text = """
        inventory = { at = [0, 100], slots = 2, size = 15, paper = "lime" }
        actors.hero = { sheet = "dot", velocity = [4, 0] }
        actors.a = { sheet = "dot", at = [12, 0], type = "gem" }
        actors.b = { sheet = "dot", at = [24, 0], type = "gem" }
        actors.c = { sheet = "dot", at = [36, 0], type = "gem" }
        events = [{ who = "hero", touches = "gem", collect = "other", add = { score = 5 } }]
    """
    run = scene(ART + text, machine=machine, dot=DOT, frames=20)
    assert run.actors["hero"].vars == {"score": 10}
    assert [actor.name for actor in run.actors.tagged("gem")] == ["c"]
    assert (run.picture()[100:] == (255, 0, 0)).all(axis=2).sum() == 2 * 16


def lettered(text, x, y, size):
    dots = glyphs.render(text)[..., None] * np.full(4, 255, np.uint8)
    return composed((dots, x, y), size=size)


def test_a_prompt_reads_a_line_into_a_variable(scene, machine):
    text = """
        actors.hero.vars.name = "nobody"
        texts.ask = { say = "Name? ", at = [8, 8] }
        texts.hello = { say = "Hello, {hero.name}!\\nWelcome.", at = [8, 40], visible = false }
        keys = [{ key = "a", actor = "hero", move = [1, 0] }]
        timeline = [
            { frame = 0, text = "ask", prompt = "hero.name" },
            { frame = 1, type = "Ann" },
            { frame = 2, tap = ["backspace", "a"] },
            { frame = 6, tap = "enter", text = "hello", visible = true },
        ]
    """
    run = scene(ART + text, machine=machine, dot=DOT, frames=3)
    assert_same(run.picture(), lettered("Name? Ana_", 8, 8, size_of(run)))
    run.step(4)
    assert_same(run.picture(), lettered("Hello, Ana!\nWelcome.", 8, 40, size_of(run)))
    assert run.actors["hero"].x == 0


def test_escape_gives_a_prompt_up(scene):
    text = """
        actors.hero.vars.name = "nobody"
        texts.ask.say = "?"
        timeline = [{ frame = 0, text = "ask", prompt = "hero.name" }]
    """
    run = scene(text)
    run.type("Bob\x1b")
    run.step()
    assert (run.actors["hero"].vars, run.picture().any()) == ({"name": "nobody"}, False)


def test_a_spawn_past_the_most_actors_is_dropped(scene):
    run = scene(ART, dot=DOT)
    made = [run.actors.spawn("dot", (-9, -9)) for _ in range(MAX_ACTORS + 1)]
    assert [made[-2].alive, made[-1].alive, len(run.actors)] == [True, False, MAX_ACTORS]
    assert made[-1].name in run.notices[0]


@pytest.mark.parametrize(("start", "end"), [(20, 32), (-50, 32), (90, 90)])
def test_an_actor_does_not_move_out_of_its_area(scene, start, end):
    text = f"""
        events = [{{ who = "a", touches = "walls", set = {{ bumped = true }} }}]
        [actors.a]
        at = [{start}, 5]
        box = [0, 0, 8, 8]
        within = [0, 0, 40, 40]
        velocity = [7, -1]
    """
    actor = scene(text, frames=20).actors["a"]
    assert (actor.at, actor.vars) == ((end, 0), {"bumped": True})


def test_an_entry_waits_for_what_it_needs_and_removes_several(scene):
    text = """
        inventory = {}
        actors = { key = {}, door = {}, guard = {}, hero = {} }
        timeline = [
            { frame = 0, repeat = 1, needs = "key", actor = "hero", add = { turns = 1 } },
            { frame = 0, repeat = 1, needs = "hero.turns", remove = ["door", "guard"] },
            { frame = 3, collect = "key" },
        ]
    """
    run = scene(text, frames=4)
    assert [actor.name for actor in run.actors.live] == ["door", "guard", "hero"]
    run.step()
    assert [actor.name for actor in run.actors.live] == ["hero"]


@pytest.mark.parametrize("speed", [0.1, 0.3, 0.7, -0.1])
def test_fractions_add_up_to_whole_pixels(scene, speed):
    run = scene(f"actors.a = {{ at = [8, 0], velocity = [{speed}, 0] }}", frames=0)
    for tens in range(1, 9):
        run.step(10)
        assert run.actors["a"].x == 8 + round(10 * speed) * tens
