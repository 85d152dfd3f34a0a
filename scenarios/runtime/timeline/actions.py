"""One entry of the timeline, the keys or the events: checked at load, and carried out on cue."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import MachineScene
from scenarios.format.actions import ActionTable
from scenarios.format.locations import Key
from scenarios.runtime.timeline.tweens import GRADUAL, Tweens
from scenarios.scripts.base import Script
from scenarios.world.actors import Actor
from scenarios.world.catalogue import look_up
from scenarios.world.geometry import Point, centre
from scenarios.world.names import OTHER, SELF
from scenarios.world.text import Prompt

POINTER = "pointer"

# What can be set on each kind of thing
PROPERTIES = {
    "actor": ("at", "visible", "flip", "angle", "scale", "opacity", "velocity", "image"),
    "layer": ("visible", "angle", "scale", "opacity", "scroll", "speed", "spin"),
    "window": ("at", "size", "visible"),
    "text": ("at", "visible", "say", "colour"),
    "script": ("enabled",),
}
SCREEN = ("fade", "fade_to", "mosaic", "backdrop")
VERBS = {"actor": ("play", "stop", "move", "walk", "set", "add", "aim"), "text": ("prompt",)}
COMPANIONS = {"line": "write", "cycle": "write", "name": "spawn"}


class Cue(NamedTuple):
    """What set an action off: an actor, what it touched, a click."""

    who: Actor | None = None
    other: Actor | None = None
    click: Point | None = None
    # For held keys: the actors that another has already animated in this frame
    busy: set[Actor] | None = None


class ActionContext(NamedTuple):
    """What actions act on."""

    scene: MachineScene
    scripts: Mapping[str, Script]
    tweens: Tweens


class Action:
    """`in_event` actions have a "self" and an "other", and are about "self" unless they say."""

    def __init__(
        self, table: ActionTable, place: Key, means: ActionContext, in_event: bool
    ) -> None:
        self._table, self._place, self._means = table, place, means
        self._world = means.scene.world
        self._pronouns = (SELF, OTHER) if in_event else ()
        given = table.model_fields_set
        # An `actor` beside `spawn` is where the new actor starts; the rest is about the new one.
        named = {kind: getattr(table, kind) for kind in PROPERTIES if kind in given}
        unclaimed = given & {*PROPERTIES["actor"], *VERBS["actor"]}
        unclaimed -= {key for kind in named for key in PROPERTIES[kind]}
        if table.spawn is not None or (in_event and (unclaimed or not named)):
            named.setdefault("actor", SELF if in_event else None)
        self._named: dict[str, Any] = named
        self._values = {
            kind: {key: getattr(table, key) for key in PROPERTIES[kind] if key in given}
            for kind in named
        }
        self._screen = {key: getattr(table, key) for key in SCREEN if key in given}
        self._check_subjects()
        self._check_names()

    def _check_subjects(self) -> None:
        """Refuse a key that has nothing to act on."""
        table, source = self._table, self._world.source
        for key in sorted(table.model_fields_set):
            kinds = [kind for kind in PROPERTIES if key in PROPERTIES[kind] + VERBS.get(kind, ())]
            if kinds and not self._named.keys() & kinds:
                fix = "Add " + " or ".join(f'{kind} = "name"' for kind in kinds) + "."
                raise source.error((*self._place, key), f'nothing here has "{key}"', fix)
            if len(both := sorted(self._named.keys() & kinds)) > 1:
                cause = f"\"{key}\" could be the {both[0]}'s or the {both[1]}'s"
                raise source.error((*self._place, key), cause, "Give each an entry of its own.")
            if (main := COMPANIONS.get(key)) and not getattr(table, main):
                cause = f'"{key}" does nothing without "{main}"'
                raise source.error((*self._place, key), cause, "Add that, or leave this out.")
        if table.over and not table.model_fields_set & GRADUAL:
            fix = f"It goes with: {', '.join(sorted(GRADUAL))}."
            raise source.error((*self._place, "over"), "nothing here can change gradually", fix)

    def _check_names(self) -> None:
        world, table = self._world, self._table
        checks: dict[str, Any] = {
            "actor": lambda tag: world.expect_actor(tag, self._pronouns),
            "remove": self._check_removed,
            "needs": self._check_need,
            "aim": lambda tag: world.expect_actor(tag, (*self._pronouns, POINTER)),
            "collect": self._check_collect,
            "layer": lambda name: look_up("layer", name, world.layers),
            "window": lambda name: look_up("window", name, world.windows),
            "text": lambda name: look_up("text", name, world.texts),
            "script": lambda name: look_up("script", name, self._means.scripts),
            "map": lambda name: look_up("map", name, world.view.maps),
            "spawn": world.actors.template,
            "play": lambda name: name in world.animations or world.animations.find(name),
            "image": self._check_image,
            "walk": self._check_walk,
            "prompt": self._check_prompt,
            "write": self._check_write,
        }
        for key in sorted(table.model_fields_set & checks.keys()):
            with world.source.at(*self._place, key):
                checks[key](getattr(table, key))

    def _check_write(self, values: Mapping[str, int]) -> None:
        backend, table = self._means.scene.backend, self._table
        for name, value in values.items():
            if backend.register(name) is not None:
                backend.next_time(table.line or 0, table.cycle)
                backend.check_value(name, value)

    def _check_removed(self, tags: list[str]) -> None:
        for tag in tags:
            self._world.expect_actor(tag, self._pronouns)

    def _check_collect(self, tag: str) -> None:
        self._world.expect_actor(tag, self._pronouns)
        if self._world.inventory is None:
            raise InputError("there is no inventory", fix="Add an [inventory] table.")

    def _check_need(self, need: str) -> None:
        owner, dot, _ = need.rpartition(".")
        if dot:
            self._world.expect_actor(owner, self._pronouns)
        else:
            self._check_collect(need)

    def _check_image(self, which: int | str) -> None:
        if isinstance(which, str):
            self._world.catalogue.image(which)

    def _check_walk(self, goal: Any) -> None:
        self._world.view.require()
        if isinstance(goal, str) and goal != POINTER:
            fix = did_you_mean(goal, [POINTER])
            raise InputError(f'"{goal}" is neither a cell nor "{POINTER}"', fix=fix)

    def _check_prompt(self, variable: str) -> None:
        actor, dot, _ = variable.rpartition(".")
        if not dot:
            raise InputError(f'"{variable}" is no actor\'s variable', fix='Write "hero.name".')
        self._world.expect_actor(actor)

    def __call__(self, cue: Cue) -> None:
        try:
            self._carry_out(cue)
        except InputError:
            with self._world.source.at(*self._place):  # entered late, as a heap fires often
                raise

    def _carry_out(self, cue: Cue) -> None:
        world, table = self._world, self._table
        if table.needs is not None and not self._has(table.needs, cue):
            return
        if table.collect is not None and world.inventory is not None:
            collected = [world.inventory.add(actor) for actor in self._select(table.collect, cue)]
            if not any(collected):
                return
        if table.map is not None:
            world.view.show(table.map)
        for kind, name in self._named.items():
            if kind == "actor":
                for actor in self._spawn(cue) if table.spawn else self._select(name, cue):
                    self._direct(actor, cue)
            else:
                things = self._means.scripts if kind == "script" else getattr(world, f"{kind}s")
                self._set(things[name], self._values[kind])
        self._set(world.screen, self._screen)
        if table.camera is not None:
            self._set(world.view, {"camera": table.camera})
        if table.prompt is not None and table.text is not None:
            owner, _, variable = table.prompt.rpartition(".")
            store = world.variables(owner)
            world.prompt = Prompt(world.texts[table.text], into=(store, variable))
        for name, value in table.write.items():
            self._means.scene.backend.write(name, value, table.line, table.cycle)
        for tag in table.remove:
            for actor in self._select(tag, cue):
                actor.remove()

    def _has(self, need: str, cue: Cue) -> bool:
        """Whether an actor's variable is true, or else an item is in the inventory."""
        owner, dot, variable = need.rpartition(".")
        if dot:
            return any(actor.vars.get(variable) for actor in self._select(owner, cue))
        return need in (self._world.inventory or ())

    def undo(self) -> None:
        """A held key was let go: stop the walk that it played."""
        if self._table.play and self._table.actor and not self._table.spawn:
            for actor in self._world.actors.tagged(self._table.actor):
                animation = self._world.animations.find(self._table.play, actor.sheet)
                if actor.animation is animation and animation.priority == 0:
                    actor.stop()

    def _select(self, tag: str, cue: Cue) -> list[Actor]:
        if tag in self._pronouns:
            actor = cue.who if tag == SELF else cue.other
            return [actor] if actor else []
        return self._world.actors.tagged(tag)

    def _pointer(self, cue: Cue) -> Point:
        return self._world.view.to_world(cue.click or self._world.keys.pointer)

    def _spawn(self, cue: Cue) -> list[Actor]:
        table, source = self._table, self._named["actor"]
        places: list[Point | None] = [table.at]
        if table.at is None and source is not None:
            places = [centre(actor.rectangle()) for actor in self._select(source, cue)]
        elif table.at is None and cue.click is not None:
            places = [self._pointer(cue)]
        return [self._world.actors.spawn(str(table.spawn), at, table.name) for at in places]

    def _direct(self, actor: Actor, cue: Cue) -> None:
        table = self._table
        if table.play is not None:
            if (cue.busy is not None and actor in cue.busy) or not actor.play(table.play):
                return  # a declined request does nothing else to the actor either
            if cue.busy is not None:
                cue.busy.add(actor)
        if table.stop:
            actor.stop()
        self._set(actor, self._values["actor"])
        if table.move is not None:
            actor.move(*table.move)
        if table.walk is not None:
            pointed = self._world.view.cell_at(self._pointer(cue))
            actor.walk_to(pointed if isinstance(table.walk, str) else table.walk)
        if table.aim == POINTER:
            actor.aim(self._pointer(cue))
        elif table.aim is not None and (targets := self._select(table.aim, cue)):
            actor.aim(min(targets, key=actor.distance))
        actor.vars.update(table.set)
        for name, amount in table.add.items():
            if isinstance(value := actor.vars.get(name, 0), str):
                raise InputError(f'{name} is "{value}", and no number', fix="Use set for text.")
            actor.vars[name] = value + amount

    def _set(self, target: Any, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            self._means.tweens.set(target, key, value, self._world.frame, self._table.over)
