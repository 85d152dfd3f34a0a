"""The shapes of map objects, and of tiles' collision areas."""

from typing import NamedTuple

import numpy as np

_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32)
_QUARTER = np.exp(0.5j * np.pi * np.arange(9) / 8)


class Shape(NamedTuple):
    """A shape as Tiled stores it: rotated clockwise about (x, y), the origin of `points`."""

    kind: str = "rectangle"  # or ellipse, capsule, point, polygon, polyline or text
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0  # degrees
    points: tuple[tuple[float, float], ...] = ()

    def outline(self) -> np.ndarray:
        """The unrotated corners as complex numbers, from (x, y); none if the shape has no area."""
        width, height = self.width, self.height
        if self.kind == "polygon":
            return np.array([complex(*point) for point in self.points])
        if self.kind == "ellipse":
            return (_CIRCLE.real + 1) * width / 2 + (_CIRCLE.imag + 1) * height * 0.5j
        if self.kind == "capsule":
            radius = min(width, height) / 2
            right, bottom = width - radius, height - radius
            centres = (right, bottom), (radius, bottom), (radius, radius), (right, radius)
            arcs = [complex(*at) + radius * _QUARTER * 1j**n for n, at in enumerate(centres)]
            return np.concatenate(arcs)
        if self.kind in ("rectangle", "text") and width and height:
            return np.array([0, width, complex(width, height), height * 1j])
        return np.array([], complex)

    def corners(self) -> np.ndarray:
        """As `outline`, but with a polyline's points too."""
        if self.kind == "polyline":
            return np.array([complex(*point) for point in self.points], complex)
        return self.outline()

    def placed(self) -> np.ndarray:
        """The corners, turned and moved to where the shape is."""
        turn = np.round(np.exp(1j * np.radians(self.rotation)), 12)
        return complex(self.x, self.y) + self.corners() * turn


def rasterise(points: np.ndarray, window: tuple[int, int, int, int], line: bool) -> np.ndarray:
    """The pixels of a window whose middle is inside a polygon, or else just below a `line`."""
    left, top, width, height = window
    xs, ys = np.arange(width) + left + 0.5, np.arange(height)[:, None] + top + 0.5
    mask = np.zeros((height, width), bool)
    ends = points[1:] if line else np.roll(points, -1)
    for start, end in zip(points, ends, strict=False):
        if start.real != end.real:
            slope = (end.imag - start.imag) / (end.real - start.real)
            below = ys - (start.imag + (xs - start.real) * slope)
            crossed = ((start.real > xs) != (end.real > xs)) & (below >= 0)
            mask = mask | (crossed & (below < 1)) if line else mask ^ crossed
    return mask
