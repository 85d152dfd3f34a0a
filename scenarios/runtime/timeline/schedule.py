"""When each timeline entry is due, and the input that it gives as if a player had."""

import heapq

from scenarios.format.actions import TimelineTable
from scenarios.format.reader import Source
from scenarios.inputs import Event, key_name, keystroke

TAP_FRAMES = 3  # long enough for a game that polls its keys now and then


class Schedule:
    def __init__(self, source: Source) -> None:
        self._entries = entries = source.scenario.timeline
        self._heap = sorted((entry.frame, index) for index, entry in enumerate(entries))
        self._demo = [entry for entry in entries if entry.demo]
        self._releases: dict[int, list[Event]] = {}
        for index, entry in enumerate(entries):
            for key in "press", "release", "tap":
                with source.at("timeline", index, key):
                    list(map(key_name, getattr(entry, key)))

    def advance(self, frame: int, player_events: list[Event]) -> tuple[list[int], list[Event]]:
        """The indices of this frame's entries; and its input, with the player's last."""
        due, events = [], self._releases.pop(frame, [])
        if self._demo and any(event.kind in ("press", "click") for event in player_events):
            events += self._end_demo()
        heap = self._heap
        while heap and heap[0][0] <= frame:
            _, index = heapq.heappop(heap)
            entry = self._entries[index]
            due.append(index)
            events += self._input_of(entry, frame)
            if entry.repeat:
                heapq.heappush(heap, (frame + entry.repeat, index))
        return due, events + player_events

    def _end_demo(self) -> list[Event]:
        """Drop the demonstration's entries, and release the keys that it holds."""
        keys = {key_name(key) for entry in self._demo for key in (*entry.press, *entry.tap)}
        self._heap = sorted(item for item in self._heap if not self._entries[item[1]].demo)
        self._demo = []
        for frame, events in self._releases.items():  # or they would release the player's keys
            self._releases[frame] = [event for event in events if event.value not in keys]
        return [Event("release", key) for key in sorted(keys)]

    def _input_of(self, entry: TimelineTable, frame: int) -> list[Event]:
        events = [Event("release", key_name(key)) for key in entry.release]
        for key in (*entry.press, *entry.tap):
            events += keystroke(key)
        for key in entry.tap:
            hold = min(TAP_FRAMES, entry.repeat or TAP_FRAMES)
            self._releases.setdefault(frame + hold, []).append(Event("release", key_name(key)))
        if entry.click is not None:
            events.append(Event("click", entry.click))
        return [*events, Event("type", entry.type)] if entry.type else events
