"""Channel 4: a shift register of 7 or 15 bits, at 524288 / r / 2^(s+1) Hz, from GBATEK."""

from beamcore.jit import inlined
from gbasim.audio.state import NOISE
from gbasim.system.sound import START_REGISTERS
from gbasim.system.state import State

CONTROL = int(START_REGISTERS[NOISE])
RATIO_MASK, SHORT, SHIFT_SHIFT = 0x07, 0x08, 4
STEP_CYCLES = 32  # at the highest rate, where r is 0 and counts as a half
SHORT_SEED, LONG_SEED = 0x40, 0x4000
SHORT_TAPS, LONG_TAPS = 0x60, 0x6000


@inlined
def restart(a: State) -> None:
    a.position[NOISE] = SHORT_SEED if a.io[CONTROL] & SHORT else LONG_SEED
    a.noise_high = 0


@inlined
def step_cycles(a: State) -> int:
    halves = max(1, 2 * (a.io[CONTROL] & RATIO_MASK))
    return STEP_CYCLES * halves << (a.io[CONTROL] >> SHIFT_SHIFT & 0xF)


@inlined
def advance(a: State, steps: int) -> None:
    taps = SHORT_TAPS if a.io[CONTROL] & SHORT else LONG_TAPS
    for _ in range(steps):
        a.noise_high = a.position[NOISE] & 1
        a.position[NOISE] = a.position[NOISE] >> 1 ^ taps * a.noise_high


@inlined
def level(a: State) -> int:
    return a.volume[NOISE] if a.noise_high else -a.volume[NOISE]
