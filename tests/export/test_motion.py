"""The player, compiled for the host, moves actors over random maps as Beamstep does."""

import ctypes
import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import scenarios
from tests.export.building import needs_cc, side_by_side
from tests.scenario.levels import ART, MAP, write_level

pytestmark = needs_cc

FRAMES = 150
PROBE = """#include "beamstep.h"
void probe(int index, double *state) {
    const BsActor *actor = bs_live[index];
    state[0] = (double)actor->at.x / BS_ONE;
    state[1] = (double)actor->at.y / BS_ONE;
    state[2] = actor->picture;
    state[3] = actor->flip;
}
"""
GRIDS = [
    'orientation="orthogonal"',
    'orientation="isometric"',
    'orientation="staggered" staggeraxis="x" staggerindex="even"',
    'orientation="staggered" staggeraxis="y" staggerindex="odd"',
]
AREA = '<object name="zone" x="16" y="16" width="30" height="20"/>'


def inline(**keys):
    """A TOML table. Values are TOML already, or numbers and lists of them."""
    return "{ " + ", ".join(f"{key} = {value}" for key, value in keys.items() if value) + " }"


def rows_of(rng, marks):
    return ["".join(rng.choices(marks, k=14)) for _ in range(12)]


def cell(rng):
    return [rng.randrange(14), rng.randrange(12)]


def held_keys(speed, *names):
    ways = {"left": [-speed, 0], "right": [speed, 0], "up": [0, -speed], "down": [0, speed]}
    return [
        inline(key=f'"{name}"', when='"held"', actor='"man"', move=ways[name]) for name in names
    ]


def agree(folder, rng, text, tables):
    text += "".join(f"{name} = [{', '.join(entries)}]\n" for name, entries in tables.items())
    (folder / "scene.toml").write_text(MAP + ART + text, "utf-8")
    buttons = [rng.sample(["left", "right", "up", "down", "a", "b"], 2) for _ in range(FRAMES)]
    run, out = scenarios.load(folder / "scene.toml"), folder / "out"
    out.mkdir()
    (out / "probe.c").write_text(PROBE, "ascii")
    for frame, player in side_by_side(run, out, FRAMES, lambda frame: buttons[frame // 9]):
        assert ctypes.c_int.in_dll(player, "bs_live_count").value == len(run.actors.live)
        for index, actor in enumerate(run.actors.live):
            player.probe(index, state := (ctypes.c_double * 4)())
            expected = [actor.x, actor.y, actor.image, actor.mirror]
            assert list(state) == pytest.approx(expected, abs=1e-5), (frame, actor.name)


@settings(max_examples=2, phases=[Phase.generate])
@given(seed=st.integers(0, 1 << 32))
def test_side_views(tmp_path_factory, seed):
    rng, folder = random.Random(seed), tmp_path_factory.mktemp("side")
    ramp = '<object type="block" x="9" y="70"><polygon points="0,0 50,-23 61,0"/></object>'
    tile = rng.choice([(8, 8), (8, 8), (11, 9)])
    write_level(folder, rows_of(rng, "." * 24 + "##/\\=_~"), AREA + ramp, tile=tile)
    gaits = '{ idle = "stand", right = "run", jump = "leap", fall = "drop", fall_left = "back" }'
    text = ""
    for number in range(12):
        actor = inline(
            type='"man"' if number < 8 else None,
            cell=cell(rng),
            solid="true" if number else None,
            gravity=rng.choice(["0", 0.2, 0.25, 0.37, 1]),
            max_fall=rng.choice([1.7, 4, 20]),
            box=rng.choice([None, [1, 3, 4, 7]]),
            within=rng.choice([None, None, [10, 0, 80, 75]]),
            patrol="true" if number >= 8 else None,
            velocity=[rng.choice([0.3, -1, 2.5]), 0] if number >= 8 else None,
            gaits=gaits,
        )
        text += f"actors.a{number} = {actor}\n"
    keys = held_keys(rng.choice([0.4, 1, 1.3, 9]), "left", "right")
    keys.append(inline(key='"a"', actor='"man"', jump=rng.choice([2.2, 4, 12])))
    keys.append(inline(key='"a"', when='"released"', actor='"man"', cut_jump=0.7))
    events = [
        inline(who='"man"', enters='"outside"', place=rng.choice(['"zone"', cell(rng)])),
        inline(who='"man"', touches='"walls"', jump=1.5),
        inline(who='"man"', enters='"zone"', velocity=[0.1, -2]),
    ]
    agree(folder, rng, text, {"keys": keys, "events": events})


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=1, phases=[Phase.generate])
@given(data=st.data())
def test_maps_seen_from_above(tmp_path_factory, grid, data):
    rng = random.Random(f"{grid}{data.draw(st.integers(0, 1 << 32))}")
    folder = tmp_path_factory.mktemp("above")
    write_level(folder, rows_of(rng, "~~~~~~~##"), AREA, grid, rng.choice([(16, 8), (10, 6)]))
    gaits = '{ idle = "stand", right = "run", left = "back", up = "away", down = "drop" }'
    text = ""
    for number, kind in enumerate(["man"] * 4 + ["walker"] * 8 + ["hunter"] * 3):
        chase = inline(target='"man"', radius=rng.choice([0, 60]), wander=rng.choice([0, "true"]))
        actor = inline(
            type=f'"{kind}"',
            cell=cell(rng),
            solid="true",
            speed=rng.choice([0.3, 1, 1.5, 7]),
            chase=chase if kind == "hunter" else None,
            gaits=gaits,
        )
        text += f"actors.a{number} = {actor}\n"
    text += 'templates.shot = { sheet = "man", life = 20, speed = 2.5, solid = true }\n'
    keys = held_keys(rng.choice([0.1, 1, 1.3, 5]), "left", "right", "up", "down")
    keys.append(inline(key='"a"', actor='"a0"', spawn='"shot"', aim='"hunter"'))
    timeline = [inline(frame=str(n), actor='"walker"', walk=cell(rng)) for n in range(0, 150, 29)]
    events = [
        inline(who='"walker"', enters='"zone"', flip='"y"'),
        inline(who='"walker"', enters=cell(rng), flip='"x"'),
        inline(who='"shot"', touches='"walls"', remove='"self"'),
    ]
    agree(folder, rng, text, {"keys": keys, "timeline": timeline, "events": events})
