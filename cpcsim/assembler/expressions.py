"""Tokens and expressions.

As in WinAPE and Maxam before it, operators have no precedence: `2+3*4` is 20.
"""

import operator
import re
from collections.abc import Callable, Sequence

from beamcore.errors import InputError

MAX_BRACKETS = 32
_MAX_DIGITS = 32

# A string, a comment, a word or number, or a sign. U+FFFD is a letter saved in Windows-1252.
TOKEN = re.compile(
    r""""[^"]*"|'[^']*'|;.*|[aA][fF]'|[&#%$]?[\w.@?\ufffd]+|<[>=<]|>[=>]|[=!]=|[^\s\x1a]"""
)
_NAME = re.compile(r"(?!\d)[\w.@?\ufffd]+")
_PREFIXES = (("&X", 2), ("&H", 16), ("0X", 16), ("&", 16), ("#", 16), ("$", 16), ("%", 2))

#: The value of a name, `$` or a character in quotes, or None while it is not known yet.
Lookup = Callable[[str], int | None]


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise InputError("this divides by zero")
    return int(left / right)


_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "MOD": lambda left, right: left - right * _divide(left, right),
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "<<": lambda left, right: left << (right & 31),
    ">>": lambda left, right: left >> (right & 31),
    "=": operator.eq,
    "==": operator.eq,
    "<>": operator.ne,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_name(token: str) -> bool:
    return _NAME.fullmatch(token) is not None


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'"


def quoted(token: str) -> str:
    """A token as a message shows it."""
    text = "".join(sign if sign.isprintable() else repr(sign)[1:-1] for sign in token[:60])
    return text if is_string(token) else f'"{text}"'


def string_bytes(token: str) -> bytes:
    if not token.isascii():
        raise InputError(
            f"{quoted(token)} has a character outside ASCII, whose byte depends on the editor",
            fix='Write that character\'s CPC code as a number, as in db "A",161.',
        )
    return token[1:-1].encode("ascii")


def sized(value: int | None, size: int) -> bytes:
    """A value as a byte or a word. One that is not known yet is 0."""
    value, values = value or 0, 1 << 8 * size
    if not -values <= value < values:
        hint = " Addresses need dw, or a pair of registers." if size == 1 else ""
        raise InputError(
            f"{value} does not fit in a {'byte' if size == 1 else 'word'}",
            fix=f"Give {-values // 2} to {values - 1}.{hint}",
        )
    return (value % values).to_bytes(size, "little")


def evaluate(tokens: Sequence[str], lookup: Lookup) -> int | None:
    """An expression's value, or None if it uses a name that is not known yet."""
    rest = list(reversed(tokens))
    value = _chain(rest, lookup, 0)
    if rest:
        raise InputError(f"{quoted(rest[-1])} is unexpected", fix="Put commas between values.")
    return value


def _chain(rest: list[str], lookup: Lookup, depth: int) -> int | None:
    value = _term(rest, lookup, depth)
    while rest and (operation := _BINARY.get(rest[-1].upper())):
        rest.pop()
        right = _term(rest, lookup, depth)
        value = None if value is None or right is None else _wrapped(operation(value, right))
    return value


def _wrapped(value: int) -> int:
    return (value + (1 << 31)) % (1 << 32) - (1 << 31)


def _term(rest: list[str], lookup: Lookup, depth: int) -> int | None:
    negative = False
    while rest and rest[-1] in ("+", "-"):
        negative ^= rest.pop() == "-"
    if not rest:
        raise InputError("a value is missing", fix="Look for a stray comma or sign.")
    token = rest.pop()
    if token == "(":
        if depth == MAX_BRACKETS:
            raise InputError(f"brackets nest more than {MAX_BRACKETS} deep", fix="Use equ.")
        value = _chain(rest, lookup, depth + 1)
        if not rest or rest.pop() != ")":
            raise InputError("a bracket is not closed", fix='Add ")".')
    elif token == "$" or is_name(token) or _is_character(token):
        value = lookup(token)
    else:
        value = _literal(token)
    return -value if negative and value is not None else value


def _is_character(token: str) -> bool:
    if is_string(token) and len(string_bytes(token)) != 1:
        raise InputError(f"{quoted(token)} is not one character", fix="Put text in a db.")
    return is_string(token)


def _literal(token: str) -> int:
    if token in "\"'":
        raise InputError("a string is not closed", fix=f"Add {token} at its end.")
    word = token.upper()
    digits, base = (word[:-1], 16) if word.endswith("H") else (word, 10)
    for prefix, prefix_base in _PREFIXES:
        if word.startswith(prefix):
            digits, base = word.removeprefix(prefix), prefix_base
            break
    if 0 < len(digits) <= _MAX_DIGITS and not digits.strip("0123456789ABCDEF"[:base]):
        return int(digits, base)
    raise InputError(
        f"{quoted(token)} is not a number", fix="Write decimal as 255, hex as &FF, binary as %11."
    )
