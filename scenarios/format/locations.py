"""Describes a key's place in a scenario's text, for messages."""

import bisect
import functools
import re
from collections.abc import Sequence

from scenarios.format.scanner import Key, inline_keys, statements


class Locations:
    """The line of each key of a scenario, as it runs on one machine.

    The machine's own `[[expect]]` entries follow the shared ones at the indices `shared_expects`.
    """

    def __init__(self, text: str, machine: str, shared_expects: Sequence[int] = ()) -> None:
        self._text, self._machine, self._shared_expects = text, machine, shared_expects

    def describe(self, key: Key) -> str:
        """Such as `line 12, actors.hero.play`, or `on.cpc.timeline[3]`. Entries count from 1."""
        key = self._as_written(key)
        line, _ = self._find(key)
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
        return f"line {line}, {name[1:]}" if line else name[1:]

    def line(self, key: Key) -> int:
        """The key's line, or that of the nearest table around it. 0 if the text has neither."""
        return self._find(self._as_written(key))[0]

    def _as_written(self, key: Key) -> Key:
        """The key in the machine's own table, if that is where its value comes from."""
        prefix = ("on", self._machine)
        match key:
            case ("expect", int(index), *rest):
                if index < len(self._shared_expects):
                    return "expect", self._shared_expects[index], *rest
                return *prefix, "expect", index - len(self._shared_expects), *rest
        own_length = self._find(prefix + key)[1] - len(prefix)
        return prefix + key if own_length >= max(1, self._find(key)[1]) else key

    def _find(self, key: Key) -> tuple[int, int]:
        """The line and the length of the longest prefix of `key` that the text has."""
        for length in range(len(key), 0, -1):
            if line := self._lines.get(key[:length]):
                return line, length
        return 0, 0

    @functools.cached_property
    def _lines(self) -> dict[Key, int]:
        line_ends = [found.start() for found in re.finditer("\n", self._text)]
        lines: dict[Key, int] = {}
        for statement in statements(self._text):
            keys = [(statement.key, statement.start), *inline_keys(self._text, statement)]
            for key, offset in keys:
                while key and key not in lines:
                    lines[key] = bisect.bisect_left(line_ends, offset) + 1
                    key = key[:-1]
        return lines
