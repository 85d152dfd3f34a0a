"""Text in the project's own alphabet: PRINTAT."""

from cpcsim.eightbp.context import Context
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.kernels.strokes import OVERWRITE
from cpcsim.eightbp.printing import Printing
from cpcsim.hardware import signed

_MAX_LETTERS = 256


class Text:
    def __init__(self, ctx: Context, printing: Printing) -> None:
        self._ctx, self._printing = ctx, printing

    def printat(self, y: int, x: int, text: bytes) -> None:
        self.printat_over(0, y, x, text)

    def printat_over(self, overwrite: int, y: int, x: int, text: bytes) -> None:
        ctx, ram, y, x = self._ctx, self._ctx.ram, signed(y), signed(x)
        width, height = (ram[ctx.label(name)] for name in ("ALPHA_ANCHO", "ALPHA_ALTO"))
        listed, glyphs = ctx.label("ALPHA_LIST"), ctx.label("ALPHA_LETTERS")
        size = ram[ctx.labels["ALPHA_TAMANO"]] if "ALPHA_TAMANO" in ctx.labels else width * height
        letters = bytes(ram[listed : listed + _MAX_LETTERS]).partition(b"\0")[0]
        rule = self._printing.screen_rule() | (OVERWRITE if overwrite & 0xFF else 0)
        ctx.state["letter_size"] = width, height
        ctx.elapsed += costs.PRINTAT
        for code in text:
            place = letters.find(code) % max(len(letters), 1)  # the last one, if it is missing
            ctx.elapsed += costs.PRINTAT_CHARACTER + costs.PRINTAT_SEARCH * place
            ctx.print(jobs.PRINT_LETTER, glyphs + place * size, y, x, rule)
            x += width
