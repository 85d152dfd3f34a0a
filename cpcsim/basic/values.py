"""Compiled expressions: closures with a type, and the conversions between types."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from cpcsim.basic import costs, numbers
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.program import Item
from cpcsim.basic.variables import INTEGER, MAX_STRING, REAL, STRING, Variable

Getter = Callable[[], Any]


class Place(NamedTuple):
    """The target of an assignment: `variable.values[element()]`."""

    variable: Variable
    element: Callable[[], int]

    @property
    def kind(self) -> str:
        return self.variable.name[-1]


class Value(NamedTuple):
    """A compiled expression. An INTEGER one may give a real, as integers overflow into reals."""

    get: Getter
    kind: str
    #: If the whole expression is `@` and a variable, that variable.
    place: Place | None = None
    #: If the whole expression is an integer as written, that integer. It is checked only once.
    literal: int | None = None


@functools.lru_cache(maxsize=1024, typed=True)
def constant(value: numbers.Number | str) -> Value:
    kind = STRING if isinstance(value, str) else INTEGER if isinstance(value, int) else REAL
    return Value(lambda: value, kind, None, value if isinstance(value, int) else None)


def require(value: Value, *, string: bool) -> Getter:
    if (value.kind == STRING) != string:
        wanted, found = ("string", "number") if string else ("number", "string")
        raise Fault(Code.TYPE_MISMATCH, f"a {wanted} is needed, not a {found}")
    return value.get


def converted(value: Value, kind: str) -> Getter:
    """The value as a variable of some type would hold it."""
    get = require(value, string=kind == STRING)
    if kind == STRING or (kind == INTEGER and value.literal is not None):
        return get
    if kind == INTEGER:
        return lambda: number if type(number := get()) is int else numbers.integer(number)
    return lambda: float(get())


def conversion_time(value: Value, kind: str) -> float:
    if value.kind == kind:
        return 0
    return costs.TO_INTEGER if kind == INTEGER else costs.TO_REAL


def within(value: numbers.Number, allowed: range) -> int:
    if (whole := numbers.integer(value)) in allowed:
        return whole
    raise Fault(Code.IMPROPER_ARGUMENT, f"{whole} is not from {allowed[0]} to {allowed[-1]}")


def checked_string(text: str) -> str:
    if len(text) > MAX_STRING:
        raise Fault(Code.STRING_TOO_LONG, f"{len(text)} characters are more than {MAX_STRING}")
    return text


def from_item(item: Item, kind: str) -> numbers.Number | str:
    """An item of DATA or INPUT as a value of some type."""
    text = item.text
    if item.malformed:
        raise Fault(Code.SYNTAX_ERROR, f'a comma must follow "{text}"')
    if kind == STRING:
        return checked_string(text)
    value, rest = numbers.leading_number(text)
    if item.quoted or rest.strip():
        raise Fault(Code.SYNTAX_ERROR, f'"{text}" is not a number')
    return numbers.integer(value) if kind == INTEGER else float(value)
