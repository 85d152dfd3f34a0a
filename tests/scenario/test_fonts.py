"""The user's own fonts, and wrapped text."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beamcore.errors import InputError
from scenarios.world import glyphs
from scenarios.world.fonts import BUILT_IN

KEY = {".": (0, 0, 0, 0), "r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255)}
SHEET = np.array([[KEY[c] for c in row] for row in ("rrr..g..rg..", "g.g..r..gr..")], np.uint8)


def scenario(font="", text='say = "AI A"'):
    return f"""
        cpc = {{ timing = "instant", inks = [0, 6, 18, 2] }}
        [fonts.own]
        file = "letters.png"
        size = [4, 2]
        characters = "AI\u00c6"
        {font}
        [texts.t]
        font = "own"
        {text}
    """


def shown(run):
    """The screen's top left corner, in the letters of KEY."""
    corner = run.picture()[:8, :20, :3]
    letters = np.where(corner.any(axis=2), np.array(list("rgb"))[corner.argmax(axis=2)], ".")
    return "/".join("".join(row).rstrip(".") for row in letters).rstrip("/")


@pytest.mark.parametrize(
    ("font", "text", "expected"),
    [
        ("", 'say = "AI A"', "rrr..g......rrr/g.g..r......g.g"),
        ('widths = "proportional"', 'say = "ai a"', "rrr.g....rrr/g.g.r....g.g"),
        ("widths = [3, 2, 2]\nspace = 1", 'say = "AI \u00c6"', "rrr.g.rg/g.g.r.gr"),
        ('widths = "proportional"\ngap = -1', 'say = "A\u00c6"', "rrrg/g.gr"),
        ("", 'say = "A"\ncolour = "blue"', "bbb/b.b"),
        ("", 'say = "I"\nshadow = "blue"', ".g/.rb/..b"),
        ("", 'say = "I"\npaper = "blue"', "bgbb/brbb"),
        ("line_height = 2", 'say = "A IA"\nwrap = 11', "rrr/g.g/.g..rrr/.r..g.g"),
    ],
)
def test_text_is_drawn_in_the_users_font(scene, font, text, expected):
    run = scene(scenario(font, text), letters=SHEET)
    assert shown(run) == expected
    assert not list(run.notices)


def test_the_cpc_draws_it_too(scene):
    run = scene(scenario(), machine="cpc", letters=SHEET)
    assert run.picture().shape[1] == 320
    assert shown(run) == "rrr..g......rrr/g.g..r......g.g"


def test_a_character_that_the_font_lacks_gets_a_notice(scene):
    run = scene(scenario(text='say = "7A"'), letters=SHEET)
    assert shown(run) == "....rrr/....g.g"
    assert list(run.notices) == ['The font has no 7, so the text "t" shows a gap.']


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"AI', '"ABCI', "5 characters, but the sheet has 3"),
        ("[texts.t]", "widths = [1]\n[texts.t]", "1 widths for 3 characters"),
        ("[texts.t]", 'widths = "wide"\n[texts.t]', "proportional"),
        ('font = "own"', 'font = "owm"', 'no font "owm"'),
    ],
)
def test_a_bad_font_is_explained(scene, old, new, message):
    with pytest.raises(InputError, match=message):
        scene(scenario().replace(old, new), letters=SHEET)


def test_lines_break_at_spaces_and_inside_long_words():
    lines = BUILT_IN.lines(" to be  or\n\nnotwithstanding it", 6 * 8)
    assert lines == [" to be", "or", "", "notwit", "hstand", "ing it"]


@settings(derandomize=True, max_examples=60)
@given(st.text("ab\u00e9 \n", max_size=40), st.integers(8, 90))
def test_wrapping_fits_and_loses_no_letter(text, width):
    lines = BUILT_IN.lines(text, width)
    assert max(map(BUILT_IN.width, lines)) <= width
    assert "".join(lines).replace(" ", "") == "".join(text.split())
    assert np.array_equal(BUILT_IN.render(lines[:9]), glyphs.render("\n".join(lines[:9])))
