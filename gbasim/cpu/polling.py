"""Relative branches."""

from beamcore.jit import inlined
from gbasim.cpu.modes import PC
from gbasim.cpu.pipeline import refill
from gbasim.system.state import State
from gbasim.system.trace import note_branch


@inlined
def branch(c: State, offset: int, size: int) -> None:
    note_branch(c, c.r[PC] + offset)
    refill(c, c.r[PC] + offset, size)
