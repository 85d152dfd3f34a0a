"""What a scenario's tables define, and where they refer to it, `[on]` tables included."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scenarios.studio.toml_text import Key

ENTRY_LISTS = ("timeline", "keys", "events", "expect")
NAMED_TABLES = (
    *("sheets", "images", "layers", "animations", "actors", "templates", "windows", "maps"),
)
PLACEHOLDER = re.compile(r"\{([^{}.]+)\.[^{}]*\}")  # a variable in a text: {hero.score}

Tables = dict[str, Any]
Name = tuple[str, str]  # a kind, such as "actors", and a name

# An entry means nothing without what these keys name.
_SUBJECTS = {
    **dict.fromkeys(("actor", "who", "touches", "collect"), "actors"),
    "layer": "layers",
    "window": "windows",
}


class Reference(NamedTuple):
    """The string at `key` uses `name`. If that is removed, `dependent` goes with it."""

    name: Name
    key: Key
    dependent: Key


def kind_of(table: str) -> str:
    """Sheets and images share their names."""
    return "sheets" if table == "images" else table


def roots(tables: Tables) -> dict[Key, Tables]:
    """The shared tables, and each machine's own."""
    return {(): tables} | {("on", name): own for name, own in tables.get("on", {}).items()}


def tables_of(tables: Tables, *kinds: str) -> Iterator[tuple[Key, Tables]]:
    """The named tables or the entries of these kinds. Another machine's may be malformed."""
    for root, own in roots(tables).items():
        for kind in kinds:
            for key, table in _items((*root, kind), own.get(kind), named=kind != "map"):
                if isinstance(table, dict):
                    yield key, table


def _items(key: Key, value: Any, named: bool = False) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, list):
        yield from (((*key, index), item) for index, item in enumerate(value))
    elif named and isinstance(value, dict):
        yield from (((*key, name), item) for name, item in value.items())
    else:
        yield key, value


def _words(key: Key, table: Tables, field: str) -> Iterator[tuple[Key, str]]:
    """The strings in a field that holds one, a list or a table of them."""
    items = _items((*key, field), table.get(field), named=True)
    return ((place, word) for place, word in items if isinstance(word, str))


def defined(tables: Tables, tags: Mapping[str, str] = {}) -> set[Name]:
    """Every name that can be referred to. `tags` has the sheet of each tag's animation."""
    names = {(kind_of(key[-2]), key[-1]) for key, _ in tables_of(tables, *NAMED_TABLES)}
    names |= {("animations", tag) for tag, sheet in tags.items() if ("sheets", sheet) in names}
    for key, table in tables_of(tables, "actors", "templates"):
        names |= {("actors", word) for _, word in _words(key, table, "type")}
        if "place" in table:
            names.add(("actors", key[-1]))
    for key, entry in tables_of(tables, *ENTRY_LISTS):
        for field in "spawn", "name":
            names |= {("actors", word) for _, word in _words(key, entry, field)}
    return names


def references(tables: Tables, known: set[Name]) -> Iterator[Reference]:
    """Every use of a name. `known` decides what a word means where it could be several things."""
    for reference in (*_in_scene(tables), *_in_entries(tables, known)):
        yield reference
        kind, word = reference.name
        if kind == "animations" and reference.name not in known:  # a sheet's own, or its tag
            yield reference._replace(name=("sheets", word.partition(":")[0]))


def _sheet_of(image: str) -> Name:
    return "sheets", re.sub(r":\d+$", "", image)


def _in_scene(tables: Tables) -> Iterator[Reference]:
    for key, table in tables_of(tables, "animations", "actors", "templates", "map", "maps"):
        for field in "sheet", "image", "images":
            yield from (Reference(_sheet_of(w), at, key) for at, w in _words(key, table, field))
        for field, kind in (
            *((field, "animations") for field in ("play", "gaits", "end")),
            ("palette", "sheets"),
            ("follow", "actors"),
        ):
            yield from (Reference((kind, w), at, at) for at, w in _words(key, table, field))
        if isinstance(chase := table.get("chase"), dict):
            for at, word in _words((*key, "chase"), chase, "target"):
                yield Reference(("actors", word), at, at[:-1])
    for key, table in tables_of(tables, "windows"):
        # Its place is an offset from the actor, so it goes too.
        yield from (Reference(("actors", w), at, key) for at, w in _words(key, table, "follow"))
        for field in "inside", "outside":
            yield from (Reference(("layers", w), at, at) for at, w in _words(key, table, field))
    for key, table in tables_of(tables, "texts", *ENTRY_LISTS):
        for at, say in _words(key, table, "say"):
            yield from (Reference(("actors", w), at, at) for w in PLACEHOLDER.findall(say))


def _in_entries(tables: Tables, known: set[Name]) -> Iterator[Reference]:
    for key, entry in tables_of(tables, *ENTRY_LISTS):
        for field, kind in _SUBJECTS.items():
            yield from (Reference((kind, w), at, key) for at, w in _words(key, entry, field))
        for field in "needs", "prompt":
            for at, word in _words(key, entry, field):
                yield Reference(("actors", word.rpartition(".")[0] or word), at, key)
        for field, kind in (
            *((field, "animations") for field in ("play", "playing")),
            *((field, "actors") for field in ("aim", "remove")),
            ("map", "maps"),
        ):
            yield from (Reference((kind, w), at, at) for at, w in _words(key, entry, field))
        yield from (Reference(_sheet_of(w), at, at) for at, w in _words(key, entry, "image"))
        for at, word in _words(key, entry, "spawn"):
            template, animation = ("templates", word), ("animations", word)
            name = template if template in known else animation
            yield Reference(name if name in known or ":" not in word else _sheet_of(word), at, key)
