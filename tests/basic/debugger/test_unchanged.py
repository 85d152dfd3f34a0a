"""Tracing a frame, or stopping anywhere in it, changes neither its picture nor its sound."""

import random

import numpy as np
import pytest

from scenarios.runtime.loading import find
from scenarios.scripts.base import NEVER
from tests.basic.debugger.programs import SPLIT, debug, write_disc, write_listing
from tests.basic.debugger.test_discs import BOOTED, EVENT

BUSY = """\
10 ENV 1,5,2,1:EVERY 2 GOSUB 40
20 SOUND 1,100+RND*99,2,3,1:PRINT TIME;:INK 1,RND*26:DRAW RND*640,RND*400
30 GOTO 20
40 BORDER RND*26:RETURN
"""
PROGRAMS = {
    "split": lambda folder: (write_listing(folder, SPLIT), 0),
    "timers and sound": lambda folder: (write_listing(folder, BUSY), 0),
    "event": lambda folder: (write_listing(folder, EVENT), 2),
    "disc": lambda folder: (write_disc(folder), BOOTED),
    "8BP": lambda folder: (find("pearls"), 250),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_debugging_changes_nothing(tmp_path, name):
    path, frame = PROGRAMS[name](tmp_path)
    plain, traced, stopped = debuggers = [debug(path, frame) for _ in range(3)]
    for each in debuggers:
        each.run.start_sound()
    breakpoints = [traced.breakpoint(text) for text in ("psg", "write &C000")]
    choose = random.Random(1)
    for _ in range(8):
        plain.run.step()
        trace = traced.trace_frame(breakpoints)
        for cycle in sorted(choose.sample(range(trace.began, trace.ended - 64), 10)):
            stopped.run.advance(cycle)
            stopped.listing()
        stopped.run.advance(NEVER)
        sound = plain.run.take_sound()
        for each in traced, stopped:
            assert each.run.machine.snapshot() == plain.run.machine.snapshot()
            assert np.array_equal(each.run.take_sound(), sound)
            assert each.run.text == plain.run.text
    machine = traced.run.machine
    assert machine.observer is machine.trace_reader is machine.profile is None
