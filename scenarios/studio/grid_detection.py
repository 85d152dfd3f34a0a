"""Guessing how a picture is cut into images. Pixels are palette slots, and 0 is transparent."""

import numpy as np

SMALLEST_SIDE = 8
ASIDE = 2  # pixels off a repeat, at which it must no longer match
CLEARLY = 0.8  # the most that a repeat may differ, against that


def divisors(length: int) -> list[int]:
    return [part for part in range(1, length + 1) if length % part == 0]


def on_paper(slots: np.ndarray) -> bool:
    """Whether most of the picture's edge has the colour of its corner."""
    edge = np.concatenate([slots[0], slots[-1], slots[:, 0], slots[:, -1]])
    return bool((edge == slots[0, 0]).mean() > 0.5)


def image_size(slots: np.ndarray) -> tuple[int, int]:
    return _height(slots.T), _height(slots)


def _height(slots: np.ndarray) -> int:
    """The least at which gaps part the rows, or their colours or outlines repeat."""
    sides = [side for side in divisors(len(slots))[:-1] if side >= SMALLEST_SIDE]
    drawn = slots > 0
    fitting = (n for n in sides if _parts(slots, n) or _repeats(slots, n) or _repeats(drawn, n))
    return next(fitting, len(slots))


def _repeats(slots: np.ndarray, side: int) -> bool:
    def difference(by: int) -> float:
        return float((slots[by:] != slots[:-by]).mean())

    return difference(side) < CLEARLY * min(difference(side - ASIDE), difference(side + ASIDE))


def _parts(slots: np.ndarray, side: int) -> bool:
    """Whether cuts at this spacing pass through no drawing, and leave no row of images empty."""
    drawn = slots.max(axis=1) > 0
    cuts = drawn[side - 1 : -1 : side] & drawn[side::side]
    return not cuts.any() and bool(drawn.reshape(-1, side).any(axis=1).all())
