"""The four timers. A running one is worked out from the clock, and only its overflow is an event.

The registers are GBATEK's. As nba-emu/hw-test measures, a write takes effect a cycle later, after
any overflow of that cycle, and a timer that starts takes one more to load its counter.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim.system import interrupts, sound
from gbasim.system.ports import TIMER_STRIDE, TM0CNT_H, TM0CNT_L
from gbasim.system.state import NEVER, State

TIMERS = 4
SOUND_TIMERS = 2
OVERFLOW = 0x1_0000
PRESCALER_MASK, CASCADE, IRQ_ON, ENABLE = 0x03, 0x04, 0x40, 0x80  # TMxCNT_H
PRESCALER_SHIFTS = np.array([0, 6, 8, 10])


@inlined
def _follows_clock(c: State, timer: int) -> bool:
    return c.timer_control[timer] & (ENABLE | CASCADE) == ENABLE


@inlined
def counter(c: State, timer: int, cycle: int) -> int:
    if not _follows_clock(c, timer):
        return c.timer_count[timer]
    # The prescalers divide the console's clock, whenever the timer was started.
    shift = PRESCALER_SHIFTS[c.timer_control[timer] & PRESCALER_MASK]
    ticks = max(0, (cycle >> shift) - (c.timer_since[timer] >> shift))
    return (c.timer_count[timer] + ticks) & 0xFFFF


@inlined
def _count_from(c: State, timer: int, count: int, cycle: int) -> None:
    c.timer_count[timer], c.timer_since[timer] = count, cycle
    shift = PRESCALER_SHIFTS[c.timer_control[timer] & PRESCALER_MASK]
    overflow = ((cycle >> shift) + OVERFLOW - count) << shift
    c.timer_overflow[timer] = overflow if _follows_clock(c, timer) else NEVER


@inlined
def write(c: State, index: int, value: int) -> None:
    c.io[index] = value & ~CASCADE if index == TM0CNT_H else value
    c.timer_write_due = c.cycle + 1
    c.timers_due = min(c.timers_due, c.timer_write_due)


@kernel
def _apply_writes(c: State, cycle: int) -> None:
    c.timer_write_due = NEVER
    for timer in range(TIMERS):
        c.timer_reload[timer] = c.io[TM0CNT_L + TIMER_STRIDE * timer]
        old, new = c.timer_control[timer], c.io[TM0CNT_H + TIMER_STRIDE * timer]
        if new != old:
            count = counter(c, timer, cycle)
            c.timer_control[timer] = new
            if new & ~old & ENABLE:
                _count_from(c, timer, c.timer_reload[timer], cycle + 1)
            else:
                _count_from(c, timer, count, cycle)


@inlined
def run(c: State, cycle: int) -> None:
    """Do what is due in `cycle`: overflows, with the timers that count them, and then writes."""
    overflowed = False
    for timer in range(TIMERS):
        if overflowed and c.timer_control[timer] & (ENABLE | CASCADE) == ENABLE | CASCADE:
            c.timer_count[timer] += 1
            overflowed = c.timer_count[timer] == OVERFLOW
        else:
            overflowed = c.timer_overflow[timer] <= cycle
        if overflowed:
            _count_from(c, timer, c.timer_reload[timer], cycle)
            if c.timer_control[timer] & IRQ_ON:
                interrupts.request(c, interrupts.TIMER0 << timer, cycle)
            if timer < SOUND_TIMERS:
                sound.play_sample(c, timer, cycle)
    if c.timer_write_due <= cycle:
        _apply_writes(c, cycle)
    c.timers_due = c.timer_write_due
    for timer in range(TIMERS):
        c.timers_due = min(c.timers_due, c.timer_overflow[timer])
