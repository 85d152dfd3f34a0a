"""A fighter posed on a skeleton, a sandbag, and the veranda where they meet."""

from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from tools.art.cpc import inked, inks
from tools.art.nature import cloud, crown, mountain
from tools.art.pixels import (
    CLEAR,
    Files,
    Mask,
    Picture,
    Point,
    Ramp,
    ball,
    bevel,
    blank,
    ellipse,
    grid,
    grown,
    outlined,
    paint,
    places,
    polygon,
    sheet,
    stamp,
    stroke,
    toned,
)

INK = 0x201028
GI = (0x186078, 0x28A0A0, 0x88E0C0)
WRAP = (0xC89058, 0xF8E8A8, 0xF8F8F8)
SKIN = (0xB86050, 0xF0A878, 0xF8D0A0)
RED = (0x881830, 0xD83038, 0xF87058)
HAIR = (0x302848, 0x585080)
WOOD = (0x381828, 0x582830, 0x804038, 0xA86040)
SKY = (0x583070, 0x984078, 0xD86070, 0xF89868)
SUN = (0xF8C078, 0xF8E8A8)
HILL = (0x683868, 0x804070, 0xB05878)
BLOSSOM = (0x782858, 0xC05080, 0xF088A8, 0xF8C8D0)
SACK = (0x885038, 0xC89058, 0xE8C080)
INKING = {
    **inks((INK, *HAIR), "0 0 3"), **inks(GI, "15+26 26 26"), **inks(SKIN, "3 15 15"),
    **inks(RED, "0+3 3 15"), **inks(WOOD, "0 0 3 15"), **inks(SKY, "0+3 3 3+15 15"),
    **inks(SUN, "15+26 26"), **inks(HILL, "0+3 3 3"), **inks(BLOSSOM, "0 3 15 26"),
    **inks(SACK, "3 15 15+26"), **inks(WRAP[1:], "26 26"),
}  # fmt: skip
KEY = {
    "k": INK, "h": HAIR[0], "H": HAIR[1], "r": RED[0], "R": RED[1], "s": SKIN[0], "S": SKIN[1],
    "L": SKIN[2], "w": WRAP[2], "y": WRAP[1], "o": WRAP[0],
}  # fmt: skip
HEAD = """
    ..hHH.........
    .hHHhR.hhhh...
    .hHh.RhHHHHh..
    .hh.hHHHhhhhh.
    hHh.hHhhhShSh.
    hh..hhhSkkLkk.
    hh..hSsLwkLk..
    .h..hSsLLLLSS.
    .....hSSSSSS..
    .....sSSSkks..
    ......ssSSs...
"""


class Pose(NamedTuple):
    """Each limb is its middle joint and its end. `shift` moves the whole picture left."""

    hip: Point
    neck: Point
    far_arm: tuple[Point, Point]
    near_arm: tuple[Point, Point]
    far_leg: tuple[Point, Point]
    near_leg: tuple[Point, Point]
    shift: int = 4


def guard(sink: int, far_leg: tuple[Point, Point], near_leg: tuple[Point, Point]) -> Pose:
    far_arm, near_arm = ((32, 23 + sink), (37, 18 + sink)), ((21, 25 + sink), (28, 22 + sink))
    return Pose((23, 29 + sink), (25, 15 + sink), far_arm, near_arm, far_leg, near_leg)


WIDE = ((31, 36), (31, 44)), ((19, 37), (14, 44))
STEPS = (
    ((29, 36), (32, 44)), ((27, 36), (26, 44)), ((23, 36), (20, 44)),
    ((20, 37), (14, 43)), ((24, 36), (18, 41)), ((29, 34), (27, 41)),
)  # fmt: skip
LUNGE = ((38, 36), (37, 44)), ((22, 38), (15, 44))
POSES = (
    guard(0, *WIDE),
    guard(1, ((32, 37), (31, 44)), WIDE[1]),
    *(guard((1, 0, -1)[n % 3], STEPS[n], STEPS[n - 3]) for n in range(6)),
    # The punch, whose second and third pictures would not fit their cells unless moved
    Pose((22, 30), (21, 16), ((29, 21), (35, 19)), ((12, 22), (17, 26)), *WIDE),
    Pose((28, 31), (32, 17), ((27, 24), (31, 26)), ((40, 20), (48, 19)), *LUNGE, shift=12),
    Pose((26, 30), (29, 16), ((29, 24), (34, 23)), ((34, 24), (42, 20)), *LUNGE, shift=8),
    # The leap: a crouch, a tuck and a flying kick
    Pose((21, 35), (26, 22), ((32, 29), (37, 25)), ((20, 30), (26, 31)),
         ((31, 37), (29, 44)), ((22, 41), (15, 44))),
    Pose((22, 28), (23, 14), ((31, 19), (35, 14)), ((15, 20), (20, 24)),
         ((32, 28), (29, 36)), ((28, 33), (21, 38))),
    Pose((22, 29), (16, 16), ((24, 20), (29, 17)), ((9, 22), (13, 26)),
         ((24, 37), (15, 38)), ((31, 30), (38, 31))),
)  # fmt: skip


def part(picture: Picture, mask: Mask, ramp: Ramp, depth: int = 1) -> None:
    """A shaded shape, parted by a line from what lies behind it."""
    picture[grown(mask) & (picture != CLEAR)] = INK
    bevel(picture, mask, ramp, depth)


def fighter(pose: Pose) -> Picture:
    picture = blank(64, 48)
    (hip_x, hip_y), (neck_x, neck_y) = pose.hip, pose.neck

    def arm(shoulder: Point, elbow: Point, fist: Point) -> None:
        part(picture, stroke(picture, [shoulder, elbow, fist], 2.9, 1.9), SKIN)
        bevel(picture, ellipse(picture, shoulder, 3.2), GI)
        part(picture, ellipse(picture, fist, 2.6), WRAP)

    def leg(knee: Point, ankle: Point) -> Mask:
        kicking = ankle[0] - knee[0] > 6
        toe = (ankle[0] + 3, ankle[1] - 2) if kicking else (ankle[0] + 3.5, ankle[1] + 1.5)
        bevel(picture, stroke(picture, [(ankle[0], ankle[1] + 1), toe], 1.9, 1.5), SKIN)
        cuff = (ankle[0] * 2 + knee[0]) / 3, (ankle[1] * 2 + knee[1]) / 3
        return stroke(picture, [pose.hip, knee, cuff], 4, 2.9)

    arm((neck_x + 3, neck_y + 3), *pose.far_arm)
    part(picture, leg(*pose.far_leg), GI, 2)
    chest = stroke(picture, [(neck_x - 0.5, neck_y + 4), (hip_x, hip_y - 2)], 5.8, 4.4)
    part(picture, chest | leg(*pose.near_leg), GI, 2)
    collar = [(neck_x - 2, neck_y - 1), (neck_x + 5, neck_y - 1), (neck_x + 2, neck_y + 7)]
    picture[polygon(picture, collar) & chest] = SKIN[1]
    belt = grid("RRRRRRRRRR\nrrRRrrrrrr\n.RRr\n.Rr\nRRr\nRr", KEY)
    stamp(picture, belt, int(hip_x) - 5, int(hip_y) - 2)
    stamp(picture, grid(HEAD, KEY), int(neck_x) - 7, int(neck_y) - 11)
    arm((neck_x - 3, neck_y + 3), *pose.near_arm)
    return outlined(picture, INK)[:, pose.shift : pose.shift + 40]


def sandbag(degrees: float) -> Picture:
    picture = blank(32, 48)

    def along(distance: float, aside: float = 0) -> Point:
        turn = radians(degrees)
        return 12 + distance * sin(turn) + aside, distance * cos(turn) - aside * sin(turn)

    sack = stroke(picture, [along(17), along(38)], 6.5)
    bevel(picture, sack, SACK, 3)
    for distance in 18, 36:
        picture[sack & stroke(picture, [along(distance, -8), along(distance, 8)], 1.1)] = RED[0]
    ball(picture, RED, along(27), 3)
    picture = outlined(picture, INK)
    picture[stroke(picture, [along(0), along(10)], 1)] = INK
    return picture


def view(picture: Picture) -> None:
    """The evening beyond the rail."""
    _, y = places(picture)
    picture[:] = toned(SKY, (y - 28) / 92, 0.5)
    paint(picture, ellipse(picture, (136, 84), 27), toned(SUN, (116 - y) / 48, 0.6))
    stamp(picture, cloud(72, 12, SKY[1:], 2), 144, 66)
    for left, width, height in (150, 150, 58), (-20, 140, 44), (84, 90, 28):
        stamp(picture, mountain(width, height, HILL, left + 21), left, 136 - height)
    for storey in range(4):
        top, half = 84 + storey * 12, 9 + storey * 2
        eaves = [(-half - 4, top + 3), (-half, top + 4), (0, top - 3), (half, top + 4)]
        roof = [*eaves, (half + 4, top + 3), (half, top + 7), (-half, top + 7)]
        picture[polygon(picture, [(84 + dx, line) for dx, line in roof])] = WOOD[0]
        picture[top : top + 16, 89 - half : 79 + half] = WOOD[0]
        picture[top + 8 : top + 10, 82:86] = SUN[0]
    picture[73:84, 83:85] = WOOD[0]
    picture[stroke(picture, [(296, 140), (294, 96), (276, 72), (240, 56)], 5, 1)] = WOOD[0]
    crown(
        picture,
        BLOSSOM,
        [
            (296, 58, 16),
            (304, 76, 10),
            (284, 72, 9),
            (272, 50, 13),
            (248, 50, 9),
            (266, 68, 8),
            (254, 60, 7),
            (238, 56, 6),
        ],
    )


def veranda() -> Picture:
    picture = blank(320, 200)
    view(picture)
    x, y = places(picture)
    bevel(picture, (y > 122) & (y < 140) & (x % 16 < 3), WOOD[:3])
    for top in 120, 134:
        bevel(picture, (y > top) & (y < top + 4), WOOD[:3])
    board = np.floor((x - 160) / (y - 60) * 6)
    floor = np.where(board != np.roll(board, 1, axis=1), WOOD[1], WOOD[2])
    gleam = (abs(x - 136 + (y - 140) / 3) < 30 - (y - 140) / 2) & (y % 2 < 1)
    paint(picture, y > 140, np.where(gleam & (floor == WOOD[2]), WOOD[3], floor))
    picture[140:142] = picture[176:] = WOOD[0]
    picture[174:176] = WOOD[3]
    for left in 40, 270:
        picture[:146, left : left + 10] = np.array(
            [INK, *np.take(RED, [1, 2, 1, 1, 1, 0, 0, 0]), INK]
        )
        picture[142:148, left - 1 : left + 11] = INK
    picture[:34] = WOOD[0]
    bevel(picture, (y > 22) & (y < 28) & (x % 16 < 8), WOOD[1:])
    bevel(picture, (y > 30) & (y < 37), RED)
    picture[37] = picture[30] = picture[37:104, 207:209] = INK  # and the sandbag's rope
    for middle in 68, 180:
        picture[38:44, middle] = picture[43:60, middle - 3 : middle + 4] = INK
        ball(picture, (RED[0], RED[1], RED[2], SUN[0]), (middle + 0.5, 51.5), 7.5, 7)
        picture[60:65, middle] = SUN[0]
    return picture


def files() -> Files:
    figures = {
        "fighter.png": sheet([fighter(pose) for pose in POSES], 7),
        "sandbag.png": sheet([sandbag(degrees) for degrees in (0, 9, 17)]),
    }
    for_cpc = {**figures, "veranda.png": veranda()}
    return {
        **figures,
        "veranda.png": veranda()[24:184, 40:280],
        **{f"cpc/{name}": inked(picture, INKING) for name, picture in for_cpc.items()},
    }
