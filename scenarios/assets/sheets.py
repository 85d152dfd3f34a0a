"""Sheets of equally sized images: cut from a picture, or as Butano or Aseprite describe them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beamcore import files
from beamcore.errors import InputError
from scenarios.assets import aseprite, series
from scenarios.assets.cutting import Cut, Pair, plan_cut
from scenarios.assets.documents import expecting, read_json
from scenarios.assets.pictures import IndexZero, Transparent, check_size, read_frames, read_series
from scenarios.assets.tags import Tag

BANK, SLOTS = 16, 256
_BUTANO_KINDS = ("regular_bg", "regular_bg_tiles", "affine_bg", "affine_bg_tiles")
_BUTANO_DEPTHS = {"bpp_4": 4, "bpp_4_manual": 4, "bpp_4_auto": 4, "bpp_8": 8}


class ButanoBackground(NamedTuple):
    """What Butano's JSON says of a background: a layer's kind, and its bits a pixel."""

    kind: str | None = None
    depth: int | None = None
    #: Whether index 0 is transparent even with nothing behind, as no slot is left to draw it.
    clear_zero: bool = False


@dataclass(frozen=True, eq=False)
class Sheet:
    """`images` (n, h, w) are slots of `palette`; `ms` is each image's time, if the file has any."""

    images: np.ndarray
    palette: np.ndarray
    tags: dict[str, Tag] = field(default_factory=dict)
    ms: tuple[int, ...] | None = None
    #: Notices for the user. Each is the rest of a sentence that starts with the sheet's name.
    notices: tuple[str, ...] = ()
    background: ButanoBackground = field(default_factory=ButanoBackground)


def read_sheet(
    path: Path,
    *,
    size: Pair | None = None,
    grid: Pair | None = None,
    margin: int | None = None,
    spacing: int | None = None,
    transparent: Transparent = "auto",
    index_zero: IndexZero = IndexZero.IF_SURROUNDING,
) -> Sheet:
    """A picture, a pattern of numbered ones, a Butano or Aseprite JSON file, or an Aseprite file.

    `size` is an image's (width, height), and `grid` is (columns, rows).
    """
    uncut = size is None and grid is None
    sheet, own_size = _read_frames(path, transparent, index_zero, uncut)
    cut = plan_cut(sheet.images, size or own_size, grid, margin, spacing, path)
    return _cut(sheet, cut, path)


def _read_frames(
    path: Path, transparent: Transparent, index_zero: IndexZero, uncut: bool
) -> tuple[Sheet, Pair | None]:
    """The whole frames, and an image's size if the file gives one and the sheet is `uncut`."""
    if series.is_pattern(path):
        paths = series.members(path)
        notices = tuple(filter(None, [series.describe_gap(paths)]))
        return Sheet(*read_series(paths, transparent, index_zero), notices=notices), None
    suffix = path.suffix.lower()
    if suffix in aseprite.SUFFIXES:
        return Sheet(*aseprite.read_native(path, transparent)), None
    butano = None
    if suffix == ".json":
        document = read_json(path)
        if "frames" in document:
            return Sheet(*aseprite.read_export(path, document, transparent)), None
        if "type" not in document:
            cause = 'this is neither Aseprite\'s JSON (no "frames") nor Butano\'s (no "type")'
            raise InputError(cause, file=path, fix="Name the picture itself, with a size.")
        butano = path, document
        path = files.locate(path.parent, f"{path.stem}.bmp")
    elif suffix == ".bmp":
        try:
            butano = _butano_beside(path)
        except InputError:
            if uncut:  # otherwise the JSON file is not needed
                raise
    background = _butano_background(*butano, path) if butano else ButanoBackground()
    if butano and (index_zero is not IndexZero.NEVER or background.clear_zero):
        index_zero = IndexZero.ALWAYS
    images, palette, ms = read_frames(path, transparent, index_zero)
    in_banks = butano and background.depth == 4 and butano[1].get("bpp_mode") != "bpp_4_auto"
    if in_banks and transparent == "auto":
        images = np.where(images % BANK, images, 0)  # slot 0 of every bank is transparent
    sheet = Sheet(images, palette, ms=ms if len(ms) > 1 else None, background=background)
    return sheet, _butano_size(*butano, images) if butano and uncut else None


def _butano_beside(picture: Path) -> tuple[Path, dict[str, Any]] | None:
    try:
        path = files.locate(picture.parent, f"{picture.stem}.json")
    except InputError:
        return None
    document = read_json(path)
    return (path, document) if "type" in document else None


def _butano_background(path: Path, document: dict[str, Any], picture: Path) -> ButanoBackground:
    kind, mode = str(document["type"]), document.get("bpp_mode")
    if kind not in _BUTANO_KINDS:
        return ButanoBackground()
    if mode is not None and str(mode) not in _BUTANO_DEPTHS:
        fix = f"Use one of {', '.join(_BUTANO_DEPTHS)}."
        raise InputError(f"bpp_mode cannot be {mode!r}", file=path, fix=fix)
    used = np.unique(read_frames(picture, "auto", IndexZero.ALWAYS)[0])
    if kind.startswith("affine"):
        return ButanoBackground("affine", None, len(used) == SLOTS)
    # Unmarked, 16 colours are 4-bit to Butano. Fewer fit in a bank whatever index 0 is.
    fills_bank = len(used) == BANK and used[-1] < BANK
    depth = _BUTANO_DEPTHS.get(str(mode), 4 if fills_bank else None)
    return ButanoBackground(None, depth, depth == 4 or len(used) == SLOTS)


def _butano_size(path: Path, document: dict[str, Any], images: np.ndarray) -> Pair:
    _, height, width = images.shape
    with expecting("Butano's JSON", path):
        stated = {"width": width, "height": height} | document
        return int(stated["width"]), int(stated["height"])


def _cut(sheet: Sheet, cut: Cut, path: Path) -> Sheet:
    count, height, width = sheet.images.shape
    (w, h), (columns, rows) = cut.size, cut.grid
    if (w, h) == (width, height):
        return sheet
    if sheet.tags:
        cause = f"its tags count whole frames of {width}x{height}, which cannot be cut to {w}x{h}"
        raise InputError(cause, file=path, fix="Leave out size and grid.")
    check_size(path, count * columns * rows, w, h)
    notices = *sheet.notices, *filter(None, [cut.describe_spare((width, height))])
    ms = sheet.ms if columns * rows == 1 else None
    return replace(sheet, images=cut.images(sheet.images), ms=ms, notices=notices)
