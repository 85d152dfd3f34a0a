"""From a file's or an example's name to a run."""

import contextlib
import os
import re
from pathlib import Path
from typing import Any

from beamcore import kinds
from beamcore.errors import InputError, did_you_mean
from beamcore.files import locate, read_text
from scenarios.examples import bundled
from scenarios.format.reader import MAX_SCENARIO_BYTES, Source, parse
from scenarios.runtime.recordings import read_recording
from scenarios.runtime.run import Run
from scenarios.runtime.runner import Runner
from scenarios.scripts import language_of

PICTURES = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".ase", ".aseprite", ".json")
MAPS = (".tmx", ".tmj")
ROMS = (".gba", ".agb", ".mb", ".elf")
SAVE_STATE = re.compile(r"\.ss\d", re.IGNORECASE)


def load(
    scenario: str | os.PathLike[str],
    *,
    machine: str | None = None,
    seed: int | None = None,
    replay: str | os.PathLike[str] | None = None,
) -> Run:
    """Open a scenario, a ROM, a CPC disc, a bare script, an mGBA save state or a bundled example.

    `machine` and `seed` replace the file's own. `replay` is a recording of input to play.
    """
    return Run(start(find(scenario), machine=machine, seed=seed, replay=replay))


def start(
    path: Path,
    text: str | None = None,
    *,
    replay: str | os.PathLike[str] | None = None,
    save: bytes | None = None,
    **settings: Any,
) -> Runner:
    """A run of a file, or of `text` as if that file held it.

    A ROM starts with `save`, unless the scenario or a recording has one.
    """
    settings = {key: value for key, value in settings.items() if value is not None}
    source = read_source(path, text, settings)
    stated: set[str] = set()  # a file that names a recording keeps its own machine and seed
    if replay is not None:
        recording = read_recording(Path(replay))
    elif source.scenario.replay is not None:
        with source.at("replay"):
            recording = read_recording(source.file(source.scenario.replay))
        stated = source.scenario.model_fields_set
    else:
        return Runner(source, save=None if source.scenario.gba.save else save)
    recorded = {"machine": recording.machine, "seed": recording.seed}
    recorded = {key: value for key, value in recorded.items() if key not in stated}
    save = None if stated and source.scenario.gba.save else recording.save
    return Runner(read_source(path, text, recorded | settings), recording.log, save)


def is_rom(path: Path) -> bool:
    """By its ending, or by its contents where the ending says nothing, as with Cargo's output."""
    if path.suffix.lower() in ("", ".bin"):
        with contextlib.suppress(OSError, ValueError):
            return path.is_file() and kinds.kind_of_file(path) in (kinds.ROM, kinds.ELF)
    return path.suffix.lower() in ROMS


def is_disc(path: Path) -> bool:
    return path.suffix.lower() == ".dsk"


def find(scenario: str | os.PathLike[str]) -> Path:
    """The file that the user means. A path that exists is never taken for an example."""
    written, examples = os.fspath(scenario), bundled()
    if os.path.isdir(written):  # noqa: PTH112 - unlike Path.is_dir, never raises
        return _only_scenario(Path(written))
    if os.path.lexists(written):
        return Path(written)
    if written.lower() in examples:
        return examples[written.lower()]
    if re.fullmatch(r"[\w-]*", written):
        here = [path.name for path in Path().glob("*.toml")]
        fix = did_you_mean(written, [*examples, *here])
        raise InputError(f'there is no scenario file or example "{written}"', fix=fix)
    return locate(Path(), written)


def _only_scenario(folder: Path) -> Path:
    files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    found = [path for path in files if path.suffix.lower() == ".toml"]
    if len(found) == 1:
        return found[0]
    cause = "this folder has several scenarios" if found else "this folder has no scenario"
    programs = (path for path in files if language_of(path.name) or is_rom(path) or is_disc(path))
    choices = found or list(programs)
    fix = did_you_mean("", map(str, choices)) if choices else "Name a scenario or a script."
    if folder.name.lower() in bundled():
        fix += " For the bundled example of this name, work in another folder."
    raise InputError(cause, file=folder, fix=fix)


def read_source(path: Path, text: str | None, settings: dict[str, Any]) -> Source:
    """A scenario's tables. Any other kind of file gets default ones."""
    settings = dict(settings)
    loader = settings.pop("loader", None)
    if is_disc(path):
        if settings.setdefault("machine", "cpc").lower() != "cpc":
            cause = "a CPC disc does not run on the GBA"
            raise InputError(cause, file=path, fix='Use the machine "cpc".')
        text, settings["cpc"] = "", {"disc": path.name, "loader": loader}
    elif loader is not None:
        fix = "Give a .dsk file, or set loader in the scenario's [cpc] table."
        raise InputError("--loader chooses a file on a bare disc", file=path, fix=fix)
    elif language_of(path.name):
        text, settings = "", {"script": path.name, **settings}
    elif is_rom(path):
        text, settings = "", {"gba": {"rom": path.name}, **settings}
    elif SAVE_STATE.fullmatch(path.suffix):
        text, settings = "", {"gba": {"state": path.name}, **settings}
    elif path.suffix.lower() in (*PICTURES, *MAPS):
        fix = f'Make one that shows it: beamstep new my-scene --art "{path}"'
        if path.suffix.lower() in MAPS:
            fix = f'Name it in one: map.file = "{path.name}"'
        raise InputError("this is art, not a scenario", file=path, fix=fix)
    elif text is None:
        text = read_text(path, MAX_SCENARIO_BYTES)
        if not text.strip():
            raise InputError("it is empty", file=path, fix="`beamstep new` makes a starter.")
    source = parse(text, path, settings)
    scenario = source.scenario
    language = language_of(scenario.script or "")
    machine = language.machine if language else None
    if scenario.is_only_a_disc and scenario.gba.rom is None:
        machine = "cpc"
    if machine and "machine" not in scenario.model_fields_set:
        return parse(text, path, {**settings, "machine": machine})
    return source
