"""What the square, wave and noise channels share: starting, stepping, and stopping on time."""

from beamcore.jit import inlined, kernel
from gbasim.audio import envelope, noise, square, sweep, wave
from gbasim.audio.state import CHANNELS, NOISE, SQUARE_1, WAVE
from gbasim.system.ports import SOUND3CNT_L
from gbasim.system.sound import (
    ENVELOPE_ON,
    LENGTH_CYCLES,
    LENGTH_REGISTERS,
    RESTART,
    START_REGISTERS,
    TIMED,
    WAVE_ON,
)
from gbasim.system.state import State

SWEEP_CYCLES, ENVELOPE_CYCLES = 2 * LENGTH_CYCLES, 4 * LENGTH_CYCLES


@inlined
def _longest(channel: int) -> int:
    return 256 if channel == WAVE else 64


@inlined
def _step_cycles(a: State, channel: int) -> int:
    if channel == WAVE:
        return wave.step_cycles(a)
    return noise.step_cycles(a) if channel == NOISE else square.step_cycles(a, channel)


@inlined
def _restart(a: State, channel: int, cycle: int) -> None:
    a.playing[channel] = 1
    a.next_step[channel] = cycle + _step_cycles(a, channel)
    if not a.length[channel]:
        a.length[channel] = _longest(channel)
    if channel == WAVE:
        a.position[WAVE] = 0
    else:  # a square wave goes on from where it was
        envelope.restart(a, channel)
    if channel == SQUARE_1:
        sweep.restart(a)
    elif channel == NOISE:
        noise.restart(a)


@inlined
def after_write(a: State, cycle: int, index: int, value: int, mask: int) -> None:
    for channel in range(CHANNELS):
        if index == LENGTH_REGISTERS[channel] and mask & 0xFF:
            a.length[channel] = _longest(channel) - value % _longest(channel)
        elif index == START_REGISTERS[channel] and value & RESTART:
            _restart(a, channel, cycle)
        setting = a.io[LENGTH_REGISTERS[channel]]
        if not (a.io[SOUND3CNT_L] & WAVE_ON if channel == WAVE else setting & ENVELOPE_ON):
            a.playing[channel] = 0


@kernel
def advance(a: State, cycle: int) -> None:
    """Take each waveform's steps up to `cycle`."""
    for channel in range(CHANNELS):
        if a.playing[channel] and a.next_step[channel] <= cycle:
            period, late = _step_cycles(a, channel), cycle - a.next_step[channel]
            steps = 1 if late < period else 1 + late // period
            a.next_step[channel] += steps * period
            if channel == WAVE:
                wave.advance(a, steps)
            elif channel == NOISE:
                noise.advance(a, steps)
            else:
                square.advance(a, channel, steps)


@kernel
def tick(a: State, cycle: int) -> None:
    """Call at each multiple of LENGTH_CYCLES, for the lengths, the envelopes and the sweep."""
    for channel in range(CHANNELS):
        if a.length[channel] and a.io[START_REGISTERS[channel]] & TIMED:
            a.length[channel] -= 1
            if not a.length[channel]:
                a.playing[channel] = 0
        if channel != WAVE and cycle % ENVELOPE_CYCLES == 0:
            envelope.tick(a, channel)
    if cycle % SWEEP_CYCLES == 0:
        sweep.tick(a)


@inlined
def level_in_quarters(a: State, channel: int) -> int:
    """From -60 to 60: the wave channel's volume needs the quarters."""
    if not a.playing[channel]:
        return 0
    if channel == WAVE:
        return wave.level_in_quarters(a)
    return 4 * (noise.level(a) if channel == NOISE else square.level(a, channel))
