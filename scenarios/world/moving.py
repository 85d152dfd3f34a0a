"""Where an actor stands, and how the map, its bounds and gravity act on its moves."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from beamcore.errors import InputError
from scenarios.context import RunContext
from scenarios.world.actor_state import DX, DY, MOVED_STEP, X, Y, plain_number
from scenarios.world.animated import Animated
from scenarios.world.animations import Animations
from scenarios.world.catalogue import Catalogue
from scenarios.world.collision import Body, falling_speed
from scenarios.world.geometry import Box, Point, clamp_move, snap_to_pixel
from scenarios.world.map_view import MapView
from scenarios.world.spots import find_spots, foot_of

if TYPE_CHECKING:
    from scenarios.maps.grid import Cell

STILL = (0, 0)
_LONG_AGO = -2  # as a move step


@dataclass(slots=True)
class ActorContext:
    """What all the actors of a scene share."""

    run: RunContext
    catalogue: Catalogue
    animations: Animations
    view: MapView
    #: The animations that actions ask of each actor's name or type.
    animations_by_tag: Mapping[str, list[str]]
    #: Goes up once a frame's moves are done, so a move that an event makes counts in the next.
    move_step: int = 0


class Moving(Animated):
    __slots__ = (
        *("_blocked_step", "_context", "box", "facing", "gravity", "max_fall", "patrol", "solid"),
        *("velocity", "waypoints", "within"),
    )

    def __init__(self, name: str, context: ActorContext, redraw: Callable[[], None]) -> None:
        super().__init__(name, context.run, context.catalogue, context.animations, redraw)
        self._context = context
        self.velocity: Point = STILL
        self.solid = False
        self.gravity: float | None = None  # any number, even 0, puts it in a side view
        self.max_fall: float = 4
        self.patrol = False
        self.facing = 1  # in a side view: 1 for right, -1 for left
        self.box: Box | None = None
        self.within: Box | None = None
        self.waypoints: deque[Point] | None = None
        self._ints[MOVED_STEP] = self._blocked_step = _LONG_AGO

    @property
    def confined(self) -> bool:
        return bool(self.gravity is not None or self.solid or self.within)

    def hitbox(self) -> Box:
        """Left, top, width and height of what can be touched: its `box`, or else its picture."""
        rectangle, box = self.rectangle(), self.box
        if box is None:
            return rectangle
        return rectangle[0] + box[0], rectangle[1] + box[1], box[2], box[3]

    @property
    def feet(self) -> Point:
        """The middle of the picture's bottom edge, which is what stands on a cell."""
        picture, (across, down) = self.picture, self.halves
        width, height = (picture.width, picture.height) if picture else (0, 0)
        x = self.x + (width >> 1) - (width * across >> 1)
        return x, self.y + height - (height * down >> 1)

    @property
    def cell(self) -> Cell:
        """The map's cell that it stands on. Setting it puts the actor in the middle of one."""
        x, y = self.feet
        # In a side view its feet are on the floor's top row, and its cell is the one above.
        return self._context.view.cell_at((x, y if self.gravity is None else y - 1))

    @cell.setter
    def cell(self, cell: Cell) -> None:
        view = self._context.view
        self.stand_at(view.middle(cell) if self.gravity is None else foot_of(view, cell))

    def stand_at(self, point: Point) -> None:
        """Put its feet on a point."""
        (x, y), (feet_x, feet_y) = point, self.feet
        self.x, self.y = snap_to_pixel(self.x + x - feet_x), snap_to_pixel(self.y + y - feet_y)
        self.waypoints = None

    def place(self, where: Cell | str) -> None:
        """Put it on a cell, or the first map object of a name, class or layer. A fall ends."""
        if isinstance(where, str):
            self.stand_at(find_spots(self._context.view, where)[0].feet)
        else:
            self.cell = where
        if self.gravity is not None:
            self.velocity = self.velocity[0], 0

    def body(self) -> Body | None:
        """Its hitbox on the map of a side view, unless it passes through everything."""
        view = self._context.view
        if not self.solid or view.map is None:
            return None
        if view.map.grid.orientation != "orthogonal":
            cause = f"gravity needs a side view, and the map is {view.map.grid.orientation}"
            raise InputError(cause, fix='Use a map whose orientation is "orthogonal".')
        (left, top, width, height), (x, y) = self.hitbox(), view.grid_offset
        return Body(view.collisions(), (left + x, top + y, width, height))

    @property
    def on_ground(self) -> bool:
        """Whether it has gravity, and stands on a floor or on the bottom of `within`."""
        if self.gravity is None or self.velocity[1] < 0:
            return False
        _, top, _, height = self.hitbox()
        if self.within and top + height >= self.within[1] + self.within[3]:
            return True
        return (body := self.body()) is not None and body.supported()

    @property
    def moved(self) -> Point:
        """How far it went in the last frame. Being put somewhere does not count."""
        dx, dy = self.moved_since(self._context.move_step - 1)
        return plain_number(dx), plain_number(dy)

    def moved_since(self, step: int) -> Point:
        """Its last frame's moves, unless they were before this move step."""
        if self._ints[MOVED_STEP] < step:
            return 0.0, 0.0
        return self._floats[DX], self._floats[DY]

    @property
    def blocked(self) -> bool:
        """Whether a blocked cell, or the edge of `within`, stopped it in the last frame."""
        return self._blocked_step >= self._context.move_step - 1

    def move(self, dx: float, dy: float) -> None:
        """Go by an offset. A `solid` actor slides along the cells that it cannot enter."""
        step = self._context.move_step
        if self.gravity is not None:
            dx, dy = self._collide(dx, dy)
        elif self.solid or self.within:
            wanted = dx, dy
            if self.within:
                dx, dy = clamp_move(self.hitbox(), wanted, self.within)
            if self.solid:
                dx, dy = self._context.view.slide(self.feet, (dx, dy))
            if (dx, dy) != wanted:
                self._blocked_step = step
        floats = self._floats
        if self._ints[MOVED_STEP] == step:
            floats[DX] += dx
            floats[DY] += dy
        else:
            self._ints[MOVED_STEP], floats[DX], floats[DY] = step, dx, dy
        x, y = floats[X] + dx, floats[Y] + dy
        floats[X] = x if x.is_integer() else snap_to_pixel(x)
        floats[Y] = y if y.is_integer() else snap_to_pixel(y)

    def _collide(self, dx: float, dy: float) -> Point:
        """What is left of a move in a side view: first across, and then up or down."""
        if dx:
            self.facing = 1 if dx > 0 else -1
        wall = stopped = False
        falling = dy > 0
        if self.within:
            wanted = dx, dy
            dx, dy = clamp_move(self.hitbox(), wanted, self.within)
            wall, stopped = dx != wanted[0], dy != wanted[1]
        if (dx or dy) and (body := self.body()):
            (dx, dy), hit_wall, hit_floor = body.move(self.at, (dx, dy), self.on_ground)
            wall, stopped = wall or hit_wall, stopped or hit_floor
        if wall:
            self._blocked_step = self._context.move_step
        if stopped and (self.velocity[1] > 0) == falling:
            self.velocity = self.velocity[0], 0
        return dx, dy

    def jump(self, speed: float) -> bool:
        """Leave the ground at this many pixels a frame. False if it is not on the ground."""
        if grounded := self.on_ground:
            self.velocity = self.velocity[0], -speed
        return grounded

    def cut_jump(self, speed: float) -> None:
        """Rise no faster than this, which makes a short hop of a jump."""
        self.velocity = self.velocity[0], max(self.velocity[1], -speed)

    def _fall(self, gravity: float) -> None:
        """One frame in a side view."""
        if body := self.body():
            dx, dy = body.way_out()
            if dx or dy:
                self.at = self.x + dx, self.y + dy
        (across, down), grounded = self.velocity, self.on_ground
        if self.patrol and grounded and across and (body := self.body()):
            across = -across if body.at_ledge(1 if across > 0 else -1) else across
        if grounded:
            down = 0
        elif gravity:
            down = falling_speed(down, gravity, self.max_fall)
        self.velocity = across, down
        self.move(across, down)
        if self.patrol and self._blocked_step == self._context.move_step:
            self.velocity = -across, self.velocity[1]
