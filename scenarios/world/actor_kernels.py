"""Moving and animating plain actors, by the rules of `Actor.advance` and `Animated.animate`.

Each entry takes the addresses of the actors' states, and the index at which to start. It returns
the index of the first actor that needs Python, or else their number.
"""

import numpy as np

from beamcore.jit import entry, inlined
from beamcore.jit.raw import array_at
from scenarios.world import actor_state as at


@inlined
def _snap_to_pixel(value: float) -> float:
    whole = np.rint(value)
    return whole if abs(value - whole) < at.NEARLY_WHOLE else value


@inlined
def _move(ints: np.ndarray, dx: float, dy: float, move_step: int) -> None:
    floats = array_at(ints[at.FLOATS_ADDRESS], (at.FLOATS,), np.float64)
    if ints[at.MOVED_STEP] != move_step:
        ints[at.MOVED_STEP] = move_step
        floats[at.DX] = floats[at.DY] = 0
    floats[at.DX] += dx
    floats[at.DY] += dy
    floats[at.X] = _snap_to_pixel(floats[at.X] + dx)
    floats[at.Y] = _snap_to_pixel(floats[at.Y] + dy)


@entry
def drift(actors: np.ndarray, start: int, move_step: int) -> int:
    """Count down each actor's life, and move it by its velocity."""
    for index in range(start, len(actors)):
        ints = array_at(actors[index], (at.INTS,), np.int64)
        floats = array_at(ints[at.FLOATS_ADDRESS], (at.FLOATS,), np.float64)
        if not ints[at.FLAGS] & at.PLAIN_MOTION or floats[at.LIFE] <= 0:
            return index
        floats[at.LIFE] -= 1
        if floats[at.VELOCITY_X] or floats[at.VELOCITY_Y]:
            _move(ints, floats[at.VELOCITY_X], floats[at.VELOCITY_Y], move_step)
    return len(actors)


@inlined
def _take_steps(ints: np.ndarray, steps: np.ndarray, now: int, move_step: int) -> bool:
    """False on coming to an animation's end, or to a move that something might stop."""
    while ints[at.DUE] <= now:
        step = steps[ints[at.FIRST_STEP] + ints[at.STEP]]
        dx, dy = step[at.STEP_DX], step[at.STEP_DY]
        moves = dx != 0 or dy != 0
        if step[at.STEP_NEXT] == at.ENDS or (moves and ints[at.CONFINED] != 0):
            return False
        ints[at.PICTURE], ints[at.STEP] = step[at.STEP_PICTURE], step[at.STEP_NEXT]
        ints[at.DUE] += step[at.STEP_TICKS]
        ints[at.STEPS_TAKEN] += 1
        if moves:
            _move(ints, float(dx), float(dy), move_step)
    return True


@entry
def animate(
    actors: np.ndarray, start: int, steps: np.ndarray, frame: int, frame_ticks: int, move_step: int
) -> int:
    """Take the steps that are due."""
    for index in range(start, len(actors)):
        ints = array_at(actors[index], (at.INTS,), np.int64)
        if ints[at.WAKE_FRAME] > frame:
            continue
        if not ints[at.FLAGS] & at.PLAIN_ANIMATION:
            return index
        if not _take_steps(ints, steps, frame * frame_ticks, move_step):
            return index
        ints[at.WAKE_FRAME] = (ints[at.DUE] - 1) // frame_ticks + 1
    return len(actors)
