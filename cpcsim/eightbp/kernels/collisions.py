"""Finding what a sprite touches: other sprites, or the layout."""

import numpy as np

from beamcore.jit import inlined, kernel
from cpcsim.eightbp.kernels import costs
from cpcsim.eightbp.kernels.memory import byte, image_of, picture, signed_word
from cpcsim.eightbp.kernels.state import State
from cpcsim.hardware import SCREEN_COLUMNS, SCREEN_LINES
from cpcsim.layout import (
    COLLIDER,
    HITTABLE,
    LAYOUT,
    LAYOUT_COLUMNS,
    SPRITE_BYTES,
    SPRITE_TABLE,
    SPRITES,
    X,
    Y,
)

NO_SPRITE, NOT_SCANNED = SPRITES, -1
CELL_WIDTH, CELL_HEIGHT = 4, 8

Box = tuple[int, int, int, int]  # top, left, bottom, right


@kernel
def _box(s: State, ram: np.ndarray, entry: int) -> Box:
    """A sprite's first and last lines and bytes."""
    y, x = signed_word(ram, entry + Y), signed_word(ram, entry + X)
    image, _ = picture(s, ram, image_of(s, ram, entry))
    return y, x, y + byte(ram, image + 1) - 1, x + byte(ram, image) - 1


@inlined
def _hitbox(s: State, ram: np.ndarray, entry: int) -> Box:
    """A sprite's box less the margins, with its bottom and right just outside."""
    top, left, bottom, right = _box(s, ram, entry)
    top, left = top + s.margins[0], left + s.margins[1]
    if s.compares_unsigned:
        top, left, bottom, right = top & 0xFFFF, left & 0xFFFF, bottom & 0xFFFF, right & 0xFFFF
    return top, left, bottom + s.counts_touching, right + s.counts_touching


@kernel
def scan(s: State, ram: np.ndarray, entry: int) -> int:
    """The highest sprite in the range that can be hit and that this one overlaps."""
    top, left, bottom, right = _hitbox(s, ram, entry)
    hit, last, tested = NO_SPRITE, s.lowest_target, 0
    for sprite in range(min(s.highest_target, SPRITES - 1), s.lowest_target - 1, -1):
        target = SPRITE_TABLE + SPRITE_BYTES * sprite
        if s.fault or not byte(ram, target) & HITTABLE:
            continue
        tested += 1
        box = s.hitboxes[sprite]
        if not s.hitboxes_known >> sprite & 1:
            s.hitboxes_known |= 1 << sprite
            box[0], box[1], box[2], box[3] = _hitbox(s, ram, target)
        if top < box[2] and box[0] < bottom and left < box[3] and box[1] < right:
            hit = last = sprite
            break
    visited = max(s.highest_target - last + 1, 0)
    s.elapsed += costs.SCAN + costs.SCAN_SPRITE * visited + costs.SCAN_HITTABLE * tested
    return hit


@inlined
def find_collider(s: State, ram: np.ndarray, below: int) -> tuple[int, int]:
    """The highest collider that hits a sprite, and the result of the last scan."""
    collider, hit, visited = NO_SPRITE, NOT_SCANNED, below
    for sprite in range(below - 1, -1, -1):
        entry = SPRITE_TABLE + SPRITE_BYTES * sprite
        if byte(ram, entry) & COLLIDER:
            hit = scan(s, ram, entry)
            if hit != NO_SPRITE or s.fault:
                collider, visited = sprite, below - sprite
                break
    s.elapsed += costs.COLSPALL_SPRITE * visited
    return collider, hit


@inlined
def _cell(position: int, screen: int, cell: int) -> int:
    return min(max(position, 0), screen - 1) // cell


@inlined
def touches_layout(s: State, ram: np.ndarray, entry: int, threshold: int) -> int:
    """1 if a sprite lies on a cell whose code is above the threshold, and else 0."""
    top, left, bottom, right = _box(s, ram, entry)
    top, bottom = _cell(top, SCREEN_LINES, CELL_HEIGHT), _cell(bottom, SCREEN_LINES, CELL_HEIGHT)
    left, right = _cell(left, SCREEN_COLUMNS, CELL_WIDTH), _cell(right, SCREEN_COLUMNS, CELL_WIDTH)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            s.elapsed += costs.COLAY_CELL
            if byte(ram, LAYOUT + row * LAYOUT_COLUMNS + column) > threshold:
                return 1
    return 0
