"""Sprites, PUT and PRINT as the machine shows them, and the ticks."""

import numpy as np

from scenarios.world import glyphs
from tests.scenario.art import assert_same, composed, save, solid

SIZE = 320, 200


def cut_out(pixels):
    return pixels * pixels[..., :3].any(axis=2, keepdims=True)


def text(words):
    return np.where(glyphs.render(words)[..., None], 255, (0, 0, 0, 255)).astype(np.uint8)


def test_sprites_are_placed_to_the_pixel_over_put_and_print(load, art):
    run = load("""
        N(1)=2: X(1)=13: Y(1)=5: N(2)=1: X(2)=-3: Y(2)=190: N(3)=1: X(3)=18: Y(3)=9
        PUT 2,1 AT 21,1: PUT 3,2 AT 26,3: PUT 1,1 AT 311,-4: PUT 1,0 AT 0,0: PUT 1,1 AT 999,0
        LOCATE 3,2: PRINT "Hi";7
        PAUSE 2: N(1)=0: X(3)=201: N(2)=0
    """)
    stamps = [("ghost", 0, 21, 1), ("coin", 1, 26, 3), ("hero", 0, 311, -4)]
    under = [(cut_out(art[name][n]), x, y) for name, n, x, y in stamps] + [(text("Hi7"), 8, 16)]
    sprites = (art["hero"][1], 13, 5), (art["ghost"][0], -3, 190), (art["coin"][0], 18, 9)
    run.step()
    assert_same(run.picture(), composed(*under, *sprites, size=SIZE))
    assert (run.actors["hero"].at, run.actors["hero"].image) == ((13, 5), 1)
    run.step(6)
    assert run.finished
    assert_same(run.picture(), composed(*under, (art["coin"][0], 201, 9), size=SIZE))


def test_a_program_draws_over_the_scenarios_layers(play, art, tmp_path):
    save(tmp_path / "wall.png", solid(8, 8, (255, 0, 0)))
    run = play("PUT 1,1 AT 5,5: PAUSE", 'layers.wall.file = "wall.png"')
    wanted = composed((cut_out(art["hero"][0]), 5, 5), size=SIZE, backdrop=(255, 0, 0))
    assert_same(run.picture(), wanted)


def test_text_wraps_and_scrolls_only_when_it_must(play):
    run = play('PRINT "top": LOCATE 25,1: PRINT "é x": LOCATE 99,2: PRINT" "')
    assert_same(run.picture(), composed((text("top"), 0, 0), (text("e x"), 0, 192), size=SIZE))
    run = play('PRINT "top": LOCATE 25,39: PRINT "abc"')
    assert_same(run.picture(), composed((text("ab"), 304, 184), (text("c"), 0, 192), size=SIZE))


def test_ticks_come_18_2_times_a_second_and_move_sprites(play):
    run = play("H(1)=2: V(200)=-1: PAUSE: PAUSE 181: PRINT X(1), Y(200)")
    assert run.text.split() == ["364", "-182"]
    assert run.frame - 1 == 501  # ten seconds are 500.8 frames


def test_k_is_the_overlap_at_this_moment(play):
    run = play("""
        N(1)=1: N(2)=1: N(3)=1: N(4)=1: X(2)=16: X(3)=99: PRINT K(1);K(4);
        X(2)=15: Y(2)=-15: PRINT K(1);K(2);
        X(3)=0: PRINT K(1);
        N(2)=0: PRINT K(1);K(2);
        H(3)=16: PAUSE: PRINT K(1);
    """)
    assert run.text == "00" + "21" + "2" + "30" + "0"


def test_an_image_number_may_pass_the_last_for_a_moment(play):
    run = play("FOR I=1 TO 5: N(1)=N(1)+1: A=K(1)\nIF N(1)>2 THEN N(1)=1\nPAUSE: NEXT")
    assert run.actors["hero"].image == 0


def test_keys_wait_their_turn(load):
    run = load("PAUSE 3: FOR I=1 TO 7: PRINT KEY: NEXT")
    run.type("Aé\n\b")
    for key in "escape", "left", "space":
        run.press(key)
    run.step(12)
    assert run.text.split() == ["65", "13", "8", "27", "242", "32", "0"]
