"""Runs of statements that are assembled more than once: macros, `repeat` and `while`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError
from cpcsim.assembler.expressions import is_name, quoted
from cpcsim.assembler.statements import Operands, Statement, statement_of

ENDS = {"macro": "mend", "repeat": "rend", "while": "wend"}
MAX_EXPANDED_TOKENS = 1 << 19


class Macro(NamedTuple):
    name: str
    parameters: list[str]  # in upper case
    body: list[Statement]
    file: Path

    def bind(self, arguments: Operands) -> dict[str, list[str]]:
        if len(arguments) != len(self.parameters):
            raise InputError(
                f"the macro {quoted(self.name)} is given {len(arguments)} values",
                fix=f"Give {len(self.parameters)}.",
            )
        return dict(zip(self.parameters, arguments, strict=True))


def body_of(opener: Statement, rest: Iterator[Statement]) -> list[Statement]:
    """Take a block's statements from `rest`, and its end."""
    body: list[Statement] = []
    depth, end = 1, ENDS[opener.directive]
    for statement in rest:
        depth += (statement.directive == opener.directive) - (statement.directive == end)
        if depth == 0:
            return (
                [*body, statement_of(statement.line, [statement.label])]
                if statement.label
                else body
            )
        body.append(statement)
    raise InputError(f'this "{opener.directive}" never ends', fix=f'Add "{end}" in the same file.')


def macro_of(opener: Statement, body: list[Statement], file: Path) -> Macro:
    """From `macro NAME a,b` or `NAME macro a,b`."""
    names = [opener.label] if opener.label else []
    names += [token for tokens in opener.operands for token in tokens]
    if not names or not all(map(is_name, names)):
        raise InputError('this "macro" needs names', fix='Write "macro NAME first,second".')
    return Macro(names[0], [name.upper() for name in names[1:]], body, file)


class Expander:
    """Makes the copies of blocks for one pass, up to a limit."""

    def __init__(self) -> None:
        self._copies = self._tokens = 0

    def copy(self, body: list[Statement], arguments: dict[str, list[str]]) -> list[Statement]:
        """A body with its parameters replaced. Labels that start with `@` are the copy's own."""
        self._copies += 1
        self.count(1)
        own = (each.label.upper() for each in body if each.label.startswith("@"))
        swaps = {name: [f"{name}@{self._copies}"] for name in own} | arguments
        copied = []
        for statement in body:
            parts = [swaps.get(token.upper(), [token]) for token in statement.tokens]
            self.count(len(parts) + sum(len(part) for part in parts if len(part) > 1))
            if tokens := [token for part in parts for token in part]:
                copied.append(statement_of(statement.line, tokens))
        return copied

    def count(self, tokens: int) -> None:
        self._tokens += tokens
        if self._tokens > MAX_EXPANDED_TOKENS:
            raise InputError(
                f"macros and loops come to more than {MAX_EXPANDED_TOKENS:,} words and signs",
                fix="Look for a loop that never ends.",
            )
