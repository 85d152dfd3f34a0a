"""Keeps Python's garbage collector from walking, again and again, objects that are all alive."""

import contextlib
import gc
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def paused() -> Iterator[None]:
    """For a block that makes many objects and little garbage."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """For a command's imports. No later collection, even at exit, looks at what exists by then."""
    known = len(sys.modules)
    with paused():
        yield
        if len(sys.modules) > known:
            gc.freeze()
