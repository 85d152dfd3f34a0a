"""`beamstep new`."""

import shlex
import sys
from pathlib import Path

import click

from scenarios.cli import options


@click.command("new")
@click.argument("folder", type=options.FILE, default="my-scene")
@click.option("--art", type=options.FILE, help="Start from your own sheet.")
@click.option(
    "--size", metavar="WxH", callback=options.pair("xX,", "32x32"), help="One image of that sheet."
)
@click.option("--example", metavar="NAME", help="Start from a copy of a bundled example.")
@options.machine
def command(
    folder: Path,
    art: Path | None,
    size: tuple[int, int] | None,
    example: str | None,
    machine: str | None,
) -> None:
    """Make a starter folder."""
    from scenarios import starters

    if example and (art or size or machine):
        raise click.UsageError("--example copies an example as it is, and takes no other option.")
    files = starters.copy_of(example) if example else starters.starter(art, size, machine or "gba")
    starters.write_folder(folder, files)
    scene = folder / (f"{example.lower()}.toml" if example else starters.SCENE)
    click.echo(f"Made {folder}. Play it: beamstep run {_quoted(scene)}")


def _quoted(path: Path) -> str:
    """A path as one word of a command. Windows' command prompt knows only double quotes."""
    text = path.as_posix()
    if sys.platform == "win32" and shlex.quote(text) != text:
        return f'"{text}"'
    return shlex.quote(text)
