"""Moving a box through a side view, in whole pixels. beamstep_side.c has the same rules."""

from __future__ import annotations

from math import floor
from typing import TYPE_CHECKING

from scenarios.world.geometry import Box, Point, snap_to_pixel

if TYPE_CHECKING:
    from scenarios.maps.collision import CollisionGrid

MAX_STEP = 2  # pixels up or down for each pixel across: slopes of up to 63 degrees
MAX_PUSH = 16  # how far a box that is inside a wall is pushed to get it out
MAX_RUN = 4096  # pixels across in one move
SPEED_STEPS = 1 << 16  # falling speeds are multiples of this fraction, so sums are exact in C too


def falling_speed(speed: float, gravity: float, max_fall: float) -> float:
    """A downward speed, one frame later."""
    return floor(min(speed + gravity, max_fall) * SPEED_STEPS + 0.5) / SPEED_STEPS


class Body:
    """A box on a map. The map's sides are walls, and its top and bottom are open."""

    def __init__(self, grid: CollisionGrid, box: Box) -> None:
        self._grid = grid
        self.left, self.top, width, height = map(int, box)
        self._width, self._height = max(1, width), max(1, height)
        self._west, self._east = grid.sides()

    def _fits(self, left: int, top: int) -> bool:
        return not self._grid.overlaps(left, top, left + self._width, top + self._height)

    def _floor(self, left: int, above: int, below: int) -> int | None:
        """How far down the highest floor is, among those this near to the box's bottom."""
        bottom = self.top + self._height
        row = self._grid.floor(left, left + self._width, bottom - above, bottom + below)
        return None if row is None else row - bottom

    def supported(self) -> bool:
        return self._floor(self.left, 0, 0) is not None

    def at_ledge(self, way: int) -> bool:
        """Whether there is no floor under the column ahead, even down a slope."""
        x, bottom = self.left + (self._width if way > 0 else -1), self.top + self._height
        reach = MAX_STEP * (self._width + 1)
        return self._grid.floor(x, x + 1, bottom - MAX_STEP, bottom + reach) is None

    def way_out(self) -> tuple[int, int]:
        """The shortest push that takes the box out of a wall, if it is in one."""
        if not self._fits(self.left, self.top):
            for far in range(1, MAX_PUSH + 1):
                for dx, dy in (0, -far), (-far, 0), (far, 0), (0, far):
                    if self._fits(self.left + dx, self.top + dy):
                        return dx, dy
        return 0, 0

    def _next_step(self, way: int, walking: bool) -> int | None:
        """How far down one pixel across takes the box; None at a wall."""
        left = self.left + way
        if (left + self._width > self._east) if way > 0 else (left < self._west):
            return None
        fits = self._fits(left, self.top)
        if walking or not fits:
            drop = self._floor(left, MAX_STEP, MAX_STEP if walking else 0)
            if drop and self._fits(left, self.top + drop):
                return drop
        return 0 if fits else None

    def move(self, at: Point, by: Point, on_ground: bool) -> tuple[Point, bool, bool]:
        """Go across, and then up or down, with an actor that is exactly `at` a point.

        Returns what is left of the move, and whether it was stopped across, and up or down.
        """
        (x, y), (dx, dy), left, top = at, by, self.left, self.top
        end_x, end_y = snap_to_pixel(x + dx), snap_to_pixel(y + dy)
        across, down = floor(end_x) - floor(x), floor(end_y) - floor(y)
        overhang = dx > 0 and end_x != floor(end_x)
        if wall := bool(dx) and not self._run(across, on_ground and dy >= 0, overhang):
            dx = floor(x) + self.left - left - x
        climb = self.top - top
        if dy and not (self._fall(down) if dy > 0 else self._rise(-down)):
            return (dx, floor(y) + self.top - top - y), wall, True
        return (dx, dy + climb), wall, False

    def _run(self, pixels: int, on_ground: bool, overhang: bool) -> bool:
        """Go across, keeping to slopes. False if a wall stopped it.

        With `overhang` the move ends part of the way into the next pixel to the right. Testing that
        one too keeps a slow actor blocked on every frame that it pushes a wall.
        """
        way = 1 if pixels > 0 else -1
        for _ in range(min(abs(pixels), MAX_RUN)):
            if (drop := self._next_step(way, on_ground)) is None:
                return False
            self.left, self.top = self.left + way, self.top + drop
        if abs(pixels) > MAX_RUN:
            return False
        return not overhang or self._next_step(1, on_ground) is not None

    def _fall(self, pixels: int) -> bool:
        """Go down. False if it lands."""
        drop = self._floor(self.left, 0, pixels)
        self.top += pixels if drop is None else drop
        return drop is None

    def _rise(self, pixels: int) -> bool:
        """Go up. False if a ceiling stopped it."""
        right = self.left + self._width
        row = self._grid.ceiling(self.left, right, self.top - pixels + 1, self.top)
        self.top = self.top - pixels if row is None else row
        return row is None
