"""The four DMA channels' registers, and what starts them. `dma` moves the data.

The registers are GBATEK's. A channel takes the bus two cycles after it is triggered, as
nba-emu/hw-test measures. Not modelled: the Game Pak's own requests to channel 3.
"""

from beamcore.jit import inlined, kernel
from gbasim.system import interrupts
from gbasim.system.ports import DMA0CNT_H, DMA0CNT_L, DMA0DAD, DMA0SAD, DMA_STRIDE
from gbasim.system.state import NEVER, State

CHANNELS = 4
START_DELAY = 2
FIFO_WORDS = 4  # what a sound channel moves at each request
VIDEO_CHANNEL = 3

# DMAxCNT_H
DESTINATION_SHIFT, SOURCE_SHIFT, TIMING_SHIFT = 5, 7, 12
REPEAT, WORDS, IRQ_ON, ENABLE = 0x0200, 0x0400, 0x4000, 0x8000
INCREMENT, DECREMENT, FIXED, RELOAD = range(4)
AT_ONCE, AT_VBLANK, AT_HBLANK, SPECIAL = range(4)

INTERNAL_ADDRESSES, ALL_ADDRESSES = 0x07FF_FFFF, 0x0FFF_FFFF


@inlined
def control(c: State, channel: int) -> int:
    return c.io[DMA0CNT_H + DMA_STRIDE * channel]


@inlined
def _timing(c: State, channel: int) -> int:
    return control(c, channel) >> TIMING_SHIFT & 3


@inlined
def feeds_sound(c: State, channel: int) -> bool:
    return _timing(c, channel) == SPECIAL and 1 <= channel <= 2


@inlined
def unit_size(c: State, channel: int) -> int:
    """The bytes that a channel moves at a time."""
    return 4 if control(c, channel) & WORDS or feeds_sound(c, channel) else 2


@kernel
def waiting_for(c: State, timing: int) -> int:
    """A bit for each enabled channel with this timing."""
    channels = 0
    for channel in range(CHANNELS):
        if control(c, channel) & ENABLE and _timing(c, channel) == timing:
            channels |= 1 << channel
    return channels


@kernel
def trigger(c: State, channels: int, cycle: int) -> None:
    for channel in range(CHANNELS):
        if channels >> channel & 1:
            c.dma_start[channel] = min(c.dma_start[channel], cycle + START_DELAY)
            c.dma_due = min(c.dma_due, c.dma_start[channel])


@inlined
def activate(c: State, cycle: int) -> None:
    """Let the channels whose delay is over ask for the bus."""
    c.dma_due = NEVER
    for channel in range(CHANNELS):
        if c.dma_start[channel] <= cycle:
            c.dma_start[channel] = NEVER
            c.dma_active |= 1 << channel
        c.dma_due = min(c.dma_due, c.dma_start[channel])


@inlined
def _address(c: State, channel: int, register: int) -> int:
    index = register + DMA_STRIDE * channel
    return c.io[index] | c.io[index + 1] << 16


@inlined
def _load_destination(c: State, channel: int) -> None:
    reach = ALL_ADDRESSES if channel == 3 else INTERNAL_ADDRESSES
    c.dma_destination[channel] = _address(c, channel, DMA0DAD) & reach


@inlined
def _load_length(c: State, channel: int) -> None:
    most = 0x1_0000 if channel == 3 else 0x4000
    length = c.io[DMA0CNT_L + DMA_STRIDE * channel] & (most - 1)
    if feeds_sound(c, channel):
        length = FIFO_WORDS
    c.dma_left[channel] = length if length else most


@inlined
def disable(c: State, channel: int) -> None:
    c.io[DMA0CNT_H + DMA_STRIDE * channel] &= ~ENABLE
    c.dma_active &= ~(1 << channel)
    c.dma_start[channel] = NEVER


@inlined
def write_control(c: State, channel: int, value: int) -> None:
    was_enabled = control(c, channel) & ENABLE
    c.io[DMA0CNT_H + DMA_STRIDE * channel] = value
    if not value & ENABLE:
        disable(c, channel)
    elif not was_enabled:
        reach = ALL_ADDRESSES if channel else INTERNAL_ADDRESSES
        c.dma_source[channel] = _address(c, channel, DMA0SAD) & reach
        _load_destination(c, channel)
        _load_length(c, channel)
        if _timing(c, channel) == AT_ONCE:
            trigger(c, 1 << channel, c.cycle)


@inlined
def finish(c: State, channel: int) -> None:
    """End a transfer, and get ready for the next if the channel repeats."""
    settings = control(c, channel)
    c.dma_active &= ~(1 << channel)
    if settings & IRQ_ON:
        interrupts.request(c, interrupts.DMA0 << channel, c.cycle)
    if settings & REPEAT and _timing(c, channel) != AT_ONCE:
        _load_length(c, channel)
        if settings >> DESTINATION_SHIFT & 3 == RELOAD and not feeds_sound(c, channel):
            _load_destination(c, channel)
    else:
        disable(c, channel)
