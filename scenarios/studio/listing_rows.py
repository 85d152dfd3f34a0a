"""A listing laid out as rows of a given width. A line of BASIC can have 255 letters."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from scenarios.debugger.base import Listing, ListingLine

LEAST_LETTERS, HANGING = 12, 2
_PADDED_COMMENT = re.compile(r'^([^"]*[^" ])  +; ')  # in a disassembly


class Row(NamedTuple):
    line: ListingLine
    text: str
    kind: Literal["label", "first", "continued"]
    #: How many of the line's letters are in the rows before. Wrapping changes only the blanks.
    skipped: int = 0

    def columns(self, part: range) -> range:
        """Where this row has a part of the line's text."""
        ends = (_letters(self.line.text[:end]) - self.skipped for end in (part.start, part.stop))
        columns = [column for column, letter in enumerate(self.text) if not letter.isspace()]
        columns = columns[slice(*(max(0, end) for end in ends))]
        return range(columns[0], columns[-1] + 1) if columns else range(0)


def lay_out(listing: Listing, letters: int) -> list[Row]:
    rows = []
    for line in listing.lines:
        if line.label:
            rows.append(Row(line, f"{line.label}:", "label"))
        skipped = 0
        for text in wrapped(line.text, max(LEAST_LETTERS, letters)):
            rows.append(Row(line, text, "continued" if skipped else "first", skipped))
            skipped += _letters(text)
    return rows


def _letters(text: str) -> int:
    return sum(map(len, text.split()))


@lru_cache(4096)  # each step lists the program again
def wrapped(text: str, letters: int) -> tuple[str, ...]:
    """Later rows hang under the first. Deep indentation gives way to the text."""
    text = text.expandtabs(4).rstrip()
    if len(text) > letters:
        text = _PADDED_COMMENT.sub(r"\1 ; ", text)
    rest = text.lstrip()
    indent = " " * min(len(text) - len(rest), letters // 2)
    hanging, rows = indent + " " * HANGING, []
    while len(rest) > (room := letters - len(indent)):
        cut = _cut(rest, room)
        rows.append(indent + rest[:cut].rstrip())
        indent, rest = hanging, rest[cut:].lstrip()
    return (*rows, indent + rest)


def _cut(text: str, room: int) -> int:
    """Before an assembler's comment, or else after a statement, a word or an argument."""
    if (comment := text.find(" ; ", 0, room + 3)) > 0:
        return comment
    for marks in ":", " ", ",(":
        cut = max(text.rfind(mark, 0, room + (mark == " ")) for mark in marks) + 1
        if cut > room // 3:
            return cut
    return room
