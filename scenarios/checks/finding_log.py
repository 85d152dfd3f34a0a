"""A run's findings, each listed once however many frames have it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from scenarios.backends.budget import LOWER_LIMITS, Finding

MAX_SUBJECTS = 50  # of each kind of finding; a script can make up names without end
_SCENE_WIDE = ("frame-rate", "vblank-bytes")  # listed once: the subject is only the main cause


@dataclass
class Entry:
    """A finding's first occurrence, how many frames had it, and its worst value."""

    first: Finding
    last_frame: int
    worst: float
    frames: int = 1


class FindingLog:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], Entry] = {}
        self._subjects: Counter[str] = Counter()

    def add(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            name = finding.name
            key = name, "" if name in _SCENE_WIDE else finding.base_subject
            if entry := self._entries.get(key):
                entry.frames += finding.frame != entry.last_frame
                entry.last_frame = finding.frame
                entry.worst = (min if name in LOWER_LIMITS else max)(entry.worst, finding.value)
            elif self._subjects[name] < MAX_SUBJECTS:
                self._subjects[name] += 1
                self._entries[key] = Entry(finding, finding.frame, finding.value)

    def entries(self) -> list[Entry]:
        """Failures before warnings, and otherwise in order of occurrence."""
        return sorted(self._entries.values(), key=lambda entry: not entry.first.fails)
