"""Stepping sprites through their sequences."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim import layout
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.memory import byte, set_byte, set_word, signed_byte, word
from cpcsim.eightbp.kernels.state import (
    ENDLESS_CHAIN,
    MACRO_LIST,
    SEQUENCE_LIST,
    State,
    fail,
    label,
)
from cpcsim.layout import ANIMATED, FIRST_MACRO, FRAME, IMAGE, SEQUENCE, STATUS, VX, VY

_KEPT_BY_HALT = 0x11  # the library means binary 11, and writes it as hex
_MAX_CHAIN = 256  # a longer chain must be a cycle


@inlined
def _heading(speed: int) -> int:
    """0 if still, 1 if negative, 2 if positive."""
    return 2 if speed > 0 else int(speed < 0)


@inlined
def _heading_sequence(s: State, ram: np.ndarray, entry: int, macro: int) -> int:
    s.elapsed += costs.MACRO_LOOKUP
    row = label(s, MACRO_LIST) + layout.MACRO_BYTES * (macro - FIRST_MACRO)
    down, across = _heading(signed_byte(ram, entry + VY)), _heading(signed_byte(ram, entry + VX))
    return byte(ram, row + 3 * down + across)


@kernel
def advance(s: State, ram: np.ndarray, entry: int) -> None:
    """Move a sprite on to its next image."""
    for _ in range(_MAX_CHAIN):
        sequence = byte(ram, entry + SEQUENCE)
        if sequence >= FIRST_MACRO:
            sequence = _heading_sequence(s, ram, entry, sequence)
        if sequence == 0 or s.fault:
            return
        s.elapsed += costs.SEQUENCE_READ
        first = s.labels[SEQUENCE_LIST] + layout.SEQUENCE_BYTES * (sequence - 1)
        frame = (byte(ram, entry + FRAME) + 1) % layout.SEQUENCE_FRAMES
        item = word(ram, first + 2 * frame)
        if item == layout.WRAP:
            frame, item = 0, word(ram, first)
        if item >= layout.LOWEST_IMAGE:
            set_byte(ram, entry + FRAME, frame)
            set_word(ram, entry + IMAGE, item)
        elif item == layout.DEATH:
            ram[entry + STATUS] = 0
            if s.rewinds_sequences:
                ram[entry + FRAME] = 0
        elif item == layout.HALT:
            ram[entry + STATUS] &= _KEPT_BY_HALT
        else:
            ram[entry + SEQUENCE], ram[entry + FRAME] = item, 0
            continue
        return
    fail(s, ENDLESS_CHAIN, entry)


@inlined
def advance_all(s: State, ram: np.ndarray) -> None:
    s.elapsed += costs.ANIMALL
    for entry in range(layout.SPRITE_TABLE, layout.SPRITE_TABLE_END, layout.SPRITE_BYTES):
        if byte(ram, entry + STATUS) & ANIMATED and not s.fault:
            s.elapsed += costs.ANIMALL_SPRITE
            advance(s, ram, entry)
