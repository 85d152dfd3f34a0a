"""The platformer, played as a user would play it."""

import numpy as np

from tests.examples.looking import art, share_shown, started

START = 40, 112
GROUND = START[1]


def test_a_key_ends_the_demo_and_a_tap_is_a_short_hop():
    def height(frames_held):
        run, heights = started("platformer", 5), []
        run.press("a")
        for frame in range(60):
            if frame == frames_held:
                run.release("a")
            run.step()
            heights.append(GROUND - run.actors["hero"].y)
        assert run.actors["hero"].at == START
        return max(heights)

    assert 0 < height(2) < 16 < 40 < height(30)


def test_the_rabbit_starts_again_after_a_fall_and_keeps_its_score():
    run = started("platformer", 150)  # on the step before the first water
    run.press("right")
    run.step(45)
    run.release("right")
    run.step(60)
    assert run.actors["hero"].at == START
    assert run.actors["hero"].vars["score"] == 60


def test_the_water_moves_while_the_camera_stands_still():
    run = started("platformer", 150)
    run.press("b")
    run.step(5)
    before = run.picture().copy()
    run.step(7)
    changed = (run.picture() != before).any(axis=2)
    columns = np.flatnonzero(changed[128:].any(axis=0))
    assert 40 < np.ptp(columns) < 48  # the gap is three cells wide


def test_the_near_pillar_hides_the_rabbit():
    def shown(frames):
        run = started("platformer", frames)
        hero = run.actors["hero"]
        row, column = divmod(hero.image, 8)
        image = art("platformer/rabbit.png")[32 * row :, 32 * column :][:32, :32]
        return share_shown(run.picture(), image, int(min(hero.x, 120)) - 16, GROUND - 32)

    assert shown(10) > 0.9
    assert shown(105) < 0.4
