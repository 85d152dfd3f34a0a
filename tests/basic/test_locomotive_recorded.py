"""Thirty programs, beside what an emulated CPC 6128 did with them."""

import json

import numpy as np
import pytest
from PIL import Image

import scenarios
from beamcore.errors import InputError
from cpcsim.hardware import unpack_pixels
from tests.basic.running import finish, interpreter, started
from tests.cpc.projects import screen, screen_crc
from tests.paths import DATA

PROGRAMS = DATA / "cpc" / "basic"
NAMES = sorted(path.stem for path in PROGRAMS.glob("*.bas"))
START_JITTER = 17_000  # how far a recorded time moved with the point in the frame of its RUN


def test_all_programs_are_here():
    assert len(NAMES) == 30


@pytest.mark.parametrize("name", NAMES)
def test_program(name, tmp_path):
    recorded = json.loads((PROGRAMS / f"{name}.json").read_text())
    path = PROGRAMS / f"{name}.bas"
    if "project" in recorded:
        run = started(tmp_path, path.read_text(), project=recorded["project"])
    else:
        run = scenarios.load(path)
    start = run.machine.cycle
    if "error" in recorded:
        number, line = recorded["error"]
        with pytest.raises(InputError, match=rf"{name}.bas, line {line}: .*\(error {number}\)"):
            finish(run)
    assert finish(run).text == recorded["text"]
    if "crc" in recorded:
        assert screen_crc(run.machine.ram) == recorded["crc"]
        pens = unpack_pixels(screen(run), run.machine.mode)
        with Image.open(PROGRAMS / f"{name}.png") as picture:
            assert np.array_equal(pens.repeat(640 // pens.shape[1], axis=1), picture)
    took = interpreter(run).clock.time - start
    assert abs(took - recorded["us"]) <= 0.1 * recorded["us"] + START_JITTER
