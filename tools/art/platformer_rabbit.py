"""The platformer's rabbit, its carrots and its font."""

from math import cos, pi, radians, sin

import numpy as np

from scenarios.world import glyphs
from tools.art.pixels import (
    CLEAR,
    Picture,
    Point,
    ball,
    bevel,
    blank,
    ellipse,
    grid,
    grown,
    outlined,
    places,
    sheet,
    stamp,
    stroke,
)

INK = 0x302040
FUR = (0xB8A8C8, 0xF0E8E8, 0xF8F8F8)
SCARF = (0xA82040, 0xE83848, 0xF88070)
DENIM = (0x283888, 0x3868C8, 0x68A0F0)
FAR_EAR, PINK, GOLD = 0xD8C8E0, 0xF898A8, 0xF8D048
KEY = {"k": INK, "s": FUR[0], "f": FUR[1], "w": FUR[2], "p": PINK}
HEAD = """
    ...wwwwww...
    ..wwwwwwww..
    .fwwwwwwwww.
    ffwwwkwwwkw.
    ffwwwkwwwkww
    sffppwwwpwww
    sfffffwwwff.
    .ssfffffff..
    ...sssss....
"""
CHARACTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ!.,?"


def rabbit(
    feet: tuple[Point, Point],
    hand: Point,
    bob: int = 0,
    ears: float = 10,
    wind: float = 0,
    flutter: float = 0,
    blink: bool = False,
) -> Picture:
    """Facing right. `ears` is degrees back from upright, and a `wind` of 1 lifts the scarf."""
    picture = blank(32, 32)
    hip, neck = (15.5, 25 + bob), (16, 20 + bob)

    def leg(foot: Point, fur: int, cloth: int) -> None:
        picture[stroke(picture, [hip, ((hip[0] + foot[0]) / 2, foot[1] - 2)], 1.6)] = cloth
        picture[stroke(picture, [(foot[0] - 1, foot[1]), (foot[0] + 1.5, foot[1])], 1.3)] = fur

    def ear(x: float, lean: float, fur: int) -> list[Point]:
        points = [(x, 12.0 + bob)]
        for bend in 0.6, 1, 1.3:
            angle = radians(lean * bend)
            points.append((points[-1][0] - 2.7 * sin(angle), points[-1][1] - 2.7 * cos(angle)))
        picture[stroke(picture, points[:3], 1, 1.9) | stroke(picture, points[2:], 1.9, 1.2)] = fur
        return points

    tail = [
        (
            14 - n * (1.2 + 1.2 * wind),
            neck[1] + n * 0.6 * (1 - wind) + sin(flutter - n * 1.5) * wind,
        )
        for n in range(5)
    ]
    bevel(picture, stroke(picture, tail, 1.1, 1.6), SCARF)
    leg(feet[1], FUR[0], DENIM[0])
    ball(picture, FUR, (11, hip[1] + 0.5), 2.2)
    bevel(picture, ellipse(picture, (16, 24 + bob), 4.2, 4.2), DENIM)
    picture[23 + bob, 18] = GOLD
    leg(feet[0], FUR[2], DENIM[1])
    arm = stroke(picture, [(15.5, 22 + bob), (hand[0], hand[1] + bob)], 1, 1.4)
    picture[grown(arm) & (picture != CLEAR)] = DENIM[0]
    picture[arm] = FUR[2]
    ear(19, ears - 22, FAR_EAR)
    picture[stroke(picture, ear(14.5, ears, FUR[2])[1:], 0.6)] = PINK
    bevel(picture, stroke(picture, [(13, neck[1]), (19.5, neck[1])], 1.6), SCARF)
    head = grid(HEAD, KEY)
    if blink:
        head[3, [5, 9]], head[4, [4, 10]] = FUR[2], INK
    stamp(picture, head, 11, 11 + bob)
    return outlined(picture, INK)


def running(phase: float) -> Picture:
    def foot(turn: float) -> Point:
        return 15.5 + 5.5 * cos(turn), min(30, 29.3 + 2.6 * sin(turn))

    return rabbit(
        (foot(phase), foot(phase + pi)),
        (15.5 - 4 * cos(phase), 24),
        -int(abs(cos(phase)) > 0.6),
        52 + 12 * sin(2 * phase),
        1,
        2 * phase + 0.8,
    )


def rabbits() -> Picture:
    """Standing (3), jumping, falling, cheering (2) and, in the second row, running (8)."""
    stance = (13.5, 30), (18.5, 30)
    poses = [
        rabbit(stance, (14, 25)),
        rabbit(stance, (14, 25), bob=1, ears=20),
        rabbit(stance, (14, 25), blink=True),
        rabbit(((11, 30), (20, 27)), (11, 23), -1, 80, 0.6),
        rabbit(((20, 29), (12, 28)), (10, 21), 0, 18, 1.3, 2),
        rabbit(stance, (8.5, 20), bob=1, ears=25, blink=True),
        rabbit(((12, 28), (20, 28)), (8, 18), bob=-1, blink=True),
        blank(32, 32),
    ]
    return sheet(poses + [running(2 * pi * n / 8) for n in range(8)], 8)


def carrot(glint: int) -> Picture:
    key = {"d": 0xC84818, "o": 0xF88020, "y": 0xF8C058, "g": 0x289048, "l": 0x90E050}
    art = """
        .......l....
        ......ll..l.
        ......lg.llg
        ......lgllg.
        ....yyoggg..
        ...yyooogll.
        ...yoooodgg.
        ..yddoood...
        ..yooodd....
        .yoodod.....
        .oooddd.....
        oodd........
        od..........
    """
    picture = stamp(blank(16, 16), grid(art, key), 2, 1)
    x, y = places(picture)
    picture[np.isin(picture, [key[c] for c in "doy"]) & (abs(y - x - 3 * glint + 6) < 1.5)] = (
        0xF8F8D0
    )
    return outlined(picture, 0x502028)


def sparkle(age: int) -> Picture:
    picture = blank(16, 16)
    for n in range(8):
        reach = (2 + age * 1.3) * (1 if n % 2 == 0 else 0.75)
        ray = [(7.5 + r * cos(n * pi / 4), 7.5 + r * sin(n * pi / 4)) for r in (age * 1.35, reach)]
        picture[stroke(picture, ray, 1.3 - age * 0.15)] = GOLD if n % 2 else 0xF8F8F8
    return picture


def letter(character: str) -> Picture:
    """The built-in font's shape, made taller, gilded and outlined."""
    dots = glyphs.render(character)[[0, 1, 1, 2, 3, 4, 5, 5, 6, 7]]
    shine = np.repeat([0xF8F8F8, 0xF8F0A8, GOLD, 0xF89830], [2, 2, 3, 3])[:, None]
    picture = outlined(stamp(blank(10, 13), np.where(dots, shine, CLEAR), 1, 1), INK)
    return stamp(stamp(blank(10, 13), np.where(picture == CLEAR, CLEAR, INK), 0, 1), picture, 0, 0)


def font() -> Picture:
    return sheet([letter(character) for character in CHARACTERS], 10)
