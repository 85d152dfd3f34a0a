"""When each timeline entry is due, and the input that it gives as if a player had."""

import heapq

from scenarios.inputs import Event, keystroke
from scenarios.plan import operations as ops
from scenarios.plan.plan import Plan


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self._entries = entries = [action.trigger for action in plan.timeline]
        self._heap = sorted((entry.frame, index) for index, entry in enumerate(entries))
        self._demo = [entry for entry in entries if entry.demo]
        self._releases: dict[int, list[Event]] = {}

    def advance(self, frame: int, player_events: list[Event]) -> tuple[list[int], list[Event]]:
        """The indices of this frame's entries; and its input, with the player's last."""
        has_entry = self._heap and self._heap[0][0] <= frame
        if not (has_entry or player_events or frame in self._releases):
            return [], []
        due, events = [], self._releases.pop(frame, [])
        if self._demo and any(event.kind in ("press", "click") for event in player_events):
            events += self._end_demo()
        heap = self._heap
        while heap and heap[0][0] <= frame:
            _, index = heapq.heappop(heap)
            entry = self._entries[index]
            due.append(index)
            for operation in entry.inputs:
                events += self._events_of(operation, frame)
            if entry.repeat:
                heapq.heappush(heap, (frame + entry.repeat, index))
        return due, events + player_events

    def _end_demo(self) -> list[Event]:
        """Drop the demonstration's entries, and release the keys that it holds."""
        keys = {key for entry in self._demo for key in entry.pressed_keys()}
        self._heap = sorted(item for item in self._heap if not self._entries[item[1]].demo)
        self._demo = []
        for frame, events in self._releases.items():  # or they would release the player's keys
            self._releases[frame] = [event for event in events if event.value not in keys]
        return [Event("release", key) for key in sorted(keys)]

    def _events_of(self, operation: ops.Operation, frame: int) -> list[Event]:
        match operation:
            case ops.Release():
                return [Event("release", key) for key in operation.keys]
            case ops.Press():
                if operation.frames:
                    releases = self._releases.setdefault(frame + operation.frames, [])
                    releases += [Event("release", key) for key in operation.keys]
                return [event for key in operation.keys for event in keystroke(key)]
            case ops.Click():
                return [Event("click", operation.at)]
            case ops.TypeText():
                return [Event("type", operation.text)] if operation.text else []
        raise NotImplementedError(operation)
