"""One entry for all the work on sprites, since each entry takes time to load."""

import numpy as np

from beamcore.jit import entry, inlined
from cpcsim.eightbp.kernels import animation, collisions, memory, motion, printing, routes
from cpcsim.eightbp.kernels.state import State

# Each job is named for the kernel that does it. The last five give results.
ADVANCE, ADVANCE_ALL, TICK_ALL, FOLLOW_ROUTE = range(4)
SHIFT, SHIFT_ALL, APPLY_SPEED, APPLY_SPEEDS = range(4, 8)
PRINT_SPRITE, PRINT_ALL, PRINT_LETTER, IMAGE_OF = range(8, 12)
LISTED_IMAGE, PICTURE, SCAN, FIND_COLLIDER, TOUCHES_LAYOUT = range(12, 17)


@inlined
def _act(
    s: State, ram: np.ndarray, strokes: np.ndarray, job: int, a: int, b: int, c: int, d: int
) -> None:
    if job == ADVANCE:
        animation.advance(s, ram, a)
    elif job == ADVANCE_ALL:
        animation.advance_all(s, ram)
    elif job == TICK_ALL:
        routes.tick_all(s, ram)
    elif job == FOLLOW_ROUTE:
        motion.follow_route(s, ram, a, b)
    elif job == SHIFT:
        motion.shift(ram, a, b, c)
    elif job == SHIFT_ALL:
        motion.shift_all(s, ram, a, b)
    elif job == APPLY_SPEED:
        motion.apply_speed(ram, a)
    elif job == APPLY_SPEEDS:
        if a:  # the routes come first
            routes.tick_all(s, ram)
        motion.apply_speeds(s, ram)
    elif job == PRINT_SPRITE:
        printing.print_sprite(s, ram, strokes, a, b)
    elif job == PRINT_ALL:
        printing.print_all(s, ram, strokes, a)
    elif job == PRINT_LETTER:
        printing.print_letter(s, ram, strokes, a, b, c, d)
    else:
        memory.image_of(s, ram, a)


@inlined
def _find(s: State, ram: np.ndarray, job: int, a: int, b: int) -> tuple[int, int]:
    if job == LISTED_IMAGE:
        return memory.listed_image(s, ram, a), 0
    if job == PICTURE:
        return memory.picture(s, ram, a)
    if job == SCAN:
        return collisions.scan(s, ram, a), 0
    if job == FIND_COLLIDER:
        return collisions.find_collider(s, ram, a)
    return collisions.touches_layout(s, ram, a, b), 0


@entry
def run(
    state: np.ndarray, ram: np.ndarray, strokes: np.ndarray, elapsed: float,
    job: int, a: int, b: int, c: int, d: int,
) -> tuple[float, int, tuple[int, int]]:  # fmt: skip
    """Do a job with up to four arguments. Returns the time after it, any fault, and its results.

    `strokes` must have room for all that the job may print.
    """
    s = state[0]
    s.elapsed, s.fault, s.drawn_count, s.hitboxes_known = elapsed, 0, 0, 0
    results = 0, 0
    if job < LISTED_IMAGE:
        _act(s, ram, strokes, job, a, b, c, d)
    else:
        results = _find(s, ram, job, a, b)
    return s.elapsed, s.fault, results
