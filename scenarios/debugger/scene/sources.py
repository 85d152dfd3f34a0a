"""A scene's texts as one listing: each script, and then the scenario.

A place is a line's number, plus `FILE_PLACES` for each file before its own.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import ScriptLine
from scenarios.debugger.base import Author, Breakpoint, Listing, ListingLine
from scenarios.format.scanner import Key
from scenarios.runtime.runner import Runner
from scenarios.scripts.base import Outline

FILE_PLACES = 1 << 24
_LINE = re.compile(r"(?:(.+?)(?::| +line)|line)? *([0-9]{1,9})", re.IGNORECASE)


class Sources:
    def __init__(self, run: Runner) -> None:
        self._source, self._plan = run.source, run.context.plan
        outlines = ((script, script.outline()) for script in run.scripts)
        self._scripts = {outline.path: (script, outline) for script, outline in outlines if outline}
        self.script_paths: list[Path] = list(self._scripts)

    @cached_property
    def _files(self) -> list[Outline]:
        files, source = [outline for _, outline in self._scripts.values()], self._source
        if source.path not in self._scripts:  # a bare script is its own scenario
            entries = sorted({source.locations.line(it.place) for it in self._plan.actions})
            lines = source.text.removesuffix("\n").split("\n")
            files.append(Outline(source.path, lines, entries, {}))
        return files

    # Authors

    def place_of(self, origin: ScriptLine | Key) -> int | None:
        if isinstance(origin, ScriptLine):
            return self.script_paths.index(origin.path) * FILE_PLACES + origin.line
        line = self._source.locations.line(origin)
        is_listed = line and self._source.path not in self._scripts
        return len(self._scripts) * FILE_PLACES + line if is_listed else None

    def author(self, origin: ScriptLine | Key) -> Author:
        """Such as "raster.py line 12", or "timeline, line 30"."""
        if isinstance(origin, ScriptLine):
            return Author(f"{origin.path.name} line {origin.line}", self.place_of(origin))
        table = ".".join(part for part in origin if isinstance(part, str))
        return Author(f"{table}, line {self._source.locations.line(origin)}", self.place_of(origin))

    def part(self, name: str, *key: str) -> Author:
        """A part of the scene, at the key that describes it."""
        return Author(name, self.place_of(key) if key else None)

    # The listing

    @cached_property
    def _lines(self) -> list[ListingLine]:
        lines = []
        for index, file in enumerate(self._files):
            for number, text in enumerate(file.lines, 1):
                label = file.path.name if number == 1 and len(self._files) > 1 else ""
                place = index * FILE_PLACES + number
                lines.append(ListingLine(place, str(number), text.rstrip().expandtabs(4), label))
        return lines

    def listing(self) -> Listing:
        """The current line is that of the script that is due first."""
        waiting = [
            (script.due, self.place_of(ScriptLine(path, line)))
            for path, (script, _) in self._scripts.items()
            if script.enabled and (line := script.waiting_line())
        ]
        title = ", ".join(file.path.name for file in self._files)
        return Listing(title, self._lines, min(waiting)[1] if waiting else None)

    # Breakpoints

    @property
    def names(self) -> list[str]:
        """The scripts' functions and labels."""
        return [name for file in self._files for name in file.names]

    def parse(self, text: str) -> Breakpoint | None:
        """Such as "12", "raster.py:12", a function or a label. None for any other text."""
        if found := _LINE.fullmatch(text):
            return self.at(self._file_named(found[1]) * FILE_PLACES + int(found[2]))
        for wanted in text, text.lower():  # Anima's labels are kept in lower case
            for index, file in enumerate(self._files):
                if wanted in file.names:
                    return Breakpoint("place", index * FILE_PLACES + file.names[wanted], wanted)
        return None

    def _file_named(self, name: str | None) -> int:
        names = [file.path.name for file in self._files]
        if name is not None and name not in names:
            raise InputError(f'there is no file "{name}"', fix=did_you_mean(name, names))
        return names.index(name) if name else 0

    def at(self, place: int) -> Breakpoint:
        """In a script, the next line that runs. In the scenario, the entry that has the line."""
        index, line = divmod(place, FILE_PLACES)
        file = self._files[index]
        if not 1 <= line <= len(file.lines):
            fix = f"Use 1 to {len(file.lines)}."
            raise InputError(f"{file.path.name} has no line {line}", fix=fix)
        if file.path in self._scripts:
            stop = bisect_left(file.stops, line)
            fix = "Choose a line of a function, or a statement."
        else:
            stop = bisect_right(file.stops, line) - 1
            fix = "Choose an entry of the timeline, the keys or the events."
            if stop >= 0 and _leaves_entry(file, file.stops[stop], line):
                stop = -1
        if not 0 <= stop < len(file.stops):
            raise InputError(f"nothing runs at line {line} of {file.path.name}", fix=fix)
        line = file.stops[stop]
        return Breakpoint("place", index * FILE_PLACES + line, f"{file.path.name} line {line}")


def _leaves_entry(file: Outline, entry: int, line: int) -> bool:
    """Whether another table has begun between an entry's first line and this one."""
    return any(re.match(r"\s*\[+ *[A-Za-z]", text) for text in file.lines[entry:line])
