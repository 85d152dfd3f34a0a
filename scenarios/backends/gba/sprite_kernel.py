"""OAM entries for the actors that are one regular sprite each, by the rules of `Sprites._add`."""

import numpy as np

from beamcore.jit import entry, inlined
from beamcore.jit.raw import array_at
from gbasim import clock
from gbasim import registers as reg
from gbasim.oam import TILE_BYTES
from scenarios.backends.gba import sprite_tables as st
from scenarios.world import actor_state as at

NOT_LOADED = -1


@inlined
def _edge(place: float, size: int, piece_size: int, halves: int, mirrored: int) -> float:
    """A piece's left or top. Mirroring puts its padding first."""
    edge = np.floor(place) - (size * halves >> 1)
    return edge + size - piece_size if mirrored else edge


@inlined
def _tile(
    ints: np.ndarray, picture: np.ndarray, held: np.ndarray, copies: np.ndarray, counts: np.ndarray
) -> int:
    """The tile that holds the picture, once the copies are made."""
    own = ints[at.OWN_TILE]
    if own < 0:
        return picture[st.TILE]
    if held[own] != picture[st.PIECE]:
        if picture[st.BYTES] > ints[at.OWN_TILES] * TILE_BYTES:
            return NOT_LOADED
        held[own] = picture[st.PIECE]
        copy = copies[counts[st.COPY_COUNT]]
        copy[0], copy[1], copy[2] = picture[st.DATA], own * TILE_BYTES, picture[st.BYTES]
        counts[st.COPY_COUNT] += 1
    return own


@entry
def lay_out(
    drawables: np.ndarray,
    start: int,
    scroll_x: float,
    scroll_y: float,
    front: int,
    pictures: np.ndarray,
    held: np.ndarray,
    counts: np.ndarray,
    entries: np.ndarray,
    owners: np.ndarray,
    copies: np.ndarray,
) -> int:
    """Go down the drawables from `start`. Returns the first that needs Python, or else -1."""
    counts[st.ENTRY_COUNT] = counts[st.COPY_COUNT] = 0
    for index in range(start, -1, -1):
        count = counts[st.ENTRY_COUNT]
        if not drawables[index] or count == st.MAX_ENTRIES:
            return index
        ints = array_at(drawables[index], (at.INTS,), np.int64)
        floats = array_at(ints[at.FLOATS_ADDRESS], (at.FLOATS,), np.float64)
        if not ints[at.FLAGS] & at.PLAIN_SPRITE or ints[at.PICTURE] >= len(pictures):
            return index
        picture, mirror = pictures[ints[at.PICTURE]], ints[at.MIRROR]
        if not picture[st.PIECE] or not np.isfinite(floats[at.X] + floats[at.Y]):
            return index
        width, height = picture[st.PIECE_WIDTH], picture[st.PIECE_HEIGHT]
        x = _edge(floats[at.X], picture[st.WIDTH], width, ints[at.ACROSS], mirror & at.MIRROR_X)
        y = _edge(floats[at.Y], picture[st.HEIGHT], height, ints[at.DOWN], mirror & at.MIRROR_Y)
        priority = ints[at.PRIORITY]
        if not ints[at.FIXED]:
            x, y = x - scroll_x, y - scroll_y
            priority = priority if priority else front
        if not (-width < x < clock.WIDTH and -height < y < clock.HEIGHT):
            continue
        tile = _tile(ints, picture, held, copies, counts)
        if tile == NOT_LOADED:
            return index
        entries[count, 0] = picture[st.ATTR0] | int(y) & reg.ATTR0_Y_MASK
        entries[count, 1] = picture[st.ATTR1] | mirror << st.FLIP_SHIFT | int(x) & reg.ATTR1_X_MASK
        entries[count, 2] = picture[st.ATTR2] | priority << reg.ATTR2_PRIORITY_SHIFT | tile
        owners[count] = index
        counts[st.ENTRY_COUNT] = count + 1
    return -1
