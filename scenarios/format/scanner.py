"""Finds the position of each key in a TOML text, which `tomllib` does not report."""

import collections
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

Key = tuple[Any, ...]  # names, and the indices of list entries

KEY_PART = re.compile(r"""[\w-]++|"(?:\\.|[^\\"\n])*+"|'[^'\n]*+'""")
_LONG_STRING = r'"{3}(?:\\.|[^\\])*?"{3,5}|\'{3}.*?\'{3,5}'
_DOTTED = rf"(?:{KEY_PART.pattern})(?:[ \t]*+\.[ \t]*+(?:{KEY_PART.pattern}))*+"
_COMMENT = r"#[^\r\n]*"
_WORDS = re.compile(rf"{_LONG_STRING}|{_COMMENT}|(?P<dotted>{_DOTTED})", re.DOTALL)
_TOKEN = re.compile(
    rf"""{_LONG_STRING}|"(?:\\.|[^\\"])*"|'[^']*'|{_COMMENT}|\r\n?|[\n=,\[\]{{}}]|\Z""", re.DOTALL
)
_DEPTH = {"[": 1, "{": 1, "]": -1, "}": -1}


class Statement(NamedTuple):
    """A header or an assignment: whole lines, from offset `start` to `end`."""

    table: Key
    key: Key  # for a header, the same as `table`
    start: int
    value: int | None  # the offset after the equals sign
    end: int


def statements(text: str) -> Iterator[Statement]:
    """The statements of valid TOML."""
    table: Key = ()
    entries: collections.Counter[Key] = collections.Counter()
    start, depth, value = 0, 0, None
    for token in _TOKEN.finditer(text):
        depth += _DEPTH.get(token[0], 0)
        if token[0] == "=" and value is None:
            value = token.end()
        elif depth == 0 and not token[0].strip():
            end = token.end()
            if value is not None:
                yield Statement(
                    table, table + _parse_key(text[start:value] + "0"), start, value, end
                )
            elif (line := text[start:end].strip()).startswith("["):
                table = _header_key(line, entries)
                yield Statement(table, table, start, None, end)
            start, value = end, None


def inline_keys(text: str, statement: Statement) -> Iterator[tuple[Key, int]]:
    """The inline tables within an assignment's value, and their keys, each with its offset."""
    if statement.value is None or text.find("{", statement.value, statement.end) < 0:
        return
    key, opened, previous = statement.key, [], statement.value
    for token in _TOKEN.finditer(text, statement.value, statement.end):
        mark = token[0]
        if mark == "[":
            opened.append((mark, key))
            key = (*key, 0)
        elif mark == "{":
            opened.append((mark, key))
            yield key, token.start()
        elif mark in ("]", "}"):
            key = opened.pop()[1]
        elif mark == "," and opened[-1][0] == "[":
            key = (*key[:-1], key[-1] + 1)
        elif mark == "=":
            key = opened[-1][1] + _parse_key(text[previous : token.end()] + "0")
            yield key, token.start()
        if mark in ("{", ","):
            previous = token.end()


def find_long_key(text: str, limit: int) -> int | None:
    """The offset of the first dotted key with more than `limit` parts. The TOML may be invalid."""
    for word in _WORDS.finditer(text):
        dotted = word["dotted"]
        if dotted and dotted.count(".") >= limit and len(KEY_PART.findall(dotted)) > limit:
            return word.start()
    return None


def _header_key(line: str, entries: collections.Counter[Key]) -> Key:
    """A header's key, with the index of each `[[entry]]` on the way. It counts new entries."""
    *parents, last = _parse_key(line)
    key: Key = ()
    for part in parents:
        key += (part,)
        if key in entries:
            key += (entries[key] - 1,)
    key += (last,)
    if line.startswith("[["):
        entries[key] += 1
        key += (entries[key] - 1,)
    return key


def _parse_key(statement: str) -> Key:
    parts, inner = [], tomllib.loads(statement.encode(errors="replace").decode())
    while isinstance(inner, dict) and inner:
        [(name, inner)] = inner.items()
        parts.append(name)
    return tuple(parts)
