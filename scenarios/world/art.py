"""Images and palettes as the world hands them to a backend, before they are fitted to a machine."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from scenarios.assets.colours import count_uses

Colour = tuple[int, int, int]


class Palette:
    """The colours that some images share, and how many pixels use each. Slot 0 is transparent."""

    def __init__(
        self, name: str, colours: np.ndarray, uses: np.ndarray, *, dither: bool = False
    ) -> None:
        self.name = name
        self.colours = colours
        self.uses = uses
        self.dither = dither

    @classmethod
    def of(
        cls, name: str, pixels: np.ndarray, colours: np.ndarray, *, dither: bool = False
    ) -> "Palette":
        return cls(name, colours, count_uses(pixels, colours), dither=dither)

    @classmethod
    def plain(cls, name: str, colours: Iterable[Colour]) -> "Palette":
        """A palette whose slots from 1 on are these colours."""
        table = np.array([(0, 0, 0), *colours], np.uint8)
        return cls(name, table, np.minimum(np.arange(len(table)), 1))

    def describe_change(self, shown: np.ndarray) -> str:
        """A notice that the machine shows these colours in place of the palette's own."""
        used = self.uses > 0
        before, after = (len(np.unique(each[used], axis=0)) for each in (self.colours, shown))
        change = np.abs(self.colours.astype(int) - shown).mean(axis=1)
        mean = np.average(change[used], weights=self.uses[used])
        count = f"{before:,} colours" if before > 1 else "one colour"
        shown_in = after if after < before else "the machine's nearest"
        return (
            f'"{self.name}" has {count} and is shown in {shown_in}: '
            f"a channel changes by {mean:.1f} of 255 on average."
        )


class Image:
    """One picture: (height, width) slots of a palette. `number` is its place in its sheet.

    `index` is its place among all of the catalogue's images, or 0 if it is not one of them.
    """

    __slots__ = ("fitted", "height", "index", "number", "palette", "pixels", "sheet", "width")

    def __init__(
        self, pixels: np.ndarray, palette: Palette, sheet: str = "", number: int = 0
    ) -> None:
        self.pixels = pixels
        self.palette = palette
        self.sheet = sheet
        self.number = number
        self.index = 0
        self.height, self.width = pixels.shape
        # A backend caches its conversions here, so that they are freed with the image.
        self.fitted: dict[Any, Any] = {}
