"""The beam as the rest of the console sees it: DISPSTAT, VCOUNT, and their interrupts and DMA.

All of it follows from the clock, so a line is an event only if something waits for it.
The cycles are those that nba-emu/hw-test measures.
"""

from beamcore.jit import inlined, kernel
from gbasim import registers as reg
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT, LINES
from gbasim.ppu.state import DISPSTAT
from gbasim.system import dma_channels, interrupts
from gbasim.system.dma_channels import AT_HBLANK, AT_VBLANK, SPECIAL, VIDEO_CHANNEL, waiting_for
from gbasim.system.state import NEVER, State

VBLANK_IRQ_ON, HBLANK_IRQ_ON, VCOUNT_IRQ_ON = 0x08, 0x10, 0x20  # DISPSTAT
WRITABLE = 0xFF38

# The cycle of its line in which each thing happens
VBLANK_IRQ_DOT, VCOUNT_IRQ_DOT, VIDEO_DMA_DOT = 1, 2, 3
HBLANK_IRQ_DOT = HBLANK_START + 1
VIDEO_DMA_FIRST, VIDEO_DMA_END = 2, HEIGHT + 2  # lines
VBLANK_START = HEIGHT * CYCLES_PER_LINE


@inlined
def line_at(cycle: int) -> int:
    return cycle // CYCLES_PER_LINE % LINES


@inlined
def status(c: State) -> int:
    """DISPSTAT as it reads now. The match flag is a cycle behind VCOUNT."""
    value = c.io[DISPSTAT] & WRITABLE
    if HEIGHT <= line_at(c.cycle) < LINES - 1:
        value |= reg.IN_VBLANK
    if c.cycle % CYCLES_PER_LINE >= HBLANK_START:
        value |= reg.IN_HBLANK
    if line_at(c.cycle - 1) == value >> 8:
        value |= reg.VCOUNT_MATCH
    return value


@inlined
def _next(cycle: int, offset: int, period: int) -> int:
    """The first cycle after `cycle` that is `offset` into a period."""
    return cycle + 1 + (offset - cycle - 1) % period


@inlined
def next_line(cycle: int) -> int:
    """The cycle in which VCOUNT next changes."""
    return _next(cycle, 0, CYCLES_PER_LINE)


@inlined
def next_status(cycle: int) -> int:
    """The first cycle in which DISPSTAT may change."""
    match = _next(cycle, 1, CYCLES_PER_LINE)
    return min(next_line(cycle), match, _next(cycle, HBLANK_START, CYCLES_PER_LINE))


@kernel
def plan(c: State, cycle: int) -> None:
    """Find the first event after `cycle` that an interrupt or a DMA channel waits for."""
    settings, due = c.io[DISPSTAT], NEVER
    if settings & VBLANK_IRQ_ON:
        due = _next(cycle, VBLANK_START + VBLANK_IRQ_DOT, CYCLES_PER_FRAME)
    if settings & HBLANK_IRQ_ON:
        due = min(due, _next(cycle, HBLANK_IRQ_DOT, CYCLES_PER_LINE))
    if settings & VCOUNT_IRQ_ON and settings >> 8 < LINES:
        offset = (settings >> 8) * CYCLES_PER_LINE + VCOUNT_IRQ_DOT
        due = min(due, _next(cycle, offset, CYCLES_PER_FRAME))
    if waiting_for(c, AT_VBLANK):
        due = min(due, _next(cycle, VBLANK_START, CYCLES_PER_FRAME))
    if waiting_for(c, AT_HBLANK):
        due = min(due, _next(cycle, HBLANK_START, CYCLES_PER_LINE))
    if c.video_dma_on or waiting_for(c, SPECIAL) >> VIDEO_CHANNEL:
        due = min(due, _next(cycle, VIDEO_DMA_DOT, CYCLES_PER_LINE))
    c.beam_due = due


@inlined
def write_status(c: State, value: int) -> None:
    before = status(c)
    c.io[DISPSTAT] = value
    if status(c) & ~before & reg.VCOUNT_MATCH and value & VCOUNT_IRQ_ON:
        interrupts.request(c, interrupts.VCOUNT, c.cycle)
    plan(c, c.cycle)


@inlined
def _video_dma(c: State, line: int, cycle: int) -> None:
    """Channel 3's special timing. It runs for one picture, if it was on before that began."""
    waits = waiting_for(c, SPECIAL) >> VIDEO_CHANNEL
    if line == VIDEO_DMA_END:
        if c.video_dma_on and waits:
            dma_channels.disable(c, VIDEO_CHANNEL)
        c.video_dma_on = waits and not c.video_dma_on
    elif c.video_dma_on and waits and VIDEO_DMA_FIRST <= line < VIDEO_DMA_END:
        dma_channels.trigger(c, 1 << VIDEO_CHANNEL, cycle)


@kernel
def run(c: State, cycle: int) -> None:
    """Do what is due in `cycle`."""
    line, dot, settings = line_at(cycle), cycle % CYCLES_PER_LINE, c.io[DISPSTAT]
    if dot == HBLANK_START and line < HEIGHT:
        dma_channels.trigger(c, waiting_for(c, AT_HBLANK), cycle)
    elif dot == 0 and line == HEIGHT:
        dma_channels.trigger(c, waiting_for(c, AT_VBLANK), cycle)
    elif dot == HBLANK_IRQ_DOT and settings & HBLANK_IRQ_ON:
        interrupts.request(c, interrupts.HBLANK, cycle)
    elif dot == VBLANK_IRQ_DOT and line == HEIGHT and settings & VBLANK_IRQ_ON:
        interrupts.request(c, interrupts.VBLANK, cycle)
    elif dot == VCOUNT_IRQ_DOT and line == settings >> 8 and settings & VCOUNT_IRQ_ON:
        interrupts.request(c, interrupts.VCOUNT, cycle)
    elif dot == VIDEO_DMA_DOT:
        _video_dma(c, line, cycle)
    plan(c, cycle)
