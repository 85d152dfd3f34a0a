import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenarios.debugger.base import Listing, ListingLine
from scenarios.studio.listing_rows import lay_out, wrapped
from tests.basic.debugger.programs import debug, write_listing


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('INK 3,7:PEN 3:PRINT "Hall of fame"', ("INK 3,7:PEN 3:", '  PRINT "Hall of fame"')),
        ("strh    r3, [r2]           ; IME", ("strh    r3, [r2] ; IME",)),
        ("strh    r3, [r2]           ; PALETTE 0", ("strh    r3, [r2]", "  ; PALETTE 0")),
        ("    yield stage.line(line, x)", ("    yield stage.line(", "      line, x)")),
        ("", ("",)),
    ],
)
def test_a_line_wraps_where_it_reads_best(text, rows):
    assert wrapped(text, 24) == rows


@given(st.text('ab :;,("\t', max_size=90), st.integers(12, 40), st.data())
def test_rows_fit_lose_nothing_and_can_show_any_part(text, letters, data):
    rows = lay_out(Listing("", [ListingLine(1, "1", text)], 1), letters)
    assert all(len(row.text) <= letters for row in rows)
    assert [row.kind for row in rows] == ["first"] + ["continued"] * (len(rows) - 1)
    ends = st.integers(0, len(text))
    for part in range(len(text)), range(data.draw(ends), data.draw(ends)):
        shown = "".join(row.text[column] for row in rows for column in row.columns(part))
        assert "".join(shown.split()) == "".join(text[part.start : part.stop].split())


def test_each_step_marks_its_own_statement_of_the_line(tmp_path):
    line = 'FRAME: ?":";:for i=1 to 1:FOR j=1 TO 1:next j,i:DATA 1,2:IF i=0 GOTO 10 ELSE 10'
    path = write_listing(tmp_path, f"10 {line}\n")
    debugger, marked = debug(path), []
    for cycle in debug(path).trace_steps():
        debugger.run.advance(cycle)
        part = debugger.listing().statement
        marked.append(line[part.start : part.stop])
    expected = ['?":";', "for i=1 to 1", "FOR j=1 TO 1", "next j", "i", "DATA 1,2", "IF i=0"]
    assert marked == [*expected, "10", "FRAME"]
