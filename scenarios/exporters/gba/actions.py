"""The timeline, the keys and the events as C, in the order in which `Timeline` runs them."""

from collections.abc import Iterable, Iterator

from scenarios.exporters.gba.ctext import COMMENT, block, fields, when
from scenarios.exporters.gba.operations import OperationWriter
from scenarios.format.scanner import Key
from scenarios.inputs import BUTTONS
from scenarios.plan import operations as ops
from scenarios.plan.actions import CLICK, Action, AtFrame, OnEnter, OnKey, OnTouch
from scenarios.world.triggers import WALLS

MAX_MATCHES = 256  # of one event at one time


class ActionWriter:
    """Any trigger that no case here turns into C is noted as left out."""

    def __init__(self, operations: OperationWriter) -> None:
        self._operations, self._output = operations, operations.output
        self._events: list[str] = []

    def write(self) -> None:
        output = self._output
        tap_ends, inputs, timeline, key_ends, keys, events = (list[str]() for _ in range(6))
        for action in output.world.context.plan.actions:
            match trigger := action.trigger:
                case AtFrame():
                    tap_ends += self._tap_ends(trigger)
                    inputs += when(_due(trigger), self._inputs(trigger))
                    timeline += self._entry(action, _due(trigger))
                case OnKey() if mask := self._buttons(trigger.keys, (*action.place, "key")):
                    keys += self._entry(action, f"bs_keys.{trigger.when} & {mask}")
                    if trigger.when == "held":
                        let_go = f"bs_keys.released & {mask} && !(bs_keys.held & {mask})"
                        key_ends += when(let_go, self._operations.release(action))
                case OnEnter() | OnTouch():
                    events += self._event(action)
                case _ if not isinstance(trigger, OnKey):
                    output.omit(action.place, "this entry")
        if output.state("BsEvent", "sceneEvents", self._events):
            lines = ["BsActor *self, *other;", *_declared(events)]
            output.unit.private_function("void fire_events(void)", lines)
            output.scene_fields["events"] = "fire_events"
        lines = _declared([*tap_ends, *inputs, *timeline, *key_ends, *keys])
        about = "The timeline and the keys of a frame"
        output.unit.function("void scene_direct(void)", about, lines)
        demo = [each.trigger for each in output.world.context.plan.timeline if each.trigger.demo]
        output.scene_fields["demo_buttons"] = _mask(k for each in demo for k in each.pressed_keys())

    def _comment(self, action: Action) -> str:
        # Only the format's own words and numbers, so none of the user's text.
        return COMMENT.format(self._output.world.source.locations.describe(action.place))

    def _entry(self, action: Action, condition: str) -> list[str]:
        lines = when(condition, self._operations.statements(action))
        return [self._comment(action), *lines] if lines else []

    def _event(self, action: Action[OnEnter | OnTouch]) -> list[str]:
        output, trigger, index = self._output, action.trigger, len(self._events)
        most = self._operations.population.most
        event, who, room = f"&sceneEvents[{index}]", output.tag(trigger.who), most(trigger.who)
        if isinstance(trigger, OnEnter):
            if (is_at := self._operations.motion.is_at(trigger.where, "actor")) is None:
                output.omit((*action.place, "enters"))
                return []
            signature = f"bool has_entered_{index}(const BsActor *actor)"
            output.unit.private_function(signature, [f"return {is_at};"])
            watch = f"bs_watch({event}, {who}, has_entered_{index});"
        elif trigger.other == WALLS:
            watch = f"bs_watch({event}, {who}, bs_blocked);"
        else:
            room *= most(trigger.other)
            watch = f"bs_watch_touches({event}, {who}, {output.tag(trigger.other)});"
        room = max(1, min(room, max(MAX_MATCHES, most(trigger.who))))
        array = output.work_array("BsMatch", f"matches_{index}", 2 * room)
        self._events.append(
            fields(matches=array, earlier=f"{array} + {room}", capacity=room, once=trigger.once)
        )
        body = self._operations.statements(action)
        return [
            self._comment(action),
            watch,
            *block(f"while (bs_fire({event}, &self, &other))", body),
        ]

    def _buttons(self, keys: list[str], place: Key) -> str:
        if not (mask := _mask(keys)):
            for key in keys:
                self._output.omit(place, "clicks" if key == CLICK else f'the key "{key}"')
        return mask

    def _call(self, function: str, operation: ops.Press | ops.Release) -> list[str]:
        mask = self._buttons(operation.keys, operation.place)
        return [f"{function}({mask.strip('()')});"] if mask else []

    def _tap_ends(self, trigger: AtFrame) -> Iterator[str]:
        for press in trigger.inputs:
            if isinstance(press, ops.Press) and press.frames:
                yield from when(_due(trigger, press.frames), self._call("bs_release", press))

    def _inputs(self, trigger: AtFrame) -> Iterator[str]:
        for operation in trigger.inputs:
            match operation:
                case ops.Release():
                    yield from self._call("bs_release", operation)
                case ops.Press():
                    yield from self._call("bs_press", operation)
                case _:
                    self._output.omit(operation.place)


def _mask(keys: Iterable[str]) -> str:
    masks = [f"BS_{name.upper()}" for name in dict.fromkeys(keys) if name in BUTTONS]
    return f"({' | '.join(masks)})" if len(masks) > 1 else "".join(masks)


def _declared(lines: list[str]) -> list[str]:
    """A function's statements, after the variable that its spawns need."""
    spawns = any("(spawned = " in line for line in lines)
    return ["BsActor *spawned;", *lines] if spawns else lines


def _due(trigger: AtFrame, delay: int = 0) -> str:
    frame = trigger.frame + delay
    due = f"bs_every({frame}, {trigger.repeat})" if trigger.repeat else f"bs_frame == {frame}"
    return f"!bs_keys.played && {due}" if trigger.demo else due
