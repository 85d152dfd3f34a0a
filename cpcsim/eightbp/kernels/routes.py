"""Following routes, which set sprites' speeds."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.animation import advance
from cpcsim.eightbp.kernels.memory import byte, sprite_at, word
from cpcsim.eightbp.kernels.state import ENDLESS_ROUTE, ROUTE_LIST, State, fail, label
from cpcsim.layout import (
    FRAME,
    IMAGE,
    ROUTE,
    ROUTED,
    SEQUENCE,
    SPRITE_BYTES,
    SPRITE_TABLE,
    SPRITES,
    STATUS,
    VX,
    VY,
)

# A leg is three bytes. Its first is one of these, or else a number of steps.
RESTART, ANIMATE, CHANGE_ROUTE, SET_IMAGE, SET_SEQUENCE, SET_STATUS = 0, 251, 252, 253, 254, 255
LEG_BYTES = 3
MAX_CONTROL_LEGS = 1024  # in a row: four times what one route can hold


@inlined
def _control(s: State, ram: np.ndarray, entry: int, code: int, first: int, second: int) -> None:
    s.elapsed += costs.ROUTE_CONTROL
    if code == ANIMATE:
        advance(s, ram, entry)
    elif code == SET_IMAGE:
        ram[entry + IMAGE], ram[entry + IMAGE + 1] = first, second
    elif code == SET_SEQUENCE:
        ram[entry + SEQUENCE] = first
        if second == 1 and s.rewinds_sequences:
            ram[entry + FRAME] = 0
    else:
        ram[entry + STATUS] = first


@inlined
def _load(s: State, ram: np.ndarray, entry: int, leg: int) -> None:
    """Obey control legs, from this one up to one that moves."""
    s.elapsed += costs.ROUTE_LOAD
    routes, sprite = label(s, ROUTE_LIST), sprite_at(entry)
    for _ in range(MAX_CONTROL_LEGS + 1):
        if s.fault:
            return
        leg &= 0xFF
        at = word(ram, routes + 2 * byte(ram, entry + ROUTE)) + LEG_BYTES * leg
        code, first, second = byte(ram, at), byte(ram, at + 1), byte(ram, at + 2)
        if code == SET_STATUS and s.has_short_status_leg:
            ram[entry + STATUS] = first  # a movement follows, as part of this leg
            ram[entry + VY], ram[entry + VX] = byte(ram, at + 3), byte(ram, at + 4)
            s.legs[sprite], s.steps[sprite] = leg, second
            return
        if code == RESTART:
            leg = 0
        elif code < ANIMATE:
            ram[entry + VY], ram[entry + VX] = first, second
            s.legs[sprite], s.steps[sprite] = leg, code
            return
        elif code == CHANGE_ROUTE:
            s.elapsed += costs.ROUTE_CHANGE
            ram[entry + ROUTE], leg = first, 0
        else:
            _control(s, ram, entry, code, first, second)
            leg += 1
    fail(s, ENDLESS_ROUTE, entry)


@kernel
def tick(s: State, ram: np.ndarray, entry: int) -> None:
    """Take a step of a sprite's route, if it follows one."""
    if s.fault or not byte(ram, entry + STATUS) & ROUTED:
        return
    s.elapsed += costs.TICK
    sprite = sprite_at(entry)
    if s.steps[sprite] > 1:
        s.steps[sprite] -= 1
    else:
        _load(s, ram, entry, s.legs[sprite] + 1 if s.steps[sprite] else 0)


@inlined
def tick_all(s: State, ram: np.ndarray) -> None:
    s.elapsed += costs.ROUTEALL
    for sprite in range(SPRITES - 1, -1, -1):
        tick(s, ram, SPRITE_TABLE + SPRITE_BYTES * sprite)
