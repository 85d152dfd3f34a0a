"""Unicode text in Beamstep's 8x8 font. Accented Latin letters are built from their parts."""

import functools
import unicodedata
from collections.abc import Container

import numpy as np

from beamcore.font import GLYPHS

GLYPH_SIZE = 8
LINE_GAP = 1
MAX_COLUMNS, MAX_ROWS = 80, 25  # the most that any screen shows
ACCENT_ROWS = 2  # free above a small letter
BASELINE = 7  # the first row below a letter

# The font is in the CPC's order, which differs from Unicode's outside ASCII, and at "^".
_FONT_CODES = {
    **{chr(code): code for code in range(32, 127)},
    **dict(zip("^£©¶§¼½¾±÷¬¿¡", (160, *range(163, 167), *range(168, 176)), strict=True)),
    **dict(zip("ß♣♦♥♠↑↓←→", (177, *range(226, 230), *range(240, 244)), strict=True)),
}
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019", "'"),
        **dict.fromkeys("\u201c\u201d\u201e", '"'),
        **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
        "æ": "ae",
        "Æ": "AE",
        "œ": "oe",
        "Œ": "OE",
        "«": "<<",
        "»": ">>",
        "\t": " ",
        "\u00d7": "x",
        "\u00a0": " ",
        "\u2764": "♥",
        "\ufe0f": "",
    }
)
_ACCENTS_ABOVE = {
    "\N{COMBINING GRAVE ACCENT}": (0b01100000, 0b00010000),
    "\N{COMBINING ACUTE ACCENT}": (0b00001100, 0b00010000),
    "\N{COMBINING CIRCUMFLEX ACCENT}": (0b00111000, 0b01000100),
    "\N{COMBINING TILDE}": (0b01110010, 0b10011100),
    "\N{COMBINING MACRON}": (0b01111100, 0),
    "\N{COMBINING BREVE}": (0b01000100, 0b00111000),
    "\N{COMBINING DOT ABOVE}": (0b00011000, 0),
    "\N{COMBINING DIAERESIS}": (0b01101100, 0),
    "\N{COMBINING RING ABOVE}": (0b00111000, 0b00101000),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": (0b00110110, 0b01001000),
    "\N{COMBINING CARON}": (0b00101000, 0b00010000),
}
_ACCENTS_BELOW = {
    "\N{COMBINING CEDILLA}": 0b00110000,
    "\N{COMBINING COMMA BELOW}": 0b00100000,
    "\N{COMBINING OGONEK}": 0b00001100,
}
_SHAPED_AS_SMALL = "COSUWZ"  # only their height tells these capitals from small letters
_STROKED = dict(zip("øØłŁđĐ", "oOlLdD", strict=True))
_STROKE = np.array([0, 0b10, 0b100, 0b11000, 0b110000, 0b1000000, 0b10000000, 0], np.uint8)


def split_lines(text: str, keep: Container[str] = ()) -> list[str]:
    """The text's lines, with one character for each cell. Those in `keep` are never replaced."""
    cells = (c if c in keep else _plain_form(c) for c in unicodedata.normalize("NFC", text))
    return "".join(cells).split("\n")


def _plain_form(character: str) -> str:
    plain = character.translate(_LOOKALIKES)
    return plain if plain in _FONT_CODES else unicodedata.normalize("NFKC", plain)


@functools.lru_cache(1024)
def dots(character: str) -> np.ndarray | None:
    """A character as a mask, if the font has it."""
    rows = _glyph(character)
    return np.unpackbits(np.frombuffer(rows, np.uint8)).reshape(-1, GLYPH_SIZE) if rows else None


def render(text: str) -> np.ndarray:
    """Lines of text as a mask of dots."""
    lines = [line[:MAX_COLUMNS] for line in split_lines(text)[:MAX_ROWS]]
    width = max(1, *map(len, lines))
    unknown = _glyph("?") or b""
    cells = b"".join(_glyph(c) or unknown for line in lines for c in line.ljust(width))
    glyphs = np.frombuffer(cells, np.uint8).reshape(len(lines), width, GLYPH_SIZE)
    rows = np.pad(np.unpackbits(glyphs.swapaxes(1, 2), axis=2), ((0, 0), (0, LINE_GAP), (0, 0)))
    return rows.reshape(-1, width * GLYPH_SIZE)[:-LINE_GAP]


@functools.lru_cache(1024)
def _glyph(character: str) -> bytes | None:
    if character in _STROKED:
        return (GLYPHS[ord(_STROKED[character])] | _STROKE).tobytes()
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter not in _FONT_CODES:
        return None
    rows = GLYPHS[_FONT_CODES[letter]].tolist()
    for accent in accents:
        if accent in _ACCENTS_BELOW:
            rows[BASELINE] |= _ACCENTS_BELOW[accent]
        elif accent in _ACCENTS_ABOVE:
            mark = _ACCENTS_ABOVE[accent][: 1 if letter in _SHAPED_AS_SMALL else ACCENT_ROWS]
            body = rows[ACCENT_ROWS:] if letter in "ij" else _shortened(rows, len(mark))
            rows = [*mark, *body]
        else:
            return None
    return bytes(rows)


def _shortened(rows: list[int], by: int) -> list[int]:
    """A letter with room above it: the rows that are most like the one above them are left out."""
    rows = list(rows)
    for _ in range(by):
        changes = [(rows[n] ^ rows[n - 1]).bit_count() for n in range(1, len(rows) - 2)]
        del rows[1 + changes.index(min(changes)) if rows[0] else 0]
    return rows
