"""Aseprite's exported sheets: a JSON file and a picture."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from statistics import mode
from typing import Any

import numpy as np

from beamcore import files
from beamcore.errors import InputError
from scenarios.assets import pictures, tags
from scenarios.assets.aseprite import names
from scenarios.assets.documents import RepeatedKeys, expecting
from scenarios.assets.pictures import Transparent

MAX_TAGS = 4096  # and as many layers

Parts = tuple[np.ndarray, np.ndarray, dict[str, tags.Tag], tuple[int, ...]]  # a Sheet's fields


def read_export(path: Path, document: dict[str, Any], transparent: Transparent) -> Parts:
    """The hash or the array form, with trimmed frames put back in their place."""
    with expecting("Aseprite's JSON", path):
        named = _named_frames(document["frames"])
        frames = [frame for _, frame in named]
        if not frames:
            raise InputError("it lists no frames", fix="Export at least one.")
        meta = document.get("meta", {})
        picture = pictures.read_picture(_find_picture(path, meta.get("image")), transparent)
        sizes = [frame.get("sourceSize", frame["frame"]) for frame in frames]
        width, height = (max(int(size[side]) for size in sizes) for side in "wh")
        if min(width, height) < 1:
            raise InputError(f"its frames are {width}x{height} pixels", fix="Export it again.")
        pictures.check_size(path, len(frames), width, height)
        images = np.zeros((len(frames), height, width), picture.pixels.dtype)
        ms = []
        for number, frame in enumerate(frames):
            with expecting("Aseprite's JSON", path, f"frame {number}"):
                _place(frame, picture.pixels, images[number])
                ms.append(_duration(frame))
        spans, layers = _spans(meta), meta.get("layers", [])
        if not spans:
            return images, picture.palette, {}, tuple(ms)
        if max(len(spans), len(layers)) > MAX_TAGS:
            cause = f"it passes the limit of {MAX_TAGS:,} tags or layers"
            raise InputError(cause, fix="Split it into several files.")
        if any(map(_is_grid_cell, frames)):
            cause = "its tags count whole frames, which Split Grid has cut into cells"
            raise InputError(cause, fix="Export it without Split Grid, or without Tags.")
        sheet = _TaggedImages(path, list(images), ms)
        played = sheet.tracks([name for name, _ in named], spans, layers)
        unrolled = tags.unroll(played, sheet.ms)
        return np.stack(sheet.images), picture.palette, unrolled, tuple(sheet.ms)


def _named_frames(listed: Any) -> list[tuple[str, Any]]:
    if isinstance(listed, RepeatedKeys):  # Split Grid gives all of a frame's cells one name
        return listed.pairs
    if not isinstance(listed, dict):
        return [(str(frame.get("filename", "")), frame) for frame in listed]
    # By number if only one number tells the names apart, since tools reorder JSON's keys.
    numbers = names.frame_column(listed) or range(len(listed))
    return [(name, listed[name]) for _, name in sorted(zip(numbers, listed, strict=True))]


def _spans(meta: dict[str, Any]) -> list[tags.Span]:
    spans, steps = [], 0
    for tag in meta.get("frameTags", []):
        direction, repeat = tag.get("direction", "forward").strip().lower(), tag.get("repeat", 0)
        span = tags.Span(str(tag["name"]), int(tag["from"]), int(tag["to"]), direction, int(repeat))
        steps = tags.check(span, steps)
        spans.append(span)
    return spans


class _TaggedImages:
    """The file's images, then those that only tags need: an empty one, and stacked layers."""

    def __init__(self, path: Path, images: list[np.ndarray], ms: list[int]) -> None:
        self._path = path
        self.images = images
        self.ms = ms
        self._empty: int | None = None

    def tracks(
        self, texts: list[str], spans: list[tags.Span], listed: list[dict[str, Any]]
    ) -> Iterator[tuple[tags.Span, Callable[[int], int]]]:
        """Each tag with the image of each frame. Split layers also get a tag each."""
        blended = {
            str(layer["name"]) for layer in listed if layer.get("blendMode", "normal") != "normal"
        }
        for own, layers in names.timelines(texts, spans, [str(layer["name"]) for layer in listed]):
            whole = cache(partial(self._stacked, list(layers.values())))
            yield from ((span, whole) for span in own)
            if len(layers) == 1:
                continue
            for name, layer in layers.items():
                if name in blended:
                    cause = f'Split Layers has lost the blend mode of layer "{name}"'
                    raise InputError(cause, fix="Turn it off, or name the .aseprite file.")
                alone = partial(self._stacked, [layer])
                yield from ((span._replace(name=f"{span.name} ({name})"), alone) for span in own)

    def _stacked(self, layers: list[dict[int, int]], frame: int) -> int:
        parts = [layer[frame] for layer in layers if frame in layer]
        if len(parts) == 1:
            return parts[0]
        if not parts and self._empty is not None:
            return self._empty
        image = np.zeros_like(self.images[0])
        pictures.check_size(self._path, len(self.images) + 1, *image.shape[::-1])
        for part in parts:
            np.copyto(image, self.images[part], where=self.images[part] != 0)
        if not parts:
            self._empty = len(self.images)
        self.images.append(image)
        # Ignore Empty drops a frame's time too, so the commonest one stands in.
        self.ms.append(self.ms[parts[0]] if parts else mode(self.ms))
        return len(self.images) - 1


def _is_grid_cell(frame: dict[str, Any]) -> bool:
    """Split Grid gives a cell's own size as the source's, but its place in the whole sprite."""
    source, size = frame.get("spriteSourceSize", {}), frame.get("sourceSize")
    whole = size == {"w": source.get("w"), "h": source.get("h")}
    return whole and bool(source["x"] or source["y"])


def _duration(frame: dict[str, Any]) -> int:
    ms = int(frame.get("duration", pictures.UNTIMED_MS))
    if ms < 1:
        raise InputError(f"its duration is {ms} ms", fix="It must be at least 1.")
    return ms


def _find_picture(path: Path, stated: str | None) -> Path:
    """`meta.image` is where the picture was at export, so look beside the JSON file too."""
    names = [f"{path.stem}.png"]
    if stated:
        written = PureWindowsPath(stated)
        names[:0] = [written.name, stated] if written.anchor else [stated, written.name]
    for name in names:
        try:
            return files.locate(path.parent, name)
        except InputError:
            continue
    cause = f'its picture "{stated or names[0]}" is not there'
    raise InputError(cause, fix="Put the picture beside this file, or correct meta.image.")


def _place(frame: dict[str, Any], sheet: np.ndarray, image: np.ndarray) -> None:
    x, y, w, h = (int(frame["frame"][key]) for key in "xywh")
    across, down = (h, w) if frame.get("rotated") else (w, h)
    if min(x, y, w, h) < 0 or x + across > sheet.shape[1] or y + down > sheet.shape[0]:
        cause = f"{w}x{h} at ({x}, {y}) is outside the {sheet.shape[1]}x{sheet.shape[0]} picture"
        raise InputError(cause, fix="Export the picture and the JSON together.")
    part = sheet[y : y + down, x : x + across]
    if frame.get("rotated"):
        part = np.rot90(part)
    source = frame.get("spriteSourceSize", {"x": 0, "y": 0})
    # "Inner padding" widens the frame on each side, beyond its size in the source.
    padding = (w - int(source.get("w", w))) // 2
    if padding > 0:
        part = part[padding:-padding, padding:-padding]
    left, top = (0, 0) if _is_grid_cell(frame) else (int(source["x"]), int(source["y"]))
    target = image[top : top + part.shape[0], left : left + part.shape[1]]
    if min(left, top) < 0 or target.shape != part.shape:
        cause = f"{w}x{h} at ({left}, {top}) does not fit its sourceSize"
        raise InputError(cause, fix="Export it again.")
    target[:] = part
