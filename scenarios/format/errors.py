"""Turns TOML and validation errors into messages in a scenario's own terms."""

import json
import re
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beamcore.errors import InputError, did_you_mean
from beamcore.files import BACKSLASH_FIX
from scenarios.format.scanner import Key
from scenarios.format.scenario import Scenario
from scenarios.format.values import Table

QUOTED_CHARACTERS = 60
_NAMED_TABLES = {
    key
    for key, field in Scenario.model_fields.items()
    if typing.get_origin(field.annotation) is dict
}


def syntax_error(error: Exception, text: str, path: Path) -> InputError:
    if "\0" in text:
        return InputError("this is not UTF-8 text", file=path, fix="Save it as UTF-8.")
    if isinstance(error, RecursionError):
        return InputError("its lists are nested too deeply", file=path, fix="Flatten them.")
    lines = text.rstrip().split("\n")
    cause, _, where = str(error).partition(" (at ")
    number = int(found[1]) if (found := re.match(r"line (\d+)", where)) else len(lines)
    line = lines[min(number, len(lines)) - 1].strip(" \t")
    fix = f"Check: {line[:QUOTED_CHARACTERS]}"
    if "\\" in line:
        fix = BACKSLASH_FIX
    elif "\N{NO-BREAK SPACE}" in line:
        fix = "It has a no-break space, as web pages do: type a plain one."
    elif bare := re.fullmatch(r"([\w.-]+\s*=\s*)([A-Za-z][\w./ -]*)", line):
        fix = f'Put text in quotes: {bare[1]}"{bare[2]}"'
    return InputError(f"broken TOML: {cause}", file=path, place=f"line {number}", fix=fix)


def explain(fault: Mapping[str, Any], tables: dict[str, Any]) -> tuple[Key, str, str]:
    """The key, the cause and the fix of one of pydantic's errors."""
    key, kind = fault["loc"], fault["type"]
    value = json.dumps(fault["input"], ensure_ascii=False, default=str)[:QUOTED_CHARACTERS]
    if kind == "extra_forbidden":
        fix = did_you_mean(key[-1], _keys_of(key[:-1]))
        if key[-1] in Scenario.model_fields:
            fix = "Move it to the top of the file, above the first [table]."
        return key, f'unknown key "{key[-1]}"', fix
    if kind == "missing" and isinstance(key[-1], str):
        return key, f'"{key[-1]}" is missing', "Add it."
    key = _as_written(key, tables)
    if kind == "missing":
        return key, f"{value} is too short", "Give every value, as in [x, y]."
    if kind == "too_long" and fault["ctx"]["field_type"] != "Tuple":
        count, most = len(fault["input"]), fault["ctx"]["max_length"]
        return key, f"it has {count:,} entries, and the limit is {most:,}", "Use fewer."
    if kind == "literal_error":
        choices = re.split(r", | or ", fault["ctx"]["expected"].replace("'", ""))
        if fault["input"] in choices:
            return key, f"{value} is text, and no number", "Leave out the quotes."
        return key, f"{value} is not known", did_you_mean(str(fault["input"]), choices)
    fix = advice(fault)
    if kind == "list_type" and len(key) == 1:
        fix = f"Start each entry with [[{key[0]}]]."
    elif kind in ("dict_type", "model_type") and key[0] in _NAMED_TABLES and len(key) <= 2:
        fix = f"Start each with its name, as in [{key[0]}.hero]."
    return key, f"{value} will not do", fix


def _as_written(key: Key, value: Any) -> Key:
    """Trim a key to the part that the file has, since a single value may stand for a list."""
    for length, part in enumerate(key):
        if part not in (range(len(value)) if isinstance(value, list) else _table(value)):
            return key[:length] or key
        value = value[part]
    return key


def _table(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def advice(fault: Mapping[str, Any]) -> str:
    """Pydantic's words for what a value should be, in a scenario's terms."""
    words = re.sub(r"^Value error, | or instance of \w+| after validation", "", fault["msg"])
    words = words.replace("valid tuple", "list").replace("valid dictionary", "table")
    words = re.sub(r"^(Input|Tuple|List|Dictionary|String) ", "It ", words)
    words = words.partition(", unable to parse")[0].partition(", got a")[0]
    return f"{words[0].upper()}{words[1:]}."


def _keys_of(key: Key) -> list[str]:
    """The keys that the table at `key` may have."""
    table: type[Table] = Scenario
    parts = iter(key)
    for part in parts:
        kind: Any = table.model_fields[str(part)].annotation
        while not (typing.get_origin(kind) is None and issubclass(kind, Table)):
            origin, arguments = typing.get_origin(kind), typing.get_args(kind)
            if origin in (dict, list):
                next(parts)
            kind = arguments[-1 if origin is dict else 0]
        table = kind
    return list(table.model_fields)
