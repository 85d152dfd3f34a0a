"""PRINT, WRITE and INPUT."""

import re
from collections.abc import Callable, Generator

from cpcsim.basic import costs, numbers, using
from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.functions import number_text
from cpcsim.basic.parser import (
    POSITIVE_BYTE,
    STATEMENTS,
    STREAMS,
    WINDOWS,
    Parser,
    compiles,
    failing,
)
from cpcsim.basic.program import Item, items
from cpcsim.basic.state import State, Step
from cpcsim.basic.statements.plain import command
from cpcsim.basic.streams import FILE, UNLIMITED, Carriage
from cpcsim.basic.values import Place, Value, checked_string, from_item
from cpcsim.basic.variables import INTEGER, MAX_STRING, REAL, STRING, Variable
from cpcsim.firmware.keyboard import DELETE, ENTER, ESCAPE
from cpcsim.firmware.text import Window
from cpcsim.hardware import FRAME_CYCLES
from cpcsim.waits import Waiting

NEW_LINE = "\r\n"
_EDITING_KEYS = "\xe0"  # from here up: Copy, the arrows and Escape
_PRINTABLE = re.compile(r"(?:[ -\xff]|\x01[\0-\xff])*")  # CHR$(1) shows the next code
_MAX_LEAD = 2 * FRAME_CYCLES  # how far printing may run ahead of the beam

#: One part of a PRINT statement. It gives the text to write next.
Part = Callable[["_Layout"], str]


class _Layout:
    """PRINT's rules for wrapping, zones and tabs, in one window."""

    def __init__(self, state: State, stream: int) -> None:
        self._state, self._stream = state, stream

    def item(self, text: str) -> str:
        """Start a new line if the text before the first control code does not fit."""
        printable = _PRINTABLE.findall(text)[0]
        return text if self._fits(len(printable) - printable.count("\1")) else NEW_LINE + text

    def comma(self) -> str:
        zone = self._state.zone
        gap = zone - (self._window.x - 1) % zone
        return " " * gap if self._fits(gap + zone) else NEW_LINE

    def spaces(self, count: int) -> str:
        return " " * (max(count, 0) % self._window.width)

    def tab(self, column: int) -> str:
        indent, passed = self.spaces(column - 1), self._window.x - 1
        return indent[passed:] if len(indent) >= passed else NEW_LINE + indent

    @property
    def _window(self) -> Carriage | Window:
        return self._state.streams.cursor(self._stream)

    def _fits(self, length: int) -> bool:
        window = self._window
        return window.x == 1 or window.width == UNLIMITED or window.x + length - 1 <= window.width


def _printing(state: State, stream: int, parts: list[Part]) -> Waiting:
    """One statement can take minutes, so frames pass while it does."""
    clock, layout = state.clock, _Layout(state, stream)
    write = state.firmware.text.write if stream in WINDOWS else state.streams.write
    patched = stream in WINDOWS and state.firmware.output_is_patched()
    for part in parts:
        for character in part(layout):
            clock.spend(costs.PRINT_CHARACTER)
            if patched:
                yield from state.firmware.output(stream, character)
            else:
                write(stream, character)
            if clock.time - clock.machine.cycle > _MAX_LEAD:
                yield None


def _new_line(_: _Layout) -> str:
    return NEW_LINE


@compiles(STATEMENTS, "PRINT")
def _print(parser: Parser) -> Step:
    state, stream = parser.state, parser.stream(STREAMS)
    parser.time += costs.PRINT
    parts: list[Part] = []
    ends_line = True
    try:
        while not parser.at("end"):
            ends_line = not parser.at(";", ",", "SPC", "TAB")
            if parser.accept("USING"):
                part, ends_line = _using(parser)
                parts.append(part)
            elif not parser.accept(";"):
                parts.append(_part(parser))
    except Fault as fault:  # what comes before it is still printed
        fail = failing(fault)
        parts.append(lambda _: fail())
    if ends_line:
        parts.append(_new_line)
    return lambda: state.wait(_printing(state, stream(), parts))


def _part(parser: Parser) -> Part:
    parser.time += costs.PRINT_ITEM
    if parser.accept(","):
        return _Layout.comma
    if gap := parser.accept("SPC", "TAB"):
        parser.expect("(")
        count = parser.argument(INTEGER)
        parser.expect(")")
        move = _Layout.spaces if gap.kind == "SPC" else _Layout.tab
        return lambda layout: move(layout, count())
    state, (get, kind, *_) = parser.state, parser.expression()
    if kind == STRING:
        return lambda layout: layout.item(get())
    return lambda layout: layout.item(number_text(state, get()) + " ")


def _using(parser: Parser) -> tuple[Part, bool]:
    """The rest of the statement, and whether it ends the line."""
    template = parser.argument(STRING)
    parser.expect(";")
    getters = [parser.expression().get]
    while (separator := parser.accept(";", ",")) and not parser.at("end"):
        getters.append(parser.expression().get)
    parser.time += costs.REAL_TEXT * len(getters)
    return lambda _: using.formatted(template(), [get() for get in getters]), not separator


@compiles(STATEMENTS, "WRITE")
def _write(parser: Parser) -> Step:
    state, stream = parser.state, parser.stream(STREAMS)
    values: list[Value] = []
    while not parser.at("end") and (not values or parser.accept(",", ";")):
        values.append(parser.expression())

    def listed(_: _Layout) -> str:
        return ",".join(
            f'"{get()}"' if kind == STRING else numbers.format_number(get())
            for get, kind, *_ in values
        )

    return lambda: state.wait(_printing(state, stream(), [listed, _new_line]))


@compiles(STATEMENTS, "INPUT", "LINE")
def _input(parser: Parser) -> Step:
    whole_line = parser.keyword == "LINE" and bool(parser.expect("INPUT"))
    state, stream = parser.state, parser.stream(STREAMS)
    ending, prompt = "" if parser.accept(";") else NEW_LINE, "" if whole_line else "? "
    if given := parser.accept("string"):
        prompt = checked_string(given.value) + ("? " if parser.expect(";", ",").kind == ";" else "")
    places = [parser.place()] if whole_line else parser.listed(parser.place)
    if whole_line and places[0].kind != STRING:
        raise Fault(Code.TYPE_MISMATCH, "LINE INPUT reads a string")

    def ask(window: int) -> Waiting:
        if window == FILE:
            return _read_file(state, places, whole_line)
        window = window if window in WINDOWS else 0  # the printer has no keys
        while True:
            reply = yield from _read_line(state, window, prompt, ending)
            if reply is None or _assign(places, [Item(reply)] if whole_line else items(reply)):
                return
            state.firmware.text.write(window, "?Redo from start" + NEW_LINE)

    return lambda: state.wait(ask(stream()))


def _read_file(state: State, places: list[Place], whole_line: bool) -> None:
    streams = state.streams
    for place in places:
        at = place.element()
        item = streams.read_line() if whole_line else streams.read_item(string=place.kind == STRING)
        if place.kind == STRING:
            state.variables.make_room(item.text)
        try:
            place.variable.values[at] = from_item(item, place.kind)
        except Fault as fault:
            number = Code.TYPE_MISMATCH if fault.number == Code.SYNTAX_ERROR else fault.number
            raise Fault(number, fault.detail) from None


@compiles(STATEMENTS, "RANDOMIZE")
def _randomize(parser: Parser) -> Step:
    state = parser.state
    if not parser.at("end"):
        seed, tokens = parser.argument(REAL), state.program.statements[parser.index].tokens
        from_time = any(token.kind == "TIME" for token in tokens)
        return lambda: state.random.seed(seed(), mix_seed=from_time)

    def ask() -> Waiting:
        answer = Place(Variable(REAL, [0.0]), lambda: 0)
        while True:
            reply = yield from _read_line(state, 0, "Random number seed ? ", NEW_LINE)
            if _assign([answer], [Item(reply or "")]):
                return state.random.seed(answer.variable.values[0])

    return lambda: state.wait(ask())


def _assign(places: list[Place], replies: list[Item]) -> bool:
    """Assign the replies to the variables. False if their number or types do not match."""
    try:
        values = [from_item(item, to.kind) for to, item in zip(places, replies, strict=True)]
    except (Fault, ValueError):
        return False
    for (variable, index), value in zip(places, values, strict=True):
        variable.values[index()] = value
    return True


def _read_line(
    state: State, stream: int, prompt: str, ending: str
) -> Generator[None, None, str | None]:
    """Let the user type and delete until Enter. Escape breaks into the program, and gives None."""
    text, keyboard, line = state.firmware.text, state.firmware.keyboard, ""
    text.write(stream, prompt)
    while True:
        if not keyboard.has_key():
            text.toggle_cursor(stream)
            while not keyboard.has_key():
                yield
            text.toggle_cursor(stream)
        key = keyboard.take()
        if key == ENTER:
            text.record(line)
            text.write(stream, ending)
            return line
        if key == ESCAPE and state.interrupt():
            return None
        if key == DELETE:
            text.show(stream, "\b\x10" if line else "")
            line = line[:-1]
        elif " " <= key < _EDITING_KEYS and len(line) < MAX_STRING:
            text.show(stream, key)
            line += key


command("ZONE", [POSITIVE_BYTE], lambda state, width: setattr(state, "zone", width))
