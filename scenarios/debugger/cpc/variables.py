"""A BASIC program's variables, by the names that a user types."""

import re
from typing import Any, NamedTuple

from beamcore.errors import InputError
from cpcsim.basic import numbers
from cpcsim.basic.interpreter import Interpreter
from cpcsim.basic.variables import INTEGER, REAL, STRING, Variable

SHOWN_ITEMS = 12
_MARKS = INTEGER + REAL + STRING
_NAME = r"[A-Z][A-Z0-9.]*[%!$]?"
_SUBSCRIPT = rf"(?:[0-9]{{1,5}}|{_NAME})"
_TYPED = re.compile(rf"({_NAME})(?:[(\[]((?:{_SUBSCRIPT}(?:,{_SUBSCRIPT})*)?)[)\]])?")


class Reference(NamedTuple):
    """A scalar if `subscripts` is None, a whole array if it is empty, or else an array's item."""

    name: str
    subscripts: tuple[str, ...] | None

    def __str__(self) -> str:
        return self.name if self.subscripts is None else f"{self.name}({','.join(self.subscripts)})"


def parse(text: str) -> Reference | None:
    found = _TYPED.fullmatch("".join(text.upper().split()))
    if found is None:
        return None
    subscripts = None if found[2] is None else tuple(filter(None, found[2].split(",")))
    return Reference(found[1], subscripts)


class BasicVariables:
    def __init__(self, basic: Interpreter) -> None:
        self._basic = basic

    def names(self) -> set[str]:
        """The variables that are written in the program. An array's name ends in "()"."""
        return {
            token.value + "()" if following and following.kind in ("(", "[") else token.value
            for _, tokens, _ in self._basic.program.statements
            for token, following in zip(tokens, (*tokens[1:], None), strict=False)
            if token.kind == "name"
        }

    def named(self, text: str) -> Reference | None:
        """What is meant, if the program has it. A type mark or "()" may be left out if it can."""
        if (typed := parse(text)) is None:
            return None
        names, name = self.names(), typed.name
        spellings = [name, name[:-1]] if name[-1] in _MARKS else [name]
        for subscripts in [None, ()] if typed.subscripts is None else [typed.subscripts]:
            brackets = "" if subscripts is None else "()"
            wanted = Reference(name, subscripts)
            if self._find(wanted) or any(each + brackets in names for each in spellings):
                return wanted
            marked = [name + mark for mark in _MARKS if name + mark + brackets in names]
            if len(marked) > 1:
                raise InputError(f'"{text}" could be {" or ".join(marked)}', fix="Write which.")
            if marked:
                return Reference(marked[0], subscripts)
        return None

    def value(self, reference: Reference) -> Any:
        """A whole array is a list. A variable that has not been set is 0 or empty, as in BASIC."""
        variable = self._find(reference)
        if reference.subscripts == ():
            return list(variable.values) if variable else []
        if variable is None or not variable.values:
            return "" if self._marked(reference.name)[-1] == STRING else 0
        return variable.values[self._offset(variable, reference) if reference.subscripts else 0]

    def _offset(self, array: Variable, reference: Reference) -> int:
        wanted = [self._subscript(each) for each in reference.subscripts or ()]
        places = list(zip(wanted, array.shape, strict=False))
        if len(wanted) != len(array.shape) or not all(0 <= at < size for at, size in places):
            last = ",".join(str(size - 1) for size in array.shape)
            raise InputError(f"{reference} is outside the array", fix=f"It ends at ({last}).")
        offset = 0
        for at, size in reversed(places):
            offset = offset * size + at
        return offset

    def _subscript(self, text: str) -> int:
        value = int(text) if text.isdecimal() else self.value(Reference(text, None))
        return -1 if isinstance(value, str) else int(value + 0.5 if value >= 0 else value - 0.5)

    def _marked(self, name: str) -> str:
        return name if name[-1] in _MARKS else name + self._basic.types[name[0]]

    def _find(self, reference: Reference) -> Variable | None:
        is_array = reference.subscripts is not None
        return self._basic.variables.find(self._marked(reference.name), array=is_array)


def shown(value: Any) -> str:
    if isinstance(value, list):
        more = f", ... ({len(value):,} items)" if len(value) > SHOWN_ITEMS else ""
        return ", ".join(map(shown, value[:SHOWN_ITEMS])) + more if value else "no items yet"
    if isinstance(value, str):
        return '"' + "".join(c if c.isprintable() else f"\\x{ord(c):02X}" for c in value) + '"'
    return numbers.format_number(value)
