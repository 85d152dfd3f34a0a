"""Fonts as tables of glyphs, and the layout of text in them."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.sheets import Sheet
from scenarios.format.art import FontTable
from scenarios.format.reader import Source
from scenarios.notices import Notices
from scenarios.world import glyphs
from scenarios.world.art import Colour
from scenarios.world.catalogue import read_art

ASCII = "".join(map(chr, range(32, 127)))
MAX_COLOURS = 253  # a text's palette also holds transparency, its shadow and its paper
MAX_GLYPH_SIZE = 64
MAX_WIDTH = glyphs.MAX_COLUMNS * glyphs.GLYPH_SIZE  # of the widest screen
MAX_HEIGHT = glyphs.MAX_ROWS * (glyphs.GLYPH_SIZE + glyphs.LINE_GAP)
_WORD = re.compile(" *[^ ]+")


class Glyph(NamedTuple):
    """A character's picture, in slots of its font's colours, and how far on the next one starts."""

    pixels: np.ndarray
    advance: int


class Font:
    """`colours` are the slots from 1 on. Lines are `line_height` apart, from top to top."""

    #: How much a shadow adds to a text's width and height.
    shadow_margin = 1

    def __init__(
        self, table: dict[str, Glyph], colours: tuple[Colour, ...], height: int, line_height: int
    ) -> None:
        self._table, self.colours = table, colours
        self.height, self.line_height = height, line_height

    def find(self, character: str) -> Glyph | None:
        """A font that lacks a letter draws it in the other case."""
        return self._table.get(character) or self._table.get(character.swapcase())

    def glyph(self, character: str) -> Glyph:
        return self.find(character) or self.find("?") or self._table[" "]

    def missing_characters(self, text: str) -> str:
        characters = dict.fromkeys("".join(self.lines(text)))
        return "".join(character for character in characters if not self.find(character))

    def place(self, line: str) -> Iterator[tuple[int, str, Glyph]]:
        """Each character of a line, after its x."""
        x = 0
        for character in line:
            glyph = self.glyph(character)
            yield x, character, glyph
            x += glyph.advance

    def width(self, line: str) -> int:
        return max((x + glyph.pixels.shape[1] for x, _, glyph in self.place(line)), default=0)

    def lines(self, text: str, wrap: int | None = None) -> list[str]:
        """The text's lines, broken so that none is wider than `wrap` pixels."""
        lines = glyphs.split_lines(text, keep=self._table)
        return (
            lines if wrap is None else [part for line in lines for part in self._wrap(line, wrap)]
        )

    def render(self, lines: list[str]) -> np.ndarray:
        """The lines as slots of the font's colours, less what is too far out for any screen."""
        lines = lines[: -(-MAX_HEIGHT // self.line_height)]
        width = min(MAX_WIDTH, max(map(self.width, lines))) or self.width(" ")
        pixels = np.zeros(((len(lines) - 1) * self.line_height + self.height, width), np.uint8)
        for row, line in enumerate(lines):
            band = pixels[row * self.line_height :][: self.height]
            for x, _, glyph in self.place(line):
                cell = band[:, x : x + glyph.pixels.shape[1]]
                part = glyph.pixels[:, : cell.shape[1]]
                np.copyto(cell, part, where=part > 0)
        return pixels

    def _wrap(self, paragraph: str, width: int) -> Iterator[str]:
        """Break at spaces, which are dropped, and inside a word that is too wide by itself."""
        line, x = "", 0
        for word in _WORD.findall(paragraph):
            if line and x + self.width(word) > width:
                yield line
                line, x, word = "", 0, word.lstrip(" ")
            for character in word:
                glyph = self.glyph(character)
                if line and x + glyph.pixels.shape[1] > width:
                    yield line
                    line, x = "", 0
                line, x = line + character, x + glyph.advance
        yield line


class _BuiltInFont(Font):
    shadow_margin = 0  # its cells leave room for one

    def find(self, character: str) -> Glyph | None:
        dots = glyphs.dots(character)
        return None if dots is None else Glyph(dots, glyphs.GLYPH_SIZE)


BUILT_IN = _BuiltInFont(
    {}, ((255, 255, 255),), glyphs.GLYPH_SIZE, glyphs.GLYPH_SIZE + glyphs.LINE_GAP
)


def read_font(source: Source, name: str, notices: Notices) -> Font:
    """The font of the scenario's `[fonts.NAME]`."""
    table = source.scenario.fonts[name]
    sheet = read_art(source, table, ("fonts", name), notices)
    count, height, width = sheet.images.shape
    with source.at("fonts", name, "file"):
        if max(width, height) > MAX_GLYPH_SIZE:
            raise InputError(
                f"a character is {width}x{height} pixels; the limit is {MAX_GLYPH_SIZE} each way",
                fix="Give the size of one character, as size = [8, 8].",
            )
        images, colours = _used_colours(sheet)
    with source.at("fonts", name, "characters"):
        characters = _characters(table, count)
    with source.at("fonts", name, "widths"):
        shapes = _cut_to_widths(images[: len(characters)], table)
    gap = int(table.widths == "proportional") if table.gap is None else table.gap
    blank = np.zeros((height, width if table.widths == "fixed" else _space_width(width)), np.uint8)
    found: dict[str, Glyph] = {}
    # The first of a repeated character counts, so spaces can stand for unused cells.
    for character, pixels in (*zip(characters, shapes, strict=True), (" ", blank)):
        found.setdefault(character, Glyph(pixels, max(1, pixels.shape[1] + gap)))
    if table.space is not None:
        found[" "] = Glyph(np.zeros((height, table.space), np.uint8), max(1, table.space + gap))
    return Font(found, colours, height, table.line_height or height + glyphs.LINE_GAP)


def _used_colours(sheet: Sheet) -> tuple[np.ndarray, tuple[Colour, ...]]:
    """The sheet's images and colours, renumbered to leave out the unused colours."""
    used = np.union1d(sheet.images, [0])
    if not 0 < len(used) - 1 <= MAX_COLOURS:
        raise InputError(
            f"the font has {len(used) - 1:,} colours, and may have 1 to {MAX_COLOURS}",
            fix="Add colours = 15." if len(used) > 1 else "Check its `transparent` colour.",
        )
    colours = tuple((red, green, blue) for red, green, blue in sheet.palette[used[1:]].tolist())
    return np.searchsorted(used, sheet.images).astype(np.uint8), colours


def _characters(table: FontTable, count: int) -> str:
    if table.characters is None:
        return ASCII[:count]
    characters = unicodedata.normalize("NFC", table.characters).replace("\n", "")
    if len(characters) > count:
        raise InputError(
            f"there are {len(characters):,} characters, but the sheet has {count:,} images",
            fix="List one character for each image, and check the font's size or grid.",
        )
    return characters


def _cut_to_widths(images: np.ndarray, table: FontTable) -> list[np.ndarray]:
    if table.widths == "fixed":
        return list(images)
    if table.widths == "proportional":
        return [_trimmed(image) for image in images]
    if len(table.widths) != len(images):
        raise InputError(
            f"there are {len(table.widths):,} widths for {len(images):,} characters",
            fix='Give one for each character, or write widths = "proportional".',
        )
    padded = np.pad(images, ((0, 0), (0, 0), (0, max(table.widths, default=0))))
    return [image[:, :width] for image, width in zip(padded, table.widths, strict=True)]


def _trimmed(image: np.ndarray) -> np.ndarray:
    inked = np.flatnonzero(image.any(axis=0))
    if not len(inked):
        return image[:, : _space_width(image.shape[1])]
    return image[:, inked[0] : inked[-1] + 1]


def _space_width(cell_width: int) -> int:
    return -(-cell_width // 3)
