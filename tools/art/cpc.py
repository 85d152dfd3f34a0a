"""Turning art into the CPC's colours and its wide pixels, by choices made for each colour."""

from collections.abc import Mapping, Sequence

import numpy as np

from cpcsim.colours import FIRMWARE_RGB
from tools.art.pixels import CLEAR, Picture, Ramp

Inking = Mapping[int, Sequence[int]]


def ink(number: int) -> int:
    """One of the firmware's 27 colours."""
    return int.from_bytes(bytes(FIRMWARE_RGB[number].tolist()))


def inks(ramp: Ramp, choices: str) -> dict[int, Sequence[int]]:
    """What a ramp's colours become: "0 0+1 1" is ink 0, a chequer of 0 and 1, and ink 1."""
    return {
        colour: [ink(int(number)) for number in choice.split("+")]
        for colour, choice in zip(ramp, choices.split(), strict=True)
    }


def inked(picture: Picture, inking: Inking) -> Picture:
    result, chequer = picture.copy(), np.indices(picture.shape).sum(axis=0)
    for colour in np.setdiff1d(picture, [CLEAR]).tolist():
        where = picture == colour
        result[where] = np.take(inking[colour], chequer[where], mode="wrap")
    return result


def narrowed(picture: Picture) -> Picture:
    """Half as wide, for mode 0. A pair of pixels is clear only if both are."""
    left, right = picture[:, ::2], picture[:, 1::2]
    return np.where(left == CLEAR, right, left)
