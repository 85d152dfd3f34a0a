"""The timing of Tiled's animated tiles."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate

#: How long each frame of an animation shows, in milliseconds. Equal clocks keep in step.
Clock = tuple[int, ...]
#: The frame that each clock is on. One that is missing is on its first.
Phase = Mapping[Clock, int]

FOREVER = 1 << 30


def clock_of(durations: Iterable[int]) -> Clock:
    """As in Tiled, an animation stops on a frame that has no duration."""
    return tuple(min(duration, FOREVER) if duration > 0 else FOREVER for duration in durations)


def frame_at(clock: Clock, milliseconds: int) -> int:
    ends = _ends(clock)
    return bisect_right(ends, milliseconds % ends[-1])


@lru_cache(256)
def _ends(clock: Clock) -> tuple[int, ...]:
    return tuple(accumulate(clock))
