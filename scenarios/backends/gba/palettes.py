"""Allocating one half of palette RAM: 256 slots, which are also 16 banks of 16."""

import copy
import weakref
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from gbasim import Machine
from gbasim.tiles import to_colours, to_rgb
from scenarios.assets.colours import choose_colours, remap
from scenarios.notices import Notices
from scenarios.world.art import Colour, Palette

SLOTS, BANK = 256, 16
FREE, TAKEN = -1, -2  # a slot that is unused, or reserved
BANKS_WHEN_CROWDED = 4  # more would leave too few slots for the art that is being reduced


class PaletteMapping(NamedTuple):
    """The hardware slot of each colour of a palette. With a `bank`, its art can have 16 colours."""

    slots: np.ndarray
    bank: int | None
    dither_among: np.ndarray | None = None  # hardware slots


class PaletteRam:
    """Gives each palette its own slots in its own order if it can, and else shares or reduces."""

    def __init__(
        self, machine: Machine | None, address: int, notices: Notices, taken: Collection[int] = ()
    ) -> None:
        self._machine, self._address, self.notices = machine, address, notices
        self.colours = np.full(SLOTS, FREE)
        self.colours[[0, *taken]] = TAKEN
        self._mappings: weakref.WeakKeyDictionary[Palette, PaletteMapping] = (
            weakref.WeakKeyDictionary()
        )
        self._shared_banks: list[int] = []
        #: The art that lost colours, and how many slots it would have taken to keep them all.
        self.reduced: dict[str, int] = {}

    @property
    def used(self) -> int:
        return int(np.count_nonzero(self.colours >= 0))

    def to_bytes(self) -> bytes:
        return np.maximum(0, self.colours).astype("<u2").tobytes()

    def detached(self) -> "PaletteRam":
        """A copy that can take more palettes without changing this one or the machine."""
        other = copy.copy(self)
        other._machine, other.colours, other._mappings = (
            None,
            self.colours.copy(),
            self._mappings.copy(),
        )
        other._shared_banks, other.reduced = list(self._shared_banks), dict(self.reduced)
        return other

    def largest(self) -> str:
        """The name of the art with the most colours."""
        return max(((len(_used(p)), p.name) for p in self.palettes()), default=(0, "palette"))[1]

    def palettes(self) -> list[Palette]:
        """Those that have been placed."""
        return list(self._mappings)

    def slots_of(self, palette: Palette) -> np.ndarray:
        """The hardware slots that a palette's art shows."""
        return np.setdiff1d(self.fit(palette).slots[_used(palette)], [0])

    def plan(
        self,
        palettes: Sequence[Palette],
        need_bank: Collection[Palette] = (),
        no_bank: Collection[Palette] = (),
    ) -> None:
        """Place the palettes known at load. Small ones get a bank each, while all colours fit."""
        small = [
            p for p in palettes if len(_used(p)) < BANK and (p in need_bank or p not in no_bank)
        ]
        small.sort(key=lambda palette: palette not in need_bank)
        large = [palette for palette in palettes if palette not in small]
        banks = self._free_banks()
        most = min(len(small), len(banks))
        least = min(most, sum(palette in need_bank for palette in small))

        def all_exact(count: int) -> bool:
            available = len(self._free()) - count * BANK
            return len(_distinct(small[count:] + large)) <= max(0, available)

        crowded = max(least, min(most, BANKS_WHEN_CROWDED))
        count = next(filter(all_exact, range(most, least - 1, -1)), crowded)
        pooled = large + small[count:]
        # The low slots go to 256-colour art, so that it keeps the numbers that it was drawn with.
        for palette, bank in zip(small[:count], banks[::-1] if pooled else banks, strict=False):
            self._assign(palette, np.arange(1, BANK) + bank * BANK, bank)
        if sum(_used(palette).max(initial=0) for palette in pooled) <= len(self._free()):
            for palette in pooled:
                self._assign(palette, self._free()[: _used(palette).max(initial=0)], None)
        else:
            self._pool(pooled)

    def fit(self, palette: Palette) -> PaletteMapping:
        """Where a palette is. An unplanned one is placed in the slots that are left."""
        if palette not in self._mappings and not self._join_bank(palette):
            self._pool([palette])
        return self._mappings[palette]

    def indices(self, pixels: np.ndarray, palette: Palette) -> np.ndarray:
        """Pixels as slots of palette RAM. For 16 colours, the low four bits count."""
        fit = self.fit(palette)
        if fit.dither_among is None:
            return fit.slots[pixels]
        target = to_rgb(np.maximum(0, self.colours[fit.dither_among]))
        return fit.dither_among[remap(pixels, palette.colours, target, dither=True)]

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        self._store(self.fit(palette).slots[[slot]], to_colours([colour]))

    def _free(self) -> np.ndarray:
        return np.flatnonzero(self.colours == FREE)

    def _free_banks(self) -> list[int]:
        return np.flatnonzero((self.colours.reshape(-1, BANK)[:, 1:] == FREE).all(axis=1)).tolist()

    def _store(self, slots: np.ndarray, colours: np.ndarray) -> None:
        self.colours[slots] = colours
        if self._machine is None:
            return
        for slot, colour in zip(slots.tolist(), colours.tolist(), strict=True):
            self._machine.load(self._address + 2 * slot, colour.to_bytes(2, "little"))

    def _assign(self, palette: Palette, available: np.ndarray, bank: int | None) -> None:
        """Give a palette slots of its own. It keeps its unused colours too, if they fit."""
        kept = _used(palette)
        if kept.max(initial=0) <= len(available):
            kept = np.arange(1, min(len(available) + 1, len(palette.colours)))
        slots = np.zeros(len(palette.colours), np.uint8)
        slots[kept] = available[: len(kept)]
        self._store(slots[kept], to_colours(palette.colours[kept]))
        self._mappings[palette] = PaletteMapping(slots, bank)

    def _join_bank(self, palette: Palette) -> bool:
        """Put a few late colours, such as a text's, into a bank with others like them."""
        wanted = _distinct([palette])
        for bank in [*self._shared_banks, *self._free_banks()[:1]]:
            available = np.arange(1, BANK) + bank * BANK
            missing = np.setdiff1d(wanted, self.colours[available])
            free = available[self.colours[available] == FREE]
            if len(missing) <= len(free):
                self._store(free[: len(missing)], missing)
                self._mappings[palette] = PaletteMapping(self._nearest(palette, available), bank)
                if bank not in self._shared_banks:
                    self._shared_banks.append(bank)
                return True
        return False

    def _pool(self, palettes: list[Palette]) -> None:
        """Add these palettes' new colours, or the best few, and use the nearest in all the RAM."""
        free = self._free()
        missing = np.setdiff1d(_distinct(palettes), self.colours)
        wanted = SLOTS - 1 - len(free) + len(missing)
        if len(missing) > len(free):
            colours = np.concatenate([palette.colours for palette in palettes])
            weights = np.concatenate([p.uses / max(1, p.uses.sum()) for p in palettes])
            chosen = choose_colours(colours, weights, len(free), snap) if len(free) else colours[:0]
            missing = to_colours(chosen)
        self._store(free[: len(missing)], missing)
        among = np.flatnonzero(self.colours >= 0)
        for palette in palettes:
            slots = self._nearest(palette, among)
            shown = to_rgb(np.maximum(0, self.colours[slots]))
            changed = (shown != snap(palette.colours))[_used(palette)].any()
            dither = np.append(0, among).astype(np.uint8) if changed and palette.dither else None
            self._mappings[palette] = PaletteMapping(slots, None, dither)
            if changed:
                self.reduced[palette.name] = wanted
                self.notices.add(palette.describe_change(shown))

    def _nearest(self, palette: Palette, among: np.ndarray) -> np.ndarray:
        among = np.append(0, among[self.colours[among] >= 0]).astype(np.uint8)
        target = to_rgb(np.maximum(0, self.colours[among]))
        slots = among[remap(np.arange(len(palette.colours)), snap(palette.colours), target)]
        # Two dark colours can be equally near by the eye's measure; an equal one must win.
        equal = to_colours(palette.colours)[:, None] == self.colours[among]
        equal[0] = False
        return np.where(equal.any(axis=1), among[equal.argmax(axis=1)], slots)


def snap(colours: np.ndarray) -> np.ndarray:
    """RGB as the GBA shows it."""
    return to_rgb(to_colours(colours))


def _used(palette: Palette) -> np.ndarray:
    return np.flatnonzero(palette.uses)


def _distinct(palettes: list[Palette]) -> np.ndarray:
    colours = [to_colours(palette.colours[_used(palette)]) for palette in palettes]
    return np.unique(np.concatenate([np.zeros(0, np.uint16), *colours]))
