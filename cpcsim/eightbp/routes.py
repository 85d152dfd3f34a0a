"""Routes, which set sprites' speeds: ROUTEALL."""

from beamcore.errors import InputError
from cpcsim.eightbp import costs
from cpcsim.eightbp.animation import Animation
from cpcsim.eightbp.context import Context, sprite_at
from cpcsim.layout import FRAME, IMAGE, ROUTE, ROUTED, SEQUENCE, STATUS, VX, VY

# A leg is three bytes. Its first is one of these, or else a number of steps.
RESTART, ANIMATE, CHANGE_ROUTE, SET_IMAGE, SET_SEQUENCE, SET_STATUS = 0, 251, 252, 253, 254, 255
LEG_BYTES = 3
MAX_CONTROL_LEGS = 1024  # in a row: four times what one route can hold


class Routes:
    def __init__(self, ctx: Context, animation: Animation) -> None:
        self._ctx, self._animation = ctx, animation
        #: By an entry's address: the leg that the sprite is on, and its steps left.
        self.progress: dict[int, tuple[int, int]] = {}

    def routeall(self) -> None:
        self._ctx.elapsed += costs.ROUTEALL
        for entry in reversed(self._ctx.flagged(ROUTED)):
            self.tick(entry)

    def tick(self, entry: int) -> None:
        self._ctx.elapsed += costs.TICK
        leg, steps = self.progress.get(entry, (0, 0))
        if steps > 1:
            self.progress[entry] = leg, steps - 1
        else:
            self._load(entry, leg + 1 if steps else 0)

    def _load(self, entry: int, leg: int) -> None:
        """Obey control legs, from this one up to one that moves."""
        ctx, ram = self._ctx, self._ctx.ram
        ctx.elapsed += costs.ROUTE_LOAD
        routes = ctx.label("ROUTE_LIST")
        for _ in range(MAX_CONTROL_LEGS + 1):
            leg &= 0xFF
            at = ctx.word(routes + 2 * ram[entry + ROUTE]) + LEG_BYTES * leg
            code, first, second = ram[at & 0xFFFF], ram[(at + 1) & 0xFFFF], ram[(at + 2) & 0xFFFF]
            if code == SET_STATUS and ctx.version.has_short_status_leg:
                ram[entry + STATUS] = first  # a movement follows, as part of this leg
                ram[entry + VY], ram[entry + VX] = ram[(at + 3) & 0xFFFF], ram[(at + 4) & 0xFFFF]
                self.progress[entry] = leg, second
                return
            if code == RESTART:
                leg = 0
            elif code < ANIMATE:
                ram[entry + VY], ram[entry + VX] = first, second
                self.progress[entry] = leg, code
                return
            elif code == CHANGE_ROUTE:
                ctx.elapsed += costs.ROUTE_CHANGE
                ram[entry + ROUTE], leg = first, 0
            else:
                self._control(entry, code, first, second)
                leg += 1
        raise InputError(
            f"sprite {sprite_at(entry)}'s route {ram[entry + ROUTE]} goes round for ever without a"
            " step, which hangs a CPC",
            fix='Give it a leg that takes time, such as "db 1,0,0".',
        )

    def _control(self, entry: int, code: int, first: int, second: int) -> None:
        ram = self._ctx.ram
        self._ctx.elapsed += costs.ROUTE_CONTROL
        if code == ANIMATE:
            self._animation.advance(entry)
        elif code == SET_IMAGE:
            ram[entry + IMAGE], ram[entry + IMAGE + 1] = first, second
        elif code == SET_SEQUENCE:
            ram[entry + SEQUENCE] = first
            if second == 1 and self._ctx.version.rewinds_sequences:
                ram[entry + FRAME] = 0
        else:
            ram[entry + STATUS] = first
