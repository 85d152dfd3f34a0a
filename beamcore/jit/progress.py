"""Letting a window stay alive while kernels compile."""

import contextlib
from collections.abc import Callable, Iterator

from numba.core import event


class _Listener(event.Listener):
    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback = callback

    def on_start(self, _: event.Event) -> None:
        self._callback()

    def on_end(self, _: event.Event) -> None:
        pass


@contextlib.contextmanager
def while_compiling(callback: Callable[[], None]) -> Iterator[None]:
    """Call back before each of the compiler's passes. A cached kernel needs none."""
    with event.install_listener("numba:run_pass", _Listener(callback)):
        yield
