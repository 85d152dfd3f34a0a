"""A scenario for the user's own game: C for the GBA, and 8BP's data and discs for the CPC."""

import importlib
import os
from pathlib import Path

from beamcore.errors import InputError
from scenarios.backends import open_scene
from scenarios.context import RunContext
from scenarios.exporters.folder import write_sources
from scenarios.exporters.options import Options
from scenarios.notices import unlogged
from scenarios.runtime.loading import load
from scenarios.runtime.run import Run, runner_of
from scenarios.scripts import scene_rules


def export(
    run_or_path: Run | str | os.PathLike[str],
    folder: str | os.PathLike[str],
    *,
    target: str | None = None,
    compress: str | None = None,
    margin: tuple[int, int] = (0, 0),
    project: str | os.PathLike[str] | None = None,
) -> list[Path]:
    """Write a scenario's sources, as it starts, into a folder: all of them, or none.

    Returns their paths. What is left out is told in the run's notices. The options are those of
    `beamstep export`.
    """
    run = run_or_path if isinstance(run_or_path, Run) else load(run_or_path)
    runner = runner_of(run)
    source, notices = runner.source, runner.notices
    if source.scenario.runs_rom:
        cause = "it runs a ROM, and only a scene can be exported"
        raise InputError(cause, file=source.path, fix="Give a scenario that has no rom.")
    if source.scenario.boots_disc:
        cause = "it boots a disc, and only a scene or a listing can be exported"
        raise InputError(cause, file=source.path, fix="Give a .bas file, or name one as script.")
    options = Options(target, compress, margin, None if project is None else Path(project))
    options.check(source.scenario.machine)
    # A scene of its own, as the run may have moved on, and is not to be disturbed.
    with unlogged():  # the user has had its notices
        scene = open_scene(RunContext(source), scene_rules(source.scenario))
    module = "butano" if target == "butano" else source.scenario.machine
    exporter = importlib.import_module(f"{__name__}.{module}")
    with notices.held():
        files = exporter.sources(scene, notices.add, options)
        return write_sources(Path(folder), files, notices.add)
