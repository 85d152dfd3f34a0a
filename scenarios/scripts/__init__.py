"""Users' scripts, in Python, Locomotive BASIC or Anima."""

import importlib
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from beamcore.errors import InputError, did_you_mean
from scenarios.backends.base import Backend, MachineScene, SceneRules
from scenarios.format.scenario import Scenario
from scenarios.scripts.base import Script


class Language(NamedTuple):
    #: The module here that has `load(path, backend, scene) -> Script`.
    module: str
    #: The only machine that the language runs on.
    machine: str | None


LOCOMOTIVE, ANIMA = Language("locomotive", "cpc"), Language("anima.script", "cpc")
LANGUAGES = {".py": Language("python", None), ".bas": LOCOMOTIVE, ".ani": ANIMA}


def language_of(file_name: str) -> Language | None:
    return LANGUAGES.get(PureWindowsPath(file_name.strip()).suffix.lower())


def scene_rules(scenario: Scenario) -> SceneRules:
    """How the scene must draw, to suit the scenario's programs."""
    languages = set(map(language_of, scenario.script_files))
    anima = ANIMA in languages
    return SceneRules(
        LOCOMOTIVE in languages or scenario.boots_disc, uses_8bp=not anima, instant=anima
    )


def load_scripts(backend: Backend, scene: MachineScene | None) -> dict[str, Script]:
    """A scenario's scripts in their update order. The top-level one is named "script"."""
    source = backend.context.source
    scenario = source.scenario
    if scenario.boots_disc:
        return {"script": importlib.import_module(f"{__name__}.{LOCOMOTIVE.module}").boot(backend)}
    entries = [(0.0, "script", scenario.script, True, ["script"])] if scenario.script else []
    for name, table in scenario.scripts.items():
        entries.append((table.order, name, table.file, table.enabled, ["scripts", name, "file"]))
    scripts = {}
    for _, name, file_name, enabled, key in sorted(entries, key=lambda entry: entry[0]):
        with source.at(*key):
            path = source.file(file_name)
            module = _module(path, scenario.machine)
        scripts[name] = importlib.import_module(f"{__name__}.{module}").load(path, backend, scene)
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
