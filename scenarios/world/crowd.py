"""A frame's moves and animation steps for all the actors: by kernel where they are plain."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from scenarios.world.actors import Actor
from scenarios.world.drawable import Drawable
from scenarios.world.moving import ActorContext
from scenarios.world.proximity import Targets


class Addresses:
    """The addresses of some drawables' states, for a kernel. One that has no state has 0."""

    def __init__(self) -> None:
        self._drawables: Sequence[Drawable] = []  # which keeps their states alive
        self._addresses = np.zeros(0, np.int64)

    def of(self, drawables: Sequence[Drawable]) -> np.ndarray:
        """They are found again only if the list differs, so it must not be changed later."""
        if drawables is not self._drawables and drawables != self._drawables:
            addresses = [each.state.address if each.state else 0 for each in drawables]
            self._addresses = np.array(addresses, np.int64)
        self._drawables = drawables
        return self._addresses

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Addresses, ()


class Crowd:
    def __init__(self, context: ActorContext, tagged: Callable[[str], list[Actor]]) -> None:
        self._context, self._targets = context, Targets(tagged)
        self._addresses = Addresses()

    @cached_property
    def _kernels(self) -> tuple[Callable[..., int], Callable[..., int]]:
        """Loaded late, as a scene may have no actors."""
        from beamcore.jit import machine_code
        from scenarios.world.actor_kernels import animate, drift

        actors, steps = np.zeros(0, np.int64), self._context.animations.step_table
        return machine_code(drift, actors, 0, 0), machine_code(animate, actors, 0, steps, 0, 0, 0)

    def advance(self, actors: Sequence[Actor]) -> None:
        """Make each actor's moves, in turn: a chaser sees where the earlier ones have gone."""
        drift, addresses = self._kernels[0], self._addresses.of(actors)
        move_step, count, targets, start = self._context.move_step, len(actors), self._targets, 0
        targets.groups.clear()
        while start < count and (stop := drift(addresses, start, move_step)) < count:
            if targets.groups:
                targets.update(actors[start:stop])
            actors[stop].advance(targets.nearest)
            if targets.groups:
                targets.update(actors[stop : stop + 1])
            start = stop + 1

    def animate(self, actors: Sequence[Actor]) -> None:
        """Step the animations that are due."""
        animate, addresses, context = self._kernels[1], self._addresses.of(actors), self._context
        steps, ticks = context.animations.step_table, context.animations.frame_ticks
        frame, move_step, index = context.run.frame, context.move_step, 0
        while (index := animate(addresses, index, steps, frame, ticks, move_step)) < len(actors):
            actors[index].animate(frame * ticks, ticks)
            index += 1
