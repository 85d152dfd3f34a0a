"""Gives tile objects depths by which they overlap as they do in Tiled.

Objects are sorted with the actors by where they stand, but Tiled draws them by layer, and then by y
or by index. So an object that is drawn over another, like a cup on a table, stands no further back.
"""

import numpy as np

from scenarios.maps.objects import Standing

# Past this many boxes that meet an object's with no pixel in common, the next counts as an overlap.
# The picture is the same, and a pile of objects stays quick.
_MAX_COMPARISONS = 8


def stacked(looks: list[Standing]) -> list[Standing]:
    """The looks, given in Tiled's order of drawing, with that `rank` and their final depth."""
    left, top, width, height = np.array([look.rect for look in looks], float).reshape(-1, 4).T
    right, bottom = left + width, top + height
    depths = np.array([look.depth for look in looks], float)
    in_front = depths == np.maximum.accumulate(depths)  # of all before it, as is usual
    for n in np.flatnonzero(~in_front).tolist():
        meets = (left[:n] < right[n]) & (right[:n] > left[n])
        meets &= (top[:n] < bottom[n]) & (bottom[:n] > top[n])
        rivals = np.where(meets & (depths[:n] > depths[n]), depths[:n], -np.inf)
        for tried in range(np.count_nonzero(rivals > -np.inf)):
            nearest = int(rivals.argmax())
            if tried == _MAX_COMPARISONS or _overlap(looks[n], looks[nearest]):
                depths[n] = depths[nearest]
                break
            rivals[nearest] = -np.inf
    return [look._replace(depth=int(depths[n]), rank=n) for n, look in enumerate(looks)]


def _overlap(one: Standing, other: Standing) -> bool:
    """Whether both draw some pixel."""
    left, top = max(one.left, other.left), max(one.top, other.top)
    a, b = (look.pixels[top - look.top :, left - look.left :] for look in (one, other))
    height, width = map(min, a.shape, b.shape)
    return bool(np.logical_and(a[:height, :width], b[:height, :width]).any())
