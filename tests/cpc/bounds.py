"""Anything at all, done to the machine and the library, which `test_bounds` runs checked."""

import contextlib
import itertools

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpcsim
from beamcore import snapshots
from beamcore.errors import InputError
from cpcsim import layout, z80_state
from cpcsim.cpu import Z80, Stop
from cpcsim.eightbp.commands import Units
from cpcsim.eightbp.kernels import painting, strokes
from cpcsim.hardware import FRAME_CYCLES, GATE_ARRAY, SET_MODE
from cpcsim.video.state import SAVED
from tests.cpc.projects import assembled, installed
from tests.cpc.random_code import busy_machine, noise_machine
from tests.cpc.strategies import BYTES, WORDS, noisy_machine, schedules

LABELS = assembled("mode0").labels
NUMBERS = st.one_of(
    st.integers(0, 34),
    st.integers(-300, 300),
    st.sampled_from([-0x8000, -1, 255, 256, 0x7FFF, 0xFFFE, 0xFFFF, *LABELS.values()]),
    WORDS,
)


def argument(parameter):
    if parameter.endswith("$"):
        return st.binary(max_size=12) | NUMBERS
    return NUMBERS | st.builds(cpcsim.Ref, NUMBERS) if "@" in parameter else NUMBERS


CALLS = st.one_of(
    st.tuples(st.just(command), *map(argument, form.parameters))
    for command, forms in Units(installed()._ctx, None).forms().items()
    for form in forms.values()
)
POKES = st.tuples(
    st.just("POKE"),
    st.integers(layout.SPRITE_TABLE, layout.SPRITE_TABLE_END) | st.integers(33600, 35200),
    NUMBERS,
)


def test_the_checks_are_on():
    assert numba.config.BOUNDSCHECK
    stroke = np.ones((1, strokes.STROKE_FIELDS))
    no_rows = np.zeros((0, 4), np.int64)
    with pytest.raises(IndexError):
        painting.paint(cpcsim.Machine().ram, no_rows, 0, no_rows, 1.0, stroke, 1)


@settings(max_examples=150)
@given(schedules(frames=1), st.lists(BYTES, max_size=16))
def test_any_registers(writes, registers):
    machine = noisy_machine()
    for register, value in enumerate(registers):
        machine.out(0xBC00, register)
        machine.out(0xBD00, value)
    machine.schedule(writes)
    for frames in range(1, 4):
        machine.step(machine.cycles_to_frame)
        assert machine.frames == frames
    assert machine.frame.max() < 32


@settings(max_examples=60)
@given(st.integers(0, 1 << 32))
def test_any_snapshot_that_is_accepted(seed):
    random = np.random.default_rng(seed)
    machine = cpcsim.Machine()
    arrays = snapshots.unpack("CPC", machine.snapshot())
    fields = SAVED | {f"z80_{name}": field for name, field in z80_state.SAVED.items()}
    for name, (_, highest, _) in fields.items():
        highest = min(highest, 1 << 40)
        choices = [0, highest, random.integers(highest + 1), random.integers(highest + 1)]
        arrays[name] = random.choice(choices, arrays[name].shape)
    machine.restore(snapshots.pack("CPC", arrays))
    machine.memory[:] = random.integers(0, 256, len(machine.memory))
    Z80(machine).run(machine.cycle + FRAME_CYCLES)
    machine.step(2 * FRAME_CYCLES)
    assert machine.frame.max() < 32


def test_any_code_lets_frames_pass():
    floods = [noise_machine(0) for _ in range(4)]
    for (machine, _), byte in zip(floods, b"\xdd\xfb\x76\xff", strict=True):
        machine.memory[:] = byte  # endless prefixes, EIs, HALTs and RSTs
    busy = (busy_machine(seed, crtc=True) for seed in range(20))
    for machine, cpu in itertools.chain(floods, busy, map(noise_machine, range(100))):
        machine.profile = np.zeros(len(machine.memory), np.int64)
        cpu.screen_observer = lambda rows, start: None
        for frames in range(1, 7):
            cpu.halted = 0  # noise soon halts for good
            while (stop := cpu.run(machine.cycle + 2 * FRAME_CYCLES, to_frame=True)) == Stop.DISC:
                pass
            assert stop == Stop.FRAME and machine.frames >= frames
        assert machine.frame.max() < 32


@settings(max_examples=120)
@given(
    calls=st.lists(CALLS | POKES, min_size=10, max_size=40),
    version=st.sampled_from([26, 32, 36, 42]),
    moved=st.dictionaries(st.sampled_from(sorted(LABELS)), st.integers(0xFFF0, 0xFFFF) | WORDS),
    noise=st.sampled_from([0, 4, 256]),
    mode=st.integers(0, 3),
)
def test_any_calls(calls, version, moved, noise, mode):
    machine = cpcsim.Machine()
    machine.out(GATE_ARRAY, SET_MODE + mode)
    data = cpcsim.Assembly(assembled("mode0").segments, {**LABELS, **moved})
    lib = cpcsim.EightBP(machine, data, version=version)
    lib.observer = [].append
    if noise:  # small bytes make short chains, routes and images
        machine.ram[:] = np.random.default_rng(len(calls)).integers(0, noise, 0x10000)
        machine.ram[layout.SPRITE_TABLE : layout.SPRITE_TABLE_END : layout.SPRITE_BYTES] = 255
    for call in calls:
        with contextlib.suppress(InputError):
            lib.call(*call)
        assert machine.cycle == lib.clock.time
    assert len(lib.sequences()) <= layout.SEQUENCES
    for sprite in lib.sprites():
        image = lib.image(sprite.image)
        assert len(image.data) == image.width * image.height
