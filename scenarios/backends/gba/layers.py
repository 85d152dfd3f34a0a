"""A layer's picture as a text, an affine or a bitmap background."""

from math import floor, gcd, prod

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ONE, affine_matrix
from gbasim.tiles import BLOCK, TILE, deduplicate, pack, screen_blocks, to_colours
from scenarios.backends.gba.bg_vram import (
    AFFINE_TILES,
    TEXT_TILES,
    BackgroundData,
    BgAllocation,
    BgVram,
)
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.notices import Notices
from scenarios.world.drawable import UNSCALED
from scenarios.world.scenery import Layer
from scenarios.world.world import World

AFFINE_SIDES = (128, 256, 512, 1024)
BITMAP_SIZES = {3: (WIDTH, HEIGHT), 4: (WIDTH, HEIGHT), 5: (160, 128)}
SCROLL_MASK = 0x1FF
MAX_COPIED_TILES = 256
_AFFINE_STRIDE = reg.BG3PA - reg.BG2PA
_SCROLL_STRIDE = reg.BG1HOFS - reg.BG0HOFS


class Background:
    """The contents of BG `number`. `control` is its BGxCNT without priority and mosaic."""

    number: int
    control: int
    _data: BackgroundData

    def data(self, world: World) -> BackgroundData:
        return self._data

    def present(self, registers: RegisterCache, world: World) -> None:
        raise NotImplementedError

    def _scroll(self, registers: RegisterCache, x: int, y: int) -> None:
        registers.set(reg.BG0HOFS + self.number * _SCROLL_STRIDE, x & SCROLL_MASK)
        registers.set(reg.BG0VOFS + self.number * _SCROLL_STRIDE, y & SCROLL_MASK)


class TextBackground(Background):
    """A picture of any size. Where the hardware's map cannot repeat it, entries are streamed."""

    def __init__(self, layer: Layer, number: int, vram: BgVram, palettes: PaletteRam) -> None:
        self._layer, self.number = layer, number
        picture = layer.picture
        bank = palettes.fit(picture.palette).bank
        indices = palettes.indices(picture.pixels, picture.palette)
        if layer.repeat:
            indices = _in_whole_tiles(indices, layer.name, palettes.notices)
        # A row and a column of blank tiles stand for all that is outside the picture.
        blank = 0 if layer.repeat else TILE
        indices = np.pad(indices, [(0, -side % TILE + blank) for side in indices.shape])
        tiles, numbers, flips = deduplicate(indices if bank is None else indices & 15, flips=True)
        self.shape = [side // TILE - blank // TILE for side in indices.shape]
        self.sides = [2 * BLOCK if side == 2 * BLOCK else BLOCK for side in self.shape]
        data = pack(tiles, 256 if bank is None else 16)
        map_bytes = 2 * self.sides[0] * self.sides[1]
        place = vram.allocate(len(tiles), len(data) // len(tiles), map_bytes, TEXT_TILES)
        self.entries = numbers + place.first_tile | flips | (bank or 0) << reg.MAP_PALETTE_SHIFT
        size = (self.sides[1] > BLOCK) | (self.sides[0] > BLOCK) << 1
        depth = reg.BG_256_COLORS if bank is None else 0
        self.control = place.control | depth | size << reg.BG_SIZE_SHIFT
        self.streamed = not (self._wraps(0) and self._wraps(1))
        self._loaded: tuple[int, ...] | None = None if self.streamed else (0, 0)
        screen = b"" if self.streamed else self._screen_entries((0, 0))
        self._data = BackgroundData(place, data, screen, (self.sides[0], self.sides[1]), bank)

    def present(self, registers: RegisterCache, world: World) -> None:
        layer = self._layer
        if layer.angle or layer.zoom != UNSCALED:
            world.notices.add(
                f'The layer "{layer.name}" turns and zooms only with kind = "affine".'
            )
        x, y = map(floor, layer.offset(world.view.scroll))
        self._scroll(registers, x, y)
        firsts = self._first(0, y, HEIGHT), self._first(1, x, WIDTH)
        if firsts != self._loaded:
            self._loaded = firsts
            registers.machine.load(self._data.allocation.map_address, self._screen_entries(firsts))

    def _screen_entries(self, firsts: tuple[int, int]) -> bytes:
        rows, columns = (self._indices(axis, first) for axis, first in enumerate(firsts))
        return screen_blocks(self.entries[rows[:, None], columns])

    def _wraps(self, axis: int) -> bool:
        """Whether the hardware's own wrapping repeats the picture along this axis."""
        return self._layer.repeat and self.sides[axis] % self.shape[axis] == 0

    def _first(self, axis: int, scroll: int, screen: int) -> int:
        """The first tile that the hardware's map holds, with the screen in the middle of them."""
        if self._wraps(axis):
            return 0
        return scroll // TILE - (self.sides[axis] - screen // TILE - 1) // 2

    def _indices(self, axis: int, first: int) -> np.ndarray:
        side, count = self.sides[axis], self.shape[axis]
        tiles = first + (np.arange(side) - first) % side
        if self._layer.repeat:
            return tiles % count
        return np.where((tiles >= 0) & (tiles < count), tiles, -1)


def _in_whole_tiles(indices: np.ndarray, name: str, notices: Notices) -> np.ndarray:
    """Enough copies of a picture to end on a tile's edge, if they do not take too many tiles."""
    copies = [TILE // gcd(side, TILE) for side in indices.shape]
    if indices.size * prod(copies) <= MAX_COPIED_TILES * TILE * TILE:
        return np.tile(indices, copies)
    if prod(copies) > 1:
        notices.add(f'The layer "{name}" repeats with a gap: make its sides multiples of {TILE}.')
    return indices


class _Transformed(Background):
    _layer: Layer

    def present(self, registers: RegisterCache, world: World) -> None:
        layer, base = self._layer, (self.number - 2) * _AFFINE_STRIDE
        pa, pb, pc, pd = matrix = affine_matrix(layer.angle, *layer.zoom)
        for address, value in zip(
            (reg.BG2PA, reg.BG2PB, reg.BG2PC, reg.BG2PD), matrix, strict=True
        ):
            registers.set(base + address, value)
        x, y = layer.offset(world.view.scroll)
        across, down = layer.pivot or (WIDTH // 2, HEIGHT // 2)
        registers.set(base + reg.BG2X, floor((x + across) * ONE - pa * across - pb * down), 4)
        registers.set(base + reg.BG2Y, floor((y + down) * ONE - pc * across - pd * down), 4)


class AffineBackground(_Transformed):
    """A picture in a square map, repeated if it divides the square and else padded."""

    def __init__(self, layer: Layer, number: int, vram: BgVram, palettes: PaletteRam) -> None:
        self._layer, self.number = layer, number
        picture = layer.picture
        side = next((s for s in AFFINE_SIDES if s >= max(picture.width, picture.height)), None)
        if side is None:
            raise _too_large(layer, "an affine layer", (AFFINE_SIDES[-1],) * 2)
        indices = palettes.indices(picture.pixels, picture.palette)
        copies = [side // n if layer.repeat and side % n == 0 else 1 for n in indices.shape]
        indices = np.tile(indices, copies)
        indices = np.pad(indices, [(0, side - n) for n in indices.shape])
        tiles, numbers, _ = deduplicate(indices, flips=False)
        place = vram.allocate(len(tiles), TILE * TILE, numbers.size, AFFINE_TILES)
        entries = (numbers + place.first_tile).astype(np.uint8).tobytes()
        self._data = BackgroundData(place, pack(tiles, 256), entries, (side // TILE, side // TILE))
        self.control = place.control | AFFINE_SIDES.index(side) << reg.BG_SIZE_SHIFT
        self.control |= reg.BG_256_COLORS | (reg.BG_WRAP if layer.repeat else 0)


class BitmapBackground(_Transformed):
    """A picture that never repeats. Only mode 4 has transparent pixels."""

    def __init__(self, layer: Layer, mode: int, vram: BgVram, palettes: PaletteRam) -> None:
        self._layer, self.number, self.control = layer, 2, 0
        picture = layer.picture
        width, height = BITMAP_SIZES[mode]
        if picture.width > width or picture.height > height:
            raise _too_large(layer, f"mode {mode}", (width, height))
        if mode == 4:
            pixels = palettes.indices(picture.pixels, picture.palette)
        else:
            pixels = np.append(0, to_colours(picture.palette.colours[1:]))[picture.pixels]
            pixels = pixels.astype("<u2")
        pixels = np.pad(pixels, ((0, height - picture.height), (0, width - picture.width)))
        place = BgAllocation(0, 0, reg.VRAM, reg.VRAM)
        self._data = BackgroundData(place, pixels.tobytes(), b"", (0, 0))
        vram.used += pixels.nbytes


def _too_large(layer: Layer, what: str, limit: tuple[int, int]) -> InputError:
    picture = layer.picture
    return InputError(
        f"it is {picture.width}x{picture.height}, and the limit of {what} is {limit[0]}x{limit[1]}",
        fix='Crop it, or use kind = "text", which takes any size.',
    )
