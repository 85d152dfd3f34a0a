"""The debugger on BASIC programs."""

import numpy as np
import pytest

from beamcore.errors import InputError
from cpcsim.hardware import LINE_CYCLES
from scenarios.runtime.loading import find
from tests.basic.debugger.programs import SPLIT, debug, stopped_at, trace, write_listing

FIRST_SHOWN_LINE = 35  # after the start of the vertical sync


@pytest.fixture
def split(tmp_path):
    return write_listing(tmp_path, SPLIT)


def test_a_write_has_its_line_of_basic_and_the_line_where_the_picture_changes(split):
    debugger = debug(split)
    traced = debugger.trace_frame()
    early, late = (write for write in traced.writes if write.register == "BORDER")
    assert (early.author, early.value) == ("BASIC line 20", 0)
    assert (late.author, late.place, late.before, late.value) == ("BASIC line 40", 40, 0, 6)

    edge = debugger.run.machine.frame[:, -1]
    rows = np.flatnonzero(edge[1:] != edge[:-1]) + 1
    lines = [(write.cycle - traced.began) // LINE_CYCLES for write in (early, late)]
    assert (rows + FIRST_SHOWN_LINE).tolist() == lines


def test_a_breakpoint_on_a_line_stops_before_it(split):
    debugger = stopped_at(split, "40")
    assert debugger.listing().current == 40
    assert [line.place for line in debugger.listing().lines] == [10, 20, 30, 40, 50, 60]
    assert debugger.watch("i") == "9"
    assert debugger.watch("border") == "0 (&00)"


@pytest.mark.parametrize(
    ("typed", "watched"), [("n", "n"), ("t(2,1)", "t(2,1)"), ("t", "t(2,1)"), ("poke &8000",) * 2]
)
def test_a_breakpoint_on_a_change_stops_just_after_it(split, typed, watched):
    watched = watched.removeprefix("poke ")
    before = int(debug(split).watch(watched).split()[0])
    assert int(stopped_at(split, typed).watch(watched).split()[0]) == before + 1


def test_each_step_is_one_statement(split):
    steps, debugger, lines = debug(split).trace_steps(), debug(split), []
    for cycle in steps:
        debugger.run.advance(cycle)
        lines.append(debugger.listing().current)
    assert lines == [20] * 2 + [30] * 9 + [40] * 2 + [50] * 3 + [60, 20]


def test_the_profile_shares_out_the_whole_frame(split):
    traced = trace(split)
    assert sum(cost.cycles for cost in traced.profile) == traced.ended - traced.began
    assert [cost.name for cost in traced.profile[:2]] == ["BASIC line 30", "waiting: flyback"]


@pytest.mark.parametrize(
    ("program", "dearest"),
    [('10 PRINT STRING$(255,"x");:GOTO 10', "BASIC line 10"), ("10 INPUT a", "waiting: INPUT")],
)
def test_printing_is_work_and_input_is_a_wait(tmp_path, program, dearest):
    assert trace(write_listing(tmp_path, program)).profile[0].name == dearest


def test_a_command_of_8bp_has_a_cost_and_a_breakpoint():
    debugger, costs, hits = debug(find("pearls"), 250), [], []
    wanted = debugger.breakpoint("|printspall")
    assert wanted.label == "|PRINTSPALL"
    while not hits and (frame := debugger.run.frame) < 260:
        traced = debugger.trace_frame([wanted])
        costs, hits = traced.profile, traced.hits
    (place,) = {cost.place for cost in costs if cost.name == "|PRINTSPALL"} - {None}
    debugger = debug(find("pearls"), frame)
    debugger.run.advance(hits[0].cycle)
    listing = debugger.listing()
    assert listing.current == place
    assert "|PRINTSPALL" in next(line.text for line in listing.lines if line.place == place).upper()


def test_an_ink_is_put_down_to_the_line_that_asked_for_it(tmp_path):
    path = write_listing(tmp_path, "10 FRAME\n20 n=n+1:INK 3,n MOD 27\n30 GOTO 10")
    (write,) = (it for it in trace(path).writes if it.register == "INK 3" and it.value != it.before)
    assert (write.author, write.place) == ("BASIC line 20, sent by the firmware", 20)


def test_a_port_of_no_chip_goes_by_its_address(tmp_path):
    traced = trace(write_listing(tmp_path, "10 FRAME:OUT &EF00,65:GOTO 10"), "port &ef00")
    (write,) = traced.writes
    assert (write.register, write.value, write.author) == ("PORT &EF00", 65, "BASIC line 10")
    assert [hit.cycle for hit in traced.hits] == [write.cycle]


def test_sound_is_put_down_to_the_queue_or_to_an_out(tmp_path):
    outs = "OUT &F400,9:OUT &F600,&C0:OUT &F600,0:OUT &F400,7:OUT &F600,&80:OUT &F600,0"
    debugger = debug(write_listing(tmp_path, f"10 SOUND 1,200,2,5\n20 {outs}\n30 GOTO 30"), 0)
    writes = [write for _ in range(4) for write in debugger.trace_frame().writes]
    made = {(it.register, it.value, it.author) for it in writes}
    assert {("PSG R0", 200, "firmware's sound queue"), ("PSG R9", 7, "BASIC line 20")} <= made


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("41", "The nearest is 40"),
        ("bordr", "BORDER"),
        ("write &10000", "past the end of memory"),
        ("port &7f00", "Name the register"),
    ],
)
def test_a_bad_breakpoint_says_what_to_type(split, typed, said):
    with pytest.raises(InputError, match=said):
        debug(split).breakpoint(typed)


@pytest.mark.parametrize(("typed", "said"), [("t(4,0)", r"ends at \(3,2\)"), ("ink", "INK 0")])
def test_a_bad_watch_says_what_to_type(split, typed, said):
    with pytest.raises(InputError, match=said):
        debug(split).watch(typed)
