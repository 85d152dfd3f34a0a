"""Checks at load that whatever an action refers to exists in the scene."""

from collections.abc import Mapping
from typing import Any

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import MachineScene
from scenarios.format.scenario import has_gravity
from scenarios.plan import operations as ops
from scenarios.plan.actions import Action, OnEnter, OnEvent, OnTouch
from scenarios.world.catalogue import look_up
from scenarios.world.triggers import OUTSIDE, WALLS
from scenarios.world.world import World


def check_references(
    action: Action, scene: MachineScene, subjects: Mapping[str, Mapping[str, Any]]
) -> None:
    world = scene.world
    if isinstance(action.trigger, OnEvent):
        _check_event(action, world)
    for _, operation in action.walk():
        if isinstance(operation, ops.Spawn) and operation.origin is not None:
            with world.source.at(*action.place, "actor"):
                world.names.expect_actor(operation.origin, action.pronouns)
        with world.source.at(*operation.place):
            if isinstance(operation, ops.Select) and operation.kind != "actor":
                look_up(operation.kind, operation.name, subjects[operation.kind])
            else:
                _check_operation(operation, scene, action.pronouns)


def _check_event(action: Action, world: World) -> None:
    with world.source.at(*action.place, "who"):
        world.names.expect_actor(action.trigger.who)
    match action.trigger:
        case OnTouch(other=other):
            with world.source.at(*action.place, "touches"):
                world.names.expect_actor(other, (WALLS,))
        case OnEnter(where=where):
            with world.source.at(*action.place, "enters"):
                _check_map_place(where, world)


def _check_map_place(where: object, world: World) -> None:
    known = [*world.view.labels(), OUTSIDE]
    if isinstance(where, str) and not (where in known or world.source.scenario.script_files):
        raise InputError(
            f'the map has no object, class or layer "{where}"', fix=did_you_mean(where, known)
        )


def _check_operation(
    operation: ops.Operation, scene: MachineScene, pronouns: tuple[str, ...]
) -> None:
    world, backend = scene.world, scene.backend
    match operation:
        case ops.Select(name=tag) | ops.Remove(tag=tag) | ops.RequireVariable(tag=tag):
            world.names.expect_actor(tag, pronouns)
        case ops.Collect(tag=tag) | ops.RequireItem(tag=tag):
            world.names.expect_actor(tag, pronouns)
            if world.inventory is None:
                raise InputError("there is no inventory", fix="Add an [inventory] table.")
        case ops.Aim():
            world.names.expect_actor(operation.target, (*pronouns, ops.POINTER))
        case ops.OpenPrompt():
            world.names.expect_actor(operation.tag)
        case ops.ShowMap():
            look_up("map", operation.name, world.view.maps)
        case ops.Spawn():
            world.actors.template(operation.template)
        case ops.Play() if operation.animation not in world.animations:
            world.animations.find(operation.animation)
        case ops.SetProperty(name="image", value=str(image)):
            world.catalogue.image(image)
        case ops.Place(where=str(name)) if not world.source.scenario.script_files:
            look_up("map object", name, dict.fromkeys(world.view.labels()))
        case ops.Jump() | ops.CutJump() if not world.source.scenario.script_files:
            if not has_gravity(world.source.scenario):
                fix = "Give the actor gravity = 0.25 and solid = true."
                raise InputError("no actor has gravity, so none can jump", fix=fix)
        case ops.Walk() | ops.Place():
            world.view.require()
        case ops.WriteRegister() if backend.register(operation.register) is not None:
            backend.next_time(operation.line or 0, operation.cycle)
            backend.check_value(operation.register, operation.value)
