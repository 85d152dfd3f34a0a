"""MUSIC and MUSICOFF, which are silent."""

from cpcsim.eightbp import costs
from cpcsim.eightbp.context import Context


class Music:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def music(self, *_settings: int) -> None:
        self._ctx.elapsed += costs.MUSIC_ON

    def musicoff(self) -> None:
        self._ctx.elapsed += costs.MUSIC_OFF
