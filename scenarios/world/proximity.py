"""Which actors touch, and which is nearest, without asking each pair in turn."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, count
from math import ceil, sqrt
from operator import or_

import numpy as np

from beamcore import collector
from scenarios.world.actors import Actor
from scenarios.world.geometry import Box, Point, centre, manhattan

FEW = 4  # up to this many targets are quickest to measure one by one
FEW_PAIRS = 8  # up to this many pairs are quickest to rule out one by one
CROWDED = 48  # with more than this many nearby, NumPy measures all the targets faster
REACH = 1.1  # the first search's radius, in average gaps between targets


class BoxIndex:
    """Finds the boxes that overlap another. Each box has a bit, so a set is an integer.

    The boxes are sorted by each of their four edges, so those on the near side of an edge are one
    look-up, however large or crowded they are.
    """

    def __init__(self, boxes: Sequence[Box], bits: Sequence[int]) -> None:
        # Right and bottom edges are negated, so that all four tests are "less than".
        edges = [(left, top, -left - width, -top - height) for left, top, width, height in boxes]
        self._sides = []
        for side in range(4):
            values = [edge[side] for edge in edges]
            order = sorted(range(len(values)), key=values.__getitem__)
            sets = list(accumulate([bits[n] for n in order], or_, initial=0))
            self._sides.append(([values[n] for n in order], sets))

    def overlapping(self, box: Box) -> int:
        left, top, width, height = box
        found, bounds = -1, (left + width, top + height, -left, -top)
        for (values, sets), bound in zip(self._sides, bounds, strict=True):
            found &= sets[bisect_left(values, bound)]
        return found


class Contacts:
    """Which actors touch which targets, from one frame to the next."""

    def __init__(self) -> None:
        self._slots: dict[Actor, int] = {}  # a target keeps its bit for as long as it shows
        self._touched: dict[Actor, int] = {}

    def begun(self, actors: list[Actor], targets: list[Actor]) -> Iterable[tuple[Actor, Actor]]:
        """The pairs that touch now and did not at the last call, oldest first on both sides."""
        if len(actors) * len(targets) <= FEW_PAIRS and _all_apart(actors, targets):
            self._touched = {}
            return ()
        actors = [actor for actor in actors if actor.visible]
        targets = [target for target in targets if target.visible and actors]
        newcomers = self._assign_slots(targets)
        by_slot = {slot: target for target, slot in self._slots.items()}
        with collector.paused():  # a crowd's boxes would set off collections of the whole scene
            before, self._touched = self._touched, self._touching(actors, by_slot)
        begun = {
            actor: touched & (newcomers | ~before.get(actor, 0))
            for actor, touched in self._touched.items()
        }
        return _pairs(begun, by_slot)

    def _assign_slots(self, targets: list[Actor]) -> int:
        """Give each target a bit, and return the bits that have a new owner."""
        self._slots = {actor: self._slots[actor] for actor in targets if actor in self._slots}
        taken, newcomers = set(self._slots.values()), 0
        free = (slot for slot in count() if slot not in taken)
        for target in targets:
            if target not in self._slots:
                self._slots[target] = slot = next(free)
                newcomers |= 1 << slot
        return newcomers

    def _touching(self, actors: list[Actor], targets: dict[int, Actor]) -> dict[Actor, int]:
        if min(len(actors), len(targets)) <= 1:
            return {
                actor: sum(1 << slot for slot, other in targets.items() if actor.touches(other))
                for actor in actors
            }
        bits = [1 << slot for slot in targets]
        boxes: dict[Actor, Box] = {}
        paths: dict[Actor, Box] = {}
        # One visit each, in the order in which they lie in memory: a crowd outgrows the caches.
        for actor in dict.fromkeys((*actors, *targets.values())):
            boxes[actor] = box = actor.hitbox()
            paths[actor] = _swept(box, actor.moved)
        at_rest: BoxIndex | None = None
        in_flight = BoxIndex([paths[other] for other in targets.values()], bits)
        touching = {}
        for actor in actors:
            near = in_flight.overlapping(paths[actor])
            if actor in self._slots:
                near ^= 1 << self._slots[actor]
            if near:
                at_rest = at_rest or BoxIndex([boxes[other] for other in targets.values()], bits)
                touched = near & at_rest.overlapping(boxes[actor])
                for slot in _slots_in(near ^ touched):
                    touched |= actor.touches(targets[slot]) << slot
                touching[actor] = touched
        return touching


def _all_apart(actors: list[Actor], targets: list[Actor]) -> bool:
    for actor in actors:
        for target in targets:
            if actor.touches(target):
                return False
    return True


def _swept(box: Box, moved: Point) -> Box:
    """The area that a box covered in its last move, and half a pixel more against rounding."""
    (left, top, width, height), (dx, dy) = box, moved
    return (
        left - max(dx, 0) - 0.5,
        top - max(dy, 0) - 0.5,
        width + abs(dx) + 1,
        height + abs(dy) + 1,
    )


def _slots_in(bits: int) -> Iterator[int]:
    while bits:
        slot = bits.bit_length() - 1
        bits ^= 1 << slot
        yield slot


def _pairs(begun: dict[Actor, int], targets: dict[int, Actor]) -> Iterator[tuple[Actor, Actor]]:
    """Yield the pairs lazily, since the reaction to one often removes many other actors."""
    for actor, bits in begun.items():
        if bits and actor.alive:
            others = [targets[slot] for slot in _slots_in(bits)]
            for other in sorted(others, key=lambda other: other.serial):
                yield actor, other


class Targets:
    """The middles of the chased actors, kept up to date while a frame's moves are made."""

    def __init__(self, tagged: Callable[[str], list[Actor]]) -> None:
        self._tagged = tagged
        self.groups: dict[str, _Group] = {}  # by tag; clear it as a frame's moves begin

    def nearest(self, chaser: Actor, tag: str) -> Actor | None:
        """The nearest other actor of a name or type; of equally near ones, the oldest."""
        if tag not in self.groups:
            actors = self._tagged(tag)
            if len(actors) <= FEW:
                others = [actor for actor in actors if actor is not chaser]
                if len(others) == 1:
                    return others[0]
                return min(others, key=chaser.distance, default=None)
            self.groups[tag] = _Group(actors)
        return self.groups[tag].nearest(chaser)

    def update(self, actors: Sequence[Actor]) -> None:
        """Note that these may have moved, changed their pictures or gone."""
        for actor in actors:
            for tag in actor.name, actor.type:
                if tag in self.groups:
                    self.groups[tag].update(actor)


class _Group:
    """Looks in the squares of a grid around the chaser, and failing that measures every target."""

    def __init__(self, actors: list[Actor]) -> None:
        self._actors = actors
        self._rows = {actor: row for row, actor in enumerate(actors)}
        self._middles = [centre(actor.hitbox()) for actor in actors]
        self._x, self._y = np.array(self._middles).T.copy()
        width, height = float(np.ptp(self._x)), float(np.ptp(self._y))
        spacing = max(sqrt(width * height / len(actors)), (width + height) / len(actors), 1)
        self._reach = ceil(REACH * spacing)
        self._squares: dict[Point, set[int]] = defaultdict(set)
        for row, middle in enumerate(self._middles):
            self._squares[self._square(*middle)].add(row)

    def _square(self, x: float, y: float) -> Point:
        """Squares are twice the reach, so four of them hold all that is within reach of a point."""
        return x // (2 * self._reach), y // (2 * self._reach)

    def update(self, actor: Actor) -> None:
        if (row := self._rows.get(actor)) is None:
            return
        self._squares[self._square(*self._middles[row])].discard(row)
        if actor.alive:
            self._x[row], self._y[row] = self._middles[row] = middle = centre(actor.hitbox())
            self._squares[self._square(*middle)].add(row)
        else:
            self._x[row] = np.inf

    def nearest(self, chaser: Actor) -> Actor | None:
        middle, own = centre(chaser.hitbox()), self._rows.get(chaser)
        if (row := self._within_reach(middle, own)) is not None:
            return self._actors[row]
        distances = np.abs(self._x - middle[0]) + np.abs(self._y - middle[1])
        if own is not None:
            distances[own] = np.inf
        row = int(distances.argmin())
        return self._actors[row] if distances[row] < np.inf else None

    def _within_reach(self, middle: Point, own: int | None) -> int | None:
        left, top = self._square(middle[0] - self._reach, middle[1] - self._reach)
        squares = [self._squares.get((left + dx, top + dy), ()) for dx in (0, 1) for dy in (0, 1)]
        if sum(map(len, squares)) > CROWDED:
            return None
        rows = (row for square in squares for row in square if row != own)
        found = min(((manhattan(middle, self._middles[row]), row) for row in rows), default=None)
        return found[1] if found and found[0] <= self._reach else None
