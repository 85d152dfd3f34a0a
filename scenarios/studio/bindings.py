"""An actor's key bindings, read from and written to the scenario's `[[keys]]` entries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from beamcore.errors import InputError
from scenarios.format.actions import KeyTable
from scenarios.studio import key_names
from scenarios.studio.animator import Animator
from scenarios.studio.art import Art
from scenarios.studio.document import Document
from scenarios.studio.scene_edits import unique_name
from scenarios.studio.settings import inner_key, still_keys
from scenarios.studio.toml_text import Key, append, put
from scenarios.world.animations import Animation
from scenarios.world.art import Image

STILL = (0, 0)
#: As a `Draft.rest`: make an animation of the actor's first image.
STAND = ""
_EDITED_KEYS = {"key", "when", "actor", "play", "move", "flip", "jump"}
_FACING = {"none": "as drawn", "x": "mirrored", "y": "upside down", "xy": "turned round"}


class Binding(NamedTuple):
    number: int  # among the scenario's entries
    table: KeyTable

    @property
    def effect(self) -> str:
        """What it does, in a few words."""
        table = self.table
        words = [table.play] if table.play else []
        if table.move:
            words.append("move {:g}, {:g}".format(*table.move))
        if table.jump is not None:
            words.append("jump")
        if table.flip:
            words.append(_FACING[table.flip])
        return " · ".join(words + sorted(table.model_fields_set - _EDITED_KEYS)) or "nothing"


def bindings(document: Document, actor: str) -> list[Binding]:
    """The entries that name the actor or its type."""
    scenario = document.source.scenario
    tags = actor, scenario.actors[actor].type
    return [Binding(*entry) for entry in enumerate(scenario.keys) if entry[1].actor in tags]


def player_of(document: Document, art: Art, animation: Animation) -> str | None:
    """The actor that an animation is most likely meant for: one of its sheet, if possible."""
    actors, sheet = document.source.scenario.actors, animation.steps[0].image.sheet

    def likelihood(name: str) -> tuple[bool, int]:
        image = art.first_image(actors[name])
        return image is not None and image.sheet == sheet, len(bindings(document, name))

    return max(actors, key=likelihood, default=None)


def unbind(document: Document, binding: Binding) -> None:
    entries = _entries(document)
    text = put(document.toml, (*entries, binding.number), None)
    if entries[0] == "on" and len(document.source.scenario.keys) == 1:
        text = put(text, entries, [])  # or the shared keys would come back
    document.rewrite("Remove key", text)


def _entries(document: Document) -> Key:
    """The list of keys in force: a machine's own replaces the shared one."""
    own = "on", document.source.scenario.machine, "keys"
    return ("keys",) if document.get(*own) is None else own


class Draft:
    """A binding being made or changed. Nothing is written until `apply`."""

    def __init__(
        self, document: Document, art: Art, actor: str, binding: Binding | None = None
    ) -> None:
        self._document, self._art, self.actor, self.binding = document, art, actor, binding
        art.update()
        self._text, self.machine = document.text, document.source.scenario.machine
        self._table = document.source.scenario.actors[actor]
        self._others = [other for other in bindings(document, actor) if other != binding]
        table = binding.table if binding else KeyTable(key=[])
        self.keys = table.key
        self.when: str = table.when
        self.move = table.move or STILL
        self.flip: str | None = table.flip
        self.jump = table.jump
        #: The animation to play, and whether other keys must wait for its end.
        self.play: str | None = None
        self.protected = False
        #: What the actor plays while nothing else does. With None it keeps its last image.
        self.rest: str | None = None
        self._chosen: set[str] = set()
        self.choose_animation(table.play)

    @property
    def animation(self) -> Animation | None:
        return self._art.find(self.play, self._table.sheet)

    @property
    def can_jump(self) -> bool:
        return self._table.gravity is not None

    @property
    def complete(self) -> bool:
        acts = self.binding or self.play or self.move != STILL or self.flip or self.jump
        return bool(self.keys and acts)

    @property
    def clash(self) -> str | None:
        """The animation that another binding of the actor plays on the same key."""
        same = (t for _, t in self._others if t.when == self.when and set(t.key) & set(self.keys))
        return next((table.play for table in same if table.play and self.play), None)

    def choose_key(self, key: str) -> None:
        before = self.binding.table.key if self.binding else []
        self.keys = key_names.rebound(before, key, self.machine, self._document.own_machine)
        self._suggest()

    def choose_animation(self, name: str | None) -> None:
        self.play = name
        self.protected = self.animation is not None and self.animation.priority > 0
        self._suggest()

    def choose(self, field: str, value: Any) -> None:
        """Set `when`, `move`, `flip`, `jump` or `rest`, which is then no longer suggested."""
        if value != getattr(self, field):
            setattr(self, field, value)
            self._chosen.add(field)
            self._suggest()

    def _suggest(self) -> None:
        """An arrow is held, and walks its way. Any other key is pressed."""
        suggested: dict[str, Any] = {"rest": self._usual_rest()}
        if self.binding is None:
            way = key_names.direction(self.keys[0]) if self.keys else None
            when = self.when if "when" in self._chosen else "held" if way else "pressed"
            walks = way and when == "held" and self.travel == STILL
            suggested |= {"when": when, "move": way if walks else STILL}
            suggested["flip"] = self._usual_flip()
        for field in suggested.keys() - self._chosen:
            setattr(self, field, suggested[field])

    @property
    def travel(self) -> tuple[int, int]:
        """How far the animation's own offsets take the actor."""
        steps = self.animation.steps if self.animation else ()
        return sum(step.dx for step in steps), sum(step.dy for step in steps)

    @property
    def goes_backwards(self) -> bool:
        """Whether the animation's own offsets go against the arrow. A flip does not turn them."""
        ways = filter(None, map(key_names.direction, self.keys))
        return any(x * self.travel[0] + y * self.travel[1] < 0 for x, y in ways)

    def _opposites(self) -> list[Binding]:
        """The bindings on the left arrow if this one is on the right, and the other way round."""
        ways = {(-way[0], 0) for key in self.keys if (way := key_names.direction(key)) and way[0]}
        return [it for it in self._others if ways & set(map(key_names.direction, it.table.key))]

    def _usual_flip(self) -> str | None:
        """One walk serves both ways, if it is mirrored for the second."""
        opposites = [table for _, table in self._opposites()]
        if any(table.flip == "x" for table in opposites):
            return "none"
        shared = self.play and any(table.play == self.play for table in opposites)
        return "x" if shared and not self.goes_backwards else None

    def _usual_rest(self) -> str | None:
        table = self._table
        start = self._art.find(table.play, table.sheet)
        rest = table.gaits.get("idle") or (table.play if start and start.end == "loop" else None)
        if self.binding or self.play is None:
            return table.gaits.get("idle")
        first = not (rest or self._others or table.gaits)
        return STAND if first or self._art.find(rest, table.sheet) is self.animation else rest

    def apply(self) -> None:
        """Write the binding, and what it needs of its animation and actor, as one step of undo."""
        document = self._document
        if document.text != self._text:
            raise InputError("the scenario changed meanwhile", fix="Bind the key again.")
        if not self.complete:
            raise InputError("a binding needs a key, and something to do")
        text = document.edited(self._animation_changes() | self._actor_changes())
        entries, values = _entries(document), self._values()
        if self.flip == "x":  # the other way must turn the actor back
            for number, table in self._opposites():
                if table.flip is None:
                    text = put(text, (*entries, number, "flip"), "none")
        if self.binding is None:
            text = append(text, entries, {k: v for k, v in values.items() if v is not None})
        else:
            before = Draft(document, self._art, self.actor, self.binding)._values()
            for key, value in values.items():
                if value != before[key]:
                    text = put(text, (*entries, self.binding.number, key), value)
        document.rewrite("Change key" if self.binding else "Bind key", text)

    def _values(self) -> dict[str, Any]:
        return {
            "key": _one_or_more(self.keys),
            "when": None if self.when == "pressed" else self.when,
            "actor": self.actor,
            "play": self.play,
            "move": None if self.move == STILL else list(self.move),
            "flip": self.flip,
            "jump": self.jump,
        }

    def _animation_changes(self) -> dict[Key, Any]:
        if self.animation is None or self.protected == (self.animation.priority > 0):
            return {}
        animator = Animator(self._document, self._art)
        animator.select(self.animation.name)
        return animator.protection(self.protected)

    def _actor_changes(self) -> dict[Key, Any]:
        table, actor, rest = self._table, ("actors", self.actor), self.rest
        changes: dict[Key, Any] = {}
        start = self._art.find(table.play, table.sheet)
        # An animation that runs from the start would never wait for its key, or give way to rest.
        if start and (start is self.animation or (rest is not None and start.end == "loop")):
            changes |= still_keys(self.actor, start.steps[0].image)
        if rest == STAND and (image := self._art.first_image(table) or self._played_image()):
            rest = unique_name("stand", [*self._art.animations, *self._art.tags])
            stand = {"sheet": image.sheet, "images": [image.number]}
            changes |= {("animations", rest, key): value for key, value in stand.items()}
        return changes | inner_key(self._document, (*actor, "gaits", "idle"), rest or None)

    def _played_image(self) -> Image | None:
        return self.animation.steps[0].image if self.animation else None


def _one_or_more(keys: Sequence[str]) -> str | list[str]:
    return keys[0] if len(keys) == 1 else list(keys)
