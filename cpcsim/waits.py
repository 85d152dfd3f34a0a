"""Waits that last across frames. Unlike a generator, one of these can be copied part way.

A program may spend all of its time in one call of machine code, so those calls are built of these.
"""

from collections.abc import Callable, Iterator

#: Each step lets the rest of the frame pass.
Waiting = Iterator[object]


def wait_while(is_waiting: Callable[[], bool]) -> Waiting:
    return iter(is_waiting, False)


def wait_then(begin: Callable[[], Waiting], finish: Callable[[], object]) -> Waiting:
    """Calls `begin` at the first step, and `finish` when the wait that it gave is over."""
    waiting: Waiting | None = None

    def is_waiting() -> bool:
        nonlocal waiting
        waiting = waiting or begin()
        for _ in waiting:
            return True
        finish()
        return False

    return wait_while(is_waiting)
