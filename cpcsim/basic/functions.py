"""The built-in functions. Most are one line: their arguments, result type and body."""

import math
import string
from collections.abc import Callable, Sequence
from typing import Any

from cpcsim import reals
from cpcsim.basic import costs, numbers, using
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.numbers import Number
from cpcsim.basic.operators import rounded
from cpcsim.basic.parser import (
    BYTE,
    FUNCTIONS,
    NUMBER,
    POSITIVE_BYTE,
    STREAM,
    WORD,
    Kind,
    Parser,
    compiles,
)
from cpcsim.basic.state import State
from cpcsim.basic.values import Value, checked_string, within
from cpcsim.basic.variables import INTEGER, REAL, STRING
from cpcsim.firmware.keyboard import ESCAPE, KEY_NUMBERS

TIMERS = range(4)
_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_WIDTHS = range(17)


def _function(
    keyword: str,
    result: str,
    kinds: Sequence[Kind],
    body: Callable[..., Any],
    optional: Sequence[Kind] = (),
) -> None:
    """`body` is given the state and the arguments' values."""

    @compiles(FUNCTIONS, keyword)
    def compile_call(parser: Parser) -> Value:
        state, getters = parser.state, []
        if kinds or (optional and parser.at("(")):
            parser.expect("(")
            getters = parser.arguments(kinds or optional, optional if kinds else ())
            parser.expect(")")
        if len(getters) == 1:
            only = getters[0]
            return Value(lambda: body(state, only()), result)
        return Value(lambda: body(state, *[get() for get in getters]), result)


def _real_function(keyword: str, body: Callable[[float], float]) -> None:
    def call(state: State, x: float) -> float:
        try:
            return reals.real(body(x))
        except OverflowError:
            return state.warn(Code.OVERFLOW, 1)
        except ValueError:
            detail = f"{keyword} of {numbers.format_number(x)}"
            raise Fault(Code.IMPROPER_ARGUMENT, detail) from None

    _function(keyword, REAL, [REAL], call)


def _logarithm(keyword: str, body: Callable[[float], float]) -> None:
    def call(state: State, x: float) -> float:
        if x > 0:
            return reals.real(body(x))
        state.warn(Code.OVERFLOW, x)
        return x

    _function(keyword, REAL, [REAL], call)


def _sine(state: State, angle: float, quarter_turns: int = 0) -> float:
    return reals.sine(angle, state.firmware.degrees, quarter_turns)


def _tangent(state: State, angle: float) -> float:
    sine, cosine = _sine(state, angle), _sine(state, angle, 1)
    return rounded(sine / cosine, state.warn) if cosine else state.warn(Code.DIVISION_BY_ZERO, sine)


def _arc_tangent(state: State, x: float) -> float:
    return reals.arc_tangent(x, state.firmware.degrees)


def _round(_: object, value: Number, places: int | None = 0) -> Number:
    if not places:
        return numbers.narrowed(reals.nearest(value))
    try:
        return reals.scaled(reals.nearest(reals.scaled(value, places)), -places)
    except OverflowError:  # the number has no digits that far to the right
        return float(value)


def _random(state: State, seed: float = 1.0) -> float:
    if seed < 0:
        state.random.seed(seed)
    return state.random.step() if seed else state.random.last()


def _first_code(_: object, text: str) -> int:
    if not text:
        raise Fault(Code.IMPROPER_ARGUMENT, "the string is empty")
    return ord(text[0])


def _substring(_: object, text: str, start: int, length: int | None = None) -> str:
    return text[start - 1 :][:length]


def number_text(state: State, value: Number) -> str:
    """Format a number as STR$ does, and spend the time for that."""
    text = numbers.spaced(value)
    if type(value) is int:
        state.clock.spend(costs.INTEGER_TEXT + costs.INTEGER_DIGIT * (len(text) - 1))
    else:
        state.clock.spend(costs.REAL_TEXT)
    return text


def channel(flag: int) -> int:
    if flag not in (1, 2, 4):
        raise Fault(Code.IMPROPER_ARGUMENT, f"{flag} is not the channel 1, 2 or 4")
    return flag


def _sound_status(state: State, flag: int) -> int:
    state.events.sound[channel(flag)].stop()
    return state.firmware.sound.status(flag)


def _test_relative(state: State, x: int, y: int) -> int:
    graphics = state.firmware.graphics
    return graphics.test(graphics.x + x, graphics.y + y)


def _copy_character(state: State, stream: int) -> str:
    code = state.firmware.text.read(stream)
    return "" if code is None else chr(code)


_real_function("SQR", math.sqrt)
_real_function("EXP", math.exp)
_logarithm("LOG", math.log)
_logarithm("LOG10", math.log10)
_function("SIN", REAL, [REAL], lambda state, x: reals.real(_sine(state, x)))
_function("COS", REAL, [REAL], lambda state, x: reals.real(_sine(state, x, 1)))
_function("TAN", REAL, [REAL], _tangent)
_function("ATN", REAL, [REAL], _arc_tangent)
_function("PI", REAL, [], lambda _: reals.real(math.pi))
_function("RND", REAL, [], _random, optional=[REAL])
_function("ROUND", REAL, [NUMBER], _round, optional=[range(-39, 40)])
_function("SGN", INTEGER, [NUMBER], lambda _, x: (x > 0) - (x < 0))
_function("CINT", INTEGER, [INTEGER], lambda _, x: x)
_function("CREAL", REAL, [REAL], lambda _, x: x)
_function("UNT", INTEGER, [WORD], lambda _, x: numbers.signed(x))

_function("LEN", INTEGER, [STRING], lambda _, text: len(text))
_function("ASC", INTEGER, [STRING], _first_code)
_function("VAL", REAL, [STRING], lambda _, text: numbers.leading_number(text)[0])
_function("CHR$", STRING, [BYTE], lambda _, code: chr(code))
_function("SPACE$", STRING, [BYTE], lambda _, count: " " * count)
_function("STR$", STRING, [NUMBER], number_text)
_function("HEX$", STRING, [WORD], lambda _, x, width=0: f"{x:X}".zfill(width or 0), [_WIDTHS])
_function("BIN$", STRING, [WORD], lambda _, x, width=0: f"{x:b}".zfill(width or 0), [_WIDTHS])
_function(
    "DEC$", STRING, [NUMBER, STRING], lambda _, x, form: checked_string(using.formatted(form, [x]))
)
_function("UPPER$", STRING, [STRING], lambda _, text: text.translate(_UPPER))
_function("LOWER$", STRING, [STRING], lambda _, text: text.translate(_LOWER))
_function("LEFT$", STRING, [STRING, BYTE], lambda _, text, count: text[:count])
_function("RIGHT$", STRING, [STRING, BYTE], lambda _, text, count: text[-count:] if count else "")
_function("MID$", STRING, [STRING, POSITIVE_BYTE], _substring, optional=[BYTE])

_function("PEEK", INTEGER, [WORD], lambda state, address: state.variables.peek(address))
_function("INP", INTEGER, [WORD], lambda state, port: state.firmware.read_port(port))
_function("HIMEM", REAL, [], lambda state: float(state.variables.himem))
_function("TIME", REAL, [], lambda state: float(state.firmware.ticks))
_function("ERR", INTEGER, [], lambda state: state.trap.number)
_function("ERL", INTEGER, [], lambda state: numbers.narrowed(state.trap.line))
_function("DERR", INTEGER, [], lambda state: int(state.firmware.drive.status))
_function("REMAIN", INTEGER, [TIMERS], lambda state, timer: state.events.timers[timer].stop())
_function("SQ", INTEGER, [BYTE], _sound_status)

_function("INKEY$", STRING, [], lambda state: state.firmware.keyboard.take().strip(ESCAPE))
_function(
    "INKEY", INTEGER, [range(len(KEY_NUMBERS))], lambda state, n: state.firmware.keyboard.state(n)
)
_function("JOY", INTEGER, [range(2)], lambda state, n: state.firmware.keyboard.joystick(n))
_function("VPOS", INTEGER, [STREAM], lambda state, n: state.firmware.text.windows[n].y)
_function("COPYCHR$", STRING, [STREAM], _copy_character)
_function("XPOS", INTEGER, [], lambda state: state.firmware.graphics.x)
_function("YPOS", INTEGER, [], lambda state: state.firmware.graphics.y)
_function("TEST", INTEGER, [INTEGER, INTEGER], lambda s, x, y: s.firmware.graphics.test(x, y))
_function("TESTR", INTEGER, [INTEGER, INTEGER], _test_relative)


# The remaining functions accept more than one type, or return their argument's type.


def _bracketed(parser: Parser, counts: range) -> list[Value]:
    parser.expect("(")
    values = parser.listed(parser.expression)
    if len(values) not in counts:
        raise parser.error(f"the function cannot take {len(values)} arguments")
    parser.expect(")")
    return values


def _same_type_function(keyword: str, counts: range, body: Callable[..., Number]) -> None:
    @compiles(FUNCTIONS, keyword)
    def compile_call(parser: Parser) -> Value:
        values = _bracketed(parser, counts)
        if counts is _ANY and len(values) == 1:  # with nothing to compare, even a string passes
            return Value(values[0].get, values[0].kind)
        getters = [parser.convert(value, NUMBER) for value in values]
        parser.time += costs.CHOICE * (len(values) - 1)
        kind = REAL if any(value.kind == REAL for value in values) else INTEGER
        return Value(lambda: body(*[get() for get in getters]), kind)


_ONE, _ANY = range(1, 2), range(1, 256)
_same_type_function("ABS", _ONE, lambda x: numbers.negated(x) if x < 0 else x)
_same_type_function("INT", _ONE, lambda x: numbers.narrowed(math.floor(x)))
_same_type_function("FIX", _ONE, lambda x: numbers.narrowed(math.trunc(x)))
_same_type_function("MAX", _ANY, lambda *values: max(values))
_same_type_function("MIN", _ANY, lambda *values: min(values))


@compiles(FUNCTIONS, "FRE")
def _free(parser: Parser) -> Value:
    _bracketed(parser, _ONE)
    variables = parser.state.variables
    return Value(lambda: float(variables.free()), REAL)


@compiles(FUNCTIONS, "STRING$")
def _repeated(parser: Parser) -> Value:
    count, character = _bracketed(parser, range(2, 3))
    times, get = parser.convert(count, BYTE), character.get
    if character.kind == STRING:
        return Value(lambda: times() * chr(_first_code(None, get())), STRING)
    return Value(lambda: times() * chr(within(get(), BYTE)), STRING)


@compiles(FUNCTIONS, "INSTR")
def _search(parser: Parser) -> Value:
    *given, first, second = _bracketed(parser, range(2, 4))
    start = parser.convert(given[0], POSITIVE_BYTE) if given else lambda: 1
    haystack, needle = parser.convert(first, STRING), parser.convert(second, STRING)

    def get() -> int:
        at, text, wanted = start(), haystack(), needle()
        return text.find(wanted, at - 1) + 1 if at <= len(text) else 0

    return Value(get, INTEGER)


@compiles(FUNCTIONS, "@")
def _address(parser: Parser) -> Value:
    variables, place = parser.state.variables, parser.place()
    return Value(
        lambda: numbers.narrowed(variables.address(place.variable, place.element())), INTEGER, place
    )
