"""MUSIC and MUSICOFF, which are silent."""

from cpcsim.eightbp.context import Context
from cpcsim.eightbp.kernels import costs


class Music:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx

    def music(self, *_settings: int) -> None:
        self._ctx.elapsed += costs.MUSIC_ON

    def musicoff(self) -> None:
        self._ctx.elapsed += costs.MUSIC_OFF
