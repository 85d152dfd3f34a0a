"""The island's layout, written as Tiled saves a map."""

from textwrap import dedent

import numpy as np

from tools.art.pixels import chance, grown

GROUNDS = ("shallows", "sand", "grass", "trail")  # 16 tiles each, numbered by their corners
WAVE, TUFT, DAISIES, POPPIES, STARFISH, SHADOW = range(65, 71)
FIRST_THING, THINGS = 73, "TFPbRH"  # oak, fir, palm, bush, rock, hut
# A letter for each cell's top corner: "." is sand, "," grass and "=" trail. Things stand on cells.
PLAN = """
    ~~~~~~~~~~~~~~~~~~~~~~~~~
    ~~~~~~~~~~~~~~~~~~~~~~~~~
    ~~~~~~~.......~~~~~~~~~~~
    ~~~~~...,,,,,...~~~...~~~
    ~~~~..,,F,F,,,,..~..P..~~
    ~~~..,F,,,,,T,,,.......~~
    ~~~.,,,,F,,,,,,,,......~~
    ~~..,F,,,,H,,b,,,..~..~~~
    ~~.,,,,R,,=,,,,,..~~~~~~~
    ~~.,,F,,,,=,,T,,.~~~~~~~~
    ~~.,,,,,,,=,,,,..~~~~~~~~
    ~~..,,T,,,=====..~~~~~~~~
    ~~~.,,,,,,=,,,....~~~~~~~
    ~~~..,,b,,=,T,..P..~~~~~~
    ~~~~.,,,,,=,,,......~~~~~
    ~~~~.,,====,,..~~....~~~~
    ~~~..,,=,,,,..~~~~....~~~
    ~~~.,,,=,T,,.~~~~~.....~~
    ~~~.,T,=,,,..~~~~.P....~~
    ~~~.,,,=,,..~~~~~...R..~~
    ~~~..,,,,.P.~~~~~~....~~~
    ~~~~..P.....~~~~~~~~~~~~~
    ~~~~~......~~~~~~~~~~~~~~
    ~~~~~~~~~~~~~~~~~~~~~~~~~
    ~~~~~~~~~~~~~~~~~~~~~~~~~
"""
TREASURE = 20, 18
CELL_HEIGHT = 16


def corners(held: np.ndarray) -> np.ndarray:
    return held[:-1, :-1] + 2 * held[:-1, 1:] + 4 * held[1:, :-1] + 8 * held[1:, 1:]


def layers() -> dict[str, np.ndarray]:
    """Each layer's global tile IDs. A tile that the next ground would cover is left out."""
    plan = np.array([list(row) for row in dedent(PLAN).split()])
    land, cells = plan != "~", plan[:-1, :-1]
    grass = land & ~np.isin(plan, list(".P"))
    grass[19, 20] = False  # the rock on the beach
    trail = plan == "="
    trail[1:] |= trail[:-1].copy()
    shapes = [corners(held) for held in (grown(land), land, grass, trail & grass)]
    shallows, sand, lawn, _ = shapes
    result = {}
    for number, (name, shape) in enumerate(zip(GROUNDS, shapes, strict=True)):
        covered = shapes[number + 1] == 15 if number < 2 else False
        result[name] = np.where((shape == 0) | covered, 0, 1 + 16 * number + shape)
    luck, free = chance(1, *cells.shape), (lawn == 15) & (shapes[3] == 0)
    result["shallows"][(shallows == 0) & (luck > 0.7)] = WAVE
    for tile, where in (
        (TUFT, free & (luck > 0.45)),
        (DAISIES, free & (luck > 0.78)),
        (POPPIES, free & (luck > 0.9)),
        (STARFISH, (sand == 15) & (lawn == 0) & (luck > 0.88)),
        (SHADOW, free & np.isin(cells, list("TF"))),
    ):
        result["trail"][where] = tile
    result["things"] = np.vectorize(THINGS.find)(cells)
    result["things"] += np.where(result["things"] < 0, 1, FIRST_THING)
    return result


def _properties(**flags: bool) -> str:
    each = (
        f'<property name="{k}" type="bool" value="{str(v).lower()}"/>' for k, v in flags.items()
    )
    return f"<properties>{''.join(each)}</properties>"


def _tileset(name: str, first: int, size: tuple[int, int], grid: tuple[int, int]) -> str:
    (width, height), (columns, rows) = size, grid
    return (
        f' <tileset firstgid="{first}" name="{name}" tilewidth="{width}" tileheight="{height}"'
        f' tilecount="{columns * rows}" columns="{columns}">\n'
        f'  <image source="{name}.png" width="{columns * width}" height="{rows * height}"/>'
    )


def tmx(tile: tuple[int, int], thing: tuple[int, int]) -> str:
    grids = layers()
    side = len(grids["things"])
    size = f'width="{side}" height="{side}"'
    flags = {
        "shallows": _properties(solid=True),
        "things": _properties(solid=True, standing=True),
    }
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.8" orientation="isometric" renderorder="right-down" {size}'
        f' tilewidth="{tile[0]}" tileheight="{CELL_HEIGHT}" infinite="0"'
        f' nextlayerid="{len(grids) + 2}" nextobjectid="2">',
        _tileset("ground", 1, tile, (8, 9)),
        f'  <tileoffset x="0" y="{tile[1] - CELL_HEIGHT}"/>',
        # Sand that holds three corners of its cell is dry enough to walk on.
        *(
            f'  <tile id="{16 + n}">{_properties(enterable=True)}</tile>'
            for n in (7, 11, 13, 14, 15)
        ),
        " </tileset>",
        _tileset("things", FIRST_THING, thing, (len(THINGS), 1)),
        f'  <tileoffset x="{(tile[0] - thing[0]) // 2}" y="0"/>',
        " </tileset>",
    ]
    for number, (name, cells) in enumerate(grids.items(), 1):
        lines.append(f' <layer id="{number}" name="{name}" {size}>{flags.get(name, "")}')
        rows = ",\n".join(",".join(map(str, row)) for row in cells)
        lines += ['  <data encoding="csv">', rows, "</data>", " </layer>"]
    x, y = (CELL_HEIGHT * n for n in TREASURE)
    lines += [
        f' <objectgroup id="{len(grids) + 1}" name="places">',
        f'  <object id="1" name="treasure" x="{x}" y="{y}" width="16" height="16"/>',
        " </objectgroup>",
        "</map>\n",
    ]
    return "\n".join(lines)
