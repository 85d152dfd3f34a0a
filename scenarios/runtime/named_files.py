"""The files that a scenario names, for either machine, found without running any of it.

Errors are ignored: a scenario that does not load still names art that must not be overwritten.
"""

import contextlib
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from beamcore.errors import InputError
from beamcore.files import locate_new, read_text, track, tracking
from beamcore.output_guard import Use
from scenarios.assets.sheets import read_sheet
from scenarios.format.reader import MAX_SCENARIO_BYTES, read_tables
from scenarios.runtime.loading import MAPS, SAVE_STATE, is_rom
from scenarios.scripts import language_of

# Any other string counts too if it has an ending, so that a new or misspelt key is not missed.
_FILE_KEYS = ("file", "script", "replay", "state", "data", "disc", "rom", "elf", "save")
_ENDING = re.compile(r"\.\w{1,8}\s*$")
_WILDCARD = re.compile("[%*]")  # in the name of numbered files
_QUOTED = re.compile(r"""(?:\b(\w+)[ \t]*=[ \t]*)?(?:"([^"\n]*)"|'([^'\n]*)')""")


class NamedFiles:
    """`name` is what to call the scenario in a message."""

    def __init__(self, scenario: Path, name: str) -> None:
        self.scenario, self.name = scenario, name

    @cached_property
    def goldens(self) -> list[Path]:
        return [self._locate(text) for key, text in self._strings if key == "golden"]

    def inputs(self) -> Iterator[Use]:
        """Every file but the goldens, including those that maps, sheets and 8BP projects name."""
        found = {self.scenario}
        with tracking(found):
            _follow(self.scenario, "script")
            for key, text in self._strings:
                if key in _FILE_KEYS or (key != "golden" and _ENDING.search(text)):
                    found.add(path := self._locate(text))
                    _follow(path, key)
        for path in sorted(found):
            yield Use(path, f"a file that {self.name} reads")

    def golden_uses(self) -> Iterator[Use]:
        for path in self.goldens:
            yield Use(path, f"a golden of {self.name}")

    def _locate(self, written: str) -> Path:
        return locate_new(self.scenario.parent, written)

    @cached_property
    def _strings(self) -> list[tuple[str, str]]:
        """Each string of the file, with its key."""
        path = self.scenario
        if language_of(path.name) or SAVE_STATE.fullmatch(path.suffix) or is_rom(path):
            return []
        text = ""
        with contextlib.suppress(InputError):
            text = read_text(self.scenario, MAX_SCENARIO_BYTES)
            return list(dict.fromkeys(_strings_in("", read_tables(text, self.scenario))))
        return [(key, double or single) for key, double, single in _QUOTED.findall(text)]


def _strings_in(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _strings_in(inner, item)
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(key, item)


def _follow(path: Path, key: str) -> None:
    """Read a file that may name others, so that `tracking` gathers them."""
    suffix = path.suffix.lower()
    if suffix in (".json", ".bmp") or _WILDCARD.search(path.name):
        with contextlib.suppress(InputError):
            read_sheet(path)
    if suffix in (*MAPS, ".json", ".xml"):
        from scenarios.maps.tiled import read_tiled

        with contextlib.suppress(InputError):
            read_tiled(path)
    if suffix == ".py":  # it may import any of its neighbours
        with contextlib.suppress(OSError, ValueError):
            for neighbour in path.parent.glob("*.py"):
                track(neighbour)
    if key == "data" or suffix == ".bas":
        from cpcsim.basic import project

        with contextlib.suppress(InputError):
            if data := (path if key == "data" else project.find_data(path)):
                project.read_all(data)
