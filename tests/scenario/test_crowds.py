"""Touching and chasing in a crowd give what asking every pair would."""

import random

import pytest

import scenarios
from beamcore.errors import InputError
from scenarios.world import triggers
from scenarios.world.actors import Actor
from scenarios.world.proximity import Contacts, Targets
from tests.paths import DATA

CASES = DATA / "faults" / "verdicts"
SHEET = 'sheets.hero = { file = "hero.png", size = 32 }\n'


def scatter(run, chance, count):
    for _ in range(count):
        actor = run.actors.spawn("hero", (chance.randrange(40) * 8, chance.randrange(40) * 8))
        actor.type = chance.choice("ab")
        actor.box = chance.choice([None, (0, 0, 8, 8), (4, 4, 1, 1), (0, 0, 200, 2)])
        actor.velocity = chance.choice([(0, 0), (8, 0), (0.5, -1.25), (-90, 70)])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tag", "ab")
def test_contacts_are_those_of_every_pair_in_their_order(scene, seed, tag):
    run, chance, contacts = scene(SHEET), random.Random(seed), Contacts()
    before, total = [], 0
    for _ in range(12):
        scatter(run, chance, 8)
        run.step()
        chance.choice(run.actors.live).remove()
        chance.choice(run.actors.live).visible ^= True
        chance.choice(run.actors.live).type = "a"
        actors, targets = ([it for it in run.actors.live if it.type == t] for t in ("a", tag))
        assert (run.actors.tagged("a"), run.actors.tagged(tag)) == (actors, targets)
        pairs = [(one, other) for one in actors for other in targets if one.touches(other)]
        begun = list(contacts.begun(actors, targets))
        assert begun == [pair for pair in pairs if pair not in before]
        before, total = pairs, total + len(begun)
    assert total > 20


@pytest.mark.parametrize("seed", range(3))
def test_chasers_go_where_asking_every_target_sends_them(scene, monkeypatch, seed):
    def places():
        run, chance = scene(SHEET), random.Random(seed)
        scatter(run, chance, 40)
        for actor in run.actors.live:
            actor.chase(chance.choice("ab"), radius=chance.choice([None, 60]))
            actor.life, actor.speed = chance.choice([None, None, 3, 9]), 8
        run.step(15)
        return [(actor.name, actor.at) for actor in run.actors.live]

    def nearest(targets, chaser, tag):
        others = [it for it in targets._tagged(tag) if it is not chaser]
        return min(others, key=chaser.distance, default=None)

    indexed = places()
    monkeypatch.setattr(Targets, "nearest", nearest)
    assert indexed == places()


def test_actors_that_are_apart_are_not_compared(monkeypatch):
    run = scenarios.load(CASES / "touch-400" / "s.toml")
    monkeypatch.setattr(Actor, "touches", lambda *_: pytest.fail("a pair was compared"))
    run.step(10)
    assert sum(actor.visible for actor in run.actors.live) == 400


def test_a_chain_of_spawns_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setattr(triggers, "MAX_FIRINGS", 1000)
    run = scenarios.load(CASES / "spawn-chain" / "s.toml")
    run.step(3)
    assert len(run.actors) == 184
    with pytest.raises(InputError, match=r"frame 3.*more than 1,000 times"):
        run.step()


def test_a_heap_that_clears_itself_is_within_the_limit(scene):
    run = scene(
        SHEET + 'timeline = [{ frame = 9, spawn = "hero" }]\n'
        'events = [{ who = "hero", touches = "hero", remove = "other" }]'
    )
    first, *_ = (run.actors.spawn("hero", (-99, -99)) for _ in range(1000))
    run.step()
    assert run.actors.live == [first]
