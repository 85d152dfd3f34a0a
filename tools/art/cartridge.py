"""A jellyfish that sinks through shafts of light to a reef, as the bytes that its ROM includes."""

from math import cos, radians, sin, tau

import numpy as np

from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    Point,
    Ramp,
    ball,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    noise,
    paint,
    places,
    roundness,
    shifted,
    stamp,
    stroke,
    toned,
)

WATER = (0x103068, 0x104080, 0x105898, 0x1870B0, 0x2090C8, 0x38B0D8, 0x68D0E0, 0xA8E8E8)
BELL = (0x9038A0, 0xD058B8, 0xF888C8, 0xF8B8D8, 0xF8F0F8)
EYE = 0x381858
FAR = (0x102860, 0x183878)
ROCK = (0x101838, 0x202850, 0x384070, 0x586898)
SAND = (0x305080, 0x507898, 0x80A0A8, 0xB8C8B0)
KELP = (0x104850, 0x187860, 0x48B070)
RED = (0x882858, 0xE04860, 0xF89080)
GOLD = (0x984830, 0xE88838, 0xF8D068)
VIOLET = (0x402878, 0x7048B0, 0xB080E0)
STARFISH = "...y...\n..yo...\nyyyoooo\n.yooob.\n..oob..\n.ob.ob."
# The bell's half width and height in each picture: it spreads slowly, and shuts at once.
PULSE = ((11, 12), (12, 11), (13, 10), (14, 9), (11, 13), (9, 14))
MAP_SIDE, MAX_TILES = 256, 256


def jellyfish(phase: int) -> Picture:
    picture = blank(32, 32)
    x, y = places(picture)
    wide, high = PULSE[phase]
    rim = 1 + high
    for n, across in enumerate((-0.75, 0.75, -0.3, 0.3)):
        thick = n >= 2
        points = [
            (
                16 + across * (wide + (wide - 12) * t) + 2 * t * sin(7 * t - phase * tau / 6 + n),
                rim + t * (30 - rim - (0 if thick else 3)),
            )
            for t in np.linspace(0, 1, 12)
        ]
        if thick:
            bevel(picture, stroke(picture, points, 2.2, 0.7), BELL[1:4])
        else:
            picture[stroke(picture, points, 0.6)] = BELL[3]
    dome = ellipse(picture, (16, rim), wide, high) & (y < rim)
    paint(picture, dome, toned(BELL[:4], roundness(picture, (16, rim - 2), wide + 1, high) + 0.15))
    picture[dome & ~shifted(dome, 0, 1)] = BELL[3]
    for across in np.linspace(2 - wide, wide - 2, 6):
        frill = ellipse(picture, (16 + across, rim + 0.5), 2.4, 2)
        bevel(picture, frill, (BELL[0], BELL[2], BELL[3]))
    picture[ellipse(picture, (16 - wide * 0.4, rim - high * 0.68), 2.2, 1.2)] = BELL[4]
    for left in 11, 19:
        picture[rim - 6 : rim - 3, left : left + 2] = EYE
        picture[rim - 6, left] = BELL[4]
    picture[(abs(x - 16) < 1) & (abs(y - rim + 2.5) < 0.5)] = EYE
    return picture


def water() -> Picture:
    """Upright shafts of light, which the program slants. It repeats every 128 pixels."""
    picture = blank(128, 160)
    x, y = places(picture)
    shafts = ((abs(x - 16) < 8) | (abs(x - 34) < 2) | (abs(x - 80) < 14)).astype(float)
    shafts += abs(x - 78) < 6
    light = np.maximum(0.8 - y / 165, 0.07) + shafts * np.maximum(0.125 - y / 1100, 0)
    ripples = y < 14 * noise(128, 160, 8, 60, 3) - 2
    return np.tile(toned(WATER, light + 0.125 * ripples, 0.6), (1, 2))


def branch(picture: Picture, ramp: Ramp, root: Point, length: float, seed: int) -> None:
    """A coral that forks three times."""
    mask, tips = np.zeros(picture.shape, bool), [(*root, -90.0)]
    for depth in range(4):
        grown = []
        for (x, y, angle), luck in zip(tips, chance(seed + depth, len(tips)), strict=True):
            reach = length * (0.7 + 0.6 * luck) * 0.85**depth
            end = x + reach * cos(radians(angle)), y + reach * sin(radians(angle))
            mask |= stroke(picture, [(x, y), end], 2.2 - 0.4 * depth)
            grown += [(*end, (angle - 90) / 2 * 0.4 + angle * 0.6 + turn) for turn in (-32, 32)]
        tips = grown
    bevel(picture, mask, ramp)


def kelp(picture: Picture, root: Point, height: int) -> None:
    x, y = root
    blade = [(x + 2.5 * sin(up / 6 + x), y - up) for up in range(0, height, 3)]
    bevel(picture, stroke(picture, blade, 2.8, 0.9), KELP)


def sponges(picture: Picture, ramp: Ramp, root: Point) -> None:
    x, y = root
    for lean, height in (-6, 13), (6, 16), (0, 21):
        bevel(picture, stroke(picture, [(x + lean / 2, y), (x + lean, y - height)], 2, 3), ramp, 2)
        picture[ellipse(picture, (x + lean, y - height - 1), 2, 1)] = ROCK[0]


def reef() -> Picture:
    picture = blank(240, 160)
    x, y = places(picture)
    ridge = y > 132 - (abs(x - 110) / 24) ** 2 - 14 * noise(240, 1, 14, 1, 4)
    picture[ridge] = FAR[0]
    picture[ridge & ~shifted(ridge, 1, 2)] = FAR[1]
    for root, height in (4, 78), (13, 56), (219, 60), (227, 92), (236, 72), (150, 27):
        kelp(picture, (root, 148), height)
    floor = y - 141 - 5 * noise(240, 1, 5, 1, 2)
    ripples = noise(240, 160, 12, 70, 6) * 0.5
    paint(picture, floor > 0, toned(SAND, 0.8 - abs(x - 115) / 190 - floor / 50 + ripples - 0.1))
    branch(picture, RED, (44, 140), 10, 1)
    branch(picture, GOLD, (199, 134), 9, 7)
    sponges(picture, VIOLET, (172, 146))
    sponges(picture, GOLD, (20, 138))
    for middle, rx, ry in (
        ((12, 152), 26, 18), ((46, 153), 19, 15), ((204, 148), 23, 16), ((232, 155), 22, 19),
        ((176, 157), 17, 12), ((134, 154), 5, 3),
    ):  # fmt: skip
        light = roundness(picture, middle, rx, ry) + 0.4 * noise(240, 160, 50, 50, 9) - 0.35
        paint(picture, ellipse(picture, middle, rx, ry), toned(ROCK, light))
    for ramp, middle, radius in (VIOLET, (68, 154), 7), (RED, (212, 155), 6), (KELP, (28, 156), 6):
        ball(picture, ramp, middle, radius + 2, radius, 1)
    return stamp(picture, grid(STARFISH, dict(zip("boy", RED, strict=True))), 104, 149)


def palette_of(*pictures: Picture) -> np.ndarray:
    """Every colour, in order. The first is CLEAR."""
    return np.unique(np.concatenate([[CLEAR], *(picture.ravel() for picture in pictures)]))


def palette_bytes(palette: np.ndarray) -> bytes:
    colours = np.pad(np.maximum(palette, 0), (0, 256 - len(palette)))
    red, green, blue = (colours >> shift & 31 for shift in (19, 11, 3))
    return (red | green << 5 | blue << 10).astype("<u2").tobytes()


def tiles_of(picture: Picture, palette: np.ndarray) -> np.ndarray:
    """A row of 64 palette indices for each tile, left to right and then down."""
    indices = np.searchsorted(palette, picture).astype(np.uint8)
    return indices.reshape(-1, 8, picture.shape[1] // 8, 8).swapaxes(1, 2).reshape(-1, 64)


def background(name: str, picture: Picture, palette: np.ndarray) -> Files:
    square = stamp(blank(MAP_SIDE, MAP_SIDE), picture, 0, 0)
    tiles, cells = np.unique(tiles_of(square, palette), axis=0, return_inverse=True)
    assert len(tiles) <= MAX_TILES, f"{name} has {len(tiles)} tiles"
    return {
        f"art/{name}.img.bin": tiles.tobytes(),
        f"art/{name}.map.bin": cells.astype(np.uint8).tobytes(),
    }


def files() -> Files:
    poses, near, far = np.vstack([jellyfish(phase) for phase in range(6)]), reef(), water()
    sprite_palette, sea_palette = palette_of(poses), palette_of(near, far)
    return {
        "art/jellyfish.img.bin": tiles_of(poses, sprite_palette).tobytes(),
        "art/jellyfish.pal.bin": palette_bytes(sprite_palette),
        "art/sea.pal.bin": palette_bytes(sea_palette),
        **background("reef", near, sea_palette),
        **background("water", far, sea_palette),
    }
