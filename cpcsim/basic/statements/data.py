"""Assignment, arrays, types, DATA, and the functions that a program defines."""

from __future__ import annotations  # or each closure would evaluate and keep its own

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cpcsim.basic import costs
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.parser import (
    BYTE,
    FUNCTIONS,
    POSITIVE_BYTE,
    STATEMENTS,
    Parser,
    compiles,
    failing,
    zero,
)
from cpcsim.basic.state import Step
from cpcsim.basic.statements.plain import command
from cpcsim.basic.values import Getter, Value, converted, from_item
from cpcsim.basic.variables import INTEGER, REAL, STRING, Variable

#: Functions have no IF, so recursion never ends; but a few can still call each other for ever.
MAX_FUNCTION_TIME = 10_000_000
_TYPES = {"DEFINT": INTEGER, "DEFREAL": REAL, "DEFSTR": STRING}


@compiles(STATEMENTS, "LET", "name")
def _let(parser: Parser) -> Step:
    place = parser.place()
    parser.expect("=")
    values, index, get = place.variable.values, place.element, parser.argument(place.kind)
    parser.time += costs.STRING_ASSIGNMENT if place.kind == STRING else costs.ASSIGNMENT

    def step() -> None:
        at = index()
        values[at] = get()

    def assign_string() -> None:
        at = index()
        values[at] = make_room(get())

    def assign_scalar() -> None:
        values[0] = get()

    if index is zero and place.kind != STRING:
        return assign_scalar
    make_room = parser.state.variables.make_room
    return assign_string if place.kind == STRING else step


@compiles(STATEMENTS, "MID$")
def _overwrite(parser: Parser) -> Step:
    parser.expect("(")
    place = parser.place()
    if place.kind != STRING:
        raise Fault(Code.TYPE_MISMATCH, "MID$ changes only strings")
    parser.expect(",")
    start = parser.argument(POSITIVE_BYTE)
    length = parser.argument(BYTE) if parser.accept(",") else lambda: None
    parser.expect(")")
    parser.expect("=")
    values, replacement = place.variable.values, parser.argument(STRING)
    parser.time += costs.keyword("MID$")

    def step() -> None:
        at, first, count = place.element(), start() - 1, length()
        old = values[at]
        new = replacement()[:count][: len(old[first:])]
        values[at] = old[:first] + new + old[first + len(new) :]

    return step


@compiles(STATEMENTS, "DIM")
def _dimension(parser: Parser) -> Step:
    variables = parser.state.variables
    arrays = parser.listed(lambda: (variables.array(parser.name()), parser.subscripts()))
    clock = parser.state.clock

    def step() -> None:
        for array, bounds in arrays:
            variables.dimension(array, [bound() for bound in bounds])
            clock.spend(costs.DEFAULT + costs.NEW_ELEMENT * len(array.values))

    return step


@compiles(STATEMENTS, "ERASE")
def _erase(parser: Parser) -> Step:
    variables = parser.state.variables
    arrays = parser.listed(lambda: variables.array(parser.name()))

    def step() -> None:
        for array in arrays:
            variables.erase(array)

    return step


@compiles(STATEMENTS, *_TYPES)
def _define_types(parser: Parser) -> Step:
    def letter() -> int:
        if len(name := parser.expect("name").value) > 1:
            raise parser.error(f"{name} is not a single letter")
        return ord(name)

    def span() -> Iterator[str]:
        first = letter()
        if (last := letter() if parser.accept("-") else first) < first:
            raise parser.error("the letters are in the wrong order")
        return map(chr, range(first, last + 1))

    state, kind = parser.state, _TYPES[parser.keyword]
    letters = [letter for letters in parser.listed(span) for letter in letters]
    return lambda: state.define_types(letters, kind)


@compiles(STATEMENTS, "CLEAR")
def _clear(parser: Parser) -> Step:
    if parser.accept("INPUT"):
        return parser.state.firmware.keyboard.flush
    return parser.state.clear


@compiles(STATEMENTS, "READ")
def _read(parser: Parser) -> Step:
    state, program, places = parser.state, parser.state.program, parser.listed(parser.place)
    data = program.data
    parser.time += sum(costs.READ[place.kind] for place in places)

    def step() -> None:
        for place in places:
            at = place.element()
            if state.next_datum == len(data):
                raise Fault(Code.DATA_EXHAUSTED, f"all {len(data)} items have been read")
            statement, item = data[state.next_datum]
            if state.data_search <= statement:
                state.clock.spend(program.scan_time(state.data_search, statement))
                state.data_search = statement + 1
            try:
                place.variable.values[at] = from_item(item, place.kind)
            except Fault as fault:
                line = program.statements[statement].line
                blamed = line if fault.number == Code.SYNTAX_ERROR else None
                raise Fault(fault.number, fault.detail, blamed) from None
            state.next_datum += 1

    return step


@compiles(STATEMENTS, "RESTORE")
def _restore(parser: Parser) -> Step:
    state, program = parser.state, parser.state.program
    start = 0 if parser.at("end") else program.start_of(parser.line_number())
    first = bisect.bisect_left(program.data, start, key=lambda datum: datum.statement)

    def step() -> None:
        state.next_datum, state.data_search = first, start

    return step


command("DEG", [], lambda state: setattr(state.firmware, "degrees", True))
command("RAD", [], lambda state: setattr(state.firmware, "degrees", False))


@dataclass(slots=True)
class _Function:
    parameters: list[Variable]
    body: Getter
    time: float

    def __call__(self, arguments: list[Value]) -> Any:
        """The parameters shadow the variables of the same names."""
        if len(arguments) != len(self.parameters):
            raise Fault(Code.SYNTAX_ERROR, f"the function takes {len(self.parameters)} arguments")
        pairs = list(zip(self.parameters, arguments, strict=True))
        given = [converted(argument, variable.name[-1])() for variable, argument in pairs]
        shadowed = [variable.values[0] for variable in self.parameters]
        try:
            self._assign(given)
            return self.body()
        finally:
            self._assign(shadowed)

    def _assign(self, values: list[Any]) -> None:
        for variable, value in zip(self.parameters, values, strict=True):
            variable.values[0] = value


@compiles(STATEMENTS, "DEF")
def _define_function(parser: Parser) -> Step:
    parser.expect("FN")
    state, name, parameters = parser.state, parser.name(), []
    if parser.accept("("):
        parameters = parser.listed(parser.scalar)
        parser.expect(")")
    parser.expect("=")
    before = parser.time
    try:
        body = parser.argument(name[-1])
        parser.expect("end")
    except Fault as fault:  # a CPC does not look at the body until it is called
        body = failing(fault)
        while not parser.at("end"):
            parser.take()
    function = _Function(parameters, body, parser.time - before)
    parser.time = before + state.program.scan_time(parser.index, parser.index + 1)

    def step() -> None:
        state.functions[name] = function

    return step


@compiles(FUNCTIONS, "FN")
def _call_function(parser: Parser) -> Value:
    state, clock, name, arguments = parser.state, parser.state.clock, parser.name(), []
    if parser.accept("("):
        arguments = parser.listed(parser.expression)
        parser.expect(")")

    def get() -> Any:
        if name not in state.functions:
            raise Fault(Code.UNKNOWN_USER_FUNCTION, f"no DEF FN{name} has run")
        function = state.functions[name]
        clock.spend(function.time + costs.PARAMETER * len(arguments))
        if clock.time - clock.machine.cycle > MAX_FUNCTION_TIME:
            raise Fault(Code.MEMORY_FULL, "functions call each other too often")
        return function(arguments)

    return Value(get, name[-1])
