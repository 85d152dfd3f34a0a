"""Where a sheet's images lie in its picture."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from beamcore.errors import InputError

Pair = tuple[int, int]


class CuttingError(InputError):
    """`key` is the setting, such as "size" or "grid", that does not fit the picture."""

    def __init__(self, key: str, cause: str, file: Path, fix: str) -> None:
        super().__init__(cause, file=file, fix=fix)
        self.key = key


@dataclass(frozen=True)
class Cut:
    """As in Tiled, `margin` comes before the first row and column, and `spacing` between them."""

    size: Pair
    grid: Pair
    margin: int = 0
    spacing: int = 0

    def images(self, frames: np.ndarray) -> np.ndarray:
        """Cut (n, h, w) frames into images, left to right and then down."""
        xs, ys = (
            self.margin + np.arange(count)[:, None] * (side + self.spacing) + np.arange(side)
            for side, count in zip(self.size, self.grid, strict=True)
        )
        cells = frames.take(ys, axis=1).take(xs, axis=3)
        return cells.swapaxes(2, 3).reshape(-1, *self.size[::-1])

    @property
    def end(self) -> Pair:
        """The x and y just past the last image."""
        x, y = (
            self.margin + count * (side + self.spacing) - self.spacing
            for side, count in zip(self.size, self.grid, strict=True)
        )
        return x, y

    def describe_spare(self, extent: Pair) -> str | None:
        """A notice of the pixels past the last image, unless they are just a margin or a gap."""
        usual = (0, self.margin, self.spacing, self.margin + self.spacing)
        spare = [
            f"{length - end} at the {edge}"
            for length, end, edge in zip(extent, self.end, ("right", "bottom"), strict=True)
            if length - end not in usual
        ]
        return f"has spare pixels, which are left out: {' and '.join(spare)}." if spare else None


def plan_cut(
    frames: np.ndarray,
    size: Pair | None,
    grid: Pair | None,
    margin: int | None,
    spacing: int | None,
    path: Path,
) -> Cut:
    """The cut that these settings ask for. None is a setting that was not given."""
    extent = frames.shape[2], frames.shape[1]  # the whole picture's width and height
    for name, pair in (("size", size), ("grid", grid)):
        if pair is not None and min(pair) < 1:
            cause = f"{name} {list(pair)} has a number that is zero or negative"
            raise CuttingError(name, cause, path, "Both must be at least 1.")
    gaps = margin or 0, spacing or 0
    if size is None:
        if grid is not None:
            return Cut(_size_of(grid, extent, *gaps, path), grid, *gaps)
        if any(gaps):
            key = "margin" if margin else "spacing"
            raise CuttingError(key, f"it has a {key} but no size", path, "Add one image's size.")
        return Cut(extent, (1, 1))
    cut = Cut(size, _grid_of(size, extent, *gaps, path), *gaps)
    if grid is not None and tuple(grid) != cut.grid:
        cause = f"size {list(size)} gives a grid of {list(cut.grid)}, but grid is {list(grid)}"
        raise InputError(cause, file=path, fix="Give only one of them.")
    if margin is None and spacing is None:
        right, bottom = cut.end
        spare = np.append(frames[:, bottom:], frames[:, :, right:])
        if spare.size and spare.min() != spare.max():  # not blank, so the size is probably wrong
            raise _not_dividing("size", size, extent, path)
    return cut


def _grid_of(size: Pair, extent: Pair, margin: int, spacing: int, path: Path) -> Pair:
    columns, rows = (
        (length - margin + spacing) // (side + spacing)
        for side, length in zip(size, extent, strict=True)
    )
    if min(columns, rows) < 1:
        within = f" after a margin of {margin}" if margin else ""
        cause = (
            f"size {list(size)} does not fit the picture's {extent[0]}x{extent[1]} pixels{within}"
        )
        raise CuttingError("size", cause, path, "Give one image's width and height.")
    return columns, rows


def _size_of(grid: Pair, extent: Pair, margin: int, spacing: int, path: Path) -> Pair:
    width, height = (
        length - 2 * margin - (count - 1) * spacing
        for count, length in zip(grid, extent, strict=True)
    )
    if min(width, height) > 0 and not (width % grid[0] or height % grid[1]):
        return width // grid[0], height // grid[1]
    if not (margin or spacing):
        raise _not_dividing("grid", grid, extent, path)
    cause = (
        f"grid {list(grid)} does not divide the picture's {extent[0]}x{extent[1]} pixels, "
        f"with a margin of {margin} all round and a spacing of {spacing}"
    )
    raise CuttingError("grid", cause, path, "Give size instead.")


def _not_dividing(name: str, pair: Pair, extent: Pair, path: Path) -> CuttingError:
    axis = 0 if extent[0] % pair[0] else 1
    part, length, side = pair[axis], extent[axis], ("width", "height")[axis]
    divisors = [n for n in range(1, length + 1) if length % n == 0]
    near = " or ".join(map(str, sorted(sorted(divisors, key=lambda n: abs(n - part))[:3])))
    gaps = "If the images have gaps, give margin and spacing (0 leaves out the spare pixels)."
    return CuttingError(
        name,
        f"{name} {list(pair)} does not divide the picture's {extent[0]}x{extent[1]} pixels",
        path,
        f"A {side} of {length} divides by {near}, not {part}. {gaps}",
    )
