"""The Gate Array's drawing: screen bytes into dots, eight characters at a time.

A dot is a pixel of mode 2. A canvas element holds eight, so a screen byte is one element and a
character is two. `hardware.PIXEL_BITS` says which bits of a byte make each pen.
"""

from typing import Any

import numpy as np

from beamcore.jit import inlined, kernel
from beamcore.jit.simd import load, ramp, recast, repeat, splat, store, where
from cpcsim.hardware import PIXEL_BITS, RAM_BYTES
from cpcsim.video.state import State

BLOCK_CHARACTERS = 0x400
_GROUP_BYTES = 16
_GROUP_CHARACTERS = _GROUP_BYTES // 2
# The bits of the first pixel's pen, lowest first. Each later pixel's are one place to the right.
_BIT_0, _BIT_1, _BIT_2, _BIT_3 = (1 << bit for bit in PIXEL_BITS[0][0])


@inlined
def fill(canvas: np.ndarray, at: int, characters: int, colour: int) -> None:
    end = at + 2 * characters
    while at + 8 <= end:
        store(canvas, at, recast(splat(colour, np.uint8, 64), np.uint64))
        at += 8
    while at < end:
        store(canvas, at, recast(splat(colour, np.uint8, 16), np.uint64))
        at += 2


@inlined
def _either(bit: Any, choices: Any) -> Any:
    """In each lane, the second choice if `bit` is set. A choice is a vector or a number."""
    return where(bit != 0, bit & 0 | choices[1], choices[0])


@inlined
def _one_of_four(low: Any, high: Any, choices: Any) -> Any:
    return _either(high, (_either(low, choices[:2]), _either(low, choices[2:])))


@inlined
def _four_pens(s: State, first: int) -> Any:
    return s.pens[first], s.pens[first + 1], s.pens[first + 2], s.pens[first + 3]


@inlined
def _dots(data: Any, mode: int, pens: Any) -> Any:
    """The colours of a group's dots. `pens` are in fours."""
    if mode == 2:
        pixel = ramp(np.uint8, 128) & 7
        return _either(repeat(data, 8) & _BIT_0 >> pixel, pens[0])
    if mode == 1:
        bits, pixel = repeat(data, 4), ramp(np.uint8, 64) & 3
        return repeat(_one_of_four(bits & _BIT_0 >> pixel, bits & _BIT_1 >> pixel, pens[0]), 2)
    return repeat(_wide_pixels(data, mode, pens), 4)


@inlined
def _wide_pixels(data: Any, mode: int, pens: Any) -> Any:
    """The colours of a group's pixels in mode 0, or in mode 3, which has only four pens."""
    bits, pixel = repeat(data, 2), ramp(np.uint8, 32) & 1
    low, high = bits & _BIT_0 >> pixel, bits & _BIT_1 >> pixel
    first = _one_of_four(low, high, pens[0])
    if mode == 3:
        return first
    fours = (
        first,
        _one_of_four(low, high, pens[1]),
        _one_of_four(low, high, pens[2]),
        _one_of_four(low, high, pens[3]),
    )
    return _one_of_four(bits & _BIT_2 >> pixel, bits & _BIT_3 >> pixel, fours)


@inlined
def ram_address(s: State, address: int) -> int:
    """Where on this scanline the character at a CRTC address is."""
    return (address & 0x3000) << 2 | (s.scanline & 7) << 11 | (address & BLOCK_CHARACTERS - 1) << 1


@kernel
def draw(s: State, ram: np.ndarray, canvas: np.ndarray, at: int, address: int, count: int) -> None:
    """Fetch and colour `count` characters from the CRTC's `address`."""
    mode = s.mode
    pens = _four_pens(s, 0), _four_pens(s, 4), _four_pens(s, 8), _four_pens(s, 12)
    while count:
        source = ram_address(s, address)
        run = min(count, BLOCK_CHARACTERS - (address & BLOCK_CHARACTERS - 1))
        address += run
        count -= run
        while run > 0:
            first = min(source, RAM_BYTES - _GROUP_BYTES)
            dots = recast(_dots(load(ram, first, _GROUP_BYTES), mode, pens), np.uint64)
            if run >= _GROUP_CHARACTERS:
                store(canvas, at, dots)
                at += _GROUP_BYTES
            else:
                store(s.spare_dots, 0, dots)
                for byte in range(source - first, source - first + 2 * run, 2):
                    store(canvas, at, load(s.spare_dots, byte, 2))
                    at += 2
            source += _GROUP_BYTES
            run -= _GROUP_CHARACTERS
