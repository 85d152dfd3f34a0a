"""`beamstep bench`."""

import time

import click

from scenarios.cli import options
from scenarios.examples import bundled


@click.command("bench")
@click.argument("files", nargs=-1)
@click.option(
    "--frames", type=click.IntRange(1, options.MAX_FRAMES), default=300, show_default=True
)
@options.machine
def command(files: tuple[str, ...], frames: int, machine: str | None) -> None:
    """Measure how fast scenarios run headless on this computer; by default, the examples."""
    from scenarios.runtime.loading import find, start

    names = files or tuple(bundled())
    width = max(len("scenario"), *map(len, names))
    click.echo(f"{'scenario':{width}}  machine  frames/s  real time")
    for name in names:
        path = find(name)
        start(path, machine=machine).step(frames)  # so that nothing is compiled in the timed run
        run = start(path, machine=machine)
        began = time.perf_counter()
        run.step(frames)
        rate = frames / (time.perf_counter() - began)
        times = rate * run.backend.timing.frame_seconds
        click.echo(f"{name:{width}}  {run.backend.name:7}  {rate:8,.0f}  {times:8.1f}x")
