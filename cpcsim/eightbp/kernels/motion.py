"""Moving sprites."""

import numpy as np

from beamcore.jit import inlined
from cpcsim.eightbp.kernels import costs, routes
from cpcsim.eightbp.kernels.memory import byte, set_word, signed_byte, word
from cpcsim.eightbp.kernels.state import State
from cpcsim.layout import (
    AUTO_MOVED,
    MOVED,
    SPRITE_BYTES,
    SPRITE_TABLE,
    SPRITE_TABLE_END,
    STATUS,
    VX,
    VY,
    X,
    Y,
)


@inlined
def shift(ram: np.ndarray, entry: int, dy: int, dx: int) -> None:
    set_word(ram, entry + Y, word(ram, entry + Y) + dy)
    set_word(ram, entry + X, word(ram, entry + X) + dx)


@inlined
def shift_all(s: State, ram: np.ndarray, dy: int, dx: int) -> None:
    s.elapsed += costs.MOVERALL
    for entry in range(SPRITE_TABLE, SPRITE_TABLE_END, SPRITE_BYTES):
        if byte(ram, entry + STATUS) & MOVED:
            s.elapsed += costs.MOVERALL_SPRITE
            shift(ram, entry, dy, dx)


@inlined
def apply_speed(ram: np.ndarray, entry: int) -> None:
    shift(ram, entry, signed_byte(ram, entry + VY), signed_byte(ram, entry + VX))


@inlined
def apply_speeds(s: State, ram: np.ndarray) -> None:
    s.elapsed += costs.AUTOALL
    for entry in range(SPRITE_TABLE, SPRITE_TABLE_END, SPRITE_BYTES):
        if byte(ram, entry + STATUS) & AUTO_MOVED and not s.fault:
            s.elapsed += costs.AUTOALL_SPRITE
            apply_speed(ram, entry)


@inlined
def follow_route(s: State, ram: np.ndarray, entry: int, steps: int) -> None:
    s.elapsed += costs.ROUTESP + (costs.ROUTESP_START if steps else 0)
    for tick in range(steps + s.routesp_moves_every_step if steps else 0):
        if tick and not s.fault:
            s.elapsed += costs.ROUTESP_MOVE
            apply_speed(ram, entry)
        routes.tick(s, ram, entry)
