"""The firmware's screen routines: the mode, the inks, and where each byte of the screen is.

The screen is always at &C000. All the firmware's durations are microseconds without
interrupts, fitted to programs timed on an emulated 6128.
"""

import numpy as np

from cpcsim import colours
from cpcsim.hardware import (
    BLOCK_BYTES,
    BORDER,
    CRTC_SELECT,
    CRTC_WRITE,
    FRAME_CYCLES,
    GATE_ARRAY,
    LINE_CYCLES,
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

CLEAR_TIME = 115_000
FILL_LINE_TIME, FILL_BYTE_TIME = 66, 6
COPY_LINE_TIME, COPY_BYTE_TIME = 130, 6
SYNC_CYCLES = 16 * LINE_CYCLES  # of the vertical sync

PENS = (16, 4, 2)
PIXELS_PER_BYTE = (2, 4, 8)
_FLASHING = {14: 24, 15: 16}  # the second colours of the pens that flash after a reset
_FLASH_FRAMES = 10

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
        self._clock = clock
        self.mode = clock.machine.mode % len(PENS)
        #: Bytes by which scrolling has moved the screen's start.
        self.offset = 0
        self.reset_inks()

    def reset_inks(self) -> None:
        first = (*colours.DEFAULT_INKS, colours.DEFAULT_BORDER)
        #: The two colours between which each pen, and then the border, flashes.
        self.inks = [(ink, _FLASHING.get(pen, ink)) for pen, ink in enumerate(first)]
        self.flash_frames = (_FLASH_FRAMES, _FLASH_FRAMES)
        self._phase, self._frames_left = 0, _FLASH_FRAMES
        self._inks_changed = True

    def set_ink(self, pen: int, first: int, second: int | None = None) -> None:
        """Set a pen's colours from the next flyback. Pen 16 is the border."""
        self.inks[pen] = first, first if second is None else second
        self._inks_changed = True

    def set_border(self, first: int, second: int | None = None) -> None:
        self.set_ink(BORDER, first, second)

    def flyback(self) -> None:
        """Send the inks to the Gate Array if one has changed or it is time to flash."""
        self._frames_left -= 1
        if not self._frames_left:
            self._phase ^= 1
            self._frames_left = self.flash_frames[self._phase]
        elif not self._inks_changed:
            return
        self._inks_changed = False
        machine = self._clock.machine
        for pen, (ink, shown) in enumerate(zip(self.inks, machine.pens, strict=True)):
            if (colour := colours.hardware_colour(ink[self._phase])) != shown:
                machine.out(GATE_ARRAY, pen)
                machine.out(GATE_ARRAY, SET_COLOUR + colour)

    def since_flyback(self) -> int:
        """The cycles from the start of the last vertical sync to the clock's time."""
        machine = self._clock.machine
        return (self._clock.time - machine.cycle - machine.cycles_to_frame) % FRAME_CYCLES

    def wait_for_flyback(self) -> None:
        since = self.since_flyback()
        if since >= SYNC_CYCLES:
            self._clock.time += FRAME_CYCLES - since + SYNC_CYCLES

    def set_mode(self, mode: int) -> None:
        self.mode = mode
        self._clock.out(GATE_ARRAY, SET_MODE + mode)
        self.clear()

    def clear(self) -> None:
        """Fill with pen 0, and undo any scrolling."""
        self._move_start(0)
        self._clock.store(SCREEN, bytes(8 * BLOCK_BYTES), CLEAR_TIME)

    def solid(self, pen: int) -> int:
        return SOLID[self.mode][pen % PENS[self.mode]]

    def address(self, column: np.ndarray, line: np.ndarray) -> np.ndarray:
        """The addresses of bytes, counted from the top left."""
        within = (self.offset + (line >> 3) * SCREEN_COLUMNS + column) & (BLOCK_BYTES - 1)
        return SCREEN + (line & 7) * BLOCK_BYTES + within

    def box(self, columns: range, lines: range) -> np.ndarray:
        """The addresses of a rectangle, a row for each line."""
        across = np.arange(columns.start, columns.stop)
        return self.address(across, np.arange(lines.start, lines.stop)[:, None])

    def pens_in(self, columns: range, lines: range) -> np.ndarray:
        return unpack_pixels(self._clock.read(self.box(columns, lines)), self.mode)

    def fill(self, columns: range, lines: range, pen: int) -> None:
        duration = len(lines) * (FILL_LINE_TIME + FILL_BYTE_TIME * len(columns))
        self._clock.store(self.box(columns, lines), self.solid(pen), duration)

    def roll(self, columns: range, lines: range, rows: int, pen: int) -> None:
        """Move a box's contents up (`rows` 1) or down (-1) by a row of text, filling with `pen`."""
        kept, vacated = (lines[:-8], lines[-8:]) if rows > 0 else (lines[8:], lines[:8])
        if not self._clock.instant:
            self.wait_for_flyback()
        if (len(columns), len(lines)) == (SCREEN_COLUMNS, SCREEN_LINES):
            self._move_start(self.offset + rows * SCREEN_COLUMNS)
        elif kept:
            source = self.box(columns, range(kept.start + 8 * rows, kept.stop + 8 * rows))
            duration = len(kept) * (COPY_LINE_TIME + COPY_BYTE_TIME * len(columns))
            self._clock.store(self.box(columns, kept), self._clock.read(source), duration)
        self.fill(columns, vacated, pen)

    def _move_start(self, offset: int) -> None:
        self.offset = offset % BLOCK_BYTES
        high, low = divmod(SCREEN >> 2 | self.offset >> 1, 256)
        self._clock.out([CRTC_SELECT, CRTC_WRITE] * 2, [START_HIGH, high, START_LOW, low])
