"""The GBA's video memory as pictures: its tiles, its backgrounds and its sprites."""

from typing import Any, NamedTuple

import numpy as np

from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.debug.describe import BACKGROUNDS, Sprite, describe_registers, describe_sprites
from gbasim.oam import TILE_BYTES
from gbasim.tiles import BLOCK, TILE, to_rgb
from scenarios.backends.inspection import Chart, Section, rgba, tiled

OBJ_START, OBJ_TILES, OBJ_COLOURS = reg.OBJ_VRAM - reg.VRAM, 1024, 256
ACROSS, ACROSS_2D = 16, 32  # tiles in a row of the view, and of 2D mapping
SECOND_PAGE = 0xA000
UNUSED_GREYS = np.linspace(24, 130, 16).astype(np.uint8)
# By mode, what each background is: text, affine, bitmap or missing.
_KINDS = ("tttt", "tta-", "--aa", "--b-", "--b-", "--b-", "----", "----")


class _Background(NamedTuple):
    name: str
    entries: np.ndarray  # in a text map's format, (rows, columns)
    tiles: np.ndarray  # colour numbers, (1024, 8, 8)
    is_8bpp: bool
    text: bool


class Vram:
    """A copy of video memory as it is now. `names` has the scenario's name for each background."""

    def __init__(self, machine: Machine, names: dict[str, str]) -> None:
        self.names = names
        self._io: dict[str, Any] = {io.name: io.fields for io in describe_registers(machine)}
        self._display = self._io["DISPCNT"]
        self._bytes = np.frombuffer(machine.peek(reg.VRAM, reg.VRAM_SIZE), np.uint8)
        self.colours = np.frombuffer(machine.peek(reg.PALETTE, reg.PALETTE_SIZE), "<u2") & 0x7FFF
        self._rgb = to_rgb(self.colours)
        self.sprites = [sprite for sprite in describe_sprites(machine) if not sprite.hidden]
        kinds = zip(BACKGROUNDS, _KINDS[self._display["mode"]], strict=True)
        self._kinds = {name: kind for name, kind in kinds if kind != "-" and self._display[name]}

    def tiles(self) -> list[Section]:
        charts = [self._used_tiles(self._background(n)) for n, k in self._kinds.items() if k != "b"]
        return [self._sprite_tiles(), *charts]

    def maps(self) -> list[Section]:
        charts: list[Section] = [
            self._bitmap() if kind == "b" else self._map(self._background(name))
            for name, kind in self._kinds.items()
        ]
        return charts or ["No background is switched on."]

    def sprite(self, sprite: Sprite) -> np.ndarray:
        """A sprite's picture, unflipped."""
        is_8bpp = sprite.palette is None
        numbers = self._tile_numbers(sprite)
        offsets = OBJ_START + numbers.ravel() * TILE_BYTES
        pixels = tiled(self._unpack(offsets, is_8bpp, reg.VRAM_SIZE), numbers.shape[1])
        return rgba(self._rgb[OBJ_COLOURS + 16 * (sprite.palette or 0) + pixels], pixels > 0)

    def _tile_numbers(self, sprite: Sprite) -> np.ndarray:
        step = 2 if sprite.palette is None else 1
        rows, columns = np.ogrid[: sprite.height // TILE, : sprite.width // TILE]
        linear = self._display["sprite mapping"] == "1D"
        first = sprite.tile if linear else sprite.tile & -step
        return (
            first + rows * (columns.size * step if linear else ACROSS_2D) + columns * step
        ) % OBJ_TILES

    def _unpack(self, offsets: np.ndarray, is_8bpp: bool, end: int) -> np.ndarray:
        """The tiles at these offsets, as (n, 8, 8). Nothing is read from `end` on."""
        at = offsets[:, None] + np.arange(TILE_BYTES << is_8bpp)
        data = np.where(at < end, self._bytes.take(at, mode="clip"), 0).astype(np.int64)
        return (data if is_8bpp else np.stack([data & 15, data >> 4], -1)).reshape(-1, TILE, TILE)

    def _sprite_tiles(self) -> Chart:
        """A 256-colour tile takes two numbers, and is stretched over both."""
        offsets = OBJ_START + np.arange(OBJ_TILES) * TILE_BYTES
        tiles_4bpp = self._unpack(offsets, False, reg.VRAM_SIZE)
        tiles_8bpp = self._unpack(offsets, True, reg.VRAM_SIZE)
        tiles = rgba(UNUSED_GREYS[tiles_4bpp][..., None].repeat(3, -1), tiles_4bpp > 0)
        users: dict[int, int] = {}
        for sprite in reversed(self.sprites):
            numbers = self._tile_numbers(sprite).ravel()
            parts = [tiles_4bpp[numbers]]
            if sprite.palette is None:
                parts = np.split(tiles_8bpp[numbers].repeat(2, axis=2), 2, axis=2)
            for half, pixels in enumerate(parts):
                where = (numbers + half) % OBJ_TILES
                first = OBJ_COLOURS + 16 * (sprite.palette or 0)
                tiles[where] = rgba(self._rgb[first + pixels], pixels > 0)
                users |= dict.fromkeys(where.tolist(), sprite.entry)

        across = ACROSS if self._display["sprite mapping"] == "1D" else ACROSS_2D

        def describe(x: int, y: int) -> str:
            number = y // TILE * across + x // TILE
            user = f"OAM entry {users[number]}" if number in users else "no sprite"
            return f"Tile {number} at {reg.OBJ_VRAM + number * TILE_BYTES:#010x}\nUsed by {user}"

        count = max([0, *users, *np.flatnonzero(tiles_4bpp.any(axis=(1, 2)))]) + 1
        return Chart("Sprites (grey: not on screen)", tiled(tiles[:count], across), describe)

    def _background(self, name: str) -> _Background:
        control, text = self._io[f"{name}CNT"], self._kinds[name] == "t"
        start, size = control["screen block"] * reg.SCREEN_BLOCK_SIZE, control["size"]
        if text:
            across, down = 1 + size % 2, 1 + size // 2
            words = self._bytes[start:].view("<u2")[: across * down * BLOCK * BLOCK]
            entries = tiled(words.reshape(-1, BLOCK, BLOCK), across)
        else:
            side = 16 << size
            entries = self._bytes[start:][: side * side].reshape(side, side)
        is_8bpp = not text or control["colours"] == 256
        offsets = control["character block"] * reg.CHAR_BLOCK_SIZE
        offsets += np.arange(reg.MAP_TILE_MASK + 1) * (TILE_BYTES << is_8bpp)
        tiles = self._unpack(offsets, is_8bpp, OBJ_START)
        return _Background(name, entries.astype(np.int64), tiles, is_8bpp, text)

    def _coloured(self, layer: _Background, entries: np.ndarray) -> np.ndarray:
        entries = entries.reshape(-1, 1, 1)
        tiles = layer.tiles[entries.ravel() & reg.MAP_TILE_MASK]
        tiles = np.where(entries & reg.MAP_HFLIP, tiles[:, :, ::-1], tiles)
        tiles = np.where(entries & reg.MAP_VFLIP, tiles[:, ::-1], tiles)
        banks = 0 if layer.is_8bpp else 16 * (entries >> reg.MAP_PALETTE_SHIFT)
        return rgba(self._rgb[banks + tiles], tiles > 0)

    def _title(self, name: str, about: str) -> str:
        return f"{name}{f' ({self.names[name]})' if name in self.names else ''}: {about}"

    def _used_tiles(self, layer: _Background) -> Chart:
        entries = layer.entries.ravel()
        numbers, first, uses = np.unique(
            entries & reg.MAP_TILE_MASK, return_index=True, return_counts=True
        )
        unflipped = entries[first] & ~(reg.MAP_HFLIP | reg.MAP_VFLIP)

        def describe(x: int, y: int) -> str:
            place = y // TILE * ACROSS + x // TILE
            return f"Tile {numbers[place]}, in {uses[place]} cells" if place < len(numbers) else ""

        title = self._title(
            layer.name, f"{len(numbers)} tiles of {256 if layer.is_8bpp else 16} colours"
        )
        return Chart(title, tiled(self._coloured(layer, unflipped), ACROSS), describe)

    def _map(self, layer: _Background) -> Chart:
        pixels = tiled(self._coloured(layer, layer.entries), layer.entries.shape[1])
        height, width = pixels.shape[:2]

        def describe(x: int, y: int) -> str:
            entry = int(layer.entries[y // TILE, x // TILE])
            flips = ", flip x" if entry & reg.MAP_HFLIP else ""
            flips += ", flip y" if entry & reg.MAP_VFLIP else ""
            bank = "" if layer.is_8bpp else f", bank {entry >> reg.MAP_PALETTE_SHIFT}"
            return f"Cell {x // TILE}, {y // TILE}: tile {entry & reg.MAP_TILE_MASK}{bank}{flips}"

        x = self._io[f"{layer.name}HOFS"]["x"] % width
        y = self._io[f"{layer.name}VOFS"]["y"] % height
        frames = [(x - i, y - j, WIDTH, HEIGHT) for i in (0, width) for j in (0, height)]
        title = self._title(layer.name, f"{'text' if layer.text else 'affine'}, {width}x{height}")
        return Chart(title, pixels, describe, frames if layer.text else ())

    def _bitmap(self) -> Chart:
        mode = self._display["mode"]
        width, height = (160, 128) if mode == 5 else (WIDTH, HEIGHT)
        start = SECOND_PAGE if mode != 3 and self._display["page"] else 0
        memory = self._bytes[start:] if mode == 4 else self._bytes[start:].view("<u2")
        values = memory[: width * height].reshape(height, width)
        pixels = rgba(self._rgb[values], values > 0) if mode == 4 else rgba(to_rgb(values))

        def describe(x: int, y: int) -> str:
            address = reg.VRAM + start + (y * width + x) * values.itemsize
            return f"Pixel {x}, {y}: {values[y, x]:#x} at {address:#010x}"

        return Chart(self._title("BG2", f"mode {mode} bitmap"), pixels, describe)
