"""What a frame cost, as the simulated hardware counted it."""

from dataclasses import dataclass

import numpy as np

from gbasim.clock import HBLANK_START, HEIGHT
from gbasim.ppu import state as st


@dataclass(frozen=True, eq=False)
class Meter:
    """The counts of one picture and the V-blank before it. Each array has a value per line."""

    #: Slots of two cycles until the line's last sprite was drawn, or until they ran out.
    sprite_slots_used: np.ndarray
    #: Slots that drawing every sprite of the line in full would take.
    sprite_slots_needed: np.ndarray
    #: 616, or 482 with HBLANK_FREE.
    sprite_slots_available: np.ndarray
    #: The first OAM entry that lost pixels on the screen or was never reached; else -1.
    first_cut_sprite: np.ndarray
    #: Writes and loads that landed before the line's H-blank.
    draw_writes: np.ndarray
    #: The address of the first of `draw_writes`; else -1.
    first_draw_address: np.ndarray
    #: Bytes written or loaded in the H-blank that ends the line.
    hblank_bytes: np.ndarray
    #: Bytes written or loaded in V-blank.
    vblank_bytes: int


def read_meter(s: st.State) -> Meter:
    """The counts of the last finished frame."""
    counts = s["meters"][~s["frames"] & 1].copy()
    lines = counts[:, :HEIGHT]
    needed, available = lines[st.SLOTS_NEEDED], lines[st.SLOTS_AVAILABLE]
    return Meter(
        sprite_slots_used=np.minimum(needed, available),
        sprite_slots_needed=needed,
        sprite_slots_available=available,
        first_cut_sprite=np.where(available, lines[st.FIRST_CUT], st.NOWHERE),
        draw_writes=lines[st.DRAW_WRITES],
        first_draw_address=np.where(lines[st.DRAW_WRITES], lines[st.FIRST_ADDRESS], st.NOWHERE),
        hblank_bytes=lines[st.BLANK_BYTES],
        vblank_bytes=int(counts[st.BLANK_BYTES, HEIGHT]),
    )


def count_load(meters: np.ndarray, line: int, dot: int, address: int, size: int) -> None:
    """Add a load to the frame's counts, as the bus adds a write."""
    if line >= HEIGHT or dot >= HBLANK_START:
        meters[st.BLANK_BYTES, min(line, HEIGHT)] += size
    elif size:
        if meters[st.DRAW_WRITES, line] == 0:
            meters[st.FIRST_ADDRESS, line] = address
        meters[st.DRAW_WRITES, line] += 1
