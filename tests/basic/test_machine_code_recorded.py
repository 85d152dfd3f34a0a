"""Programs with machine code, beside what an emulated CPC 6128 printed for them."""

import json

import pytest

import scenarios
from tests.basic.running import finish
from tests.paths import DATA

PROGRAMS = DATA / "cpc" / "system"
NAMES = ["system_bank", "system_calls", *sorted(path.stem for path in PROGRAMS.glob("z80_*.bas"))]


def test_all_programs_are_here():
    assert len(NAMES) == 20


@pytest.mark.parametrize("name", NAMES)
def test_program(name):
    recorded = json.loads((PROGRAMS / f"{name}.json").read_text())
    assert finish(scenarios.load(PROGRAMS / f"{name}.bas")).text == recorded["text"]
