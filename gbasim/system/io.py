"""The I/O registers, a halfword at a time: which bits read back, and which unit a write goes to.

The map is GBATEK's. Not modelled: the undocumented memory control register at 0x0400_0800.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from gbasim import registers as reg
from gbasim.ppu.state import DISPCNT, DISPSTAT, REGISTERS, VCOUNT
from gbasim.system import (
    beam,
    contention,
    dma_channels,
    events,
    interrupts,
    keypad,
    serial,
    sound,
    timers,
    trace,
    waits,
)
from gbasim.system import ports as port
from gbasim.system.state import BIOS_SIZE, HALTED, IO_SIZE, STOPPED, State

OPEN_BUS = -1  # what a write-only or unused register reads as
STOP_REQUEST = 0x8000  # in HALTCNT, as the high byte of POSTFLG
WAITCNT_WRITABLE = 0x5FFF


def _readable_bits() -> np.ndarray:
    bits = np.full(IO_SIZE // 2, OPEN_BUS, np.int64)
    for address, mask in reg.READABLE.items():
        bits[(address - reg.IO) // 2] = mask
    rows = {
        0x060: [0x007F, 0xFFC0, 0x4000, 0, 0xFFC0, 0, 0x4000, 0],  # the tone channels
        0x070: [0x00E0, 0xE000, 0x4000, 0, 0xFF00, 0, 0x40FF, 0],  # wave and noise
        0x080: [0xFF77, 0x770F, 0x008F, 0, 0xC3FE, 0],  # the mixer
        0x090: [0xFFFF] * 8,  # wave RAM
        **{0x0B8 + 12 * channel: [0, 0xF7E0] for channel in range(3)},
        0x0DC: [0, 0xFFE0],  # DMA 3
        0x100: [0xFFFF, 0x00C7] * 4,  # the timers
        0x120: [0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF, 0x7F8F, 0xFFFF],  # the serial port
        0x130: [0x03FF, 0xC3FF, 0xC1FF, 0],  # KEYINPUT, KEYCNT and RCNT
        0x140: [0x0040, 0],  # the JOY Bus
        0x150: [0] * 6,
        0x200: [0x3FFF, 0x3FFF, WAITCNT_WRITABLE, 0, 0x0001, 0],  # IE, IF, WAITCNT and IME
        0x300: [0x0001, 0],  # POSTFLG
    }
    for offset, masks in rows.items():
        bits[offset // 2 :][: len(masks)] = masks
    return bits


READABLE_BITS = _readable_bits()


@kernel
def read(c: State, index: int) -> int:
    """A register as it reads now, or OPEN_BUS."""
    if index == VCOUNT:
        c.stable_until = min(c.stable_until, beam.next_line(c.cycle))
        return beam.line_at(c.cycle)
    if index == DISPSTAT:
        c.stable_until = min(c.stable_until, beam.next_status(c.cycle))
        return beam.status(c)
    if index >= IO_SIZE // 2 or READABLE_BITS[index] == OPEN_BUS:
        return OPEN_BUS
    value = c.io[index]
    if port.TM0CNT_L <= index < port.TIMERS_END and index % port.TIMER_STRIDE == 0:
        c.stable_until = 0
        value = timers.counter(c, (index - port.TM0CNT_L) // port.TIMER_STRIDE, c.cycle)
    elif index == port.IF:
        value = c.irq_flags
    elif index == port.SOUNDCNT_X:
        c.stable_until = 0
        value = sound.read_status(c)
    elif port.WAVE_RAM <= index < port.FIFO_A:
        value = sound.read_wave(c, index)
    return value & READABLE_BITS[index]


@inlined
def _write_power(c: State, value: int, mask: int) -> None:
    """POSTFLG and HALTCNT, which only the BIOS may write."""
    if c.r[15] < BIOS_SIZE:
        c.io[port.POSTFLG] |= value & mask & 1
        if mask & STOP_REQUEST:
            c.halted = STOPPED if value & STOP_REQUEST else HALTED
            trace.note(c, events.HALT, 0, 0, 0)
            c.cycle += 1
            c.next_event = 0


@kernel
def write(c: State, index: int, value: int, mask: int) -> None:
    """Write the bits of `mask`. The caller tells the picture unit, and then reschedules."""
    if index >= IO_SIZE // 2:
        return
    merged = c.io[index] & ~mask | value & mask
    if index == DISPSTAT:
        beam.write_status(c, merged)
    elif index < REGISTERS:
        if index == DISPCNT:
            contention.before_dispcnt_write(c)
        c.io[index] = merged
    elif port.SOUND1CNT_L <= index < port.SOUND_END:
        sound.write(c, index, value, mask)
    elif port.DMA0SAD <= index < port.DMA_END and (index - port.DMA0CNT_H) % port.DMA_STRIDE == 0:
        dma_channels.write_control(c, (index - port.DMA0SAD) // port.DMA_STRIDE, merged)
        beam.plan(c, c.cycle)
    elif port.TM0CNT_L <= index < port.TIMERS_END:
        timers.write(c, index, merged)
    elif index in (port.IE, port.IF, port.IME):
        interrupts.write(c, index, value, mask)
    elif index == port.SIOCNT:
        serial.write_control(c, merged)
    elif index == port.POSTFLG:
        _write_power(c, value, mask)
    elif index != port.KEYINPUT:
        c.io[index] = merged
        if index == port.KEYCNT:
            keypad.check_interrupt(c)
        elif index == port.WAITCNT:
            waits.configure(c)
            c.prefetch_address = waits.NO_PREFETCH
