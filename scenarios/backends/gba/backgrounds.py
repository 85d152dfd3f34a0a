"""Choosing the video mode, and giving a BG and VRAM to each layer and each plane of the map.

While all that is declared fits, hidden layers keep theirs, so that showing one costs nothing.
Otherwise BGs, and if need be VRAM, go to those that show.
"""

import contextlib
import functools
from collections import Counter
from operator import attrgetter

import numpy as np

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from gbasim.tiles import TILE
from scenarios.backends.gba.banks import TileArt
from scenarios.backends.gba.bg_palettes import BanksError, BgPalettes
from scenarios.backends.gba.bg_vram import BgVram
from scenarios.backends.gba.layers import (
    AffineBackground,
    Background,
    BitmapBackground,
    Plane,
    TextBackground,
    text_tiles,
)
from scenarios.backends.gba.map_layer import MapPlanes
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.backends.gba.reserved_sprites import FIRST_BITMAP_MODE
from scenarios.backends.gba.windows import layer_groups
from scenarios.world.art import Colour, Palette
from scenarios.world.scenery import Layer
from scenarios.world.world import World

# Each mode's backgrounds, by kind
MODES: dict[int, dict[str, tuple[int, ...]]] = {
    0: {"text": (0, 1, 2, 3)},
    2: {"affine": (2, 3)},
    1: {"text": (0, 1), "affine": (2,)},
    3: {"bitmap": (2,)},
    4: {"bitmap": (2,)},
    5: {"bitmap": (2,)},
}
_CHOICE = "The GBA shows 4 text layers, or 2 and an affine one, or 2 affine ones, or one bitmap."
_NO_TILES = np.zeros((0, TILE, TILE), np.uint8)
# All of a layer that the backgrounds' order and their BGxCNT depend on
_LAYER_SETTINGS = attrgetter("name", "priority", "order", "visible", "opacity", "mosaic")


class Backgrounds:
    """By name, `numbers` has the BG of each plane that has one, and `shown` those in VRAM."""

    def __init__(self, machine: Machine, world: World) -> None:
        self._machine, self._world = machine, world
        self.vram = BgVram()
        self.shown: dict[str, Background] = {}
        self.numbers: dict[str, int] = {}
        #: The BGs that each name stands for in a window, as bits of WININ.
        self.groups = layer_groups(world, self.numbers)
        self.kinds: dict[str, str] = {}
        self.map_planes = MapPlanes(world)
        self._keys: dict[str, object] = {}  # what each plane in VRAM was built for
        self._arranged: list[tuple] = []
        self._controls: dict[str, int] = {}
        self._settings: object = None  # what the next two were worked out from
        self._visible: list[tuple[Background, int]] = []  # with its BGxCNT, from back to front
        self._enabled = 0
        self._recoloured: dict[tuple[Palette, int], Colour] = {}
        planes = self.front_to_back()
        self.mode, self.kinds = self._first_mode(planes)
        self._art = self._layers_art() + self.map_planes.art()
        self._plan_palettes()
        self._arrange(planes)
        self._use_backdrop_colour()

    def front_to_back(self) -> list[Plane]:
        planes = [
            Plane(
                name,
                layer.priority & 3,
                layer.order,
                functools.partial(self._build_layer, layer),
                self.kinds.get(name, layer.kind),
                layer.visible and layer.opacity > 0,
            )
            for name, layer in self._world.layers.items()
        ]
        planes += self.map_planes.planes()
        return sorted(planes, key=lambda plane: (-plane.priority, plane.order))[::-1]

    def _use_backdrop_colour(self) -> None:
        screen = self._world.screen
        for layer in self._world.layers.values():
            if layer.backdrop and screen.gradient is None:
                screen.backdrop = layer.backdrop

    # The mode and the BGs

    def _first_mode(self, planes: list[Plane]) -> tuple[int, dict[str, str]]:
        """The mode to start in, and the kind that each plane keeps for good."""
        pinned = self._world.source.scenario.gba.mode
        modes = list(MODES) if pinned is None else [pinned]
        found = _fit(planes, modes, pinned is not None)
        if found is None:
            # Each must be of a kind that can show later, in a mode that sprites can stay in.
            usual = next(iter(MODES[modes[0]]))
            planes = [plane._replace(kind=plane.kind or usual) for plane in planes]
            kinds = {plane.name: str(plane.kind) for plane in planes}
            possible = {kind for mode in modes for kind in MODES[mode]}
            stated = set(kinds.values())
            if not stated <= possible or ("bitmap" in stated and len(stated) > 1):
                raise self._too_many(planes)
            modes = [mode for mode in modes if ("bitmap" in MODES[mode]) == ("bitmap" in stated)]
            showing = [plane for plane in planes if plane.visible]
            if (first := _fit(showing, modes, True)) is None:
                raise self._too_many(showing)
            found = first[0], kinds
        layers = self._world.layers.values()
        if found[0] == 3 and pinned is None and not all(it.picture.pixels.all() for it in layers):
            return 4, found[1]
        return found

    def _too_many(self, planes: list[Plane]) -> InputError:
        source = self._world.source
        pinned = source.scenario.gba.mode
        counts = Counter(plane.kind or "text" for plane in planes)
        wanted = " and ".join(f"{count} {kind}" for kind, count in counts.items())
        names = ", ".join(f'"{plane.name}"' for plane in reversed(planes))
        cause = f"{'no mode has' if pinned is None else f'mode {pinned} has not'} {wanted} layers"
        fix = f"{_CHOICE} Hide some of {names}."
        return source.error(("layers",) if pinned is None else ("gba", "mode"), cause, fix)

    def _hand_out(self, planes: list[Plane]) -> None:
        """Give out BGs from front to back: to every plane if there are enough."""
        modes = [self.mode]
        if self._world.source.scenario.gba.mode is None and self.mode < FIRST_BITMAP_MODE:
            modes += [mode for mode in MODES if mode < FIRST_BITMAP_MODE]
        if (found := _fit(planes, modes, True)) is None:
            planes = [plane for plane in planes if plane.visible]
            if (found := _fit(planes, modes, True)) is None:
                raise self._too_many(planes)
        self.mode = found[0]
        free = {kind: list(numbers) for kind, numbers in MODES[self.mode].items()}
        self.numbers.clear()
        self.numbers.update((plane.name, free[str(plane.kind)].pop(0)) for plane in planes)
        for name, layer in self._world.layers.items():
            layer.bg = self.numbers.get(name)
        self.groups = layer_groups(self._world, self.numbers)

    # The palette

    def _layers_art(self) -> list[TileArt]:
        art = []
        for name, layer in self._world.layers.items():
            if self.kinds[name] == "text":
                tiles = text_tiles(layer, self._world.notices)
                art.append(TileArt(layer.picture.palette, tiles, layer.depth))
            elif layer.depth == 4:
                cause = f'a layer of kind "{self.kinds[name]}" cannot have 4 bits a pixel'
                raise self._world.source.error(("layers", name, "depth"), cause, "Leave this out.")
            elif self.mode not in (3, 5):
                art.append(TileArt(layer.picture.palette, _NO_TILES, 8))
        return art

    def _plan_palettes(self) -> None:
        world = self._world
        self.palettes = BgPalettes(self._machine, world.notices, tuple(self._recoloured))
        try:
            self.palettes.plan_tiles(self._art)
        except BanksError as error:
            places: dict[Palette, tuple[str, ...]] = {
                world.view.palette(tilemap): ("map",) if name == "map" else ("maps", name)
                for name, tilemap in world.view.maps.items()
            }
            places |= {it.picture.palette: ("layers", it.name) for it in world.layers.values()}
            raise world.source.blame((*places.get(error.palette, ()), "depth"), error) from None
        for name, layer in world.layers.items():
            marked = layer.marked_4_bit and self.kinds[name] == "text"
            if marked and self.palettes.depth(layer.picture.palette) == 8:
                world.notices.add(f'"{name}" is marked 4-bit, but takes 8 to keep its colours.')

    def has(self, palette: Palette) -> bool:
        layers = self._world.layers.values()
        of_layer = any(palette is layer.picture.palette for layer in layers)
        return of_layer or palette in self.palettes.palettes()

    def recolour(self, palette: Palette, slot: int, colour: Colour) -> None:
        is_new = (palette, slot) not in self._recoloured
        self._recoloured[palette, slot] = colour
        if is_new and self.palettes.shares(palette, slot):
            # Packing merged it with an equal colour, so pack again with the two apart.
            self._pack_again()
        self.palettes.recolour(palette, slot, colour)

    def _pack_again(self) -> None:
        self._plan_palettes()
        self._release(list(self.shown))
        self._arranged, self._settings = [], None
        for (palette, slot), colour in self._recoloured.items():
            self.palettes.recolour(palette, slot, colour)

    # VRAM

    def _build_layer(self, layer: Layer, vram: BgVram, palettes: BgPalettes) -> Background:
        kind = self.kinds[layer.name]
        if kind == "bitmap":
            return BitmapBackground(layer, self.mode, vram, palettes)
        return (TextBackground if kind == "text" else AffineBackground)(layer, vram, palettes)

    def build_alone(self, layer: Layer) -> Background:
        """A layer as it would be in an empty VRAM, with its tiles numbered from 0."""
        with self._world.source.at("layers", layer.name):
            return self._build_layer(layer, BgVram(), self.palettes)

    def _release(self, names: list[str]) -> None:
        for name in names:
            self.vram.release(name)
            del self.shown[name], self._keys[name]

    def _build(self, planes: list[Plane]) -> None:
        """Put these in VRAM, if they are not there. Layers go in the order of their tables."""
        world = self._world
        order = [*world.layers, *(plane.name for plane in self.map_planes.planes())]
        # An affine layer's tiles must be near the start of a block, so those go first.
        for plane in sorted(planes, key=lambda it: (it.kind != "affine", order.index(it.name))):
            name = plane.name
            if name not in self.shown:
                with world.source.at(*(("layers", name) if name in world.layers else ("map",))):
                    self.shown[name] = plane.build(self.vram, self.palettes)
                self._keys[name] = plane.key
                self.shown[name].load(self._machine, world)

    def _fill_vram(self, planes: list[Plane]) -> None:
        layers = self._world.layers
        of_map = {plane.name: plane.key for plane in planes if plane.name not in layers}
        built = {name: key for name, key in self._keys.items() if name not in layers}
        if built != of_map:
            self._release(list(built))
        needed = [plane for plane in planes if plane.visible or plane.name in of_map]
        if not self._arranged:
            with contextlib.suppress(InputError):
                self._build(planes)
                return
            for layer in layers.values():
                self.build_alone(layer)  # refuses now one that could never show
            self._release(list(self.shown))
        # Make room by dropping the hidden layers, and if the gaps do not serve, by starting anew.
        names = {plane.name for plane in needed}
        for keep in set(self.shown), names:
            self._release([name for name in self.shown if name not in keep])
            with contextlib.suppress(InputError):
                self._build(needed)
                return
        self._release(list(self.shown))
        self._build(needed)

    # Each frame

    def _arrange(self, planes: list[Plane]) -> None:
        state = [(plane.name, plane.priority, plane.visible, plane.key) for plane in planes]
        if state == self._arranged:
            return
        planes = [plane._replace(kind=self.kinds.get(plane.name, plane.kind)) for plane in planes]
        self._hand_out(planes)
        self._fill_vram(planes)
        self._arranged, self._controls = state, {}
        behind: tuple[int, int] | None = None
        for plane in reversed(planes):
            if plane.name in self.numbers and plane.name in self.shown:
                background, priority = self.shown[plane.name], plane.priority
                background.number = number = self.numbers[plane.name]
                # At equal priority the lower BG is in front, so this one may need a lower value.
                if behind and (priority, number) > behind:
                    priority = max(0, behind[0] - (number > behind[1]))
                behind = priority, number
                self._controls[plane.name] = background.control | priority

    def controls(self) -> dict[str, int]:
        """The BGxCNT, without mosaic, of each plane that has a BG and VRAM, from back to front."""
        return self._controls

    def present(self, registers: RegisterCache, all_mosaic: bool) -> int:
        """Set the backgrounds' registers, and return DISPCNT's bits for the visible ones."""
        world = self._world
        layers = map(_LAYER_SETTINGS, world.layers.values())
        if (settings := (all_mosaic, self.map_planes.planes(), *layers)) != self._settings:
            self._find_visible(all_mosaic)
            self._settings = settings
        for background, control in self._visible:
            registers.set(reg.BG0CNT + 2 * background.number, control)
            background.present(registers, world)
        if outgrown := self.palettes.outgrown:
            # A map has come to show a tile that fits no bank, so it goes to 8 bits a pixel.
            self._art = [it._replace(depth=8) if it.palette in outgrown else it for it in self._art]
            self._pack_again()
            return self.present(registers, all_mosaic)
        return self._enabled

    def _find_visible(self, all_mosaic: bool) -> None:
        planes = self.front_to_back()
        self._arrange(planes)
        self._visible, self._enabled = [], 0
        for plane in reversed(planes):
            if plane.visible:
                layer, background = self._world.layers.get(plane.name), self.shown[plane.name]
                mosaic = reg.BG_MOSAIC if all_mosaic or (layer and layer.mosaic) else 0
                self._visible.append((background, self._controls[plane.name] | mosaic))
                self._enabled |= reg.BG0_ON << background.number


def _fit(planes: list[Plane], modes: list[int], pinned: bool) -> tuple[int, dict[str, str]] | None:
    """The first of these modes that has a BG for each plane, and each plane's kind in it."""
    for mode in modes:
        free = Counter({kind: len(numbers) for kind, numbers in MODES[mode].items()})
        free.subtract(plane.kind for plane in planes if plane.kind)
        kinds = {}
        for plane in planes:
            # A layer of no stated kind takes any spare one, but a bitmap only in a set mode.
            spare = [each for each in free if free[each] > 0 and (each != "bitmap" or pinned)]
            kinds[plane.name] = plane.kind or (spare[0] if spare else "text")
            free[kinds[plane.name]] -= not plane.kind
        wasteful = mode == 2 and not pinned and any(plane.kind is None for plane in planes)
        if min(free.values()) >= 0 and not wasteful:
            return mode, kinds
    return None
