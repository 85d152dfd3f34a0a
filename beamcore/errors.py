"""The one error that bad input raises, and helpers for its message."""

import difflib
from collections.abc import Iterable
from pathlib import Path

LISTED_CHOICES = 12


class InputError(ValueError):
    """Something the user gave is wrong. It reads `file, place: cause. Fix.`"""

    def __init__(
        self, cause: str, *, file: Path | str | None = None, place: str = "", fix: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.place = place
        self.fix = fix
        self._others: list[InputError] = []

    def joined(self, others: Iterable["InputError"]) -> "InputError":
        """Add other errors to this one, each to be reported on a line of its own."""
        self._others += others
        return self

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        what = f"{self.cause}. {self.fix}" if self.fix else self.cause
        return "\n".join([f"{where}: {what}" if where else what, *map(str, self._others)])

    def within(self, file: Path, place: str) -> "InputError":
        """This error, reported at the place in another file that refers to the faulty one."""
        inner = InputError(self.cause, file=self.file, place=self.place)
        return InputError(str(inner), file=file, place=place, fix=self.fix)


class MissingFileError(InputError):
    """A name that leads to no file."""


def too_new(version: int, newest: int, file: Path | None = None) -> InputError:
    """The error for a file that a later release wrote."""
    cause = f"it has format version {version}, and this release reads up to {newest}"
    return InputError(cause, file=file, fix="Upgrade Beamstep.")


def install(extra: str) -> str:
    """The fix for a missing extra."""
    return f'In Beamstep\'s folder, run: pip install ".[{extra}]"'


def plural(count: int, noun: str) -> str:
    """Such as "1 frame" or "2,000 frames"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or else the first few."""
    known = {choice.casefold(): choice for choice in choices}
    if near := difflib.get_close_matches(word.casefold(), known, n=1):
        return f'Did you mean "{known[near[0]]}"?'
    if not known:
        return "None is defined."
    names = list(known.values())
    more = ", ..." if len(names) > LISTED_CHOICES else "."
    return f"Choose from: {', '.join(names[:LISTED_CHOICES])}{more}"


def printable(text: str) -> str:
    """Users' text with its control characters spelt out, so that a terminal obeys none."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
