"""Guessing how a picture is cut into images. Pixels are palette slots, and 0 is transparent."""

import numpy as np

SMALLEST_SIDE = 8
NEARBY_SHIFT = 2  # a period is compared with the shifts this many pixels shorter and longer
MAX_DIFFERENCE_RATIO = 0.8  # a period must differ less than this share of what those shifts differ


def divisors(length: int) -> list[int]:
    return [part for part in range(1, length + 1) if length % part == 0]


def has_plain_border(slots: np.ndarray) -> bool:
    """Whether most of the picture's edge has the colour of its corner."""
    edge = np.concatenate([slots[0], slots[-1], slots[:, 0], slots[:, -1]])
    return bool((edge == slots[0, 0]).mean() > 0.5)


def image_size(slots: np.ndarray) -> tuple[int, int]:
    return _image_height(slots.T), _image_height(slots)


def _image_height(slots: np.ndarray) -> int:
    """The smallest image height at which gaps separate rows, or colours or outlines repeat."""
    sides = [side for side in divisors(len(slots))[:-1] if side >= SMALLEST_SIDE]
    drawn = slots > 0
    fitting = (n for n in sides if _has_gaps(slots, n) or _repeats(slots, n) or _repeats(drawn, n))
    return next(fitting, len(slots))


def _repeats(slots: np.ndarray, side: int) -> bool:
    def difference(by: int) -> float:
        return float((slots[by:] != slots[:-by]).mean())

    nearby = min(difference(side - NEARBY_SHIFT), difference(side + NEARBY_SHIFT))
    return difference(side) < MAX_DIFFERENCE_RATIO * nearby


def _has_gaps(slots: np.ndarray, side: int) -> bool:
    """Whether cuts at this spacing pass through no drawing, and leave no row of images empty."""
    drawn = slots.max(axis=1) > 0
    cuts = drawn[side - 1 : -1 : side] & drawn[side::side]
    return not cuts.any() and bool(drawn.reshape(-1, side).any(axis=1).all())
