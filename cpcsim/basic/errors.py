"""BASIC's numbered errors, which a program can trap, and the error reported to the user."""

from enum import IntEnum
from pathlib import Path

from beamcore.errors import InputError


class Code(IntEnum):
    """The numbers that ERR gives. `message` makes each one's text from its name."""

    UNEXPECTED_NEXT = 1
    SYNTAX_ERROR = 2
    UNEXPECTED_RETURN = 3
    DATA_EXHAUSTED = 4
    IMPROPER_ARGUMENT = 5
    OVERFLOW = 6
    MEMORY_FULL = 7
    LINE_DOES_NOT_EXIST = 8
    SUBSCRIPT_OUT_OF_RANGE = 9
    ARRAY_ALREADY_DIMENSIONED = 10
    DIVISION_BY_ZERO = 11
    INVALID_DIRECT_COMMAND = 12
    TYPE_MISMATCH = 13
    STRING_SPACE_FULL = 14
    STRING_TOO_LONG = 15
    STRING_EXPRESSION_TOO_COMPLEX = 16
    CANNOT_CONTINUE = 17
    UNKNOWN_USER_FUNCTION = 18
    RESUME_MISSING = 19
    UNEXPECTED_RESUME = 20
    DIRECT_COMMAND_FOUND = 21
    OPERAND_MISSING = 22
    LINE_TOO_LONG = 23
    EOF_MET = 24
    FILE_TYPE_ERROR = 25
    NEXT_MISSING = 26
    FILE_ALREADY_OPEN = 27
    UNKNOWN_COMMAND = 28
    WEND_MISSING = 29
    UNEXPECTED_WEND = 30
    FILE_NOT_OPEN = 31
    FILE_ERROR = 32  # a CPC says only "Broken in"


_KEYWORDS = ("NEXT", "RETURN", "DATA", "RESUME", "WEND", "EOF")


def message(number: int) -> str:
    """The words that a CPC prints for an error."""
    if number not in list(Code):
        return "Unknown error"
    words = [word if word in _KEYWORDS else word.lower() for word in Code(number).name.split("_")]
    text = " ".join(words)
    return text[0].upper() + text[1:]


class Fault(Exception):
    """An error that ON ERROR can trap. `line` is set if the cause is not in the current line."""

    def __init__(
        self, number: int, detail: str = "", line: int | None = None, fix: str = ""
    ) -> None:
        super().__init__(number, detail, line, fix)
        self.number, self.detail, self.line, self.fix = int(number), detail, line, fix


class BasicError(InputError):
    """An error that stopped a program. `number` is None for one that a CPC would not have had."""

    def __init__(
        self, cause: str, *, file: Path | str, line: int, number: int | None, fix: str
    ) -> None:
        super().__init__(cause, file=file, place=f"line {line}", fix=fix)
        self.line, self.number = line, number
