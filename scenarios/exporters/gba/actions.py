"""The timeline and the keys as C, in the order in which `Timeline` carries them out."""

from collections.abc import Iterable, Iterator

from scenarios.exporters.gba.actors import FLIP_NAMES, ActorWriter, SchemaWriter
from scenarios.exporters.gba.ctext import Numbers, block
from scenarios.exporters.gba.pictures import PictureWriter
from scenarios.inputs import BUTTONS
from scenarios.plan import operations as ops
from scenarios.plan.actions import CLICK, Action, AtFrame, OnKey
from scenarios.world.actors import Actor
from scenarios.world.animations import FLIPS
from scenarios.world.drawable import Drawable
from scenarios.world.world import World


class ActionWriter:
    """Any trigger or operation that no case here turns into C is named in `omitted`."""

    def __init__(
        self,
        world: World,
        actors: ActorWriter,
        schemas: SchemaWriter,
        pictures: PictureWriter,
        layers: dict[str, str],
        number: Numbers,
    ) -> None:
        self._world, self._actors, self._schemas = world, actors, schemas
        self._pictures, self._layers, self._number = pictures, layers, number
        self.omitted: set[str] = set()
        self._animated: dict[Actor, int] = {}  # each one's index in the C array of that name

    def lines(self) -> list[str]:
        tap_ends, inputs, timeline, key_ends, keys = (list[str]() for _ in range(5))
        for action in self._world.context.plan.actions:
            match trigger := action.trigger:
                case AtFrame():
                    tap_ends += self._tap_ends(trigger)
                    inputs += _when(_due(trigger), self._inputs(trigger))
                    timeline += _when(_due(trigger), self._body(action, held=False))
                case OnKey():
                    held = trigger.when == "held"
                    if mask := self._buttons(trigger.keys):
                        keys += _when(f"bs_keys.{trigger.when} & {mask}", self._body(action, held))
                    if mask and held:
                        let_go = f"bs_keys.released & {mask} && !(bs_keys.held & {mask})"
                        key_ends += _when(let_go, self._release(action))
                case _:
                    self.omitted.add(action.place[0])
        lines = [*tap_ends, *inputs, *timeline, *key_ends, *keys]
        if count := len(self._animated):
            lines.insert(0, f"bool animated[{count}] = {{false}}; /* by an earlier held key */")
        return lines

    def demo_buttons(self) -> str:
        """The mask of the buttons that the demo presses."""
        demo = [action.trigger for action in self._world.context.plan.timeline]
        return self._buttons(key for entry in demo if entry.demo for key in entry.pressed_keys())

    def _omit(self, operation: ops.Operation) -> list[str]:
        gradual = isinstance(operation, ops.SetProperty) and operation.over
        self.omitted.add("over" if gradual else str(operation.place[-1]))
        return []

    def _buttons(self, keys: Iterable[str]) -> str:
        names = dict.fromkeys(keys)
        masks = [f"BS_{name.upper()}" for name in names if name in BUTTONS]
        if not masks:
            self.omitted |= {"clicks" if key == CLICK else f'the key "{key}"' for key in names}
        return f"({' | '.join(masks)})" if len(masks) > 1 else "".join(masks)

    def _call(self, function: str, keys: Iterable[str]) -> list[str]:
        mask = self._buttons(keys)
        return [f"{function}({mask.strip('()')});"] if mask else []

    def _tap_ends(self, trigger: AtFrame) -> Iterator[str]:
        for press in trigger.inputs:
            if isinstance(press, ops.Press) and press.frames:
                yield from _when(_due(trigger, press.frames), self._call("bs_release", press.keys))

    def _inputs(self, trigger: AtFrame) -> Iterator[str]:
        for operation in trigger.inputs:
            match operation:
                case ops.Release():
                    yield from self._call("bs_release", operation.keys)
                case ops.Press():
                    yield from self._call("bs_press", operation.keys)
                case _:
                    self._omit(operation)

    def _release(self, action: Action) -> Iterator[str]:
        """Letting a held key go stops the animation that it played."""
        if _is_conditional(action):
            return
        for tag, played in action.plays():
            for actor in self._world.actors.tagged(tag):
                animation = self._world.animations.find(played, actor.sheet)
                name, pointer = self._actors.names[actor], self._schemas.names.get(animation)
                if pointer and animation.priority == 0:
                    yield from (f"if ({name}->animation == {pointer})", f"    bs_stop({name});")

    def _body(self, action: Action, held: bool) -> list[str]:
        lines = [line for step in action.operations for line in self._operation(step, held)]
        # The player cannot test a condition, and the rest must not happen without it.
        return [] if _is_conditional(action) else lines

    def _operation(self, operation: ops.Operation, held: bool) -> Iterator[str]:
        world = self._world
        match operation:
            case ops.Select(kind="actor"):
                for actor in world.actors.tagged(operation.name):
                    yield from self._on_actor(actor, operation.operations, held)
            case ops.Select(kind="layer") if layer := self._layers.get(operation.name):
                for step in operation.operations:
                    yield from self._on_layer(layer, step)
            case ops.Select(kind="text") if label := self._actors.labels.get(operation.name):
                for step in operation.operations:
                    yield from self._on_drawable(label, step)
            case ops.Select():
                for step in operation.operations:
                    self._omit(step)
            case ops.Remove():
                for actor in world.actors.tagged(operation.tag):
                    yield f"bs_remove({self._actors.names[actor]});"
            case _:
                self._omit(operation)

    def _on_actor(self, actor: Actor, steps: list[ops.Operation], held: bool) -> list[str]:
        name, lines = self._actors.names[actor], list[str]()
        for index, step in enumerate(steps):
            match step:
                case ops.Play():
                    rest = self._on_actor(actor, steps[index + 1 :], held)
                    return lines + self._play(actor, step, rest, held)
                case ops.Stop():
                    lines.append(f"bs_stop({name});")
                case ops.Move():
                    lines.append(f"bs_move({name}, {', '.join(map(self._number, step.by))});")
                case ops.SetProperty(name="velocity", over=None):
                    lines += self._pair(f"{name}->velocity_", step.value)
                case ops.SetProperty(name="flip"):
                    lines.append(f"{name}->flip = {FLIP_NAMES[FLIPS.index(step.value)]};")
                case ops.SetProperty(name="image"):
                    lines += self._show_image(actor, step.value)
                case _:
                    lines += self._on_drawable(actor, step)
        return lines

    def _on_drawable(self, drawable: Drawable, step: ops.Operation) -> list[str]:
        name = self._actors.names[drawable]
        match step:
            case ops.SetProperty(name="at", over=None):
                return self._pair(f"{name}->", step.value)
            case ops.SetProperty(name="visible"):
                return [_set_visible(name, step.value)] if drawable.opacity > 0 else []
        return self._omit(step)

    def _on_layer(self, name: str, step: ops.Operation) -> list[str]:
        match step:
            case ops.SetProperty(name="visible"):
                return [_set_visible(name, step.value)]
            case ops.SetProperty(name="scroll", over=None):
                return self._pair(f"{name}->", step.value)
            case ops.SetProperty(name="speed", over=None):
                return self._pair(f"{name}->speed_", step.value)
        return self._omit(step)

    def _play(self, actor: Actor, play: ops.Play, rest: list[str], held: bool) -> list[str]:
        """`rest` runs only if the actor accepts the animation."""
        animation = self._world.animations.find(play.animation, actor.sheet)
        if not (pointer := self._schemas.names.get(animation)):
            return self._omit(play) + rest
        call = f"bs_play({self._actors.names[actor]}, {pointer})"
        if held:
            animated = f"animated[{self._animated.setdefault(actor, len(self._animated))}]"
            return _when(f"!{animated} && {call}", [f"{animated} = true;", *rest])
        return _when(call, rest) or [f"{call};"]

    def _show_image(self, actor: Actor, which: int | str) -> list[str]:
        sheets = self._actors.sheets_of(actor)
        if isinstance(which, int) and len(sheets) != 1:
            self.omitted.add("image numbers of an actor with several sheets")
            return []
        with self._world.source.at("actors", actor.name):
            image = self._world.catalogue.image(which, min(sheets, default=None))
        if image.sheet not in self._pictures.firsts:
            self.omitted.add("a map's images on actors")
            return []
        return [f"bs_pose({self._actors.names[actor]}, {self._pictures.number(image)});"]

    def _pair(self, prefix: str, point: ops.Point) -> list[str]:
        x, y = map(self._number, point)
        return [f"{prefix}x = {x};", f"{prefix}y = {y};"]


def _is_conditional(action: Action) -> bool:
    return any(isinstance(operation, ops.Condition) for operation in action.operations)


def _when(condition: str, body: Iterable[str]) -> list[str]:
    lines = list(body)
    return block(f"if ({condition})", lines) if lines else []


def _set_visible(name: str, visible: bool) -> str:
    return f"{name}->hidden = {'false' if visible else 'true'};"


def _due(trigger: AtFrame, delay: int = 0) -> str:
    frame = trigger.frame + delay
    due = f"bs_every({frame}, {trigger.repeat})" if trigger.repeat else f"bs_frame == {frame}"
    return f"!bs_keys.played && {due}" if trigger.demo else due
