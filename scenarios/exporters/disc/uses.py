"""What a listing's text says about the files and the memory that it uses."""

from typing import NamedTuple

from cpcsim import layout
from cpcsim.basic import numbers
from cpcsim.basic.errors import Fault
from cpcsim.basic.program import Program, Statement
from cpcsim.basic.tokens import Token

_READERS = ("LOAD", "RUN", "CHAIN", "MERGE", "OPENIN")
_WRITERS = ("SAVE", "OPENOUT")
_TOUCH_MEMORY = frozenset({"CALL", "command", "POKE", "PEEK"})


class Read(NamedTuple):
    """A statement that reads a file. If its name is not `whole`, the rest is worked out."""

    line: int
    keyword: str
    name: str
    whole: bool
    #: It gives an address, as a LOAD may, and that address if it is a plain number.
    placed: bool
    address: int | None
    #: The last MEMORY before it in the text, if that is a plain number.
    himem: int | None
    #: Whether these come before it in the text: CALL &6B78, and any CALL, command, POKE or PEEK.
    installed: bool
    touched: bool


class Uses:
    def __init__(self, program: Program) -> None:
        self.reads: list[Read] = []
        #: The names that it writes, in upper case.
        self.written: set[str] = set()
        #: Each string and DATA item: any of them may be a name that is worked out.
        self.texts = {datum.item.text for datum in program.data}
        #: The line and the value of each MEMORY.
        self.memory: list[tuple[int, int | None]] = []
        self.installs = self._touched = False
        for statement in program.statements:
            self._scan(statement)

    @property
    def sets_memory(self) -> bool:
        return bool(self.memory)

    def _scan(self, statement: Statement) -> None:
        keyword, rest = statement.keyword, statement.tokens[1:]
        self.texts.update(token.value for token in rest if token.kind == "string")
        if keyword == "MEMORY":
            self.memory.append((statement.line, _address(rest)))
        elif keyword == "CALL":
            self.installs |= _address(rest) == layout.INSTALL
        elif keyword in _WRITERS and rest and rest[0].kind == "string":
            self.written.add(rest[0].value.removeprefix("!").upper())
        elif keyword == "CHAIN" and rest and rest[0].kind == "MERGE":
            self._read(statement.line, "MERGE", rest[1:])
        elif keyword in _READERS:
            self._read(statement.line, keyword, rest)
        self._touched |= any(token.kind in _TOUCH_MEMORY for token in statement.tokens)

    def _read(self, line: int, keyword: str, tokens: tuple[Token, ...]) -> None:
        if not tokens or tokens[0].kind == "number":  # RUN, or RUN 100
            return
        quoted = tokens[0].kind == "string"
        name = tokens[0].value.removeprefix("!") if quoted else ""
        whole = quoted and (len(tokens) == 1 or tokens[1].kind == ",")
        second = _second_argument(tokens) if keyword == "LOAD" else ()
        placed, address = bool(second), _address(second)
        himem = self.memory[-1][1] if self.memory else None
        self.reads.append(
            Read(line, keyword, name, whole, placed, address, himem, self.installs, self._touched)
        )


def _second_argument(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token.kind == "(") - (token.kind == ")")
        if token.kind == "," and not depth:
            return tokens[at + 1 :]
    return ()


def _address(tokens: tuple[Token, ...]) -> int | None:
    if [token.kind for token in tokens] != ["number"]:
        return None
    try:
        return numbers.word(numbers.literal(tokens[0].value))
    except Fault:
        return None
