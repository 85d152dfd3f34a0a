"""The variables of a Locomotive BASIC or an Anima program."""

import re
from collections.abc import Sequence
from typing import Any

from beamcore.errors import did_you_mean
from scenarios.scripts.base import Script
from scenarios.variables import UnsetVariableError, Variables

_ELEMENT = re.compile(r"(.*)\((\d{1,9})\)")
_TYPE_MARKS = ("", "!", "%", "$")


class BasicVariables(Variables):
    """Letter case is ignored, and a name's type mark can be left out if that leaves no doubt."""

    def __init__(self, programs: Sequence[Script]) -> None:
        self._programs = programs

    def __getitem__(self, name: str) -> Any:
        values: dict[str, Any] = {}
        sparse: set[str] = set()
        for program in reversed(self._programs):
            if state := program.program_state():
                values |= {array: [] for array in state.sparse} | dict(state.variables)
                sparse.update(state.sparse)
        written = name.upper().replace(" ", "")
        element = _ELEMENT.fullmatch(written)
        stem, brackets = (element[1], "()") if element else (written, "")
        found = [key for mark in _TYPE_MARKS if (key := stem + mark + brackets) in values]
        if not found:
            fix = did_you_mean(written, values)
            raise UnsetVariableError(f'the program has no variable "{name}"', fix=fix)
        if len(found) > 1:
            raise UnsetVariableError(f'"{name}" could be {" or ".join(found)}', fix="Write which.")
        value = values[found[0]]
        if element and int(element[2]) >= len(value):
            if found[0] in sparse:
                return 0
            fix = f"It has elements 0 to {len(value) - 1}."
            raise UnsetVariableError(f'the program has no "{name}"', fix=fix)
        value = value[int(element[2])] if element else value
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def as_stored(self, name: str, value: Any) -> Any:
        return value
