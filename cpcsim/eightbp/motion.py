"""Moving sprites: AUTO, AUTOALL, MOVER, MOVERALL, ROUTEALL and ROUTESP."""

from beamcore.errors import InputError
from cpcsim.eightbp.context import Cell, Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.references import Ref, Variable
from cpcsim.layout import SPRITES


class Motion:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._follows_routes = False
        self._dy: Variable = Ref()
        self._dx: Variable = Ref()

    def auto(self, sprite: int) -> None:
        self._ctx.elapsed += costs.AUTO
        self._ctx.run(jobs.APPLY_SPEED, entry_of(sprite))

    def autoall(self, routes: int | None = None) -> None:
        if routes is not None:
            self._follows_routes = routes & 0xFF == 1
        self._ctx.run(jobs.APPLY_SPEEDS, self._follows_routes)

    def routeall(self) -> None:
        self._ctx.run(jobs.TICK_ALL)

    def routesp(self, sprite: int, steps: int = 1) -> None:
        self._ctx.run(jobs.FOLLOW_ROUTE, entry_of(sprite), steps & 0xFF)

    def mover(self, sprite: int, dy: int | Variable, dx: int | Variable) -> None:
        ctx = self._ctx
        if sprite & 0xFF == SPRITES:
            ctx.elapsed += costs.MOVER_BINDING
            self._dy, self._dx = (Cell(ctx, d) if isinstance(d, int) else d for d in (dy, dx))
        elif isinstance(dy, int) and isinstance(dx, int):
            ctx.elapsed += costs.MOVER
            ctx.run(jobs.SHIFT, entry_of(sprite), dy, dx)
        else:
            raise InputError("it takes variables only after 32", fix="Pass dy and dx as numbers.")

    def mover_bound(self, sprite: int) -> None:
        self._ctx.elapsed += costs.MOVER
        self._ctx.run(jobs.SHIFT, entry_of(sprite), *self._bound_offset())

    def moverall(self, dy: int, dx: int) -> None:
        self._ctx.run(jobs.SHIFT_ALL, dy, dx)

    def moverall_bound(self) -> None:
        self.moverall(*self._bound_offset())

    def _bound_offset(self) -> tuple[int, int]:
        return int(self._dy.value) & 0xFFFF, int(self._dx.value) & 0xFFFF
