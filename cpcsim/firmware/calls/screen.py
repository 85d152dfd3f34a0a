"""The screen pack's calls. An encoded ink is a byte whose pixels are all of one pen."""

import numpy as np

from cpcsim.firmware.graphics import AND, FORCE, OR, XOR
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers
from cpcsim.firmware.screen import FILL_BYTE_TIME, FILL_LINE_TIME, PIXEL_MASKS, PIXELS_PER_BYTE
from cpcsim.firmware.text import BYTES_PER_CHARACTER, ROWS
from cpcsim.hardware import (
    BLOCK_BYTES,
    BORDER,
    PENS,
    SCREEN_COLUMNS,
    SCREEN_LINES,
    pack_pixels,
    unpack_pixels,
)

_HORIZONTAL_PIXEL_TIME, _VERTICAL_PIXEL_TIME = 32, 64


@routine(0xBBFF, time=500)
def initialise(firmware: Packs, r: Registers) -> None:
    reset(firmware, r)
    firmware.screen.initialise()
    firmware.text.set_mode(1)


@routine(0xBC02, time=330)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.restore_entries(0xBDE5, 0xBDEE)
    firmware.screen.reset_inks()
    firmware.graphics.ink_mode = FORCE


@routine(0xBC05, time=70)
def set_offset(firmware: Packs, r: Registers) -> None:
    firmware.screen.move_start(firmware.screen.base, r.hl)


@routine(0xBC08, time=70)
def set_base(firmware: Packs, r: Registers) -> None:
    firmware.screen.move_start(r.a << 8, firmware.screen.offset)


@routine(0xBD55)
def set_position(firmware: Packs, r: Registers) -> None:
    firmware.screen.set_position(r.a << 8, r.hl)
    get_location(firmware, r)


@routine(0xBC0B, time=0)
def get_location(firmware: Packs, r: Registers) -> None:
    r.a, r.hl = firmware.screen.base >> 8, firmware.screen.offset


@routine(0xBC0E)
def set_mode(firmware: Packs, r: Registers) -> None:
    firmware.text.set_mode(r.a)


@routine(0xBC11, time=0)
def get_mode(firmware: Packs, r: Registers) -> None:
    r.a = mode = firmware.screen.mode
    r.carry, r.zero = mode == 0, mode == 1


@routine(0xBC14, 0xBDEB)
def mode_clear(firmware: Packs, r: Registers) -> None:
    firmware.screen.clear()


@routine(0xBC17)
def char_limits(firmware: Packs, r: Registers) -> None:
    r.b, r.c = SCREEN_COLUMNS // BYTES_PER_CHARACTER[firmware.screen.mode] - 1, ROWS - 1


@routine(0xBC1A, time=115)
def char_position(firmware: Packs, r: Registers) -> None:
    r.b = BYTES_PER_CHARACTER[firmware.screen.mode]
    r.hl = firmware.screen.address(r.h * r.b, r.l * 8)


@routine(0xBC1D, time=140)
def dot_position(firmware: Packs, r: Registers) -> None:
    mode = firmware.screen.mode
    column, pixel = divmod(r.de, PIXELS_PER_BYTE[mode])
    r.hl = firmware.screen.address(column, (SCREEN_LINES - 1 - r.l) & 0xFF)
    r.b, r.c = PIXELS_PER_BYTE[mode] - 1, PIXEL_MASKS[mode][pixel]


@routine(0xBC2C, time=170)
def ink_encode(firmware: Packs, r: Registers) -> None:
    r.a = firmware.screen.solid(r.a)


def _pens(firmware: Packs, byte: int) -> np.ndarray:
    return unpack_pixels(np.array([byte], np.uint8), firmware.screen.mode)


@routine(0xBC2F, time=190)
def ink_decode(firmware: Packs, r: Registers) -> None:
    r.a = _pens(firmware, r.a)[0]


@routine(0xBC32, time=100)
def set_ink(firmware: Packs, r: Registers) -> None:
    firmware.screen.set_ink(r.a & 15, r.b, r.c)


@routine(0xBC35, time=90)
def get_ink(firmware: Packs, r: Registers) -> None:
    r.b, r.c = firmware.screen.ink(r.a & 15)


@routine(0xBC38, time=100)
def set_border(firmware: Packs, r: Registers) -> None:
    firmware.screen.set_border(r.b, r.c)


@routine(0xBC3B, time=90)
def get_border(firmware: Packs, r: Registers) -> None:
    r.b, r.c = firmware.screen.ink(BORDER)


@routine(0xBC3E, time=0)
def set_flashing(firmware: Packs, r: Registers) -> None:
    firmware.screen.flash_frames = r.h, r.l


@routine(0xBC41, time=0)
def get_flashing(firmware: Packs, r: Registers) -> None:
    r.h, r.l = firmware.screen.flash_frames


def _characters(
    firmware: Packs, left: int, right: int, top: int, bottom: int
) -> tuple[range, range]:
    """The byte columns and lines of a block of characters. It is at most as large as the screen."""
    size = BYTES_PER_CHARACTER[firmware.screen.mode]
    columns = range(left * size, (max(left, right) + 1) * size)
    return columns[:SCREEN_COLUMNS], range(top * 8, (max(top, bottom) + 1) * 8)[:SCREEN_LINES]


def _flood(firmware: Packs, box: np.ndarray, ink: int) -> None:
    firmware.clock.store(box, ink, len(box) * FILL_LINE_TIME + box.size * FILL_BYTE_TIME)


def _box_at(address: int, width: int, height: int) -> np.ndarray:
    """The addresses of a rectangle whose top left byte is at an address."""
    row, line = np.divmod((address >> 11 & 7) + np.arange(height)[:, None], 8)
    within = (address + row * SCREEN_COLUMNS + np.arange(width)) % BLOCK_BYTES
    return (address & 0xC000) + line * BLOCK_BYTES + within


@routine(0xBC44, time=120)
def fill_box(firmware: Packs, r: Registers) -> None:
    _flood(firmware, firmware.screen.box(*_characters(firmware, r.h, r.d, r.l, r.e)), r.a)


@routine(0xBC47)
def flood_box(firmware: Packs, r: Registers) -> None:
    _flood(firmware, _box_at(r.hl, r.d or 256, r.e or 256), r.c)


@routine(0xBC4A, time=370)
def char_invert(firmware: Packs, r: Registers) -> None:
    cell = firmware.screen.box(*_characters(firmware, r.h, r.h, r.l, r.l))
    firmware.clock.store(cell, firmware.clock.read(cell) ^ (r.b ^ r.c), 20 * cell.size)


@routine(0xBC4D, time=100)
def hw_roll(firmware: Packs, r: Registers) -> None:
    whole = range(SCREEN_COLUMNS), range(SCREEN_LINES)
    firmware.screen.roll(*whole, 1 if r.b else -1, int(_pens(firmware, r.a)[0]))


@routine(0xBC50, time=100)
def sw_roll(firmware: Packs, r: Registers) -> None:
    area, pen = _characters(firmware, r.h, r.d, r.l, r.e), int(_pens(firmware, r.a)[0])
    firmware.screen.copy_rows(*area, 1 if r.b else -1, pen)


@routine(0xBC53, time=960)
def unpack(firmware: Packs, r: Registers) -> None:
    mode = firmware.screen.mode
    dots = np.unpackbits(np.frombuffer(firmware.read(r.hl, 8), np.uint8))
    firmware.write(r.de, pack_pixels(dots * (PENS[mode] - 1), mode).tobytes())


@routine(0xBC56, time=1800)
def repack(firmware: Packs, r: Registers) -> None:
    pens = firmware.screen.pens_in(*_characters(firmware, r.h, r.h, r.l, r.l))
    firmware.write(r.de, np.packbits(pens == _pens(firmware, r.a)[0]).tobytes())


@routine(0xBC59)
def access(firmware: Packs, r: Registers) -> None:
    firmware.graphics.ink_mode = r.a & 3


def _write_pixels(firmware: Packs, r: Registers, ink_mode: int) -> None:
    old = firmware.peek(r.hl)
    new = {FORCE: r.b, XOR: old ^ r.b, AND: old & r.b, OR: old | r.b}[ink_mode]
    firmware.poke(r.hl, old & ~r.c | new & r.c)


@routine(0xBC5C, time=0)
def pixels(firmware: Packs, r: Registers) -> None:
    _write_pixels(firmware, r, FORCE)


@routine(0xBDE8, time=0)
def write(firmware: Packs, r: Registers) -> None:
    _write_pixels(firmware, r, firmware.graphics.ink_mode)


@routine(0xBDE5, time=60)
def read(firmware: Packs, r: Registers) -> None:
    r.a = _pens(firmware, firmware.peek(r.hl) & r.c).max()


def _straight_line(firmware: Packs, ink: int, across: range, up: range) -> None:
    graphics = firmware.graphics
    xs, ys = (part.ravel() for part in np.meshgrid(np.array(across, int), np.array(up, int)))
    inks = np.full(len(xs), ink, np.uint8)
    pixel_time = _VERTICAL_PIXEL_TIME if len(up) > 1 else _HORIZONTAL_PIXEL_TIME
    graphics.merge(xs, ys % SCREEN_LINES, inks, graphics.ink_mode, pixel_time * len(xs))


@routine(0xBC5F, time=200)
def horizontal(firmware: Packs, r: Registers) -> None:
    _straight_line(firmware, r.a, range(r.de, r.bc + 1)[: 8 * SCREEN_COLUMNS], range(r.l, r.l + 1))


@routine(0xBC62, time=200)
def vertical(firmware: Packs, r: Registers) -> None:
    _straight_line(firmware, r.a, range(r.de, r.de + 1), range(r.l, r.c + 1))
