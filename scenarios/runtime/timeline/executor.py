"""Carries out an action's operations on the scene."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.backends.base import MachineScene
from scenarios.plan import operations as ops
from scenarios.plan.actions import Action
from scenarios.runtime.timeline.tweens import Tweens
from scenarios.scripts.base import Script
from scenarios.world.actors import Actor
from scenarios.world.geometry import Point, centre
from scenarios.world.text import Prompt


class TriggerContext(NamedTuple):
    """What is known about one firing of a trigger."""

    # An event's "self" and "other"
    pronouns: Mapping[str, Actor | None] = {}
    click: Point | None = None
    # For held keys: the actors that an earlier key has already animated in this frame
    animated: set[Actor] | None = None


class Executor:
    def __init__(self, scene: MachineScene, scripts: Mapping[str, Script]) -> None:
        self._backend, self._world = scene.backend, scene.world
        self.tweens = Tweens()
        #: Every subject but the actors, by kind and name.
        self.subjects: dict[str, Mapping[str, Any]] = {
            "layer": scene.world.layers,
            "window": scene.world.windows,
            "text": scene.world.texts,
            "script": scripts,
            "screen": {"": scene.world.screen},
            "view": {"": scene.world.view},
        }

    def run(self, action: Action, context: TriggerContext) -> None:
        if tracer := self._backend.tracer:
            tracer(action.place)
        try:
            for operation in action.operations:
                if not self._apply(operation, context):
                    break
        except InputError:
            with self._world.source.at(*action.place):  # entered only on error, for speed
                raise
        if tracer:
            tracer(None)

    def release(self, action: Action) -> None:
        """A held key was let go: stop the animation that it played, unless that has priority."""
        world = self._world
        for tag, name in action.plays():
            for actor in world.actors.tagged(tag):
                animation = world.animations.find(name, actor.sheet)
                if actor.animation is animation and animation.priority == 0:
                    actor.stop()

    def _apply(self, operation: ops.Operation, context: TriggerContext) -> bool:
        """False if the rest of the action is to be skipped."""
        world = self._world
        match operation:
            case ops.Select():
                if operation.kind == "actor":
                    subjects = self._actors(operation.name, context)
                else:
                    subjects = [self.subjects[operation.kind][operation.name]]
                for subject in subjects:
                    self._apply_to(subject, operation.operations, context)
            case ops.Spawn():
                for actor in self._spawn(operation, context):
                    self._apply_to(actor, operation.operations, context)
            case ops.Remove():
                for actor in self._actors(operation.tag, context):
                    actor.remove()
            case ops.RequireVariable():
                actors = self._actors(operation.tag, context)
                return any(actor.vars.get(operation.variable) for actor in actors)
            case ops.RequireItem():
                return operation.tag in (world.inventory or ())
            case ops.Collect():
                assert world.inventory is not None
                return sum(map(world.inventory.add, self._actors(operation.tag, context))) > 0
            case ops.ShowMap():
                world.view.show(operation.name)
                world.actors.place_anew()
            case ops.OpenPrompt():
                into = world.variables(operation.tag), operation.variable
                world.prompt = Prompt(world.texts[operation.text], into=into)
            case ops.WriteRegister(_, register, value, line, cycle):
                self._backend.write(register, value, line, cycle)
            case _:
                raise NotImplementedError(operation)
        return True

    def _apply_to(
        self, subject: Any, operations: Sequence[ops.Operation], context: TriggerContext
    ) -> None:
        for operation in operations:
            match operation:
                case ops.SetProperty():
                    frame, over = self._world.frame, operation.over
                    self.tweens.set(subject, operation.name, operation.value, frame, over)
                case ops.Play():
                    if not _play(subject, operation.animation, context.animated):
                        return
                case ops.Move():
                    subject.move(*operation.by)
                case ops.Jump():
                    if not subject.jump(operation.speed):
                        return
                case ops.CutJump():
                    subject.cut_jump(operation.speed)
                case ops.Place():
                    subject.place(operation.where)
                case ops.AddToVariable():
                    _add(subject.vars, operation.variable, operation.amount)
                case ops.SetVariable():
                    subject.vars[operation.variable] = operation.value
                case ops.Stop():
                    subject.stop()
                case ops.Walk(goal=ops.POINTER):
                    subject.walk_to(self._world.view.cell_at(self._pointer(context)))
                case ops.Walk():
                    subject.walk_to(operation.goal)
                case ops.Aim(target=ops.POINTER):
                    subject.aim(self._pointer(context))
                case ops.Aim():
                    if targets := self._actors(operation.target, context):
                        subject.aim(min(targets, key=subject.distance))
                case _:
                    raise NotImplementedError(operation)

    def _actors(self, tag: str, context: TriggerContext) -> list[Actor]:
        if tag in context.pronouns:
            actor = context.pronouns[tag]
            return [actor] if actor else []
        return self._world.actors.tagged(tag)

    def _pointer(self, context: TriggerContext) -> Point:
        return self._world.view.to_world(context.click or self._world.keys.pointer)

    def _spawn(self, spawn: ops.Spawn, context: TriggerContext) -> list[Actor]:
        places: list[Point | None] = [spawn.at]
        if spawn.at is None and spawn.origin is not None:
            places = [centre(actor.rectangle()) for actor in self._actors(spawn.origin, context)]
        elif spawn.at is None and context.click is not None:
            places = [self._pointer(context)]
        return [self._world.actors.spawn(spawn.template, at, spawn.name) for at in places]


def _play(actor: Actor, animation: str, animated: set[Actor] | None) -> bool:
    if (animated is not None and actor in animated) or not actor.play(animation):
        return False
    if animated is not None:
        animated.add(actor)
    return True


def _add(variables: dict[str, Any], name: str, amount: float) -> None:
    if isinstance(value := variables.get(name, 0), str):
        raise InputError(f'{name} is "{value}", and no number', fix="Use set for text.")
    variables[name] = value + amount
