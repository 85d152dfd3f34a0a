"""The kernels against the plain per-cycle model, and that model against the recorded frames."""

import collections

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpcsim
from cpcsim.hardware import CRTC_SELECT, CRTC_WRITE, FRAME_CYCLES, GATE_ARRAY, OUT, RAM
from tests.cpc.model import Model
from tests.cpc.strategies import noisy_machine, schedules, times
from tests.cpc.vectors import VECTORS

CRTC = (CRTC_SELECT, CRTC_WRITE) * 2


def run(model, writes, start, end):
    """Writes land before their microsecond, so those stamped `end` do, and not those at `start`."""
    due = collections.defaultdict(list)
    for time, *write in writes:
        due[time].append(write)
    for cycle in range(start, end + 1):
        if cycle > start:
            model.tick()
        for target, value, kind in due[cycle] if cycle > start or start == 0 else ():
            if kind == OUT:
                model.out(target, value)
            else:
                model.ram[target] = value


@pytest.mark.parametrize("name", ["scroll_4", "resize_4", "split_2", "inkmid_2", "beam_2"])
def test_the_model_draws_the_recorded_frame(name):
    vector = np.load(VECTORS / f"{name}.npz")
    model = Model(vector["ram"].tobytes(), vector["pens"].tolist())
    model.crtc.r, model.next_mode = vector["crtc"].tolist(), int(vector["mode"])
    run(model, [], 0, FRAME_CYCLES)
    run(model, vector["writes"].tolist(), 0, FRAME_CYCLES)
    assert np.array_equal(model.frame, vector["frame"])


@settings(max_examples=30)
@given(schedules(frames=2), st.sets(times(frames=3), max_size=6))
def test_the_kernels_agree_with_the_model(writes, cuts):
    machine = noisy_machine()
    model = Model(machine.ram.tobytes(), machine.pens)
    machine.schedule(writes)
    for cut in sorted((cuts | {FRAME_CYCLES, 2 * FRAME_CYCLES, 3 * FRAME_CYCLES}) - {0}):
        run(model, writes, machine.cycle, cut)
        machine.step(cut - machine.cycle)
        assert (machine.frames, machine.line) == (model.frames, model.crtc.line)
        assert (machine.interrupts, machine.vsync) == (model.interrupts, model.crtc.v_sync > 0)
        assert np.array_equal(machine.frame, model.frame)
    assert machine.ram.tobytes() == model.ram


@settings(max_examples=50)
@given(schedules(frames=2))
def test_the_forecast_is_the_shortest_step_that_finishes_a_picture(writes):
    machine = cpcsim.Machine()
    machine.schedule(writes)
    for frames in range(3):
        machine.step(machine.cycles_to_frame - 1)
        assert machine.frames == frames
        machine.step(1)
        assert machine.frames == frames + 1


def assert_a_frame_agrees(writes):
    machine = noisy_machine()
    model = Model(machine.ram.tobytes(), machine.pens)
    machine.schedule(writes)
    machine.step(FRAME_CYCLES)
    run(model, writes, 0, FRAME_CYCLES)
    assert np.array_equal(machine.frame, model.frame)
    assert machine.ram.tobytes() == model.ram


@pytest.mark.parametrize(("shown", "sync"), [(40, 46), (48, 50), (32, 42), (50, 52)])
def test_colours_written_at_each_microsecond_of_a_line(shown, sync):
    writes = [(0, port, value, OUT) for port, value in zip(CRTC, (1, shown, 2, sync), strict=True)]
    for line in range(20, 320):
        time = 64 * line + line % 64
        writes += [(time, GATE_ARRAY, value, OUT) for value in (line % 3 * 8, 0x40 + line % 29)]
    assert_a_frame_agrees(writes)


@pytest.mark.parametrize(("start", "mode"), [(0x3000, 0), (0x33E9, 1), (0x2FE9, 2), (0x3FFD, 3)])
def test_bytes_written_just_before_and_after_the_beam_reads_them(start, mode):
    """The later starts make a line wrap: in its block, into the next bank, and round all of RAM."""
    settings = zip(CRTC, (12, start >> 8, 13, start & 0xFF), strict=True)
    writes = [(0, port, value, OUT) for port, value in (*settings, (GATE_ARRAY, 0x8C + mode))]
    for line in range(200):
        character = (39, 0, 23, 22, line % 40)[line % 5]
        at = start + line // 8 * 40 + character
        address = (at & 0x3000) << 2 | line % 8 << 11 | (at & 0x3FF) << 1 | line % 2
        writes += [(64 * line + character + (line % 3 == 0), address, line, RAM)]
        writes += [(64 * line + 9, address ^ 0x800, line, RAM)]
    assert_a_frame_agrees(writes)


@given(st.lists(st.tuples(st.lists(st.integers(1, 9), max_size=8), st.booleans()), max_size=5))
def test_batches_of_writes_are_queued_by_time_and_then_as_given(batches):
    machine, every = cpcsim.Machine(), []
    for delays, in_order in batches:
        delays = sorted(delays) if in_order else delays
        writes = [[delay, len(every) + n, 0, RAM] for n, delay in enumerate(delays)]
        machine.schedule(writes)
        every += writes
    assert machine.pending_writes().tolist() == sorted(every)
