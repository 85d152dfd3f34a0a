"""The player, built for the host, shows Beamstep's pictures on random scenes."""

import json
import random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.export.building import assert_player_shows, needs_cc
from tests.scenario.art import gba_colours, noise

pytestmark = needs_cc

BUTTONS = ["a", "b", "left", "right"]
ACTORS, TAGS = ["p0", "p1", "p2", "p3"], ["p0", "p1", "gang", "shot"]
SAYINGS = [
    "{p0.n}",
    "Café {gang.n} of {p1.word}: {p0.flag}",
    "Hi",
    "",
    "a  bb {p0.word}\n{shot.n} ",
]
HEAD = """
sheets.dot = { file = "dot.png", size = 8 }
sheets.odd = { file = "odd.png", size = [13, 21] }
sheets.wide = { file = "wide.png", size = [90, 20] }
sheets.ground = { file = "ground.png", size = [32, 16] }
fonts.own = { file = "font.png", size = [5, 7], characters = "0123456789?a", gap = -1 }
animations.blink = { sheet = "dot", every = 3 }
animations.hop = { sheet = "odd", ms = 40, dx = [2, -1, 0], dy = [0, 3, -3] }
animations.burst = { sheet = "odd", every = 4, end = "remove", priority = 1 }
animations.flap = { sheet = "wide", every = 5, end = "hop", flip = "x" }
inventory = { at = [150, 130], slots = 2 }
"""


def art():
    colours = gba_colours(6)
    sizes = {"dot": (24, 8), "odd": (39, 21), "wide": (180, 20), "ground": (96, 16)}
    sizes |= {"font": (60, 7), "hills": (328, 24), "floor": (32, 32)}
    return {name: noise(*size, colours, seed=n) for n, (name, size) in enumerate(sizes.items())}


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(it)}" for key, it in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


class Scenes:
    def __init__(self, chance):
        self.chance, self.pick = chance, chance.choice

    def some(self, share=0.3, **choices):
        return {key: self.pick(it) for key, it in choices.items() if self.chance.random() < share}

    def point(self):
        return [self.chance.randint(-20, 900) / 4, self.chance.randint(-20, 600) / 4]

    def velocity(self):
        return [self.pick([0, 0.1, -0.35, 1, 2.5, -9]), self.pick([0, 0, 0.3, -1.25])]

    def actor(self):
        table = {"play": self.pick(["blink", "hop", "flap"]), "vars": {"n": 1, "word": "a b"}}
        return table | self.some(
            velocity=[self.velocity()],
            anchor=["center", "feet"],
            order=[-1, 0.5],
            box=[[1, 2, 30, 20]],
            within=[[0, 0, 240, 160]],
            angle=[30, 90],
            opacity=[0.5],
            fixed=[True],
            priority=[1],
        )

    def change(self, tags):
        point, pick = self.point(), self.pick
        over = {"over": pick([1, 7, 30])} if self.chance.random() < 0.7 else {}
        actor = {"actor": pick(tags)}
        return pick([
            actor | {"at": point} | over,
            actor | {"velocity": self.velocity()} | over,
            actor | {"angle": pick([0, 45, -200]), "scale": pick([1, 0.6, [2, 1]])} | over,
            actor | {"opacity": pick([0, 0.4, 1])} | over,
            actor | {"play": pick(["blink", "hop", "flap"]), "add": {"n": pick([1, -3, 0.25])}},
            actor | {"image": 1, "visible": pick([True, True, False])},
            actor | {"set": {"word": pick(["", "étoile filante"]), "flag": pick([True, False])}},
            actor | {"needs": pick(["p0.flag", "gang.n", "shot"]), "move": [3, -2]},
            {"actor": "gang", "spawn": "shot", "velocity": self.velocity()},
            {"spawn": pick(["shot", "burst"]), "at": point} | self.some(name=["only"]),
            {"collect": pick(tags[2:]), "text": "t0", "visible": True},
            {"remove": "shot"},
            {"layer": "hills", "scroll": point, "speed": self.velocity()} | over,
            {"layer": "hills", "opacity": pick([0, 0.5, 1])} | over,
            {"layer": "floor", "spin": pick([0, 1.5]), "scale": pick([1, [0.7, 2]])} | over,
            {"window": "w0", "size": [pick([1, 33, 500]), pick([20, 91])], "at": point} | over,
            {"window": pick(["w0", "w1"]), "visible": pick([True, False])},
            {"text": pick(["t0", "t1"]), "say": pick(SAYINGS)},
            {"text": "t1", "colour": pick(["red", "lime"]), "at": point} | over,
            {"fade": pick([0, 0, 0.3]), "fade_to": pick(["black", "white"])} | over,
            {"mosaic": pick([1, 1, 4])} | over,
            {"backdrop": pick(["navy", ["red", "blue"]])},
            {"camera": point} | over,
        ])  # fmt: skip

    def level(self):
        def layer(textures):
            return [self.chance.choices(textures, k=14) for _ in range(16)]

        return {
            "sheet": "ground",
            "tile": [32, 16],
            "orientation": self.pick(["orthogonal", "isometric", "staggered"]),
            "layers": {"floor": layer([0, 1, -1]), "trees": layer([2, *[-1] * 15])},
            "priority": 2,
        } | self.some(0.7, follow=["p0", "gang"], standing=["trees"])

    def text(self):
        return {"say": self.pick(SAYINGS), "at": self.point()} | self.some(
            font=["own"], wrap=[12, 50], shadow=["grey"], paper=["navy"], anchor=["center"]
        )

    def scene(self):
        pick, chance = self.pick, self.chance
        actors = {name: self.actor() | {"at": self.point()} for name in ACTORS}
        actors["p0"]["vars"]["flag"] = False
        actors["p2"]["type"] = actors["p3"]["type"] = "gang"
        shapes = ["ellipse", pick(["ellipse", "rectangle", "actor"])]
        tables = {
            "gba": {"mapping": pick(["1d", "2d"])},
            "actors": actors,
            "templates": {"shot": self.actor() | {"life": 40, "type": "shot"}},
            "layers": {
                "hills": {"file": "hills.png", "parallax": pick([0, 0.29, 1])},
                "floor": {"file": "floor.png", "kind": "affine", "order": -1},
            },
            "windows": {
                f"w{n}": {"shape": shape, "follow": f"p{n}", "visible": False, "outside": "actors"}
                for n, shape in enumerate(shapes)
            },
            "texts": {"t0": self.text(), "t1": self.text()},
            "timeline": [
                {"frame": chance.randrange(100)} | self.some(repeat=[9, 40]) | self.change(TAGS)
                for _ in range(40)
            ],
            "keys": [
                {"key": pick(BUTTONS), "when": pick(["pressed", "released"])} | self.change(TAGS)
                for _ in range(4)
            ],
            "events": [
                {"who": pick(TAGS[:3]), "touches": pick([*TAGS, "walls"])}
                | self.some(once=[True])
                | self.change(["p0", "self", "other", "self"])
                for _ in range(6)
            ],
        } | self.some(0.8, map=[self.level()])
        return HEAD + "".join(f"{key} = {inline(value)}\n" for key, value in tables.items())


def buttons(frame):
    return random.Random(frame // 11).sample(BUTTONS, frame // 11 % 3)


@settings(
    max_examples=4,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.integers(0, 1 << 32))
def test_random_scenes(write, tmp_path_factory, seed):
    path = write(Scenes(random.Random(seed)).scene(), **art())
    run = assert_player_shows(path, tmp_path_factory.mktemp("out"), 130, buttons)
    assert not [notice for notice in run.notices if "leaves out" in notice]


def test_parallax(tmp_path):
    assert_player_shows("parallax", tmp_path, 500)


@pytest.mark.parametrize("turned", [False, True], ids=["entries", "matrices"])
def test_the_same_sprites_are_dropped(write, tmp_path, turned):
    shot = {"play": "hop", "velocity": [0.7, 0.45], "life": 60, "order": -1}
    entry = {"frame": 0, "repeat": 1, "spawn": "shot"} | (
        {"angle": 90, "over": 50} if turned else {}
    )
    tables = {
        "templates": {"shot": shot},
        "actors": {"p0": {"play": "flap", "at": [9, 9], "oam": 70}},
        "texts": {"t0": {"say": "In front of all"}},
        "timeline": [entry | {"at": [50 * n, 30 * n]} for n in range(3)],
    }
    text = HEAD + "".join(f"{key} = {inline(value)}\n" for key, value in tables.items())
    run = assert_player_shows(write(text, **art()), tmp_path / "out", 80)
    assert any("was dropped" in notice for notice in run.notices)
