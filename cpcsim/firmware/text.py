"""The firmware's text output: eight windows, the control codes and user-defined characters.

The font is Beamstep's own. Columns and rows count from 0 at the screen's top left, except where a
method takes or gives a program's own numbers, which count from 1 in a window.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from beamcore.font import GLYPHS
from cpcsim.firmware.graphics import Graphics
from cpcsim.firmware.screen import Screen
from cpcsim.firmware.sound import BELL, Sound
from cpcsim.hardware import PENS, SCREEN_COLUMNS, pack_pixels
from cpcsim.work_clock import WorkClock

CHARACTER_TIME = (4250, 2900, 1360)  # by mode
CONTROL_TIME = 200
READ_TIME = 5000

MAX_TRANSCRIPT = 1 << 20
STREAMS, ROWS = 8, 25
FIRST_PRINTABLE = SPACE = 32
SOLID_BLOCK = 143
CHARACTERS, GLYPH_BYTES = 256, 8
#: BASIC starts with the last sixteen characters in RAM, just above HIMEM.
DEFAULT_FIRST_SYMBOL, DEFAULT_TABLE = 240, 0xA67C
BYTES_PER_CHARACTER = (4, 2, 1)
_ENABLE = 6  # the control code that turns text output back on
# How many parameters follow each control code
_PARAMETERS = {1: 1, 4: 1, 5: 1, 14: 1, 15: 1, 22: 1, 23: 1, 25: 9, 26: 4, 28: 3, 29: 2, 31: 2}

# For each mode, the screen bits that each possible row of a glyph covers.
_DOTS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_ROW_MASKS = [pack_pixels(_DOTS * (pens - 1), mode) for mode, pens in enumerate(PENS)]


@dataclass(slots=True)
class Window:
    """One stream's edges (inclusive), cursor and pens. The cursor may be outside the edges."""

    right: int
    pen: int = 1
    paper: int = 0
    left: int = 0
    top: int = 0
    bottom: int = ROWS - 1
    column: int = 0
    row: int = 0
    transparent: bool = False
    tagged: bool = False  # set by TAG: characters go to the graphics cursor
    enabled: bool = True
    cursor_hidden: int = 2  # bit 0 by the program, and bit 1 by BASIC
    rolls: int = 0  # counts down as the window scrolls up

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def locate(self, x: int, y: int) -> None:
        self.column, self.row = self.left + x - 1, self.top + y - 1

    def wrapped(self) -> tuple[int, int]:
        """The column and row of the next character, before any scrolling."""
        if self.column > self.right:
            return self.left, self.row + 1
        if self.column < self.left:
            return self.right, self.row - 1
        return self.column, self.row

    @property
    def x(self) -> int:
        return self.wrapped()[0] - self.left + 1

    @property
    def y(self) -> int:
        return min(max(self.wrapped()[1], self.top), self.bottom) - self.top + 1

    def invert(self) -> None:
        self.pen, self.paper = self.paper, self.pen


class Text:
    """Characters on the screen, and a transcript of them."""

    def __init__(self, clock: WorkClock, screen: Screen, graphics: Graphics, sound: Sound) -> None:
        self._clock, self._screen, self._graphics, self._sound = clock, screen, graphics, sound
        self._transcript = bytearray()
        self._control = bytearray()  # a control code that still lacks parameters
        self._ram = clock.machine.ram
        self.reset()
        self.set_table(DEFAULT_FIRST_SYMBOL, DEFAULT_TABLE)

    @property
    def transcript(self) -> str:
        """The text sent to any window, with CR LF as a newline."""
        return self._transcript[-MAX_TRANSCRIPT:].decode("latin-1").replace("\r\n", "\n")

    def reset(self) -> None:
        #: The stream that machine code prints to.
        self.stream = 0
        self.windows = [Window(self.columns() - 1) for _ in range(STREAMS)]
        self.set_table(CHARACTERS, 0)

    def set_table(self, first: int, address: int) -> None:
        """Keep the characters from `first` up in RAM, starting as they are now. 256 keeps none."""
        if first < CHARACTERS:
            self._ram.put(_span(address, CHARACTERS - first), self.glyphs()[first:])
        self.first_symbol, self.table = first, address

    def symbol_address(self, code: int) -> int:
        """Where a user's character is."""
        return (self.table + (code - self.first_symbol) * GLYPH_BYTES) & 0xFFFF

    def glyph(self, code: int) -> np.ndarray:
        if code < self.first_symbol:
            return GLYPHS[code]
        return self._ram[_span(self.symbol_address(code), 1)]

    def glyphs(self) -> np.ndarray:
        defined = self._ram[_span(self.table, CHARACTERS - self.first_symbol)]
        return np.concatenate((GLYPHS[: self.first_symbol], defined.reshape(-1, GLYPH_BYTES)))

    def define(self, code: int, *rows: int) -> None:
        if code >= self.first_symbol:
            padding = bytes(GLYPH_BYTES - len(rows))
            self._ram[_span(self.symbol_address(code), 1)] = (*rows, *padding)

    def set_mode(self, mode: int) -> None:
        """Clear the screen and reset every window. Pens are kept, as far as the mode has them."""
        mode &= 3
        if mode == len(PENS):  # the firmware ignores the hardware's fourth mode
            return
        self._screen.set_mode(mode)
        self._graphics.mode_changed()
        self.stream = 0
        right, pens = self.columns() - 1, PENS[mode]
        self.windows = [Window(right, old.pen % pens, old.paper % pens) for old in self.windows]

    def set_window(self, stream: int, left: int, right: int, top: int, bottom: int) -> None:
        window = self.windows[stream]
        window.left, window.right = sorted(min(x, self.columns() - 1) for x in (left, right))
        window.top, window.bottom = sorted(min(y, ROWS - 1) for y in (top, bottom))
        window.locate(1, 1)

    def clear(self, stream: int) -> None:
        window = self.windows[stream]
        self._erase(window, window.left, window.right, window.top, window.bottom)
        window.locate(1, 1)

    def write(self, stream: int, text: str) -> None:
        """Print characters and obey control codes."""
        self.record(text)
        self.show(stream, text)

    def record(self, text: str) -> None:
        """Add to the transcript only."""
        self._transcript += text.encode("latin-1")
        if len(self._transcript) > MAX_TRANSCRIPT * 9 // 8:
            del self._transcript[:-MAX_TRANSCRIPT]

    def show(self, stream: int, text: str) -> None:
        """Print, without adding to the transcript."""
        control = self._control
        for code in text.encode("latin-1"):
            window = self.windows[stream]
            if window.tagged:
                self._graphics.write(self.glyph(code))
            elif control or code < FIRST_PRINTABLE:
                self._clock.spend(CONTROL_TIME)
                control.append(code)
                if len(control) > _PARAMETERS.get(control[0], 0):
                    if window.enabled or control[0] == _ENABLE:
                        self._run_control_code(stream, *control)
                    control.clear()
            elif window.enabled:
                self.put(window, code)

    def read(self, stream: int) -> int | None:
        """The character at the cursor, if the pixels there make one."""
        return self.recognise(self.windows[stream])

    def recognise(self, window: Window) -> int | None:
        pens = self._screen.pens_in(*self._cell(window))
        self._clock.spend(READ_TIME)
        count = PENS[self._screen.mode]
        in_pen = self._match_glyph(pens == window.pen % count)
        if in_pen not in (None, SPACE):
            return in_pen
        on_paper = self._match_glyph(pens != window.paper % count)
        return in_pen if on_paper in (None, SOLID_BLOCK) else on_paper

    def toggle_cursor(self, stream: int) -> None:
        """Swap pen and paper in the cursor's cell."""
        window = self.windows[stream]
        cell = self._screen.box(*self._cell(window))
        swap = self._screen.solid(window.pen) ^ self._screen.solid(window.paper)
        self._clock.store(cell, self._clock.read(cell) ^ swap)

    def _match_glyph(self, dots: np.ndarray) -> int | None:
        codes = np.flatnonzero((self.glyphs() == np.packbits(dots)).all(axis=1)).tolist()
        return min(codes, key=lambda code: code < FIRST_PRINTABLE, default=None)

    def columns(self) -> int:
        return SCREEN_COLUMNS // BYTES_PER_CHARACTER[self._screen.mode]

    def _area(self, left: int, right: int, top: int, bottom: int) -> tuple[range, range]:
        """The byte columns and the lines of a block of characters."""
        size = BYTES_PER_CHARACTER[self._screen.mode]
        return range(left * size, (right + 1) * size), range(top * 8, (bottom + 1) * 8)

    def _cell(self, window: Window) -> tuple[range, range]:
        self._validate_cursor(window)
        return self._area(window.column, window.column, window.row, window.row)

    def _validate_cursor(self, window: Window) -> None:
        """Bring the cursor inside its window. Only this method scrolls."""
        window.column, row = window.wrapped()
        window.row = min(max(row, window.top), window.bottom)
        if row != window.row:
            window.rolls += -1 if row > window.row else 1
            area = self._area(window.left, window.right, window.top, window.bottom)
            self._screen.roll(*area, 1 if row > window.row else -1, window.paper)

    def put(self, window: Window, code: int) -> None:
        screen = self._screen
        cell = screen.cell(*self._cell(window))
        dots = _ROW_MASKS[screen.mode][self.glyph(code)]
        behind = self._clock.read(cell) if window.transparent else screen.solid(window.paper)
        data = dots & screen.solid(window.pen) | ~dots & behind
        self._clock.store(cell, data, CHARACTER_TIME[screen.mode])
        window.column += 1

    def _erase(self, window: Window, left: int, right: int, top: int, bottom: int) -> None:
        if top <= bottom:
            self._screen.fill(*self._area(left, right, top, bottom), window.paper)

    def _run_control_code(self, stream: int, code: int, *values: int) -> None:
        window = self.windows[stream]
        if code in _MOVES:
            self._validate_cursor(window)
            window.column, window.row = _MOVES[code](window)
        elif 16 <= code <= 20:
            self._validate_cursor(window)
            self._erase_part(window, code)
        else:
            self._configure(stream, window, code, values)

    def _erase_part(self, window: Window, code: int) -> None:
        """Erase the cursor's cell (16), or to an end of its row (17, 18) or window (19, 20)."""
        left = window.left if code in (17, 19) else window.column
        right = window.right if code in (18, 20) else window.column
        self._erase(window, left, right, window.row, window.row)
        if code == 19:
            self._erase(window, window.left, window.right, window.top, window.row - 1)
        elif code == 20:
            self._erase(window, window.left, window.right, window.row + 1, window.bottom)

    def _configure(self, stream: int, window: Window, code: int, values: tuple[int, ...]) -> None:
        match code, *values:
            case 1, character:
                self.put(window, character)
            case 4, mode:
                self.set_mode(mode)
            case 5, character:
                self._graphics.write(self.glyph(character))
            case [6 | 21]:
                window.enabled = code == _ENABLE
            case [7]:
                self._sound.add(BELL)
            case [12]:
                self.clear(stream)
            case 14, pen:
                window.paper = pen & 15
            case 15, pen:
                window.pen = pen & 15
            case 22, flag:
                window.transparent = bool(flag & 1)
            case 23, ink_mode:
                self._graphics.ink_mode = ink_mode & 3
            case [24]:
                window.invert()
            case 25, *_:
                self.define(*values)
            case 26, *_:
                self.set_window(stream, *values)
            case 28, pen, first, second:
                self._screen.set_ink(pen & 15, first & 31, second & 31)
            case 29, first, second:
                self._screen.set_border(first & 31, second & 31)
            case [30]:
                window.locate(1, 1)
            case 31, x, y:
                window.locate(x, y)


def _span(address: int, characters: int) -> np.ndarray:
    return np.arange(address, address + characters * GLYPH_BYTES) & 0xFFFF


_MOVES: dict[int, Callable[[Window], tuple[int, int]]] = {
    8: lambda window: (window.column - 1, window.row),
    9: lambda window: (window.column + 1, window.row),
    10: lambda window: (window.column, window.row + 1),
    11: lambda window: (window.column, window.row - 1),
    13: lambda window: (window.left, window.row),
}
