"""Channels 1 and 2: square waves of 131072 / (2048 - rate) Hz, from GBATEK."""

import numpy as np

from beamcore.jit import inlined
from gbasim.audio.state import RATE_MASK
from gbasim.system.sound import LENGTH_REGISTERS, START_REGISTERS
from gbasim.system.state import State

STEPS = 8
STEP_CYCLES = 16  # at the highest rate
DUTY_SHIFT = 6
HIGH_STEPS = np.array([1, 2, 4, 6])  # by duty


@inlined
def step_cycles(a: State, channel: int) -> int:
    return STEP_CYCLES * (RATE_MASK + 1 - (a.io[START_REGISTERS[channel]] & RATE_MASK))


@inlined
def advance(a: State, channel: int, steps: int) -> None:
    a.position[channel] = (a.position[channel] + steps) % STEPS


@inlined
def level(a: State, channel: int) -> int:
    duty = a.io[LENGTH_REGISTERS[channel]] >> DUTY_SHIFT & 3
    return a.volume[channel] if a.position[channel] < HIGH_STEPS[duty] else -a.volume[channel]
