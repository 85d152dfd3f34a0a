"""The kernels do for plain actors just what Python does for the others."""

import random

import numpy as np
import pytest

import gbasim
from beamcore.errors import InputError
from gbasim import registers as reg
from scenarios.backends.gba.sprites import Sprites
from scenarios.format.scene import ActorTable
from scenarios.world.actor_state import FLAGS
from scenarios.world.actors import Actor
from scenarios.world.registry import ATTRIBUTE_KEYS
from tests.scenario.art import noise

ART = """
sheets.small = { file = "small.png", size = [12, 20], colours = 15 }
sheets.hero = { file = "hero.png", size = 32, colours = 15 }
sheets.big = { file = "big.png", size = 64 }
animations.jig = { sheet = "small", dx = [1, -2, 0, 3], dy = [0, 1, 0, -1] }
animations.quick = { sheet = "small", ms = 7, dx = 1, flip = "x" }
animations.slow = { sheet = "hero", every = 3 }
animations.once = { sheet = "hero", dy = 1, priority = 1, end = "quick" }
animations.fade = { sheet = "small", every = 2, end = "remove" }
animations.mixed = { images = ["small:1", "hero:2"] }
animations.large = { sheet = "big" }
"""
ANIMATIONS = "jig", "quick", "slow", "once", "fade", "mixed", "large"
SETTINGS = {
    "at": [(0, 0), (-11.5, 150), (239, -19), (100.25, 60)],
    "velocity": [(0, 0), (1, 0), (0.1, -0.3)],
    "within": [None, (0, 0, 120, 100)],
    "gravity": [None, None, 0.25],
    "life": [None, None, 20],
    "visible": [True, True, False],
    "order": [0, 1],
    "anchor": ["top-left", "center", "feet"],
    "flip": ["none", "x", "xy"],
    "fixed": [False, True],
    "priority": [0, 2],
    "angle": [0, 0, 30],
    "opacity": [1, 1, 0.5],
    "image": [0, 1],
}


def play(scene, seed, mapping, prepare):
    declared = "".join(f'actors.a{n} = {{ play = "{ANIMATIONS[n]}" }}\n' for n in range(6))
    art = {"small": noise(48, 20), "big": noise(512, 64)}
    run = scene(f'{ART}{declared}gba.mapping = "{mapping}"', **art)
    chance, seen = random.Random(seed), []
    for _ in range(150):
        if chance.random() < 0.2:
            run.actors.spawn(chance.choice(ANIMATIONS), (chance.randrange(240), 80))
        for actor in chance.sample(run.actors.live, 2):
            key = chance.choice(list(SETTINGS))
            setattr(actor, key, chance.choice(SETTINGS[key]))
        if chance.random() < 0.3:
            chance.choice(run.actors.live).play(chance.choice(ANIMATIONS))
        prepare(run)
        run.step()
        seen += [(it.at, it.moved, it.life, it.sheet, it.image, it.step) for it in run.actors.live]
        seen += run.machine.peek(reg.OAM, reg.OAM_SIZE), run.machine.peek(reg.OBJ_VRAM, 0x8000)
    return seen


def leave_all_to_python(run):
    for actor in run.actors.live:
        actor.state.ints[FLAGS] = 0


@pytest.mark.parametrize(("seed", "mapping"), [(0, "1d"), (1, "1d"), (2, "1d"), (3, "2d")])
def test_random_changes_give_the_same_actors_and_memory(scene, seed, mapping):
    by_kernel = play(scene, seed, mapping, lambda run: None)
    assert by_kernel == play(scene, seed, mapping, leave_all_to_python)


def test_an_actor_starts_with_the_defaults_of_its_table(scene):
    actor, table = scene("actors.a = {}").actors["a"], ActorTable()
    for key in ATTRIBUTE_KEYS:
        assert getattr(actor, key) == getattr(table, key), key


def test_a_plain_crowd_needs_no_python(scene, monkeypatch):
    actors = "".join(f'actors.a{n} = {{ play = "jig", velocity = [0.5, 0] }}\n' for n in range(9))
    run = scene(ART + actors, frames=5, small=noise(48, 20), big=noise(512, 64))
    for owner, name in (Actor, "advance"), (Actor, "animate"), (Sprites, "_add"):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("Python was needed"))
    run.step(7)
    assert repr(run.actors["a8"].at) == "(12, 0)"


def test_a_list_or_a_dictionary_that_a_script_changes_in_place_is_followed(scene):
    run = scene(ART + 'actors.a = { sheet = "hero" }', small=noise(48, 20), big=noise(512, 64))
    actor = run.actors["a"]
    actor.velocity = velocity = [1, 0]
    run.step(2)
    velocity[0] = 10
    run.step()
    assert actor.x == 12
    actor.velocity, gaits = (0, 0), actor.gaits
    run.step(2)
    gaits["idle"] = "slow"
    run.step()
    assert actor.playing == "slow"


def test_a_velocity_can_be_an_array(scene):
    run = scene(ART + 'actors.a = { sheet = "hero" }', small=noise(48, 20), big=noise(512, 64))
    run.actors["a"].velocity = velocity = np.zeros(2)
    run.step(2)
    velocity += 1.5, 2
    run.step(2)
    assert run.actors["a"].at == (3, 4)


def test_a_script_can_do_as_it_likes_with_its_list_of_actors(scene):
    run = scene(ART, small=noise(48, 20), big=noise(512, 64))
    actors = [run.actors.spawn("hero", (0, 0)) for _ in range(3)]
    for speed, actor in enumerate(actors, 1):
        actor.velocity = speed, 0
    run.step(2)
    run.actors.live.pop().remove()
    run.step()
    run.actors.live.clear()
    run.step()
    assert [actor.x for actor in actors] == [4, 8, 6]
    assert run.actors.live == actors[:2]


def test_a_refused_palette_changes_nothing(scene):
    run = scene(ART + 'actors.a = { play = "jig" }', small=noise(48, 20), big=noise(512, 64))
    actor = run.actors["a"]
    with pytest.raises(InputError, match="nonesuch"):
        actor.palette = "nonesuch"
    assert actor.palette is None
    assert actor.play("slow")


@pytest.mark.parametrize("block", [(0, 0x8000 - 3, 4), (0, -0x20000, 4), (0, 1 << 62, 4)])
def test_blocks_cannot_be_loaded_outside_a_memory(block):
    machine = gbasim.Machine()
    with pytest.raises(InputError, match="not inside one memory"):
        machine.load_blocks(reg.OBJ_VRAM, np.ones(4, np.uint8), np.array([block]))
    assert not any(machine.peek(reg.VRAM, reg.VRAM_SIZE))
