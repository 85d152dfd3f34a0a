"""The scheduler: carries the beam through lines and frames, and applies queued writes on the way.

The queue's rows are cycle, address, value and width, sorted from `s.head` to `s.tail`. Row 0 is
kept free, so that an immediate write can always go in front.
"""

import numpy as np

from beamcore.jit import entry, inlined, kernel
from beamcore.jit.scalar import likely, unlikely
from beamcore.jit.simd import any_lane, load, load_as, ramp, splat, store, where
from gbasim.bus import (
    EVERYTHING,
    REGION_SHIFT,
    catch_up,
    finish_line,
    latch_line_start,
    measure,
    write,
    write_register,
)
from gbasim.clock import CYCLES_PER_LINE, HEIGHT, LINES
from gbasim.ppu.backgrounds import begin_background_line, end_background_line
from gbasim.ppu.sprites import index_entry
from gbasim.ppu.state import DISPSTAT, METER_COLUMNS, METER_ROWS, SPRITES, State
from gbasim.ppu.windows import begin_window_line
from gbasim.registers import IO, IO_SIZE, PALETTE
from gbasim.writes import ADDRESS, CYCLE, MAX_DELAY, REFUSED, VALUE, WIDTH

LATCHED_LINES = 4  # the length of `s.dispcnt_latch`
COLUMNS = 4
COLUMN_MIN = np.array([0, 0, -(1 << 31), 1])
COLUMN_MAX = np.array([MAX_DELAY, (1 << 32) - 1, (1 << 32) - 1, 4])


@inlined
def _next_line(s: State) -> None:
    if s.line < HEIGHT:
        end_background_line(s)
    s.early_match = s.io[DISPSTAT] >> 8 == s.line
    s.line = s.line + 1 if s.line < LINES - 1 else 0
    s.dot = s.backgrounds_done = s.sprites_done = s.windows_done = 0
    s.layers_done = s.colors_done = s.mosaic_x[0] = s.mosaic_x[1] = s.held_sprite = 0
    latch_line_start(s)
    begin_window_line(s)
    if s.line < HEIGHT:
        begin_background_line(s)
    elif s.line == HEIGHT:
        s.frames += 1
        if s.metering:
            for column in range(METER_COLUMNS):
                for row in range(METER_ROWS):
                    s.meters[s.frames & 1, column, row] = 0


@inlined
def _skip_blank_lines(s: State, quiet_cycles: int) -> int:
    """From the start of a line of V-blank, pass lines that have no write. Returns how many.

    Only the windows' flags remember such a line, if LATCHED_LINES more of them are run after it.
    """
    count = max(0, min(quiet_cycles // CYCLES_PER_LINE, LINES - 1 - s.line) - LATCHED_LINES)
    for _ in range(count):
        s.line += 1
        begin_window_line(s)
    return count


@inlined
def _is_palette(address: int) -> bool:
    return address >> REGION_SHIFT == PALETTE >> REGION_SHIFT


@inlined
def _field(queue: np.ndarray, row: int, column: int) -> int:
    """`queue[row, column]`, without a multiplication by the row's unknown length."""
    return load_as(queue, COLUMNS * row + column, np.int64)


@inlined
def _stable_until(queue: np.ndarray, row: int, tail: int, limit: int) -> int:
    """The cycle of the first write from `row` on that is not to the palette, or else `limit`."""
    while row < tail and _field(queue, row, CYCLE) < limit:
        if not _is_palette(_field(queue, row, ADDRESS)):
            return _field(queue, row, CYCLE)
        row += 1
    return limit


@kernel
def _land_writes(s: State, queue: np.ndarray, origin: int, stop: int) -> None:
    """Land the writes up to cycle `stop` of this line, which began at cycle `origin`."""
    head, tail = s.head, s.tail
    last, stable = origin + min(stop, CYCLES_PER_LINE - 1), origin - 1
    while head < tail and _field(queue, head, CYCLE) <= last:
        cycle, address = _field(queue, head, CYCLE), _field(queue, head, ADDRESS)
        value, width = _field(queue, head, VALUE), _field(queue, head, WIDTH)
        s.dot = cycle - origin
        if unlikely(s.metering != 0):
            measure(s, address, width)
        if likely(width == 2 and IO <= address < IO + IO_SIZE):
            write_register(s, (address - IO) >> 1, value & 0xFFFF)
        else:
            if _is_palette(address) and stable < cycle:
                stable = _stable_until(queue, head, tail, origin + stop)
            write(s, address, value, width, stable - origin)
        head += 1
    s.head = head


@entry
def run(
    state: np.ndarray, queue: np.ndarray, cycles: int, address: int, value: int, width: int
) -> None:
    """Apply one write, unless `width` is 0, then run every unit for `cycles` cycles."""
    s = state[0]
    if s.oam_loaded:
        s.oam_loaded = 0
        for sprite in range(SPRITES):
            index_entry(s, sprite)
    if width:
        s.head = head = s.head - 1
        queue[head, CYCLE], queue[head, ADDRESS] = s.cycle, address
        queue[head, VALUE], queue[head, WIDTH] = value, width
    origin = s.cycle - s.dot
    s.cycle += cycles
    while True:
        stop = min(s.cycle - origin, CYCLES_PER_LINE)
        if s.head < s.tail and _field(queue, s.head, CYCLE) <= origin + stop:
            _land_writes(s, queue, origin, stop)
        if stop < CYCLES_PER_LINE:
            break
        finish_line(s)
        _next_line(s)
        origin += CYCLES_PER_LINE
        if s.line >= HEIGHT:
            quiet_until = min(s.cycle, _field(queue, s.head, CYCLE)) if s.head < s.tail else s.cycle
            origin += CYCLES_PER_LINE * _skip_blank_lines(s, quiet_until - origin)
    s.dot = stop
    catch_up(s, EVERYTHING, stop)
    if s.head == s.tail:
        s.head = s.tail = 1


@entry
def enqueue(state: np.ndarray, queue: np.ndarray, rows: np.ndarray) -> int:
    """Merge rows into the queue, behind others of the same cycle. Returns the first one's delay.

    Rows that are invalid, are out of order or do not fit are all REFUSED.
    """
    s = state[0]
    count, tail, now = len(rows), s.tail, s.cycle
    if tail + count > len(queue):
        return REFUSED
    # Most rows come after all queued ones, so each is copied to the end while it is checked.
    least, greatest = load(COLUMN_MIN, 0, COLUMNS), load(COLUMN_MAX, 0, COLUMNS)
    offsets = where(ramp(np.int64, COLUMNS) == CYCLE, splat(now, np.int64, COLUMNS), 0)
    margins, invalid, previous = greatest, False, 0  # a margin is negative if out of range
    for n in range(count):
        row = load(rows, COLUMNS * n, COLUMNS)
        store(queue, COLUMNS * (tail + n), row + offsets)
        margins |= (row - least) | (greatest - row)
        invalid |= (_field(rows, n, CYCLE) < previous) | (_field(rows, n, WIDTH) == 3)
        previous = _field(rows, n, CYCLE)
    if invalid or any_lane(margins < 0):
        return REFUSED
    old = tail - 1
    if old >= s.head and queue[old, CYCLE] > queue[tail, CYCLE]:
        for n in range(count - 1, -1, -1):
            while old >= s.head and queue[old, CYCLE] > now + rows[n, CYCLE]:
                store(queue, COLUMNS * (old + n + 1), load(queue, COLUMNS * old, COLUMNS))
                old -= 1
            store(queue, COLUMNS * (old + n + 1), load(rows, COLUMNS * n, COLUMNS) + offsets)
    s.tail += count
    return rows[0, CYCLE]
