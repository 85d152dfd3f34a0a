"""The paths that a scenario holds, and keeping them right when it is saved in another folder."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path, PurePath

from beamcore.files import path_parts
from scenarios.studio.references import Tables, roots, tables_of
from scenarios.studio.toml_text import Key, look_up, put, read

_SINGLE_PATHS = (
    ("script",),
    ("replay",),
    *(("gba", key) for key in ("rom", "elf", "save", "state")),
    *(("cpc", key) for key in ("data", "disc", "symbols")),
)
_TABLES_WITH_A_FILE = ("sheets", "images", "layers", "fonts", "scripts", "map", "maps")


def written_path(path: Path, folder: Path) -> str:
    """How a scenario in `folder` names a file. Both are resolved, as ".." follows real folders."""
    on_one_drive = path.drive == folder.drive
    return Path(os.path.relpath(path, folder) if on_one_drive else path).as_posix()


def moved(text: str, old_folder: Path, new_folder: Path) -> str:
    """The text for a scenario in `new_folder`, whose paths lead to the same files."""
    old_folder, new_folder = old_folder.resolve(), new_folder.resolve()
    if old_folder == new_folder:
        return text
    try:
        tables = read(text)
    except tomllib.TOMLDecodeError:  # a broken file in the undo history
        return text
    for key in _path_keys(tables):
        written = look_up(tables, key)
        if isinstance(written, str) and not (path := PurePath(*path_parts(written))).is_absolute():
            target = old_folder / path
            target = target.parent.resolve() / target.name if ".." in path.parts else target
            text = put(text, key, written_path(target, new_folder))
    return text


def _path_keys(tables: Tables) -> Iterator[Key]:
    for root in roots(tables):
        yield from ((*root, *key) for key in _SINGLE_PATHS)
    yield from ((*key, "file") for key, _ in tables_of(tables, *_TABLES_WITH_A_FILE))
    yield from ((*key, "golden") for key, _ in tables_of(tables, "expect"))
