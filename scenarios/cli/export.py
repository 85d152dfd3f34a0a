"""`beamstep export`."""

from pathlib import Path

import click

from scenarios.cli import options


@click.command("export")
@click.argument("file")
@click.option("--out", metavar="DIR", type=options.FILE, required=True, help="Where they go.")
@options.machine
def command(file: str, out: Path, machine: str | None) -> None:
    """Write sources for your own GBA or 8BP project."""
    from scenarios.exporters import export
    from scenarios.runtime.loading import load

    paths = export(load(file, machine=machine), out)
    names = ", ".join(path.relative_to(out).as_posix() for path in paths)
    click.echo(f"Wrote to {out}: {names}")
