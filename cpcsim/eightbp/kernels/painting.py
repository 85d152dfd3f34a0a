"""The kernel that turns images into timed writes, and the rules for mixing them with the screen.

A painting kernel applies the queued writes, and changes RAM as it goes, so that a sprite sees the
ones under it. Its rows hold the bytes that it replaced: undoing them restores RAM and leaves the
writes to queue.
"""

import numpy as np

from beamcore.jit import entry, inlined
from cpcsim.bus import KIND, TARGET, TIME, VALUE
from cpcsim.eightbp.kernels.strokes import (
    BACKGROUND,
    BYTE_TIME,
    DEEP,
    LEFT,
    LINE_TIME,
    LINES,
    MIRRORED,
    MIXED,
    MODE_1,
    OLDER,
    RULE,
    RULES,
    SOURCE,
    START,
    STRIDE,
    TOP,
    WIDTH,
)
from cpcsim.hardware import BLOCK_BYTES, RAM, SCREEN, SCREEN_COLUMNS, pack_pixels, unpack_pixels

_LEFT_PIXEL, _RIGHT_PIXEL, _LOW_BITS = 0xAA, 0x55, 0xC0  # of a mode 0 byte
_BYTES = np.arange(256)[:, None]
_MIRRORS = [pack_pixels(unpack_pixels(_BYTES, mode)[:, ::-1], mode)[:, 0] for mode in (0, 1)]


def _mix(rule: int) -> tuple[np.ndarray, np.ndarray]:
    """For each byte of an image: the screen's bits to keep, and the bits to set."""
    source = _MIRRORS[bool(rule & MODE_1)] if rule & MIRRORED else _BYTES[:, 0]
    if not rule & MIXED:
        return np.zeros(256), source
    if rule & MODE_1 and rule & OLDER:
        # Odd pens are see-through. Not modelled: each version's bugs with a byte's left pixel.
        return 0xF0 | source >> 4, source & 0x0F
    if rule & MODE_1:
        erases = (source != 0) & (source & 0x0F == 0)
        return np.where(erases, 0, 0xF0), source & 0x0F
    background_bits = 0xCC if rule & DEEP else _LOW_BITS
    if rule & BACKGROUND:
        return np.full(256, 0xFF ^ background_bits), source
    # A bug in the library: a clear right pixel may let the screen into the left one too.
    right_clear = 0xFF if rule & (MIRRORED | OLDER) else background_bits | _RIGHT_PIXEL
    clear = source >> 6  # a pixel with an odd pen is see-through
    keep = np.array([background_bits, right_clear, background_bits | _LEFT_PIXEL, 0xFF])[clear]
    return keep, np.where(clear == 3, 0, source & (0xFF ^ _LOW_BITS))


KEEP, SET = np.array(list(zip(*map(_mix, range(RULES)), strict=True)), np.uint8)


@inlined
def screen_address(y: int, x: int) -> int:
    return (SCREEN + (y & 7) * BLOCK_BYTES + (y >> 3) * SCREEN_COLUMNS + x) & 0xFFFF


@inlined
def write(ram: np.ndarray, row: np.ndarray, time: float, address: int, byte: int) -> None:
    at = np.uint64(address)
    row[TIME], row[TARGET], row[VALUE], row[KIND] = int(time), address, ram[at], RAM
    ram[at] = byte


@inlined
def _exchange(ram: np.ndarray, row: np.ndarray) -> None:
    if row[KIND] == RAM:
        at = np.uint64(row[TARGET])
        ram[at], row[VALUE] = row[VALUE], ram[at]


@inlined
def apply(ram: np.ndarray, queued: np.ndarray, now: int) -> int:
    """Make RAM as it will be at a cycle. Returns how many rows to undo."""
    count = 0
    while count < len(queued) and queued[np.uint64(count), TIME] <= now:
        _exchange(ram, queued[np.uint64(count)])
        count += 1
    return count


@inlined
def undo(ram: np.ndarray, rows: np.ndarray, count: int) -> None:
    for row in range(count - 1, -1, -1):
        _exchange(ram, rows[np.uint64(row)])


@entry
def paint(
    ram: np.ndarray, queued: np.ndarray, now: int, rows: np.ndarray, pace: float,
    strokes: np.ndarray, stroke_count: int,
) -> int:  # fmt: skip
    """Paint strokes, with a row for each of their bytes. `pace` turns their times into cycles."""
    applied, count = apply(ram, queued, now), 0
    for i in range(stroke_count):
        stroke = strokes[i]
        rule, width = int(stroke[RULE]), int(stroke[WIDTH])
        keep, bits = KEEP[rule], SET[rule]
        direction = -1 if rule & MIRRORED else 1
        time, line_time = stroke[START] * pace, stroke[LINE_TIME] * pace
        byte_time = stroke[BYTE_TIME] * pace
        for line in range(int(stroke[LINES])):
            source = int(stroke[SOURCE]) + line * int(stroke[STRIDE])
            left = screen_address(int(stroke[TOP]) + line, int(stroke[LEFT]))
            for column in range(width):
                byte = ram[np.uint64((source + direction * column) & 0xFFFF)]
                address = (left + column) & 0xFFFF
                mixed = ram[np.uint64(address)] & keep[byte] | bits[byte]
                time += byte_time
                write(ram, rows[np.uint64(count)], time, address, mixed)
                count += 1
            time += line_time
    undo(ram, rows, count)
    undo(ram, queued, applied)
    return count
