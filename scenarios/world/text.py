"""Text on the screen, and a line of text input."""

import functools
from collections.abc import Callable

import numpy as np

from scenarios.format.scene import TextTable
from scenarios.format.values import MAX_TEXT, parse_colour
from scenarios.notices import Notices
from scenarios.plan.plan import FIELD
from scenarios.world.art import Colour, Image, Palette
from scenarios.world.drawable import Drawable
from scenarios.world.fonts import MAX_HEIGHT, MAX_WIDTH, Font

PROMPT_LENGTH = 12
OVER_ACTORS = 1 << 30

#: Gives the shared palette of these colours.
PlainPalette = Callable[[tuple[Colour, ...]], Palette]


class Label(Drawable):
    """Text in front of the actors. `{hero.score}` in `say` shows that actor's variable."""

    __slots__ = (
        "_drawn",
        "_reported",
        "colour",
        "font",
        "paper",
        "say",
        "shadow",
        "suffix",
        "text",
        "wrap",
    )

    def __init__(self, name: str, table: TextTable, font: Font) -> None:
        super().__init__(name, at=table.at)
        self.anchor, self.visible = table.anchor, table.visible
        self.fixed, self.order = True, OVER_ACTORS
        self.say, self.suffix = table.say, ""
        self.font, self.wrap = font, table.wrap
        self.text = ""  # as last drawn
        self.paper, self.shadow = table.paper, table.shadow
        #: With none, the font keeps its own colours.
        self.colour = table.colour or (None if table.font else font.colours[0])
        self._drawn: object = None
        self._reported: object = None

    def refresh(self, variable: Callable[[str, str], object], plain_palette: PlainPalette) -> None:
        """Draw the text again if it changed."""
        text, fields = _split(str(self.say))
        for actor, name, words in fields:
            text += f"{variable(actor, name)!s}{words}"
        text += self.suffix
        look = text, self.colour, self.shadow, self.paper, self.font, self.wrap
        if look != self._drawn:
            self._drawn, self.text = look, text
            self.picture = Image(self._pixels(), self.palette(plain_palette)) if text else None

    def text_on_screen(self, screen: tuple[int, int]) -> str:
        """The characters of `text` that show whole on a screen of this size."""
        left, top, _, _ = self.rectangle()
        font, lines = self.font, self._lines()
        # A cell's last row and column are mostly blank, so they may be off the screen.
        right, bottom = min(screen[0] + 1 - left, MAX_WIDTH), screen[1] + 1 - top
        shown = [
            "".join(
                character
                for x, character, glyph in font.place(line)
                if -left <= x <= right - glyph.pixels.shape[1]
            )
            for y, line in zip(range(0, MAX_HEIGHT, font.line_height), lines, strict=False)
            if -top <= y <= bottom - font.height
        ]
        return self.text if "".join(shown).split() == "".join(lines).split() else "\n".join(shown)

    def report(self, screen: tuple[int, int], notices: Notices) -> None:
        """Tell the user, once, what of the text cannot be shown."""
        if (self.text, self.at) == self._reported:
            return
        self._reported = self.text, self.at
        if missing := self.font.missing_characters(self.text):
            shown = '"?"' if self.font.find("?") else "a gap"
            notice = (
                f'The font has no {" ".join(missing)}, so the text "{self.name}" shows {shown}.'
            )
            notices.add(notice, topic=("font", self.name))
        if self.text_on_screen(screen) != self.text:
            notice = f'The text "{self.name}" runs off the screen. Move it, or break its line.'
            notices.add(notice, topic=("clipped", self.name))

    def palette(self, plain_palette: PlainPalette) -> Palette:
        """The font's colours, or the text's in place of each; then the shadow, then the paper."""
        inks = [self.colour or own for own in self.font.colours]
        colours = *inks, self.shadow or inks[0], self.paper or inks[0]
        return plain_palette(tuple(map(parse_colour, colours)))

    def _lines(self) -> list[str]:
        return self.font.lines(self.text[:MAX_TEXT], self.wrap)

    def _pixels(self) -> np.ndarray:
        shadow, paper = len(self.font.colours) + 1, len(self.font.colours) + 2
        letters = self.font.render(self._lines())
        if self.shadow:
            letters = np.pad(letters, (0, self.font.shadow_margin))
        pixels = np.full(letters.shape, paper if self.paper else 0, np.uint8)
        if self.shadow:
            pixels[1:, 1:][letters[:-1, :-1] > 0] = shadow
        return np.where(letters > 0, letters, pixels)


@functools.lru_cache(256)
def _split(say: str) -> tuple[str, list[tuple[str, str, str]]]:
    """The words before the first field; and each field's actor and variable, with those after."""
    first, *rest = FIELD.split(say)
    return first, list(zip(rest[::3], rest[1::3], rest[2::3], strict=True))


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
