"""Channel 3: plays 32 or 64 four-bit digits, at 2097152 / (2048 - rate) a second, from GBATEK.

Not modelled: wave RAM is really a shift register, so a bank that is stopped part way stays rotated.
"""

import numpy as np

from beamcore.jit import inlined
from gbasim.audio.state import MAX_VOLUME, RATE_MASK, WAVE
from gbasim.system.ports import SOUND3CNT_L, WAVE_RAM
from gbasim.system.sound import LENGTH_REGISTERS, START_REGISTERS, WAVE_BANK, WAVE_HALFWORDS
from gbasim.system.state import State

BANK_DIGITS = 32
STEP_CYCLES = 8  # at the highest rate
BOTH_BANKS = 0x0020  # SOUND3CNT_L
VOLUME_SHIFT = 13  # SOUND3CNT_H
QUARTERS = np.array([0, 4, 2, 1, 3, 3, 3, 3])  # of full volume; the top bit forces 75%
DIGIT_SHIFTS = np.array([4, 0, 12, 8])  # in a halfword: each byte's high digit plays first


@inlined
def write(a: State, index: int, value: int, mask: int) -> None:
    """Write to the bank that is not selected."""
    at = index - WAVE_RAM + (0 if a.io[SOUND3CNT_L] & WAVE_BANK else WAVE_HALFWORDS)
    a.wave[at] = a.wave[at] & ~mask | value


@inlined
def step_cycles(a: State) -> int:
    return STEP_CYCLES * (RATE_MASK + 1 - (a.io[START_REGISTERS[WAVE]] & RATE_MASK))


@inlined
def advance(a: State, steps: int) -> None:
    a.position[WAVE] = (a.position[WAVE] + steps) % (2 * BANK_DIGITS)


@inlined
def level_in_quarters(a: State) -> int:
    control = a.io[SOUND3CNT_L]
    at = a.position[WAVE] if control & BOTH_BANKS else a.position[WAVE] % BANK_DIGITS
    at = (at + (BANK_DIGITS if control & WAVE_BANK else 0)) % (2 * BANK_DIGITS)
    digit = a.wave[at // 4] >> DIGIT_SHIFTS[at % 4] & 0xF
    return (2 * digit - MAX_VOLUME) * QUARTERS[a.io[LENGTH_REGISTERS[WAVE]] >> VOLUME_SHIFT]
