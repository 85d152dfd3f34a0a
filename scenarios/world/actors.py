"""An actor: an animated drawable with a type, variables and ways of moving."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from math import ceil, hypot
from typing import TYPE_CHECKING, Any, Protocol

from scenarios.format.scene import ChaseTable
from scenarios.world.actor_state import (
    FLAGS,
    IMMORTAL,
    LIFE,
    MIRROR_X,
    PLAIN_MOTION,
    VELOCITY_X,
    VELOCITY_Y,
    plain_number,
)
from scenarios.world.animations import FLIPS
from scenarios.world.art import Image
from scenarios.world.gaits import side_gait, top_down_ways
from scenarios.world.geometry import Point, centre, heading, manhattan, snap_to_pixel, swept_overlap
from scenarios.world.moving import STILL, ActorContext, Moving

if TYPE_CHECKING:
    from scenarios.maps.grid import Cell


class Registry(Protocol):
    """The part of `ActorRegistry` that an actor calls."""

    @property
    def live(self) -> list[Actor]: ...
    def tagged(self, tag: str) -> list[Actor]: ...
    def retype(self, actor: Actor, former: str) -> None: ...
    def forget(self, actor: Actor) -> None: ...
    def redraw(self) -> None: ...


class Actor(Moving):
    """Something in the scene that scripts, keys and the timeline can move."""

    __slots__ = ("_gaits", "_gaits_lent", "_registry", "_type", "alive", "chasing", "speed", "vars")

    def __init__(self, name: str, context: ActorContext, registry: Registry) -> None:
        super().__init__(name, context, registry.redraw)
        self._registry = registry
        self._type = ""
        self.vars: dict[str, Any] = {}
        self.alive = True
        self.speed: float = 1
        self.life = None
        self._gaits: dict[str, str] = {}
        self._gaits_lent = False
        self.chasing: ChaseTable | None = None

    def __repr__(self) -> str:
        return f"<actor {self.name} at ({self.x}, {self.y})>"

    @property
    def type(self) -> str:
        return self._type

    @type.setter
    def type(self, kind: str) -> None:
        former, self._type = self._type, kind
        self._registry.retype(self, former)

    @property
    def life(self) -> float | None:
        """The frames until it is removed, if it ever is."""
        life = self._floats[LIFE]
        return None if life == IMMORTAL else plain_number(life)

    @life.setter
    def life(self, frames: float | None) -> None:
        self._set_number(LIFE, "life", IMMORTAL if frames is None else frames)

    @property
    def gaits(self) -> dict[str, str]:
        self._gaits_lent = True  # whoever has the dictionary may fill it at any time
        self._ints[FLAGS] &= ~PLAIN_MOTION
        return self._gaits

    @gaits.setter
    def gaits(self, gaits: dict[str, str]) -> None:
        self._gaits, self._gaits_lent = gaits, True

    def remove(self) -> None:
        """Take the actor off the scene."""
        super().remove()
        if self.alive:
            self.alive = False
            self._registry.forget(self)

    def plays(self) -> list[str]:
        """The animations that the scenario's tables can make the actor play."""
        asked = self._context.animations_by_tag
        names = [self.playing, *self._gaits.values(), *asked[self.name], *asked[self.type]]
        animations = self._animations.reachable(filter(None, names), self.sheet)
        return [animation.name for animation in animations]

    def possible_images(self) -> list[Image]:
        """The image that shows, and then the images of every animation in `plays`."""
        animations = map(self._animations.find, self.plays())
        images = [step.image for animation in animations for step in animation.steps]
        if self.palette:
            images = [self._catalogue.swapped(image, self.palette) for image in images]
        return list(dict.fromkeys([self.picture, *images] if self.picture else images))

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
        last = self._context.move_step - 1
        (dx, dy), (other_dx, other_dy) = self.moved_since(last), other.moved_since(last)
        return swept_overlap(self.hitbox(), other.hitbox(), (dx - other_dx, dy - other_dy))

    def touching(self, tag: str | None = None) -> list[Actor]:
        """The actors, or those of one name or type, that it touches."""
        others = self._registry.tagged(tag) if tag else self._registry.live
        return [other for other in others if self.touches(other)]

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
        if self._floats[LIFE] <= 0:
            self.remove()
            return
        self._floats[LIFE] -= 1
        if self.gravity is not None:
            self._fall(self.gravity)
        elif tuple(self.velocity) != STILL:
            self.move(*self.velocity)
        if self.waypoints:
            self._walk(self.waypoints)
        elif self.chasing:
            self._pursue(self.chasing, nearest)
        if self._gaits:
            self._choose_gait()
        elif self._only_drifts():
            self._floats[VELOCITY_X], self._floats[VELOCITY_Y] = self.velocity
            self._ints[FLAGS] |= PLAIN_MOTION

    def _only_drifts(self) -> bool:
        if self.gravity is not None or self.waypoints or self.chasing or self._gaits_lent:
            return False
        # A list or an array could be changed in place, unnoticed.
        return type(self.velocity) is tuple and (self.velocity == STILL or not self.confined)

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
        if (target := nearest(self, chase.target)) is None:
            return
        start, end, speed = centre(self.hitbox()), centre(target.hitbox()), self.speed
        if chase.radius is not None and manhattan(start, end) > chase.radius:
            return
        step = [max(-speed, min(speed, _toward_zero(end[axis] - start[axis]))) for axis in (0, 1)]
        if chase.wander:
            step[self._run.random.getrandbits(1)] = 0
        if self.gravity:  # it cannot fly to its target
            step[1] = 0
        self.move(*step)

    def _choose_gait(self) -> None:
        """Play the gait for the way it moved, unless something else was asked for."""
        if (animation := self._player.schema) and animation.name not in self._gaits.values():
            return
        dx, dy = self.moved_since(self._context.move_step)
        if self.gravity is not None:
            self._choose_side_gait(dx)
            return
        ways = top_down_ways(dx, dy)
        for way in ways or ["idle"]:
            if way in self._gaits:
                self.play(self._gaits[way])
                return
        if not ways:
            self.stop()

    def _choose_side_gait(self, dx: float) -> None:
        air_speed = self.velocity[1] if self.gravity and not self.on_ground else None
        if chosen := side_gait(self._gaits, self.facing, bool(snap_to_pixel(dx)), air_speed):
            way, mirrored = chosen
            self.flip = FLIPS[FLIPS.index(self.flip) & ~MIRROR_X | mirrored]
            self.play(self._gaits[way])
        else:
            self.stop()


#: Finds the nearest other actor of a name or type.
Nearest = Callable[[Actor, str], Actor | None]


def _middle(target: Actor | Point) -> Point:
    return centre(target.hitbox()) if isinstance(target, Actor) else target


def _toward_zero(value: float) -> int:
    """Pictures of odd and even sizes have middles half a pixel apart; that is no distance."""
    return ceil(value) if value < 0 else int(value)
