"""Which part of a scene owns an address of the GBA, so that its own writes need no labels."""

from functools import cache

from gbasim import registers as reg
from gbasim.oam import TILE_BYTES
from scenarios.backends.gba.scene import GbaScene
from scenarios.debugger.base import Author
from scenarios.debugger.scene.sources import Sources

_SCROLL_BYTES, _AFFINE_BYTES = reg.BG1HOFS - reg.BG0HOFS, reg.BG3PA - reg.BG2PA


class SceneAuthors:
    """For the scene as it stands."""

    def __init__(self, scene: GbaScene, sources: Sources) -> None:
        self._scene, self._part = scene, sources.part
        self.of = cache(self._find)

    def _find(self, address: int) -> Author:
        if address < reg.PALETTE:
            return self._of_register(address)
        if address == reg.PALETTE:
            return self._part("backdrop", "backdrop")
        if address < reg.OBJ_PALETTE:
            return Author("backgrounds' colours")
        if address < reg.VRAM:
            return Author("sprites' colours")
        if address < reg.OAM and (owner := self._of_vram(address)):
            return owner
        return Author("sprites" if address >= reg.OBJ_VRAM else "backgrounds")

    def _of_register(self, address: int) -> Author:
        if address < reg.BG0CNT:
            return Author("scene")
        if address < reg.BG0HOFS:
            return self._of_background((address - reg.BG0CNT) // 2)
        if address < reg.BG2PA:
            return self._of_background((address - reg.BG0HOFS) // _SCROLL_BYTES, scrolls=True)
        if address < reg.WIN0H:
            return self._of_background(2 + (address - reg.BG2PA) // _AFFINE_BYTES)
        if address < reg.MOSAIC:
            return self._part("windows", "windows")
        if address == reg.MOSAIC:
            return Author("mosaic")
        return Author("fade" if self._scene.world.screen.fade or address == reg.BLDY else "opacity")

    def _of_background(self, number: int, scrolls: bool = False) -> Author:
        numbers = self._scene.backgrounds.numbers
        name = next((name for name in numbers if numbers[name] == number), None)
        if name is None:
            return Author("backgrounds")
        if scrolls and name not in self._scene.world.layers:
            return Author("camera")
        return self._of_plane(name)

    def _of_plane(self, name: str) -> Author:
        if name in self._scene.world.layers:
            return self._part(f"layer {name}", "layers", name)
        return self._part("map", "map")

    def _of_vram(self, address: int) -> Author | None:
        backgrounds = self._scene.backgrounds
        for name in backgrounds.shown:
            extents = backgrounds.vram.extents(apart_from=backgrounds.shown.keys() - {name})
            if any(start <= address - reg.VRAM < end for start, end in extents):
                return self._of_plane(name)
        tile = (address - reg.OBJ_VRAM) // TILE_BYTES
        for drawable, held in self._scene.sprites.allocations.items():
            if tile >= held.tile and held.mask >> tile - held.tile & 1:
                is_declared = drawable.name in self._scene.world.source.scenario.actors
                key = ("actors", drawable.name) if is_declared else ()
                return self._part(f"actor {drawable.name}", *key)
        return None
