"""`beamstep studio`."""

import importlib.util

import click

from beamcore import collector
from beamcore.errors import InputError, install

REQUIRED_MODULES = ("imgui_bundle", "OpenGL", "tomlkit")


@click.command("studio")
@click.argument("file", default="scene.toml")
def command(file: str) -> None:
    """Import art, edit animations and scenes, and look inside the machine.

    FILE is a scenario, a picture, a script, an mGBA save state, a bundled example, or the name of
    a new scenario.
    """
    if not all(map(importlib.util.find_spec, REQUIRED_MODULES)):
        raise InputError("the studio is an extra that is not installed", fix=install("studio"))
    with collector.importing():
        app = importlib.import_module("scenarios.studio.ui.app")
    app.main(file)
