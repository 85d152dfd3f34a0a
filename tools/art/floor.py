"""A racetrack on a lagoon at sunset, and what stands beside it."""

import numpy as np

from tools.art.nature import cloud, mountain, palm
from tools.art.pixels import (
    Files,
    Picture,
    ball,
    blank,
    ellipse,
    grid,
    mirrored,
    outlined,
    paint,
    places,
    sheet,
    stamp,
    toned,
)

INK = 0x281840
SEA = (0x2060A0, 0x2880B8, 0x40B0C8, 0xB0F0E0)
SAND = (0xD89868, 0xF0C888)
GRASS = (0x288860, 0x40A860)
ROAD = (0x484068, 0x585078)
RED, WHITE, GOLD = 0xE84058, 0xF8F0E0, 0xF8C848
HORIZON = 64
KEY = {
    "k": INK, "r": 0x982858, "R": RED, "P": 0xF89080, "w": WHITE, "g": 0xA8A0C0, "G": 0x605888,
    "b": 0x2050A0, "B": 0x48B0E8, "y": GOLD, "o": 0xF88038,
}  # fmt: skip
HALF_RACER = """
    ....................kkk
    ..................kkBBB
    .................kBwwBB
    ................kBwwBBB
    ..w.............kBwBBBb
    ..wg...........kkBBBbbb
    ..wg..........PPkbbbbbb
    ..RRr.......PPPRRkkkkkk
    ..RRr......PPRRRRPPPPww
    ..RRr...kkkkkRRRPRRRRww
    ..RRRr.kwwwggkRRRRRRRww
    ..RRRrkwgkkkgGkRRRRRRww
    .PPPPkwgk111kgGkRRRRRww
    PRRRRkwk12221kGkrRRRRww
    RRRRRkgk12321kGkrrrrrgg
    rrRRRkgk12221kGkrkkkkkk
    .rrrrkgGk111kGGkrkyykGG
    ...rrrkGGkkkGGkrrkkkkkk
    .......kGGGGGk.rrrrrrrr
"""


def track() -> Picture:
    """An octagon, as edges at 45 degrees repeat their tiles: an affine layer has only 256."""
    picture = blank(512, 512)
    x, y = places(picture)
    u, v = abs(x - 256), abs(y - 256)
    far = np.maximum(u, v)
    slanted = (u + v - 264) * 0.75 + 184 > far
    off = np.where(slanted, (u + v - 264) * 0.75, far - 184)  # from the middle of the road
    along = np.where(slanted, abs(u - v) / 2, np.minimum(u, v))
    ripple = (y + abs(x % 16 - 8) // 2) % 16
    picture[:] = np.where(ripple < 2, SEA[2], np.where(ripple < 10, SEA[1], SEA[0]))
    picture[off < 62] = SEA[2]
    picture[off < 56] = SEA[3]
    picture[off < 53] = SAND[0]
    picture[off < 50] = SAND[1]
    paint(picture, off < -44, np.where((x // 16 + y // 16) % 2, *GRASS))
    paint(picture, abs(off) < 32, np.where(along % 16 < 8, RED, WHITE))
    paint(picture, abs(off) < 27, np.where(along % 32 < 16, *ROAD))
    picture[(abs(off) < 1.5) & (along % 16 < 8)] = GOLD
    line = (abs(off) < 27) & (x > 256) & (v < 8)
    paint(picture, line, np.where((x // 4 + y // 4) % 2, INK, WHITE))
    return picture


def skyline() -> Picture:
    picture = blank(512, HORIZON)
    _, y = places(picture)
    sun = ellipse(picture, (168, 42), 24) & ((y < 40) | (y % 6 > (y - 34) / 10))
    paint(picture, sun, toned((0xF8A070, 0xF8D080, 0xF8F0B0, 0xF8F8E0), (66 - y) / 46, 0.8))
    rose = (0xB05890, 0xE87890, 0xF8B8A0)
    for seed, (x, top, width) in enumerate(
        ((8, 8, 72), (176, 16, 64), (280, 4, 88), (416, 16, 56))
    ):
        stamp(picture, cloud(width, 16, rose, seed), x, top)
    far, near = (0xA86098, 0xC070A0, 0xE890A0), (0x583878, 0x784888, 0xB06090)
    for x, width, height, ramp in (
        (56, 96, 26, far), (200, 90, 22, far), (300, 120, 34, far), (440, 100, 28, far),
        (0, 110, 38, near), (80, 60, 16, near), (236, 84, 28, near), (372, 100, 24, near),
    ):  # fmt: skip
        stamp(picture, mountain(width, height, ramp, x), x, HORIZON - height, wrap=True)
    return picture


def racer(flame: tuple[str, str, str]) -> Picture:
    half = grid(HALF_RACER, KEY | {str(n + 1): KEY[letter] for n, letter in enumerate(flame)})
    return outlined(stamp(blank(48, 24), np.hstack([half, mirrored(half)]), 1, 2), INK)


def balloon() -> Picture:
    picture = blank(32, 48)
    x, y = places(picture)
    picture[(y > 30) & (y < 41) & (abs(abs(x - 16) - 5 + (y - 32) / 4) < 0.6)] = INK
    warm, pale = blank(32, 48), blank(32, 48)
    for ramp, cloth in (
        ((0x982858, RED, RED, 0xF89080), warm),
        ((0xD89868, GOLD, GOLD, WHITE), pale),
    ):
        ball(cloth, ramp, (16, 17), 17, 19, dither=0.4)
    reach = np.where(y < 22, np.sqrt(np.maximum(1, 210 - (y - 16) ** 2)), 13.4 - (y - 22) * 0.8)
    skin = (abs(x - 16) < reach) & (y > 2) & (y < 34)
    paint(picture, skin, np.where((abs(x - 16) / reach.clip(1) * 2.6 + 0.5) % 2 < 1, warm, pale))
    basket = grid("yyyyyyyy\nooooooor\n.orororr\n.rorork.", KEY)
    return stamp(outlined(picture, INK), outlined(stamp(blank(10, 6), basket, 1, 1), INK), 11, 40)


def files() -> Files:
    shadow = blank(48, 8)
    shadow[ellipse(shadow, (24, 4), 21, 4)] = INK
    tree = palm(46, 62, (0x683848, 0xA86050, 0xE8A068), (0x185058, 0x288860, 0x98D060))
    return {
        "track.png": track(),
        "skyline.png": skyline(),
        "racer.png": sheet([racer(("o", "y", "w")), racer(("r", "o", "y"))]),
        "shadow.png": shadow,
        "palm.png": outlined(stamp(blank(48, 64), tree, 0, 2), INK),
        "balloon.png": balloon(),
    }
