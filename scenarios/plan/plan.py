"""A scenario's actions, and the names, variables and art that it uses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from scenarios.format.reader import Source
from scenarios.format.scanner import Key
from scenarios.format.scene import ActorTable
from scenarios.plan import operations as ops
from scenarios.plan.actions import Action, AtFrame
from scenarios.plan.resolve import event_action, key_action, timeline_action

FIELD = re.compile(r"\{([^{}.]+)\.([^{}.]+)\}")  # {actor.variable}, in a text


class VariableUse(NamedTuple):
    place: Key
    tag: str
    variable: str


class Plan:
    def __init__(self, source: Source) -> None:
        self._scenario = scenario = source.scenario
        self.timeline = [timeline_action(source, *entry) for entry in enumerate(scenario.timeline)]
        self.keys = [key_action(source, *entry) for entry in enumerate(scenario.keys)]
        self.events = [event_action(source, *entry) for entry in enumerate(scenario.events)]
        self.actions: list[Action] = [*self.timeline, *self.keys, *self.events]

    @property
    def timeline_frames(self) -> int:
        """How many frames it takes to play each timeline entry once, to its end."""
        return max(map(_end_frame, self.timeline), default=0)

    def values_set(self, kind: ops.Kind, name: str, key: str) -> list[Any]:
        """The values that actions give to one property of a subject."""
        return self._values_set.get((kind, name, key), [])

    @cached_property
    def _values_set(self) -> dict[tuple[str, str, str], list[Any]]:
        values: dict[tuple[str, str, str], list[Any]] = defaultdict(list)
        for _, block, operation in self._walk():
            if isinstance(block, ops.Select) and isinstance(operation, ops.SetProperty):
                values[block.kind, block.name, operation.name].append(operation.value)
        return values

    @cached_property
    def animations_by_tag(self) -> dict[str, list[str]]:
        """The animations that actions ask of existing actors."""
        animations = defaultdict(list)
        for action in self.actions:
            for tag, animation in action.plays():
                animations[tag].append(animation)
        return animations

    def art_names(self) -> set[str]:
        """The names of the sheets, images and animations that the scenario mentions."""
        scenario = self._scenario
        names: list[str | None] = [*scenario.animations]
        for table in (*scenario.actors.values(), *scenario.templates.values()):
            names += [table.sheet, table.palette, table.play, _sheet_of(table.image)]
            names += table.gaits.values()
        for _, _, operation in self._walk():
            match operation:
                case ops.Spawn(template=name) | ops.Play(animation=name):
                    names.append(name)
                case ops.SetProperty(name="image"):
                    names.append(_sheet_of(operation.value))
        return set(filter(None, names))

    def variable_reads(self) -> Iterator[VariableUse]:
        for name, text in self._scenario.texts.items():
            for field in FIELD.findall(text.say):
                yield VariableUse(("texts", name, "say"), *field)
        for action, _, operation in self._walk():
            match operation:
                case ops.SetProperty(place, name="say", value=say):
                    yield from (VariableUse(place, *field) for field in FIELD.findall(say))
                case ops.RequireVariable(place, tag, variable):
                    yield VariableUse(place, action.resolve_pronoun(tag), variable)

    def variable_writes(self) -> Iterator[VariableUse]:
        for action, block, operation in self._walk():
            match block, operation:
                case ops.Spawn(template=template), ops.SetVariable() | ops.AddToVariable() as write:
                    yield VariableUse(write.place, self._type_of(template), write.variable)
                case ops.Select(name=tag), ops.SetVariable() | ops.AddToVariable() as write:
                    yield VariableUse(write.place, action.resolve_pronoun(tag), write.variable)
                case _, ops.OpenPrompt(place, tag=tag, variable=variable):
                    yield VariableUse(place, tag, variable)

    def variables_by_tag(self) -> dict[str, set[str]]:
        """Each name and type that an actor can have without a script, with its variables."""
        scenario = self._scenario
        written: dict[str, set[str]] = defaultdict(set)
        for write in self.variable_writes():
            written[write.tag].add(write.variable)
        actors = [([name, table.type], table) for name, table in scenario.actors.items()]
        for name, table in scenario.templates.items():
            actors.append(([self._type_of(name) if table.place else table.type], table))
        for _, _, spawn in self._walk():
            if isinstance(spawn, ops.Spawn):
                table = scenario.templates.get(spawn.template) or ActorTable()
                actors.append(([self._type_of(spawn.template), spawn.name or ""], table))
        known: dict[str, set[str]] = {}
        for tags, table in actors:
            variables = set(table.vars).union(*(written[tag] for tag in tags if tag))
            for tag in filter(None, tags):
                known.setdefault(tag, set()).update(variables)
        return known

    def _type_of(self, template: str) -> str:
        table = self._scenario.templates.get(template)
        return (table and table.type) or template

    def _walk(self) -> Iterator[tuple[Action, ops.Block | None, ops.Operation]]:
        return ((action, *step) for action in self.actions for step in action.walk())


def _end_frame(action: Action[AtFrame]) -> int:
    lengths = (step.over or 1 for _, step in action.walk() if isinstance(step, ops.SetProperty))
    return action.trigger.frame + max(lengths, default=1)


def _sheet_of(image: int | str | None) -> str | None:
    return image.partition(":")[0] if isinstance(image, str) else None
