"""Animations as schemas, and the actors as the scene starts."""

import copy
from collections.abc import Collection

from gbasim import registers as reg
from gbasim.schemas import MAX_PHASES, TILES_PER_2D_ROW
from scenarios.backends.gba.backend import GbaBackend
from scenarios.backends.gba.obj_vram import TileAllocation
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice
from scenarios.exporters.gba.ctext import CUnit, Numbers, braces, fields, filled, table
from scenarios.exporters.gba.pictures import Appearance, PictureWriter
from scenarios.exporters.names import Names, name_list
from scenarios.plan.plan import FIELD
from scenarios.world.actors import Actor
from scenarios.world.animations import ENDINGS, FLIPS, Animation
from scenarios.world.art import Image
from scenarios.world.drawable import Drawable
from scenarios.world.props import Prop
from scenarios.world.text import Label
from scenarios.world.world import World

USUAL_PHASES = 8
GAITS = ("idle", "left", "right", "up", "down")
FLIP_NAMES = ("0", "BS_FLIP_X", "BS_FLIP_Y", "BS_FLIP_X | BS_FLIP_Y")
_MAX_SPRITE_ROWS = 8


class SchemaWriter:
    """`names` has a pointer to each exported animation, in C."""

    def __init__(
        self, world: World, pictures: PictureWriter, names: Names, unit: CUnit, notice: Notice
    ) -> None:
        self._animations, self._pictures = world.animations, pictures
        everything = list(world.animations.named.values())
        if long := [
            animation.name for animation in everything if len(animation.steps) > MAX_PHASES
        ]:
            notice(f"Not exported, as a schema has up to {MAX_PHASES} phases: {name_list(long)}.")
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
    """The declared actors, with the map's props, the inventory and the texts as static actors."""

    def __init__(
        self, scene: GbaScene, pictures: PictureWriter, names: Names, unit: CUnit, number: Numbers
    ) -> None:
        self._scene, self._pictures, self._names = scene, pictures, names
        self._unit, self._number = unit, number
        world = scene.world
        self.omitted: set[str] = set()
        #: A drawn copy of each text that is not empty, hidden ones included.
        self.labels: dict[str, Label] = {}
        for name, original in world.texts.items():
            label = copy.copy(original)
            world.draw_text(label)
            if label.picture:
                self.labels[name] = label
            if FIELD.search(label.say):
                self.omitted.add("texts that change")
        self._overlays = world.inventory.drawables() if world.inventory else []
        self._overlays += self.labels.values()
        self.drawables = [*world.view.props(), *world.actors.declared, *self._overlays]
        #: A pointer to each drawable, in C.
        self.names: dict[Drawable, str] = {}
        self._tables: dict[Appearance | Image, str] = {}
        self._write_pictures()

    def sheets_of(self, actor: Actor) -> set[str]:
        """The exported sheets whose images the actor can come to show."""
        world, images = self._scene.world, actor.possible_images()
        for tag in actor.name, actor.type:
            named = world.context.plan.values_set("actor", tag, "image")
            images += [world.catalogue.image(name) for name in named if isinstance(name, str)]
        return {image.sheet for image in images} & self._pictures.firsts.keys()

    def _write_pictures(self) -> None:
        """Write a table for each appearance. Sheets that no actor shows go in the default one."""
        wanted: dict[Appearance, tuple[str, set[str]]] = {}
        for actor in self._scene.world.actors.declared:
            name = "scene" if Appearance.of(actor) == Appearance() else actor.name
            wanted.setdefault(Appearance.of(actor), (name, set()))[1].update(self.sheets_of(actor))
        if unseen := set(self._pictures.firsts).difference(
            *(sheets for _, sheets in wanted.values())
        ):
            wanted.setdefault(Appearance(), ("scene", set()))[1].update(unseen)
        for appearance, (name, sheets) in wanted.items():
            in_order = [sheet for sheet in self._pictures.firsts if sheet in sheets]
            self._tables[appearance] = self._pictures.table(name, appearance, in_order)
        for drawable in self.drawables:
            image = drawable.picture
            if image and not isinstance(drawable, Actor) and image not in self._tables:
                name = "prop" if isinstance(drawable, Prop) else drawable.name
                self._tables[image] = self._pictures.single(name, image)

    def write(self, schemas: SchemaWriter, masks: Collection[Drawable]) -> None:
        orders = sorted({self._order(drawable) for drawable in self.drawables})
        ranks = {order: rank for rank, order in enumerate(orders)}
        rows = []
        self._unit.header.append("")
        for index, drawable in enumerate(self.drawables):
            if not isinstance(drawable, Prop):
                self.names[drawable] = f"{self._names.claim(drawable.name, 'Actor')}Actor"
                self._unit.define(self.names[drawable], f"(&sceneActors[{index}])")
            own = (
                self._actor(drawable, schemas)
                if isinstance(drawable, Actor)
                else self._static(drawable)
            )
            values = fields(
                x=self._number(drawable.x),
                y=self._number(drawable.y),
                **own,
                hidden=not drawable.visible or drawable.opacity <= 0,
                anchor=f"BS_{drawable.anchor.upper()}" if any(drawable.halves) else 0,
                order=ranks[self._order(drawable)],
                by_depth=bool(self._scene.world.view.map) and drawable not in self._overlays,
                effects=_effects(drawable, drawable in masks),
            )
            rows.append(values)
        if rows:
            self._unit.private("const BsActor first_actors[]", table(rows))

    def _order(self, drawable: Drawable) -> tuple[float, bool]:
        return drawable.order, drawable in self._overlays

    def _static(self, drawable: Drawable) -> dict[str, object]:
        assert drawable.picture
        depth = int(drawable.baseline() - Drawable.baseline(drawable))
        return {"pictures": self._tables[drawable.picture], "depth": depth}

    def _actor(self, actor: Actor, schemas: SchemaWriter) -> dict[str, object]:
        appearance, flip = Appearance.of(actor), FLIPS.index(actor.flip)
        return {
            "velocity_x": self._number(actor.velocity[0]),
            "velocity_y": self._number(actor.velocity[1]),
            "pictures": self._tables[appearance],
            "picture": self._pictures.number(actor.picture),
            "animation": actor.animation and schemas.names.get(actor.animation),
            "animation_flip": FLIP_NAMES[actor.mirror ^ flip],
            "flip": FLIP_NAMES[flip],
            "mortal": actor.life is not None,
            "life": actor.life,
            "gaits": self._gaits(actor, schemas),
            "priority": actor.priority,
            "matrices": self._array(actor, "BsMatrix", "Matrices", self._matrices(appearance)),
            "pins_oam": actor.oam is not None,
            "oam": actor.oam,
            "allocation": self._allocation(self._scene.initial_allocations.get(actor)),
        }

    def _matrices(self, appearance: Appearance) -> list[str]:
        return list(map(braces, self._pictures.matrices(appearance)))

    def _gaits(self, actor: Actor, schemas: SchemaWriter) -> str | None:
        find = self._scene.world.animations.find
        names = {way: schemas.names.get(find(name), "0") for way, name in actor.gaits.items()}
        gaits = [names.get(way, "0") for way in GAITS] if names else []
        return self._array(actor, "BsAnimation *const", "Gaits", gaits)

    def _array(self, actor: Actor, kind: str, ending: str, values: list[str]) -> str | None:
        if not values:
            return None
        name = self._names.claim(actor.name, ending) + ending
        self._unit.private(f"const {kind} {name}[]", filled(values))
        return name

    def _allocation(self, allocation: TileAllocation | None) -> str | None:
        if allocation is None or not allocation.mask:
            return None
        columns = [allocation.mask.bit_count()]
        if not self._scene.sprites.vram.one_d:
            rows = (allocation.mask >> row * TILES_PER_2D_ROW for row in range(_MAX_SPRITE_ROWS))
            columns = [(row % (1 << TILES_PER_2D_ROW)).bit_count() for row in rows if row]
        return fields(tile=allocation.tile, columns=braces(columns), pinned=allocation.pinned)


def _effects(drawable: Drawable, mask: bool) -> str | None:
    bits = reg.ATTR0_WINDOW if mask else reg.ATTR0_BLEND if drawable.opacity < 1 else 0
    bits |= reg.ATTR0_MOSAIC if drawable.mosaic else 0
    return f"0x{bits:04X}" if bits else None
