"""A map's textures, and the one palette that grows as they come into use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from beamcore.errors import InputError
from scenarios.assets.pictures import Picture, pack, unpack
from scenarios.maps.animation import Clock, Phase, clock_of
from scenarios.maps.grid import Point
from scenarios.maps.shapes import Shape

MAX_TILE_SIDE = 256
MAX_TILE_OFFSET = 1024
MAX_MAP_COLOURS = 65_535

# A cell holds a code, laid out like Tiled's global tile ID: flips, and the texture's number + 1.
FLIPS = {"x": 1 << 31, "y": 1 << 30, "d": 1 << 29}
NUMBER_BITS = (1 << 28) - 1

_YES = ("true", "yes", "1")
_NO = ("false", "no", "0")


@dataclass(frozen=True, eq=False)
class Texture:
    """A picture that sits on a cell's bottom left corner, moved by `offset`."""

    picture: Picture
    offset: Point = (0, 0)
    type: str = ""
    properties: Mapping[str, Any] = field(default_factory=dict)
    frames: tuple[tuple[Picture, int], ...] = ()  # its animation, with milliseconds
    shapes: tuple[Shape, ...] = ()  # its collision shapes, from the picture's top left

    @property
    def labels(self) -> list[str]:
        return [self.type, *ticked(self.properties)]


class Stamp(NamedTuple):
    """A texture as drawn: flipped, cropped to what shows, and in the map's palette."""

    pixels: np.ndarray
    mask: np.ndarray | None  # None if it is opaque all over
    left: int  # from the bottom left of the cell
    top: int
    right: int
    bottom: int


class Atlas:
    """Textures by number. Slots of `palette` never change their meaning."""

    def __init__(self) -> None:
        self.textures: dict[int, Texture] = {}
        self.enterable: dict[int, bool | None] = {}
        self.stamps: dict[int, Stamp] = {}
        #: The clock and the frames of each animated stamp, by the `id` of its pixels.
        self.animations: dict[int, tuple[Clock, list[Stamp]]] = {}
        self.clocks: set[Clock] = set()
        self.palette = np.zeros((1, 3), np.uint8)
        self._slots: dict[int, int] = {}
        self._next = 0

    def add(self, texture: Texture, number: int | None = None) -> int:
        """Add a texture, under the next free number unless one is given."""
        if max(map(abs, texture.offset)) > MAX_TILE_OFFSET:
            cause = f"a tile offset is {texture.offset}, and the limit is {MAX_TILE_OFFSET:,}"
            raise InputError(cause, fix="Move the layer instead.")
        number = self._next if number is None else number
        self._next = max(self._next, number + 1)
        self.textures[number] = texture
        self.enterable[number] = stated_enterable(texture.properties)
        return number

    def code(self, number: int, flip: str = "") -> int:
        """The cell code for a texture; `flip` has any of the letters x, y and d."""
        if number not in self.textures:
            known = f"They run from 0 to {self._next - 1}." if self._next else "Add one first."
            raise InputError(f"the map has no texture {number}", fix=known)
        if not set(flip) <= FLIPS.keys():
            raise InputError(f'flip cannot be "{flip}"', fix='Use any of "x", "y" and "d".')
        return int(number) + 1 | sum(FLIPS[letter] for letter in set(flip))

    def stamp(self, code: int) -> Stamp:
        """The texture of a cell's code, whose colours join the palette."""
        if code not in self.stamps:
            self.stamps[code] = self.prepare(self.textures[number_of(code)], code)
        return self.stamps[code]

    def prepare(self, texture: Texture, code: int = 0) -> Stamp:
        """Any texture as a stamp, flipped as `code` says. An animation's frames share one box."""
        pictures = [picture for picture, _ in texture.frames] or [texture.picture]
        frames = [flipped(picture.pixels, code) for picture in pictures]
        height, width = (max(frame.shape[axis] for frame in frames) for axis in (0, 1))
        if len(frames) > 1:
            frames = [np.pad(f, ((height - len(f), 0), (0, width - f.shape[1]))) for f in frames]
        drawn = np.any(frames, axis=0)
        rows, columns = (np.flatnonzero(drawn.any(axis=axis)).tolist() or [0] for axis in (1, 0))
        left, top = texture.offset[0] + columns[0], texture.offset[1] - height + rows[0]
        stamps = []
        for frame, picture in zip(frames, pictures, strict=True):
            cropped = frame[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            pixels = self._merge(cropped, picture.palette)
            pixels.flags.writeable = False
            mask = None if pixels.all() else pixels != 0
            stamps.append(Stamp(pixels, mask, left, top, left + pixels.shape[1], top + len(pixels)))
        if len(stamps) > 1:
            clock = clock_of(duration for _, duration in texture.frames)
            self.animations[id(stamps[0].pixels)] = clock, stamps
            self.clocks.add(clock)
        return stamps[0]

    def clock(self, pixels: np.ndarray) -> Clock:
        """The timing of the stamp that has these pixels, which is empty if it is still."""
        return self.animations.get(id(pixels), ((), None))[0]

    def frame(self, pixels: np.ndarray, phase: Phase) -> Stamp | None:
        """The present frame of the stamp that has these pixels, if it is animated."""
        if animation := self.animations.get(id(pixels)):
            clock, stamps = animation
            return stamps[phase.get(clock, 0)]
        return None

    def _merge(self, pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
        uses = np.bincount(pixels.ravel())
        used = np.flatnonzero(uses[1:]) + 1
        keys = pack(palette[used]).tolist()
        if new := sorted({key for key in keys if key not in self._slots}):
            if len(self._slots) + len(new) > MAX_MAP_COLOURS:
                cause = f"the map's tiles pass the limit of {MAX_MAP_COLOURS:,} colours"
                raise InputError(cause, fix="Save them as indexed pictures.")
            self._slots.update((key, slot) for slot, key in enumerate(new, len(self.palette)))
            self.palette = np.vstack([self.palette, unpack(np.array(new))])
        slots = np.zeros(len(uses), np.uint16)
        slots[used] = [self._slots[key] for key in keys]
        return np.ascontiguousarray(slots[pixels])


def number_of(code: int) -> int:
    """The texture in a cell's code."""
    return (code & NUMBER_BITS) - 1


def flipped(pixels: np.ndarray, code: int) -> np.ndarray:
    """Tiled flips along the diagonal first."""
    if code & FLIPS["d"]:
        pixels = pixels.T
    return pixels[:: -1 if code & FLIPS["y"] else 1, :: -1 if code & FLIPS["x"] else 1]


def check_tile_size(width: int, height: int, context: str = "") -> None:
    """Refuse tiles that are larger than either machine's screen."""
    if max(width, height) > MAX_TILE_SIDE:
        limit = f"{MAX_TILE_SIDE}x{MAX_TILE_SIDE}"
        cause = f"{context}its tiles are {width}x{height} pixels, and the limit is {limit}"
        raise InputError(cause, fix="Scale the art down: 64x32 or 32x16 suits both machines.")


def stated_flag(properties: Mapping[str, Any], *names: str) -> bool | None:
    """A yes-or-no property of one of these names, in any letter case, if there is one."""
    for name, value in properties.items():
        if name.strip().lower() in names:
            word = str(value).strip().lower()
            if word not in _YES + _NO:
                cause = f'the property "{name}" is "{value}"'
                raise InputError(cause, fix="Make it true or false.")
            return word in _YES
    return None


def ticked(properties: Mapping[str, Any]) -> list[str]:
    """The names of the properties that are true. Games mark things with these, as with a class."""
    return [name for name, value in properties.items() if value is True]


def stated_enterable(properties: Mapping[str, Any]) -> bool | None:
    """What the properties say about walking here, if anything."""
    if (enterable := stated_flag(properties, "enterable", "walkable")) is not None:
        return enterable
    # An unticked "solid" is often a class's default, so it does not open what is below.
    return False if stated_flag(properties, "solid", "blocked", "collides") else None


def stated_one_way(properties: Mapping[str, Any]) -> bool | None:
    """Whether the properties make a platform, which in a side view stops only what falls on it."""
    return stated_flag(properties, "one_way", "oneway", "one-way")
