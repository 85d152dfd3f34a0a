"""Compiles the parts of one statement to closures, adding up how long a CPC takes over them."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from cpcsim.basic import costs, numbers, operators
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.state import State, Step
from cpcsim.basic.tokens import Cursor
from cpcsim.basic.values import (
    Getter,
    Place,
    Value,
    checked_string,
    constant,
    conversion_time,
    converted,
    require,
    within,
)
from cpcsim.basic.variables import INTEGER, REAL, STRING, Variable

#: What an argument must be: a variable's type, NUMBER, WORD, STREAM, or an integer in a range.
Kind = str | range
NUMBER, WORD, STREAM = "number", "word", "stream"
BYTE, POSITIVE_BYTE = range(256), range(1, 256)
WINDOWS, STREAMS = range(8), range(10)
# Most statements run before trailing text is reported. These jump or wait, so are checked first.
_CHECKED_BEFORE_RUNNING = (
    "GOTO",
    "GOSUB",
    "RETURN",
    "RESUME",
    "END",
    "STOP",
    "WRITE",
    "INPUT",
    "LINE",
)

#: How each keyword is compiled, once the keyword itself has been read.
STATEMENTS: dict[str, Callable[["Parser"], Step]] = {}
FUNCTIONS: dict[str, Callable[["Parser"], Value]] = {}


def compiles(table: dict[str, Any], *keywords: str) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        table.update(dict.fromkeys(keywords, function))
        return function

    return register


class Parser(Cursor):
    """Types are resolved here, so a statement is compiled again if DEFINT changes its meaning."""

    def __init__(self, state: State, index: int) -> None:
        super().__init__(state.program.statements[index].tokens)
        self.state = state
        self.index = index
        self.keyword = self.next.kind
        self.time: float = costs.STATEMENT
        #: The extra time of the statement's first run, which looks up variables and lines.
        self.first_run_time = 0

    def statement(self) -> Step:
        """A fault in the text is raised when the statement runs, after whatever comes before it."""
        try:
            if self.at("end"):
                return nothing
            if self.keyword != "name" and self.keyword not in STATEMENTS:
                raise self.unexpected("a statement")
            if self.keyword not in ("name", "command"):
                self.take()
            step = STATEMENTS[self.keyword](self)
        except Fault as fault:
            return failing(fault)
        if self.at("end"):
            return step
        fail = failing(self.unexpected("the end of the statement"))
        if self.keyword in _CHECKED_BEFORE_RUNNING:
            return fail
        return lambda: fail() if (target := step()) is None else target

    def error(self, cause: str) -> Fault:
        return Fault(Code.SYNTAX_ERROR, cause)

    def unexpected(self, wanted: str) -> Fault:
        return cast(Fault, super().unexpected(wanted))

    def expression(self) -> Value:
        self.time += costs.EXPRESSION
        return self._operation(0)

    def argument(self, kind: Kind) -> Getter:
        if kind == STREAM:
            self.expect("#")
            return self.argument(WINDOWS)
        return self.convert(self.expression(), kind)

    def convert(self, value: Value, kind: Kind) -> Getter:
        get = require(value, string=kind == STRING)
        if kind == NUMBER:
            return get
        if isinstance(kind, range):
            self.time += conversion_time(value, INTEGER)
            if value.literal is not None and value.literal in kind:
                return get
            return lambda: within(get(), kind)
        self.time += conversion_time(value, INTEGER if kind == WORD else kind)
        if kind == WORD and value.literal is not None:
            address = numbers.word(value.literal)
            return lambda: address
        if kind == WORD:
            return lambda: numbers.word(get())
        return converted(value, kind)

    def arguments(self, kinds: Sequence[Kind], optional: Sequence[Kind] = ()) -> list[Getter]:
        """Comma-separated arguments. An optional one that is left empty gives None."""
        getters: list[Getter] = []
        for kind in kinds:
            if getters:
                self.expect(",")
            getters.append(self.argument(kind))
        for kind in optional:
            if not (self.accept(",") if getters else not self.at("end", ")")):
                break
            getters.append(nothing if self.at(",") else self.argument(kind))
        return getters

    def stream(self, allowed: range = WINDOWS) -> Getter:
        """An optional `#n,` before a statement's other arguments."""
        if not self.accept("#"):
            return zero
        get = self.argument(allowed)
        if not self.at("end"):
            self.expect(",")
        return get

    def line_number(self) -> int:
        return int(numbers.literal(self.expect("number").value))

    def target(self) -> Callable[[], int]:
        """A line to jump to. A missing line is an error only when the jump is made."""
        line = self.line_number()
        self.first_run_time += costs.FIND_LINE
        try:
            index = self.state.program.start_of(line)
        except Fault as fault:
            return failing(fault)
        return lambda: index

    def name(self) -> str:
        """A variable's name, with its type suffix."""
        name = self.expect("name").value
        self.time += costs.NAME_CHARACTER * len(name)
        self.first_run_time += costs.FIND_VARIABLE
        return name if name[-1] in (INTEGER, REAL, STRING) else name + self.state.types[name[0]]

    def scalar(self) -> Variable:
        return self.state.variables.scalar(self.name())

    def place(self) -> Place:
        return self._place(self.name())

    def subscripts(self) -> list[Getter]:
        self.expect("(")
        getters = self.listed(lambda: self.argument(INTEGER))
        self.expect(")")
        self.time += costs.ELEMENT + costs.SUBSCRIPT * len(getters)
        return getters

    def _place(self, name: str) -> Place:
        variables = self.state.variables
        if not self.at("("):
            return Place(variables.scalar(name), zero)
        array = variables.array(name)
        return Place(array, variables.indexer(array, self.subscripts()))

    def _operation(self, above: int) -> Value:
        """An expression whose operators all have a precedence higher than `above`."""
        self.descend()
        try:
            value = self._operand()
            while (precedence := operators.PRECEDENCE.get(self.next.kind, 0)) > above:
                symbol = self.take().kind
                right = self._operation(precedence)
                value, time = operators.combine(symbol, value, right, self.state.warn)
                self.time += time
                if value.kind == STRING:
                    value = self._copied(value.get)
            return value
        finally:
            self.ascend()

    def _copied(self, get: Getter) -> Value:
        """A joined string, which takes time for each of its characters."""
        clock = self.state.clock

        def copy() -> str:
            text: str = get()
            clock.spend(costs.JOIN_CHARACTER * len(text))
            return text

        return Value(copy, STRING)

    def _operand(self) -> Value:
        kind = self.next.kind
        if kind == "name":
            return self._variable()
        if kind == "end":
            raise Fault(Code.OPERAND_MISSING, "the statement ends where a value should be")
        if kind not in FUNCTIONS and kind not in ("number", "string", "(", "+", "-", "NOT"):
            raise self.unexpected("a value")
        token = self.take()
        if kind in FUNCTIONS:
            self.time += costs.keyword(kind)
            return FUNCTIONS[kind](self)
        if kind == "number":
            self.time += costs.LITERAL
            return constant(numbers.literal(token.value))
        if kind == "string":
            self.time += costs.STRING_LITERAL + costs.SCAN_CHARACTER * len(token.value)
            return constant(checked_string(token.value))
        if kind == "(":
            self.time += costs.BRACKETS
            value = self.expression()
            self.expect(")")
            return value
        return self._prefixed(kind)

    def _variable(self) -> Value:
        self.time += costs.VARIABLE
        name = self.name()
        if self.at("("):
            array, index = self._place(name)
            elements = array.values
            return Value(lambda: elements[index()], name[-1])
        return Value(self.state.variables.scalar(name).get, name[-1])

    def _prefixed(self, symbol: str) -> Value:
        self.time += costs.SIGN
        if symbol == "NOT":
            integer = self.convert(self._operation(operators.NOT_PRECEDENCE), INTEGER)
            return Value(lambda: ~integer(), INTEGER)
        value = self._operation(operators.SIGN_PRECEDENCE)
        if symbol == "+":  # a CPC skips it, even before a string
            return value
        get = require(value, string=False)
        return Value(lambda: numbers.negated(get()), value.kind)


def nothing() -> None:
    return None


def zero() -> int:
    return 0


def failing(fault: Fault) -> Callable[[], Any]:
    def fail() -> Any:
        raise Fault(*fault.args)

    return fail
