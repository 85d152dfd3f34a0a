"""A parsed Tiled map, the same from XML and from JSON. Nothing here is drawn or placed yet."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beamcore.errors import InputError
from scenarios.maps.shapes import Shape

Properties = dict[str, Any]


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int = 255


class ImageSource(NamedTuple):
    """A picture that the file `owner` names, or holds as `data`."""

    owner: Path
    name: str
    data: bytes | None
    key: Colour | None  # the transparent colour


class Block(NamedTuple):
    """A finite layer's global tile IDs, or a chunk of an infinite one's, from cell (x, y)."""

    x: int
    y: int
    codes: np.ndarray


@dataclass(frozen=True)
class Tile:
    """A tileset's settings for one tile."""

    type: str = ""
    properties: Properties = field(default_factory=dict)
    image: ImageSource | None = None
    crop: tuple[int, int, int, int] = (0, 0, 0, 0)  # of `image`; a size of 0 reaches its edge
    frames: tuple[tuple[int, int], ...] = ()  # tile IDs and milliseconds
    shapes: tuple[Shape, ...] = ()


@dataclass(frozen=True, eq=False)
class Tileset:
    path: Path
    name: str
    image: ImageSource | None
    tile_size: tuple[int, int]
    margin: int
    spacing: int
    columns: int  # when it was saved, or 0
    offset: tuple[int, int]
    alignment: str
    scaled_to_grid: bool
    keeps_aspect: bool
    properties: Properties
    tiles: dict[int, Tile]


class TilesetLink(NamedTuple):
    """A tileset's first global tile ID, and the tileset or the reason why it cannot be read."""

    first: int
    tileset: Tileset | InputError


@dataclass(frozen=True)
class Object:
    id: int = 0
    name: str = ""
    type: str = ""
    shape: Shape = field(default_factory=Shape)
    gid: int = 0
    link: TilesetLink | None = None  # what `gid` counts from, if a template gave it
    visible: bool = True
    opacity: float = 1
    properties: Properties = field(default_factory=dict)


@dataclass
class Layer:
    """A layer of any kind, with its own settings only: those of its groups are not applied."""

    kind: str  # layer, objectgroup, imagelayer or group
    name: str
    offset: tuple[float, float]
    parallax: tuple[float, float]
    visible: bool
    opacity: float
    tint: Colour | None
    blend_mode: str
    properties: Properties
    position: tuple[int, int] = (0, 0)  # in cells; `blocks` include it
    blocks: list[Block] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    sorted_by_y: bool = True
    image: ImageSource | None = None
    repeat: tuple[bool, bool] = (False, False)
    layers: list["Layer"] = field(default_factory=list)


@dataclass(frozen=True)
class Map:
    path: Path
    orientation: str
    size: tuple[int, int]
    tile_size: tuple[int, int]
    infinite: bool
    stagger_axis: str
    stagger_index: str
    render_order: str
    background: Colour | None
    parallax_origin: tuple[float, float]
    properties: Properties
    tilesets: list[TilesetLink]
    layers: list[Layer]
