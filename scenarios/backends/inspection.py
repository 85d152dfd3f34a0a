"""What the studio asks of a machine, in terms that suit any: tables, pictures and colours."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scenarios.backends.base import Backend
from scenarios.world.art import Colour

Box = tuple[float, float, float, float]  # left, top, width, height


class Row(NamedTuple):
    cells: tuple[str, ...]
    #: Names and values that show when the pointer is on the row.
    details: Sequence[tuple[str, str]] = ()
    #: RGBA pictures, shown after the cells.
    pictures: Sequence[np.ndarray] = ()
    #: The box to highlight on the monitor.
    box: Box | None = None
    #: "idle" dims a row that has no effect now, and "current" highlights a row.
    tone: str = ""


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[Row]


class Swatches(NamedTuple):
    """Colours, each with its description."""

    title: str
    colours: list[tuple[Colour, str]]
    across: int


class Chart(NamedTuple):
    """An RGBA picture of some memory. `describe` gives the tooltip for the point (x, y)."""

    title: str
    pixels: np.ndarray
    describe: Callable[[int, int], str]
    #: The parts that are on the screen.
    frames: Sequence[Box] = ()


Section = Table | Swatches | Chart | str


class Page(NamedTuple):
    tip: str
    sections: Callable[[], list[Section]]


class Origin(NamedTuple):
    """Where a pixel came from: a headline, and then names and values."""

    at: tuple[int, int]
    headline: str
    facts: list[tuple[str, str]]


class ConvertedArt(NamedTuple):
    """Art as a machine shows it: RGBA images, (n, height, width, 4), and what they cost."""

    images: np.ndarray
    size: int  # in bytes
    note: str


class Inspector(ABC):
    """A read-only view of a machine. Points are in the backend's `monitor_size`."""

    #: The line at which a frame's time begins.
    first_line: int
    #: Where the screen's top left is on the monitor, and the width of its pixels there.
    corner: tuple[int, int] = (0, 0)
    pixel_width: float = 1

    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    @abstractmethod
    def pages(self) -> dict[str, Page]:
        """The machine's inspectors, by name."""

    @abstractmethod
    def beam_at(self, x: float, y: float) -> tuple[int, int]:
        """The line and the cycle at which the beam has just drawn a point."""

    @abstractmethod
    def beam_point(self, line: int, cycle: int) -> tuple[float, float]:
        """The point that the beam is on, which in a blank is off the monitor."""

    @abstractmethod
    def explain(self, x: float, y: float) -> Origin:
        """What made a point. The machine must be at the position that `beam_at` gives."""

    @abstractmethod
    def fit_sheet(self, name: str) -> ConvertedArt:
        """One of the scenario's sheets, converted as for drawing."""

    @abstractmethod
    def fit_layer(self) -> ConvertedArt:
        """The screen of a scenario that has one layer."""

    def on_monitor(self, box: Box) -> Box:
        """Convert a box from screen pixels to monitor pixels."""
        (left, top), pixel_width = self.corner, self.pixel_width
        return left + box[0] * pixel_width, top + box[1], box[2] * pixel_width, box[3]


def rgba(colours: np.ndarray, opaque: np.ndarray | bool = True) -> np.ndarray:
    """RGB pixels with an alpha channel. Transparent ones are black, so that they tint no edge."""
    drawn = np.broadcast_to(opaque, colours.shape[:-1])[..., None]
    return np.concatenate([colours * drawn, drawn * np.uint8(255)], axis=-1, dtype=np.uint8)


def tiled(images: np.ndarray, across: int) -> np.ndarray:
    """Images of one size as one picture, left to right and then down."""
    count, height, width, *channels = images.shape
    padded = np.pad(images, [(0, -count % across)] + [(0, 0)] * (images.ndim - 1))
    grid = padded.reshape(-1, across, height, width, *channels).swapaxes(1, 2)
    return grid.reshape(-1, across * width, *channels)
