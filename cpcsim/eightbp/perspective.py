"""Switching pseudo-3D on and off: the 3D command."""

from cpcsim.eightbp.context import Context, entry_of
from cpcsim.eightbp.kernels import costs
from cpcsim.hardware import SCREEN_COLUMNS

_FLAT_VIEW, _DEEP_VIEW = SCREEN_COLUMNS - 1, 360


class Perspective:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.view_width = _FLAT_VIEW  # the width of the world that MAP2SP shows

    def configure(self, on: int, last: int, lift: int) -> None:
        state, zooming = self._ctx.state, bool(on & 0xFF)
        self._ctx.elapsed += costs.PERSPECTIVE_ON
        state["zooming"], state["lift"] = zooming, lift & 0xFF
        state["last_projected"] = entry_of(last) if zooming else 0
        self.view_width = _DEEP_VIEW if zooming else _FLAT_VIEW

    def flatten(self, _zero: int) -> None:
        self._ctx.elapsed += costs.PERSPECTIVE_OFF
        self._ctx.state["last_projected"], self.view_width = 0, _FLAT_VIEW
