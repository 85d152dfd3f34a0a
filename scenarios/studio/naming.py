"""Removing and renaming a scenario's named tables, along with all that refers to them."""

import itertools
from typing import Any

from beamcore.errors import InputError
from scenarios.studio import toml_text
from scenarios.studio.art import Art
from scenarios.studio.document import Document
from scenarios.studio.references import (
    ENTRY_LISTS,
    PLACEHOLDER,
    Name,
    Reference,
    Tables,
    defined,
    kind_of,
    references,
    roots,
)
from scenarios.studio.toml_text import Key, look_up, put, read
from scenarios.world.animations import ENDINGS

#: The tables that the studio removes and renames, and what one of each is called.
NOUNS = {
    "actors": "actor",
    "animations": "animation",
    "sheets": "sheet",
    "images": "image",
    "layers": "layer",
}
_RESERVED = {
    "actors": ("self", "other", "walls", "pointer"),
    "animations": ENDINGS,
    "layers": ("map", "actors", "all", "effects"),
}
# An entry with only these keys does nothing, and tests nothing.
_IDLE_KEYS = {
    *("frame", "repeat", "demo", "key", "when", "who", "enters", "touches", "once"),
    *("actor", "needs", "over"),
}


def free_name(document: Document, art: Art, table: str, name: str) -> str:
    """This name, or else the first of name2, name3 and so on that nothing of its kind has."""
    tables, stem = read(document.toml), name.rstrip("0123456789") or name
    names = itertools.chain([name], (f"{stem}{number}" for number in itertools.count(2)))
    return next(free for free in names if not _is_taken(tables, art, kind_of(table), free))


def _is_taken(tables: Tables, art: Art, kind: str, name: str) -> bool:
    return (kind, name) in defined(tables, art.tags) or name.lower() in _RESERVED.get(kind, ())


def rename(document: Document, art: Art, table: str, old: str, new: str) -> None:
    """Rename a table, and every use of its name, as one step of undo."""
    if new == old:
        return
    art.update()
    text, kind = document.toml, kind_of(table)
    tables = read(text)
    known = defined(tables)
    if not new or _is_taken(tables, art, kind, new) or set(new) & set(".{}"):
        fix = "Use a new name, with no dots or braces."
        raise InputError(f'the {NOUNS[table]} cannot be called "{new}"', fix=fix)
    for root in roots(tables):
        text = toml_text.rename(text, (*root, table, old), new)
    if kind != "actors":
        text = _respelled(text, known, (kind, old), new)
    # Spawned actors go by the name of their art, and a type may still answer to the old name.
    if ("actors", old) in known - defined(read(text)):
        text = _respelled(text, known, ("actors", old), new)
    document.rewrite(f"Rename {NOUNS[table]}", text)


def _respelled(text: str, known: set[Name], name: Name, new: str) -> str:
    tables, old = read(text), name[1]
    for reference in references(tables, known):
        if reference.name == name:
            word = look_up(tables, reference.key)
            if reference.key[-1] == "say":
                word = word.replace(f"{{{old}.", f"{{{new}.")
            else:
                word = new + word.removeprefix(old)
            text = put(text, reference.key, word)
    return text


def remove(document: Document, art: Art, table: str, name: str) -> list[str]:
    """Remove a table and all that depends on it, as one step of undo. Returns what else changed."""
    art.update()
    text = document.toml
    before = read(text)
    known, names = defined(before), defined(before, art.tags)
    for root in roots(before):
        text = put(text, (*root, table, name), None)
    changed: dict[str, None] = {}
    while True:  # one at a time, as each may take more names with it
        tables = read(text)
        gone = names - defined(tables, art.tags)
        dangling = next((use for use in references(tables, known) if use.name in gone), None)
        if dangling is None:
            break
        for key, value in _repair(tables, dangling, art).items():
            text = put(text, key, value)
        changed[_describe(dangling.key)] = None
    # A machine's emptied list must still replace the shared one.
    for root, own in roots(before).items():
        for entries in "timeline", "keys", "events":
            emptied = own.get(entries) and look_up(tables, (*root, entries)) is None
            if emptied and tables.get(entries):
                text = put(text, (*root, entries), [])
    document.rewrite(f"Remove {NOUNS[table]}", text)
    return list(changed)


def _repair(tables: Tables, use: Reference, art: Art) -> dict[Key, Any]:
    """The changes that take one dangling reference out."""
    owner = _owner(use.key)
    kind, field = owner[-2:][0], use.key[len(owner)]
    if use.dependent == owner and kind not in ENTRY_LISTS:  # each machine's part of it too
        named = owner[2:] if owner[0] == "on" else owner
        return {(*root, *named): None for root in roots(tables)}
    if field == "say":
        say = look_up(tables, use.key)
        return {use.key: PLACEHOLDER.sub(lambda m: "" if m[1] == use.name[1] else m[0], say)}
    if field == "end":
        return {use.key: "hold"}
    if field in ("inside", "outside") and use.key[-1] == field:
        return {use.key: []}
    if field == "play" and kind in ("actors", "templates"):
        return _held_still(owner, use.name[1], art)
    if kind not in ENTRY_LISTS or use.dependent == owner:
        return {use.dependent: None}
    entry = look_up(tables, owner)
    last = use.key[-1] == field or len(entry[field]) == 1
    return {owner if last and entry.keys() - {field} <= _IDLE_KEYS else use.dependent: None}


def _held_still(actor: Key, animation: str, art: Art) -> dict[Key, Any]:
    """An actor keeps the first image of its animation. If that sheet is gone, it goes next."""
    tagged = f"{art.tags.get(animation)}:{animation}"
    played = art.animations.get(animation) or art.animations.get(tagged)
    if played is None:
        return {(*actor, "play"): None}
    first = played.steps[0].image
    still = {"sheet": first.sheet, "image": first.number, "play": None}
    return {(*actor, key): value for key, value in still.items()}


def _owner(key: Key) -> Key:
    """The named table or the entry that a key is in."""
    start = 2 if key[0] == "on" else 0
    return key[: start + (1 if key[start] == "map" else 2)]


def _describe(key: Key) -> str:
    return ".".join(part for part in _owner(key) if isinstance(part, str))
