"""Collisions between sprites: COLSP and COLSPALL."""

from beamcore.errors import InputError
from cpcsim.eightbp.context import Context, entry_of
from cpcsim.eightbp.kernels import costs, jobs
from cpcsim.eightbp.kernels.collisions import NOT_SCANNED
from cpcsim.eightbp.references import Ref, Variable, set_low_byte
from cpcsim.layout import SPRITES

_SET_RANGE, _SET_VARIABLE, _SET_MARGINS = 32, 33, 34  # in place of COLSP's sprite


class Collisions:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._hit: Variable = Ref()
        self._collider: Variable = Ref()

    def colsp(self, sprite: int, hit: Variable | None = None) -> None:
        if hit is not None:
            self._hit = hit
        if sprite & 0xFF == _SET_VARIABLE:
            self._ctx.elapsed += costs.COLSP_SETTING
        else:
            self._ctx.elapsed += costs.COLSP
            set_low_byte(self._hit, self._ctx.run(jobs.SCAN, entry_of(sprite))[0])

    def colsp_setting(self, setting: int, first: int, second: int) -> None:
        state = self._ctx.state
        if setting & 0xFF == _SET_RANGE:
            self._ctx.elapsed += costs.COLSP_RANGE
            state["lowest_target"], state["highest_target"] = first & 0xFF, second & 0xFF
        elif setting & 0xFF == _SET_MARGINS:
            self._ctx.elapsed += costs.COLSP_SETTING
            state["margins"] = first & 0xFF, second & 0xFF
        else:
            raise InputError(
                f"its first of three arguments is {setting}",
                fix="Give 32 to set the range, or 34 to set the margins.",
            )

    def colspall_variables(self, collider: Variable, hit: Variable) -> None:
        self._ctx.elapsed += costs.COLSPALL_BINDING
        self._collider, self._hit = collider, hit

    def colspall(self) -> None:
        self._ctx.elapsed += costs.COLSPALL
        self._find_collider(SPRITES)

    def colspall_below(self, below: int) -> None:
        self._ctx.elapsed += costs.COLSPALL_BELOW
        below = (below & 0xFF) + self._ctx.version.colspall_includes_first
        self._find_collider(min(below, SPRITES))

    def _find_collider(self, below: int) -> None:
        collider, hit = self._ctx.run(jobs.FIND_COLLIDER, below)
        if hit != NOT_SCANNED:
            set_low_byte(self._hit, hit)
        set_low_byte(self._collider, collider)
