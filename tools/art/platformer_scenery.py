"""The platformer's distance, and the pieces that its level is built from."""

from math import pi

import numpy as np

from tools.art.nature import cloud, crown, mountain, pine
from tools.art.pixels import (
    CLEAR,
    Mask,
    Picture,
    Ramp,
    ball,
    bevel,
    blank,
    chance,
    ellipse,
    grid,
    grown,
    noise,
    outlined,
    paint,
    places,
    polygon,
    shifted,
    stamp,
    stroke,
    toned,
)

LEAF = (0x184048, 0x206850, 0x389848, 0x78C840, 0xC8E868)
EARTH = (0x382038, 0x583040, 0x804848, 0xB07050, 0xD8A068)
SLATE = (0x385878, 0x487090, 0x5888A0, 0x78A8B0)
MOSS = (0x305868, 0x306870, 0x408878, 0x58A888, 0x80C098)
MARBLE = (0x787090, 0xB0A0A8, 0xE0D0B8, 0xF8F0D8)
WATER = (0x1858A0, 0x2080C0, 0x38B0D8, 0x90E0F0, 0xF8F8F8)
SHADE_LEAF = (0x102038, 0x103848, 0x185850, 0x288058)
WATER_STEPS = 4


def mountains() -> Picture:
    picture = blank(256, 160)
    white = (0xB8D8F8, 0xE0F0F8, 0xF8F8F8)
    for seed, (x, y, width, height) in enumerate(
        ((64, 28, 130, 56), (186, 44, 110, 40), (24, 16, 56, 13), (184, 14, 64, 15))
    ):
        stamp(picture, cloud(width, height, white, seed + 11), x, y, wrap=True)
    rock, snow = (0x7898D8, 0x88A8E0, 0xA0C0E8), (0xC0D0F0, 0xF8F8F8)
    for x, width, height in (66, 130, 50), (-24, 160, 76), (130, 160, 66):
        peak = mountain(width, height, rock, x + 31, snow if height > 60 else ())
        stamp(picture, peak, x, 104 - height, wrap=True)
    _, down = places(picture)
    picture[down > 84 + 10 * noise(256, 1, 6, 1, 3)] = 0xA8D0E8
    picture[down > 92 + 10 * noise(256, 1, 8, 1, 4)] = 0x88C0D8
    return picture


def aqueduct(arches: int) -> Picture:
    """Broken off at both ends."""
    dark, middle, light = 0x6890B0, 0xA0B8C8, 0xC8D8D8
    picture = blank(arches * 32 + 8, 64)
    x, y = places(picture)
    from_end = np.minimum(x, picture.shape[1] - x)
    wall = y > 4 + np.maximum(0, 22 - from_end) // 4 * 5
    across, small = (x - 4) % 32 - 16, (x - 4) % 16 - 8
    holes = np.hypot(across, np.minimum(0, y - 39)) < 11
    holes |= (np.hypot(small, np.minimum(0, y - 15)) < 4) & (y < 21)
    wall &= ~holes
    picture[wall] = middle
    picture[wall & (y % 4 < 1) & ((x + y // 4 * 5) % 8 < 3)] = light
    picture[wall & grown(grown(holes))] = light
    picture[wall & np.isin(y // 1, (4, 5, 22, 23))] = light
    picture[wall & np.isin(y // 1, (6, 24))] = dark
    picture[holes & shifted(wall, -3, 0)] = dark
    ivy = y < 1 + 20 * noise(picture.shape[1], 1, arches * 2, 1, arches) ** 3 + 6 * chance(
        2, x.shape[1]
    )
    picture[ivy & shifted(grown(wall), 0, -1) & (y > 3)] = 0x68B0A0
    return picture


def valley() -> Picture:
    picture = blank(512, 160)
    stamp(picture, aqueduct(5), 96, 62)
    stamp(picture, aqueduct(2), 368, 68)
    for n, (luck, size) in enumerate(chance(7, 26, 2)):
        x, height = int(n * 19.7 + luck * 12), int(24 + size * 20)
        if not (100 < x < 250 or 360 < x < 430):
            stamp(picture, pine(height, (0x58A0A8, 0x78B8B0, 0x5090A8)), x, 114 - height, True)
    woods = blank(192, 40)
    clumps = [
        (n * 12.8 + a * 4, 14 + b * 9, 9 + a * 3) for n, (a, b) in enumerate(chance(3, 10, 2))
    ]
    crown(woods, (0x408898, 0x489898, 0x60B0A0, 0x88C8A8), [(x + 24, y, r) for x, y, r in clumps])
    for x in range(0, 512, 128):
        stamp(picture, woods, x, 96, wrap=True)
    _, y = places(picture)
    picture[120:] = 0x408898
    picture[126:] = 0x68C0D8
    picture[(y > 126) & (y < 132) & (noise(512, 160, 32, 160, 2) > (y - 125) / 7)] = 0x489898
    return picture


def stones(width: int, height: int, seed: int) -> tuple[np.ndarray, Mask]:
    """The light on a wall of rounded stones, and its cracks. It repeats every 64 by 32 pixels."""
    x, y = places(blank(64, 32))
    luck = chance(seed, 3, 12, 1, 1)
    row, column = np.divmod(np.arange(12).reshape(12, 1, 1), 4)
    dx = (x - (column + row / 2 + luck[0] * 0.6) * 16 + 32) % 64 - 32
    dy = ((y - (row + luck[1] * 0.5) * 32 / 3 + 16) % 32 - 16) * 1.35
    away = np.hypot(dx, dy)
    first, second = np.sort(away, axis=0)[:2]
    lit = 0.5 + luck[2] * 0.2 - (dx * 0.5 + dy) * away / 330
    light = np.take_along_axis(lit, away.argmin(axis=0)[None], 0)[0]
    index = np.ix_(np.arange(height) % 32, np.arange(width) % 64)
    return light[index], ((second - first < 1.5) | (first > 11))[index]


def land(mask: Mask, rock: Ramp, grass: Ramp, fading: float) -> Picture:
    """Rock under a lip of turf. It loses `fading` of its light at 48 pixels down."""
    height, width = mask.shape
    picture = blank(width, height)
    x, _ = places(picture)
    depth = np.cumsum(mask, axis=0)
    light, cracks = stones(width, height, 5)
    padded = np.pad(mask, 4, mode="edge")
    left, right = mask & ~padded[4:-4, 2:-6], mask & ~padded[4:-4, 7:-1]
    light = light + 0.1 - np.minimum(depth, 48) / 48 * fading + 0.15 * left - 0.2 * right
    paint(picture, mask, toned(rock[1:], light))
    lip = np.array([7, 8, 9, 9, 8, 6, 5, 6, 7, 7, 6, 5, 7, 10, 8, 6])[x.astype(int) % 16]
    rim = mask & ~(padded[4:-4, 3:-5] & padded[4:-4, 5:-3])
    picture[mask & (depth <= lip + 4)] = np.where(light > 0.55, rock[2], rock[1])[
        mask & (depth <= lip + 4)
    ]
    picture[mask & (cracks | rim | (depth <= lip + 2))] = rock[0]
    for colour, reach in zip(
        grass[1:], (lip + 1, lip - 1, lip // 2 + 1, 1 + (lip > 7)), strict=False
    ):
        picture[mask & (depth <= reach)] = colour
    picture[rim & (depth <= lip)] = grass[1]
    picture[(rim & (depth <= 3)) | ((left | right) & (depth == 1))] = CLEAR
    return picture


def tree() -> Picture:
    picture = blank(80, 96)
    trunk = stroke(picture, [(40, 98), (42, 78), (38, 60), (40, 40)], 6, 3.5)
    for limb in [(39, 66), (27, 54), (20, 42)], [(40, 62), (54, 52), (60, 40)]:
        trunk |= stroke(picture, limb, 3, 1.5)
    trunk |= polygon(picture, [(28, 96), (36, 88), (46, 86), (52, 96)])
    picture[trunk] = EARTH[2]
    picture[trunk & ~shifted(trunk, 3, 0)] = EARTH[3]
    picture[trunk & (~shifted(trunk, -3, 0) | (noise(80, 96, 40, 10, 3) > 0.7))] = EARTH[1]
    picture[:58][trunk[:58]] = EARTH[1]
    picture = outlined(picture, EARTH[0])
    leaves = blank(80, 96)
    crown(leaves, LEAF[:3], [(26, 46, 10), (55, 45, 10), (40, 40, 13)])
    crown(
        leaves,
        LEAF,
        [
            (14, 38, 11),
            (66, 37, 11),
            (54, 22, 15),
            (38, 16, 14),
            (22, 25, 13),
            (52, 36, 10),
            (34, 33, 12),
        ],
    )
    return stamp(picture, outlined(leaves, LEAF[0]), 0, 0)


def bush() -> Picture:
    picture = blank(48, 32)
    crown(picture, LEAF, [(24, 24, 11), (11, 29, 8), (36, 29, 9)])
    for x, y in (19, 19), (28, 24), (10, 26), (37, 25), (21, 27):
        stamp(picture, grid(".p.\npwp\n.p.", {"p": 0xF888B0, "w": MARBLE[3]}), x, y)
    return outlined(picture, LEAF[0])


def column(height: int) -> Picture:
    """Fluted, snapped off at the top, and grown with ivy."""
    picture = blank(16, height)
    x, y = places(picture)
    flutes = np.array(MARBLE)[[0, 0, 2, 3, 3, 2, 3, 2, 1, 2, 1, 1, 0, 1, 0, 0]]
    shaft = (abs(x - 8) < 6) & (y > 3 + x // 3 * 2 - (x > 10) * 4)
    paint(picture, shaft, flutes)
    picture[shaft & (y % 16 < 1)] = MARBLE[0]
    bevel(picture, (abs(x - 8) < 7) & (y > height - 5), MARBLE[1:])
    picture = outlined(picture, 0x484060)
    for down in range(12, height - 2, 3):
        stamp(
            picture,
            grid(".ll\nlgg\ndd.", dict(zip("dgl", LEAF[1:4], strict=True))),
            int(6.5 + 5 * np.sin(down / 5)),
            down,
        )
    return picture


def burrow() -> Picture:
    picture = blank(96, 64)
    x, y = places(picture)
    bevel(picture, (abs(x - 68) < 4) & (y > 8) & (y < 30), MARBLE[:3], 2)
    bevel(picture, (abs(x - 68) < 5) & (abs(y - 8) < 2), MARBLE[1:])
    crown(picture, LEAF[1:], [(48, 58, 45), (16, 58, 13), (82, 58, 12)])
    wall = ellipse(picture, (48, 62), 31, 29)
    picture[shifted(grown(wall), 0, -1)] = LEAF[0]
    picture[wall] = MARBLE[2]
    picture[wall & ~shifted(wall, 1, 4)] = MARBLE[1]
    picture[ellipse(picture, (42, 53), 14)] = EARTH[1]
    door = ellipse(picture, (42, 53), 12)
    bevel(picture, door, (0xA82040, 0xE04848, 0xF88070))
    picture[door & (x % 5 < 1)] = 0xA82040
    ball(picture, (EARTH[3], 0xF8D048, MARBLE[3]), (48, 54), 2)
    picture[ellipse(picture, (65.5, 52.5), 6)] = EARTH[1]
    picture[ellipse(picture, (65.5, 52.5), 4.5) & (x != 65.5) & (y != 52.5)] = 0xF8D048
    return outlined(picture, LEAF[0])


def plank() -> Picture:
    picture = blank(32, 16)
    x, y = places(picture)
    bevel(picture, (abs(x - 16) < 15) & (abs(y - 3.5) < 3), EARTH[2:])
    picture[3, 9:15] = picture[2, 19:23] = EARTH[2]
    picture[1:6, [4, 6, 25, 27]] = MARBLE[3]
    return outlined(picture, EARTH[0])


def stilts(height: int) -> Picture:
    picture = blank(32, height)
    for top in range(6, height, 32):
        for ends in [(6, top + 2), (26, top + 24)], [(26, top + 2), (6, top + 24)]:
            picture[stroke(picture, ends, 1.1)] = EARTH[1]
    for left in 3, 24:
        picture[4:, left : left + 5] = np.array(EARTH)[[0, 3, 2, 1, 0]]
    return picture


def tufts(seed: int) -> Picture:
    """Blades of grass and a flower, which hide the hero's feet."""
    picture = blank(16, 16)
    for n, (tall, lean) in enumerate(chance(seed, 5, 2)):
        blade = [(2 + n * 3, 16), (2 + n * 3 + lean * 3 - 1.5, 15 - tall * 4)]
        picture[stroke(picture, blade, 1, 0.5)] = LEAF[3 + n % 2]
    if seed % 2:
        petal = (0xF8F8F8, 0xF888B0)[seed // 2 % 2]
        flower = grid(".p.\npyp\n.p.\n.g.\n.gg\n.g.", {"p": petal, "y": 0xF8D048, "g": LEAF[2]})
        stamp(picture, flower, 6, 10)
    return picture


def fern() -> Picture:
    picture = blank(64, 64)
    for lean, rise in (-7, 88), (13, 76), (-23, 60), (27, 44), (-27, 28):
        rib = [(32 + lean * t**1.6, 68 - rise * (t - 0.3 * t**3)) for t in np.linspace(0, 1, 11)]
        leaf = stroke(picture, rib[:7], 0.6, 5.5) | stroke(picture, rib[6:], 5.5, 0.5)
        vein = stroke(picture, rib[:-1], 0.6)
        picture[grown(leaf)] = SHADE_LEAF[0]
        picture[leaf] = SHADE_LEAF[2]
        picture[leaf & (np.cumsum(vein, axis=1) == 0)] = SHADE_LEAF[3]
        for step in range(3, 9):
            (x, y), (dx, dy) = rib[step], np.subtract(rib[step + 1], rib[step - 1]) / 2
            side_veins = [(x + dy + dx, y - dx + dy), (x, y), (x - dy + dx, y + dx + dy)]
            picture[leaf & stroke(picture, side_veins, 0.5)] = SHADE_LEAF[1]
        picture[leaf & ~shifted(leaf, 1, 1)] = LEAF[2]
        picture[vein] = SHADE_LEAF[1]
    return picture


def canopy() -> Picture:
    """Boughs and creepers that hang in from above."""
    picture = blank(96, 64)
    for x, length in (22, 38), (37, 56), (62, 46), (75, 30):
        picture[:length, x] = SHADE_LEAF[1]
        for y in range(10, length, 4):
            bevel(
                picture,
                ellipse(picture, (x + 0.5 + (2 if y % 8 < 4 else -2), y + 2), 2.4, 1.8),
                SHADE_LEAF[1:],
            )
    crown(
        picture,
        SHADE_LEAF,
        [(46, 10, 15), (28, 6, 14), (66, 6, 14), (12, 0, 10), (84, -1, 10), (50, 0, 11)],
    )
    return picture


def waves(step: int) -> Picture:
    """Two cells of water, one above the other."""
    picture = blank(32, 32)
    x, y = places(picture)
    turn = step / WATER_STEPS
    depth = y - 7 - 1.2 * np.sin(2 * pi * (x / 16 - turn))
    paint(picture, depth > 0, toned(WATER[2::-1], y / 24 - 0.25, 0.7))
    for row, left, drift in (13, 3, 1), (16, 20, -1), (21, 9, 1), (26, 24, -1):
        length = (3, 6, 8, 5)[(step + row) % WATER_STEPS]
        stamp(
            picture,
            blank(length, 1, WATER[3 if row < 20 else 2]),
            left - length // 2 + drift * (step % 2),
            row,
            True,
        )
    picture[(depth > 0) & (depth < 2.4)] = WATER[3]
    picture[(depth > 0) & (depth < 1.1)] = WATER[4]
    return picture


def waterfall(step: int, height: int) -> Picture:
    picture = blank(32, height)
    x, y = places(picture)
    streaks = np.roll(noise(32, 32, 16, 2, 9), step * 32 // WATER_STEPS, axis=0)
    light = streaks[np.arange(height) % 32] * 0.75 + 0.1 + np.maximum(0, 7 - y) / 14
    paint(picture, abs(x - 16) < 14, toned(WATER[1:], light))
    picture[:, [2, 29]] = WATER[3]
    for n in range(5):
        swell = 4.5 + 1.5 * np.sin(2 * pi * step / WATER_STEPS + n * 2.4)
        ball(
            picture,
            (WATER[3], WATER[4], WATER[4]),
            (5 + n * 5.5, height - 10),
            min(5, swell),
            swell + 1,
        )
    return picture
