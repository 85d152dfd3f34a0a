"""Guessing how a picture is cut into images. Pixels are palette slots, and 0 is transparent."""

import itertools

import numpy as np

from scenarios.assets.cutting import Cut

SMALLEST_SIDE = 8
TILE_SIDE = 8  # artists mostly draw in multiples of it
WIDEST_GAP = 8
MAX_RULE_SHARE = 0.1  # a colour that covers more of the images is their paper, and not a rule
NEARBY_SHIFT = 2  # a period is compared with the shifts this many pixels shorter and longer
MAX_DIFFERENCE_RATIO = 0.8  # a period must differ less than this share of what those shifts differ


def has_plain_border(images: np.ndarray) -> bool:
    """Whether most of the edges of (n, h, w) images have the colour of the first corner."""
    edges = np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    return bool((edges == images[0, 0, 0]).mean() > 0.5)


def guess_cut(slots: np.ndarray) -> Cut:
    """The cut into most images. Of equals, the one in whole tiles, then with the least gaps."""
    height, width = slots.shape
    size = _image_height(slots.T), _image_height(slots)
    plain = Cut(size, (width // size[0], height // size[1]))

    def merit(cut: Cut) -> tuple[int, ...]:
        in_tiles = sum(side % TILE_SIDE == 0 for side in cut.size)
        return cut.grid[0] * cut.grid[1], in_tiles, -cut.margin - cut.spacing

    # Two shapes with a gap between them are no sign of a grid, unless they fill whole tiles.
    spaced = [cut for cut in _cuts_along(slots, 0) if merit(cut)[0] > 2 or merit(cut)[1] == 2]
    return _ruled_cut(slots) or max([plain, *spaced], key=merit)


def _ruled_cut(slots: np.ndarray) -> Cut | None:
    """The cut along lines of one colour, drawn right across the picture between its images."""
    colours = [line[0] for line in (*slots, *slots.T) if line[0] and (line == line[0]).all()]
    if not colours:
        return None
    colour = int(np.bincount(colours).argmax())
    between = slots[(slots != colour).any(axis=1)][:, (slots != colour).any(axis=0)]
    if not between.size or (between == colour).mean() > MAX_RULE_SHARE:
        return None
    cuts = _cuts_along(slots, colour)
    return next((cut for cut in cuts if cut.images(slots[None]).size == between.size), None)


def _cuts_along(slots: np.ndarray, colour: int) -> list[Cut]:
    """Every cut into several images whose margin and spacing hold only this colour."""
    drawn = [(slots != colour).any(axis=axis) for axis in (0, 1)]
    cuts = []
    for margin, spacing in itertools.product(range(WIDEST_GAP + 1), range(1, WIDEST_GAP + 1)):
        across, down = (_fit_between_gaps(lines, margin, spacing) for lines in drawn)
        if across and down and across[1] * down[1] > 1:
            cuts.append(Cut((across[0], down[0]), (across[1], down[1]), margin, spacing))
    return cuts


def _fit_between_gaps(drawn: np.ndarray, margin: int, spacing: int) -> tuple[int, int] | None:
    """The side and the count of the most images that hold all the drawn lines, and some each."""
    length = len(drawn) - 2 * margin + spacing
    if drawn[:margin].any() or drawn[len(drawn) - margin :].any():
        return None
    for pitch in _divisors(length):
        if (side := pitch - spacing) >= SMALLEST_SIDE:
            cells = np.pad(drawn[margin : len(drawn) - margin], (0, spacing)).reshape(-1, pitch)
            if cells.any(axis=1).all() and not cells[:, side:].any():
                return side, len(cells)
    return None


def _divisors(length: int) -> list[int]:
    return [part for part in range(1, length + 1) if length % part == 0]


def _image_height(slots: np.ndarray) -> int:
    """The smallest image height at which gaps separate rows, or colours or outlines repeat."""
    sides = [side for side in _divisors(len(slots))[:-1] if side >= SMALLEST_SIDE]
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
