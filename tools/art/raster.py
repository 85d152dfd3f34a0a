"""A lighthouse at dusk, and its reflection."""

import numpy as np

from tools.art.nature import cloud, mountain, stars
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    paint,
    places,
    polygon,
    sheet,
    stamp,
    toned,
)

SHORE = 104
ROCK = (0x201838, 0x382850, 0x684068)
KEY = {
    "k": ROCK[0], "d": ROCK[1], "m": ROCK[2], "r": 0x982848, "R": 0xE05058, "w": 0xF8E0C8,
    "g": 0xB890A8, "y": 0xF8D068, "Y": 0xF8F8D8,
}  # fmt: skip
GLOW = (0xF8A078, 0xF8B868, KEY["y"], KEY["Y"])
LANTERN = """
    .......k.......
    .......k.......
    ......rRr......
    ....rrrRRRr....
    ...rrrrRRRRr...
    ..kkkkkkkkkkk..
    ...kyykYYYyk...
    ...kyYYYYYYk...
    ...kyYYYYYYk...
    k.kkyykYYYykk.k
    kkkkkkkkkkkkkkk
    k.k.kdddddk.k.k
    kkkkkkkkkkkkkkk
    .kdddddddmmmmk.
"""
COTTAGE = """
    ............dd....
    ....rrrrrrrrddr...
    ...rrrrrrrrrrRRR..
    ..rrrrrrrrrrRwwRR.
    .rrrrrrrrrrRwwwwRR
    ..mmmmmmmmmwwwwww.
    ..ggyygggggwwddww.
    ..ggyyggyygwwddww.
    ..gggggggggwwddww.
"""
BOAT = """
    ..........kRR.......
    ..........kRRR......
    .........wk.........
    .........wkw........
    ........wwkw........
    ........wwkww.......
    .......gwwkww.......
    ......gwwwkwww......
    ......gwwwkwww......
    .....ggwwwkgwww.....
    ....ggwwwwkgwww.....
    ....RRRRRRkgwwww....
    ...rrRRRRRkgwwwww...
    ..gggwwwwwkggwwww...
    .ggggggwwwkgggggww..
    ..kkkkkkkkk.........
    kk........k......kkk
    .kdmmymmymmymmmmmdk.
    ..kddddddddddddddk..
    ...kkkkkkkkkkkkkk...
"""


def coast() -> Picture:
    picture = blank(256, 160)
    x, y = places(picture)
    stars(picture, 40, 40, (0x6860A8, 0xD8D0F0), 9)
    sun = ellipse(picture, (164, 94), 20)
    paint(picture, sun, toned(GLOW[1:], (108 - y) / 32, 0.7))
    for seed, (left, top, width) in enumerate(((172, 68, 64), (84, 60, 56))):
        stamp(picture, cloud(width, 14, (0xF8A078, 0xC86080, 0x904880), seed + 11), left, top)
    haze = (0x784078, 0x784078, 0xA05080)
    for left, width, height in (84, 60, 12), (186, 80, 20):
        stamp(picture, mountain(width, height, haze, left), left, SHORE - height)
    tower = polygon(picture, [(36, 42), (45, 42), (49, 88), (32, 88)])
    light = (x - 40.5) / (y / 9 + 1) + 0.55
    red, white = (toned([KEY[c] for c in ramp], light, 0.5) for ramp in ("drR", "mgw"))
    paint(picture, tower, np.where((y + 3) // 9 % 2, white, red))
    for top in 53, 71:
        stamp(picture, grid("kk\nyk\nyk", KEY), 40, top)
    stamp(picture, grid(LANTERN, KEY), 33, 29)
    stamp(picture, grid(COTTAGE, KEY), 50, 79)
    for n, (u, v) in enumerate(chance(3, 27, 2)):
        row = n // 9
        left, top = n % 9 * (8 + row * 1.6) - 6 + u * 4, 85 + row * 6 + v * 3
        crag = [(left, top + 3), (left + 5, top), (left + 12, top + 1), (left + 17, top + 13)]
        bevel(picture, polygon(picture, [*crag, (left - 3, top + 13)]), ROCK, 2)
    picture[SHORE:] = CLEAR
    return picture


def sea(above: Picture) -> Picture:
    """The coast upside down, squeezed and cooled. The sky's own colour shows between."""
    picture = blank(256, 160)
    lines = SHORE - 1 - np.arange(160 - SHORE) * 3 // 2
    mirror = above[lines]
    cooled = (mirror >> 2 & 0x383838) * 2 + (mirror >> 3 & 0x181818) + 0x101838
    picture[SHORE:] = np.where(np.isin(mirror, (CLEAR, *GLOW)), mirror, cooled)
    picture[SHORE::3, 140:190] = CLEAR  # troughs break the sun up
    for u, v, size in chance(7, 90, 3):
        stamp(picture, blank(int(2 + size * (4 + 10 * v)), 1, 0xC878A0 if v < 0.5 else 0x6058A0),
              int(u * 256), SHORE + 1 + int(v * 54), wrap=True)  # fmt: skip
    for u, v, size in chance(8, 44, 3):
        glint = blank(int(3 + size * 9), 1, KEY["y"] if v < 0.6 else 0xF8A078)
        stamp(picture, glint, int(160 + (u - 0.5) * (34 - 14 * v)), SHORE + 14 + int(v * 30))
    return picture


def files() -> Files:
    above = coast()
    boats = [stamp(blank(24, 24), grid(BOAT, KEY), 2, top) for top in (2, 3)]
    return {"coast.png": above, "sea.png": sea(above), "boat.png": sheet(boats)}
