"""What the kernels keep apart from RAM, as one record, and how they report a fault."""

from typing import Any

import numpy as np

from beamcore.jit import inlined
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.layout import SPRITE_BYTES, SPRITE_TABLE, SPRITES

State = Any  # one element of an array of STATE, as Numba sees it

#: Left, right, top and bottom, in bytes and lines. The right and the bottom are just outside.
WHOLE_SCREEN = 0, SCREEN_COLUMNS, 0, SCREEN_LINES
NUMBERS = 256  # a command takes any byte as a sprite's number

LABELS = (
    *("_SEQUENCES_LIST", "_MACRO_SEQUENCES", "ROUTE_LIST", "IMAGE_LIST"),
    *("_ZOOM_LIMIT_A", "_ZOOM_LIMIT_B"),
)
SEQUENCE_LIST, MACRO_LIST, ROUTE_LIST, IMAGE_LIST, NEAR_LIMIT, MIDDLE_LIMIT = range(len(LABELS))
UNDEFINED = -1

#: The attributes of a `Version` that the kernels follow.
QUIRKS = (
    *("text_ignores_limits", "projects_negative_x", "rewinds_sequences", "has_short_status_leg"),
    *("routesp_moves_every_step", "counts_touching", "compares_unsigned"),
)

# The faults. The culprit is an index in LABELS for the first, and a sprite's entry for the others.
MISSING_LABEL, ENDLESS_CHAIN, ENDLESS_ROUTE = 1, 2, 3

#: A row of `drawn`: the sprite, image, x, y, width, lines and rule, and two times.
DRAWN_FIELDS = 9
LETTER = -1  # in place of the sprite

STATE = np.dtype(
    [
        ("elapsed", np.float64),  # the running command's microseconds
        ("fault", np.int64),
        ("culprit", np.int64),
        *((quirk, np.int64) for quirk in QUIRKS),
        # The project's data. Each kind of image has a start and a stop address.
        ("labels", np.int64, (len(LABELS),)),
        *((kind, np.int64, (2,)) for kind in ("flipped", "backgrounds", "zooms", "segments")),
        # Printing
        ("strokes", np.int64),  # how many the running command has made
        ("area", np.int64),  # the bytes that they cover
        ("drawn_count", np.int64),  # by the running job
        ("limits", np.int64, (4,)),
        ("letter_size", np.int64, (2,)),  # width and height
        ("zooming", np.int64),
        ("last_projected", np.int64),  # a sprite's entry
        ("lift", np.int64),
        ("sorting", np.int64),
        ("order", np.int64, (SPRITES,)),  # of entries
        ("drawn", np.float64, (SPRITES, DRAWN_FIELDS)),
        # Collisions
        ("lowest_target", np.int64),
        ("highest_target", np.int64),
        ("margins", np.int64, (2,)),  # down and across
        ("hitboxes_known", np.int64),  # a bit for each sprite, during one command
        ("hitboxes", np.int64, (SPRITES, 4)),
        # By sprite
        ("heights", np.uint8, (NUMBERS,)),  # of its image, when it was last printed while sorting
        ("legs", np.uint8, (NUMBERS,)),  # the leg of its route that it is on
        ("steps", np.uint8, (NUMBERS,)),  # left of that leg, or 0 before the first
    ],
    align=True,
)


def new_state() -> np.ndarray:
    state = np.zeros(1, STATE)
    state["limits"], state["highest_target"], state["margins"] = WHOLE_SCREEN, SPRITES - 1, (2, 1)
    state["order"] = SPRITE_TABLE + SPRITE_BYTES * np.arange(SPRITES)
    return state


def word_index(name: str) -> int:
    """Where a field is when the record is viewed as int64, which Python reads much faster."""
    assert STATE.fields is not None
    return STATE.fields[name][1] // 8


@inlined
def fail(s: State, fault: int, culprit: int) -> None:
    """A kernel cannot raise, so its callers must return once `s.fault` is set."""
    if not s.fault:
        s.fault, s.culprit = fault, culprit


@inlined
def label(s: State, which: int) -> int:
    if s.labels[which] == UNDEFINED:
        fail(s, MISSING_LABEL, which)
    return s.labels[which]
