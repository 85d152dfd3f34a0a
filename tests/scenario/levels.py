"""Small side-view levels for Tiled, drawn as text."""

import numpy as np

from tests.scenario.art import noise, save

FLIP_X = 1 << 31
# A block, a slope up to the right and its mirror image, a plank, a low slab, and scenery
GIDS = {".": 0, "#": 1, "/": 2, "\\": 2 | FLIP_X, "=": 3, "_": 4, "~": 5}
TILESET = """<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="5" columns="5">
<image source="tiles.png"/><tile id="0" type="block"/>
<tile id="1"><objectgroup><object x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object>
</objectgroup></tile>
<tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
<tile id="3"><objectgroup><object x="0" y="5" width="8" height="3"/></objectgroup></tile>
</tileset>"""
MAP = 'map = { file = "level.tmx", solid = ["block", 1, 3], camera = [0, 0] }\n'


def write_level(folder, rows, objects="", attributes='orientation="orthogonal"', tile=(8, 8)):
    """level.tmx, its tiles, and man.png: six 6x10 images."""
    save(folder / "tiles.png", noise(40, 8, holes=False))
    save(folder / "man.png", noise(36, 10))
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    cells = ",".join(map(str, np.ravel([[GIDS[mark] for mark in row] for row in rows])))
    (folder / "level.tmx").write_text(
        f'<map {attributes} {size} tilewidth="{tile[0]}" tileheight="{tile[1]}">{TILESET}'
        f'<layer name="ground" {size}><data encoding="csv">{cells}</data></layer>'
        f'<objectgroup name="things">{objects}</objectgroup></map>',
        "utf-8",
    )


ART = 'sheets.man = { file = "man.png", size = [6, 10] }\n' + "".join(
    f'animations.{name} = {{ sheet = "man", images = [{image}] }}\n'
    for image, name in enumerate(("stand", "run", "leap", "drop", "back", "away"))
)
KEYS = """keys = [
    { key = "left", when = "held", actor = "hero", move = [-1.5, 0] },
    { key = "right", when = "held", actor = "hero", move = [1.5, 0] },
    { key = "a", actor = "hero", jump = 3.6 },
    { key = "a", when = "released", actor = "hero", cut_jump = 1 },
]
"""
