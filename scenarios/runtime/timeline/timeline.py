"""Runs the actions of the timeline, the keys and the events when each is triggered."""

from collections.abc import Mapping, Sequence

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import MachineScene
from scenarios.format.actions import EventTable
from scenarios.inputs import key_name
from scenarios.runtime.timeline.actions import Action, ActionContext, Cue
from scenarios.runtime.timeline.tweens import Tweens
from scenarios.scripts.base import Script
from scenarios.world.triggers import WALLS, Trigger, entering, touching

CLICK = "click"


class Timeline:
    """A frame calls `play`, and after the actors have moved, `fire_events`."""

    def __init__(self, scene: MachineScene, scripts: Mapping[str, Script]) -> None:
        self._world = world = scene.world
        self._tweens = Tweens()
        means = ActionContext(scene, scripts, self._tweens)
        scenario, at = world.source.scenario, world.source.at
        self._timeline = [
            Action(table, ("timeline", n), means, False)
            for n, table in enumerate(scenario.timeline)
        ]
        self._keys: list[tuple[set[str], str, Action]] = []
        for n, entry in enumerate(scenario.keys):
            with at("keys", n, "key"):
                names = {key if key == CLICK else key_name(key) for key in entry.key}
                if CLICK in names and entry.when != "pressed":
                    raise InputError(f"a click is never {entry.when}", fix="Leave out when.")
            self._keys.append((names, entry.when, Action(entry, ("keys", n), means, False)))
        self._triggers = [self._trigger(n, it, means) for n, it in enumerate(scenario.events)]
        world.names.check_variables()

    def _trigger(self, number: int, table: EventTable, means: ActionContext) -> Trigger:
        world, place = self._world, ("events", number)
        if (table.enters is None) == (table.touches is None):
            fix = 'Give either enters = [x, y], or touches = "name".'
            raise world.source.error(place, "it needs one thing to wait for", fix)
        with world.source.at(*place, "who"):
            world.expect_actor(table.who)
        if table.enters is None:
            with world.source.at(*place, "touches"):
                world.expect_actor(str(table.touches), (WALLS,))
            meeting = touching(world, str(table.touches))
        else:
            with world.source.at(*place, "enters"):
                self._expect_place(table.enters)
            meeting = entering(world, table.enters)
        action = Action(table, place, means, True)
        return Trigger(world, table.who, meeting, lambda a, b: action(Cue(a, b)), table.once)

    def _expect_place(self, where: object) -> None:
        view, scenario = self._world.view, self._world.source.scenario
        view.require()
        things = [thing for tilemap in view.maps.values() for thing in tilemap.objects]
        known = [word for thing in things for word in (thing.name, thing.type) if word]
        if isinstance(where, str) and not (where in known or scenario.script_files):
            raise InputError(f'the map has no object "{where}"', fix=did_you_mean(where, known))

    def play(self, due: Sequence[int]) -> None:
        """Carry out the timeline and the keys. While a prompt is open, it has the keyboard."""
        world = self._world
        prompt = world.prompt
        if prompt:
            prompt.feed(world.keys.typed)
            world.prompt = None if prompt.done else prompt
        for index in due:
            self._timeline[index](Cue())
        if self._keys and (world.keys.events or world.keys.held) and not prompt:
            self._obey_keys()
        self._tweens.advance(world.frame)

    def _obey_keys(self) -> None:
        keys, held = self._world.keys, Cue(busy=set())
        for names, when, action in self._keys:
            if when == "held" and names & keys.released and not names & keys.held:
                action.undo()
        for names, when, action in self._keys:
            if CLICK in names:
                for click in keys.clicks:
                    action(Cue(click=click))
            if names & getattr(keys, when):
                action(held if when == "held" else Cue())

    def fire_events(self) -> None:
        """Fire the events. What they start takes its first step in this frame too."""
        if self._triggers:
            for trigger in self._triggers:
                trigger.poll()
            self._world.animate()
