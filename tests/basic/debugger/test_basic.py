"""The debugger on BASIC programs."""

import pytest

from tests.basic.debugger.programs import SPLIT, debug, write_listing


@pytest.fixture
def split(tmp_path):
    return write_listing(tmp_path, SPLIT)


def stopped_at(path, text):
    debugger = debug(path)
    hit = debugger.trace_frame([debugger.breakpoint(text)]).hits[0]
    debugger = debug(path)
    debugger.run.advance(hit.cycle)
    assert debugger.run.machine.cycle == hit.cycle
    return debugger


def test_a_breakpoint_on_a_line_stops_before_it(split):
    debugger = stopped_at(split, "40")
    assert debugger.listing().current == 40
    assert debugger.watch("i") == "9"
    assert debugger.watch("border") == "0 (&00)"
