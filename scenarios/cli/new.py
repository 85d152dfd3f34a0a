"""`beamstep new`."""

import shlex
import sys
from pathlib import Path

import click

from scenarios.cli import options

PIXELS = click.IntRange(0, 4096)


@click.command("new")
@click.argument("folder", type=options.FILE, default="my-scene")
@click.option(
    "--art", type=options.FILE, help="Start from your own sheet, or numbered files: walk%d.png."
)
@click.option(
    "--size", metavar="WxH", callback=options.pair("xX,", "32x32"), help="One image of that sheet."
)
@click.option("--margin", type=PIXELS, metavar="N", help="Pixels before its first row and column.")
@click.option("--spacing", type=PIXELS, metavar="N", help="Pixels between its images.")
@click.option("--example", metavar="NAME", help="Start from a copy of a bundled example.")
@options.machine
def command(
    folder: Path,
    art: Path | None,
    size: tuple[int, int] | None,
    margin: int | None,
    spacing: int | None,
    example: str | None,
    machine: str | None,
) -> None:
    """Make a starter folder."""
    from scenarios import starters

    if example and (art or size or margin or spacing or machine):
        raise click.UsageError("--example copies an example as it is, and takes no other option.")
    if (margin or spacing) and not (art and size):
        raise click.UsageError("--margin and --spacing need --art and --size.")
    if example:
        files = starters.copy_of(example)
    else:
        files = starters.starter(art, size, machine or "gba", margin, spacing)
    starters.write_folder(folder, files)
    scene = folder / (f"{example.lower()}.toml" if example else starters.SCENE)
    click.echo(f"Made {folder}. Play it: beamstep run {_quoted(scene)}")


def _quoted(path: Path) -> str:
    """A path as one word of a command. Windows' command prompt knows only double quotes."""
    text = path.as_posix()
    if sys.platform == "win32" and shlex.quote(text) != text:
        return f'"{text}"'
    return shlex.quote(text)
