"""Turns a listing into the bytes that BASIC 1.1 keeps in memory and saves.

Spaces, and the case of names, are kept. As on a CPC, a bad line is stored, and fails when it runs.
"""

import re
from collections.abc import Iterator
from typing import Protocol

from cpcsim import reals
from cpcsim.basic import numbers
from cpcsim.basic.errors import Fault
from cpcsim.basic.keywords import FUNCTION_BYTES, STATEMENT_BYTES

#: Where a program's first line is in memory.
PROGRAM_START = 0x170

_COLON, _DIGIT, _BYTE, _WORD, _BINARY, _HEX, _LINE, _REAL = 1, 14, 0x19, 0x1A, 0x1B, 0x1C, 0x1E, 31
_FUNCTION, _LAST_LETTER = 0xFF, 0x80
_SUFFIXES = {"%": 0x02, "$": 0x03, "!": 0x04, "": 0x0D}
_LINE_BYTES = 5  # a line's length and number, and the zero that ends it

_CODES = {word.replace(" ", ""): bytes([byte]) for byte, word in STATEMENT_BYTES.items()}
_CODES |= {word: bytes([_FUNCTION, byte]) for byte, word in FUNCTION_BYTES.items()}
_CODES |= {word: bytes([_COLON]) + _CODES[word] for word in ("ELSE", "'")}
_CODES[":"] = bytes([_COLON])
_SPELLINGS = {"?": "PRINT", "=<": "<=", "=>": ">="}
_BEFORE_LINE_NUMBERS = frozenset(
    {"AUTO", "DELETE", "EDIT", "ELSE", "ERL", "GOSUB", "GOTO", "LIST", "RENUM", "RESTORE"}
    | {"RESUME", "RUN", "THEN"}
)

_PHRASES = "|".join(
    phrase.replace(" ", "[ ]*")
    for phrase in ("ON ERROR GO TO 0", "ON BREAK", "ON SQ", "GO TO", "GO SUB")
)
# In reverse order, INKEY$ is tried before INKEY.
_WORDS = "|".join(re.escape(word) for word in sorted(_CODES, reverse=True) if word[0].isalpha())
_TEXT = r'(?:[^:"]|"[^"]*"?)*'
_QUOTED_OR_NOT = re.compile(r'"[^"]*"?|[^"]+')
_BLANK = re.compile(r"[\0-\x1f\xa0]")  # a CPC drops a no-break space, but the lexer takes it
_PART = re.compile(
    rf"""
      (?P<remark>REM(?![A-Z0-9.])|')(?P<remark_text>.*)
    | (?P<data>DATA|DEFINT|DEFSTR|DEFREAL)(?![A-Z0-9.])(?P<data_text>{_TEXT})
    | (?P<keyword>(?:{_PHRASES}|{_WORDS})(?:(?<=\$)|(?![A-Z0-9.]))|FN)
    | (?P<name>[A-Z][A-Z0-9.]*)(?P<suffix>[$%!]?)
    | (?P<number>{numbers.LITERAL.replace(" ", "[ ]")})
    | (?P<string>"[^"]*"?)
    | \|(?P<command>[A-Z0-9.]*)
    | (?P<symbol><[ ]*[>=]|>[ ]*=|=[ ]*[<>]|.)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)


class Listing(Protocol):
    lines: dict[int, str]


def tokenise(program: Listing) -> bytes:
    """The whole program, with the two zeros that end it."""
    return b"".join(tokenise_line(*line) for line in program.lines.items()) + bytes(2)


def tokenise_line(number: int, text: str) -> bytes:
    body = b"".join(_parts(text))
    return _word(len(body) + _LINE_BYTES) + _word(number) + body + bytes(1)


def _parts(text: str) -> Iterator[bytes]:
    # How digits are stored depends on what came before them.
    digits = _number
    for found in _PART.finditer(text):
        if found["remark"]:
            yield _CODES[found["remark"].upper()] + _literal(found["remark_text"])
        elif found["data"]:
            yield _CODES[found["data"].upper()]
            for piece in _QUOTED_OR_NOT.findall(found["data_text"]):
                yield _literal(piece) if piece[0] == '"' else _plain(piece)
        elif found["keyword"]:
            word = found[0].upper().replace(" ", "")
            digits = _line_number if word in _BEFORE_LINE_NUMBERS else _number
            yield _CODES[word]
        elif found["name"]:
            digits = _plain
            # BASIC fills the two zeros with the variable's place when it first runs the line.
            yield bytes([_SUFFIXES[found["suffix"]], 0, 0]) + _name(found["name"])
        elif found["number"]:
            yield digits(found[0]) if found[0][0].isdigit() else _number(found[0])
        elif found["string"]:
            digits = _number if digits is _plain else digits
            yield _literal(found[0])
        elif found["symbol"]:
            word = found[0].replace(" ", "")
            if word in (":", "?", "#") or (digits is _plain and _plain(word).strip()):
                digits = _number
            yield _CODES.get(_SPELLINGS.get(word, word)) or _plain(found[0])
        else:
            digits = _number
            yield b"|\0" + _name(found["command"].upper()) if found["command"] else b"|\x80"


def _line_number(text: str) -> bytes:
    if text.isdigit() and 0 < float(text) <= 0xFFFF:
        return bytes([_LINE]) + _word(int(float(text)))
    return _plain(text)


def _number(text: str) -> bytes:
    try:
        value = numbers.literal(text)
    except Fault:
        return _plain(text)
    if isinstance(value, float):
        return bytes([_REAL]) + reals.real_to_bytes(value)
    if text[0] == "&":
        return bytes([_BINARY if "X" in text.upper() else _HEX]) + _word(value)
    if value < 10:
        return bytes([_DIGIT + value])
    return bytes([_BYTE, value]) if value <= 0xFF else bytes([_WORD]) + _word(value)


def _plain(text: str) -> bytes:
    """Text outside quotes, less the characters that would be taken for tokens."""
    return _BLANK.sub(" ", text).encode("ascii", "ignore")


def _name(text: str) -> bytes:
    return _literal(text[:-1]) + bytes([ord(text[-1]) | _LAST_LETTER])


def _literal(text: str) -> bytes:
    return text.encode("latin-1", "replace").replace(b"\0", b"")


def _word(value: int) -> bytes:
    return (value & 0xFFFF).to_bytes(2, "little")
