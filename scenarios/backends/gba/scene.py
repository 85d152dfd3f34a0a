"""The GBA's stage. A frame runs from the start of one V-blank to the start of the next."""

from collections.abc import Callable
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

import gbasim
from beamcore.errors import InputError
from gbasim import clock
from gbasim import registers as reg
from gbasim.tiles import to_rgb
from scenarios.backends.base import MachineStage, Timing, parse_register
from scenarios.backends.gba import effects
from scenarios.backends.gba.backgrounds import Backgrounds
from scenarios.backends.gba.palettes import snap
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.backends.gba.reserved_sprites import ReservedSprites
from scenarios.backends.gba.sprites import OBJ_TILES, Sprites
from scenarios.format.reader import Source
from scenarios.world.art import Colour, Palette
from scenarios.world.drawable import Drawable
from scenarios.world.world import World

_REGISTERS = reg.NAMED | {"BACKDROP": (reg.PALETTE, 2)}


class GbaStage(MachineStage):
    name = "GBA"
    beam = Timing(clock.LINES, clock.CYCLES_PER_LINE, clock.HBLANK_START, clock.CLOCK_HZ)
    monitor_size = clock.WIDTH, clock.HEIGHT
    key_map = MappingProxyType(
        {"x": "a", "z": "b", "a": "l", "s": "r", "enter": "start", "backspace": "select"}
        | dict.fromkeys(("b", "l", "r"))
    )
    key_help = MappingProxyType(
        {"X, Z": "A, B", "A, S": "L, R", "Enter": "start", "Backspace": "select"}
    )

    def __init__(self, source: Source) -> None:
        self.world = world = World(source, self.monitor_size, self.beam.frame_seconds)
        table = source.scenario.gba
        self.machine = machine = gbasim.Machine() if table.state is None else self._saved(source)
        machine.step(clock.HEIGHT * clock.CYCLES_PER_LINE)
        self._bus, self._end = RegisterCache(machine), machine.cycle
        self.backgrounds = Backgrounds(machine, world)
        if table.state is None:
            self._dispcnt = self.backgrounds.mode | (reg.OBJ_1D if table.mapping == "1d" else 0)
        else:
            self._dispcnt = machine.read(reg.DISPCNT)
        self._dispcnt |= reg.HBLANK_FREE if table.hblank_free else 0
        reserved = ReservedSprites(self._dispcnt, None if table.state is None else machine)
        self.sprites = Sprites(machine, world, reserved)
        effects.check_windows(world, self.backgrounds.numbers)
        #: If set, it is given the figures of each frame, and how many blends they ask for.
        self.observer: Callable[[list[Drawable], int], None] | None = None
        self._lines = table.lines
        for name, values in self._lines.items():
            with source.at("gba", "lines", name):
                if self.register(name) and not 1 <= len(values) <= clock.HEIGHT:
                    fix = f"Give one for each line, up to {clock.HEIGHT}."
                    raise InputError(f"it has {len(values)} values", fix=fix)
        self._plan_palettes()
        self.allocate_actors()
        self._set_up()

    def _saved(self, source: Source) -> gbasim.Machine:
        for key in "layers", "map", "maps":
            if getattr(source.scenario, key):
                cause = "a save state brings its own backgrounds"
                raise source.error((key,), cause, "Leave this out: only actors and text go on top.")
        with source.at("gba", "state"):
            return gbasim.load_state(source.file(str(source.scenario.gba.state)))

    def _plan_palettes(self) -> None:
        world = self.world
        pins: dict[int | None, set[Palette]] = {None: set(), 16: set(), 256: set()}
        for actor in world.actors.declared:
            pins[actor.depth].update(image.palette for image in actor.repertoire())
        self.sprites.palettes.plan(world.sprite_palettes(), shallow=pins[16], deep=pins[256])

    def allocate_actors(self) -> None:
        """Give every declared actor its own tiles. If they do not all fit, they share instead."""
        self.sprites.homes.clear()
        self.sprites.vram.clear()
        housed = True
        for actor in sorted(self.world.actors.declared, key=lambda actor: actor.tile is None):
            with self.world.source.at("actors", actor.name):
                housed &= self.sprites.house(actor, actor.repertoire())
        if not housed:
            self.sprites.evict()

    def _set_up(self) -> None:
        """Load what the first frame needs, so that its V-blank has only its own work."""
        world = self.world
        with world.source.at("actors"), world.notices.held():
            self._show()
            for name, things, figure, limit in world.drops:
                if things == OBJ_TILES and name in world.actors:
                    cause = f"with it there are {figure:,} {things}, and the limit is {limit:,}"
                    fix = "Use fewer or smaller actors, or sheets with colours = 15."
                    raise world.source.error(("actors", name), cause, fix)

    def begin_frame(self) -> None:
        self._end = self.machine.cycle + clock.CYCLES_PER_FRAME

    def frame_end(self) -> int:
        return self._end

    def present(self) -> None:
        self._show()
        for name, values in self._lines.items():
            self.write_lines(name, values)

    def _show(self) -> None:
        world, bus, sprites = self.world, self._bus, self.sprites
        figures, numbers = world.figures(), self.backgrounds.numbers
        sprites.all_mosaic = effects.set_mosaic(bus, world, figures)
        enabled = self.backgrounds.present(bus, sprites.all_mosaic)
        if world.windows:
            windows, sprites.masks = effects.set_windows(bus, world, numbers)
            enabled |= windows
        blends = effects.set_blending(bus, world, numbers, figures)
        effects.set_backdrop(bus, world)
        sprites.present(figures)
        if self.observer:
            self.observer(figures, blends)
        bus.force(reg.DISPCNT, self._dispcnt | enabled | reg.OBJ_ON)

    def picture(self) -> np.ndarray:
        return to_rgb(self.machine.frame)

    def to_machine(self, colour: Colour) -> Colour:
        red, green, blue = snap(np.array(colour)).tolist()
        return red, green, blue

    @property
    def matched_line(self) -> int:
        return self.machine.read(reg.DISPSTAT) >> 8

    def register(self, name: str) -> tuple[int, int] | None:
        """Its address and width."""
        owner, which = parse_register(name)
        if owner != self.name:
            self.ignore(f"writes to the {owner}'s {name}")
            return None
        return _REGISTERS[which] if isinstance(which, str) else (which, 2)

    def check_value(self, name: str, value: int) -> None:
        if register := self.register(name):
            bits = 8 * register[1]
            if not -(1 << bits - 1) <= value < 1 << bits:
                fix = f"Use at most {(1 << bits) - 1:#x}."
                raise InputError(f"{value:#x} does not fit the {bits} bits of {name}", fix=fix)

    def write(self, name: str, value: int, line: int | None = None, cycle: int = 0) -> None:
        if register := self.register(name):
            address, width = register
            delay = 0 if line is None else self.next_time(line, cycle) - self.machine.cycle
            row = delay % clock.CYCLES_PER_FRAME, address, value & (1 << 8 * width) - 1, width
            self.machine.schedule([row])

    def write_lines(self, name: str, values: ArrayLike) -> None:
        if register := self.register(name):
            self.machine.schedule_lines(register[0], values, register[1])

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        of_layer = any(palette is layer.picture.palette for layer in self.world.layers.values())
        (self.backgrounds if of_layer else self.sprites).palettes.recolour(palette, slot, colour)
