"""Assembles a project in passes, until every name has a value."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from beamcore import files
from beamcore.errors import InputError
from cpcsim.assembler import blocks, instructions
from cpcsim.assembler.assembly import Assembly
from cpcsim.assembler.directives import Directives
from cpcsim.assembler.expressions import is_name, is_string
from cpcsim.assembler.output import AREAS, Areas, Output
from cpcsim.assembler.sources import Sources
from cpcsim.assembler.statements import Operands, Statement, only, operands_of
from cpcsim.assembler.symbols import Symbols, key_of

#: Each further pass resolves an `equ` or `let` that waits for a later one.
MAX_PASSES = 4
MAX_BLOCK_DEPTH = 32
_TEXT = Path("<text>")
_OPENERS = ("if", "ifnot", "ifdef", "ifndef")


def assemble(
    path: str | os.PathLike[str],
    *,
    option: int | None = None,
    anywhere: bool = False,
    replaced: Mapping[str, str] | None = None,
) -> Assembly:
    """Assemble a file, such as `make_all.asm`, and all that it reads.

    `option` is the value of ASSEMBLING_OPTION, whatever the files say. Without it they may set
    their own, and otherwise it is 0. With `anywhere`, 8BP's areas do not bound it. `replaced` has
    texts to read in place of files, by their names in lower case.
    """
    entry = files.locate(Path(), os.fspath(path))
    return _assemble(Sources(replaced), entry, option, () if anywhere else AREAS)


def assemble_text(text: str) -> Assembly:
    """Assemble a text that may lie anywhere in memory: 8BP's areas do not bound it."""
    sources = Sources()
    sources.add(_TEXT, text)
    return replace(_assemble(sources, _TEXT, None, ()), files=())


def _assemble(sources: Sources, entry: Path, option: int | None, areas: Areas) -> Assembly:
    known = None
    for number in range(1, MAX_PASSES + 1):
        output = Output(areas)
        symbols = Symbols(output, known, option, final=number == MAX_PASSES)
        run = _Pass(sources, output, symbols)
        run.read(entry)
        if not symbols.unresolved:
            break
        known = symbols.values
    values = {name: value for name, value in symbols.values.items() if value is not None}
    return Assembly(
        output.segments(),
        labels={name: value for name, value in values.items() if name in symbols.labels},
        constants={name: value for name, value in values.items() if name not in symbols.labels},
        files=sources.paths,
        saves=tuple(run.directives.saves),
    )


@dataclass
class _Condition:
    line: int
    active: bool
    taken: bool  # a branch has been taken, or none may be
    in_else: bool = False


class _Pass:
    """Decides which statements are assembled, and how often."""

    def __init__(self, sources: Sources, output: Output, symbols: Symbols) -> None:
        sources.start_pass()
        self.symbols = symbols
        self.directives = Directives(output, symbols, sources, self._locate)
        self._sources, self._output = sources, output
        self._include_stack: list[Path] = []
        self._macros: dict[str, blocks.Macro] = {}
        self._expander = blocks.Expander()
        self._depth = 0
        self._ended = False

    def read(self, path: Path) -> None:
        statements = self._sources.statements(path, self._include_stack)
        self._include_stack.append(path)
        # WinAPE truncates in silence, and 8BP's code relies on it. In data it is a mistake.
        outer = self.symbols.truncates
        is_code = any(each.directive in instructions.MNEMONICS for each in statements)
        self.symbols.truncates = is_code and path != _TEXT
        self._run_all(statements, path)
        self.symbols.truncates = outer
        self._include_stack.pop()

    def _run_all(self, statements: list[Statement], path: Path) -> None:
        conditions: list[_Condition] = []
        line, rest = 0, iter(statements)
        try:
            for statement in rest:
                if self._ended:
                    break
                line = statement.line
                self._run(statement, path, conditions, rest)
            if conditions and not self._ended:
                line = conditions[-1].line
                raise InputError('this "if" never ends', fix='Add "endif" in the same file.')
        except InputError as error:
            if not error.place:
                cause = f"{error.file}: {error.cause}" if error.file else error.cause
                raise InputError(cause, file=path, place=f"line {line}", fix=error.fix) from None
            raise

    def _run(
        self,
        statement: Statement,
        path: Path,
        conditions: list[_Condition],
        rest: Iterator[Statement],
    ) -> None:
        line, label, directive, operands, _ = statement
        active = not conditions or conditions[-1].active
        if active and self._macros and self._call_macro(statement, path):
            return
        if active and label and directive not in ("equ", "macro"):
            self.symbols.label(label, (path, line))
        if directive in _OPENERS:
            is_true = active and self._is_true(directive, only(operands))
            conditions.append(_Condition(line, is_true, taken=is_true or not active))
        elif directive in ("elseif", "else", "endif"):
            self._branch(directive, operands, conditions)
        elif active and directive in blocks.ENDS:
            self._block(statement, blocks.body_of(statement, rest), path)
        elif active and directive:
            self._plain(statement, path)

    def _plain(self, statement: Statement, path: Path) -> None:
        line, label, directive, operands, _ = statement
        output, symbols = self._output, self.symbols
        if directive in instructions.MNEMONICS:
            output.has_code = True
            output.emit(instructions.encode(directive, operands, output.address, symbols))
        elif directive == "equ":
            if not label:
                raise InputError('this "equ" has no name', fix='Write "NAME equ value".')
            symbols.define(label, symbols.value(only(operands)), (path, line))
        elif directive == "read":
            self.read(self._locate(only(operands)))
        elif directive == "end":
            self._ended = True
        elif directive in blocks.ENDS.values():
            raise InputError(f'this "{directive}" ends nothing', fix="Remove it.")
        else:
            self.directives.run(directive, operands)

    def _locate(self, tokens: list[str]) -> Path:
        if len(tokens) != 1 or not is_string(tokens[0]):
            raise InputError("the file's name is not in quotes", fix='Write it as "images.asm".')
        return self._sources.find(self._include_stack[-1], tokens[0][1:-1])

    # Macros and loops

    def _block(self, opener: Statement, body: list[Statement], path: Path) -> None:
        if opener.directive == "macro":
            macro = blocks.macro_of(opener, body, path)
            self._macros[key_of(macro.name)] = macro
        elif opener.directive == "repeat":
            for _ in range(self.directives.size(only(opener.operands))):
                self._expand(body, {}, path)
        else:
            while not self._ended and self._is_true("if", only(opener.operands)):
                self._expander.count(len(opener.tokens))
                self._expand(body, {}, path)

    def _call_macro(self, statement: Statement, path: Path) -> bool:
        """Assemble a statement that names a macro, with or without a label. False for others."""
        first, *rest = statement.tokens
        if statement.directive == "macro":
            return False
        if key_of(first) not in self._macros:
            may_be_label = statement.label or (statement.is_unknown and is_name(first))
            if not (may_be_label and rest and key_of(rest[0]) in self._macros):
                return False
            self.symbols.label(first, (path, statement.line))
            first, *rest = rest
        macro = self._macros[key_of(first)]
        self._expand(macro.body, macro.bind(operands_of(rest)), macro.file)
        return True

    def _expand(self, body: list[Statement], arguments: dict[str, list[str]], path: Path) -> None:
        if self._depth == MAX_BLOCK_DEPTH:
            raise InputError(
                f"macros and loops nest more than {MAX_BLOCK_DEPTH} deep",
                fix="Look for a macro that calls itself.",
            )
        self._depth += 1
        self._run_all(self._expander.copy(body, arguments), path)
        self._depth -= 1

    # Conditions

    def _is_true(self, directive: str, tokens: list[str]) -> bool:
        if directive in ("ifdef", "ifndef"):
            return (key_of("".join(tokens)) in self.symbols.values) == (directive == "ifdef")
        return bool(self.symbols.value_now(tokens)) != (directive == "ifnot")

    def _branch(self, directive: str, operands: Operands, conditions: list[_Condition]) -> None:
        if not conditions or (conditions[-1].in_else and directive != "endif"):
            raise InputError(f'this "{directive}" has no "if"', fix="Remove it, or add one.")
        condition = conditions[-1]
        if directive == "endif":
            conditions.pop()
            return
        condition.in_else = directive == "else"
        condition.active = not condition.taken and (
            condition.in_else or self._is_true("if", only(operands))
        )
        condition.taken |= condition.active
