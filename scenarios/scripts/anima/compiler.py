"""Compiles lines to a flat list of steps. Blocks become jumps, so GOTO can leave any block."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.scripts.anima import statements
from scenarios.scripts.anima.errors import AnimaError
from scenarios.scripts.anima.expressions import Expression, checked, scalar
from scenarios.scripts.anima.parser import Parser, Statement, no_statement
from scenarios.scripts.anima.state import MAX_GOSUBS, State
from scenarios.scripts.anima.statements import Instruction

CHARACTERS_PER_COST = 100  # a statement on a longer line counts as several
_CLOSERS = {"IF": "ENDIF", "FOR": "NEXT", "DO": "LOOP"}
_ONE_LINE = "An IF with a statement after its THEN ends with its line."


@dataclass(eq=False)
class Target:
    """A jump's destination. Until it is bound, it is the last step, which is an END."""

    at: int = -1


class Step(NamedTuple):
    """With an `otherwise`, `run` is a condition, and the program goes there if it is false."""

    run: Instruction
    cost: int
    line: int
    otherwise: Target | None = None


@dataclass
class _Block:
    keyword: str
    line: int
    start: int
    end: Target = field(default_factory=Target)
    one_line: bool = False
    else_target: Target | None = None  # of an IF: where a false condition goes, until its ELSE
    variable: str = ""
    bounds: list[int] = field(default_factory=lambda: [0, 1])  # of a FOR: its limit and its step


class Compiler:
    """Compiles a program to `steps`. If there is an `error`, the program ends at its line."""

    def __init__(self, lines: Sequence[str], state: State) -> None:
        self._state = state
        self.steps: list[Step] = []
        self._line = self._cost = 0
        self._one_liners = 0  # how many of the open blocks are one-line IFs
        self._blocks: list[_Block] = []
        self._labels: dict[str, Target] = {}
        self._first_use: dict[str, int] = {}  # the first line that names each label
        self.error = self._compile(lines) or self._unresolved()
        if self.error:
            stop, line = statements.end(state), self.error.line
            self.steps = [
                step if step.line < line else Step(stop, step.cost, step.line)
                for step in self.steps
            ]
        self._emit(statements.end(state))

    @property
    def label_lines(self) -> dict[str, int]:
        """The line of the first statement after each label."""
        return {name: self.steps[target.at].line for name, target in self._labels.items()}

    def _compile(self, lines: Sequence[str]) -> AnimaError | None:
        parser = Parser(self._state)
        for self._line, text in enumerate(lines, 1):
            try:
                if text.strip():
                    self._add_line(parser.parse(text), len(text.strip()))
            except InputError as error:
                return AnimaError(self._line, error)
        return None

    def _unresolved(self) -> AnimaError | None:
        known = [name for name, target in self._labels.items() if target.at >= 0]
        for name, line in self._first_use.items():
            if self._labels[name].at < 0:
                fix = did_you_mean(name, known)
                return AnimaError(line, InputError(f'there is no label "{name}"', fix=fix))
        if not self._blocks:
            return None
        word, line = self._blocks[-1].keyword, self._blocks[-1].line
        return AnimaError(line, InputError(f"this {word} has no {_CLOSERS[word]}", fix="Add one."))

    def _add_line(self, parts: list[Statement], length: int) -> None:
        kinds = [part.kind for part in parts]
        self._cost = 1 + length // CHARACTERS_PER_COST
        last = max((n for n, kind in enumerate(kinds) if kind != "colon"), default=0)
        for n, (kind, arguments) in enumerate(parts):
            if kind in statements.PLAIN:
                self._emit(statements.PLAIN[kind](self._state, *arguments))
            elif kind == "if":
                self._if(arguments[0], one_line=n < last)
            elif kind == "label":
                if kinds[n + 1 : n + 2] != ["colon"] or (n and kinds[n - 1] != "colon"):
                    raise no_statement(arguments[0])
                self._label(arguments[0])
            elif kind != "colon":
                getattr(self, f"_{kind}")(*arguments)
        self._end_line()

    def _end_line(self) -> None:
        while self._blocks and self._blocks[-1].one_line:
            self._endif()
        if self._one_liners:
            word = self._blocks[-1].keyword
            raise InputError(f"this {word} has no {_CLOSERS[word]} on its line", fix=_ONE_LINE)

    def _emit(self, instruction: Instruction) -> None:
        self.steps.append(Step(instruction, self._cost, self._line))

    def _jump(self, target: Target) -> None:
        self._emit(lambda: target.at)

    def _jump_if(self, truth: bool, condition: Expression, target: Target) -> None:
        value = condition.number
        self.steps.append(
            Step((lambda: not value()) if truth else value, self._cost, self._line, target)
        )

    def _bind(self, target: Target | None) -> None:
        if target:
            target.at = len(self.steps)

    def _open(self, word: str) -> _Block:
        self._blocks.append(_Block(word, self._line, len(self.steps)))
        return self._blocks[-1]

    def _innermost(self, word: str, statement: str) -> _Block:
        """The innermost block, which must be of this kind."""
        if not any(block.keyword == word for block in reversed(self._blocks)):
            fix = _ONE_LINE if word == "IF" else "Add one before it."
            raise InputError(f"this {statement} has no {word}", fix=fix)
        block = self._blocks[-1]
        if block.keyword != word:
            cause = f"this {statement} is inside the {block.keyword} of line {block.line}"
            raise InputError(cause, fix=f"End that first, with {_CLOSERS[block.keyword]}.")
        return block

    # `_add_line` calls the methods below by the names of the grammar's rules.

    def _store(self, name: str, index: Expression, value: Expression) -> None:
        self._emit(statements.store(self._state, self._line, name, index, value))

    def _if(self, condition: Expression, one_line: bool) -> None:
        block = self._open("IF")
        block.one_line, block.else_target = one_line, Target()
        self._one_liners += one_line
        self._jump_if(False, condition, block.else_target)

    def _else(self, statement: str = "ELSE") -> _Block:
        # In IF a THEN IF b THEN ... ELSE ... ELSE ..., the second ELSE belongs to the outer IF.
        while self._blocks and self._blocks[-1].one_line and not self._blocks[-1].else_target:
            self._endif()
        block = self._innermost("IF", statement)
        if block.else_target is None:
            cause = f"the IF of line {block.line} already has its ELSE"
            raise InputError(cause, fix="Use ELSEIF for all but the last.")
        self._jump(block.end)
        self._bind(block.else_target)
        block.else_target = None
        return block

    def _elseif(self, condition: Expression) -> None:
        block = self._else("ELSEIF")
        block.else_target = Target()
        self._jump_if(False, condition, block.else_target)

    def _endif(self) -> None:
        block = self._innermost("IF", "ENDIF")
        self._one_liners -= block.one_line
        self._bind(block.else_target)
        self._bind(self._blocks.pop().end)

    def _for(self, name: str, *numbers: Expression) -> None:
        block, variables = self._open("FOR"), self._state.variables
        first, limit, step = [*(value.number for value in numbers), lambda: 1][:3]
        key = block.variable = scalar(name)

        def enter() -> int | None:
            value = first()
            last, stride = block.bounds[:] = limit(), step()
            variables[key] = value
            return None if (value >= last if stride < 0 else value <= last) else block.end.at

        self._emit(enter)

    def _next(self, *names: str) -> None:
        for name in names or [""]:
            block = self._innermost("FOR", "NEXT")
            if name and scalar(name) != block.variable:
                cause = f"the FOR of line {block.line} counts {block.variable.upper()}, not {name}"
                raise InputError(cause, fix="End the inner loop first.")
            self._emit(self._loop_step(block))
            self._bind(self._blocks.pop().end)

    def _loop_step(self, block: _Block) -> Instruction:
        variables, key, bounds = self._state.variables, block.variable, block.bounds
        body = block.start + 1

        def count() -> int | None:
            last, stride = bounds
            value = variables[key] = checked(variables[key] + stride)
            return body if (value >= last if stride < 0 else value <= last) else None

        return count

    def _do(self, word: str = "", condition: Expression | None = None) -> None:
        block = self._open("DO")
        if condition:
            self._jump_if(word.lower() == "until", condition, block.end)

    def _loop(self, word: str = "", condition: Expression | None = None) -> None:
        start = Target(self._innermost("DO", "LOOP").start)
        if condition:
            self._jump_if(word.lower() == "while", condition, start)
        else:
            self._jump(start)
        self._bind(self._blocks.pop().end)

    def _label(self, name: str) -> None:
        target = self._labels.setdefault(name.lower(), Target())
        if target.at >= 0:
            raise InputError(f'there is already a label "{name}"', fix="Rename one.")
        self._bind(target)

    def _label_target(self, name: str) -> Target:
        self._first_use.setdefault(name.lower(), self._line)
        return self._labels.setdefault(name.lower(), Target())

    def _goto(self, name: str) -> None:
        self._jump(self._label_target(name))

    def _gosub(self, name: str) -> None:
        target, returns, back = self._label_target(name), self._state.returns, len(self.steps) + 1

        def call() -> int:
            if len(returns) == MAX_GOSUBS:
                fix = "Leave each subroutine by RETURN."
                raise InputError(f"GOSUB is nested more than {MAX_GOSUBS:,} deep", fix=fix)
            returns.append(back)
            return target.at

        self._emit(call)

    def _return(self) -> None:
        returns = self._state.returns

        def go_back() -> int:
            if not returns:
                raise InputError("RETURN without GOSUB", fix="Put END before the subroutines.")
            return returns.pop()

        self._emit(go_back)
