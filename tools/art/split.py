"""A title picture in mode 0, saved as the bytes of the CPC's screen."""

import numpy as np

from cpcsim.hardware import pack_pixels
from tools.art.cpc import ink, narrowed
from tools.art.nature import mountain
from tools.art.pixels import (
    CLEAR,
    Files,
    Picture,
    blank,
    grid,
    outlined,
    paint,
    places,
    shifted,
    stamp,
)

INKS = (0, 26, 24, 11, 0, 1, 2, 4, 5, 7, 8, 14, 15, 17, 20, 23)  # as in split.toml
LINES, HORIZON = 144, 108
LOGO = """
    ####..#####..###..##...##..####.######.#####.####.
    ##.##.##....##.##.###.###.##......##...##....##.##
    ##.##.##....##.##.#######.##......##...##....##.##
    ####..####..#####.##.#.##..###....##...####..##.##
    ##.##.##....##.##.##...##....##...##...##....####.
    ##.##.##....##.##.##...##....##...##...##....##...
    ####..#####.##.##.##...##.####....##...#####.##...
"""
CHROME = (
    2, 2, 11, 2, 11, 11, 11, 20, 11, 20, 20, 23, 23, 26, 26,
    1, 4, 4, 7, 4, 7, 7, 15, 7, 15, 15, 24, 24,
)  # fmt: skip


def logo() -> Picture:
    letters = np.pad(grid(LOGO, {"#": 1}).repeat(4, 0).repeat(3, 1) > 0, 3)
    picture = blank(letters.shape[1], len(letters))
    picture[shifted(letters, 1, 2)] = ink(1)
    paint(picture, letters, np.pad([ink(number) for number in CHROME], 3)[:, None])
    picture[letters & ~shifted(letters, 0, 1)] = ink(26)
    return outlined(picture, ink(0))


def title() -> Picture:
    picture = blank(160, LINES)
    rock, snow = [ink(n) for n in (1, 4, 5)], [ink(n) for n in (14, 26)]
    for left, width, height in (40, 48, 18), (78, 44, 22), (-12, 72, 42), (106, 66, 36):
        peak = narrowed(mountain(2 * width, height, rock, width, snow))
        stamp(
            picture,
            outlined(np.pad(peak, 1, constant_values=CLEAR), ink(0)),
            left,
            HORIZON - height,
        )
    x, y = places(picture)
    below = np.maximum(1, y - HORIZON + 9)
    squares = (np.floor((x - 80) / below * 1.8) + np.floor(230 / below)) % 2
    dark, light = (np.take([ink(n) for n in ramp], (below // 12).astype(int), mode="clip")
                   for ramp in ((1, 1, 4, 4), (4, 7, 8, 17)))  # fmt: skip
    paint(picture, y > HORIZON, np.where(squares, light, dark))
    picture[HORIZON] = picture[-2:] = ink(0)
    return stamp(picture, logo(), 2, 24)


def files() -> Files:
    """Pen 0 is left for the bars to show in, so black has a second pen."""
    pen_of = {ink(number): pen for pen, number in enumerate(INKS)} | {CLEAR: 0}
    rows = pack_pixels(np.vectorize(pen_of.__getitem__)(title()).astype(np.uint8), 0)
    screen = np.zeros(0x4000, np.uint8)
    for line, row in enumerate(rows):
        start = line % 8 * 0x800 + line // 8 * len(row)
        screen[start : start + len(row)] = row
    return {"title.scr": screen.tobytes()}
