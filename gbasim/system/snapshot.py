"""A console's snapshot: the picture unit's, as a scene has it, with the rest of the console added.

It has the ROM's hash, and neither the ROM nor the BIOS.
"""

from typing import NamedTuple

import numpy as np

from beamcore import snapshots
from beamcore.errors import InputError
from gbasim import snapshot
from gbasim.system.state import DUE, QUEUE_ROWS, SAVED, State

ARRAY_NAMES = {name: f"console_{name}" for name in SAVED}
MAX_OVERSHOOT = 1 << 26  # cycles: far more than an instruction and the DMA within it can take
LONGEST_FETCH = 64  # cycles


class Contents(NamedTuple):
    """What a snapshot has besides the console's record."""

    picture_unit: np.ndarray
    video_writes: np.ndarray  # in the picture unit's queue, timed from its cycle
    scheduled: np.ndarray  # by `Console.schedule`, timed from the end of the last step
    sound: dict[str, np.ndarray]  # the arrays of `gbasim.audio`, if sound was being kept


def pack(c: State, rom_hash: str, contents: Contents) -> bytes:
    arrays = snapshot.to_arrays(contents.picture_unit[0], contents.video_writes)
    arrays |= {ARRAY_NAMES[name]: c[name] for name in SAVED}
    arrays |= {"console_rom": np.array(rom_hash), "console_scheduled": contents.scheduled}
    arrays |= contents.sound
    return snapshots.pack(snapshot.MACHINE, arrays)


def unpack(data: bytes, c: State, rom_hash: str) -> Contents:
    """Fill a record from a snapshot of the same ROM."""
    arrays = snapshots.unpack(snapshot.MACHINE, data)
    if "console_rom" not in arrays:
        fix = "Restore it on a gbasim.Machine."
        raise InputError("this is a snapshot of a scene, with no processor", fix=fix)
    if str(arrays["console_rom"]) != rom_hash:
        fix = "Use the same build of the ROM, or take the snapshot again."
        raise InputError("this is a snapshot of another ROM", fix=fix)
    picture_unit, video_writes = snapshot.from_arrays(arrays)
    snapshot.fill(c, SAVED, ARRAY_NAMES, arrays)
    # Clocks that disagree would take years to catch up with each other.
    if not c["step_end"] <= picture_unit[0]["cycle"] <= c["cycle"] <= c["step_end"] + MAX_OVERSHOOT:
        raise snapshots.damaged(ARRAY_NAMES["cycle"])
    if c["prefetch_ready"] > c["cycle"] + LONGEST_FETCH:
        raise snapshots.damaged(ARRAY_NAMES["prefetch_ready"])
    for name in DUE:
        if np.min(c[name]) <= c["cycle"]:
            raise snapshots.damaged(ARRAY_NAMES[name])
    late = video_writes[:, 0] > c["cycle"] - picture_unit[0]["cycle"]
    if len(video_writes) >= QUEUE_ROWS or late.any():
        raise snapshots.damaged("writes")
    scheduled = snapshot.writes_in(arrays, "console_scheduled")
    sound = {name: array for name, array in arrays.items() if name.startswith("sound_")}
    return Contents(picture_unit, video_writes, scheduled, sound)
