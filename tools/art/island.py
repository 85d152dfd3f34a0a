"""The island's tiles, its trees and buildings, and the explorer. island_map.py lays them out."""

import numpy as np

from tools.art import island_map
from tools.art.cpc import inked, inks, narrowed
from tools.art.nature import crown, palm, pine
from tools.art.people import FRONT_LEGS, NARROW_FRONT_LEGS, NARROW_SIDE_LEGS, SIDE_LEGS, strides
from tools.art.pixels import (
    CLEAR,
    Files,
    Mask,
    Picture,
    ball,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    outlined,
    paint,
    places,
    polygon,
    sheet,
    shifted,
    stamp,
    stroke,
)

INK = 0x182038
SEA = (0x2060B0, 0x3090D0, 0x68D0E0, 0xF0F8F0)
SAND = (0xD8B070, 0xF0D898)
GRASS = (0x409848, 0x68B848, 0xA0D858)
LEAF = (0x184850, 0x207050, 0x389850, 0x88C850)
WOOD = (0x583038, 0x985838, 0xD09050)
ROOF = (0x902838, 0xD04838, 0xF08050)
STONE = (0x505878, 0x8890A8, 0xC0C8D0)
GOLD, SKIN, BLUE = 0xF8D040, 0xF8C098, 0x3850A8
INKING = {
    **inks(SEA, "2 11 20 26"), **inks(SAND, "15 25"), **inks(GRASS, "9 21 18"),
    **inks(LEAF, "0 9 9 18"), **inks(WOOD, "3 3 15"), **inks(ROOF, "3 6 15"),
    **inks(STONE, "1 13 26"), **inks((INK, GOLD, SKIN, BLUE), "0 24 16 2"),
}  # fmt: skip
KEY = {
    "k": INK, "w": SEA[3], "y": GOLD, "Y": SAND[1], "o": WOOD[2], "B": WOOD[1], "b": WOOD[0],
    "s": SKIN, "r": ROOF[0], "R": ROOF[1], "p": ROOF[0], "V": SEA[1], "v": BLUE,
    "g": GRASS[0], "G": GRASS[2],
}  # fmt: skip
HAT = """
    ....YYYYYo....
    ...YwYYYYoo...
    ...YYYYYYoo...
    .YYRRRRRRrrYo.
    YYYYYYYYYYYYoo
    .ooYYYYYYYooo.
"""
FRONT = f"""{HAT}\
    ..bbBBbbBBbb..
    ..bsskssksBb..
    ..bsskssksob..
    ...ossssssb...
    ....VwwwwV....
    ..VVVVwwVVvv..
    .sVvVVVVVvvvo.
    .s.bbbyybbb.o.
    ...pppppppp...
"""
BACK = f"""{HAT}\
    ..bbbbbbbbbb..
    ..bBBBBBBBbb..
    ..bBBBBBBbbb..
    ...bbBBbbbb...
    ....VooooV....
    ..VVoYYYoBvv..
    .sVvooyooBvvo.
    .s.bBBBBBBb.o.
    ...pppppppp...
"""
SIDE = f"""{HAT}\
    ..bbbbbBBbb...
    ..bBBbsssks...
    ..bBBossskss..
    ...bbbossss...
    ..ooVVVww.....
    .oYoVVVVVw....
    .ooBvVVvVV....
    .BBBbssbby....
    ....pppppp....
"""
NARROW_HAT = "..YY..\n.YYYo.\n.YYYo.\n.RRRR.\nYYYYYY\nYYYYYo\n"
NARROW = (
    NARROW_HAT + ".bbbb.\n.ksks.\n.ksks.\n.ssss.\n..ww..\nVVwwVV\nVVVVVv\nsbybbs\n.pppp.",
    NARROW_HAT + ".bbbb.\n.bbbb.\n.bbbb.\n.sbbs.\n..VV..\nVVooVV\nVoYYov\nsoooos\n.pppp.",
    NARROW_HAT + ".bbbb.\n.bsks.\n.bskss\n.bsss.\n..Vw..\noVVVw.\noVvVV.\nobsby.\n.pppp.",
)
CHEST_BASE = "bbbbbyybbbbbbb\nyoooykkyoooyBb\nyBBBByyBBBByBb\nyBBBBBBBBBByBb\nyyyyyyyyyyyyb."
CHEST_LIDS = (
    ".\n.\n.\n.\n..yooooooooyo.\n.yooooooooyoBB\nyooooooooooyBB\nyBBBBBBBBBByBb\n",
    "..yooooooooyo.\n..ybbbbbbbbyBB\n..ybbbwbbbbyBb\n..ybbwwwbbbyBb\n"
    "..ybyywybwbyb.\n.yyywyyyRyyyyb\n.yyyyyVyyywyyb\nyywyyyyyyyyybb\n",
)
NARROW_CHESTS = tuple(
    lid + "bbbyybbb\nyookkooy\nyBByyBBy\nyBBBBBBy\nyyyyyyyy"
    for lid in (
        ".\n.\n.\n.\n.oooooo.\nyooooooy\nyooooooy\nyBBBBBBy\n",
        ".oooooo.\nybbbbbby\nybbwbbby\nybwwwbby\nybywybwy\nyyyyyRyy\nyyVyyywy\nywyyyyyy\n",
    )
)
TILE, THING = (32, 20), (48, 56)  # a tile is a 32x16 diamond, and what hangs below it


def cover(corners: int, level: float) -> Mask:
    """Where a ground lies in a tile, given the corners that it holds: top, right, left, bottom."""
    x, y = places(blank(*TILE))
    u, v = y / 16 + (x - 16) / 32, y / 16 - (x - 16) / 32
    shares = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    held = sum(share * (corners >> bit & 1) for bit, share in enumerate(shares))
    return (u >= 0) & (u < 1) & (v >= 0) & (v < 1) & (held > level)


def ground(kind: str, corners: int) -> Picture:
    picture = blank(*TILE)
    specks = chance(corners, 20, 16).repeat(2, axis=1)
    if kind == "shallows":
        picture[cover(corners, 0.3) & (places(picture)[1] % 2 < 1)] = SEA[1]
        picture[cover(corners, 0.55)] = SEA[1]
    elif kind == "sand":
        for level, colour in (0.06, SEA[2]), (0.3, SEA[3]), (0.42, SAND[0]), (0.56, SAND[1]):
            picture[cover(corners, level)] = colour
        picture[cover(corners, 0.7) & (specks > 0.985)] = SAND[0]
    elif kind == "grass":
        top = cover(corners, 0.5)
        for drop, colour in (4, WOOD[0]), (3, WOOD[1]), (2, WOOD[1]), (1, GRASS[0]):
            picture[shifted(top, 0, drop)] = colour
        picture[top] = GRASS[1]
        picture[top & ~cover(corners, 0.6)] = GRASS[2]
    else:
        picture[cover(corners, 0.42) & (specks > 0.4)] = GRASS[0]
        picture[cover(corners, 0.55)] = SAND[0]
        picture[cover(corners, 0.66) & (specks < 0.94)] = SAND[1]
    return picture


def details() -> list[Picture]:
    """What lies flat on a cell: waves, tufts, flowers, a starfish and a tree's shadow."""
    key = KEY | {"c": SEA[2], "d": SEA[1]}
    drawings = (
        "....ccww....\n..dd....ccdd\n.\n.\n.\ndddd",
        "..g...g.....\ng.g.g.......\n.ggg....g..g\n.........gg.",
        "..ww......\nwwyyww....\n..ww....ww\n..gg..wwyy\n........gg",
        "......RR..\n....RRyyRR\nRR....RR..\nyyRR..gg..\ngg........",
        "..RR..\nRRRRRR\n..RR..\nRR..RR",
    )
    shadow = blank(*TILE)
    shadow[ellipse(shadow, (16, 8.5), 13, 5.5)] = GRASS[0]
    return [*(stamp(blank(*TILE), grid(rows, key), 10, 5) for rows in drawings), shadow]


def oak() -> Picture:
    picture = blank(*THING)
    trunk = stroke(picture, [(24, 30), (24, 46)], 2.5) | ellipse(picture, (24, 48), 5, 2.5)
    bevel(picture, trunk, WOOD, 2)
    crown(
        picture,
        LEAF,
        [(24, 17, 10), (15, 25, 8), (33, 25, 8), (19, 31, 7), (29, 32, 7), (23, 23, 8)],
    )
    return picture


def boulder() -> Picture:
    picture = blank(*THING)
    bevel(
        picture,
        polygon(picture, [(15, 49), (17, 40), (24, 36), (31, 41), (32, 49), (23, 52)]),
        STONE,
        4,
    )
    picture[polygon(picture, [(17, 41), (24, 36), (29, 40), (22, 43)])] = STONE[2]
    ball(picture, STONE, (32, 50), 4, 3)
    return picture


def hut() -> Picture:
    picture = blank(*THING)
    x, y = places(picture)
    gable = polygon(picture, [(9, 47), (9, 31), (16, 24), (24, 38), (24, 55)])
    picture[gable] = SEA[3]
    picture[polygon(picture, [(24, 55), (24, 38), (40, 30), (40, 47)])] = STONE[1]
    picture[(picture != CLEAR) & (y > 52 - abs(x - 24) / 2)] = STONE[0]
    picture[polygon(picture, [(14, 50), (14, 38), (20, 41), (20, 53)])] = WOOD[1]
    picture[46, 18:20] = GOLD
    picture[polygon(picture, [(28, 47), (28, 42), (36, 38), (36, 43)])] = GOLD
    picture[40:45, 32] = WOOD[0]
    picture[stroke(picture, [(7, 32), (15, 22)], 1.5)] = ROOF[0]
    slope = polygon(picture, [(14, 21), (33, 12), (44, 31), (24, 41)])
    paint(picture, slope, np.take(ROOF, [2, 1, 1, 1, 0])[((y + x / 2 + 2) % 5).astype(int)])
    picture[12:22, 28:30], picture[12:21, 30:32], picture[10:12, 28:32] = (
        STONE[2],
        STONE[1],
        STONE[0],
    )
    return picture


def things() -> list[Picture]:
    """What stands on a cell, whose middle is 8 pixels above the picture's bottom."""
    bush = blank(*THING)
    crown(bush, LEAF, [(24, 42, 6), (19, 46, 5), (29, 46, 5)])
    for x, y in (20, 44), (26, 41), (28, 47):
        bush[y, x : x + 2] = ROOF[1]
    fir = stamp(blank(*THING), pine(46, (LEAF[1], LEAF[3], LEAF[0])), 12, 4)
    fir[45:][fir[45:] != CLEAR] = WOOD[1]
    beach_palm = stamp(blank(*THING), palm(38, 46, WOOD, (LEAF[0], *LEAF[2:])), 5, 4)
    return [oak(), fir, beach_palm, bush, boulder(), hut()]


def files() -> Files:
    tiles = [ground(kind, corners) for kind in island_map.GROUNDS for corners in range(16)]
    ground_sheet, things_sheet = sheet(tiles + details(), 8), sheet(things())
    chests = sheet([stamp(blank(16, 16), grid(lid + CHEST_BASE, KEY), 1, 2) for lid in CHEST_LIDS])
    views = (FRONT, FRONT_LEGS), (BACK, FRONT_LEGS), (SIDE, SIDE_LEGS)
    narrow_views = zip(
        NARROW, (NARROW_FRONT_LEGS, NARROW_FRONT_LEGS, NARROW_SIDE_LEGS), strict=True
    )
    for_cpc = {
        "ground.png": narrowed(ground_sheet),
        "things.png": outlined(narrowed(things_sheet), INK),
        "chest.png": outlined(
            sheet([stamp(blank(10, 16), grid(art, KEY), 1, 2) for art in NARROW_CHESTS]), INK
        ),
        "explorer.png": sheet(
            [art for view in narrow_views for art in strides(*view, KEY, (8, 20))]
        ),
    }
    return {
        "island.tmx": island_map.tmx(TILE, THING),
        "ground.png": ground_sheet,
        "things.png": outlined(things_sheet, INK),
        "chest.png": outlined(chests, INK),
        "explorer.png": sheet([art for view in views for art in strides(*view, KEY, (16, 20))]),
        "cpc/island.tmx": island_map.tmx((TILE[0] // 2, TILE[1]), (THING[0] // 2, THING[1])),
        **{f"cpc/{name}": inked(picture, INKING) for name, picture in for_cpc.items()},
    }
