"""The window's sound against a simulated device, whose clock is not the pacer's."""

import random

import numpy as np
import pytest

from beamcore.audio import SAMPLE_RATE
from scenarios.window.pacing import Pacer
from scenarios.window.speaker import Speaker

FRAME = 960  # samples
TONE = (10_000 * np.cos(np.arange(FRAME) * 2 * np.pi / 480)).astype(np.int16).repeat(2)
TONE = TONE.reshape(-1, 2)
SMOOTH = 200  # the tone moves by up to 131 a sample


class Bench:
    """A window's loop and a device that takes 10 ms at a time, by a clock of `speed`."""

    def __init__(self, speed=1.0):
        self.speed, self.now = speed, 0.0
        self.pacer = Pacer(FRAME / SAMPLE_RATE, 0)
        self.speaker = Speaker(self, self.pacer)
        self.position = self.end = self.gaps = 0
        self.output, self.delays = [], []
        self.random = random.Random(1)

    def write(self, samples):
        played = int(self.position) // 480 * 480
        if played > self.end:
            self.gaps += 1
            self.output.append(np.zeros((played - self.end, 2), np.int16))
            self.end = played
        if len(samples):
            self.delays.append((self.end - self.position) / SAMPLE_RATE)
        self.output.append(samples)
        self.end += len(samples)
        return self.end - played

    def wait(self, seconds):
        self.now += seconds
        self.position += seconds * SAMPLE_RATE * self.speed

    def run(self, seconds, frame=TONE):
        end = self.now + seconds
        while self.now < end:
            self.wait(max(0, self.pacer.next_at - self.now) + 1e-6)
            due = self.pacer.due(self.now)
            self.wait(0.03 if self.random.random() < 0.01 else self.random.uniform(0, 0.005))
            self.speaker.play(frame if due == 1 else np.tile(frame, (due, 1)), self.now)

    def largest_step(self):
        return np.abs(np.diff(np.concatenate(self.output)[:, 0])).max()


@pytest.mark.parametrize("speed", [0.997, 1.003])
def test_ten_minutes_have_no_gap_no_changed_sample_and_no_growing_delay(speed):
    bench = Bench(speed)
    bench.run(0.1)
    bench.output.clear()
    bench.run(600)
    assert bench.gaps == 0
    assert all(part is TONE or (part.reshape(-1, FRAME, 2) == TONE).all() for part in bench.output)
    assert sum(map(len, bench.output)) == pytest.approx(600 * speed * SAMPLE_RATE, abs=3 * FRAME)
    assert max(bench.delays) < 0.08


def test_silence_starts_and_ends_with_no_click_and_no_gap():
    bench = Bench()
    for frame in [TONE, TONE[:0]] * 3:
        bench.run(0.5, frame)
    assert not np.concatenate(bench.output[-20:]).any()
    assert (bench.gaps, bench.largest_step() < SMOOTH) == (0, True)
    assert max(bench.delays) < 0.08


def test_a_slow_reload_makes_no_click_and_the_delay_is_as_before():
    bench = Bench()
    bench.run(0.5)
    bench.speaker.fade_out(bench.now)
    bench.wait(2)
    bench.run(1)
    assert (bench.gaps, bench.largest_step() < SMOOTH) == (1, True)
    assert 0.04 < np.median(bench.delays[-40:]) < 0.07


def test_a_device_that_stalls_neither_stops_the_frames_nor_builds_up_delay():
    bench = Bench()
    bench.run(0.5)
    bench.speed, before = 0, len(bench.output)
    bench.run(5)
    assert len(bench.output) - before > 240
    bench.speed = 1
    bench.run(1)
    assert max(bench.delays) < 0.15
    assert bench.delays[-1] < 0.08
    assert bench.output[-1].any() and bench.largest_step() < SMOOTH
