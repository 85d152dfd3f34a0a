"""A blast in ten pictures, meteors, and the city that they fall on."""

from math import cos, pi, sin

import numpy as np

from tools.art.cpc import inked, inks, narrowed
from tools.art.nature import cloud, moon, stars
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    ball,
    blank,
    chance,
    ellipse,
    paint,
    places,
    roundness,
    sheet,
    stamp,
    stroke,
    toned,
)

HEAT = (0x302040, 0x584060, 0x982840, 0xE04830, 0xF89030, 0xF8D858, 0xF8F8E0)
NIGHT = (0x101030, 0x202058, 0x403078, 0x784088)
FAR, NEAR, EDGE, LAMP = 0x302860, 0x100820, 0x484888, 0xF8C868
MOON = (0xA8A0C0, 0xD0D0E0, 0xF0F0F8)
INKING = {
    **inks(HEAT, "4 13 3 6 15 24 26"), **inks(NIGHT, "0 1 4 7"), **inks(MOON, "13 14 26"),
    **inks((FAR, NEAR, EDGE, LAMP), "1 0 2 25"),
}  # fmt: skip
# For each picture: how far the puffs have flown, their size, their heat, and the hollow's radius
STAGES = (
    (0.06, 0.16, 1.3, 0), (0.22, 0.30, 1.15, 0), (0.38, 0.36, 0.95, 0), (0.48, 0.37, 0.80, 0),
    (0.55, 0.35, 0.66, 0), (0.61, 0.32, 0.54, 0.2), (0.66, 0.28, 0.42, 0.38),
    (0.71, 0.22, 0.30, 0.52), (0.75, 0.16, 0.2, 0.64), (0.78, 0.09, 0.16, 0.72),
)  # fmt: skip


def blast(number: int, side: int) -> Picture:
    """Puffs fly apart, cool from white to smoke, and are eaten away from the middle."""
    picture, half = blank(side, side), side / 2
    flown, size, heat, hollow = STAGES[number]
    x, y = places(picture)
    inner = 0.3 - np.hypot(x - half, y - half) / side
    for n, (turn, far, big) in enumerate(chance(6, 15, 3)):
        angle = 2 * pi * (n + turn * 0.7) / (10 if n < 10 else 5)
        reach = half * flown * (0.85 + 0.25 * far) * (1 if n < 10 else 0.42)
        middle, radius = (half + reach * cos(angle), half + reach * sin(angle)), half * size
        radius *= 0.75 + 0.35 * big
        light = heat + (roundness(picture, middle, radius) - 0.65) * 0.55 + inner * 0.7
        paint(picture, ellipse(picture, middle, radius), toned(HEAT, light))
    if hollow:
        picture[ellipse(picture, (half, half + 1), half * hollow)] = CLEAR
    for n, (turn, far) in enumerate(chance(2, 8, 2) if number < 8 else ()):
        angle, tip = pi * (n + turn / 2) / 4, half * min(0.96, 0.5 + number * 0.13 + far * 0.12)
        length = half * max(0.02, 0.36 - number * 0.11)
        ray = [(half + r * cos(angle), half + r * sin(angle)) for r in (tip - length, tip)]
        picture[stroke(picture, ray, 0.8)] = HEAT[6 - number // 2]
    return picture


def meteor(flicker: int) -> Picture:
    picture = blank(16, 24)
    for colour, radius, length in zip(HEAT[2:6], (5.4, 4.6, 3.8, 3), (17, 14, 11, 7), strict=True):
        wave = (flicker - 1) * 1.3
        trail = [(8, 18), (8 + wave, 18 - length / 2), (8 - wave, 18 - length + flicker % 2)]
        picture[stroke(picture, trail, radius, 0.5)] = colour
    ball(picture, (HEAT[0], HEAT[0], HEAT[1], HEAT[3]), (8, 18.5), 3.5)
    picture[ellipse(picture, (8, 19), 5) & ~ellipse(picture, (8, 18), 4.4)] = HEAT[5]
    return picture


def towers(picture: Picture, seed: int, tallest: int, wall: int, window: int) -> None:
    """A row of them, on even columns so that they survive being narrowed."""
    height, left = len(picture), -4
    for n, (wide, tall, kind) in enumerate(chance(seed, 32, 3)):
        width, rise = 10 + 4 * int(wide * 4), int(tallest * (0.35 + 0.65 * tall))
        tower = blank(width, rise + 12)
        tower[12:] = wall
        if kind > 0.45:
            tower[8:, 4:-4] = wall
        if kind > 0.7:
            tower[:, width // 4 * 2 : width // 4 * 2 + 2] = wall
            tower[0, width // 4 * 2 : width // 4 * 2 + 2] = HEAT[3]
        if wall == NEAR:
            tower[12] = EDGE
        x, y = places(tower)
        lit = chance(seed + n, rise, width)[(y // 4).astype(int), (x // 4).astype(int)] > 0.58
        tower[lit & (x % 4 > 2) & (y % 4 < 1 + (wall == NEAR)) & (y > 15)] = window
        stamp(picture, tower, left, height - len(tower))
        left += width + 2 * int(kind * 2.5)


def city(width: int, height: int) -> Picture:
    picture = blank(width, height)
    picture[:] = toned(NIGHT, (places(picture)[1] / height) ** 1.3 * 1.15, 0.45)
    stars(picture, width // 4, height * 5 // 9, (EDGE, MOON[2]), 5)
    stamp(picture, moon(12, MOON), width - 52, 14)
    stamp(picture, cloud(64, 10, (NIGHT[1], NIGHT[2], EDGE), 3), width - 84, 32)
    towers(picture, 40, 62, FAR, EDGE)
    towers(picture, 90, 42, NEAR, LAMP)
    return picture


def files() -> Files:
    meteors = sheet([meteor(flicker) for flicker in range(3)])
    for_cpc = {
        "blast.png": sheet([blast(number, 40) for number in range(10)], 5),
        "meteor.png": meteors,
        "city.png": city(320, 200),
    }
    # The sky's dithering is a chequer, of which every second column would make stripes.
    plain = toned(NIGHT, (places(blank(160, 200))[1] / 200) ** 1.3 * 1.15, 0.45)
    narrow = {name: narrowed(picture) for name, picture in for_cpc.items()}
    paint(narrow["city.png"], np.isin(narrow["city.png"], NIGHT), plain)
    return {
        "blast.png": sheet([blast(number, 48) for number in range(10)], 5),
        "meteor.png": meteors,
        "city.png": city(240, 160),
        **{f"cpc/{name}": inked(picture, INKING) for name, picture in narrow.items()},
    }
