"""A torchlit crypt, a young witch, and what she meets and finds there."""

import numpy as np

from tools.art.cpc import inked, inks
from tools.art.people import FRONT_LEGS, SIDE_LEGS, strides
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    ball,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    mirrored,
    outlined,
    places,
    sheet,
    stamp,
)

INK = 0x140C20
FLOOR = (0x242040, 0x343054, 0x403C64)
WALL = (0x404870, 0x687098, 0x98A0C0)
CAP = (0x303058, 0x505880, 0x7880A8)
WARM = (0x584060, 0x906868)  # stone in torchlight
FIRE = (0xC83830, 0xF89030, 0xF8E070)
SLIME = (0x187058, 0x38B058, 0xA0E868)
ROBE = (0x582888, 0x9048C8, 0xC888F0)
RUG = (0x601830, 0x982840)
WOOD = (0x603030, 0xA86040)
WHITE, HAIR, SKIN, ICE = 0xF8F8F0, 0xD05030, 0xF8C0A0, 0x68D8F0
SCENERY_INKING = {
    **inks(FLOOR, "0 1 1"), **inks(WALL, "0+15 15 26"), **inks(WARM, "0 0"),
    **inks(CAP, "0+15 15 15+26"),
    **inks(FIRE, "15 15 26"), **inks(SLIME, "0 0+15 15"), **inks(RUG, "15 0"),
    **inks(WOOD, "0+15 15"), **inks((INK, WHITE, SKIN, ICE), "0 26 26 26"),
}  # fmt: skip
FIGURE_INKING = {
    **SCENERY_INKING, **inks(SLIME, "0+15 15 26"), **inks(ROBE, "1+26 26 26"),
    **inks((SKIN, FIRE[0], RUG[1], HAIR), "15 0+15 15 0"), **inks(WALL, "1 1+26 26"),
}  # fmt: skip
KEY = {
    "k": INK, "w": WHITE, "s": SKIN, "c": ICE, "r": FIRE[0], "o": FIRE[1], "y": FIRE[2],
    "v": ROBE[0], "V": ROBE[1], "L": ROBE[2], "p": ROBE[0], "b": WOOD[0], "B": WOOD[1],
    "d": WALL[0], "m": WALL[1], "l": WALL[2], "R": RUG[1], "q": RUG[0], "g": SLIME[0],
    "G": SLIME[1], "h": HAIR,
}  # fmt: skip
HAT = """
    ........LVv...
    ......LLVv.v..
    .....LVVVv....
    ....LVVVVvv...
    ....ooyyoor...
    .LLLVVVVVVVVv.
    LVVVVVVVVVvvvv
"""
FRONT = f"""{HAT}\
    ..hhhhshhhhh..
    ..hssksskssh..
    ..hssksskssh..
    ..hhsssssshh..
    ...LVVyyVVv...
    ..LVVVVVVVvv..
    .sLvVVVVVvvvs.
    ..LVVVVVVVvv..
"""
BACK = f"""{HAT}\
    ..hhhhhhhhhh..
    ..hohhohhhhh..
    ..hohhohhohh..
    ..hhhhohhhhh..
    ...LhhhhhVv...
    ..LVVVhVVVvv..
    .sLvVVVVVvvvs.
    ..LVVVVVVVvv..
"""
SIDE = f"""{HAT}\
    ..hhhhhhshh...
    ..hohhsssks...
    .hhohhssskss..
    .hhhhhhssss...
    ..h.LVVVyv....
    ...LVVvVVVs...
    ..LVVVVvvv....
    ..LVVVVVVvv...
"""
SKULL = """
    ...wwwwww...
    .wwwwwwwwll.
    wwwwwwwwwwll
    wwkkkwwkkkll
    wwk1kwwk1kll
    wwkkkwwkkkll
    .lwwwkkwwll.
    ...wwwwwl...
    ...wkwkwk...
"""
TREASURES = (
    ".yyy........\nyo.yo.......\ny...yyyyyyyy\nyo.yoooyooyo\n.ooo...y..y.",
    "...BB...\n..llll..\n...ll...\n..l..l..\n.lwRRRl.\nlwrrrRRl\nlrrrrRRl\nlrrrRRRl\n.lRRRRl.",
    "..wwwcc..\n.wwcwccm.\nwwccwccmm\nccwwcmmdd\n.ccwcmmd.\n..cwcmd..\n...ccd...\n....c....",
    "y...yy...y\nyy.yyyo.yo\nyyyywyyyoo\nyryyccyoro\nyyyyyyyooo\noooooooooo",
)
BANNER = "BBBBBBBBBB\n" + ".qRRRRRRq.\n" * 2 + ".qRRyyRRq.\n.qRyRRyRq.\n.qRyRRyRq.\n.qRRyyRRq.\n"
BANNER += ".qRRRRRRq.\n.qRRqqRRq.\n.qRq..qRq.\n.oo....oo."
BONES = "........lll.\nm......lllll\n.ml....lklkl\n...ml...lll.\n..m..m..m.m.\nmm"
FLAMES = (
    "...r..\n..rr..\n..ror.\n.roor.\nrooyor\nroyyor\n.oywo.",
    ".r....\n...r..\n.rro..\n.roor.\nroyoor\nroyyor\n.owyo.",
    "....r.\n......\n..r.r.\n.rorr.\n.ooyor\nroyyor\n.oywo.",
)


def cell(part: Picture, size: tuple[int, int] = (16, 16)) -> Picture:
    """An outlined picture, in the middle of a cell."""
    left, top = (size[0] - part.shape[1]) // 2, (size[1] - len(part)) // 2
    return outlined(stamp(blank(*size), part, left, top), INK)


def flags(seed: int) -> Picture:
    picture = blank(16, 16, FLOOR[0])
    slabs = ((0, 0, 15, 15),), ((0, 0, 15, 7), (0, 8, 7, 7), (8, 8, 7, 7))
    for left, top, width, height in slabs[seed % 2]:
        picture[top : top + height, left : left + width] = FLOOR[1]
        picture[top, left + 1 : left + width] = picture[top + 1 : top + height - 1, left] = FLOOR[2]
        picture[top, left] = picture[top + height - 1, left + width - 1] = FLOOR[0]
    for x, y in (chance(seed + 3, 2, 2) * 11 + 2).astype(int):
        picture[y, x : x + 2] = FLOOR[0]
    return picture


def bricks(torchlit: bool = False) -> Picture:
    picture = blank(16, 16, INK)
    x, y = places(picture)
    brick = (y % 5 < 4) & ((x + y // 5 * 4) % 8 < 7) & (y < 15)
    picture[brick] = WALL[0]
    picture[brick & (y % 5 < 1)] = WALL[1]
    if torchlit:
        glow = ellipse(picture, (8, 5), 8.5)
        picture[brick & glow] = WARM[1]
        picture[~brick & glow] = WARM[0]
        stamp(picture, grid("kkkkkk\nkBBbbk\n.kBbk.\n.kBbk.\n..kk..", KEY), 5, 8)
    return picture


def coping() -> Picture:
    """The top of a wall: three rough stones."""
    picture = blank(16, 16, INK)
    x, y = places(picture)
    for left, top, width, height in (0, 0, 15, 7), (0, 8, 6, 7), (7, 8, 8, 7):
        across, down = abs(x - left - width / 2) - width / 2, abs(y - top - height / 2) - height / 2
        bevel(picture, (across < 0) & (down < 0) & (across + down < -1), CAP)
    picture[3, 9:12] = picture[4, 8] = picture[12, 10] = CAP[0]
    return picture


def tiles() -> list[Picture]:
    shaded = flags(0)
    shaded[:4], shaded[4, ::2], shaded[:2] = FLOOR[0], FLOOR[0], INK
    mossy = stamp(flags(1), grid("..gg...\n.gGgg.g\nggg..gg\n.g", KEY), 4, 6)
    rug = blank(16, 16, RUG[1])
    x, y = places(rug)
    rug[(abs(x - 8) + abs(y - 8)) // 1 == 4] = rug[:2] = rug[14:] = RUG[0]
    rug[2] = rug[13] = rug[7:9, 7:9] = FIRE[1]
    stairs = blank(16, 16, INK)
    for step, colour in enumerate((*WALL[::-1], FLOOR[0])):
        stairs[1 + 2 * step : 15, 1 + 4 * step : 4 + 4 * step] = colour
    barrel = blank(12, 14)
    ball(barrel, (WOOD[0], WOOD[0], WOOD[1], WOOD[1]), (6, 7), 6, 8.5)
    barrel[5, 1:-1] = barrel[11, 1:-1] = INK
    barrel[ellipse(barrel, (6, 2), 4.5, 2)] = FIRE[1]
    barrel[ellipse(barrel, (6, 2), 3.5, 1.2)] = WOOD[0]
    return [
        flags(0), flags(1), mossy, stamp(flags(2), grid(BONES, KEY), 2, 5), shaded, rug, stairs,
        bricks(), coping(), bricks(torchlit=True), stamp(bricks(), grid(BANNER, KEY), 3, 1),
        stamp(flags(0), cell(barrel), 0, 0),
    ]  # fmt: skip


def slime(squash: float) -> Picture:
    picture, tall = blank(16, 16), 9 - 1.5 * squash
    ball(picture, (SLIME[0], *[SLIME[1]] * 4, SLIME[2]), (8, 12), 6.3 + 0.7 * squash, tall)
    picture[15:] = CLEAR
    picture[14][picture[14] != CLEAR] = SLIME[0]
    stamp(picture, grid("wk..wk\nkk..kk\nkk..kk\n..kk..", KEY), 5, int(17 - tall))
    return outlined(picture, INK)


def skull(open_jaw: int) -> Picture:
    picture = blank(16, 16)
    stamp(picture, grid(SKULL, KEY | {"1": FIRE[2 * open_jaw]}), 2, 1)
    stamp(picture, grid("kkkkkk\n" * 2 * open_jaw + "lwlwll\n.llll.", KEY), 5, 10)
    return outlined(picture, INK)


def bolt(colours: str, radius: float) -> Picture:
    picture = blank(8, 8)
    for n, letter in enumerate(colours):
        picture[ellipse(picture, (4, 4), radius - n)] = KEY[letter]
    return picture


def puff(age: int) -> Picture:
    picture = blank(16, 16)
    for turn in np.arange(6) * np.pi / 3 + age / 4:
        middle = 8 + (2.5 + 1.4 * age) * np.cos(turn), 8 + (2.5 + 1.4 * age) * np.sin(turn)
        ball(picture, (WALL[1], WALL[2], WHITE), middle, 3.4 - 0.75 * age)
    return picture


def files() -> Files:
    views = (FRONT, FRONT_LEGS), (BACK, FRONT_LEGS), (SIDE, SIDE_LEGS)
    flames = [grid(rows, KEY) for rows in FLAMES]
    figures = {
        "witch.png": sheet([art for view in views for art in strides(*view, KEY, (16, 20))]),
        "monsters.png": sheet(
            [*map(slime, (0, 1, -0.7)), skull(0), skull(1), *map(puff, range(4))]
        ),
        "treasures.png": sheet([cell(grid(rows, KEY)) for rows in TREASURES]),
        "sparks.png": sheet(
            [stamp(blank(8, 8), art, 1, 1) for art in (*flames, mirrored(flames[1]))]
            + [bolt(colours, radius) for colours in ("Vcw", "roy") for radius in (4, 3.2)]
        ),
    }
    return {
        "tiles.png": sheet(tiles(), 6),
        "cpc/tiles.png": inked(sheet(tiles(), 6), SCENERY_INKING),
        **figures,
        **{f"cpc/{name}": inked(picture, FIGURE_INKING) for name, picture in figures.items()},
    }
