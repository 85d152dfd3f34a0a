"""Runs the actions of the timeline, the keys and the events when each is triggered."""

from collections.abc import Mapping, Sequence

from scenarios.backends.base import MachineScene
from scenarios.plan.actions import CLICK, Action, OnEnter, OnTouch
from scenarios.plan.operations import OTHER, SELF
from scenarios.runtime.timeline.executor import Executor, TriggerContext
from scenarios.runtime.timeline.references import check_references
from scenarios.scripts.base import Script
from scenarios.world.actors import Actor
from scenarios.world.triggers import Trigger, entering, touching


class Timeline:
    """A frame calls `play`, and after the actors have moved, `fire_events`."""

    def __init__(self, scene: MachineScene, scripts: Mapping[str, Script]) -> None:
        self._world = world = scene.world
        self._executor = Executor(scene, scripts)
        plan = world.context.plan
        for action in plan.actions:
            check_references(action, scene, self._executor.subjects)
        self._timeline = plan.timeline
        self._keys = [(set(action.trigger.keys), action) for action in plan.keys]
        self._triggers = [self._watch(action) for action in plan.events]
        world.names.check_variables()

    def _watch(self, action: Action[OnEnter | OnTouch]) -> Trigger:
        def fire(actor: Actor, other: Actor | None) -> None:
            self._executor.run(action, TriggerContext({SELF: actor, OTHER: other}))

        world, event = self._world, action.trigger
        if isinstance(event, OnEnter):
            return Trigger(world, event.who, entering(world, event.where), fire, event.once)
        return Trigger(world, event.who, touching(world, event.other), fire, event.once)

    def play(self, due: Sequence[int]) -> None:
        """Run the `due` timeline actions and the key actions. An open prompt takes all keys."""
        world = self._world
        prompt = world.prompt
        if prompt:
            prompt.feed(world.keys.typed)
            world.prompt = None if prompt.done else prompt
        for index in due:
            self._executor.run(self._timeline[index], TriggerContext())
        if self._keys and (world.keys.events or world.keys.held) and not prompt:
            self._handle_keys()
        self._executor.tweens.advance(world.context.frame)

    def _handle_keys(self) -> None:
        keys, executor, held = self._world.keys, self._executor, TriggerContext(animated=set())
        for names, action in self._keys if keys.released else ():
            if action.trigger.when == "held" and names & keys.released and not names & keys.held:
                executor.release(action)
        for names, action in self._keys:
            if keys.clicks and CLICK in names:
                for click in keys.clicks:
                    executor.run(action, TriggerContext(click=click))
            if not names.isdisjoint(getattr(keys, action.trigger.when)):
                executor.run(action, held if action.trigger.when == "held" else TriggerContext())

    def fire_events(self) -> None:
        """Fire the events. An animation that one starts takes its first step in this frame."""
        fired = False
        for trigger in self._triggers:
            fired |= trigger.poll()
        if fired:
            self._world.animate()
