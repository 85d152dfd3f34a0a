"""A map's objects, properties and collision grid as tables that C and C++ both accept."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from beamcore.errors import InputError
from scenarios.exporters.gba.collision import collision_data
from scenarios.exporters.gba.ctext import braces, filled, table
from scenarios.format.scenario import has_gravity
from scenarios.world.map_builder import build_map
from scenarios.world.world import World

if TYPE_CHECKING:
    from scenarios.maps.tilemap import TileMap

ONE, INT_LIMIT = 4096, 1 << 31  # 20.12 fixed point, as in Butano
MAX_GRID_CELLS = 1 << 20
ENDINGS = ("Level", "Objects", "Points", "Properties", "Layers", "Grid", "GridProfiles")
TYPES = """\
/* Places are pixels of Tiled's picture. They, angles and `fixed` are in 4096ths. */
typedef struct { int x, y; } LevelPoint;
typedef struct {
    const char *name, *text; /* `text` is any value in full */
    int whole, fixed;        /* of a number or a bool; 0 if it does not fit */
} LevelProperty;
typedef struct {
    const char *name, *type, *layer, *shape;
    int id, tile, column, row; /* `tile` is -1 if it has none */
    int left, top, width, height, rotation;
    const LevelPoint *points;  /* its outline */
    int point_count;
    const LevelProperty *properties;
    int property_count;
} LevelObject;
typedef struct {
    const char *name;
    const LevelProperty *properties;
    int property_count;
} LevelLayer;
typedef struct {
    const char *orientation;
    int first_column, first_row, columns, rows, cell_width, cell_height;
    LevelPoint corner;           /* of the first cell */
    /* The next two are null for a map of over 1,048,576 cells. */
    const unsigned short *cells; /* by rows: bit 15 is blocked, and the rest number a profile */
    const short *profiles;       /* for each column of pixels: top, bottom and platform, or -1 */
    const LevelObject *objects;
    int object_count;
    const LevelLayer *layers;
    int layer_count;
    const LevelProperty *properties;
    int property_count;
} Level;"""


class Definition(NamedTuple):
    declaration: str
    value: str


def string(text: str) -> str:
    """A literal of the text's UTF-8. `?` is escaped too, as it can start a trigraph."""
    data = text.encode(errors="replace")
    plain = set(range(32, 127)) - set(b'"\\?')
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in data) + '"'


def definitions(world: World, name: str, stem: str) -> list[Definition]:
    """A map's tables, the last of which is its `Level`."""
    # Read again, as the objects that became actors have left the world's map.
    scenario = world.source.scenario
    place = ("maps", name) if name in scenario.maps else ("map",)
    settings = scenario.maps.get(name) or scenario.map
    assert settings is not None
    tilemap = build_map(name, settings, place, world.source, world.catalogue)
    tables = _Tables(stem)
    with world.source.at(*place):
        objects = tables.objects(tilemap)
        corner = braces(map(_fixed, tilemap.cell_corner(tilemap.bounds[:2])))
    layers = [f"{{{string(it.name)}, {tables.properties(it.properties)}}}" for it in tilemap.layers]
    values = [
        *(string(tilemap.grid.orientation), *tilemap.bounds, *tilemap.tile_size, corner),
        *tables.grid(world.view.maps[name], has_gravity(scenario)),
        tables.add("LevelObject", "Objects", objects),
        tables.add("LevelLayer", "Layers", layers),
        tables.properties(tilemap.properties),
    ]
    return [*tables.definitions(), Definition(f"Level {stem}Level", filled(values))]


class _Tables:
    def __init__(self, stem: str) -> None:
        self._stem = stem
        # An array comes before those that point into it.
        self._rows: dict[tuple[str, str], list[str]] = {
            ("LevelPoint", "Points"): [],
            ("LevelProperty", "Properties"): [],
        }
        self._grid: list[Definition] = []

    def add(self, kind: str, ending: str, rows: list[str]) -> str:
        """Append to an array, and give the pointer and the count."""
        array = self._rows.setdefault((kind, ending), [])
        array += rows
        return f"{self._stem}{ending} + {len(array) - len(rows)}, {len(rows)}" if rows else "0, 0"

    def definitions(self) -> list[Definition]:
        return self._grid + [
            Definition(f"{kind} {self._stem}{ending}[{len(rows)}]", table(rows))
            for (kind, ending), rows in self._rows.items()
            if rows
        ]

    def grid(self, tilemap: TileMap, gravity: bool) -> tuple[str, str]:
        if tilemap.size[0] * tilemap.size[1] > MAX_GRID_CELLS:
            return "0", "0"
        data = collision_data(tilemap, gravity and tilemap.grid.orientation == "orthogonal")
        cells, profiles = f"{self._stem}Grid", f"{self._stem}GridProfiles"
        self._grid = [
            Definition(f"{kind} {name}[{array.size}]", filled(array.ravel().tolist()))
            for kind, name, array in (
                ("unsigned short", cells, data.cells),
                ("short", profiles, data.profiles),
            )
        ]
        return cells, profiles

    def properties(self, values: Mapping[str, Any]) -> str:
        rows = [row for name, value in values.items() for row in _property_rows(name, value)]
        return self.add("LevelProperty", "Properties", rows)

    def objects(self, tilemap: TileMap) -> list[str]:
        rows = []
        for thing in tilemap.objects:
            kind, rotation = (thing.shape.kind, thing.shape.rotation) if thing.shape else ("", 0)
            points = [braces(map(_fixed, point)) for point in tilemap.object_outline(thing)]
            values = [
                *map(string, (thing.name, thing.type, thing.layer, kind)),
                *(thing.id, -1 if thing.texture is None else thing.texture, *thing.cell),
                *map(_fixed, (*tilemap.object_box(thing), rotation)),
                self.add("LevelPoint", "Points", points),
                self.properties(thing.properties),
            ]
            rows.append(braces(values))
        return rows


def _fixed(value: float) -> int:
    if abs(fixed := round(value * ONE)) >= INT_LIMIT:
        cause = f"it has a place of {value:,.0f} pixels, and export's limit is {INT_LIMIT // ONE:,}"
        raise InputError(cause, fix="Move it closer to (0, 0).")
    return fixed


def _property_rows(name: str, value: Any) -> Iterator[str]:
    """A class, a list or a colour gives a row for each member, as `name.member`."""
    if isinstance(value, Mapping | list | tuple):
        for key, member in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _property_rows(f"{name}.{key}", member)
        return
    number = value if isinstance(value, int | float) else 0
    whole = int(number) if abs(number) < INT_LIMIT else 0
    fixed = round(number * ONE) if abs(number * ONE) < INT_LIMIT - 1 else 0
    text = value.as_posix() if isinstance(value, PurePath) else str(value)
    text = text.lower() if isinstance(value, bool) else text
    yield braces([string(name), string(text), whole, fixed])
