"""Checking a call's arguments, and converting each to the type that its command needs."""

import operator
from typing import Any

from beamcore.errors import InputError
from cpcsim.eightbp.context import Cell, Context

LOWEST, HIGHEST = -0x8000, 0xFFFF
MAX_TEXT = 255  # as in BASIC


def converted(ctx: Context, parameter: str, argument: Any) -> Any:
    if parameter.endswith("$"):
        return _text(ctx, parameter, argument)
    if "@" in parameter and hasattr(argument, "value"):
        if _whole(argument.value) is not None:
            return argument
        raise InputError(f"{parameter} holds {argument.value!r}", fix="Use an integer variable.")
    number = _number(parameter, argument)
    return Cell(ctx, number) if parameter.startswith("@") else number


def _whole(value: Any) -> int | None:
    try:
        return int(operator.index(value))
    except TypeError:
        return None


def _number(parameter: str, argument: Any) -> int:
    if (number := _whole(argument)) is not None and LOWEST <= number <= HIGHEST:
        return number
    wanted = "a Ref" if parameter.startswith("@") else f"a whole number from {LOWEST} to {HIGHEST}"
    raise InputError(f"{parameter} is {argument!r}", fix=f"Give {wanted}.")


def _text(ctx: Context, parameter: str, argument: Any) -> bytes:
    text = getattr(argument, "value", argument)
    if isinstance(argument, int):  # the address of a string's length and address
        start = ctx.word(argument + 1)
        return bytes(ctx.ram[start : start + ctx.ram[argument & 0xFFFF]])
    if not isinstance(text, str | bytes):
        raise InputError(f"{parameter} is {text!r}", fix="Give a string.")
    if len(text) > MAX_TEXT:
        raise InputError(
            f"{parameter} has {len(text):,} characters", fix=f"Give at most {MAX_TEXT} at a time."
        )
    try:
        return text.encode("latin-1") if isinstance(text, str) else text
    except UnicodeEncodeError as error:
        raise InputError(
            f"{parameter} has {text[error.start]!r}, which is not a CPC character",
            fix="Use codes up to 255.",
        ) from None
