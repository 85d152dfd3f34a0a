"""What interrupts a program between statements: timers, free sound queues, Escape, and errors."""

from dataclasses import dataclass

from cpcsim.firmware.sound import Sound

_MAX_PENDING = 127
_FREE_SLOTS = 7  # the bits of a channel's status that count the free slots in its queue
_SOUND_PRIORITY, _BREAK_PRIORITY = 3, 9


@dataclass(slots=True)
class Event:
    """`routine` is the index of the statement to call. A higher priority interrupts a lower."""

    priority: int
    routine: int | None = None
    pending: int = 0
    frames_left: int = 0
    period: int = 0

    def stop(self) -> int:
        """Disarm the event, and return how many frames were left."""
        left = self.frames_left
        self.routine, self.pending, self.frames_left = None, 0, 0
        return left


@dataclass(slots=True)
class Trap:
    """ON ERROR GOTO's routine, and the last error."""

    routine: int | None = None
    number: int = 0
    line: int = 0
    detail: str = ""
    #: The index of the statement that failed, until RESUME.
    failed: int | None = None


class Events:
    def __init__(self, sound: Sound) -> None:
        self._queues = sound
        self.timers = [Event(priority) for priority in range(1, 5)]
        self.sound = {flag: Event(_SOUND_PRIORITY) for flag in (1, 2, 4)}
        self.escape = Event(_BREAK_PRIORITY)
        self.escape_ignored = False
        #: The priority of the event routine that is running, or 0.
        self.priority = 0
        self.enabled = True
        self._every = (self.escape, *self.timers, *self.sound.values())
        self._by_priority: list[Event] = []  # empty until a program starts an event, as few do

    def start(self, event: Event, routine: int, frames: int = 0, period: int = 0) -> None:
        event.routine, event.pending, event.frames_left, event.period = routine, 0, frames, period
        if not self._by_priority:
            self._by_priority = sorted(self._every, key=lambda each: -each.priority)

    def flyback(self) -> None:
        for timer in self.timers if self._by_priority else ():
            if timer.frames_left:
                timer.frames_left -= 1
                if not timer.frames_left:
                    timer.pending = min(timer.pending + 1, _MAX_PENDING)
                    timer.frames_left = timer.period

    def due(self) -> tuple[int, int] | None:
        """Dequeue the event to run now. Returns its routine and the priority that it interrupts."""
        if not self._by_priority:
            return None
        for flag, event in self.sound.items():
            if event.routine is not None and self._queues.status(flag) & _FREE_SLOTS:
                event.pending = 1
        for event in self._by_priority:
            if not event.pending or event.routine is None:
                continue
            if event.priority > self.priority and (self.enabled or event is self.escape):
                found = event.routine, self.priority
                event.pending -= 1
                self.priority = event.priority
                if any(event is sound_event for sound_event in self.sound.values()):
                    event.stop()
                return found
        return None
