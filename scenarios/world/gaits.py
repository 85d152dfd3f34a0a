"""Choosing the animation that goes with an actor's movement."""

from collections.abc import Container

from scenarios.world.geometry import snap_to_pixel


def top_down_ways(dx: float, dy: float) -> list[str]:
    """The gaits that suit a move, best first. On a diagonal, left and right come first."""
    if not (dx or dy):
        return []
    dx, dy = snap_to_pixel(dx), snap_to_pixel(dy)
    across = ["right" if dx > 0 else "left"] if dx else []
    down = ["down" if dy > 0 else "up"] if dy else []
    return down + across if snap_to_pixel(abs(dy) - abs(dx)) > 0 else across + down


def side_gait(
    gaits: Container[str], facing: int, running: bool, air_speed: float | None
) -> tuple[str, bool] | None:
    """A side view's gait, and whether to mirror it. `air_speed` is None on the ground."""
    ways = [("right", "left")] if running else []
    if air_speed is not None:
        air = [("jump", "jump_left"), ("fall", "fall_left")]
        ways = (air if air_speed < 0 else air[::-1]) + ways
    for right, left in [*ways, ("idle", "idle_left")]:
        own, opposite = (right, left) if facing > 0 else (left, right)
        if own in gaits:
            return own, False
        if opposite in gaits:
            return opposite, True
    return None
