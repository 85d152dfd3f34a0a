"""How far a check of many scenarios has come. It shows only on a terminal, and leaves no trace."""

import contextlib
import logging
import sys
from collections.abc import Callable, Iterator

from scenarios.notices import log


@contextlib.contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number done. Printed lines go above the bar."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    bar = progress.Progress(
        "Checking", *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    )
    task = bar.add_task("", total=total)
    with bar, contextlib.ExitStack() as undo:
        for handler in log.handlers:
            if isinstance(handler, logging.StreamHandler) and handler.stream is console.file:
                undo.callback(handler.setStream, handler.setStream(sys.stderr))
        yield lambda done: bar.update(task, completed=done)
