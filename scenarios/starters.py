"""The files of a new scenario's folder."""

import json
from pathlib import Path

from beamcore.errors import InputError
from beamcore.files import read_bytes, tracking, writing
from beamcore.folders import write_all
from scenarios.assets.sheets import Sheet, read_sheet
from scenarios.examples import FOLDER, bundled
from scenarios.format.scenario import Scenario
from scenarios.format.values import MAX_STEPS
from scenarios.world.catalogue import look_up

SCENE, SCHEMA = "scene.toml", "scenario.schema.json"
STARTER_ART, STARTER_SIZE = FOLDER / "walk" / "hero.png", (32, 32)
MAX_COPIED_BYTES = 1 << 30
MAX_GUESSED_SIDE = 64

_TEMPLATE = """\
#:schema {schema}
machine = "{machine}"  # "gba" or "cpc"
frames = 120  # the length of a headless run
backdrop = "navy"

[sheets.hero]
file = {file}
{size}{gaps}
[animations.walk]
sheet = "hero"
{steps}

[actors.hero]
at = [104, 64]
play = "walk"
{keys}
# `beamstep check` tests this.
[[expect]]
frame = 8
actor = "hero"
{expected}
"""
_KEY = '\n[[keys]]\nkey = "{}"\nwhen = "held"\nactor = "hero"\nmove = {}\n'
_MOVES = {"left": [-1, 0], "right": [1, 0], "up": [0, -1], "down": [0, 1]}


def json_schema() -> str:
    """The scenario file's JSON Schema, with which editors complete and check its keys."""
    return json.dumps(Scenario.model_json_schema(), indent=1) + "\n"


def guess_size(sheet: Sheet) -> tuple[int, int] | None:
    """An image's size, if the uncut picture looks like a strip of squares."""
    count, height, width = sheet.images.shape
    side = min(width, height)
    strip = count == 1 and width != height and max(width, height) % side == 0
    return (side, side) if strip and side <= MAX_GUESSED_SIDE else None


def starter(
    art: Path | None,
    size: tuple[int, int] | None,
    machine: str,
    margin: int | None = None,
    spacing: int | None = None,
) -> dict[str, bytes]:
    """A scene in which the arrows move an actor that plays a sheet."""
    if art is None:
        art, size = STARTER_ART, size or STARTER_SIZE
    opened: set[Path] = set()
    with tracking(opened):
        size = size or guess_size(read_sheet(art))
        sheet = read_sheet(art, size=size, margin=margin, spacing=spacing)
    count = min(len(sheet.images), MAX_STEPS)
    steps, expected = f"images = {list(range(count))}\nevery = 8", f"image = {1 % count}"
    if sheet.tags:
        tag = next((name for name in sheet.tags if "walk" in name.lower()), next(iter(sheet.tags)))
        steps = f'tag = {json.dumps(tag, ensure_ascii=False)}\nend = "loop"'
        expected = 'playing = "walk"'
    gaps = {"margin": margin, "spacing": spacing}
    scene = _TEMPLATE.format(
        schema=SCHEMA,
        machine=machine.lower(),
        file=json.dumps(art.name, ensure_ascii=False),
        size=f"size = {list(size)}  # of one image\n" if size else "",
        gaps="".join(f"{key} = {value}\n" for key, value in gaps.items() if value is not None),
        steps=steps,
        keys="".join(_KEY.format(*pair) for pair in _MOVES.items()),
        expected=expected,
    )
    files = {path.name: read_bytes(path, MAX_COPIED_BYTES) for path in opened if path.is_file()}
    return files | {SCENE: scene.encode(errors="replace"), SCHEMA: json_schema().encode()}


def copy_of(example: str) -> dict[str, bytes]:
    folder = look_up("example", example.lower(), bundled()).parent
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Write all the files or none. Refuse if one already exists with other content."""
    with writing(folder):
        for name, data in files.items():
            if (folder / name).exists() and (folder / name).read_bytes() != data:
                raise InputError(f"it already has a {name}", file=folder, fix="Name a new folder.")
        write_all(folder, {folder / name: data for name, data in files.items()})
