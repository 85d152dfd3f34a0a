"""Events: an actor comes onto a cell, or touches another. Each fires as it becomes true."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from beamcore.errors import InputError
from scenarios.world.actors import Actor
from scenarios.world.proximity import Contacts
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.grid import Cell

WALLS, OUTSIDE = "walls", "outside"
MAX_FIRINGS = 1 << 18  # of one event in one frame, as when 512 actors all touch

Pair = tuple[Actor, Actor | None]
#: Given some actors, returns the pairs whose condition has become true since its last call.
Detector = Callable[[list[Actor]], Iterable[Pair]]


class Trigger:
    """Calls `react(actor, other)` for each pair that `detect` gives."""

    def __init__(
        self,
        world: World,
        who: str,
        detect: Detector,
        react: Callable[[Actor, Actor | None], object],
        once: bool = False,
    ) -> None:
        self._world, self._who, self._detect, self._react = world, who, detect, react
        self._once, self._done = once, False

    def poll(self) -> bool:
        """True if it fired."""
        if self._done:
            return False
        firings = 0
        for actor, other in self._detect(self._world.actors.tagged(self._who)):
            if not actor.alive or (other is not None and not other.alive):
                continue
            if (firings := firings + 1) > MAX_FIRINGS:
                raise InputError(
                    f'an event of "{self._who}" fires more than {MAX_FIRINGS:,} times in one frame',
                    fix="Its actors are in a heap: spread them out, or remove those that touch.",
                )
            self._done = self._once
            self._react(actor, other)
            if self._done:
                break
        return firings > 0


def entering(world: World, where: Cell | str) -> Detector:
    """Detects entering a cell, or an area of the map: in a side view, with any part of the box."""
    if not isinstance(where, str):
        return _becoming(lambda actor: actor.cell == tuple(where))
    from scenarios.maps.areas import Area  # here, as most scenes have no map

    view = world.view
    area = Area(where, list(view.maps.values()))

    def is_there(actor: Actor) -> bool:
        tilemap, side_view = view.require(), actor.gravity is not None
        if where == OUTSIDE and view.is_outside(actor.cell, side_view):
            return True
        by_box = side_view and tilemap.grid.orientation == "orthogonal"
        cells = view.cells_under(actor.hitbox()) if by_box else [actor.cell]
        return any(area.contains(tilemap, cell) for cell in cells)

    return _becoming(is_there)


def touching(world: World, tag: str) -> Detector:
    """Detects touching actors of a name or type or, for "walls", being stopped by the map."""
    if tag == WALLS:
        return _becoming(lambda actor: actor.blocked)
    contacts = Contacts()
    return lambda actors: contacts.begun(actors, world.actors.tagged(tag) if actors else [])


def _becoming(holds: Callable[[Actor], bool]) -> Detector:
    held: set[Actor] = set()

    def detect(actors: list[Actor]) -> list[Pair]:
        nonlocal held
        if not (actors or held):
            return []
        now = list(filter(holds, actors))
        before, held = held, set(now)
        return [(actor, None) for actor in now if actor not in before]

    return detect
