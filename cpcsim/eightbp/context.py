"""The commands' shared state: RAM, labels, and the running command's time and writes."""

import struct
from collections.abc import Callable, Mapping
from itertools import compress
from typing import Any

import numpy as np

from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.eightbp import costs, painting
from cpcsim.eightbp.reports import DrawnSprite
from cpcsim.eightbp.versions import Version
from cpcsim.hardware import FRAME_CYCLES, LINE_CYCLES
from cpcsim.layout import IMAGE, SPRITE_BYTES, SPRITE_TABLE, SPRITE_TABLE_END
from cpcsim.video import crtc
from cpcsim.work_clock import WorkClock

#: Each sprite's address in the table.
ENTRIES = tuple(range(SPRITE_TABLE, SPRITE_TABLE_END, SPRITE_BYTES))
WORD = struct.Struct("<H")
POSITION = struct.Struct("<HH")  # y and x, to write
#: An entry's status, y, x and image.
APPEARANCE = struct.Struct("<Bhh4xH")

_FLYBACK_CYCLES = crtc.V_SYNC_LINES * LINE_CYCLES
#: For each flag, a table that leaves only it in a status.
_ONLY = {1 << bit: bytes(status & 1 << bit for status in range(256)) for bit in range(8)}


def entry_of(sprite: int) -> int:
    """As on the CPC, a number past 31 reaches the memory after the table."""
    return SPRITE_TABLE + SPRITE_BYTES * (sprite & 0xFF)


def sprite_at(entry: int) -> int:
    return (entry - SPRITE_TABLE) // SPRITE_BYTES


class Context:
    def __init__(self, clock: WorkClock, version: Version) -> None:
        self.clock = clock
        self.version = version
        self.ram = clock.machine.ram.data
        self._statuses = clock.machine.ram[SPRITE_TABLE:SPRITE_TABLE_END:SPRITE_BYTES]
        self.use_labels({})
        #: The microseconds that the running command has taken so far.
        self.elapsed: float = 0
        #: What the command has to paint: each stroke, packed, and how many bytes they cover.
        self.strokes: list[bytes] = []
        self.area = 0
        #: What the command has printed, or None if there is no observer.
        self.drawn: list[DrawnSprite] | None = None
        self._rows: np.ndarray | None = None
        self._buffer = np.empty((0, 4), np.int64)

    # The project's data

    def use_labels(self, labels: Mapping[str, int]) -> None:
        data_area = layout.OLD_DATA_AREA if self.version.has_old_data_area else layout.DATA_AREA
        self.labels = {"_SEQUENCES_LIST": data_area, **labels}
        self.flipped = self._between("_BEGIN_FLIP_IMAGES", "_END_FLIP_IMAGES")
        self.backgrounds = self._between("_BEGIN_BG_IMAGES", "_END_BG_IMAGES")
        self.zooms = self._between("_BEGIN_3D_ZOOM_IMAGES", "_END_3D_ZOOM_IMAGES")
        self.segments = self._between("_BEGIN_3D_SEGMENTS", "_END_3D_SEGMENTS")
        if "_3D_SEGMENTS" in labels:  # the labels of V32, where segments come last
            self.zooms = self._between("_3D_ZOOM_IMAGES", "_3D_ZOOM_IMAGES_END")
            self.segments = range(labels["_3D_SEGMENTS"], layout.DATA_AREA_END)

    def _between(self, first: str, last: str) -> range:
        return (
            range(self.labels[first], self.labels.get(last, 0))
            if first in self.labels
            else range(0)
        )

    def label(self, name: str) -> int:
        try:
            return self.labels[name]
        except KeyError:
            raise InputError(
                f"it needs the label {name}, which the project's data does not define",
                fix="Add the label, or name the project's make_graficos file.",
            ) from None

    def flagged(self, flag: int) -> list[int]:
        """The entries of the sprites whose status has a flag, lowest first."""
        return list(compress(ENTRIES, self._statuses.tobytes().translate(_ONLY[flag])))

    def word(self, address: int) -> int:
        return self.ram[address & 0xFFFF] | self.ram[(address + 1) & 0xFFFF] << 8

    def set_word(self, address: int, value: int) -> None:
        self.ram[address & 0xFFFF] = value & 0xFF
        self.ram[(address + 1) & 0xFFFF] = value >> 8 & 0xFF

    def listed_image(self, number: int) -> int:
        """The address of the image that IMAGE_LIST gives a number below 256."""
        place = number - layout.FIRST_LISTED_IMAGE
        if place < 0 and "IMAGE_LIST" not in self.labels:
            return number
        return self.word(self.label("IMAGE_LIST") + 2 * (place & 0xFF))

    def resolve_image(self, entry: int, number: int) -> int:
        """Replace an image's number by its address in a sprite's entry."""
        self.elapsed += costs.IMAGE_LOOKUP
        address = self.listed_image(number)
        WORD.pack_into(self.ram, entry + IMAGE, address)
        return address

    def picture(self, image: int) -> tuple[int, int]:
        """Follow background and flip entries to the pixels. Gives their address and rule."""
        rule = 0
        if image in self.backgrounds:
            image, rule = self.word(image), painting.BACKGROUND
        if image in self.flipped:
            return self.word(image), rule | painting.MIRRORED
        return image, rule

    # Time and writes

    def begin(self, watched: bool) -> None:
        self.drawn = [] if watched else None
        self.elapsed = self.area = 0
        self.strokes.clear()
        self._rows = None

    def finish(self) -> None:
        """Queue the command's writes, and move the clock's time to its end."""
        if self.strokes:
            strokes = np.frombuffer(b"".join(self.strokes))
            self.paint(painting.paint, self.area, strokes)
        if self._rows is None:
            self.clock.spend(0 if self.clock.instant else self.elapsed)
        else:
            self.clock.queue(self._rows, self.cycles(self.elapsed))

    def cycles(self, microseconds: float) -> int:
        return int(microseconds * self.clock.pace + 0.5)

    def paint(self, painter: Callable[..., int], max_writes: int, *arguments: Any) -> None:
        """Run a painting kernel of at most `max_writes` writes, after the queued writes."""
        if max_writes > len(self._buffer):
            self._buffer = np.empty((max_writes, 4), np.int64)
        clock, machine = self.clock, self.clock.machine
        queued, now = machine.pending_writes(), clock.now()
        count = painter(machine.ram, queued, now, self._buffer, clock.pace, *arguments)
        self._rows = self._buffer[:count]

    def send(self, writes: list[tuple[float, int, int, int]]) -> None:
        """Set the command's writes: (microsecond, port or address, value, kind)."""
        rows = [(self.cycles(time), *rest) for time, *rest in writes]
        self._rows = np.array(rows, np.int64).reshape(-1, 4)

    def wait_for_flyback(self) -> None:
        """Wait until the vertical sync is on, assuming frames of the standard length."""
        clock, machine = self.clock, self.clock.machine
        if clock.pace:
            now = clock.now() + self.cycles(self.elapsed)
            since = (now - machine.cycle - machine.cycles_to_frame) % FRAME_CYCLES
            if since >= _FLYBACK_CYCLES:
                self.elapsed += (FRAME_CYCLES - since) / clock.pace


class Cell:
    """A variable given by its address, as a program that does not use `@` may."""

    def __init__(self, ctx: Context, address: int) -> None:
        self._ctx, self._address = ctx, address

    @property
    def value(self) -> int:
        return self._ctx.word(self._address)

    @value.setter
    def value(self, value: int) -> None:
        self._ctx.set_word(self._address, value)
