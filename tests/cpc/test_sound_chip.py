"""The AY-3-8912's samples, measured against the data sheet's formulas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beamcore import snapshots
from beamcore.audio import SAMPLE_RATE, TAPS
from beamcore.errors import InputError
from cpcsim import Machine
from cpcsim.assembler import assemble_text
from cpcsim.cpu import Z80
from cpcsim.firmware import Firmware
from cpcsim.hardware import PSG
from cpcsim.work_clock import WorkClock

CLOCK = 1_000_000
NOISE_PERIOD, MIXER, VOLUME, ENVELOPE_PERIOD, SHAPE = 6, 7, 8, 11, 13
ALL_OFF, ENVELOPE = 0x3F, 16
FULL = 16_000
STEREO = np.array([(1, 0), (10 / 22, 10 / 22), (0, 1)])
each_channel = pytest.mark.parametrize("channel", range(3), ids="ABC")


def sounding(registers=()):
    machine = Machine()
    machine.start_sound()
    for register, value in dict(registers).items():
        machine.write_psg(register, value)
    return machine


def tone(channel, period, volume=15):
    pitch = {2 * channel: period & 255, 2 * channel + 1: period >> 8}
    return pitch | {MIXER: ALL_OFF ^ 1 << channel, VOLUME + channel: volume}


def heard(machine, cycles):
    machine.step(cycles)
    return machine.take_sound()


def levels(samples):
    """What the chip put out: the samples without the filters' high-pass and delay."""
    samples = samples.astype(float)
    return (samples + (samples.cumsum(axis=0) - samples) / 1024)[TAPS // 2 - 1 :]


def at(wave, cycles):
    return wave[np.asarray(cycles) * SAMPLE_RATE // CLOCK]


def amplitude(volume):
    return np.where(volume, FULL / np.sqrt(2) ** (15 - np.asarray(volume)), 0)


def edges(wave):
    """The cycles at which a wave passes half its height."""
    high = wave > np.percentile(wave, 95) / 2
    return (np.flatnonzero(np.diff(high)) + 0.5) * CLOCK / SAMPLE_RATE


@each_channel
@pytest.mark.parametrize("period", [4, 15, 142, 1000, 4095])
def test_pitch(channel, period):
    wave = heard(sounding(tone(channel, period)), CLOCK).sum(axis=1)[SAMPLE_RATE // 5 :]
    spectrum = abs(np.fft.rfft(wave * np.hanning(len(wave)), 4 * SAMPLE_RATE))
    assert spectrum.argmax() / 4 == pytest.approx(CLOCK / (16 * period), abs=0.25)


@each_channel
def test_each_volume_is_3_db_and_reaches_the_right_sides(channel):
    machine = sounding(tone(channel, 250, 0))  # high in the second half of every 4 ms
    machine.schedule([(4000 * volume, VOLUME + channel, volume, PSG) for volume in range(16)])
    wave, starts = levels(heard(machine, 66_000)), 4000 * np.arange(16)
    height = at(wave, starts + 3000) - at(wave, starts + 1000)
    assert height == pytest.approx(np.outer(amplitude(np.arange(16)), STEREO[channel]), abs=2)


@each_channel
def test_a_note_lasts_from_one_write_to_the_next(channel):
    machine = sounding(tone(channel, 125, 0))  # high in the odd milliseconds
    machine.write_psg(VOLUME + channel, 15, at=11_300)
    machine.write_psg(VOLUME + channel, 0, at=61_700)
    times = edges(levels(heard(machine, 80_000)).sum(axis=1))
    assert times == pytest.approx([11_300, *range(12_000, 62_000, 1000), 61_700], abs=22)


def test_channels_add_up():
    machine = sounding({VOLUME: 15, VOLUME + 1: 13, VOLUME + 2: 11})
    assert at(levels(heard(machine, 4000)), 2000) == pytest.approx(
        amplitude([15, 13, 11]) @ STEREO, abs=2
    )


@each_channel
@pytest.mark.parametrize("period", [9, 31])
def test_noise(channel, period):
    step, count = 16 * period, 600
    machine = sounding({NOISE_PERIOD: period, MIXER: ALL_OFF ^ 8 << channel, VOLUME + channel: 13})
    machine.write_psg(VOLUME + channel, 0, at=count * step)
    wave = levels(heard(machine, count * step + 9000))
    middles = at(wave, np.arange(count) * step + step // 2)
    bits = middles.sum(axis=1) > middles.sum(axis=1).max() / 2
    assert 0.3 < bits.mean() < 0.6
    assert (bits[17:] == bits[:-17] ^ bits[3:-14]).all()
    assert np.median(middles[bits], axis=0) == pytest.approx(FULL / 2 * STEREO[channel], rel=0.04)
    changes = (np.flatnonzero(np.diff([*bits, False])) + 1) * step
    times = edges(wave.sum(axis=1))
    assert times[times > step / 2] == pytest.approx(changes, abs=22)


def test_noise_gates_a_tone():
    def highs(mixer):
        machine = sounding(tone(0, 93) | {NOISE_PERIOD: 31, MIXER: mixer})
        return at(levels(heard(machine, 100_000)), np.arange(124, 99_000, 248))[:, 0] > FULL / 2

    both = highs(ALL_OFF ^ 9)
    assert both.any() and (both == highs(ALL_OFF ^ 1) & highs(ALL_OFF ^ 8)).all()


RAMPS = {"\\": range(15, -1, -1), "/": range(16), "_": [0] * 16, "-": [15] * 16}
SHAPES = [*["\\___"] * 4, *["/___"] * 4, "\\\\\\\\", "\\___", "\\/\\/", "\\---"]
SHAPES += ["////", "/---", "/\\/\\", "/___"]


@each_channel
@pytest.mark.parametrize("shape", range(16))
def test_envelope_shapes(channel, shape):
    step = 16 * 64
    machine = sounding({ENVELOPE_PERIOD: 64, SHAPE: shape, VOLUME + channel: ENVELOPE})
    wave = at(levels(heard(machine, 65 * step)), np.arange(64) * step + step // 2)
    volumes = np.concatenate([RAMPS[ramp] for ramp in SHAPES[shape]])
    assert wave == pytest.approx(np.outer(amplitude(volumes), STEREO[channel]), abs=4)


def test_a_ramp_lasts_256_periods_and_starts_again_when_its_shape_is_written():
    ramp = 256 * 0x123
    machine = sounding({ENVELOPE_PERIOD: 0x23, ENVELOPE_PERIOD + 1: 1, SHAPE: 4, VOLUME: ENVELOPE})
    machine.write_psg(SHAPE, 4, at=100_000)
    wave = levels(heard(machine, 200_000))[:, 0]
    ends = edges(1.0 * (wave > 0.6 * FULL))[1::2]
    assert ends == pytest.approx([ramp, 100_000 + ramp], abs=30)


@pytest.mark.parametrize("period", [0, 1, 2])
def test_a_tone_above_hearing_is_a_steady_half_level(period):
    wave = levels(heard(sounding(tone(0, period)), 20_000))[TAPS:, 0]
    assert wave == pytest.approx(FULL / 2, abs=20)


def test_a_shorter_period_takes_effect_at_once():
    machine = sounding(tone(0, 0xF80))
    machine.write_psg(1, 0, at=10_000)
    assert edges(levels(heard(machine, 13_000))[:, 0]) == pytest.approx(
        [10_008, 11_032, 12_056], abs=22
    )


writes = st.tuples(
    st.integers(0, 30_000), st.integers(0, 13), st.integers(0, 31) | st.integers(0, 255)
)
BUSY = tone(0, 30) | {2: 77, MIXER: 0x18, 9: ENVELOPE, 10: 9, ENVELOPE_PERIOD: 20, SHAPE: 14}


@settings(max_examples=15)
@given(st.lists(writes, max_size=30), st.lists(st.integers(0, 30_000), min_size=1, max_size=3))
def test_cuts_and_snapshots_change_no_sample(rows, cuts):
    whole, cut, moved = machines = [sounding(BUSY) for _ in range(3)]
    for machine in machines:
        machine.schedule([(*row, PSG) for row in rows])
    parts, moved_parts = [], []
    for cycle in [*sorted(cuts), 32_000]:
        assert cut.cycles_to_frame  # a forecast runs through the writes, and must log none
        parts.append(heard(cut, cycle - cut.cycle))
        moved_parts.append(heard(moved, cycle - moved.cycle))
        snapshot, moved = moved.snapshot(), sounding() if cycle % 2 else Machine()
        moved.restore(snapshot)
        moved.start_sound()
    expected = heard(whole, 32_000)
    assert expected.shape == (1536, 2)
    assert np.array_equal(np.concatenate(parts), expected)
    assert np.array_equal(np.concatenate(moved_parts), expected)


def test_a_long_step_with_more_writes_than_the_log_held():
    times = np.arange(80_000)
    rows = np.stack([times * 30, times % 14, times * 7 % 251, np.full_like(times, PSG)], axis=1)
    whole, cut = sounding(BUSY), sounding(BUSY)
    whole.schedule(rows)
    parts = []
    for part in np.split(rows, 8):
        cut.schedule(part - (cut.cycle, 0, 0, 0))
        parts.append(heard(cut, 300_000))
    assert np.array_equal(np.concatenate(parts), heard(whole, 2_400_000))


def test_a_snapshot_without_sound_plays_on_from_its_registers():
    silent, machine = Machine(), sounding()
    for register, value in tone(2, 125).items():
        silent.write_psg(register, value)
    assert not len(heard(silent, 5000))
    machine.restore(silent.snapshot())
    assert np.diff(edges(levels(heard(machine, 9000))[:, 1])) == pytest.approx([1000] * 7, abs=22)


@pytest.mark.parametrize("name", ["sound", "sound_cycle", "sound_registers", "sound_envelope_step"])
def test_damaged_sound_is_refused_and_changes_nothing(name):
    machine = sounding(BUSY)
    snapshot = machine.snapshot()
    arrays = snapshots.unpack("CPC", snapshot)
    arrays[name] = arrays[name][1:] if name == "sound" else arrays[name] + 32
    with pytest.raises(InputError, match=name):
        machine.restore(snapshots.pack("CPC", arrays))
    assert machine.snapshot() == snapshot


def test_machine_code_plays_a_wave_through_the_volume():
    # The loop takes 1 + 2 + 4 + 2 + (4 * 60 - 1) + 2 + 3 microseconds.
    source = """org #4000
        ld bc,#F408 : out (c),c : ld bc,#F6C0 : out (c),c : ld c,0 : out (c),c
        ld c,#80 : out (c),c : xor a : ld b,#F4
        again: nop : xor 15 : out (c),a : ld b,60
        pause: djnz pause : ld b,#F4 : jr again"""
    machine = sounding()
    for address, code in assemble_text(source).segments:
        machine.load(address, code)
    cpu = Z80(machine)
    cpu.pc = 0x4000
    cpu.run(100_000)
    times = edges(levels(machine.take_sound())[:, 0])
    assert len(times) > 390
    assert np.diff(times).mean() == pytest.approx(253, abs=0.1)


def test_an_out_from_basic_is_heard_at_its_statement_and_read_back_at_once():
    machine = sounding()
    firmware = Firmware(WorkClock(machine))
    for firmware.clock.time, volume in ((3000, 15), (7000, 0), (9000, 15)):
        for port, value in ((0xF4, VOLUME), (0xF6, 0xC0), (0xF6, 0), (0xF4, volume), (0xF6, 0x80)):
            firmware.write_port(port << 8, value)
        firmware.write_port(0xF600, 0)
        assert machine.psg[VOLUME] == volume
    assert edges(levels(heard(machine, 12_000))[:, 0]) == pytest.approx([3000, 7000, 9000], abs=22)
