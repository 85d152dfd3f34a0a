"""Changing one value in a TOML text, and no other byte.

Given a whole file, tomlkit gathers interleaved `[[tables]]`, and adds keys below the next table's
comments. So the text is cut into statements first, and tomlkit gets only the value that changes.
"""

import re
import tomllib
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from scenarios.format import scanner
from scenarios.format.scanner import Key, Statement

_NEWLINE = re.compile(r"\r\n?|\n")
_OPENING_COMMENTS = re.compile(r"(?:[ \t]*#[^\r\n]*(?:\r\n?|\n))*")


def put(text: str, key: Key, value: Any) -> str:
    """Valid TOML with `key` set to a number, a string or a list. None removes a key or a table."""
    statements = list(scanner.statements(text))
    for statement in statements:
        holds_key = statement.value is not None and _under(key, statement.key)
        if holds_key and (value is not None or key != statement.key):
            assigned = text[statement.value : statement.end]
            edited = _edited(assigned, key[len(statement.key) :], value)
            return text[: statement.value] + edited + text[statement.end :]
    if value is not None:
        return _added(text, statements, key, value)
    for statement in reversed(statements):
        if _under(statement.key, key):
            before = text[: statement.start]
            if statement.value is None:  # the blank line above a header goes with it
                before = re.sub(r"(?:(?<=\n)\r?\n|(?<=\r)\r)\Z", "", before)
            text = before + text[statement.end :]
    return text


def append(text: str, key: Key, entry: dict[str, Any]) -> str:
    """Add an entry to a list of tables, in the form that the list already has."""
    entries = look_up(tomllib.loads(_NEWLINE.sub("\n", text)), key)
    written = [statement for statement in scanner.statements(text) if _under(statement.table, key)]
    if entries is not None and not written:
        return put(text, key, [*entries, tomlkit.value(_to_toml(entry))])
    at = written[-1].end if written else len(text)
    lines = [f"{_dotted((name,))} = {_to_toml(value)}" for name, value in entry.items()]
    gap = "\n" if text[:at].endswith(("\n", "\r")) else "\n\n"
    added = gap + "\n".join([f"[[{_dotted(key)}]]", *lines, ""])
    return text[:at] + added.replace("\n", _newline(text)) + text[at:]


def rename(text: str, key: Key, name: str) -> str:
    """Rename the last part of a key, in each header and assignment that spells it out."""
    for statement in reversed(list(scanner.statements(text))):
        place = len(key) - 1 - (0 if statement.value is None else len(statement.table))
        if _under(statement.key, key) and place >= 0:
            end = statement.value or statement.end
            part = list(scanner.KEY_PART.finditer(text, statement.start, end))[place]
            text = text[: part.start()] + _dotted((name,)) + text[part.end() :]
        elif _under(key[:-1], statement.key):
            text = _rename_inline(text, statement, key, name)
    return text


def _rename_inline(text: str, statement: Statement, key: Key, name: str) -> str:
    found = list(scanner.inline_keys(text, statement))
    tables = [inner for inner, at in found if text[at] == "{"]
    for inner, at in reversed(found):
        if text[at] == "=" and _under(inner, key):
            holder = max(len(table) for table in tables if _under(inner[:-1], table))
            if holder < len(key):  # so the dotted key before this equals sign spells it out
                parts = list(scanner.KEY_PART.finditer(text, statement.start, at))
                part = parts[len(key) - 1 - len(inner)]
                text = text[: part.start()] + _dotted((name,)) + text[part.end() :]
    return text


def read(text: str) -> dict[str, Any]:
    """The tables of a text, whatever its line ends."""
    return tomllib.loads(_NEWLINE.sub("\n", text))


def look_up(tables: Any, key: Key) -> Any:
    """The value at a key of parsed TOML, or None."""
    for part in key:
        if isinstance(tables, list) and isinstance(part, int):
            tables = dict(enumerate(tables))
        tables = tables.get(part) if isinstance(tables, dict) else None
    return tables


def _under(key: Key, table: Key) -> bool:
    return key[: len(table)] == table


def _newline(text: str) -> str:
    return found[0] if (found := _NEWLINE.search(text)) else "\n"


def _edited(assigned: str, within: Key, value: Any) -> str:
    """What follows an equals sign, with the value, or a key of its inline table, changed."""
    document = tomlkit.parse("v =" + _NEWLINE.sub("\n", assigned))
    _assign(document, "v", _changed(document.item("v"), within, value))
    return document.as_string().removeprefix("v =").replace("\n", _newline(assigned))


def _changed(old: Any, within: Key, value: Any) -> Any:
    if not within:
        return value
    name, inner = within[0], within[1:]
    if (isinstance(old, list) or name in old) and (inner or value is not None):
        _assign(old, name, _changed(old[name], inner, value))
        return old
    if isinstance(old, list):
        del old[name]
        return old
    if value is None and name not in old:
        return old
    # tomlkit leaves uneven spaces in an inline table that gains or loses a key.
    pairs = [f"{_dotted((k,))} = {_to_toml(v)}" for k, v in old.items() if k != name]
    pairs += [] if value is None else [f"{_dotted(within)} = {_to_toml(value)}"]
    return tomlkit.value(f"{{ {', '.join(pairs)} }}" if pairs else "{}")


def _assign(container: Any, where: str | int, value: Any) -> None:
    """Lists change item by item, so that their rows, spacing and comments stay."""
    old = container[where]
    if isinstance(old, list) and isinstance(value, list):
        for index, item in enumerate(value[: len(old)]):
            _assign(old, index, item)
        while len(old) > len(value):
            old.pop()
        old.extend(value[len(old) :])
    elif old is not value and old != value:
        container[where] = value


def _to_toml(value: Any) -> str:
    if isinstance(value, dict) and not isinstance(value, InlineTable):  # made by dotted keys
        return "{ " + ", ".join(f"{_dotted((k,))} = {_to_toml(v)}" for k, v in value.items()) + " }"
    item = tomlkit.item(value)
    if type(value) is list and any(type(row) is list and len(row) > 2 for row in value):
        item.multiline(True)  # rows of cells
    return item.as_string()


def _dotted(key: Key) -> str:
    return ".".join(tomlkit.key(part).as_string() for part in key)


def _added(text: str, statements: list[Statement], key: Key, value: Any) -> str:
    """A new key goes after its table's last key, and a new table after others of its kind."""
    table = key[:-1]
    siblings = [
        statement
        for statement in statements
        if _under(statement.key, table) and _under(table, statement.table)
    ]
    if siblings or not table:
        opening = _OPENING_COMMENTS.match(text)
        at = siblings[-1].end if siblings else opening.end() if opening else 0
        lines = [
            f"{_dotted(key[len(siblings[-1].table) if siblings else 0 :])} = {_to_toml(value)}"
        ]
    else:
        same_kind = [statement for statement in statements if statement.table[:1] == key[:1]]
        at = same_kind[-1].end if same_kind else len(text)
        lines = [""] if text else []
        lines += [
            f"[{_dotted(table)}]",
            f"{_dotted(key[-1:])} = {_to_toml(value)}",
        ]
    newline = _newline(text)
    if text[:at] and not text[:at].endswith(("\n", "\r")):
        lines.insert(0, "")  # ends the line before
    return text[:at] + "\n".join([*lines, ""]).replace("\n", newline) + text[at:]
