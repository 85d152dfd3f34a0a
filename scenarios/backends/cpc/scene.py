"""The CPC's stage. A frame runs from one vertical sync to the next."""

from __future__ import annotations

from collections.abc import Callable
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

import cpcsim
from beamcore.errors import InputError
from cpcsim import hardware as hw
from cpcsim.colours import DEFAULT_BORDER, DEFAULT_INKS, FIRMWARE_RGB, HARDWARE_RGB
from cpcsim.work_clock import WorkClock
from scenarios.backends.base import MachineStage, Timing, gradient, parse_register
from scenarios.backends.cpc import ports
from scenarios.backends.cpc.masked import MaskedPainter, Stamp
from scenarios.backends.cpc.pens import PENS, Pens, choose_inks, ink_of, snap
from scenarios.backends.cpc.project import Project
from scenarios.backends.cpc.scenery import Scenery
from scenarios.backends.cpc.table import SpriteTable
from scenarios.format.reader import Source
from scenarios.world.art import Colour, Palette
from scenarios.world.drawable import UNSCALED, Drawable
from scenarios.world.map_view import Prop
from scenarios.world.world import World

if TYPE_CHECKING:
    from cpcsim import EightBP
    from cpcsim.basic.interpreter import Interpreter

DISPLAY_WIDTH = 640  # in the machine's picture, whose pixels are mode 2's
_PINS = frozenset({"oam", "tile", "depth"})
HBLANK = 48  # the right border has left the picture by this microsecond of a line


class CpcStage(MachineStage):
    name = "CPC"
    beam = Timing(hw.FRAME_CYCLES // hw.LINE_CYCLES, hw.LINE_CYCLES, HBLANK, 1_000_000)
    monitor_size = hw.FRAME_WIDTH // 2, hw.FRAME_HEIGHT
    key_map = MappingProxyType({})
    key_help = MappingProxyType({"Keypad": "f0-f9", "Alt": "copy", "F9": "arrows: joystick"})
    has_joystick = True

    def __init__(self, source: Source) -> None:
        scenario, self._table = source.scenario, source.scenario.cpc
        size = hw.SCREEN_COLUMNS * len(hw.PIXEL_BITS[self._table.mode]), hw.SCREEN_LINES
        self.world = world = World(source, size, self.beam.frame_seconds)
        self.machine = machine = cpcsim.Machine()
        self.write("MODE", self._table.mode)
        machine.step(machine.cycles_to_frame)
        self.processor = WorkClock(machine, instant=self._table.timing == "instant")
        # A BASIC program has the memory and the inks to itself.
        self._for_basic = any(
            file.strip().lower().endswith(".bas") for file in scenario.script_files
        )
        self.pens = self._choose_pens()
        self.painter, self._scenery = MaskedPainter(self.processor), Scenery(world, self.pens)
        #: Whether actors are drawn at whole bytes, as 8BP draws them.
        self.whole_bytes = True
        self.project: Project | None = None
        self.sprite_table: SpriteTable | None = None
        self._library: EightBP | None = None
        #: The Locomotive BASIC that runs here, if one does.
        self.basic: Interpreter | None = None
        #: Given the library, if the stage comes to install it.
        self.on_install: Callable[[EightBP], object] | None = None
        self._frames, self._drawn_at = machine.frames, 0
        self._inks: dict[str, int] = {}
        self._colouring: object = None
        self._sky: np.ndarray | None = None
        if self._table.data is not None and not self._for_basic:
            self._library = self._install()
        elif world.catalogue.sheets and not self._for_basic:
            self.project = Project(world, self.pens)
            machine.load(*self.project.assembly.segments[0])
            self.sprite_table = SpriteTable(machine, self.project, self._table.printing == "8bp")
        if any(it.model_fields_set & _PINS for it in scenario.actors.values()):
            self.ignore("oam, tile and depth")
        if scenario.gba.state is not None:
            self.ignore("save states")
        self._colour()

    def _choose_pens(self) -> Pens:
        world, table = self.world, self._table
        palettes = world.sprite_palettes()
        palettes += [layer.picture.palette for layer in world.layers.values()]
        palettes += map(world.ground.palette, world.ground.maps.values())
        palettes += [label.palette(world.paints) for label in world.texts.values()]
        palettes += [world.inventory.palette] if world.inventory else []
        backdrop, count, idle = world.screen.backdrop, PENS[table.mode], world.idle_palettes()
        if table.inks is not None:
            inks = table.inks
        elif self._for_basic or (table.data is not None and not palettes):
            inks = list(DEFAULT_INKS)
        elif len(backdrop) > 1:  # its pen changes on every line, so the art cannot share it
            inks = [0, *(choose_inks(palettes, count - 1, None, idle) or DEFAULT_INKS[1:])]
            return Pens(table.mode, inks, world.notices, first=1)
        else:
            hidden = world.screen.gradient is None and self._backdrop_is_hidden()
            inks = choose_inks(palettes, count, None if hidden else backdrop[0], idle)
            inks += DEFAULT_INKS[len(inks) :] * (not palettes)
        return Pens(table.mode, inks, world.notices)

    def _backdrop_is_hidden(self) -> bool:
        ground, layers = self.world.ground, self.world.layers.values()
        if ground.map and ground.map.paint(*ground.camera, *self.world.size).all():
            return True
        return any(it.visible and it.repeat and it.picture.pixels.all() for it in layers)

    @property
    def library(self) -> EightBP:
        """8BP, with the scenario's project, or else with its art."""
        if self._library is None:
            self._library = self._install()
        return self._library

    @library.setter
    def library(self, library: EightBP) -> None:
        self._library = library

    def _install(self) -> EightBP:
        table, source = self._table, self.world.source
        with source.at("cpc", "data"):
            path = None if table.data is None else source.file(table.data)
        data = path or (self.project.assembly if self.project else None)
        library = cpcsim.EightBP(self.machine, data, option=table.option, clock=self.processor)
        if self.project:  # installing cleared the table
            self.sprite_table = SpriteTable(self.machine, self.project, table.printing == "8bp")
        if self.on_install:
            self.on_install(library)
        return library

    def script_library(self) -> Any:
        return _QueuingLibrary(self.library)

    @property
    def busy_until(self) -> int:
        return self.processor.time

    def begin_frame(self) -> None:
        self._frames = self.machine.frames

    def frame_end(self) -> int:
        machine = self.machine
        return machine.cycle + (machine.cycles_to_frame if machine.frames == self._frames else 0)

    def present(self) -> None:
        self._colour()
        if self._sky is not None:
            self.write_lines("INK0", self._sky)
        if self._drawn_at > self.machine.cycle:
            return  # still drawing an earlier frame
        processor, before = self.processor, self.processor.time
        instant, processor.instant = processor.instant, processor.instant or self.world.frame == 0
        try:
            self._draw()
        finally:
            processor.instant = instant
        self._drawn_at = processor.time if processor.time != before else 0

    def _draw(self) -> None:
        figures = self.world.figures()
        self._notice_effects(figures)
        stamps = [stamp for figure in figures if (stamp := self._stamp(figure))]
        native = self._table.printing == "8bp" and self.project and self.library
        changed = self.sprite_table is not None and self.sprite_table.fill(stamps)
        if native and self.sprite_table:
            printed = {stamp.figure for stamp in self.sprite_table.stamps}
            stamps = [stamp for stamp in stamps if stamp.figure not in printed]
        changed |= self.painter.draw(stamps, self._scenery.repaint())
        if native and changed:
            self.library.start("PRINTSPALL", 0, 0, 0)

    def _stamp(self, figure: Drawable) -> Stamp | None:
        if figure.picture is None or figure.opacity <= 0:
            return None
        left, top, width, height = figure.rectangle()
        ground, per_byte = self.world.ground, self.pens.per_byte
        if not figure.fixed:
            # Bytes are counted from the map's edge, so that nothing slips as the camera moves.
            left += ground.offset[0] - ground.camera[0] // per_byte * per_byte
            top -= ground.scroll[1]
        column, shift = divmod(left, per_byte)
        shift = shift if isinstance(figure, Prop) or not self.whole_bytes else 0
        left = column * per_byte + shift
        if -width < left < self.world.size[0] and -height < top < hw.SCREEN_LINES:
            stencil = self.pens.stencil(figure.picture, figure.mirror, shift)
            return Stamp(figure, stencil, column, top)
        return None

    def _notice_effects(self, figures: list[Drawable]) -> None:
        world = self.world
        for thing in (*figures, *world.layers.values()):
            if thing.angle or thing.zoom != UNSCALED:
                self.ignore("angle and scale")
            if 0 < thing.opacity < 1:
                self.ignore("opacity")
        if world.windows:
            self.ignore("windows")
        if world.screen.mosaic > 1:
            self.ignore("mosaic")

    def _colour(self) -> None:
        """Set the inks whose value changed, so that a script's own writes last."""
        screen, inks = self.world.screen, self.pens.inks
        colouring = screen.gradient, screen.fade, screen.fade_to, tuple(inks)
        if colouring == self._colouring:
            return
        self._colouring = colouring
        limit, share = 255 * (screen.fade_to == "white"), min(1, max(0, screen.fade))

        def faded(colours: np.ndarray) -> np.ndarray:
            return ink_of(colours + (limit - colours.astype(float)) * share)

        sky = gradient(screen.gradient or (tuple(FIRMWARE_RGB[inks[0]]),), hw.SCREEN_LINES)
        plain = DEFAULT_BORDER if self._for_basic else int(ink_of(screen.backdrop[0]))
        border = plain if self._table.border is None else self._table.border
        colours = np.vstack([snap(sky[:1]), FIRMWARE_RGB[[*inks[1:], border]]])
        names = [*(f"INK{pen}" for pen in range(len(inks))), "BORDER"]
        for name, ink in zip(names, faded(colours).tolist(), strict=True):
            if self._inks.get(name) != ink or (name == "INK0" and self._sky is not None):
                self._inks[name] = ink
                self.write(name, ink)
        self._sky = faded(sky) if len(screen.backdrop) > 1 else None

    def picture(self) -> np.ndarray:
        left, top = self._corner()
        step = 1 if 2 in self.machine.frame_modes else 2
        area = self.machine.frame[top : top + hw.SCREEN_LINES, left : left + DISPLAY_WIDTH : step]
        return HARDWARE_RGB.take(area, axis=0)

    def _corner(self) -> tuple[int, int]:
        """Where the display area starts in the machine's picture, kept within it."""
        left, top = self.machine.frame_origin
        right, bottom = hw.FRAME_WIDTH - DISPLAY_WIDTH, hw.FRAME_HEIGHT - hw.SCREEN_LINES
        return max(0, min(right, left)), max(0, min(bottom, top))

    def monitor(self) -> np.ndarray:
        return HARDWARE_RGB.take(self.machine.frame, axis=0)

    def from_monitor(self, x: float, y: float) -> tuple[int, int]:
        left, top = self._corner()
        return int((2 * x - left) * self.world.size[0] // DISPLAY_WIDTH), int(y) - top

    def to_machine(self, colour: Colour) -> Colour:
        red, green, blue = snap(np.array(colour)).tolist()
        return red, green, blue

    def register(self, name: str) -> str | int | None:
        owner, which = parse_register(name)
        if owner != self.name:
            self.ignore(f"writes to the {owner}'s {name}")
            return None
        return which

    def check_value(self, name: str, value: int) -> None:
        if (which := self.register(name)) is not None:
            ports.rows(which, 0, value)

    def write(self, name: str, value: int, line: int | None = None, cycle: int = 0) -> None:
        if (which := self.register(name)) is not None:
            delay = 0 if line is None else self.next_time(line, cycle) - self.machine.cycle
            self.machine.schedule(ports.rows(which, delay % hw.FRAME_CYCLES, value))
            self.machine.step(0)

    def write_lines(self, name: str, values: ArrayLike) -> None:
        if (which := self.register(name)) is None:
            return
        values = np.asarray(values)
        if values.ndim != 1 or not 1 <= len(values) <= self.beam.lines:
            fix = "Give one for each line, from the display area's first."
            raise InputError(f"the values have the shape {values.shape}", fix=fix)
        first = self.next_time(0, 0) - self.machine.cycle - hw.LINE_CYCLES + HBLANK
        times = np.maximum(0, first + hw.LINE_CYCLES * np.arange(len(values)))
        self.machine.schedule(ports.rows(which, times, values))

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        self.pens.inks[self.pens.table(palette)[slot]] = int(ink_of(colour))
        self._colour()


class _QueuingLibrary:
    """8BP for a script. Time belongs to the runner, so `call` queues and does not step."""

    def __init__(self, library: EightBP) -> None:
        self._library = library
        self.call = library.start

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)
