"""An action's operations as C statements, which do what `Executor` does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from beamcore.errors import InputError
from scenarios.exporters.gba.actors import FLIP_NAMES, ActorWriter, SchemaWriter
from scenarios.exporters.gba.ctext import block, number, when
from scenarios.exporters.gba.effects import EffectWriter
from scenarios.exporters.gba.motion import MotionWriter
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.overlays import OverlayWriter
from scenarios.exporters.gba.pictures import PictureWriter
from scenarios.exporters.gba.population import Population
from scenarios.exporters.gba.variables import VariableWriter
from scenarios.plan import operations as ops
from scenarios.plan.actions import Action, OnKey, OnTouch
from scenarios.world.actors import Actor
from scenarios.world.animations import FLIPS
from scenarios.world.triggers import WALLS

MAX_TWEENS = 512
# The C field of each property that `over` applies to
_GRADUAL_FIELDS: dict[str, dict[str, str]] = {
    "actor": {"angle": "transform->angle", "scale": "transform->scale"}
    | {key: key for key in ("at", "velocity", "opacity")},
    "layer": {"angle": "transform.angle", "scale": "transform.scale"}
    | {key: key for key in ("scroll", "speed", "spin", "opacity")},
    "window": {"at": "at", "size": "size"},
    "text": {"at": "at"},
    "screen": {"fade": "fade", "mosaic": "mosaic"},
}


class Subject(NamedTuple):
    """A C pointer, the actors that it can point at, and how many of them there can be."""

    pointer: str
    actors: Sequence[Actor]
    most: int


@dataclass
class OperationWriter:
    """An operation that no case here turns into C is noted as left out. The rest still run."""

    output: Output
    population: Population
    pictures: PictureWriter
    schemas: SchemaWriter
    actors: ActorWriter
    overlays: OverlayWriter
    variables: VariableWriter
    effects: EffectWriter
    motion: MotionWriter
    layers: dict[str, str]
    #: How many numbers can be changing gradually at one time.
    tweens: int = 0

    def statements(self, action: Action, start: int = 0) -> list[str]:
        lines: list[str] = []
        for index, operation in enumerate(action.operations[start:], start):
            if not isinstance(operation, ops.Condition):
                lines += self._operation(action, operation)
            elif condition := self._condition(action, operation):
                rest = when(condition, self.statements(action, index + 1))
                collects = isinstance(operation, ops.Collect)
                return lines + (rest or ([f"{condition};"] if collects else []))
            else:
                break
        return lines

    def release(self, action: Action) -> Iterator[str]:
        """Letting a held key go stops the animation that it played."""

        def stop(subject: Subject, name: str) -> list[str]:
            played = self._animation(subject, name, interruptible=True)
            running = f"{subject.pointer}->animation"
            return (
                when(f"{running} == {played}", [f"bs_stop({subject.pointer});"]) if played else []
            )

        for tag, name in action.plays():
            yield from self._each(action, tag, partial(stop, name=name))

    def _omit(self, operation: ops.Operation) -> list[str]:
        self.output.omit(operation.place)
        return []

    def _pronoun(self, action: Action, tag: str) -> str | None:
        """The C pointer for "self" or "other"; "" if the event has no other."""
        if tag not in action.pronouns:
            return None
        has_other = isinstance(action.trigger, OnTouch) and action.trigger.other != WALLS
        return tag if tag == ops.SELF or has_other else ""

    def _condition(self, action: Action, operation: ops.Condition) -> str | None:
        """None if it never holds."""
        match operation:
            case ops.RequireVariable(tag=tag):
                variable = self.variables.constant(operation.variable)
                if (pointer := self._pronoun(action, tag)) is not None:
                    return pointer and f"{pointer}->vars[{variable}].number"
                return f"bs_any({self.output.tag(tag)}, {variable})"
            case ops.RequireItem(tag=tag):
                held = f"bs_holds(&sceneInventory, {self.output.tag(tag)})"
                return held if self.output.world.inventory else None
            case ops.Collect(tag=tag):
                if (pointer := self._pronoun(action, tag)) is not None:
                    return pointer and f"bs_collect(&sceneInventory, {pointer})"
                return f"bs_collect_all(&sceneInventory, {self.output.tag(tag)})"
        self._omit(operation)
        return None

    def _each(
        self, action: Action, tag: str, body: Callable[[Subject], list[str]], name: str = "actor"
    ) -> list[str]:
        """The statements that run `body` on each actor of a tag."""
        actors = self.population.selected(action, tag)
        most = self.population.most(action.resolve_pronoun(tag))
        if (pointer := self._pronoun(action, tag)) is not None:
            return body(Subject(pointer, actors, most)) if pointer else []
        if most == 1:
            pointer = self.actors.names[actors[0]]
            return when(f"!{pointer}->removed", body(Subject(pointer, actors, most)))
        lines = body(Subject(name, actors, most)) if actors else []
        return block(f"BS_EACH({name}, {self.output.tag(tag)})", lines) if lines else []

    def _operation(self, action: Action, operation: ops.Operation) -> list[str]:
        match operation:
            case ops.ShowMap() if operation.name in self.output.map_changes:
                change = f"{self.output.map_changes[operation.name]}();"
                return [change, *self._place_anew(operation.name)]
            case ops.Select(kind="actor", operations=steps):
                return self._each(action, operation.name, partial(self._on_actor, action, steps))
            case ops.Select(operations=steps):
                return [line for step in steps for line in self._on_other(operation, step)]
            case ops.Spawn():
                return self._spawn(action, operation)
            case ops.Remove():
                return self._each(action, operation.tag, lambda it: [f"bs_remove({it.pointer});"])
        return self._omit(operation)

    def _place_anew(self, map_name: str) -> list[str]:
        """Replace the last map's actors with this one's."""
        world, removing, making = self.output.world, [], []
        for template, spots in world.actors.placed.items():
            model = self.population.models[template]
            each = f"BS_EACH(actor, {self.output.tag(model.type)})"
            removing += block(each, ["bs_remove(actor);"])
            for spot in spots[world.view.maps[map_name]]:
                lines = [f"bs_place(spawned, {spot.feet[0]}, {spot.feet[1]});"]
                if model.gravity is not None and model.velocity[1]:  # bs_place ends a fall
                    lines.append(f"spawned->velocity.y = {number(model.velocity[1])};")
                for name, value in spot.values(model.vars).items():
                    variable = f"&spawned->vars[{self.variables.constant(name)}]"
                    lines.append(f"bs_set({variable}, {', '.join(self.variables.parts(value))});")
                making += when(f"(spawned = bs_spawn({self.actors.names[model]}, 0)) != 0", lines)
        return removing + making

    def _spawn(self, action: Action, spawn: ops.Spawn) -> list[str]:
        model = self.population.models[spawn.template]
        call = f"bs_spawn({self.actors.names[model]}, {self.output.tag(spawn.name)})"

        def make(origin: Subject | None) -> list[str]:
            subject = Subject("spawned", [model], self.population.spawn_room)
            lines = self._on_actor(action, spawn.operations, subject)
            if origin:
                lines.insert(0, f"spawned->at = bs_middle(bs_rectangle({origin.pointer}));")
            elif spawn.at:
                placing = self._set("spawned->at", spawn.at, None, 0)
                lines = placing + [line for line in lines if line not in placing]
            return when(f"(spawned = {call}) != 0", lines) or [f"{call};"]

        if spawn.at is None and spawn.origin is not None:
            return self._each(action, spawn.origin, make, "origin")
        return make(None)

    def _on_actor(self, action: Action, steps: list[ops.Operation], subject: Subject) -> list[str]:
        lines: list[str] = []
        for index, step in enumerate(steps):
            if call := self._gate(action, step, subject):
                rest = self._on_actor(action, steps[index + 1 :], subject)
                return lines + (when(call, rest) or [f"{call};"])
            if isinstance(step, ops.Aim) and step.target != ops.POINTER:
                lines += self._aim(action, step.target, subject.pointer)
                continue
            found = self._actor_step(step, subject)
            lines += self._omit(step) if found is None else found
        return lines

    def _aim(self, action: Action, tag: str, actor: str) -> list[str]:
        if (target := self._pronoun(action, tag)) is None:
            target = f"bs_nearest({actor}, {self.output.tag(tag)}, 0)"
        return [f"bs_aim({actor}, {target});"] if target else []

    def _gate(self, action: Action, step: ops.Operation, subject: Subject) -> str | None:
        """The call for a step that the actor may decline, which then skips the later steps."""
        if isinstance(step, ops.Play) and (played := self._animation(subject, step.animation)):
            held = isinstance(action.trigger, OnKey) and action.trigger.when == "held"
            return f"{'bs_play_held' if held else 'bs_play'}({subject.pointer}, {played})"
        if isinstance(step, ops.Jump):
            return f"bs_jump({subject.pointer}, {number(step.speed)})"
        return None

    def _actor_step(self, step: ops.Operation, subject: Subject) -> list[str] | None:
        name = subject.pointer
        match step:
            case ops.Stop():
                return [f"bs_stop({name});"]
            case ops.Move():
                return [f"bs_move_by({name}, {', '.join(map(number, step.by))});"]
            case ops.SetVariable():
                variable = f"&{name}->vars[{self.variables.constant(step.variable)}]"
                return [f"bs_set({variable}, {', '.join(self.variables.parts(step.value))});"]
            case ops.AddToVariable():
                variable = f"&{name}->vars[{self.variables.constant(step.variable)}]"
                return [f"bs_add({variable}, {number(step.amount)});"]
            case ops.SetProperty(name="flip"):
                return [f"{name}->flip = {FLIP_NAMES[FLIPS.index(step.value)]};"]
            case ops.SetProperty(name="image"):
                picture = self._by_sheet(subject, partial(self._picture, step.value))
                return [f"bs_pose({name}, {picture});"] if picture else None
            case ops.SetProperty():
                return self._property("actor", f"{name}->", step, subject.most)
        return self.motion.operation(step, name)

    def _on_other(self, select: ops.Select, step: ops.Operation) -> list[str]:
        match select.kind, step:
            case "view", ops.SetProperty(name="camera", value=(x, y), over=over):
                self.tweens += 2 if over else 0
                return [f"bs_pan({number(x)}, {number(y)}, {over or 0});"]
            case "screen", ops.SetProperty(name="fade_to", value=value):
                return [f"bs_screen.fade_to_white = {str(value == 'white').lower()};"]
            case "screen", ops.SetProperty(name="backdrop", value=value):
                return self.effects.set_backdrop(value)
            case "text", ops.SetProperty(name="say", value=value):
                return [self.overlays.set_say(select.name, value)]
            case "text", ops.SetProperty(name="colour", value=value):
                return [self.overlays.set_colour(select.name, value)]
        named = {"layer": self.layers, "window": self.effects.windows, "text": self.overlays.names}
        pointer = named.get(select.kind, {}).get(select.name)
        prefix = "bs_screen." if select.kind == "screen" else pointer and f"{pointer}->"
        if prefix and isinstance(step, ops.SetProperty):
            return self._property(select.kind, prefix, step, 1) or self._omit(step)
        return self._omit(step)

    def _property(
        self, kind: str, prefix: str, step: ops.SetProperty, most: int
    ) -> list[str] | None:
        if step.name == "visible":
            return [f"{prefix}hidden = {str(not step.value).lower()};"]
        field = _GRADUAL_FIELDS[kind].get(step.name)
        return self._set(prefix + field, step.value, step.over, most) if field else None

    def _set(self, field: str, value: float | ops.Point, over: int | None, most: int) -> list[str]:
        parts = value if isinstance(value, tuple) else (value,)
        self.tweens = min(MAX_TWEENS, self.tweens + (len(parts) * most if over else 0))
        function = "bs_change_vector" if len(parts) > 1 else "bs_change"
        return [f"{function}(&{field}, {', '.join(map(number, parts))}, {over or 0});"]

    def _picture(self, which: int | str, sheet: str | None) -> str:
        return str(self.pictures.number(self.output.world.catalogue.image(which, sheet)))

    def _animation(self, subject: Subject, name: str, interruptible: bool = False) -> str | None:
        def pointer(sheet: str | None) -> str | None:
            animation = self.output.world.animations.find(name, sheet)
            return (
                None if interruptible and animation.priority else self.schemas.names.get(animation)
            )

        return self._by_sheet(subject, pointer)

    def _by_sheet(self, subject: Subject, find: Callable[[str | None], str | None]) -> str | None:
        """A C expression for something whose name is looked up in the actor's present sheet."""
        sheets = set().union(*map(self.population.sheets, subject.actors))
        found: list[tuple[int, str]] = []
        firsts: dict[str | None, int] = {
            s: n for s, n in self.pictures.firsts.items() if s in sheets
        }
        for sheet, first in (firsts or {None: 0}).items():
            with suppress(InputError):  # Beamstep refuses it, if it ever comes to that
                if (value := find(sheet)) and (not found or found[-1][1] != value):
                    found.append((first, value))
        if len(found) <= 1:
            return found[0][1] if found else None
        choices = [f"{subject.pointer}->picture >= {n} ? {value} : " for n, value in found[:0:-1]]
        return f"({''.join(choices)}{found[0][1]})"
