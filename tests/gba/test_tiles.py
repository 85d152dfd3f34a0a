import numpy as np
import pytest

import gbasim
from gbasim import registers as reg
from gbasim.tiles import deduplicate


def test_colours_go_to_rgb_and_back():
    assert gbasim.to_rgb([0x001F, 0x4200]).tolist() == [[255, 0, 0], [0, 132, 132]]
    assert np.array_equal(gbasim.to_colours(gbasim.to_rgb(range(1 << 15))), range(1 << 15))


def test_the_left_pixel_is_the_low_nibble_and_tiles_go_across():
    pixels = np.zeros((8, 16), int)
    pixels[0, :2], pixels[1, 8] = (1, 2), 3
    assert gbasim.to_tiles(pixels) == b"\x21" + bytes(35) + b"\3" + bytes(27)


@pytest.mark.parametrize("pixels", [np.zeros((8, 9), int), np.full((8, 8), 16)])
def test_a_picture_that_is_no_tiles_is_refused(pixels):
    with pytest.raises(ValueError, match=r"whole tiles|outside a palette"):
        gbasim.to_tiles(pixels)


def test_mirrored_tiles_are_shared_only_with_flips():
    tile = np.arange(64).reshape(8, 8)
    pixels = np.hstack([tile, tile[:, ::-1], tile[::-1, ::-1], tile])
    distinct, numbers, flips = deduplicate(pixels, flips=True)
    assert (len(distinct), numbers.tolist()) == (1, [[0, 0, 0, 0]])
    assert flips.tolist() == [[0, reg.MAP_HFLIP, reg.MAP_HFLIP | reg.MAP_VFLIP, 0]]
    assert deduplicate(pixels, flips=False)[1].tolist() == [[0, 1, 2, 0]]
