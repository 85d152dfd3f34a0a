"""Printing sprites: PRINTSP and PRINTSPALL."""

from beamcore.errors import InputError
from cpcsim.eightbp import costs
from cpcsim.eightbp.animation import Animation
from cpcsim.eightbp.context import APPEARANCE, ENTRIES, POSITION, Context, entry_of, sprite_at
from cpcsim.eightbp.order import Order
from cpcsim.eightbp.painting import DEEP, MODE_1, OLDER, OVERWRITE
from cpcsim.eightbp.perspective import Perspective
from cpcsim.eightbp.screen import Screen
from cpcsim.eightbp.segments import Segments
from cpcsim.layout import OVERWRITES, PRINTED, SPRITES, Y

_ENTRY_TIME = costs.PRINTSPALL / SPRITES  # the fixed cost is spread over the table's entries


class Printing:
    def __init__(
        self, ctx: Context, screen: Screen, perspective: Perspective, animation: Animation
    ) -> None:
        self._ctx, self._screen = ctx, screen
        self._perspective, self._animation = perspective, animation
        self._segments = Segments(ctx, screen, perspective)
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
        self._print(entry_of(sprite), self.screen_rule())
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
        self._print(entry, self.screen_rule())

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
        printed, rule = ctx.flagged(PRINTED), self.screen_rule()
        place_of = order.entries.index if order.pairs else sprite_at
        passed = 0
        for entry in sorted(printed, key=place_of) if order.pairs else printed:
            place = place_of(entry) + 1
            ctx.elapsed += _ENTRY_TIME * (place - passed)
            passed = place
            self._print(entry, rule)
        ctx.elapsed += _ENTRY_TIME * (SPRITES - passed)
        if self._animates and not animates_first:
            self._animation.animall()

    def _print(self, entry: int, rule: int) -> None:
        ctx, ram, perspective = self._ctx, self._ctx.ram, self._perspective
        ctx.elapsed += costs.PRINT
        status, y, x, image = APPEARANCE.unpack_from(ram, entry)
        if image < 256:
            image = ctx.resolve_image(entry, image)
        if perspective.zooming and image in ctx.zooms:
            image = perspective.zoomed(image, y)
        image, own_rule = ctx.picture(image)
        if own_rule:
            ctx.elapsed += costs.INDIRECT_IMAGE
        rule |= own_rule | (OVERWRITE if status & OVERWRITES else 0)
        width, height = ram[image], ram[(image + 1) & 0xFFFF]
        if self.order.pairs:
            self.order.heights[entry] = height
        if image in ctx.segments:
            self._segments.draw(entry, image, y, x, rule)
            return
        cut, lines = self._screen.clip_lines(y, height)
        if lines:
            y += cut
            if entry <= perspective.last_entry:
                y, x = perspective.project(y, x)
            source = image + 2 + cut * width
            self._screen.draw(sprite_at(entry), image, source, (width, lines), y, x, rule)
