"""The result of checking a scenario, which the reports show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from beamcore.errors import InputError
from scenarios.backends.budget import AssetUsage, Profile, Usage
from scenarios.backends.cpu_profile import CpuProfile
from scenarios.checks.finding_log import Entry
from scenarios.checks.heat_map import HeatMap

PASSED, FAILED, ERROR = STATUSES = ("passed", "failed", "error")  # in the order of exit statuses


class Failure(NamedTuple):
    """An expectation that does not hold. `key` is its key in the entry."""

    key: str
    subject: str
    expected: Any
    actual: Any
    cause: str
    fix: str = ""
    #: The files that show a wrong picture, as ("expected", "actual" or "difference", path).
    images: tuple[tuple[str, Path], ...] = ()
    frame: int = 0
    place: str = ""


@dataclass
class Result:
    """If there is an `error`, the other fields hold what was found before it."""

    file: str
    machine: str | None = None
    frames: int = 0
    error: InputError | None = None
    #: How many `[[expect]]` entries were tested.
    tested: int = 0
    failures: list[Failure] = field(default_factory=list)
    findings: list[Entry] = field(default_factory=list)
    updated: list[Path] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    peaks: dict[str, Usage] = field(default_factory=dict)
    assets: list[AssetUsage] = field(default_factory=list)
    game_cycle: float | None = None
    profiles: dict[str, Profile] = field(default_factory=dict)
    cpu: CpuProfile | None = None
    heat_map: HeatMap | None = None

    @property
    def status(self) -> str:
        if self.error:
            return ERROR
        failed = self.failures or any(entry.first.fails for entry in self.findings)
        return FAILED if failed else PASSED

    @property
    def warnings(self) -> int:
        return sum(not entry.first.fails for entry in self.findings)


def exit_status(results: Iterable[Result]) -> int:
    return max(STATUSES.index(result.status) for result in results)


def plain_value(value: Any) -> Any:
    """A script's variable can be anything; a type that JSON lacks becomes text."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple):
        return list(map(plain_value, value))
    plain = value is None or isinstance(value, int | str)
    return value if plain or (isinstance(value, float) and math.isfinite(value)) else str(value)
