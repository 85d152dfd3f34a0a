"""The kernel of `masked`: it draws a screen, counts the Z80's time, and lists the writes.

A stencil is given as a row of a table. A screen is a flat array of lines.
"""

import numpy as np

from beamcore.jit import entry, inlined, kernel
from beamcore.jit.raw import array_at
from beamcore.jit.simd import any_lane, load, splat, store, where
from cpcsim.bus import KIND, TARGET, TIME, VALUE
from cpcsim.hardware import BLOCK_BYTES, RAM, SCREEN, SCREEN_COLUMNS, SCREEN_LINES

# Microseconds, within 10% of what the exported routine takes: see exporters/masked.asm.
SPRITE_COST, LINE_COST, COPY_COST, MASK_COST = 150, 10, 5, 13
SCREEN_BYTES = SCREEN_LINES * SCREEN_COLUMNS
ROW_LINES = 8

ADDRESS, LINES, COLUMNS, COLUMN, LINE = range(5)  # of any stencil
REDRAWN = 5  # of a stamp: set by the kernel
REPEATS_ACROSS, REPEATS_DOWN = 5, 6  # of scenery
UNDER, DRAWN, DIRTY = range(3)  # the screens
_LANES = 16  # a line is a whole number of these


@inlined
def _line_address(line: int) -> int:
    return SCREEN + line % ROW_LINES * BLOCK_BYTES + line // ROW_LINES * SCREEN_COLUMNS


@inlined
def _clip(row: np.ndarray, column: int, line: int) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of what shows of a stencil at a place."""
    left, top = max(0, column), max(0, line)
    right, bottom = min(SCREEN_COLUMNS, column + row[COLUMNS]), min(SCREEN_LINES, line + row[LINES])
    return left, top, max(left, right), max(top, bottom)


@kernel
def _blit(screen: np.ndarray, row: np.ndarray, column: int, line: int) -> None:
    size = row[LINES] * row[COLUMNS]
    data = array_at(row[ADDRESS], (size,), np.uint8)
    keep = array_at(row[ADDRESS] + size, (size,), np.uint8)
    left, top, right, bottom = _clip(row, column, line)
    width = right - left
    for y in range(top, bottom):
        to, at = y * SCREEN_COLUMNS + left, (y - line) * row[COLUMNS] + left - column
        if width < _LANES:
            for x in range(width):
                byte, source = np.uint64(to + x), np.uint64(at + x)
                screen[byte] = screen[byte] & keep[source] | data[source]
            continue
        for start in range(0, width, _LANES):
            x = min(start, width - _LANES)  # drawing a byte twice does no harm
            kept = load(screen, to + x, _LANES) & load(keep, at + x, _LANES)
            store(screen, to + x, kept | load(data, at + x, _LANES))


@inlined
def _clear(screen: np.ndarray) -> None:
    for at in range(0, SCREEN_BYTES, 64):
        store(screen, at, splat(0, np.uint8, 64))


@inlined
def _draw_scenery(screen: np.ndarray, scenery: np.ndarray) -> None:
    _clear(screen)
    for row in scenery:
        right = SCREEN_COLUMNS if row[REPEATS_ACROSS] else row[COLUMN] + 1
        bottom = SCREEN_LINES if row[REPEATS_DOWN] else row[LINE] + 1
        for line in range(row[LINE], bottom, row[LINES]):
            for column in range(row[COLUMN], right, row[COLUMNS]):
                _blit(screen, row, column, line)


@inlined
def _adopt_changes(ram: np.ndarray, under: np.ndarray, drawn: np.ndarray) -> None:
    """Make what anyone else has drawn part of `under`."""
    for line in range(SCREEN_LINES):
        for x in range(0, SCREEN_COLUMNS, _LANES):
            now, at = load(ram, _line_address(line) + x, _LANES), line * SCREEN_COLUMNS + x
            store(under, at, where(now != load(drawn, at, _LANES), now, load(under, at, _LANES)))


@inlined
def _take_scenery(under: np.ndarray, scenery: np.ndarray, dirty: np.ndarray) -> int:
    """Copy new scenery, and mark the bytes that differ. Returns how many do."""
    count = 0
    for at in range(SCREEN_BYTES):
        differs = scenery[at] != under[at]
        dirty[at], under[at] = differs, scenery[at]
        count += differs
    return count


@kernel
def _mark_changed(stamps: np.ndarray, others: np.ndarray, dirty: np.ndarray) -> None:
    """Mark the stamps that are not among the others, and their bytes."""
    for stamp in stamps:
        stamp[REDRAWN] = True
        for other in others:
            same_place = stamp[COLUMN] == other[COLUMN] and stamp[LINE] == other[LINE]
            if same_place and stamp[ADDRESS] == other[ADDRESS]:
                stamp[REDRAWN] = False
                break
        if stamp[REDRAWN]:
            left, top, right, bottom = _clip(stamp, stamp[COLUMN], stamp[LINE])
            for y in range(top, bottom):
                for x in range(left, right):
                    dirty[np.uint64(y * SCREEN_COLUMNS + x)] = True


@inlined
def _any_in(dirty: np.ndarray, box: tuple[int, int, int, int]) -> bool:
    left, top, right, bottom = box
    for y in range(top, bottom):
        for x in range(left, right):
            if dirty[np.uint64(y * SCREEN_COLUMNS + x)]:
                return True
    return False


@kernel
def _cost(stamps: np.ndarray, dirty: np.ndarray, passes: int, per_byte: int) -> int:
    """The time to go over the stamps that changed or that lie on a change."""
    cost = 0
    for stamp in stamps:
        box = _clip(stamp, stamp[COLUMN], stamp[LINE])
        if stamp[REDRAWN] or _any_in(dirty, box):
            stamp[REDRAWN] = True
            columns, lines = box[2] - box[0], box[3] - box[1]
            cost += passes * (SPRITE_COST + lines * LINE_COST) + lines * columns * per_byte
    return cost


@inlined
def _list_changes(ram: np.ndarray, drawn: np.ndarray, writes: np.ndarray) -> int:
    """Make a write of each byte that differs, from the top down. `writes` has a row to spare."""
    count = 0
    for line in range(SCREEN_LINES):
        for x in range(0, SCREEN_COLUMNS, _LANES):
            address, at = _line_address(line) + x, line * SCREEN_COLUMNS + x
            if any_lane(load(ram, address, _LANES) != load(drawn, at, _LANES)):
                for lane in range(_LANES):
                    row, value = np.uint64(count), drawn[np.uint64(at + lane)]
                    writes[row, TARGET], writes[row, VALUE] = address + lane, value
                    count += value != ram[np.uint64(address + lane)]
    return count


@inlined
def _spread(writes: np.ndarray, count: int, length: int) -> None:
    """Time write n at (n + 1) * length // count, without a division for each."""
    step, remainder = length // max(1, count), length % max(1, count)
    time = owed = 0
    for row in range(count):
        owed += remainder
        carry = owed >= count
        time, owed = time + step + carry, owed - count if carry else owed
        writes[row, TIME], writes[row, KIND] = time, RAM


@entry
def compose(
    ram: np.ndarray,
    screens: np.ndarray,
    has_scenery: bool,
    scenery: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
    pace: float,
    writes: np.ndarray,
) -> tuple[int, int]:
    """Replace the old stamps by the new. Returns the number of writes and the cycles taken."""
    under, drawn, dirty = screens[UNDER], screens[DRAWN], screens[DIRTY]
    _adopt_changes(ram, under, drawn)
    if has_scenery:
        _draw_scenery(drawn, scenery)
        cost = COPY_COST * _take_scenery(under, drawn, dirty)
    else:
        cost = 0
        _clear(dirty)
        for at in range(0, SCREEN_BYTES, 64):
            store(drawn, at, load(under, at, 64))
    _mark_changed(old, new, dirty)
    _mark_changed(new, old, dirty)
    cost += _cost(old, dirty, 1, COPY_COST) + _cost(new, dirty, 2, COPY_COST + MASK_COST)
    for stamp in new:
        _blit(drawn, stamp, stamp[COLUMN], stamp[LINE])
    count, length = _list_changes(ram, drawn, writes), int(cost * pace + 0.5)
    _spread(writes, count, length)
    return count, length
