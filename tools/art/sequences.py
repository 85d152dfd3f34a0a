"""The fort, its guards and an intruder, written as 8BP's image data."""

import numpy as np

from cpcsim.hardware import pack_pixels
from tools.art import island
from tools.art.cpc import ink, inked, narrowed
from tools.art.explosions import INKING as FIRE_INKING
from tools.art.explosions import blast
from tools.art.people import NARROW_FRONT_LEGS, NARROW_SIDE_LEGS, strides
from tools.art.pixels import CLEAR, Files, Picture, blank, grid, outlined, recoloured, stamp

INKS = (9, 0, 26, 13, 1, 2, 11, 3, 6, 15, 24, 25, 16, 18, 4, 21)  # as in sequences.toml
KEY = {
    letter: ink(number)
    for letter, number in {
        "k": 0, "w": 26, "m": 13, "d": 1, "v": 2, "V": 11, "b": 3, "B": 3, "p": 3, "R": 6, "o": 15,
        "y": 24, "Y": 25, "s": 16, "G": 18,
    }.items()
}  # fmt: skip
DIAGONALS = (
    island.NARROW_HAT + ".bbbb.\n.bksk.\n.bksk.\n.bsss.\n..Vw..\nVVVwwV\nVvVVVv\n.sbybs\n.pppp.",
    island.NARROW_HAT + ".bbbb.\n.bbbs.\n.bbbs.\n.bbss.\n..VV..\nVooVVV\noYYoVv\noooobs\n.pppp.",
)
HELMET = "..R...\n..RR..\n.wwmm.\n.wmmm.\nwwmmmm\nmmmmmd\n"
GUARD = (
    HELMET + ".ssss.\n.ksks.\n.ssss.\n.sbbs.\n.RwwR.\nyRRwRy\nRRwRRb\nskykks\n.dddd.",
    HELMET + ".mmmd.\n.bbbb.\n.sbbs.\n..ss..\n.RRRR.\nyRwRRy\nRRRwRb\nskkkks\n.dddd.",
    HELMET + ".msss.\n.bsks.\n.bssss\n..sbb.\n.RRR..\n.yRRmw\n.RRsb.\n.kkky.\n.dddd.",
)
TILES = {
    "BATTLEMENT": "wwwm....\nwmmd....\nwmmd....\nwmmdwwww\nwmmmmmmm\nmmmmmmmm\ndddddddd\nkkkkkkkk",
    "WALL": "wmmdwmmd\nmmmdmmmd\nmmmdmmmd\ndddddddd\nmdwmmdwm\nmdmmmdmm\nmdmmmdmm\ndddddddd",
    "WATER": "vvvvvvvv\nvVVwvvvv\nvvvvVvvv\nvvvvvvvv\nvvvvvvvv\nvvvvvVVv\nVvvvvvvV\nvvvvvvvv",
    "CRATE": "YYYYYYok\nYobbbook\nYbobobok\nYbbobbok\nYbobobok\nYobbbook\noooooook\nkkkkkkkk",
    "FLOWERS": "..w.....\n.wyw..R.\n..w..RyR\n..G...R.\n.GG.G.G.\n..G.GGG.\nG.G..G..\n........",
    "GATE": "obobobob\nobobobob\nkkkkkkkk\nmwmmmwmm\nobobobob\nobobobob\nobobobob\nobobobob",
    "GRASS": "........\n.G.G....\n..G.....\n........\n........\n......G.\n........\n........",
}
FIGURE = 12, 24  # with a clear margin as wide as a step, which wipes out the last picture


def figures() -> dict[str, Picture]:
    front, back, side = island.NARROW
    tops = {
        "HERO_D": front, "HERO_U": back, "HERO_R": side,
        "HERO_DR": DIAGONALS[0], "HERO_UR": DIAGONALS[1],
        "GUARD_D": GUARD[0], "GUARD_U": GUARD[1], "GUARD_R": GUARD[2],
    }  # fmt: skip
    images = {}
    for name, top in tops.items():
        legs = NARROW_SIDE_LEGS if name.endswith("R") else NARROW_FRONT_LEGS
        key = KEY | {"p": KEY["d"]} if name.startswith("GUARD") else KEY
        for number, picture in enumerate(strides(top, legs, key, (8, 20))):
            images[f"{name}{number}"] = stamp(blank(*FIGURE), picture, 2, 2)
    return images


def images() -> dict[str, Picture]:
    """The first few are those that the script names by number."""
    oak, fir, _, _, _, hut = (
        inked(outlined(narrowed(thing), island.INK), island.INKING) for thing in island.things()
    )
    lighter = {ink(9): ink(18), ink(18): ink(21), ink(2): ink(1)}  # than the lawn
    booms = [narrowed(blast(number, 24)) for number in (1, 2, 4, 5, 6, 8)]
    shot = grid("yy\nww\nww\nyy", KEY)
    return {
        **{name: grid(rows, KEY) for name, rows in TILES.items()},
        "OAK": recoloured(oak, lighter)[4:52],
        "FIR": recoloured(fir, lighter)[4:52, 4:20],
        "HUT": hut[8:, 2:],
        **figures(),
        **{f"BOOM{n}": inked(boom, FIRE_INKING) for n, boom in enumerate(booms)},
        "BLANK": blank(*FIGURE),
        "SHOT0": stamp(blank(10, 12), shot, 4, 4),
        "SHOT1": stamp(blank(10, 12), recoloured(shot, {KEY["y"]: KEY["R"]}), 4, 4),
        "SPARK": stamp(blank(10, 12), grid("y..y\n.ww.\n.ww.\ny..y", KEY), 3, 4),
        "NO_SHOT": blank(10, 12),
    }  # fmt: skip


def data(name: str, picture: Picture) -> str:
    pen_of = {CLEAR: 0} | {ink(number): pen for pen, number in enumerate(INKS)}
    rows = pack_pixels(np.vectorize(pen_of.__getitem__)(picture).astype(np.uint8), 0)
    lines = [f"    db {','.join(f'&{byte:02X}' for byte in row)}" for row in rows]
    return "\n".join([name, f"    db {rows.shape[1]},{len(rows)}", *lines])


def files() -> Files:
    drawn = images()
    listed = [*TILES, "OAK", "FIR", "HUT"]
    facing_right = [name for name in drawn if name[:-1].endswith("R") and "_" in name]
    lines = [
        "; SETUPSP n,9 takes these by number.",
        "IMAGE_LIST",
        *(f"    dw {name} ; {number}" for number, name in enumerate(listed, 16)),
        "\n; A mirrored image is only a pointer to the one that it mirrors.",
        "_BEGIN_FLIP_IMAGES",
        *(f"{name[:-2]}L{name[-1]} dw {name}" for name in facing_right),
        "_END_FLIP_IMAGES",
        "\n; An image is its width in bytes, its height, and its rows. 8BP never erases, so",
        "; one that moves has a margin of pen 0, as wide as its step.",
        *(data(name, picture) for name, picture in drawn.items()),
    ]
    return {"images.asm": "\n".join(lines) + "\n"}
