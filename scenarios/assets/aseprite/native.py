"""An .ase or .aseprite file, with its layers flattened as Aseprite's own export does it."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from beamcore import files
from scenarios.assets import pictures, tags
from scenarios.assets.aseprite import chunks
from scenarios.assets.aseprite.blending import blend, scale
from scenarios.assets.aseprite.chunks import GREY, INDEXED, PALETTE_SIZE, Cel, Frame, Layer, Sprite
from scenarios.assets.aseprite.export import Parts
from scenarios.assets.documents import expecting
from scenarios.assets.pictures import Transparent

MAX_DRAWN_PIXELS = 1 << 27  # of the visible cels, groups and tilesets of all frames


def read_native(path: Path, transparent: Transparent) -> Parts:
    """The frames of an .ase or .aseprite file, with its visible layers flattened."""
    data = files.read_bytes(path, pictures.MAX_PICTURE_BYTES)
    with expecting("an Aseprite file", path):
        sprite = chunks.parse(data)
        pictures.check_size(path, len(sprite.frames), sprite.width, sprite.height)
        _check_unpacked_size(sprite)
        flattener = _Flattener(sprite)
        flat = np.stack([flattener.flatten(frame) for frame in sprite.frames])
        if sprite.depth == INDEXED:
            images, palette = _indexed_slots(sprite, flat[..., 0], transparent, path)
        else:
            images, palette = pictures.from_rgba(flat, transparent, path)
        ms = tuple(frame.ms for frame in sprite.frames)
        last = len(ms) - 1
        # Aseprite opens a file whose tag runs past the last frame, and plays what there is.
        spans = [tag._replace(last=min(tag.last, last)) for tag in sprite.tags if tag.first <= last]
        return images, palette, tags.unroll(((span, int) for span in spans), ms), ms


def _indexed_slots(
    sprite: Sprite, indices: np.ndarray, transparent: Transparent, path: Path
) -> tuple[np.ndarray, np.ndarray]:
    key = sprite.transparent_index
    tables = np.full((len(sprite.frames), PALETTE_SIZE, 4), (0, 0, 0, 255), np.uint8)
    for table, frame in zip(tables, sprite.frames, strict=True):
        table[: len(frame.palette)] = frame.palette
    has_background = any(layer.background and layer.shown for layer in sprite.layers)
    if not (has_background and (indices == key).any()):  # a background shows the key's colour
        tables[:, key, 3] = 0
    if (tables == tables[0]).all():
        size = max(len(sprite.frames[0].palette), key + 1)
        return pictures.from_indices(indices, tables[0, :size], True, transparent, path)
    rgba = np.stack([table[image] for table, image in zip(tables, indices, strict=True)])
    return pictures.from_rgba(rgba, transparent, path)


def _check_unpacked_size(sprite: Sprite) -> None:
    """Refuse a small file that unpacks to too much, before any of it is unpacked."""
    drawn = 0
    used: dict[int | None, int] = {}
    for frame in sprite.frames:
        groups: set[int] = set()
        for index, cel in frame.cels.items():
            layer, area = sprite.layers[index], cel.bitmap.width * cel.bitmap.height
            if cel.tile_masks:
                tiles, tile_height = _tileset(sprite, layer)
                used[layer.tileset] = tiles.width * tiles.height
                area *= tiles.width * tile_height
            if area > pictures.MAX_PIXELS:
                raise chunks.too_many("pixels in a cel or a tileset", pictures.MAX_PIXELS)
            drawn += area
            while sprite.composes_groups and layer.parent is not None:
                groups.add(layer.parent)
                layer = sprite.layers[layer.parent]
        drawn += len(groups) * sprite.width * sprite.height
    if drawn + sum(used.values()) > MAX_DRAWN_PIXELS:
        raise chunks.too_many("pixels in its visible layers", MAX_DRAWN_PIXELS)


def _tileset(sprite: Sprite, layer: Layer) -> tuple[chunks.Bitmap, int]:
    """A tilemap layer's tiles, and the height of one."""
    if layer.tileset is None or layer.tileset not in sprite.tilesets:
        raise chunks.damaged(f'layer "{layer.name}" has no tileset')
    tileset = sprite.tilesets[layer.tileset]
    if tileset.tiles is None:
        raise chunks.unsupported(f'layer "{layer.name}" has its tiles in another file')
    return tileset.tiles, tileset.tile_height


class _Flattener:
    """Draws frames as (h, w, 4) colours or, for an indexed sprite, (h, w, 1) indices."""

    def __init__(self, sprite: Sprite) -> None:
        self._sprite = sprite
        self._indexed = sprite.depth == INDEXED
        self._clear = sprite.transparent_index if self._indexed else 0
        self._tiles: dict[int | None, np.ndarray] = {}

    def flatten(self, frame: Frame) -> np.ndarray:
        members: defaultdict[int | None, set[int]] = defaultdict(set)
        for index in frame.cels:
            while self._sprite.composes_groups:
                if (parent := self._sprite.layers[index].parent) is None:
                    break
                members[parent].add(index)
                index = parent
            members[None].add(index)
        return self._group(frame, members, None)

    def _group(
        self, frame: Frame, members: dict[int | None, set[int]], group: int | None
    ) -> np.ndarray:
        def order(index: int) -> tuple[bool, int, int]:
            z_index = frame.cels[index].z_index if index in frame.cels else 0
            return not sprite.layers[index].background, index + z_index, z_index

        sprite = self._sprite
        shape = sprite.height, sprite.width, 1 if self._indexed else 4
        canvas = np.full(shape, self._clear, np.uint8)
        for index in sorted(members[group], key=order):
            layer = sprite.layers[index]
            if layer.group:
                self._draw(canvas, self._group(frame, members, index), layer, layer.opacity)
            else:
                self._draw_cel(canvas, frame.cels[index], layer)
        return canvas

    def _draw_cel(self, canvas: np.ndarray, cel: Cel, layer: Layer) -> None:
        pixels = self._tilemap(cel, layer) if cel.tile_masks else cel.bitmap.decode()
        pixels = pixels[max(-cel.y, 0) :, max(-cel.x, 0) :]
        target = canvas[max(cel.y, 0) :, max(cel.x, 0) :][: pixels.shape[0], : pixels.shape[1]]
        pixels = pixels[: target.shape[0], : target.shape[1]]
        if self._sprite.depth == GREY:
            pixels = pixels[..., [0, 0, 0, 1]]
        self._draw(target, pixels, layer, int(scale(cel.opacity, layer.opacity)))

    def _draw(self, target: np.ndarray, pixels: np.ndarray, layer: Layer, opacity: int) -> None:
        if self._indexed:  # indices cannot be mixed, so opacity and blend modes do not apply
            np.copyto(target, pixels, where=pixels != self._clear)
        else:
            blend(target, pixels, layer.blend_mode, opacity)

    def _tilemap(self, cel: Cel, layer: Layer) -> np.ndarray:
        if layer.tileset not in self._tiles:
            bitmap, height = _tileset(self._sprite, layer)
            tiles = bitmap.decode().reshape(-1, height, bitmap.width, bitmap.depth)
            # A last, empty tile stands for every number that the tileset lacks.
            self._tiles[layer.tileset] = np.insert(tiles, len(tiles), self._clear, axis=0)
        tiles = self._tiles[layer.tileset]
        cells = cel.bitmap.decode().view(f"<u{cel.bitmap.depth}")[..., 0].astype(np.uint32)
        number, x_flip, y_flip, diagonal = (cells & mask for mask in cel.tile_masks)
        placed = tiles[np.minimum(number, len(tiles) - 1)]
        _, height, width, depth = tiles.shape
        if diagonal.any():
            if width != height:
                raise chunks.unsupported(f'layer "{layer.name}" turns tiles that are not square')
            placed[diagonal > 0] = placed[diagonal > 0].swapaxes(1, 2)
        placed[x_flip > 0] = placed[x_flip > 0][:, :, ::-1]
        placed[y_flip > 0] = placed[y_flip > 0][:, ::-1]
        rows, columns = cells.shape
        return placed.swapaxes(1, 2).reshape(rows * height, columns * width, depth)
