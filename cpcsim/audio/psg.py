"""The AY-3-8912 sound chip's registers, and the keyboard's matrix, which is wired to its port.

Omitted: the phantom keys that three held keys give. Source: the data sheet.
"""

import numpy as np

from beamcore.jit import inlined
from beamcore.jit.raw import array_at
from cpcsim.video.state import KEY_ROWS, State

REGISTER_MASKS = (255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15, 255, 255)
TONE_PERIOD, NOISE_PERIOD, MIXER, VOLUME, ENVELOPE_PERIOD, SHAPE, KEYBOARD = 0, 6, 7, 8, 11, 13, 14
CYCLE, REGISTER, VALUE = range(3)  # the columns of the log
PORT_IS_OUTPUT = 0x40  # in the mixer


@inlined
def write(s: State, register: int, value: int) -> None:
    """Every write to the chip comes through here."""
    if register < len(REGISTER_MASKS):
        s.psg[register] = value & REGISTER_MASKS[register]
        if s.psg_log_count < s.psg_log_rows:
            log, row = array_at(s.psg_log, (s.psg_log_rows, 3), np.int64), s.psg_log_count
            log[row, CYCLE], log[row, REGISTER] = s.cycle, register
            log[row, VALUE] = s.psg[register]
            s.psg_log_count += 1


@inlined
def read(s: State, register: int, key_row: int) -> int:
    if register >= len(REGISTER_MASKS):
        return 0xFF
    if register != KEYBOARD:
        return s.psg[register]
    lines = ~s.keys[key_row] & 0xFF if key_row < KEY_ROWS else 0xFF  # a held key pulls its line low
    return lines & s.psg[KEYBOARD] if s.psg[MIXER] & PORT_IS_OUTPUT else lines
