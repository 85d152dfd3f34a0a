"""Pseudo-3D: the 3D command, its projection, and images that zoom."""

from cpcsim.eightbp import costs
from cpcsim.eightbp.context import Context, entry_of
from cpcsim.hardware import SCREEN_COLUMNS

_WORLD_CENTRE, _SCREEN_CENTRE = 160, SCREEN_COLUMNS // 2
# Lines from NEAR down keep their scale; lines from MIDDLE are halved, and the rest quartered.
_NEAR, _MIDDLE = 149, 89
_MIDDLE_TOP, _FAR_TOP, _VANISHING_LINE = 122, 100, 70
_FAR_IMAGE, _MIDDLE_IMAGE, _NEAR_IMAGE = 2, 4, 6  # offsets in a zoom entry
_FLAT_VIEW, _DEEP_VIEW = SCREEN_COLUMNS - 1, 360


class Perspective:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self.last_entry = 0  # the table address of the last sprite that is projected
        self.zooming = False
        self.view_width = _FLAT_VIEW  # the width of the world that MAP2SP shows
        self._lift = 0

    def configure(self, on: int, last: int, lift: int) -> None:
        self._ctx.elapsed += costs.PERSPECTIVE_ON
        self.zooming, self._lift = bool(on & 0xFF), lift & 0xFF
        self.last_entry = entry_of(last) if self.zooming else 0
        self.view_width = _DEEP_VIEW if self.zooming else _FLAT_VIEW

    def flatten(self, _zero: int) -> None:
        self._ctx.elapsed += costs.PERSPECTIVE_OFF
        self.last_entry, self.view_width = 0, _FLAT_VIEW

    def project(self, y: int, x: int) -> tuple[int, int]:
        self._ctx.elapsed += costs.PROJECTION
        if y < _NEAR:
            y = _MIDDLE_TOP + (y - _MIDDLE) // 2 if y >= _MIDDLE else _FAR_TOP + y // 4
        scale = (y - _VANISHING_LINE) // 2  # in 64ths
        if x > _WORLD_CENTRE:
            x = _SCREEN_CENTRE + (((x - _WORLD_CENTRE - 1) & 0xFF) * scale >> 6)
        elif x >= 0 or self._ctx.version.projects_negative_x:
            x = _SCREEN_CENTRE - (((_WORLD_CENTRE - x) & 0xFF) * scale >> 6)
        else:
            x = _SCREEN_CENTRE + 0xFF  # the library gives up, and puts the sprite off screen
        return y - self._lift, x

    def zoomed(self, image: int, y: int) -> int:
        """The image that a zoom entry shows on a line of the flat world."""
        ctx = self._ctx
        line = y & 0xFF if y >= 0 else 0
        if line > ctx.ram[ctx.label("_ZOOM_LIMIT_A")]:
            return ctx.word(image + _NEAR_IMAGE)
        if line > ctx.ram[ctx.label("_ZOOM_LIMIT_B")]:
            return ctx.word(image + _MIDDLE_IMAGE)
        return ctx.word(image + _FAR_IMAGE)
