"""Users' scripts, in Python, Locomotive BASIC or Anima."""

import importlib
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import MachineStage
from scenarios.scripts.base import Script


class Language(NamedTuple):
    """`module` has `load(path, stage) -> Script`. `machine` is the only one that it runs on."""

    module: str
    machine: str | None


LANGUAGES = {
    ".py": Language("python", None),
    ".bas": Language("locomotive", "cpc"),
    ".ani": Language("anima.script", "cpc"),
}


def language_of(written: str) -> Language | None:
    return LANGUAGES.get(PureWindowsPath(written.strip()).suffix.lower())


def load_scripts(stage: MachineStage) -> dict[str, Script]:
    """A scenario's scripts in their update order. The top-level one is named "script"."""
    source = stage.world.source
    scenario = source.scenario
    entries = [(0.0, "script", scenario.script, True, ["script"])] if scenario.script else []
    for name, table in scenario.scripts.items():
        entries.append((table.order, name, table.file, table.enabled, ["scripts", name, "file"]))
    scripts = {}
    for _, name, written, enabled, key in sorted(entries, key=lambda entry: entry[0]):
        with source.at(*key):
            path = source.file(written)
            module = _module(path, scenario.machine)
        scripts[name] = importlib.import_module(f"{__name__}.{module}").load(path, stage)
        scripts[name].enabled = enabled
    return scripts


def _module(path: Path, machine: str) -> str:
    language = language_of(path.name)
    if language is None:
        fix = did_you_mean(path.suffix, LANGUAGES)
        raise InputError(f'the ending of "{path.name}" names no language', fix=fix)
    if language.machine not in (None, machine):
        fix = f'Set machine = "{language.machine}".'
        raise InputError(f'"{path.name}" does not run on the {machine.upper()}', fix=fix)
    return language.module
