"""Sprites and backgrounds as the items of Butano's `graphics` folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.tiles import TILE, cut, deduplicate, to_rgb
from scenarios.backends.gba.bg_vram import TEXT_TILES
from scenarios.backends.gba.layers import BitmapBackground, TextBackground
from scenarios.backends.gba.map_tiles import NUMBER_SHIFT
from scenarios.backends.gba.palettes import BANK
from scenarios.backends.gba.pieces import LARGEST, shape_for
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.folder import Notice
from scenarios.exporters.gba.maps import PlaneData
from scenarios.world.scenery import Layer

SCREEN = WIDTH, HEIGHT
BLOCK, SMALLEST_AFFINE = 256, 128  # a background's sides, in pixels
FLIP_X, FLIP_Y = 1 << 10, 1 << 11  # in a screen entry
PALETTED_BITMAP_MODE = 4


@dataclass
class Item:
    """`pixels` index `colours`, which are RGB. `place` is its top left in its sheet or map."""

    name: str
    pixels: np.ndarray
    colours: np.ndarray
    settings: dict[str, object]
    place: tuple[int, int] = (0, 0)


def _colours(ram: bytes) -> np.ndarray:
    return to_rgb(np.frombuffer(ram, "<u2"))


def _padded(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    return np.pad(pixels, ((0, height - len(pixels)), (0, width - pixels.shape[1])))


def sprites(scene: GbaScene) -> Iterator[Item]:
    """An item for each sheet; or, where its images pass 64 pixels, for each part of them."""
    ram = scene.sprites.palettes.detached()
    for palette in scene.world.sprite_palettes():
        images = [
            ram.indices(image.pixels, palette)
            for image in scene.world.catalogue.images[palette.name]
        ]
        colours, bank = _colours(ram.to_bytes()), ram.fit(palette).bank
        if bank is not None:
            images, colours = [image % BANK for image in images], colours[bank * BANK :][:BANK]
        height, width = np.max([image.shape for image in images], axis=0).tolist()
        corners = list(product(range(0, height, LARGEST), range(0, width, LARGEST)))
        for top, left in corners:
            size = shape_for(min(LARGEST, width - left), min(LARGEST, height - top))
            parts = [image[top : top + LARGEST, left : left + LARGEST] for image in images]
            settings = {"type": "sprite", "height": size[1]}
            settings["bpp_mode"] = "bpp_8" if bank is None else "bpp_4"
            name = f"{palette.name} {left} {top}" if len(corners) > 1 else palette.name
            pixels = np.vstack([_padded(part, *size) for part in parts])
            yield Item(name, pixels, colours, settings, (left, top))


def layer(scene: GbaScene, layer: Layer, notice: Notice) -> Item:
    picture, palettes = layer.picture, scene.backgrounds.palettes
    background = scene.backgrounds.shown.get(layer.name)
    if isinstance(background, BitmapBackground):
        return _bitmap(scene, layer)
    affine = layer.kind == "affine" or not isinstance(background, TextBackground | None)
    sides = [-(-side // BLOCK) * BLOCK for side in picture.pixels.shape]
    if affine and max(picture.pixels.shape) <= SMALLEST_AFFINE:
        sides = [SMALLEST_AFFINE, SMALLEST_AFFINE]
    pixels = picture.pixels
    for axis, repeats in enumerate(layer.repeats[::-1]):
        way = "across" if axis else "down"
        if repeats and sides[axis] % pixels.shape[axis]:
            notice(
                f'"{layer.name}" repeats every {pixels.shape[axis]} pixels {way}, '
                f"but in Butano every {sides[axis]}, so it has a seam if it scrolls that way."
            )
        if repeats:
            pixels = pixels.take(range(sides[axis]), axis, mode="wrap")
    pixels = _padded(pixels, sides[1], sides[0])
    if affine:
        slots = palettes.indices(pixels, picture.palette)
        return Item(layer.name, slots, _colours(palettes.to_bytes()), {"type": "affine_bg"})
    tiles, banks = palettes.encode(cut(pixels).reshape(-1, TILE, TILE), picture.palette)
    shape, depth = (sides[0] // TILE, sides[1] // TILE), palettes.depth(picture.palette)
    return _regular(scene, layer.name, tiles.reshape(*shape, TILE, TILE), banks, depth, notice)


def _bitmap(scene: GbaScene, layer: Layer) -> Item:
    picture, palettes = layer.picture, scene.backgrounds.palettes
    pixels = _padded(picture.pixels, -(-picture.width // 4) * 4, picture.height)
    if scene.backgrounds.mode != PALETTED_BITMAP_MODE:
        return Item(layer.name, pixels, picture.palette.colours, {"type": "direct_bitmap"})
    slots = palettes.indices(pixels, picture.palette)
    return Item(layer.name, slots, _colours(palettes.to_bytes()), {"type": "palette_bitmap"})


def unrolled(data: PlaneData, first: tuple[int, int], last: tuple[int, int]) -> PlaneData:
    """A plane with what repeats written out, for a screen that goes from `first` to `last`."""
    entries, corner = data.entries, list(data.corner)
    for axis, period in enumerate(data.period):
        if period:
            length, (low, high) = entries.shape[1 - axis], sorted((first[axis], last[axis]))
            start = min(0, (low - corner[axis]) // TILE)
            end = max(length, -(-(high + SCREEN[axis] - corner[axis]) // TILE))
            at = np.arange(start, end + (start - end) % (BLOCK // TILE))
            at = np.where(at < 0, at % period, at)
            at = np.where(at < length, at, length - period + (at - length) % period)
            entries = entries.take(at, 1 - axis)
            corner[axis] += start * TILE
    return data._replace(entries=entries, corner=(corner[0], corner[1]))


def plane(scene: GbaScene, name: str, data: PlaneData, notice: Notice) -> Item:
    """One background of a map, with its animated tiles on their first frame."""
    values = np.frombuffer(data.tiles, np.uint8)
    if data.depth == 4:
        values = np.stack([values & 15, values >> 4], axis=1)
    entries = np.pad(data.entries, [(0, -side % (BLOCK // TILE)) for side in data.entries.shape])
    tiles = values.reshape(-1, TILE, TILE)[entries >> NUMBER_SHIFT]
    for bit, axis in (FLIP_X, 2), (FLIP_Y, 1):
        flipped = entries & bit > 0
        tiles[flipped] = np.flip(tiles[flipped], axis)
    banks = entries >> reg.MAP_PALETTE_SHIFT & 15
    if data.animations:
        notice(f'The animated tiles of "{name}" keep their first frame in Butano.')
    item = _regular(scene, name, tiles, banks, data.depth, notice)
    item.place = data.corner
    return item


def _regular(
    scene: GbaScene, name: str, tiles: np.ndarray, banks: np.ndarray, depth: int, notice: Notice
) -> Item:
    """From (rows, columns, 8, 8) tiles. At 4 bits, the palette has only the banks that they use."""
    rows, columns = tiles.shape[:2]
    colours, banks = _colours(scene.backgrounds.palettes.to_bytes()), banks.reshape(rows, columns)

    def joined(parts: np.ndarray) -> np.ndarray:
        return parts.swapaxes(1, 2).reshape(rows * TILE, columns * TILE).astype(np.uint8)

    if (count := len(deduplicate(joined(tiles), flips=True)[0])) > TEXT_TILES:
        notice(f'"{name}" has {count:,} different tiles, and Butano takes {TEXT_TILES:,}.')
    if depth == 4:
        used = np.unique(banks[tiles.any(axis=(2, 3))]).tolist() or [0]
        firsts = (np.searchsorted(used, banks) * BANK).astype(np.uint8)
        tiles = np.where(tiles, tiles + firsts[..., None, None], 0)
        colours = colours.reshape(-1, BANK, 3)[used].reshape(-1, 3)
    mode = "bpp_4_manual" if depth == 4 else "bpp_8"
    return Item(name, joined(tiles), colours, {"type": "regular_bg", "bpp_mode": mode})
