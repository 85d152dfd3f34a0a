"""The whole scene, and how it advances each frame."""

from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter, methodcaller
from typing import Any, NamedTuple

from scenarios.context import RunContext
from scenarios.plan.plan import FIELD
from scenarios.world.animations import Animations
from scenarios.world.art import Colour, Palette
from scenarios.world.catalogue import Catalogue, look_up
from scenarios.world.crowd import Crowd
from scenarios.world.drawable import Drawable
from scenarios.world.fonts import BUILT_IN, Font, read_font
from scenarios.world.inventory import Inventory
from scenarios.world.map_view import MapView
from scenarios.world.moving import ActorContext
from scenarios.world.names import Names
from scenarios.world.registry import ActorRegistry
from scenarios.world.scenery import Layer, Screen, Window
from scenarios.world.text import Label, Prompt

CACHED_PALETTES = 256
_ORDER, _BASELINE = attrgetter("order"), methodcaller("baseline")


class Drop(NamedTuple):
    """A drawable left out of a frame, as it would take `resource` to `value`, past `limit`."""

    name: str
    resource: str
    value: int
    limit: int


class World:
    """A scenario's scene, on a screen of `size` whose frames last `frame_seconds`."""

    def __init__(self, context: RunContext, size: tuple[int, int], frame_seconds: Fraction) -> None:
        source, scenario = context.source, context.source.scenario
        self.context, self.source, self.size = context, source, size
        self.random, self.notices, self.keys = context.random, context.notices, context.keys
        self.names = Names(context, lambda tag: [actor.vars for actor in self.actors.tagged(tag)])
        self._frame_ms = (1000 * frame_seconds).as_integer_ratio()
        self.drops: list[Drop] = []  # of this frame
        self.prompt: Prompt | None = None
        self.plain_palette = _PlainPalettes()
        self.catalogue = Catalogue(source, self.notices)
        self.animations = Animations(source, self.catalogue, frame_seconds)
        self.screen = Screen()
        if scenario.backdrop:
            self.screen.backdrop = scenario.backdrop
        self.layers = {name: Layer(name, table, context) for name, table in scenario.layers.items()}
        middle = size[0] // 2, size[1] // 2
        self.windows = {
            name: Window(name, table, middle) for name, table in scenario.windows.items()
        }
        self.fonts = {name: read_font(source, name, self.notices) for name in scenario.fonts}
        self.texts: dict[str, Label] = {}
        for name, table in scenario.texts.items():
            with source.at("texts", name, "font"):
                self.texts[name] = Label(name, table, self.font(table.font))
            with source.at("texts", name, "say"):
                for actor, _ in FIELD.findall(table.say):
                    self.names.expect_actor(actor)
        self.inventory = (
            Inventory(scenario.inventory, self.plain_palette) if scenario.inventory else None
        )
        self.view = MapView(context, size, self.screen, self.catalogue, self.names.expect_actor)
        self._actor_context = ActorContext(
            context, self.catalogue, self.animations, self.view, context.plan.animations_by_tag
        )
        self.actors = ActorRegistry(self._actor_context, self.names, self.drop)
        self._crowd = Crowd(self._actor_context, self.actors.tagged)
        self.move_camera()

    @property
    def frame(self) -> int:
        return self.context.frame

    def font(self, name: str | None) -> Font:
        return BUILT_IN if name is None else look_up("font", name, self.fonts)

    def sprite_palettes(self) -> list[Palette]:
        """The sheets' palettes, except for sheets that are used only as map tiles."""
        scenario = self.source.scenario
        shown = {
            image.palette for actor in self.actors.declared for image in actor.possible_images()
        }
        textures = {table.sheet for table in (scenario.map, *scenario.maps.values()) if table}
        named = self.catalogue.palettes.items()
        return [palette for name, palette in named if name not in textures or palette in shown]

    def unused_palettes(self) -> set[Palette]:
        """The palettes of the sheets that nothing uses. With a script, any sheet may be used."""
        if self.source.scenario.script_files:
            return set()
        used = self.context.plan.art_names()
        for animation in self.animations.reachable(list(used), None):
            used |= {step.image.sheet for step in animation.steps}
        return {palette for name, palette in self.catalogue.palettes.items() if name not in used}

    def advance(self) -> None:
        """Move the layers and the actors, in the order of their creation, and animate them."""
        if self.context.frame:
            for layer in self.layers.values():
                layer.drift()
        self.names.unwatch_set_variables()
        if live := self.actors.members:
            self._crowd.advance(live)
            self.animate()
        self._actor_context.move_step += 1

    def move_camera(self) -> None:
        """Centre the view on the actor that it follows, if there is one."""
        if self.view.follow and (followed := self.actors.tagged(self.view.follow)):
            self.view.centre_on(followed[0])

    def animate(self) -> None:
        """Step the animations that are due. A second call in a frame steps only new ones."""
        if live := self.actors.members:
            self._crowd.animate(live)

    def drawables(self) -> Sequence[Drawable]:
        """The drawables that show as sprites, from back to front."""
        actors = self.actors.shown
        others = self.inventory.drawables() if self.inventory else []
        for label in self.texts.values():
            if label.visible:
                self.draw_text(label)
                if label.picture:
                    others.append(label)
        if tilemap := self.view.map:
            tilemap.animate(self.context.frame * self._frame_ms[0] // self._frame_ms[1])
            drawables = [*self.view.props(), *actors]
            drawables.sort(key=_BASELINE)
            drawables += others
        elif others:
            drawables = [*actors, *others]
        else:
            return actors
        drawables.sort(key=_ORDER)
        return drawables

    def drop(self, drawable: Drawable, resource: str, needed: int, limit: int) -> None:
        """Tell the user that a drawable was left out because of a hardware or actor limit."""
        self.drops.append(Drop(drawable.name, resource, needed, limit))
        self.notices.add(
            f'Frame {self.frame}: "{drawable.name}" was dropped, '
            f"as it would make {needed:,} {resource} and the limit is {limit:,}.",
            topic=Drop(drawable.name, resource, 0, limit),
        )

    def draw_text(self, label: Label) -> None:
        """Bring a label's picture up to date with the variables that it shows."""
        label.refresh(self._variable, self.plain_palette)

    def _variable(self, actor: str, name: str) -> object:
        value = self.variables(actor).get(name, "")
        return f"{value:.9g}" if isinstance(value, float) else value

    def variables(self, tag: str) -> dict[str, Any]:
        """The variables of the named actor, even if removed, or else of a type's oldest actor."""
        if tag in self.actors:
            return self.actors[tag].vars
        owners = self.actors.tagged(tag)
        return owners[0].vars if owners else {}


class _PlainPalettes:
    """Gives the same palette for the same colours. Unlike an `lru_cache`, it can be copied."""

    def __init__(self) -> None:
        self._recent: dict[tuple[Colour, ...], Palette] = {}

    def __call__(self, colours: tuple[Colour, ...]) -> Palette:
        if (palette := self._recent.pop(colours, None)) is None:
            palette = Palette.plain("text", colours)
        self._recent[colours] = palette
        if len(self._recent) > CACHED_PALETTES:
            del self._recent[next(iter(self._recent))]
        return palette
