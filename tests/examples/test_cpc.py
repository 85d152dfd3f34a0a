"""The examples that show the CPC's own hardware and 8BP."""

import pytest

from tests.examples.looking import colours, started

HERO, SHOT, GUARD = 4, 0, 3
FORT_DRAWN = 45
LAWN = (0, 128, 0)
KEYS = {"U": "up", "D": "down", "L": "left", "R": "right"}


def sprite(run, number):
    return run._runner.scene.library.sprites()[number]


def area(run, it):
    return run.picture()[it.y : it.y + 24, 4 * it.x : 4 * it.x + 24]


@pytest.mark.parametrize("way", ["L", "R", "U", "UL", "UR", "D", "DL", "DR"])
def test_one_macrosequence_walks_in_eight_directions(way):
    run = started("sequences", FORT_DRAWN)
    for letter in way:
        run.press(KEYS[letter])
    run.step(9)
    names = set()
    for _ in range(8):
        run.step(3)
        names.add(run._runner.scene.library.image(sprite(run, HERO).image).name)
    assert sprite(run, HERO).sequence == 32
    assert names == {f"HERO_{way}{n}" for n in range(3)}


def test_a_shot_guard_dies_and_leaves_nothing_on_the_screen():
    run = started("sequences", FORT_DRAWN)
    assert len(colours(area(run, sprite(run, GUARD)))) > 4
    names = []
    while sprite(run, GUARD).status and run.frame < 200:
        run.step()
        names.append(run._runner.scene.library.image(sprite(run, GUARD).image).name)
    run.step(2)
    assert list(dict.fromkeys(names))[-7:] == [*(f"BOOM{n}" for n in range(6)), "BLANK"]
    assert sprite(run, GUARD).status == sprite(run, SHOT).status == 0
    assert colours(area(run, sprite(run, GUARD))) == {LAWN}


@pytest.mark.parametrize("key", KEYS.values())
def test_nothing_that_moves_wipes_out_the_fort_or_leaves_a_trail(key):
    run = started("sequences", FORT_DRAWN)
    before = run.picture()
    yard = [sprite(run, number) for number in range(5)]
    run.press(key)
    run.press("space")
    run.step(300)
    changed = (run.picture() != before).any(axis=2)
    for it in yard + [sprite(run, number) for number in range(5)]:
        changed[max(0, it.y - 4) : it.y + 28, max(0, 4 * it.x - 8) : 4 * it.x + 32] = False
    assert not changed.any()


def test_split_has_wide_pixels_above_fine_ones():
    picture = started("split", 2).picture()
    fine = (picture[:, ::2] != picture[:, 1::2]).any(axis=(1, 2))
    assert not fine[:144].any()
    assert fine[154:161].all()
    assert len(colours(picture[144:])) <= 5 < 16 < len(colours(picture))


def test_splits_bars_move_and_reach_into_the_border():
    run = started("split", 2)
    left, top = run.machine.frame_origin
    border = run.machine.frame[top : top + 200, left - 8].copy()
    assert len(set(border.tolist())) > 10
    assert (border[:60] == run.machine.frame[top : top + 60, left]).all()
    run.step(20)
    assert (run.machine.frame[top : top + 200, left - 8] != border).any()
