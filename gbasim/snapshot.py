"""A machine's state and queued writes as bytes, and back."""

import numpy as np

from beamcore import snapshots
from beamcore.errors import InputError
from gbasim.clock import CYCLES_PER_FRAME, CYCLES_PER_LINE, HEIGHT, LINES
from gbasim.ppu.state import PROGRESS, SAVED, Field, State, power_on
from gbasim.writes import as_table, checked_rows

Arrays = dict[str, np.ndarray]

MACHINE = "GBA"
#: The name in a snapshot of each saved field. The format fixes these names.
ARRAY_NAMES = {name: name for name in SAVED} | {
    "dispcnt_latch": "samples",
    "tile_8bpp": "tile_deep",
    "fetch_step": "stage",
    "fetched": "read",
    "wait": "rest",
    "pending_wait": "rest_owed",
}


def pack(s: State, writes: np.ndarray) -> bytes:
    """The snapshot of a state, with its queued writes timed from now."""
    return snapshots.pack(MACHINE, to_arrays(s, writes))


def unpack(data: bytes) -> tuple[np.ndarray, np.ndarray]:
    """A snapshot's state and writes, with every value in the range that the kernels rely on."""
    return from_arrays(snapshots.unpack(MACHINE, data))


def to_arrays(s: State, writes: np.ndarray) -> Arrays:
    return {ARRAY_NAMES[name]: s[name] for name in SAVED} | {"writes": writes}


def fill(record: State, fields: dict[str, Field], names: dict[str, str], arrays: Arrays) -> None:
    """Set a record's fields from the arrays of their `names`, which must be within their limits."""
    for name, (kind, shape, limits) in fields.items():
        array = arrays.get(names[name])
        if not isinstance(array, np.ndarray) or array.dtype != kind or array.shape != shape:
            raise snapshots.damaged(names[name])
        if limits and not limits[0] <= array.min() <= array.max() <= limits[1]:
            raise snapshots.damaged(names[name])
        record[name] = array


def writes_in(arrays: Arrays, name: str) -> np.ndarray:
    try:
        return checked_rows(as_table(arrays[name], queued=0))
    except (KeyError, InputError):
        raise snapshots.damaged(name) from None


def from_arrays(arrays: Arrays) -> tuple[np.ndarray, np.ndarray]:
    state = power_on()
    s = state[0]
    fill(s, SAVED, ARRAY_NAMES, arrays)
    writes = writes_in(arrays, "writes")
    cycle = int(s["cycle"])
    s["line"] = cycle // CYCLES_PER_LINE % LINES
    s["frames"] = (cycle + (LINES - HEIGHT) * CYCLES_PER_LINE) // CYCLES_PER_FRAME
    for name in ("dot", *PROGRESS):
        s[name] = cycle % CYCLES_PER_LINE
    return state, writes
