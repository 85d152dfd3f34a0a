"""Fitting art to the colours that a machine has. In every palette here, slot 0 is transparent.

Distances are measured in Björn Ottosson's Oklab, rounded to whole numbers so that sums of
products are exact and ties fall the same way on every computer.
"""

from collections.abc import Callable

import numpy as np

from scenarios.assets.pictures import pack, slot_type, unpack

Gamut = Callable[[np.ndarray], np.ndarray]

_TO_CONES = np.array(
    [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
)
_TO_OKLAB = np.array(
    [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]]
)
_FLARE = 0.01  # no screen is perfectly black; without it, near-blacks would take up many pens
_SCALE = (2000, 3000, 3000)  # a wrong hue shows more in flat art than a wrong lightness
_MAX_MEDOID_CANDIDATES = 96  # up to this many, pens are picked from the art's own colours
_MAX_UNPOOLED = 4096  # past this many colours, near ones are pooled first
_ROUNDS = 8
_BATCH = 4096
_GRAIN = 0.25  # how much the contrast within a dither pattern counts against it
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint8)


def reduce_colours(
    pixels: np.ndarray, palette: np.ndarray, count: int, *, dither: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Pixels (..., h, w) and a palette of at most `count` opaque colours.

    Art that fits keeps its colours, and its slots too if none in use is above `count`.
    """
    uses = count_uses(pixels, palette)
    used = np.flatnonzero(uses)
    if used.max(initial=0) <= count:
        return pixels, palette[: count + 1]
    if len(used) <= count:
        slots = np.zeros(len(palette), slot_type(count + 1))
        slots[used] = np.arange(1, len(used) + 1)
        return slots[pixels], palette[np.append(0, used)]
    chosen = choose_colours(palette[used], uses[used], count)
    target = np.vstack([np.zeros((1, 3), np.uint8), chosen])
    exact = np.isin(pack(palette[used]), pack(chosen)).all()
    return remap(pixels, palette, target, dither=dither and not exact), target


def count_uses(pixels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """How many opaque pixels each slot has."""
    uses = np.bincount(pixels.ravel(), minlength=len(palette))
    uses[0] = 0
    return uses


def remap(
    pixels: np.ndarray, palette: np.ndarray, target_palette: np.ndarray, *, dither: bool = False
) -> np.ndarray:
    """Pixels as slots of the nearest colours of `target_palette`, whose slot 0 is transparent.

    Dithering is ordered, so it neither crawls in an animation nor breaks up repeated tiles.
    """
    points, pens = _oklab(palette), _oklab(target_palette[1:])
    kind = slot_type(len(target_palette))
    if not len(pens):
        return np.zeros(pixels.shape, kind)
    nearest = _nearest(points, pens)
    slots = np.append(0, nearest[1:] + 1).astype(kind)
    if not dither:
        return slots[pixels]
    partner, share = _mixes(points, pens, nearest)
    share[0] = 0
    height, width = pixels.shape[-2:]
    pattern = _BAYER[np.arange(height)[:, None] % 4, np.arange(width) % 4]
    return np.where(pattern < share[pixels], (partner + 1).astype(kind)[pixels], slots[pixels])


def nearest_colour(colour: tuple[int, int, int], among: np.ndarray) -> np.ndarray:
    return among[_distances(_oklab(np.array([colour])), _oklab(among)).argmin()]


def choose_colours(
    colours: np.ndarray, weights: np.ndarray, count: int, gamut: Gamut | None = None
) -> np.ndarray:
    """At most `count` colours of `gamut`, sorted, for `colours` that cover `weights` pixels.

    The result has no transparent slot.
    """
    weights = np.asarray(weights, float)
    keys, inverse = np.unique(pack(colours)[weights > 0], return_inverse=True)
    colours, weights = unpack(keys), np.bincount(inverse, weights[weights > 0])
    candidates = _distinct(_snap(colours, gamut))
    if len(candidates) <= count:
        return candidates
    if len(colours) > _MAX_UNPOOLED:
        groups = np.unique(pack(colours >> 3), return_inverse=True)[1]
        colours, weights = _means(colours, weights, groups), np.bincount(groups, weights)
    # A few pixels of an eye or a highlight matter more than their number says.
    weights = np.ceil(np.sqrt(weights / weights.max()) * 1024)
    points = _oklab(colours)
    if len(candidates) <= _MAX_MEDOID_CANDIDATES:
        return candidates[_medoids(_distances(points, _oklab(candidates)), weights, count)]
    groups = _split(points, weights, count)
    for _ in range(_ROUNDS):
        chosen = _distinct(_snap(_means(colours, weights, groups), gamut))
        chosen = _fill(chosen, _snap(colours, gamut), weights, count)
        groups = _nearest(points, _oklab(chosen))
    return _distinct(chosen)


def _snap(colours: np.ndarray, gamut: Gamut | None) -> np.ndarray:
    return np.asarray(gamut(colours) if gamut and len(colours) else colours, np.uint8)


def _distinct(colours: np.ndarray) -> np.ndarray:
    return unpack(np.unique(pack(colours)))


def _oklab(colours: np.ndarray) -> np.ndarray:
    level = np.asarray(colours) / 255
    light = np.where(level <= 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
    return np.rint(np.cbrt(light @ _TO_CONES.T + _FLARE) @ _TO_OKLAB.T * _SCALE)


def _distances(points: np.ndarray, pens: np.ndarray) -> np.ndarray:
    """The squared distance from each point (rows) to each pen (columns)."""
    return points @ (-2 * pens.T) + (pens**2).sum(axis=1) + (points**2).sum(axis=1)[:, None]


def _nearest(points: np.ndarray, pens: np.ndarray) -> np.ndarray:
    batches = np.split(points, range(_BATCH, len(points), _BATCH))
    return np.concatenate([_distances(batch, pens).argmin(axis=1) for batch in batches])


def _means(colours: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> np.ndarray:
    totals = np.bincount(groups, weights)
    sums = np.column_stack([np.bincount(groups, weights * channel) for channel in colours.T])
    return np.rint(sums[totals > 0] / totals[totals > 0, None]).astype(np.uint8)


def _medoids(distances: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """K-medoids: greedily pick `count` candidates, then swap while that lowers the error."""

    def best_beside(others: list[int]) -> int:
        reached = distances[:, others].min(axis=1, initial=distances.max())
        errors = weights @ np.minimum(distances, reached[:, None])
        errors[others] = np.inf
        return int(errors.argmin())

    chosen: list[int] = []
    for _ in range(count):
        chosen.append(best_beside(chosen))
    for _ in range(_ROUNDS):
        before = sorted(chosen)
        for _ in range(count):
            chosen = [*chosen[1:], best_beside(chosen[1:])]
        if sorted(chosen) == before:
            break
    return sorted(chosen)


def _split(points: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """A group for each point, by halving the group with the most error along its longest axis."""

    def measure(members: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        offsets = points[members] - np.rint(np.average(points[members], 0, weights[members]))
        spread = weights[members] @ offsets**2
        upper = offsets[:, spread.argmax()] > 0
        return spread.sum() * (upper.any() and not upper.all()), members[upper], members[~upper]

    parts = [measure(np.arange(len(points)))]
    while len(parts) < count:
        parts.sort(key=lambda part: part[0])
        if not parts[-1][0]:
            break
        parts[-1:] = map(measure, parts[-1][1:])
    groups = np.zeros(len(points), np.intp)
    for number, (_, upper, lower) in enumerate(parts):
        groups[upper] = groups[lower] = number
    return groups


def _fill(chosen: np.ndarray, colours: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """Snapping can merge pens. Give the freed ones to the colours with the most error."""
    if len(chosen) >= count:
        return chosen
    points, pens = _oklab(colours), _oklab(chosen)
    errors = ((points - pens[_nearest(points, pens)]) ** 2).sum(axis=1)
    while len(chosen) < count and errors.any():
        worst = (errors * weights).argmax()
        chosen = np.vstack([chosen, colours[worst]])
        errors = np.minimum(errors, ((points - points[worst]) ** 2).sum(axis=1))
    return chosen


def _mixes(
    points: np.ndarray, pens: np.ndarray, nearest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the pen to mix with its nearest one, and in how many of 16 pixels."""
    partner, share = np.zeros(len(points), np.intp), np.zeros(len(points), np.uint8)
    apart = _distances(pens, pens)
    for start in range(0, len(points), _BATCH):
        batch = slice(start, start + _BATCH)
        base, gap = pens[nearest[batch]], apart[nearest[batch]]
        miss = points[batch] - base
        along = miss @ pens.T - (miss * base).sum(axis=1)[:, None]
        part = np.rint(np.clip(along / np.maximum(gap, 1), 0, 0.5) * 16) / 16
        error = part * (part * gap - 2 * along + _GRAIN * (1 - part) * gap)
        best = error.argmin(axis=1)
        partner[batch], share[batch] = best, part[np.arange(len(best)), best] * 16
    return partner, share
