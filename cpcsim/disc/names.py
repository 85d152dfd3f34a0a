"""AMSDOS's file names: `[user][drive]:NAME.EXT`, of up to eight characters and three."""

import re
from typing import NamedTuple

from cpcsim.disc.errors import DiscError, Status

USERS = range(16)
STEM_LENGTH, EXTENSION_LENGTH = 8, 3
#: What AMSDOS tries, in order, when it reads a name that was typed with no dot.
USUAL_EXTENSIONS = ("", "BAS", "BIN")

_LETTER = r"[^\0- <>.,;:=\[\]%_|()/\\\x7f]"
_TYPED = re.compile(
    rf" *(?:([0-9]{{0,2}}) *[AB]? *:)? *({_LETTER}{{1,8}}) *(?:\. *({_LETTER}{{0,3}}))? *"
)
_SEVEN_BITS = bytes(range(128)) * 2  # a name's top bits are the file's attributes


class Name(NamedTuple):
    user: int
    stem: str
    extension: str

    def __str__(self) -> str:
        return f"{self.stem}.{self.extension}"

    @property
    def padded(self) -> str:
        """As a catalogue shows it."""
        return f"{self.stem:{STEM_LENGTH}}.{self.extension:{EXTENSION_LENGTH}}"

    @classmethod
    def parse(cls, typed: str, user: int = 0, *, wild: bool = False) -> "Name":
        """A name as a program gives it. `wild` allows the wildcards ? and *."""
        found = _TYPED.fullmatch(_text(typed.encode("latin-1", "replace")))
        if found and found[1]:
            user = int(found[1])
        if not found or user not in USERS or (not wild and set(found[0]) & set("*?")):
            fix = "Use up to 8 letters or digits, and up to 3 more after a dot."
            raise DiscError(Status.BAD_COMMAND, f'"{typed}" cannot name a file on a disc', fix=fix)
        return cls(user, found[2], found[3] or "")

    @classmethod
    def from_bytes(cls, data: bytes) -> "Name":
        """From the start of a directory entry or a header."""
        text = _text(data[1 : 1 + STEM_LENGTH + EXTENSION_LENGTH])
        return cls(data[0], text[:STEM_LENGTH].rstrip(" "), text[STEM_LENGTH:].rstrip(" "))

    def to_bytes(self) -> bytes:
        text = self.stem.ljust(STEM_LENGTH) + self.extension.ljust(EXTENSION_LENGTH)
        return bytes([self.user]) + text.encode("ascii")

    def matches(self, pattern: "Name") -> bool:
        wanted = _expanded(pattern.stem, STEM_LENGTH) + "."
        wanted += _expanded(pattern.extension, EXTENSION_LENGTH)
        pairs = zip(wanted, self.padded, strict=True)
        return self.user == pattern.user and all(want in ("?", have) for want, have in pairs)


def _text(data: bytes) -> str:
    return data.translate(_SEVEN_BITS).decode("ascii").upper()


def _expanded(part: str, length: int) -> str:
    before, star, _ = part.partition("*")
    return before.ljust(length, "?" if star else " ")
