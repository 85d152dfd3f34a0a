"""The firmware's sound queues, beside the register changes of an emulated CPC 6128.

The recordings are of floooh/chips with the real ROMs. Each change is a row of microseconds from the
first, register and value. `sound_rules.json` has a short listing for each rule.
"""

import json

import numpy as np
import pytest

import scenarios
from cpcsim.hardware import FRAME_CYCLES
from tests.basic.running import printed, started
from tests.paths import DATA

PROGRAMS = DATA / "cpc" / "system"
RULES = json.loads((PROGRAMS / "sound_rules.json").read_text())
TOLERANCE = 10_000  # microseconds


def assert_plays(run, recorded):
    machine, writes, changes = run.machine, [], []
    registers = list(machine.psg)
    machine.psg_log.add_reader(lambda rows: writes.extend(rows.tolist()))
    run.step(recorded[-1][0] // FRAME_CYCLES + 15)
    machine.psg_log.flush()
    for cycle, register, value in writes:
        if registers[register] != value:
            registers[register] = value
            changes.append([cycle, register, value])
    assert [row[1:] for row in changes] == [row[1:] for row in recorded]
    times = np.array(changes)[:, 0]
    assert np.abs(times - times[0] - np.array(recorded)[:, 0]).max() <= TOLERANCE
    return times


@pytest.mark.parametrize("name", ["notes", "envelopes", "hardware_envelope", "rendezvous"])
def test_recorded_program(name):
    recorded = json.loads((PROGRAMS / f"sound_{name}.json").read_text())["psg"]
    assert_plays(scenarios.load(PROGRAMS / f"sound_{name}.bas"), recorded)


@pytest.mark.parametrize("name", RULES)
def test_rule(name, tmp_path):
    assert_plays(started(tmp_path, RULES[name]["listing"]), RULES[name]["psg"])


def test_notes_play_on_after_the_program_ends(tmp_path):
    listing = RULES["three_meet"]["listing"].replace("GOTO 20", "END")
    assert_plays(started(tmp_path, listing), RULES["three_meet"]["psg"])


def test_ticks_are_even_while_machine_code_runs(tmp_path):
    case = RULES["machine_code"]
    times = assert_plays(started(tmp_path, case["listing"]), case["psg"])
    assert np.abs(np.diff(np.unique(times)) - FRAME_CYCLES // 2).max() < 20


@pytest.mark.parametrize(
    "statement",
    [
        "ENV 1,128,1,1",
        "ENV 1,1,128,1",
        "ENV 1,=16,1",
        "ENT 0,1,1,1",
        "ENT 1,240,1,1",
        "ENT 1,=4096,1",
    ],
)
def test_improper_envelopes(statement, tmp_path):
    assert printed(tmp_path, f"ON ERROR GOTO 30\n{statement}:END\nPRINT ERR:END") == " 5 \n"


def test_the_duration_cannot_be_left_empty(tmp_path):
    listing = "ON ERROR GOTO 30\nSOUND 1,9,2,,,,3:PRINT 0:SOUND 1,9,,5:END\nPRINT ERR:END"
    assert printed(tmp_path, listing) == " 0 \n 2 \n"
