"""What each layer, map and sheet takes of VRAM and of the palettes, at its most during a run."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from gbasim import registers as reg
from gbasim.oam import TILE_BYTES
from scenarios.backends.budget import AssetUsage
from scenarios.backends.gba.palettes import BANK, PaletteRam
from scenarios.backends.gba.scene import GbaScene
from scenarios.world.art import Palette

DIRECT_COLOUR_BITS = 16


class AssetLog:
    def __init__(self, scene: GbaScene) -> None:
        self._scene = scene
        self._peaks: dict[tuple[str, str], AssetUsage] = {}

    def usage(self) -> list[AssetUsage]:
        """Backgrounds and then sprites, each with the largest first."""
        return sorted(self._peaks.values(), key=lambda it: (it.kind == "sprite", -it.bytes))

    def note_backgrounds(self) -> None:
        world, backgrounds = self._scene.world, self._scene.backgrounds
        for name, (tiles, maps) in backgrounds.vram.by_owner().items():
            layer = world.layers.get(name)
            kind = "layer" if layer else "map"
            if not self._is_peak(kind, name, tiles + maps):
                continue
            if backgrounds.mode in (3, 5):
                usage = AssetUsage(name, kind, DIRECT_COLOUR_BITS, tiles, maps, 0, ())
            else:
                palette = layer.picture.palette if layer else world.view.palette()
                wide = backgrounds.shown[name].control & reg.BG_256_COLORS
                depth = 8 if wide or backgrounds.kinds.get(name) == "bitmap" else 4
                slots = _slots(backgrounds.palettes, palette)
                usage = AssetUsage(name, kind, depth, tiles, maps, *slots)
            self._peaks[kind, name] = usage

    def note_sprites(self, sprites: Iterable[tuple[int, int, int]]) -> None:
        """Each sprite on the screen is its OAM entry, a bit mask of its tiles, and its depth."""
        owners = self._scene.sprites.owners
        masks: dict[str, int] = defaultdict(int)
        art: dict[str, tuple[Palette, int]] = {}
        for entry, tiles, depth in sprites:
            if entry < len(owners) and (owner := owners[entry]) and (picture := owner.picture):
                name = picture.sheet or picture.palette.name
                masks[name] |= tiles
                art[name] = picture.palette, depth
        for name, (palette, depth) in art.items():
            size = masks[name].bit_count() * TILE_BYTES
            if self._is_peak("sprite", name, size):
                slots = _slots(self._scene.sprites.palettes, palette)
                self._peaks["sprite", name] = AssetUsage(name, "sprite", depth, size, 0, *slots)

    def _is_peak(self, kind: str, name: str, size: int) -> bool:
        return (kind, name) not in self._peaks or size > self._peaks[kind, name].bytes


def _slots(ram: PaletteRam, palette: Palette) -> tuple[int, tuple[int, ...]]:
    """How many slots a palette has, and the banks that they are in."""
    slots = ram.slots_of(palette) if palette in ram.palettes() else np.zeros(0, int)
    return len(slots), tuple(np.unique(slots // BANK).tolist())
