"""Printing sprites: PRINTSP and PRINTSPALL."""

from beamcore.errors import InputError
from cpcsim.eightbp.animation import Animation
from cpcsim.eightbp.context import ENTRIES, POSITION, Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.kernels.strokes import DEEP, MODE_1, OLDER
from cpcsim.eightbp.order import Order
from cpcsim.layout import SPRITES, Y


class Printing:
    def __init__(self, ctx: Context, animation: Animation) -> None:
        self._ctx, self._animation = ctx, animation
        self.order = Order(ctx)
        self._depth = 0
        self._mode_0 = OLDER if ctx.version.has_leaky_overwrite else 0
        self._mode_1 = MODE_1 | (OLDER if ctx.version.masks_mode_1_pixels else 0)
        self._animates = self._waits = False

    def screen_rule(self) -> int:
        """The part of a painting rule that all sprites share."""
        return self._depth | (self._mode_1 if self._ctx.clock.machine.mode else self._mode_0)

    def install(self) -> None:
        """Switch every sprite off, and put them in the order of their numbers."""
        self._ctx.elapsed += costs.INSTALL
        for entry in ENTRIES:
            self._ctx.ram[entry] = 0
        self.order.reset()

    def printsp(self, sprite: int) -> None:
        self._ctx.elapsed += costs.PRINTSP
        self._ctx.print(jobs.PRINT_SPRITE, entry_of(sprite), self.screen_rule())
        if self._animates and self._ctx.version.printsp_animates_all:
            self._animation.animall()

    def printsp_at(self, sprite: int, y: int, x: int) -> None:
        self._ctx.elapsed += costs.PRINTSP_AT
        self.place(sprite, y, x)

    def printsp_depth(self, sprite: int, bits: int) -> None:
        if sprite & 0xFF != SPRITES:
            raise InputError("its first of two arguments is not 32", fix="Give id,y,x to print.")
        self._ctx.elapsed += costs.PRINTSP_DEPTH
        self._depth = DEEP if bits & 0xFF == 2 else 0

    def place(self, sprite: int, y: int, x: int) -> None:
        entry = entry_of(sprite)
        POSITION.pack_into(self._ctx.ram, entry + Y, y & 0xFFFF, x & 0xFFFF)
        self._ctx.print(jobs.PRINT_SPRITE, entry, self.screen_rule())

    def printspall_kind(self, kind: int) -> None:
        self._ctx.elapsed += costs.PRINTSPALL_KIND
        self.order.kind = kind

    def printspall(self, *settings: int) -> None:
        """The settings are [[first,] pairs,] animate, wait."""
        ctx, order = self._ctx, self.order
        if settings:
            self._animates, self._waits = bool(settings[-2] & 0xFF), bool(settings[-1] & 0xFF)
            if len(settings) > 2:
                order.set_pairs(settings[-3] & 0xFF)
            if len(settings) > 3:
                order.first = settings[-4]
        animates_first = ctx.version.animates_before_printing
        if self._animates and animates_first:
            self._animation.animall()
        if order.pairs:
            order.sort()
        if self._waits:
            ctx.wait_for_flyback()
        ctx.print(jobs.PRINT_ALL, self.screen_rule())
        if self._animates and not animates_first:
            self._animation.animall()
