"""Assembles a project in passes, until every name has a value."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from beamcore import files
from beamcore.errors import InputError, did_you_mean
from cpcsim.assembler import expressions, instructions
from cpcsim.assembler.assembly import Assembly
from cpcsim.assembler.expressions import is_name, is_string, quoted
from cpcsim.assembler.output import AREAS, Areas, Output
from cpcsim.assembler.sources import Sources
from cpcsim.assembler.statements import Statement, unknown_word
from cpcsim.hardware import RAM_BYTES

OPTION = "ASSEMBLING_OPTION"
#: Each further pass resolves an `equ` or `let` that waits for a later one.
MAX_PASSES = 4
_OPENERS = ("if", "ifnot", "ifdef", "ifndef")

Operands = list[list[str]]


def assemble(path: str | os.PathLike[str], *, option: int | None = None) -> Assembly:
    """Assemble a data file, such as `make_graficos.asm`, and all that it reads.

    `option` is the value of ASSEMBLING_OPTION, whatever the files say. Without it they may set
    their own, and otherwise it is 0.
    """
    entry = files.locate(Path(), os.fspath(path))
    return _assemble(Sources(), entry, option, AREAS)


def assemble_text(text: str) -> Assembly:
    """Assemble a text that may lie anywhere in memory: 8BP's areas do not bound it."""
    sources, name = Sources(), Path("text.asm")
    sources.add(name, text)
    return replace(_assemble(sources, name, None, ()), files=())


def _assemble(sources: Sources, entry: Path, option: int | None, areas: Areas) -> Assembly:
    known: dict[str, int | None] = {}
    for number in range(1, MAX_PASSES + 1):
        run = _Pass(sources, known, option, areas, final=number == MAX_PASSES, first=number == 1)
        run.read(entry)
        if not run.unresolved:
            break
        known = run.values
    values = {name: value for name, value in run.values.items() if value is not None}
    return Assembly(
        run.output.segments(),
        labels={name: value for name, value in values.items() if name in run.labels},
        constants={name: value for name, value in values.items() if name not in run.labels},
        files=sources.paths,
    )


@dataclass
class _Condition:
    line: int
    active: bool
    taken: bool  # a branch has been taken, or none may be
    in_else: bool = False


class _Pass:
    def __init__(
        self,
        sources: Sources,
        earlier: dict[str, int | None],
        option: int | None,
        areas: Areas,
        *,
        first: bool,
        final: bool,
    ) -> None:
        sources.start_pass()
        self.output = Output(areas)
        self.values: dict[str, int | None] = {OPTION: option or 0}
        self.labels: set[str] = set()
        self.unresolved = False  # whether a name was used before it had a value
        self._sources, self._earlier = sources, earlier
        self._first, self._final = first, final
        self._option_given = option is not None
        self._defined_at: dict[str, tuple[Path, int]] = {}  # where each label and equ is defined
        self._include_stack: list[Path] = []
        self._line = 0

    def read(self, path: Path) -> None:
        statements = self._sources.statements(path, self._include_stack)
        self._include_stack.append(path)
        conditions: list[_Condition] = []
        line = 0
        try:
            for statement in statements:
                self._line = line = statement.line
                self._run(statement, conditions)
            if conditions:
                line = conditions[-1].line
                raise InputError('this "if" never ends', fix='Add "endif" in the same file.')
        except InputError as error:
            if not error.place:
                cause = f"{error.file}: {error.cause}" if error.file else error.cause
                raise InputError(cause, file=path, place=f"line {line}", fix=error.fix) from None
            raise
        self._include_stack.pop()

    def _run(self, statement: Statement, conditions: list[_Condition]) -> None:
        _, label, directive, operands = statement
        active = not conditions or conditions[-1].active
        if active and directive == "equ":
            if not label:
                raise InputError('this "equ" has no name', fix='Write "NAME equ value".')
            self._define(label, self._value(_only(operands)))
            return
        if active and label:
            self.labels.add(self._define(label, self.output.address))
        if directive in _OPENERS:
            is_true = active and self._is_true(directive, _only(operands))
            conditions.append(_Condition(statement.line, is_true, taken=is_true or not active))
        elif directive in ("elseif", "else", "endif"):
            self._branch(directive, operands, conditions)
        elif active and directive in instructions.MNEMONICS:
            address = self.output.address
            self.output.emit(instructions.encode(directive, operands, address, self._value))
        elif active and directive:
            getattr(self, f"_do_{directive}")(operands)

    # Conditions

    def _is_true(self, directive: str, tokens: list[str]) -> bool:
        if directive in ("ifdef", "ifndef"):
            return (_key("".join(tokens)) in self.values) == (directive == "ifdef")
        return bool(self._value_now(tokens)) != (directive == "ifnot")

    def _branch(self, directive: str, operands: Operands, conditions: list[_Condition]) -> None:
        if not conditions or (conditions[-1].in_else and directive != "endif"):
            raise InputError(f'this "{directive}" has no "if"', fix="Remove it, or add one.")
        condition = conditions[-1]
        if directive == "endif":
            conditions.pop()
            return
        condition.in_else = directive == "else"
        condition.active = not condition.taken and (
            condition.in_else or self._is_true("if", _only(operands))
        )
        condition.taken |= condition.active

    # Names

    def _define(self, name: str, value: int | None) -> str:
        key = _key(name)
        if key == OPTION and self._option_given:
            return key
        if key in self._defined_at or (key in self.values and key != OPTION):
            raise self._defined_twice(name)
        self._defined_at[key] = self._include_stack[-1], self._line
        self.values[key] = value
        return key

    def _defined_twice(self, name: str) -> InputError:
        path, line = self._defined_at.get(_key(name), (None, 0))
        where = f"in {path.name}, line {line}" if path else 'by "let"'
        return InputError(
            f"{quoted(name)} is already defined, {where}",
            fix="Rename one of them: letter case does not tell names apart.",
        )

    def _lookup(self, name: str) -> int | None:
        if name == "$":
            return self.output.address
        key = _key(name)
        value = self.values[key] if key in self.values else self._earlier.get(key)
        if value is not None:
            return value
        if not self._first and key not in self._earlier:
            raise InputError(
                f"{quoted(name)} is not defined", fix=did_you_mean(name[:60], self._earlier)
            )
        if self._final:
            raise InputError(
                f"{quoted(name)} depends on itself, or on too long a chain of later names",
                fix="Define each name before those that use it.",
            )
        self.unresolved = True
        return None

    def _lookup_now(self, name: str) -> int | None:
        if name != "$" and self.values.get(_key(name)) is None:
            raise InputError(
                f"{quoted(name)} is not defined before this line, which needs its value",
                fix=did_you_mean(name[:60], self.values),
            )
        return self._lookup(name)

    def _value(self, tokens: list[str]) -> int | None:
        return expressions.evaluate(tokens, self._lookup)

    def _value_now(self, tokens: list[str]) -> int:
        """A value that decides addresses, and so cannot wait for a later pass."""
        return expressions.evaluate(tokens, self._lookup_now) or 0

    def _sized(self, tokens: list[str], size: int) -> bytes:
        return expressions.sized(self._value(tokens), size)

    # Directives

    def _do_db(self, operands: Operands) -> None:
        data = bytearray()
        for tokens in operands or [[]]:
            if len(tokens) == 1 and tokens[0] in _DECIMAL_BYTES:
                data.append(_DECIMAL_BYTES[tokens[0]])
            elif len(tokens) == 1 and is_string(tokens[0]):
                data += expressions.string_bytes(tokens[0])
            else:
                data += self._sized(tokens, 1)
        self.output.emit(data)

    def _do_dw(self, operands: Operands) -> None:
        self.output.emit(b"".join(self._sized(tokens, 2) for tokens in operands or [[]]))

    def _do_ds(self, operands: Operands) -> None:
        count = self._size(_only(operands[:1]), lowest=0)
        self.output.emit(count * (self._sized(_only(operands[1:]), 1) if operands[1:] else b"\0"))

    def _do_align(self, operands: Operands) -> None:
        self.output.emit(bytes(-self.output.address % self._size(_only(operands), lowest=1)))

    def _size(self, tokens: list[str], lowest: int) -> int:
        size = self._value_now(tokens)
        if not lowest <= size <= RAM_BYTES:
            raise InputError(f"the size is {size}", fix=f"Give {lowest} to {RAM_BYTES:,}.")
        return size

    def _do_org(self, operands: Operands) -> None:
        self.output.move(self._value_now(_only(operands)))

    def _do_let(self, operands: Operands) -> None:
        tokens = _only(operands)
        if tokens[1:2] != ["="] or not is_name(tokens[0]):
            raise InputError('this "let" sets nothing', fix='Write "let NAME = value".')
        key = _key(tokens[0])
        if key in self._defined_at:
            raise self._defined_twice(tokens[0])
        if key != OPTION or not self._option_given:
            self.values[key] = self._value(tokens[2:])

    def _do_read(self, operands: Operands) -> None:
        self.read(self._file(_only(operands)))

    def _do_incbin(self, operands: Operands) -> None:
        data = self._sources.binary(self._file(_only(operands[:1])))
        if operands[1:]:
            data = data[self._size(operands[1], lowest=0) :]
        if operands[2:]:
            data = data[: self._size(_only(operands[2:]), lowest=0)]
        self.output.emit(data)

    def _file(self, tokens: list[str]) -> Path:
        if len(tokens) != 1 or not is_string(tokens[0]):
            raise InputError("the file's name is not in quotes", fix='Write it as "images.asm".')
        return self._sources.find(self._include_stack[-1], tokens[0][1:-1])

    def _do_nolist(self, operands: Operands) -> None:
        """Ignored, since no listing or output file is written."""

    def _do_unknown(self, operands: Operands) -> None:
        raise unknown_word(operands[0][0])


_DECIMAL_BYTES = {str(value): value for value in range(256)}  # nearly all of a project's operands


def _key(name: str) -> str:
    """A name's key in the symbol table. Maxam's optional dot before a label is dropped."""
    return name.removeprefix(".").upper()


def _only(operands: Operands) -> list[str]:
    if len(operands) > 1:
        raise InputError("there are too many values", fix="Look for a stray comma.")
    return operands[0] if operands else []
