"""Band-limited steps, measured from their samples."""

import numpy as np
import pytest

from beamcore.audio import SAMPLE_RATE, StepBuffer, sample_at, set_level
from beamcore.errors import InputError
from beamcore.jit import entry

GBA, CPC = 1 << 24, 1_000_000
LEVEL = 8000


@entry
def square(steps, half_period, start, end):
    """A square wave on the left, and half of it upside down on the right."""
    for edge in range(-(-start // half_period), -(-end // half_period)):
        level = LEVEL if edge & 1 else -LEVEL
        set_level(steps, edge * half_period, level, -level // 2)


def play(buffer, half_period, start, end):
    square(buffer.reserve(end), half_period, start, end)
    return buffer.take(end)


def spectrum(samples):
    """A second's amplitudes, a bin for each hertz."""
    window = np.kaiser(SAMPLE_RATE, 14)
    return np.abs(np.fft.rfft(samples[-SAMPLE_RATE:] * window)) * 2 / window.sum()


def loudest_alias(samples, pitch):
    """The loudest audible tone that is no harmonic, in dB against the square wave's own level."""
    hertz = np.arange(20, 20_000)
    stray = np.abs(hertz - np.rint(hertz / pitch) * pitch) > 8
    return 20 * np.log10(spectrum(samples)[hertz[stray]].max(initial=1e-6) / LEVEL)


@pytest.mark.parametrize(
    ("hertz", "half_period"),
    [(CPC, 8 * n) for n in (1, 2, 5, 7, 17, 142)] + [(GBA, 64 * n) for n in (1, 4, 9, 13, 37)],
)
def test_a_high_note_does_not_alias(hertz, half_period):
    pitch = hertz / half_period / 2
    samples = play(StepBuffer(hertz), half_period, 0, 2 * hertz)[:, 0]
    assert loudest_alias(samples, pitch) < -60
    cycles = np.arange(SAMPLE_RATE) * hertz // SAMPLE_RATE
    assert loudest_alias(np.where(cycles // half_period & 1, LEVEL, -LEVEL), pitch) > -36


@pytest.mark.parametrize("pitch", [50, 1000, 12_500])
def test_a_note_keeps_its_pitch_and_level_on_each_side(pitch):
    left, right = map(spectrum, play(StepBuffer(CPC), CPC // pitch // 2, 0, 2 * CPC).T)
    assert left.argmax() == right.argmax() == pitch
    assert left[pitch] == pytest.approx(LEVEL * 4 / np.pi, rel=0.02)
    assert right[pitch] == pytest.approx(left[pitch] / 2, rel=0.001)


def test_a_steady_level_fades_to_exact_silence():
    samples = play(StepBuffer(CPC), 2 * CPC, 0, CPC)
    assert samples[32, 0] == pytest.approx(-LEVEL, rel=0.03)
    assert not samples[SAMPLE_RATE // 2 :].any()


@pytest.mark.parametrize("start", [0, 12_345, 1000 * 3600 * GBA + 77])
def test_cuts_and_snapshots_change_no_sample(start):
    end = start + 2 * GBA + 99
    whole = play(StepBuffer(GBA, start), 4321, start, end)
    assert len(whole) == sample_at(end, GBA) - sample_at(start, GBA)
    cuts = np.random.default_rng(1).integers(start, end, 100)
    cuts = sorted(map(int, [start, *cuts, *(cuts + 1), end]))
    buffer, parts = StepBuffer(GBA, start), []
    for n in range(1, len(cuts)):
        parts.append(play(buffer, 4321, cuts[n - 1], cuts[n]))
        if n % 3 == 0:
            state, buffer = buffer.state(cuts[n]), StepBuffer(GBA)
            buffer.restore(cuts[n], state)
    assert np.array_equal(np.concatenate(parts), whole)


def test_steps_outside_the_reserved_time_stay_in_the_buffer():
    buffer = StepBuffer(CPC, CPC)
    steps = buffer.reserve(CPC + 100)
    around = np.zeros(len(steps) + 2000, np.int64)
    around[1000:-1000] = steps
    square(around[1000:-1000], 500, CPC - 5000, CPC + 5000)
    assert not around[:1000].any() and not around[-1000:].any()


def test_a_damaged_state_is_refused():
    with pytest.raises(InputError, match="damaged"):
        StepBuffer(CPC).restore(0, np.zeros(3, np.int64))
