"""Finds a game's updates: the stretches of work between its waits. A late one outlasts a frame."""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from gbasim.clock import CYCLES_PER_FRAME
from gbasim.system import events
from gbasim.system.state import EEPROM_REGION, REGION_SHIFT, SAVE_REGION
from scenarios.backends.gba.rom_budget.frame import TracedFrame
from scenarios.backends.gba.rom_budget.profiler import Profiler, Spans, is_waiting

LOAD_BYTES = 2048  # a load writes this much more video memory than twice the update before it
TIMELINE_FRAMES = 4
KEPT_SHARES = 8


class Update(NamedTuple):
    """`frame` is the one in which it began. A `load` sets up, changes scene or saves."""

    frame: int
    cycles: int
    shares: Counter[str]
    load: bool


class Updates:
    """Keeps each frame's longest update, and the frames of the longest that is no load."""

    def __init__(self, profiler: Profiler) -> None:
        self._profiler = profiler
        self.all: list[Update] = []
        self.longest: Update | None = None
        self.longest_frames: list[Spans] = []
        self._frames: list[Spans] = []
        self._recent_bytes: deque[int] = deque([0], maxlen=4)
        self._begin(0)

    def restart(self) -> None:
        """Forget the updates so far, and take the one in progress as the start-up."""
        self.all.clear()
        self.longest = None

    def add(self, frame: TracedFrame, spans: Spans) -> None:
        if len(self._frames) < TIMELINE_FRAMES:
            self._frames.append(spans)
        waits = np.flatnonzero(is_waiting(spans.tasks))
        if not len(waits):
            self._extend(frame, spans)
            return
        self._extend(frame, spans.cut(0, waits[0]))
        work = spans.starts[waits[1:]] - spans.starts[waits[:-1]] - spans.cycles[waits[:-1]]
        if self.all and len(work) and work.max() > self._shares.total():
            longest = int(work.argmax())
            self._begin(frame.number)
            self._frames = [spans]
            self._extend(frame, spans.cut(waits[longest] + 1, waits[longest + 1]))
        self.close()
        self._begin(frame.number)
        self._frames = [spans]
        self._extend(frame, spans.cut(waits[-1] + 1, len(spans.tasks)))

    def close(self, *, waited: bool = True) -> None:
        """End the update in progress. The first is the game's start-up, if the game ever waits."""
        bulk = self._video_bytes > 2 * max(self._recent_bytes) + LOAD_BYTES
        load = (not self.all or bulk or self._saves) and waited
        shares = Counter(dict(self._shares.most_common(KEPT_SHARES)))
        update = Update(self._first_frame, self._shares.total(), shares, load)
        self._recent_bytes.append(self._video_bytes if self.all else 0)
        self.all.append(update)
        if not load and (not self.longest or update.cycles > self.longest.cycles):
            self.longest, self.longest_frames = update, self._frames

    @property
    def overdue(self) -> bool:
        """Whether the update in progress is already late."""
        return self._shares.total() > CYCLES_PER_FRAME

    def _begin(self, frame: int) -> None:
        self._first_frame, self._video_bytes = frame, 0
        self._shares: Counter[str] = Counter()
        self._saves = False

    def _extend(self, frame: TracedFrame, spans: Spans) -> None:
        if not len(spans.tasks):
            return
        self._shares += self._profiler.by_label(spans)
        times = spans.starts[0], spans.starts[-1] + spans.cycles[-1]
        first, end = np.searchsorted(frame.log["cycle"], times)
        rows = frame.video_writes[slice(*np.searchsorted(frame.video_writes, (first, end)))]
        self._video_bytes += int(frame.log["size"][rows].sum())
        log = frame.log[first:end]
        regions = log["address"][log["kind"] == events.WRITE] >> REGION_SHIFT
        self._saves |= bool(((regions == EEPROM_REGION) | (regions == SAVE_REGION)).any())
