"""The commands' shared state: RAM, labels, the kernels' record, and a command's time and writes."""

import functools
import struct
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from beamcore.jit import machine_code
from cpcsim import layout
from cpcsim.eightbp import faults
from cpcsim.eightbp.kernels import jobs, painting
from cpcsim.eightbp.kernels.segments import MAX_LINES
from cpcsim.eightbp.kernels.state import LABELS, LETTER, QUIRKS, UNDEFINED, new_state, word_index
from cpcsim.eightbp.kernels.strokes import MIRRORED, MIXED, STROKE_FIELDS
from cpcsim.eightbp.reports import DrawnSprite
from cpcsim.eightbp.versions import Version
from cpcsim.hardware import FRAME_CYCLES, LINE_CYCLES
from cpcsim.layout import SPRITE_BYTES, SPRITE_TABLE, SPRITE_TABLE_END, SPRITES
from cpcsim.video import crtc
from cpcsim.work_clock import WorkClock

#: Each sprite's address in the table.
ENTRIES = range(SPRITE_TABLE, SPRITE_TABLE_END, SPRITE_BYTES)
WORD = struct.Struct("<H")
POSITION = struct.Struct("<HH")  # y and x, to write

_FLYBACK_CYCLES = crtc.V_SYNC_LINES * LINE_CYCLES
_STROKES, _AREA, _DRAWN, _CULPRIT = map(word_index, ("strokes", "area", "drawn_count", "culprit"))


@functools.cache
def _run_job() -> Callable[..., tuple[float, int, tuple[int, int]]]:
    ram, strokes = np.zeros(1, np.uint8), np.zeros((1, STROKE_FIELDS))
    return machine_code(jobs.run, new_state(), ram, strokes, 0.0, 0, 0, 0, 0, 0)


@functools.cache
def _paint_strokes() -> Callable[..., int]:
    return compiled_painter(painting.paint, np.zeros((1, STROKE_FIELDS)), 0)


def compiled_painter(painter: Callable[..., int], *examples: object) -> Callable[..., int]:
    """A kernel for `Context.paint`, whose own arguments are typed like `examples`."""
    rows = np.zeros((1, 4), np.int64)
    return machine_code(painter, np.zeros(1, np.uint8), rows, 0, rows, 0.0, *examples)


def entry_of(sprite: int) -> int:
    """As on the CPC, a number past 31 reaches the memory after the table."""
    return SPRITE_TABLE + SPRITE_BYTES * (sprite & 0xFF)


class Context:
    def __init__(self, clock: WorkClock, version: Version) -> None:
        self.clock = clock
        self.version = version
        self.ram = clock.machine.ram.data
        self._ram_array = clock.machine.ram
        self.use_labels({})
        #: The microseconds that the running command has taken so far.
        self.elapsed: float = 0
        #: What the command has printed, or None if there is no observer.
        self.drawn: list[DrawnSprite] | None = None
        self._rows: np.ndarray | None = None
        self._buffer = np.empty((0, 4), np.int64)
        self._strokes = np.empty((0, STROKE_FIELDS))

    # The project's data

    def use_labels(self, labels: Mapping[str, int]) -> None:
        data_area = layout.OLD_DATA_AREA if self.version.has_old_data_area else layout.DATA_AREA
        self.labels = {"_SEQUENCES_LIST": data_area, **labels}
        flipped = self._between("_BEGIN_FLIP_IMAGES", "_END_FLIP_IMAGES")
        backgrounds = self._between("_BEGIN_BG_IMAGES", "_END_BG_IMAGES")
        zooms = self._between("_BEGIN_3D_ZOOM_IMAGES", "_END_3D_ZOOM_IMAGES")
        self.segments = self._between("_BEGIN_3D_SEGMENTS", "_END_3D_SEGMENTS")
        if "_3D_SEGMENTS" in labels:  # the labels of V32, where segments come last
            zooms = self._between("_3D_ZOOM_IMAGES", "_3D_ZOOM_IMAGES_END")
            self.segments = range(labels["_3D_SEGMENTS"], layout.DATA_AREA_END)
        self._start_kernels(
            flipped=flipped, backgrounds=backgrounds, zooms=zooms, segments=self.segments
        )

    def _start_kernels(self, **images: range) -> None:
        #: The kernels' record. The units put their settings in it.
        self.state = state = new_state()
        self._words = state.view(np.int64).data
        state["labels"] = [self.labels.get(name, UNDEFINED) for name in LABELS]
        for kind, addresses in images.items():
            state[kind] = addresses.start, addresses.stop
        for quirk in QUIRKS:
            state[quirk] = getattr(self.version, quirk)

    def _between(self, first: str, last: str) -> range:
        return (
            range(self.labels[first], self.labels.get(last, 0))
            if first in self.labels
            else range(0)
        )

    def label(self, name: str) -> int:
        if name not in self.labels:
            raise faults.missing_label(name)
        return self.labels[name]

    def word(self, address: int) -> int:
        return self.ram[address & 0xFFFF] | self.ram[(address + 1) & 0xFFFF] << 8

    def set_word(self, address: int, value: int) -> None:
        self.ram[address & 0xFFFF] = value & 0xFF
        self.ram[(address + 1) & 0xFFFF] = value >> 8 & 0xFF

    def listed_image(self, number: int) -> int:
        """The address of the image that IMAGE_LIST gives a number below 256."""
        return self.run(jobs.LISTED_IMAGE, number)[0]

    # The kernels

    def run(self, job: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> tuple[int, int]:
        """Do one of `jobs`, count its time, and return its results. Use `print` if it prints."""
        self.elapsed, fault, results = _run_job()(
            self.state, self._ram_array, self._strokes, self.elapsed, job, a, b, c, d
        )
        if fault:
            raise faults.error_for(fault, self._words[_CULPRIT], self.ram)
        return results

    def print(self, job: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0) -> None:
        """Do a job that makes strokes, for `finish` to paint."""
        needed = self._words[_STROKES] + SPRITES * (MAX_LINES if self.segments else 1)
        if needed > len(self._strokes):
            self._strokes = np.resize(self._strokes, (needed + needed // 4, STROKE_FIELDS))
        self.run(job, a, b, c, d)
        if self.drawn is not None:
            self.drawn += map(self._report, self.state["drawn"][0, : self._words[_DRAWN]].tolist())

    def _report(self, row: list[float]) -> DrawnSprite:
        sprite, image, x, y, width, lines, rule = map(int, row[:-2])
        start, end = (self.clock.now() + self.cycles(time) for time in row[-2:])
        flags = bool(rule & MIRRORED), bool(rule & MIXED)
        owner = None if sprite == LETTER else sprite
        return DrawnSprite(owner, image, x, y, width, lines, *flags, start, end)

    # Time and writes

    def begin(self, watched: bool) -> None:
        self.drawn = [] if watched else None
        self.elapsed = self._words[_STROKES] = self._words[_AREA] = 0
        self._rows = None

    def finish(self) -> None:
        """Queue the command's writes, and move the clock's time to its end."""
        if count := self._words[_STROKES]:
            self.paint(_paint_strokes(), self._words[_AREA], self._strokes, count)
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
        clock = self.clock
        queued, now = clock.machine.pending_writes(), clock.now()
        count = painter(self._ram_array, queued, now, self._buffer, clock.pace, *arguments)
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
