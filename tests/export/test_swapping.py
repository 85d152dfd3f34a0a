"""Layers that take turns with the BGs and VRAM, in the exported player."""

import pytest

from tests.export.building import assert_player_shows, needs_cc
from tests.scenario.test_banks import MAP, in_groups, slides

pytestmark = needs_cc


def turns(*sets):
    """A timeline that shows each set of layers alone, three frames apart."""
    names = sorted(set().union(*sets))
    return "".join(
        f'[[timeline]]\nframe = {3 * n}\nlayer = "s{name}"\nvisible = {str(name in each).lower()}\n'
        for n, each in enumerate(sets)
        for name in names
    )


@pytest.mark.parametrize("extra", [", speed = [1.5, -2]", ', kind = "bitmap"'])
def test_slides_that_outgrow_vram(write, tmp_path, extra):
    text, pictures = slides(7, extra)
    text += turns(*({n} for n in (0, 5, 6, 0, 3, 2, 1, 4)))
    assert_player_shows(write(text, **pictures), tmp_path / "out", 26)


def test_banked_and_affine_layers_in_changing_company_under_a_window(write, tmp_path):
    keys = ["repeat = [true, false]", "spin = 2", "repeat = [false, true]", "opacity = 0.5"]
    keys += ["angle = 9, repeat = false", "repeat = false", "repeat = false, priority = 1"]
    text = 'windows.w = { size = 90, outside = ["s0", "s5", "s4"] }\n' + "".join(
        f'layers.s{n} = {{ file = "s{n}.png", visible = false, {key} }}\n'
        for n, key in enumerate(keys)
    )
    groups = [range(15), range(15, 30)]
    pictures = {f"s{n}": in_groups(groups, (128 - 64 * (n > 3), 64), seed=n) for n in range(7)}
    text += turns({0, 2, 5, 6}, {1, 5, 6}, {1, 4}, {0, 3, 5}, {4, 0, 2}, {6})
    assert_player_shows(write(text, **pictures), tmp_path / "out", 20)


def test_slides_behind_a_map(write, tmp_path):
    text, pictures = slides(6)
    text += MAP + turns(*({n} for n in (0, 5, 4, 3, 2, 1)))
    path = write(text, ground=in_groups([range(20, 29)], (32, 16)), **pictures)
    assert_player_shows(path, tmp_path / "out", 20)
