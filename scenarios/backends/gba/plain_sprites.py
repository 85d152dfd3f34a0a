"""Laying out by kernel the actors that are one regular sprite each, which is most of them."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from gbasim import Machine
from gbasim import registers as reg
from gbasim.oam import WORDS_PER_ENTRY
from scenarios.backends.gba import sprite_tables as st
from scenarios.backends.gba.obj_vram import ObjVram, TileAllocation
from scenarios.backends.gba.pieces import Piece
from scenarios.world import actor_state as at
from scenarios.world.art import Image
from scenarios.world.crowd import Addresses
from scenarios.world.drawable import UNSCALED, Drawable
from scenarios.world.map_view import MapView


class PlainSprites:
    """It knows only the actors and the pictures that `learn` has been shown."""

    def __init__(self, machine: Machine, vram: ObjVram, view: MapView) -> None:
        self._machine, self._vram, self._view = machine, vram, view
        self._addresses = Addresses()
        self._pictures = np.zeros((0, st.PICTURE_COLUMNS), np.int64)
        self._data, self._data_used = np.zeros(0, np.uint8), 0  # the pictures' tiles
        self._counts = np.zeros(2, np.int64)
        self._entries = np.zeros((st.MAX_ENTRIES, WORDS_PER_ENTRY), np.uint16)
        self._owners = np.zeros(st.MAX_ENTRIES, np.int32)
        self._copies = np.zeros((st.MAX_ENTRIES, 3), np.int64)

    @cached_property
    def _kernel(self) -> Callable[..., int]:
        from beamcore.jit import machine_code
        from scenarios.backends.gba.sprite_kernel import lay_out

        tables = self._pictures, self._vram.held, self._counts, self._entries, self._owners
        return machine_code(lay_out, self._counts, 0, 0.0, 0.0, 0, *tables, self._copies)

    def lay_out(
        self, drawables: Sequence[Drawable], start: int, front: int, oam: array, owners: array
    ) -> int:
        """Add entries, and their drawables' indices, from `start` down to one that is not plain.

        Returns the index of that one, or else -1.
        """
        scroll_x, scroll_y = self._view.scroll
        stop = self._kernel(
            self._addresses.of(drawables),
            start,
            scroll_x,
            scroll_y,
            front,
            self._pictures,
            self._vram.held,
            self._counts,
            self._entries,
            self._owners,
            self._copies,
        )
        count, copies = self._counts.tolist()
        if count:
            oam.frombytes(self._entries[:count].tobytes())
            owners.frombytes(self._owners[:count].tobytes())
        if copies:
            self._machine.load_blocks(reg.OBJ_VRAM, self._data, self._copies[:copies])
        return stop

    def learn(self, actor: Drawable, allocation: TileAllocation | None) -> None:
        """Take over an actor that Python has just laid out, if it is plain."""
        picture = actor.picture
        if not (actor.state and picture and _is_regular(actor)):
            return
        pieces = picture.fitted[None]
        if len(pieces) != 1 or pieces[0].left or pieces[0].top:
            return
        self._learn_picture(picture, pieces[0])
        ints = actor.state.ints
        ints[at.ACROSS], ints[at.DOWN] = actor.halves
        ints[at.MIRROR], ints[at.FIXED] = actor.mirror, bool(actor.fixed)
        ints[at.PRIORITY] = actor.priority & 3
        ints[at.OWN_TILE] = allocation.tile if allocation else -1
        # The kernel copies a picture in one block, so in 2D mapping it has no room for any.
        ints[at.OWN_TILES] = allocation.mask.bit_count() if allocation and self._vram.one_d else 0
        ints[at.FLAGS] |= at.PLAIN_SPRITE

    def _learn_picture(self, image: Image, piece: Piece) -> None:
        self._pictures = _with_room(self._pictures, image.index + 1)
        row = self._pictures[image.index]
        if not row[st.PIECE]:
            start, end = self._data_used, self._data_used + len(piece.data)
            self._data, self._data_used = _with_room(self._data, end), end
            self._data[start:end] = np.frombuffer(piece.data, np.uint8)
            row[[st.PIECE, st.DATA, st.BYTES]] = piece.number, start, end - start
            row[[st.WIDTH, st.HEIGHT]] = image.width, image.height
            row[[st.PIECE_WIDTH, st.PIECE_HEIGHT]] = piece.width, piece.height
            row[[st.ATTR0, st.ATTR1, st.ATTR2]] = piece.attr0, piece.attr1, piece.attr2
        row[st.TILE] = piece.tile

    def forget(self, actor: Drawable) -> None:
        """Note that an actor's own tiles have changed."""
        if actor.state:
            actor.state.ints[at.FLAGS] &= ~at.PLAIN_SPRITE

    def forget_shared_tiles(self) -> None:
        self._pictures[:, st.TILE] = -1


def _is_regular(actor: Drawable) -> bool:
    return (
        not (actor.angle or actor.mosaic)
        and actor.zoom == UNSCALED
        and actor.opacity == 1
        and actor.oam is actor.tile is actor.depth is None
    )


def _with_room(table: np.ndarray, rows: int) -> np.ndarray:
    """The table, with at least so many rows. It doubles, so that growing takes linear time."""
    if rows <= len(table):
        return table
    grown = np.zeros((2 * rows, *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown
