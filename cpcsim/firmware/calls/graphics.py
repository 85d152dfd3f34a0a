"""The graphics calls. A point's x is in DE, and its y in HL."""

from cpcsim.firmware import addresses
from cpcsim.firmware.jump_block import routine
from cpcsim.firmware.packs import Packs
from cpcsim.firmware.registers import Registers
from cpcsim.hardware import PENS, signed


@routine(0xBBBA, time=780)
def initialise(firmware: Packs, r: Registers) -> None:
    reset(firmware, r)
    firmware.graphics.reset()


@routine(0xBBBD, time=110)
def reset(firmware: Packs, r: Registers) -> None:
    firmware.restore_entries(0xBDDC, 0xBDE5)
    firmware.graphics.use_defaults()


@routine(0xBD43, time=60)
def default(firmware: Packs, r: Registers) -> None:
    firmware.graphics.use_defaults()


@routine(addresses.MAKE_ABSOLUTE)
def make_absolute(firmware: Packs, r: Registers) -> None:
    r.de += firmware.graphics.x
    r.hl += firmware.graphics.y


@routine(0xBBC0)
def move_absolute(firmware: Packs, r: Registers) -> None:
    firmware.graphics.move(r.de, r.hl)


@routine(0xBBC3, time=40)
def move_relative(firmware: Packs, r: Registers) -> None:
    make_absolute(firmware, r)
    move_absolute(firmware, r)


@routine(0xBBC6)
def ask_cursor(firmware: Packs, r: Registers) -> None:
    r.de, r.hl = firmware.graphics.x, firmware.graphics.y


@routine(0xBBC9, time=40)
def set_origin(firmware: Packs, r: Registers) -> None:
    firmware.graphics.set_origin(signed(r.de), signed(r.hl))


@routine(0xBBCC)
def get_origin(firmware: Packs, r: Registers) -> None:
    r.de, r.hl = firmware.graphics.origin


@routine(0xBBCF, time=150)
def win_width(firmware: Packs, r: Registers) -> None:
    firmware.graphics.set_window(signed(r.de), signed(r.hl), *firmware.graphics.window[2:])


@routine(0xBBD2, time=120)
def win_height(firmware: Packs, r: Registers) -> None:
    left, right, _, _ = firmware.graphics.window
    firmware.graphics.set_window(left, right, signed(r.de), signed(r.hl))


@routine(0xBBD5, time=50)
def get_w_width(firmware: Packs, r: Registers) -> None:
    r.de, r.hl = firmware.graphics.window[:2]


@routine(0xBBD8)
def get_w_height(firmware: Packs, r: Registers) -> None:
    """A 6128 gives the inner half of each edge's line."""
    _, _, top, bottom = firmware.graphics.window
    r.de, r.hl = top - 1, bottom + 1


@routine(0xBBDB)
def clear_window(firmware: Packs, r: Registers) -> None:
    firmware.graphics.clear()


@routine(0xBBDE, time=200)
def set_pen(firmware: Packs, r: Registers) -> None:
    firmware.graphics.pen = r.a % PENS[firmware.screen.mode]


@routine(0xBBE1, time=200)
def get_pen(firmware: Packs, r: Registers) -> None:
    r.a = firmware.graphics.pen % PENS[firmware.screen.mode]


@routine(0xBBE4, time=200)
def set_paper(firmware: Packs, r: Registers) -> None:
    firmware.graphics.paper = r.a % PENS[firmware.screen.mode]


@routine(0xBBE7, time=200)
def get_paper(firmware: Packs, r: Registers) -> None:
    r.a = firmware.graphics.paper % PENS[firmware.screen.mode]


@routine(0xBDDC, time=0)
def plot(firmware: Packs, r: Registers) -> None:
    firmware.graphics.plot(r.de, r.hl)


@routine(0xBDDF, time=520)
def test(firmware: Packs, r: Registers) -> None:
    r.a = firmware.graphics.test(r.de, r.hl)


@routine(0xBDE2, time=0)
def line(firmware: Packs, r: Registers) -> None:
    firmware.graphics.draw(r.de, r.hl)


@routine(0xBBFC, time=0)
def wr_char(firmware: Packs, r: Registers) -> None:
    firmware.graphics.write(firmware.text.glyph(r.a))


@routine(0xBD46, time=0)
def set_back(firmware: Packs, r: Registers) -> None:
    firmware.graphics.transparent = bool(r.a)


@routine(0xBD49, time=0)
def set_first(firmware: Packs, r: Registers) -> None:
    firmware.graphics.first_point = bool(r.a)


@routine(0xBD4C, time=0)
def set_line_mask(firmware: Packs, r: Registers) -> None:
    firmware.graphics.set_dashes(r.a)


@routine(0xBD4F, time=90)
def from_user(firmware: Packs, r: Registers) -> None:
    r.de, r.hl = firmware.graphics.to_pixel(signed(r.de), signed(r.hl))


@routine(0xBD52, time=300)
def fill(firmware: Packs, r: Registers) -> None:
    firmware.graphics.fill(r.a)
    r.carry = True
