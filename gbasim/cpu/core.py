"""The processor as the scheduler sees it: its reset, and the loop that runs instructions."""

from beamcore.jit import kernel
from gbasim.cpu import modes
from gbasim.cpu.arm import execute_arm
from gbasim.cpu.exceptions import take_interrupt
from gbasim.cpu.pipeline import advance, jump
from gbasim.cpu.polling import forget_loop
from gbasim.cpu.thumb import execute_thumb
from gbasim.system.state import State

__all__ = ["execute", "reset", "take_interrupt"]

# Where the BIOS leaves the stacks
SUPERVISOR_STACK, IRQ_STACK, USER_STACK = 0x0300_7FE0, 0x0300_7FA0, 0x0300_7F00


@kernel
def reset(c: State, entry: int) -> None:
    """Start at `entry` as after the BIOS's boot: in system mode, in ARM state, and at no cost."""
    for mode, stack in (
        (modes.SUPERVISOR, SUPERVISOR_STACK),
        (modes.IRQ, IRQ_STACK),
        (modes.SYSTEM, USER_STACK),
    ):
        modes.write_cpsr(c, mode)
        c.r[modes.SP] = stack
    cycle = c.cycle
    jump(c, entry)
    c.cycle = cycle


@kernel
def _run_thumb(c: State) -> None:
    while c.cycle < c.next_event and c.thumb:
        execute_thumb(c, advance(c, 2))


@kernel
def _run_arm(c: State) -> None:
    while c.cycle < c.next_event and not c.thumb:
        execute_arm(c, advance(c, 4))


@kernel
def execute(c: State) -> None:
    """Run whole instructions until `c.next_event`, which any of them may lower."""
    forget_loop(c)
    while c.cycle < c.next_event:
        if c.thumb:
            _run_thumb(c)
        else:
            _run_arm(c)
