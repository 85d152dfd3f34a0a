"""A layer's picture as a text, an affine or a bitmap background."""

from math import floor, gcd, prod

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ONE, affine_matrix
from gbasim.tiles import BLOCK, TILE, pack, screen_blocks, share, to_colours
from scenarios.backends.gba.bg_vram import AFFINE_TILES, TEXT_TILES, BgVram
from scenarios.backends.gba.palettes import PaletteRam
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.notices import Notices
from scenarios.world.drawable import UNSCALED
from scenarios.world.scenery import Layer
from scenarios.world.world import World

AFFINE_SIDES = (128, 256, 512, 1024)
BITMAP_SIZES = {3: (WIDTH, HEIGHT), 4: (WIDTH, HEIGHT), 5: (160, 128)}
SCROLL_MASK = 0x1FF
MOST_COPIED_TILES = 256
_AFFINE_STRIDE = reg.BG3PA - reg.BG2PA
_SCROLL_STRIDE = reg.BG1HOFS - reg.BG0HOFS


class Background:
    """Something on BG `number`. `control` is its BGxCNT, less priority and mosaic."""

    number: int
    control: int

    def present(self, bus: RegisterCache, world: World) -> None:
        raise NotImplementedError

    def _scroll(self, bus: RegisterCache, x: int, y: int) -> None:
        bus.set(reg.BG0HOFS + self.number * _SCROLL_STRIDE, x & SCROLL_MASK)
        bus.set(reg.BG0VOFS + self.number * _SCROLL_STRIDE, y & SCROLL_MASK)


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
        tiles, numbers, flips = share(indices if bank is None else indices & 15, flips=True)
        self.shape = [side // TILE - blank // TILE for side in indices.shape]
        self.sides = [2 * BLOCK if side == 2 * BLOCK else BLOCK for side in self.shape]
        data = pack(tiles, 256 if bank is None else 16)
        map_bytes = 2 * self.sides[0] * self.sides[1]
        room = vram.take(len(tiles), len(data) // len(tiles), map_bytes, TEXT_TILES)
        vram.machine.load(room.tiles, data)
        self.entries = numbers + room.first | flips | (bank or 0) << reg.MAP_PALETTE_SHIFT
        size = (self.sides[1] > BLOCK) | (self.sides[0] > BLOCK) << 1
        depth = reg.BG_256_COLORS if bank is None else 0
        self.control = room.control | depth | size << reg.BG_SIZE_SHIFT
        self._map, self._loaded = room.map, (-1, -1, False)

    def present(self, bus: RegisterCache, world: World) -> None:
        layer = self._layer
        if layer.angle or layer.zoom != UNSCALED:
            world.notices.add(
                f'The layer "{layer.name}" turns and zooms only with kind = "affine".'
            )
        x, y = map(floor, layer.offset(world.view.scroll))
        self._scroll(bus, x, y)
        firsts = self._first(0, y, HEIGHT), self._first(1, x, WIDTH)
        if (*firsts, True) != self._loaded:
            self._loaded = *firsts, True
            rows, columns = (self._indices(axis, first) for axis, first in enumerate(firsts))
            bus.machine.load(self._map, screen_blocks(self.entries[rows[:, None], columns]))

    def _first(self, axis: int, scroll: int, screen: int) -> int:
        """The first tile that the hardware's map holds, with the screen in the middle of them."""
        if self._layer.repeat and self.sides[axis] % self.shape[axis] == 0:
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
    if indices.size * prod(copies) <= MOST_COPIED_TILES * TILE * TILE:
        return np.tile(indices, copies)
    if prod(copies) > 1:
        notices.add(f'The layer "{name}" repeats with a gap: make its sides multiples of {TILE}.')
    return indices


class _Turning(Background):
    _layer: Layer

    def present(self, bus: RegisterCache, world: World) -> None:
        layer, base = self._layer, (self.number - 2) * _AFFINE_STRIDE
        pa, pb, pc, pd = matrix = affine_matrix(layer.angle, *layer.zoom)
        for address, value in zip(
            (reg.BG2PA, reg.BG2PB, reg.BG2PC, reg.BG2PD), matrix, strict=True
        ):
            bus.force(base + address, value)
        x, y = layer.offset(world.view.scroll)
        across, down = layer.pivot or (WIDTH // 2, HEIGHT // 2)
        bus.set(base + reg.BG2X, floor((x + across) * ONE - pa * across - pb * down), 4)
        bus.set(base + reg.BG2Y, floor((y + down) * ONE - pc * across - pd * down), 4)


class AffineBackground(_Turning):
    """A picture in a square map. It fills the square if it divides it; else the rest is blank."""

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
        tiles, numbers, _ = share(indices, flips=False)
        room = vram.take(len(tiles), TILE * TILE, numbers.size, AFFINE_TILES)
        vram.machine.load(room.tiles, pack(tiles, 256))
        vram.machine.load(room.map, (numbers + room.first).astype(np.uint8))
        self.control = room.control | AFFINE_SIDES.index(side) << reg.BG_SIZE_SHIFT
        self.control |= reg.BG_256_COLORS | (reg.BG_WRAP if layer.repeat else 0)


class BitmapBackground(_Turning):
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
        vram.machine.load(reg.VRAM, pixels)
        vram.used += pixels.nbytes


def _too_large(layer: Layer, what: str, most: tuple[int, int]) -> InputError:
    picture = layer.picture
    return InputError(
        f"it is {picture.width}x{picture.height}, and the limit of {what} is {most[0]}x{most[1]}",
        fix='Crop it, or use kind = "text", which takes any size.',
    )
