"""Properties that change evenly over some frames."""

from typing import Any, NamedTuple

from scenarios.world.geometry import snap_to_pixel


class _Tween(NamedTuple):
    start: Any
    end: Any
    first_frame: int
    frames: int


class Tweens:
    """The changes under way. A later one to the same property replaces the earlier."""

    def __init__(self) -> None:
        self._running: dict[tuple[Any, str], _Tween] = {}

    def set(self, target: Any, key: str, value: Any, frame: int, over: int | None) -> None:
        """Give a property a value: now, or arriving on the last of `over` frames."""
        self._running.pop((target, key), None)
        if over:
            self._running[target, key] = _Tween(getattr(target, key), value, frame, over)
        else:
            setattr(target, key, value)

    def advance(self, frame: int) -> None:
        if not self._running:
            return
        for (target, key), (start, end, first_frame, frames) in list(self._running.items()):
            done = frame - first_frame + 1
            if done >= frames:
                del self._running[target, key]
            setattr(target, key, end if done >= frames else _between(start, end, done, frames))


def _between(start: Any, end: Any, done: int, frames: int) -> Any:
    if isinstance(end, tuple):
        return tuple(_between(a, b, done, frames) for a, b in zip(start, end, strict=True))
    return snap_to_pixel(start + (end - start) * done / frames)
