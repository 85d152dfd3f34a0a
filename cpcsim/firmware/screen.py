"""The firmware's screen routines: the mode, the inks, and where each byte of the screen is.

Its variables are in RAM, where a 6128 has them. All the firmware's durations are microseconds
without interrupts, fitted to programs timed on an emulated 6128.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from cpcsim import colours
from cpcsim.firmware import addresses as at
from cpcsim.hardware import (
    BLOCK_BYTES,
    BORDER,
    CRTC_SELECT,
    CRTC_WRITE,
    FRAME_CYCLES,
    GATE_ARRAY,
    LINE_CYCLES,
    PENS,
    SCREEN,
    SCREEN_COLUMNS,
    SCREEN_LINES,
    SET_COLOUR,
    SET_MODE,
    pack_pixels,
    unpack_pixels,
)
from cpcsim.video.crtc import START_HIGH, START_LOW
from cpcsim.work_clock import WorkClock

CLEAR_TIME, MODE_TIME = 98_000, 115_000  # setting a mode includes a clear
FILL_LINE_TIME, FILL_BYTE_TIME = 66, 6
COPY_LINE_TIME, COPY_BYTE_TIME = 130, 6
SYNC_CYCLES = 16 * LINE_CYCLES  # of the vertical sync

PIXELS_PER_BYTE = (2, 4, 8)
_FLASHING = {14: 24, 15: 16}  # the second colours of the pens that flash after a reset
_FLASH_FRAMES = 10
_INKS = (*colours.FIRMWARE_TO_HARDWARE, *colours.DUPLICATES)
#: Each pen's place in a table of inks, which starts with the border.
_SLOTS = (*range(1, BORDER + 1), 0)
_BASE_MASK, _OFFSET_MASK = 0xC000, BLOCK_BYTES - 2

#: For each mode, the byte that is all one pen.
SOLID = [
    pack_pixels(np.arange(pens).repeat(pixels), mode).tolist()
    for mode, (pens, pixels) in enumerate(zip(PENS, PIXELS_PER_BYTE, strict=True))
]
#: For each mode, the bits of each pixel of a byte.
PIXEL_MASKS = [
    pack_pixels(np.eye(pixels, dtype=np.uint8).ravel() * (pens - 1), mode)
    for mode, (pens, pixels) in enumerate(zip(PENS, PIXELS_PER_BYTE, strict=True))
]


class Screen:
    """The firmware's own record of the mode, inks and offset. An OUT does not update it."""

    def __init__(self, clock: WorkClock) -> None:
        self._clock, self._ram = clock, clock.machine.ram.data
        #: The cycles of the latest wait for the flyback.
        self.last_wait = range(0)
        #: Tells the Gate Array of a mode. It is replaced once a Z80 shares that register.
        self.send_mode: Callable[[int], None] = lambda mode: clock.out(GATE_ARRAY, SET_MODE + mode)
        #: For debuggers: what is calling the firmware now, and what last set each pen's ink.
        self.caller: Callable[[], int | None] | None = None
        self.ink_callers: list[int | None] = [None] * (BORDER + 1)
        self._ram[at.SCREEN_MODE] = clock.machine.mode % len(PENS)
        self.initialise()

    @property
    def mode(self) -> int:
        return self._ram[at.SCREEN_MODE] % len(PENS)

    @property
    def base(self) -> int:
        """The address of the 16 KB that the firmware draws in."""
        return self._ram[at.SCREEN_BASE] << 8 & _BASE_MASK

    @property
    def offset(self) -> int:
        """Bytes by which scrolling has moved the screen's start."""
        return (self._ram[at.SCREEN_OFFSET + 1] << 8 | self._ram[at.SCREEN_OFFSET]) & _OFFSET_MASK

    @property
    def flash_frames(self) -> tuple[int, int]:
        """How long each of a flashing pen's two colours shows."""
        return self._ram[at.FLASH_PERIODS], self._ram[at.FLASH_PERIODS + 1]

    @flash_frames.setter
    def flash_frames(self, frames: tuple[int, int]) -> None:
        self._ram[at.FLASH_PERIODS : at.FLASH_PERIODS + 2] = bytes(frames)

    def initialise(self) -> None:
        self.set_position(SCREEN, 0)
        self.reset_inks()

    def reset_inks(self) -> None:
        for pen, ink in enumerate((*colours.DEFAULT_INKS, colours.DEFAULT_BORDER)):
            self.set_ink(pen, ink, _FLASHING.get(pen))
        self.flash_frames = (_FLASH_FRAMES, _FLASH_FRAMES)
        self._ram[at.FLASH_PHASE], self._ram[at.FLASH_COUNT] = 0, _FLASH_FRAMES

    def ink(self, pen: int) -> tuple[int, int]:
        """The two colours between which a pen flashes. Pen 16 is the border."""
        first, second = (self._ram[inks + _SLOTS[pen]] for inks in (at.FIRST_INKS, at.SECOND_INKS))
        return _INKS.index(first & 31), _INKS.index(second & 31)

    def set_ink(self, pen: int, first: int, second: int | None = None) -> None:
        """Set a pen's colours from the next flyback."""
        second = first if second is None else second
        self._ram[at.FIRST_INKS + _SLOTS[pen]] = colours.hardware_colour(first)
        self._ram[at.SECOND_INKS + _SLOTS[pen]] = colours.hardware_colour(second)
        self._ram[at.INKS_CHANGED] = 0xFF
        if self.caller:
            self.ink_callers[pen] = self.caller()

    def set_border(self, first: int, second: int | None = None) -> None:
        self.set_ink(BORDER, first, second)

    def flyback(self) -> None:
        """Send the inks to the Gate Array if one has changed or it is time to flash."""
        ram, machine = self._ram, self._clock.machine
        ram[at.FLASH_COUNT] = (ram[at.FLASH_COUNT] - 1) & 0xFF
        if not ram[at.FLASH_COUNT]:
            ram[at.FLASH_PHASE] ^= 0xFF
            ram[at.FLASH_COUNT] = self.flash_frames[ram[at.FLASH_PHASE] > 0]
        elif not ram[at.INKS_CHANGED]:
            return
        ram[at.INKS_CHANGED] = 0
        inks = at.SECOND_INKS if ram[at.FLASH_PHASE] else at.FIRST_INKS
        for pen, shown in enumerate(machine.pens):
            if (colour := ram[inks + _SLOTS[pen]] & 31) != shown:
                machine.out(GATE_ARRAY, pen)
                machine.out(GATE_ARRAY, SET_COLOUR + colour)

    def since_flyback(self) -> int:
        """The cycles from the start of the last vertical sync to the clock's time."""
        machine = self._clock.machine
        return (self._clock.time - machine.cycle - machine.cycles_to_frame) % FRAME_CYCLES

    def wait_for_flyback(self) -> None:
        since = self.since_flyback()
        if since >= SYNC_CYCLES:
            start = self._clock.time
            self._clock.time += FRAME_CYCLES - since + SYNC_CYCLES
            self.last_wait = range(start, self._clock.time)

    def set_mode(self, mode: int) -> None:
        self._ram[at.SCREEN_MODE] = mode
        self.send_mode(mode)
        self.clear(MODE_TIME)

    def clear(self, duration: int = CLEAR_TIME) -> None:
        """Fill with pen 0, and undo any scrolling."""
        self.move_start(self.base, 0)
        self._clock.store(self.base, bytes(8 * BLOCK_BYTES), duration)

    def solid(self, pen: int) -> int:
        return SOLID[self.mode][pen % PENS[self.mode]]

    def address(self, column: Any, line: Any) -> Any:
        """The addresses of bytes, counted from the top left."""
        return _address(self.base, self.offset, column, line)

    def box(self, columns: range, lines: range) -> np.ndarray:
        """The addresses of a rectangle, a row for each line."""
        return _box(self.base, self.offset, columns, lines)

    def cell(self, columns: range, lines: range) -> np.ndarray:
        """Like `box`, for one character. Games print in the same cells often, so these are kept."""
        return _cell(self.base, self.offset, columns, lines)

    def pens_in(self, columns: range, lines: range) -> np.ndarray:
        return unpack_pixels(self._clock.read(self.box(columns, lines)), self.mode)

    def fill(self, columns: range, lines: range, pen: int) -> None:
        duration = len(lines) * (FILL_LINE_TIME + FILL_BYTE_TIME * len(columns))
        self._clock.store(self.box(columns, lines), self.solid(pen), duration)

    def roll(self, columns: range, lines: range, rows: int, pen: int) -> None:
        """Move a box's contents up (`rows` 1) or down (-1) by a row of text, filling with `pen`."""
        if (len(columns), len(lines)) != (SCREEN_COLUMNS, SCREEN_LINES):
            self.copy_rows(columns, lines, rows, pen)
            return
        if not self._clock.instant:
            self.wait_for_flyback()
        self.move_start(self.base, self.offset + rows * SCREEN_COLUMNS)
        self.fill(columns, lines[-8:] if rows > 0 else lines[:8], pen)

    def copy_rows(self, columns: range, lines: range, rows: int, pen: int) -> None:
        """Like `roll`, but never by moving the screen's start."""
        kept, vacated = (lines[:-8], lines[-8:]) if rows > 0 else (lines[8:], lines[:8])
        if not self._clock.instant:
            self.wait_for_flyback()
        if kept:
            source = self.box(columns, range(kept.start + 8 * rows, kept.stop + 8 * rows))
            duration = len(kept) * (COPY_LINE_TIME + COPY_BYTE_TIME * len(columns))
            self._clock.store(self.box(columns, kept), self._clock.read(source), duration)
        self.fill(columns, vacated, pen)

    def move_start(self, base: int, offset: int) -> None:
        self.set_position(base, offset)
        self.send_start(base, offset)

    def set_position(self, base: int, offset: int) -> None:
        """Choose where the firmware draws, without changing what is shown."""
        self._ram[at.SCREEN_BASE] = (base & _BASE_MASK) >> 8
        self._ram[at.SCREEN_OFFSET + 1], self._ram[at.SCREEN_OFFSET] = divmod(
            offset & _OFFSET_MASK, 256
        )

    def send_start(self, base: int, offset: int) -> None:
        """Choose what is shown, without changing where the firmware draws."""
        high, low = divmod((base & _BASE_MASK) >> 2 | (offset & _OFFSET_MASK) >> 1, 256)
        self._clock.out([CRTC_SELECT, CRTC_WRITE] * 2, [START_HIGH, high, START_LOW, low])


def _address(base: int, offset: int, column: Any, line: Any) -> Any:
    within = (offset + (line >> 3) * SCREEN_COLUMNS + column) & (BLOCK_BYTES - 1)
    return base + (line & 7) * BLOCK_BYTES + within


def _box(base: int, offset: int, columns: range, lines: range) -> np.ndarray:
    across = np.arange(columns.start, columns.stop)
    return _address(base, offset, across, np.arange(lines.start, lines.stop)[:, None])


@functools.lru_cache(maxsize=2048)  # a screenful in mode 2
def _cell(base: int, offset: int, columns: range, lines: range) -> np.ndarray:
    addresses = _box(base, offset, columns, lines)
    addresses.setflags(write=False)
    return addresses
