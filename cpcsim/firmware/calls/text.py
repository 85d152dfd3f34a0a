"""The text calls. They act on the selected stream; a column is in H, and a row in L."""

import dataclasses

from cpcsim.firmware.addresses import FONT
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers
from cpcsim.firmware.text import CHARACTERS, GLYPH_BYTES, ROWS, STREAMS, Window
from cpcsim.hardware import PENS

_MATRIX_COPY_TIME = 130
_CURSOR_DISABLED, _CURSOR_OFF, _VDU_DISABLED = 0x01, 0x02, 0x80


def _window(firmware: Packs) -> Window:
    return firmware.text.windows[firmware.text.stream]


@routine(0xBB4E, time=2500)
def initialise(firmware: Packs, r: Registers) -> None:
    reset(firmware, r)
    firmware.text.reset()


@routine(0xBB51, time=700)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.restore_entries(0xBDCD, 0xBDDC)


@routine(0xBB54, time=80)
def vdu_enable(firmware: Packs, r: Registers) -> None:
    _window(firmware).enabled = True


@routine(0xBB57, time=50)
def vdu_disable(firmware: Packs, r: Registers) -> None:
    _window(firmware).enabled = False


@routine(0xBB5A, 0xBDD9, time=0)
def out_action(firmware: Packs, r: Registers) -> None:
    firmware.text.write(firmware.text.stream, chr(r.a))


@routine(0xBB5D, time=0)
def wr_char(firmware: Packs, r: Registers) -> None:
    if _window(firmware).enabled:
        firmware.text.record(chr(r.a))
        firmware.text.put(_window(firmware), r.a)


def _give_character(code: int | None, r: Registers) -> None:
    r.a, r.carry = code or 0, code is not None


@routine(0xBB60, time=0)
def rd_char(firmware: Packs, r: Registers) -> None:
    _give_character(firmware.text.read(firmware.text.stream), r)


def _cell_window(firmware: Packs, r: Registers) -> Window:
    """A window of one character, at a place counted from the screen's top left."""
    column, row = r.h, min(r.l, ROWS - 1)
    window = dataclasses.replace(_window(firmware), column=column, row=row)
    window.left, window.right, window.top, window.bottom = column, column, row, row
    return window


@routine(0xBDD3, time=0)
def write_char(firmware: Packs, r: Registers) -> None:
    firmware.text.put(_cell_window(firmware, r), r.a)


@routine(0xBDD6, time=0)
def unwrite(firmware: Packs, r: Registers) -> None:
    _give_character(firmware.text.recognise(_cell_window(firmware, r)), r)


@routine(0xBB63, time=0)
def set_graphic(firmware: Packs, r: Registers) -> None:
    _window(firmware).tagged = bool(r.a)


@routine(0xBB66, time=180)
def win_enable(firmware: Packs, r: Registers) -> None:
    firmware.text.set_window(firmware.text.stream, r.h, r.d, r.l, r.e)


@routine(0xBB69)
def get_window(firmware: Packs, r: Registers) -> None:
    window = _window(firmware)
    r.h, r.d, r.l, r.e = window.left, window.right, window.top, window.bottom
    r.carry = (r.hl, r.d, r.e) != (0, firmware.text.columns() - 1, ROWS - 1)


@routine(0xBB6C, time=150)
def clear_window(firmware: Packs, r: Registers) -> None:
    firmware.text.clear(firmware.text.stream)


@routine(0xBB6F, time=60)
def set_column(firmware: Packs, r: Registers) -> None:
    window = _window(firmware)
    window.column = window.left + r.a - 1


@routine(0xBB72, time=60)
def set_row(firmware: Packs, r: Registers) -> None:
    window = _window(firmware)
    window.row = window.top + r.a - 1


@routine(0xBB75, time=60)
def set_cursor(firmware: Packs, r: Registers) -> None:
    _window(firmware).locate(r.h, r.l)


@routine(0xBB78, time=30)
def get_cursor(firmware: Packs, r: Registers) -> None:
    window = _window(firmware)
    r.h, r.l, r.a = window.column - window.left + 1, window.row - window.top + 1, window.rolls


def _cursor_flag(set_entry: int, clear_entry: int, flag: int) -> None:
    """The cursor's state is kept for TXT ASK STATE. Only TXT PLACE CURSOR draws it."""

    @routine(set_entry, time=40)
    def hide(firmware: Packs, r: Registers) -> None:
        _window(firmware).cursor_hidden |= flag

    @routine(clear_entry, time=40)
    def show(firmware: Packs, r: Registers) -> None:
        _window(firmware).cursor_hidden &= ~flag


_cursor_flag(0xBB7E, 0xBB7B, _CURSOR_DISABLED)
_cursor_flag(0xBB84, 0xBB81, _CURSOR_OFF)


@routine(0xBD40, time=0)
def ask_state(firmware: Packs, r: Registers) -> None:
    window = _window(firmware)
    r.a = window.cursor_hidden | (0 if window.enabled else _VDU_DISABLED)


@routine(0xBB87, time=100)
def validate(firmware: Packs, r: Registers) -> None:
    window = dataclasses.replace(_window(firmware))
    window.locate(r.h, r.l)
    row = window.wrapped()[1]
    r.h, r.l, r.carry = window.x, window.y, window.top <= row <= window.bottom
    if not r.carry:
        r.b = 0xFF if row > window.bottom else 0


@routine(0xBB8A, 0xBB8D, time=800)
def place_cursor(firmware: Packs, r: Registers) -> None:
    firmware.text.toggle_cursor(firmware.text.stream)


@routine(0xBDCD, 0xBDD0, time=0)
def draw_cursor(firmware: Packs, r: Registers) -> None:
    if not _window(firmware).cursor_hidden:
        place_cursor(firmware, r)


@routine(0xBB90, time=230)
def set_pen(firmware: Packs, r: Registers) -> None:
    _window(firmware).pen = r.a % PENS[firmware.screen.mode]


@routine(0xBB93, time=200)
def get_pen(firmware: Packs, r: Registers) -> None:
    r.a = _window(firmware).pen % PENS[firmware.screen.mode]


@routine(0xBB96, time=230)
def set_paper(firmware: Packs, r: Registers) -> None:
    _window(firmware).paper = r.a % PENS[firmware.screen.mode]


@routine(0xBB99, time=200)
def get_paper(firmware: Packs, r: Registers) -> None:
    r.a = _window(firmware).paper % PENS[firmware.screen.mode]


@routine(0xBB9C, time=50)
def inverse(firmware: Packs, r: Registers) -> None:
    _window(firmware).invert()


@routine(0xBB9F, time=0)
def set_back(firmware: Packs, r: Registers) -> None:
    _window(firmware).transparent = bool(r.a)


@routine(0xBBA2, time=0)
def get_back(firmware: Packs, r: Registers) -> None:
    r.a = _window(firmware).transparent


@routine(0xBBA5, time=70)
def get_matrix(firmware: Packs, r: Registers) -> None:
    r.carry = r.a >= firmware.text.first_symbol
    r.hl = firmware.text.symbol_address(r.a) if r.carry else FONT + GLYPH_BYTES * r.a


@routine(0xBBA8, time=130)
def set_matrix(firmware: Packs, r: Registers) -> None:
    r.carry = r.a >= firmware.text.first_symbol
    firmware.text.define(r.a, *firmware.read(r.hl, GLYPH_BYTES))


@routine(0xBBAB, time=60)
def set_m_table(firmware: Packs, r: Registers) -> None:
    first, address = min(r.de, CHARACTERS), r.hl
    get_m_table(firmware, r)
    firmware.text.set_table(first, address)
    firmware.clock.spend(_MATRIX_COPY_TIME * (CHARACTERS - first))


@routine(0xBBAE, time=0)
def get_m_table(firmware: Packs, r: Registers) -> None:
    r.carry = firmware.text.first_symbol < CHARACTERS
    if r.carry:
        r.a, r.hl = firmware.text.first_symbol, firmware.text.table


@routine(0xBBB4, time=100)
def str_select(firmware: Packs, r: Registers) -> None:
    firmware.text.stream, r.a = r.a % STREAMS, firmware.text.stream


@routine(0xBBB7, time=200)
def swap_streams(firmware: Packs, r: Registers) -> None:
    windows, first, second = firmware.text.windows, r.b % STREAMS, r.c % STREAMS
    windows[first], windows[second] = windows[second], windows[first]
