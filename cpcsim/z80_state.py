"""The Z80's state. The machine holds it, so that snapshots need none of the processor's code."""

from typing import Any

import numpy as np

from cpcsim.video.state import MAX_CYCLE

Cpu = Any  # one element of an array of CPU, as Numba sees it

# Indices in `registers`. The first eight are as opcodes number them, with F in the place of (HL).
B, C, D, E, H, L, F, A, IXH, IXL, IYH, IYL = range(12)
ALTERNATE = 12  # added to one of the first eight

# Values of `previous`: what the last instruction means for an interrupt that comes now.
ORDINARY, COPIED_IFF2, DEFERS_INTERRUPT = range(3)

# What a snapshot holds. name: (count, highest value, value at power-on)
SAVED: dict[str, tuple[int, int, Any]] = {
    "registers": (20, 0xFF, 0),
    "sp": (1, 0xFFFF, 0xC000),
    "pc": (1, 0xFFFF, 0),
    "memptr": (1, 0xFFFF, 0),  # the internal address latch, also called WZ
    "q": (1, 0xFF, 0),  # the flags if the last instruction set them, else 0
    "i": (1, 0xFF, 0),
    "refreshes": (1, 4 * MAX_CYCLE, 0),  # its low seven bits are R's
    "r_bit_7": (1, 0x80, 0),
    "im": (1, 2, 1),
    "iff1": (1, 1, 0),
    "iff2": (1, 1, 0),
    "halted": (1, 1, 0),
    "previous": (1, DEFERS_INTERRUPT, ORDINARY),
    "halted_cycles": (1, MAX_CYCLE, 0),
    "clock": (1, 4 * MAX_CYCLE + 64, 0),  # in T-states, four to the microsecond
}

_WORKING = (
    "last_pc",
    "stop",
    "until",
    "due",  # the T-state from which the video must catch up, whatever the processor does
    "limit",  # `due`, or 0 once something has happened that the main loop must look at
    "interrupt",  # the Gate Array's request
    # The video may read these bytes of each 2 KB block, in the banks of this mask, before `due`.
    *("watched_start", "watched_bytes", "watched_banks"),
    # Changes to the screen's bank are logged while `log_rows` is not 0.
    *("screen_bank", "log", "log_rows", "log_count"),
    # `cpu.trace` is written while `trace_rows` is not 0, with the writes to the banks of this mask.
    *("trace", "trace_rows", "trace_count", "traced_banks"),
    "logged_banks",  # a mask of those that either of the two wants
    # What the disc controller's two ports read (a status of 0 if nothing serves them), and the
    # byte that was written to it, or -1 after a read.
    *("disc_status", "disc_data", "disc_written"),
    # Addresses of arrays, and of the video's kernel.
    *("memory", "chips", "canvas", "queue", "queue_rows", "run_video"),
)
CPU = np.dtype(
    [(name, np.int64, (count,) if count > 1 else ()) for name, (count, *_) in SAVED.items()]
    + [(name, np.int64) for name in _WORKING]
    # For each quarter of the address space, what to add to an address to index the memory.
    + [("read_offsets", np.int64, (4,)), ("write_offsets", np.int64, (4,))],
    align=True,
)


def power_on() -> np.ndarray:
    state = np.zeros(1, CPU)
    for name, (_, _, value) in SAVED.items():
        state[name] = value
    return state


def word_index(name: str) -> int:
    """Where a field is when the record is viewed as int64, which Python reads much faster."""
    assert CPU.fields is not None
    return CPU.fields[name][1] // 8
