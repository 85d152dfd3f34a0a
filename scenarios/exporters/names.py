"""Users' words as identifiers and comments that C, Z80 assembly and BASIC all accept."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence

LONGEST_NAME, LONGEST_COMMENT, LISTED_NAMES = 40, 60, 6


def _ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def comment_text(text: str) -> str:
    """Text with nothing in it that could end a comment, a string or a line."""
    return re.sub(r"[^A-Za-z0-9_.-]+", " ", _ascii(text))[:LONGEST_COMMENT].strip()


def name_list(names: Sequence[str]) -> str:
    """The first few names, for a notice."""
    more = len(names) - LISTED_NAMES
    return ", ".join(names[:LISTED_NAMES]) + (f" and {more} more" if more > 0 else "")


class Names:
    """Hands out stems. A stem is only ever used with an ending, so it may well be a keyword."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {word.lower() for word in taken}
        self._tried: dict[tuple[str, ...], itertools.count[int]] = {}

    def claim(self, name: str, *endings: str) -> str:
        """A stem that makes a new identifier with each ending, in any letter case."""
        first = "_".join(re.findall(r"[A-Za-z0-9]+", _ascii(name)))[:LONGEST_NAME] or "unnamed"
        first = f"n{first}" if first[0].isdigit() else first
        numbers = self._tried.setdefault((first.lower(), *endings), itertools.count(1))
        while True:
            stem = first if (number := next(numbers)) == 1 else f"{first}_{number}"
            words = {f"{stem}{ending}".lower() for ending in endings}
            if not words & self._taken:
                self._taken |= words
                return stem
