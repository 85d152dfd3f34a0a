"""Parses a line into statements, compiling their expressions to closures."""

import difflib
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken

from beamcore.errors import InputError
from scenarios.scripts.anima.expressions import Expressions
from scenarios.scripts.anima.state import State

MAX_LINE = 10_000  # characters
QUOTED_CHARACTERS = 40
STATEMENTS = "IF ELSEIF ELSE ENDIF FOR NEXT DO LOOP GOTO GOSUB RETURN END PUT LOCATE PRINT PAUSE"
# How a syntax error names the expected token. The first entry that the parser accepts is used.
_EXPECTED = {
    "NUMBER": "a value",
    "RPAR": '")"',
    "THEN": "THEN",
    "TO": "TO",
    "AT": "AT",
    "_EQUALS": '"="',
    "LPAR": '"("',
    "COMMA": '","',
    "NAME": "a name",
}


class Statement(NamedTuple):
    """`kind` is a rule of the grammar."""

    kind: str
    parts: list[Any]


class _Statements(Expressions):
    def __default__(self, rule: str, parts: list[Any], meta: object) -> Statement | Any:
        if rule.startswith("_"):  # lark splices these into their parents
            return super().__default__(rule, parts, meta)
        return Statement(str(rule), parts)


class Parser:
    def __init__(self, state: State) -> None:
        grammar = Path(__file__).with_name("anima.lark").read_text("ascii")
        builder = _Statements(state)
        self._lark = Lark(grammar, start="line", parser="lalr", lexer="basic", transformer=builder)

    def parse(self, text: str) -> list[Statement]:
        if len(text) > MAX_LINE:
            cause = f"it has {len(text):,} characters, and the limit is {MAX_LINE:,}"
            raise InputError(cause, fix="Split the line.")
        try:
            line: Any = self._lark.parse(text)
        except UnexpectedCharacters as error:
            if error.char == '"':
                raise InputError("syntax error: text is left open", fix='End it with ".') from None
            cause = f"syntax error: {error.char!a} in column {error.column} means nothing"
            raise InputError(cause, fix="Start a comment with '.") from None
        except UnexpectedToken as error:
            raise _explain(error) from None
        return line.parts


def no_statement(word: str) -> InputError:
    near = difflib.get_close_matches(word.upper(), STATEMENTS.split(), n=1)
    fix = f"Did you mean {near[0]}?" if near else f'Write "{word} = ..." or the label "{word}:".'
    return InputError(f'syntax error: "{word}" is not a statement', fix=fix)


def _explain(error: UnexpectedToken) -> InputError:
    """Say what could have come next. A name with nothing after it is a misspelt statement."""
    parser: Any = error.interactive_parser
    last = parser.parser_state.value_stack[-1:]
    accepted = parser.accepts()
    bare_name = last and isinstance(last[0], Token) and last[0].type == "NAME"
    if bare_name and "_EQUALS" in accepted and "COLON" in accepted and "SIGN" not in accepted:
        return no_statement(last[0])
    found = (
        "nothing more"
        if error.token.type == "$END"
        else f"{error.token.value[:QUOTED_CHARACTERS]!a}"
    )
    wanted = next((word for kind, word in _EXPECTED.items() if kind in accepted), "")
    if "$END" in accepted:
        wanted = "a statement" if "GOTO" in accepted else "the end of the statement"
    elif "SIGN" in accepted and wanted in ('"="', '"("'):
        wanted = '","'
    return InputError(f"syntax error: expected {wanted}, but found {found}")
