"""An actor: an animated drawable with a type, variables and ways of moving."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil, hypot
from typing import TYPE_CHECKING, Any, Protocol

from beamcore.errors import InputError
from scenarios.context import RunContext
from scenarios.format.scene import ChaseTable
from scenarios.world.animated import Animated
from scenarios.world.animations import FLIPS, Animations
from scenarios.world.art import Image
from scenarios.world.catalogue import Catalogue
from scenarios.world.collision import Body, falling_speed
from scenarios.world.drawable import MIRROR_X
from scenarios.world.gaits import side_gait, top_down_ways
from scenarios.world.geometry import (
    Box,
    Point,
    centre,
    clamp_move,
    heading,
    manhattan,
    snap_to_pixel,
    swept_overlap,
)
from scenarios.world.map_view import MapView
from scenarios.world.spots import find_spots, foot_of

if TYPE_CHECKING:
    from scenarios.maps.grid import Cell

STILL = (0, 0)


class Registry(Protocol):
    """The part of `ActorRegistry` that an actor calls."""

    @property
    def live(self) -> list[Actor]: ...
    def tagged(self, tag: str) -> list[Actor]: ...
    def retype(self, actor: Actor, former: str) -> None: ...
    def forget(self, actor: Actor) -> None: ...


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


class Actor(Animated):
    """Something in the scene that scripts, keys and the timeline can move."""

    __slots__ = (
        *("_blocked_step", "_context", "_dx", "_dy", "_moved_step", "_registry", "_type", "alive"),
        *("box", "chasing", "gaits", "life", "solid", "speed", "vars", "velocity", "waypoints"),
        *("facing", "gravity", "max_fall", "patrol", "within"),
    )

    def __init__(self, name: str, context: ActorContext, registry: Registry) -> None:
        super().__init__(name, context.run, context.catalogue, context.animations)
        self._context, self._registry = context, registry
        self._type = ""
        self.vars: dict[str, Any] = {}
        self.alive = True
        self.velocity: Point = STILL
        self.speed: float = 1
        self.solid = False
        self.gravity: float | None = None  # any number, even 0, puts it in a side view
        self.max_fall: float = 4
        self.patrol = False
        self.facing = 1  # in a side view: 1 for right, -1 for left
        self.box: Box | None = None
        self.within: Box | None = None
        self.life: int | None = None
        self.gaits: dict[str, str] = {}
        self.chasing: ChaseTable | None = None
        self.waypoints: deque[Point] | None = None
        self._moved_step = self._blocked_step = -2  # long ago
        self._dx: float = 0
        self._dy: float = 0

    def __repr__(self) -> str:
        return f"<actor {self.name} at ({self.x}, {self.y})>"

    @property
    def type(self) -> str:
        return self._type

    @type.setter
    def type(self, kind: str) -> None:
        former, self._type = self._type, kind
        self._registry.retype(self, former)

    def remove(self) -> None:
        """Take the actor off the scene."""
        super().remove()
        if self.alive:
            self.alive = False
            self._registry.forget(self)

    def plays(self) -> list[str]:
        """The animations that the scenario's tables can make the actor play."""
        asked = self._context.animations_by_tag
        names = [self.playing, *self.gaits.values(), *asked[self.name], *asked[self.type]]
        animations = self._animations.reachable(filter(None, names), self.sheet)
        return [animation.name for animation in animations]

    def possible_images(self) -> list[Image]:
        """The image that shows, and then the images of every animation in `plays`."""
        animations = map(self._animations.find, self.plays())
        images = [step.image for animation in animations for step in animation.steps]
        if self.palette:
            images = [self._catalogue.swapped(image, self.palette) for image in images]
        return list(dict.fromkeys([self.picture, *images] if self.picture else images))

    # Position and contact

    def hitbox(self) -> Box:
        """Left, top, width and height of what can be touched: its `box`, or else its picture."""
        left, top, width, height = self.rectangle()
        if self.box is None:
            return left, top, width, height
        return left + self.box[0], top + self.box[1], self.box[2], self.box[3]

    @property
    def feet(self) -> Point:
        """The middle of the picture's bottom edge, which is what stands on a cell."""
        _, _, width, height = self.rectangle()
        across, down = self.halves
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
        return (self._dx, self._dy) if self._moved_step >= self._context.move_step - 1 else STILL

    @property
    def blocked(self) -> bool:
        """Whether a blocked cell, or the edge of `within`, stopped it in the last frame."""
        return self._blocked_step >= self._context.move_step - 1

    @property
    def walking(self) -> bool:
        """Whether it is on its way to a cell."""
        return bool(self.waypoints)

    def distance(self, other: Actor | Point) -> float:
        """The Manhattan distance from its middle to another's middle, or to a point."""
        return manhattan(centre(self.hitbox()), _middle(other))

    def touches(self, other: Actor) -> bool:
        """Whether the two overlap, or did anywhere along their last moves."""
        if other is self or not (self.visible and other.visible):
            return False
        (dx, dy), (other_dx, other_dy) = self.moved, other.moved
        return swept_overlap(self.hitbox(), other.hitbox(), (dx - other_dx, dy - other_dy))

    def touching(self, tag: str | None = None) -> list[Actor]:
        """The actors, or those of one name or type, that it touches."""
        others = self._registry.tagged(tag) if tag else self._registry.live
        return [other for other in others if self.touches(other)]

    # Movement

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
        if self._moved_step == step:
            self._dx += dx
            self._dy += dy
        else:
            self._moved_step, self._dx, self._dy = step, dx, dy
        x, y = self.x + dx, self.y + dy
        self.x, self.y = (
            (x, y) if type(x) is type(y) is int else (snap_to_pixel(x), snap_to_pixel(y))
        )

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
            self.x, self.y = self.x + dx, self.y + dy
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

    def aim(self, target: Actor | Point, speed: float | None = None) -> None:
        """Set `velocity` so that it flies at where the target is now."""
        speed = self.speed if speed is None else speed
        self.velocity = heading(centre(self.hitbox()), _middle(target), speed)

    def chase(
        self, target: Actor | str | None, *, radius: float | None = None, wander: bool = False
    ) -> None:
        """Go after the nearest actor of a name or type, while it is within `radius`.

        With `wander`, each frame's move is along one axis only, chosen at random.
        """
        name = target.name if isinstance(target, Actor) else target
        self.chasing = ChaseTable(target=name, radius=radius, wander=wander) if name else None

    def walk_to(self, cell: Cell) -> bool:
        """Walk round obstacles to a cell. If it is out of reach, walk near and return False."""
        view = self._context.view
        cells = view.require().path(self.cell, cell, nearest=True) or []
        # Go through the middle of its own cell if a straight line would cut into a neighbour.
        if not cells or not view.clear(self.feet, view.middle(cells[0])):
            cells.insert(0, self.cell)
        self.waypoints = deque(map(view.middle, cells))
        return cells[-1] == tuple(cell)

    def advance(self, nearest: Nearest) -> None:
        """Make one frame's moves, and choose the gait for them."""
        if self.life is not None:
            if self.life <= 0:
                self.remove()
                return
            self.life -= 1
        if self.gravity is not None:
            self._fall(self.gravity)
        elif self.velocity != STILL:
            self.move(*self.velocity)
        if self.waypoints:
            self._walk(self.waypoints)
        elif self.chasing:
            self._pursue(self.chasing, nearest)
        if self.gaits:
            self._choose_gait()

    def _walk(self, path: deque[Point]) -> None:
        view, left = self._context.view, self.speed
        while path and snap_to_pixel(left) > 0:
            if (cell := view.cell_at(path[0])) != self.cell and not view.enterable(cell):
                self.walk_to(view.cell_at(path[-1]))  # the map changed during the walk
                return
            (x, y), (goal_x, goal_y) = self.feet, path[0]
            gap = hypot(goal_x - x, goal_y - y)
            share = 1 if snap_to_pixel(gap - left) <= 0 else left / gap
            solid, self.solid = self.solid, False  # a path may pass exactly through a corner
            self.move((goal_x - x) * share, (goal_y - y) * share)
            self.solid, left = solid, left - gap
            if share == 1:
                path.popleft()

    def _pursue(self, chase: ChaseTable, nearest: Nearest) -> None:
        target = nearest(self, chase.target)
        if target is None or (chase.radius is not None and self.distance(target) > chase.radius):
            return
        ends = zip(centre(self.hitbox()), _middle(target), strict=True)
        step = [max(-self.speed, min(self.speed, _toward_zero(to - at))) for at, to in ends]
        if chase.wander:
            step[self._run.random.getrandbits(1)] = 0
        if self.gravity:  # it cannot fly to its target
            step[1] = 0
        self.move(*step)

    def _choose_gait(self) -> None:
        """Play the gait for the way it moved, unless something else was asked for."""
        if (animation := self._player.schema) and animation.name not in self.gaits.values():
            return
        dx, dy = (self._dx, self._dy) if self._moved_step == self._context.move_step else STILL
        if self.gravity is not None:
            self._choose_side_gait(dx)
            return
        ways = top_down_ways(dx, dy)
        way = next((way for way in ways or ["idle"] if way in self.gaits), None)
        if way:
            self.play(self.gaits[way])
        elif not ways:
            self.stop()

    def _choose_side_gait(self, dx: float) -> None:
        air_speed = self.velocity[1] if self.gravity and not self.on_ground else None
        if chosen := side_gait(self.gaits, self.facing, bool(snap_to_pixel(dx)), air_speed):
            way, mirrored = chosen
            self.flip = FLIPS[FLIPS.index(self.flip) & ~MIRROR_X | mirrored]
            self.play(self.gaits[way])
        else:
            self.stop()


#: Finds the nearest other actor of a name or type.
Nearest = Callable[[Actor, str], Actor | None]


def _middle(target: Actor | Point) -> Point:
    return centre(target.hitbox()) if isinstance(target, Actor) else target


def _toward_zero(value: float) -> int:
    """Pictures of odd and even sizes have middles half a pixel apart; that is no distance."""
    return ceil(value) if value < 0 else int(value)
