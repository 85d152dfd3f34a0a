"""Finds values of the wrong type that pydantic converted, such as `frames = true`.

Its strict mode would also refuse a list for a pair, and 60.0 for 60, which are both clear.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from scenarios.format.scanner import Key
from scenarios.format.values import Table

_NUMERAL = re.compile(r"\s*[-+.\d][-+.\d_eE]*\s*")


def mistyped(written: Any, value: Any, key: Key = ()) -> Iterator[tuple[Key, str, str]]:
    """The key, cause and fix of each part of `written` that changed its type to become `value`."""
    if isinstance(written, dict):
        for name, part in written.items():
            if isinstance(value, dict) and name not in value:  # a dotted name of a variable
                continue
            converted = getattr(value, name) if isinstance(value, Table) else value[name]
            yield from mistyped(part, converted, (*key, name))
    elif isinstance(written, list):
        if isinstance(value, list | tuple) and len(written) == len(value):
            for index, (part, converted) in enumerate(zip(written, value, strict=True)):
                if part is not converted:
                    yield from mistyped(part, converted, (*key, index))
    elif isinstance(value, list | tuple):  # one value stands for a list or a pair
        yield from mistyped(written, value[0], key)
    elif isinstance(value, bool):
        if not isinstance(written, bool):
            yield key, f"{json.dumps(written)} will not do", "Write true or false, without quotes."
    elif isinstance(value, int | float):
        if isinstance(written, bool):
            yield key, f"{json.dumps(written)} will not do", "It should be a number."
        elif isinstance(written, str) and _NUMERAL.fullmatch(written):
            yield key, f"{json.dumps(written)} is text, and no number", "Leave out the quotes."
