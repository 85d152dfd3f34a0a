"""The layout, a grid of characters that stand for sprites: LAYOUT and COLAY."""

from cpcsim.eightbp.context import Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.kernels.collisions import CELL_HEIGHT, CELL_WIDTH
from cpcsim.eightbp.printing import Printing
from cpcsim.eightbp.references import Ref, Variable, set_low_byte
from cpcsim.layout import LAYOUT, LAYOUT_COLUMNS

_SPACE, _SPRITE_ZERO = ord(" "), ord(";")


class Tiles:
    def __init__(self, ctx: Context, printing: Printing) -> None:
        self._ctx, self._printing = ctx, printing
        self._threshold = _SPACE
        self._wall: Variable = Ref()
        self._sprite = 0

    def layout(self, row: int, column: int, text: bytes) -> None:
        ctx, row = self._ctx, row & 0xFF
        ctx.elapsed += costs.LAYOUT
        for place, code in enumerate(text, column & 0xFF):
            ctx.elapsed += costs.LAYOUT_CHARACTER + costs.LAYOUT_ROW * row
            ctx.ram[LAYOUT + row * LAYOUT_COLUMNS + place] = code
            if code != _SPACE:
                ctx.elapsed += costs.LAYOUT_TILE
                self._printing.place(code - _SPRITE_ZERO, CELL_HEIGHT * row, CELL_WIDTH * place)

    def colay_threshold(self, threshold: int, wall: Variable, sprite: int) -> None:
        self._threshold = threshold & 0xFF
        self.colay_variable(wall, sprite)

    def colay_variable(self, wall: Variable, sprite: int) -> None:
        self._wall = wall
        self.colay(sprite)

    def old_colay_threshold(self, threshold: int, sprite: int, wall: Variable) -> None:
        self.colay_threshold(threshold, wall, sprite)

    def old_colay(self, sprite: int, wall: Variable) -> None:
        self.colay_variable(wall, sprite)

    def colay(self, sprite: int | None = None) -> None:
        ctx = self._ctx
        if sprite is not None:
            self._sprite = sprite
        ctx.elapsed += costs.COLAY
        wall, _ = ctx.run(jobs.TOUCHES_LAYOUT, entry_of(self._sprite), self._threshold)
        set_low_byte(self._wall, wall)
