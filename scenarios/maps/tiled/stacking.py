"""Gives tile objects depths by which they overlap as they do in Tiled.

Objects are sorted with the actors by where they stand, but Tiled draws them by layer, and then by y
or by index. So an object that is drawn over another, like a cup on a table, stands no further back.
"""

import numpy as np

from scenarios.maps.objects import Standing

# Past this many boxes that meet an object's with no pixel in common, the next counts as an overlap.
# The picture is the same, and a pile of objects stays quick.
_MAX_COMPARISONS = 8


def stacked(sprites: list[Standing]) -> list[Standing]:
    """Set the `rank` and final depth of sprites that are given in Tiled's drawing order."""
    left, top, width, height = np.array([sprite.rect for sprite in sprites], float).reshape(-1, 4).T
    right, bottom = left + width, top + height
    depths = np.array([sprite.depth for sprite in sprites], float)
    in_front = depths == np.maximum.accumulate(depths)  # in front of all earlier ones
    for n in np.flatnonzero(~in_front).tolist():
        meets = (left[:n] < right[n]) & (right[:n] > left[n])
        meets &= (top[:n] < bottom[n]) & (bottom[:n] > top[n])
        blockers = np.where(meets & (depths[:n] > depths[n]), depths[:n], -np.inf)
        for tried in range(np.count_nonzero(blockers > -np.inf)):
            nearest = int(blockers.argmax())
            if tried == _MAX_COMPARISONS or _overlap(sprites[n], sprites[nearest]):
                depths[n] = depths[nearest]
                break
            blockers[nearest] = -np.inf
    return [sprite._replace(depth=int(depths[n]), rank=n) for n, sprite in enumerate(sprites)]


def _overlap(one: Standing, other: Standing) -> bool:
    """Whether both draw some pixel."""
    left, top = max(one.left, other.left), max(one.top, other.top)
    a, b = (sprite.pixels[top - sprite.top :, left - sprite.left :] for sprite in (one, other))
    height, width = map(min, a.shape, b.shape)
    return bool(np.logical_and(a[:height, :width], b[:height, :width]).any())
