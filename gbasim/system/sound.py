"""The sound registers and the two FIFOs as the processor sees them, from GBATEK.

What is heard is made by `gbasim.audio`, from the log that `write` and `play_sample` keep.
Not modelled in SOUNDCNT_X's status bits: a sweep that turns its channel off, and the full length
that a note gets when it is restarted after its own has run out.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.registers import IO
from gbasim.system import dma_channels, sound_log
from gbasim.system.ports import (
    FIFO_A,
    SOUND1CNT_L,
    SOUND3CNT_L,
    SOUNDCNT_H,
    SOUNDCNT_L,
    SOUNDCNT_X,
    WAVE_RAM,
)
from gbasim.system.state import FIFO_SIZE, NEVER, State

MASTER_ON = 0x0080  # SOUNDCNT_X
FIFO_TIMER, FIFO_RESET, FIFO_STRIDE = 0x0400, 0x0800, 4  # SOUNDCNT_H: FIFO A's bits, then B's
FIFO_REFILL_LEVEL = 16  # bytes
WAVE_BANK, WAVE_ON = 0x0040, 0x0080  # SOUND3CNT_L
WAVE_HALFWORDS = 8

# The tone, wave and noise channels: the registers that hold each one's length, and that start it
TONES, WAVE_CHANNEL = 4, 2
LENGTH_REGISTERS = np.array([0x62, 0x68, 0x72, 0x78]) // 2
START_REGISTERS = np.array([0x64, 0x6C, 0x74, 0x7C]) // 2
TIMED, RESTART = 0x4000, 0x8000
ENVELOPE_ON = 0xF800  # with none of these bits, a channel is off
LENGTH_CYCLES = 1 << 16  # lengths count down at 256 Hz


@inlined
def _wave_index(c: State, index: int) -> int:
    """The processor sees the bank that is not playing."""
    bank = 0 if c.io[SOUND3CNT_L] & WAVE_BANK else 1
    return WAVE_HALFWORDS * bank + (index - WAVE_RAM) % WAVE_HALFWORDS


@inlined
def read_wave(c: State, index: int) -> int:
    return c.wave[_wave_index(c, index)]


@inlined
def read_status(c: State) -> int:
    """SOUNDCNT_X, with a bit for each channel that is playing."""
    status = c.io[SOUNDCNT_X] & MASTER_ON
    for tone in range(TONES):
        if c.cycle < c.tone_end[tone]:
            status |= 1 << tone
    return status


@inlined
def _update_tone(c: State, tone: int, restarts: bool) -> None:
    setting = c.io[LENGTH_REGISTERS[tone]]
    is_wave = tone == WAVE_CHANNEL
    if not (c.io[SOUND3CNT_L] & WAVE_ON if is_wave else setting & ENVELOPE_ON):
        c.tone_end[tone] = 0
    elif restarts:
        longest = 256 if is_wave else 64
        end = (c.cycle // LENGTH_CYCLES + longest - setting % longest) * LENGTH_CYCLES
        c.tone_end[tone] = end if c.io[START_REGISTERS[tone]] & TIMED else NEVER


@inlined
def _push(c: State, fifo: int, sample: int) -> None:
    count = c.fifo_count[fifo]
    c.fifo[fifo, (c.fifo_head[fifo] + count) % FIFO_SIZE] = sample
    c.fifo_count[fifo] = count + 1 if count < FIFO_SIZE else 0


@kernel
def write(c: State, index: int, value: int, mask: int) -> None:
    value &= mask
    if index < FIFO_A:
        sound_log.append(c, c.cycle, index, value, mask)
    if index >= FIFO_A:
        for shift in range(0, 16, 8):
            if mask >> shift & 1:
                _push(c, (index - FIFO_A) >> 1 & 1, value >> shift & 0xFF)
    elif index >= WAVE_RAM:
        c.wave[_wave_index(c, index)] = read_wave(c, index) & ~mask | value
    elif index > SOUNDCNT_L or c.io[SOUNDCNT_X] & MASTER_ON:
        c.io[index] = c.io[index] & ~mask | value
        if index == SOUNDCNT_H:
            for fifo in range(2):
                if value & FIFO_RESET << FIFO_STRIDE * fifo:
                    c.fifo_count[fifo] = 0
        elif not c.io[SOUNDCNT_X] & MASTER_ON:
            for cleared in range(SOUND1CNT_L, SOUNDCNT_H):
                c.io[cleared] = 0
        for tone in range(TONES):
            _update_tone(c, tone, index == START_REGISTERS[tone] and value & RESTART != 0)


@inlined
def _refill(c: State, fifo: int, cycle: int) -> None:
    for channel in range(1, 3):
        enabled = dma_channels.control(c, channel) & dma_channels.ENABLE
        aimed = c.dma_destination[channel] & ~3 == IO + 2 * FIFO_A + 4 * fifo
        busy = c.dma_active >> channel & 1
        if enabled and aimed and not busy and dma_channels.feeds_sound(c, channel):
            dma_channels.trigger(c, 1 << channel, cycle)


@inlined
def play_sample(c: State, timer: int, cycle: int) -> None:
    """Timer 0 or 1 has overflowed: the FIFOs that follow it move on, and may ask for more."""
    if not c.io[SOUNDCNT_X] & MASTER_ON:
        return
    for fifo in range(2):
        if (c.io[SOUNDCNT_H] & FIFO_TIMER << FIFO_STRIDE * fifo != 0) == (timer == 1):
            if c.fifo_count[fifo]:
                sample = c.fifo[fifo, c.fifo_head[fifo]]
                if sample != c.fifo_sample[fifo]:
                    sound_log.append(c, cycle, FIFO_A + 2 * fifo, sample, 0xFF)
                c.fifo_sample[fifo] = sample
                c.fifo_head[fifo] = (c.fifo_head[fifo] + 1) % FIFO_SIZE
                c.fifo_count[fifo] -= 1
            if c.fifo_count[fifo] <= FIFO_REFILL_LEVEL:
                _refill(c, fifo, cycle)
