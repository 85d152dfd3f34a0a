"""An astronaut, drifting cargo and the machines that guard it, in mode 1's four pens."""

from math import cos, pi, sin

import numpy as np

from tools.art.cpc import ink
from tools.art.nature import stars
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    ball,
    blank,
    ellipse,
    grid,
    mirrored,
    noise,
    outlined,
    paint,
    places,
    sheet,
    stamp,
    stroke,
    toned,
)

BLACK, BLUE, ORANGE, WHITE = map(ink, (0, 11, 15, 26))
KEY = {"#": BLACK, "b": BLUE, "o": ORANGE, "w": WHITE}
ASTRONAUT = """
    .......wwwww....
    ......wwwwwww...
    .....wwww####w..
    .....www##oo#w..
    .bbb.www#oowow..
    bwbb#bww#oooow..
    bbbb#bbww###w...
    bobb##bbwwww....
    bbbb#wwww##.....
    bbbb#wbwwwwww.b.
    .bb.#wwbbwwwwwbb
    .ww.#bwwwo#.....
    .....bwwwww.....
    .....bww#www....
    ....bww#.#www...
    ...bww#...bww...
    ...bw#....bw....
    ..bbb.....bbb...
"""
FLAMES = (".ww.\nowwo\n.oo.\n.o..", "owwo\nowwo\nowoo\n.oo.\n..o.\n.o..")
CRATE = """
    .wwwwwwwwww.
    wooooooooooo
    wo########oo
    wo#oowwoo#oo
    wo#oowwoo#oo
    wo#wwwwww#oo
    wo#oowwoo#oo
    wo#oowwoo#oo
    wo########oo
    .oooooooooo.
"""
SHOT = ("..o..\n.owo.\nowwwo\n.owo.\n..o..", "o...o\n.www.\n.wow.\n.www.\no...o")
SHIELD = """
    wwwwwwwww
    woooooo#w
    woooooo#w
    woooooo#w
    woooooo#w
    .woooo#w.
    .woooo#w.
    ..woo#w..
    ...www...
"""


def framed(picture: Picture) -> Picture:
    """A black outline keeps a sprite clear of the planet."""
    return outlined(np.pad(picture, 1, constant_values=CLEAR), BLACK)


def astronaut() -> Picture:
    right = [framed(stamp(grid(ASTRONAUT, KEY), grid(flame, KEY), 0, 12)) for flame in FLAMES]
    return sheet([*right, *map(mirrored, right)])


def crate(number: int) -> Picture:
    """A glint crosses it."""
    picture = grid(CRATE, KEY)
    x, y = places(picture)
    picture[(abs(x + y - 7 * number + 1) < 1.5) & (picture == ORANGE)] = WHITE
    return framed(picture)


def drone(number: int) -> Picture:
    """A ball with one eye, inside four turning spikes."""
    picture = blank(16, 16)
    for spike in range(4):
        angle = (spike + number / 4) * pi / 2
        tip = 8 + 7.6 * cos(angle), 8 + 7.6 * sin(angle)
        picture[stroke(picture, [(8, 8), tip], 1.7, 0.7)] = WHITE
    picture[ellipse(picture, (8, 8), 5.8)] = BLACK
    ball(picture, (BLUE, BLUE, BLUE, BLUE, WHITE), (8, 8), 4.9)
    for radius, colour in (3.1, BLACK), (2, ORANGE):
        picture[ellipse(picture, (8, 8), radius)] = colour
    picture[7, 7] = WHITE
    return framed(picture)


def satellite(charged: bool) -> Picture:
    picture = blank(42, 18)
    picture[6:8, 2:40] = WHITE
    for left in 0, 29:
        picture[1:13, left : left + 13] = BLUE
        picture[1:13, left + 3 : left + 12 : 3] = picture[4:13:4, left : left + 13] = BLACK
        picture[1, left : left + 13] = WHITE
    picture[12:16, 20:22] = WHITE
    picture[ellipse(picture, (21, 7), 6.8)] = BLACK
    ball(picture, (BLUE, BLUE, WHITE, WHITE), (21, 7), 6, dither=0.8)
    picture[6:9, 17:25] = BLACK
    picture[7, 18:24] = ORANGE
    picture[ellipse(picture, (21, 15.5), 2.6 if charged else 1.2)] = ORANGE
    return framed(picture)


def burst(number: int) -> Picture:
    picture = blank(26, 26)
    for ray in range(10):
        reach = 3 + 2.2 * number + ray % 2 * 2
        ends = (reach - 4 + number * 0.8, reach)
        line = [(13 + r * cos(ray * pi / 5), 13 + r * sin(ray * pi / 5)) for r in ends]
        picture[stroke(picture, line, 1.5 - number * 0.2)] = WHITE if ray % 2 else ORANGE
    return picture


def space() -> Picture:
    """Stars, a ringed world far off, and the clouded one below."""
    picture = blank(320, 170, BLACK)
    stars(picture, 80, 140, (BLUE, WHITE), 4)
    x, y = places(picture)
    slant = y - 62 + (x - 268) * 0.3
    ring = np.hypot((x - 268) / 31, slant / 7)
    rings = (abs(ring - 0.95) < 0.05) | (abs(ring - 0.76) < 0.08)
    picture[rings] = WHITE
    ball(picture, (BLACK, ORANGE, ORANGE, ORANGE, WHITE), (268, 62), 15, dither=1)
    picture[(abs(ring - 0.84) < 0.24) & (slant > 0)] = BLACK
    picture[rings & (slant > 0)] = WHITE
    depth = 330 - np.hypot(x - 110, y - 452)
    lit = np.clip(1.05 - x / 340 - depth / 150, 0, 1)
    clouds = noise(320, 170, 9, 26, 3) * 0.7 + noise(320, 170, 30, 60, 8) * 0.3
    light = 0.17 + lit * (0.3 + 0.5 * np.clip((clouds - 0.52) * 7, 0, 1))
    paint(picture, depth > 0, toned((BLACK, BLUE, WHITE), light, dither=1))
    haze = (depth > -6) & (depth <= 0)
    paint(picture, haze, toned((BLACK, BLUE), 0.25 + (depth + 6) / 12 * (1 - x / 400), dither=1))
    picture[(abs(depth) < 0.6) & (x < 250)] = WHITE
    return picture


def panel() -> Picture:
    """An empty slot, one with a crate, and one with a shield. Each hides what was there."""
    slot = blank(16, 14, BLUE)
    slot[[0, -1]] = slot[:, [0, -1]] = WHITE
    full = stamp(slot.copy(), grid(CRATE.replace("#", "o"), KEY), 2, 2)
    return sheet([slot, full, stamp(slot.copy(), grid(SHIELD.replace("#", "o"), KEY), 3, 3)])


def files() -> Files:
    return {
        "astronaut.png": astronaut(),
        "crate.png": sheet([crate(number) for number in range(4)]),
        "drone.png": sheet([drone(number) for number in range(4)]),
        "satellite.png": sheet([satellite(False), satellite(True)]),
        "shot.png": sheet([framed(grid(rows, KEY)) for rows in SHOT]),
        "burst.png": sheet([burst(number) for number in range(4)]),
        "panel.png": panel(),
        "space.png": space(),
    }
