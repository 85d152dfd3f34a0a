"""Statements that hand their arguments to the firmware: the screen, graphics and keys."""

from collections.abc import Callable

from cpcsim.basic.errors import Code, Fault
from cpcsim.basic.parser import BYTE, POSITIVE_BYTE, STATEMENTS, WINDOWS, Parser, compiles
from cpcsim.basic.state import State, Step
from cpcsim.basic.statements.plain import calling, command
from cpcsim.basic.variables import INTEGER, STRING
from cpcsim.firmware.graphics import Graphics
from cpcsim.firmware.keyboard import EXPANSION_BYTES, KEY_NUMBERS, TOKENS
from cpcsim.firmware.text import GLYPH_BYTES

PEN, COLOUR, FLAG, INK_MODE = range(16), range(32), range(2), range(4)
_POINT = (INTEGER, INTEGER)
_KEY = range(len(KEY_NUMBERS))


def _update(target: object, **given: int | None) -> None:
    """Set the attributes whose arguments were not left out."""
    for name, value in given.items():
        if value is not None:
            setattr(target, name, value)


def _ignore(*_: object) -> None:
    """Settings that are not modelled: the printer, tape and cursor shape."""


# Text


def _pen(state: State, stream: int, pen: int | None = None, transparent: int | None = None) -> None:
    _update(state.firmware.text.windows[stream], pen=pen, transparent=transparent)


def _window(state: State, stream: int, *edges: int) -> None:
    state.firmware.text.set_window(stream, *(edge - 1 for edge in edges))


def _swap_windows(state: State, first: int, second: int = 0) -> None:
    windows = state.firmware.text.windows
    windows[first], windows[second] = windows[second], windows[first]


def _symbol(state: State, code: int, *rows: int | None) -> None:
    text = state.firmware.text
    if code < text.first_symbol:
        raise Fault(Code.IMPROPER_ARGUMENT, f"character {code} needs SYMBOL AFTER {code} first")
    text.define(code, *(row or 0 for row in rows))


def _symbol_after(state: State, code: int) -> None:
    state.variables.reserve_symbols(code)


@compiles(STATEMENTS, "WINDOW")
def _compile_window(parser: Parser) -> Step:
    if parser.accept("SWAP"):
        streams = [parser.argument(WINDOWS)]
        streams += [parser.argument(WINDOWS)] if parser.accept(",") else []
        return calling(parser, _swap_windows, streams)
    return calling(parser, _window, [parser.stream(), *parser.arguments([POSITIVE_BYTE] * 4)])


@compiles(STATEMENTS, "SYMBOL")
def _compile_symbol(parser: Parser) -> Step:
    if parser.accept("AFTER"):
        return calling(parser, _symbol_after, parser.arguments([range(257)]))
    return calling(parser, _symbol, parser.arguments([BYTE], [BYTE] * GLYPH_BYTES))


command("MODE", [range(3)], lambda state, mode: state.firmware.text.set_mode(mode))
command("INK", [PEN, COLOUR], lambda state, *ink: state.firmware.screen.set_ink(*ink), [COLOUR])
command("BORDER", [COLOUR], lambda state, *ink: state.firmware.screen.set_border(*ink), [COLOUR])
command("FRAME", [], lambda state: state.firmware.screen.wait_for_flyback())
command("CLS", [], lambda state, stream: state.firmware.text.clear(stream), stream=True)
command("PEN", [], _pen, [PEN, FLAG], stream=True)
command(
    "PAPER", [PEN], lambda s, n, pen: _update(s.firmware.text.windows[n], paper=pen), stream=True
)
command("TAG", [], lambda s, n: _update(s.firmware.text.windows[n], tagged=True), stream=True)
command("TAGOFF", [], lambda s, n: _update(s.firmware.text.windows[n], tagged=False), stream=True)
command(
    "LOCATE",
    [POSITIVE_BYTE] * 2,
    lambda state, stream, x, y: state.firmware.text.windows[stream].locate(x, y),
    stream=True,
)
command("CURSOR", [], _ignore, [FLAG, FLAG])


# Graphics


def _at_point(keyword: str, action: Callable[[Graphics, int, int], None]) -> None:
    """Register a graphics statement and its relative form, whose keyword ends in R."""

    def absolute(
        state: State, x: int, y: int, pen: int | None = None, ink_mode: int | None = None
    ) -> None:
        _update(state.firmware.graphics, pen=pen, ink_mode=ink_mode)
        action(state.firmware.graphics, x, y)

    def relative(state: State, x: int, y: int, *style: int | None) -> None:
        graphics = state.firmware.graphics
        absolute(state, graphics.x + x, graphics.y + y, *style)

    command(keyword, _POINT, absolute, [PEN, INK_MODE])
    command(keyword + "R", _POINT, relative, [PEN, INK_MODE])


def _clear_graphics(state: State, paper: int | None = None) -> None:
    _update(state.firmware.graphics, paper=paper)
    state.firmware.graphics.clear()


def _origin(state: State, x: int, y: int, *edges: int) -> None:
    if edges:
        state.firmware.graphics.set_window(*edges)
    state.firmware.graphics.set_origin(x, y)


def _graphics_pen(state: State, pen: int | None = None, clear: int | None = None) -> None:
    _update(state.firmware.graphics, pen=pen, transparent=clear)


def _mask(state: State, dashes: int | None = None, first: int | None = None) -> None:
    if dashes is not None:
        state.firmware.graphics.set_dashes(dashes)
    _update(state.firmware.graphics, first_point=first)


@compiles(STATEMENTS, "ORIGIN")
def _compile_origin(parser: Parser) -> Step:
    getters = parser.arguments(_POINT)
    if parser.accept(","):
        getters += parser.arguments([INTEGER] * 4)
    return calling(parser, _origin, getters)


@compiles(STATEMENTS, "GRAPHICS")
def _compile_graphics(parser: Parser) -> Step:
    if parser.expect("PEN", "PAPER").kind == "PEN":
        return calling(parser, _graphics_pen, parser.arguments([], [PEN, FLAG]))
    paper = parser.arguments([PEN])
    return calling(parser, lambda state, pen: _update(state.firmware.graphics, paper=pen), paper)


_at_point("MOVE", Graphics.move)
_at_point("PLOT", Graphics.plot)
_at_point("DRAW", Graphics.draw)
command("CLG", [], _clear_graphics, [PEN])
command("FILL", [PEN], lambda state, pen: state.firmware.graphics.fill(pen))
command("MASK", [], _mask, [BYTE, FLAG])


# Keys


@compiles(STATEMENTS, "SPEED")
def _speed(parser: Parser) -> Step:
    firmware, what = parser.state.firmware, parser.expect("INK", "KEY", "WRITE").kind
    if what == "WRITE":
        return calling(parser, _ignore, parser.arguments([FLAG]))
    owner = firmware.screen if what == "INK" else firmware.keyboard
    name = "flash_frames" if what == "INK" else "repeat_frames"
    periods = parser.arguments([POSITIVE_BYTE] * 2)
    return calling(parser, lambda _, *frames: setattr(owner, name, frames), periods)


def _define_key(state: State, key: int, repeats: int, *codes: int | None) -> None:
    keyboard = state.firmware.keyboard
    keyboard.repeats[key] = bool(repeats)
    for table, code in zip(keyboard.tables, codes, strict=False):
        if code is not None:
            table[key] = code


def _set_expansion(state: State, token: int, text: str) -> None:
    if token | TOKENS.start not in TOKENS:
        raise Fault(Code.IMPROPER_ARGUMENT, f"{token} is not from 0 to 31, or from 128 to 159")
    if not state.firmware.keyboard.set_expansion(token | TOKENS.start, text):
        detail = f"the keys' strings would take more than {EXPANSION_BYTES} characters"
        raise Fault(Code.IMPROPER_ARGUMENT, detail)


@compiles(STATEMENTS, "KEY")
def _key(parser: Parser) -> Step:
    if parser.accept("DEF"):
        return calling(parser, _define_key, parser.arguments([_KEY, FLAG], [BYTE] * 3))
    return calling(parser, _set_expansion, parser.arguments([BYTE, STRING]))
