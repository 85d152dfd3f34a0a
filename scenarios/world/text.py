"""Text on the screen, and a line of text input."""

from collections.abc import Callable

import numpy as np

from scenarios.format.scene import TextTable
from scenarios.format.values import MAX_TEXT, parse_colour
from scenarios.notices import Notices
from scenarios.plan.plan import FIELD
from scenarios.world import glyphs
from scenarios.world.art import Colour, Image, Palette
from scenarios.world.drawable import Drawable

PROMPT_LENGTH = 12
OVER_ACTORS = 1 << 30
INK, SHADOW, PAPER = 1, 2, 3

#: Gives the shared palette of these colours.
PlainPalette = Callable[[tuple[Colour, ...]], Palette]


class Label(Drawable):
    """Text in front of the actors. `{hero.score}` in `say` shows that actor's variable."""

    __slots__ = ("_drawn", "_reported", "colour", "paper", "say", "shadow", "suffix", "text")

    def __init__(self, name: str, table: TextTable) -> None:
        super().__init__(name, at=table.at)
        self.anchor, self.visible = table.anchor, table.visible
        self.fixed, self.order = True, OVER_ACTORS
        self.say, self.suffix = table.say, ""
        self.text = ""  # as last drawn
        self.colour, self.paper, self.shadow = table.colour, table.paper, table.shadow
        self._drawn: object = None
        self._reported: object = None

    def refresh(self, variable: Callable[[str, str], object], plain_palette: PlainPalette) -> None:
        """Draw the text again if it changed."""
        text = FIELD.sub(lambda field: str(variable(*field.groups())), str(self.say)) + self.suffix
        look = text, self.colour, self.shadow, self.paper
        if look != self._drawn:
            self._drawn, self.text = look, text
            self.picture = Image(self._pixels(text), self.palette(plain_palette)) if text else None

    def text_on_screen(self, screen: tuple[int, int]) -> str:
        """The characters of `text` that show whole on a screen of this size."""
        left, top, _, _ = self.rectangle()
        size, pitch = glyphs.GLYPH_SIZE, glyphs.GLYPH_SIZE + glyphs.LINE_GAP
        # A cell's last row and column are mostly blank, so they may be off the screen.
        columns = slice(max(0, -(left // size)), max(0, (screen[0] + 1 - left) // size))
        rows = slice(max(0, -(top // pitch)), max(0, (screen[1] + 1 - size - top) // pitch + 1))
        lines = glyphs.split_lines(self.text)
        shown = [line[: glyphs.MAX_COLUMNS][columns] for line in lines[: glyphs.MAX_ROWS][rows]]
        return self.text if "".join(shown).split() == "".join(lines).split() else "\n".join(shown)

    def report(self, screen: tuple[int, int], notices: Notices) -> None:
        """Tell the user, once, what of the text cannot be shown."""
        if (self.text, self.at) == self._reported:
            return
        self._reported = self.text, self.at
        if missing := glyphs.missing_characters(self.text):
            notice = f'The font has no {" ".join(missing)}, so the text "{self.name}" shows "?".'
            notices.add(notice, topic=("font", self.name))
        if self.text_on_screen(screen) != self.text:
            notice = f'The text "{self.name}" runs off the screen. Move it, or break its line.'
            notices.add(notice, topic=("clipped", self.name))

    def palette(self, plain_palette: PlainPalette) -> Palette:
        colours = self.colour, self.shadow or self.colour, self.paper or self.colour
        return plain_palette(tuple(map(parse_colour, colours)))

    def _pixels(self, text: str) -> np.ndarray:
        dots = glyphs.render(text[:MAX_TEXT]).astype(bool)
        pixels = np.full(dots.shape, PAPER if self.paper else 0, np.uint8)
        if self.shadow:
            pixels[1:, 1:][dots[:-1, :-1]] = SHADOW
        pixels[dots] = INK
        return pixels


class Prompt:
    """A line being typed after a label's text. Enter accepts it, and escape gives it up."""

    def __init__(
        self, label: Label, limit: int = PROMPT_LENGTH, into: tuple[dict, str] | None = None
    ) -> None:
        self._label, self._limit, self._into = label, limit, into
        self.text = ""
        self.done = False
        self.cancelled = False
        label.visible, label.suffix = True, "_"

    def feed(self, typed: str) -> None:
        for character in typed:
            if character in "\r\x1b":
                self.done, self.cancelled = True, character == "\x1b"
                self._label.visible, self._label.suffix = False, ""
                if self._into and not self.cancelled:
                    self._into[0][self._into[1]] = self.text
                return
            if character == "\b":
                self.text = self.text[:-1]
            elif character.isprintable() and len(self.text) < self._limit:
                self.text += character
        self._label.suffix = f"{self.text}_"
