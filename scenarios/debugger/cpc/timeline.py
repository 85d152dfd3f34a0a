"""Who had each microsecond of a frame, from which come its profile and its spans."""

from collections import Counter

import numpy as np

from scenarios.debugger.base import Author, Cost, Span


class Timeline:
    """Of two claims on a time, that of the higher rank holds."""

    LINES, COMMANDS, WAITS, Z80 = range(4)

    def __init__(self, began: int) -> None:
        self._began = began
        self._claims: tuple[list[tuple[int, int, Author]], ...] = ([], [], [], [])
        self._spans: list[Span] = []

    def claim(self, rank: int, start: int, end: int, author: Author) -> None:
        """Of two claims of one rank, the later holds."""
        self._claims[rank].append((start, end, author))

    def wait(self, start: int, end: int, name: str, rank: int = WAITS) -> None:
        self.claim(rank, start, end, Author(f"waiting: {name}"))
        last = self._spans[-1] if self._spans else None
        if last and last.name == name and last.end >= start:
            self._spans[-1] = last._replace(end=max(end, last.end))
        else:
            self._spans.append(Span(start, end, name, "waiting"))

    def interrupt(self, start: int, end: int) -> None:
        self._spans.append(Span(start, end, "interrupt", "interrupt"))

    def spans(self, ended: int) -> list[Span]:
        cut = (
            span._replace(start=max(span.start, self._began), end=min(span.end, ended))
            for span in self._spans
        )
        return sorted(span for span in cut if span.start < span.end)

    def times(self, ended: int) -> Counter[Author]:
        began, numbers = self._began, {Author("idle"): 0}
        owners = np.zeros(ended - began, np.int64)
        for claims in self._claims:
            for start, end, author in claims:
                if end > began:
                    number = numbers.setdefault(author, len(numbers))
                    owners[max(start - began, 0) : end - began] = number
        return +Counter(dict(zip(numbers, np.bincount(owners).tolist(), strict=False)))


def profile(times: Counter[Author]) -> list[Cost]:
    return [Cost(name, cycles, place) for (name, place), cycles in times.most_common()]
