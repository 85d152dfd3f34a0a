"""Any mixture of a scenario's keys gives frames or a located error, on both machines."""

import copy
import random

import numpy as np
import pytest

from scenarios import InputError, Run
from scenarios.format import actions, art, machines, scene
from scenarios.runtime.loading import start
from tests.scenario.art import gba_colours, noise, save

tomlkit = pytest.importorskip("tomlkit")

BASE = {
    "sheets": {"s": {"file": "small.png", "size": 16}, "t": {"file": "many.png", "size": 16}},
    "animations": {"w": {"sheet": "s"}, "v": {"sheet": "t", "end": "remove"}},
    "actors": {"a": {"play": "w", "type": "k"}, "b": {"sheet": "t", "at": [9, 9], "type": "k"}},
    "templates": {"p": {"play": "v"}},
    "texts": {"x": {"say": "{a.n}"}},
    "inventory": {},
    "gba": {},
    "cpc": {},
    "timeline": [{"frame": 1, "actor": "a"}, {"frame": 0, "repeat": 1, "spawn": "p"}],
    "keys": [{"key": "click", "actor": "k"}, {"key": "a", "when": "held", "text": "x"}],
    "events": [{"who": "a", "touches": "k"}],
}
OPTIONAL = {
    "layers": {"l": {"file": "small.png"}},
    "windows": {"o": {}},
    "map": {"sheet": "s", "tile": [16, 8], "layers": {"g": [[0, 1], [2, -1]], "h": [[-1, 3]] * 2}},
}
TABLES = {
    "sheets": art.SheetTable,
    "animations": art.AnimationTable,
    "map": scene.MapTable,
    "actors": scene.ActorTable,
    "templates": scene.ActorTable,
    "texts": scene.TextTable,
    "layers": scene.LayerTable,
    "windows": scene.WindowTable,
    "gba": machines.GbaTable,
    "timeline": actions.TimelineTable,
    "keys": actions.KeyTable,
    "events": actions.EventTable,
    "inventory": scene.InventoryTable,
    "cpc": machines.CpcTable,
}
WORDS = """
    a b k s t w v p x l o g h small.png many.png map self other pointer walls red white hold remove
    none xy center feet affine bitmap text ellipse actor 2d 8bp instant staggered orthogonal
    released
"""
VALUES = [
    *(0, 1, 2, 3, 4, 16, 127, 256, 1023, -1, -128, 0.5, 0.02, 63.9, 1_000_000, True, False),
    *([0, 0], [1, 1], [-7, 3], [300, 0.5], [1_000_000, -1_000_000], [64, 0.02], [0, 0, 4, 4]),
    *([], [0], [[0, 0]], ["red", "blue"], ["l", "actors"], ["s:1", "t:0"], {"target": "k"}),
    *({"n": 1}, {"n": "é"}, {"idle": "w", "left": "v"}, {"DISPCNT": 7, "R4": 0, "MODE": 2}),
    *({"BG0HOFS": [1, 2]}, {"0x07000000": -1, "R1": 255, "R7": 99}, "", "a.n", "t:2"),
    *WORDS.split(),
]


def allowed(table, key):
    """The values that the key's own type takes, so that most scenes get past the reader."""
    found = []
    for value in VALUES:
        try:
            table.model_validate({key: value})
        except ValueError as error:
            if any(fault["loc"][0] == key for fault in error.errors()):
                continue
        found.append(value)
    return found


CHOICES = [
    (name, key, values)
    for name, table in TABLES.items()
    for key in table.model_fields
    if (values := allowed(table, key))
]


def mutated(tables, rng):
    tables = copy.deepcopy(tables)
    name, key, values = rng.choice([choice for choice in CHOICES if choice[0] in tables])
    target = tables[name]
    if name not in ("map", "inventory", "gba", "cpc"):
        target = rng.choice(target if isinstance(target, list) else list(target.values()))
    target[key] = rng.choice(values)
    return tables


def play(folder, tables, machine):
    run = Run(start(folder / "scene.toml", tomlkit.dumps(tables), machine=machine))
    run.step()
    run.press("a")
    run.click(20, 20)
    run.step(3)
    return run.picture()


def wander(folder, seed, machine, steps):
    """Change one key after another, and keep the changes that still play."""
    rng = random.Random(seed)
    save(folder / "small.png", noise(64, 16))
    save(folder / "many.png", noise(48, 16, gba_colours(40)))
    tables = BASE | {key: value for key, value in OPTIONAL.items() if rng.random() < 0.6}
    for _ in range(steps):
        changed = mutated(tables, rng)
        try:
            play(folder, changed, machine)
        except InputError as error:
            assert error.file == folder / "scene.toml"
        else:
            tables = changed
    assert np.array_equal(play(folder, tables, machine), play(folder, tables, machine))


@pytest.mark.parametrize("seed", range(2))
def test_random_scenes_play_or_are_refused(tmp_path, machine, seed):
    wander(tmp_path, seed, machine, 40)
