"""The firmware's sound manager: three queues of notes, with hold, flush and rendezvous.

It ticks 100 times a second while anything plays, counting from the note that broke the silence.
A CPC ticks on an interrupt, which is up to 2 ms away from that, and spreads a tick's writes over
as long. Source: the firmware guide (SOFT 968), and register writes recorded on an emulated 6128.
"""

from collections import deque
from dataclasses import dataclass, field

from cpcsim.firmware import sound_envelopes as envelopes
from cpcsim.firmware.sound_voice import Chip, Note, Voice
from cpcsim.hardware import FRAME_CYCLES
from cpcsim.work_clock import WorkClock

CHANNELS, QUEUE_NOTES = 3, 4
HOLD, PLAYING = 64, 128  # bits of a channel's status; a note has HOLD too
FLUSH = 128
TICK = FRAME_CYCLES // 2
_ALL = 7
_QUEUE_TIME, _FLUSH_TIME, _START_TIME = 350, 560, 670  # microseconds, for each channel
_NEVER = 1 << 62

BELL = Note(FLUSH | _ALL, period=90, volume=11)


@dataclass(slots=True)
class _Channel:
    bit: int
    voice: Voice
    queue: deque[Note] = field(default_factory=deque)
    playing: bool = False
    held: bool = False  # at the first note of its queue, until RELEASE
    awaited: int = 0  # a bit for each channel that the first note is waiting for


class Sound:
    """Three channels. They catch up with the clock when used, and when `advance` is called."""

    def __init__(self, clock: WorkClock) -> None:
        self._clock, self._ram = clock, clock.machine.ram.data
        self._chip = chip = Chip(clock.machine)
        self._channels = [_Channel(1 << n, Voice(chip, self._ram, n)) for n in range(CHANNELS)]
        #: The cycle by which `advance` must be called for its writes to land on time.
        self.next_tick = _NEVER
        self._paused_wait: int | None = None  # the cycles that were left to the next tick

    def advance(self, cycle: int) -> None:
        """Play every tick up to a cycle. Nothing can change what was played before it."""
        if self.next_tick <= cycle:
            while self.next_tick <= cycle:
                self._tick()
            self._chip.send()

    def skip_tick(self) -> None:
        """Let a tick pass unplayed, as when a program keeps the interrupts from the firmware."""
        self.next_tick += TICK

    def reset(self) -> None:
        """Stop and forget every note. The envelopes stay."""
        self._catch_up()
        for channel in self._channels:
            self._empty(channel)
            channel.voice.reset()
        self.next_tick, self._paused_wait = _NEVER, None
        self._chip.send()

    def define(self, table: int, number: int, data: bytes) -> None:
        """Store a volume or tone envelope."""
        self._catch_up()
        start = envelopes.address(table, number)
        self._ram[start : start + len(data)] = data

    def pause(self) -> bool:
        """Silence every channel until `resume`. True if one was playing."""
        self._catch_up()
        if self.next_tick == _NEVER:
            return False
        self._paused_wait, self.next_tick = self.next_tick - self._chip.cycle, _NEVER
        for channel in reversed(self._channels):
            channel.voice.mute()
        self._chip.send()
        return True

    def resume(self) -> None:
        self._catch_up()
        if self._paused_wait is not None:
            self.next_tick, self._paused_wait = self._chip.cycle + self._paused_wait, None
            for channel in self._playing():
                channel.voice.unmute()
            self._chip.send()

    def add(self, note: Note) -> bool:
        """Queue a note, unless a queue is full.

        Its flags have bits 0-2 for the channels, 3-5 for those to start with, HOLD and FLUSH.
        """
        self.resume()
        channels = self._chosen(note.flags)
        if note.flags & FLUSH:
            for channel in channels:
                self._empty(channel)
                channel.voice.stop()
            self._rest_if_silent()
            self._clock.spend(_FLUSH_TIME * len(channels))
        if any(len(channel.queue) == QUEUE_NOTES for channel in channels):
            return False
        playing = self._playing()
        for channel in channels:
            channel.queue.append(note)
            if len(channel.queue) == 1 and not channel.playing:
                self._take_next(channel)
        self._chip.send()
        started = len(self._playing()) - len(playing)
        self._clock.spend(_QUEUE_TIME * len(channels) + _START_TIME * started)
        return True

    def release(self, flags: int) -> None:
        """Let go of the notes at which channels are held. One still behind another stays held."""
        self.resume()
        for channel in self._chosen(flags):
            if channel.held:
                channel.held = False
                self._meet(channel)
        self._chip.send()

    def status(self, flag: int) -> int:
        """Free slots in bits 0-2, channels awaited in 3-5, then HOLD and PLAYING."""
        self.advance(self._clock.time)
        channel = self._chosen(flag)[0]
        state = PLAYING if channel.playing else HOLD if channel.held else 0
        return QUEUE_NOTES - len(channel.queue) | channel.awaited << CHANNELS | state

    def _chosen(self, flags: int) -> list[_Channel]:
        return [channel for channel in self._channels if flags & channel.bit]

    def _playing(self) -> list[_Channel]:
        return [channel for channel in self._channels if channel.playing]

    def _catch_up(self) -> None:
        """An event's machine code runs behind BASIC, so its notes start at BASIC's time."""
        now = self._clock.now()
        self.advance(now)
        self._chip.cycle = max(self._chip.cycle, now)

    def _tick(self) -> None:
        self._chip.cycle = self.next_tick
        self.next_tick += TICK
        ended = []
        for channel in self._playing():
            if not channel.voice.tick():
                channel.playing = False
                self._take_next(channel)
                ended.append(channel)
        for channel in ended:  # only now, since a later channel may have kept a rendezvous
            if not channel.playing:
                channel.voice.stop()
                self._rest_if_silent()

    def _rest_if_silent(self) -> None:
        if not self._playing():
            self.next_tick = _NEVER

    def _empty(self, channel: _Channel) -> None:
        channel.queue.clear()
        channel.playing, channel.held, channel.awaited = False, False, 0

    def _take_next(self, channel: _Channel) -> None:
        if channel.queue:
            channel.held = bool(channel.queue[0].flags & HOLD)
            if not channel.held:
                self._meet(channel)

    def _meet(self, channel: _Channel) -> None:
        """Start a channel's next note, if all its partners are waiting for it, and theirs."""
        flags = channel.queue[0].flags
        channel.awaited = (flags | flags >> CHANNELS) & _ALL & ~channel.bit
        partners = self._chosen(channel.awaited)
        if all(partner.awaited & channel.bit for partner in partners):
            for each in (*reversed(partners), channel):
                each.playing, each.awaited = True, 0
                each.voice.start(each.queue.popleft())
            if self.next_tick == _NEVER:
                self.next_tick = self._chip.cycle + TICK
