"""Finds the scenarios in the files, folders and examples that a user names, and checks each."""

import os
import tomllib
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_text
from beamcore.kinds import Kind
from beamcore.output_guard import OutputGuard
from scenarios.checks.checking import Settings
from scenarios.checks.goldens import CheckOutputs
from scenarios.checks.results import Result
from scenarios.checks.schedule import Schedule
from scenarios.format.reader import MAX_SCENARIO_BYTES
from scenarios.format.scenario import Scenario
from scenarios.runtime.loading import find
from scenarios.runtime.named_files import NamedFiles

_OTHER_TOOLS_FILES = ("pyproject.toml", "cargo.toml")
_OTHER_TOOLS_FOLDERS = {"node_modules", "site-packages"}
_SCENARIO_ONLY_KEYS = Scenario.model_fields.keys() - {"version", "title"}


class Batch:
    """The scenarios of one command, each once, in the order given."""

    def __init__(self, names: Iterable[str]) -> None:
        self._entries: list[NamedFiles | Result] = []  # a Result holds a bad name's error
        seen: set[str] = set()
        for name in names:
            try:
                scenarios = _scenarios(name)
            except InputError as error:
                self._entries.append(Result(name, error=error))
                continue
            for shown, path in scenarios:
                if (real := os.path.realpath(path)) not in seen:
                    seen.add(real)
                    self._entries.append(NamedFiles(path, shown))
        self._named = [entry for entry in self._entries if isinstance(entry, NamedFiles)]
        self._outputs = CheckOutputs(self._named)

    def claim(self, path: Path, writer: str, kind: Kind) -> None:
        """Reserve a file for a report, which may not be a golden either."""
        goldens = (use for named in self._named for use in named.golden_uses())
        OutputGuard(goldens).check_unused(path, writer)
        self._outputs.guard.claim(path, writer, kind)

    def __len__(self) -> int:
        return len(self._named)

    def check(
        self, settings: Settings, jobs: int | None, on_progress: Callable[[int], None]
    ) -> Generator[Result, None, None]:
        """Check each scenario. Bad input in one does not stop the others.

        Wherever they are played, they are saved by this process, in order.
        """
        # A shared golden is written only once all its scenarios have drawn it.
        first = dict.fromkeys(
            filter(self._outputs.shares_a_golden, self._named) if settings.update else ()
        )
        order = [*first, *(named for named in self._named if named not in first)]
        with Schedule(order, self._outputs, settings, jobs, on_progress) as schedule:
            played = {named: schedule.take() for named in first}
            for entry in self._entries:
                if isinstance(entry, Result):
                    yield entry
                else:
                    yield (played.pop(entry, None) or schedule.take()).save()


def _scenarios(name: str) -> list[tuple[str, Path]]:
    """The display name and the path of each scenario that a command-line argument names."""
    found = [] if os.path.isdir(name) else [find(name)]  # noqa: PTH112 - never raises
    if found and not found[0].is_dir():
        return [(name, found[0])]
    folder = found[0] if found else Path(name)
    if inside := [(str(path), path) for path in _toml_files(folder) if not _is_foreign(path)]:
        return inside
    fix = "Name a folder with .toml scenarios in it or below it, or a ROM or a script itself."
    raise InputError("this folder has no scenarios", file=folder, fix=fix)


def _toml_files(folder: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        raise InputError(f"cannot read it: {error.strerror}", file=error.filename)

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted({name for name in folders if name[0] != "."} - _OTHER_TOOLS_FOLDERS)
        for name in sorted(names):
            if name.lower().endswith(".toml") and name[0] != ".":
                yield Path(parent, name)


def _is_foreign(path: Path) -> bool:
    """Whether a TOML file is plainly another tool's. A broken one may be a scenario."""
    if path.name.lower() in _OTHER_TOOLS_FILES:
        return True
    try:
        return _SCENARIO_ONLY_KEYS.isdisjoint(tomllib.loads(read_text(path, MAX_SCENARIO_BYTES)))
    except (ValueError, RecursionError):
        return False
