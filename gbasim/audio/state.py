"""The sound circuits' state, as one NumPy record that their kernels take as `a`."""

import numpy as np

from gbasim.ppu.state import Field
from gbasim.system.ports import WAVE_RAM
from gbasim.system.state import flag, number, time

CHANNELS = 4
SQUARE_1, SQUARE_2, WAVE, NOISE = range(CHANNELS)
MAX_VOLUME = 15
RATE_MASK = 0x7FF  # of a square or wave channel's start register: the higher, the higher the pitch

SAVED = {
    "cycle": time(),  # everything before this cycle has been mixed
    "io": number(0, 0xFFFF, WAVE_RAM),  # indexed as the console's
    "wave": number(0, 0xFFFF, 16),  # both banks
    "fifo_sample": number(-128, 127, 2),
    # For each channel
    "playing": flag(CHANNELS),
    "next_step": time(CHANNELS),  # when its waveform moves on
    "position": number(0, 0x7FFF, CHANNELS),  # in its waveform; the noise's shift register
    "length": number(0, 256, CHANNELS),  # in 256ths of a second
    "volume": number(0, MAX_VOLUME, CHANNELS),
    "envelope_ticks": number(0, 7, CHANNELS),  # since the volume last changed
    "sweep_ticks": number(0, 7),
    "noise_high": flag(),
}
_SCRATCH = {"tones": Field(np.int64, (2,))}  # the four channels' share of each side

STATE = np.dtype([(name, f.kind, f.shape) for name, f in (SAVED | _SCRATCH).items()], align=True)
