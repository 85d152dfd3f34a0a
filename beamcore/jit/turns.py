"""Processes that start together on a cold cache take turns, so that each kernel compiles once.

A turn is a lock on a file, which the system lifts if its holder dies.
"""

import contextlib
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)

if sys.platform == "win32":
    import errno
    import msvcrt

    def _lock(descriptor: int) -> None:
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            except OSError as error:
                if error.errno != errno.EDEADLOCK:  # it gives up after ten seconds
                    raise

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)


@contextlib.contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """In the block, take turns with the other processes that name this scratch folder."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


def wait_for_turn(kernel: str, turn: contextlib.ExitStack) -> bool:
    """Keep others from compiling a kernel until `turn` is closed. False if no turns are taken."""
    if (folder := _folder.get()) is None:
        return False
    with contextlib.suppress(OSError):  # without a lock, the kernel is only compiled twice
        _lock(turn.enter_context((folder / f"{kernel}.lock").open("ab")).fileno())
    return True
