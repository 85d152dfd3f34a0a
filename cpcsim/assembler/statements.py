"""Splits source text into labels, directives and their operands."""

from collections.abc import Iterator
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from cpcsim.assembler.expressions import TOKEN, is_name, quoted
from cpcsim.assembler.instructions import MNEMONICS

_SYNONYMS = {
    "db": "defb defm dm byte text",
    "dw": "defw word",
    "ds": "defs rmem",
    "equ": "defl",
    "mend": "endm",
    "nolist": "list print title pause run close",  # these direct WinAPE's listing and debugger
}
_OTHERS = """
    org limit code nocode read incbin align str brk charset let save write stop end
    if ifnot ifdef ifndef elseif else endif macro repeat rend while wend
"""
DIRECTIVES = {name: name for name in _OTHERS.split()} | {
    synonym: name for name, others in _SYNONYMS.items() for synonym in (name, *others.split())
}
UNKNOWN = "unknown"  # an error only if it is assembled: a false `if` may hide anything
# Directives that are also likely labels, and are taken as one before a colon or a directive.
_EVERYDAY_WORDS = "byte text word title pause close limit code str stop end repeat"
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())
# Directives that mean nothing without an operand, so that alone on a line they are labels.
_NEED_OPERANDS = frozenset(("title", "run", "limit", "str", "repeat", "save", "macro", "while"))

Operands = list[list[str]]  # the tokens between commas


class Statement(NamedTuple):
    line: int
    label: str  # as written, or empty
    directive: str  # a value of DIRECTIVES, a mnemonic, UNKNOWN, or empty
    operands: Operands
    tokens: list[str]  # all of it, for macros

    @property
    def is_unknown(self) -> bool:
        return self.directive == UNKNOWN


def parse(text: str) -> Iterator[Statement]:
    for number, line in enumerate(text.split("\n"), 1):
        tokens = TOKEN.findall(line)
        if tokens and tokens[-1].startswith(";"):
            tokens.pop()
        parts = _split(tokens, ":")
        for part, following in zip(parts, [*parts[1:], None], strict=True):
            if len(part) == 1 and following and following[0].lower() in ("equ", "defl"):
                following.insert(0, part[0])
            elif len(part) == 1 and following is not None and part[0].lower() in _EVERYDAY:
                yield statement_of(number, [f".{part[0]}"])
            elif part:
                yield statement_of(number, part)


def operands_of(tokens: list[str]) -> Operands:
    return _split(tokens, ",") if tokens else []


def only(operands: Operands) -> list[str]:
    if len(operands) > 1:
        raise InputError("there are too many values", fix="Look for a stray comma.")
    return operands[0] if operands else []


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _meaning(token: str) -> str | None:
    word = token.lower()
    return word if word in MNEMONICS else DIRECTIVES.get(word)


def _is_label(tokens: list[str]) -> bool:
    if len(tokens) == 1 and tokens[0].lower() in _NEED_OPERANDS:
        return True
    if tokens[0].lower() in _EVERYDAY and tokens[1:]:
        return _meaning(tokens[1]) is not None and tokens[1].lower() not in _EVERYDAY
    return is_name(tokens[0]) and _meaning(tokens[0]) is None


def statement_of(line: int, tokens: list[str]) -> Statement:
    label, rest = (tokens[0], tokens[1:]) if _is_label(tokens) else ("", tokens)
    if not rest:
        return Statement(line, label, "", [], tokens)
    if directive := _meaning(rest[0]):
        return Statement(line, label, directive, operands_of(rest[1:]), tokens)
    # In "dbb 1,2" the first word is at fault, and in "SHIP dbb 1,2" the second.
    second = is_name(rest[0]) and rest[1:2] not in ([], [","])
    return Statement(line, "", UNKNOWN, [[rest[0] if second or not label else label]], tokens)


def unknown_word(word: str) -> InputError:
    """The error for an UNKNOWN statement."""
    return InputError(
        f"{quoted(word)} is not a directive or an instruction",
        fix=did_you_mean(word[:60], [*DIRECTIVES, *sorted(MNEMONICS)]),
    )
