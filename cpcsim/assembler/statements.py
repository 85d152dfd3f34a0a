"""Splits source text into labels, directives and their operands."""

from collections.abc import Iterator
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from cpcsim.assembler.expressions import TOKEN, is_name, quoted
from cpcsim.assembler.instructions import MNEMONICS

_SYNONYMS = {
    "db": "defb defm dm",
    "dw": "defw",
    "ds": "defs rmem",
    "nolist": "list print write save run",  # these direct WinAPE's listing and output files
}
_OTHERS = "org read incbin align equ let if ifnot ifdef ifndef elseif else endif"
DIRECTIVES = {name: name for name in _OTHERS.split()} | {
    synonym: name for name, others in _SYNONYMS.items() for synonym in (name, *others.split())
}
UNKNOWN = "unknown"  # an error only if it is assembled: a false `if` may hide anything


class Statement(NamedTuple):
    line: int
    label: str  # as written, or empty
    directive: str  # a value of DIRECTIVES, a mnemonic, UNKNOWN, or empty
    operands: list[list[str]]  # the tokens between commas


def parse(text: str) -> Iterator[Statement]:
    for number, line in enumerate(text.split("\n"), 1):
        tokens = TOKEN.findall(line)
        if tokens and tokens[-1].startswith(";"):
            tokens.pop()
        parts = _split(tokens, ":")
        for part, following in zip(parts, [*parts[1:], []], strict=True):
            if len(part) == 1 and following and following[0].lower() == "equ":
                following.insert(0, part[0])
            elif part:
                yield _statement(number, part)


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _statement(line: int, tokens: list[str]) -> Statement:
    first = tokens[0].lower()
    labelled = is_name(first) and first not in DIRECTIVES and first not in MNEMONICS
    label, rest = (tokens[0], tokens[1:]) if labelled else ("", tokens)
    if not rest:
        return Statement(line, label, "", [])
    word = rest[0].lower()
    if directive := word if word in MNEMONICS else DIRECTIVES.get(word):
        return Statement(line, label, directive, _split(rest[1:], ",") if rest[1:] else [])
    # In "dbb 1,2" the first word is at fault, and in "SHIP dbb 1,2" the second.
    second = is_name(word) and rest[1:2] not in ([], [","])
    return Statement(line, "", UNKNOWN, [[rest[0] if second or not label else label]])


def unknown_word(word: str) -> InputError:
    """The error for an UNKNOWN statement."""
    return InputError(
        f"{quoted(word)} is not a directive or an instruction",
        fix=did_you_mean(word[:60], [*DIRECTIVES, *sorted(MNEMONICS)]),
    )
