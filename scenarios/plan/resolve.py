"""From the tables of the timeline, the keys and the events to actions. Only this reads them."""

from collections.abc import Callable, Iterator
from typing import Any

from beamcore.errors import did_you_mean
from scenarios.format.actions import ActionTable, EventTable, KeyTable, TimelineTable
from scenarios.format.reader import Source
from scenarios.format.scanner import Key
from scenarios.inputs import key_name
from scenarios.plan import operations as ops
from scenarios.plan.actions import CLICK, Action, AtFrame, OnEnter, OnKey, OnTouch, TriggerT

TAP_FRAMES = 3  # long enough for a game that polls its keys now and then

# The properties of each kind of subject that an entry names
PROPERTIES: dict[ops.Kind, tuple[str, ...]] = {
    "actor": ("at", "visible", "flip", "angle", "scale", "opacity", "velocity", "image"),
    "layer": ("visible", "angle", "scale", "opacity", "scroll", "speed", "spin"),
    "window": ("at", "size", "visible"),
    "text": ("at", "visible", "say", "colour"),
    "script": ("enabled",),
}
# There is one of each of these, so an entry does not name it.
GLOBAL_PROPERTIES: dict[ops.Kind, tuple[str, ...]] = {
    "screen": ("fade", "fade_to", "mosaic", "backdrop"),
    "view": ("camera",),
}
# The properties that `over` applies to
GRADUAL = {"at", "angle", "scale", "opacity", "scroll", "size", "fade", "mosaic", "camera"}
GRADUAL |= {"velocity", "speed", "spin"}
VERBS = {
    "actor": ("play", "stop", "move", "jump", "cut_jump", "place", "walk", "set", "add", "aim"),
    "text": ("prompt",),
}
DEPENDS_ON = {"line": "write", "cycle": "write", "name": "spawn"}


def timeline_action(source: Source, index: int, table: TimelineTable) -> Action[AtFrame]:
    entry = _Entry(source, ("timeline", index), table)
    repeat = entry.read("repeat")
    inputs: list[ops.Operation] = []
    if keys := entry.key_names("release"):
        inputs.append(ops.Release(entry.at("release"), keys))
    for key, frames in ("press", None), ("tap", min(TAP_FRAMES, repeat or TAP_FRAMES)):
        if keys := entry.key_names(key):
            inputs.append(ops.Press(entry.at(key), keys, frames))
    inputs += [*entry.optional("click", ops.Click), *entry.optional("type", ops.TypeText)]
    return entry.action(AtFrame(entry.read("frame"), repeat, entry.read("demo"), inputs))


def key_action(source: Source, index: int, table: KeyTable) -> Action[OnKey]:
    entry = _Entry(source, ("keys", index), table)
    trigger = OnKey(entry.key_names("key", also=CLICK), entry.read("when"))
    if CLICK in trigger.keys and trigger.when != "pressed":
        raise source.error(entry.at("key"), f"a click is never {trigger.when}", "Leave out when.")
    return entry.action(trigger)


def event_action(source: Source, index: int, table: EventTable) -> Action[OnEnter | OnTouch]:
    entry = _Entry(source, ("events", index), table)
    who, once, where, other = map(entry.read, ("who", "once", "enters", "touches"))
    if (where is None) == (other is None):
        fix = 'Give either enters = [x, y], or touches = "name".'
        raise source.error(entry.at(), "it needs one thing to wait for", fix)
    if where is None:
        return entry.action(OnTouch(who, once, other))
    return entry.action(OnEnter(who, once, where))


class _Entry:
    """Reads one table, and makes sure that no key of it goes unread."""

    def __init__(self, source: Source, place: Key, table: ActionTable) -> None:
        self._source, self._place, self._table = source, place, table
        self._given = table.model_fields_set
        self._unread = set(self._given)

    def at(self, *key: str) -> Key:
        return *self._place, *key

    def read(self, key: str) -> Any:
        self._unread.discard(key)
        return getattr(self._table, key)

    def optional(self, key: str, kind: Callable[[Key, Any], ops.Operation]) -> list[ops.Operation]:
        """The operation that takes this key's value, if the entry has the key."""
        return [kind(self.at(key), self.read(key))] if key in self._given else []

    def key_names(self, key: str, also: str | None = None) -> list[str]:
        if key not in self._given:
            return []
        with self._source.at(*self.at(key)):
            return [word if word == also else key_name(word) for word in self.read(key)]

    def action(self, trigger: TriggerT) -> Action[TriggerT]:
        subjects = self._subjects()
        self._check_keys(subjects)
        operations = list(self._operations(subjects))
        if self._unread:
            raise NotImplementedError(f"no operation is made from {sorted(self._unread)}")
        return Action(self._place, trigger, operations)

    def _subjects(self) -> dict[ops.Kind, Any]:
        """The name of each subject, by its kind. An event is about "self" unless it says."""
        in_event = isinstance(self._table, EventTable)
        subjects = {kind: self.read(kind) for kind in PROPERTIES if kind in self._given}
        unclaimed = self._given & {*PROPERTIES["actor"], *VERBS["actor"]}
        unclaimed -= {key for kind in subjects for key in PROPERTIES[kind]}
        if "spawn" in self._given or (in_event and (unclaimed or not subjects)):
            subjects.setdefault("actor", ops.SELF if in_event else None)
        return subjects

    def _check_keys(self, subjects: dict[ops.Kind, Any]) -> None:
        """Refuse a key that has nothing to act on, or two things."""
        error = self._source.error
        for key in sorted(self._given):
            kinds = [kind for kind in PROPERTIES if key in PROPERTIES[kind] + VERBS.get(kind, ())]
            if kinds and not subjects.keys() & kinds:
                fix = "Add " + " or ".join(f'{kind} = "name"' for kind in kinds) + "."
                raise error(self.at(key), f'nothing here has "{key}"', fix)
            if len(both := sorted(subjects.keys() & kinds)) > 1:
                cause = f"\"{key}\" could be the {both[0]}'s or the {both[1]}'s"
                raise error(self.at(key), cause, "Give each an entry of its own.")
            if (main := DEPENDS_ON.get(key)) and not getattr(self._table, main):
                cause = f'"{key}" does nothing without "{main}"'
                raise error(self.at(key), cause, "Add that, or leave this out.")
        if "over" in self._given and not self._given & GRADUAL:
            fix = f"It goes with: {', '.join(sorted(GRADUAL))}."
            raise error(self.at("over"), "nothing here can change gradually", fix)

    def _operations(self, subjects: dict[ops.Kind, Any]) -> Iterator[ops.Operation]:
        """In the order in which they are carried out, whatever the order of the keys."""
        if (need := self.read("needs")) is not None:
            tag, dot, variable = need.rpartition(".")
            place = self.at("needs")
            yield ops.RequireVariable(place, tag, variable) if dot else ops.RequireItem(place, need)
        yield from self.optional("collect", ops.Collect)
        yield from self.optional("map", ops.ShowMap)
        for kind, name in subjects.items():
            steps = list(self._actor_steps()) if kind == "actor" else self._set(PROPERTIES[kind])
            if kind == "actor" and "spawn" in self._given:
                template, new_name, at = map(self.read, ("spawn", "name", "at"))
                yield ops.Spawn(self.at("spawn"), steps, template, new_name, at, origin=name)
            else:
                yield ops.Select(self.at(kind), steps, kind, name)
        for kind, keys in GLOBAL_PROPERTIES.items():
            if steps := self._set(keys):
                yield ops.Select(self._place, steps, kind, "")
        if (prompt := self.read("prompt")) is not None:
            tag, dot, variable = prompt.rpartition(".")
            if not dot:
                cause = f'"{prompt}" is no actor\'s variable'
                raise self._source.error(self.at("prompt"), cause, 'Write "hero.name".')
            yield ops.OpenPrompt(self.at("prompt"), subjects["text"], tag, variable)
        for register, value in self.read("write").items():
            line, cycle = self.read("line"), self.read("cycle")
            yield ops.WriteRegister(self.at("write"), register, value, line, cycle)
        for tag in self.read("remove"):
            yield ops.Remove(self.at("remove"), tag)

    def _actor_steps(self) -> Iterator[ops.Operation]:
        yield from self.optional("jump", ops.Jump)
        yield from self.optional("cut_jump", ops.CutJump)
        yield from self.optional("play", ops.Play)
        if self.read("stop"):
            yield ops.Stop(self.at("stop"))
        yield from self.optional("place", ops.Place)
        yield from self._set(PROPERTIES["actor"])
        yield from self.optional("move", ops.Move)
        if isinstance(goal := self.read("walk"), str) and goal != ops.POINTER:
            cause = f'"{goal}" is neither a cell nor "{ops.POINTER}"'
            raise self._source.error(self.at("walk"), cause, did_you_mean(goal, [ops.POINTER]))
        yield from self.optional("walk", ops.Walk)
        yield from self.optional("aim", ops.Aim)
        for variable, value in self.read("set").items():
            yield ops.SetVariable(self.at("set"), variable, value)
        for variable, amount in self.read("add").items():
            yield ops.AddToVariable(self.at("add"), variable, amount)

    def _set(self, keys: tuple[str, ...]) -> list[ops.Operation]:
        over = self.read("over")
        return [
            ops.SetProperty(self.at(key), key, self.read(key), over if key in GRADUAL else None)
            for key in keys
            if key in self._given
        ]
