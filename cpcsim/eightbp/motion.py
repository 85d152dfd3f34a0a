"""Moving sprites: AUTO, AUTOALL, MOVER, MOVERALL and ROUTESP."""

import struct

from beamcore.errors import InputError
from cpcsim.eightbp import costs
from cpcsim.eightbp.context import POSITION, Cell, Context, entry_of
from cpcsim.eightbp.references import Ref, Variable
from cpcsim.eightbp.routes import Routes
from cpcsim.layout import AUTO_MOVED, MOVED, ROUTED, SPRITES, Y

_MOTION = struct.Struct("<HHbb")  # y, x, vy, vx


class Motion:
    def __init__(self, ctx: Context, routes: Routes) -> None:
        self._ctx, self._routes = ctx, routes
        self._follows_routes = False
        self._dy: Variable = Ref()
        self._dx: Variable = Ref()

    def auto(self, sprite: int) -> None:
        self._ctx.elapsed += costs.AUTO
        self._apply_speed(entry_of(sprite))

    def autoall(self, routes: int | None = None) -> None:
        ctx = self._ctx
        if routes is not None:
            self._follows_routes = routes & 0xFF == 1
        if self._follows_routes:
            self._routes.routeall()
        moving = ctx.flagged(AUTO_MOVED)
        ctx.elapsed += costs.AUTOALL + costs.AUTOALL_SPRITE * len(moving)
        for entry in moving:
            self._apply_speed(entry)

    def routesp(self, sprite: int, steps: int = 1) -> None:
        ctx, entry, steps = self._ctx, entry_of(sprite), steps & 0xFF
        ctx.elapsed += costs.ROUTESP + (costs.ROUTESP_START if steps else 0)
        for tick in range(steps + ctx.version.routesp_moves_every_step if steps else 0):
            if tick:
                ctx.elapsed += costs.ROUTESP_MOVE
                self._apply_speed(entry)
            if ctx.ram[entry] & ROUTED:
                self._routes.tick(entry)

    def mover(self, sprite: int, dy: int | Variable, dx: int | Variable) -> None:
        ctx = self._ctx
        if sprite & 0xFF == SPRITES:
            ctx.elapsed += costs.MOVER_BINDING
            self._dy, self._dx = (Cell(ctx, d) if isinstance(d, int) else d for d in (dy, dx))
        elif isinstance(dy, int) and isinstance(dx, int):
            ctx.elapsed += costs.MOVER
            self._shift(entry_of(sprite), dy, dx)
        else:
            raise InputError("it takes variables only after 32", fix="Pass dy and dx as numbers.")

    def mover_bound(self, sprite: int) -> None:
        self._ctx.elapsed += costs.MOVER
        self._shift(entry_of(sprite), int(self._dy.value), int(self._dx.value))

    def moverall(self, dy: int, dx: int) -> None:
        ctx = self._ctx
        moving = ctx.flagged(MOVED)
        ctx.elapsed += costs.MOVERALL + costs.MOVERALL_SPRITE * len(moving)
        for entry in moving:
            self._shift(entry, dy, dx)

    def moverall_bound(self) -> None:
        self.moverall(int(self._dy.value), int(self._dx.value))

    def _apply_speed(self, entry: int) -> None:
        ram = self._ctx.ram
        y, x, vy, vx = _MOTION.unpack_from(ram, entry + Y)
        POSITION.pack_into(ram, entry + Y, (y + vy) & 0xFFFF, (x + vx) & 0xFFFF)

    def _shift(self, entry: int, dy: int, dx: int) -> None:
        ram = self._ctx.ram
        y, x = POSITION.unpack_from(ram, entry + Y)
        POSITION.pack_into(ram, entry + Y, (y + dy) & 0xFFFF, (x + dx) & 0xFFFF)
