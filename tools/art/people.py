"""Small figures seen from three sides, put together from a top half and a pair of legs."""

from collections.abc import Mapping, Sequence

from tools.art.pixels import Picture, blank, grid, outlined, stamp

# Standing, and with each foot forward. The feet are "b" and "B", the legs "p".
FRONT_LEGS = (
    "..ppp..ppp..\n..BBb..BBb..\n..BBb..BBb..",
    "..ppp..bbb..\n..BBb..bbb..\n..BBb.......",
    "..bbb..ppp..\n..bbb..BBb..\n.......BBb..",
)
SIDE_LEGS = (
    "....pppp....\n....bBBb....\n....bBBBB...",
    "..bpp.ppp.B.\n.bbb...BBBB.\n..bb....BB..",
    "..Bpp.ppp.b.\n.BBB...bbbb.\n..BB....bb..",
)
# The same in mode 0's wide pixels
NARROW_FRONT_LEGS = (".p..p.\n.B..B.\n.B..B.", ".p..b.\n.B....\nBB....", ".b..p.\n....B.\n....BB")
NARROW_SIDE_LEGS = ("..pp..\n..B...\n..BB..", ".p.p..\nb...B.\nb...BB", ".p.p..\nB...b.\nB...bb")


def strides(
    top: str, legs: Sequence[str], key: Mapping[str, int], size: tuple[int, int]
) -> list[Picture]:
    """One picture for each pair of legs, outlined in "k". The body dips as the feet part."""
    width, height = size
    body, pictures = grid(top, key), []
    for number, rows in enumerate(legs):
        feet, picture = grid(rows, key), blank(width, height)
        hip = height - 1 - len(feet)
        stamp(picture, feet, (width - feet.shape[1]) // 2, hip)
        stamp(picture, body, (width - body.shape[1]) // 2, hip - len(body) + (number > 0))
        pictures.append(outlined(picture, key["k"]))
    return pictures
