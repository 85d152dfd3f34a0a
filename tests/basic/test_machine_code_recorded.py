"""Programs with machine code, beside what an emulated CPC 6128 printed for them."""

import json

import pytest

import scenarios
from tests.basic.running import finish, printed
from tests.paths import DATA

PROGRAMS = DATA / "cpc" / "system"
NAMES = ["system_bank", "system_calls", *sorted(path.stem for path in PROGRAMS.glob("z80_*.bas"))]
TIMED = [name for name in NAMES if name.startswith("z80_time")]


def test_all_programs_are_here():
    assert len(NAMES) == 20


def recorded(name):
    return json.loads((PROGRAMS / f"{name}.json").read_text())["text"]


@pytest.mark.parametrize("name", [name for name in NAMES if name not in TIMED])
def test_program(name):
    text = finish(scenarios.load(PROGRAMS / f"{name}.bas")).text
    # These recordings include the line break that BASIC prints before "Ready".
    assert text.removesuffix("\n") + "\n" == recorded(name)


@pytest.mark.parametrize("name", TIMED)
def test_loops_counted_in_a_frame(name, tmp_path):
    """The count moves by one with the microsecond at which the wait for the sync began."""
    listing = (PROGRAMS / f"{name}.bas").read_text()
    delayed = (listing.replace("10 ", "10 " + "p=1:" * count, 1) for count in range(8))
    counts = [int(printed(tmp_path, each)) for each in delayed]
    assert int(recorded(name)) in counts
    assert max(counts) - min(counts) <= 1
