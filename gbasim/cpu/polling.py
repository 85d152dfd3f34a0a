"""Relative branches."""

from beamcore.jit import inlined
from gbasim.cpu.modes import PC
from gbasim.cpu.pipeline import refill
from gbasim.system.state import State


@inlined
def branch(c: State, offset: int, size: int) -> None:
    refill(c, c.r[PC] + offset, size)
