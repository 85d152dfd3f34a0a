"""`beamstep list`."""

import click

from beamcore.files import read_text
from scenarios.examples import bundled


@click.command("list")
def command() -> None:
    """List the bundled examples."""
    import tomllib

    examples = {name: tomllib.loads(read_text(path)) for name, path in bundled().items()}
    width = max(map(len, examples))
    for name, tables in examples.items():
        machines = "gba cpc" if "cpc" in tables else "gba"
        if tables.get("machine") == "cpc":
            machines = "cpc"
        click.echo(f"{name:{width}}  {machines:7}  {tables.get('title', '')}")
    click.echo("\nPlay one: beamstep run NAME [--machine cpc]")
    click.echo("Copy one: beamstep new FOLDER --example NAME")
