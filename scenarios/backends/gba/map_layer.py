"""A map as text backgrounds, whose screen entries stream in at the edges as the camera moves."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ENTRIES
from gbasim.tiles import BLOCK, TILE, pack
from scenarios.backends.gba.banks import TileArt
from scenarios.backends.gba.bg_palettes import BgPalettes
from scenarios.backends.gba.bg_vram import BG_VRAM_BYTES, TEXT_TILES, BgAllocation, BgVram
from scenarios.backends.gba.layers import Background, Plane
from scenarios.backends.gba.map_tiles import FLIP_BITS, NUMBER_SHIFT, PlaneTiles
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.format.scene import DEPTH_BITS
from scenarios.world.art import Palette
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.animation import Phase
    from scenarios.maps.planes import Plane as MapPlane
    from scenarios.maps.tilemap import TileMap

COLUMNS, ROWS = WIDTH // TILE + 1, HEIGHT // TILE + 1  # of the tiles that the screen can touch
MAP_BYTES = 2 * BLOCK * BLOCK
SPARE_TILES = 32  # for the cells that a script changes
_SPLIT_ABOVE_BYTES = 8192
_ABSENT = -1
_WRAPPED = np.arange(2 * BLOCK) % BLOCK


class MapPlanes:
    """The backgrounds that a world's maps need."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tiles: dict[TileMap, tuple[tuple[MapPlane, ...], list[PlaneTiles]]] = {}
        self._planes: list[Plane] = []
        self._built: dict[str, MapBackground] = {}
        self._key: object = None
        self._regrowths = 0
        self._max_planes = _free_backgrounds(world)
        world.view.set_limits(self._max_planes, ENTRIES)

    def art(self) -> list[TileArt]:
        """The tiles of all the declared maps, with those of textures that are kept for later."""
        view, found = self._world.view, []
        for name, tilemap in view.maps.items():
            depth = DEPTH_BITS.get(view.tables[name].depth) if name in view.tables else None
            frames = [
                _swatch(tile.frames)[None]
                for plane in self.tiles_of(tilemap)
                for tile in plane.tiles
            ]
            if self._world.source.scenario.script_files or not all(
                plane.is_complete for plane in self.tiles_of(tilemap)
            ):
                frames += self.tiles_of(tilemap)[0].texture_tiles()
            found.append(TileArt(view.palette(tilemap), np.concatenate(frames), depth))
        return found

    def tiles_of(self, tilemap: TileMap) -> list[PlaneTiles]:
        """A map's backgrounds, from back to front."""
        arranged = self._world.view.planes(tilemap)
        if tilemap not in self._tiles or self._tiles[tilemap][0] != arranged:
            found = [self._surveyed(tilemap, plane) for plane in arranged]
            for index in reversed(range(len(found))):
                if len(found) < self._max_planes and tilemap.grid.orientation == "orthogonal":
                    found[index : index + 1] = self._split_if_smaller(found[index])
            self._tiles[tilemap] = arranged, found
        return self._tiles[tilemap][1]

    def planes(self) -> list[Plane]:
        """Those of the map that shows. Each frame calls it, to find the tiles in view."""
        view = self._world.view
        if view.map is None:
            return []
        tiles, palette = self.tiles_of(view.map), view.palette()
        if self._key == (tiles, palette, self._regrowths):
            for background in self._built.values():
                if not background.look(self._world):
                    self._regrowths += 1
                    break
        key = tiles, palette, self._regrowths
        if key != self._key:
            self._key, self._built = key, {}
            self._planes = [self._plane(tiles, index, key) for index in range(len(tiles))]
        return self._planes

    def _plane(self, tiles: list[PlaneTiles], index: int, key: object) -> Plane:
        name = plane_name(index)
        build = partial(self._build, name, tiles[index], tiles[index + 1 :])
        if tiles[index].plane.overhead:
            return Plane(name, 0, 0, build, key=key)
        view = self._world.view
        return Plane(name, max(view.settings.priority, int(view.has_overhead)), 0, build, key=key)

    def _build(
        self,
        name: str,
        tiles: PlaneTiles,
        later: list[PlaneTiles],
        vram: BgVram,
        palettes: BgPalettes,
    ) -> MapBackground:
        self._built[name] = MapBackground(name, tiles, later, self._world, vram, palettes)
        return self._built[name]

    def _surveyed(self, tilemap: TileMap, plane: MapPlane) -> PlaneTiles:
        tiles = PlaneTiles(tilemap, plane)
        # A script may make maps by the hundred, so those are painted only as they come into view.
        if tilemap in self._world.view.maps.values() and tilemap not in self._tiles:
            tiles.survey()
        return tiles

    def _split_if_smaller(self, whole: PlaneTiles) -> list[PlaneTiles]:
        """Layers that show through each other make many tiles, which a spare background saves."""
        plane, best = whole.plane, [whole]
        if plane.objects or whole.least_bytes() <= _SPLIT_ABOVE_BYTES:
            return best
        for at in range(1, min(len(plane.layers), 4)):
            back = replace(plane, layers=plane.layers[:at])
            front = replace(plane, layers=plane.layers[at:])
            parts = [self._surveyed(whole.tilemap, part) for part in (back, front)]
            best = min(best, parts, key=lambda each: sum(p.least_bytes() + MAP_BYTES for p in each))
        return best


class MapBackground(Background):
    """One plane. If VRAM cannot hold all its tiles, those out of view make way for new ones."""

    def __init__(
        self,
        name: str,
        tiles: PlaneTiles,
        later: list[PlaneTiles],
        world: World,
        vram: BgVram,
        palettes: BgPalettes,
    ) -> None:
        self.tiles, self._palettes, self._palette = tiles, palettes, world.view.palette()
        self.depth = palettes.depth(self._palette)
        self._tile_bytes = TILE * self.depth
        self._seen: tuple[int, int, int] | None = None  # the first column and row, and the version
        self.capacity = 0
        self.look(world)
        self.allocation = self._allocate(name, later, world, vram)
        self.control = self.allocation.control | (reg.BG_256_COLORS if self.depth == 8 else 0)
        self._encoded: dict[int, tuple[list[bytes], int]] = {}
        self._slots: dict[int, int] = {}  # by tile, from the longest out of view
        self._entries = np.zeros(0, np.int64)  # by tile, without flips
        self._frames: dict[int, int] = {}  # what VRAM holds of each animated tile
        self._screen = np.full(BLOCK * BLOCK, _ABSENT)
        self._phase: Phase | None = None

    def look(self, world: World) -> bool:
        """Find the tiles in view. False if there are more than it has room for."""
        tilemap = self.tiles.tilemap
        self._camera = self.tiles.plane.camera(tilemap, world.view.camera, world.size)
        seen = self._camera[0] // TILE, self._camera[1] // TILE, tilemap.version
        if seen != self._seen:
            self._seen, self._is_stale = seen, True
            self._window = self.tiles.references((*seen[:2], COLUMNS, ROWS))
            self._numbers = self._window >> NUMBER_SHIFT
            self._in_view: list[int] = np.bincount(self._numbers.ravel()).nonzero()[0].tolist()
        return len(self._in_view) <= self.capacity

    def present(self, registers: RegisterCache, world: World) -> None:
        self._scroll(registers, *self._camera)
        phase = self.tiles.tilemap.phase
        if self._is_stale:
            self._load_tiles(registers.machine, phase)
            self._load_entries(registers.machine)
        if self._frames and (self._is_stale or phase != self._phase):
            for number in self._frames.keys() & self._in_view:
                if self.tiles.tiles[number].frame(phase) != self._frames[number]:
                    self._load_tile(registers.machine, number, phase)
        self._is_stale, self._phase = False, phase

    def _allocate(
        self, name: str, later: list[PlaneTiles], world: World, vram: BgVram
    ) -> BgAllocation:
        count, least = len(self.tiles.tiles), len(self._in_view)
        spare = 0
        if not self.tiles.is_complete:
            spare = max(count, 4 * SPARE_TILES)
        elif world.source.scenario.script_files:
            spare = SPARE_TILES
        room = (BG_VRAM_BYTES - vram.used - MAP_BYTES * (1 + len(later))) // self._tile_bytes
        needs = [min(len(each.tiles), COLUMNS * ROWS) for each in (self.tiles, *later)]
        room = min(TEXT_TILES, max(room - sum(needs[1:]), room * needs[0] // sum(needs)))
        wanted = (
            count + spare
            if count <= room and self.tiles.is_complete
            else min(count + spare, COLUMNS * ROWS)
        )
        self.capacity = max(least, min(room, wanted))
        while True:
            added = max(0, self.capacity - count) + 1  # with the blank one
            try:
                return vram.allocate(
                    name, self.capacity, self._tile_bytes, MAP_BYTES, TEXT_TILES, added
                )
            except InputError:  # the free space may be in pieces
                if self.capacity == least:
                    raise
                self.capacity = max(least, self.capacity - SPARE_TILES // 2)

    def _load_tiles(self, machine: Machine, phase: Phase) -> None:
        count, slots = len(self.tiles.tiles), self._slots
        if len(slots) == count:
            return
        if count > len(self._entries):
            self._entries = np.append(self._entries, np.zeros(count, np.int64))
        wanted = range(count) if not slots and count <= self.capacity else self._in_view
        missing = [number for number in wanted if number not in slots]
        if count > self.capacity:
            slots.update({number: slots.pop(number) for number in wanted if number in slots})
        if new := [number for number in missing if number not in self._encoded]:
            tiles = [self.tiles.tiles[number].frames for number in new]
            encoded = encode(tiles, self._palette, self._palettes)
            self._encoded.update(zip(new, encoded, strict=True))
        for number in missing:
            slot = len(slots)
            if slot == self.capacity:
                oldest = next(iter(slots))
                slot = slots.pop(oldest)
                self._frames.pop(oldest, None)
            slots[number] = slot
            bank = self._encoded[number][1] << reg.MAP_PALETTE_SHIFT
            self._entries[number] = self.allocation.first_tile + slot | bank
            self._load_tile(machine, number, phase)

    def _load_tile(self, machine: Machine, number: int, phase: Phase) -> None:
        tile = self.tiles.tiles[number]
        frame = tile.frame(phase)
        if tile.clocks:
            self._frames[number] = frame
        address = self.allocation.tiles_address + self._slots[number] * self._tile_bytes
        machine.load(address, self._encoded[number][0][frame])

    def _load_entries(self, machine: Machine) -> None:
        """Copy each run of screen entries that differ from those in VRAM."""
        column, row = (pixel // TILE % BLOCK for pixel in self._camera)
        places = BLOCK * _WRAPPED[row : row + ROWS, None] + _WRAPPED[column : column + COLUMNS]
        screen = self._screen.copy()
        screen[places] = self._entries[self._numbers] | self._window & FLIP_BITS
        changed = np.zeros(len(screen) + 2, bool)  # with one more at each end
        changed[1:-1] = screen != self._screen
        edges = 2 * (changed[1:] != changed[:-1]).nonzero()[0]
        starts, ends = edges[::2], edges[1::2]
        runs = np.array([starts, starts, ends - starts]).T
        machine.load_blocks(self.allocation.map_address, screen.astype("<u2").view(np.uint8), runs)
        self._screen = screen


def encode(
    tiles: list[np.ndarray], palette: Palette, palettes: BgPalettes
) -> list[tuple[list[bytes], int]]:
    """The bytes of each frame of each tile, and the bank that its frames share."""
    if palettes.depth(palette) == 8:
        pixels, _ = palettes.encode(np.concatenate(tiles), palette)
        starts = np.cumsum([len(frames) for frames in tiles[:-1]], dtype=int)
        return [([pack(each, 256) for each in frames], 0) for frames in np.split(pixels, starts)]
    swatches = np.array([_swatch(frames) for frames in tiles])
    values = np.zeros(len(palette.colours), np.uint8)
    encoded = []
    for frames, swatch, own, bank in zip(
        tiles, swatches, *palettes.encode(swatches, palette), strict=True
    ):
        values[swatch] = own
        encoded.append(([pack(values[frame], 16) for frame in frames], int(bank)))
    return encoded


def _free_backgrounds(world: World) -> int:
    """The text BGs that the picture layers leave. Hidden ones keep theirs, if all can have one."""
    declared = list(world.layers.values())
    for layers in declared, [layer for layer in declared if layer.visible]:
        has_affine = any(layer.kind == "affine" for layer in layers)
        total = 3 if has_affine or world.source.scenario.gba.mode == 1 else 4
        if len(layers) < total:
            return total - len(layers)
    return 1


def _swatch(frames: np.ndarray) -> np.ndarray:
    """One tile with the colours of all these frames, which must be in one bank."""
    return frames[0] if len(frames) == 1 else np.resize(np.unique(frames), (TILE, TILE))


def plane_name(index: int) -> str:
    return "map" if index == 0 else f"map:{index + 1}"
