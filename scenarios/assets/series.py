"""Numbered files that make one sheet, named by a pattern such as walk%d.png or walk*.png."""

import contextlib
import os
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from beamcore import files
from beamcore.errors import InputError, MissingFileError

_WILDCARD = re.compile(r"(%\d*d|\*)")
_NUMBER = re.compile(r"([0-9]+)")


def locate_art(folder: Path, written: str) -> Path:
    """As `files.locate`, but the last name may be a pattern."""
    try:
        return files.locate(folder, written)
    except MissingFileError:
        *folders, name = files.path_parts(written)
        if not _WILDCARD.search(name):
            raise
        return files.locate(folder, str(Path(*folders))) / name


def is_pattern(path: Path) -> bool:
    return bool(_WILDCARD.search(path.name)) and not os.path.lexists(path)


def members(pattern: Path) -> list[Path]:
    """The files that a pattern matches, with 2 before 10."""
    before, wildcard, after, *more = _WILDCARD.split(files.folded(pattern.name))
    if more:
        raise InputError("it has more than one * or %d", file=pattern, fix="Keep only one.")
    middle = ".*" if wildcard == "*" else "[0-9]+"
    # Hidden files are left out, since macOS puts a ._NAME beside each file on a foreign disc.
    matches = re.compile(rf"(?!\.){re.escape(before)}{middle}{re.escape(after)}").fullmatch
    found = []
    with contextlib.suppress(OSError):
        found = [
            path for path in sorted(pattern.parent.iterdir()) if matches(files.folded(path.name))
        ]
    if not found:
        fix = "In a pattern, %d stands for a number and * for any text."
        raise InputError("no file matches it", file=pattern, fix=fix)
    found.sort(key=_natural)
    for first, second in pairwise(found):
        if _natural(first) == _natural(second):
            cause = f"it has the same number as {first.name}"
            raise InputError(cause, file=second, fix="Remove or rename one of them.")
    return found


def describe_gap(paths: list[Path]) -> str | None:
    """A notice of the first place where the numbers do not go up by one."""
    for first, second in pairwise(paths):
        one, other = _natural(first), _natural(second)
        steps = [b - a for a, b in zip(one[1::2], other[1::2], strict=False) if a != b]
        if one[::2] == other[::2] and steps[0] > 1:
            return f"goes from {first.name} to {second.name}: the numbers between have no image."
    return None


def _natural(path: Path) -> list[Any]:
    """A natural sort key: the name's text and numbers, alternating."""
    parts = _NUMBER.split(files.folded(path.name))
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
