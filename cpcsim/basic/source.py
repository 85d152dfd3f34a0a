"""A listing's bytes as lines of text in which each character is one of the CPC's 256."""

import itertools
import re
import unicodedata
from pathlib import Path

from beamcore.errors import InputError
from beamcore.kinds import check_text

MAX_SOURCE_BYTES = 1 << 20
#: The characters that a typed line holds, with its number.
MAX_LINE = 255

# A byte that is not UTF-8 stands for itself, so a listing reads the same in Windows-1252.
_OWN_BYTES = {0xDC00 + byte: byte for byte in range(128, 256)}
_LINE_END = re.compile(r"(\r\n?|\n)")
_OPEN_STRING = re.compile(r"""(?:(?!\bREM\b)[^"']|"[^"]*")*"[^"]*""", re.IGNORECASE)
_NEW_LINE = re.compile(r"[ \t\xa0]*(?:[0-9']|REM\b)", re.IGNORECASE)


def source_lines(data: bytes, path: Path | str) -> list[str]:
    """The lines, whatever their ends."""
    return _LINE_END.split(_decode(data, path))[::2]


def listing_lines(data: bytes, path: Path | str) -> list[str]:
    """The lines as a CPC reads them: only CR ends one, and a bare LF is a character.

    Editors end lines with LF too. So LF is kept only in a string that goes on to be closed, or,
    among CRs, where no line number follows.
    """
    first, *parts = _LINE_END.split(_decode(data, path))
    ends, texts = parts[::2], parts[1::2]
    has_returns = bool(ends) and (ends[-1] != "\n" or 2 * ends.count("\n") < len(ends))
    lines, current = [first], 0
    for index, (end, text) in enumerate(zip(ends, texts, strict=True)):
        last, continues = lines[current], False
        if end == "\n" and len(last) <= MAX_LINE and _is_numbered(last):
            if _OPEN_STRING.fullmatch(last):
                continues = has_returns or _closes_string(texts[index : index + MAX_LINE])
            else:
                continues = has_returns and bool(text.strip()) and not _is_numbered(text)
        if continues:
            lines[current] += end + text
        else:
            current = len(lines)
        lines.append("" if continues else text)  # so that each keeps its place in the file
    for line in lines:
        if (length := len(line.rstrip(" \t"))) > MAX_LINE and _is_numbered(line):
            cause = f"Line too long (error 23): it has {length:,} characters, and a CPC takes 255"
            place = f"line {re.findall('[0-9]{1,5}', line)[0]}"
            raise InputError(cause, file=path, place=place, fix="Split it, or shorten its comment.")
    return lines


def _closes_string(texts: list[str]) -> bool:
    """Whether a quote comes before the next numbered line or comment."""
    rest = itertools.takewhile(lambda text: not _NEW_LINE.match(text), texts)
    return any('"' in text for text in rest)


def _is_numbered(line: str) -> bool:
    return line.lstrip(" \t\xa0")[:1].isdecimal()


def _decode(data: bytes, path: Path | str) -> str:
    """A character past U+00FF becomes a question mark."""
    check_text(data, path)
    text = data.decode("utf-8-sig", "surrogateescape").partition("\x1a")[0]  # CP/M's end of file
    text = unicodedata.normalize("NFC", text.rstrip("\0").translate(_OWN_BYTES))
    return text.encode("latin-1", "replace").decode("latin-1")
