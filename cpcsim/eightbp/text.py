"""Text in the project's own alphabet: PRINTAT."""

from cpcsim.eightbp import costs
from cpcsim.eightbp.context import Context
from cpcsim.eightbp.painting import OVERWRITE
from cpcsim.eightbp.printing import Printing
from cpcsim.eightbp.screen import Screen
from cpcsim.hardware import signed

_MAX_LETTERS = 256


class Text:
    def __init__(self, ctx: Context, screen: Screen, printing: Printing) -> None:
        self._ctx, self._printing = ctx, printing
        self._screen = Screen(ctx) if ctx.version.text_ignores_limits else screen

    def printat(self, y: int, x: int, text: bytes) -> None:
        self.printat_over(0, y, x, text)

    def printat_over(self, overwrite: int, y: int, x: int, text: bytes) -> None:
        ctx, ram, y, x = self._ctx, self._ctx.ram, signed(y), signed(x)
        width, height = (ram[ctx.label(name)] for name in ("ALPHA_ANCHO", "ALPHA_ALTO"))
        listed, glyphs = ctx.label("ALPHA_LIST"), ctx.label("ALPHA_LETTERS")
        size = ram[ctx.labels["ALPHA_TAMANO"]] if "ALPHA_TAMANO" in ctx.labels else width * height
        letters = bytes(ram[listed : listed + _MAX_LETTERS]).partition(b"\0")[0]
        rule = self._printing.screen_rule() | (OVERWRITE if overwrite & 0xFF else 0)
        ctx.elapsed += costs.PRINTAT
        for code in text:
            place = letters.find(code) % max(len(letters), 1)  # the last one, if it is missing
            ctx.elapsed += costs.PRINTAT_CHARACTER + costs.PRINTAT_SEARCH * place
            cut, lines = self._screen.clip_lines(y, height)
            if lines:
                glyph = glyphs + place * size
                source = glyph + cut * width
                self._screen.draw(None, glyph, source, (width, lines), y + cut, x, rule)
            x += width
