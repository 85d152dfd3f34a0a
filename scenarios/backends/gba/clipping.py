"""The pixels of a turned or scaled sprite that should be on the screen, and that a GBA leaves out.

The hardware draws a sprite only inside its box, which is at most twice the sprite's size. A box of
128 lines cannot start below line 127, as it would wrap round to the top of the screen.
"""

from typing import NamedTuple

import numpy as np

from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import ONE, Matrix
from scenarios.backends.gba.pieces import Piece
from scenarios.backends.gba.placing import boxes, can_double, on_screen
from scenarios.world.drawable import Drawable


class Loss(NamedTuple):
    """How many of the picture's pixels are lost, the first line with one, and if the box wraps."""

    pixels: int
    line: int
    wraps: bool


def losses(drawable: Drawable, pieces: list[Piece], scroll: tuple[int, int]) -> list[Loss]:
    """A loss for each hardware sprite of the drawable that is clipped."""
    assert drawable.picture is not None
    left, top, width, height = on_screen(drawable, scroll)
    found = []
    for piece, x, y, flags, matrix in boxes(drawable, pieces, width, height):
        if matrix is None or not flags & reg.ATTR0_DOUBLE:
            continue
        wraps = not can_double(piece, top + y)
        size = np.array([[piece.width], [piece.height]])
        to_screen, reach = _inverse(matrix), size / 2 if wraps else size
        middle, extent = size / 2 + [[left + x], [top + y]], np.abs(to_screen) @ size / 2
        if (extent <= reach).all() or (middle - extent >= [[WIDTH], [HEIGHT]]).any():
            continue
        part = drawable.picture.pixels[piece.top :, piece.left :][: piece.height, : piece.width]
        offsets = to_screen @ (np.array(part.T.nonzero()) + 0.5 - size / 2)
        across, down = middle + offsets[:, (np.abs(offsets) > reach).any(axis=0)]
        lines = down[(across >= 0) & (across < WIDTH) & (down >= 0) & (down < HEIGHT)]
        if len(lines):
            found.append(Loss(len(lines), int(lines.min()), wraps))
    return found


def _inverse(matrix: Matrix) -> np.ndarray:
    """The picture-to-screen matrix. The hardware's matrix maps the screen to the picture."""
    pa, pb, pc, pd = matrix
    return np.array([[pd, -pb], [-pc, pa]]) * ONE / (pa * pd - pb * pc or 1)
