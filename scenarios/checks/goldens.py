"""Golden pictures: comparing with them, showing what differs, and rewriting them.

A scenario is not trusted. So all that is written here is a PNG in or below the scenario's folder,
which has passed the guard, and only once the run has ended.
"""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from beamcore import files, kinds
from beamcore.errors import InputError
from beamcore.output_guard import OutputGuard, identities
from scenarios.assets.pictures import read_picture
from scenarios.capture.pictures import save_png
from scenarios.checks import diff_images
from scenarios.checks.diff_images import KINDS, size_of
from scenarios.checks.results import Failure, Result
from scenarios.runtime.named_files import NamedFiles

LARGEST_GOLDEN_BYTES = 1 << 20  # a larger file that cannot be read is no damaged golden
_UPDATE = "If the picture is right, run beamstep check --update."
_OTHER_SIZE = "Delete it before --update, or name another; [on.cpc] can have its own expect."
_OWN_GOLDEN = "Give each scenario its own golden."


class CheckOutputs:
    """What the scenarios of one command share, so that none undoes what another writes."""

    def __init__(self, scenarios: Sequence[NamedFiles]) -> None:
        self._scenarios = scenarios
        self.guard = OutputGuard(use for scenario in scenarios for use in scenario.inputs())
        #: The pictures that each scenario drew for its goldens, in an update.
        self.drawn: dict[NamedFiles, dict[Hashable, np.ndarray]] = {}
        #: The diff images that have been written so far.
        self.saved_diffs: set[Path] = set()

    @cached_property
    def _owners(self) -> dict[Hashable, list[NamedFiles]]:
        owners = defaultdict(list)
        for scenario in self._scenarios:
            for key in {key for golden in scenario.goldens for key in identities(golden)}:
                owners[key].append(scenario)
        return owners

    def owners(self, golden: Path) -> list[NamedFiles]:
        """The scenarios that have this golden, on either machine."""
        found = {scenario for key in identities(golden) for scenario in self._owners.get(key, ())}
        return sorted(found, key=lambda scenario: scenario.name)

    def shares_a_golden(self, scenario: NamedFiles) -> bool:
        return any(len(self.owners(golden)) > 1 for golden in scenario.goldens)

    def check_agreed(self, golden: Path, picture: np.ndarray, writer: NamedFiles) -> None:
        """Refuse a new picture unless every scenario that has this golden drew the same."""
        for other in self.owners(golden):
            drawn = self.drawn.get(other, {})
            theirs = [drawn[key] for key in identities(golden) if key in drawn]
            if not (theirs and np.array_equal(theirs[0], picture)):
                why = "they draw it differently" if theirs else f"{other.name} did not draw it"
                cause = f"it is the golden of both {writer.name} and {other.name}, and {why}"
                raise InputError(f"{cause}, so it is not written", file=golden, fix=_OWN_GOLDEN)


@dataclass
class Pictures:
    """What a run has made of its goldens, before any of it is saved."""

    #: Each golden as it is written in the scenario, and its file.
    paths: dict[str, Path] = field(default_factory=dict)
    tested: set[Path] = field(default_factory=set)
    #: In an update, each golden's new picture.
    first_drawn: dict[Path, np.ndarray] = field(default_factory=dict)
    rewritten: list[Path] = field(default_factory=list)
    diffs: dict[Path, np.ndarray] = field(default_factory=dict)


class Goldens:
    """One scenario's goldens. With `update`, any that is missing or differs is rewritten."""

    def __init__(self, scenario: NamedFiles, outputs: CheckOutputs, *, update: bool) -> None:
        self._scenario, self._outputs = scenario, outputs
        self._folder, self._update = scenario.scenario.parent, update
        self._known: dict[Hashable, Path] = {}
        self.pictures = Pictures()

    def declare(self, written: str) -> None:
        """Find a golden, which need not exist yet."""
        path = files.locate_new(self._folder, written)
        suffixes = {path.suffix.lower(), files.real_path(path).suffix.lower()}
        if "\0" in written or suffixes != {".png"}:
            raise InputError(f'"{written}" is not a PNG', fix='End its name with ".png".')
        if path.stem.lower().endswith(tuple(f".{kind}" for kind in KINDS)):
            fix = "Choose another ending."
            raise InputError(f'"{written}" is named like the pictures of a failure', fix=fix)
        if self._update and not self._is_inside(path):
            cause = f'"{written}" is outside the scenario\'s folder, where nothing is written'
            raise InputError(cause, fix="Keep it in that folder, or in one below.")
        files.check_direct(path)
        self.pictures.paths[written] = path  # even if refused, so that `adopt` asks its own guard
        if self._update:
            self._outputs.guard.check(path, "--update", kinds.PNG)
        # Two spellings of one file are one golden.
        keys = identities(path)
        path = next((self._known[key] for key in keys & self._known.keys()), path)
        self._known |= dict.fromkeys(keys, path)
        self.pictures.paths[written] = path

    def adopt(self, pictures: Pictures) -> bool:
        """Take another process's pictures, if its goldens pass the guard and are the same files.

        They may not be, once an earlier scenario has made a folder in another letter case.
        """
        try:
            for written in pictures.paths:
                self.declare(written)
        except InputError:
            return False
        same, self.pictures = pictures.paths == self.pictures.paths, pictures
        return same

    def compare(self, written: str, actual: np.ndarray) -> Iterator[Failure]:
        path, drawn = self.pictures.paths[written], self.pictures.first_drawn
        self.pictures.tested.add(path)
        rewriting = self._update and path not in drawn
        expected = drawn[path] if path in drawn else self._read(path)
        if rewriting:
            self._rewrite(path, expected, actual)
        elif expected is None:
            images = self._add_diffs(path, actual=actual)
            cause = f'"{written}" is missing'
            yield Failure("golden", written, written, None, cause, _UPDATE, images)
        elif not np.array_equal(expected, actual):
            difference, cause = diff_images.difference(expected, actual)
            images = self._add_diffs(path, expected=expected, actual=actual, difference=difference)
            fix = "Give each frame its own golden." if self._update else _UPDATE
            fix = fix if expected.shape == actual.shape else _OTHER_SIZE
            yield Failure("golden", written, written, None, f'"{written}" {cause}', fix, images)

    def finish(self) -> None:
        """After a run with no error, publish its pictures for comparison with shared goldens."""
        drawn = self.pictures.first_drawn
        self._outputs.drawn[self._scenario] = {
            key: picture for path, picture in drawn.items() for key in identities(path)
        }

    def save(self, result: Result) -> None:
        """Write the updated goldens and the diff images, and list them in `result`."""
        for path in self.pictures.rewritten:
            self._outputs.check_agreed(path, self.pictures.first_drawn[path], self._scenario)
        saved = [path for path in self.pictures.diffs if self._may_save(path, result.notices)]
        for path in self.pictures.rewritten:
            save_png(path, self.pictures.first_drawn[path])
            result.updated.append(path)
        for path in saved:
            diff_images.save(path, self.pictures.diffs[path])
            self._outputs.saved_diffs.add(files.real_path(path))
        result.failures = [
            failure._replace(images=tuple(image for image in failure.images if image[1] in saved))
            for failure in result.failures
        ]
        for golden in self.pictures.tested:
            for kind in KINDS:
                self._remove_stale(self._diff_path(golden, kind))

    def _may_save(self, path: Path, notices: list[str]) -> bool:
        self._outputs.guard.check_unused(path, "a failed check")
        if files.real_path(path) in self._outputs.saved_diffs:
            notices.append(f"{path} shows an earlier scenario's failure, not this one's.")
        elif os.path.lexists(path) and not diff_images.is_generated(path):
            notices.append(f"{path} is not a check's own, so it is kept. Move it to see this one.")
        else:
            files.check_writable(path)
            return True
        return False

    def _remove_stale(self, path: Path) -> None:
        just_saved = files.real_path(path) in self._outputs.saved_diffs
        if just_saved or not diff_images.is_generated(path):
            return
        try:
            self._outputs.guard.check_unused(path, "a check")
        except InputError:
            return  # a scenario uses the file as art
        with files.writing(path):
            path.unlink()

    def _read(self, path: Path) -> np.ndarray | None:
        if not os.path.lexists(path):
            return None
        try:
            picture = read_picture(path, "none")
        except InputError:
            if self._update and _is_truncated(path):
                return None
            raise
        return picture.palette[picture.pixels]

    def _rewrite(self, path: Path, old: np.ndarray | None, new: np.ndarray) -> None:
        if old is not None and old.shape != new.shape:
            raise InputError(
                f"{path.name} is {size_of(old)}, not {size_of(new)}, so it may be art or the other "
                "machine's golden, and is not replaced",
                fix=_OTHER_SIZE,
            )
        self.pictures.first_drawn[path] = new
        if old is None or not np.array_equal(old, new):
            self.pictures.rewritten.append(path)

    def _add_diffs(self, golden: Path, **pictures: np.ndarray) -> tuple[tuple[str, Path], ...]:
        """Keep the first failure of each golden, to be saved."""
        if self._diff_path(golden, "actual") in self.pictures.diffs:
            return ()
        paths = {kind: self._diff_path(golden, kind) for kind in pictures}
        self.pictures.diffs |= {paths[kind]: picture for kind, picture in pictures.items()}
        return tuple(paths.items())

    def _diff_path(self, golden: Path, kind: str) -> Path:
        inside = self._is_inside(golden.parent)
        return (golden.parent if inside else self._folder) / f"{golden.stem}.{kind}.png"

    def _is_inside(self, path: Path) -> bool:
        return files.real_path(path).is_relative_to(files.real_path(self._folder))


def _is_truncated(png: Path) -> bool:
    """A whole PNG that cannot be read is someone's picture, not a damaged golden."""
    return b"IEND" not in files.read_bytes(png, LARGEST_GOLDEN_BYTES)
