"""Plays the console's sound log, and between its rows goes from one change of level to the next."""

import numpy as np

from beamcore.audio import set_level
from beamcore.jit import entry, inlined, kernel
from gbasim.audio import channels, direct_sound, mixer, wave
from gbasim.audio.state import CHANNELS
from gbasim.system.ports import FIFO_A, SOUND1CNT_L, SOUNDCNT_H, SOUNDCNT_L, SOUNDCNT_X, WAVE_RAM
from gbasim.system.sound import LENGTH_CYCLES, MASTER_ON
from gbasim.system.state import State

TONE_CYCLES = 64  # the square, wave and noise channels are generated at 262,144 Hz


@kernel
def _output(a: State, steps: np.ndarray, cycle: int) -> None:
    set_level(steps, cycle, mixer.output(a, mixer.LEFT), mixer.output(a, mixer.RIGHT))


@inlined
def _round_up(cycle: int, period: int) -> int:
    return (cycle + period - 1) // period * period


@inlined
def _next_change(a: State) -> int:
    cycle = _round_up(a.cycle, LENGTH_CYCLES)
    for channel in range(CHANNELS):
        if a.playing[channel]:
            cycle = min(cycle, a.next_step[channel])
    return _round_up(cycle, TONE_CYCLES)


@kernel
def _play_until(a: State, steps: np.ndarray, end: int) -> None:
    cycle = _next_change(a)
    while cycle < end:
        channels.advance(a, cycle)
        if cycle % LENGTH_CYCLES == 0:
            channels.tick(a, cycle)
        mixer.mix_tones(a)
        _output(a, steps, cycle)
        a.cycle = cycle + 1
        cycle = _next_change(a)
    a.cycle = max(a.cycle, end)


@inlined
def _write(a: State, index: int, value: int, mask: int) -> None:
    channels.advance(a, a.cycle)
    if index >= WAVE_RAM:
        wave.write(a, index, value, mask)
    elif index > SOUNDCNT_L or a.io[SOUNDCNT_X] & MASTER_ON:
        a.io[index] = a.io[index] & ~mask | value
        if not a.io[SOUNDCNT_X] & MASTER_ON:
            for cleared in range(SOUND1CNT_L, SOUNDCNT_H):
                a.io[cleared] = 0
        channels.after_write(a, a.cycle, index, value, mask)
    mixer.mix_tones(a)


@entry
def run(state: np.ndarray, log: np.ndarray, steps: np.ndarray, end: int) -> int:
    """Add the sound before cycle `end` to `steps`. Returns how many rows of the log that used."""
    a = state[0]
    mixer.mix_tones(a)
    _output(a, steps, a.cycle)
    used = 0
    while used < len(log) and log[used].cycle <= end:
        row = log[used]
        _play_until(a, steps, row.cycle)
        if row.index >= FIFO_A:
            direct_sound.play(a, row.index, row.value)
        else:
            _write(a, row.index, row.value, row.mask)
        _output(a, steps, a.cycle)
        used += 1
    _play_until(a, steps, end)
    return used
