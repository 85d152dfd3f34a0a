"""Gives each entry of the timeline, the keys and the events its cue."""

import heapq
from collections.abc import Mapping

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import MachineStage
from scenarios.format.actions import EventTable, TimelineTable
from scenarios.inputs import Event, key_name, keystroke
from scenarios.runtime.timeline.actions import Action, ActionContext, Cue
from scenarios.runtime.timeline.tweens import Tweens
from scenarios.scripts.base import Script
from scenarios.world.triggers import WALLS, Trigger, entering, touching

CLICK = "click"
TAP_FRAMES = 3  # long enough for a game that polls its keys now and then


class Timeline:
    """A frame calls `input`, then `direct`, and after the actors have moved, `react`."""

    def __init__(self, stage: MachineStage, scripts: Mapping[str, Script]) -> None:
        self._world = world = stage.world
        self._tweens = Tweens()
        means = ActionContext(stage, scripts, self._tweens)
        scenario, at = world.source.scenario, world.source.at
        self._timeline = [
            (table, Action(table, ("timeline", n), means, False))
            for n, table in enumerate(scenario.timeline)
        ]
        self._agenda = sorted((table.frame, n) for n, table in enumerate(scenario.timeline))
        self._demo = [table for table in scenario.timeline if table.demo]
        self._due: list[Action] = []
        self._releases: dict[int, list[Event]] = {}
        for n, table in enumerate(scenario.timeline):
            for key in "press", "release", "tap":
                with at("timeline", n, key):
                    list(map(key_name, getattr(table, key)))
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
        ground, scenario = self._world.ground, self._world.source.scenario
        ground.require()
        things = [thing for tilemap in ground.maps.values() for thing in tilemap.objects]
        known = [word for thing in things for word in (thing.name, thing.type) if word]
        if isinstance(where, str) and not (where in known or scenario.script_files):
            raise InputError(f'the map has no object "{where}"', fix=did_you_mean(where, known))

    def input(self, players: list[Event]) -> list[Event]:
        """This frame's input: the timeline's, and then the player's."""
        frame = self._world.frame
        events = self._releases.pop(frame, [])
        if self._demo and any(event.kind in ("press", "click") for event in players):
            events += self._end_demo()
        agenda = self._agenda
        while agenda and agenda[0][0] <= frame:
            _, number = heapq.heappop(agenda)
            table, action = self._timeline[number]
            self._due.append(action)
            events += self._input_of(table, frame)
            if table.repeat:
                heapq.heappush(agenda, (frame + table.repeat, number))
        return events + players

    def _end_demo(self) -> list[Event]:
        """Drop the demonstration's entries, and let go of the keys that it holds."""
        keys = {key_name(key) for table in self._demo for key in (*table.press, *table.tap)}
        self._agenda = sorted(it for it in self._agenda if not self._timeline[it[1]][0].demo)
        self._demo = []
        for frame, events in self._releases.items():  # or they would let go of the player's
            self._releases[frame] = [event for event in events if event.value not in keys]
        return [Event("release", key) for key in sorted(keys)]

    def _input_of(self, table: TimelineTable, frame: int) -> list[Event]:
        events = [Event("release", key_name(key)) for key in table.release]
        for key in (*table.press, *table.tap):
            events += keystroke(key)
        for key in table.tap:
            hold = min(TAP_FRAMES, table.repeat or TAP_FRAMES)
            self._releases.setdefault(frame + hold, []).append(Event("release", key_name(key)))
        if table.click is not None:
            events.append(Event("click", table.click))
        return [*events, Event("type", table.type)] if table.type else events

    def direct(self) -> None:
        """Carry out the timeline and the keys. While a prompt is open, it has the keyboard."""
        world = self._world
        prompt = world.prompt
        if prompt:
            prompt.feed(world.keys.typed)
            world.prompt = None if prompt.done else prompt
        if self._due:
            due, self._due = self._due, []
            for action in due:
                action(Cue())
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

    def react(self) -> None:
        """Fire the events. What they start takes its first step in this frame too."""
        if self._triggers:
            for trigger in self._triggers:
                trigger.poll()
            self._world.animate()
