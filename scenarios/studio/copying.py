"""Duplicating and mirroring a scenario's pictures, animations and actors."""

import re
from typing import Any

from scenarios.format.art import flip_name
from scenarios.studio import naming
from scenarios.studio.art import Art
from scenarios.studio.document import Document
from scenarios.studio.references import Tables, defined, references, roots
from scenarios.studio.toml_text import look_up, put, read
from scenarios.world.actor_state import MIRROR_X
from scenarios.world.animations import FLIPS

COPY_OFFSET = 8  # pixels, so that a copied actor does not hide the original
_PINNED_KEYS = ("oam", "tile")  # two actors cannot share these
_SIDE = re.compile(r"(?<![a-z])(left|right)(?![a-z])")


def duplicate(document: Document, art: Art, table: str, name: str, mirrored: bool = False) -> str:
    """Copy a table, each machine's part of it too, as one step of undo. Returns the new name."""
    art.update()
    text = document.toml
    stem = name.rpartition(":")[2] if table == "animations" else name  # a tag is "sheet:tag"
    new = naming.free_name(document, art, table, _opposite(stem) if mirrored else stem)
    if table == "sheets":
        text = _with_tags_qualified(text, art, name)
    for root, values in _parts(text, art, table, name).items():
        for key, value in _copied(table, values, name, new, mirrored, art).items():
            text = put(text, (*root, table, new, key), value)
    document.rewrite(
        f"Duplicate {naming.NOUNS[table]}", _mirrored(text, table, new) if mirrored else text
    )
    return new


def mirror(document: Document, art: Art, table: str, name: str) -> None:
    """Flip left to right, in place. An animation then also moves the other way."""
    art.update()
    text = document.toml
    for root, values in _parts(text, art, table, name).items():  # this gives a tag its table
        for key, value in values.items():
            if look_up(read(text), (*root, table, name, key)) is None:
                text = put(text, (*root, table, name, key), value)
    document.rewrite(f"Mirror {naming.NOUNS[table]}", _mirrored(text, table, name))


def _parts(text: str, art: Art, table: str, name: str) -> dict[tuple[Any, ...], Tables]:
    """A table's shared keys and each machine's own. An Aseprite tag has no table, so gets one."""
    parts = {root: look_up(own, (table, name)) for root, own in roots(read(text)).items()}
    parts = {root: values for root, values in parts.items() if isinstance(values, dict)}
    if not parts and table == "animations" and name in art.animations:
        sheet, _, tag = name.partition(":")
        held = {} if art.animations[name].end == "loop" else {"end": "hold"}
        return {(): {"sheet": sheet} | ({"tag": tag} if tag else {}) | held}
    return parts


def _copied(table: str, values: Tables, old: str, new: str, mirrored: bool, art: Art) -> Tables:
    if table == "actors":
        values = {key: value for key, value in values.items() if key not in _PINNED_KEYS}
        if isinstance(at := values.get("at"), list):
            values["at"] = [at[0] + COPY_OFFSET, *at[1:]]
    elif table == "animations" and (end := values.get("end")) in art.animations:
        turned = _opposite(end) if mirrored and _opposite(end) in art.animations else end
        values = values | {"end": new if end == old else turned}
    return values


def _opposite(name: str) -> str:
    """The name for a mirrored copy: walk_right gives walk_left, and walk gives walk_mirrored."""
    turned = _SIDE.sub(lambda side: "left" if side[0] == "right" else "right", name)
    return turned if turned != name else f"{name}_mirrored"


def _mirrored(text: str, table: str, name: str) -> str:
    parts = {root: look_up(own, (table, name)) for root, own in roots(read(text)).items()}
    for root, values in parts.items():
        if not isinstance(values, dict):
            continue
        key, inherits = (*root, table, name), bool(root) and parts[()] is not None
        if "flip" in values or not inherits:
            flip = FLIPS[FLIPS.index(flip_name(values.get("flip", "none"))) ^ MIRROR_X]
            needed = flip != "none" or inherits or len(values) == 1
            text = put(text, (*key, "flip"), flip if needed else None)
        if table == "animations" and (dx := values.get("dx")):
            text = put(text, (*key, "dx"), [-n for n in dx] if isinstance(dx, list) else -dx)
    return text


def _with_tags_qualified(text: str, art: Art, sheet: str) -> str:
    """A copied sheet has the same tags, so "walk" must become "hero:walk"."""
    tables = read(text)
    known = defined(tables)
    for use in references(tables, known):
        kind, word = use.name
        is_tag = f"{sheet}:{word}" in art.tags and art.tags.get(word) == sheet
        shared = sum(name.endswith(f":{word}") for name in art.tags) > 1
        if kind == "animations" and use.name not in known and is_tag and not shared:
            text = put(text, use.key, f"{sheet}:{word}")
    return text
