"""A world in the CPC's memory: its inks, its scenery and its software sprites."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import cpcsim
from cpcsim import hardware as hw
from cpcsim.colours import DEFAULT_INKS
from cpcsim.hardware import PENS
from scenarios.backends.base import MachineScene, SceneRules
from scenarios.backends.cpc.backend import CpcBackend
from scenarios.backends.cpc.inks import Inks
from scenarios.backends.cpc.masked import MaskedPainter, Stamp
from scenarios.backends.cpc.pens import Pens, choose_inks, ink_of
from scenarios.backends.cpc.project import Project
from scenarios.backends.cpc.scenery import Scenery
from scenarios.backends.cpc.table import PrintedTable, SpriteTable
from scenarios.world.art import Colour, Palette
from scenarios.world.drawable import UNSCALED, Drawable, looks
from scenarios.world.props import Prop
from scenarios.world.world import World

if TYPE_CHECKING:
    from cpcsim import EightBP

_GBA_ONLY_KEYS = frozenset({"oam", "tile", "depth"})


class CpcScene(MachineScene):
    backend: CpcBackend

    def __init__(self, backend: CpcBackend, world: World, rules: SceneRules) -> None:
        self.backend, self.world, self._rules = backend, world, rules
        self.machine, scenario = backend.machine, world.source.scenario
        self._settings = scenario.cpc
        self.pens = self._choose_pens()
        self.painter, self._scenery = MaskedPainter(backend.clock), Scenery(world, self.pens)
        self.project: Project | None = None
        self.sprite_table: SpriteTable | None = None
        self._busy_until = 0
        self._look: object = None  # what the stamps were made from
        self._all_stamps: list[Stamp] = []
        self._inks = Inks(backend, world, self.pens, rules)
        if rules.uses_8bp and not rules.program_owns_memory:
            self._load_art()
        if any(actor.model_fields_set & _GBA_ONLY_KEYS for actor in scenario.actors.values()):
            backend.ignore("oam, tile and depth")
        self._inks.write()

    def _load_art(self) -> None:
        if self._settings.data is not None:
            self._install()
        elif self.world.catalogue.sheets:
            self.project = Project(self.world, self.pens)
            self.machine.load(*self.project.assembly.segments[0])
            self.sprite_table = SpriteTable(self.machine, self.project)

    def _choose_pens(self) -> Pens:
        world, table = self.world, self._settings
        palettes = world.sprite_palettes()
        palettes += [layer.picture.palette for layer in world.layers.values()]
        palettes += map(world.view.palette, world.view.maps.values())
        palettes += [label.palette(world.plain_palette) for label in world.texts.values()]
        palettes += [world.inventory.palette] if world.inventory else []
        backdrop, count, unused = world.screen.backdrop, PENS[table.mode], world.unused_palettes()
        if table.inks is not None:
            inks = table.inks
            if len(backdrop) > 1 and len(inks) > 1:  # pen 0 shows the gradient
                return Pens(table.mode, inks, world.notices, first=1)
        elif self._rules.program_owns_memory or (table.data is not None and not palettes):
            inks = list(DEFAULT_INKS)
        elif len(backdrop) > 1:  # its pen changes on every line, so the art cannot share it
            inks = [0, *(choose_inks(palettes, count - 1, None, unused) or DEFAULT_INKS[1:])]
            return Pens(table.mode, inks, world.notices, first=1)
        else:
            hidden = world.screen.gradient is None and self._backdrop_is_hidden()
            inks = choose_inks(palettes, count, None if hidden else backdrop[0], unused)
            if not palettes:
                inks += DEFAULT_INKS[len(inks) :]
        return Pens(table.mode, inks, world.notices)

    def _backdrop_is_hidden(self) -> bool:
        view, layers = self.world.view, self.world.layers.values()
        if view.map and view.map.paint(*view.camera, *self.world.size).all():
            return True
        return any(
            layer.visible and all(layer.repeats) and layer.picture.pixels.all() for layer in layers
        )

    @property
    def library(self) -> EightBP:
        """8BP, installed on first use with the scenario's `data` file, or else with its art."""
        return self.backend.library or self._install()

    def _install(self) -> EightBP:
        table, source = self._settings, self.world.source
        with source.at("cpc", "data"):
            path = None if table.data is None else source.file(table.data)
        data = path or (self.project.assembly if self.project else None)
        library = cpcsim.EightBP(self.machine, data, option=table.option, clock=self.backend.clock)
        if self.project:  # installing cleared the table
            self.sprite_table = (
                PrintedTable(library, self.project)
                if table.printing == "8bp"
                else SpriteTable(self.machine, self.project)
            )
        self.backend.set_library(library)
        return library

    def script_library(self) -> Any:
        return _QueuingLibrary(self.library)

    def present(self) -> None:
        self._inks.write()
        self._inks.queue_gradient()
        if self._busy_until > self.machine.cycle:
            return  # still drawing an earlier frame
        clock, before = self.backend.clock, self.backend.clock.time
        instant, clock.instant = clock.instant, clock.instant or self.world.frame == 0
        try:
            self._draw()
        finally:
            clock.instant = instant
        self._busy_until = clock.time if clock.time != before else 0

    def _draw(self) -> None:
        view, drawables = self.world.view, self.world.drawables()
        look = looks(drawables), view.scroll, view.offset, self.sprite_table
        same = look == self._look
        self._notice_effects(() if same else drawables)
        if not same:
            self._look, self._all_stamps = look, self._stamps(drawables)
        if self._settings.printing == "8bp" and self.project and not self.backend.library:
            self._install()
        table, stamps = self.sprite_table, self._all_stamps
        if isinstance(table, PrintedTable):
            self._print(table, stamps)
            return
        if table is not None and not same:
            table.fill(stamps)
        self.painter.draw(stamps, self._scenery.repaint())

    def _print(self, table: PrintedTable, stamps: list[Stamp]) -> None:
        """Have 8BP print the stamps that it can, over the others."""
        changed = table.fill(stamps)
        printed = {stamp.drawable for stamp in table.stamps}
        others = [stamp for stamp in stamps if stamp.drawable not in printed]
        if self.painter.draw(others, self._scenery.repaint()) or changed:
            table.print()

    def _stamps(self, drawables: Sequence[Drawable]) -> list[Stamp]:
        """The stamps of those that show on the screen."""
        view, per_byte, stencil_of = self.world.view, self.pens.per_byte, self.pens.stencil
        # Bytes are counted from the map's edge, so that nothing slips as the camera moves.
        (edge, _), (scroll_x, scroll_y) = view.offset, view.scroll
        dx = edge - (edge + scroll_x) // per_byte * per_byte
        screen_width, whole_bytes = self.world.size[0], self._rules.uses_8bp
        stamps = []
        for drawable in drawables:
            if (picture := drawable.picture) is None or drawable.opacity <= 0:
                continue
            left, top, width, height = drawable.rectangle()
            if not drawable.fixed:
                left, top = left + dx, top - scroll_y
            if whole_bytes and not isinstance(drawable, Prop):
                left -= left % per_byte
            if -width < left < screen_width and -height < top < hw.SCREEN_LINES:
                stencil = stencil_of(picture, drawable.mirror, left % per_byte)
                stamps.append(Stamp(drawable, stencil, left // per_byte, top))
        return stamps

    def _notice_effects(self, drawables: Sequence[Drawable]) -> None:
        world = self.world
        for drawn in (*drawables, *world.layers.values()):
            if drawn.angle or drawn.zoom != UNSCALED:
                self.backend.ignore("angle and scale")
            if 0 < drawn.opacity < 1:
                self.backend.ignore("opacity")
        if world.windows:
            self.backend.ignore("windows")
        if world.screen.mosaic > 1:
            self.backend.ignore("mosaic")

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        self.pens.inks[self.pens.table(palette)[slot]] = int(ink_of(colour))
        self._inks.write()


class _QueuingLibrary:
    """8BP for a script. Only the runner steps the machine, so `call` just queues a command."""

    def __init__(self, library: EightBP) -> None:
        self._library = library
        self.call = library.start

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)
