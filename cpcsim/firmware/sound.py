"""The firmware's sound queues. Nothing is heard, but every note takes its time."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cpcsim.hardware import FRAME_CYCLES
from cpcsim.work_clock import WorkClock

CHANNELS, QUEUE_NOTES = 3, 4
HOLD, PLAYING = 64, 128  # bits of a channel's status; a note has HOLD too
FLUSH = 128
TICK = FRAME_CYCLES // 2  # notes are timed in hundredths of a second
_ALL = 7
_PLAIN_ENVELOPE_TICKS = 200


@dataclass(slots=True)
class _Note:
    ticks: int
    partners: int  # a bit for each channel with which it must start
    held: bool
    ready: int  # the cycle before which it cannot start


@dataclass(slots=True)
class _Channel:
    bit: int
    queue: deque[_Note] = field(default_factory=deque)
    busy_until: int = 0


def envelope_ticks(sections: Iterable[Sequence[int]]) -> int:
    """How long a volume envelope lasts. A section is a count of steps, their size and a pause."""
    return sum((steps or 1) * (pause or 256) for steps, _, pause in sections)


class Sound:
    """Three channels, which catch up with the clock whenever they are accessed."""

    def __init__(self, clock: WorkClock) -> None:
        self._clock = clock
        #: How many ticks each volume envelope lasts.
        self.envelopes: dict[int, int] = {}
        self.reset()

    def reset(self) -> None:
        self._channels = [_Channel(1 << number) for number in range(CHANNELS)]
        self._paused_at: int | None = None

    def pause(self) -> bool:
        """Stop every channel until `resume`. True if one was playing."""
        if self._paused_at is not None:
            return False
        self._advance()
        self._paused_at = self._clock.time
        return any(channel.busy_until > self._paused_at for channel in self._channels)

    def resume(self) -> None:
        if self._paused_at is not None:
            for channel in self._channels:
                channel.busy_until += self._clock.time - self._paused_at
            self._paused_at = None

    def add(self, flags: int, duration: int, envelope: int) -> bool:
        """Queue a note, unless a queue is full. A `duration` below 1 counts runs of the envelope.

        `flags` has bits 0-2 for the channels, 3-5 for those to start with, HOLD and FLUSH.
        """
        self.resume()
        self._advance()
        channels = self._chosen(flags)
        if flags & FLUSH:
            for channel in channels:
                channel.queue.clear()
                channel.busy_until = 0
        if any(len(channel.queue) == QUEUE_NOTES for channel in channels):
            return False
        if duration < 1:
            duration = (-duration or 1) * self.envelopes.get(envelope, _PLAIN_ENVELOPE_TICKS)
        for channel in channels:
            partners = (flags | flags >> CHANNELS) & _ALL & ~channel.bit
            channel.queue.append(_Note(duration, partners, bool(flags & HOLD), self._clock.time))
        return True

    def release(self, flags: int) -> None:
        self.resume()
        self._advance()
        for channel in self._chosen(flags):
            if channel.queue and channel.queue[0].held:
                channel.queue[0].held, channel.queue[0].ready = False, self._clock.time

    def status(self, flag: int) -> int:
        """Free slots in bits 0-2, channels awaited in 3-5, then HOLD and PLAYING."""
        self._advance()
        channel = self._chosen(flag)[0]
        free = QUEUE_NOTES - len(channel.queue)
        if channel.busy_until > self._clock.time:
            return free | PLAYING
        if not channel.queue:
            return free
        return free | channel.queue[0].partners << CHANNELS | (HOLD if channel.queue[0].held else 0)

    def _chosen(self, flags: int) -> list[_Channel]:
        return [channel for channel in self._channels if flags & channel.bit]

    def _advance(self) -> None:
        while self._paused_at is None and any(map(self._start_next, self._channels)):
            pass

    def _start_next(self, leader: _Channel) -> bool:
        """Start a channel's next note and its partners', if their time has come."""
        if not leader.queue:
            return False
        flags = leader.bit | leader.queue[0].partners
        group = self._chosen(flags)
        for channel in group:
            note = channel.queue[0] if channel.queue else None
            if note is None or note.held or note.partners | channel.bit != flags:
                return False
        start = max(max(channel.busy_until, channel.queue[0].ready) for channel in group)
        if start > self._clock.time:
            return False
        for channel in group:
            channel.busy_until = start + channel.queue.popleft().ticks * TICK
        return True
