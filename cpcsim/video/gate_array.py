"""The Gate Array: pens and modes, screen bytes into pixels, and the 300 Hz interrupt.

A colour changes on a whole microsecond, where a physical chip may differ by some pixels. An
interrupt is requested until the Z80 acknowledges it. Source: the rules of the reference vectors in
tests/data/cpc.
"""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.hardware import BORDER, unpack_pixels
from cpcsim.video.state import State

PORT_MASK, PORT = 0xC000, 0x4000  # the chip answers when address bit 15 is low and bit 14 is high
SELECT_PEN, SET_COLOUR, CONFIGURE = 0, 1, 2  # a value's top two bits
LOWER_ROM_OFF, UPPER_ROM_OFF, RESET_INTERRUPT = 0x04, 0x08, 0x10
_OTHER_CHIPS = 0x2800  # address bits that are high when the ROM latch and the PPI do not answer
# Values of `interrupt_request`. The second is still to be taken, but leaves the counter alone.
REQUESTED, ACKNOWLEDGED = 1, 2

MODE_DELAY = 7  # from the start of the horizontal sync
INTERRUPT_LINES = 52
INTERRUPT_DELAY = 2  # lines from the start of the vertical sync
MIN_INTERRUPT_LINES = 32  # the vertical sync raises no interrupt sooner after the last

BLOCK_CHARACTERS = 0x400
EVERY_BYTE = np.uint64(0x0101010101010101)
# The 256-entry table pays for itself only if the pens then stay as they are for a while.
TABLE_AFTER_CHARACTERS = 256


def _half_tables() -> tuple[np.ndarray, np.ndarray]:
    """In every mode, half a byte's width shows one of at most 16 patterns of four pens.

    Gives the patterns [mode, pattern, 4], and each byte's two patterns [mode, byte, 2].
    """
    patterns = np.zeros((4, 16, 4), np.uint8)
    halves = np.zeros((4, 256, 2), np.uint8)
    for mode in range(4):
        pens = unpack_pixels(np.arange(256)[:, None], mode)
        dots = pens.repeat(8 // pens.shape[1], axis=1)
        found, index = np.unique(dots.view(np.uint32), return_inverse=True)
        patterns[mode, : len(found)] = found.view(np.uint8).reshape(-1, 4)
        halves[mode] = index.reshape(256, 2)
    return patterns, halves


PATTERNS, HALVES = _half_tables()


@inlined
def out(s: State, port: int, value: int) -> None:
    if port & PORT_MASK != PORT:
        return
    function = value >> 6
    if function == SELECT_PEN:
        s.selected_pen = BORDER if value & BORDER else value & 15
    elif function == SET_COLOUR:
        s.pens[s.selected_pen] = value & 31
        if s.selected_pen != BORDER:
            s.steady_characters = 0
    elif function == CONFIGURE:
        s.next_mode = value & 3
        s.lower_rom_enabled = not value & LOWER_ROM_OFF
        s.upper_rom_enabled = not value & UPPER_ROM_OFF
        if value & RESET_INTERRUPT:
            s.interrupt_lines = s.interrupt_request = 0


@inlined
def acknowledge(s: State) -> None:
    """Clearing the counter's top bit keeps the next interrupt at least 20 lines away."""
    if s.interrupt_request == REQUESTED:
        s.interrupt_lines &= MIN_INTERRUPT_LINES - 1
    s.interrupt_request = 0


@inlined
def is_palette_write(port: int, value: int) -> bool:
    """Whether an OUT does no more than choose a pen or set its colour."""
    return port & (PORT_MASK | _OTHER_CHIPS) == PORT | _OTHER_CHIPS and value >> 6 <= SET_COLOUR


@inlined
def start_h_sync(s: State) -> None:
    s.mode_delay = MODE_DELAY + 1


@inlined
def start_v_sync(s: State) -> None:
    s.interrupt_delay = INTERRUPT_DELAY


@inlined
def span_to_event(s: State, span: int) -> int:
    """Adopt the requested mode if that is due now; else end `span` when it is due."""
    if s.mode_delay == 1 and s.mode != s.next_mode:
        s.mode = s.next_mode
        s.steady_characters = 0
    if s.mode_delay > 1 and s.mode != s.next_mode:
        span = min(span, s.mode_delay - 1)
    return span


@inlined
def advance(s: State, span: int) -> None:
    s.mode_delay = max(s.mode_delay - span, 0)


@inlined
def end_h_sync(s: State) -> None:
    """Count a line towards the next interrupt."""
    s.interrupt_lines += 1
    resynchronise = s.interrupt_delay == 1
    s.interrupt_delay = max(s.interrupt_delay - 1, 0)
    if s.interrupt_lines == INTERRUPT_LINES or resynchronise:
        if s.interrupt_lines >= MIN_INTERRUPT_LINES:
            s.interrupts += 1
            s.interrupt_request = REQUESTED
        s.interrupt_lines = 0


@inlined
def fill(canvas: np.ndarray, at: int, characters: int, colour: int) -> None:
    """A canvas element is eight pixels, so a character is two."""
    pixels = np.uint64(colour) * EVERY_BYTE
    for i in range(2 * characters):
        canvas[np.uint64(at + i)] = pixels


@kernel
def _colour_halves(s: State) -> None:
    for pattern in range(16):
        pixels = 0
        for dot in range(4):
            pixels |= s.pens[PATTERNS[np.uint64(s.mode), pattern, dot]] << 8 * dot
        s.half_pixels[pattern] = pixels


@inlined
def _pixels(s: State, mode: np.uint64, byte: int) -> np.uint64:
    left, right = s.half_pixels[HALVES[mode, byte, 0]], s.half_pixels[HALVES[mode, byte, 1]]
    return np.uint64(left) | np.uint64(right) << np.uint64(32)


@kernel
def draw(s: State, ram: np.ndarray, canvas: np.ndarray, at: int, address: int, count: int) -> None:
    """Fetch and colour `count` characters from the CRTC's `address`."""
    mode = np.uint64(s.mode)
    if s.steady_characters == 0:
        _colour_halves(s)
    if s.steady_characters < TABLE_AFTER_CHARACTERS <= s.steady_characters + count:
        for byte in range(256):
            s.byte_pixels[byte] = _pixels(s, mode, byte)
    s.steady_characters += count
    while count:
        offset = address & BLOCK_CHARACTERS - 1
        run = min(count, BLOCK_CHARACTERS - offset)
        source = (address & 0x3000) << 2 | (s.scanline & 7) << 11 | offset << 1
        if s.steady_characters >= TABLE_AFTER_CHARACTERS:
            for i in range(run):
                to, first = np.uint64(at + 2 * i), np.uint64(source + 2 * i)
                canvas[to] = s.byte_pixels[ram[first]]
                canvas[to + np.uint64(1)] = s.byte_pixels[ram[first + np.uint64(1)]]
        else:
            for i in range(2 * run):
                canvas[np.uint64(at + i)] = _pixels(s, mode, ram[np.uint64(source + i)])
        at += 2 * run
        address += run
        count -= run
