"""Opening any file that the user names, as a document to edit and perhaps a picture to import."""

import os
from pathlib import Path
from typing import NamedTuple

from beamcore.errors import InputError, MissingFileError
from beamcore.files import real_path
from scenarios.runtime.loading import MAPS, PICTURES, SAVE_STATE, find, is_disc, is_rom
from scenarios.scripts import language_of
from scenarios.starters import SCENE
from scenarios.studio.document import Document, check_unused, unused_path
from scenarios.studio.toml_text import put

BLANK = 'machine = "gba"\n'


class Opened(NamedTuple):
    document: Document
    picture: Path | None = None


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES


def is_blank(document: Document) -> bool:
    return document.text.strip() in ("", 'machine = "gba"', 'machine = "cpc"')


def can_open(path: Path) -> bool:
    return is_picture(path) or path.suffix.lower() == ".toml" or _naming_key(path) is not None


def open_file(written: str) -> Opened:
    """Open a scenario. Any other file gets a new scenario beside it, written only when saved."""
    path = _find(written).absolute()
    if is_picture(path):
        return Opened(Document(path.with_suffix(".toml"), BLANK), path)
    if key := _naming_key(path):
        return Opened(Document(unused_path(path.with_suffix(".toml")), put("", key, path.name)))
    return Opened(Document(path, BLANK))


def scenario_path(folder: Path, typed: str) -> Path:
    """The scenario that a typed name or path means, with or without its ending."""
    written = os.path.expanduser(typed.strip().replace("\\", "/"))  # noqa: PTH111 - never raises
    stem = written[: -len(".toml")] if written.lower().endswith(".toml") else written
    if not stem.rpartition("/")[2].strip(". ") or "\0" in stem:
        raise InputError(f'a scenario cannot be called "{typed}"', fix="Give it a name.")
    return real_path((folder / stem).parent) / f"{Path(stem).name}.toml"


def new_file(path: Path, machine: str) -> Opened:
    """An empty scenario, written only when saved."""
    check_unused(path)
    return Opened(Document(path, put(BLANK, ("machine",), machine)))


def _find(written: str) -> Path:
    if os.path.isdir(written) and not any(Path(written).glob("*.toml")):  # noqa: PTH112
        return Path(written, SCENE)
    try:
        return find(written)
    except MissingFileError:
        if written.lower().endswith(".toml"):
            return Path(written.replace("\\", "/"))
        raise


def _naming_key(path: Path) -> tuple[str, ...] | None:
    """The key by which a scenario names such a file."""
    if language_of(path.name):
        return ("script",)
    if is_disc(path):
        return "cpc", "disc"
    if is_rom(path):
        return "gba", "rom"
    if SAVE_STATE.fullmatch(path.suffix):
        return "gba", "state"
    return ("map", "file") if path.suffix.lower() in MAPS else None
