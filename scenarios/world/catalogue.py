"""Images, sheets and animations, looked up by name."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from beamcore.errors import InputError, did_you_mean
from scenarios.assets.colours import count_uses, nearest_colour, reduce_colours
from scenarios.assets.cutting import CuttingError
from scenarios.assets.pictures import IndexZero, Transparent
from scenarios.assets.series import locate_art
from scenarios.assets.sheets import Sheet, read_sheet
from scenarios.format.art import ImageTable
from scenarios.format.reader import Source
from scenarios.format.scanner import Key
from scenarios.notices import Notices
from scenarios.world.art import Image, Palette

MAX_ART_PIXELS = 64 << 20

Entry = TypeVar("Entry")


def look_up(kind: str, name: str, entries: Mapping[str, Entry]) -> Entry:
    """`entries[name]`, or an error that offers the nearest name."""
    try:
        return entries[name]
    except KeyError:
        raise InputError(
            f'there is no {kind} "{name}"', fix=did_you_mean(str(name), entries)
        ) from None


def read_art(
    source: Source,
    table: ImageTable,
    place: Key,
    notices: Notices,
    index_zero: IndexZero = IndexZero.IF_SURROUNDING,
) -> Sheet:
    """The file that the table at `place` names, cut, flipped and reduced as it asks."""
    cutting = {key: getattr(table, key, None) for key in ("size", "grid", "margin", "spacing")}
    try:
        path = locate_art(source.path.parent, table.file)
        sheet = read_sheet(path, **cutting, transparent=table.transparent, index_zero=index_zero)
        for notice in *sheet.notices, *_missing_key(path, table.transparent, sheet):
            notices.add(f'"{place[-1]}" {notice}')
    except InputError as error:
        key = error.key if isinstance(error, CuttingError) else "file"
        raise source.blame((*place, key), error) from None
    if table.flip != "none":
        down, across = (-1 if axis in table.flip else 1 for axis in "yx")
        sheet = replace(sheet, images=np.ascontiguousarray(sheet.images[:, ::down, ::across]))
    if table.colours is None:
        return sheet
    images, palette = reduce_colours(
        sheet.images, sheet.palette, table.colours, dither=table.dither
    )
    return Sheet(images, palette, sheet.tags, sheet.ms, background=sheet.background)


def _missing_key(path: Path, key: Transparent, sheet: Sheet) -> list[str]:
    """A notice, if the transparent colour is one that the picture lacks."""
    if not isinstance(key, tuple):
        return []
    if not sheet.images.all():  # the colour may be what made these transparent
        sheet = read_sheet(path, transparent="none")
    colours = sheet.palette[count_uses(sheet.images, sheet.palette) > 0]
    if not len(colours) or (colours == key).all(axis=1).any():
        return []
    asked, nearest = (bytes(colour).hex() for colour in (key, nearest_colour(key, colours)))
    return [f'has no pixel of its transparent colour "#{asked}". Did you mean "#{nearest}"?']


class Catalogue:
    """A scenario's art. An image is a sheet of one, so the two share their names."""

    def __init__(self, source: Source, notices: Notices) -> None:
        self.sheets: dict[str, Sheet] = {}
        self.images: dict[str, list[Image]] = {}
        self.palettes: dict[str, Palette] = {}
        #: Every image, by its `index`.
        self.indexed: list[Image | None] = [None]
        self._swapped: dict[tuple[Image, str], Image] = {}
        self._pixels = 0
        scenario = source.scenario
        for kind, tables in ("sheets", scenario.sheets), ("images", scenario.images):
            for name, table in tables.items():
                with source.at(kind, name, "file"):
                    self._add(name, read_art(source, table, (kind, name), notices), table.dither)

    def _add(self, name: str, sheet: Sheet, dither: bool) -> None:
        if name in self.sheets:
            raise InputError(f'"{name}" is both a sheet and an image', fix="Rename one.")
        self._pixels += sheet.images.size
        if self._pixels > MAX_ART_PIXELS:
            raise InputError(
                f"the scenario's art has {self._pixels:,} pixels; the limit is {MAX_ART_PIXELS:,}",
                fix="Leave out the sheets that this scene does not show.",
            )
        palette = Palette.of(name, sheet.images, sheet.palette, dither=dither)
        self.sheets[name], self.palettes[name] = sheet, palette
        self.images[name] = [
            self.add_to_index(Image(pixels, palette, name, number))
            for number, pixels in enumerate(sheet.images)
        ]

    def add_to_index(self, image: Image) -> Image:
        image.index = len(self.indexed)
        self.indexed.append(image)
        return image

    def image(self, which: int | str, sheet: str | None = None) -> Image:
        """An image by its number in `sheet`, by its name, or as `"sheet:number"`."""
        if isinstance(which, str):
            name, _, digits = which.rpartition(":")
            numbered = name and digits.isdecimal() and len(digits) < 10
            sheet, which = (name, int(digits)) if numbered else (which, 0)
        if sheet is None:
            raise InputError(f"image {which} is of no sheet", fix='Add sheet = "name".')
        images = look_up("sheet or image", sheet, self.images)
        if not 0 <= which < len(images):
            raise InputError(
                f'there is no image {which} in sheet "{sheet}"',
                fix=f"Its images are 0 to {len(images) - 1}; check the sheet's size or grid.",
            )
        return images[which]

    def swapped(self, image: Image, name: str) -> Image:
        """An image with the colours that the sheet `name` has in the same slots."""
        if (image, name) not in self._swapped:
            palette = look_up("sheet or image", name, self.palettes)
            if (highest := int(image.pixels.max())) >= len(palette.colours):
                raise InputError(
                    f'"{image.sheet}" uses slot {highest}, which the palette of "{name}" lacks',
                    fix="Save both as indexed pictures with palettes of one length.",
                )
            swapped = Image(image.pixels, palette, image.sheet, image.number)
            self._swapped[image, name] = self.add_to_index(swapped)
        return self._swapped[image, name]

    def check_swap_palette(self, sheet: str | None, name: str) -> None:
        """Count the slots that `sheet` uses as used in `name`, before colours are shared out."""
        palette = look_up("sheet or image", name, self.palettes)
        uses = self.palettes[sheet or name].uses[: len(palette.uses)]
        palette.uses[: len(uses)] = np.maximum(palette.uses[: len(uses)], uses)
