"""A traveller who walks towards us, and the tiled courtyard that turns below."""

import numpy as np

from tools.art.cpc import inked, inks
from tools.art.pixels import Files, Picture, blank, grid, mirrored, outlined, places, sheet, stamp

INK = 0x201830
KEY = {
    "k": INK,
    "h": 0x602838, "H": 0xA04830, "L": 0xE08040,  # hair and leather
    "s": 0xD88868, "S": 0xF8C898, "w": 0xF8F8E8,  # skin and eyes
    "r": 0xA82048, "R": 0xF04848,  # scarf
    "t": 0x186878, "T": 0x28A898, "U": 0x80E0B0,  # coat
    "p": 0x404070, "y": 0xF8D050,  # trousers and buckle
}  # fmt: skip
HEAD = """
    ........LH......
    ....HHLLHHHH....
    ..HHLLLLLHHHHh..
    .HHLLLLHHHLHHHh.
    .HLLHHHHHHHHHHh.
    HHHHHHhHHHHhHHhh
    HHHHHhshHHhshHhh
    .HhHhSSshhsSshh.
    .hhskkSSSSkkshh.
    .shSwkSSSSwkShs.
    .ssSkkSSSSkkSss.
    ...sSSSSSSSSs...
    ....sSSssSSs....
"""
BODY = """
    .RRrrrrrrr.
    RRRRRRRRrrr
    .TrrRRrrRr.
    .UTTTtTTRr.
    .UTTTtTTrt.
    .TTTTtTTtt.
    .hHHyyHHhh.
    .TTTTtTttt.
    .TTTt.tttt.
"""
# Each limb from its foremost place to its hindmost.
ARMS = (
    "..UT\n.UTt\n.TTt\n.tSS\n.SSS\n..ss",
    "..UT\n.UTt\n.TTk\nUTtk\nttt.\nSSs.\nSs..",
    "..TT\n.TTt\n.Ttk\n.ttk\n.ssk",
)
LEGS = (
    "pppp\npppp\n.ppp\nLLHh\n.HHh\nHLHh\nLLHh\nHHhh",
    "pppp\npppp\n.ppp\nLLHh\n.HHh\nLLHh\nHHhh",
    "pppp\n.ppp\n.HHh\n.Hhh\n.hh.",
)
STRIDE = ((0, 2, 1), (1, 2, 0), (1, 1, 0))  # one leg, the other, and how far the body sinks
STONE = (0x283058, 0x384878, 0x486090, 0x6888B0)
CLAY = (0x684870, 0x986880, 0xC89890, 0xE8C8A8)
INKING = {
    **inks(list(KEY.values()), "0 0 15 25 15 25 25 15 25 0+15 15 25 1 25"),
    **inks(STONE, "0 0+1 1 0"), **inks(CLAY, "0 0+1 1+15 15"),
}  # fmt: skip


def hero(phase: int) -> Picture:
    picture = blank(32, 32)
    left, right, sink = STRIDE[phase % 3]
    if phase >= 3:
        left, right = right, left
    stamp(picture, grid(LEGS[left], KEY), 11, 23)
    stamp(picture, mirrored(grid(LEGS[right], KEY)), 17, 23)
    stamp(picture, grid(ARMS[right], KEY), 8, 16 + sink)
    stamp(picture, mirrored(grid(ARMS[left], KEY)), 21, 16 + sink)
    stamp(picture, grid(BODY, KEY), 11, 14 + sink)
    stamp(picture, grid(HEAD, KEY), 8, 1 + sink)
    return outlined(picture, INK)


def courtyard() -> Picture:
    """Eight-pointed stars and the crosses between them, as on a glazed floor."""
    picture = blank(64, 64)
    x, y = places(picture)
    u, v = abs(x - 32), abs(y - 32)
    star = np.minimum(np.maximum(u, v) * 1.414, u + v)
    cross = 64 - u - v
    picture[:] = STONE[1]
    for mask, colour in (
        (star < 38, STONE[2]), (star < 34, STONE[0]), (star < 32, STONE[3]), (star < 29, STONE[2]),
        (star < 21, STONE[0]), (star < 19, CLAY[2]), (star < 16, CLAY[1]),
        (u * u + v * v < 56, CLAY[0]), (u * u + v * v < 30, CLAY[3]), (u + v < 4, CLAY[2]),
        (cross < 11, STONE[0]), (cross < 9, CLAY[1]), (cross < 5, CLAY[2]),
    ):  # fmt: skip
        picture[mask] = colour
    return np.tile(picture, (2, 2))


def files() -> Files:
    drawn = {"hero.png": sheet([hero(phase) for phase in range(6)]), "courtyard.png": courtyard()}
    return {**drawn, **{f"cpc/{name}": inked(picture, INKING) for name, picture in drawn.items()}}
