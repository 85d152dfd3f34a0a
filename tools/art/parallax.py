"""A fox that runs through a mountain forest by moonlight."""

from math import cos, pi, sin

from tools.art.nature import cloud, crown, moon, mountain, pine, stars
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    noise,
    outlined,
    places,
    sheet,
    shifted,
    stamp,
    stroke,
)

INK = 0x181028
FUR = (0xA83838, 0xE87030, 0xF8A850)
KEY = {"k": INK, "r": FUR[0], "o": FUR[1], "y": FUR[2], "w": 0xF8F0E0, "g": 0xC8A8B0, "d": 0x502838}
HEAD = """
    .d...d......
    .dd..dd.....
    .ogo.ooo....
    .ogyyyyyo...
    ooyyoooooo..
    oooooookoo..
    oooooookoyyk
    rowwoooooook
    .gwwwwwwwwg.
    ..gwwwggg...
"""
GROUND = 136


def fox(phase: float) -> Picture:
    """One moment of a gallop: the legs go round ellipses, and the back rocks."""
    picture = blank(48, 32)
    hip, shoulder = (19, 18 + 1.5 * cos(phase)), (30, 18 - 1.5 * cos(phase + 0.8))

    def legs(lag: float, colour: int) -> None:
        for (x, y), start, knee in (hip, 0, -2), (shoulder, 2.6, 1):
            turn = phase + start + lag
            paw = x + 7.5 * cos(turn), min(30, 28 + 3 * sin(turn))
            joint = (x + paw[0]) / 2 + knee, (y + paw[1]) / 2 + 1
            picture[stroke(picture, [joint, paw], 1.1)] = KEY["d"]
            picture[stroke(picture, [(x, y + 1), joint], 2.6, 1.2)] = colour

    legs(0.8, FUR[0])
    brush = [(hip[0] - 3 - 3.4 * n, hip[1] - 1 - n + sin(phase - n) * n / 2) for n in range(5)]
    tail = stroke(picture, brush[:3], 1.5, 3.6) | stroke(picture, brush[2:], 3.6, 1)
    bevel(picture, tail, FUR)
    picture[tail & (places(picture)[0] < 7)] = KEY["w"]
    bevel(picture, stroke(picture, [hip, shoulder, (33, shoulder[1] - 3)], 4), FUR)
    legs(0, FUR[1])
    picture[ellipse(picture, (34.5, shoulder[1] + 0.5), 2.5, 3)] = KEY["w"]
    stamp(picture, grid(HEAD, KEY), 32, round(shoulder[1]) - 12)
    return outlined(picture, INK)


def sky() -> Picture:
    picture = blank(256, 160)
    stars(picture, 70, 72, (0x7878C0, 0xE8E8F8), 3)
    stamp(picture, moon(17, (0xC0B0C0, 0xE0D8D0, 0xF8F8E0)), 160, 12)
    for seed, (x, y, width) in enumerate(((120, 32, 64), (16, 16, 72), (192, 48, 56))):
        stamp(picture, cloud(width, 16, (0x585098, 0x7868B0, 0xB098D0), seed + 4), x, y)
    return picture


def mountains() -> Picture:
    picture = blank(256, 160)
    rock, snow = (0x504888, 0x605898, 0x8070B0), (0x9890C8, 0xE8D8F0)
    for x, width, height in (100, 130, 56), (184, 120, 48), (0, 160, 76):
        stamp(picture, mountain(width, height, rock, x + 2, snow), x, 116 - height, wrap=True)
    _, y = places(picture)
    picture[y > 96 + 12 * noise(256, 1, 5, 1, 1)] = 0x8878B8  # mist
    for n, (luck, size) in enumerate(chance(2, 44, 2)):
        height = int(14 + size * 12)
        stamp(picture, pine(height, [0x485090] * 3), int(n * 5.8 + luck * 4), 120 - height, True)
    picture[116:] = 0x485090
    return picture


def forest() -> Picture:
    picture = blank(256, 160)
    for x, height in (4, 44), (22, 66), (46, 38), (104, 34), (122, 52), (178, 76), (208, 46):
        stamp(picture, pine(height, (0x203860, 0x306880, 0x182850)), x, 134 - height)
    picture[places(picture)[1] > 122 + 7 * noise(256, 1, 32, 1, 8)] = 0x203860
    return picture


def path() -> Picture:
    picture = blank(256, 160)
    x, y = places(picture)
    green = (0x103038, 0x185048, 0x288058, 0x68B868)
    crown(picture, green, [(40, 128, 10), (54, 131, 8), (28, 133, 6), (190, 131, 8), (201, 133, 6)])
    picture[GROUND:] = 0x281830
    for n, (u, v, size) in enumerate(chance(4, 26, 3)):
        stone = ellipse(picture, (5 + n * 9.6 + u * 3, 148 + v * 11), 3 + size * 3, 2 + size * 1.5)
        bevel(picture, stone, (0x382440, 0x483050, 0x685068))
    turf = (y > GROUND - 3 * chance(5, 256) ** 3) & (y < GROUND + 3 + 6 * noise(256, 1, 64, 1, 6))
    picture[shifted(turf, 0, 2)] = green[0]
    picture[turf] = green[2]
    picture[turf & (y < GROUND + 2 + x % 3 // 2)] = green[3]
    toadstool = grid(".rrr.\nrwrrr\nrrrwr\n..w..\n..w..", {"r": 0xE85058, "w": KEY["w"]})
    for left in 64, 116, 123, 228:
        stamp(picture, toadstool, left, GROUND - 5 + (left == 123))
    return picture


def firefly(size: float) -> Picture:
    picture = blank(8, 8, CLEAR)
    picture[ellipse(picture, (3.5, 3.5), size)] = 0xA8D858
    picture[3, 3] = 0xF8F8C0
    return picture


def files() -> Files:
    return {
        "sky.png": sky(),
        "mountains.png": mountains(),
        "forest.png": forest(),
        "path.png": path(),
        "fox.png": sheet([fox(2 * pi * n / 8) for n in range(8)]),
        "firefly.png": sheet([firefly(size) for size in (0.5, 1.2, 1.6, 1.2)]),
    }
