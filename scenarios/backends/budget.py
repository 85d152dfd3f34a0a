"""Measures each frame against the hardware's limits. Each machine has a subclass of `Budget`.

Nothing is counted until a budget is opened, so a run without one pays nothing.
"""

import re
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from beamcore.errors import did_you_mean, printable
from scenarios.backends.base import Backend
from scenarios.backends.cpu_profile import CpuProfile
from scenarios.format.checks import FINDINGS
from scenarios.format.scanner import Key
from scenarios.format.values import MAX_ACTORS
from scenarios.notices import MAX_NOTICES
from scenarios.world.world import Drop, World

LOWER_LIMITS = ("frame-rate",)  # every other limit is a ceiling
_SERIAL = re.compile(r"#\d+$")  # ends the name of an actor spawned from a template
_NUMBERED = re.compile(r"(sprite|OAM entry) \d+")  # the subjects that have no name
_BUILT_IN_SUBJECTS = ("map", "inventory", "replay", "timeline", "program", "CRTC")
_SUGGESTED_SUBJECTS = 200

#: Labels with their microseconds, the slowest first.
Profile = list[tuple[str, float]]


class Finding(NamedTuple):
    """An exceeded limit. `subject` is the actor or asset, and `line` a line of the screen."""

    name: str
    subject: str
    value: float
    limit: float
    cause: str
    fix: str
    line: int | None = None
    basic_line: int | None = None
    fails: bool = False
    frame: int = 0

    @property
    def unit(self) -> str:
        return FINDINGS[self.name]

    @property
    def base_subject(self) -> str:
        """The subject, less the number that tells one spawn of a template from the next."""
        return _SERIAL.sub("", self.subject)

    @property
    def where(self) -> str:
        places = {"frame": self.frame, "line": self.line, "BASIC line": self.basic_line}
        return ", ".join(f"{what} {at}" for what, at in places.items() if at is not None)

    @property
    def amount(self) -> str:
        bound = "least" if self.name in LOWER_LIMITS else "limit"
        return f"{self.value:,.12g} {self.unit}, {bound} {self.limit:,.12g}"

    def __str__(self) -> str:
        return f"{self.where}: {self.cause} ({self.amount}). {self.fix}"


class Usage(NamedTuple):
    """The worst value measured for one limit, and the frame that had it."""

    value: float
    limit: float
    unit: str
    frame: int


class AssetUsage(NamedTuple):
    """The video memory of a "layer", a "map" or a "sprite" sheet. `depth` is bits a pixel."""

    name: str
    kind: str
    depth: int
    tile_bytes: int
    map_bytes: int
    slots: int
    banks: tuple[int, ...]

    @property
    def bytes(self) -> int:
        return self.tile_bytes + self.map_bytes


class Reading(NamedTuple):
    """One frame's measurements. `load` and `limit` have a value for each line of the picture."""

    frame: int
    load: np.ndarray
    limit: np.ndarray
    findings: list[Finding]


class Budget(ABC):
    """Call `measure` after each frame. `peaks` has the worst value so far for each limit."""

    #: What a line's load is, and its unit.
    title: ClassVar[str]
    unit: ClassVar[str]

    def __init__(self, backend: Backend, world: World | None) -> None:
        self._context, self._machine, self._world = backend.context, backend.machine, world
        self.peaks: dict[str, Usage] = {}
        self._frame = self._context.frame
        self._pending: list[tuple[int, Finding]] = []
        table = self._context.source.scenario.budget
        self._limits = {
            self._finding_name(name, ("limits", name)): limit
            for name, limit in table.limits.items()
        }
        self._allowed = {
            (self._finding_name(name, ("allow",)), subject.strip())
            for name, _, subject in (entry.partition(":") for entry in table.allow)
        }
        self._subjects: dict[str, None] = {}  # of the findings so far, for "did you mean"
        self._matched: set[str] = set()
        for _, subject in self._allowed:
            if world:
                world.names.watch(_SERIAL.sub("", subject))

    def measure(self) -> Reading:
        """Measure the frame that has just been drawn."""
        self._frame = frame = self._context.frame - 1
        load, limit = self._measure()
        if self._world:
            self._count_actors(self._world)
        self._frame += 1
        now = self._machine.cycle
        found = [finding._replace(frame=frame) for due, finding in self._pending if due <= now]
        self._pending = [(due, finding) for due, finding in self._pending if due > now]
        return Reading(frame, load, limit, found)

    def finish(self) -> list[Finding]:
        """The findings that only the whole run can show. Call it once, after the last frame."""
        return []

    def cpu_profile(self) -> CpuProfile | None:
        """Where the time went, if a processor ran the game."""
        return None

    def assets(self) -> list[AssetUsage]:
        """The most that each asset has taken, on a machine that allocates video memory."""
        return []

    def profiles(self) -> dict[str, Profile]:
        """The CPU time of a game cycle (or else a frame), broken down in several ways, by title."""
        return {}

    def game_cycle(self) -> float | None:
        """The microseconds of a game cycle on average, where the machine's drawing takes time."""
        return None

    def unused_limits(self) -> list[str]:
        """A notice for each of the scenario's own limits that had nothing to test."""
        unused = [name for name in self._limits if name not in self.peaks]
        return [f'The limit on "{name}" tests nothing, as this run has none.' for name in unused]

    def unused_allowances(self) -> list[str]:
        """A notice for each allowed finding whose actor or asset does not exist."""
        names, scenario = self._world and self._world.names, self._context.source.scenario
        assets = [*self._subjects, *_BUILT_IN_SUBJECTS, *scenario.script_files]
        for section in "templates", "sheets", "images", "animations", "layers", "maps", "texts":
            assets += getattr(scenario, section)
        known = {"", *assets, *self._matched}
        unused = [
            (name, subject)
            for name, subject in sorted(self._allowed)
            if not (subject in known or _NUMBERED.fullmatch(subject))
            and (not names or names.never_seen(_SERIAL.sub("", subject)))
        ]
        return [
            printable(
                f'Allowing "{name}:{subject}" does nothing, as no actor or asset has that name. '
                + did_you_mean(subject, [*(names.tags() if names else ()), *assets])
            )
            for name, subject in unused[:MAX_NOTICES]
        ]

    @abstractmethod
    def _measure(self) -> tuple[np.ndarray, np.ndarray]:
        """Report the last frame's findings, and return each line's load and limit."""

    def exceeds(self, name: str, value: float, default: float) -> bool:
        """Update the peak. True if `value` breaks the scenario's own limit, or else `default`."""
        limit, sign = self._limits.get(name, default), -1 if name in LOWER_LIMITS else 1
        if name not in self.peaks or sign * value > sign * self.peaks[name].value:
            self.peaks[name] = Usage(value, limit, FINDINGS[name], self._frame)
        return sign * value > sign * limit

    def allows(self, finding: Finding) -> bool:
        """Whether `allow` lists the finding: alone, or with its subject or that actor's type."""
        if not self._allowed:
            return False
        if len(self._subjects) < _SUGGESTED_SUBJECTS:
            self._subjects[finding.base_subject] = None
        subjects = {"", finding.subject, finding.base_subject}
        if self._world and finding.subject in self._world.actors:
            subjects.add(self._world.actors[finding.subject].type)
        matched = {subject for subject in subjects if (finding.name, subject) in self._allowed}
        self._matched |= matched
        return bool(matched)

    def report(self, finding: Finding, due: int = 0) -> None:
        """Add a finding to the frame that holds the cycle `due`, unless it is allowed.

        Breaking the scenario's own limit is a failure, not a warning, as the user asked for it.
        """
        name = finding.name
        if self.allows(finding):
            return
        if finding.fails or name not in self._limits:
            self._pending.append((due, finding))
        elif self.exceeds(name, finding.value, finding.limit):
            self._pending.append((due, finding._replace(limit=self._limits[name], fails=True)))

    def report_if_over(self, finding: Finding, due: int = 0) -> None:
        if self.exceeds(finding.name, finding.value, finding.limit):
            self.report(finding, due)

    def _report_drop(self, name: str, drop: Drop, fix: str) -> None:
        line = None
        if self._world and drop.name in self._world.actors:
            actor = self._world.actors[drop.name]
            line = max(0, actor.rectangle()[1] - self._world.view.scroll[1] * (not actor.fixed))
        cause = f'"{drop.name}" is dropped, for lack of {drop.resource}'
        self.exceeds(name, drop.value, drop.limit)
        self.report(Finding(name, drop.name, drop.value, drop.limit, cause, fix, line, fails=True))

    def _count_actors(self, world: World) -> None:
        fix = "Remove those that have left the screen, or give their template a life."
        live = world.actors.live
        for drop in dict.fromkeys(world.drops):
            if drop.resource == "actors":
                self._report_drop("actors", drop._replace(resource="room among the actors"), fix)
        if "actors" in self._limits and live:
            cause = f'there are too many actors, of which "{live[-1].name}" is the newest'
            self.report_if_over(Finding("actors", live[-1].name, len(live), MAX_ACTORS, cause, fix))

    def _finding_name(self, written: str, key: Key) -> str:
        name = written.strip().lower().replace("_", "-")
        if name not in FINDINGS:
            cause = f'there is no finding "{written}"'
            raise self._context.source.error(("budget", *key), cause, did_you_mean(name, FINDINGS))
        return name
