"""Options and the progress bar, shared by several subcommands."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

MAX_FRAMES = 100_000_000  # as in the scenario file, whose module is slow to import
MIN_PROGRESS_FRAMES = 1000  # frames

FILE = click.Path(path_type=Path)
machine = click.option(
    "--machine",
    type=click.Choice(["gba", "cpc"], case_sensitive=False),
    help="Use this machine, whatever the file says.",
)


def pair(separators: str, example: str) -> Callable[[Any, Any, str | None], tuple[int, int] | None]:
    """A callback that reads two numbers."""

    def convert(context: Any, parameter: Any, text: str | None) -> tuple[int, int] | None:
        if text is None:
            return None
        if not (found := re.fullmatch(rf"\s*(\d{{1,9}})\s*[{separators}]\s*(\d{{1,9}})\s*", text)):
            raise click.BadParameter(f'"{text}" is not two numbers, as in {example}')
        return int(found[1]), int(found[2])

    return convert


@contextlib.contextmanager
def progress(title: str, frames: int) -> Iterator[Callable[[], None]]:
    """Yields a function to call after each frame. A long run shows a bar on a terminal."""
    if frames < MIN_PROGRESS_FRAMES or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Printed lines go above the bar, unless they are piped elsewhere.
    shared = sys.stdout.isatty()
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=shared) as bar:
        task = bar.add_task(escape(title), total=frames)
        yield lambda: bar.advance(task)
