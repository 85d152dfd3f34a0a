import numpy as np
import pytest
from hypothesis import given, settings

import cpcsim
from beamcore import snapshots
from beamcore.errors import InputError
from cpcsim.hardware import FRAME_CYCLES, RAM, SCREEN
from cpcsim.machine import MAX_QUEUED_WRITES
from cpcsim.video.state import MAX_CYCLE
from cpcsim.work_clock import WorkClock
from tests.cpc.strategies import noisy_machine, schedules, times


def test_a_second_has_300_interrupts_and_50_frames():
    machine = cpcsim.Machine()
    machine.step(50 * FRAME_CYCLES)
    assert (machine.interrupts, machine.frames, machine.line) == (300, 50, 0)


@settings(max_examples=25)
@given(schedules(frames=2), times(frames=2))
def test_a_restored_machine_goes_on_alike(writes, cut):
    machine, other = noisy_machine(), noisy_machine(1)
    machine.schedule(writes)
    machine.step(cut)
    other.schedule([(5, SCREEN, 1, RAM)])
    other.step(12345)
    other.restore(machine.snapshot())
    assert np.array_equal(other.frame, machine.frame)
    for each in machine, other:
        each.step(3 * FRAME_CYCLES - cut)
    assert other.snapshot() == machine.snapshot()


def test_a_frame_once_taken_never_changes():
    machine = noisy_machine()
    machine.step(2 * FRAME_CYCLES)
    frame, copy = machine.frame, machine.frame.copy()
    machine.ram[:] = 0
    machine.step(2 * FRAME_CYCLES)
    assert np.array_equal(frame, copy)
    assert not np.array_equal(machine.frame, copy)


def altered(**arrays):
    return snapshots.pack("CPC", snapshots.unpack("CPC", cpcsim.Machine().snapshot()) | arrays)


@pytest.mark.parametrize(
    "damage",
    [
        lambda: b"",
        lambda: cpcsim.Machine().snapshot()[:-40],
        lambda: snapshots.pack("GBA", {}),
        lambda: altered(beam_y=np.int64(9999)),
        lambda: altered(ram=np.zeros(5, np.uint8)),
        lambda: altered(writes=np.array([[0, 1 << 20, 0, RAM]])),
    ],
)
def test_a_damaged_snapshot_changes_nothing(damage):
    machine = noisy_machine()
    before = machine.snapshot()
    with pytest.raises(InputError):
        machine.restore(damage())
    assert machine.snapshot() == before


@pytest.mark.parametrize(
    ("method", "arguments", "words"),
    [
        ("write", (0x10000, 0), "address is 65536"),
        ("write", (0, 256), "value is 256"),
        ("read", (-1,), "address is -1"),
        ("out", (1.5, 0), "port is 1.5"),
        ("load", (0xFFFF, b"ab"), "past the end of RAM"),
        ("load", (0, "text"), "not bytes"),
        ("step", (-1,), "cycles is -1"),
        ("schedule", ([(0, 0, 0)],), "four integers"),
        ("schedule", ([(0, 0, 0, 0), (-1, 0, 0, 0)],), "write 1 is"),
    ],
)
def test_bad_arguments_are_named(method, arguments, words):
    with pytest.raises(InputError, match=words):
        getattr(cpcsim.Machine(), method)(*arguments)


def test_the_limit_of_queued_writes():
    machine = cpcsim.Machine()
    machine.schedule(np.zeros((MAX_QUEUED_WRITES, 4), np.int64))
    with pytest.raises(InputError, match="limit is 4,194,304"):
        machine.schedule([(0, 0, 0, 0)])


def test_the_limit_of_the_clock():
    machine = cpcsim.Machine()
    machine.schedule([(MAX_CYCLE, 0, 0, 0)])
    with pytest.raises(InputError, match="write 0 is"):
        machine.schedule([(MAX_CYCLE + 1, 0, 0, 0)])
    with pytest.raises(InputError, match="number of cycles"):
        machine.step(MAX_CYCLE + 1)


def test_the_clock_spreads_writes_across_their_time():
    cpu = WorkClock(cpcsim.Machine())
    cpu.store(SCREEN, bytes([1, 2, 3, 4]), duration=100)
    assert not cpu.catch_up(50)
    assert cpu.machine.ram[SCREEN : SCREEN + 4].tolist() == [1, 2, 0, 0]
    assert cpu.catch_up()
    assert (cpu.machine.cycle, cpu.machine.read(SCREEN + 3)) == (100, 4)


def test_drawing_sees_queued_writes_and_lands_after_them():
    def double(ram):
        ram[SCREEN] *= 2
        return 1000

    cpu = WorkClock(cpcsim.Machine(), interrupts=True)
    cpu.store(SCREEN, 21, duration=1000)
    cpu.draw(double)
    assert (cpu.time, cpu.machine.read(SCREEN)) == (2192, 0)
    cpu.catch_up()
    assert cpu.machine.read(SCREEN) == 42
