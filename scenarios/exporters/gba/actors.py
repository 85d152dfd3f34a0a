"""Animations as schemas, and the actors and the map's props as the scene starts."""

from typing import get_args

from gbasim.schemas import MAX_PHASES, TILES_PER_2D_ROW
from scenarios.backends.gba.backend import GbaBackend
from scenarios.backends.gba.effects import sixteenths
from scenarios.backends.gba.obj_vram import TileAllocation
from scenarios.exporters.gba.ctext import (
    CUnit,
    braces,
    fields,
    filled,
    number,
    table,
    transform,
    vector,
)
from scenarios.exporters.gba.motion import MotionWriter
from scenarios.exporters.gba.output import Output
from scenarios.exporters.gba.pictures import Appearance, PictureWriter
from scenarios.exporters.gba.population import Population
from scenarios.exporters.gba.variables import VariableWriter
from scenarios.format.scene import Gait
from scenarios.world.actors import Actor
from scenarios.world.animations import ENDINGS, FLIPS, Animation
from scenarios.world.art import Image
from scenarios.world.drawable import UNSCALED, Drawable
from scenarios.world.text import OVER_ACTORS

MAX_PROPS_IN_VIEW = 256
USUAL_PHASES = 8
GAITS = get_args(Gait)  # in the order of beamstep.h
FLIP_NAMES = ("0", "BS_FLIP_X", "BS_FLIP_Y", "BS_FLIP_X | BS_FLIP_Y")
_MAX_SPRITE_ROWS = 8


class SchemaWriter:
    """`names` has a pointer to each exported animation, in C."""

    def __init__(self, output: Output, pictures: PictureWriter) -> None:
        self._animations, self._pictures = output.world.animations, pictures
        names, unit = output.names, output.unit
        everything = list(self._animations.named.values())
        for animation in everything:
            if len(animation.steps) > MAX_PHASES:
                what = f"an animation of more than {MAX_PHASES} steps"
                output.omit(("animations", animation.name), what)
        stems = {
            animation: names.claim(animation.name, "Schema", "Times", "Animation")
            for animation in everything
            if len(animation.steps) <= MAX_PHASES
            and all(step.image.sheet in pictures.firsts for step in animation.steps)
        }
        self.names = {animation: f"&{stem}Animation" for animation, stem in stems.items()}
        self.phases = max([USUAL_PHASES, *(len(animation.steps) for animation in stems)])
        unit.header.append("")
        for animation, stem in stems.items():
            self._write(unit, stem, animation)

    def _write(self, unit: CUnit, stem: str, animation: Animation) -> None:
        images, dx, dy, ticks = zip(*animation.steps, strict=True)
        pictures = list(map(self._pictures.number, images))
        schema = table([str(len(images)), filled(pictures), filled(dx), filled(dy)])
        unit.public(f"const Schema {stem}Schema", schema)
        unit.private(f"const BsTime {stem}Times[]", filled(list(map(self._time, ticks))))
        ends = animation.end in ENDINGS
        following = None if ends else self.names.get(self._animations.find(animation.end))
        end = animation.end.upper() if ends else "CHAIN" if following else "HOLD"
        values = fields(
            schema=f"&{stem}Schema",
            times=f"{stem}Times",
            next=following,
            end=f"BS_{end}",
            priority=animation.priority,
            flip=FLIP_NAMES[animation.mirror],
        )
        unit.public(f"const BsAnimation {stem}Animation", values)

    def _time(self, ticks: int) -> str:
        frames, rest = divmod(ticks, self._animations.frame_ticks)
        if rest:
            return f"BS_MICROSECONDS({ticks // GbaBackend.timing.frame_seconds.denominator})"
        return f"BS_FRAMES({frames})"


class ActorWriter:
    """`names` has a pointer to each declared actor and to each template's model, in C."""

    def __init__(
        self,
        output: Output,
        population: Population,
        pictures: PictureWriter,
        variables: VariableWriter,
        motion: MotionWriter,
        maps: list[Output],
    ) -> None:
        self._output, self._population, self._pictures = output, population, pictures
        self._scene, self._names, self._unit = output.scene, output.names, output.unit
        self._variables, self._motion = variables, motion
        self.names: dict[Actor, str] = {}
        self._tables: dict[Appearance, str] = {}
        self._transforms: list[str] = []
        self._arrays: dict[tuple[str, ...], str] = {}
        self._orders = sorted({0, OVER_ACTORS, *(actor.order for actor in population.everyone)})
        self._write_pictures()
        self.props_in_view = max(map(self._write_props, maps or [output]))

    def _write_pictures(self) -> None:
        """Write a table for each appearance. Sheets that no actor shows go in the default one."""
        wanted: dict[Appearance, tuple[str, set[str]]] = {}
        for actor in self._population.everyone:
            name = "scene" if Appearance.of(actor) == Appearance() else actor.name
            sheets = self._population.sheets(actor)
            wanted.setdefault(Appearance.of(actor), (name, set()))[1].update(sheets)
        if unseen := set(self._pictures.firsts).difference(
            *(sheets for _, sheets in wanted.values())
        ):
            wanted.setdefault(Appearance(), ("scene", set()))[1].update(unseen)
        for appearance, (name, sheets) in wanted.items():
            in_order = [sheet for sheet in self._pictures.firsts if sheet in sheets]
            self._tables[appearance] = self._pictures.table(name, appearance, in_order)

    def _write_props(self, output: Output) -> int:
        """Write the props of an output's map, and return how many can be in view."""
        view, rows = output.world.view, list[str]()
        tables: dict[tuple[Image | None, ...], str] = {}
        clocks = sorted(view.map.atlas.clocks) if view.map else []
        if clocks:  # `MapWriter` gives their values
            self._unit.source.append(f"static BsClock map_clocks{output.suffix}[{len(clocks)}];")
        for prop in view.all_props():
            if prop.picture and prop.opacity > 0:
                frames = tuple(prop.frames or [prop.picture])
                if frames not in tables:
                    tables[frames] = self._pictures.listed("prop", frames)
                frame = (
                    prop.clock and f"&map_clocks{output.suffix}[{clocks.index(prop.clock)}].frame"
                )
                left, top, width, height = prop.rectangle()
                box = left, top, left + width, top + height, prop.baseline()
                blend = str(prop.opacity < 1).lower(), sixteenths(prop.opacity)
                rows.append(braces([tables[frames], *box, *blend, frame or 0]))
        in_view = min(len(rows), MAX_PROPS_IN_VIEW)
        self._output.scene_fields["by_depth"] = view.map is not None
        if rows:
            self._unit.private(f"const BsProp props{output.suffix}[]", table(rows))
            output.scene_fields.update(
                props=f"props{output.suffix}", prop_count=len(rows), props_in_view=in_view
            )
        return in_view

    def write(self, schemas: SchemaWriter) -> None:
        output, population, rows = self._output, self._population, list[str]()
        self._unit.header.append("")
        for actor in population.declared:
            self.names[actor] = f"{self._names.claim(actor.name, 'Actor')}Actor"
            self._unit.define(self.names[actor], f"(&sceneActors[{len(rows)}])")
            rows.append(self._actor(actor, schemas, output.tag(actor.name)))
        for template, model in population.models.items():
            name = f"{self._names.claim(template, 'Template')}Template"
            self._unit.public(f"const BsActor {name}", self._actor(model, schemas, None))
            self.names[model] = f"&{name}"
            if model.tile is not None:
                output.omit(("templates", template, "tile"))
        room = population.spawn_room
        spare = room if any(map(self._turns, population.models.values())) else 0
        output.state("BsTransform", "sceneTransforms", self._transforms, spare)
        output.scene_fields.update(
            actors=output.state("BsActor", "sceneActors", rows, room),
            actor_count=len(rows),
            spawn_count=room,
            transforms=spare and f"sceneTransforms + {len(self._transforms)}",
        )

    def place(self, drawable: Drawable) -> dict[str, object]:
        """The fields of a `BsActor` that say where, and whether, it is drawn."""
        return {
            "at": vector(drawable.at),
            "hidden": not drawable.visible,
            "fixed": drawable.fixed,
            "anchor": f"BS_{drawable.anchor.upper()}" if any(drawable.halves) else 0,
            "order": self._orders.index(drawable.order) - self._orders.index(0),
            "opacity": number(drawable.opacity),
        }

    def _turns(self, actor: Actor) -> bool:
        later = any(self._population.values_set(actor, key) for key in ("angle", "scale"))
        return later or actor.angle != 0 or actor.zoom != UNSCALED

    def _transform(self, actor: Actor) -> str | None:
        if not self._turns(actor):
            return None
        self._transforms.append(transform(actor.angle, actor.zoom))
        return f"&sceneTransforms[{len(self._transforms) - 1}]"

    def _actor(self, actor: Actor, schemas: SchemaWriter, name: str | None) -> str:
        flip = FLIPS.index(actor.flip)
        return fields(
            name=name,
            type=self._output.tag(actor.type),
            **self.place(actor),
            velocity=vector(actor.velocity),
            pictures=self._tables[Appearance.of(actor)],
            picture=self._pictures.number(actor.picture),
            animation=actor.animation and schemas.names.get(actor.animation),
            animation_flip=FLIP_NAMES[actor.mirror ^ flip],
            flip=FLIP_NAMES[flip],
            mortal=actor.life is not None,
            life=actor.life,
            gaits=self._gaits(actor, schemas),
            box=actor.box and braces(actor.box),
            within=actor.within and braces(actor.within),
            vars=self._variables.initialiser(actor.vars),
            **self._motion.actor_fields(actor),
            priority=actor.priority,
            mosaic=actor.mosaic,
            transform=self._transform(actor),
            pins_oam=actor.oam is not None,
            oam=actor.oam,
            allocation=self._allocation(self._scene.initial_allocations.get(actor)),
        )

    def _gaits(self, actor: Actor, schemas: SchemaWriter) -> str | None:
        find = self._scene.world.animations.find
        names = {way: schemas.names.get(find(name), "0") for way, name in actor.gaits.items()}
        gaits = [names.get(way, "0") for way in GAITS] if names else []
        if gaits and tuple(gaits) not in self._arrays:
            self._arrays[tuple(gaits)] = name = f"{self._names.claim(actor.name, 'Gaits')}Gaits"
            self._unit.private(f"const BsAnimation *const {name}[]", filled(gaits))
        return self._arrays.get(tuple(gaits))

    def _allocation(self, allocation: TileAllocation | None) -> str | None:
        if allocation is None or not allocation.mask:
            return None
        columns = [allocation.mask.bit_count()]
        if not self._scene.sprites.vram.one_d:
            rows = (allocation.mask >> row * TILES_PER_2D_ROW for row in range(_MAX_SPRITE_ROWS))
            columns = [(row % (1 << TILES_PER_2D_ROW)).bit_count() for row in rows if row]
        return fields(tile=allocation.tile, columns=braces(columns), pinned=allocation.pinned)
