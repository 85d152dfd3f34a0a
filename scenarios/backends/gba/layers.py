"""A layer's picture as a text, an affine or a bitmap background."""

from collections.abc import Callable
from math import floor, gcd, prod
from typing import NamedTuple

import numpy as np

from beamcore.errors import InputError
from gbasim import Machine
from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ONE, affine_matrix
from gbasim.tiles import BLOCK, TILE, cut, deduplicate, pack, screen_blocks, to_colours
from scenarios.backends.gba.bg_palettes import BgPalettes
from scenarios.backends.gba.bg_vram import (
    AFFINE_TILES,
    TEXT_TILES,
    BackgroundData,
    BgVram,
)
from scenarios.backends.gba.register_cache import RegisterCache
from scenarios.notices import Notices
from scenarios.world.drawable import UNSCALED
from scenarios.world.geometry import snap_to_pixel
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

    def load(self, machine: Machine, world: World) -> None:
        """Put in VRAM what `present` does not."""

    def present(self, registers: RegisterCache, world: World) -> None:
        raise NotImplementedError

    def _scroll(self, registers: RegisterCache, x: int, y: int) -> None:
        registers.set(reg.BG0HOFS + self.number * _SCROLL_STRIDE, x & SCROLL_MASK)
        registers.set(reg.BG0VOFS + self.number * _SCROLL_STRIDE, y & SCROLL_MASK)


class Plane(NamedTuple):
    """Something that needs a BG while it is visible. It is built again when its `key` changes."""

    name: str
    priority: int
    order: float
    build: Callable[[BgVram, BgPalettes], Background]
    kind: str | None = "text"
    visible: bool = True
    key: object = None


class _Picture(Background):
    _layer: Layer

    def load(self, machine: Machine, world: World) -> None:
        self._data.load(machine)


class TextBackground(_Picture):
    """A picture of any size. Where the hardware's map cannot repeat it, entries are streamed."""

    def __init__(self, layer: Layer, vram: BgVram, palettes: BgPalettes) -> None:
        self._layer, self._repeats = layer, layer.repeats[::-1]  # as rows and columns
        depth = palettes.depth(layer.picture.palette)
        pixels, banks = _encoded(layer, palettes)
        self.shape = list(banks.shape)
        # A row or a column of blank tiles stands for all that is outside the picture.
        blanks = [(0, int(not repeats)) for repeats in self._repeats]
        added = int(not all(self._repeats) and not _has_blank_tile(pixels))
        tiles, numbers, flips = deduplicate(np.pad(pixels, np.multiply(blanks, TILE)), flips=True)
        self.sides = [2 * BLOCK if side == 2 * BLOCK else BLOCK for side in self.shape]
        data = pack(tiles, 1 << depth)
        sizes = len(data) // len(tiles), 2 * self.sides[0] * self.sides[1]
        place = vram.allocate(layer.name, len(tiles), *sizes, TEXT_TILES, added)
        bank_bits = np.pad(banks, blanks, "edge") << reg.MAP_PALETTE_SHIFT
        self.entries = numbers + place.first_tile | flips | bank_bits
        size = (self.sides[1] > BLOCK) | (self.sides[0] > BLOCK) << 1
        self.control = place.control | size << reg.BG_SIZE_SHIFT
        self.control |= reg.BG_256_COLORS if depth == 8 else 0
        self.streamed = not (self._wraps(0) and self._wraps(1))
        self._corner: tuple[int, int] | None = None  # the tile at the screen's top left
        self._loaded: tuple[int, int] | None = None
        screen = b"" if self.streamed else self._screen_entries((0, 0))
        span = range(int(banks.min()), int(banks.max()) + 1) if depth == 4 else None
        self._data = BackgroundData(place, data, screen, (self.sides[0], self.sides[1]), span)

    def present(self, registers: RegisterCache, world: World) -> None:
        layer = self._layer
        if layer.angle or layer.zoom != UNSCALED:
            world.notices.add(
                f'The layer "{layer.name}" turns and zooms only with kind = "affine".'
            )
        across, down = layer.offset(world.view.scroll)
        x, y = floor(across), floor(down)
        self._scroll(registers, x, y)
        if self.streamed and (corner := (x // TILE, y // TILE)) != self._corner:
            self._corner = corner
            self._stream(registers.machine, x, y)

    def _stream(self, machine: Machine, x: int, y: int) -> None:
        firsts = self._first(0, y, HEIGHT), self._first(1, x, WIDTH)
        if firsts != self._loaded:
            self._loaded = firsts
            machine.load(self._data.allocation.map_address, self._screen_entries(firsts))

    def _screen_entries(self, firsts: tuple[int, int]) -> bytes:
        rows, columns = (self._indices(axis, first) for axis, first in enumerate(firsts))
        return screen_blocks(self.entries[rows[:, None], columns])

    def _wraps(self, axis: int) -> bool:
        """Whether the hardware's own wrapping repeats the picture along this axis."""
        return self._repeats[axis] and self.sides[axis] % self.shape[axis] == 0

    def _first(self, axis: int, scroll: int, screen: int) -> int:
        """The first tile that the hardware's map holds, with the screen in the middle of them."""
        if self._wraps(axis):
            return 0
        return scroll // TILE - (self.sides[axis] - screen // TILE - 1) // 2

    def _indices(self, axis: int, first: int) -> np.ndarray:
        side, count = self.sides[axis], self.shape[axis]
        tiles = first + (np.arange(side) - first) % side
        if self._repeats[axis]:
            return tiles % count
        return np.where((tiles >= 0) & (tiles < count), tiles, -1)


def text_tiles(layer: Layer, notices: Notices) -> np.ndarray:
    """A text layer's distinct tiles, as slots of its own palette."""
    return deduplicate(_in_whole_tiles(layer.picture.pixels, layer, notices), flips=False)[0]


def _encoded(layer: Layer, palettes: BgPalettes) -> tuple[np.ndarray, np.ndarray]:
    """A text layer's picture as VRAM's pixel values, and the bank of each of its tiles."""
    pixels, palette = layer.picture.pixels, layer.picture.palette
    if palettes.depth(palette) == 8:  # whole, so that dithering has no seams
        pixels = _in_whole_tiles(palettes.indices(pixels, palette), layer, palettes.notices)
        return pixels, np.zeros(cut(pixels).shape[:2], np.uint16)
    pixels = _in_whole_tiles(pixels, layer, palettes.notices)
    tiles, numbers, _ = deduplicate(pixels, flips=False)
    tiles, banks = palettes.encode(tiles, palette)
    return tiles[numbers].swapaxes(1, 2).reshape(pixels.shape), banks[numbers]


def _in_whole_tiles(pixels: np.ndarray, layer: Layer, notices: Notices) -> np.ndarray:
    """A picture that ends on a tile's edge: repeated if that takes few tiles, and else padded."""
    axes = zip(pixels.shape, layer.repeats[::-1], strict=True)
    copies = [TILE // gcd(side, TILE) if repeats else 1 for side, repeats in axes]
    if pixels.size * prod(copies) <= MAX_COPIED_TILES * TILE * TILE:
        pixels = np.tile(pixels, copies)
    elif prod(copies) > 1:
        fix = f"make its sides multiples of {TILE}"
        notices.add(f'The layer "{layer.name}" repeats with a gap: {fix}.')
    return _padded(pixels)


def _padded(pixels: np.ndarray) -> np.ndarray:
    return np.pad(pixels, [(0, -side % TILE) for side in pixels.shape])


def _has_blank_tile(pixels: np.ndarray) -> bool:
    return not cut(_padded(pixels)).any(axis=(2, 3)).all()


class _Transformed(_Picture):
    def present(self, registers: RegisterCache, world: World) -> None:
        layer, base = self._layer, (self.number - 2) * _AFFINE_STRIDE
        pa, pb, pc, pd = affine_matrix(layer.angle, *layer.zoom)
        registers.set(base + reg.BG2PA, pa)
        registers.set(base + reg.BG2PB, pb)
        registers.set(base + reg.BG2PC, pc)
        registers.set(base + reg.BG2PD, pd)
        x, y = layer.offset(world.view.scroll)
        across, down = layer.pivot or (WIDTH // 2, HEIGHT // 2)
        left = (x + across) * ONE - pa * across - pb * down
        top = (y + down) * ONE - pc * across - pd * down
        registers.set(base + reg.BG2X, floor(snap_to_pixel(left)), 4)
        registers.set(base + reg.BG2Y, floor(snap_to_pixel(top)), 4)


class AffineBackground(_Transformed):
    """A picture in a square map, repeated if it divides the square and else padded."""

    def __init__(self, layer: Layer, vram: BgVram, palettes: BgPalettes) -> None:
        self._layer, picture, repeat = layer, layer.picture, all(layer.repeats)
        if any(layer.repeats) and not repeat:
            fix = 'Write repeat = true or false, or use kind = "text".'
            raise InputError("an affine layer repeats along both axes or neither", fix=fix)
        side = next((s for s in AFFINE_SIDES if s >= max(picture.width, picture.height)), None)
        if side is None:
            raise _too_large(layer, "an affine layer", (AFFINE_SIDES[-1],) * 2)
        indices = palettes.indices(picture.pixels, picture.palette)
        copies = [side // n if repeat and side % n == 0 else 1 for n in indices.shape]
        indices = np.tile(indices, copies)
        has_blank = _has_blank_tile(indices)
        indices = np.pad(indices, [(0, side - n) for n in indices.shape])
        tiles, numbers, _ = deduplicate(indices, flips=False)
        added = int(not has_blank and not tiles.any(axis=(1, 2)).all())
        place = vram.allocate(
            layer.name, len(tiles), TILE * TILE, numbers.size, AFFINE_TILES, added
        )
        entries = (numbers + place.first_tile).astype(np.uint8).tobytes()
        self._data = BackgroundData(place, pack(tiles, 256), entries, (side // TILE, side // TILE))
        self.control = place.control | AFFINE_SIDES.index(side) << reg.BG_SIZE_SHIFT
        self.control |= reg.BG_256_COLORS | (reg.BG_WRAP if repeat else 0)


class BitmapBackground(_Transformed):
    """A picture that never repeats. Only mode 4 has transparent pixels."""

    def __init__(self, layer: Layer, mode: int, vram: BgVram, palettes: BgPalettes) -> None:
        self._layer, self.control = layer, 0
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
        place = vram.allocate_bitmap(layer.name, pixels.nbytes)
        self._data = BackgroundData(place, pixels.tobytes(), b"", (0, 0))


def _too_large(layer: Layer, what: str, limit: tuple[int, int]) -> InputError:
    picture = layer.picture
    return InputError(
        f"it is {picture.width}x{picture.height}, and the limit of {what} is {limit[0]}x{limit[1]}",
        fix='Crop it, or use kind = "text", which takes any size.',
    )
