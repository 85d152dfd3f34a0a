"""Turns a line's text into tokens. It never fails: a bad line is harmless until it runs."""

import functools
import re
from collections.abc import Iterator

from cpcsim.basic.keywords import KEYWORDS
from cpcsim.basic.numbers import LITERAL
from cpcsim.basic.tokens import Token

_TOKEN = re.compile(
    rf"""[ \t\xa0]*(?:
        (?P<number>{LITERAL.replace(" ", "[ ]")})
      | "(?P<string>[^"]*)"?
      | (?P<jump>GO[ ]+(?:TO|SUB)\b)
      | (?P<name>[A-Z][A-Z0-9.]*[$%!]?)
      | \|(?P<command>[A-Z0-9.]*)
      | (?P<symbol><[ ]*[>=] | >[ ]*[=<] | =[ ]*[<>] | [^ \t\xa0])
    )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DATA = re.compile(r'(?:[^:"]|"[^"]*"?)*')
_SPELLINGS = {"?": "PRINT", "=<": "<=", "=>": ">=", "><": "<>", "[": "(", "]": ")"}
# Equal tokens are one object: a long program's would keep Python's collector busy.
_token = functools.lru_cache(maxsize=4096)(Token)


def tokens(line: str) -> Iterator[Token]:
    """Kinds: number, string, name, command (an RSX), keywords and symbols.

    REM and DATA hold the text that follows them as their value.
    """
    at = 0
    while found := _TOKEN.match(line, at):
        at, kind, text = found.end(), found.lastgroup or "", found[0].lstrip(" \t\xa0")
        word = text.upper().replace(" ", "") if text.isascii() else "unknown"
        if kind in ("number", "string"):
            yield _token(kind, text, found[kind])
        elif kind == "command":
            yield _token(kind, text, word[1:])
        elif word in ("REM", "'"):
            yield _token(word, text, line[at:])
            return
        elif word == "DATA":
            data = _DATA.match(line, at)
            assert data is not None
            at = data.end()
            yield _token(word, text, data[0])
        elif kind != "name" or word in KEYWORDS:
            yield _token(_SPELLINGS.get(word, word), text)
        elif word[-1] in "$%!" and word[:-1] in KEYWORDS:  # so `len%` cannot be a variable
            yield _token(word[:-1], text[:-1])
            at -= 1
        elif word.startswith("FN"):
            yield _token("FN", text[:2])
            at = found.start(kind) + 2
        else:
            yield _token(kind, text, word)
