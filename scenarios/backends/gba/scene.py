"""A world in the GBA's memory: its backgrounds, sprites and effects."""

from collections.abc import Callable, Sequence

from beamcore.errors import InputError
from gbasim import clock
from gbasim import registers as reg
from scenarios.backends.base import MachineScene
from scenarios.backends.gba import effects, windows
from scenarios.backends.gba.backend import GbaBackend
from scenarios.backends.gba.backgrounds import Backgrounds
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.backends.gba.reserved_sprites import ReservedSprites
from scenarios.backends.gba.sprites import OBJ_TILES, Sprites
from scenarios.world.art import Colour, Palette
from scenarios.world.drawable import Drawable
from scenarios.world.world import World


class GbaScene(MachineScene):
    backend: GbaBackend

    def __init__(self, backend: GbaBackend, world: World) -> None:
        self.backend, self.world = backend, world
        machine, source = backend.machine, world.source
        table = source.scenario.gba
        for key in "layers", "map", "maps":
            if table.state is not None and getattr(source.scenario, key):
                cause = "a save state brings its own backgrounds"
                raise source.error((key,), cause, "Leave this out: only actors and text go on top.")
        self._registers = RegisterCache(machine)
        self.backgrounds = Backgrounds(machine, world)
        if table.state is None:
            self.dispcnt = self.backgrounds.mode | (reg.OBJ_1D if table.mapping == "1d" else 0)
        else:
            self.dispcnt = machine.read(reg.DISPCNT)
        self.dispcnt |= reg.HBLANK_FREE if table.hblank_free else 0
        reserved = ReservedSprites(self.dispcnt, None if table.state is None else machine)
        self.sprites = Sprites(machine, world, reserved)
        windows.check_windows(world, self.backgrounds.groups)
        #: If set, called with the drawables of each frame, and how many blends they ask for.
        self.observer: Callable[[Sequence[Drawable], int], None] | None = None
        self._drawables: Sequence[Drawable] = ()
        self._opacities: list[int] = []
        self._has_state = table.state is not None
        self._lines = table.lines
        for name, values in self._lines.items():
            with source.at("gba", "lines", name):
                if backend.register(name) and not 1 <= len(values) <= clock.HEIGHT:
                    fix = f"Give one for each line, up to {clock.HEIGHT}."
                    raise InputError(f"it has {len(values)} values", fix=fix)
        self._plan_palettes()
        self._allocate_actors()
        #: The actors' own tiles before the first frame, which may evict them.
        self.initial_allocations = dict(self.sprites.allocations)
        self._set_up()

    def _plan_palettes(self) -> None:
        world = self.world
        pins: dict[int | None, set[Palette]] = {None: set(), 16: set(), 256: set()}
        for actor in world.actors.declared:
            pins[actor.depth].update(image.palette for image in actor.possible_images())
        self.sprites.palettes.plan(world.sprite_palettes(), need_bank=pins[16], no_bank=pins[256])

    def _allocate_actors(self) -> None:
        """Give every declared actor its own tiles. If they do not all fit, they share instead."""
        allocated = True
        for actor in sorted(self.world.actors.declared, key=lambda actor: actor.tile is None):
            with self.world.source.at("actors", actor.name):
                allocated &= self.sprites.allocate(actor, actor.possible_images())
        if not allocated:
            self.sprites.evict()

    def _set_up(self) -> None:
        """Load what the first frame needs, so that its V-blank has only its own work."""
        world = self.world
        with world.source.at("actors"), world.notices.held():
            self._show()
            for name, resource, needed, limit in world.drops:
                if resource == OBJ_TILES and name in world.actors:
                    cause = f"with it there are {needed:,} {resource}, and the limit is {limit:,}"
                    fix = "Use fewer or smaller actors, or sheets with colours = 15."
                    raise world.source.error(("actors", name), cause, fix)

    def present(self) -> None:
        self._show()
        for name, values in self._lines.items():
            if tracer := self.backend.tracer:
                tracer(("gba", "lines", name))
            self.backend.write_lines(name, values)
            if tracer:
                tracer(None)

    def _show(self) -> None:
        world, sprites, backgrounds = self.world, self.sprites, self.backgrounds
        registers, drawables = self._registers, world.drawables()
        mosaic, sprites.all_mosaic = effects.mosaic(world, drawables)
        enabled = backgrounds.present(registers, sprites.all_mosaic)
        if not self._has_state:
            self.dispcnt = self.dispcnt & ~reg.MODE_MASK | backgrounds.mode
        registers.set(reg.MOSAIC, mosaic)
        if world.windows:
            window_bits, sprites.masks = windows.set_windows(registers, world, backgrounds.groups)
            enabled |= window_bits
        if drawables is not self._drawables:
            self._drawables, self._opacities = drawables, effects.opacities(drawables)
        blends = effects.set_blending(registers, world, backgrounds.numbers, self._opacities)
        if world.screen.gradient is not None:
            effects.set_backdrop(registers, world.screen.gradient)
        sprites.present(drawables)
        if self.observer:
            self.observer(drawables, blends)
        registers.set(reg.DISPCNT, self.dispcnt | enabled | reg.OBJ_ON)

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        if self.backgrounds.has(palette):
            self.backgrounds.recolour(palette, slot, colour)
        else:
            self.sprites.palettes.recolour(palette, slot, colour)
