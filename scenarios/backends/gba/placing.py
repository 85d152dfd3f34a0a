"""Where each piece of a drawable goes on the screen, as the bits of its OAM attributes."""

from collections.abc import Iterable, Sequence
from math import cos, floor, radians, sin

from gbasim import registers as reg
from gbasim.clock import HEIGHT, WIDTH
from gbasim.oam import Matrix, affine_matrix
from scenarios.backends.gba.pieces import Piece
from scenarios.backends.gba.sprite_tables import FLIP_SHIFT
from scenarios.world.actor_state import MIRROR_X, MIRROR_Y, NEARLY_WHOLE
from scenarios.world.drawable import ANCHORS, UNSCALED, Drawable

_LAST_Y = 255
_HALF = 0.5 + NEARLY_WHOLE  # so that a half rounds up in spite of float error


#: A piece that shows; attributes 0 and 1, which lack its matrix's number; and its matrix.
Placed = tuple[Piece, int, int, Matrix | None]


def place(drawable: Drawable, pieces: Sequence[Piece], scroll: tuple[int, int]) -> list[Placed]:
    """The pieces that are on the screen."""
    left, top, width, height = on_screen(drawable, scroll)
    placed = []
    for piece, x, y, flags, matrix in boxes(drawable, pieces, width, height):
        x, y, across, down = left + x, top + y, piece.width, piece.height
        if flags & reg.ATTR0_DOUBLE:
            if can_double(piece, y):
                x, y, across, down = x - across // 2, y - down // 2, 2 * across, 2 * down
            else:
                flags &= ~reg.ATTR0_DOUBLE
        if -across < x < WIDTH and -down < y < HEIGHT:
            attr0 = piece.attr0 | flags | y & reg.ATTR0_Y_MASK
            attr1 = piece.attr1 | (0 if matrix else drawable.mirror << FLIP_SHIFT)
            placed.append((piece, attr0, attr1 | x & reg.ATTR1_X_MASK, matrix))
    return placed


def on_screen(drawable: Drawable, scroll: tuple[int, int]) -> tuple[int, int, int, int]:
    """The left, top, width and height of a drawable's picture on the screen."""
    left, top, width, height = drawable.rectangle()
    if not drawable.fixed:
        left, top = left - scroll[0], top - scroll[1]
    return left, top, width, height


def can_double(piece: Piece, y: int) -> bool:
    """False if its doubled box would pass line 255, and so show at the top of the screen."""
    return y + piece.height * 3 // 2 <= _LAST_Y


_Box = tuple[Piece, int, int, int, Matrix | None]


def boxes(drawable: Drawable, pieces: Sequence[Piece], width: int, height: int) -> Iterable[_Box]:
    """Each piece with its x and y from the picture's top left, its flags and its matrix."""
    if drawable.angle % 360 or drawable.zoom != UNSCALED:
        return _affine_boxes(drawable, pieces, width, height)
    found: list[_Box] = []
    for piece in pieces:
        x = width - piece.left - piece.width if drawable.mirror & MIRROR_X else piece.left
        y = height - piece.top - piece.height if drawable.mirror & MIRROR_Y else piece.top
        found.append((piece, x, y, 0, None))
    return found


def _affine_boxes(
    drawable: Drawable, pieces: Sequence[Piece], width: int, height: int
) -> list[_Box]:
    """A drawable turns and grows about its middle, or about its feet if it is anchored there."""
    angle, (zoom_x, zoom_y) = drawable.angle, drawable.zoom
    sign_x = -1 if drawable.mirror & MIRROR_X else 1
    sign_y = -1 if drawable.mirror & MIRROR_Y else 1
    matrix = affine_matrix(angle, zoom_x * sign_x, zoom_y * sign_y)
    grows = angle % 360 or zoom_x > 1 or zoom_y > 1
    flags = reg.ATTR0_AFFINE | (reg.ATTR0_DOUBLE if grows else 0)
    pivot_y = height if drawable.halves == ANCHORS["feet"] else height / 2
    turn_cos, turn_sin = (cos(radians(angle)), sin(radians(angle))) if angle else (1.0, 0.0)
    found: list[_Box] = []
    for piece in pieces:
        dx = (piece.left + (piece.width - width) / 2) * sign_x * zoom_x
        dy = ((piece.top + (piece.height - height) / 2) * sign_y + height / 2 - pivot_y) * zoom_y
        x = width / 2 + dx * turn_cos - dy * turn_sin - piece.width / 2
        y = pivot_y + dx * turn_sin + dy * turn_cos - piece.height / 2
        found.append((piece, floor(x + _HALF), floor(y + _HALF), flags, matrix))
    return found
