"""The map as a text background, streamed: a ring of tiles is repainted as the camera moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.tiles import BLOCK, TILE, cut
from scenarios.backends.gba.banks import TileArt
from scenarios.backends.gba.bg_vram import TEXT_TILES, BackgroundData, BgVram
from scenarios.backends.gba.layers import Background, Plane
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.tilemap import TileMap

# Isometric cells share few 8x8 tiles, so each place on the screen gets a tile of its own.
COLUMNS, ROWS = WIDTH // TILE + 1, HEIGHT // TILE + 1
TILE_BYTES = TILE * TILE


class MapPlanes:
    def __init__(self, world: World) -> None:
        self._view = world.view

    def art(self) -> list[TileArt]:
        none = np.zeros((0, TILE, TILE), np.uint8)
        return [TileArt(self._view.palette(each), none, 8) for each in self._view.maps.values()]

    def planes(self) -> list[Plane]:
        view = self._view
        return [Plane("map", view.settings.priority, 0, MapBackground)] if view.map else []


class MapBackground(Background):
    def __init__(self, vram: BgVram, palettes: PaletteRam) -> None:
        self._palettes = palettes
        self._place = vram.allocate(
            "map", COLUMNS * ROWS, TILE_BYTES, 2 * BLOCK * BLOCK, TEXT_TILES
        )
        self.control = self._place.control | reg.BG_256_COLORS
        self._map: TileMap | None = None
        self._version = 0
        self._corner = (0, 0)  # the first column and row of the map's picture that the ring holds

    def present(self, registers: RegisterCache, world: World) -> None:
        tilemap = world.view.require()
        x, y = world.view.camera
        self._scroll(registers, x, y)
        (old_column, old_row), (column, row) = self._corner, (x // TILE, y // TILE)
        damage = tilemap.damage_since(self._version) if tilemap is self._map else None
        if damage == [] and self._corner == (column, row):
            return
        self._map, self._version, self._corner = tilemap, tilemap.version, (column, row)
        right, bottom = column + COLUMNS, row + ROWS
        if damage is None:
            stale = [(column, row, right, bottom)]
        else:
            stale = [
                (column, row, old_column, bottom),
                (old_column + COLUMNS, row, right, bottom),
                (column, row, right, old_row),
                (column, old_row + ROWS, right, bottom),
            ]
            for left, top, width, height in damage:
                edges = left, top, left + width + TILE - 1, top + height + TILE - 1
                stale.append(
                    (edges[0] // TILE, edges[1] // TILE, edges[2] // TILE, edges[3] // TILE)
                )
        for area in stale:
            clipped = *map(max, area[:2], (column, row)), *map(min, area[2:], (right, bottom))
            self._repaint(registers.machine, world, *clipped)
        registers.machine.load(self._place.map_address, self._screen_entries(column, row))

    def data(self, world: World) -> BackgroundData:
        """The ring as it is at the camera's present place."""
        column, row = (pixel // TILE for pixel in world.view.camera)
        tiles = self._paint(world, column, row, column + COLUMNS, row + ROWS)
        ring = np.roll(tiles, (column, row), (0, 1)).tobytes()
        return BackgroundData(self._place, ring, self._screen_entries(column, row), (BLOCK, BLOCK))

    def _screen_entries(self, column: int, row: int) -> bytes:
        columns = column + (np.arange(BLOCK) - column) % BLOCK
        rows = row + (np.arange(BLOCK) - row) % BLOCK
        entries = self._place.first_tile + columns % COLUMNS * ROWS + rows[:, None] % ROWS
        return entries.astype("<u2").tobytes()

    def _paint(self, world: World, left: int, top: int, right: int, bottom: int) -> np.ndarray:
        """These tiles of the map's picture, column by column, as the ring holds them."""
        size = (right - left) * TILE, (bottom - top) * TILE
        pixels = world.view.require().paint(left * TILE, top * TILE, *size)
        return cut(self._palettes.indices(pixels, world.view.palette())).swapaxes(0, 1)

    def _repaint(self, machine: Machine, world: World, *area: int) -> None:
        left, top, right, bottom = area
        if left >= right or top >= bottom:
            return
        before_wrap = (ROWS - top % ROWS) * TILE_BYTES
        for column, tiles in enumerate(self._paint(world, *area), left):
            data = tiles.tobytes()
            start = self._place.tiles_address + column % COLUMNS * ROWS * TILE_BYTES
            machine.load(start + top % ROWS * TILE_BYTES, data[:before_wrap])
            if len(data) > before_wrap:
                machine.load(start, data[before_wrap:])
