"""Each sound channel against GBATEK's formulas, measured from the samples."""

import pickle

import numpy as np
import pytest

from beamcore import snapshots
from beamcore.audio import SAMPLE_RATE
from beamcore.errors import InputError
from gbasim import Console, snapshot
from gbasim.audio.mixer import GAIN
from gbasim.clock import CLOCK_HZ, CYCLES_PER_FRAME
from gbasim.system.cartridge.loading import Cartridge
from gbasim.system.state import HALTED

IO, EWRAM = 0x0400_0000, 0x0200_0000
SWEEP, WAVE_CONTROL, TONES, MIX, MASTER, BIAS = 0x60, 0x70, 0x80, 0x82, 0x84, 0x88
WAVE_RAM, FIFO_A, DMA1, TIMER0 = 0x90, 0xA0, 0xBC, 0x100
SQUARE_1, SQUARE_2, WAVE, NOISE = CHANNELS = (0x62, 0x64), (0x68, 0x6C), (0x72, 0x74), (0x78, 0x7C)
RESTART, TIMED, LOUD, HALF_DUTY = 0x8000, 0x4000, 0xF000, 0x80
FULL = 2 * 15 * 8  # from a tone's low to its high, of the output's 1,024: about a quarter
SPIN = (0xEAFF_FFFE).to_bytes(4, "little")  # b .
SQUARE_BANK = b"\xff" * 8 + bytes(8)


def switch_on(code=SPIN):
    console = Console(Cartridge(code))
    if code is SPIN:
        console.record["halted"] = HALTED
    console.start_sound()
    write(console, (MASTER, 0x80), (TONES, 0xFF77), (MIX, 2))
    return console


@pytest.fixture
def console():
    return switch_on()


def write(console, *pairs):
    for offset, value in pairs:
        console.write(IO + offset, value)


def load_wave(console, *banks, control=0):
    for bank, digits in enumerate(banks):
        write(console, (WAVE_CONTROL, 0 if bank else 0x40))
        write(console, *zip(range(WAVE_RAM, FIFO_A, 2), np.frombuffer(digits, "<u2"), strict=True))
    write(console, (WAVE_CONTROL, 0x80 | control))


def play(console, channel, setting, control):
    write(console, (channel[0], setting), (channel[1], RESTART | control))


def play_loud(console, channel, length=0, control=0):
    """A note of about a kilohertz."""
    load_wave(console, SQUARE_BANK)
    setting = (0x2000 if channel == WAVE else LOUD | HALF_DUTY) | length
    play(console, channel, setting, control | {WAVE: 1984, NOISE: 0x52}.get(channel, 1920))


def play_fifo(console, fifo, samples, cycles, mix):
    console.load(EWRAM + 0x10000 * fifo, np.resize(samples, 0x10000).astype(np.int8))
    write(console, (MIX, mix))
    for n, value in enumerate((EWRAM + 0x10000 * fifo, IO + FIFO_A + 4 * fifo, 0xB640_0000)):
        console.write(IO + DMA1 + 12 * fifo + 4 * n, value, 4)
    console.write(IO + TIMER0 + 4 * fifo, 0x80_0000 | 0x1_0000 - cycles, 4)


def listen(console, seconds, side=0):
    """One side, in the units of the console's 10-bit output."""
    console.step(int(seconds * CLOCK_HZ))
    return console.take_sound()[:, side] / GAIN


def spectrum(samples):
    return abs(np.fft.rfft((samples - samples.mean()) * np.blackman(len(samples)), SAMPLE_RATE))


def pitch(samples):
    return spectrum(samples).argmax()


def swing(samples):
    """From the low level to the high, as the usual height of an edge, without its ringing."""
    slope = abs(np.diff(samples))
    edges = np.flatnonzero((slope[1:-1] > slope[:-2]) & (slope[1:-1] >= slope[2:])) + 1
    edges = edges[(slope[edges] > slope.max() / 2) & (edges > 8) & (edges < len(samples) - 10)]
    return np.median(abs(samples[edges + 9] - samples[edges - 8]))


def duration(samples):
    return np.flatnonzero(abs(np.diff(samples)) > 2)[-1] / SAMPLE_RATE


@pytest.mark.parametrize("channel", [SQUARE_1, SQUARE_2])
@pytest.mark.parametrize("rate", [0, 1046, 1750, 2037])
def test_a_square_waves_pitch(console, channel, rate):
    play(console, channel, LOUD | HALF_DUTY, rate)
    assert pitch(listen(console, 0.5)) == pytest.approx(131072 / (2048 - rate), abs=1)


@pytest.mark.parametrize(("duty", "share"), list(enumerate([0.125, 0.25, 0.5, 0.75])))
def test_a_square_waves_duty(console, duty, share):
    play(console, SQUARE_2, LOUD | duty << 6, 1536)
    assert np.mean(listen(console, 0.5)[-12000:] > 0) == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("channel", [SQUARE_1, SQUARE_2, NOISE])
@pytest.mark.parametrize("volume", [1, 8, 15])
def test_a_tones_level(console, channel, volume):
    play(console, channel, volume << 12 | HALF_DUTY, 0x72 if channel == NOISE else 1700)
    assert swing(listen(console, 0.2)) == pytest.approx(FULL * volume / 15, rel=0.04)


@pytest.mark.parametrize("channel", CHANNELS)
@pytest.mark.parametrize("length", [0, 40])
def test_a_tones_length(console, channel, length):
    longest = 256 if channel == WAVE else 64
    play_loud(console, channel, length, TIMED)
    assert duration(listen(console, 1.1)) == pytest.approx((longest - length) / 256, abs=1 / 256)


@pytest.mark.parametrize("channel", [SQUARE_1, SQUARE_2, NOISE])
def test_an_envelope_steps_every_n_64ths_of_a_second(console, channel):
    rate = 0x72 if channel == NOISE else 1700
    play(console, channel, 0x5300 | HALF_DUTY, rate)
    assert duration(listen(console, 0.5)) == pytest.approx(5 * 3 / 64, abs=1.1 / 64)
    play(console, channel, 0xCF00 | HALF_DUTY, rate)
    volumes = [swing(listen(console, 7 / 64)[1000:4000]) * 15 / FULL for _ in range(5)]
    assert np.round(volumes).tolist() == [12, 13, 14, 15, 15]


def test_the_sweep_slides_and_stops_at_the_top(console):
    console.step(1)  # just after one of the sweep's ticks
    write(console, (SWEEP, 0x7C))
    play(console, SQUARE_1, LOUD | HALF_DUTY, rate := 2000)
    for _ in range(4):
        assert pitch(listen(console, 7 / 128)) == pytest.approx(131072 / (2048 - rate), abs=3)
        rate -= rate >> 4
    write(console, (SWEEP, 0x72))
    play(console, SQUARE_1, LOUD | HALF_DUTY, 1200)  # 1500, then 1875, whose next is too high
    assert duration(listen(console, 0.5)) == pytest.approx(2 * 7 / 128, abs=0.004)


@pytest.mark.parametrize(("control", "cycles"), [(0x00, 1), (0x40, 2)])
@pytest.mark.parametrize("rate", [1000, 2000])
def test_the_waves_pitch_in_each_bank(console, control, cycles, rate):
    load_wave(console, SQUARE_BANK, SQUARE_BANK[::2] * 2, control=control)
    play(console, WAVE, 0x2000, rate)
    expected = cycles * 2097152 / (2048 - rate) / 32
    assert pitch(listen(console, 0.5)) == pytest.approx(expected, abs=1)


def test_both_banks_play_as_one_wave_with_each_bytes_high_digit_first(console):
    ramp = bytes.fromhex("0123456789abcdef")
    load_wave(console, ramp * 2, bytes(16), control=0x20)
    play(console, WAVE, 0x2000, 0)
    middles = (16 + (np.arange(64) + 0.5) * SAMPLE_RATE / 1024).astype(int)
    digits = np.diff(listen(console, 0.1)[middles]) * 15 / FULL
    assert np.round(digits).tolist() == np.diff([*range(16), *range(16), *[0] * 32]).tolist()


@pytest.mark.parametrize(("code", "share"), [(1, 1), (2, 0.5), (3, 0.25), (4, 0.75)])
def test_the_waves_level(console, code, share):
    load_wave(console, SQUARE_BANK)
    play(console, WAVE, code << 13, 1800)
    assert swing(listen(console, 0.1)) == pytest.approx(FULL * share, rel=0.04)


@pytest.mark.parametrize(("ratio", "shift"), [(0, 3), (1, 2), (3, 1), (7, 0)])
def test_short_noise_repeats_after_127_steps(console, ratio, shift):
    play(console, NOISE, LOUD, shift << 4 | 8 | ratio)
    period = 127 * SAMPLE_RATE / (524288 / (ratio or 0.5) / 2 ** (shift + 1))
    samples = listen(console, 0.1)
    likeness = [samples[lag : lag + 3000] @ samples[:3000] for lag in range(20, int(1.5 * period))]
    assert 20 + np.argmax(likeness) == pytest.approx(period, abs=1)


def test_long_noise_repeats_after_32767_steps(console):
    play(console, NOISE, LOUD, 0x10)
    samples = listen(console, 0.5)
    likeness = np.correlate(samples[100:], samples[:2000])
    assert 100 + likeness.argmax() == pytest.approx(32767 * SAMPLE_RATE / 262144, abs=1)


@pytest.mark.parametrize(("fifo", "routing", "loud"), [(0, 0x0200, 4), (1, 0x6000, 8)])
@pytest.mark.parametrize("share", [0.5, 1])
def test_a_fifos_pitch_level_and_length(console, fifo, routing, loud, share):
    samples = np.zeros(0x10000)
    samples[:4000] = np.resize(np.repeat([100, -100], 20), 4000)
    play_fifo(console, fifo, samples, 924, routing | (loud if share == 1 else 0))
    console.step(CLOCK_HZ // 2)
    left, right = console.take_sound().T / GAIN
    assert pitch(left) == pytest.approx(CLOCK_HZ / 924 / 40, abs=1)
    assert swing(left) == pytest.approx(1024 * 200 / 256 * share, rel=0.04)
    assert duration(left) == pytest.approx(4000 * 924 / CLOCK_HZ, abs=0.001)
    assert not right.any()


@pytest.mark.parametrize(("mix", "share"), list(enumerate([0.25, 0.5, 1])))
def test_each_side_has_its_channels_and_its_volume(console, mix, share):
    write(console, (TONES, 0x1273), (MIX, mix))
    play(console, SQUARE_1, LOUD | HALF_DUTY, 2048 - 512)
    play(console, SQUARE_2, LOUD | HALF_DUTY, 2048 - 256)
    for side, hertz, level in (0, 256, FULL), (1, 512, FULL / 2):
        samples = listen(console, 0.2, side)
        assert pitch(samples) == hertz
        assert swing(samples) == pytest.approx(level * share, rel=0.04)


@pytest.mark.parametrize(("bias", "expected"), [(0x040, 184), (0x3C0, 182), (0xC200, 240)])
def test_the_bias_moves_the_level_towards_clipping(console, bias, expected):
    write(console, (BIAS, bias))
    listen(console, 0.3)
    play(console, SQUARE_2, LOUD | HALF_DUTY, 1700)
    assert swing(listen(console, 0.1)) == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize(("bias", "heard"), [(0x0200, True), (0xC200, False)])
def test_a_faster_output_has_fewer_bits(console, bias, heard):
    write(console, (BIAS, bias))
    play_fifo(console, 0, np.repeat([3, 0], 20), 924, 0x0304)
    assert listen(console, 0.05).any() == heard


def test_switching_off_silences_and_clears_the_channels(console):
    play_loud(console, SQUARE_1)
    console.step(CLOCK_HZ // 10)
    write(console, (MASTER, 0), (MASTER, 0x80), (TONES, 0xFF77))
    assert duration(listen(console, 0.1)) == pytest.approx(0.1, abs=0.002)


@pytest.mark.parametrize("rate", [2031, 2037])
def test_a_high_note_does_not_alias(console, rate):
    play(console, SQUARE_2, LOUD | HALF_DUTY, rate)
    levels, hertz = spectrum(listen(console, 1)[-24000:]), round(131072 / (2048 - rate))
    others = np.delete(levels[:20_000], np.s_[hertz - 100 : hertz + 100])
    assert others.max() < levels.max() / 1000


def band():
    """Every channel at once, with a processor that keeps writing to one across the steps' ends."""
    code = [0xE3A00301, 0xE2800090, 0xE2811C35, 0xE880001E, 0xEAFFFFFC]  # stmia to wave RAM
    console = switch_on(np.array(code, "<u4").tobytes())
    load_wave(console, SQUARE_BANK, control=0x20)
    write(console, (SWEEP, 0x1E))
    play(console, SQUARE_1, 0xF140, 1900)
    play(console, SQUARE_2, 0x1938, TIMED | 1777)
    play(console, WAVE, 0x2000, 2001)
    play(console, NOISE, 0xA200, 0x21)
    for fifo in range(2):
        play_fifo(console, fifo, np.arange(-40, 40), 761 + fifo, 0x7302)
    return console


CUTS = np.random.default_rng(1).integers(0, 9000, 200).tolist()


def test_splitting_a_step_changes_no_sample():
    whole, split = band(), band()
    whole.step(sum(CUTS))
    pieces = []
    for cycles in CUTS:
        split.step(cycles)
        pieces.append(split.take_sound())
    assert np.array_equal(np.concatenate(pieces), whole.take_sound())


def test_a_snapshot_in_mid_note_changes_no_sample():
    whole, resumed = band(), band()
    waiting_rows = 0
    for cycles in CUTS[:24]:
        whole.step(9 * cycles)
        resumed.step(9 * cycles)
        assert np.array_equal(resumed.take_sound(), whole.take_sound())
        waiting_rows += whole.record["sound_log_rows"]
        if cycles % 2:
            resumed.restore(whole.snapshot())
        else:
            resumed = pickle.loads(pickle.dumps(resumed))
            resumed.start_sound()
    assert waiting_rows, "no snapshot was taken within a write"


def test_sound_that_starts_late_has_the_steady_notes_and_changes_nothing_else(console):
    late = Console(Cartridge(SPIN))
    late.record["halted"] = HALTED
    write(late, (MASTER, 0x80), (TONES, 0xFF77), (MIX, 2))
    for each in console, late:
        play(each, SQUARE_1, 0xF100, 1000)
        play(each, SQUARE_2, LOUD | HALF_DUTY, 1792)
        each.step(30 * CYCLES_PER_FRAME)
    with_sound, without = (
        snapshots.unpack(snapshot.MACHINE, it.snapshot()) for it in (console, late)
    )
    assert all(np.array_equal(with_sound[name], without[name]) for name in without)
    console.restore(late.snapshot())
    samples = listen(console, 0.2)
    assert (pitch(samples), swing(samples)) == (512, pytest.approx(FULL, rel=0.04))


@pytest.mark.parametrize(
    ("name", "value"),
    [("log", [[0, 0x7000, 0, 0]]), ("next_step", [0] * 4), ("volume", [16] * 4), ("buffer", [0])],
)
def test_damaged_sound_in_a_snapshot_is_refused(name, value):
    console = band()
    console.step(1000)
    before = console.snapshot()
    arrays = snapshots.unpack(snapshot.MACHINE, before) | {f"sound_{name}": np.array(value)}
    with pytest.raises(InputError, match="damaged"):
        console.restore(snapshots.pack(snapshot.MACHINE, arrays))
    assert console.snapshot() == before
