"""The backgrounds' half of palette RAM, where each tile of a picture may have its own bank."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from gbasim.tiles import TILE, to_colours
from scenarios.backends.gba.banks import BANK_COLOURS, BANKS, TileArt, pack_banks
from scenarios.backends.gba.palettes import BANK, FREE, SLOTS, PaletteRam
from scenarios.notices import Notices
from scenarios.world.art import Colour, Palette

# A key names what a hardware slot holds. Below OWN_KEYS it is a 15-bit colour, which any art may
# share; from there on it is one slot of one palette, which can be recoloured alone.
OWN_KEYS, NO_KEY = 1 << 15, -1

Keys = dict[Palette, np.ndarray]  # for each palette, the key of each slot


class BanksError(InputError):
    """The art of `palette` is pinned to 4 bits a pixel, and cannot have them."""

    def __init__(self, palette: Palette, cause: str) -> None:
        super().__init__(cause, fix="Use fewer colours there, or leave out depth.")
        self.palette = palette


class BgPalettes(PaletteRam):
    """`apart` has the (palette, slot) pairs that must not share a slot with an equal colour."""

    def __init__(
        self, machine: Machine | None, notices: Notices, apart: Collection[tuple[Palette, int]] = ()
    ) -> None:
        super().__init__(machine, reg.PALETTE, notices)
        self._apart = apart
        self._keys: Keys = {}
        self._held = np.full((BANKS, BANK), NO_KEY)
        self._banks: dict[Palette, list[int]] = {}  # those that each palette's tiles use
        self._wide: set[Palette] = set()  # pinned to 8 bits
        #: The palettes of which a tile that was not planned fitted no bank, and lost colours.
        self.outgrown: set[Palette] = set()

    def plan_tiles(self, arts: Sequence[TileArt]) -> None:
        """Give 4 bits a pixel to as much of the art as can have them with no colour lost."""
        palettes = [art.palette for art in arts]
        self._wide = {art.palette for art in arts if art.depth == 8}
        chosen = [art for art in arts if art.depth != 8 and _has_small_tiles(art)]
        # The art that saves least VRAM for its colours is the first to go to 8 bits.
        by_gain = sorted(chosen, key=lambda art: len(art.tiles) / max(1, _count(art.palette)))
        spare = [art.palette for art in by_gain if art.depth is None]
        while chosen:
            rest = [each for each in palettes if all(each is not art.palette for art in chosen)]
            if self._place(chosen, rest, exact=bool(spare)):
                break
            if not spare:
                cause = f"the tiles with depth = 4 do not fit in {BANKS} banks of {BANK_COLOURS}"
                raise BanksError(chosen[-1].palette, cause)
            dropped = spare.pop(0)
            chosen = [art for art in chosen if art.palette is not dropped]
        self.plan([each for each in palettes if each not in self._keys], no_bank=self._wide)

    def depth(self, palette: Palette) -> int:
        """The bits a pixel of this palette's tiles."""
        if palette in self._keys:
            return 4
        return 8 if self.fit(palette).bank is None or palette in self._wide else 4

    def encode(self, tiles: np.ndarray, palette: Palette) -> tuple[np.ndarray, np.ndarray]:
        """(n, 8, 8) tiles as VRAM's pixel values at `depth(palette)`, and each one's bank."""
        if palette not in self._keys:
            pixels = self.indices(tiles.reshape(-1, TILE), palette).reshape(tiles.shape)
            if self.depth(palette) == 8:
                return pixels, np.zeros(len(tiles), np.uint16)
            return pixels % BANK, np.full(len(tiles), self.fit(palette).bank, np.uint16)
        pixels, banks = np.zeros(tiles.shape, np.uint8), np.zeros(len(tiles), np.uint16)
        waiting = np.arange(len(tiles))
        for bank in dict.fromkeys([*self._banks[palette], *range(BANKS)]):
            values = self._values(palette, bank)[tiles[waiting]]
            found = (values >= 0).all(axis=(1, 2))
            pixels[waiting[found]], banks[waiting[found]] = values[found], bank
            waiting = waiting[~found]
        for number in waiting:
            pixels[number], banks[number] = self._encode_late(tiles[number], palette)
        return pixels, banks

    def slots_of(self, palette: Palette) -> np.ndarray:
        if palette not in self._keys:
            return super().slots_of(palette)
        return np.flatnonzero(np.isin(self._held, self._keys[palette][palette.uses > 0]))

    def palettes(self) -> list[Palette]:
        return [*self._keys, *super().palettes()]

    def shares(self, palette: Palette, slot: int) -> bool:
        """Whether recolouring this slot would change another one too, as they were packed."""
        if palette not in self._keys:
            return bool(self._keys) and self._held.flat[self.fit(palette).slots[slot]] != NO_KEY
        key = self._keys[palette][slot]
        users = sum((keys[each.uses > 0] == key).sum() for each, keys in self._keys.items())
        copies = np.flatnonzero(self._held == key)
        borrowed = (np.isin(copies, self.slots_of(each)).any() for each in super().palettes())
        return users > 1 or any(borrowed)

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        if palette not in self._keys:
            super().recolour(palette, slot, colour)
            return
        copies = np.flatnonzero(self._held == self._keys[palette][slot])
        self._store(copies, to_colours([colour]).repeat(len(copies)))

    def _place(self, arts: list[TileArt], rest: list[Palette], *, exact: bool) -> bool:
        """Put these in banks. If `exact`, only so that the `rest` keep all their colours too."""
        wanted = {int(c) for each in rest for c in to_colours(each.colours[each.uses > 0])}
        wanted_apart = sum(palette in rest for palette, _ in self._apart)
        for keys, layout in self._layouts(arts):
            colours = np.full(layout.shape, FREE)
            for palette, own in keys.items():
                for slot in np.flatnonzero(palette.uses):
                    colours[layout == own[slot]] = to_colours(palette.colours[slot])
            free = SLOTS - 1 - (colours != FREE).sum()
            if exact and len(wanted - set(colours.flat)) + wanted_apart > free:
                continue
            # The low slots go to 256-colour art, so that it keeps the numbers it was drawn with.
            first = BANKS - len(layout) if rest else 0
            self._held[first : first + len(layout)], self._keys = layout, keys
            self._store(np.flatnonzero(self._held != NO_KEY), colours[layout != NO_KEY])
            for palette, own in keys.items():
                has = np.isin(self._held, own[palette.uses > 0]).any(axis=1)
                self._banks[palette] = np.flatnonzero(has).tolist()
            return True
        return False

    def _layouts(self, arts: list[TileArt]) -> Iterator[tuple[Keys, np.ndarray]]:
        """Ways to fill the banks with keys, from the nearest to the art's own to the tightest."""
        own: Keys = {}
        first = OWN_KEYS
        for art in arts:
            own[art.palette] = first + np.arange(len(art.palette.colours))
            first += len(art.palette.colours)
        drawn = [_as_drawn(art, own[art.palette]) for art in arts]
        separate = [layout for layout in drawn if layout is not None]
        if len(separate) == len(arts) and sum(map(len, separate)) <= BANKS:
            yield own, np.concatenate(separate)
        shared = {palette: to_colours(palette.colours).astype(int) for palette in own}
        for palette, slot in self._apart:
            if palette in own:
                shared[palette][slot] = own[palette][slot]
        if (layout := _packed(arts, shared)) is not None:
            yield shared, layout

    def _values(self, palette: Palette, bank: int) -> np.ndarray:
        """Each slot's pixel value in a bank, or -1 if the bank lacks it."""
        equal = self._keys[palette][:, None] == self._held[bank]
        values = np.where(equal.any(axis=1), equal.argmax(axis=1), -1).astype(np.int8)
        values[0] = 0
        return values

    def _encode_late(self, tile: np.ndarray, palette: Palette) -> tuple[np.ndarray, int]:
        """A tile that was not planned: add its colours to a bank, or else use the nearest."""
        keys, slots = self._keys[palette], np.unique(tile[tile > 0])
        slots = slots[np.unique(keys[slots], return_index=True)[1]]
        missing = [slots[~np.isin(keys[slots], held)] for held in self._held]
        by_likeness = sorted(range(BANKS), key=lambda bank: len(missing[bank]))
        for bank in by_likeness:
            free = [at for at in self._free() if at // BANK == bank and at % BANK]
            if len(missing[bank]) <= len(free):
                places = np.array(free[: len(missing[bank])], int)
                self._store(places, self._current(palette, missing[bank]))
                self._held.flat[places] = keys[missing[bank]]
                return self._values(palette, bank)[tile], bank
        bank = by_likeness[0]
        nearest = self._nearest(palette, np.arange(1, BANK) + bank * BANK)
        self.outgrown.add(palette)
        return nearest[tile] % BANK, bank

    def _current(self, palette: Palette, slots: np.ndarray) -> np.ndarray:
        """These slots' colours, as recoloured if they are in RAM."""
        equal = self._keys[palette][slots, None] == self._held.ravel()
        in_ram = self.colours[equal.argmax(axis=1)]
        return np.where(equal.any(axis=1), in_ram, to_colours(palette.colours[slots]))


def _count(palette: Palette) -> int:
    return int(np.count_nonzero(palette.uses))


def _has_small_tiles(art: TileArt) -> bool:
    """Whether each tile's colours fit in a bank. It is an error if they must, and do not."""
    colours = to_colours(art.palette.colours).astype(np.int32)
    colours[0] = NO_KEY
    ordered = np.sort(colours[art.tiles.reshape(-1, TILE * TILE)], axis=1)
    most = int((np.diff(ordered, prepend=NO_KEY) != 0).sum(axis=1).max(initial=0))
    if most > BANK_COLOURS and art.depth == 4:
        cause = f"one of its 8x8 tiles has {most} colours, and depth = 4 allows {BANK_COLOURS}"
        raise BanksError(art.palette, cause)
    return most <= BANK_COLOURS


def _as_drawn(art: TileArt, keys: np.ndarray) -> np.ndarray | None:
    """Banks in the palette's own order, if it fits in one, or each tile keeps to a row of 16."""
    used = np.flatnonzero(art.palette.uses)
    if len(used) <= BANK_COLOURS and used.max(initial=0) >= BANK:
        return _layout([keys[used]])
    rows = art.tiles // BANK
    mixed = (rows != rows.max(axis=(1, 2), keepdims=True)) & (art.tiles > 0)
    if mixed.any() or (used % BANK == 0).any():
        return None
    layout = np.full((used.max(initial=0) // BANK + 1, BANK), NO_KEY)
    layout.flat[used] = keys[used]
    return layout


def _packed(arts: list[TileArt], keys: Keys) -> np.ndarray | None:
    columns = np.unique(np.concatenate([own[each.uses > 0] for each, own in keys.items()]))
    if len(columns) > BANKS * BANK_COLOURS:
        return None
    needs = []
    for art in arts:
        column = np.searchsorted(columns, keys[art.palette])
        column[0] = len(columns)  # transparent pixels mark a column that is then cut off
        table = np.zeros((len(art.tiles), len(columns) + 1), bool)
        table[np.arange(len(table))[:, None, None], column[art.tiles]] = True
        unseen = np.setdiff1d(column[art.palette.uses > 0], np.flatnonzero(table.any(axis=0)))
        needs += [table[:, :-1], np.eye(len(columns), dtype=bool)[unseen]]
    banks = pack_banks(np.concatenate(needs), BANKS)
    return None if banks is None else _layout([columns[bank] for bank in banks])


def _layout(banks: list[np.ndarray]) -> np.ndarray:
    layout = np.full((len(banks), BANK), NO_KEY)
    for row, keys in zip(layout, banks, strict=True):
        row[1 : len(keys) + 1] = keys
    return layout
