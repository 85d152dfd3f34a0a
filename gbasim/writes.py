"""Tables of timed writes: checking them, and making them from a value per line."""

from math import prod

import numpy as np
from numpy.typing import ArrayLike

from beamcore.errors import InputError
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HBLANK_START, HEIGHT

CYCLE, ADDRESS, VALUE, WIDTH = range(4)
REFUSED = -1  # what `scheduler.enqueue` returns for rows that it cannot queue

MAX_QUEUED_WRITES = 1 << 21
MAX_DELAY = 1 << 48  # cycles: half a year

_KEPT_TABLES = 32
_INT64 = np.dtype(np.int64)
_LINES = f"Give an integer, or a row of integers, for each of 1 to {HEIGHT} lines."
_ROWS = "Give rows of four integers: cycles from now, address, value and width."


def check_write(address: int, value: int, width: int, place: str = "") -> None:
    """Refuse a write that no bus could carry."""
    if width not in (1, 2, 4):
        raise InputError(f"the width is {width}", place=place, fix="Use 1, 2 or 4 bytes.")
    if not 0 <= address < 1 << 32:
        fix = "Use one from gbasim.registers."
        raise InputError(f"the address {address:#x} is off the 32-bit bus", place=place, fix=fix)
    if not -(1 << 31) <= value < 1 << 32:
        fix = "Split it into several writes."
        raise InputError(f"the value {value:#x} has more than 32 bits", place=place, fix=fix)


def _integers(values: ArrayLike, what: str, fix: str) -> np.ndarray:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {what} differ in length", fix=fix) from None
    if array.dtype == _INT64 and array.flags.carray:  # as the kernels were compiled for
        return array
    if array.size and array.dtype.kind not in "iu":
        raise InputError(f"{what} are {array.dtype.name}, not integers", fix=fix)
    if array.dtype == np.uint64:  # so that a huge one is refused, not wrapped
        array = np.minimum(array, np.iinfo(np.int64).max)
    return array.astype(np.int64, "C")


def as_table(writes: ArrayLike, queued: int) -> np.ndarray:
    """Writes as an int64 table, if they fit behind `queued` others."""
    rows = _integers(writes, "the writes", _ROWS)
    if rows.size == 0:
        return rows.reshape(0, 4)
    if rows.ndim != 2 or rows.shape[1] != 4:
        raise InputError(f"the writes have the shape {rows.shape}", fix=_ROWS)
    if queued + len(rows) > MAX_QUEUED_WRITES:
        raise InputError(
            f"{queued + len(rows):,} writes would be queued, "
            f"and the limit is {MAX_QUEUED_WRITES:,}",
            fix="Schedule fewer frames ahead.",
        )
    return rows


def checked_rows(rows: np.ndarray) -> np.ndarray:
    """A table in the order of its cycles, if every row is valid."""
    delay, address, value, width = rows.T
    bad = (delay < 0) | (delay > MAX_DELAY) | ((width != 1) & (width != 2) & (width != 4))
    bad |= (address >> 32 != 0) | (value < -(1 << 31)) | (value >= 1 << 32)
    if bad.any():
        row = int(bad.argmax())
        place = f"row {row} of the writes"
        check_write(int(address[row]), int(value[row]), int(width[row]), place)
        raise InputError(
            f"it is {delay[row]:,} cycles from now", place=place, fix=f"Use 0 to {MAX_DELAY:,}."
        )
    return rows[np.argsort(delay, kind="stable")]


class LineTables:
    """Makes tables from a value per line. A scene fills in the same few in every frame."""

    def __init__(self) -> None:
        # Each with a view of its values, and their mask
        self._kept: dict[tuple, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return LineTables, ()

    def fill(self, cycle: int, address: int, values: ArrayLike, width: int) -> np.ndarray:
        """Writes that land `values[n]` in the H-blank before line n of the next picture.

        They are valid until the next call.
        """
        given = _integers(values, "the values", _LINES)
        key = cycle % CYCLES_PER_FRAME, address, width, given.shape
        if (kept := self._kept.get(key)) is None:
            if len(self._kept) == _KEPT_TABLES:
                self._kept.clear()
            rows, mask = _line_rows(*key), np.array((1 << 8 * width) - 1, np.int64)
            kept = self._kept[key] = rows, rows[:, VALUE].reshape(given.shape), mask
        rows, column, mask = kept
        np.bitwise_and(given, mask, column)
        return rows


def _line_rows(cycle: int, address: int, width: int, shape: tuple[int, ...]) -> np.ndarray:
    """A line table without its values."""
    check_write(address, 0, width)
    if len(shape) not in (1, 2) or shape[0] > HEIGHT or 0 in shape:
        raise InputError(f"the values have the shape {shape}", fix=_LINES)
    lines, columns = shape[0], prod(shape[1:])
    first = -cycle % CYCLES_PER_FRAME - CYCLES_PER_LINE + HBLANK_START
    rows = np.empty((lines, columns, 4), np.int64)
    rows[..., CYCLE] = np.maximum(0, first + CYCLES_PER_LINE * np.arange(lines))[:, None]
    rows[..., ADDRESS] = address + width * np.arange(columns)
    rows[..., WIDTH] = width
    return rows.reshape(-1, 4)
