"""Fitting a scene's art to the mode's pens and the 27 colours, and packing it into bytes."""

import weakref
from collections.abc import Collection, Sequence

import numpy as np

from cpcsim.colours import DEFAULT_INKS, FIRMWARE_RGB
from cpcsim.hardware import PENS, PIXEL_BITS, pack_pixels
from scenarios.assets.colours import choose_colours, remap
from scenarios.assets.pictures import pack, unpack
from scenarios.notices import Notices
from scenarios.world.actor_state import MIRROR_X, MIRROR_Y
from scenarios.world.art import Colour, Image, Palette

_LEVELS_FROM = np.array([64, 192])  # from these values, a channel is nearest to half and to full
_INK_WEIGHTS = np.array([3, 9, 1])  # of the levels of red, green and blue
_BLACK = np.zeros((1, 3), np.uint8)


class Stencil:
    """Screen bytes, which never change. Drawing is `screen & keep | data`."""

    __slots__ = ("address", "columns", "data", "keep", "lines")

    def __init__(self, data: np.ndarray, keep: np.ndarray) -> None:
        both = np.empty((2, *data.shape), np.uint8)
        both[0], both[1] = data, keep
        self.data, self.keep = both
        self.lines, self.columns = data.shape
        #: Where a kernel finds `data` and then `keep`. A run's copies share their stencils.
        self.address = both.ctypes.data


def ink_of(colours: np.ndarray | Colour) -> np.ndarray:
    """The firmware's number for the nearest colour."""
    return _LEVELS_FROM.searchsorted(colours, "right") @ _INK_WEIGHTS


def snap(colours: np.ndarray) -> np.ndarray:
    """RGB as the CPC shows it."""
    return FIRMWARE_RGB[ink_of(colours)]


def choose_inks(
    palettes: Sequence[Palette], count: int, backdrop: Colour | None, idle: Collection[Palette]
) -> list[int]:
    """Up to `count` inks for all this art, the backdrop's first. `idle` art gets what is left."""
    inks = _best_inks([palette for palette in palettes if palette not in idle], count, backdrop)
    if idle:
        inks += _best_inks(palettes, count, backdrop)
    return list(dict.fromkeys(inks))[:count]


def _best_inks(palettes: Sequence[Palette], count: int, backdrop: Colour | None) -> list[int]:
    """The inks that fit the palettes best, each palette having the same weight."""
    colours, weights = [], []
    for palette in palettes:
        # A colour counts once, however many slots of an indexed picture hold it.
        keys, slots = np.unique(pack(palette.colours), return_inverse=True)
        colours.append(unpack(keys))
        # The square root lets a small bright detail compete with a large plain area.
        weights.append(np.sqrt(np.bincount(slots, palette.uses) / max(1, palette.uses.sum())))
    first = [] if backdrop is None else [int(ink_of(backdrop))]
    if backdrop is not None:
        colours.append(FIRMWARE_RGB[first])
        weights.append(np.array([1e6 * (1 + len(palettes))]))
    if not colours:
        return []
    chosen = choose_colours(np.concatenate(colours), np.concatenate(weights), count, snap)
    return list(dict.fromkeys(first + ink_of(chosen).tolist()))[:count]


class Pens:
    """`inks` has the firmware's colour for each pen. Art uses pens `first` to `count` - 1."""

    def __init__(self, mode: int, inks: Sequence[int], notices: Notices, first: int = 0) -> None:
        self.mode, self.per_byte, self._notices = mode, len(PIXEL_BITS[mode]), notices
        self.count, self._first = min(len(inks), PENS[mode]), first
        self.inks = [*inks, *DEFAULT_INKS[len(inks) :]]
        self._target = np.vstack([_BLACK, FIRMWARE_RGB[self.inks[first : self.count]]])
        self._tables: weakref.WeakKeyDictionary[Palette, np.ndarray] = weakref.WeakKeyDictionary()

    def table(self, palette: Palette) -> np.ndarray:
        """The pen for each slot of a palette."""
        if palette not in self._tables:
            # A colour whose own ink has a pen takes that one, whatever else is near.
            own = snap(palette.colours)
            has_pen = np.isin(ink_of(own), self.inks[self._first : self.count])
            wanted = np.where(has_pen[:, None], own, palette.colours)
            slots = remap(np.arange(len(wanted)), wanted, self._target)
            self._tables[palette] = self._pens(slots)
            if not has_pen[palette.uses > 0].all():
                cause = f"All the art shares mode {self.mode}'s {PENS[self.mode]} pens."
                change = palette.describe_change(self._target[slots])
                self._notices.add(f"{change} {cause}", palette.name)
        return self._tables[palette]

    def _pens(self, slots: np.ndarray) -> np.ndarray:
        return np.where(slots, slots + (self._first - 1.0), 0).astype(np.uint8)

    def pack(self, pixels: np.ndarray, palette: Palette, shift: int = 0) -> Stencil:
        """Pixels as bytes, after `shift` transparent ones and padded to a whole byte."""
        if shift or pixels.shape[1] % self.per_byte:
            end = shift + pixels.shape[1]
            padded = np.zeros((len(pixels), end + -end % self.per_byte), pixels.dtype)
            padded[:, shift:end] = pixels  # np.pad takes longer than all the rest
            pixels = padded
        pens = self.table(palette).take(pixels)
        if palette.dither:
            pens = self._pens(remap(pixels, palette.colours, self._target, dither=True))
        holes = (pixels == 0) * np.uint8(PENS[self.mode] - 1)
        return Stencil(pack_pixels(pens, self.mode), pack_pixels(holes, self.mode))

    def stencil(self, image: Image, mirror: int = 0, shift: int = 0) -> Stencil:
        if (stencil := image.fitted.get((mirror, shift))) is None:
            steps = [-1 if mirror & bit else 1 for bit in (MIRROR_Y, MIRROR_X)]
            pixels = image.pixels[:: steps[0], :: steps[1]]
            stencil = image.fitted[mirror, shift] = self.pack(pixels, image.palette, shift)
        return stencil
