"""Pictures as arrays of 0xRRGGBB, and the few tools that all the art is drawn with."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from textwrap import dedent

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

Picture = np.ndarray  # int32 rows of 0xRRGGBB, or CLEAR
Mask = np.ndarray
Point = tuple[float, float]
Ramp = Sequence[int]  # dark to light
Files = dict[str, Picture | str | bytes]

CLEAR = -1
BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16
LIGHT = (-0.5, -0.62, 0.6)  # from the top left, and in front


def blank(width: int, height: int, colour: int = CLEAR) -> Picture:
    return np.full((height, width), colour, np.int32)


def grid(rows: str, key: Mapping[str, int]) -> Picture:
    """A picture typed as text, one letter a pixel. Dots are clear."""
    lines = dedent(rows).strip("\n").splitlines()
    width, colours = max(map(len, lines)), {".": CLEAR, **key}
    return np.array([[colours[c] for c in line.ljust(width, ".")] for line in lines], np.int32)


def mirrored(picture: Picture) -> Picture:
    return picture[:, ::-1]


def stamp(picture: Picture, part: Picture, x: int, y: int, wrap: bool = False) -> Picture:
    """Draw `part` onto `picture`. With `wrap`, what leaves at one side comes in at the other."""
    height, width = picture.shape
    rows, columns = np.nonzero(part != CLEAR)
    ys, xs = rows + y, (columns + x) % width if wrap else columns + x
    inside = (ys >= 0) & (ys < height) & (xs >= 0) & (xs < width)
    picture[ys[inside], xs[inside]] = part[rows[inside], columns[inside]]
    return picture


def shifted(mask: Mask, dx: int, dy: int) -> Mask:
    return stamp(np.zeros(mask.shape, np.int32), mask.astype(np.int32), dx, dy) > 0


def grown(mask: Mask) -> Mask:
    wide = np.pad(mask, 1)
    return mask | wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]


def outlined(picture: Picture, colour: int) -> Picture:
    return np.where(grown(picture != CLEAR) & (picture == CLEAR), colour, picture)


def recoloured(picture: Picture, swaps: Mapping[int, int]) -> Picture:
    result = picture.copy()
    for old, new in swaps.items():
        result[picture == old] = new
    return result


def sheet(images: Sequence[Picture], columns: int | None = None) -> Picture:
    """Images of one size, left to right and then down."""
    columns = columns or len(images)
    cells = [*images, *[np.full_like(images[0], CLEAR)] * (-len(images) % columns)]
    return np.vstack([np.hstack(cells[n : n + columns]) for n in range(0, len(cells), columns)])


# Shapes, as masks of a picture


def places(picture: Picture) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each pixel's middle."""
    y, x = np.indices(picture.shape) + 0.5
    return x, y


def ellipse(picture: Picture, middle: Point, rx: float, ry: float | None = None) -> Mask:
    x, y = places(picture)
    return ((x - middle[0]) / rx) ** 2 + ((y - middle[1]) / (ry or rx)) ** 2 <= 1


def polygon(picture: Picture, corners: Sequence[Point]) -> Mask:
    x, y = places(picture)
    inside = np.zeros(picture.shape, bool)
    for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]):
        if y0 != y1:
            inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside


def stroke(picture: Picture, points: Sequence[Point], radius: float, end: float = 0) -> Mask:
    """A line through the points with round ends. Its radius tapers to `end`, if that is given."""
    x, y = places(picture)
    radii = np.linspace(radius, end or radius, len(points))
    inside = np.zeros(picture.shape, bool)
    for ((x0, y0), (x1, y1)), (r0, r1) in zip(pairwise(points), pairwise(radii), strict=True):
        dx, dy = x1 - x0, y1 - y0
        along = np.clip(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1), 0, 1)
        away = (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2
        inside |= away <= (r0 + along * (r1 - r0)) ** 2
    return inside


# Shading


def toned(ramp: Ramp, light: np.ndarray, dither: float = 0) -> Picture:
    """Light from 0 to 1 as a ramp's colours. `dither` is how much of each band is mixed."""
    rows, columns = np.indices(light.shape)
    level = light * len(ramp) + dither * (BAYER[rows % 4, columns % 4] - 0.5)
    return np.array(ramp, np.int32)[np.clip(np.round(level, 6), 0, len(ramp) - 1).astype(int)]


def roundness(picture: Picture, middle: Point, rx: float, ry: float | None = None) -> np.ndarray:
    """The light on a ball, from 0 to 1."""
    x, y = places(picture)
    u, v = (x - middle[0]) / rx, (y - middle[1]) / (ry or rx)
    front = np.sqrt(np.clip(1 - u * u - v * v, 0, 1))
    return np.clip((u * LIGHT[0] + v * LIGHT[1] + front * LIGHT[2] + 0.45) / 1.5, 0, 1)


def paint(picture: Picture, mask: Mask, colours: ArrayLike) -> None:
    np.copyto(picture, colours, where=mask)


def ball(
    picture: Picture, ramp: Ramp, middle: Point, rx: float, ry: float = 0, dither: float = 0
) -> None:
    light = roundness(picture, middle, rx, ry)
    paint(picture, ellipse(picture, middle, rx, ry), toned(ramp, light, dither))


def bevel(picture: Picture, mask: Mask, ramp: Ramp, depth: int = 1) -> None:
    """Fill a shape with a ramp of three: lit along its top and left, in shade opposite."""
    picture[mask] = ramp[1]
    picture[mask & ~shifted(mask, 0, 1)] = ramp[2]
    picture[mask & ~shifted(mask, -depth, -depth)] = ramp[0]


# Random numbers, which are the same on every computer


def chance(seed: int, *shape: int) -> np.ndarray:
    """Numbers from 0 to 1. NumPy promises that this older generator never changes."""
    return np.random.RandomState(seed).random_sample(shape)


def noise(width: int, height: int, across: int, down: int, seed: int) -> np.ndarray:
    """Smooth bumps from 0 to 1, so many `across` and `down`. It repeats without a seam."""

    def weights(size: int, knots: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        knot, part = np.divmod(np.arange(size) * knots, size)
        t = part / size
        return knot, (knot + 1) % knots, t * t * (3 - 2 * t)

    values = chance(seed, down, across)
    left, right, u = weights(width, across)
    top, bottom, v = weights(height, down)
    rows = values[:, left] * (1 - u) + values[:, right] * u
    return rows[top] * (1 - v[:, None]) + rows[bottom] * v[:, None]


def to_image(picture: Picture) -> Image.Image:
    """An indexed image, whose index 0 is transparent."""
    colours = np.union1d(picture, [CLEAR])
    image = Image.fromarray(np.searchsorted(colours, picture).astype(np.uint8))
    colours[0] = 0xFF00FF
    image.putpalette(b"".join(int(colour).to_bytes(3) for colour in colours))
    image.info["transparency"] = 0
    return image
