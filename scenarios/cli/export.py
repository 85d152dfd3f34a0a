"""`beamstep export`."""

from pathlib import Path

import click

from beamcore import collector
from scenarios.cli import options


@click.command("export")
@click.argument("file")
@click.option("--out", metavar="DIR", type=options.FILE, required=True, help="Where they go.")
@options.machine
@click.option("--target", metavar="NAME", help="c (the default) or butano; on the CPC, 8bp.")
@click.option("--compress", metavar="lz77", help="GBA: compress data in the BIOS's format.")
@click.option(
    "--margin",
    metavar="BYTES LINES",
    type=(int, int),
    default=(0, 0),
    help="CPC: a blank margin around each image, so that a moving sprite wipes its trail.",
)
@click.option(
    "--project",
    metavar="DIR",
    type=options.FILE,
    help="CPC: an 8BP project, with whose library a scene also becomes a disc.",
)
def command(
    file: str,
    out: Path,
    machine: str | None,
    target: str | None,
    compress: str | None,
    margin: tuple[int, int],
    project: Path | None,
) -> None:
    """Write sources for your own GBA, Butano or 8BP project, or a CPC disc."""
    with collector.importing():
        from scenarios.exporters import export
        from scenarios.runtime.loading import load

    run = load(file, machine=machine)
    paths = export(run, out, target=target, compress=compress, margin=margin, project=project)
    names = ", ".join(path.relative_to(out).as_posix() for path in paths)
    click.echo(f"Wrote to {out}: {names}")
