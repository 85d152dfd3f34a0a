"""Where cells lie, for Tiled's orthogonal, isometric and staggered maps. Not hexagonal ones.

Pixels here are the grid's own: they do not move when the map is resized. A staggered grid is an
isometric one whose cells have other names, so both work in steps along the diamond's two axes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import floor

from beamcore.errors import InputError, did_you_mean

Cell = tuple[int, int]
Point = tuple[int, int]
Rect = tuple[int, int, int, int]  # left, top, width, height

CHOICES = {
    "orientation": ("isometric", "orthogonal", "staggered"),
    "stagger_axis": ("x", "y"),
    "stagger_index": ("odd", "even"),
    "render_order": ("right-down", "right-up", "left-down", "left-up"),
}


@dataclass(frozen=True)
class Grid:
    """Cells of `width` x `height` pixels."""

    orientation: str
    width: int
    height: int
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    render_order: str = "right-down"

    def __post_init__(self) -> None:
        if self.orientation in ("hexagonal", "oblique"):
            fix = "Make it orthogonal, isometric or staggered."
            raise InputError(f"{self.orientation} maps are not supported", fix=fix)
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                cause = f'a map\'s {name.replace("_", " ")} cannot be "{value}"'
                raise InputError(cause, fix=did_you_mean(value, choices))
        least = 1 if self.orientation == "orthogonal" else 4
        if min(self.width, self.height) < least:
            cause = f"the tile size is {self.width}x{self.height}"
            raise InputError(cause, fix=f"Both must be at least {least}.")
        if self.orientation == "staggered":  # Tiled rounds these down to even numbers
            object.__setattr__(self, "width", self.width & ~1)
            object.__setattr__(self, "height", self.height & ~1)

    def to_axes(self, cell: Cell) -> Cell:
        """The cell in coordinates where a step of one crosses an edge."""
        if self.orientation != "staggered":
            return cell
        x, y = cell
        even = self.stagger_index == "even"
        if self.stagger_axis == "y":
            u, v = 2 * x + ((y & 1) ^ even) - even, y
        else:
            u, v = x, 2 * y + ((x & 1) ^ even) - even
        return (v + u) // 2, (v - u) // 2

    def from_axes(self, axes: Cell) -> Cell:
        """The inverse of `to_axes`."""
        if self.orientation != "staggered":
            return axes
        u, v = axes[0] - axes[1], axes[0] + axes[1]
        even = self.stagger_index == "even"
        return ((u + even) // 2, v) if self.stagger_axis == "y" else (u, (v + even) // 2)

    def corner(self, cell: Cell) -> Point:
        """The top left of the box around a cell."""
        a, b = self.to_axes(cell)
        if self.orientation == "orthogonal":
            return a * self.width, b * self.height
        dx, dy = self._shift()
        return (a - b) * self.width // 2 + dx, ((a + b) * self.height + 1) // 2 + dy

    def centre(self, cell: Cell) -> Point:
        """The middle of a cell."""
        left, top = self.corner(cell)
        return left + self.width // 2, top + self.height // 2

    def cell_at(self, x: float, y: float) -> Cell:
        """The cell that holds the middle of this pixel."""
        if self.orientation == "orthogonal":
            return floor(x) // self.width, floor(y) // self.height
        dx, dy = self._shift()
        across = (2 * (floor(x) - dx) + 1 - self.width) * self.height
        down = (2 * (floor(y) - dy) + 1) * self.width
        whole = 2 * self.width * self.height
        return self.from_axes(((down + across) // whole, (down - across) // whole))

    def corners_in(
        self, left: int, top: int, right: int, bottom: int
    ) -> Iterator[tuple[int, int, int, int]]:
        """(x, y, left, top) of the cells whose corner is within these edges, in drawing order."""
        w, h = self.width, self.height
        if self.orientation == "orthogonal":
            columns = range(-(-left // w), right // w + 1)
            rows = range(-(-top // h), bottom // h + 1)
            if self.render_order.startswith("left"):
                columns = columns[::-1]
            for y in rows[::-1] if self.render_order.endswith("up") else rows:
                for x in columns:
                    yield x, y, x * w, y * h
            return
        dx, dy = self._shift()
        first, last = -(-2 * (left - dx) // w), (2 * (right - dx) + 1) // w
        staggered = self.orientation == "staggered"
        for v in range(-((1 - 2 * (top - dy)) // h), 2 * (bottom - dy) // h + 1):
            row = (v * h + 1) // 2 + dy
            for u in range(first + ((first ^ v) & 1), last + 1, 2):
                x, y = (v + u) >> 1, (v - u) >> 1
                if staggered:
                    x, y = self.from_axes((x, y))
                yield x, y, u * w // 2 + dx, row

    def extent(self, cells: Rect) -> Rect:
        """The pixels that Tiled gives to a rectangle of cells."""
        x, y, columns, rows = cells
        w, h = self.width, self.height
        if self.orientation == "orthogonal":
            return x * w, y * h, columns * w, rows * h
        if self.orientation == "isometric":
            side = columns + rows
            return self.corner((x, y + rows - 1))[0], (x + y) * h // 2, side * w // 2, side * h // 2
        if self.stagger_axis == "y":
            return x * w, y * h // 2, columns * w + (rows > 1) * w // 2, (rows + 1) * h // 2
        return x * w // 2, y * h, (columns + 1) * w // 2, rows * h + (columns > 1) * h // 2

    def _shift(self) -> Point:
        if self.orientation != "staggered" or self.stagger_index == "odd":
            return 0, 0
        return (self.width // 2, 0) if self.stagger_axis == "y" else (0, self.height // 2)


def around(rects: Iterable[Rect | None]) -> Rect:
    """The smallest rectangle that holds all of these."""
    boxes = [rect for rect in rects if rect] or [(0, 0, 0, 0)]
    left, top = (min(box[axis] for box in boxes) for axis in (0, 1))
    right, bottom = (max(box[axis] + box[axis + 2] for box in boxes) for axis in (0, 1))
    return left, top, right - left, bottom - top
