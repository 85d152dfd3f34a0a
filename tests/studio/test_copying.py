"""Duplicating and mirroring pictures, animations and actors."""

import numpy as np
import pytest

from scenarios.studio.art import pixels_of
from tests.studio.helpers import WALK


def shown(state, name):
    """Each phase of an animation: its pixels, and how far it moves."""
    state.art.update()
    animation = state.art.animations[name]
    return [(pixels_of(step.image, animation.mirror), step.dx) for step in animation.steps]


@pytest.mark.parametrize(
    ("table", "name", "dx"), [("sheets", "hero", 1), ("animations", "walk", -1)]
)
def test_mirroring_flips_each_image_in_its_place_and_twice_changes_nothing(studio, table, name, dx):
    state = studio()
    before = shown(state, "walk")
    state.mirror(table, name)
    for (old, _), (new, moved) in zip(before, shown(state, "walk"), strict=True):
        assert np.array_equal(new, old[:, ::-1]) and moved == dx
    state.mirror(table, name)
    assert state.document.text == WALK


def test_a_mirrored_copy_walks_the_other_way_on_both_machines(studio):
    text = WALK.replace("walk", "walk_right") + "\n[on.cpc.animations.walk_right]\ndx = 3\n"
    state = studio(text)
    assert state.duplicate("animations", "walk_right", mirrored=True) == "walk_left"
    for machine, dx in ("gba", 1), ("cpc", 3):
        state.set_machine(machine)
        right, left = shown(state, "walk_right")[0], shown(state, "walk_left")[0]
        assert np.array_equal(left[0], right[0][:, ::-1]) and (right[1], left[1]) == (dx, -dx)
    state.document.undo()
    assert state.document.text == text


def test_a_copied_actor_stands_beside_the_original_and_takes_no_pinned_slot(studio):
    state = studio(WALK + "oam = 5\n")
    assert [state.duplicate("actors", "hero") for _ in range(2)] == ["hero2", "hero3"]
    assert state.document.get("actors", "hero2") == {"at": [48, 12], "play": "walk"}
