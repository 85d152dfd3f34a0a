"""All of the console but the picture unit, as one NumPy record that every kernel takes as `c`.

Each field that a snapshot keeps states the range of its values here. The kernels stay in bounds
for any values in those ranges, in any combination.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from gbasim import registers as reg
from gbasim.ppu.state import Field

State: TypeAlias = Any  # a record of STATE

# The regions of the address space, by an address's top byte. The ROM has six, in three pairs.
REGION_SHIFT = 24
BIOS_REGION, EWRAM_REGION, IWRAM_REGION, IO_REGION = 0, 2, 3, 4
PALETTE_REGION, VRAM_REGION, OAM_REGION = 5, 6, 7
ROM_REGION, EEPROM_REGION, SAVE_REGION, REGIONS = 8, 13, 14, 16

BIOS_SIZE = 0x4000
EWRAM_SIZE = 0x4_0000
IWRAM_SIZE = 0x8000
IO_SIZE = 0x400
ROM_SIZE = 0x200_0000
SAVE_SIZE = 0x2_0000
LOG_LINE_SIZE, LOG_SIZE = 0x100, 0x2_0000

WORD = 0xFFFF_FFFF
NEVER = 1 << 62  # the cycle of an event that is not coming
FIFO_SIZE = 32
QUEUE_ROWS = 1 << 17  # of the picture unit's queue: it takes the longest DMA whole

RUNNING, HALTED, STOPPED = range(3)  # `c.halted`
STEP, READ, WRITE, READ_CPSR, RESET, RESUME = range(6)  # what Python asks of the scheduler


def number(low: int, high: int, *shape: int) -> Field:
    return Field(np.int64, shape, (low, high))


def flag(*shape: int) -> Field:
    return number(0, 1, *shape)


def word(*shape: int) -> Field:
    return number(0, WORD, *shape)


def time(*shape: int) -> Field:
    return number(0, NEVER, *shape)


def memory(size: int) -> Field:
    return Field(np.uint8, (size,))


_PROCESSOR = {
    "r": word(16),  # while an instruction runs, r[15] is two instructions ahead of it
    "thumb": flag(),
    "pipeline": word(2),  # the opcodes that have been fetched and have not run
    "sequential": flag(),  # the next fetch follows on from the last access
    # The rest of the CPSR; cpu/alu.py explains the flags
    "negative": word(),
    "nonzero": word(),
    "carry": flag(),
    "overflow": word(),
    "mode": number(0, 31),
    "irq_disabled": flag(),
    "fiq_disabled": flag(),
    "banked": word(6, 7),  # r8 to r14, by bank
    "spsr": word(6),
}

_CARTRIDGE = {
    "save": memory(SAVE_SIZE),
    "save_kind": number(0, 3),  # which chip: see cartridge/chips.py
    "save_changed": flag(),
    "flash_unlocked": number(0, 2),  # how many of the two writes that precede a command have come
    "flash_command": number(0, 0xFF),  # one that waits for more writes
    "flash_shows_id": flag(),
    "flash_bank": flag(),
    "eeprom_size": number(0, 0x2000),  # 0 until a request shows it
    "eeprom_request": Field(np.uint8, (128,), (0, 1)),  # the bits received
    "eeprom_received": number(0, 127),
    "eeprom_block": number(0, 0x3FF),
    "eeprom_unread": number(0, 68),  # bits of the reply
    "eeprom_ready_at": time(),
}

_SYSTEM = {
    "cycle": time(),
    "step_end": time(),
    "halted": number(RUNNING, STOPPED),
    "prefetch_address": word(),
    "prefetch_ready": time(),
    "irq_line": flag(),  # an interrupt is asked of the processor
    "bios_latch": word(),  # the last word fetched from the BIOS
    "dispcnt_written": time(),
    "dispcnt_latch": number(0, 0xFFFF, 4),  # by line modulo 4, for lines before that write
    "buttons": number(0, 0x3FF),
    "io": number(0, 0xFFFF, IO_SIZE // 2),  # as written
    "log_on": flag(),
    "log_line": memory(LOG_LINE_SIZE),
    "iwram": memory(IWRAM_SIZE),
    "ewram": memory(EWRAM_SIZE),
    # The processor's copy of video memory, which the picture unit's follows through its queue
    "palette": memory(reg.PALETTE_SIZE),
    "oam": memory(reg.OAM_SIZE),
    "vram": memory(reg.VRAM_SIZE),
}

# The cycle of each unit's next event
DUE = {
    **dict.fromkeys(("irq_due", "beam_due", "serial_due"), time()),
    **dict.fromkeys(("dma_due", "timers_due", "timer_write_due"), time()),
    **dict.fromkeys(("dma_start", "timer_overflow"), time(4)),
}

_INTERRUPTS = {
    "irq_enabled": number(0, 0xFFFF),  # IE, IF and IME, a cycle behind `io`
    "irq_flags": number(0, 0xFFFF),
    "irq_master": flag(),
    "irq_raised": number(0, 0xFFFF),  # IE & IF, a cycle later still
    "irq_next_line": flag(),
}

_DMA = {
    "dma_active": number(0, 15),  # a bit for each channel that wants the bus
    "dma_running": flag(),  # DMA has the bus
    "dma_channel": number(0, 3),
    "dma_burst": word(),  # the ROM address that the Game Pak has counted up to, or 0
    "dma_end": time(),  # when the processor last got the bus back
    "dma_bus": word(),  # the last value that any channel read
    "dma_latch": word(4),  # and that each did
    "dma_source": word(4),
    "dma_destination": word(4),
    "dma_left": number(0, 0x1_0000, 4),
    "video_dma_on": flag(),
}

_TIMERS = {
    "timer_control": number(0, 0xFFFF, 4),  # these two are a cycle behind `io`
    "timer_reload": number(0, 0xFFFF, 4),
    "timer_count": number(0, 0xFFFF, 4),  # in cycle `timer_since`
    "timer_since": time(4),
}

_SOUND = {
    "fifo": Field(np.uint8, (2, FIFO_SIZE)),
    "fifo_head": number(0, FIFO_SIZE - 1, 2),
    "fifo_count": number(0, FIFO_SIZE, 2),
    "fifo_sample": number(0, 0xFF, 2),  # the one that is playing
    "wave": number(0, 0xFFFF, 16),  # both banks
    "tone_end": time(4),  # when each channel's length runs out
}

SAVED = _PROCESSOR | _SYSTEM | DUE | _INTERRUPTS | _DMA | _TIMERS | _SOUND | _CARTRIDGE

# Set by `Console`, or worked out from the saved fields.
_DERIVED = {
    "next_event": time(),  # the processor runs until this cycle
    "next_due": time(),  # the earliest of DUE
    "next_sync": time(),  # from this cycle, an access must first look for events and DMA
    "stable_until": time(),  # the registers that have been read keep their values until then
    "video_changed": time(),  # the last write that made a difference to the picture unit
    "ppu_address": Field(np.int64),  # of the picture unit's state, its queue and its kernel
    "queue_address": Field(np.int64),
    "ppu_kernel": Field(np.int64),
    "waits16": number(1, 32, 2, REGIONS),  # an access's cycles, by `sequential` and region
    "waits32": number(1, 32, 2, REGIONS),
    "rom_address": Field(np.int64),
    "rom_size": Field(np.int64),  # a multiple of four
    "eeprom_start": Field(np.int64),  # the EEPROM answers from here to 0x0DFF_FFFF; 0 if none
    "bios": memory(BIOS_SIZE),
    "log": memory(LOG_SIZE),  # a ring of the debug log's lines that nobody has taken yet
    "log_length": Field(np.int64),
}

# The code window of fetch.py, and what cpu/polling.py knows of the loop that it watches
_SHORT_CUTS = {
    **dict.fromkeys(("code_start", "code_size", "code_host", "code_kind"), Field(np.int64)),
    **dict.fromkeys(("loop_countdown", "loop_start", "loop_prefetch_ready"), Field(np.int64)),
    "code_cycles": number(1, 32, 2, 2),  # of a fetch: a halfword's and a word's, by `sequential`
    "loop_registers": word(16),
    "loop_other_state": word(7),
    "changed_bits": word(),
    "skipped_cycles": time(),
}

# The event log, which is off until `Console.start_trace`.
_TRACE = {"tracing": flag(), "event_count": Field(np.int64), "events_address": Field(np.int64)}

# The log of steps.py, which is on inside `Console.log_steps`.
_STEPS = {"stepping": flag(), "step_count": Field(np.int64), "steps_address": Field(np.int64)}

# The log of sound_log.py. Its address is 0 until `Console.start_sound`.
_SOUND_LOG = dict.fromkeys(("sound_log_rows", "sound_log_address"), Field(np.int64))

# Small fields come first, so that the busiest fields share a few cache lines.
_FIELDS = sorted(
    (SAVED | _DERIVED | _SHORT_CUTS | _TRACE | _STEPS | _SOUND_LOG).items(),
    key=lambda item: math.prod(item[1].shape),
)
STATE = np.dtype([(name, field.kind, field.shape) for name, field in _FIELDS], align=True)


def power_on() -> np.ndarray:
    """An array of one record, all clear and with no event to come."""
    state = np.zeros(1, STATE)
    for name in (*DUE, "dma_end"):
        state[name] = NEVER
    return state
