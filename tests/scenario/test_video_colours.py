"""Videos show the scene's colours when decoded as a player decodes them."""

from fractions import Fraction

import numpy as np
import pytest

from beamcore.audio import silence
from scenarios.capture.video import encoding_video

av = pytest.importorskip("av")

COLOURS = [(0, 255, 0), (255, 0, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0), (66, 132, 198)]
# The weights of red and blue in luma, by the matrix's code in ITU-T H.273.
BT709, BT601 = (0.2126, 0.0722), (0.299, 0.114)
MATRICES = {1: BT709, 5: BT601, 6: BT601}
LIMITED_RANGE = 1


def bars(scale):
    row = np.array([COLOURS], np.uint8).repeat(240 // len(COLOURS) * scale, axis=1)
    return row.repeat(160 * scale, axis=0)


def shown(frame, x, y):
    """One pixel's RGB, by the stream's tag and the standard's formula rather than by FFmpeg."""
    luma, blue, red = (
        np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[y // step, x // step].item()
        for plane, step in zip(frame.planes, (1, 2, 2), strict=True)
    )
    luma, blue, red = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    red_weight, blue_weight = MATRICES[frame.colorspace]
    r, b = luma + 2 * (1 - red_weight) * red, luma + 2 * (1 - blue_weight) * blue
    g = (luma - red_weight * r - blue_weight * b) / (1 - red_weight - blue_weight)
    return np.clip([r, g, b], 0, 1) * 255


@pytest.mark.parametrize("scale", [1, 4])
@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_player_shows_the_colours_that_were_captured(tmp_path, suffix, scale):
    path = tmp_path / f"bars{suffix}"
    with path.open("wb") as file, encoding_video(file, suffix, Fraction(1, 60)) as add:
        add(bars(scale), silence(800))
        add(bars(scale), silence(800))
    with av.open(str(path)) as video:
        frames = list(video.decode(video=0))
    assert len(frames) == 2
    for frame in frames:
        assert frame.colorspace in MATRICES, "with no tag, a player guesses from the size"
        assert frame.color_range == LIMITED_RANGE
        for number, colour in enumerate(COLOURS):
            pixel = shown(frame, (40 * number + 20) * scale, 80 * scale)
            assert pixel == pytest.approx(colour, abs=4)
