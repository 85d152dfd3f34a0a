"""The AY-3-8912's three tones, noise and envelope, its mixer, and the CPC's stereo wiring.

The chip runs at 1 MHz, and its counters move every eighth cycle. Each counts up, and starts again
on reaching or passing its period, so a shorter period takes effect at once. The kernel goes from
one audible change to the next.

Omitted: each real chip's departure from the ideal 3 dB steps, and the channels' load on each other.
Sources: the data sheet; the noise's shift register is as studies of the die give it.
"""

from typing import Any

import numpy as np

from beamcore.audio import set_level
from beamcore.jit import entry, inlined, kernel
from cpcsim.audio import psg
from cpcsim.video.state import MAX_CYCLE

Chip = Any  # one element of an array of CHIP, as Numba sees it

TICK_CYCLES = 8
CHANNELS = 3
NOISE, ENVELOPE = 3, 4  # their places in `counters`, after the tones'
NOISE_BITS = 17
USES_ENVELOPE = 0x10  # in a volume
HOLD, ALTERNATE, ATTACK, CONTINUE = 1, 2, 4, 8  # the bits of a shape
RAMP_STEPS = 16

#: Channel A or C at volume 15, in the units of a sample.
FULL_LEVEL = 16_000
# A is on the left and C on the right, each through 10 kilohms. B reaches both through 22.
_CENTRE_SHARE = 10 / 22
_SIDE_LEVELS = np.array([0] + [round(FULL_LEVEL * 2 ** ((n - 15) / 2)) for n in range(1, 16)])
_CENTRE_LEVELS = np.rint(_SIDE_LEVELS * _CENTRE_SHARE).astype(np.int64)

# What a snapshot holds. name: (count, highest value)
SAVED: dict[str, tuple[int, Any]] = {
    "cycle": (1, MAX_CYCLE),
    "registers": (16, psg.REGISTER_MASKS),
    "counters": (5, 2 * 0xFFFF),  # in ticks
    "tones": (1, 0b111),  # a bit for each square wave that is high
    "noise": (1, (1 << NOISE_BITS) - 1),
    "envelope_step": (1, 2 * RAMP_STEPS - 1),  # through the first ramp, then the second
}
CHIP = np.dtype(
    [(name, np.int64, (count,) if count > 1 else ()) for name, (count, _) in SAVED.items()]
)


def settled(cycle: int, registers: tuple[int, ...]) -> np.ndarray:
    """A chip whose registers were written long ago, so that its envelope's first ramp is over."""
    chip = np.zeros(1, CHIP)
    chip["cycle"], chip["registers"] = cycle, np.bitwise_and(registers, psg.REGISTER_MASKS)
    chip["noise"], chip["envelope_step"] = 1, RAMP_STEPS
    return chip


@inlined
def _word(c: Chip, register: int) -> int:
    return c.registers[register] | c.registers[register + 1] << 8


@inlined
def _period(c: Chip, counter: int) -> int:
    """The ticks of half a tone's wave, or of a step of noise or envelope. 0 counts as 1."""
    if counter < CHANNELS:
        return max(_word(c, psg.TONE_PERIOD + 2 * counter), 1)
    if counter == NOISE:
        return 2 * max(c.registers[psg.NOISE_PERIOD], 1)
    return 2 * max(_word(c, psg.ENVELOPE_PERIOD), 1)


@inlined
def _ticks_left(c: Chip, counter: int) -> int:
    return max(_period(c, counter) - c.counters[counter], 1)


@kernel
def _count(c: Chip, counter: int, ticks: int) -> int:
    """Move a counter on, and return how often it started again."""
    over = ticks - _ticks_left(c, counter)
    if over < 0:
        c.counters[counter] += ticks
        return 0
    period = _period(c, counter)
    laps = over // period if over >= period else 0
    c.counters[counter] = over - laps * period
    return laps + 1


@inlined
def _envelope_repeats(c: Chip) -> bool:
    return c.registers[psg.SHAPE] & (CONTINUE | HOLD) == CONTINUE


@inlined
def _envelope_volume(c: Chip) -> int:
    shape, step = c.registers[psg.SHAPE], c.envelope_step
    rising = shape & ATTACK != 0
    if step >= RAMP_STEPS:
        rising = rising != (shape & ALTERNATE != 0)
        if not _envelope_repeats(c):
            return 15 if rising and shape & CONTINUE else 0
    return step & 15 if rising else 15 - (step & 15)


@inlined
def _advance(c: Chip, ticks: int) -> None:
    for channel in range(CHANNELS):
        c.tones ^= (_count(c, channel, ticks) & 1) << channel
    noise = c.noise
    for _ in range(_count(c, NOISE, ticks)):
        noise = noise >> 1 | ((noise ^ noise >> 3) & 1) << NOISE_BITS - 1
    c.noise = noise
    step = c.envelope_step + _count(c, ENVELOPE, ticks)
    c.envelope_step = step % (2 * RAMP_STEPS) if _envelope_repeats(c) else min(step, RAMP_STEPS)


@inlined
def _steady_ticks(c: Chip, limit: int) -> int:
    """For how many ticks, up to `limit`, nothing that can be heard changes."""
    disabled = c.registers[psg.MIXER]
    envelope_moves = _envelope_repeats(c) or c.envelope_step < RAMP_STEPS
    for channel in range(CHANNELS):
        volume = c.registers[psg.VOLUME + channel]
        if volume and not disabled >> channel & 1:
            limit = min(limit, _ticks_left(c, channel))
        if volume and not disabled >> CHANNELS + channel & 1:
            limit = min(limit, _ticks_left(c, NOISE))
        if volume & USES_ENVELOPE and envelope_moves:
            limit = min(limit, _ticks_left(c, ENVELOPE))
    return limit


@inlined
def _volume(c: Chip, channel: int) -> int:
    """A disabled tone or noise counts as high, so a channel with neither plays its volume."""
    disabled = c.registers[psg.MIXER]
    tone = (c.tones | disabled) >> channel
    noise = c.noise | disabled >> CHANNELS + channel
    volume = c.registers[psg.VOLUME + channel] if tone & noise & 1 else 0
    return _envelope_volume(c) if volume & USES_ENVELOPE else volume


@kernel
def _put_out(c: Chip, steps: np.ndarray) -> None:
    centre = _CENTRE_LEVELS[_volume(c, 1)]
    left, right = _SIDE_LEVELS[_volume(c, 0)], _SIDE_LEVELS[_volume(c, 2)]
    set_level(steps, c.cycle, left + centre, right + centre)


@kernel
def _run(c: Chip, steps: np.ndarray, end: int) -> None:
    tick, last = c.cycle // TICK_CYCLES, end // TICK_CYCLES
    while tick < last:
        ticks = _steady_ticks(c, last - tick)
        _advance(c, ticks)
        tick += ticks
        c.cycle = tick * TICK_CYCLES
        _put_out(c, steps)
    c.cycle = max(c.cycle, end)


@entry
def play(chip: np.ndarray, steps: np.ndarray, writes: np.ndarray, end: int) -> None:
    """Run to the cycle `end`, taking the logged writes on the way."""
    c = chip[0]
    _put_out(c, steps)
    for row in range(len(writes)):
        _run(c, steps, writes[row, psg.CYCLE])
        register = writes[row, psg.REGISTER]
        c.registers[register] = writes[row, psg.VALUE]
        if register == psg.SHAPE:  # even the same shape starts the envelope again
            c.envelope_step = c.counters[ENVELOPE] = 0
        _put_out(c, steps)
    _run(c, steps, end)
