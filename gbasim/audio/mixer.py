"""The mixer: each side's volumes, the bias, clipping to 10 bits and the output's depth (GBATEK).

Not modelled: the console samples this level at 32 to 262 kHz for its PWM output, which makes high
notes alias. Here each change of level is heard at its own time.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.audio import channels, direct_sound
from gbasim.audio.state import CHANNELS
from gbasim.system.ports import SOUNDBIAS, SOUNDCNT_H, SOUNDCNT_L, SOUNDCNT_X
from gbasim.system.sound import MASTER_ON
from gbasim.system.state import State

LEFT, RIGHT = range(2)
VOLUME_SHIFTS, ENABLE_SHIFTS = np.array([4, 0]), np.array([12, 8])  # SOUNDCNT_L, by side
TONE_QUARTERS = np.array([1, 2, 4, 4])  # by SOUNDCNT_H's low bits; 3 is prohibited
BIAS_MASK, DEPTH_SHIFT = 0x03FE, 14  # SOUNDBIAS
MIDDLE, HIGHEST = 0x200, 0x3FF
GAIN = 48  # to 16 bits, with room for the overshoot of a band-limited step


@kernel
def mix_tones(a: State) -> None:
    """Add up the square, wave and noise channels. Each spans a quarter of the output at most."""
    control = a.io[SOUNDCNT_L]
    a.tones[LEFT] = a.tones[RIGHT] = 0
    for channel in range(CHANNELS):
        level = channels.level_in_quarters(a, channel)
        for side in range(2):
            if control >> ENABLE_SHIFTS[side] + channel & 1:
                a.tones[side] += level
    for side in range(2):
        volume = (control >> VOLUME_SHIFTS[side] & 7) + 1
        a.tones[side] = a.tones[side] * volume * TONE_QUARTERS[a.io[SOUNDCNT_H] & 3] // (4 * 4)


@inlined
def output(a: State, side: int) -> int:
    level = a.io[SOUNDBIAS] & BIAS_MASK
    if a.io[SOUNDCNT_X] & MASTER_ON:
        level += a.tones[side] + direct_sound.level(a, side)
    lost_bits = 1 + (a.io[SOUNDBIAS] >> DEPTH_SHIFT)
    level = min(max(level, 0), HIGHEST) >> lost_bits << lost_bits
    return (level - MIDDLE) * GAIN
