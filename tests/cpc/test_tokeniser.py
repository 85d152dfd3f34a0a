"""`tokenised_lines.json` has lines, and the bytes that a 6128 (floooh/chips) made of each."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpcsim.basic.tokenised import listing
from cpcsim.basic.tokeniser import tokenise_line
from tests.paths import ROOT

LINES = json.loads((ROOT / "tests" / "data" / "tokenised_lines.json").read_text("utf-8"))
PIECES = [*"\"':|&.?#$=< 09eX\t\xe9\0", "DATA", "REM", "GOTO", "FN", "ELSE", "9" * 50]


@pytest.mark.parametrize("text", LINES)
def test_a_line_has_a_6128s_bytes(text):
    body = bytes.fromhex(LINES[text])
    assert tokenise_line(258, text) == bytes([len(body) + 5, 0, 2, 1]) + body + b"\0"


def test_listing_a_line_gives_its_text_back():
    text = 'IF a$=INKEY$ THEN 10 ELSE |GO,&C0,1.5:DATA 1,"a:\1", b:REM  so'
    assert listing(tokenise_line(5, text), "") == [f"5 {text}"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_line_that_can_be_listed(text):
    assert len(listing(tokenise_line(1, text) * 2, "")) == 2
