"""All the actors: those that the scenario declares, and those spawned while it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from beamcore.errors import InputError, did_you_mean
from scenarios.format.scene import ActorTable
from scenarios.format.values import MAX_ACTORS
from scenarios.world.actors import Actor
from scenarios.world.geometry import Point
from scenarios.world.moving import ActorContext
from scenarios.world.names import Names
from scenarios.world.spots import Spot, find_spots, spots_of

if TYPE_CHECKING:
    from scenarios.maps.tilemap import TileMap

# The keys of an actor's table that are its attributes too.
ATTRIBUTE_KEYS = (
    *("visible", "order", "fixed", "type", "velocity", "speed", "solid", "box", "life", "flip"),
    *("angle", "scale", "priority", "opacity", "mosaic", "oam", "tile", "within"),
    *("gravity", "max_fall", "patrol"),
)
_SERIAL, _ORDER = attrgetter("serial"), attrgetter("order")
_COLOURS_AT_DEPTH = {None: None, 4: 16, 16: 16, 8: 256, 256: 256}


class UnknownActorError(InputError, KeyError):
    """Bad input that is also a KeyError, so that `get` works as on any mapping."""


class ActorRegistry(Mapping[str, Actor]):
    """Actors by name, oldest first. A declared one that was removed is still there, invisible."""

    def __init__(
        self, context: ActorContext, names: Names, on_drop: Callable[[Actor, str, int, int], None]
    ) -> None:
        self._context, self._names, self._on_drop = context, names, on_drop
        self._source = context.run.source
        self._named: dict[str, Actor] = {}
        self._live: list[Actor] | None = None
        self._members: tuple[Actor, ...] | None = None
        self._shown: tuple[Actor, ...] | None = None
        self._tagged: dict[str, set[Actor]] = {}  # the live ones, by name and by type
        self._by_age: dict[str, list[Actor]] = {}  # the same in order, once they are asked for
        self._implied: dict[str, ActorTable] = {}  # the templates of animations and images
        self._dropped: dict[str, Actor] = {}  # by template, since the last spawn that succeeded
        self._created = 0
        self.declared: list[Actor] = []
        scenario = self._source.scenario
        #: The table that each declared actor was made from.
        self.tables: dict[str, ActorTable] = dict(scenario.actors)
        for name, table in scenario.templates.items():  # built only to find their errors
            self._build(name, table, ("templates", name), "center")
        views = context.view.each_map()
        for name, table in scenario.actors.items():
            actor = self._build(name, table, ("actors", name))
            if table.place is not None:
                with self._source.at("actors", name, "place"):
                    self._put_on(actor, find_spots(context.view, table.place)[0])
                for view in views[1:]:
                    for spot in spots_of(view, table.place)[:1]:
                        spot.clear_picture()
            self.declared.append(self._add(actor))
        #: For each template with a `place`, where its actors go on each map.
        self.placed: dict[str, dict[TileMap, list[Spot]]] = {}
        for name, table in scenario.templates.items():
            if table.place is not None:
                with self._source.at("templates", name, "place"):
                    spots = {view.require(): spots_of(view, table.place) for view in views}
                    if not any(spots.values()):
                        find_spots(context.view, table.place)  # says what the map has
                    self._populate(name, table, spots[context.view.require()])
                for spot in chain.from_iterable(spots.values()):
                    spot.clear_picture()
                self.placed[name] = spots

    def place_anew(self) -> None:
        """After a change of map, replace the last map's actors with this one's."""
        for template in self.placed:
            for actor in self.tagged(self.template(template).type or template):
                actor.remove()
        for template, spots in self.placed.items():
            for spot in spots.get(self._context.view.require(), ()):
                actor = self.spawn(template)
                actor.stand_at(spot.feet)
                actor.vars.update(spot.values(actor.vars))

    def _populate(self, template: str, table: ActorTable, spots: list[Spot]) -> None:
        """Declare an actor for each of a map's objects or tiles."""
        if (count := len(self.declared) + len(spots)) > MAX_ACTORS:
            cause = f"it makes {count:,} actors in all, and the limit is {MAX_ACTORS:,}"
            raise InputError(cause, fix="Split the level.")
        for spot in spots:
            name = f"{template}#{self._created}"
            actor = self._build(name, table, ("templates", template), "center")
            actor.type = actor.type or template
            self._put_on(actor, spot)
            self.tables[name] = table
            self.declared.append(self._add(actor))

    def _put_on(self, actor: Actor, spot: Spot) -> None:
        """The actor takes the place of a map's object or tile, and its variables' values."""
        actor.stand_at(spot.feet)
        actor.vars.update(spot.values(actor.vars))
        spot.clear_picture()

    def __getitem__(self, name: str) -> Actor:
        if name not in self._named:
            fix = did_you_mean(str(name), self._named)
            raise UnknownActorError(f'there is no actor "{name}"', fix=fix)
        return self._named[name]

    def __contains__(self, name: object) -> bool:
        return name in self._named

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._named))

    def __len__(self) -> int:
        return len(self._named)

    @property
    def live(self) -> list[Actor]:
        """The actors in the scene. The list is new each time, so the caller may change it."""
        return self._living().copy()

    @property
    def members(self) -> tuple[Actor, ...]:
        """The same actors, and the same tuple until one comes or goes."""
        if self._members is None:
            self._members = tuple(self._living())
        return self._members

    def _living(self) -> list[Actor]:
        if self._live is None:
            self._live = [actor for actor in self._named.values() if actor.alive]
        return self._live

    @property
    def shown(self) -> tuple[Actor, ...]:
        """The live actors that have something to show, by `order`.

        It is the same tuple until that, or an opacity, changes.
        """
        if self._shown is None:
            showing = [actor for actor in self._living() if actor.visible and actor.picture]
            self._shown = tuple(sorted(showing, key=_ORDER))
        return self._shown

    def redraw(self) -> None:
        """Note that `shown` may have changed."""
        self._shown = None

    def tagged(self, tag: str) -> list[Actor]:
        """The live actors of this name or type, oldest first."""
        if tag not in self._tagged:
            return []
        if tag not in self._by_age:
            self._by_age[tag] = sorted(self._tagged[tag], key=_SERIAL)
        return self._by_age[tag].copy()

    def retype(self, actor: Actor, former: str) -> None:
        """Note that an actor's type has changed."""
        if actor.alive and self._named.get(actor.name) is actor:
            self._untag(actor, former)
            self._tag(actor)

    def _tag(self, actor: Actor) -> None:
        for tag in actor.name, actor.type:
            self._tagged.setdefault(tag, set()).add(actor)
            self._by_age.pop(tag, None)
            self._names.note_tag(tag)

    def _untag(self, actor: Actor, actor_type: str) -> None:
        for tag in {actor.name, actor_type}:
            self._tagged[tag].remove(actor)
            self._by_age.pop(tag, None)
            if not self._tagged[tag]:
                del self._tagged[tag]

    def spawn(self, what: str, at: Point | None = None, name: str | None = None) -> Actor:
        """A new actor, centred on `at`, from a template, an animation or an image."""
        if name is None and what in self._dropped and len(self._living()) >= MAX_ACTORS:
            return self._drop(self._dropped[what])  # a runaway spawner must stay cheap
        actor = self.model(what, name or f"{what}#{self._created}")
        if at is not None:
            actor.at = at
        if actor.name in self._named:
            self._named[actor.name].remove()
            self._named.pop(actor.name, None)
        if len(self._living()) < MAX_ACTORS:
            return self._add(actor)
        if name is None:
            self._dropped[what] = actor
        return self._drop(actor)

    def model(self, what: str, name: str | None = None) -> Actor:
        """An actor as `spawn` makes it, but not in the scene."""
        actor = self._build(name or what, self.template(what), ("templates", what), "center")
        actor.type = actor.type or what
        return actor

    def _drop(self, actor: Actor) -> Actor:
        actor.alive = actor.visible = False
        self._on_drop(actor, "actors", MAX_ACTORS + 1, MAX_ACTORS)
        return actor

    def template(self, what: str) -> ActorTable:
        """The actor table for the name of a template, an animation or an image."""
        animations, images = self._context.animations, self._context.catalogue.images
        templates = self._source.scenario.templates
        if what in templates:
            return templates[what]
        if what in animations or what in images:
            if what not in self._implied:
                table = ActorTable(play=what) if what in animations else ActorTable(sheet=what)
                self._implied[what] = table
            return self._implied[what]
        fix = did_you_mean(what, [*templates, *animations.named, *images])
        raise InputError(f'there is no template, animation or image "{what}"', fix=fix)

    def forget(self, actor: Actor) -> None:
        """Note that an actor was removed."""
        self._live = self._members = self._shown = None
        self._untag(actor, actor.type)
        if actor.serial >= len(self.declared):
            del self._named[actor.name]

    def _add(self, actor: Actor) -> Actor:
        actor.serial = self._created
        self._created += 1
        self._dropped.clear()
        self._named[actor.name] = actor
        self._tag(actor)
        self._members = self._shown = None
        if self._live is not None:
            self._live.append(actor)
        return actor

    def _build(
        self, name: str, table: ActorTable, place: tuple[str, str], anchor: str = "top-left"
    ) -> Actor:
        context, at = self._context, self._source.at
        actor = Actor(name, context, self)
        for key in table.model_fields_set.intersection(ATTRIBUTE_KEYS):
            setattr(actor, key, getattr(table, key))
        actor.vars, actor.depth = dict(table.vars), _COLOURS_AT_DEPTH[table.depth]
        actor.anchor = table.anchor or ("feet" if table.cell or table.place else anchor)
        actor.sheet, actor.at = table.sheet, table.at or (0, 0)
        gaits = {}
        if table.gaits:
            with at(*place, "gaits"):
                find = context.animations.find
                gaits = {way: find(gait, table.sheet) for way, gait in table.gaits.items()}
            actor.gaits = {way: gait.name for way, gait in gaits.items()}
        if table.sheet is not None or table.image is not None:
            with at(*place, "sheet" if table.image is None else "image"):
                actor.image = table.image or 0
        elif gaits:
            actor.picture = gaits.get("idle", next(iter(gaits.values()))).steps[0].image
        if table.play is not None:
            with at(*place, "play"):
                actor.play(table.play)
        if table.palette is not None:
            with at(*place, "palette"):
                context.catalogue.check_swap_palette(actor.sheet, table.palette)
                actor.palette = table.palette
        if table.cell is not None:
            with at(*place, "cell"):
                actor.cell = table.cell
        if table.gravity is not None and table.solid:
            with at(*place, "gravity"):
                actor.body()  # refuses a map that is no side view
        if table.patrol and table.gravity is None:
            cause = "only an actor with gravity can patrol"
            raise self._source.error((*place, "patrol"), cause, "Add gravity = 0.25, or 0 to fly.")
        actor.facing = -1 if "x" in actor.flip else 1
        if chase := table.chase:
            with at(*place, "chase"):
                self._names.expect_actor(chase.target)
            actor.chase(chase.target, radius=chase.radius, wander=chase.wander)
        return actor
