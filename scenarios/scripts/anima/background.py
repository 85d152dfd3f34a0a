"""Drawing by PUT and PRINT."""

import unicodedata

import numpy as np

from beamcore.errors import InputError
from beamcore.font import GLYPHS
from cpcsim.colours import FIRMWARE_RGB
from cpcsim.hardware import PENS, SCREEN_LINES, pack_pixels
from scenarios.backends.cpc.masked import Stamp
from scenarios.backends.cpc.pens import ink_of
from scenarios.backends.cpc.scene import CpcScene
from scenarios.scripts.anima.sprites import no_image
from scenarios.world.art import Image
from scenarios.world.drawable import Drawable

MODE = 1
COLUMNS, ROWS, ZONE = 40, 25, 10  # a comma in PRINT goes on to the next zone
CELL_LINES, CELL_BYTES = 8, 2
MAX_TEXT = 1 << 20  # characters of `text`; the oldest are forgotten
# The costs of drawing, in statements of a frame's budget.
PUT_COST, BYTES_PER_COST, CHARACTER_COST, SCROLL_COST = 10, 256, 3, 30
_LUMA_WEIGHTS = (3, 6, 1)
_PUT_DRAWABLE = Drawable("PUT")
# The font has no accents, so a letter with one is drawn without.
_DRAWN_AS = [ord(unicodedata.normalize("NFD", chr(code))[0]) for code in range(256)]


class Background:
    """The screen under the sprites. Methods that draw return their cost in statements."""

    def __init__(self, scene: CpcScene) -> None:
        self._painter, self._pens, self._width = scene.painter, scene.pens, scene.world.size[0]
        self._sheets = list(scene.world.catalogue.images.values())
        self._without_black: dict[Image, Image] = {}
        brightness = FIRMWARE_RGB[self._pens.inks[: PENS[MODE]]].astype(int) @ _LUMA_WEIGHTS
        pen = 1 + int(np.abs(brightness[1:] - brightness[0]).argmax())
        dots = np.unpackbits(GLYPHS[_DRAWN_AS].reshape(-1, 1), axis=1)
        self._cells = pack_pixels(dots * np.uint8(pen), MODE).reshape(-1, CELL_LINES, CELL_BYTES)
        self._row = self._column = 0
        self._printed: list[str] = []

    @property
    def text(self) -> str:
        return "".join(self._printed[-MAX_TEXT:])

    def put(self, sheet: int, number: int, x: int, y: int) -> int:
        if not 1 <= sheet <= len(self._sheets):
            fix = "Give the program a scenario file with [sheets.NAME] tables."
            fix = f"The scenario's sheets are 1 to {len(self._sheets)}." if self._sheets else fix
            raise InputError(f"there is no sheet {sheet}", fix=fix)
        images = self._sheets[sheet - 1]
        if not 0 <= number <= len(images):
            raise no_image(images, number)
        image = images[number - 1]
        if not (number and -image.width < x < self._width and -image.height < y < SCREEN_LINES):
            return 0
        column, shift = divmod(x, self._pens.per_byte)
        stencil = self._pens.stencil(self._black_as_transparent(image), 0, shift)
        region, part = Stamp(_PUT_DRAWABLE, stencil, column, y).clipped()
        under = self._painter.under[region]
        under &= stencil.keep[part]
        under |= stencil.data[part]
        self._painter.stale = True
        return PUT_COST + under.size // BYTES_PER_COST

    def _black_as_transparent(self, image: Image) -> Image:
        if image not in self._without_black:
            pixels = np.where(ink_of(image.palette.colours)[image.pixels], image.pixels, 0)
            self._without_black[image] = Image(pixels, image.palette)
        return self._without_black[image]

    def locate(self, row: int, column: int) -> None:
        """Move the cursor. The row and column count from 1, and are clamped to the screen."""
        self._row, self._column = min(max(row, 1), ROWS) - 1, min(max(column, 1), COLUMNS) - 1

    def to_next_zone(self) -> str:
        return " " * (ZONE - self._column % ZONE)

    def print(self, text: str) -> int:
        cost = 0
        for character in text:
            cost += CHARACTER_COST
            if character in "\r\n":
                cost += self._scroll()
                self._row, self._column = self._row + 1, 0
                self._printed.append("\n")
            elif character == "\b":
                self._column = max(0, self._column - 1)
            elif character >= " ":
                cost += self._draw(character)
                self._printed.append(character if character.isprintable() else "?")
        if len(self._printed) > 2 * MAX_TEXT:
            del self._printed[:-MAX_TEXT]
        return cost

    def _draw(self, character: str) -> int:
        if self._column == COLUMNS:
            self._row, self._column = self._row + 1, 0
        cost = self._scroll()
        top, left = self._row * CELL_LINES, self._column * CELL_BYTES
        cell = self._cells[ord(character)]
        self._painter.under[top : top + CELL_LINES, left : left + CELL_BYTES] = cell
        self._painter.stale = True
        self._column += 1
        return cost

    def _scroll(self) -> int:
        """Scroll only on printing below the last row, so that a game can use that row."""
        if self._row < ROWS:
            return 0
        under = self._painter.under
        under[:-CELL_LINES] = under[CELL_LINES:]
        under[-CELL_LINES:] = 0
        self._row, self._painter.stale = ROWS - 1, True
        return SCROLL_COST
