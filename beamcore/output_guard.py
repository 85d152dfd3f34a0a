"""The one check that every output of a command passes, before the work starts.

An output is refused if it is a file that the command's scenarios name, or another of its outputs,
or if it would replace a file of another kind. A new output calls `OutputGuard.claim`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError
from beamcore.files import check_writable, folded, real_path, writing
from beamcore.kinds import Kind, kind_of_file

_RENAME = "Choose another name."


class Use(NamedTuple):
    """A file that is in use. `purpose` follows "it is", as in "a file that a.toml reads"."""

    path: Path
    purpose: str


class _Series(NamedTuple):
    """Outputs that are claimed by a pattern of names, such as numbered frames."""

    folder: Path
    includes: Callable[[str], bool]
    purpose: str

    def holds(self, path: Path) -> bool:
        return any(
            self.includes(file.name)
            and not identities(file.parent).isdisjoint(identities(self.folder))
            for file in (path, real_path(path))
        )


def identities(path: Path) -> set[Hashable]:
    """Keys that identify a file. Two paths are the same file if they share a key.

    Letter case never tells files apart: a scenario finds either, and so do Windows and macOS.
    """
    name = folded(str(real_path(path)))
    try:
        status = path.stat()
    except (OSError, ValueError):
        return {name}
    return {name, (status.st_dev, status.st_ino)} if status.st_ino else {name}


class OutputGuard:
    """The files in use. `inputs` is iterated only when needed, as finding them takes time."""

    def __init__(self, inputs: Iterable[Use] = ()) -> None:
        self._inputs = inputs
        self._claims: list[Use] = []
        self._series: list[_Series] = []

    @cached_property
    def _uses(self) -> dict[Hashable, Use]:
        return {key: use for use in self._inputs for key in identities(use.path)}

    def claim(self, path: Path, writer: str, kind: Kind) -> None:
        """Reserve a file for `writer`, such as "--record", or refuse it."""
        self.check(path, writer, kind)
        self._reserve(path, writer)

    def claim_kept(self, path: Path, writer: str) -> None:
        """Reserve a file that `writer` has read and checked itself, and will keep up to date."""
        self.check_unused(path, writer)
        self._reserve(path, writer)

    def claim_series(
        self, pattern: Path, includes: Callable[[str], bool], writer: str, kind: Kind
    ) -> None:
        """Reserve each file beside `pattern` whose name `includes` accepts."""
        check_writable(pattern)
        series = _Series(pattern.parent, includes, f"written by {writer}")
        for use in self._uses.values():
            if series.holds(use.path):
                raise _conflict(use, writer)
        for path in _entries(series.folder):
            if includes(path.name):  # it may be a link to any file
                self.check_unused(path, writer)
                _check_kind(path, writer, kind)
                self._uses.update(dict.fromkeys(identities(path), Use(path, series.purpose)))
        self._series.append(series)
        self._reserve(pattern, writer)

    def check(self, path: Path, writer: str, kind: Kind) -> None:
        """Like `claim`, but several writers may have the file, and must agree on its contents."""
        self.check_unused(path, writer)
        check_writable(path)
        _check_kind(path, writer, kind)

    def check_unused(self, path: Path, writer: str) -> None:
        """Refuse an input or a claimed output, by whatever name."""
        for key in identities(path):
            if use := self._uses.get(key):
                raise _conflict(Use(path, use.purpose), writer)
        for series in self._series:
            if series.holds(path):
                raise _conflict(Use(path, series.purpose), writer)

    def _reserve(self, path: Path, writer: str) -> None:
        real, use = real_path(path), Use(path, f"written by {writer}")
        for other in self._claims:
            if real.is_relative_to(other.path) or other.path.is_relative_to(real):
                cause = f"{other.path} is {other.purpose}, and one cannot be the other's folder"
                raise InputError(cause, file=path, fix=_RENAME)
        self._claims.append(use._replace(path=real))
        self._uses.update(dict.fromkeys(identities(path), use))


def _conflict(use: Use, writer: str) -> InputError:
    return InputError(
        f"it is {use.purpose}, so {writer} cannot write it", file=use.path, fix=_RENAME
    )


def _entries(folder: Path) -> Iterator[Path]:
    with writing(folder):
        if folder.is_dir():
            yield from sorted(folder.iterdir())


def _check_kind(path: Path, writer: str, kind: Kind) -> None:
    """Refuse to replace anything but an empty file or one of this kind."""
    with writing(path):
        if not path.exists():
            return
        if not path.is_file():
            raise InputError("this is not a file", file=path, fix=_RENAME)
        found = kind_of_file(path) if path.stat().st_size else kind
    if found is not kind:
        what = f"{found.name}, not" if found else "not"
        cause = f"it is {what} {kind.name}, so {writer} does not replace it"
        raise InputError(cause, file=path, fix="Move it away, or choose another name.")
