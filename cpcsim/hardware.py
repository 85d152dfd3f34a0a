"""The CPC's fixed numbers: ports, the picture's size, and how pixels sit in a byte."""

import numpy as np

RAM_BYTES = 0x10000
SCREEN = 0xC000
SCREEN_COLUMNS, SCREEN_LINES = 80, 200  # of the standard screen, in bytes and lines
BLOCK_BYTES = 0x800  # the screen is eight blocks, one for each line of a character row

CYCLES_PER_SECOND = 1_000_000
LINE_CYCLES = 64
FRAME_CYCLES = 312 * LINE_CYCLES
FRAME_HEIGHT, FRAME_WIDTH = 272, 768

# The last column of a row of `Machine.schedule`.
OUT, RAM, PSG = range(3)  # PSG writes straight to a sound register

GATE_ARRAY, CRTC_SELECT, CRTC_WRITE = 0x7F00, 0xBC00, 0xBD00
# Values for the Gate Array's port: a pen's number or BORDER, SET_COLOUR + c, SET_MODE + m.
BORDER, SET_COLOUR, SET_MODE = 16, 0x40, 0x8C

#: For each mode, each pixel from the left: the byte's bits that make its pen, lowest first.
PIXEL_BITS = (
    ((7, 3, 5, 1), (6, 2, 4, 0)),
    ((7, 3), (6, 2), (5, 1), (4, 0)),
    ((7,), (6,), (5,), (4,), (3,), (2,), (1,), (0,)),
    ((7, 3), (6, 2)),  # the undocumented mode 3: mode 0's pixels with mode 1's pens
)
PENS = (16, 4, 2)  # by mode
# For each mode and pen, the byte with that pen in its first pixel. Later pixels are it, shifted.
_FIRST_PIXELS = np.array(
    [
        [sum((pen >> place & 1) << bit for place, bit in enumerate(bits[0])) for pen in range(16)]
        for bits in PIXEL_BITS
    ],
    np.uint8,
)


def signed(word: int) -> int:
    """The low 16 bits, as a signed number."""
    return ((word + 0x8000) & 0xFFFF) - 0x8000


def unpack_pixels(data: np.ndarray, mode: int) -> np.ndarray:
    """The pens of screen bytes. The last axis grows by the mode's pixels per byte."""
    pixels = [
        sum((data >> bit & 1) << place for place, bit in enumerate(bits))
        for bits in PIXEL_BITS[mode]
    ]
    return np.stack(pixels, axis=-1).reshape(*data.shape[:-1], -1).astype(np.uint8)


def pack_pixels(pens: np.ndarray, mode: int) -> np.ndarray:
    """The screen bytes of pens, whose last axis must fill whole bytes."""
    per_byte = len(PIXEL_BITS[mode])
    as_first = _FIRST_PIXELS[mode].take(pens & 15)
    data = as_first[..., ::per_byte].copy()
    for pixel in range(1, per_byte):
        data |= as_first[..., pixel::per_byte] >> pixel
    return data
