"""A rabbit's way home through a valley of ruins: the level is painted, then cut into tiles."""

import numpy as np

from tools.art import platformer_scenery as scenery
from tools.art.pixels import CLEAR, Files, Picture, blank, mirrored, sheet, stamp
from tools.art.platformer_rabbit import carrot, font, rabbits, sparkle

CELL, TILESET_COLUMNS, WATER_MS = 16, 16, 110
# Ground, planks (in pairs), and the cliff behind the waterfall.
PLAN = """
    ........................................................................
    .............................................::::::.....................
    ............................................:::::::.....................
    ...........................................::::::::::...................
    ...........................................::::::::::...................
    ..........................................####:::::::...................
    ............####............==..==..##########::::::::..................
    ################...########.........##########:::########..#############
    ################...########.........##########:::########..#############
    ################...########.........##########:::########..#############
"""
CELLS = np.array([list(row) for row in PLAN.split()])
ROWS, COLUMNS = CELLS.shape
# The column of each piece of scenery. A pillar has a height in cells too.
TREES, BUSHES, FERNS, CANOPIES = (
    (0, 20, 36, 59),
    (4, 19, 38, 53, 69),
    (5, 22, 39, 50, 68),
    (8, 25, 52),
)
PILLARS, NEAR_PILLARS = {14: 2, 26: 2, 43: 3}, {9: 4, 55: 3}
OVERHEAD = "water", "foreground"  # the layers in front of the actors
WATERFALL, BURROW = 46, 64
# In pixels: where each row of three carrots starts, and each arc, which follows a jump.
CARROT_ROWS = (88, 112), (344, 112), (600, 96), (824, 112)
CARROT_ARCS = (160, 112), (250, 96), (412, 112), (474, 96), (536, 96), (730, 80), (901, 112)
ARC = (10, 32), (28, 48), (46, 32)


def _layer() -> Picture:
    return blank(COLUMNS * CELL, ROWS * CELL)


def _mask(cells: np.ndarray) -> np.ndarray:
    return cells.repeat(CELL, axis=0).repeat(CELL, axis=1)


def _stand(layer: Picture, piece: Picture, column: int) -> None:
    """Put a piece on the ground that is under its middle."""
    top = int(np.argmax(CELLS[:, column + piece.shape[1] // CELL // 2] == "#"))
    stamp(layer, piece, column * CELL, top * CELL - len(piece))


def layers() -> dict[str, list[Picture]]:
    """Each layer, from the back, at each step of its animation."""
    rock = np.maximum.accumulate(CELLS == ":", axis=0)
    cliff = scenery.land(_mask(rock), (0x385070, *scenery.SLATE), scenery.MOSS, 0.1)
    ground = scenery.land(_mask(CELLS == "#"), scenery.EARTH, scenery.LEAF, 0.55)
    trees, plants, planks, front = _layer(), _layer(), _layer(), _layer()
    for column in TREES:
        _stand(trees, scenery.tree(), column)
    _stand(trees, scenery.burrow(), BURROW)
    for column in BUSHES:
        _stand(plants, scenery.bush(), column)
    for column, height in PILLARS.items():
        _stand(plants, scenery.column(height * CELL), column)
    for column, height in NEAR_PILLARS.items():
        _stand(front, scenery.column(height * CELL), column)
    for row, column in np.argwhere(CELLS == "=")[::2].tolist():
        stamp(trees, scenery.stilts((ROWS - row) * CELL), column * CELL, row * CELL)
        stamp(planks, scenery.plank(), column * CELL, row * CELL)
    for column in np.flatnonzero(CELLS[-1] == "#").tolist():
        if column % 7 not in (2, 4):
            _stand(front, scenery.tufts(column % 5), column)
    for n, column in enumerate(FERNS):
        stamp(
            front,
            mirrored(scenery.fern()) if n % 2 else scenery.fern(),
            column * CELL,
            (ROWS - 4) * CELL,
        )
    for column in CANOPIES:
        stamp(front, scenery.canopy(), column * CELL, 0)
    steps = range(scenery.WATER_STEPS)
    falls = [
        stamp(_layer(), scenery.waterfall(n, 8 * CELL), WATERFALL * CELL + CELL // 2, CELL)
        for n in steps
    ]
    water = [
        stamp(_layer(), np.tile(scenery.waves(n), COLUMNS // 2), 0, (ROWS - 2) * CELL)
        for n in steps
    ]
    return {
        "cliff": [cliff],
        "waterfall": falls,
        "trees": [trees],
        "plants": [plants],
        "ground": [ground],
        "planks": [planks],
        "water": [np.where(_mask(CELLS == "#"), CLEAR, picture) for picture in water],
        "foreground": [front],
    }


class Tileset:
    """A carrot, then the layers' distinct cells. An animated one's steps follow each other."""

    def __init__(self) -> None:
        self.tiles = [carrot(0)]
        self.animated: list[int] = []
        self._gids: dict[bytes, int] = {}

    def cut(self, steps: list[Picture]) -> list[list[int]]:
        cells = np.array(steps).reshape(-1, ROWS, CELL, COLUMNS, CELL).transpose(1, 3, 0, 2, 4)
        return [[self._gid(cell) for cell in row] for row in cells]

    def _gid(self, steps: np.ndarray) -> int:
        if (steps == CLEAR).all():
            return 0
        if steps.tobytes() not in self._gids:
            if len(steps) > 1:
                self.animated.append(len(self.tiles))
            self._gids[steps.tobytes()] = len(self.tiles) + 1
            self.tiles.extend(steps)
        return self._gids[steps.tobytes()]

    def xml(self) -> list[str]:
        columns, rows = TILESET_COLUMNS, -(-len(self.tiles) // TILESET_COLUMNS)
        lines = [
            f' <tileset firstgid="1" name="tiles" tilewidth="{CELL}" tileheight="{CELL}"'
            f' tilecount="{rows * columns}" columns="{columns}">',
            f'  <image source="tiles.png" width="{columns * CELL}" height="{rows * CELL}"/>',
        ]
        for first in self.animated:
            frames = "".join(
                f'<frame tileid="{first + n}" duration="{WATER_MS}"/>'
                for n in range(scenery.WATER_STEPS)
            )
            lines.append(f'  <tile id="{first}"><animation>{frames}</animation></tile>')
        return [*lines, " </tileset>"]


def _objects(layer_id: int) -> list[str]:
    carrots = [(x + CELL * n, y - 4) for x, y in CARROT_ROWS for n in range(3)]
    carrots += [(x + across - CELL // 2, y - up) for x, y in CARROT_ARCS for across, up in ARC]
    objects = [
        'name="start" x="32" y="96" width="16" height="16"',
        f'name="home" x="{(BURROW + 2) * CELL}" y="80" width="32" height="32"',
        *(
            f'type="carrot" gid="1" x="{x}" y="{y}" width="16" height="16"'
            for x, y in sorted(carrots)
        ),
    ]
    lines = [f'  <object id="{number}" {text}/>' for number, text in enumerate(objects, 1)]
    return [f' <objectgroup id="{layer_id}" name="things">', *lines, " </objectgroup>"]


def tmx(tileset: Tileset, grids: dict[str, list[list[int]]]) -> str:
    size = f'width="{COLUMNS}" height="{ROWS}"'
    objects = _objects(len(grids) + 1)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<map version="1.8" orientation="orthogonal" renderorder="right-down" {size}'
        f' tilewidth="{CELL}" tileheight="{CELL}" infinite="0"'
        f' nextlayerid="{len(grids) + 2}" nextobjectid="{len(objects) - 1}">',
        *tileset.xml(),
    ]
    for number, (name, cells) in enumerate(grids.items(), 1):
        if name == OVERHEAD[0]:
            lines += objects
        rows = ",\n".join(",".join(map(str, row)) for row in cells)
        lines += [f' <layer id="{number}" name="{name}" {size}>']
        if name in OVERHEAD:
            lines += [
                '  <properties><property name="overhead" type="bool" value="true"/></properties>'
            ]
        lines += ['  <data encoding="csv">', rows, "</data>", " </layer>"]
    return "\n".join([*lines, "</map>\n"])


def files() -> Files:
    tileset = Tileset()
    grids = {name: tileset.cut(steps) for name, steps in layers().items()}
    return {
        "level.tmx": tmx(tileset, grids),
        "tiles.png": sheet(tileset.tiles, TILESET_COLUMNS),
        "mountains.png": scenery.mountains(),
        "valley.png": scenery.valley(),
        "rabbit.png": rabbits(),
        "carrot.png": sheet([carrot(glint) for glint in range(6)]),
        "sparkle.png": sheet([sparkle(age) for age in range(5)]),
        "font.png": font(),
    }
