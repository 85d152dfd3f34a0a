"""The timeline and the keys as C, in the order in which the director carries them out."""

from collections.abc import Iterable, Iterator

from scenarios.exporters.gba.actors import FLIP_NAMES, Cast, Schemas
from scenarios.exporters.gba.ctext import Numbers, block
from scenarios.exporters.gba.pictures import Pictures
from scenarios.format.actions import ActionTable, KeyTable, TimelineTable
from scenarios.inputs import BUTTONS, key_name
from scenarios.runtime.timeline.schedule import TAP_FRAMES
from scenarios.world.actors import Actor
from scenarios.world.animations import FLIPS
from scenarios.world.drawable import Drawable
from scenarios.world.world import World

_OF_ACTORS = {"play", "stop", "at", "visible", "flip", "velocity", "image", "move"}
_OF_THINGS = {
    "actor": _OF_ACTORS,
    "layer": {"visible", "scroll", "speed"},
    "text": {"at", "visible"},
}
_ALWAYS = {"frame", "repeat", "demo", "key", "when", "press", "release", "tap", "remove"}
_ALWAYS |= _OF_THINGS.keys()
# With one of these, the rest of an entry means something else, or may not happen.
_DECISIVE = {"spawn", "collect", "over", "needs"}


class Cues:
    """`omitted` gathers the keys of entries that the player has no way to carry out."""

    def __init__(
        self,
        world: World,
        cast: Cast,
        schemas: Schemas,
        pictures: Pictures,
        layers: dict[str, str],
        number: Numbers,
    ) -> None:
        self._world, self._cast, self._schemas = world, cast, schemas
        self._pictures, self._layers, self._number = pictures, layers, number
        self.omitted: set[str] = set()
        self._busy: dict[Actor, int] = {}  # those that a held key can animate

    def lines(self) -> list[str]:
        scenario = self._world.source.scenario
        cues: list[tuple[str, Iterable[str]]] = []
        for entry in scenario.timeline:
            delay = min(TAP_FRAMES, entry.repeat or TAP_FRAMES)
            cues.append((_due(entry, delay), self._call("bs_release", entry.tap)))
        for entry in scenario.timeline:
            presses = self._call("bs_press", [*entry.press, *entry.tap])
            cues.append((_due(entry), self._call("bs_release", entry.release) + presses))
        cues += [(_due(entry), self._action(entry, False)) for entry in scenario.timeline]
        keys = [(it, mask) for it in scenario.keys if (mask := self._buttons(it.key))]
        for table, mask in keys:
            let_go = f"bs_keys.released & {mask} && !(bs_keys.held & {mask})"
            cues.append((let_go, self._undo(table)))
        for table, mask in keys:
            cues.append(
                (f"bs_keys.{table.when} & {mask}", self._action(table, table.when == "held"))
            )
        bodies = [(condition, list(body)) for condition, body in cues]
        lines = [line for test, body in bodies if body for line in block(f"if ({test})", body)]
        busy = f"bool animated[{len(self._busy)}] = {{false}}; /* by an earlier key that is held */"
        return [busy] * bool(self._busy) + lines

    def demo_buttons(self) -> str:
        """Those that the demonstration's entries press."""
        demo = [entry for entry in self._world.source.scenario.timeline if entry.demo]
        return self._buttons(key for entry in demo for key in (*entry.press, *entry.tap))

    def _buttons(self, keys: Iterable[str]) -> str:
        names = ["click" if key == "click" else key_name(key) for key in keys]
        masks = [f"BS_{name.upper()}" for name in dict.fromkeys(names) if name in BUTTONS]
        if not masks:
            self.omitted |= {"clicks" if it == "click" else f'the key "{it}"' for it in names}
        return f"({' | '.join(masks)})" if len(masks) > 1 else "".join(masks)

    def _call(self, function: str, keys: Iterable[str]) -> list[str]:
        mask = self._buttons(keys)
        return [f"{function}({mask.strip('()')});"] if mask else []

    def _select(self, tag: str | None) -> list[Actor]:
        return self._world.actors.tagged(tag) if tag else []

    def _animation(self, table: ActionTable, actor: Actor) -> str | None:
        animation = self._world.animations.find(str(table.play), actor.sheet)
        return self._schemas.names.get(animation)

    def _undo(self, table: KeyTable) -> Iterator[str]:
        """Letting a held key go stops the walk that it played."""
        if table.when != "held" or not table.play or table.model_fields_set & _DECISIVE:
            return
        for actor in self._select(table.actor):
            name, animation = self._cast.names[actor], self._animation(table, actor)
            if animation and self._world.animations.find(table.play, actor.sheet).priority == 0:
                yield from (f"if ({name}->animation == {animation})", f"    bs_stop({name});")

    def _action(self, table: ActionTable, held: bool) -> Iterator[str]:
        given = table.model_fields_set
        if given & _DECISIVE:
            self.omitted |= given & _DECISIVE
            return
        self.omitted |= given - _ALWAYS.union(*(_OF_THINGS[it] for it in given & _OF_THINGS.keys()))
        for actor in self._select(table.actor):
            yield from self._direct(table, actor, held)
        if layer := self._layers.get(table.layer or ""):
            yield from self._hide(table, layer)
            yield from self._pair(f"{layer}->", table.scroll)
            yield from self._pair(f"{layer}->speed_", table.speed)
        if (label := self._world.texts.get(table.text or "")) in self._cast.names:
            assert label
            yield from self._place(table, label)
        for tag in table.remove:
            yield from (f"bs_remove({self._cast.names[it]});" for it in self._select(tag))

    def _direct(self, table: ActionTable, actor: Actor, held: bool) -> list[str]:
        name = self._cast.names[actor]
        lines = [f"bs_stop({name});"] * table.stop
        lines += self._place(table, actor)
        lines += self._pair(f"{name}->velocity_", table.velocity)
        if table.flip is not None:
            lines.append(f"{name}->flip = {FLIP_NAMES[FLIPS.index(table.flip)]};")
        if table.image is not None:
            lines += self._pose(actor, table.image)
        if table.move is not None:
            lines.append(f"bs_move({name}, {', '.join(map(self._number, table.move))});")
        if table.play is None or not (animation := self._animation(table, actor)):
            return lines
        play = f"bs_play({name}, {animation})"
        if held:
            animated = f"animated[{self._busy.setdefault(actor, len(self._busy))}]"
            return block(f"if (!{animated} && {play})", [f"{animated} = true;", *lines])
        return block(f"if ({play})", lines) if lines else [f"{play};"]

    def _pose(self, actor: Actor, which: int | str) -> list[str]:
        if isinstance(which, int) and len(self._cast.sheets_of(actor)) != 1:
            self.omitted.add("image numbers of an actor with several sheets")
            return []
        sheet = min(self._cast.sheets_of(actor), default=None)
        with self._world.source.at("actors", actor.name):
            image = self._world.catalogue.image(which, sheet)
        if image.sheet not in self._pictures.firsts:
            self.omitted.add("a map's images on actors")
            return []
        return [f"bs_pose({self._cast.names[actor]}, {self._pictures.number(image)});"]

    def _place(self, table: ActionTable, drawable: Drawable) -> list[str]:
        name = self._cast.names[drawable]
        return self._pair(f"{name}->", table.at) + self._hide(table, name) * (drawable.opacity > 0)

    def _hide(self, table: ActionTable, name: str) -> list[str]:
        hidden = str(not table.visible).lower()
        return [f"{name}->hidden = {hidden};"] * (table.visible is not None)

    def _pair(self, prefix: str, point: tuple[float, float] | None) -> list[str]:
        parts = zip("xy", point or (), strict=False)
        return [f"{prefix}{axis} = {self._number(value)};" for axis, value in parts]


def _due(entry: TimelineTable, delay: int = 0) -> str:
    frame = entry.frame + delay
    due = f"bs_every({frame}, {entry.repeat})" if entry.repeat else f"bs_frame == {frame}"
    return f"!bs_keys.played && {due}" if entry.demo else due
