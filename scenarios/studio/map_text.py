"""Changing a map's rows of cells in a TOML text, and keeping their comments and spacing."""

import itertools
import re

from scenarios.format import scanner
from scenarios.format.scanner import Key, Statement
from scenarios.studio.toml_text import put

Rows = list[list[int]]

_NUMBER_OR_COMMENT = re.compile(r"#[^\r\n]*|(?P<space> *)(?P<number>[-+\w.]+)")


def put_cells(text: str, key: Key, old: Rows, new: Rows) -> str:
    """Change cells in rows of the same size. On a large map, `put` is too slow for a stroke."""
    statement = _assignment(text, key)
    if statement is None:
        return put(text, key, new)
    pairs = zip(itertools.chain(*old), itertools.chain(*new), strict=True)
    cells = text[statement.value : statement.end]
    aligned = re.search(r", {2,}[-\d]", cells)

    def changed(token: re.Match[str]) -> str:
        if token["number"] is None:
            return token[0]
        before, after = next(pairs)
        if before == after:
            return token[0]
        if aligned:
            return f"{token['space'][:1]}{after}".rjust(len(token[0]))
        return f"{token['space']}{after}"

    return text[: statement.value] + _NUMBER_OR_COMMENT.sub(changed, cells) + text[statement.end :]


def swap_layers(text: str, key: Key, layers: dict[str, Rows], first: str, second: str) -> str:
    """Exchange the places of two of the `layers` that are written at `key`."""
    found = [_assignment(text, (*key, name)) for name in (first, second)]
    if found[0] and found[1]:
        (a, b), (c, d) = sorted(
            (it.start, it.start + len(text[it.start : it.end].rstrip("\r\n"))) for it in found if it
        )
        return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]
    for name in layers:  # in an inline table, a key that is put back goes last
        name = {first: second, second: first}.get(name, name)
        text = put(put(text, (*key, name), None), (*key, name), layers[name])
    return text


def _assignment(text: str, key: Key) -> Statement | None:
    return next((it for it in scanner.statements(text) if it.key == key and it.value), None)
