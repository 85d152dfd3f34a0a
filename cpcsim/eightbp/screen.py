"""The limits to which images are clipped: SETLIMITS."""

from cpcsim.eightbp.context import Context
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.state import WHOLE_SCREEN


class Screen:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.limits = WHOLE_SCREEN

    def setlimits(self, left: int, right: int, top: int, bottom: int) -> None:
        self._ctx.elapsed += costs.SETLIMITS
        self._ctx.state["limits"] = self.limits = (
            left & 0xFF,
            right & 0xFF,
            top & 0xFF,
            bottom & 0xFF,
        )
