"""A program as one list of statements, with what can be known about it before it runs."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from beamcore import kinds
from beamcore.errors import InputError
from cpcsim import layout
from cpcsim.basic import costs, lexer, tokenised, tokeniser
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.source import listing_lines
from cpcsim.basic.tokens import Token
from cpcsim.disc import BINARY, TEXT, DiscFile

MAX_LINE_NUMBER = 65535
MAX_LINE_TOKENS = 400
MAX_TOKENS = 200_000
QUOTED_CHARACTERS = 40

_NUMBERED = re.compile(r"[ \t\xa0]*([0-9]+) ?(.*)", re.DOTALL)
_ITEM = re.compile(r'[ \t\xa0]*(?:"([^"]*)"?([^,]*)|([^,]*)),?')
_NESTING = {"IF": 1, "ELSE": -1}
_INSTALL = (f"&{layout.INSTALL:X}", str(layout.INSTALL))


class Statement(NamedTuple):
    """IF and its condition, ELSE, and each variable of a NEXT are statements by themselves."""

    line: int
    tokens: tuple[Token, ...]
    #: It follows THEN or ELSE with no colon, so to a CPC it is a part of the IF.
    joined: bool = False

    @property
    def keyword(self) -> str:
        return self.tokens[0].kind if self.tokens else ""


class Item(NamedTuple):
    """One value in a DATA statement or in a reply to INPUT."""

    text: str
    quoted: bool = False
    #: Something follows its closing quote.
    malformed: bool = False


class Datum(NamedTuple):
    #: The index of its DATA statement.
    statement: int
    item: Item


class Program:
    """A listing as if typed in: a later line replaces or deletes one with the same number."""

    def __init__(self, listing: Iterable[str], file: Path | str, saved: bytes = b"") -> None:
        self.file = file
        self._saved = saved  # the tokenised file that was listed, which may end in machine code
        #: Whether it stands for a command typed at the keyboard, which has no line to report.
        self.is_command = False
        #: The text of each line, by its number, in order.
        self.lines: dict[int, str] = {}
        #: The positions in the file, from 1, of lines that have no number and are not comments.
        self.ignored: list[int] = []
        for file_line, text in enumerate(listing, 1):
            self._enter(file_line, text)
        if not self.lines:
            fix = 'Number each line, as in: 10 PRINT "HELLO"'
            raise InputError("it has no numbered lines of BASIC", file=file, fix=fix)
        self.lines = dict(sorted(self.lines.items()))
        self.statements: list[Statement] = []
        self._starts: dict[int, int] = {}
        self._split()

    @classmethod
    def from_bytes(cls, content: bytes, file: Path | str) -> "Program":
        """From text, or from a tokenised file with or without its AMSDOS header."""
        if kinds.kind_of(content) not in (kinds.TOKENISED, kinds.AMSDOS):
            kinds.check_text(content, file)
        return cls.from_file(DiscFile.parse("", content), file)

    @classmethod
    def from_file(cls, saved: DiscFile, file: Path | str) -> "Program":
        if saved.kind == BINARY:
            fix = 'Start it from a listing beside it, as in: 10 RUN "game.bin"'
            raise InputError("this is machine code or data, not BASIC", file=file, fix=fix)
        if saved.kind == TEXT:
            return cls(listing_lines(saved.data, file), file)
        return cls(tokenised.listing(saved.data, file), file, saved.data)

    @property
    def uses_library(self) -> bool:
        """Whether it has 8BP's commands or the CALL that installs them."""
        return any(
            statement.keyword == "command"
            or (statement.keyword == "CALL" and statement.tokens[-1].text.upper() in _INSTALL)
            for statement in self.statements
        )

    @functools.cached_property
    def tokenised(self) -> bytes:
        """Its bytes in a CPC's memory."""
        return self._saved or tokeniser.tokenise(self)

    @property
    def size(self) -> int:
        return len(self.tokenised)

    @functools.cached_property
    def literals(self) -> frozenset[str]:
        """The strings that are written in it."""
        tokens = (token for statement in self.statements for token in statement.tokens)
        quoted = (token.value for token in tokens if token.kind == "string")
        return frozenset(("", *quoted, *(datum.item.text for datum in self.data)))

    def start_of(self, line: int) -> int:
        """The index of a line's first statement."""
        if line not in self._starts:
            raise Fault(Code.LINE_DOES_NOT_EXIST, f"there is no line {line}")
        return self._starts[line]

    def line_after(self, index: int) -> int:
        """The index at which the next line starts."""
        line = self.statements[index].line
        return bisect.bisect(self.statements, line, index, key=lambda statement: statement.line)

    def false_branch(self, index: int) -> int:
        """Where to go when an IF is false: past its ELSE, or to the next line."""
        depth, end = 0, self.line_after(index)
        for at in range(index, end):
            depth += _NESTING.get(self.statements[at].keyword, 0)
            if not depth:
                return at + 1
        return end

    def resume_targets(self, index: int) -> tuple[int, int]:
        """Where RESUME and RESUME NEXT go: a CPC's own start of a statement, and its next colon."""
        statements = self.statements
        while statements[index].joined:
            first, index = self.start_of(statements[index].line), index - 1
            depth = _NESTING[statements[index].keyword]
            while depth < 0 and index > first:  # back to the ELSE's own IF
                index -= 1
                depth += _NESTING.get(statements[index].keyword, 0)
        following = index + 1
        while following < len(statements) and statements[following].joined:
            following += 1
        return index, following

    @functools.cached_property
    def loop_ends(self) -> dict[int, int]:
        """The NEXT of each FOR and the WEND of each WHILE, paired by their order in the text."""
        ends = {}
        for opening, closing in (("FOR", "NEXT"), ("WHILE", "WEND")):
            unclosed = []
            for index, statement in enumerate(self.statements):
                if statement.keyword == opening:
                    unclosed.append(index)
                elif statement.keyword == closing and unclosed:
                    ends[unclosed.pop()] = index
        return ends

    def scan_time(self, start: int, stop: int) -> float:
        """How long a CPC takes to pass over statements without running them."""
        return self._scan_times[stop] - self._scan_times[start]

    @functools.cached_property
    def data(self) -> list[Datum]:
        return [
            Datum(index, item)
            for index, statement in enumerate(self.statements)
            if statement.keyword == "DATA"
            for item in items(statement.tokens[0].value)
        ]

    @functools.cached_property
    def _scan_times(self) -> list[float]:
        times = (costs.scan(statement.tokens) for statement in self.statements)
        return list(itertools.accumulate(times, initial=0.0))

    def _enter(self, file_line: int, text: str) -> None:
        found = _NUMBERED.match(text)
        if not found:
            if text.strip() and not text.lstrip().upper().startswith(("'", "REM")):
                self.ignored.append(file_line)
            return
        lowest = 0 if self._saved else 1  # line 0 cannot be typed, but it runs
        if not lowest <= float(found[1]) <= MAX_LINE_NUMBER:
            raise InputError(
                f"{found[1][:QUOTED_CHARACTERS]} cannot be a line number",
                file=self.file,
                place=f"line {file_line} of the file",
                fix=f"Use 1 to {MAX_LINE_NUMBER}.",
            )
        number = int(float(found[1]))
        if self._saved and number in self.lines and found[2].lstrip().startswith("'"):
            return  # a saved file can repeat a number, and a remark must not replace a statement
        if found[2].strip():
            self.lines[number] = found[2].rstrip(" \t")
        else:
            self.lines.pop(number, None)

    def _split(self) -> None:
        total = 0
        for number, text in self.lines.items():
            tokens = list(itertools.islice(lexer.tokens(text), MAX_LINE_TOKENS + 1))
            total += len(tokens)
            if len(tokens) > MAX_LINE_TOKENS or total > MAX_TOKENS:
                what = ("program", MAX_TOKENS) if total > MAX_TOKENS else ("line", MAX_LINE_TOKENS)
                cause = "the {} has more than {:,} words and symbols".format(*what)
                raise InputError(cause, file=self.file, place=f"line {number}", fix="Split it.")
            self._starts[number] = len(self.statements)
            self.statements += list(_statements(number, tokens)) or [Statement(number, ())]


def items(text: str) -> list[Item]:
    values, at = [], 0
    while True:
        found = _ITEM.match(text, at)
        assert found is not None
        quoted, after, plain = found.groups()
        if quoted is None:
            values.append(Item(plain.rstrip(" \t\xa0")))
        else:
            values.append(Item(quoted, quoted=True, malformed=bool(after.strip())))
        at = found.end()
        if not found[0].endswith(",") or found.end(1) == at:
            return values


def _statements(line: int, tokens: list[Token]) -> Iterator[Statement]:
    joined = False
    for part in _parts(tokens):
        if part:
            yield Statement(line, tuple(part), joined)
        joined = bool(part) and part[0].kind in _NESTING


def _parts(tokens: list[Token]) -> Iterator[list[Token]]:
    """Where nothing comes before a colon or an ELSE, there is an empty part."""
    part: list[Token] = []
    branching = False
    for token in tokens:
        kind, keyword = token.kind, part[0].kind if part else ""
        if kind == ":":
            yield part
            part = []
        elif kind == "ELSE":
            yield from (part, [token])
            part = []
        elif keyword == "IF" and kind in ("THEN", "GOTO"):
            yield [*part, Token("THEN", "THEN")]
            part = [token] if kind == "GOTO" else []
        elif kind == "'" or (keyword == "NEXT" and kind == ","):
            yield part
            part = [token] if kind == "'" else part[:1]
        elif kind == "number" and branching:
            part = [Token("GOTO", "GOTO"), token]
        else:
            part.append(token)
        branching = kind in ("THEN", "ELSE") and not part
    yield part
