"""Parses and validates a scenario's text, and reports every error with its line."""

import contextlib
import itertools
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from beamcore.errors import InputError, too_new
from beamcore.files import locate
from scenarios.format.errors import explain, syntax_error
from scenarios.format.locations import Locations
from scenarios.format.rom_keys import rom_faults
from scenarios.format.scanner import Key, find_long_key
from scenarios.format.scenario import DEFAULT_MACHINE, SHARED_KEYS, VERSION, Scenario
from scenarios.format.types import mistyped
from scenarios.format.values import folded

MAX_SCENARIO_BYTES = 2 << 20
MAX_DEPTH = 100  # of tables and lists within each other
REPORTED_FAULTS = 10
UNDECODED = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Source:
    """A scenario with the file and text that it came from."""

    path: Path
    text: str
    scenario: Scenario
    locations: Locations
    notices: tuple[str, ...] = ()

    def file(self, written: str) -> Path:
        """Resolve a path as it is written in the scenario."""
        return locate(self.path.parent, written)

    def error(self, key: Key, cause: str, fix: str = "") -> InputError:
        return InputError(cause, file=self.path, place=self.locations.describe(key), fix=fix)

    def blame(self, key: Key, error: InputError) -> InputError:
        """Attach this key's location to another file's error, or to one with no location."""
        return error.within(self.path, self.locations.describe(key))

    @contextlib.contextmanager
    def at(self, *key: str | int) -> Iterator[None]:
        """Attach this key's location to an error raised in the block, unless it has one here."""
        try:
            yield
        except InputError as error:
            if error.file == self.path:
                raise
            raise self.blame(key, error) from None


def parse(text: str, path: Path, settings: Mapping[str, Any] = {}) -> Source:
    """Check a scenario's text. `settings` replace its top-level keys."""
    tables = read_tables(text, path)
    version = tables.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise too_new(version, VERSION, path)
    machine = str(folded(settings.get("machine", tables.get("machine", DEFAULT_MACHINE))))
    changes = _machine_changes(tables, machine)
    shared = _shared_expects(tables, machine, changes)
    if shared and isinstance(changes.get("expect"), list):
        changes["expect"] = [*shared.values(), *changes["expect"]]
    locations = Locations(text, machine, list(shared))
    notices = tuple(
        f"{locations.describe((key,))}: this replaces the shared {key}, which is not played."
        for key in ("timeline", "keys", "events")
        if tables.get(key) and changes.get(key)
    )
    tables = overlaid(tables, changes) | dict(settings)
    try:
        scenario = Scenario.model_validate(tables)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, so unknown keys come first.
        found = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise _error((explain(fault, tables) for fault in found), path, locations) from None
    written = {key: value for key, value in tables.items() if key not in settings}
    if faults := list(itertools.islice(mistyped(written, scenario), REPORTED_FAULTS)):
        raise _error(faults, path, locations)
    if faults := list(itertools.islice(rom_faults(scenario), REPORTED_FAULTS)):
        raise _error(faults, path, locations)
    return Source(path, text, scenario, locations, notices)


def read_tables(text: str, path: Path) -> dict[str, Any]:
    """A scenario's TOML, with no check of its keys."""
    # A long key would take tomllib minutes and gigabytes.
    if (offset := find_long_key(text, MAX_DEPTH)) is not None:
        cause = f"a key has more parts than the limit of {MAX_DEPTH}"
        place = f"line {text.count(chr(10), 0, offset) + 1}"
        raise InputError(cause, file=path, place=place, fix="Shorten it.")
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise syntax_error(error, text, path) from None
    if _depth(tables) > MAX_DEPTH:
        cause = f"its tables and lists are nested deeper than the limit of {MAX_DEPTH}"
        raise InputError(cause, file=path, fix="Flatten them.")
    if UNDECODED in text and UNDECODED in (written := str(tables)):  # in a comment it is harmless
        word = re.findall(rf"\w*{UNDECODED}\w*", written)[0]
        raise InputError(f'"{word}" is not UTF-8 text', file=path, fix="Save it as UTF-8.")
    return tables


def _depth(tables: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [tables]
    while level:
        children = (node.values() if isinstance(node, dict) else node for node in level)
        level = [child for values in children for child in values if isinstance(child, dict | list)]
        depth += 1
    return depth


def _machine_changes(tables: dict[str, Any], machine: str) -> dict[str, Any]:
    """The machine's `[on]` table."""
    match tables.get("on"):
        case dict(machines) if isinstance(own := machines.get(machine), dict):
            return {key: value for key, value in own.items() if key not in SHARED_KEYS}
    return {}


def _shared_expects(
    tables: dict[str, Any], machine: str, changes: dict[str, Any]
) -> dict[int, Any]:
    """The top-level `[[expect]]` entries that apply to this machine, by their index.

    The machines' pictures differ in size, so a shared golden shows the file's own machine. The
    other one skips it if it has expectations of its own.
    """
    written = tables.get("expect", [])
    entries = dict(enumerate(written if isinstance(written, list) else [written]))
    if "expect" in changes and machine != folded(tables.get("machine", DEFAULT_MACHINE)):
        for index, entry in list(entries.items()):
            if isinstance(entry, dict) and "golden" in entry:
                entries[index] = {key: value for key, value in entry.items() if key != "golden"}
                if entries[index].keys() <= {"frame"}:
                    del entries[index]
    return entries


def _error(faults: Iterable[tuple[Key, str, str]], path: Path, locations: Locations) -> InputError:
    """The first few faults as one error."""
    first, *others = [
        InputError(cause, file=path, place=locations.describe(key), fix=fix)
        for key, cause, fix in dict.fromkeys(itertools.islice(faults, REPORTED_FAULTS))
    ]
    return first.joined(others)


def overlaid(tables: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables merge; any other value is replaced."""
    merged = tables | changes
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(tables.get(key), dict):
            merged[key] = overlaid(tables[key], value)
    return merged
