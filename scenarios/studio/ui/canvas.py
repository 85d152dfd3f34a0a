"""Drawing pixel art and marks on it: at whole scales, on whole pixels."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui

from scenarios.backends.inspection import Box
from scenarios.studio.ui import theme
from scenarios.window.player import Texture
from scenarios.world.geometry import Point

CHECKER_SIDE = 8
TEXTURE_SIDE = 8192  # the largest texture that any card with OpenGL 3.3 holds
# Middle greys, against which both dark outlines and highlights show.
_DARK, _LIGHT = (122, 126, 137), (138, 142, 153)
_CHECKERS = np.array([[_DARK, _LIGHT], [_LIGHT, _DARK]], np.uint8)

# Keyed by the array's id. Each entry holds its array, so that the id cannot be reused.
_textures: dict[tuple[int, bool], tuple[np.ndarray, Any]] = {}
_drawn: set[tuple[int, bool]] = set()


class View(NamedTuple):
    """A picture's place in the window: its top left, and its scale each way."""

    left: float
    top: float
    across: float
    down: float

    @classmethod
    def fitting(
        cls, box: Box, size: Point, max_scale: float = 16, pixel_width: float = 1
    ) -> "View":
        """Centre a picture in a box. `pixel_width` is a pixel's width, if its height is 1."""
        scale = fit(box[2:], (size[0] * pixel_width, size[1]), max_scale)
        left, top = (box[2] - size[0] * pixel_width * scale) // 2, (box[3] - size[1] * scale) // 2
        return cls(round(box[0] + left), round(box[1] + top), scale * pixel_width, scale)

    def point(self, x: float, y: float) -> Point:
        return self.left + x * self.across, self.top + y * self.down

    def box(self, box: Box) -> Box:
        return *self.point(*box[:2]), box[2] * self.across, box[3] * self.down

    def area(self, box: Box) -> Box:
        """The part of the picture that a box of the window shows."""
        left, top = (box[0] - self.left) / self.across, (box[1] - self.top) / self.down
        return left, top, box[2] / self.across, box[3] / self.down

    def pointer(self) -> Point:
        """The mouse, in the picture's pixels."""
        mouse = imgui.get_mouse_pos()
        # The backend turns pyglet's y over, which gives the lower edge of the window's pixel.
        return (mouse.x + 0.5 - self.left) / self.across, (mouse.y - 0.5 - self.top) / self.down

    def draw(self, pixels: np.ndarray, at: Point = (0, 0), tint: int = theme.WHITE) -> None:
        picture(pixels, self.box((*at, *size_of(pixels))), tint)


def size_of(pixels: np.ndarray) -> tuple[int, int]:
    return pixels.shape[1], pixels.shape[0]


def fit(space: Point, size: Point, max_scale: float = 16) -> float:
    """The largest whole scale that fits, or else the fraction that does."""
    scale = max(1e-3, min(max_scale, space[0] / size[0], space[1] / size[1]))
    return math.floor(scale) or scale


def inside(box: Box, point: Point) -> bool:
    return 0 <= point[0] - box[0] < box[2] and 0 <= point[1] - box[1] < box[3]


def overlap(a: Box, b: Box) -> Box:
    """The part of one box that is in the other. It has no size if they are apart."""
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = min(a[0] + a[2], b[0] + b[2]), min(a[1] + a[3], b[1] + b[3])
    return left, top, max(0, right - left), max(0, bottom - top)


def grown(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def _corners(box: Box) -> tuple[Point, Point]:
    return box[:2], (box[0] + box[2], box[1] + box[3])


def _upload(pixels: np.ndarray, smooth: bool) -> Any:
    from pyglet import gl

    down, across = (-(-side // TEXTURE_SIDE) for side in pixels.shape[:2])
    texture = Texture().load(pixels[::down, ::across])
    if smooth:
        gl.glBindTexture(texture.target, texture.id)
        gl.glTexParameteri(texture.target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
    return texture


def _texture(pixels: np.ndarray, smooth: bool = False) -> imgui.ImTextureRef:
    key = id(pixels), smooth
    if key not in _textures:
        _textures[key] = pixels, _upload(pixels, smooth)
    _drawn.add(key)
    return imgui.ImTextureRef(_textures[key][1].id)


def texture_names() -> list[int]:
    """OpenGL's names of the textures in use. A changed picture has a new one."""
    return [texture.id for _, texture in _textures.values()]


def free_unused_textures() -> None:
    """After a redraw: free the textures that were not drawn."""
    for key in _textures.keys() - _drawn:
        _textures.pop(key)[1].delete()
    _drawn.clear()


def picture(pixels: np.ndarray, box: Box, tint: int = theme.WHITE) -> None:
    """Draw with sharp pixels, but smooth a shrunken picture, or whole rows would vanish."""
    if imgui.is_rect_visible(*_corners(box)):
        texture = _texture(pixels, smooth=box[2] < pixels.shape[1] or box[3] < len(pixels))
        imgui.get_window_draw_list().add_image(texture, *_corners(box), (0, 1), (1, 0), tint)


def checkerboard(box: Box) -> None:
    """Draw the checkerboard that shows through transparent pixels."""
    repeats = box[2] / CHECKER_SIDE / 2, box[3] / CHECKER_SIDE / 2
    imgui.get_window_draw_list().add_image(_texture(_CHECKERS), *_corners(box), (0, 0), repeats)


def thumbnail(pixels: np.ndarray, box: Box, pixel_width: float = 1) -> None:
    checkerboard(box)
    View.fitting(box, size_of(pixels), pixel_width=pixel_width).draw(pixels)


def fill(box: Box, colour: int, rounding: float = 0) -> None:
    imgui.get_window_draw_list().add_rect_filled(*_corners(box), colour, rounding)


def outline(box: Box, colour: int, thickness: float = 1) -> None:
    """Draw a border just outside the box, so that its contents are not hidden."""
    left, top, width, height = grown(box, thickness)
    for y in top, top + height - thickness:
        fill((left, y, width, thickness), colour)
    for x in left, left + width - thickness:
        fill((x, box[1], thickness, box[3]), colour)


def line(start: Point, end: Point, colour: int, thickness: float = 1) -> None:
    imgui.get_window_draw_list().add_line(start, end, colour, thickness)


def dot(at: Point, radius: float, colour: int) -> None:
    draw = imgui.get_window_draw_list()
    draw.add_circle_filled(at, radius + 1.5, theme.INSET)
    draw.add_circle_filled(at, radius, colour)


def polygon(points: list[Point], colour: int, filled: int = theme.CLEAR) -> None:
    imgui.get_window_draw_list().add_convex_poly_filled(list(points), filled)
    for start, end in zip(points, [*points[1:], points[0]], strict=True):
        line(start, end, colour)


def write(at: Point, words: str, colour: int = theme.TEXT, align: float = 0) -> None:
    """Draw small text. `align` 0.5 centres it on the point, and 1 ends it there."""
    imgui.push_font(None, theme.SMALL_SIZE)
    left = round(at[0] - align * imgui.calc_text_size(words).x)
    imgui.get_window_draw_list().add_text((left, round(at[1])), colour, words)
    imgui.pop_font()


def tag(at: Point, words: str, colour: int = theme.TEXT) -> None:
    """Draw small text on a dark background, so that it is legible over any art."""
    imgui.push_font(None, theme.SMALL_SIZE)
    size = imgui.calc_text_size(words)
    imgui.pop_font()
    fill((*at, size.x + 6, size.y + 2), theme.colour("000000", 0.7), 2)
    write((at[0] + 3, at[1] + 1), words, colour)


@contextlib.contextmanager
def clipped(box: Box) -> Iterator[None]:
    imgui.push_clip_rect(*_corners(box), True)
    yield
    imgui.pop_clip_rect()
