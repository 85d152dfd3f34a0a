"""Turns a listing into the bytes that BASIC 1.1 keeps in memory and saves.

Spaces, and the case of names, are kept. As on a CPC, a bad line is stored, and fails when it runs.
"""

import re
from collections.abc import Iterator
from typing import Protocol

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
    word.replace(" ", "[ ]*") for word in (*STATEMENT_BYTES.values(), "GO TO", "GO SUB")
    if " " in word
)  # fmt: skip
_WORDS = "|".join(re.escape(word) for word in _CODES if word[0].isalpha())
_TEXT = r'(?:[^:"]|"[^"]*"?)*'
_PART = re.compile(
    rf"""
      (?P<remark>REM(?![A-Z0-9.])|')(?P<remark_text>.*)
    | (?P<data>DATA|DEFINT|DEFSTR|DEFREAL)(?![A-Z0-9.])(?P<data_text>{_TEXT})
    | (?P<keyword>(?:{_PHRASES}|{_WORDS})(?:(?<=\$)|(?![A-Z0-9.$%!]))|FN)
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
    line_numbers = False  # whether a number here is a line's
    for found in _PART.finditer(text):
        if found["remark"] or found["data"]:
            kind = "remark" if found["remark"] else "data"
            yield _CODES[found[kind].upper()] + _literal(found[f"{kind}_text"])
        elif found["keyword"]:
            word = found[0].upper().replace(" ", "")
            line_numbers = word in _BEFORE_LINE_NUMBERS
            yield _CODES[word]
        elif found["name"]:
            line_numbers = False
            # BASIC fills the two zeros with the variable's place when it first runs the line.
            yield bytes([_SUFFIXES[found["suffix"]], 0, 0]) + _name(found["name"])
        elif found["number"]:
            yield _number(found[0], line_numbers)
        elif found["string"]:
            yield _literal(found[0])
        elif found["symbol"]:
            line_numbers = line_numbers and found[0] not in ":?"
            yield _symbol(found[0])
        else:
            line_numbers = False
            yield b"|\0" + _name(found["command"].upper())


def _symbol(text: str) -> bytes:
    word = text.replace(" ", "")
    if code := _CODES.get(_SPELLINGS.get(word, word)):
        return code
    # Any other byte would be taken for a token.
    return _literal(text) if " " <= text < "\x80" else b" "


def _number(text: str, is_line: bool) -> bytes:
    digits = text.replace(" ", "").upper()
    if is_line and digits.isdigit() and float(digits) <= 0xFFFF:
        return bytes([_LINE]) + _word(int(float(digits)))
    try:
        value = numbers.literal(text)
    except Fault:
        return _literal(text)
    if isinstance(value, float):
        return bytes([_REAL]) + numbers.real_to_bytes(value)
    if digits[0] == "&":
        return bytes([_BINARY if digits[1] == "X" else _HEX]) + _word(value)
    if value < 10:
        return bytes([_DIGIT + value])
    return bytes([_BYTE, value]) if value <= 0xFF else bytes([_WORD]) + _word(value)


def _name(text: str) -> bytes:
    return _literal(text[:-1]) + bytes([ord(text[-1:] or "\0") | _LAST_LETTER])


def _literal(text: str) -> bytes:
    return text.encode("latin-1", "replace").replace(b"\0", b"")


def _word(value: int) -> bytes:
    return (value & 0xFFFF).to_bytes(2, "little")
