"""Where a processor's time went, as the reports show it. Times are in cycles."""

from typing import NamedTuple

import numpy as np

WAITING = ("halted", "polling")


class Share(NamedTuple):
    """A function, a BIOS call, a DMA or a way of waiting: its time in a frame."""

    name: str
    activity: str
    mean: float
    worst: int
    worst_frame: int

    @property
    def waiting(self) -> bool:
        return self.activity in WAITING


class TimelineRow(NamedTuple):
    """`cover` is how much of each column's time it had, from 0 to 1."""

    name: str
    activity: str
    cycles: int
    cover: np.ndarray


class Timeline(NamedTuple):
    """Some frames in a row. Each begins with V-blank, which is the fraction `vblank` of it."""

    first_frame: int
    frames: int
    vblank: float
    rows: list[TimelineRow]


class CpuProfile(NamedTuple):
    """`busy` has each frame's time, less waiting. `timeline` shows the longest update."""

    frame_cycles: int
    busy: list[int]
    shares: list[Share]
    timeline: Timeline | None
