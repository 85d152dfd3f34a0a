"""Drawables as hardware sprites. The shadow OAM is filled from the front in each V-blank."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter

import numpy as np

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from gbasim.oam import ENTRIES, MATRICES, WORDS_PER_ENTRY, Matrix, ShadowOam
from scenarios.backends.gba.obj_vram import TILES, ObjVram, TileAllocation
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.backends.gba.pieces import Piece, convert
from scenarios.backends.gba.placing import place
from scenarios.backends.gba.plain_sprites import PlainSprites
from scenarios.backends.gba.reserved_sprites import ReservedSprites
from scenarios.world.actor_state import FLAGS, PLAIN_SPRITE
from scenarios.world.art import Image
from scenarios.world.drawable import LOOK, UNSCALED, Drawable
from scenarios.world.world import World

OAM_ENTRIES, OBJ_MATRICES, OBJ_TILES = "OAM entries", "sprite matrices", "sprite tiles"
MAX_ZOOM = 2
_HIDDEN = array("H", [reg.ATTR0_HIDE, 0, 0, 0])
_ALL_HIDDEN = _HIDDEN * ENTRIES
_NOBODY = array("i", [-1])  # as an entry's owner
_Entries = tuple[object, array, array | None]  # a look, its entries, and its pinned one


class _OutOfSpaceError(Exception):
    pass


class Sprites:
    """`owners` and `matrices` describe the frame last presented."""

    def __init__(self, machine: Machine, world: World, reserved: ReservedSprites) -> None:
        self._machine, self._world, self._reserved = machine, world, reserved
        self.palettes = PaletteRam(machine, reg.OBJ_PALETTE, world.notices, reserved.slots)
        self.vram = ObjVram(machine, reserved.one_d, reserved.tiles)
        self.oam = ShadowOam()
        self.allocations: dict[Drawable, TileAllocation] = {}
        self.matrices: dict[Matrix, int] = {}
        self.masks: Collection[Drawable] = ()  # the actors that shape the OBJ window
        self.all_mosaic = False
        self._front = 0  # the priority of the foremost actors: 1 puts them under overhead layers
        self._plain = PlainSprites(machine, self.vram, world.view)
        self._drawables: Sequence[Drawable] = ()
        self._words = array("H")  # the entries so far, but for the pinned ones
        self._owners = array("i")  # for each of those, an index into `_drawables`
        self._pinned: dict[int, tuple[int, array]] = {}  # by entry: an owner, and its words
        self._kept: dict[Drawable, _Entries] = {}  # those that Python laid out in the last frame
        self._last: object = None  # the entries and the matrices that were last sent
        self._pieces_made = 0
        self._sent = ENTRIES * WORDS_PER_ENTRY  # how much of OAM the last frame used
        self._has_state, self._loaded = world.source.scenario.gba.state is not None, False

    @property
    def owners(self) -> list[Drawable | None]:
        """By OAM entry."""
        return [self._drawables[index] if index >= 0 else None for index in self._owners]

    def pieces(self, image: Image, depth: int | None) -> list[Piece]:
        if depth not in image.fitted:
            image.fitted[depth] = convert(image, depth, self.palettes)
            for piece in image.fitted[depth]:
                piece.number = self._pieces_made = self._pieces_made + 1
        return image.fitted[depth]

    def allocate(self, drawable: Drawable, images: Iterable[Image]) -> bool:
        """Give a drawable its own tiles, enough for the largest image. False if none are free."""
        pieces = [each[0] for image in images if (each := self.pieces(image, drawable.depth))]
        footprint = 0
        for piece in pieces:
            footprint |= self.vram.footprint(piece.columns, piece.rows)
        deep = any(piece.deep for piece in pieces)
        if drawable.tile is None:
            allocation = self.vram.find(footprint, even=deep)
        elif (deep and drawable.tile & 1 and not self.vram.one_d) or drawable.tile < 0:
            raise InputError(
                f"a sprite cannot start at tile {drawable.tile}", fix="Use an even one."
            )
        elif (allocation := self.vram.pin(drawable.tile, footprint)) is None:
            end = f"tile {TILES - 1}" if self.vram.one_d else "a row of 32 tiles"
            raise InputError(
                f'"{drawable.name}" needs {footprint.bit_count()} tiles from tile {drawable.tile}, '
                f"which are taken by another or a bitmap, or pass the end of {end}",
                fix="Pin another tile, or leave tile out.",
            )
        if allocation:
            self.allocations[drawable] = allocation
            self.vram.held[allocation.tile] = 0
            self._plain.forget(drawable)
        return allocation is not None

    def evict(self) -> None:
        """Free all of OBJ VRAM but the pinned allocations. Pictures reload when they next show."""
        self.vram.clear()
        self._plain.forget_shared_tiles()
        self._kept = {}
        for owner in self.allocations:
            self._plain.forget(owner)
        self.allocations = {
            owner: allocation
            for owner, allocation in self.allocations.items()
            if allocation.pinned and owner.tile == allocation.tile and getattr(owner, "alive", True)
        }
        for allocation in self.allocations.values():
            self.vram.pin(allocation.tile, allocation.mask)

    def present(self, drawables: Sequence[Drawable]) -> None:
        """Show drawables, given from back to front. If not all fit, the newest are dropped."""
        try:
            self._lay_out(drawables)
        except _OutOfSpaceError:
            self._lay_out(self._admit(drawables))
        self._send()

    def _begin(self, drawables: Sequence[Drawable]) -> None:
        self._drawables, self.matrices, self._pinned = drawables, {}, {}
        del self._words[:], self._owners[:]

    def _lay_out(self, drawables: Sequence[Drawable]) -> None:
        self._begin(drawables)
        self._front = int(self._world.view.has_overhead)
        earlier, self._kept = self._kept, {}
        index, words, owners = len(drawables) - 1, self._words, self._owners
        while index >= 0:
            if self.all_mosaic or self.masks:
                self._add(index)
            else:
                if (state := drawables[index].state) and state.ints[FLAGS] & PLAIN_SPRITE:
                    index = self._plain.lay_out(drawables, index, self._front, words, owners)
                if index >= 0:
                    self._add_again(index, earlier)
            index -= 1
        if len(self._owners) + len(self._pinned) > self._reserved.entries:
            raise _OutOfSpaceError

    def _add_again(self, index: int, earlier: dict[Drawable, _Entries]) -> None:
        """Add a drawable's entries. They are the last frame's if it has not changed."""
        drawable, words = self._drawables[index], self._words
        if drawable.angle or drawable.zoom != UNSCALED:  # matrices are shared out each frame
            self._add(index)
            return
        look = LOOK(drawable), drawable.fixed or (self._world.view.scroll, self._front)
        if (kept := earlier.get(drawable)) and kept[0] == look:
            _, entries, pinned = self._kept[drawable] = kept
            words += entries
            self._owners.extend([index] * (len(entries) // WORDS_PER_ENTRY))
            if pinned and drawable.oam is not None:
                self._pin(index, drawable.oam, pinned)
            return
        start = len(words)
        self._add(index)
        if drawable.state:
            self._plain.learn(drawable, self.allocations.get(drawable))
        owner, pinned = self._pinned.get(-1 if drawable.oam is None else drawable.oam, (-1, None))
        self._kept[drawable] = look, words[start:], pinned if owner == index else None

    def _add(self, index: int) -> None:
        drawable = self._drawables[index]
        if drawable.picture is None or drawable.opacity <= 0:
            return
        pieces = self.pieces(drawable.picture, drawable.depth)
        if drawable.zoom[0] > MAX_ZOOM or drawable.zoom[1] > MAX_ZOOM:
            self._world.notices.add(
                f'"{drawable.name}" is scaled by more than {MAX_ZOOM}, '
                "so the GBA cuts off its edges."
            )
        flags = reg.ATTR0_BLEND if drawable.opacity < 1 else 0
        flags = reg.ATTR0_WINDOW if drawable in self.masks else flags
        flags |= reg.ATTR0_MOSAIC if drawable.mosaic or self.all_mosaic else 0
        front = 0 if drawable.fixed else self._front
        priority = (drawable.priority & 3 or front) << reg.ATTR2_PRIORITY_SHIFT
        for piece, attr0, attr1, matrix in place(drawable, pieces, self._world.view.scroll):
            first = piece is pieces[0]  # pins are about a split picture's first piece
            tile = self._own_tile(drawable, piece) if first else None
            tile = self._shared_tile(piece) if tile is None else tile
            number = self._matrix(matrix) << reg.ATTR1_MATRIX_SHIFT if matrix else 0
            entry = attr0 | flags, attr1 | number, piece.attr2 | priority | tile, 0
            if first and drawable.oam is not None:
                self._pin(index, drawable.oam, array("H", entry))
            else:
                self._words.extend(entry)
                self._owners.append(index)

    def _own_tile(self, drawable: Drawable, piece: Piece) -> int | None:
        allocation = self.allocations.get(drawable)
        usable = allocation and drawable.tile in (None, allocation.tile)
        if allocation and usable and self.vram.upload(allocation, piece):
            return allocation.tile
        if drawable.tile is None:
            return None
        # Newly pinned, or grown: others may be in its way.
        self.allocations.pop(drawable, None)
        self.evict()
        self.allocate(drawable, [drawable.picture] if drawable.picture else [])
        raise _OutOfSpaceError

    def _shared_tile(self, piece: Piece) -> int:
        if piece.tile < 0 and not self.vram.load(piece):
            raise _OutOfSpaceError(OBJ_TILES)
        return piece.tile

    def _matrix(self, matrix: Matrix) -> int:
        if matrix not in self.matrices:
            if len(self.matrices) == len(self._reserved.matrices):
                raise _OutOfSpaceError(OBJ_MATRICES)
            self.matrices[matrix] = self._reserved.matrices[len(self.matrices)]
        return self.matrices[matrix]

    def _pin(self, index: int, entry: int, words: array) -> None:
        if entry in self._pinned or not 0 <= entry < ENTRIES:
            other = "is not"
            if entry in self._pinned:
                other = f'"{self._drawables[self._pinned[entry][0]].name}" has'
            raise InputError(
                f'"{self._drawables[index].name}" pins OAM entry {entry}, which {other} there',
                fix=f"Give each its own, from 0 to {ENTRIES - 1}.",
            )
        self._pinned[entry] = index, words

    def _admit(self, drawables: Sequence[Drawable]) -> list[Drawable]:
        """The drawables that fit. The oldest are served first."""
        evicted = False
        while True:
            dropped = self._try_all(sorted(drawables, key=attrgetter("serial")))
            if dropped is None:
                continue
            if evicted or all(resource != OBJ_TILES for resource, _ in dropped.values()):
                break
            self.evict()
            evicted = True
        limits = {OAM_ENTRIES: ENTRIES, OBJ_MATRICES: MATRICES, OBJ_TILES: TILES}
        for drawable, (resource, needed) in dropped.items():
            self._world.drop(drawable, resource, needed, limits[resource])
        return [drawable for drawable in drawables if drawable not in dropped]

    def _try_all(self, drawables: list[Drawable]) -> dict[Drawable, tuple[str, int]] | None:
        """What each dropped drawable lacks. None if VRAM was rearranged, so try again."""
        self._begin(drawables)
        others = ENTRIES - self._reserved.entries
        dropped = {}
        for index, drawable in enumerate(drawables):
            count, matrices, pinned = len(self._owners), dict(self.matrices), dict(self._pinned)
            try:
                self._add(index)
                needed = others + len(self._owners) + len(self._pinned)
                if needed <= ENTRIES:
                    continue
                dropped[drawable] = OAM_ENTRIES, needed
            except _OutOfSpaceError as error:
                if not error.args:
                    return None
                wanted = (
                    MATRICES + 1 if error.args[0] == OBJ_MATRICES else self._tiles_needed(drawable)
                )
                dropped[drawable] = error.args[0], wanted
            del self._owners[count:]
            self.matrices, self._pinned = matrices, pinned
        return dropped

    def _tiles_needed(self, drawable: Drawable) -> int:
        pieces = self.pieces(drawable.picture, drawable.depth) if drawable.picture else []
        more = sum(piece.columns * piece.rows for piece in pieces if piece.tile < 0)
        return max(TILES + 1, self.vram.taken + more)  # gaps between the others can be the cause

    def _send(self) -> None:
        """Copy to the machine what changed, leaving alone the entries that a script may use."""
        words, owners = self._words, self._owners
        for entry, (index, pinned) in sorted(self._pinned.items()) if self._pinned else ():
            gap = max(0, entry - len(owners))
            words += _HIDDEN * gap
            owners += _NOBODY * gap
            words[entry * WORDS_PER_ENTRY : entry * WORDS_PER_ENTRY] = pinned
            owners.insert(entry, index)
        # Bytes compare far more quickly than arrays do.
        now = words.tobytes(), self.matrices
        if now == self._last and self._world.context.frame:
            return
        self._last, words = now, self._reserved.merge(words)
        last_matrix = max(self.matrices.values()) if self.matrices else -1
        used = max(len(words), (last_matrix + 1) * len(self.oam.words) // MATRICES)
        before = self.oam.words
        self.oam.words = words + _ALL_HIDDEN[len(words) :]
        for matrix, number in self.matrices.items():
            self.oam.set_matrix(number, matrix)
        if self._has_state and self._loaded:
            # The game's own entries are there already: copying them again would be charged to it.
            changed = np.flatnonzero(np.array(self.oam.words) != np.array(before))
            if len(changed):
                self._machine.load(reg.OAM, self.oam.words[: changed[-1] + 1].tobytes())
        elif self.oam.words.tobytes() != before.tobytes() or self._world.frame == 0:
            self._machine.load(reg.OAM, self.oam.words[: max(used, self._sent)].tobytes())
            self._sent, self._loaded = used, True
