"""Choosing the video mode, and giving each layer and the map a background."""

from collections import Counter

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from scenarios.backends.gba.bg_vram import BgVram
from scenarios.backends.gba.layers import (
    AffineBackground,
    Background,
    BitmapBackground,
    TextBackground,
)
from scenarios.backends.gba.map_layer import MapBackground
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.backends.gba.register_cache import RegisterCache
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


class Backgrounds:
    """`numbers` is each layer's BG, by name; the map, which is a text layer, is "map"."""

    def __init__(self, machine: Machine, world: World) -> None:
        self._world = world
        self.vram = BgVram()
        self.palettes = PaletteRam(machine, reg.PALETTE, world.notices)
        self.shown: dict[str, Background] = {}
        self.numbers: dict[str, int] = {}
        layers = self._front_to_back()
        self.mode, kinds = self._choose_mode(layers)
        self._free = {kind: list(numbers) for kind, numbers in MODES[self.mode].items()}
        direct = self.mode in (3, 5)
        palettes = [] if direct else [layer.picture.palette for layer in world.layers.values()]
        maps = [world.view.palette(tilemap) for tilemap in world.view.maps.values()]
        self.palettes.plan(palettes + maps)
        for name in layers:
            self.numbers[name] = self._free[kinds[name]].pop(0)
        # An affine layer's tiles must be near the start of a block, so those go first.
        for name in sorted(world.layers, key=lambda name: kinds[name] != "affine"):
            with world.source.at("layers", name):
                self.shown[name] = self._build(world.layers[name], kinds[name])
            self.shown[name].data(world).load(machine)

    def _front_to_back(self) -> list[str]:
        world = self._world
        depths = {name: (-layer.priority, layer.order) for name, layer in world.layers.items()}
        if world.view.map:
            depths["map"] = -world.view.settings.priority, 0
        return sorted(depths, key=depths.__getitem__)[::-1]

    def _choose_mode(self, names: list[str]) -> tuple[int, dict[str, str]]:
        world = self._world
        pinned = world.source.scenario.gba.mode
        stated = {name: world.layers[name].kind if name != "map" else "text" for name in names}
        for mode in MODES if pinned is None else [pinned]:
            free = Counter({kind: len(numbers) for kind, numbers in MODES[mode].items()})
            free.subtract(kind for kind in stated.values() if kind)
            kinds = {}
            for name, kind in stated.items():
                # A layer of no stated kind takes any spare one, but a bitmap only in a set mode.
                spare = [each for each in free if free[each] > 0 and (each != "bitmap" or pinned)]
                kinds[name] = kind or (spare[0] if spare else "text")
                free[kinds[name]] -= not kind
            wasteful = mode == 2 and pinned is None and None in stated.values()
            if min(free.values()) >= 0 and not wasteful:
                if mode == 3 and pinned is None and not world.layers[names[0]].picture.pixels.all():
                    return 4, kinds
                return mode, kinds
        counts = Counter(kind or "text" for kind in stated.values())
        wanted = " and ".join(f"{count} {kind}" for kind, count in counts.items())
        cause = f"{'no mode has' if pinned is None else f'mode {pinned} has not'} {wanted} layers"
        raise world.source.error(("layers",) if pinned is None else ("gba", "mode"), cause, _CHOICE)

    def _build(self, layer: Layer, kind: str) -> Background:
        layer.bg = self.numbers[layer.name]
        if kind == "bitmap":
            return BitmapBackground(layer, self.mode, self.vram, self.palettes)
        background = TextBackground if kind == "text" else AffineBackground
        return background(layer, layer.bg, self.vram, self.palettes)

    def _add_map(self) -> None:
        if "map" not in self.numbers:  # a script made it
            if not self._free.get("text"):
                raise InputError("no text layer is left for the map", fix=_CHOICE)
            self.numbers["map"] = self._free["text"].pop(0)
        with self._world.source.at("map"):
            self.shown["map"] = MapBackground(self.numbers["map"], self.vram, self.palettes)

    def controls(self) -> dict[str, int]:
        """Each background's BGxCNT, without mosaic, from back to front."""
        world, controls = self._world, {}
        behind: tuple[int, int] | None = None
        for name in reversed(self._front_to_back()) if self.shown else ():
            layer, background = world.layers.get(name), self.shown[name]
            priority = layer.priority & 3 if layer else world.view.settings.priority
            # At equal priority the lower BG is in front, so this one may need a lower value.
            if behind and (priority, background.number) > behind:
                priority = max(0, behind[0] - (background.number > behind[1]))
            behind = priority, background.number
            controls[name] = background.control | priority
        return controls

    def present(self, registers: RegisterCache, all_mosaic: bool) -> int:
        """Set the backgrounds' registers, and return DISPCNT's bits for the visible ones."""
        world, enabled = self._world, 0
        if world.view.map and "map" not in self.shown:
            self._add_map()
        for name, control in self.controls().items():
            layer, background = world.layers.get(name), self.shown[name]
            if layer is None or (layer.visible and layer.opacity > 0):
                mosaic = reg.BG_MOSAIC if all_mosaic or (layer and layer.mosaic) else 0
                registers.set(reg.BG0CNT + 2 * background.number, control | mosaic)
                background.present(registers, world)
                enabled |= reg.BG0_ON << background.number
        return enabled
