"""The `stage` that a Python script's `play` is given."""

from __future__ import annotations

from collections.abc import Callable
from operator import index
from typing import TYPE_CHECKING, Any, NamedTuple

from numpy.typing import ArrayLike

from beamcore.errors import InputError
from scenarios.format.scene import TextTable
from scenarios.format.values import parse_colour
from scenarios.world.actors import Actor
from scenarios.world.catalogue import look_up
from scenarios.world.text import PROMPT_LENGTH, Label, Prompt
from scenarios.world.triggers import Trigger, entering

if TYPE_CHECKING:
    from scenarios.backends.base import Backend, MachineScene
    from scenarios.maps.grid import Cell
    from scenarios.maps.tilemap import TileMap
    from scenarios.world.geometry import Point


class Wait(NamedTuple):
    """What a script yields: a machine cycle, or else a number of frames."""

    cycle: int | None = None
    frames: int = 1


class BaseStage:
    """What every script has: the input, the machine, and ways to wait."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.machine: Any = backend.machine
        self.width, self.height = backend.size
        self.random, self.keys = backend.context.random, backend.context.keys

    @property
    def frame(self) -> int:
        """The number of the frame being made."""
        return self._backend.context.frame

    # Waits

    def frames(self, count: int) -> Wait:
        """Yield this to go on `count` frames later."""
        return Wait(frames=_at_least(1, count, "frames"))

    def cycles(self, count: int) -> Wait:
        """Yield this to go on so many machine cycles later."""
        return Wait(self.machine.cycle + _at_least(0, count, "cycles"))

    def line(self, line: int, cycle: int = 0) -> Wait:
        """Yield this to go on when the beam next reaches a line, or a cycle within it."""
        return Wait(self._backend.next_time(index(line), index(cycle)))

    def hblank(self, line: int | None = None) -> Wait:
        """Yield this to go on as the next H-blank begins, or the one that ends `line`."""
        timing = self._backend.timing
        if line is None:
            line = (self.machine.line + (self._backend.dot >= timing.hblank)) % timing.lines
        return self.line(line, timing.hblank)

    def vblank(self) -> Wait:
        """Yield this to go on in the next vertical blank, as a bare `yield` does."""
        return Wait()

    def vcount(self) -> Wait:
        """Yield this to go on at the line that the GBA's DISPSTAT is set to match."""
        return self.line(self._backend.matched_line)

    # The hardware

    def write(self, register: str, value: int) -> None:
        """Write to a register, by its name or address, in this cycle."""
        self._backend.write(register, index(value))

    def write_lines(self, register: str, values: ArrayLike) -> None:
        """Queue a value for each line of the coming picture; a row, for consecutive registers."""
        self._backend.write_lines(register, values)


class Stage(BaseStage):
    """The scene, the input and the machine, as a script sees them."""

    def __init__(self, scene: MachineScene, triggers: list[Trigger]) -> None:
        super().__init__(scene.backend)
        self._scene = scene
        self._world = world = scene.world
        self.actors = world.actors
        self.layers, self.windows, self.texts = world.layers, world.windows, world.texts
        self.screen = world.screen
        self.inventory = world.inventory
        self.maps = world.view.maps
        self._triggers = triggers  # the script polls them in each frame

    def spawn(self, what: str, at: Point | None = None, name: str | None = None) -> Actor:
        """A new actor, centred on `at`, from a template, an animation or an image."""
        return self.actors.spawn(what, at, name)

    def say(self, name: str, text: str, **settings: Any) -> Label:
        """Show text under a name. `settings` are keys of a `[texts]` table."""
        table = TextTable(**settings)
        font = self._world.font(table.font)
        if name not in self.texts:
            self.texts[name] = Label(name, table, font)
        label = self.texts[name]
        label.say, label.visible = text, True
        for key in settings:
            setattr(label, key, font if key == "font" else getattr(table, key))
        return label

    def prompt(self, name: str, limit: int = PROMPT_LENGTH) -> Prompt:
        """Read a line typed after a text. Watch the result's `done`, `cancelled` and `text`."""
        self._world.prompt = Prompt(look_up("text", name, self.texts), limit)
        return self._world.prompt

    def recolour(self, art: str, slot: int, colour: Any) -> None:
        """Change one colour of a sheet, a layer or "map" in the machine's palette, at once."""
        palettes = {name: layer.picture.palette for name, layer in self.layers.items()}
        view = self._world.view
        if view.map:
            palettes["map"] = view.palette()
        palette = look_up("sheet or layer", art, self._world.catalogue.palettes | palettes)
        if not (0 < slot < len(palette.uses) and palette.uses[slot]):
            used = ", ".join(map(str, palette.uses.nonzero()[0][:16]))
            raise InputError(f'"{art}" does not use slot {slot}', fix=f"It uses {used}.")
        self._scene.recolour(palette, slot, parse_colour(colour))
        if view.map and art == "map":
            for own, own_slot in view.prop_maker().recolour(slot, parse_colour(colour)):
                self._scene.recolour(own, own_slot, parse_colour(colour))

    # The map

    @property
    def map(self) -> TileMap | None:
        """The map that shows. Set it to a map's name, or to a `TileMap`."""
        return self._world.view.map

    @map.setter
    def map(self, which: str | TileMap) -> None:
        self._world.view.show(which)
        self._world.actors.place_anew()

    def new_map(
        self, name: str, size: tuple[int, int], sheet: str, tile: tuple[int, int] = (64, 32)
    ) -> TileMap:
        """An empty isometric map of `size` cells, with a sheet's images as its textures."""
        from scenarios.maps.tilemap import TileMap

        textures = look_up("sheet", sheet, self._world.catalogue.sheets)
        self.maps[name] = TileMap(name, size, tile, textures=textures)
        return self.maps[name]

    @property
    def map_offset(self) -> tuple[int, int]:
        """From an actor's coordinates to the map's pixels."""
        return self._world.view.offset

    @property
    def camera(self) -> tuple[int, int]:
        """The screen's top left, in Tiled's picture of the map if there is one."""
        return self._world.view.camera

    @camera.setter
    def camera(self, point: Point) -> None:
        self._world.view.camera = point

    def follow(self, actor: Actor | str | None) -> None:
        """Keep the camera on an actor."""
        self._world.view.follow = actor.name if isinstance(actor, Actor) else actor

    def to_world(self, point: Point) -> Point:
        """Where a point of the screen, such as a click, is among the actors."""
        return self._world.view.to_world(point)

    def cell_at(self, point: Point) -> Cell:
        """The cell under a point of the screen."""
        return self._world.view.cell_at(self.to_world(point))

    def on_enter(self, who: str, where: Cell | str, react: Callable[[Actor], object]) -> None:
        """Call `react(actor)` each time one of a name or type comes onto a cell or map object."""
        meeting = entering(self._world, where)
        self._triggers.append(Trigger(self._world, who, meeting, lambda actor, _: react(actor)))

    @property
    def lib(self) -> Any:
        """The CPC's 8BP library. Its `call` takes effect over the time that the command costs."""
        return self._scene.script_library()


def _at_least(least: int, count: int, what: str) -> int:
    if index(count) < least:
        raise InputError(f"cannot wait for {count} {what}", fix=f"Wait for {least} or more.")
    return index(count)
