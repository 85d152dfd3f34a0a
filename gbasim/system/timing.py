"""The units' timed events. Each unit keeps the cycle of its next one, and they are run lazily."""

from beamcore.jit import inlined, kernel
from gbasim.system import beam, dma_channels, interrupts, serial, timers
from gbasim.system.state import State


@inlined
def reschedule(c: State) -> None:
    """Call after anything that may have moved a unit's next event."""
    c.next_due = min(c.irq_due, c.timers_due, c.beam_due, c.dma_due, c.serial_due)
    c.next_sync = 0 if c.dma_active | c.stepping else c.next_due
    c.next_event = min(c.next_event, c.next_sync)


@kernel
def _run_due(c: State) -> None:
    while c.next_due <= c.cycle:
        cycle = c.next_due
        if c.irq_due == cycle:  # first, so that a request of this cycle waits for the next tick
            interrupts.tick(c, cycle)
        if c.dma_due == cycle:
            dma_channels.activate(c, cycle)
        if c.timers_due == cycle:
            timers.run(c, cycle)
        if c.beam_due == cycle:
            beam.run(c, cycle)
        if c.serial_due == cycle:
            serial.finish_transfer(c, cycle)
        reschedule(c)


@inlined
def catch_up(c: State) -> None:
    """Run every event up to the present cycle, in order."""
    if c.next_due <= c.cycle:
        _run_due(c)
