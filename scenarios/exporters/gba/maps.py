"""Whole maps as C data: each background's tiles, screen entries and animated tiles."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from beamcore.errors import InputError
from gbasim import registers as reg
from gbasim.tiles import TILE
from scenarios.backends.gba.map_layer import COLUMNS, ROWS, MapBackground, encode, plane_name
from scenarios.backends.gba.map_tiles import NUMBER_SHIFT, PlaneTiles
from scenarios.backends.gba.scene import GbaScene
from scenarios.exporters.gba.ctext import COMMENT, braces, fields, filled, table
from scenarios.exporters.gba.output import Output
from scenarios.exporters.names import comment_text

if TYPE_CHECKING:
    from scenarios.maps.animation import Clock
    from scenarios.maps.tilemap import TileMap

MAX_ENTRIES = 1 << 22  # of one background; they take a quarter of the largest cartridge
MAX_TILES = 0xFFFF
_ENDINGS = (
    *("Tiles", "TilesLen", "Map", "MapLen", "MapWidth", "MapHeight", "MapX", "MapY", "Depth"),
    *("Numbers", "NumbersLen", "Animations", "Slots", "SlotOf"),
)


class TileAnimation(NamedTuple):
    """Tiles that change together. `frames` has them all for each frame in turn."""

    clocks: tuple[Clock, ...]
    numbers: list[int]
    frames: bytes


class PlaneData(NamedTuple):
    """One background of a map, whole. Tile 0 is blank."""

    name: str
    depth: int
    tiles: bytes
    entries: np.ndarray  # (rows, columns): the tile's number, above a screen entry's flips and bank
    corner: tuple[int, int]  # in the pixels of Tiled's picture
    parallax: tuple[float, float]
    overhead: bool
    period: tuple[int, int]  # how many of the outermost columns and rows repeat outside it
    animations: list[TileAnimation]

    @property
    def tile_count(self) -> int:
        return len(self.tiles) // (TILE * self.depth)

    def screen_entries(self) -> np.ndarray:
        """As the hardware has them, which holds the numbers of only 1,024 tiles."""
        return (self.entries | self.entries >> NUMBER_SHIFT).astype("<u2")


def plane_data(scene: GbaScene, tilemap: TileMap) -> list[PlaneData]:
    """A map's backgrounds, from back to front."""
    planes = scene.backgrounds.map_planes.tiles_of(tilemap)
    return [_whole(scene, plane_name(index), tiles) for index, tiles in enumerate(planes)]


def _whole(scene: GbaScene, name: str, tiles: PlaneTiles) -> PlaneData:
    left, top, columns, rows = area = tiles.extent()
    if columns * rows > MAX_ENTRIES:
        cause = f'the map "{tiles.tilemap.name}" is {columns:,}x{rows:,} tiles of 8x8'
        raise InputError(f"{cause}, and export's limit is {MAX_ENTRIES:,}", fix="Split it up.")
    references, period = tiles.references(area), tiles.period()
    if len(tiles.tiles) > MAX_TILES:
        cause = f'the map "{tiles.tilemap.name}" has {len(tiles.tiles):,} different tiles'
        raise InputError(f"{cause}, and export's limit is {MAX_TILES:,}", fix="Split it up.")
    if references.any():
        across = slice(0, columns) if period[0] else _used(references.T)
        down = slice(0, rows) if period[1] else _used(references)
        references, left, top = references[down, across], left + across.start, top + down.start
    else:
        references, left, top, period = np.zeros((1, 1), np.int64), 0, 0, (0, 0)
    palette, palettes = scene.world.view.palette(tiles.tilemap), scene.backgrounds.palettes
    encoded = encode([tile.frames for tile in tiles.tiles], palette, palettes)
    banks = np.array([bank for _, bank in encoded])
    by_clocks = defaultdict(list)
    for number, tile in enumerate(tiles.tiles):
        if tile.clocks:
            by_clocks[tile.clocks].append(number)
    animations = []
    for clocks, numbers in by_clocks.items():
        frames = zip(*(encoded[number][0] for number in numbers), strict=True)
        animations.append(TileAnimation(clocks, numbers, b"".join(map(b"".join, frames))))
    return PlaneData(
        name,
        palettes.depth(palette),
        b"".join(frames[0] for frames, _ in encoded),
        (references | banks[references >> NUMBER_SHIFT] << reg.MAP_PALETTE_SHIFT).astype(np.uint32),
        (left * TILE, top * TILE),
        tiles.plane.parallax,
        tiles.plane.overhead,
        period,
        animations,
    )


def _used(rows: np.ndarray) -> slice:
    """From the first row that is not blank to the last."""
    found = np.flatnonzero(rows.any(axis=1))
    return slice(int(found[0]), int(found[-1]) + 1)


class MapWriter:
    """Writes an output's map as art, and what the player needs to show it.

    `palettes_of` is the scene whose palette is exported.
    """

    def __init__(self, output: Output, palettes_of: GbaScene) -> None:
        self._output, self._scene = output, output.scene
        self._names, self._art, self._unit = output.names, output.art, output.unit
        self._clocks: list[Clock] = []
        view = output.world.view
        for name, tilemap in view.maps.items():
            if tilemap is view.map:
                planes = plane_data(palettes_of, tilemap)
                stems = [self._write_data(name, index, each) for index, each in enumerate(planes)]
                self._write_map(tilemap, stems, planes)
                if view.palette() in palettes_of.backgrounds.palettes.outgrown:
                    output.omit(("map",), "the colours of tiles that fit no palette bank")

    def _write_data(self, name: str, index: int, plane: PlaneData) -> str:
        art, extra = self._art, range(len(plane.animations))
        endings = [
            f"{end}{n}{unit}"
            for n in extra
            for end in ("Frames", "Animated")
            for unit in ("", "Len")
        ]
        stem = self._names.claim(f"{name} {index + 1}" if index else name, *_ENDINGS, *endings)
        where = "in front of" if plane.overhead else "behind"
        about = f"{comment_text(name)}, {where} the actors, with parallax {plane.parallax}"
        art.header.append(f"\n{COMMENT.format(about)}")
        art.define(f"{stem}Depth", plane.depth)
        art.data(f"{stem}Tiles", plane.tiles, 4)
        if plane.tile_count > self._background(plane).capacity:
            art.data(f"{stem}Map", plane.entries.astype("<u2").tobytes(), 2)
            art.data(f"{stem}Numbers", (plane.entries >> NUMBER_SHIFT).astype("<u2").tobytes(), 2)
        else:
            art.data(f"{stem}Map", plane.screen_entries().tobytes(), 2)
        values = *plane.entries.shape, *plane.corner
        for ending, value in zip(("Height", "Width", "X", "Y"), values, strict=True):
            art.define(f"{stem}Map{ending}", value)
        for n, animation in enumerate(plane.animations):
            art.data(f"{stem}Animated{n}", np.array(animation.numbers, "<u2").tobytes(), 2)
            art.data(f"{stem}Frames{n}", animation.frames, 4)
        return stem

    def _background(self, plane: PlaneData) -> MapBackground:
        background = self._scene.backgrounds.shown[plane.name]
        assert isinstance(background, MapBackground)
        return background

    def _write_map(self, tilemap: TileMap, stems: list[str], planes: list[PlaneData]) -> None:
        unit, own = self._unit, self._output.suffix
        self._clocks = sorted(tilemap.atlas.clocks)
        for n, clock in enumerate(self._clocks):
            unit.private(f"const unsigned map_durations{own}_{n}[]", filled(clock))
        if self._clocks:
            rows = (
                fields(durations=f"map_durations{own}_{n}", count=len(clock))
                for n, clock in enumerate(self._clocks)
            )
            unit.private(f"BsClock map_clocks{own}[{len(self._clocks)}]", table(rows))
        unit.private(f"const BsPlane map_planes{own}[]", table(map(self._plane, stems, planes)))
        whole = fields(
            planes=f"map_planes{own}",
            plane_count=len(planes),
            clocks=self._clocks and f"map_clocks{own}",
            clock_count=len(self._clocks),
            aligned=braces(tilemap.aligned_camera(*self._scene.world.size)),
        )
        unit.private(f"const BsMap level{own}", whole)
        self._output.set_up.append(f"bs_show_map(&level{own});")
        self._output.scene_fields["overhead"] = self._scene.world.view.has_overhead

    def _plane(self, stem: str, plane: PlaneData) -> str:
        background = self._background(plane)
        place = background.allocation
        return fields(
            entries=f"{stem}Map",
            columns=f"{stem}MapWidth",
            rows=f"{stem}MapHeight",
            corner=braces(pixel // TILE for pixel in plane.corner),
            period=braces(plane.period),
            lag=braces(background.tiles.plane.lag),
            tiles=f"{stem}Tiles",
            tile_count=plane.tile_count,
            tile_bytes=TILE * plane.depth,
            animations=self._animations(stem, plane),
            animation_count=len(plane.animations),
            bg=background.number,
            control=f"0x{self._scene.backgrounds.controls()[plane.name]:04X}",
            first_tile=place.first_tile,
            tiles_address=f"0x{place.tiles_address:08X}",
            map_address=f"0x{place.map_address:08X}",
            **self._slots(stem, plane, background.capacity),
        )

    def _animations(self, stem: str, plane: PlaneData) -> str | None:
        if not plane.animations:
            return None
        all_clocks = f"map_clocks{self._output.suffix}"
        rows = [
            fields(
                clocks=braces(f"&{all_clocks}[{self._clocks.index(clock)}]" for clock in clocks),
                numbers=f"{stem}Animated{n}",
                count=len(numbers),
                frames=f"{stem}Frames{n}",
            )
            for n, (clocks, numbers, _) in enumerate(plane.animations)
        ]
        self._unit.private(f"BsTileAnimation {stem}Animations[]", table(rows))
        return f"{stem}Animations"

    def _slots(self, stem: str, plane: PlaneData, capacity: int) -> dict[str, object]:
        """The player's work arrays, for a plane whose tiles are streamed."""
        if plane.tile_count <= capacity:
            return {}
        if capacity < COLUMNS * ROWS:
            self._output.omit(
                ("map",), f"the tiles of a screen that has over {capacity} different ones"
            )
        self._unit.source += [
            f"static u16 {stem}SlotOf[{plane.tile_count}] BS_EWRAM;",
            f"static BsTileSlot {stem}Slots[{capacity}] BS_EWRAM;",
        ]
        arrays = {"numbers": f"{stem}Numbers", "slot_of": f"{stem}SlotOf", "slots": f"{stem}Slots"}
        return {**arrays, "slot_count": capacity}
