"""An actor: an animated drawable with a type, variables and ways of moving."""

from __future__ import annotations

from collections import deque
from math import ceil, hypot
from typing import TYPE_CHECKING, Any

from scenarios.format.scene import ChaseTable
from scenarios.world.animated import Animated
from scenarios.world.art import Image
from scenarios.world.geometry import (
    Box,
    Point,
    centre,
    confined,
    heading,
    manhattan,
    overlapped,
    settled,
)

if TYPE_CHECKING:
    from scenarios.maps.grid import Cell
    from scenarios.world.proximity import Targets
    from scenarios.world.world import World

STILL = (0, 0)


class Actor(Animated):
    """Something in the scene that scripts, keys and the timeline can move."""

    __slots__ = (
        *("_bumped", "_chase", "_dx", "_dy", "_path", "_tick", "_type", "alive", "box", "gaits"),
        *("life", "solid", "speed", "vars", "velocity", "within"),
    )

    def __init__(self, name: str, world: World) -> None:
        super().__init__(name, world)
        self._type = ""
        self.vars: dict[str, Any] = {}
        self.alive = True
        self.velocity: Point = STILL
        self.speed: float = 1
        self.solid = False
        self.box: Box | None = None
        self.within: Box | None = None
        self.life: int | None = None
        self.gaits: dict[str, str] = {}
        self._chase: ChaseTable | None = None
        self._path: deque[Point] | None = None
        self._tick = self._bumped = -2  # the world's ticks in which it last moved, and was blocked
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
        self._world.actors.retype(self, former)

    def remove(self) -> None:
        """Take the actor off the scene."""
        super().remove()
        if self.alive:
            self.alive = False
            self._world.actors.forget(self)

    def plays(self) -> list[str]:
        """The animations that the scenario's own tables can have it play."""
        asked = self._world.asked_to_play
        names = [self.playing, *self.gaits.values(), *asked[self.name], *asked[self.type]]
        animations = self._world.animations.reachable(filter(None, names), self.sheet)
        return [animation.name for animation in animations]

    def possible_images(self) -> list[Image]:
        """The images of those animations, after the one that shows."""
        world = self._world
        animations = map(world.animations.find, self.plays())
        images = [step.image for animation in animations for step in animation.steps]
        if self.palette:
            images = [world.catalogue.swapped(image, self.palette) for image in images]
        return list(dict.fromkeys([self.picture, *images] if self.picture else images))

    # Where it is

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
        return self._world.view.cell_at(self.feet)

    @cell.setter
    def cell(self, cell: Cell) -> None:
        (x, y), (feet_x, feet_y) = self._world.view.middle(cell), self.feet
        self.x, self.y, self._path = self.x + x - feet_x, self.y + y - feet_y, None

    @property
    def moved(self) -> Point:
        """How far it went in the last frame. Being put somewhere does not count."""
        return (self._dx, self._dy) if self._tick >= self._world.tick - 1 else STILL

    @property
    def blocked(self) -> bool:
        """Whether a blocked cell, or the edge of `within`, stopped it in the last frame."""
        return self._bumped >= self._world.tick - 1

    @property
    def walking(self) -> bool:
        """Whether it is on its way to a cell."""
        return bool(self._path)

    def distance(self, other: Actor | Point) -> float:
        """The Manhattan distance from its middle to another's middle, or to a point."""
        return manhattan(centre(self.hitbox()), _middle(other))

    def touches(self, other: Actor) -> bool:
        """Whether the two overlap, or did anywhere along their last moves."""
        if other is self or not (self.visible and other.visible):
            return False
        (dx, dy), (other_dx, other_dy) = self.moved, other.moved
        return overlapped(self.hitbox(), other.hitbox(), (dx - other_dx, dy - other_dy))

    def touching(self, tag: str | None = None) -> list[Actor]:
        """The actors, or those of one name or type, that it touches."""
        cast = self._world.actors
        return [other for other in (cast.tagged(tag) if tag else cast.live) if self.touches(other)]

    # How it moves

    def move(self, dx: float, dy: float) -> None:
        """Go by an offset. A `solid` actor slides along the cells that it cannot enter."""
        tick = self._world.tick
        if self.solid or self.within:
            wanted = dx, dy
            if self.within:
                dx, dy = confined(self.hitbox(), wanted, self.within)
            if self.solid:
                dx, dy = self._world.view.slide(self.feet, (dx, dy))
            if (dx, dy) != wanted:
                self._bumped = tick
        if self._tick == tick:
            self._dx += dx
            self._dy += dy
        else:
            self._tick, self._dx, self._dy = tick, dx, dy
        x, y = self.x + dx, self.y + dy
        self.x, self.y = (x, y) if type(x) is type(y) is int else (settled(x), settled(y))

    def aim(self, target: Actor | Point, speed: float | None = None) -> None:
        """Set `velocity` so that it flies at where the target is now."""
        speed = self.speed if speed is None else speed
        self.velocity = heading(centre(self.hitbox()), _middle(target), speed)

    def chase(
        self, target: Actor | str | None, *, radius: float | None = None, wander: bool = False
    ) -> None:
        """Go after the nearest actor of a name or type in `radius`. `wander` drops an axis."""
        name = target.name if isinstance(target, Actor) else target
        self._chase = ChaseTable(target=name, radius=radius, wander=wander) if name else None

    def walk_to(self, cell: Cell) -> bool:
        """Walk round obstacles to a cell. If it is out of reach: as near as can be, and False."""
        view = self._world.view
        cells = view.require().path(self.cell, cell, nearest=True) or []
        # By way of its own cell's middle if a straight line would cut into a neighbour.
        if not cells or not view.clear(self.feet, view.middle(cells[0])):
            cells.insert(0, self.cell)
        self._path = deque(map(view.middle, cells))
        return cells[-1] == tuple(cell)

    def advance(self, targets: Targets) -> None:
        """Do one frame's moving."""
        if self.life is not None:
            if self.life <= 0:
                self.remove()
                return
            self.life -= 1
        if self.velocity != STILL:
            self.move(*self.velocity)
        if self._path:
            self._walk(self._path)
        elif self._chase:
            self._pursue(self._chase, targets)
        if self.gaits:
            self._choose_gait()

    def _walk(self, path: deque[Point]) -> None:
        view, left = self._world.view, self.speed
        while path and left > 0:
            if (cell := view.cell_at(path[0])) != self.cell and not view.enterable(cell):
                self.walk_to(view.cell_at(path[-1]))  # the map changed under way
                return
            (x, y), (goal_x, goal_y) = self.feet, path[0]
            gap = hypot(goal_x - x, goal_y - y)
            share = 1 if gap <= left else left / gap
            solid, self.solid = self.solid, False  # a path may pass exactly through a corner
            self.move((goal_x - x) * share, (goal_y - y) * share)
            self.solid, left = solid, left - gap
            if share == 1:
                path.popleft()

    def _pursue(self, chase: ChaseTable, targets: Targets) -> None:
        target = targets.nearest(self, chase.target)
        if target is None or (chase.radius is not None and self.distance(target) > chase.radius):
            return
        ends = zip(centre(self.hitbox()), _middle(target), strict=True)
        step = [max(-self.speed, min(self.speed, _toward_zero(to - at))) for at, to in ends]
        if chase.wander:
            step[self._world.random.getrandbits(1)] = 0
        self.move(*step)

    def _choose_gait(self) -> None:
        """Play the gait for the way it moved, unless something else was asked for."""
        if self.animation and self.playing not in self.gaits.values():
            return
        dx, dy = (self._dx, self._dy) if self._tick == self._world.tick else STILL
        ways = ["right" if dx > 0 else "left"] * bool(dx) + ["down" if dy > 0 else "up"] * bool(dy)
        ways = ways[::-1] if abs(dy) > abs(dx) else ways
        way = next((way for way in ways or ["idle"] if way in self.gaits), None)
        if way:
            self.play(self.gaits[way])
        elif not ways:
            self.stop()


def _middle(target: Actor | Point) -> Point:
    return centre(target.hitbox()) if isinstance(target, Actor) else target


def _toward_zero(value: float) -> int:
    """Pictures of odd and even sizes have middles half a pixel apart; that is no distance."""
    return ceil(value) if value < 0 else int(value)
