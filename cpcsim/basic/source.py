"""A listing's bytes as lines of text in which each character is one of the CPC's 256."""

import re
import unicodedata
from pathlib import Path

from beamcore.kinds import check_text

MAX_SOURCE_BYTES = 1 << 20

# A byte that is not UTF-8 stands for itself, so a listing reads the same in Windows-1252.
_OWN_BYTES = {0xDC00 + byte: byte for byte in range(128, 256)}


def source_lines(data: bytes, path: Path | str) -> list[str]:
    """The lines, whatever their ends. A character past U+00FF becomes a question mark."""
    check_text(data, path)
    text = data.decode("utf-8-sig", "surrogateescape").partition("\x1a")[0]  # CP/M's end of file
    text = unicodedata.normalize("NFC", text.rstrip("\0").translate(_OWN_BYTES))
    return re.split(r"\r\n?|\n", text.encode("latin-1", "replace").decode("latin-1"))
